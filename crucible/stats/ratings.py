"""Bradley-Terry ratings, with credible intervals from a Bayesian bootstrap over replays."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

Array = NDArray[np.float64]

BASE = 1000.0
NEAR = 50.0  # Points. A rating's confidence is the chance that the truth is this near it.
DRAWS = 2000

_POINTS = 400 / math.log(10)
_PRIOR = 0.5  # Wins that each model is given over each other, so that every rating is finite.
_FURTHEST = 1000.0  # Of an interval's end from its rating.
_MOST_STEPS = 100


@dataclass(frozen=True)
class Rating:
    rating: float
    low: float
    high: float
    confidence: float


def rate(wins: Array, draws: np.random.Generator) -> list[Rating]:
    """`wins[r, a, b]` is how often in replay `r` model `a` was right and model `b` was wrong."""
    replays, models = wins.shape[:2]
    others = 1 - np.eye(models)
    [ratings] = _fit(wins.sum(axis=0, keepdims=True) + _PRIOR * others)
    flat = wins.reshape(replays, -1)
    drawn = np.stack([draws.exponential(size=replays) @ flat for _ in range(DRAWS)])
    prior = draws.gamma(_PRIOR, size=(DRAWS, models, models)) + 1e-3
    errors = _fit(drawn.reshape(DRAWS, models, models) + prior * others) - ratings
    errors *= [_widening(int(np.count_nonzero(_met(wins, model)))) for model in range(models)]
    if models == 1:
        return [Rating(BASE, BASE - _FURTHEST, BASE + _FURTHEST, 0.0)]
    lows, highs = np.clip(np.percentile(errors, [2.5, 97.5], axis=0), -_FURTHEST, _FURTHEST)
    confidences = (np.abs(errors) <= NEAR).mean(axis=0)
    return [
        Rating(
            float(rating), float(rating + min(low, 0)), float(rating + max(high, 0)), float(sure)
        )
        for rating, low, high, sure in zip(ratings, lows, highs, confidences, strict=True)
    ]


def _met(wins: Array, model: int) -> Array:
    return np.asarray(wins[:, model].sum(axis=1) + wins[:, :, model].sum(axis=1))


def _widening(replays: int) -> float:
    """A bootstrap of few replays is too narrow, as a normal interval is beside Student's."""
    count = max(replays, 2)
    student = special.stdtrit(count - 1, 0.975) / special.ndtri(0.975)
    return float(student * math.sqrt((count + 1) / (count - 1)))


def _fit(wins: Array) -> Array:
    """The likeliest ratings for each table of wins, by Newton's method. Their mean is the base."""
    games, models = wins + wins.transpose(0, 2, 1), wins.shape[1]
    strengths = np.zeros(wins.shape[:2])
    for _ in range(_MOST_STEPS):
        chances = special.expit(strengths[:, :, None] - strengths[:, None, :])
        slopes = (wins - games * chances).sum(axis=2)
        curves = games * chances * (1 - chances)
        system = np.eye(models) * (curves.sum(axis=2)[:, :, None] + 1e-9) - curves + 1
        steps = np.linalg.solve(system, slopes[:, :, None])[:, :, 0]
        longest = np.abs(steps).max(axis=1, keepdims=True)
        strengths += steps / np.maximum(longest, 1)
        if longest.max() < 1e-7:
            break
    return np.asarray(BASE + _POINTS * (strengths - strengths.mean(axis=1, keepdims=True)))
