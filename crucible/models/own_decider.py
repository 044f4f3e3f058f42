"""A user's own function of a Menu, as a Decider."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace

from crucible.models import own
from crucible.models.decider import Decider, normalised
from crucible.models.failures import MAYBE_BILLED, CallError
from crucible.models.fingerprint import fingerprint
from crucible.models.menu import Decision, Menu, Option


class OwnDecider(Decider):
    reports_cost = True

    def __init__(self, source: object, *, name: str | None = None) -> None:
        self._decide: Callable[[Menu], object] = own.method_of(
            source, "decide", "a function of a Menu, or an object with a decide or an ask method"
        )
        self.name = own.name_of(source, name)
        self.identity = (self.name, fingerprint(source))

    def decide(self, menu: Menu) -> Decision:
        its_own = replace(menu, state=deepcopy(menu.state), slots=deepcopy(menu.slots))
        try:
            return _as_decision(self._decide(its_own), menu)
        except (Exception, SystemExit) as error:
            blame = own.blame(f"The model {self.name} failed", error)
        raise CallError(str(blame), usage=MAYBE_BILLED) from blame.__cause__


def _as_decision(answer: object, menu: Menu) -> Decision:
    """Whatever is no choice at all is an invalid one."""
    if isinstance(answer, Decision):
        odds = normalised(answer.odds, menu) if answer.odds else None
        choice = _as_decision(answer.choice, menu).choice
        return Decision(choice, odds=odds, reply=answer.reply)
    if isinstance(answer, Mapping) and (chances := normalised(answer, menu)):
        return Decision(max(chances, key=lambda name: chances[name]), odds=chances)
    return Decision(answer.name if isinstance(answer, Option) else str(answer))
