"""Two poke-env Players, seated with one Host, playing one battle at a time."""

import asyncio
import inspect
import itertools
import random
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from unittest import mock

from poke_env.battle import AbstractBattle
from poke_env.player import BattleOrder, Player
from poke_env.ps_client import AccountConfiguration

from crucible.arena.battle import BattleSettings, Ending, Outcome, ScheduledBattle, failure
from crucible.arena.clock import NOBODY, Clock
from crucible.arena.hosts import Host, Report
from crucible.arena.pilots import OFFERED, Pilot
from crucible.arena.tally import tallies_of
from crucible.errors import PilotError
from crucible.pilots.player import ViewPlayer
from crucible.protocol.ledger import ledger_of
from crucible.util.user_code import describe

MOST_INVALID_IN_A_ROW = 3  # Then Showdown's default, the first legal option, is played.

_ORDERS = ("/choose ", "/move ", "/switch ", "/forfeit")
_serial = itertools.count()


@dataclass(frozen=True)
class _Fault:
    seat: int
    reason: str
    is_pilots: bool


class PlayerPair:
    def __init__(self, settings: BattleSettings, host: Host, clock: Clock) -> None:
        self.settings, self.host, self.clock = settings, host, clock
        self.fault: _Fault | None = None
        # One Pilot thinks at a time, so the clock and the global `random` are its alone.
        self.floor = asyncio.Lock()
        self._seats = [_Seat(self, index, pilot) for index, pilot in enumerate(settings.pilots)]
        for seat in self._seats:
            seat.connect()

    def play(self, battle: ScheduledBattle) -> Outcome:
        self.fault = None
        for seat, team, seed in zip(self._seats, battle.teams, battle.pilot_seeds, strict=True):
            seat.prepare(team.packed, seed)
        sides = self._seats[::-1] if battle.swapped else self._seats
        report = self.host.play([seat.name for seat in sides], battle, self.settings)
        for seat in self._seats:
            seat.finish()
        outcome = self._outcome(report, sides)
        if not self.settings.evidence or outcome.score is None:
            return outcome
        teams = battle.by_side(battle.teams)
        ledger = ledger_of(teams, outcome.log)
        most_kos = battle.by_side(ledger.end_battle())
        return replace(
            outcome, most_kos=most_kos, tallies=battle.by_side(tallies_of(ledger, teams))
        )

    def close(self) -> None:
        for seat in self._seats:
            seat.disconnect()

    def _outcome(self, report: Report, sides: list["_Seat"]) -> Outcome:
        fault = self.fault
        if fault and not (fault.is_pilots and self.settings.forfeits):
            return failure(fault.reason)
        if fault:
            ending, score = Ending.CRASH, float(fault.seat)
        elif report.winner < 0:
            ending, score = Ending.TURN_CAP if report.capped else Ending.PLAYED, 0.5
        else:
            ending = Ending.RESIGNED if report.forfeited else Ending.PLAYED
            score = float(sides[report.winner] is self._seats[0])
        return Outcome(
            ending=ending,
            score=score,
            turns=report.turns,
            invalid_choices=(self._seats[0].invalid, self._seats[1].invalid),
            reason=fault.reason if fault else "",
            log=report.log.replace(sides[0].name, "p1").replace(sides[1].name, "p2"),
        )


class _Seat:
    """A Player, with what poke-env leaves out: its errors caught, and its refusals bounded."""

    def __init__(self, pair: PlayerPair, index: int, pilot: Pilot) -> None:
        self.name = f"crucible{next(_serial)}seat"
        self.invalid = 0
        self._pair, self._index, self._pilot = pair, index, pilot
        self._seed = self._decisions = self._invalid_in_a_row = 0
        self._following = True
        self._left = threading.Event()

        self._player = player = self._build()
        self._players_request = player._handle_battle_request
        self._players_choice = player.choose_move
        self._players_preview = player.teampreview
        vars(player).update(
            _handle_battle_request=self._decide,
            choose_move=self._choose,
            teampreview=self._preview,
            DEFAULT_CHOICE_CHANCE=0,
        )

    def connect(self) -> None:
        loop = self._player.ps_client.loop
        self._player.ps_client = self._pair.host.connect(self.name, self._receive, loop)

    def disconnect(self) -> None:
        self._pair.host.disconnect(self._player.ps_client)

    def prepare(self, team: str, seed: int) -> None:
        self._seed = seed
        self.invalid = self._decisions = self._invalid_in_a_row = 0
        self._following = True
        self._left.clear()
        if isinstance(self._player, ViewPlayer):
            self._player.seed = seed
        self._player.update_team(team)

    def finish(self) -> None:
        """Let the Player see the end of the battle, then have it forget, so memory stays flat."""
        self._left.wait()
        self._player._battles.clear()

    def _build(self) -> Player:
        """The user's Player, kept from connecting to whatever server its own code names."""
        account = AccountConfiguration(self.name, None)
        values = (account, self._pair.host.configuration, self._pair.settings.format)
        offered: dict[str, Any] = dict(zip(OFFERED, values, strict=True))
        forced: dict[str, Any] = {
            "battle_format": self._pair.settings.format,
            "start_listening": False,
            "max_concurrent_battles": 0,
            "start_timer_on_battle_start": False,
        }
        stock = Player.__init__

        def tamed(player: Player, *args: Any, **options: Any) -> None:
            stock(player, *args, **(options | forced))

        try:
            with mock.patch.object(Player, "__init__", tamed):
                factory, arguments = self._pilot.load()
                player = _call(factory, arguments, offered)
        except PilotError:
            raise
        except (Exception, SystemExit) as error:
            raise PilotError(
                f"The Pilot {self._pilot.name} cannot be built: {describe(error)}. "
                "Check its name and arguments, and that it imports in this environment."
            ) from error
        if not isinstance(player, Player) or not hasattr(player, "ps_client"):
            raise PilotError(
                f"The Pilot {self._pilot.name} is not a working poke-env Player. "
                "Subclass poke_env.Player, and call super().__init__(**kwargs)."
            )
        return player

    async def _receive(self, messages: list[list[str]]) -> None:
        if self._left.is_set():
            return
        try:
            if self._following:  # Else it might wait for ever on a battle that it never set up.
                await self._player._handle_battle_message(messages)
        except (Exception, SystemExit) as error:
            self._following = False
            reason = f"poke-env could not follow the battle: {describe(error)}"
            await self._give_up(messages[0][0][1:], reason, is_pilots=False)
        if ["", "deinit"] in messages:
            self._left.set()

    async def _decide(self, battle: AbstractBattle, maybe_default_order: bool = False) -> None:
        pair = self._pair
        if battle.wait or battle.finished or pair.fault:
            return
        self.invalid += maybe_default_order
        self._invalid_in_a_row = self._invalid_in_a_row + 1 if maybe_default_order else 0
        if self._invalid_in_a_row > MOST_INVALID_IN_A_ROW:
            await self._give_up(battle.battle_tag, "Showdown refused its own default", False)
        elif self._invalid_in_a_row == MOST_INVALID_IN_A_ROW:
            await self._player.ps_client.send_message("/choose default", battle.battle_tag)
        else:
            await self._think(battle, maybe_default_order)

    async def _think(self, battle: AbstractBattle, again: bool) -> None:
        pair = self._pair
        is_liable = not self._pilot.is_relay  # A Decider does not lose for a fault of its relay.
        async with pair.floor:
            self._decisions += 1
            if self._pilot.is_foreign:
                random.seed(self._seed + self._decisions)  # poke-env's baselines draw from it.
            pair.clock.press(self._index if is_liable else NOBODY, battle.turn)
            try:
                await self._players_request(battle, again)
            except (Exception, SystemExit, asyncio.CancelledError) as error:
                reason = f"{self._pilot.name} raised {describe(error)}"
                await self._give_up(battle.battle_tag, reason, is_pilots=is_liable)
            pair.clock.press(NOBODY, battle.turn)

    async def _choose(self, battle: AbstractBattle) -> BattleOrder:
        answer = self._players_choice(battle)
        order = await answer if inspect.isawaitable(answer) else answer
        if not isinstance(order, BattleOrder) or not order.message.startswith(_ORDERS):
            raise TypeError(f"choose_move must return an order, not {order!r:.80}")
        return order

    async def _preview(self, battle: AbstractBattle) -> str:
        answer = self._players_preview(battle)
        order = await answer if inspect.isawaitable(answer) else answer
        if not isinstance(order, str) or not order.startswith(("/team ", *_ORDERS)):
            raise TypeError(f"teampreview must return text such as '/team 123', not {order!r:.80}")
        return order

    async def _give_up(self, room: str, reason: str, is_pilots: bool) -> None:
        if self._pair.fault is None:
            self._pair.fault = _Fault(self._index, reason, is_pilots)
            await self._player.ps_client.send_message("/forfeit", room)


def _call(factory: Callable[..., Any], arguments: dict[str, Any], offered: dict[str, Any]) -> Any:
    """Call a class or factory with the user's arguments, and those of ours that it asks for."""
    parameters = inspect.signature(factory).parameters
    named = {name: value for name, value in offered.items() if name in parameters}
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        try:
            return factory(**(offered | arguments))
        except TypeError as error:
            if "multiple values" not in str(error):  # Then it fills in one of ours for itself.
                raise
    return factory(**(named | arguments))
