"""Stat stages, and what keeps a foe from lowering them."""

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.stats import Boosts
from crucible.engine.state import Battler


def boost(pokemon: Battler, change: Boosts) -> None:
    """A change of its own doing, or a rise."""
    if pokemon.hp > 0:
        pokemon.boosts.add(change)


def impose(target: Battler, change: Boosts) -> None:
    """A change that the foe causes. No move of Gen 3 both raises and lowers a foe's stats."""
    if change.total() > 0:
        boost(target, change)
    elif target.side.mist == 0 and target.ability not in (Ability.CLEAR_BODY, Ability.WHITE_SMOKE):
        attack, accuracy = target.boosts.attack, target.boosts.accuracy
        boost(target, change)
        if target.ability is Ability.HYPER_CUTTER:
            target.boosts.attack = attack
        elif target.ability is Ability.KEEN_EYE:
            target.boosts.accuracy = accuracy


def white_herb(pokemon: Battler) -> None:
    if pokemon.item is Item.WHITE_HERB and pokemon.hp > 0:
        before = pokemon.boosts.total()
        pokemon.boosts.clear_drops()
        if pokemon.boosts.total() != before:
            pokemon.use_up_item()
