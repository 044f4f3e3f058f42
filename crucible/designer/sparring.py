"""Sparring partners: ordinary Teams, dealt from the set library, for the search to meet.

A dozen opponents are soon learnt, and whatever they lack becomes the winner's blind spot. The
partners have every common species about as often as real Teams do.
"""

import random
from dataclasses import replace

from crucible import defaults
from crucible.arena.lanes import referee
from crucible.dex.team import PokemonSet, Team
from crucible.pilots.library import WRITTEN
from crucible.teams import Reading, check
from crucible.teams.reading import TEAM_SIZE


def partners(count: int, seed: str) -> list[Team]:
    """That many legal Teams."""
    draws, legal = random.Random(seed), list[Team]()
    with referee() as server:
        while len(legal) < count:
            dealt = Reading(tuple(_dealt(count - len(legal), draws)), (), ())
            legal += check(dealt, server, defaults.FORMAT).teams
    return [replace(team, name=f"Partner {number}") for number, team in enumerate(legal, 1)]


def _dealt(count: int, draws: random.Random) -> list[Team]:
    hands: list[list[PokemonSet]] = [[] for _ in range(count)]
    for species, copies in _deck(count * TEAM_SIZE, draws).items():
        shortest = sorted(hands, key=lambda hand: (len(hand), draws.random()))
        for hand in shortest[:copies]:
            sets = WRITTEN.sets[species]
            hand.append(draws.choices(sets, [each.weight for each in sets])[0].member)
    return [Team(name="", members=tuple(draws.sample(hand, len(hand)))) for hand in hands]


def _deck(size: int, draws: random.Random) -> dict[str, int]:
    """Each species's due share of the places, rounded up or down so that the total is exact."""
    shares = WRITTEN.popularity
    total = sum(shares.values())
    deck, owed = {}, draws.randrange(total)
    for species in draws.sample([*shares], len(shares)):
        deck[species], owed = divmod(owed + shares[species] * size, total)
    return deck
