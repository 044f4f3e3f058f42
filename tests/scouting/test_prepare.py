"""`prepare`: what to bring against an opponent, and how to play it."""

import re

import numpy as np
import pytest
from helpers.games import showing
from helpers.paths import FIXTURES
from helpers.samples import Document
from helpers.tiny import CHAMP, ILLEGAL, JYNX, KARP, MAGNET, MOLE, backup, member, write

import crucible
from crucible.stats.contrasts import effects

SPECIAL = "252 SpA / 252 Spe"
SURFER = member("Starmie", "Natural Cure", "Surf", evs=SPECIAL)
BOLT = member("Jolteon", "Volt Absorb", "Thunderbolt", evs=SPECIAL)

# Their Zapdos beats every Water type that flies, and only Lanturn can take its hits.
THEIRS = (
    member("Arcanine", "Flash Fire", "Flamethrower", evs=SPECIAL)
    + member("Camerupt", "Magma Armor", "Flamethrower", "Earthquake")
    + member("Zapdos", "Pressure", "Thunderbolt", "Drill Peck", evs=SPECIAL)
)
OURS = (
    member("Gyarados", "Intimidate", "Hydro Pump", evs=SPECIAL)
    + member("Mantine", "Water Absorb", "Surf", evs=SPECIAL)
    + member("Lanturn", "Volt Absorb", "Ice Beam", evs="252 HP / 252 SpA")
)
SPARE = member("Pelipper", "Keen Eye", "Surf", evs=SPECIAL)


def prepare(teams, against, **options):
    usual = {"pilot": "rules", "concurrency": 1, "max_battles": 600}
    return crucible.prepare(teams, against=against, **usual | options)


@pytest.fixture(scope="module")
def planted():
    """With Earthquake for Lanturn, Camerupt would be a second threat."""
    theirs = THEIRS.replace("- Earthquake\n", "")
    return prepare({"Water": OURS + SPARE}, {"Zapdos": theirs}, max_battles=1500, pilot="net")


def test_the_one_answer_to_their_sweeper_is_the_member_to_preserve(planted):
    [plan] = planted.plans.itertuples()
    assert (plan.preserve, plan.preserve_for, plan.threat) == ("Lanturn", "Zapdos", "Zapdos")


def test_the_one_that_takes_their_sweepers_hits_is_the_switch_in(planted):
    claims = planted.claims.query("kind == 'switch in'")
    [text] = claims["text"][claims["about"] == {"member": "Lanturn", "foe": "Zapdos"}]
    assert "nothing from Thunderbolt" in text
    assert [about["foe"] for about in claims["about"]].count("Zapdos") == 1


def test_the_page_has_the_plan_and_a_battle_of_each_result(planted, tmp_path):
    planted.report(tmp_path / "plan.html")
    text = Document(tmp_path / "plan.html").text
    assert "Test battles that Lanturn began with 1 HP cost you" in text
    for battle in planted.to_dict()["plans"][0]["telling"]:
        assert (f"|win|p{battle['side']}" in battle["log"]) == (battle["result"] == "win")
        assert f"A {battle['result']}, in {battle['turns']} turns" in text


def test_the_mix_guards_against_each_of_their_teams():
    mine = {"Bolt": BOLT, "Surf": SURFER, "Splash": KARP}
    theirs = {"Mole": MOLE, "Ray": member("Mantine", "Water Absorb", "Toxic", "Wing Attack")}
    result = prepare(mine, theirs, plan="Splash", max_battles=800)
    choices = result.choices.set_index("team")
    assert choices["share"].to_dict() == pytest.approx(
        {"Bolt": 0.5, "Surf": 0.5, "Splash": 0}, abs=0.05
    )
    assert choices["strength"].to_dict() == pytest.approx(
        {"Bolt": 0.5, "Surf": 0.5, "Splash": 0}, abs=0.1
    )
    assert [*result.plans["team"]] == [choices.index[0]] * 2 + ["Splash"] * 2
    assert result.plans.query("team == 'Splash'")["win_condition"].isna().all()
    assert result.to_dict()["battles_run"] <= 800
    [mix] = re.findall(r"If they prepare against you too, bring .*", repr(result))
    assert sorted(re.findall(r"(\w+) [45]\d% of the time", mix)) == ["Bolt", "Surf"]


def test_a_lead_that_is_clearly_better_is_taken():
    trapper = MOLE + member("Gyarados", "Intimidate", "Double-Edge")
    result = prepare({"Mine": BOLT + SURFER}, {"Trap": trapper}, pilot="net", max_battles=300)
    assert [*result.choices["lead"]] == [*result.plans["lead"]] == ["Starmie"]
    assert result.to_dict()["teams"][0]["paste"].startswith("Starmie")


def test_strength_allows_for_the_chance_of_a_new_team(field):
    scouting = crucible.scout(showing("Zapdos: Thunderbolt", "Swampert"), player="Ash")
    scouted = prepare({"Karp": KARP}, scouting, gauntlet=field({"Bomb": KARP}), max_battles=1000)
    new = scouting.new_team
    assert scouted.their_teams["chance"].tolist() == pytest.approx([1 - new, new], abs=0.001)
    rates = scouted.matchups["win_rate"]
    assert (rates[0], rates[1] > 0.3) == (0, True)
    assert scouted.choices["strength"][0] == pytest.approx(new * rates[1], abs=0.001)


def test_the_command_gives_the_same_bytes_however_many_play_at_once(command, tmp_path):
    write(tmp_path / "mine.txt", backup({"Miss": CHAMP + JYNX, "Banned": ILLEGAL}))
    write(tmp_path / "theirs.txt", MAGNET + CHAMP)
    words = (
        "prepare",
        "mine.txt",
        "--against",
        "theirs.txt",
        "--max-battles",
        200,
        "--pilot",
        "rules",
    )
    done, _ = (command(*words, "--concurrency", n, "--out", f"{n}.json") for n in (1, 2))
    assert (done.status, done.out.startswith("Bring Miss, and lead")) == (1, True)
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()
    assert "Mewtwo" in Document(tmp_path / "1.html").text


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"plan": "Moll"}, "Did you mean Mole"),
        ({"new_team": 30}, "from 0 to below 1"),
        ({"max_battles": 20}, "Raise --max-battles to 46"),
        ({"pilot": "poke_env:RandomPlayer"}, "net, rules or search"),
        ({"against": [FIXTURES / "scouting-v1.json", KARP]}, "given alone"),
        ({"against": showing("Zapdos")}, "crucible scout"),
    ],
)
def test_what_cannot_be_prepared_is_refused(options, saying):
    with pytest.raises(crucible.CrucibleError, match=saying):
        prepare({"Mole": MOLE}, **{"against": KARP} | options)


def test_an_effects_interval_holds_it_95_times_in_100():
    draws, held = np.random.RandomState(0), []
    for _ in range(400):
        treated, blocks = (draws.rand(300, 3) < 0.2) * 1.0, draws.randint(4, size=300)
        wins = draws.rand(300) < 0.2 + 0.1 * blocks + 0.3 * treated[:, 0]
        mean, margin = effects(treated, wins * 1.0, blocks)[0]
        held.append(abs(mean - 0.3) < margin)
    assert 0.92 < np.mean(held) < 0.98
