"""Asks a Model for typed replies: validated, retried, cached, counted and within a cost limit."""

import hashlib
import json
import threading
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from crucible.errors import InputError
from crucible.models.budget import Budget, require_keepable
from crucible.models.calls import Call, Caller
from crucible.models.client import Client, max_tokens_of
from crucible.models.failures import (
    InvalidReplyError,
)
from crucible.models.model import ModelSource, Request
from crucible.models.parsing import MisfitError, Parsed, parse, repair
from crucible.models.redaction import excerpt, without_keys
from crucible.models.registry import model_from
from crucible.remedies import Remedy
from crucible.util.files import Store, cache_dir
from crucible.util.notes import note

# Raise this when the same Request would be sent differently.
_VERSION = 1


class Asker:
    """One run's questions to one Model. Threads may share it."""

    def __init__(
        self, model: ModelSource, *, max_cost: float | None = None, cache: bool = True
    ) -> None:
        self.model = model_from(model)
        self._client = self.model if isinstance(self.model, Client) else None
        self._price = self._client.price if self._client else None
        self._budget = Budget(max_cost)
        if max_cost is not None and self._client and not self._client.reports_cost:
            require_keepable(self.model.name, is_priced=self._price is not None)
        self._use_cache = cache
        self._calls: list[Call] = []
        self._all_kept = True
        self._lock = threading.Lock()
        self._question_locks: dict[Path, threading.Lock] = {}

    @property
    def calls(self) -> list[Call]:
        """In the order in which their questions ended."""
        with self._lock:
            return list(self._calls)

    @property
    def reproducible(self) -> bool:
        """Whether the cache has the answer to every question so far."""
        return self._all_kept

    def require_key(self) -> None:
        """Raises NoKeyError now. Otherwise `ask` does, at the first question that is not cached."""
        if self._client:
            self._client.require_key()

    def ask(
        self,
        instructions: str,
        prompt: str,
        reply_type: type[Parsed],
        *,
        max_tokens: int | None = None,
    ) -> Parsed:
        """`reply_type` is built of records and lists: services take no tuples or free-key maps."""
        schema = reply_type.model_json_schema()
        request = Request(
            instructions, prompt, schema, max_tokens=max_tokens or max_tokens_of(self.model)
        )
        if not (self._client and self._use_cache):
            return self._ask_afresh(request, reply_type, None)
        path = _cache_path(self._client.identity, request)
        with self._lock:
            question_lock = self._question_locks.setdefault(path, threading.Lock())
        # Two threads with one question must get one answer, since only one can be kept.
        with question_lock:
            recalled = self._recall(path, reply_type)
            return self._ask_afresh(request, reply_type, path) if recalled is None else recalled

    def _recall(self, path: Path, reply_type: type[Parsed]) -> Parsed | None:
        entry = _read(path)
        if entry is None:
            return None
        try:
            parsed = parse(entry.text, reply_type)
        except MisfitError:
            return None
        self._note([replace(call, cached=True) for call in entry.calls], kept=True)
        return parsed

    def _ask_afresh(self, request: Request, reply_type: type[Parsed], path: Path | None) -> Parsed:
        self.require_key()
        calls: list[Call] = []
        kept = False
        try:
            text, parsed = self._until_valid(request, reply_type, calls)
            kept = path is not None and _write(path, CachedReply(text=text, calls=calls))
            return parsed
        finally:
            self._note(calls, kept=kept)

    def _until_valid(
        self, request: Request, reply_type: type[Parsed], calls: list[Call]
    ) -> tuple[str, Parsed]:
        caller = Caller(self.model.name, self._budget, calls)
        for _ in range(2):
            ceiling = self._price.ceiling(request) if self._price else None
            try:
                text = without_keys(caller.call(partial(self.model.ask, request), ceiling).text)
                return text, parse(text, reply_type)
            except InvalidReplyError as error:
                text, problems = without_keys(error.usage.text), str(error)
            except MisfitError as error:
                calls[-1] = replace(calls[-1], outcome=InvalidReplyError.outcome)
                problems = str(error)
            request = repair(request, text, problems)
        raise InvalidReplyError(
            f"{self.model.name} twice gave a reply that cannot be used: {excerpt(problems)}. "
            "Try a stronger model."
        )

    def _note(self, calls: list[Call], *, kept: bool) -> None:
        with self._lock:
            self._calls += calls
            self._all_kept &= kept


class CachedReply(BaseModel, frozen=True):
    """A valid reply, and every call that it took to get it."""

    text: str
    calls: list[Call] = Field(min_length=1)


def cache_folder() -> Path:
    return cache_dir() / "models"


def _cache_path(identity: tuple[str | None, ...], request: Request) -> Path:
    # The keys are not sorted: a model writes the fields in the schema's order.
    question = json.dumps([_VERSION, identity, asdict(request)])
    return cache_folder() / f"{hashlib.sha256(question.encode()).hexdigest()}.json"


def _read(path: Path) -> CachedReply | None:
    try:
        return CachedReply.model_validate([*Store(path)][-1])
    except (IndexError, ValueError):
        return None


def _write(path: Path, entry: CachedReply) -> bool:
    """A reply that is paid for is not lost because it cannot be kept."""
    try:
        Store(path).add(entry.model_dump(mode="json"))
    except InputError:
        note(
            f"Cannot keep the reply in {path.parent}, so a rerun will ask again. "
            f"{Remedy.MOVE_THE_CACHE}"
        )
        return False
    return True
