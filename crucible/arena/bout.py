"""Battles on the engine, with a Pilot on each side. mypyc compiles this loop with them."""

from collections.abc import Iterator

from mypy_extensions import i64, u64

from crucible.dex.chronicle import Chronicle
from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.team import Team
from crucible.dex.view import Chooser, View
from crucible.engine import turn
from crucible.engine.build import Build, builds_of
from crucible.engine.choices import legal_actions
from crucible.engine.log import REFEREE, Log
from crucible.engine.sight import look
from crucible.engine.state import Battle, Side
from crucible.pilots.net.chooser import Net, chances_of_first
from crucible.pilots.registry import RULES, ViewPilot


class Seat:
    """One side's View, and who chooses from it."""

    def __init__(self, side: Side, seed: u64) -> None:
        self.side = side
        self.view = View(seed)

    def look(self) -> None:
        look(self.side, self.view)

    def choose(self) -> i64:
        raise NotImplementedError


class PilotSeat(Seat):
    def __init__(self, side: Side, seed: u64, pilot: ViewPilot) -> None:
        super().__init__(side, seed)
        self.chooser = pilot.chooser(self.view)
        self.chosen: i64 = -1  # By `choose_together`, for the next call of `choose`.

    def choose(self) -> i64:
        side, action = self.side, self.chosen
        self.chosen = -1
        if action < 0:
            self.look()
            action = self.chooser.choose()
        if side.foe.volatiles.imprisoning and legal_actions(side) >> action & 1 == 0:
            side.knows_imprisoned = True  # As on Showdown, it learns by being refused.
            self.look()
            action = self.chooser.choose()
        return action


class RandomSeat(Seat):
    """Any legal move, or one time in five any legal switch. It is for testing the rules."""

    def __init__(self, side: Side, seed: u64) -> None:
        super().__init__(side, seed)
        self.state = seed

    def choose(self) -> i64:
        legal = legal_actions(self.side)
        self.state = (self.state + GOLDEN) & MASK
        roll = i64(scrambled(self.state) >> 32)
        moves, switches = legal & 15, legal & ~15
        options = switches if moves == 0 or (switches != 0 and roll % 5 == 0) else moves
        count: i64 = 0
        for action in range(10):
            count += options >> action & 1
        wanted = roll // 5 % count
        for action in range(10):
            wanted -= options >> action & 1
            if wanted < 0:
                return action
        return 0


class Bout:
    """Two Teams, ready to play any number of battles. The first is player 1."""

    def __init__(
        self, first: Team, second: Team, turn_cap: i64, p1: ViewPilot = RULES, p2: ViewPilot = RULES
    ) -> None:
        self.pilots = p1, p2
        self.is_chronicled = p1.reads_chronicle or p2.reads_chronicle
        builds = builds_of(first), builds_of(second)
        self._fresh = Battle(builds[0], builds[1], turn_cap)
        self.battle = Battle(builds[0], builds[1], turn_cap)
        self.p1: Seat = Seat(self.battle.p1, u64(0))
        self.p2: Seat = Seat(self.battle.p2, u64(0))
        self.keeps_steps = False
        self.keeps_log = False
        # If it is earlier than the cap, `chances` says who is ahead.
        self.last_turn: i64 = turn_cap
        self.steps: list[tuple[int, int]] = []  # This battle's actions, as `advance` gives them.

    def wear_down(self, side: i64, place: i64) -> None:
        self._fresh.sides[side].team[place].hp = 1

    def weaken(self, side: i64, place: i64) -> None:
        """Its Pilot knows, as it knows any stat. It is left at full health."""
        member = self._fresh.sides[side].team[place]
        build: Build = member.build
        attack, sp_attack = max(member.attack // 4, 1), max(member.sp_attack // 4, 1)
        build.stats = build.stats._replace(attack=attack, sp_attack=sp_attack)
        build.pokemon.attack, build.pokemon.sp_attack = attack, sp_attack
        member.become(build)

    def begin(self, dice: u64, first_seed: u64, second_seed: u64, at_random: bool) -> None:
        battle = self.battle
        battle.copy_from(self._fresh)
        self.steps = []
        battle.log = Log() if self.keeps_log else None
        if self.is_chronicled:
            battle.chronicle = Chronicle(True)
        if at_random:
            self.p1, self.p2 = RandomSeat(battle.p1, first_seed), RandomSeat(battle.p2, second_seed)
        else:
            self.p1 = PilotSeat(battle.p1, first_seed, self.pilots[0])
            self.p2 = PilotSeat(battle.p2, second_seed, self.pilots[1])
        turn.start(battle, dice)

    def advance(self) -> tuple[i64, i64]:
        """Play to the next point of choice. Returns the actions taken, -1 for a side not asked."""
        battle = self.battle
        first: i64 = -1 if battle.p1.ask is None else self.p1.choose()
        second: i64 = -1 if battle.p2.ask is None else self.p2.choose()
        turn.step(battle, first, second)
        if self.keeps_steps:
            self.steps.append((first, second))
        return first, second

    def log(self) -> str:
        """With both sides' exact HP. It is empty unless it was kept."""
        log = self.battle.log
        return "" if log is None else "\n".join(log.read(REFEREE))

    def has_stopped(self) -> bool:
        return self.battle.is_over() or self.battle.turn > self.last_turn

    def finish(self) -> None:
        while not self.battle.is_over():
            self.advance()


def play_until_one_ends(bouts: list[Bout]) -> None:
    """Each battle goes just as it would alone."""
    has_ended = False
    while not has_ended:
        choose_together(bouts)
        for bout in bouts:
            bout.advance()
            has_ended = has_ended or bout.has_stopped()


def chances(bouts: list[Bout]) -> list[float]:
    """Player 1's chance of winning each of these battles, in which `net` plays both sides."""
    nets: list[Net] = []
    for bout in bouts:
        for seat in (bout.p1, bout.p2):
            assert isinstance(seat, PilotSeat)
            assert isinstance(seat.chooser, Net)
            look(seat.side, seat.view)
            nets.append(seat.chooser)
    return chances_of_first(nets) if nets else []


def choose_together(bouts: list[Bout]) -> None:
    """Have each Pilot that thinks in batches make its choices for these battles' next `advance`."""
    waiting: dict[ViewPilot, list[PilotSeat]] = {}
    for bout in bouts:
        _gather(bout.p1, bout.pilots[0], waiting)
        _gather(bout.p2, bout.pilots[1], waiting)
    for pilot, seats in waiting.items():
        if pilot.choose_all is not None:
            actions = pilot.choose_all(_after_looking(seats))
            for index, seat in enumerate(seats):
                seat.chosen = actions[index]


def _after_looking(seats: list[PilotSeat]) -> Iterator[Chooser]:
    for seat in seats:
        seat.look()
        yield seat.chooser


def _gather(seat: Seat, pilot: ViewPilot, waiting: dict[ViewPilot, list[PilotSeat]]) -> None:
    if isinstance(seat, PilotSeat) and seat.side.ask is not None:
        waiting.setdefault(pilot, []).append(seat)
