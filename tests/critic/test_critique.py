"""`critique` with no model: what it finds in the evidence, and how it measures a fix."""

import json

import pytest
from helpers.model_clients import isolate
from helpers.paths import EXAMPLES
from helpers.tiers import slow
from helpers.tiny import CHAMP, ILLEGAL, MOLE, backup, duel, evaluate, member, round_robin, write

import crucible
from crucible.arena.pilots import pilot_from
from crucible.critic.findings import lean_caveat
from crucible.sets.library import WRITTEN

OFFENCE = (EXAMPLES / "offence.txt").read_text(encoding="utf-8")
TSS = (EXAMPLES / "tss.txt").read_text(encoding="utf-8")
SETS = {each.split()[0]: each for each in OFFENCE.strip().split("\n\n")}
LUVDISC = member(
    "Luvdisc", "Swift Swim", "Surf", "Ice Beam", "Toxic", "Protect", evs="252 SpA / 252 Spe"
)


@pytest.fixture(autouse=True)
def no_keys(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def critique(tmp_path):
    gauntlet = write(tmp_path / "two.txt", backup({"Sand/tss": TSS, "Fast/offence": OFFENCE}))

    def run(source, **options):
        usual = {"llm": False, "max_battles": 300, "pilot": "rules"}  # The cheapest.
        if not isinstance(source, crucible.Evaluation):
            usual |= {"gauntlet": gauntlet, "battles": 40}
        return crucible.critique(source, **(usual | options))

    return run


def with_set(species, paste):
    return OFFENCE.replace(SETS[species], paste.strip())


def metagross(
    item="Leftovers", evs="252 HP / 252 Atk", nature="Adamant", last="- Explosion", more=""
):
    head = f"Metagross{item and ' @ '}{item}\nAbility: Clear Body\nEVs: {evs}\n{nature} Nature\n"
    return with_set("Metagross", f"{head}{more}- Meteor Mash\n- Earthquake\n- Rock Slide\n{last}")


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize(
    ("paste", "kind", "part"),
    [
        (metagross(last="- Flash"), "move", "Flash"),
        slow(metagross(last=""), "move", "empty slot"),
        (metagross(item=""), "item", "no item"),
        slow(metagross(item="Charcoal"), "item", "Charcoal"),
        (metagross(nature="Modest"), "nature", "Modest"),
        (metagross(evs="252 HP / 252 SpA"), "evs", "EVs"),
        (metagross(more="Level: 70\n"), "growth", "level"),
    ],
    ids=["move", "slot", "no item", "odd item", "nature", "evs", "level"],
)
def test_a_plain_fault_is_named_and_its_fix_touches_nothing_else(critique, paste, kind, part):
    result = critique(paste)
    found = result.weaknesses.query("kind == @kind and pokemon == 'Metagross'")
    assert list(found["part"]) == [part]
    [changes] = result.fixes.query("weakness == @found.index[0]")["changes"]
    assert [change.partition(":")[0] for change in changes] == ["Metagross"]


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_junk_comes_first_and_its_fix_gains_on_other_dice(critique, field):
    junk = with_set("Swampert", LUVDISC)
    result = critique(junk, max_battles=3000)
    first, fix = result.weaknesses.iloc[0], result.fixes.iloc[0]
    assert ("Luvdisc" in fix.changes[0], fix.verdict) == (True, "better")
    assert "Luvdisc" in set(result.weaknesses["pokemon"][:3])
    assert set(first.archetypes) <= {"Sand", "Fast"}
    assert set(first.evidence) <= set(result.facts["id"])
    assert result.to_dict()["battles_run"] <= 3000
    assert result.roles.set_index("pokemon")["difference"].idxmax() == "Luvdisc"

    gauntlet = field({"tss": TSS, "offence": OFFENCE})
    again = crucible.compare(
        junk, fix.paste, gauntlet=gauntlet, pilot="rules", seed="other", max_battles=2000
    )
    assert list(again.variants["verdict"]) == ["better"]
    options = {"gauntlet": gauntlet, "arena": "engine", "battles": int(fix.battles) // 2}
    options |= {"pilot": "rules"}
    for seed, is_reported in (("crucible/fresh", True), ("crucible/search", False)):
        fixed, spoilt = evaluate([junk, fix.paste], seed=seed, **options).strength["strength"]
        assert (abs(fixed - spoilt - fix.difference) < 1e-9) == is_reported


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_a_type_that_nothing_resists_is_a_hole_and_is_plugged(critique):
    soft = ("Milotic", "Gyarados", "Vaporeon", "Moltres", "Cloyster", "Skarmory")
    team = crucible.Team(name="soft", members=tuple(WRITTEN.sets[each][0].member for each in soft))
    result = critique(team, gauntlet="g1", battles=20, max_battles=2500)
    hole = result.weaknesses.query("part == 'Electric'")
    assert list(hole["title"]) == ["There is no Electric check"]
    assert result.fixes.query("weakness == @hole.index[0]")["difference"].iloc[0] > 0


def test_a_species_that_the_library_lacks_gets_moves_that_it_can_learn(critique):
    result = critique(member("Rattata", "Guts", "Super Fang"), battles=4)
    place = result.weaknesses.query("kind == 'move'").index[0]
    assert result.fixes.set_index("weakness")["paste"][place].count("\n- ") == 4


def test_a_short_team_is_offered_another_member(critique):
    result = critique(CHAMP, battles=4)
    assert any(change.startswith("add ") for each in result.fixes["changes"] for change in each)


def test_it_takes_an_evaluation_and_says_which_arena_measured_what(critique, field, tmp_path):
    evaluation = evaluate({"a": CHAMP, "b": MOLE}, gauntlet=field({"mole": MOLE}), arena="showdown")
    result = critique(evaluation, team="a", max_battles=100)
    saved = result.to_dict()
    assert (saved["evaluated"]["arena"], saved["arena"], result.team) == ("showdown", "engine", "a")
    assert saved["gauntlet_version"] == evaluation.gauntlet_version
    assert (result.model, "No model was used." in repr(result)) == (None, True)
    result.save(tmp_path / "c.json")
    assert crucible.load(tmp_path / "c.json") == result
    assert critique(evaluation, team="a", max_battles=100, concurrency=1) == result


def test_in_a_round_robin_the_opponents_are_the_other_teams(critique):
    result = critique(
        round_robin({"a": CHAMP, "b": MOLE}, arena="engine"), team="b", max_battles=100
    )
    assert set(result.matchups["opponent"]) == {"a"}


@pytest.mark.usefixtures("compiled")
def test_what_hangs_on_defence_carries_the_measured_lean(critique):
    wall = critique(TSS.replace("Skarmory @ Leftovers", "Skarmory")).fixes
    mended = wall[wall["changes"].map(lambda each: each[0].startswith("Skarmory:"))]
    assert set(mended["caveat"]) == {lean_caveat(pilot_from("rules"))}
    attacker = critique(metagross(item="")).fixes
    assert attacker["caveat"].isna().any()
    assert "points" in lean_caveat(pilot_from("rules"))
    assert "points" in lean_caveat(pilot_from("net"))
    assert "not been measured" in lean_caveat(pilot_from("RandomPlayer"))


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        (lambda: {"a": CHAMP, "b": MOLE}, {}, crucible.UsageError, "one Team.*a, b"),
        (lambda: CHAMP, {"team": "other"}, crucible.UsageError, "No Team here is called"),
        (lambda: ILLEGAL, {}, crucible.InputError, "(?s)cannot battle.*Mewtwo"),
        (lambda: CHAMP, {"model": "claude-sonnet-5"}, crucible.UsageError, "turned off"),
        (lambda: CHAMP, {"model": "gpt", "llm": True}, crucible.UsageError, "gpt"),
        (lambda: CHAMP, {"keep": "Zapdos"}, crucible.UsageError, "does not have it"),
        (lambda: CHAMP, {"keep": "Machmp"}, crucible.UsageError, "Did you mean Machamp"),
        (lambda: CHAMP, {"max_battles": 10}, crucible.UsageError, "too few"),
        (lambda: evaluate(CHAMP, arena="engine"), {"battles": 2}, crucible.UsageError, "its own"),
        (lambda: evaluate(ILLEGAL, arena="engine"), {}, crucible.InputError, "ranked no Team"),
        (lambda: duel("rules", arena="engine"), {}, crucible.UsageError, "another result"),
    ],
    ids=range(11),
)
def test_what_cannot_be_critiqued_says_why(critique, source, options, error, message):
    with pytest.raises(error, match=message):
        critique(source(), **options)


@pytest.mark.parametrize("first", ["rules", "search:10"])
def test_fixes_are_measured_under_net_whoever_played_the_evaluation(field, first):
    options = {"gauntlet": field({"mole": MOLE}), "battles": 2, "arena": "engine"}
    evaluation = crucible.evaluate(CHAMP, pilot=first, **options)
    assert crucible.critique(evaluation, llm=False, max_battles=100).to_dict()["pilot"] == "net"


def test_the_command_takes_a_result_or_a_paste_and_needs_no_key(command, field, tmp_path):
    gauntlet = field({"mole": MOLE})
    write(tmp_path / "[red]champ.txt", CHAMP)
    shared = ["--gauntlet", gauntlet, "--battles=4", "--arena=engine"]
    from_paste = command("critique", "[red]champ.txt", *shared, "--max-battles=100")
    command("eval", "[red]champ.txt", *shared, "--out=ev.json")
    from_result = command("critique", "ev.json", "--no-llm", "--max-battles=100")
    assert (from_paste.status, from_result.status) == (0, 0)
    assert from_paste.out == from_result.out
    assert "ANTHROPIC_API_KEY" in from_paste.err
    for text in (
        "Critique of [red]champ",
        "Machamp holds no item",
        "What each member is for:",
        "No model was used.",
    ):
        assert text in from_result.out


@pytest.mark.parametrize(
    "damage",
    [
        lambda fields: fields["teams"][0].update(paste="Mewtwo\n- Psychic"),
        lambda fields: fields["teams"][0].update(paste=MOLE),
        lambda fields: fields["opponents"][0].update(paste=""),
        lambda fields: fields["opponents"][0].update(weight=0),
        lambda fields: fields["opponents"][0].update(paste=CHAMP),
        lambda fields: fields["evidence"][0]["uses"].update(move=["Nonsense"]),
        lambda fields: fields["evidence"][0]["foes"].update(foe=["Nobody"]),
        lambda fields: fields.update(evidence=[]),
    ],
    ids=range(8),
)
def test_a_damaged_result_is_refused(damage, command, field, tmp_path):
    fields = evaluate(CHAMP, gauntlet=field({"mole": MOLE}), arena="engine").to_dict()
    damage(fields)
    done = command("critique", write(tmp_path / "ev.json", json.dumps(fields)), "--no-llm")
    assert (done.status, "damaged" in done.err) == (1, True)
