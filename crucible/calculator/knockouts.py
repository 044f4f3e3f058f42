"""The chance that a move KOs, if it is used again and again and lands each time.

Every state that the target can be in is followed, with its chance, so the answer is exact. The
target does nothing, and the engine ends each turn. The user stays as it is, but for the drops that
its own move causes. Side effects, Focus Band, Shed Skin and Starf Berry are luck, and are left out.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import lru_cache
from typing import Final, NamedTuple

from crucible.calculator.damage import (
    DELAYED,
    Rolls,
    damage_of,
    delay_of,
    goes_by_hp,
    strike_counts,
    strike_rolls,
)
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

MOST_HITS: Final = 4
# Those that heal, or raise a defence, between hits.
SAVING_BERRIES: Final = (
    *(Item.ORAN_BERRY, Item.SITRUS_BERRY, Item.GANLON_BERRY, Item.APICOT_BERRY, Item.FIGY_BERRY),
    *(Item.IAPAPA_BERRY, Item.WIKI_BERRY, Item.AGUAV_BERRY, Item.MAGO_BERRY),
)

_ONLY_ONCE: Final = ("Fake Out", "Spit Up", *DELAYED)
_AMPLE_HP: Final = 1000  # More than the end of a turn can take.

_State = tuple[int, int]  # HP, and the place of a _Form in a list: far quicker to hash.
_Odds = dict[_State, float]  # Of each state that the target can live on in.

catalogue.define_all()


class KoChances(NamedTuple):
    """That the target has fainted by the first hit, by the second, and so on."""

    by_hit: list[float]
    by_end_of_turn: list[float]  # The same, once sand or poison has had its turn.


def ko_chances(
    battle: Battle,
    move: Move,
    critical: bool = False,
    hits: int = MOST_HITS,
    *,
    highest_rolls: bool = False,
) -> KoChances:
    """Of the first side's move against the second side. The battle is left as it is.

    With `highest_rolls` no other roll is followed: a quick way to learn whether it can KO at all.
    """
    user = battle.p1.active
    if not damage_of(user, battle.p2.active, move).high:
        return KoChances([0.0] * hits, [0.0] * hits)
    is_slow = move.recharges or delay_of(user, move) > 0 or user.ability is Ability.TRUANT
    barrage, chances = _Barrage(battle, move, critical, highest_rolls), KoChances([], [])
    odds = barrage.start()
    for hit in range(1 if is_used_once(battle, move) else hits):
        if hit and is_slow:
            odds = barrage.end_turn(odds)
        odds = barrage.hit(odds, hit)
        chances.by_hit.append(_chance_fainted(odds))
        if move.name not in DELAYED and not _catches_a_switch(battle, move):
            odds = barrage.end_turn(odds)
        chances.by_end_of_turn.append(_chance_fainted(odds))
    return KoChances(*(each + each[-1:] * (hits - len(each)) for each in chances))


def is_used_once(battle: Battle, move: Move) -> bool:
    return move.explodes or move.name in _ONLY_ONCE or _catches_a_switch(battle, move)


def copy_of(battle: Battle) -> Battle:
    first, second = ([each.build for each in side.team] for side in battle.sides)
    copy = Battle(first, second, battle.turn_cap)
    copy.copy_from(battle)
    return copy


def _catches_a_switch(battle: Battle, move: Move) -> bool:
    return move is PURSUIT and battle.p2.plan is Plan.SWITCH


def _chance_fainted(odds: _Odds) -> float:
    return max(0.0, round(1 - math.fsum(odds.values()), 14))


@lru_cache(maxsize=4096)
def _shares(amounts: Rolls) -> list[tuple[int, float]]:
    return [(amount, count / len(amounts)) for amount, count in Counter(amounts).items()]


class _Form(NamedTuple):
    """All but its HP that hits and turns can change in the target, and that bears on damage."""

    item: Item
    status: Status
    toxic_stage: int
    defense: int
    sp_defense: int
    type1: Type
    type2: Type


class _Barrage:
    """Tries out a strike, or the end of a turn, on any state of the target."""

    def __init__(self, battle: Battle, move: Move, critical: bool, highest_rolls: bool) -> None:
        self._base, self._trial = copy_of(battle), copy_of(battle)
        self._move, self._critical, self._highest_rolls = move, critical, highest_rolls
        self._goes_by_hp = goes_by_hp(move)
        self._forms: list[_Form] = []
        target = self._base.p2.active
        if target.ability is Ability.SHED_SKIN:
            target.ability = Ability.NONE
        if target.item is Item.STARF_BERRY:
            target.item = Item.NONE

    def start(self) -> _Odds:
        target = self._base.p2.active
        return {(target.hp, self._form_of(target)): 1.0} if target.hp else {}

    def hit(self, odds: _Odds, hit: int) -> _Odds:
        user = self._base.p1.active
        counts = strike_counts(user, self._move)
        ended: _Odds = defaultdict(float)
        for strike in range(max(counts)):
            odds = self._strike(odds, strike, hit)
            if share := counts.get(strike + 1):
                for state, chance in odds.items():
                    ended[state] += chance * share
        boost(user, self._move.user_boosts)
        white_herb(user)
        return ended

    def end_turn(self, odds: _Odds) -> _Odds:
        then: _Odds = defaultdict(float)
        for state, chance in odds.items():
            user, target = self._load(state)
            # Were the user to faint, the turn would end early.
            user.hp, user.item, user.status = _AMPLE_HP, Item.NONE, Status.NONE
            end_of_turn(self._trial)
            if target.hp:
                then[target.hp, self._form_of(target)] += chance
        return then

    def _strike(self, odds: _Odds, strike: int, hit: int) -> _Odds:
        then: _Odds = defaultdict(float)
        tried: dict[Hashable, tuple[int, list[tuple[int, float]]]] = {}
        for state, chance in odds.items():
            hp, form = state
            alike = state if self._goes_by_hp else form
            if alike not in tried:
                tried[alike] = self._try_strike(state, strike, hit)
            form, amounts = tried[alike]
            for amount, share in amounts:
                if amount >= hp:
                    break
                then[hp - amount, form] += chance * share
        return then

    def _try_strike(
        self, state: _State, strike: int, hit: int
    ) -> tuple[int, list[tuple[int, float]]]:
        """The form that it leaves, and each amount of damage with its chance, the least first."""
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
        return self._form_of(target), _shares(amounts[-1:] if self._highest_rolls else amounts)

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
