"""Ratings and their intervals, on simulated models whose skill is known."""

import math

import numpy as np
import pytest
from helpers.bench_logs import many
from scipy.special import expit

import crucible
from crucible import bench
from crucible.stats import ratings
from crucible.stats.rates import clustered

SKILLS = np.array([-0.8, -0.2, 0.3, 0.7])


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    return many(tmp_path_factory.mktemp("bench") / "replays", 30, turns=5)


def skilled(chance):
    def decide(menu):
        truth = ("Protect", "Moonblast at foe Incineroar")
        is_right = np.random.default_rng([menu.seed, int(100 * chance)]).random() < chance
        return next(o for o in menu.options if all(p.name in truth for p in o.parts) == is_right)

    return decide


def marks(draws, replays, each=10):
    """By replay, Scenario and model. Each model suits some replays, which makes them clusters."""
    difficulty = draws.normal(0, 1, (replays, 1, 1)) + draws.normal(0, 1, (replays, each, 1))
    suits = draws.normal(0, 0.8, (replays, 1, len(SKILLS)))
    return draws.random((replays, each, len(SKILLS))) < expit(SKILLS + suits - difficulty)


def wins_in(right):
    return np.einsum("rsa,rsb->rab", right.astype(float), ~right)


@pytest.mark.slow
def test_models_of_known_skill_come_out_in_order_and_near_their_true_ratings(scenarios, tmp_path):
    chances = {"best": 0.8, "good": 0.6, "poor": 0.4, "worst": 0.2}
    result = bench.evaluate(
        scenarios, {name: skilled(p) for name, p in chances.items()}, out=tmp_path
    )
    assert list(result.ratings["model"]) == [*chances]
    for row in result.ratings.itertuples():
        chance = chances[row.model]
        assert row.ci_low < 1000 + 400 * math.log10(chance / (1 - chance)) < row.ci_high
        assert row.accuracy_low < chance < row.accuracy_high
    assert result.ratings["rating"].mean() == pytest.approx(1000, abs=0.1)
    assert result.ratings["comparisons"].sum() == 2 * result.head_to_head["wins"].sum()
    assert set(result.by_bin["rating_range"]) == {"rated 1750", "rated 1850"}
    assert result.by_phase.groupby("model")["scenarios"].sum().eq(300).all()
    assert bench.rank(tmp_path) == result


@pytest.mark.slow
@pytest.mark.parametrize("replays", [8, 60])
def test_the_intervals_cover_at_the_stated_rate(replays, monkeypatch):
    monkeypatch.setattr(ratings, "DRAWS", 400)
    draws = np.random.default_rng(replays)
    everyone = marks(draws, 60_000)
    truths = [
        each.rating for each in ratings.rate(wins_in(everyone).reshape(50, -1, 4, 4).sum(1), draws)
    ]
    rated, counted = [], []
    for _ in range(200):
        right = marks(draws, replays)
        for model, found in enumerate(ratings.rate(wins_in(right), draws)):
            rated.append(found.low <= truths[model] <= found.high)
            accuracy = clustered([(int(own.sum()), len(own)) for own in right[:, :, model]])
            counted.append(accuracy.low <= everyone[:, :, model].mean() <= accuracy.high)
    assert 0.93 <= np.mean(rated) <= 0.985
    assert 0.93 <= np.mean(counted) <= 0.985


def test_a_model_that_wins_all_or_none_has_a_finite_rating(scenarios, tmp_path):
    result = bench.evaluate(
        scenarios, {"all": skilled(1), "none": skilled(0)}, out=tmp_path, limit=40
    )
    best, worst = result.ratings.itertuples()
    assert (best.win_rate, worst.win_rate, best.comparisons) == (1, 0, 40)
    assert 1000 < best.ci_low < best.rating < best.ci_high < 3000
    assert -1000 < worst.ci_low < worst.rating < worst.ci_high < 1000


def test_confidence_grows_with_the_sample(scenarios, tmp_path):
    models = {"a": skilled(0.7), "b": skilled(0.4)}
    few, all_ = (bench.evaluate(scenarios, models, out=tmp_path, limit=n) for n in (10, 300))
    assert 0 < few.ratings["confidence"][0] < 0.6 < all_.ratings["confidence"][0]


def test_the_command_states_the_rating_range_and_that_a_cost_is_unknown(
    command, scenarios, tmp_path
):
    bench.evaluate(scenarios, {"[bold]mine": skilled(0.5), "random": "random"}, limit=30)
    broken = next(tmp_path.glob("runs/*/1700-1799")) / "broken.summary.json"
    broken.write_text('{"format_version": 1, "ki', encoding="utf-8")
    done = command("bench", "rank")
    assert done.status == 1
    assert done.out.count("(rated 1750 to 1850)") == 5
    assert all(words in done.out for words in ("[bold]mine", "unknown", "free", "broken.summary"))
    ranking = crucible.load("poke-crucible-ranking.json")
    assert ranking.ratings["cost"].isna().tolist() == [True, False]


def test_a_folder_with_no_summary_is_refused(tmp_path):
    with pytest.raises(crucible.InputError, match="crucible bench eval"):
        bench.rank(tmp_path)
