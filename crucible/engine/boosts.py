"""Stat stages, and what keeps a foe from lowering them.

A change that `is_aside` comes with an attack. Nothing is said if it has no effect.
"""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.stats import MAX_STAGE, STAGE_IDS, Boosts, boosts_from
from crucible.engine.item_use import use_up_item
from crucible.engine.state import Battler
from crucible.engine.telling import tell

_ATTACK: Final = ["atk"]
_ACCURACY: Final = ["accuracy"]


def boost(pokemon: Battler, change: Boosts, is_aside: bool = False, detail: str = "") -> None:
    """A change of its own doing, or a rise."""
    if pokemon.hp > 0:
        if pokemon.battle.log is not None:
            _tell_change(pokemon, change, is_aside, detail)
        pokemon.boosts.add(change)


def impose(target: Battler, change: Boosts, is_aside: bool = False) -> None:
    """A change that the foe causes. No move of Gen 3 both raises and lowers a foe's stats."""
    if change.total() < 0 and target.hp > 0:
        change = _past_ability(target, change, is_aside)
        if target.side.mist > 0:
            wanted, change = change, _sparing(target, change, STAGE_IDS)
            if change is not wanted and not is_aside:
                tell(target, "-activate", "move: Mist")
    boost(target, change, is_aside)


def focus(pokemon: Battler) -> bool:
    """Raise its chance of a critical hit, which it can do once."""
    if pokemon.volatiles.focus_energy:
        return False
    pokemon.volatiles.focus_energy = True
    tell(pokemon, "-start", "move: Focus Energy")
    return True


def white_herb(pokemon: Battler) -> None:
    if pokemon.item is Item.WHITE_HERB and pokemon.hp > 0 and pokemon.boosts.has_drops():
        use_up_item(pokemon)
        pokemon.boosts.clear_drops()
        tell(pokemon, "-clearnegativeboost", "[silent]")


def _past_ability(target: Battler, change: Boosts, is_aside: bool) -> Boosts:
    match target.ability:
        case Ability.CLEAR_BODY | Ability.WHITE_SMOKE:
            left, what = _sparing(target, change, STAGE_IDS), "unboost"
        case Ability.HYPER_CUTTER:
            left, what = _sparing(target, change, _ATTACK), "unboost|Attack"
        case Ability.KEEN_EYE:
            left, what = _sparing(target, change, _ACCURACY), "unboost|accuracy"
        case _:
            return change
    if left is not change and not is_aside and target.battle.log is not None:
        tell(target, "-fail", f"{what}|[from] ability: {target.ability.value}", target)
    return left


def _sparing(target: Battler, change: Boosts, stats: list[str]) -> Boosts:
    """`change` itself, if it would lower none of those."""
    had, wanted = target.boosts.stages(), change.stages()
    left = {
        stat: wanted[place]
        for place, stat in enumerate(STAGE_IDS)
        if wanted[place] and (stat not in stats or had[place] == -MAX_STAGE)
    }
    return change if len(left) == len(wanted) - wanted.count(0) else boosts_from(left)


def _tell_change(pokemon: Battler, change: Boosts, is_aside: bool, detail: str) -> None:
    for stat, had, wanted in zip(STAGE_IDS, pokemon.boosts.stages(), change.stages(), strict=True):
        stages = min(abs(wanted), MAX_STAGE - (had if wanted > 0 else -had))
        kind = "-boost" if wanted > 0 else "-unboost"
        if stages:
            tell(pokemon, kind, f"{stat}|{stages}|{detail}" if detail else f"{stat}|{stages}")
        elif wanted and not is_aside:
            tell(pokemon, kind, f"{stat}|0")
