"""Each answer, put on disk as it arrives, so that none is paid for twice."""

import contextlib
import threading
from pathlib import Path

from crucible.bench.records import ReplyRow
from crucible.util.store import Store


class Journal:
    """One model's, with a line of JSON for each reply. The last for a Scenario is what counts."""

    def __init__(self, path: Path, *, resume: bool) -> None:
        self.replies: dict[str, ReplyRow] = {}
        self._path, self._lock = path, threading.Lock()
        for entry in Store(path):
            with contextlib.suppress(ValueError, TypeError):
                scenario, fields = entry
                self.replies[scenario] = ReplyRow.model_validate(fields)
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
            Store(self._path).add([scenario, reply.model_dump()])
