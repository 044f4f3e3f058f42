"""Each answer, put on disk as it arrives, so that none is paid for twice."""

import contextlib
import json
import threading
from pathlib import Path

from crucible.bench.records import ReplyRow
from crucible.errors import InputError


class Journal:
    """One model's, with a line of JSON for each reply. The last for a Scenario is what counts."""

    def __init__(self, path: Path, *, resume: bool) -> None:
        self.replies: dict[str, ReplyRow] = {}
        self._path, self._lock = path, threading.Lock()
        self._read(path)
        answered = {name for name, reply in self.replies.items() if reply.outcome != "failed"}
        self.reused = answered if resume else set()

    def add(self, scenario: str, reply: ReplyRow) -> None:
        with self._lock:
            before = self.replies.get(scenario)
            if before and before.outcome == "failed":  # What that cost counts too.
                cost = reply.cost and round(reply.cost + (before.cost or 0), 10)
                unpriced = reply.unpriced_failures + before.unpriced_failures
                update = {"cost": before.cost if cost == 0 else cost, "unpriced_failures": unpriced}
                reply = reply.model_copy(update=update)
            self.replies[scenario] = reply
            self._append(self._path, json.dumps([scenario, reply.model_dump()]))

    def _read(self, path: Path) -> None:
        try:
            lines = path.read_bytes().splitlines()
        except FileNotFoundError:
            return
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        for line in lines:
            with contextlib.suppress(ValueError, TypeError):  # One that a crash cut short.
                scenario, fields = json.loads(line)
                self.replies[scenario] = ReplyRow.model_validate(fields)

    def _append(self, path: Path, line: str) -> None:
        try:
            with path.open("a", encoding="utf-8") as file:
                file.write(f"\n{line}")  # The break comes first, in case the last is unfinished.
        except OSError as error:
            advice = "Make room, and run the same command to go on."
            raise InputError(f"Cannot write {path}: {error.strerror}. {advice}") from error
