"""Which battles a run plays, and where their dice come from.

Everything here is a function of the seed and the Teams' contents. Changing how would change every
stored result's meaning, so the hashes are fixed for good.
"""

import hashlib
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crucible.arena.battle import ScheduledBattle
from crucible.dex.team import Team


@dataclass(frozen=True)
class Pairing:
    """Two Teams that meet. `dice_key` is what their dice depend on, besides seed and index."""

    team: Team
    opponent: Team
    dice_key: tuple[str, ...]
    pilot_key: tuple[str, ...] = ()  # The same, of the Pilots' seeds.


def against_gauntlet(
    teams: Sequence[Team], opponents: Sequence[Team], are_many: bool = False
) -> list[Pairing]:
    """The dice depend on the opponent alone, so variants of a Team share them.

    If the opponents `are_many`, each is met only a few times. So the Pilots' seeds depend on the
    opponent too, or else a whole run would have only a few openings.
    """
    keys = [(opponent.digest,) for opponent in opponents]
    return [
        Pairing(team, opponent, key, key if are_many else ())
        for team in teams
        for opponent, key in zip(opponents, keys, strict=True)
    ]


def round_robin(teams: Sequence[Team]) -> list[Pairing]:
    """Each pair once. Contents, not the order given, decide who is player 1 first."""
    by_name = sorted(teams, key=lambda team: team.name)  # It settles the order of copies.
    by_content = sorted(((team.digest, team) for team in by_name), key=lambda pair: pair[0])
    return [
        Pairing(team, opponent, (ours, theirs))
        for (ours, team), (theirs, opponent) in itertools.combinations(by_content, 2)
    ]


def battles_of(pairings: Sequence[Pairing], indices: range, seed: str) -> list[ScheduledBattle]:
    """Those battles of each Pairing, one Pairing after another. Odd indices swap the sides."""
    pilot_keys = {pairing.pilot_key for pairing in pairings}
    seeds = {key: [_pilot_seeds(seed, index, *key) for index in indices] for key in pilot_keys}
    keys = {pairing.dice_key for pairing in pairings}  # Against a Gauntlet, Teams share them.
    dice = {key: [_dice(seed, key, index) for index in indices] for key in keys}
    sides = ((pairing, (pairing.team, pairing.opponent)) for pairing in pairings)
    return [
        ScheduledBattle(teams=teams, swapped=index % 2 == 1, dice=roll, pilot_seeds=both)
        for pairing, teams in sides
        for index, roll, both in zip(
            indices, dice[pairing.dice_key], seeds[pairing.pilot_key], strict=True
        )
    ]


def duel_battles(teams: Sequence[Team], seed: str) -> Iterator[ScheduledBattle]:
    """In fours: each Pilot takes each of two Teams from each side. One Team plays its mirror.

    The pairs go round the Teams in turn, so that a short duel still uses them evenly.
    """
    ring = sorted(teams, key=lambda team: _hash(seed, "order", team.digest))
    for index in itertools.count():
        block, game = divmod(index, 4)
        lap, first = divmod(block, len(ring))
        second = (first + 1 + lap % max(len(ring) - 1, 1)) % len(ring)
        if game in (1, 2):
            first, second = second, first
        yield lone_battle(ring[first], ring[second], seed, index)


def lone_battle(team: Team, opponent: Team, seed: str, index: int) -> ScheduledBattle:
    return ScheduledBattle(
        teams=(team, opponent),
        swapped=index % 2 == 1,
        dice=_dice(seed, (team.digest, opponent.digest), index),
        pilot_seeds=_pilot_seeds(seed, index),
    )


def _dice(seed: str, key: tuple[str, ...], index: int) -> int:
    return _hash(seed, "dice", *key, index)


def _pilot_seeds(seed: str, index: int, *key: str) -> tuple[int, int]:
    """They are hashed apart, so a Pilot's randomness tells it nothing of the foe or the dice."""
    return _hash(seed, "first pilot", index, *key), _hash(seed, "second pilot", index, *key)


def _hash(*parts: str | int) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8])
