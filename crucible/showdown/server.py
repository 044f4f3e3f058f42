"""A Showdown server that this process owns, and the commands that it takes."""

import contextlib
import http.client
import json
import os
import secrets
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, Self

from crucible import defaults
from crucible.dex.stats import STAT_IDS, stats_from
from crucible.dex.team import PokemonSet, Team
from crucible.errors import InputError, ShowdownError
from crucible.remedies import Remedy
from crucible.showdown.install import ensure_installed, find_node, install_dir
from crucible.util.files import code_digest, digest, write_atomically
from crucible.util.processes import APART, KILLED

_CONFIG = Path(__file__).with_name("config.js")
_V8_FLAGS = (
    "--no-memory-reducer",  # It runs in idle moments, and throws optimised code away.
    "--heap-growing-percent=50",  # Without the reducer, a heap would swing by hundreds of MB.
)
_START_SECONDS = 120
_COMMAND_SECONDS = 120
_RESTARTS = 2


_KEYS = {
    "nickname": "name",
    "species": "species",
    "item": "item",
    "ability": "ability",
    "nature": "nature",
    "level": "level",
    "happiness": "happiness",
    "gender": "gender",
    "shiny": "shiny",
    "pokeball": "pokeball",
    "hidden_power": "hpType",
    "tera_type": "teraType",
    "gigantamax": "gigantamax",
    "dynamax_level": "dynamaxLevel",
}


@dataclass(frozen=True)
class Ruling:
    """Showdown's word on a Team. With no `problems`, `team` is as Showdown would battle it."""

    team: Team
    problems: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Address:
    """How to reach a running server. It holds the secret, so it is never printed."""

    port: int
    secret: str

    @property
    def websocket_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/showdown/websocket?secret={self.secret}"

    def ask(self, command: str, arguments: object, timeout: float | None = _COMMAND_SECONDS) -> Any:
        """Run one of the commands of `commands.js`. This spares every run the import of httpx2."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=timeout)
        try:
            body = json.dumps(arguments).encode()
            connection.request("POST", f"/{command}?secret={self.secret}", body)
            response = connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise ShowdownError(
                f"The Showdown server stopped answering ({error}). {Remedy.SEE_THE_DOCTOR_IF_AGAIN}"
            ) from error
        finally:
            connection.close()
        if response.status != 200:
            raise ShowdownError(f"Showdown could not {command}: {answer.decode(errors='replace')}")
        return json.loads(answer)


class Server:
    """One single-process server. It starts when it is first needed, and dies with this process."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._is_closed = False

    def start(self) -> None:
        """Begin now, in the background, so that it is ready sooner."""
        with self._starting:
            if self._is_closed:
                raise ShowdownError("The Showdown server has been stopped. Run this again.")
            if self._process is None:
                self._launch()

    def _launch(self) -> None:
        showdown = ensure_installed()
        self._secret = secrets.token_hex(32)
        self._address: Address | None = None
        self._settled = threading.Event()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `close`)
        self._process = subprocess.Popen(
            [find_node(), *_V8_FLAGS, "dist/server/index.js"],
            cwd=showdown,
            env=os.environ
            | {"CRUCIBLE_SHOWDOWN_CONFIG": str(_CONFIG), "CRUCIBLE_SECRET": self._secret},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            **APART,
        )
        self._reader = threading.Thread(
            target=self._read_port, args=[self._process.stdout], daemon=True
        )
        self._reader.start()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def address(self) -> Address:
        """Waits for the server to listen."""
        self.start()
        self._settled.wait(_START_SECONDS)
        if self._address is None:
            raise ShowdownError(
                f"Showdown did not start. Delete {install_dir()} {Remedy.REINSTALL_SHOWDOWN}"
                f"{self._last_words()}"
            )
        return self._address

    @property
    def alive(self) -> bool:
        return not self._is_closed and (self._process is None or self._process.poll() is None)

    @property
    def was_killed(self) -> bool:
        return self._process is not None and self._process.poll() in KILLED

    def formats(self) -> list[str]:
        """The ids of the formats that crucible can play."""
        return list(self._ask("formats", {}))

    def names(self, format: str) -> dict[str, list[str]]:
        """A format's `species`, `moves`, `items`, `abilities` and `natures`."""
        return dict(self._ask("names", {"format": format}))

    def learnset(self, species: str, format: str) -> list[str]:
        return list(self._ask("learnset", {"format": format, "species": species}))

    def validate(self, teams: Sequence[Team], format: str, *, keep: bool = False) -> list[Ruling]:
        """With `keep`, Teams that it has ruled on before need no server at all."""
        sets = [[set_to_json(member) for member in team.members] for team in teams]
        answers = (self._ask_once if keep else self._ask)(
            "validate", {"format": format, "teams": sets}
        )
        return [
            Ruling(team, tuple(answer["problems"]))
            if answer["problems"]
            else Ruling(replace(team, members=tuple(map(set_from_json, answer["sets"]))), ())
            for team, answer in zip(teams, answers, strict=True)
        ]

    def rerun(
        self, teams: tuple[Team, Team], dice: int, steps: Sequence[tuple[int, int]], turn_cap: int
    ) -> Any:
        """Play an engine battle again, for a report from each point of choice."""
        packed = [team.packed for team in teams]
        battle = {"format": defaults.FORMAT, "teams": packed, "dice": str(dice)}
        return self._ask("rerun", battle | {"steps": steps, "turn_cap": turn_cap})

    def _ask_once(self, command: str, arguments: object) -> Any:
        path = install_dir() / "answers" / f"{digest([code_digest(), command, arguments])}.json"
        with contextlib.suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        answer = self._ask(command, arguments)
        with contextlib.suppress(InputError):  # The cache may be read-only.
            write_atomically(path, json.dumps(answer))
        return answer

    def _ask(self, command: str, arguments: object) -> Any:
        """These commands leave no trace, so a server that has died is replaced and asked again."""
        for _ in range(_RESTARTS):
            try:
                return self.address.ask(command, arguments)
            except ShowdownError:
                if self._process is None or self._is_closed:
                    raise
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(1)
                if self.alive:
                    raise
            self._end()
            self._reader.join()
            self._process = None
        return self.address.ask(command, arguments)

    def close(self) -> None:
        self._is_closed = True
        self._end()

    def _end(self) -> None:
        with self._starting:
            if self._process is not None:
                self._process.kill()
                self._process.wait()
                assert self._process.stdin is not None
                self._process.stdin.close()
                self._stderr.close()

    def _read_port(self, lines: IO[bytes]) -> None:
        """Reads to the end, so that the server never blocks on a full pipe."""
        with lines:
            for line in lines:
                if line.startswith(b"crucible-port "):
                    self._address = Address(int(line.split()[1]), self._secret)
                    self._settled.set()
        self._settled.set()

    def _last_words(self) -> str:
        if self._stderr.closed:
            return ""
        self._stderr.seek(0)
        lines = self._stderr.read().decode(errors="replace").splitlines()
        return next((f" It said: {line.strip()}" for line in lines if "Error" in line), "")


def set_to_json(member: PokemonSet) -> dict[str, Any]:
    return {key: getattr(member, field) for field, key in _KEYS.items()} | {
        "moves": list(member.moves),
        "evs": dict(zip(STAT_IDS, member.evs, strict=True)),
        "ivs": dict(zip(STAT_IDS, member.ivs, strict=True)),
    }


def set_from_json(row: dict[str, Any]) -> PokemonSet:
    fields = {field: row[key] for field, key in _KEYS.items() if row.get(key) is not None}
    if row["species"].startswith(fields.get("nickname") or "?"):
        del fields["nickname"]  # Showdown names a set after its species when it has no nickname.
    return PokemonSet(
        moves=tuple(row["moves"]),
        evs=stats_from(row.get("evs") or {}, 0),
        ivs=stats_from(row.get("ivs") or {}, 31),
        **fields,
    )
