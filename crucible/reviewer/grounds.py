"""What a reason is made of: a Ground, the Contrast that it is found in, and its sentence.

Every Ground is true of the position. Which of them is the real reason is for `reasons` to measure,
so each says what it would lead to. `objections` and `advantages` find them.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from crucible.calculator.damage import name_of
from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.species import Species
from crucible.dex.view import Ask
from crucible.results.words import whole_percent
from crucible.reviewer.actors import SURE, Actor
from crucible.reviewer.records import SIDES
from crucible.reviewer.scene import Scene, Strike, Use
from crucible.reviewer.timeline import told
from crucible.util.text import listed

Option: TypeAlias = Move | Actor  # To use, or to switch to.
# A side, and one of its species, its "Spikes", its "boosts" or its "chance" of winning.
Figure: TypeAlias = tuple[int, str]

PLAIN = 0.5  # The weight of a Ground that needs no measuring, in health bars.
FAIR = 0.1
SLIGHT = 0.03

SHRUGGED_OFF = 0.3  # Shares of full HP.
CLEARLY_MORE = 0.12
HARD = 0.4
SPENT = 25  # HP, in hundredths, of a Pokémon that costs little to give up.
HEALTHY = 75
# These keep an attack from the Pokémon that uses them.
_SHIELDS = (Purpose.PROTECT, Purpose.SUBSTITUTE, Purpose.BATON_PASS, Purpose.ENDURE)


@dataclass(frozen=True)
class Ground:
    claim: Claim | None
    figures: Iterable[Figure] = ()  # In which the better option should come out ahead,
    reply: Move | Species | Literal["stays", "any"] = "any"  # when the foe does this.
    weight: float = 0.0  # Before that is measured. With none, only a measured gain lets it speak.
    is_common: bool = False  # Of so many positions that it needs a clear gain, and no other Ground.


@dataclass(frozen=True)
class Contrast:
    scene: Scene
    chosen: Option
    best: Option

    @property
    def is_free(self) -> bool:
        """The foe does nothing in reply, as when a fainted Pokémon is replaced."""
        return self.scene.view.ask is Ask.REPLACEMENT

    @property
    def chance(self) -> Figure:
        """The judge's own Figure. It counts for a Ground only under the reply that it speaks of."""
        return self.scene.view.side, "chance"

    def left_in(self, option: Option) -> Actor:
        return option if isinstance(option, Actor) else self.scene.active

    def is_exposed(self, option: Option) -> bool:
        if isinstance(option, Actor):
            return not option.has_substitute
        scene, is_shielded = self.scene, purpose_of(option) in _SHIELDS or option.explodes
        if option.name == "Baton Pass" and scene.outspeeds(scene.foe, scene.active):
            is_shielded = False
        is_shielded = is_shielded and not scene.active.would_protect_again(option)
        return not is_shielded and not scene.active.has_substitute

    @property
    def is_foe_gone(self) -> bool:
        """It has fainted too, or either replacement can KO it, so what matters is who follows."""
        strikes = (self.strike_of(each) for each in (self.chosen, self.best))
        is_doomed = self.is_free and all(each and each.ko == 1 for each in strikes)
        return is_doomed or not self.scene.foe.hp

    def if_it_comes_in(self, foe: Actor, claim: Claim | None, *hit: Actor) -> Ground:
        """A Ground about a foe on the bench, in which some Pokémon are `hit`."""
        if self.is_free and self.scene.foe.hp:  # No reply brings it in at once.
            return Ground(claim, of(*hit), is_common=True)
        return Ground(claim, [*of(*hit), self.chance], foe.seen.species, is_common=self.is_free)

    def kos_first(self, option: Option) -> bool:
        """Surely, and before the foe that is out can move."""
        strike = self.strike_of(option)
        if not strike or strike.ko < 1 or strike.move.accuracy in range(1, 100):
            return False
        is_ready = strike.user.can_move and (self.is_free or isinstance(option, Move))
        return is_ready and bool(goes_first(self.scene, strike)[1])

    def strike_of(self, option: Option) -> Strike | None:
        """On the foe that is out: an attack's own, or the hardest of a Pokémon that comes in."""
        scene = self.scene
        if isinstance(option, Actor):
            return scene.hardest(option, scene.foe)
        return scene.strike(scene.active, option, scene.foe)


def of(*actors: Actor) -> list[Figure]:
    return [(each.side, str(each)) for each in actors]


def claim_on(kind: str, text: str, *grounds: Use | Fact | None) -> Claim | None:
    """None if any of its grounds is, or if it rests on a move that nobody is known to play.
    The sentence says which moves, and whether a Choice Band, were only assumed."""
    held, assumed = list[Fact](), dict[str, list[str]]()
    for ground in grounds:
        if ground is None:
            return None
        if isinstance(ground, Fact):
            held.append(ground)
            continue
        user, name = ground.user, name_of(ground.move)
        held.append(ground.fact if isinstance(ground, Strike) else _has(ground))
        if ground.move not in user.sure:
            if not (usage := facts.played(str(user), name)):
                return None
            held.append(usage)
            if usage.share < SURE:
                is_a_type = ground.move.plain is HIDDEN_POWER and HIDDEN_POWER in user.seen.moves
                guess = name if is_a_type else f"{name} (as {whole_percent(usage.share)} do)"
                assumed.setdefault(str(user), []).append(guess)
        is_banded = user.member.item == Item.CHOICE_BAND.value and not user.is_item_sure
        is_helped = isinstance(ground, Strike) and ground.share and not ground.move.special
        if is_banded and (is_helped or user.lock):
            assumed.setdefault(str(user), []).append("a Choice Band")
    guesses = [f"{who} has {listed([*dict.fromkeys(what)])}" for who, what in assumed.items()]
    caveat = f" That assumes {', and '.join(guesses)}." if guesses else ""
    text = re.sub(r"(^|\. )the ", r"\1The ", text)
    return told(kind, f"{text}.{caveat}", *{fact.text: fact for fact in held}.values())


def prefaced(opening: str, claim: Claim | None) -> Claim | None:
    return claim and claim.model_copy(update={"text": f"{opening} {claim.text}"})


def _has(use: Use) -> Fact:
    fact = facts.has(use.user.fighter(use.move).member, name_of(use.move))
    assert fact
    return fact.model_copy(update={"side": SIDES[use.user.side]})


def threat(
    scene: Scene,
    user: Actor,
    target: Actor,
    opening: str = "",
    *of_the_opening: Use,
    kind: str = "",
    is_hit_first: bool = False,
) -> Claim | None:
    """That it hits hard, and may trap or outspeed the target too. It must win the exchange, even if
    it `is_hit_first` as it comes in."""
    strike = scene.hardest(user, target)
    if not strike or not user.can_move or target.has_substitute:
        return None
    trap = facts.traps(user.member, target.member)
    if not (strike.is_dangerous or strike.share >= (SHRUGGED_OFF if trap else HARD)):
        return None
    order, first = goes_first(scene, strike)
    answer = scene.hardest(target, user) if target.can_move else None
    blows = strike.hits - bool(first) + is_hit_first - user.has_substitute  # That it must take.
    if scene.is_forestalled(user, strike.move, target) or (answer and answer.hits <= blows):
        return None
    if trap:
        text = f"{opening}{trap.text}. {strike}{order}"
        return claim_on(kind or "traps", text, trap, strike, *first, *of_the_opening)
    return claim_on(
        kind or "threatens", f"{opening}{strike}{order}", strike, *first, *of_the_opening
    )


def wall(scene: Scene, own: Actor) -> Claim | None:
    """That the foe can do little to it."""
    foe = scene.foe
    strike = scene.worst(foe, own)
    if not strike or strike.share > SHRUGGED_OFF or strike.is_wearing:
        return None
    if foe.lock:
        fact = scene.stood(foe, f"{foe} last used {foe.lock.name}", last_move=foe.lock.name)
        text = f"{foe} is locked into {foe.lock.name}, which does {strike.amount} to {own}"
        return claim_on("walls", text, strike, fact)
    spared = next((m.name for m in foe.moves if m.explodes or m.name == "Focus Punch"), "")
    others = (scene.strike(foe, m, own) for m in foe.moves if not m.explodes and m.name != spared)
    if any(each and each.share > strike.share for each in others):
        return None
    text = (
        f"{own} takes {strike.amount} from {Use(foe, strike.move)}, the hardest attack that "
        f"{foe} is likely to have{f' short of {spared}' if spared else ''}"
    )
    return claim_on("walls", text, strike)


def goes_first(scene: Scene, strike: Strike) -> tuple[str, list[Fact]]:
    """Words to follow the Strike's, and their facts."""
    user, target = strike.user, strike.target
    quicker = (move for move in target.feared if move.priority > strike.move.priority)
    if any((each := scene.strike(target, move, user)) and each.ko for move in quicker):
        return "", []
    faster = scene.outspeeds(user, target)
    if faster and strike.move.priority >= 0 and strike.move.name != "Focus Punch":
        return f". {faster.text}", [faster]
    if strike.move.priority > max(
        [0, *(each.priority for each in target.feared if each.is_attack)]
    ):
        text = f"{strike.move.name} has priority"
        fields = {"kind": "priority", "text": text, "move": strike.move.name}
        return f". {text}", [Fact.model_validate(fields)]
    return "", []


def is_milder(other: Strike, strike: Strike) -> bool:
    """Both of a target's full HP, and of what it has left."""
    if other.ko or strike.ko:
        return not other.ko
    is_less_of_the_rest = other.toll / other.hp_left <= strike.toll / strike.hp_left - CLEARLY_MORE
    return is_less_of_the_rest and strike.toll >= other.toll + CLEARLY_MORE


def is_harder(strike: Strike, other: Strike) -> bool:
    """Both are on one target."""
    return strike.ko > other.ko or strike.toll > 1.2 * other.toll + SLIGHT


def natural_cure(own: Actor) -> Fact | None:
    return facts.has(own.member, Ability.NATURAL_CURE.value)
