"""The foe's likeliest set, and what our moves would do to it.

All of it comes from a View, so it cannot tell the player anything that is hidden.
"""

from dataclasses import dataclass
from typing import Literal

from mypy_extensions import u64

from crucible.calculator.damage import RETALIATIONS, as_used, damage_of, is_wasted_on
from crucible.calculator.lines import evs_text
from crucible.dex.abilities import Ability
from crucible.dex.damage import power_of
from crucible.dex.moves import Move
from crucible.dex.species import Species
from crucible.dex.view import View
from crucible.engine.accuracy import SURE, hit_chance
from crucible.engine.build import build_of
from crucible.engine.dice import Dice
from crucible.engine.effect import effect_of
from crucible.pilots.search.world import World
from crucible.sets.belief.belief import Beliefs
from crucible.sets.belief.drawing import likeliest
from crucible.sets.belief.history import History


@dataclass(frozen=True)
class Blow:
    """What a move does if it lands, short of a critical hit."""

    low: int  # In percent of the foe's full HP, rounded down.
    high: int
    verdict: Literal["", "KO", "may KO", "No effect", "Would fail"]


@dataclass(frozen=True)
class Figures:
    """Of one move, in the present conditions."""

    type: str
    power: int | None  # None if it has none, or the dice decide it.
    accuracy: int | None  # None if it cannot miss.
    blow: Blow | None  # None unless it is an attack whose damage can be foreseen.


class Assumed:
    """The battle as it would be if each foe had the set that is likeliest, given all it showed."""

    def __init__(self, view: View) -> None:
        history = History()
        history.follow(view.chronicle)
        beliefs = Beliefs(view, history)
        beliefs.update()
        sets = [likeliest(beliefs.of(place)).member() for place in range(len(view.foe.team))]
        builds = [*map(build_of, sets)]
        unseen = builds[:1] * (view.foe.size - len(builds))  # They bear on nothing here.
        world = World(view, history, builds + unseen)
        world.update()
        world.imagine(0.5, Dice(u64(0)))
        self._set, self._history = sets[view.foe.place], history.sides[1 - view.side]
        self._user = world.battle.sides[view.side].active

    @property
    def foe(self) -> str:
        """Such as "252 HP / 0 Def / 252+ SpD Skarmory, with Keen Eye"."""
        bulk = " / ".join(evs_text(self._set, stat) for stat in ("hp", "def", "spd"))
        ability = self._user.foe.ability
        having = "" if ability is Ability.NONE else f", with {ability.value}"
        return f"{bulk} {self._set.species}{having}"

    def pp_of(self, foe: Species, move: Move) -> int:
        """What it has left, if it began with the most."""
        return max(move.max_pp - self._history.of(foe).spent.get(move, 0), 0)

    def figures(self, move: Move) -> Figures:
        user, target = self._user, self._user.foe
        used, accuracy = as_used(user, move), effect_of(move).accuracy(user, move)
        chance = min(round(hit_chance(user, target, used, accuracy)), 100)
        return Figures(
            type=used.listed_type.name,
            power=power_of(user, target, used) or None,
            accuracy=None if accuracy == SURE else chance,
            blow=self._blow(move),
        )

    def _blow(self, move: Move) -> Blow | None:
        user, target = self._user, self._user.foe
        if not (move.is_attack and user.hp and target.hp):
            return None
        if is_wasted_on(target, as_used(user, move)):
            return Blow(0, 0, "No effect")
        if move.name in RETALIATIONS:
            return None
        damage = damage_of(user, target, move)
        if not damage.high:
            return Blow(0, 0, "Would fail")
        low, high = (100 * each // target.max_hp for each in (damage.low, damage.high))
        if damage.high < target.hp or target.volatiles.substitute:
            return Blow(low, high, "")
        return Blow(low, high, "KO" if damage.low >= target.hp else "may KO")
