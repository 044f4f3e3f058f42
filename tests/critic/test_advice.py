"""Advice that a player would take: it knows each member's jobs, and claims what it measured."""

import json
import re
from dataclasses import replace

import pytest
from helpers.model_clients import isolate
from helpers.paths import EXAMPLES
from helpers.standard import team_of, written
from helpers.tiny import write

import crucible
from crucible.arena import engine
from crucible.calculator.damage import name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.critic.team_stats import type_of
from crucible.dex.types import GHOST
from crucible.engine.build import build_of
from crucible.models import ScriptedModel
from crucible.run.entries import gauntlet_named
from crucible.sets.benchmarks import benchmarks
from crucible.sets.library import WRITTEN
from crucible.sets.matchups import flaws
from scripts.validate.claims.checking import CHECKS, Tally

pytestmark = pytest.mark.usefixtures("compiled")


FORRETRESS = """Forretress @ Leftovers
Ability: Sturdy
EVs: 252 HP / 252 SpD
Sassy Nature
IVs: 0 Spe
- Spikes
- Rapid Spin
- Earthquake
- Explosion"""
BUILT_AROUND_JOBS = crucible.Team(
    name="jobs",
    members=(
        written("Tyranitar", "Dragon Dance"),
        crucible.read_teams(FORRETRESS)[0].members[0],
        written("Swampert", "Roar"),
        written("Gengar", "Will-O-Wisp"),
        written("Magneton"),
        written("Zapdos"),
    ),
)
QUICK = {"gauntlet": "g1", "llm": False, "pilot": "rules", "battles": 20, "max_battles": 5000}


@pytest.fixture(autouse=True)
def no_keys(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture(scope="module")
def critiqued():
    """A critique, and the battles that it played."""
    given, play = [], engine.play
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            engine, "play", lambda asked, *rest: given.extend(asked) or play(asked, *rest)
        )
        return crucible.critique(BUILT_AROUND_JOBS, keep="Zapdos:set", **QUICK), given


def test_it_opens_with_the_teams_plan_and_each_members_jobs(critiqued):
    result, _ = critiqued
    roles = result.roles.set_index("pokemon")
    assert {"Spikes", "spinning"} <= {*roles["jobs"]["Forretress"]}
    assert "spinblocking" in roles["jobs"]["Gengar"]
    assert "phazing" in roles["jobs"]["Swampert"]
    assert any("win condition" in jobs for jobs in roles["jobs"])
    assert re.search(
        r"It traps [^.]*Skarmory \(Thunderbolt \d+-\d+%\)", roles["description"]["Magneton"]
    )
    assert roles["difference"].mean() < -0.05
    assert re.search(
        "Forretress lays Spikes;.*Gengar blocks Rapid Spin", repr(result).split("\n")[2]
    )


def test_no_change_that_is_tried_gives_up_a_key_job_or_what_is_kept(critiqued):
    _, battles = critiqued
    opponents = {battle.teams[1].digest for battle in battles}
    ours = {battle.teams[0].digest: battle.teams[0] for battle in battles}
    tried = [team for key, team in ours.items() if key not in opponents and len(team.members) == 6]
    assert len(tried) > 10
    for team in tried:
        moves = {move for each in team.members for move in each.moves}
        species = {each.species: each for each in team.members}
        assert {"Spikes", "Rapid Spin"} <= moves
        assert moves & {"Roar", "Whirlwind"}
        assert {"Magneton", "Tyranitar"} <= species.keys()
        assert any(build_of(each).pokemon.has_type(GHOST) for each in team.members)
        assert species["Zapdos"].moves == written("Zapdos").moves


def test_a_pokemon_that_is_slow_on_purpose_is_not_mended(critiqued):
    weaknesses = critiqued[0].weaknesses.query("pokemon == 'Forretress'")
    assert not {"nature", "growth"} & {*weaknesses["kind"]}


def test_a_threat_names_its_set_and_what_was_meant_to_stop_it(critiqued):
    threats = critiqued[0].weaknesses.query("kind in ('foe', 'type') and not speculative")
    assert len(threats)
    for row in threats.itertuples():
        foe = crucible.read_teams(row.foe_set)[0].members[0]
        assert f"{foe.species} ({foe.item}, {foe.moves[0]}" in row.mechanism
        if row.kind == "type":
            assert all(name in row.mechanism for name in row.meant_to_stop)


def test_every_claim_that_it_stores_is_true(critiqued):
    tally = Tally()
    tally.add(critiqued[0].to_dict(), CHECKS["critique"])
    assert (tally.faults, tally.claims > 20, all(tally.reasoned)) == ([], True, True)


def test_a_fix_under_a_weakness_gives_its_measure_against_that_first(critiqued, tmp_path):
    fields = critiqued[0].to_dict()
    shown = {"speculative": False, "mechanism": "It hurts.", "kind": "type", "found_by": "evidence"}
    fields["weaknesses"] = [fields["weaknesses"][0] | shown | {"part": of} for of in ("Ice", "Bug")]
    fall = {"kind": "type", "fall": 0.2, "ci_low": 0.1, "ci_high": 0.3}
    reliefs = [fall | {"against": name} for name in ("Bug", "Ice")]
    gain = {"verdict": "better", "weakness": 0, "helps_against": reliefs}
    fields["fixes"] = [fields["fixes"][0] | gain]
    result = crucible.load(write(tmp_path / "c.json", json.dumps(fields)))
    assert "Measured: Ice attacks score 0.20 fewer KOs" in repr(result)


def test_no_headline_denies_a_gain_that_stands_below_it(critiqued, tmp_path):
    fields = critiqued[0].to_dict()
    first, other, *_ = fields["fixes"]
    level = {"verdict": "undecided", "difference": 0.0, "ci_low": -0.03, "ci_high": 0.03}
    for verdict, low in (("better", 0.005), ("undecided", -0.005)):
        gain = {"verdict": verdict, "difference": 0.031, "ci_low": low, "ci_high": 0.06}
        fixes = [first | level | {"first_choice": True}, other | gain | {"first_choice": False}]
        text = json.dumps(fields | {"fixes": fixes})
        headline = repr(crucible.load(write(tmp_path / "c.json", text))).split("\n\n")[3]
        assert "+3.1 points" in headline
        assert "Nothing" not in headline


def test_fixes_are_measured_on_opponents_that_no_other_change_met(critiqued):
    result, battles = critiqued
    saved = result.to_dict()
    held = {row["team"] for row in saved["held_out"]}
    g4 = {each.team for each in gauntlet_named("g4").opponents if each.team.name in held}
    met = {battle.teams[0].paste for battle in battles if battle.teams[1] in g4}
    assert (saved["holdout_version"], len(held)) == (
        "g4",
        saved["fixes"][0]["held_out"]["battles"] // 2,
    )
    assert met == {saved["teams"][0]["paste"], *result.fixes["paste"]}
    assert saved["screened_out"]
    for fix in saved["fixes"]:
        assert fix["difference"] == fix["gauntlet"]["difference"]
        assert fix["battles"] % 16 == 0


def test_only_a_gain_is_shown_as_a_fix(critiqued, tmp_path):
    fields = critiqued[0].to_dict()
    losing = {"verdict": "worse", "difference": -0.05, "ci_low": -0.08, "ci_high": -0.02}
    fields["fixes"] = [fix | losing for fix in fields["fixes"]]
    result = crucible.load(write(tmp_path / "c.json", json.dumps(fields)))
    assert "Nothing was found that beats this Team by 2 points" in repr(result)
    found, _, tried = repr(result).partition("Tried, with no gain shown:")
    assert ("Fix:" in found, tried.count("it is worse")) == (False, len(fields["fixes"]))


def test_a_models_fix_says_which_job_it_gives_up_and_may_not_break_a_keep():
    starmie = {"species": "Starmie", "item": "Leftovers", "ability": "Natural Cure"}
    starmie |= {"nature": "Timid", "evs": "252 SpA / 252 Spe", "moves": ["Surf"]}
    fixes = [{"sets": [starmie | {"replaces": name}], "lead": ""} for name in ("Gengar", "Zapdos")]
    claim = {"title": "T", "pokemon": "", "mechanism": "M", "archetypes": [], "evidence": ["pace"]}
    model = ScriptedModel([{"weaknesses": [claim | {"fixes": fixes}]}, {"corrections": []}])
    options = QUICK | {"llm": True, "model": model, "battles": 2, "max_battles": 1400}
    result = crucible.critique(BUILT_AROUND_JOBS, keep="Zapdos", **options)
    [given_up] = result.fixes.query("proposed_by == 'model'")["gives_up"]
    assert "spinblocking" in given_up
    assert list(result.dropped["reason"]) == ["Zapdos must be kept."]


def test_short_battles_choose_under_net_and_only_whole_ones_are_reported(field, monkeypatch):
    lengths, play = [], engine.play

    def spy(asked, settings, *rest):
        lengths.append((settings.judged_after, len(asked)))
        return play(asked, settings, *rest)

    monkeypatch.setattr(engine, "play", spy)
    options = {"gauntlet": field({"tss": (EXAMPLES / "tss.txt").read_text("utf-8")}), "battles": 10}
    lame = re.sub("Metagross @.*", "Metagross", (EXAMPLES / "offence.txt").read_text("utf-8"))
    result = crucible.critique(lame, llm=False, max_battles=400, **options)
    assert lengths[-1][0] is None
    assert len(result.fixes)
    assert sum(count for turns, count in lengths if turns) > 400 * 0.3
    assert result.to_dict()["battles_run"] <= 400
    assert all(
        round(2 * fix.difference * fix.battles, 6).is_integer() for fix in result.fixes.itertuples()
    )


def test_fixed_damage_is_of_no_type():
    moves = ("Seismic Toss", "Night Shade", "Counter", "Brick Break", "Return")
    assert [*map(type_of, moves)] == ["???", "???", "???", "Fighting", "Normal"]


def test_a_benchmark_is_reached_and_by_the_least():
    sets = [each.member for own in WRITTEN.sets.values() for each in own][:40]
    found = [
        (old, foe, *each) for old in sets for foe in sets for each in benchmarks(old, foe, False)
    ]
    assert {aim.split()[2] for *_, aim in found} == {"outspeeds", "survives"}
    for old, foe, new, aim in found:
        assert sum(new.evs) <= 510
        if "outspeeds" in aim:
            slower = replace(new, evs=new.evs._replace(speed=new.evs.speed - 4))
            speeds = [build_of(each).stats.speed for each in (slower, foe, new)]
            assert speeds[0] <= speeds[1] < speeds[2]
        else:
            hits = 1 if "one hit" in aim else 2
            before, after = (Encounter(Fighter(foe), Fighter(each)) for each in (old, new))
            [move] = [each for each in after.attacks if f"'s {name_of(each)} from" in aim]
            chances = [each.ko_chances(move).by_hit[hits - 1] for each in (before, after)]
            assert chances[0] > 0 == chances[1]


def test_a_pile_of_weaknesses_or_of_one_type_is_a_flaw():
    assert "Rock attacks" in flaws(
        team_of("Cloyster", "Moltres", "Zapdos", "Salamence", "Celebi", "Blissey")
    )
    assert "Water types" in flaws(
        team_of("Cloyster", "Suicune", "Swampert", "Starmie", "Moltres", "Jirachi")
    )
    assert not flaws(crucible.read_teams(EXAMPLES / "tss.txt")[0])
