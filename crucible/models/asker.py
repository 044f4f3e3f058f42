"""Asks a Model for typed replies: validated, retried, cached, counted and within a cost limit."""

import logging
import threading
from dataclasses import replace
from pathlib import Path
from time import perf_counter, sleep

from crucible.errors import UsageError
from crucible.models import cache
from crucible.models.budget import Budget
from crucible.models.calls import Call, total_cost
from crucible.models.client import Client
from crucible.models.failures import (
    MAYBE_BILLED,
    UNBILLED,
    CallError,
    InvalidReplyError,
    NoKeyError,
)
from crucible.models.model import DEFAULT_MAX_TOKENS, ModelSource, Reply, Request, is_amount
from crucible.models.naming import model_from
from crucible.models.parsing import MisfitError, Parsed, parse, repair
from crucible.models.prices import example_line, own_prices
from crucible.models.redaction import excerpt, without_keys
from crucible.teams.text import MAX_NAME

__all__ = ["Asker", "Call"]

RETRY_WAITS = (1.0, 4.0, 15.0)
LONGEST_WAIT = 60.0

_log = logging.getLogger(__name__)


class Asker:
    """One run's questions to one Model. Threads may share it."""

    def __init__(
        self, model: ModelSource, *, max_cost: float | None = None, cache: bool = True
    ) -> None:
        self.model = model_from(model)
        self._client = self.model if isinstance(self.model, Client) else None
        self._budget = Budget(self.model.name, _checked_limit(max_cost, self._client))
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
    def cost(self) -> float | None:
        """US dollars spent in this run, or None if that is unknown. Cached calls add nothing."""
        return total_cost(call for call in self.calls if not call.cached)

    @property
    def recorded_cost(self) -> float | None:
        """For a result file: what the calls cost when they were first made."""
        return total_cost(self.calls)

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
        max_tokens: int = DEFAULT_MAX_TOKENS,
    ) -> Parsed:
        """`reply_type` is built of records and lists: services take no tuples or free-key maps."""
        schema = reply_type.model_json_schema()
        request = Request(instructions, prompt, schema, max_tokens=max_tokens)
        if not (self._client and self._use_cache):
            return self._ask_afresh(request, reply_type, None)
        path = cache.path_of(self._client.identity, request)
        with self._lock:
            question_lock = self._question_locks.setdefault(path, threading.Lock())
        # Two threads with one question must get one answer, since only one can be kept.
        with question_lock:
            recalled = self._recall(path, reply_type)
            return self._ask_afresh(request, reply_type, path) if recalled is None else recalled

    def _recall(self, path: Path, reply_type: type[Parsed]) -> Parsed | None:
        entry = cache.read(path)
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
            kept = path is not None and cache.write(path, cache.Entry(text=text, calls=calls))
            return parsed
        finally:
            self._note(calls, kept=kept)

    def _until_valid(
        self, request: Request, reply_type: type[Parsed], calls: list[Call]
    ) -> tuple[str, Parsed]:
        for _ in range(2):
            try:
                text = without_keys(self._with_retries(request, calls).text)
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

    def _with_retries(self, request: Request, calls: list[Call]) -> Reply:
        for backoff in RETRY_WAITS:
            try:
                return self._call(request, calls)
            except CallError as error:
                wait = backoff if error.retry_after is None else error.retry_after
                if not error.transient or wait > LONGEST_WAIT:
                    raise
                if error.usage == UNBILLED:
                    calls.pop()
            _log.info("%s is not answering. Trying again in %g s.", self.model.name, wait)
            sleep(wait)
        return self._call(request, calls)

    def _call(self, request: Request, calls: list[Call]) -> Reply:
        price = self._client.price if self._client else None
        ceiling = price.ceiling(request) if price else None
        self._budget.reserve(ceiling)
        usage, outcome, start = MAYBE_BILLED, CallError.outcome, perf_counter()
        try:
            usage, outcome = self.model.ask(request), "ok"
        except CallError as error:
            usage, outcome = error.usage, error.outcome
            raise
        except NoKeyError:
            usage = UNBILLED
            raise
        finally:
            self._budget.settle(ceiling, usage.cost)
            calls.append(_call_of(self.model.name, usage, outcome, perf_counter() - start))
        return usage

    def _note(self, calls: list[Call], *, kept: bool) -> None:
        with self._lock:
            self._calls += calls
            self._all_kept &= kept


def _call_of(name: str, usage: Reply, outcome: str, seconds: float) -> Call:
    """The casts are for a user's numpy numbers, which JSON does not take."""
    return Call(
        model=name,
        build=usage.build and excerpt(usage.build, MAX_NAME),
        input_tokens=None if usage.input_tokens is None else int(usage.input_tokens),
        output_tokens=None if usage.output_tokens is None else int(usage.output_tokens),
        seconds=round(seconds, 3),
        cost=None if usage.cost is None else float(usage.cost),
        outcome=outcome,
    )


def _checked_limit(max_cost: float | None, client: Client | None) -> float | None:
    if max_cost is None:
        return None
    if not is_amount(max_cost):
        raise UsageError(f"The cost limit must be US dollars, 0 or more, not {max_cost!r:.40}.")
    if client and client.price is None and not client.reports_cost:
        raise UsageError(
            f"The price of {client.name} is unknown, so a cost limit cannot be kept. Leave the "
            f"limit out, or give its dollars per million tokens in {own_prices()}, "
            f"as in {example_line(client.name)}"
        )
    return float(max_cost)
