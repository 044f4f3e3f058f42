"""A figure is against the opponents that it names, from battles that chose nothing, and its
interval holds. Where the truth must be known, the battles' scores are rigged."""

import json
import random
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest
from helpers.games import showing
from helpers.model_clients import isolate
from helpers.paths import EXAMPLES, FIXTURES
from helpers.samples import Document
from helpers.tiers import slow
from helpers.tiny import CHAMP, JYNX, KARP, MAGNET, MOLE, member, round_robin, write

import crucible
from crucible.arena import engine
from crucible.run.entries import gauntlet_named
from crucible.run.schedule import against_gauntlet, battles_of
from scripts.validate import intervals

DRAFT = EXAMPLES / "draft.txt"
CHEAP = {"pilot": "rules", "concurrency": 1}


@pytest.fixture(autouse=True)
def no_keys(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def rig(monkeypatch):
    """Takes a function from a battle to its score, or to None to leave it as it was."""
    play = engine.play

    def rigged(score_of):
        def scored(battles, *rest):
            for batch in play(battles, *rest):
                scores = [(at, one, score_of(battles[at])) for at, one in batch]
                yield [
                    (at, one if score is None else replace(one, score=float(score)))
                    for at, one, score in scores
                ]

        monkeypatch.setattr(engine, "play", scored)

    return rigged


def coin(battle):
    """Every Team wins half its battles, whatever is done to it."""
    teams = [team.digest for team in battle.teams]
    return random.Random(repr((teams, battle.dice, battle.interventions))).random() < 0.5


def favouring(paste, gauntlet):
    """In the battles that measure advice, that Team always wins and the others always lose."""
    [opponent] = [each.team for each in gauntlet_named(gauntlet).opponents]
    battles = battles_of(against_gauntlet([opponent], [opponent]), range(400), "crucible/fresh")
    fresh = {battle.dice for battle in battles}
    return lambda battle: battle.teams[0].paste == paste if battle.dice in fresh else None


def moles(count):
    """Teams that differ only in a way that does not matter."""
    numbers = range(1, count + 1)
    return {
        f"{n}": member("Dugtrio", "Arena Trap", "Earthquake", evs=f"{4 * n} HP") for n in numbers
    }


def outcome_of(critique):
    """The paragraph after its heading, its plan and its members."""
    return repr(critique).split("\n\n")[3]


def text_of(result, tmp_path):
    result.report(tmp_path / "page.html")
    return Document(tmp_path / "page.html").text


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize(
    ("given", "named", "opponents", "battles", "most"),
    [slow(None, "g4", 200, 1, 5600), ("g1", "g1", 16, 10, 1500)],
)
def test_a_fixs_gain_is_what_eval_finds_against_the_gauntlet_that_is_named(
    given, named, opponents, battles, most
):
    sizes = {"battles": battles, "max_battles": most}
    result = crucible.critique(DRAFT, gauntlet=given, llm=False, **sizes, **CHEAP)
    fixes = result.fixes
    options = {
        "gauntlet": named,
        "arena": "engine",
        "seed": "crucible/fresh",
        "battles": int(fixes["battles"][0]) // opponents,
    }
    teams = {"draft": DRAFT.read_text("utf-8"), **fixes.set_index("team")["paste"]}
    again = crucible.evaluate(teams, **options, **CHEAP).strength.set_index("team")["strength"]
    assert list(fixes["difference"]) == pytest.approx(list(again[fixes["team"]] - again["draft"]))
    assert f"against {named}." in outcome_of(result)


@pytest.mark.usefixtures("compiled")
def test_the_best_fix_is_chosen_before_it_is_measured(rig, field):
    """Whichever fix the measuring battles favour, the headline names the same one."""
    lame = member("Machamp", "Guts", "Dynamic Punch", evs="252 SpA")
    options = {"gauntlet": field({"mole": MOLE}), "llm": False, "battles": 4, "max_battles": 400}
    fixes = crucible.critique(lame, **options, **CHEAP).fixes
    headlines = []
    for paste in fixes["paste"]:
        rig(favouring(paste, options["gauntlet"]))
        headlines.append(outcome_of(crucible.critique(lame, **options, **CHEAP)))
    assert sum(line.startswith("The best fix") for line in headlines) == 1 < len(fixes)
    [first] = fixes.query("first_choice")["changes"]
    assert sum("; ".join(first) in line for line in headlines) == len(fixes)


def test_an_old_critique_says_that_its_gains_counted_the_held_out_teams(tmp_path):
    fields = json.loads((FIXTURES / "critique-v1.json").read_bytes())
    part = {"difference": 0.1, "ci_low": 0.0, "ci_high": 0.2, "battles": 2}
    fields |= {"gauntlet_version": "g1", "holdout_version": "g3"}
    fields["fixes"] = [fix | {"gauntlet": part, "held_out": part} for fix in fields["fixes"]]
    text = text_of(crucible.load(write(tmp_path / "old.json", json.dumps(fields))), tmp_path)
    assert "against g1 and g3 together" in text
    assert "Against g1 alone: +10.0" in text
    assert "chosen beforehand" not in text


@pytest.mark.parametrize(
    ("kind", "claim"),
    [("design", "Nor did they set the order"), ("preparation", "choose each answer")],
)
def test_an_old_result_does_not_claim_to_have_been_chosen_apart(kind, claim, tmp_path):
    fields = json.loads((FIXTURES / f"{kind}-v1.json").read_bytes())
    assert claim not in text_of(crucible.load(FIXTURES / f"{kind}-v1.json"), tmp_path)
    fields |= {"ordered_by_fitness": True, "chosen_apart": True}
    new = crucible.load(write(tmp_path / "new.json", json.dumps(fields)))
    assert claim in text_of(new, tmp_path)


@pytest.mark.slow
@pytest.mark.usefixtures("compiled", "short_finish")
def test_a_design_beats_the_start_only_against_the_gauntlet_that_is_named(rig):
    start = crucible.evaluate(DRAFT, arena="engine", battles=2, **CHEAP).to_dict()["teams"][0]
    held_out = {each.team.digest for each in gauntlet_named("g4").opponents}
    rig(lambda one: one.teams[1].digest in held_out and one.teams[0].paste != start["paste"])
    sizes = {"population": 2, "generations": 1, "battles": 2, "max_battles": 1000}
    result = crucible.design(DRAFT, gauntlet="g1", llm=False, **sizes, **CHEAP)
    gains = result.measures.dropna().groupby("measure")["gain"].max()
    assert (gains["gauntlet"], gains["held_out"]) == (0, 1)
    assert set(result.teams["verdict"].dropna()) == {"undecided"}


@pytest.mark.slow
@pytest.mark.usefixtures("compiled", "short_finish")
def test_the_finish_does_not_choose_the_first_design(rig, field):
    options = {"gauntlet": field({"mole": MOLE}), "holdout": DRAFT, "llm": False, **CHEAP}
    options |= {"population": 4, "generations": 1, "battles": 2, "max_battles": 800}
    pastes = list(crucible.design(**options).teams["paste"])
    rig(favouring(pastes[-1], options["gauntlet"]))
    teams = crucible.design(**options).teams
    assert list(teams["paste"]) == pastes
    assert (teams["strength"].iloc[0], teams["strength"].iloc[-1]) == (0, 1)


@pytest.mark.slow
def test_the_team_to_bring_is_not_flattered_by_being_the_luckiest(rig):
    rig(coin)
    results = [
        crucible.prepare(moles(20), against=KARP, max_battles=500, seed=seed, **CHEAP)
        for seed in range(12)
    ]
    assert fmean(each.choices["strength"][0] for each in results) == pytest.approx(0.5, abs=0.12)


@pytest.mark.slow
def test_a_plans_answers_are_not_flattered_by_being_the_luckiest(rig):
    rig(coin)
    ours, theirs = CHAMP + JYNX + MAGNET + MOLE, MOLE + MAGNET + JYNX + CHAMP
    firsts = [
        crucible.prepare(ours, against=theirs, max_battles=180, seed=seed, **CHEAP)
        .findings.query("question in ('win condition', 'preserve', 'threat')")
        .groupby("question")["effect"]
        .first()
        for seed in range(12)
    ]
    assert np.mean(firsts) == pytest.approx(0, abs=0.06)


def test_a_matchup_of_few_battles_has_the_exact_interval():
    result = crucible.prepare(KARP, against=MOLE, max_battles=52, **CHEAP)
    [row] = result.matchups.itertuples()
    assert (row.win_rate, row.ci_low, row.battles < 10) == (0, 0, True)
    assert row.ci_high == pytest.approx(1 - 0.025 ** (1 / row.battles), abs=1e-4)


def test_doubt_about_their_sets_is_that_which_the_completions_show(rig):
    scouting = crucible.scout(showing("Zapdos: Thunderbolt", "Swampert"), player="Ash")
    options = {"against": scouting, "new_team": 0, "max_battles": 700, **CHEAP}
    rig(lambda battle: battle.swapped)
    [alike] = crucible.prepare(KARP, **options).matchups.itertuples()
    [pasted] = crucible.prepare(KARP, **options | {"against": MOLE}).matchups.itertuples()
    assert alike[3:] == pasted[3:]
    beaten = set(scouting.completions["paste"][::2])
    rig(lambda battle: battle.teams[1].paste in beaten)
    [unlike] = crucible.prepare(KARP, **options).matchups.itertuples()
    assert (unlike.ci_low, unlike.ci_high) == (0, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("battles", "guesses", "rivals"), [(8, 1, 1), (8, 8, 1), (128, 3, 1), (128, 8, 1), (128, 8, 5)]
)
def test_a_win_rates_interval_holds_95_times_in_100(battles, guesses, rivals):
    assert intervals.strengths(500, battles, guesses, rivals).held > 0.93


def test_a_shares_range_holds_for_the_teams_that_are_in_the_mix(rig):
    """Team 1 wins 55% against each of the others, so the true mix is of it alone."""

    def score_of(battle):
        edge = 0.05 * ((battle.teams[0].name == "1") - (battle.teams[1].name == "1"))
        return random.Random(battle.dice).random() < 0.5 + edge

    rig(score_of)
    for seed in range(8):
        rows = round_robin(moles(8), battles=8, seed=seed).strength.set_index("team")
        assert rows["share_high"]["1"] == 1


@pytest.mark.slow
def test_shares_ranges_hold_and_narrow_with_more_battles():
    few, many = (intervals.shares(20, 5, battles) for battles in (8, 100_000))
    assert min(few.held, many.held) >= 0.95
    assert many.width < 0.2
