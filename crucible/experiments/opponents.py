"""Opponents besides the Gauntlet: some to choose advice on, and others to test it on."""

import random
from dataclasses import replace
from functools import lru_cache

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.run.entries import gauntlet_named
from crucible.teams import Gauntlet, Opponent
from crucible.teams.gauntlet import FEWEST_DRAWN, load_sparring


def sparring_teams(gauntlet: Gauntlet) -> tuple[Opponent, ...]:
    """Those that were dealt with that Gauntlet, or else with `g4`."""
    return _dealt_with(gauntlet.version if gauntlet.is_drawn else defaults.ADVICE_GAUNTLET)


@lru_cache(maxsize=4)
def _dealt_with(version: str) -> tuple[Opponent, ...]:
    with referee() as server:
        return load_sparring(version, server)


def sparring_partners(gauntlet: Gauntlet, count: int, seed: str) -> list[Opponent]:
    """They share all the sparring Teams, so each is another Team in each battle, and mostly of one
    Archetype. A few fixed opponents are soon learnt, and whatever they lack becomes a blind spot.
    """
    pool = sparring_teams(gauntlet)
    pool = tuple(sorted(random.Random(seed).sample(pool, len(pool)), key=lambda o: o.archetype))
    ends = [(at * len(pool) // count, (at + 1) * len(pool) // count) for at in range(count)]
    return [
        replace(pool[first], relief=tuple(each.team for each in pool[first + 1 : last]))
        for first, last in ends
    ]


def chosen_on(gauntlet: Gauntlet, seed: str) -> list[Opponent]:
    """The opponents on which to choose advice for a Gauntlet. A drawn one is kept to measure it."""
    if gauntlet.is_drawn:
        return sparring_partners(gauntlet, FEWEST_DRAWN, seed)
    return [*gauntlet.opponents]


def held_out_from(gauntlet: Gauntlet, most: int) -> Gauntlet:
    """Up to `most` Teams of `g4` that `gauntlet` lacks. A drawn Gauntlet needs none, since
    candidates never race against it."""
    outside = gauntlet if gauntlet.is_drawn else gauntlet_named(defaults.ADVICE_GAUNTLET)
    return replace(outside, opponents=unseen(outside, gauntlet).opponents[:most])


def unseen(outside: Gauntlet, gauntlet: Gauntlet) -> Gauntlet:
    known = {opponent.team.digest for opponent in gauntlet.opponents}
    return replace(
        outside,
        opponents=tuple(each for each in outside.opponents if each.team.digest not in known),
    )
