"""A Model for tests."""

import threading
from collections.abc import Callable, Iterable, Mapping

from crucible.errors import ModelError, UsageError
from crucible.models.model import ModelOutput, Reply, Request, as_reply

Step = ModelOutput | BaseException | Callable[[Request], ModelOutput]


class ScriptedModel:
    """Gives `replies` in order, and keeps what it was asked in `requests`.

    Each is a dict, a str, a Reply, an exception to raise, or a function of the Request.
    """

    def __init__(self, replies: Iterable[Step], *, name: str = "scripted") -> None:
        if isinstance(replies, str | Mapping) or not isinstance(replies, Iterable):
            raise UsageError("A ScriptedModel takes a list of replies. Put a single one in [ ].")
        self.name = name
        self.requests: list[Request] = []
        self._replies = list(replies)
        self._lock = threading.Lock()

    def ask(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
        if number > len(self._replies):
            raise ModelError(f"{self.name} has no reply for request {number}. Add one to its list.")
        step = self._replies[number - 1]
        if isinstance(step, BaseException):
            raise step
        return as_reply(step(request) if callable(step) else step, cost=0.0)
