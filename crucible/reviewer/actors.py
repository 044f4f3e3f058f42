"""Who is known at a moment of a Game: each Pokémon's set, and which of its moves are sure.

A Pokémon whose paste was not given has its likeliest set.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from crucible.calculator.damage import name_of
from crucible.calculator.encounter import Fighter
from crucible.calculator.fresh import built
from crucible.claims import facts
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move, move_of
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.team import PokemonSet
from crucible.dex.view import Seen, SideView, View
from crucible.replays.lasting import Effects
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.timeline import stages_of
from crucible.sets.belief.belief import Belief, Beliefs
from crucible.sets.belief.drawing import likeliest
from crucible.sets.belief.history import History
from crucible.sets.edits import with_fitting_ivs
from crucible.sets.library import FITTED

SURE = 0.9  # A guess that needs no warning.
LIKELY = 0.3  # A foe's move, that it has not shown, must be reckoned with.
_HEARD_OF = 0.2  # But only if so many of its species have it.
_USUAL = 0.5  # A player's own move, that the log never showed, may be spoken of.
_BANDED = 0.7  # A foe is taken to be locked into its move.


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
    def is_taunted(self) -> bool:
        return self.is_out and self.field.taunted

    @property
    def has_natural_cure(self) -> bool:
        return self.member.ability == Ability.NATURAL_CURE.value

    @property
    def usable(self) -> Sequence[Move]:
        moves = [self.lock] if self.lock else self.moves
        return [move for move in moves if move.is_attack or not self.is_taunted]

    @property
    def rumoured(self) -> Sequence[Move]:
        """Others that it may well hide, though few of its species have them."""
        return [] if self.lock else [move for move, odds in self.rumours.items() if odds >= LIKELY]

    @property
    def feared(self) -> Sequence[Move]:
        """The usable ones, and any with priority that is not ruled out, if the library has no set
        of its species to say how likely that is."""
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

    def would_protect_again(self, move: Move) -> bool:
        """Which may well fail."""
        return self.is_out and purpose_of(move) is Purpose.PROTECT and self.field.last_move is move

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


def known(side: int, field: SideView, team: KnownTeam) -> Iterator[Actor]:
    """Those that the Team surely has."""
    for _, seen in _standing(field):
        name = seen.species.name
        if not team.surely_has(name):
            continue
        member = _as_it_is(team.member(name), seen)
        own = built(member).moves
        sure = [move for move in own if team.surely_has(name, move.name)]
        usual = (move for move in own if facts.played(name, name_of(move), at_least=_USUAL))
        power = (move for move in own if move.plain is HIDDEN_POWER and name in team.hidden_powers)
        moves = [*dict.fromkeys([*sure, *usual, *power])]
        lock = _lock(field, seen, own, member.item == Item.CHOICE_BAND.value)
        rumours = dict.fromkeys((move for move in own if move not in moves), LIKELY)
        yield Actor(side, seen, field, member, moves, sure, team.is_given, rumours, lock)


def believed(view: View) -> list[Actor]:
    """The foes that have appeared, as the Belief of the View's player has them."""
    history = History()
    history.follow(view.chronicle)
    beliefs = Beliefs(view, history)
    beliefs.update()
    return [_foe(view, seen, beliefs.of(at)) for at, seen in _standing(view.foe)]


def _foe(view: View, seen: Seen, belief: Belief) -> Actor:
    member = _as_it_is(likeliest(belief).member(), seen)
    own = built(member).moves
    shown = [move for move in own if move.plain in seen.moves]
    sure = [m for m in shown if m.plain is not HIDDEN_POWER or belief.chance_of_move(m) >= SURE]
    # A Hidden Power goes by its set's IVs, so only the likeliest set's own can be calculated.
    likely = (
        move
        for move, chance in belief.moves()
        if chance >= LIKELY and (move in own or move.plain is move)
        if facts.played(seen.species.name, name_of(move), at_least=_HEARD_OF)
    )
    moves = [*{move.plain: move for move in (*likely, *shown)}.values()]
    moves = [move for move in moves if move is not HIDDEN_POWER]
    lock = _lock(view.foe, seen, moves, belief.chance_of(Item.CHOICE_BAND) >= _BANDED)
    is_item_sure = seen.item is not Item.UNKNOWN
    rumours = {move: chance for move, chance in belief.moves() if move not in moves}
    return Actor(1 - view.side, seen, view.foe, member, moves, sure, is_item_sure, rumours, lock)


def _standing(side: SideView) -> Iterator[tuple[int, Seen]]:
    return ((at, each) for at, each in enumerate(side.team) if each.hp or each is side.active)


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
