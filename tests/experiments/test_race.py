"""Racing and confirming, on made-up scores."""

from fractions import Fraction

import pytest
from helpers import made_up
from helpers.tiny import CHAMP, JYNX, KARP, MAGNET, MOLE

import crucible
from crucible.experiments.confirm import confirm
from crucible.experiments.experiment import OPENINGS, Trials
from crucible.experiments.race import Round, race
from crucible.run.budget import BattleBudget
from crucible.teams import Opponent

BASE, BETTER, SAME, WORSE, FOE = crucible.read_teams([CHAMP, MOLE, JYNX, KARP, MAGNET])
CHANCES = {BASE: 0.5, BETTER: 0.6, SAME: 0.5, WORSE: 0.3}


def trials(battles, short=None, **options):
    experiment = made_up.experiment(lambda team, _: CHANCES[team], battles, **options)
    return Trials(experiment, [Opponent(FOE, "", 1.0)], short)


def test_only_the_best_play_on_and_what_a_round_saves_goes_to_the_next():
    budget, rounds = BattleBudget(90), []

    def score(running, battles):
        rounds.append((running, battles))
        budget.spend(Fraction(10))
        return {each: -abs(each - 5) for each in running}

    assert race(range(8), [Round(score, 4), Round(score, 2), Round(score, 1)], budget) == [5]
    assert rounds == [([*range(8)], 30), ([5, 4, 6, 3], 40), ([5, 4], 70)]


def test_an_entrant_with_no_score_is_out_and_the_rules_come_before_the_cut():
    odd = Round(lambda running, _: {n: n for n in running if n % 2}, 2, lambda ranked: ranked[1:])
    assert race(range(10), [odd], BattleBudget(0)) == [7, 5]


def test_a_limit_keeps_the_rest_of_a_budget_back():
    budget = BattleBudget(100)
    budget.spend(Fraction(10))
    with budget.limited_to(20):
        budget.spend(Fraction(29, 2))
        assert budget.left == 5
    assert (budget.spent, budget.left) == (25, 75)


@pytest.mark.parametrize(("pilot", "spent"), [("net", 20), ("rules", 100)])
def test_battles_are_short_and_cheap_only_under_net(pilot, spent):
    opening = trials(1000, OPENINGS, pilot=pilot)
    opening.scores([BASE], 100)
    assert opening.experiment.budget.spent == spent


def test_teams_share_their_dice_and_no_battle_is_played_twice():
    log = []
    shared = trials(1000, log=log)
    [early] = shared.scores([BASE], 10)
    base, same = shared.scores([BASE, SAME], 30)
    assert (len(log), (base == same).all(), (base[:, :10] == early).all()) == (60, True, True)
    [other] = Trials(shared.experiment.with_dice("fresh"), shared.opponents).scores([BASE], 30)
    assert (base != other).any()


def test_each_variant_gets_its_verdict_and_plays_no_longer_than_that_takes():
    fresh = trials(20_000)
    better, same, worse = confirm(fresh, BASE, [BETTER, SAME, WORSE], margin=0.01)
    assert (better.verdict, same.verdict, worse.verdict) == ("better", "equivalent", "worse")
    assert better.ci_low < 0.1 < better.ci_high
    assert worse.battles < better.battles
    assert fresh.experiment.budget.left > 0
