"""A moment of a Game, set up for the calculator: who could do what to whom, as facts."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

from crucible.calculator.damage import DELAYED, RETALIATIONS, delay_of, name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built
from crucible.claims import facts
from crucible.claims.claim import Fact
from crucible.claims.facts import FaceToFace, Hit, Standing
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.stats import MAX_STAGE
from crucible.dex.view import Ask, View
from crucible.engine.state import Battler
from crucible.protocol.phrases import STATUSES
from crucible.reviewer.actors import LIKELY, Actor, believed, known
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.records import SIDES, Stood
from crucible.reviewer.timeline import layers_text, raised, stages_text

_MUCH = 0.35  # Of a Pokémon's HP.
_CLEARLY_FASTER = 1.04  # Closer Speeds go by spreads, which are guesses.
# Their damage depends on what a Scene does not hold, or on luck.
_UNWEIGHED = (*DELAYED, "Nature Power", "Metronome", "Assist", "Mirror Move")
_INCALCULABLE = (*RETALIATIONS, "Beat Up", "Fake Out", "Struggle", "Spit Up", "Psywave")
_DRAINS = {Status.BURN: 8, Status.POISON: 8, Status.TOXIC: 16}  # What divides full HP, at first.

_FactT = TypeVar("_FactT", bound=Fact)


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
        is_passing = view.ask is Ask.RECIPIENT
        ours = [replace(each, is_passed_to=is_passing) for each in known(view.side, view.me, team)]
        return cls(view, line, ours, believed(view), is_turn_ending)

    @classmethod
    def with_hindsight(cls, view: View, line: int, teams: Sequence[KnownTeam]) -> Self:
        own, other = view.side, 1 - view.side
        ours, foes = known(own, view.me, teams[own]), known(other, view.foe, teams[other])
        return cls(view, line, [*ours], [*foes])

    def reversed(self) -> Self:
        """From the foe's side, though its `view` stays as it is."""
        return replace(self, ours=self.foes, foes=self.ours)

    def refitted(self, team: KnownTeam) -> Self:
        """With the spreads and items that the whole game suggests for the foes, of that Team."""

        def refit(foe: Actor) -> Actor:
            fit = team.member(str(foe))
            item = foe.member.item if foe.is_item_sure else fit.item
            return replace(
                foe, member=replace(foe.member, nature=fit.nature, evs=fit.evs, item=item)
            )

        return replace(self, foes=[*map(refit, self.foes)])

    @property
    def active(self) -> Actor:
        return next(each for each in self.ours if each.is_out)

    @property
    def foe(self) -> Actor:
        return next(each for each in self.foes if each.is_out)

    def name(self, actor: Actor) -> str:
        """A foe is told apart from a Pokémon of ours of its species."""
        has_twin = actor in self.foes and any(str(own) == str(actor) for own in self.ours if own.hp)
        return f"the opposing {actor}" if has_twin else str(actor)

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
        return max(harder, key=lambda each: each.share, default=strike) if risk < LIKELY else None

    def likely_strikes(self, user: Actor, target: Actor) -> Iterator[Strike]:
        """Each that it can count on, with a move that it has or that it may well hide."""
        for move in (*user.usable, *user.rumoured):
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

    def hp_of(self, actor: Actor) -> Stood:
        return self.stood(actor, f"{actor} has {actor.hp}% HP", hp=actor.hp)

    def status_of(self, actor: Actor, before: str = "", after: str = "") -> Stood:
        status = actor.seen.status.value
        return self.stood(
            actor, f"{self.name(actor)} is {before}{STATUSES[status]}{after}", status=status
        )

    def boosts_of(self, actor: Actor) -> Stood:
        boosts = raised(actor.boosts)
        return self.stood(actor, f"{actor} has {stages_text(boosts)}", **boosts)

    def substitute_of(self, actor: Actor) -> Stood:
        return self.stood(actor, f"{self.name(actor)} has a Substitute", substitute=1)

    def spikes_under(self, actor: Actor) -> Stood:
        layers = actor.field.spikes
        return self.stood(actor, f"{actor}'s side has {layers_text(layers)}", spikes=layers)

    def placed(self, fact: _FactT, user: Actor, target: Actor, after: str = "") -> _FactT:
        """With what ties a fact of the calculator's to the log, and two of a species told apart."""
        text = fact.text
        if self.name(user) != str(user):
            text = f"the opposing {text}"
        elif self.name(target) != str(target):
            as_target = rf"([+-]\d )?{re.escape(str(target))}(?!'s| outspeeds)"
            text = re.sub(as_target, r"the opposing \g<0>", text)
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
