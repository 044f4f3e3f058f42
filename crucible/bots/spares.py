"""The engine's battles, used again: to make one costs fifty times as much as to fill one in."""

from collections import defaultdict
from functools import cache

from crucible.dex.chronicle import Chronicle
from crucible.dex.team import PokemonSet
from crucible.engine.build import Build, build_of
from crucible.engine.state import Battle

_MOST_KEPT = 256  # Of each pair of sizes.

_spares = defaultdict[tuple[int, int], list[Battle]](list)


def new_battle(first: list[Build], second: list[Build], turn_cap: int) -> Battle:
    """Before the leads are sent out."""
    battle = duplicate(_blank(len(first), len(second)))
    battle.turn_cap = turn_cap
    for member, build in zip(battle.p1.team + battle.p2.team, first + second, strict=True):
        member.become(build)
    return battle


def duplicate(battle: Battle) -> Battle:
    """With its Chronicle, and without its log."""
    try:
        copy = _spares[_sizes(battle)].pop()
    except IndexError:
        copy = battle.copy()
        copy.chronicle = Chronicle(True)
        copy.ledger.p1.is_kept = copy.ledger.p2.is_kept = False
    else:
        copy.copy_from(battle)
    copy.chronicle.copy_from(battle.chronicle)
    return copy


def give_back(battle: Battle) -> None:
    """One of the above that has no log, and that nothing will read again."""
    if len(spares := _spares[_sizes(battle)]) < _MOST_KEPT:
        spares.append(battle)


def _sizes(battle: Battle) -> tuple[int, int]:
    return len(battle.p1.team), len(battle.p2.team)


@cache
def _blank(first: int, second: int) -> Battle:
    anyone = build_of(PokemonSet(species="Ditto", moves=("Transform",)))
    return Battle([anyone] * first, [anyone] * second, 0)
