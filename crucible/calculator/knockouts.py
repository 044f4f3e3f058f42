"""The chance that a move KOs, if it is used again and again and lands each time.

Every state that the target can be in is followed, with its chance, so the answer is exact. The
target does nothing, and the engine ends each turn. The user stays as it is, but for the drops that
its own move causes. Side effects, Focus Band, Shed Skin and Starf Berry are luck, and are left out.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import count, cycle, islice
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

# All but its HP that hits and turns can change in the target, and that bears on damage: its item,
# status, turns of Toxic, boosts to its defences, and types. A named tuple is far slower to make.
_Form = tuple[Item, Status, int, int, int, Type, Type]
_State = tuple[int, int]  # HP, and the place of a _Form in a list: far quicker to hash.
_Odds = dict[_State, float]  # Of each state that the target can live on in.

catalogue.define_all()


class KoChances(NamedTuple):
    """That the target has fainted by the first hit, by the second, and so on."""

    by_hit: list[float]
    by_end_of_turn: list[float]  # The same, once sand or poison has had its turn.


def ko_chances(
    battle: Battle, move: Move, critical: bool = False, hits: int = MOST_HITS
) -> KoChances:
    """Of the first side's move against the second side. The battle is left as it is."""
    steps = [*islice(_chances_by_step(battle, move, critical, False), 2 * hits)]
    return KoChances(steps[::2], steps[1::2])


def ko_chance(
    battle: Battle, move: Move, critical: bool, hits: int, ends_the_turn: bool, highest_rolls: bool
) -> float:
    """The last of those alone, which is quicker.

    With `highest_rolls` no other roll is followed: a quick way to learn whether it can KO at all.
    """
    steps = _chances_by_step(battle, move, critical, highest_rolls)
    return next(islice(steps, 2 * hits - (1 if ends_the_turn else 2), None))


def is_used_once(battle: Battle, move: Move) -> bool:
    return move.explodes or move.name in _ONLY_ONCE or _catches_a_switch(battle, move)


def _chances_by_step(
    battle: Battle, move: Move, critical: bool, highest_rolls: bool
) -> Iterator[float]:
    """By the first hit, by the end of its turn, by the second hit, and so on for ever."""
    user, by_hit, by_end_of_turn = battle.p1.active, 0.0, 0.0
    if damage_of(user, battle.p2.active, move).high:
        is_slow = move.recharges or delay_of(user, move) > 0 or user.ability is Ability.TRUANT
        barrage = _Barrage(battle, move, critical, highest_rolls)
        odds = barrage.start()
        for hit in [0] if is_used_once(battle, move) else count():
            odds = barrage.hit(barrage.end_turn(odds) if hit and is_slow else odds, hit)
            by_hit = _chance_fainted(odds)
            yield by_hit
            if move.name not in DELAYED and not _catches_a_switch(battle, move):
                odds = barrage.end_turn(odds)
            by_end_of_turn = _chance_fainted(odds)
            yield by_end_of_turn
    yield from cycle((by_hit, by_end_of_turn))


def _catches_a_switch(battle: Battle, move: Move) -> bool:
    return move is PURSUIT and battle.p2.plan is Plan.SWITCH


def _chance_fainted(odds: _Odds) -> float:
    return max(0.0, round(1 - math.fsum(odds.values()), 14))


@lru_cache(maxsize=4096)
def _shares(amounts: Rolls) -> list[tuple[int, float]]:
    return [(amount, times / len(amounts)) for amount, times in Counter(amounts).items()]


class _Barrage:
    """Tries out a strike, or the end of a turn, on any state of the target."""

    def __init__(self, battle: Battle, move: Move, critical: bool, highest_rolls: bool) -> None:
        self._base, self._trial = battle.copy(), battle.copy()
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
        target = self._trial.p2.active
        target.hp = state[0]
        (
            target.item,
            target.status,
            target.toxic_stage,
            target.boosts.defense,
            target.boosts.sp_defense,
            target.type1,
            target.type2,
        ) = self._forms[state[1]]
        return self._trial.p1.active, target

    def _form_of(self, target: Battler) -> int:
        form: _Form = (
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
