"""Finding the Claims in a result, and checking each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from scripts.common.logbook import Logbook
from scripts.validate.claims.checks import Checks, Json
from scripts.validate.claims.critiques import CRITIQUES, DESIGNS
from scripts.validate.claims.facts import FACTS, span_of
from scripts.validate.claims.plans import PLANS
from scripts.validate.claims.reviews import REVIEWS

CHECKS: dict[str, Checks] = {  # By the kind of result.
    "critique": CRITIQUES,
    "design": DESIGNS,
    "review": REVIEWS,
    "preparation": PLANS,
}

_SPAN = re.compile(r"\b\d+-\d+%")


@dataclass
class Tally:
    results: int = 0
    claims: int = 0
    facts: Counter[str] = field(default_factory=Counter)
    reasoned: list[bool] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def add(self, result: Json, checks: Checks, name: str = "") -> None:
        self.results += 1
        self.reasoned += checks.reasoned(result)
        self.faults += [f"{name}: {fault}" for fault in checks.whole(result)]
        for claim in claims_in(result):
            self.claims += 1
            self.facts.update(fact["kind"] for fact in claim["facts"])
            found = filter(None, _faults(claim, result, checks))
            self.faults += [f'{name}: "{claim["text"]}": {fault}' for fault in found]

    def show(self, book: Logbook) -> None:
        """As rows of a table that has begun."""
        for fault in self.faults:
            book.add(fault)
        book.row("False Claims", f"{len(self.faults):,} of {self.claims:,}", facts=self.facts)
        book.row(
            "Advice that has a reason with a fact in it",
            f"{sum(self.reasoned):,} of {len(self.reasoned):,}",
        )


def claims_in(value: object) -> Iterator[Json]:
    if isinstance(value, dict) and value.keys() >= {"kind", "text", "facts", "about"}:
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from claims_in(each)


def _faults(claim: Json, result: Json, checks: Checks) -> Iterator[str]:
    for fact in claim["facts"]:
        kind = fact["kind"]
        if kind in checks.facts:
            yield checks.facts[kind](fact, result)
        else:
            yield FACTS[kind](fact) if kind in FACTS else f"nothing checks a fact of kind {kind}"
    shown = {span_of(fact) for fact in claim["facts"] if fact.keys() >= {"low", "high", "max_hp"}}
    for span in {*_SPAN.findall(claim["text"])} - shown:
        yield f"no fact gives {span}"
    yield checks.claim(claim, result)
