"""The chance that a move KOs, if it is used again and again and lands each time.

Every state that the target can be in is followed, with its chance, so the answer is exact. The
target does nothing, and the engine ends each turn. The user stays as it is, but for the drops that
its own move causes. Side effects, Focus Band, Shed Skin and Starf Berry are luck, and are left out.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

from crucible.calculator.damage import DELAYED, damage_of, delay_of, strike_counts, strike_rolls
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.types import FIRE, Type
from crucible.engine.abilities import react_to_hit
from crucible.engine.boosts import boost, white_herb
from crucible.engine.effect import effect_of
from crucible.engine.moves import catalogue
from crucible.engine.residual import end_of_turn
from crucible.engine.state import Battle, Battler, Plan
from crucible.engine.status import cure
from crucible.engine.switching import PURSUIT

MOST_HITS = 4

_ONLY_ONCE = ("Fake Out", "Spit Up", *DELAYED)
_AMPLE_HP = 1000  # More than the end of a turn can take.

StateT = TypeVar("StateT", bound=Hashable)

catalogue.define_all()


class KoChances(NamedTuple):
    """That the target has fainted by the first hit, by the second, and so on."""

    by_hit: list[float]
    by_end_of_turn: list[float]  # The same, once sand or poison has had its turn.


def ko_chances(
    battle: Battle, move: Move, critical: bool = False, hits: int = MOST_HITS
) -> KoChances:
    """Of the first side's move against the second side. The battle is left as it is."""
    user = battle.p1.active
    if not damage_of(user, battle.p2.active, move).high:
        return KoChances([0.0] * hits, [0.0] * hits)
    is_slow = move.recharges or delay_of(user, move) > 0 or user.ability is Ability.TRUANT
    barrage, chances = _Barrage(battle, move, critical), KoChances([], [])
    odds = barrage.start()
    for hit in range(1 if is_used_once(battle, move) else hits):
        if hit and is_slow:
            odds = odds_after(odds, barrage.end_turn)
        odds = barrage.hit(odds, hit)
        chances.by_hit.append(chance_fainted(odds))
        if move.name not in DELAYED and not _catches_a_switch(battle, move):
            odds = odds_after(odds, barrage.end_turn)
        chances.by_end_of_turn.append(chance_fainted(odds))
    return KoChances(*(each + each[-1:] * (hits - len(each)) for each in chances))


def is_used_once(battle: Battle, move: Move) -> bool:
    return move.explodes or move.name in _ONLY_ONCE or _catches_a_switch(battle, move)


def odds_after(
    odds: Mapping[StateT, float], event: Callable[[StateT], Iterable[tuple[StateT, float]]]
) -> dict[StateT, float]:
    """The chance of each state after an event, which gives those that a state can live on in."""
    then: dict[StateT, float] = defaultdict(float)
    for state, chance in odds.items():
        for outcome, share in event(state):
            then[outcome] += chance * share
    return then


def chance_fainted(odds: Mapping[StateT, float]) -> float:
    return max(0.0, round(1 - math.fsum(odds.values()), 14))


def copy_of(battle: Battle) -> Battle:
    first, second = ([each.build for each in side.team] for side in battle.sides)
    copy = Battle(first, second, battle.turn_cap)
    copy.copy_from(battle)
    return copy


def _catches_a_switch(battle: Battle, move: Move) -> bool:
    return move is PURSUIT and battle.p2.plan is Plan.SWITCH


class _Form(NamedTuple):
    """All but its HP that hits and turns can change in the target, and that bears on damage."""

    item: Item
    status: Status
    toxic_stage: int
    defense: int
    sp_defense: int
    type1: Type
    type2: Type


_State = tuple[int, int]  # HP, and the place of a _Form in a list: far quicker to hash.


class _Barrage:
    """Tries out a strike, or the end of a turn, on any state of the target."""

    def __init__(self, battle: Battle, move: Move, critical: bool) -> None:
        self._base, self._trial = copy_of(battle), copy_of(battle)
        self._move, self._critical = move, critical
        self._forms: list[_Form] = []
        target = self._base.p2.active
        if target.ability is Ability.SHED_SKIN:
            target.ability = Ability.NONE
        if target.item is Item.STARF_BERRY:
            target.item = Item.NONE

    def start(self) -> dict[_State, float]:
        target = self._base.p2.active
        return {(target.hp, self._form_of(target)): 1.0} if target.hp else {}

    def hit(self, odds: dict[_State, float], hit: int) -> dict[_State, float]:
        user = self._base.p1.active
        counts = strike_counts(user, self._move)
        ended: dict[_State, float] = defaultdict(float)
        for strike in range(max(counts)):
            odds = odds_after(odds, partial(self._strike, strike, hit))
            if share := counts.get(strike + 1):
                for state, chance in odds.items():
                    ended[state] += chance * share
        boost(user, self._move.user_boosts)
        white_herb(user)
        return ended

    def end_turn(self, state: _State) -> list[tuple[_State, float]]:
        user, target = self._load(state)
        # Were the user to faint, the turn would end early.
        user.hp, user.item, user.status = _AMPLE_HP, Item.NONE, Status.NONE
        end_of_turn(self._trial)
        return [((target.hp, self._form_of(target)), 1.0)] if target.hp else []

    def _strike(self, strike: int, hit: int, state: _State) -> list[tuple[_State, float]]:
        (user, target), move = self._load(state), self._move
        amounts = strike_rolls(user, target, move, self._critical, strike, hit)
        if amounts[-1]:
            effect = effect_of(move)
            effect.on_hit(user, target, move)
            effect.after_hit(user, target)
            if target.status is Status.FREEZE and move.plain.type is FIRE:
                cure(target)
            if target.ability is Ability.COLOR_CHANGE:
                react_to_hit(target, user, move, amounts[-1])
        hp, form, share = state[0], self._form_of(target), 1 / len(amounts)
        return [((hp - amount, form), share) for amount in amounts if amount < hp]

    def _load(self, state: _State) -> tuple[Battler, Battler]:
        self._trial.copy_from(self._base)
        target, form = self._trial.p2.active, self._forms[state[1]]
        target.hp, target.item = state[0], form.item
        target.status, target.toxic_stage = form.status, form.toxic_stage
        target.boosts.defense, target.boosts.sp_defense = form.defense, form.sp_defense
        target.type1, target.type2 = form.type1, form.type2
        return self._trial.p1.active, target

    def _form_of(self, target: Battler) -> int:
        form = _Form(
            target.item,
            target.status,
            target.toxic_stage,
            target.boosts.defense,
            target.boosts.sp_defense,
            target.type1,
            target.type2,
        )
        if form not in self._forms:
            self._forms.append(form)
        return self._forms.index(form)
