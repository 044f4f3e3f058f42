"""Where two poke-env Players meet: at a Showdown server, or in a Room on the engine."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from poke_env.ps_client import AccountConfiguration, PSClient, ServerConfiguration

from crucible.arena.battle import BattleSettings, ScheduledBattle
from crucible.engine.log import REFEREE
from crucible.engine.state import TIE
from crucible.errors import ShowdownError
from crucible.protocol.room import Room
from crucible.showdown.server import Address

_WAIT_SECONDS = 30
_SILENT = logging.CRITICAL + 1  # What poke-env would log, the Outcome reports.

Receiver = Callable[[list[list[str]]], Awaitable[None]]


@dataclass(frozen=True)
class Report:
    winner: int  # A side, or -1.
    turns: int
    capped: bool
    forfeited: bool
    log: str  # With both sides' exact HP, if it was wanted.


class Host(Protocol):
    configuration: ServerConfiguration

    def connect(
        self, name: str, receive: Receiver, loop: asyncio.AbstractEventLoop
    ) -> PSClient: ...

    def disconnect(self, client: PSClient) -> None: ...

    def play(
        self, names: Sequence[str], battle: ScheduledBattle, settings: BattleSettings
    ) -> Report:
        """`names` has player 1's first."""


class ShowdownHost:
    def __init__(self, address: Address) -> None:
        self._address = address
        self.configuration = ServerConfiguration(address.websocket_url, "")

    def connect(self, name: str, receive: Receiver, loop: asyncio.AbstractEventLoop) -> PSClient:
        client = _client(self, name, receive, loop, start_listening=True)
        try:
            asyncio.run_coroutine_threadsafe(client.logged_in.wait(), loop).result(_WAIT_SECONDS)
        except TimeoutError as error:
            raise ShowdownError(
                "A Player could not join Showdown. Run `crucible doctor`."
            ) from error
        return client

    def disconnect(self, client: PSClient) -> None:
        asyncio.run_coroutine_threadsafe(client.websocket.close(), client.loop)

    def play(
        self, names: Sequence[str], battle: ScheduledBattle, settings: BattleSettings
    ) -> Report:
        players = zip(names, battle.by_side(battle.teams), strict=True)
        order = {
            "format": settings.format,
            "seed": f"sodium,{battle.dice:032x}",
            "players": [{"name": name, "team": team.packed} for name, team in players],
            "turn_cap": settings.turn_cap,
            "keep_log": settings.keep_logs or settings.evidence,
        }
        return Report(**self._address.ask("battle", order, timeout=None))  # The parent has a clock.


class EngineHost:
    """There is no socket: a message is a call, on the Players' event loop."""

    configuration = ServerConfiguration("", "")

    def __init__(self) -> None:
        self._receivers: dict[str, Receiver] = {}
        self._room: Room | None = None
        self._serial = itertools.count(1)
        self._loop: asyncio.AbstractEventLoop

    def connect(self, name: str, receive: Receiver, loop: asyncio.AbstractEventLoop) -> PSClient:
        self._receivers[name], self._loop = receive, loop
        client = _client(self, name, receive, loop, start_listening=False)
        vars(client)["send_message"] = partial(self._hear, name)
        return client

    def disconnect(self, client: PSClient) -> None:
        del self._receivers[client.username]

    def play(
        self, names: Sequence[str], battle: ScheduledBattle, settings: BattleSettings
    ) -> Report:
        teams = battle.by_side(battle.teams)
        self._room = room = Room(teams, (names[0], names[1]), battle.dice, settings.turn_cap)
        heading = f">battle-{settings.format}-{next(self._serial)}"
        asyncio.run_coroutine_threadsafe(self._relay(room, heading), self._loop).result()
        ended, is_logged = room.battle, settings.keep_logs or settings.evidence
        return Report(
            winner=-1 if ended.winner == TIE else ended.winner,
            turns=ended.turn,
            capped=ended.capped,
            forfeited=room.was_forfeited,
            log="\n".join(room.log.read(REFEREE)) if is_logged else "",
        )

    async def _relay(self, room: Room, heading: str) -> None:
        receivers = [self._receivers[name] for name in room.log.players]
        is_last = False
        while not is_last:
            is_last = room.battle.is_over()
            news = [room.news(0), room.news(1)]
            for receive, lines in zip(receivers, news, strict=True):
                if lines:
                    await receive([[heading], *(line.split("|") for line in lines)])
            if not any(news):
                await asyncio.sleep(0.001)  # A Player may answer from a task of its own.
        for receive in receivers:
            await receive([[heading], ["", "deinit"]])

    async def _hear(self, name: str, message: str, *_: Any, **__: Any) -> None:
        if self._room is not None:
            self._room.hear(self._room.log.players.index(name), message)


def _client(
    host: Host,
    name: str,
    receive: Receiver,
    loop: asyncio.AbstractEventLoop,
    *,
    start_listening: bool,
) -> PSClient:
    return PSClient(
        AccountConfiguration(name, None),
        server_configuration=host.configuration,
        on_battle_message=receive,
        start_listening=start_listening,
        log_level=_SILENT,
        ping_interval=None,  # A keepalive would drop the connection of a Pilot that is slow.
        loop=loop,
    )
