"""`g4`, the advice that is given against it, and Gauntlets that a user deals in its image."""

import hashlib
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers.paths import EXAMPLES
from helpers.samples import Document
from helpers.tiny import KARP, MOLE, backup, evaluate, write

import crucible
from crucible.dex.stats import Stats
from crucible.evaluation import deal
from crucible.sets.dealer import dealing
from crucible.sets.dealer.dealing import Originals
from crucible.stats.rates import Sample, estimate
from crucible.stats.sequential import PLAIN_Z, difference, judge
from crucible.teams import load_gauntlet, read
from crucible.teams.gauntlet import load_sparring
from crucible.util.files import data_dir

DRAFT, FIXED, TSS = (EXAMPLES / f"{name}.txt" for name in ("draft", "draft-fixed", "tss"))
CHEAP = {"pilot": "rules", "concurrency": 1}


@pytest.fixture(scope="module")
def g4(server):
    return [each.team for each in load_gauntlet("g4", server).opponents]


@pytest.fixture(scope="module")
def sparring(server):
    return [each.team for each in load_sparring("g4", server)]


def who_met(opponents, battles):
    known = {team.digest for team in opponents}
    return {
        ours.paste
        for ours, theirs in (battle.teams for battle in battles)
        if theirs.digest in known and ours.digest not in known and len(ours.members) == 6
    }


def share_with(species, teams):
    return np.mean([any(each.species == species for each in team.members) for team in teams])


def test_g4_has_200_legal_teams_of_every_archetype_and_never_changes(server, g4):
    gauntlet = load_gauntlet("g4", server)
    assert (len(g4), gauntlet.notes, gauntlet.refusals) == (200, (), ())
    archetypes = Counter(each.archetype for each in gauntlet.opponents)
    assert len(archetypes) == 8
    assert min(archetypes.values()) >= 5
    contents = hashlib.sha256("".join(team.digest for team in g4).encode()).hexdigest()
    assert contents[:16] == "9f125278a8d6108c"


def test_no_dealt_team_is_a_near_copy_of_another(g4, sparring):
    teams = [*g4, *sparring]
    originals = Originals(teams)
    assert [originals.near(team.members) for team in teams] == [[at] for at in range(600)]


@pytest.mark.slow
def test_no_dealt_team_is_a_near_copy_of_a_real_one(g4, sparring, real_data):
    names = ("g2", "modern", "backup.txt", "ladder.txt")
    real = Originals(team for name in names for team in read(real_data / "teams" / name).teams)
    assert len(real.teams) > 1900
    assert not any(real.near(team.members) for team in (*g4, *sparring))


def test_a_near_copy_has_the_same_species_or_fifteen_of_the_moves():
    [team] = crucible.read_teams(TSS)
    [karp], originals = crucible.read_teams(KARP)[0].members, Originals([team])
    assert originals.near([replace(each, moves=("Rest",)) for each in team.members]) == [0]
    for kept, found in ((3, [0]), (2, [])):
        fourth = replace(team.members[3], moves=team.members[3].moves[:kept])
        assert originals.near([*team.members[:3], fourth, karp]) == found


def test_intervals_against_drawn_opponents_hold_for_the_whole_field():
    draws, held = np.random.default_rng(0), Counter()
    for _ in range(300):
        rates, gains = draws.uniform(0.2, 0.7, (60, 1)), draws.uniform(-0.15, 0.25, (60, 1))
        base, variant = (draws.random((60, 100)) < each for each in (rates, rates + gains))
        for are_drawn in (True, False):
            gain = difference(1.0 * base, 1.0 * variant, np.ones(60), PLAIN_Z, are_drawn)
            strength = estimate([Sample(row.sum(), 100) for row in base], are_drawn)
            held["gain", are_drawn] += gain.low <= 0.05 <= gain.high
            held["strength", are_drawn] += strength.low <= 0.45 <= strength.high
    assert min(held["gain", True], held["strength", True]) >= 0.92 * 300
    assert max(held["gain", False], held["strength", False]) <= 0.8 * 300


def test_a_comparison_stops_once_more_battles_would_tell_nothing_of_the_field():
    draws, gains = np.random.default_rng(0), np.linspace(-0.2, 0.2, 200)[:, None]
    scores = [1.0 * (draws.random((200, 1000)) < 0.5 + each) for each in (0, gains)]

    def play(teams, each):
        return [scores[team][:, :each] for team in teams]

    [found] = judge(play, 1, np.ones(200), budget=400_000, margin=0.01, are_drawn=True)
    assert (found.verdict, found.is_final) == ("undecided", True)
    assert found.each < 600


@pytest.mark.usefixtures("compiled")
def test_eval_shares_a_budget_among_them_and_tells_matchups_by_kind(g4, tmp_path):
    result = evaluate(TSS, gauntlet="g4", battles=None)
    assert result.strength["battles"][0] == 1600
    rates = result.matchups.set_index("opponent")["win_rate"]
    assert len(result.foes) > 15
    for row in result.foes.itertuples():
        having = [team.name for team in g4 if share_with(row.foe, [team])]
        assert row.win_rate == pytest.approx(rates[having].mean())
        assert row.example in having
        assert rates[row.example] == rates[having].min()
    of_dice = 2 * PLAIN_Z * 0.5 / 1600**0.5
    assert result.strength["ci_high"][0] - result.strength["ci_low"][0] > 1.1 * of_dice

    result.report(tmp_path / "page.html")
    text, example = Document(tmp_path / "page.html").text, result.archetypes["example"][0]
    assert "which opponents were drawn" in text
    assert " ".join(next(team.paste for team in g4 if team.name == example).split()) in text


def test_no_two_battles_against_it_share_the_pilots_noise(battles):
    result = evaluate(MOLE, gauntlet="g4")
    assert len({battle.pilot_seeds for battle in battles}) == len(result.battles) == 400


def test_one_drawn_opponent_gives_a_figure_and_no_interval():
    found = difference(np.zeros((1, 2)), np.ones((1, 2)), np.ones(1), PLAIN_Z, are_drawn=True)
    assert (found.mean, found.low, found.high, found.battles) == (1, -1, 1, 2)


def test_evals_budget_can_be_in_battles_overall():
    result = evaluate([MOLE, KARP], gauntlet="g4", battles=None, max_battles=900)
    assert [*result.strength["battles"]] == [400, 400]
    with pytest.raises(crucible.UsageError, match="Raise --max-battles to 400"):
        evaluate([MOLE, KARP], gauntlet="g4", max_battles=399)


def test_eval_keeps_g1_and_points_to_g4(command):
    words = ["eval", TSS, "--arena=engine", "--pilot=rules", "--battles=1"]
    usual, nearer = command(*words).out, command(*words, "--gauntlet=g4").out
    assert "Strength against g1" in usual
    assert "add --gauntlet g4" in usual
    assert "add --gauntlet" not in nearer
    assert "Teams with " in nearer
    assert len(nearer.splitlines()) < 35


@pytest.mark.usefixtures("compiled")
def test_compare_is_against_g4_or_as_much_of_it_as_the_budget_allows(g4):
    for most, met in ((800, 200), (200, 50)):
        result = crucible.compare(DRAFT, FIXED, max_battles=most, **CHEAP)
        assert "against g4" in repr(result)
        assert [*result.matchups["opponent"]] == [team.name for team in g4[:met]]
    whole = np.average(result.archetypes["difference"], weights=result.archetypes["battles"])
    assert whole == pytest.approx(result.variants["difference"][0])
    assert "Tyranitar" in {*result.foes["against"]}


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_a_critique_chooses_on_other_teams_than_those_that_measure(g4, sparring, battles):
    result = crucible.critique(DRAFT, llm=False, battles=1, max_battles=3000, **CHEAP)
    measured = {result.to_dict()["teams"][0]["paste"], *result.fixes["paste"]}
    assert who_met(g4, battles) == measured
    assert len(who_met(sparring, battles)) > 20
    assert len({battle.teams[1].digest for battle in battles} & {t.digest for t in sparring}) > 100


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_a_critique_of_a_default_evaluation_is_against_g4_unless_g1_is_named():
    evaluation, options = evaluate(DRAFT), {"llm": False, "max_battles": 600, **CHEAP}
    assert "against g4" in repr(crucible.critique(evaluation, **options))
    kept = crucible.critique(evaluation, gauntlet="g1", **options).to_dict()
    assert (kept["gauntlet_version"], kept["holdout_version"]) == ("g1", "g4")
    assert kept["evaluated"]["strength"] == evaluation.to_dict()["strength"][0]


@pytest.mark.usefixtures("compiled", "short_finish")
@pytest.mark.slow
def test_a_design_meets_g4_only_once_it_has_won(g4, sparring, battles):
    sizes = {"population": 2, "generations": 1, "battles": 2, "max_battles": 2000}
    result = crucible.design(llm=False, **sizes, **CHEAP)
    assert who_met(g4, battles) == {*result.teams["paste"]}
    assert len(who_met(sparring, battles)) > len(result.teams)
    assert [*result.teams["held_out_strength"]] == [*result.teams["strength"]]
    assert "Held out of the search: all of g4." in repr(result)


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_prepare_assumes_that_a_new_team_is_like_g4s(g4, sparring, battles):
    result = crucible.prepare([DRAFT, TSS], against=MOLE, new_team=0.9, max_battles=1500, **CHEAP)
    assert result.to_dict()["gauntlet_version"] == "g4"
    assert len(who_met(g4, battles)) == 2 < len(who_met(sparring, battles))


def test_show_prints_what_showdown_imports(command, server, g4):
    assert command("gauntlet", "show", "g4", g4[7].name.upper()).out == g4[7].paste
    file = write(data_dir() / "backup.txt", command("gauntlet", "show", "g4").out)
    assert [each.team for each in load_gauntlet(file, server).opponents] == g4
    wrong = command("gauntlet", "show", "g4", g4[7].name[:-1])
    assert wrong.status == 2
    assert g4[7].name in wrong.err


@pytest.mark.slow
def test_a_backup_deals_a_gauntlet_in_its_image(command, server, g4):
    """Every Team of this builder leads with a Lapras, which `g4` lacks."""
    paste = "Lapras @ Leftovers\nAbility: Shell Armor\nEVs: 252 HP\n- Surf\n- Heal Bell\n"
    [lapras] = crucible.read_teams(paste)[0].members
    own = [replace(team, members=(lapras, *team.members[1:])) for team in g4[:30]]
    file = write(data_dir() / "backup.txt", backup({team.name: team.paste for team in own}))
    made = command("gauntlet", "deal", "mine", file)
    mine = load_gauntlet("mine", server)
    assert (made.status, made.out) == (0, f"Dealt {mine.version}, with 200 Teams.\n")
    teams, others = (
        [o.team for o in g] for g in (mine.opponents, load_sparring(mine.version, server))
    )
    for dealt in (teams, others):
        assert share_with("Lapras", dealt) == pytest.approx(0.75, abs=0.1)
        assert not any(Originals(own).near(team.members) for team in dealt)
    assert Counter(team.members[0].species for team in teams).most_common(1)[0][0] == "Lapras"
    assert not {team.digest for team in teams} & {team.digest for team in others}
    assert evaluate(MOLE, gauntlet="mine", battles=1).to_dict()["drawn"]


def statistics(usage, moves):
    """A chaos file, in which each species has these of `g4`'s habits."""
    rows = {
        member.species: {
            "usage": share,
            "Raw count": 100,
            "Viability Ceiling": [1, 1, 1, 1],
            "Abilities": {member.ability: 100},
            "Items": {member.item or "Leftovers": 100},
            "Spreads": {f"{member.nature}:{'/'.join(map(str, Stats(*member.evs)))}": 100},
            "Moves": moves.get(member.species) or dict.fromkeys(member.moves, 60),
            "Happiness": {"255": 100},
            "Tera Types": {"nothing": 100},
        }
        for member, share in usage.items()
    }
    info = {"metagame": "gen3ou", "cutoff": 1760, "cutoff deviation": 0, "number of battles": 99}
    return json.dumps({"info": info | {"team type": None}, "data": rows})


@pytest.mark.slow
def test_newer_statistics_deal_a_gauntlet_in_theirs(command, server, g4):
    members = {each.species: each for team in g4 for each in team.members}
    usage = {member: 0.6 if name == "Milotic" else 5.4 / 39 for name, member in members.items()}
    moves = {"Milotic": {"Surf": 100, "Recover": 100, "Hypnosis": 80, "Toxic": 60, "Ice Beam": 60}}
    file = write(data_dir() / "gen3ou-1760.json", statistics(usage, moves))
    assert command("gauntlet", "deal", "newer", "--usage", file).status == 0
    teams = [each.team for each in load_gauntlet("newer", server).opponents]
    assert share_with("Milotic", teams) == pytest.approx(0.6, abs=0.1)
    assert share_with("Tyranitar", teams) < 0.25 < share_with("Tyranitar", g4)
    milotic = [each for team in teams for each in team.members if each.species == "Milotic"]
    assert np.mean(["Hypnosis" in each.moves for each in milotic]) == pytest.approx(0.8, abs=0.15)


def test_a_few_are_dealt_from_a_backup_and_statistics_together(command, server, g4, monkeypatch):
    """Too few to show that they are in the image of either, as the slow tests do."""
    for name, value in {"DRAWN_TEAMS": 16, "SPARRING_TEAMS": 8}.items():
        monkeypatch.setattr(deal, name, value)
    for name, value in {"_CHAINS": 100, "_SETTLING": 4}.items():
        monkeypatch.setattr(dealing, name, value)
    members = {each.species: each for team in g4[:8] for each in team.members}
    usage = write(data_dir() / "usage.json", statistics(dict.fromkeys(members.values(), 0.3), {}))
    own = write(data_dir() / "own.txt", backup({team.name: team.paste for team in g4[:4]}))
    made = command("gauntlet", "deal", "few", own, "--usage", usage)
    few = load_gauntlet("few", server)
    assert (made.status, made.out) == (0, f"Dealt {few.version}, with 16 Teams.\n")
    teams = [each.team for each in (*few.opponents, *load_sparring(few.version, server))]
    assert len({team.digest for team in teams}) == 24
    assert {each.species for team in teams for each in team.members} <= members.keys()
    assert not any(Originals(g4[:4]).near(team.members) for team in teams)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["mine"], 2, "Give Teams to learn from"),
        (["g5", TSS], 2, "is reserved"),
        (["mine", "mole.txt"], 1, "0 legal Teams of six"),
        (["mine", "--usage", "mole.txt"], 1, "is not usage statistics"),
        (["mine", "--usage", "few.json"], 1, "fewer than 12 species"),
    ],
)
def test_what_cannot_be_dealt_from_is_refused(command, tmp_path, g4, words, status, message):
    write(tmp_path / "mole.txt", MOLE)
    write(tmp_path / "few.json", statistics(dict.fromkeys(g4[0].members, 1), {}))
    refused = command("gauntlet", "deal", *words)
    assert (refused.status, message in refused.err) == (status, True)
    assert not (data_dir() / "gauntlets").exists()
