"""Asking a Decider, with each answer put on disk as it arrives so that none is paid for twice."""

import contextlib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from crucible.league.pilots import PilotWithBag
from crucible.league.setups import VERSION
from crucible.models import cache as replies
from crucible.models.budget import Budget
from crucible.models.calls import billed
from crucible.models.consulting import consult
from crucible.models.decider import Decider
from crucible.models.menu import Menu
from crucible.util.files import digest
from crucible.util.store import Store
from crucible.util.text import printable
from crucible.version import VERSION as RELEASE

_MOST_REPLY = 300  # Characters that are kept.


class Answer(BaseModel):
    """`choice` need not be an option."""

    choice: str
    odds: dict[str, float] | None = None
    reply: str = ""
    build: str | None = None
    seconds: float | None = None
    cost: float | None = 0.0


class RequestFailedError(Exception):
    """A request failed. If it `is_lasting`, the next would too."""

    def __init__(self, reason: str, is_lasting: bool, cost: float) -> None:
        super().__init__(reason)
        self.is_lasting, self.cost = is_lasting, cost


class Asker:
    """For one Decider and one `topic`, such as a run. Threads may share it."""

    def __init__(
        self, name: str, decider: Decider, budget: Budget, topic: object, *, cache: bool
    ) -> None:
        self.name, self.reused = name, 0
        self._decider, self._budget = decider, budget
        self._path: Path | None = None
        self._kept: dict[str, Answer] = {}
        is_slow = isinstance(decider, PilotWithBag) and decider.policy.is_slow
        if is_slow or not decider.is_local:
            key = digest([VERSION, is_slow and RELEASE, decider.identity, topic])
            self._path = replies.folder() / "league" / f"{key}.jsonl"
        for entry in Store(self._path) if self._path and cache else ():
            with contextlib.suppress(ValidationError, TypeError, KeyError):
                self._kept[entry["menu"]] = Answer.model_validate(entry)

    def ask(self, menu: Menu) -> Answer:
        if self._path is None:
            return self._consult(menu)
        key = digest([menu.instructions, menu.text, menu.seed])[:32]
        if key in self._kept:
            self.reused += not self._decider.is_local
            return self._kept[key]
        answer = self._consult(menu)
        Store(self._path).add({"menu": key} | answer.model_dump())
        return answer

    def _consult(self, menu: Menu) -> Answer:
        if self._decider.is_local:
            decision = self._decider.decide(menu)
            return Answer.model_construct(choice=decision.choice, odds=decision.odds)
        ruling = consult(self._decider, menu, self._budget)
        cost, _ = billed(ruling.calls)
        if ruling.outcome == "failed" and not ruling.is_empty:
            raise RequestFailedError(ruling.text, ruling.is_lasting, cost or 0)
        return Answer(
            choice=printable(ruling.choice, _MOST_REPLY),
            odds=dict(ruling.odds) if ruling.odds else None,
            reply=printable(ruling.text or ruling.choice, _MOST_REPLY),
            build=ruling.calls[-1].build,
            seconds=ruling.calls[-1].seconds,
            cost=cost,
        )
