"""Opponents besides the Gauntlet: some to choose advice on, and others to test it on."""

import random
from collections.abc import Sequence
from dataclasses import replace

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.critic.matchups import flaws
from crucible.critic.sets import partner_odds, played
from crucible.dex.team import PokemonSet, Team
from crucible.run.entries import gauntlet_named
from crucible.teams import Gauntlet, Opponent, Reading, check
from crucible.teams.edits import with_lead
from crucible.teams.reading import TEAM_SIZE

_LEADS = ("Tyranitar", "Zapdos", "Metagross", "Salamence", "Suicune", "Skarmory", "Jolteon")


def sparring_partners(count: int, seed: str) -> list[Team]:
    """Ordinary Teams, dealt from the sets and partners that people play.

    A dozen opponents are soon learnt, and whatever they lack becomes a blind spot.
    """
    draws, legal = random.Random(seed), list[Team]()
    with referee() as server:
        while len(legal) < count:
            dealt = (_dealt(draws) for _ in range(count - len(legal)))
            sound = Reading(tuple(team for team in dealt if not flaws(team)), (), ())
            legal += check(sound, server, defaults.FORMAT).teams
    return [replace(team, name=f"Partner {number}") for number, team in enumerate(legal, 1)]


def with_usual_lead(team: Team, draws: random.Random) -> Team:
    places = [place for place, member in enumerate(team.members) if member.species in _LEADS]
    return with_lead(team, draws.choice(places or range(len(team.members))))


def held_out_from(field: Gauntlet, most: int) -> Gauntlet:
    """Up to `most` Teams that `field` lacks: of `g3` for a standard Gauntlet, and else of `g1`."""
    order = ("g3", "g1") if field.version in ("g1", "g2") else ("g1", "g3")
    outside = unseen(gauntlet_named(order[0]), field)
    outside = outside if outside.opponents else unseen(gauntlet_named(order[1]), field)
    return replace(outside, opponents=evenly(outside.opponents, most))


def unseen(outside: Gauntlet, field: Gauntlet) -> Gauntlet:
    known = {opponent.team.digest for opponent in field.opponents}
    return replace(
        outside,
        opponents=tuple(each for each in outside.opponents if each.team.digest not in known),
    )


def evenly(opponents: Sequence[Opponent], most: int) -> tuple[Opponent, ...]:
    """Spread over a Gauntlet's order, and so over its Archetypes."""
    count = min(most, len(opponents))
    return tuple(opponents[place * len(opponents) // count] for place in range(count))


def _dealt(draws: random.Random) -> Team:
    members: list[PokemonSet] = []
    for _ in range(TEAM_SIZE):
        odds = partner_odds([member.species for member in members])
        sets = played(draws.choices([*odds], [*odds.values()])[0])
        members += draws.choices([*sets], [*sets.values()])
    return with_usual_lead(Team(name="", members=tuple(members)), draws)
