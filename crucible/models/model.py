"""What a Model is asked and what it answers, and a scripted one for tests."""

import json
import math
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any, Protocol

from crucible.errors import ModelError, UsageError

# A model's thinking counts against this too.
DEFAULT_MAX_TOKENS = 8000
# By effort. With none, a model may well think hard of its own accord.
MAX_TOKENS = {
    None: 16_000,
    "low": DEFAULT_MAX_TOKENS,
    "medium": 16_000,
    "high": 32_000,
    "xhigh": 64_000,
    "max": 64_000,
}


@dataclass(frozen=True)
class Request:
    """`instructions` is the system prompt, and `schema` the JSON schema of the reply."""

    instructions: str
    prompt: str
    schema: dict[str, Any]
    _: KW_ONLY
    max_tokens: int = DEFAULT_MAX_TOKENS


@dataclass(frozen=True)
class Reply:
    """`build` is the exact model that answered, and `cost` is in US dollars. None is unknown."""

    text: str
    _: KW_ONLY
    build: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not isinstance(self.build, str | None):
            raise UsageError("A Reply's text and build must be strings.")
        for name in ("input_tokens", "output_tokens"):
            count = getattr(self, name)
            if count is not None and not (isinstance(count, Integral) and is_amount(count)):
                raise UsageError(f"A Reply's {name} must be a count or None, not {count!r:.40}.")
        if self.cost is not None and not is_amount(self.cost):
            raise UsageError(f"A Reply's cost must be 0 or more, or None, not {self.cost!r:.40}.")


class Model(Protocol):
    """`ask` blocks, and may be called from several threads at once."""

    @property
    def name(self) -> str: ...

    def ask(self, request: Request) -> Reply: ...


ModelOutput = Reply | str | Mapping[str, Any]


class Answerer(Protocol):
    """The least that a user's own object needs."""

    def ask(self, request: Request, /) -> ModelOutput: ...


ModelSource = str | Answerer | Callable[[Request], ModelOutput]


def is_amount(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) < math.inf


def as_reply(answer: object, *, cost: float | None = None) -> Reply:
    """`cost` is for an answer that cannot state its own."""
    if isinstance(answer, Reply):
        return answer
    if isinstance(answer, str):
        return Reply(answer, cost=cost)
    if isinstance(answer, Mapping):
        return Reply(json.dumps(dict(answer)), cost=cost)
    raise TypeError(f"a model must return a Reply, a str or a dict, not {type(answer).__name__}")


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
