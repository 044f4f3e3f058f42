"""Asking a Decider about a Menu, and telling a wrong answer from a failed request."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from crucible.errors import ModelError
from crucible.models import failures
from crucible.models.budget import Budget
from crucible.models.calling import Caller
from crucible.models.calls import Call
from crucible.models.decider import Decider
from crucible.models.menu import Decision, Menu
from crucible.models.model import Reply
from crucible.models.own_decider import OwnDecider
from crucible.models.redaction import without_keys

HOPELESS_AFTER = 10  # Failed requests in a row.

# The model had its say, and that was no choice.
_NO_CHOICE = (failures.RefusedError, failures.TruncatedError, failures.InvalidReplyError)
# Asking about the next Menu would go no better.
_LASTING = (failures.NoCreditError, failures.BadKeyError, failures.NoKeyError)


@dataclass(frozen=True)
class Ruling:
    """`choice` is what was said, which is an option's name only if `outcome` is "chose"."""

    outcome: Literal["chose", "invalid", "failed"]
    calls: list[Call]
    choice: str = ""
    odds: Mapping[str, float] | None = None
    text: str = ""  # The raw reply, or why there was none.
    is_lasting: bool = False  # Of a failure, as is the next.
    is_empty: bool = False


def consult(decider: Decider, menu: Menu, budget: Budget) -> Ruling:
    """An invalid answer gets no second chance, since that would measure something else."""
    if isinstance(decider, OwnDecider):  # Most are plain functions, which report no cost.
        budget.excuse(decider.name)
    caller = Caller(decider.name, Budget(None) if decider.is_local else budget)
    decisions: list[Decision] = []

    def send() -> Reply:
        decisions.append(decider.decide(menu))
        return decisions[-1].reply

    try:
        text = without_keys(caller.call(send, decider.ceiling(menu)).text)
    except _NO_CHOICE as error:
        return Ruling("invalid", caller.calls, text=without_keys(error.usage.text) or str(error))
    except ModelError as error:
        is_lasting = isinstance(error, (*_LASTING, failures.CostLimitError))
        is_empty = isinstance(error, failures.EmptyError)
        return Ruling("failed", caller.calls, "", None, str(error), is_lasting, is_empty)
    decision = decisions[-1]
    is_offered = any(option.name == decision.choice for option in menu.options)
    outcome: Literal["chose", "invalid"] = "chose" if is_offered else "invalid"
    return Ruling(outcome, caller.calls, without_keys(decision.choice), decision.odds, text)
