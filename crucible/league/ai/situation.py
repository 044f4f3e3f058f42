"""What the AI goes by when it scores its moves.

It reads the type chart as the cartridge does: a row at a time, rounding after each.
"""

from collections.abc import Container
from dataclasses import dataclass
from functools import cache

from crucible.dex import damage
from crucible.dex.abilities import Ability
from crucible.dex.moves import Move, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.stats import scaled
from crucible.dex.types import FIGHTING, FIRE, GHOST, GROUND, ICE, NORMAL, TYPELESS, TYPES, Type
from crucible.engine.dice import Dice
from crucible.engine.state import Battler
from crucible.engine.weather import felt_weather
from crucible.league.game.cartridge import speed_of

_UNRANKED = {
    *("Dream Eater", "Razor Wind", "Sky Attack", "Skull Bash", "Solar Beam", "Spit Up"),
    *("Focus Punch", "Superpower", "Eruption", "Water Spout", "Overheat", "Psycho Boost"),
}
_TRAPPING = (Ability.SHADOW_TAG, Ability.ARENA_TRAP, Ability.MAGNET_PULL)

_ORDER = [
    TYPES[name]
    for name in (
        *("Normal", "Fire", "Water", "Electric", "Grass", "Ice", "Fighting", "Poison", "Ground"),
        *("Flying", "Psychic", "Bug", "Rock", "Ghost", "Dragon", "Dark", "Steel"),
    )
]
_LISTED_LAST = {(ICE, FIRE), (GHOST, GHOST), (NORMAL, GHOST), (FIGHTING, GHOST)}
_NEUTRAL = 40  # What the AI puts through the chart, to see what comes out.


@dataclass
class AiContext:
    """`me` is the trainer's Pokémon. `exposed` has the player's whose ability has shown itself."""

    me: Battler
    foe: Battler
    dice: Dice
    exposed: Container[Battler] = ()
    protects: int = 0  # In its last streak of them, which no other move clears.
    leftover: int = 0  # What the AI's last test left in its one register. See `viability`.

    @property
    def hp(self) -> int:
        return int(100 * self.me.hp // self.me.max_hp)

    @property
    def foe_hp(self) -> int:
        return int(100 * self.foe.hp // self.foe.max_hp)

    @property
    def is_slower(self) -> bool:
        return speed_of(self.me) < speed_of(self.foe)

    @property
    def is_faster(self) -> bool:
        return speed_of(self.me) > speed_of(self.foe)

    def p(self, chances: int) -> bool:
        """True so many times in 256."""
        return bool(self.dice.below(256) < chances)

    def foe_has(self, *abilities: Ability) -> bool:
        """Until it knows, it tosses a coin between the species' abilities at every look."""
        foe = self.foe
        if foe in self.exposed or foe.ability in _TRAPPING:
            return foe.ability in abilities
        possible = foe.species.abilities
        return possible[self.dice.below(len(possible))] in abilities

    def effectiveness(self, move: Move) -> float:
        return effectiveness(move, self.foe)

    def is_resisted(self, move: Move) -> bool:
        return 0 < self.effectiveness(move) < 1

    def estimate(self, move: Move) -> int:
        """With a roll of its own. It takes no account of accuracy, or of power that varies."""
        highest = typed(untyped(self.me, self.foe, move), move, self.me, self.foe)
        return int(damage.rolled(highest, 100 - self.dice.below(16)))


def listed_power(move: Move) -> int:
    """The cartridge lists 1 for an attack whose damage is worked out some other way."""
    return int(move.plain.power) or int(move.is_attack)


def is_ranked(move: Move) -> bool:
    is_excluded = move.explodes or move.recharges or move.name in _UNRANKED
    return listed_power(move) > 1 and not is_excluded


def untyped(user: Battler, target: Battler, move: Move) -> int:
    """The damage formula with the listed power, short of the user's types and the target's."""
    weather, side = felt_weather(user.battle), target.side
    listed = variant(move, move.type, listed_power(move))  # Facade is then like any other.
    power = scaled(listed.power, damage.power_factor(user, target, listed, weather))
    base = damage.base_damage(user, target, listed, power, False)
    is_screened = (side.light_screen if listed.special else side.reflect) > 0
    return int(damage.conditioned(base, user, listed, weather, is_screened))


def typed(base: int, move: Move, user: Pokemon, target: Pokemon) -> int:
    return through(base * 15 // 10 if user.has_type(move.type) else base, move.type, target)


def tenths(attacking: Type, defender: Pokemon) -> tuple[int, ...]:
    """The factors that are not neutral, in order."""
    return _tenths(attacking, defender.type1, defender.type2)


def through(damage: int, attacking: Type, defender: Pokemon) -> int:
    """Damage is kept from rounding to nothing, so a factor that follows an immunity gives 1."""
    if _levitates(attacking, defender):  # That skips the chart, and only sets a flag.
        return damage
    for factor in tenths(attacking, defender):
        damage = max(damage * factor // 10, 1) if factor else 0
    return damage


def effectiveness(move: Move, defender: Pokemon) -> float:
    """As the scoring of moves reads it. It sees no Levitate, and takes that stray 1 for neutral."""
    result = through(_NEUTRAL, move.type, defender)
    return 1 if result == 1 else result / _NEUTRAL


def true_effectiveness(move: Move, defender: Pokemon) -> float:
    """As the rules for switching read it."""
    if _levitates(move.type, defender):
        return 0
    product = 1.0
    for factor in tenths(move.type, defender):
        product *= factor / 10
    return product


def is_super_effective(move: Move, defender: Pokemon) -> bool:
    return move.is_attack and true_effectiveness(move, defender) > 1


def _levitates(attacking: Type, defender: Pokemon) -> bool:
    return attacking is GROUND and defender.ability is Ability.LEVITATE


@cache
def _tenths(attacking: Type, type1: Type, type2: Type) -> tuple[int, ...]:
    own = {type1, type2} - {TYPELESS}
    rows = sorted(own, key=lambda each: ((attacking, each) in _LISTED_LAST, _ORDER.index(each)))
    factors = (
        int(10 * 2.0 ** attacking.doublings(each)) if attacking.affects(each) else 0
        for each in rows
    )
    return tuple(factor for factor in factors if factor != 10)
