"""`design`: what it returns, what it promises of every candidate, and how it stops."""

import gzip
import itertools
import json
import random
import re
from dataclasses import replace

import pytest
from helpers.model_clients import isolate
from helpers.paths import EXAMPLES, FIXTURES
from helpers.tiny import (
    CHAMP,
    ILLEGAL,
    JYNX,
    MAGNET,
    MOLE,
    backup,
    evaluate,
    member,
    round_robin,
    write,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import crucible
from crucible.arena import engine
from crucible.designer.breeding import Mutator
from crucible.designer.constraints import Constraints
from crucible.designer.stages import counter_teams
from crucible.engine.build import build_of
from crucible.run.entries import gauntlet_named
from crucible.sets.benchmarks import outspeeding
from crucible.sets.dealer.pool import SetPool
from crucible.sets.library import FITTED, WRITTEN
from crucible.sets.matchups import flaws
from crucible.teams.gauntlet import load_sparring
from scripts.common import measuring
from scripts.validate.claims.checking import CHECKS, Tally

OFFENCE, TSS = EXAMPLES / "offence.txt", EXAMPLES / "tss.txt"
JUNK = FIXTURES / "teams" / "junk.txt"
SPECIES = [each.species for each in crucible.read_teams(OFFENCE)[0].members]

pytestmark = pytest.mark.usefixtures("compiled", "short_finish")


@pytest.fixture(autouse=True)
def no_keys(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def quick(tmp_path):
    """Opponents that fall in a turn or two, for when only the bookkeeping matters."""
    gauntlet = write(tmp_path / "quick.txt", backup({"mole": MOLE, "champ": CHAMP}))
    holdout = write(tmp_path / "held.txt", backup({"jynx": JYNX}))
    sizes = {"population": 2, "generations": 2, "battles": 2, "max_battles": 400}
    cheap = {"pilot": "rules", "llm": False, "concurrency": 1}
    return {"gauntlet": gauntlet, "holdout": holdout} | cheap | sizes


def members_of(paste):
    return crucible.read_teams(paste)[0].members


@pytest.mark.slow
def test_from_junk_it_finds_different_good_teams_and_measures_them_afresh(battles, tmp_path):
    rows = []
    result = crucible.design(
        JUNK,
        gauntlet="g1",
        pilot="rules",
        llm=False,
        max_battles=6000,
        battles=6,
        population=6,  # At most two have the same species.
        on_generation=rows.append,
    )
    saved, teams = result.to_dict(), result.teams
    assert result.battles_run <= 6000
    assert list(teams["fitness"]) == sorted(teams["fitness"], reverse=True)
    assert "Stall" in set(teams["style"])
    assert len({frozenset(each.species for each in members_of(one)) for one in teams["paste"]}) >= 3
    assert rows == saved["generations"]
    assert len(rows) > 2
    shares = {"strength": 0.4, "sparring": 0.45, "peers": 0.1, "worst_matchup": 0.05}
    parts = sum(share * teams[f"fitness_{part}"] for part, share in shares.items())
    assert list(teams["fitness"]) == pytest.approx(list(parts))
    assert set(result.lineage.groupby("team")["proposer"].first()) == {"start"}

    best = result.measures.query("team == 'Design 1'").set_index("measure")
    assert list(best.index) == ["gauntlet", "held_out", "showdown"]
    options = {"gauntlet": "g1", "pilot": "rules", "max_battles": 640}
    longer = crucible.compare(JUNK, teams["paste"][0], **options).variants
    assert longer["ci_low"][0] > 0.25
    assert best["gain_low"]["gauntlet"] < longer["difference"][0] < best["gain_high"]["gauntlet"]
    each = int(best["battles"]["gauntlet"]) // 16
    options = {"pilot": "rules", "arena": "engine", "seed": "crucible/fresh"}
    again = evaluate(teams["paste"][0], battles=each, **options)
    assert again.strength["strength"][0] == pytest.approx(teams["strength"][0])

    held = {row["team"] for row in saved["held_out"]}
    g4 = {each.team for each in gauntlet_named("g4").opponents if each.team.name in held}
    met = [battle for battle in battles if battle.teams[1] in g4]
    assert (saved["holdout_version"], len(held)) == ("g4", 60)
    assert teams["verdict"][0] == "better"
    assert [row.pokemon for row in result.roles.query("team == 'Design 1'").itertuples()] == [
        each.species for each in members_of(teams["paste"][0])
    ]
    assert len({battle.teams[0].digest for battle in met}) == len(teams) + 1
    tally = Tally()
    tally.add(saved, CHECKS["design"])
    assert (tally.faults, tally.claims > 6) == ([], True)

    result.save_pastes(tmp_path / "winners.txt")
    imported = evaluate(tmp_path / "winners.txt")
    assert (imported.errors, len(imported.strength)) == ({}, len(teams))


@pytest.mark.slow
def test_sparring_partners_are_legal_and_have_the_common_species(quick, battles, server):
    result = crucible.design(**quick | {"sparring": 10, "max_battles": 600})
    dealt = {each.team for each in load_sparring("g4", server)}
    met = {battle.teams[1] for battle in battles} & dealt
    assert len(met) >= 20
    assert result.to_dict()["sparring"] == 10
    assert not any(ruling.problems for ruling in server.validate([*met], "gen3ou"))
    species = [member.species for team in met for member in team.members]
    assert min(map(species.count, ["Tyranitar", "Swampert", "Metagross"])) >= 2

    alone = crucible.design(**quick | {"sparring": 0}).teams
    parts = 0.1 * alone["fitness_peers"] + 0.05 * alone["fitness_worst_matchup"]
    assert alone["fitness_sparring"].isna().all()
    assert list(alone["fitness"]) == pytest.approx(list(0.85 * alone["fitness_strength"] + parts))


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    size=st.integers(1, 6),
    kept=st.sets(st.sampled_from([*SPECIES, "Skarmory", "Flareon"]), max_size=3),
    banned=st.sets(st.sampled_from([*SPECIES, "Blissey", "Flygon"]), max_size=2),
    exact=st.booleans(),
    max_changes=st.none() | st.integers(0, 3),
    cap=st.integers(130, 500),
)
def test_every_candidate_is_legal_and_allowed_and_the_cap_holds(
    size, kept, banned, exact, max_changes, cap, quick, battles, server
):
    battles.clear()
    start = crucible.Team(name="start", members=members_of(OFFENCE)[:size])
    [start] = [each.team for each in server.validate([start], "gen3ou")]
    keep = sorted(kept - banned) + (
        [f"{SPECIES[0]}:set"] if exact and SPECIES[0] not in banned else []
    )
    options = quick | {"generations": None, "max_battles": cap, "seed": cap}
    try:
        result = crucible.design(
            start, keep=keep, ban=sorted(banned), max_changes=max_changes, **options
        )
    except crucible.UsageError:
        assert (battles, max_changes is None) == ([], False)
        return
    assert len(battles) < result.battles_run <= cap
    played = {battle.teams[0].digest: battle.teams[0] for battle in battles}
    candidates = [
        team for team in played.values() if len(team.members) > 1 and team.digest != start.digest
    ]
    assert candidates
    assert not any(ruling.problems for ruling in server.validate(candidates, "gen3ou"))
    for team in candidates:
        species = {each.species for each in team.members}
        assert (len(species), species & banned, kept - banned - species) == (6, set(), set())
        assert f"{SPECIES[0]}:set" not in keep or start.members[0] in team.members
        assert max_changes is None or len(set(start.members) - set(team.members)) <= max_changes


@pytest.mark.slow
def test_it_meets_teams_built_against_its_leaders_and_keeps_no_flawed_one(quick, battles):
    sizes = {"sparring": 2, "battles": 40, "max_battles": 5000}
    result = crucible.design(keep="Cloyster,Moltres", **quick | sizes)
    counters = set(result.to_dict()["counter_teams"])
    assert set() < counters <= {battle.teams[1].paste for battle in battles}
    assert not any(flaws(crucible.read_teams(paste)[0]) for paste in result.archive["paste"])


@pytest.mark.slow
def test_a_counter_team_beats_the_team_that_it_was_built_against(server):
    ordinary = [each.team for each in load_sparring("g4", server)]
    [leader] = crucible.read_teams(OFFENCE)
    with measuring.experiment("a") as experiment:
        counter, _ = counter_teams(experiment, [leader], ordinary, 400)
    teams = {"counter": counter.paste, "leader": leader.paste}
    rates = round_robin(teams, arena="engine", pilot="net", battles=120).strength.set_index("team")
    assert rates["ci_low"]["counter"] > 0.5


def test_a_gain_that_may_be_luck_is_not_announced(quick):
    result = crucible.design(OFFENCE, max_changes=1, **quick)
    assert set(result.teams["verdict"]) == {"undecided"}
    assert "No design was shown to beat your Team" in repr(result)


@pytest.mark.slow
def test_under_net_the_search_ends_in_whole_battles(quick, monkeypatch):
    lengths, play = [], engine.play

    def spy(asked, settings, *rest):
        lengths.append(settings.judged_after)
        return play(asked, settings, *rest)

    monkeypatch.setattr(engine, "play", spy)
    result = crucible.design(**quick | {"pilot": "net", "generations": 4, "max_battles": 600})
    assert [turns for turns, _ in itertools.groupby(each for each in lengths if each)] == [10, 24]
    assert result.battles_run <= 600
    assert all(
        (2 * row["fitness_parts"]["worst_matchup"] * row["fitness_parts"]["battles"]).is_integer()
        for row in result.to_dict()["teams"]
    )


def test_no_battle_is_played_twice(quick, battles):
    crucible.design(**quick | {"generations": 3})
    played = [(*(team.digest for team in each.teams), each.dice) for each in battles]
    assert len(played) == len(set(played)) > 100


@pytest.mark.slow
def test_a_seed_gives_one_run_and_the_file_opens(quick, tmp_path):
    crucible.design(**quick).save(tmp_path / "1.json")
    result = crucible.design(**quick | {"concurrency": 2})
    result.save(tmp_path / "2.json")
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()
    assert crucible.load(tmp_path / "1.json") == result
    assert list(result.generations["generation"]) == [0, 1, 2]
    assert set(result.measures["measure"]) == {"gauntlet", "held_out", "showdown", "g1"}
    assert not crucible.design(**quick, seed="other").teams["paste"].equals(result.teams["paste"])


def test_a_set_from_a_file_is_kept_exactly(quick, tmp_path):
    result = crucible.design(keep=write(tmp_path / "pet.txt", MAGNET), **quick)
    assert all(members_of(MAGNET)[0] in members_of(paste) for paste in result.archive["paste"])


@pytest.mark.parametrize("stop_at", [1, 2])
def test_ctrl_c_gives_the_best_so_far(quick, stop_at):
    def interrupt(row):
        if row["generation"] == stop_at:
            raise KeyboardInterrupt

    result = crucible.design(**quick | {"generations": 9}, on_generation=interrupt)
    assert (len(result.generations), result.reproducible) == (stop_at + 1, False)
    assert result.teams["strength"].notna().all()
    assert "showdown" not in set(result.measures["measure"])
    assert "interrupted" in result.notes[-1]


def test_ctrl_c_in_the_finish_keeps_the_teams(quick):
    is_over = []

    def interrupt(*_):
        if is_over:
            raise KeyboardInterrupt

    def note(row):
        if row["generation"] == 2:
            is_over.append(True)

    result = crucible.design(**quick, on_generation=note, progress=interrupt)
    assert result.teams["strength"].isna().all()
    assert len(members_of(result.teams["paste"][0])) == 6


def test_ctrl_c_among_the_founders_keeps_those_that_have_played(quick):
    def interrupt(finished, _):
        if finished == 40:
            raise KeyboardInterrupt

    sizes = {"population": 4, "max_battles": 2000, "sparring": 0}
    result = crucible.design(**quick | sizes, progress=interrupt)
    assert list(result.generations["tried"]) == [16]
    assert result.teams["strength"].notna().all()


def test_if_showdown_fails_in_the_finish_the_rest_is_kept(quick, monkeypatch):
    def broken(*_):
        raise crucible.ShowdownError("It fell over.")

    monkeypatch.setattr("crucible.arena.players.play", broken)
    result = crucible.design(**quick)
    assert set(result.measures["measure"]) == {"gauntlet", "held_out", "g1"}
    assert result.notes[-1].endswith("It fell over.")


@pytest.mark.parametrize("species", ["Smeargle", "Ditto", "Unown", "Shedinja"])
def test_an_odd_species_can_be_kept_and_mutated(species):
    draws = random.Random(0)
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(kept={species: None}), [])
    team = mutator.completed(None)
    alone = replace(team, members=tuple(each for each in team.members if each.species == species))
    for change in (mutator.move, mutator.item, mutator.spread, mutator.speed_tier) * 10:
        assert build_of(change(alone).members[0]).moves


def test_a_speed_tier_is_passed_by_the_least_and_no_evs_are_wasted():
    bulky = WRITTEN.sets["Suicune"][-1].member
    for tier in (210, 243):
        faster = outspeeding(bulky, tier)
        assert (build_of(faster).stats.speed, sum(faster.evs)) == (tier + 1, 508)
        assert build_of(outspeeding(faster, 206)).stats.speed == 207


def usage_of(species, **changes):
    row = {
        "Raw count": 100,
        "usage": 0.9,
        "Abilities": {"flashfire": 100},
        "Items": {"charcoal": 100, "nothing": 1},
        "Moves": {"fireblast": 100, "hiddenpowergrass": 100, "wish": 90, "protect": 90, "": 5},
        "Spreads": {"Modest:252/0/0/252/0/4": 100},
        "Teammates": {},
        "Checks and Counters": {},
    }
    info = {"metagame": "gen3ou", "cutoff": 0, "number of battles": 50} | changes
    return json.dumps({"info": info, "data": {species: row}})


@pytest.mark.parametrize("name", ["usage.json", "usage.json.gz"])
def test_usage_statistics_supply_sets_that_the_library_lacks(name, quick, tmp_path):
    text = usage_of("Flareon")
    (tmp_path / name).write_bytes(
        gzip.compress(text.encode()) if "gz" in name else text.encode("utf-16")
    )
    result = crucible.design(keep="flareon", usage=tmp_path / name, **quick | {"generations": 1})
    assert any("Flareon @ Charcoal" in paste for paste in result.archive["paste"])


@pytest.mark.slow
def test_real_usage_statistics_are_read(quick, real_data):
    result = crucible.design(usage=real_data / "stats" / "gen3ou-1760.json", **quick)
    assert result.to_dict()["usage"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Cannot read"),
        ("Skarmory", "not usage statistics"),
        (usage_of("Flareon", metagame="gen9ou"), "for gen9ou"),
        (usage_of("Garchomp"), "no Gen 3 set"),
    ],
    ids=range(4),
)
def test_a_wrong_usage_file_says_why(text, message, quick, tmp_path):
    if text:
        write(tmp_path / "usage.json", text)
    with pytest.raises(crucible.InputError, match=message):
        crucible.design(usage=tmp_path / "usage.json", **quick)


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        (None, {"keep": "Skarmoy"}, "Did you mean Skarmory"),
        (None, {"keep": "Skarmory", "ban": "skarmory"}, "both kept and banned"),
        (None, {"keep": [*SPECIES, "Skarmory"]}, "7 Pokémon"),
        (None, {"keep": "Mewtwo"}, "No legal Team.*Mewtwo"),
        (None, {"keep": ILLEGAL}, "to be kept cannot battle"),
        (None, {"keep": [CHAMP, member("Machamp", "Guts", "Rest")]}, "Two sets"),
        (None, {"keep": "Skarmory:set"}, "has no Skarmory"),
        (None, {"ban": [*FITTED.sets][5:]}, "Fewer than 6 species"),
        (None, {"max_changes": 2}, "needs a Team"),
        (OFFENCE, {"ban": SPECIES[:2], "max_changes": 1}, "takes 2 changes"),
        (None, {"keep": "Unown-B", "ban": "Unown"}, "both kept and banned"),
        (OFFENCE, {"max_changes": 0}, "nothing to design"),
        ([OFFENCE, TSS], {}, "one Team"),
        (ILLEGAL, {}, "to start from cannot battle"),
        (None, {"max_battles": 20}, "too few"),
        (None, {"population": 0}, "population must be"),
        (None, {"gauntlet": TSS, "holdout": TSS}, "is in the Gauntlet"),
    ],
    ids=range(17),
)
def test_what_cannot_be_met_fails_before_any_battle(start, options, message, quick, battles):
    with pytest.raises(crucible.CrucibleError, match=message):
        crucible.design(start, **quick | options)
    assert battles == []


def test_the_battles_that_it_asks_for_are_enough():
    def begun(finished, total):
        raise TimeoutError

    options = {"pilot": "rules", "llm": False, "population": 2, "sparring": 120, "progress": begun}
    with pytest.raises(crucible.UsageError, match="too few") as refusal:
        crucible.design(max_battles=20, **options)
    [asked] = re.findall(r"Allow (\d+)", str(refusal.value).replace(",", ""))
    with pytest.raises(TimeoutError):
        crucible.design(max_battles=int(asked), **options)


def test_the_command_shows_generations_and_writes_pastes(command, quick, tmp_path):
    write(tmp_path / "[red]core.txt", CHAMP)
    sizes = [
        "--pilot=rules",
        "--population=2",
        "--generations=1",
        "--battles=2",
        "--gauntlet",
        quick["gauntlet"],
    ]
    done = command(
        "design", "[red]core.txt", "--keep=Machamp:set", "--ban=Blissey,Salamence", *sizes
    )
    assert done.status == 0
    assert all(text in done.err for text in ("Generation 1:", "No model was used"))
    assert all(
        text in done.out
        for text in ("from [red]core", "Machamp", "Held out", "On Showdown", "Against g1")
    )
    assert "Gain" not in done.out  # On one Pokémon, it would mean nothing.
    winners = crucible.read_teams("poke-crucible-design.txt")
    assert [team.paste for team in winners] == list(
        crucible.load("poke-crucible-design.json").teams["paste"]
    )


def test_the_command_never_writes_its_pastes_over_a_users_team(command, tmp_path):
    write(tmp_path / "mine.txt", CHAMP)
    for words in (
        ["mine.txt", "--out=mine.json"],
        ["--out=mine.json"],
        ["mine.txt", "--pastes=mine.txt"],
    ):
        done = command("design", *words)
        assert (done.status, "--pastes" in done.err) == (2, True)
    assert (tmp_path / "mine.txt").read_text() == CHAMP
