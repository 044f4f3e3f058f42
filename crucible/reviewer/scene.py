"""A moment of a Game, set up for the calculator: who could do what to whom, as facts.

A Pokémon whose paste was not given has its likeliest set. A sentence says which of its moves, and
whether a Choice Band, was only assumed.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

from crucible.calculator.damage import DELAYED, RETALIATIONS, delay_of, name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built
from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.claims.facts import FaceToFace, Hit, Standing
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move, move_of
from crucible.dex.stats import MAX_STAGE
from crucible.dex.team import PokemonSet
from crucible.dex.view import Ask, Seen, SideView, View
from crucible.engine.state import Battler
from crucible.replays.lasting import Effects
from crucible.results.words import whole_percent
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.records import SIDES, Stood
from crucible.reviewer.timeline import stages_of, told
from crucible.sets.belief.belief import Belief, Beliefs
from crucible.sets.belief.drawing import likeliest
from crucible.sets.belief.history import History
from crucible.sets.edits import with_fitting_ivs
from crucible.sets.library import FITTED
from crucible.util.text import listed

_SURE = 0.9  # A guess that needs no warning.
_LIKELY = 0.3  # A foe's move, that it has not shown, must be reckoned with.
_HEARD_OF = 0.2  # But only if so many of its species have it.
_USUAL = 0.5  # A player's own move, that the log never showed, may be spoken of.
_BANDED = 0.7  # A foe is taken to be locked into its move.
_MUCH = 0.35  # Of a Pokémon's HP.
_CLEARLY_FASTER = 1.04  # Closer Speeds go by spreads, which are guesses.
# Their damage depends on what a Scene does not hold, or on luck.
_UNWEIGHED = (*DELAYED, "Nature Power", "Metronome", "Assist", "Mirror Move")
_INCALCULABLE = (*RETALIATIONS, "Beat Up", "Fake Out", "Struggle", "Spit Up", "Psywave")
_DRAINS = {Status.BURN: 8, Status.POISON: 8, Status.TOXIC: 16}  # What divides full HP, at first.

_FactT = TypeVar("_FactT", bound=Fact)


@dataclass(frozen=True, eq=False)
class Actor:
    """A Pokémon that has appeared, or that its player is known to have."""

    side: int
    seen: Seen
    field: SideView
    member: PokemonSet
    moves: Sequence[Move]  # That it has, or may well have.
    sure: Sequence[Move]
    is_item_sure: bool
    rumours: Mapping[Move, float]  # The chance of each other move that it might have.
    lock: Move | None = None  # The only move that it can use, unless it leaves.
    is_passed_to: bool = False  # It would come in by Baton Pass.

    def __str__(self) -> str:
        return self.seen.species.name

    @property
    def is_out(self) -> bool:
        return self.seen is self.field.active

    @property
    def hp(self) -> int:
        return int(percent(self.seen.hp, self.seen.max_hp))

    @property
    def boosts(self) -> dict[str, int]:
        return stages_of((self.field.active if self.is_passed_to else self.seen).boosts)

    @property
    def has_substitute(self) -> bool:
        return (self.is_out or self.is_passed_to) and self.field.substitute

    @property
    def can_move(self) -> bool:
        return self.seen.status not in (Status.SLEEP, Status.FREEZE)

    @property
    def has_natural_cure(self) -> bool:
        return self.member.ability == Ability.NATURAL_CURE.value

    @property
    def usable(self) -> Sequence[Move]:
        return [self.lock] if self.lock else self.moves

    @property
    def feared(self) -> Sequence[Move]:
        """Those, and any attack with priority that is not ruled out, if the library has no set of
        its species to say how likely that is."""
        if self.lock or FITTED.sets.get(str(self)):
            return self.usable
        return [*self.moves, *(move for move in self.rumours if move.priority > 0)]

    @property
    def is_altered(self) -> bool:
        """In a way that a set cannot show, as by Transform."""
        seen, effects = self.seen, self.field.lasting
        has_own_types = (seen.type1, seen.type2) == (seen.species.type1, seen.species.type2)
        is_disguised = isinstance(effects, Effects) and bool(effects.ability_from)
        return seen.flash_fire or not has_own_types or (self.is_out and is_disguised)

    def knows(self, *names: str) -> Move | None:
        return next((move for move in self.moves if move.name in names), None)

    def fighter(self, using: Move | None = None) -> Fighter:
        """One on the bench is taken to be coming in."""
        member, full = self.member, built(self.member).stats.hp
        if using and name_of(using) not in member.moves:
            kept = [name for name in member.moves if move_of(member, name).plain is not using.plain]
            member = with_fitting_ivs(replace(member, moves=(*kept[:3], name_of(using))))
        return Fighter(
            member,
            boosts=self.boosts,
            status=self.seen.status,
            hp=math.ceil(self.hp * full / 100),
            spikes=0 if self.is_out else self.field.spikes,
            reflect=self.field.reflect,
            light_screen=self.field.light_screen,
        )


@dataclass(frozen=True)
class Use:
    """That a Pokémon has a move. A Claim that rests on one says so if it is a guess."""

    user: Actor
    move: Move

    def __str__(self) -> str:
        return name_of(self.move)


@dataclass(frozen=True)
class Strike(Use):
    """An attack on one target. As text, it is its damage, with any KO."""

    scene: "Scene"
    target: Actor
    encounter: Encounter
    after: str = ""  # The move that the user is taken to have set up with.

    def __str__(self) -> str:
        return self.fact.text

    @cached_property
    def fact(self) -> Hit:
        encounter, move = self.encounter, self.move
        damage, hp, found = encounter.damage(move), encounter.target.hp, None
        if self.scene.is_hp_in_doubt(self.target):
            found = None
        elif damage.high >= hp and not self.target.has_substitute:
            found = facts.knocks_out(encounter, move, at_least=0)
        elif 2 * damage.low >= hp and not (self.target.has_substitute or move.explodes):
            found = facts.knocks_out(encounter, move, hits=2)
        return self.scene.placed(
            found or facts.hit(encounter, move), self.user, self.target, self.after
        )

    @cached_property
    def share(self) -> float:
        """Of the target's full HP, on a middling roll."""
        damage = self.encounter.damage(self.move)
        return (damage.low + damage.high) / 2 / int(self.encounter.target.max_hp)

    @property
    def toll(self) -> float:
        """The same, but no more than the target has left."""
        return min(self.share, self.hp_left)

    @property
    def hits(self) -> float:
        """How many middling ones a KO takes."""
        return math.ceil(self.hp_left / self.share) if self.share else math.inf

    @property
    def hp_left(self) -> float:
        """The target's, as a share."""
        return int(self.encounter.target.hp) / int(self.encounter.target.max_hp)

    @property
    def ko(self) -> float:
        """The chance of one at once."""
        fact = self.fact
        return fact.chance if isinstance(fact, facts.Knockout) and fact.hits == 1 else 0.0

    @property
    def is_dangerous(self) -> bool:
        """It may KO at once, or is sure to in two hits."""
        return isinstance(self.fact, facts.Knockout)

    @property
    def is_wearing(self) -> bool:
        """That, or two middling ones take all that the target has left."""
        return self.is_dangerous or self.hits <= 2

    @property
    def amount(self) -> str:
        """To set beside a harder hit."""
        if not self.fact.high:
            return "nothing"
        is_felt = self.is_wearing or self.share > _MUCH
        return self.fact.span if is_felt else f"only {self.fact.span}"


class ShrugsOff(FaceToFace):
    """That a status move cannot work on the defender."""

    kind: str = "shrugs_off"
    move: str


@dataclass(frozen=True)
class Scene:
    """`ours` and `foes` are those that have not fainted, but for one that is to be replaced."""

    view: View
    line: int  # Of the log, which has been read up to here.
    ours: Sequence[Actor]
    foes: Sequence[Actor]
    is_turn_ending: bool = False  # So sand, Leftovers and poison act before the next move does.

    @classmethod
    def as_known(cls, view: View, line: int, team: KnownTeam, is_turn_ending: bool = False) -> Self:
        """To the View's player, whose Belief gives the foes' sets."""
        history = History()
        history.follow(view.chronicle)
        beliefs = Beliefs(view, history)
        beliefs.update()
        foes = [_believed(view, seen, beliefs.of(at)) for at, seen in _standing(view.foe)]
        is_passing = view.ask is Ask.RECIPIENT
        ours = [replace(each, is_passed_to=is_passing) for each in _known(view.side, view.me, team)]
        return cls(view, line, ours, foes, is_turn_ending)

    @classmethod
    def with_hindsight(cls, view: View, line: int, teams: Sequence[KnownTeam]) -> Self:
        own, other = view.side, 1 - view.side
        ours, foes = _known(own, view.me, teams[own]), _known(other, view.foe, teams[other])
        return cls(view, line, [*ours], [*foes])

    def reversed(self) -> Self:
        """From the foe's side, though its `view` stays as it is."""
        return replace(self, ours=self.foes, foes=self.ours)

    @property
    def active(self) -> Actor:
        return next(each for each in self.ours if each.is_out)

    @property
    def foe(self) -> Actor:
        return next(each for each in self.foes if each.is_out)

    def is_hp_in_doubt(self, actor: Actor) -> bool:
        """The end of the turn will change it by an amount that a Scene does not hold."""
        is_sapped = actor.is_out and (actor.field.seeded or actor.seen.status is Status.TOXIC)
        return self.is_turn_ending and bool(is_sapped or actor.field.wish)

    def strike(
        self,
        user: Actor,
        move: Move,
        target: Actor,
        *,
        is_leaving: bool = False,
        set_up: tuple[Move, Mapping[str, int]] | None = None,
    ) -> Strike | None:
        """None if the calculator cannot say. `is_leaving` is of the target, for Pursuit."""
        encounter = self._encounter(user, target, move)
        if not encounter or not move.is_attack or move.one_hit_ko or move.name in _INCALCULABLE:
            return None
        attacker, defender = (
            encounter.attacker,
            replace(encounter.defender, is_switching=is_leaving),
        )
        if set_up:
            stages = {stat: attacker.boosts.get(stat, 0) + by for stat, by in set_up[1].items()}
            capped = {stat: max(min(to, MAX_STAGE), -MAX_STAGE) for stat, to in stages.items()}
            attacker = replace(attacker, boosts={**attacker.boosts, **capped})
        encounter = replace(encounter, attacker=attacker, defender=defender)
        if not encounter.target.hp or not encounter.user.hp or delay_of(encounter.user, move):
            return None
        return Strike(user, move, self, target, encounter, set_up[0].name if set_up else "")

    def hardest(
        self,
        user: Actor,
        target: Actor,
        set_up: tuple[Move, Mapping[str, int]] | None = None,
    ) -> Strike | None:
        """Of the attacks that it can count on, so not Explosion, and seldom Focus Punch. Of two
        that are nearly as hard, it is the one that it surely has."""
        unsure = "" if user.has_substitute or not target.can_move else "Focus Punch"
        moves = (move for move in user.usable if not move.explodes and move.name != unsure)
        strikes = filter(None, (self.strike(user, move, target, set_up=set_up) for move in moves))
        return max(
            strikes,
            key=lambda each: (
                each.toll * (1.1 if each.move in user.sure else 1),
                each.move.priority,
            ),
            default=None,
        )

    def worst(self, user: Actor, target: Actor) -> Strike | None:
        """Its `hardest` attack, or a much harder one of its likeliest set. None if there is a fair
        chance that it hides such a one, or if it has one that `strike` does not weigh."""
        if any(move.charges or move.name in _UNWEIGHED for move in user.usable):
            return None
        strike = self.hardest(user, target)
        if not strike or user.lock:
            return strike
        hidden = (
            (self.strike(user, m, target), odds)
            for m, odds in user.rumours.items()
            if not m.explodes
        )
        risk = sum(odds for each, odds in hidden if each and each.share > strike.share + _MUCH / 2)
        own = (m for m in built(user.member).moves if not m.explodes and m.name != "Focus Punch")
        strikes = filter(None, (self.strike(user, move, target) for move in own))
        harder = (each for each in strikes if each.share > strike.share + _MUCH / 2)
        return max(harder, key=lambda each: each.share, default=strike) if risk < _LIKELY else None

    def likely_strikes(self, user: Actor, target: Actor) -> Iterator[Strike]:
        """Each that it can count on, with a move that it has or that it may well hide."""
        rumoured = (move for move, odds in user.rumours.items() if odds >= _LIKELY)
        for move in user.usable if user.lock else (*user.moves, *rumoured):
            is_sound = not move.explodes and move.name != "Focus Punch"
            if is_sound and (strike := self.strike(user, move, target)):
                yield strike

    def is_forestalled(self, user: Actor, move: Move, foe: Actor) -> bool:
        """Whether the foe is likely to be able to KO it before it can use the move."""
        if not foe.can_move or user.has_substitute:
            return False
        for other in (each for each in foe.feared if each.is_attack and not each.explodes):
            is_first = other.priority > move.priority or (
                other.priority == move.priority and self.outspeeds(foe, user)
            )
            if is_first and (strike := self.strike(foe, other, user)) and strike.ko >= 1 / 2:
                return True
        return False

    def outspeeds(self, first: Actor, second: Actor) -> Fact | None:
        encounter = self._encounter(first, second)
        fact = encounter and facts.outspeeds(encounter)
        is_clear = fact and fact.speed >= _CLEARLY_FASTER * fact.other_speed
        return self.placed(fact, first, second) if fact and is_clear else None

    def ailing(self, user: Actor, move: Move, target: Actor) -> Fact | None:
        """Whether a status move "inflicts" a healthy target, or that "shrugs_off" the move. None
        if it hangs on a hidden ability, or on a berry."""
        encounter = self._encounter(user, target, move)
        if not encounter or move.status is Status.NONE or target.seen.status is not Status.NONE:
            return None
        bare = replace(target.member, item="")
        guesses = (replace(bare, ability=each.value) for each in target.seen.species.abilities)
        works = {
            bool(facts.inflicts(Encounter(encounter.attacker, Fighter(each)), move))
            for each in guesses
        }
        fact: Fact | None = facts.inflicts(encounter, move) if works == {True} else None
        if works == {False}:
            fact = ShrugsOff(
                text=f"{user}'s {move.name} does not affect {target}",
                attacker=Standing.of(encounter.attacker),
                defender=Standing.of(encounter.defender),
                weather=encounter.weather.value,
                critical=False,
                move=move.name,
            )
        return fact and self.placed(fact, user, target)

    def stood(self, actor: Actor, text: str, **state: int | str) -> Stood:
        side = SIDES[actor.side]
        return Stood(text=text, line=self.line, side=side, species=str(actor), state=state)

    def placed(self, fact: _FactT, user: Actor, target: Actor, after: str = "") -> _FactT:
        """With what ties a fact of the calculator's to the log, and two of a species told apart."""
        text = fact.text
        if str(user) == str(target) and user in self.foes:
            text = f"the opposing {text}"
        elif str(user) == str(target):
            before, _, rest = text.rpartition(str(target))
            text = f"{before}the opposing {target}{rest}"
        place = {"text": text, "line": self.line, "side": SIDES[user.side]}
        return fact.model_copy(update=place | ({"after": after} if after else {}))

    def _encounter(self, user: Actor, target: Actor, move: Move | None = None) -> Encounter | None:
        if user.is_altered or target.is_altered or not (user.hp and target.hp):
            return None
        entering = {each.member.ability for each in (user, target) if not each.is_out}
        weather = Weather.SAND if Ability.SAND_STREAM.value in entering else self.view.weather
        intimidates = not target.is_out and target.member.ability == Ability.INTIMIDATE.value
        is_intimidated = intimidates and not user.has_substitute
        attacker = replace(user.fighter(move), is_intimidated=is_intimidated)
        encounter = Encounter(attacker, target.fighter(), weather)
        if not self.is_turn_ending or not encounter.target.hp:
            return encounter
        hp = _hp_after_the_turn(encounter.target, weather)
        return replace(encounter, defender=replace(encounter.defender, hp=hp, spikes=0))


def claim_on(kind: str, text: str, *grounds: Use | Fact | None) -> Claim | None:
    """None if any of its grounds is, or if it rests on a move that nobody is known to play."""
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
            if usage.share < _SURE:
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


def _hp_after_the_turn(pokemon: Battler, weather: Weather) -> int:
    """At least 1."""
    hp, full = int(pokemon.hp), int(pokemon.max_hp)
    if weather in (Weather.SAND, Weather.HAIL) and pokemon.is_hurt_by(weather):
        hp -= full // 16
    if pokemon.item is Item.LEFTOVERS:
        hp = min(hp + full // 16, full)
    if pokemon.status in _DRAINS:
        hp -= full // _DRAINS[pokemon.status]
    return max(hp, 1)


def _has(use: Use) -> Fact:
    fact = facts.has(use.user.fighter(use.move).member, name_of(use.move))
    assert fact
    return fact.model_copy(update={"side": SIDES[use.user.side]})


def _standing(side: SideView) -> Iterator[tuple[int, Seen]]:
    return ((at, each) for at, each in enumerate(side.team) if each.hp or each is side.active)


def _known(side: int, field: SideView, team: KnownTeam) -> Iterator[Actor]:
    for _, seen in _standing(field):
        name = seen.species.name
        if not team.surely_has(name):
            continue
        member = _as_it_is(team.member(name), seen)
        own = built(member).moves
        sure = [move for move in own if team.surely_has(name, move.name)]
        usual = (move for move in own if facts.played(name, name_of(move), at_least=_USUAL))
        moves = [*dict.fromkeys([*sure, *usual])]
        lock = _lock(field, seen, own, member.item == Item.CHOICE_BAND.value)
        rumours = dict.fromkeys((move for move in own if move not in moves), _LIKELY)
        yield Actor(side, seen, field, member, moves, sure, team.is_given, rumours, lock)


def _believed(view: View, seen: Seen, belief: Belief) -> Actor:
    member = _as_it_is(likeliest(belief).member(), seen)
    own = built(member).moves
    shown = [move for move in own if move.plain in seen.moves]
    sure = [m for m in shown if m.plain is not HIDDEN_POWER or belief.chance_of_move(m) >= _SURE]
    # A Hidden Power goes by its set's IVs, so only the likeliest set's own can be calculated.
    likely = (
        move
        for move, chance in belief.moves()
        if chance >= _LIKELY and (move in own or move.plain is move)
        if facts.played(seen.species.name, name_of(move), at_least=_HEARD_OF)
    )
    moves = [*{move.plain: move for move in (*likely, *shown)}.values()]
    moves = [move for move in moves if move is not HIDDEN_POWER]
    lock = _lock(view.foe, seen, moves, belief.chance_of(Item.CHOICE_BAND) >= _BANDED)
    is_item_sure = seen.item is not Item.UNKNOWN
    rumours = {move: chance for move, chance in belief.moves() if move not in moves}
    return Actor(1 - view.side, seen, view.foe, member, moves, sure, is_item_sure, rumours, lock)


def _as_it_is(member: PokemonSet, seen: Seen) -> PokemonSet:
    """Its item may have been eaten or swapped, and its ability traced."""
    item = member.item if seen.item is Item.UNKNOWN else seen.item.value
    ability = member.ability if seen.ability is Ability.UNKNOWN else seen.ability.value
    names = tuple(map(name_of, built(member).moves))
    return replace(member, item=item, ability=ability, moves=names, nickname="")


def _lock(field: SideView, seen: Seen, moves: Iterable[Move], is_banded: bool) -> Move | None:
    if seen is not field.active or not (is_banded or field.encored):
        return None
    return next((move for move in moves if move.plain is field.last_move), None)
