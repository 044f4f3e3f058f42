"""The whole state of a battle. `Battle.copy_from` copies one at any point, in place."""

from enum import Enum, auto
from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import Chronicle
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, STRUGGLE, Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.view import Ask
from crucible.dex.witness import Witness
from crucible.engine.build import Build
from crucible.engine.cues import Cue
from crucible.engine.dice import Dice
from crucible.engine.ledger import Ledger
from crucible.engine.log import Log
from crucible.engine.shown import Shown
from crucible.engine.volatiles import Volatiles

UNDECIDED: Final = -1
TIE: Final = 2


class MoveSlot:
    """One of four places for a move. Mimic and Transform lend it another until its owner leaves."""

    def __init__(self, move: Move) -> None:
        self.move = move
        self.pp: i64 = move.max_pp
        self.own_move = move
        self.own_pp: i64 = 0
        self.lent = False

    def copy_from(self, other: "MoveSlot") -> None:
        self.move, self.pp, self.lent = other.move, other.pp, other.lent
        self.own_move, self.own_pp = other.own_move, other.own_pp

    def borrow(self, move: Move) -> None:
        if not self.lent:
            self.own_move, self.own_pp, self.lent = self.move, self.pp, True
        self.move, self.pp = move, min(move.max_pp, 5)

    def restore(self) -> None:
        if self.lent:
            self.move, self.pp, self.lent = self.own_move, self.own_pp, False


class Battler(Pokemon):
    def __init__(self, build: Build, side: "Side", place: i64) -> None:
        super().__init__(build.pokemon.species, build.pokemon.level, build.stats)
        self.side = side
        self.battle = side.battle
        self.volatiles = side.volatiles  # They are its own only while it is active.
        self.place = place  # In its Team.
        self.position = place  # In the party menu, where the active Pokémon is first.

        self.build = build
        self.ability, self.item = build.pokemon.ability, build.pokemon.item
        self.gender = build.gender
        self.hidden_power = build.hidden_power
        self.move_count: i64 = len(build.moves)
        self.slots = [MoveSlot(move) for move in [*build.moves, STRUGGLE, STRUGGLE, STRUGGLE][:4]]
        self.listed = build.listed

        self.fainted = False  # It has 0 HP for a moment before this is set.
        self.struck_down = False  # By the foe's attack, as Destiny Bond and Grudge require.
        self.sleep_turns: i64 = 0
        self.talked_turns: i64 = 0
        self.resting = False
        self.toxic_stage: i64 = 0
        self.truant_turn = False
        self.knocked_off = False
        self.item_regained = False
        self.stale = False  # For the Endless Battle Clause: it ate a berry that it regained.
        self.shown = Shown()
        self.account = side.book.open_account(self.max_hp, build.moves)

    def copy_from(self, other: "Battler") -> None:
        self.take_form(other)
        self.level, self.hp, self.max_hp = other.level, other.hp, other.max_hp
        self.ability, self.item, self.status = other.ability, other.item, other.status
        self.boosts.copy_from(other.boosts)
        self.flash_fire = other.flash_fire
        self.position, self.build, self.gender = other.position, other.build, other.gender
        self.hidden_power, self.move_count = other.hidden_power, other.move_count
        self.listed = other.listed
        for index in range(4):
            self.slots[index].copy_from(other.slots[index])
        self.fainted, self.struck_down = other.fainted, other.struck_down
        self.sleep_turns, self.talked_turns = other.sleep_turns, other.talked_turns
        self.resting, self.toxic_stage = other.resting, other.toxic_stage
        self.truant_turn, self.knocked_off = other.truant_turn, other.knocked_off
        self.item_regained, self.stale = other.item_regained, other.stale
        self.shown.copy_from(other.shown)

    def become(self, build: Build) -> None:
        """Take on another set, at full health and with full PP."""
        model = build.pokemon
        self.take_form(model)
        self.level, self.hp, self.max_hp = model.level, model.max_hp, model.max_hp
        self.build, self.ability, self.item = build, model.ability, model.item
        self.gender, self.hidden_power = build.gender, build.hidden_power
        self.move_count, self.listed = len(build.moves), build.listed
        for index, move in enumerate(build.moves):
            self.slots[index].move, self.slots[index].pp = move, move.max_pp

    def take_form(self, model: Pokemon) -> None:
        self.species, self.really = model.species, model.really
        self.type1, self.type2 = model.type1, model.type2
        self.attack, self.defense, self.speed = model.attack, model.defense, model.speed
        self.sp_attack, self.sp_defense = model.sp_attack, model.sp_defense

    @property
    def foe(self) -> "Battler":
        return self.side.foe.active

    def is_active(self) -> bool:
        return self.side.active is self and not self.fainted

    def slot_of(self, move: Move | None) -> MoveSlot | None:
        if move is not None:
            for index in range(self.move_count):
                slot = self.slots[index]
                if slot.move.plain is move.plain:
                    return slot
        return None

    def is_copied(self, index: i64) -> bool:
        """Whether Mimic or Sketch put the move in that slot: its own, or its model's."""
        if self.volatiles.transformed:
            return self.volatiles.copied_copies >> index & 1 == 1
        return self.slots[index].move is not self.build.moves[index]

    def relist(self) -> None:
        self.listed = tuple([slot.move for slot in self.slots[: self.move_count]])

    def own(self, move: Move) -> Move:
        """`move` as it is in this Pokémon's hands."""
        if move.plain is HIDDEN_POWER:
            return self.hidden_power
        if move.plain is RETURN:
            return self.build.fond_return
        return self.build.frustration if move.plain is FRUSTRATION else move.plain

    def set_status(self, status: Status) -> None:
        self.status = status
        self.sleep_turns = self.talked_turns = self.toxic_stage = 0
        self.resting = False
        self.shown.new_status()

    def lose_item(self) -> None:
        self.shown.item, self.shown.lost_item, self.item = True, self.item, Item.NONE

    def cue(self, cue: Cue, move: Move) -> None:
        cues = self.battle.cues
        if cues is not None:
            cues.append((self, cue, move))

    def show_ability(self) -> None:
        if self.ability in self.build.pokemon.species.abilities:
            shown = self.shown
            if shown.ability is Ability.UNKNOWN and shown.copied_ability is Ability.UNKNOWN:
                shown.ability = self.ability


class Plan(Enum):
    """What a side has still to do this turn."""

    NOTHING = auto()
    SWITCH = auto()
    MOVE = auto()


class Side:
    def __init__(self, battle: "Battle", index: i64, builds: list[Build]) -> None:
        self.battle = battle
        self.index = index
        self.book = battle.ledger.p1 if index == 0 else battle.ledger.p2
        self.volatiles = Volatiles()
        self.foe: Side = self
        self.team = [Battler(builds[place], self, place) for place in range(len(builds))]
        self.active = self.team[0]
        self.left: i64 = len(builds)

        self.ask: Ask | None = None  # What it must choose before the battle can go on.
        self.plan = Plan.NOTHING
        self.move = STRUGGLE  # Of the plan.
        self.incoming: i64 = 0  # Of the plan.
        self.pace: i64 = 0  # The Speed with which the plan or the arrival was queued.
        self.arriving = False  # Its Pokémon has yet to meet Spikes and start its ability.
        self.passing = False
        self.dragged = False
        self.knows_imprisoned = False

        self.spikes: i64 = 0
        self.reflect: i64 = 0  # Turns left, as are the next five.
        self.light_screen: i64 = 0
        self.mist: i64 = 0
        self.safeguard: i64 = 0
        self.wish: i64 = 0
        self.doom_turns: i64 = 0  # Until Future Sight or Doom Desire strikes this side.
        self.doom = STRUGGLE
        self.doom_damage: i64 = 0
        self.doom_from: i64 = 0
        self.wish_from: i64 = 0
        self.used_item = Item.NONE  # Recycle restores it to whoever is active.

        # What the battle has shown of this side.
        self.appeared: i64 = 0
        self.switches: i64 = 0
        self.switch_streak: i64 = 0
        self.announced: Move | None = None
        self.witness: Final = Witness()

    def copy_from(self, other: "Side") -> None:
        self.volatiles.copy_from(other.volatiles)
        for place in range(len(self.team)):
            self.team[place].copy_from(other.team[place])
        self.active, self.left = self.team[other.active.place], other.left
        self.ask, self.plan, self.move = other.ask, other.plan, other.move
        self.incoming, self.pace, self.arriving = other.incoming, other.pace, other.arriving
        self.passing, self.dragged = other.passing, other.dragged
        self.knows_imprisoned = other.knows_imprisoned
        self.spikes, self.used_item = other.spikes, other.used_item
        self.reflect, self.light_screen = other.reflect, other.light_screen
        self.mist, self.safeguard, self.wish = other.mist, other.safeguard, other.wish
        self.doom_turns, self.doom = other.doom_turns, other.doom
        self.doom_damage, self.doom_from = other.doom_damage, other.doom_from
        self.wish_from = other.wish_from
        self.appeared, self.announced = other.appeared, other.announced
        self.switches, self.switch_streak = other.switches, other.switch_streak
        self.witness.copy_from(other.witness)

    def has_bench(self) -> bool:
        return self.left > (0 if self.active.fainted else 1)

    def in_menu_order(self) -> list[Battler]:
        ordered = list(self.team)
        for member in self.team:
            ordered[member.position] = member
        return ordered


class Battle:
    """Two Teams, before the first is sent out. `turn.start` begins it."""

    def __init__(self, first: list[Build], second: list[Build], turn_cap: i64) -> None:
        self.dice = Dice(u64(0))
        self.turn_cap = turn_cap
        self.clauses = True  # Sleep, Freeze and Endless Battle.
        self.turn: i64 = 0
        self.winner: i64 = UNDECIDED  # Else a side's index, or `TIE`.
        self.capped = False
        self.weather = Weather.NONE
        self.weather_turns: i64 = 0  # 0 if it is for good.
        self.quick_claws = False  # One roll a turn serves every holder.
        self.residual_due = False
        self.ledger = Ledger()  # No part of the state: a copy leaves it alone, and the next three.
        self.chronicle = Chronicle(False)
        self.cues: list[tuple[Battler, Cue, Move]] | None = None  # Kept if it is given a list.
        self.log: Log | None = None  # Written if it is given one.
        self.fell_last: i64 = 0  # The side whose Pokémon last lost all its HP.
        self.p1 = Side(self, 0, first)
        self.p2 = Side(self, 1, second)
        self.p1.foe, self.p2.foe = self.p2, self.p1
        self.sides = [self.p1, self.p2]  # A loop over a new tuple of them would allocate.

    def copy(self) -> "Battle":
        first, second = [[each.build for each in side.team] for side in self.sides]
        copy = Battle(first, second, self.turn_cap)
        copy.copy_from(self)
        return copy

    def copy_from(self, other: "Battle") -> None:
        """`other` must have Teams of the same sizes."""
        self.dice.copy_from(other.dice)
        self.turn_cap, self.clauses, self.turn = other.turn_cap, other.clauses, other.turn
        self.winner, self.capped = other.winner, other.capped
        self.weather, self.weather_turns = other.weather, other.weather_turns
        self.quick_claws, self.residual_due = other.quick_claws, other.residual_due
        self.fell_last = other.fell_last
        self.p1.copy_from(other.p1)
        self.p2.copy_from(other.p2)

    def faster(self) -> Side:
        """By the Speeds with which they last chose or arrived."""
        lead = self.p1.pace - self.p2.pace
        return self.p1 if lead > 0 or (lead == 0 and self.dice.tie_winner == 0) else self.p2

    def is_over(self) -> bool:
        return self.winner != UNDECIDED
