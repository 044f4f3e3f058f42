"""The one way to ask a Decider: within a budget, and with each answer kept as it arrives."""

import contextlib
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from pydantic import TypeAdapter

from crucible.errors import ModelError
from crucible.models.budget import Budget
from crucible.models.calls import Call, Caller, billed
from crucible.models.deciders import Decider
from crucible.models.failures import (
    BadKeyError,
    CostLimitError,
    EmptyError,
    InvalidReplyError,
    NoCreditError,
    NoKeyError,
    RefusedError,
    TruncatedError,
)
from crucible.models.menu import Decision, Menu
from crucible.models.model import Reply
from crucible.models.own import OwnDecider
from crucible.models.redaction import without_keys
from crucible.stats.rates import total
from crucible.util.files import Store, digest
from crucible.util.notes import note
from crucible.util.text import printable

HOPELESS_AFTER = 10  # Failed requests in a row.

_LONGEST_CHOICE = 300
# The model had its say, and that was no choice.
_NO_CHOICE = (RefusedError, InvalidReplyError)
# Asking about the next Menu would go no better.
_LASTING = (NoCreditError, BadKeyError, NoKeyError, CostLimitError)


@dataclass(frozen=True, kw_only=True, slots=True)
class Answer:
    """`choice` is what was said, which need not be an option. `cost` covers every attempt."""

    outcome: Literal["chose", "invalid", "truncated", "failed"] = "chose"
    choice: str = ""
    odds: dict[str, float] | None = None
    reply: str = ""  # Raw, or why there was none.
    build: str | None = None
    input_tokens: int | None = 0
    output_tokens: int | None = 0
    seconds: float | None = None
    cost: float | None = 0.0
    unpriced_failures: int = 0  # Attempts that failed and may have been billed. `cost` lacks those.
    earlier_failures: int = 0  # Of the same question, in runs that were stopped.
    is_lasting: bool = False  # Of a failure: the next request would fail too.


Upgrade = Callable[[Any], tuple[str, dict[str, Any]]]
"""From an entry of a Store, as any release wrote it, to its key and the fields of its Answer."""

_ANSWER = TypeAdapter(Answer)


class CachedDecider:
    """A Decider and its answers, by the key of their question. Threads may share it.

    With `reuse`, an answer that the `store` has is not asked for again, unless its request failed.
    An empty reply may be the service's doing, so at first it is a failure, unless `is_strict`.
    """

    def __init__(
        self,
        name: str,
        decider: Decider,
        budget: Budget,
        store: Store | None,
        *,
        reuse: bool = True,
        is_strict: bool = False,
        longest_reply: int = 2000,
        upgrade: Upgrade = tuple,
    ) -> None:
        self.name, self.decider = name, decider
        self.answers: dict[str, Answer] = {}
        self.stopped_by: Answer | None = None  # Once there is no hope of another answer.
        self.reused = 0  # Answers that would have had a cost.
        self._budget, self._store, self._lock = budget, store, threading.Lock()
        self._is_strict, self._longest_reply, self._failures_in_a_row = is_strict, longest_reply, 0
        for entry in store or ():
            with contextlib.suppress(ValueError, TypeError, KeyError):
                key, fields = upgrade(entry)
                self.answers[key] = _ANSWER.validate_python(fields)
        self._stale = {
            key for key, each in self.answers.items() if not reuse or each.outcome == "failed"
        }

    def has(self, key: str) -> bool:
        return key in self.answers and key not in self._stale

    def ask(self, menu: Menu, key: str = "", odds_of: Collection[str] | None = None) -> Answer:
        """With no `key` the Menu is its own. `odds_of` names the only odds worth keeping."""
        if self._store is None:
            return self._ask_afresh(menu, None, odds_of)[0]
        key = key or digest([menu.instructions, menu.text, menu.seed])[:32]
        if self.has(key):
            self.reused += not self.decider.is_local
            return self.answers[key]
        before = self.answers.get(key)
        answer, was_sent = self._ask_afresh(menu, before, odds_of)
        with self._lock:
            self._failures_in_a_row = (
                self._failures_in_a_row + 1 if answer.outcome == "failed" else 0
            )
            if answer.is_lasting or self._failures_in_a_row >= HOPELESS_AFTER:
                self.stopped_by = self.stopped_by or answer
            if was_sent:
                self.answers[key] = answer
                (self._stale.add if answer.is_lasting else self._stale.discard)(key)
        if was_sent:
            self._store.add([key, asdict(answer)])
        return answer

    def _ask_afresh(
        self, menu: Menu, before: Answer | None, odds_of: Collection[str] | None
    ) -> tuple[Answer, bool]:
        """With whether a request was made. An invalid answer gets no second chance."""
        if self.decider.is_local:
            decision = self.decider.decide(menu)
            odds = _kept(decision.odds, odds_of)
            answer = Answer(choice=decision.choice, odds=odds) if odds else _plain(decision.choice)
            return answer, True
        if isinstance(self.decider, OwnDecider):  # Most are plain functions, which report no cost.
            self._budget.excuse(self.decider.name)
        caller = Caller(self.decider.name, self._budget)
        answer = self._request(menu, caller, before)
        reply = answer.reply[: self._longest_reply].encode(errors="replace").decode()
        answer = replace(answer, reply=reply, odds=_kept(answer.odds, odds_of))
        return _billed(answer, caller.calls, before), bool(caller.calls)

    def _request(self, menu: Menu, caller: Caller, before: Answer | None) -> Answer:
        decisions: list[Decision] = []

        def send() -> Reply:
            decisions.append(self.decider.decide(menu))
            return decisions[-1].reply

        try:
            text = without_keys(caller.call(send, self.decider.ceiling(menu)).text)
        except TruncatedError as error:
            return Answer(outcome="truncated", reply=without_keys(error.usage.text) or str(error))
        except _NO_CHOICE as error:
            return Answer(outcome="invalid", reply=without_keys(error.usage.text) or str(error))
        except ModelError as error:
            if isinstance(error, EmptyError) and self._is_strict:
                return Answer(outcome="invalid", reply=str(error))
            if isinstance(error, EmptyError) and before and before.reply == str(error):
                return Answer(outcome="invalid")
            return Answer(
                outcome="failed", reply=str(error), is_lasting=isinstance(error, _LASTING)
            )
        choice, odds = decisions[-1].choice, decisions[-1].odds
        return Answer(
            outcome="chose" if any(option.name == choice for option in menu.options) else "invalid",
            choice=printable(without_keys(choice), _LONGEST_CHOICE),
            odds=dict(odds) if odds else None,
            reply=text,
        )


def announce_reuse(answers: int) -> None:
    if answers:
        note(f"{answers:,} answers were kept from before. --no-cache asks afresh.")


@lru_cache(maxsize=1024)
def _plain(choice: str) -> Answer:
    """Shared, since a long duel has millions of answers that are only a choice."""
    return Answer(choice=choice)


def _kept(
    odds: Mapping[str, float] | None, names: Collection[str] | None
) -> dict[str, float] | None:
    if not odds:
        return None
    return {name: odds.get(name, 0.0) for name in (odds if names is None else names)} or None


def _billed(answer: Answer, calls: Sequence[Call], before: Answer | None) -> Answer:
    """What an earlier failure of the same question cost counts too."""
    if not calls:
        return answer
    (cost, unpriced), last, failures = billed(calls), calls[-1], 0
    if before and before.outcome == "failed":
        cost, unpriced = total([cost, before.cost or 0]), unpriced + before.unpriced_failures
        failures = before.earlier_failures + (not before.is_lasting)
    return replace(
        answer,
        build=last.build,
        input_tokens=last.input_tokens,
        output_tokens=last.output_tokens,
        seconds=last.seconds,
        cost=cost,
        unpriced_failures=unpriced,
        earlier_failures=failures,
    )
