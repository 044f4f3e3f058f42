"""The rare effects that a View has no field for, such as Torment: read, and put back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from crucible.dex.moves import Move, move_named
from crucible.dex.pokemon import Pokemon
from crucible.dex.view import Lasting, Seen
from crucible.engine.build import Build
from crucible.engine.state import Battler
from crucible.engine.volatiles import NOBODY
from crucible.protocol.events import ENTRIES, Event

# By the log's name for each, its flag in the engine's Volatiles.
_FLAGS = {
    "Charge": "charge",
    "Destiny Bond": "destiny_bond",
    "Focus Energy": "focus_energy",
    "Foresight": "identified",
    "Grudge": "grudge",
    "Imprison": "imprisoning",
    "Mud Sport": "mud_sport",
    "Nightmare": "nightmare",
    "Rage": "raging",
    "Torment": "tormented",
    "Water Sport": "water_sport",
}
_PASSED_ON = {"Focus Energy", "Mud Sport", "Water Sport"}  # By Baton Pass.
_UNTIL_IT_MOVES = {"Destiny Bond", "Grudge", "Rage"}
_MIMIC, _SKETCH = move_named("Mimic"), move_named("Sketch")

_Member = tuple[int, str]  # A side, and a species.


@dataclass
class Effects(Lasting):
    """Those on one active Pokémon."""

    names: set[str] = field(default_factory=set)
    stockpile: int = 0
    aim_turns: int = 0  # Of Lock-On or Mind Reader,
    aimed_at: str = ""  # and at which foe.
    ability_from: _Member | None = None  # By Skill Swap or Transform.
    transformed_into: str = ""
    copies: dict[Move, Move] = field(default_factory=dict)  # What Mimic or Sketch has become.
    # A player's own View lists the moves that it can choose now, so these are kept apart.
    _own_moves: Sequence[Move] = ()
    _moves: Sequence[Move] = ()

    @classmethod
    def on(cls, pokemon: Battler, *, is_own: bool) -> Self:
        """From the engine's state, as far as a log would show them."""
        has, foes = pokemon.volatiles, pokemon.side.foe
        effects = cls({name for name, flag in _FLAGS.items() if getattr(has, flag)}, has.stockpile)
        if has.attracted_to != NOBODY:
            effects.names.add("Attract")
        if has.lock_on_turns:
            effects.aim_turns = has.lock_on_turns
            effects.aimed_at = foes.team[has.locked_on_to].build.pokemon.species.name
        if has.transformed:
            effects.transformed_into = pokemon.species.name
            effects.ability_from = foes.index, pokemon.species.name
        elif has.borrowing:
            pairs = zip(pokemon.build.moves, pokemon.listed, strict=True)
            effects.copies = {own: now.plain for own, now in pairs if own is not now}
        if has.borrowing and is_own:
            effects._own_moves, effects._moves = pokemon.build.moves, pokemon.listed
        return effects

    def lend_moves(self, seen: Seen, models_moves: Sequence[Move]) -> None:
        """Give a player's own Pokémon what it has copied. A replay does not list those moves."""
        if self.transformed_into or self.copies:
            self._own_moves = seen.moves
            seen.moves = self._moves = tuple(self._with_copies(models_moves or seen.moves))

    def restore(self, pokemon: Pokemon) -> None:
        assert isinstance(pokemon, Battler)
        volatiles, foes = pokemon.volatiles, 1 - pokemon.side.index
        for name in self.names & _FLAGS.keys():
            setattr(volatiles, _FLAGS[name], True)
        volatiles.stockpile = self.stockpile
        if "Attract" in self.names:
            volatiles.attracted_to = pokemon.foe.place
        if self.aim_turns:
            volatiles.lock_on_turns = self.aim_turns
            volatiles.locked_on_to = _member(pokemon, (foes, self.aimed_at)).place
        if self.transformed_into:
            model = _member(pokemon, (foes, self.transformed_into)).build
            pokemon.take_form(model.pokemon)
            pokemon.really = pokemon.build.pokemon.species
            pokemon.hidden_power, volatiles.transformed = model.hidden_power, True
            self._borrow(pokemon, self._moves or self._with_copies(model.moves))
        elif self.copies:
            self._borrow(pokemon, self._moves or self._with_copies(pokemon.build.moves))
        if self.ability_from:
            pokemon.ability = _member(pokemon, self.ability_from).build.pokemon.ability

    def _with_copies(self, moves: Iterable[Move]) -> list[Move]:
        return [self.copies.get(move, move) for move in moves]

    def _borrow(self, pokemon: Battler, moves: Sequence[Move]) -> None:
        if self._own_moves:
            pokemon.build = Build(pokemon.build.pokemon, pokemon.build.stats, [*self._own_moves])
        for slot, own in zip(pokemon.slots, pokemon.build.moves, strict=False):
            slot.move, slot.lent = own, False
        for slot, move in zip(pokemon.slots, moves, strict=False):
            if slot.move is not move or self.transformed_into:
                slot.borrow(pokemon.own(move))
        pokemon.move_count, pokemon.volatiles.borrowing = len(moves), True
        pokemon.relist()


def effects_after(events: Iterable[Event]) -> list[Effects]:
    """By side. Pokémon must go by their species, as in a Game."""
    reader = _Reader()
    for event in events:
        reader.hear(event)
    return reader.effects


def _member(pokemon: Battler, member: _Member) -> Battler:
    side, species = member
    team = pokemon.battle.sides[side].team
    return next(each for each in team if each.build.pokemon.species.name == species)


class _Reader:
    def __init__(self) -> None:
        self.effects = [Effects(), Effects()]
        self._active = ["", ""]
        self._sketched: dict[str, Move] = {}  # By Pokémon. It outlasts a switch.
        self._last_move = ""

    def hear(self, event: Event) -> None:
        side, name = event.side, event.effect(1)
        own, others = self.effects[side], self.effects[1 - side]
        match event.kind:
            case "switch" | "drag" | "faint":
                self._replace(event)
            case "move" | "cant" if "of" not in event.tags:
                own.names -= _UNTIL_IT_MOVES
                self._last_move = name
                if event.kind == "move":  # An old log does not say that it has ended.
                    own.names.discard("Charge")
            case "-damage" if event.cause == "confusion":
                own.names -= _UNTIL_IT_MOVES
            case "upkeep":
                for each in self.effects:
                    each.aim_turns = max(each.aim_turns - 1, 0)
            case "-transform":
                own.transformed_into, own.copies = self._active[1 - side], {**others.copies}
                own.ability_from = self._whose_ability(1 - side)
            case "-activate" if name == "Skill Swap":
                own.ability_from, others.ability_from = map(self._whose_ability, (1 - side, side))
            case "-activate" if name in ("Lock-On", "Mind Reader") and not own.aim_turns:
                own.aim_turns, own.aimed_at = 2, self._active[1 - side]
            case "-activate" | "-start" if name in ("Mimic", "Sketch"):
                self._copy(event)
            case "-start" if name in ("stockpile1", "stockpile2", "stockpile3"):
                own.stockpile = int(name[-1])
            case "-start" | "-singlemove":
                own.names.add(name)
            case "-activate" if name == "Charge":
                own.names.add(name)
            case "-end" if name == "Stockpile":
                own.stockpile = 0
            case "-end":
                own.names.discard(name)
            case "-curestatus" if event.who.endswith(self._active[side]):
                own.names.discard("Nightmare")

    def _replace(self, event: Event) -> None:
        side, old, new = event.side, self.effects[event.side], Effects()
        if event.cause == "Baton Pass":
            new = Effects(old.names & _PASSED_ON, aim_turns=old.aim_turns, aimed_at=old.aimed_at)
        if event.kind in ENTRIES:
            self._active[side] = event.who.partition(": ")[2]
            if event.who in self._sketched:
                new.copies[_SKETCH] = self._sketched[event.who]
        self.effects[side] = new
        self.effects[1 - side].names.discard("Attract")

    def _copy(self, event: Event) -> None:
        """Before Gen 5, Sketch is announced as Mimic."""
        copier, move = _SKETCH if self._last_move == "Sketch" else _MIMIC, move_named(event.part(2))
        self.effects[event.side].copies[copier] = move
        if copier is _SKETCH:
            self._sketched[event.who] = move

    def _whose_ability(self, side: int) -> _Member:
        return self.effects[side].ability_from or (side, self._active[side])
