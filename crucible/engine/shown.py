"""What a Pokémon has given away, to anybody who watched the battle."""

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import Move


class Shown:
    def __init__(self) -> None:
        self.order: i64 = -1  # Among its Team, by first appearance.
        self.moves: tuple[Move, ...] = ()
        self.ruled_out: i64 = 0
        self.changed_moves = False
        self.began_turn_hurt = False
        self.item = False
        self.lost_item = Item.NONE
        self.ability = Ability.UNKNOWN
        self.copied_ability = Ability.UNKNOWN  # By Trace or Role Play, until it leaves.
        self.toxic_turns: i64 = 0
        self.turns_asleep: i64 = 0
        self.turns_talking: i64 = 0  # In a row. A switch adds them back to its sleep.
        self.turns_talking_before: i64 = 0

    def copy_from(self, other: "Shown") -> None:
        self.order = other.order
        self.moves = other.moves
        self.ruled_out = other.ruled_out
        self.changed_moves = other.changed_moves
        self.began_turn_hurt = other.began_turn_hurt
        self.item = other.item
        self.lost_item = other.lost_item
        self.ability = other.ability
        self.copied_ability = other.copied_ability
        self.toxic_turns = other.toxic_turns
        self.turns_asleep = other.turns_asleep
        self.turns_talking = other.turns_talking
        self.turns_talking_before = other.turns_talking_before

    def new_status(self) -> None:
        self.toxic_turns = self.turns_asleep = self.turns_talking = self.turns_talking_before = 0

    def slept(self) -> None:
        self.turns_asleep += 1
        self.turns_talking_before, self.turns_talking = self.turns_talking, 0

    def talked(self) -> None:
        self.turns_talking = self.turns_talking_before + 1

    def came_back(self) -> None:
        self.turns_asleep -= self.turns_talking
        self.turns_talking = 0

    def used(self, move: Move) -> None:
        for known in self.moves:
            if known is move:
                return
        if len(self.moves) < 4:
            self.moves = (*self.moves, move)
