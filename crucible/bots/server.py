"""`local_server`: the engine, behind a websocket that poke-env takes for Showdown's."""

import asyncio
import contextlib
import hmac
import itertools
import logging
import secrets
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http import HTTPStatus

from poke_env.ps_client import ServerConfiguration
from websockets.asyncio.server import Server, ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from crucible import defaults
from crucible.bots.arguments import dice_from, sole_team, teams_in
from crucible.bots.battle import MOST_TURNS
from crucible.dex.facts import to_id
from crucible.dex.team import Team
from crucible.errors import CrucibleError
from crucible.protocol.room import Room
from crucible.run import checks
from crucible.teams.sources import Pasted

_LOGGER = logging.getLogger(__name__)
_PARTING_SECONDS = 0.1  # For Players to leave their rooms, which they would fail to do later.
# poke-env would send a password to this address, and so logs it as the reason why it cannot.
_NO_LOGIN = "local_server takes no password, so give the Player none"
_NOT_IN_A_NAME = str.maketrans("", "", "|,\r\n")


@dataclass(eq=False)
class _User:
    connection: ServerConnection
    name: str = ""
    packed: str = ""
    challenges: dict["_User", Team] = field(default_factory=dict)  # From each, with their Team.

    def send(self, *lines: str) -> None:
        broadcast([self.connection], "\n".join(lines))  # That does not wait, and keeps the order.

    def warn(self, text: str) -> None:
        """poke-env logs it."""
        self.send("|popup|" + " ".join(text.splitlines()))


class _Lobby:
    """As much of a Showdown server as poke-env uses: names, challenges, the ladder and battles."""

    def __init__(self, seed: str) -> None:
        self._seed, self._serial = seed, itertools.count(1)
        self._users: dict[str, _User] = {}
        self._searching: dict[_User, Team] = {}
        self._rooms: dict[str, tuple[Room, tuple[_User, _User]]] = {}

    async def attend(self, connection: ServerConnection) -> None:
        user = _User(connection)
        user.send("|challstr|0|0")
        try:
            with contextlib.suppress(ConnectionClosed):
                async for message in connection:
                    tag, _, text = str(message).partition("|")
                    if tag:
                        self._hear_in_room(user, tag, text)
                    else:
                        self._hear(user, text)
        finally:
            self._forget(user)

    def close(self) -> None:
        """No Player is left waiting on a battle."""
        for tag, (_, seated) in [*self._rooms.items()]:
            self._hear_in_room(seated[0], tag, "/forfeit")

    def _hear(self, user: _User, text: str) -> None:
        command, _, rest = text.partition(" ")
        first, _, second = rest.partition(",")
        if command == "/trn":
            self._name(user, first.translate(_NOT_IN_A_NAME).strip())
        elif command == "/utm":
            user.packed = rest
        elif command == "/challenge":
            self._challenge(user, self._users.get(to_id(first)), second)
        elif command == "/accept":
            self._accept(user, self._users.get(to_id(first)))
        elif command == "/search" and (team := _team_of(user, first)):
            self._searching[user] = team
            if len(self._searching) == 2:
                self._begin(self._searching)
                self._searching = {}
        elif command == "/leave":
            user.send(f">{first}", "|deinit")

    def _name(self, user: _User, name: str) -> None:
        if not to_id(name) or self._users.setdefault(to_id(name), user) is not user:
            user.send(f"|nametaken|{name}|Somebody has that name, or it has no letter or digit.")
        else:
            user.name = name
            user.send(f"|updateuser| {name}|1|1|{{}}")

    def _challenge(self, user: _User, foe: _User | None, format: str) -> None:
        if foe is None or foe is user:
            user.warn("Nobody else of that name is connected.")
        elif team := _team_of(user, format):
            foe.challenges[user] = team
            foe.send(
                f"|pm| {user.name}| {foe.name}|/challenge {defaults.FORMAT}|{defaults.FORMAT}|||"
            )

    def _accept(self, user: _User, foe: _User | None) -> None:
        if foe is None or foe not in user.challenges:
            user.warn("Nobody of that name has challenged you.")
        elif team := _team_of(user, defaults.FORMAT):
            self._begin({foe: user.challenges.pop(foe), user: team})

    def _begin(self, teams: dict[_User, Team]) -> None:
        (first, second), number = teams, next(self._serial)
        dice = dice_from(f"{dice_from(self._seed)}/{number}")
        room = Room((teams[first], teams[second]), (first.name, second.name), dice, MOST_TURNS)
        self._rooms[tag := f"battle-{defaults.FORMAT}-{number}"] = room, (first, second)
        self._pass_on(tag)

    def _hear_in_room(self, user: _User, tag: str, text: str) -> None:
        if tag in self._rooms and user in (seated := self._rooms[tag][1]):
            self._rooms[tag][0].hear(seated.index(user), text)
            self._pass_on(tag)

    def _pass_on(self, tag: str) -> None:
        room, seated = self._rooms[tag]
        for side, user in enumerate(seated):
            if lines := room.news(side):
                user.send(f">{tag}", *lines)
        if room.battle.is_over():
            del self._rooms[tag]

    def _forget(self, user: _User) -> None:
        self._users = {id: each for id, each in self._users.items() if each is not user}
        self._searching.pop(user, None)
        for tag in [*self._rooms]:
            self._hear_in_room(user, tag, "/forfeit")


def _team_of(user: _User, format: str) -> Team | None:
    """If it cannot play, it is told why."""
    if to_id(format) != defaults.FORMAT:
        user.warn(f'This server plays only {defaults.FORMAT}. Give battle_format="gen3ou".')
    elif user.packed in ("", "null"):
        user.warn("The Player has no Team. Give it one, with team=.")
    else:
        try:
            return sole_team(teams_in(Pasted(user.packed)))
        except CrucibleError as error:
            user.warn(f"Your Team was refused. {error}")
    return None


@contextlib.contextmanager
def local_server(*, seed: str | int = defaults.SEED) -> Iterator[ServerConfiguration]:
    """Inside a `with`, a `server_configuration` that has poke-env play `gen3ou` on the engine.

    It listens on a free loopback port, for those who have the configuration. A Team's names must be
    Gen 3's, but it need not be legal. `seed` gives the dice of the first battle, the second, and so
    on.
    """
    lobby, path = _Lobby(checks.seed(seed)), f"/{secrets.token_hex(32)}"

    def admit(connection: ServerConnection, request: Request) -> Response | None:
        if hmac.compare_digest(request.path.encode(errors="replace"), path.encode()):
            return None
        return connection.respond(HTTPStatus.FORBIDDEN, "")

    async def listen() -> Server:
        return await serve(
            lobby.attend,
            "127.0.0.1",
            0,
            process_request=admit,
            compression=None,
            ping_interval=None,
            logger=_LOGGER,
        )

    async def close(server: Server) -> None:
        lobby.close()
        await asyncio.sleep(_PARTING_SECONDS)
        server.close()
        await server.wait_closed()

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    server = asyncio.run_coroutine_threadsafe(listen(), loop).result()
    try:
        port = next(iter(server.sockets)).getsockname()[1]
        yield ServerConfiguration(f"ws://127.0.0.1:{port}{path}", _NO_LOGIN)
    finally:
        asyncio.run_coroutine_threadsafe(close(server), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
