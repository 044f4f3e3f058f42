"""What a change of stats does against the opponents' sets: who moves first, and what KOs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from crucible.dex.conditions import Weather
from crucible.dex.damage import damage, is_rolled, rolled
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import build_of
from crucible.evaluation.comparison import KoChanceRow, SpeedTierRow
from crucible.teams.edits import move_names

MOST_HITS = 3
LEAST_CHANGE = 0.05  # In a KO chance, for it to be listed.

_ROLLS = range(85, 101)

_Chance = tuple[int, float, float]  # Hits, and the chance of a KO in so many before and after.


def speed_tiers(old: Team, new: Team, opponents: Sequence[Team]) -> list[SpeedTierRow]:
    """At no boosts. The foes that most Teams have come first."""
    tiers = Counter((foe.species, build_of(foe).stats.speed) for foe in _sets_of(opponents))
    rows = []
    for before, after in _respread(old, new):
        was, now = build_of(before).stats.speed, build_of(after).stats.speed
        rows += [
            SpeedTierRow(
                pokemon=after.species,
                speed_before=was,
                speed_after=now,
                foe=foe,
                foe_speed=speed,
                opponents=count,
                before=_order(was, speed),
                after=_order(now, speed),
            )
            for (foe, speed), count in tiers.items()
            if _order(was, speed) != _order(now, speed)
        ]
    return sorted(rows, key=lambda row: (-row.opponents, -row.foe_speed, row.foe))


def ko_chances(old: Team, new: Team, opponents: Sequence[Team]) -> list[KoChanceRow]:
    """From full HP, by the damage rolls alone. The largest and commonest changes come first."""
    found: Counter[tuple[str, str, str, bool, _Chance]] = Counter()
    for (before, after), foe in product(_respread(old, new), _sets_of(opponents)):
        was, now, theirs = build_of(before).pokemon, build_of(after).pokemon, build_of(foe).pokemon
        had = _attacks(before)
        for name, move in _attacks(after).items():
            if name in had and (chance := _change((was, theirs, had[name]), (now, theirs, move))):
                found[after.species, foe.species, name, True, chance] += 1
        for name, move in _attacks(foe).items():
            if chance := _change((theirs, was, move), (theirs, now, move)):
                found[after.species, foe.species, name, False, chance] += 1
    rows = [
        KoChanceRow(
            pokemon=pokemon,
            foe=foe,
            attacker="pokemon" if ours else "foe",
            move=move,
            hits=hits,
            before=was,
            after=now,
            opponents=count,
        )
        for (pokemon, foe, move, ours, (hits, was, now)), count in found.items()
    ]
    return sorted(rows, key=lambda row: -abs(row.after - row.before) * row.opponents / row.hits)


def _respread(old: Team, new: Team) -> Iterator[tuple[PokemonSet, PokemonSet]]:
    """The members that both Teams have, with different stats."""
    for before, after in product(old.members, new.members):
        if before.species == after.species and build_of(before).stats != build_of(after).stats:
            yield before, after


def _sets_of(opponents: Sequence[Team]) -> list[PokemonSet]:
    return [member for team in opponents for member in team.members]


def _order(ours: int, theirs: int) -> Literal["faster", "tied", "slower"]:
    return "faster" if ours > theirs else "slower" if ours < theirs else "tied"


def _attacks(member: PokemonSet) -> dict[str, Move]:
    named = zip(move_names(member), build_of(member).moves, strict=True)
    return {name: move for name, move in named if move.is_attack and move.most_hits == 1}


def _change(
    before: tuple[Pokemon, Pokemon, Move], after: tuple[Pokemon, Pokemon, Move]
) -> _Chance | None:
    """At the fewest hits where the chance differs."""
    for hits in range(1, (1 if after[2].explodes else MOST_HITS) + 1):
        was, now = _ko_chance(*before, hits), _ko_chance(*after, hits)
        if abs(now - was) >= LEAST_CHANGE:
            return hits, was, now
    return None


def _ko_chance(attacker: Pokemon, defender: Pokemon, move: Move, hits: int) -> float:
    highest = damage(attacker, defender, move, Weather.NONE)
    if highest * hits < defender.max_hp or (move.name == "Super Fang" and hits > 1):
        return 0.0
    rolls = [rolled(highest, roll) for roll in _ROLLS] if is_rolled(move) else [highest]
    if rolls[0] * hits >= defender.max_hp:
        return 1.0
    kos = sum(sum(blows) >= defender.max_hp for blows in product(rolls, repeat=hits))
    return float(kos / len(rolls) ** hits)
