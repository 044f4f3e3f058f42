"""Our own Pilots, by name. To add one, write its Chooser and list it in `_NAMED`."""

import importlib.util
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, Final

from crucible.dex.view import Chooser, View
from crucible.errors import UsageError
from crucible.pilots.net import chooser as net
from crucible.pilots.net.network import Network
from crucible.pilots.rules import chooser as rules
from crucible.pilots.rules.weights import TUNED, V1, Weights
from crucible.pilots.search import lookahead

FEWEST_STEPS: Final = 10
MOST_STEPS: Final = 100_000

_SEARCH_WITH_STEPS: Final = re.compile(r"search:\s*([-+]?[0-9][0-9,_]{0,20})")


@dataclass(frozen=True, kw_only=True, eq=False)
class ViewPilot:
    """A Pilot that is a function of a View, as an arena seats it."""

    name: str
    version: int
    chooser: Callable[[View], Chooser]  # For one side of one battle.
    seconds: float  # Roughly what one side of a battle takes to think.
    reads_chronicle: bool = False
    # For a Pilot that thinks faster about many battles at once: an action for each of its Choosers.
    choose_all: Callable[[Iterable[Any]], list[int]] | None = None

    @property
    def is_slow(self) -> bool:
        """Whether it plays hundreds of battles a minute, and not thousands."""
        return self.seconds > 0.01


def net_with(network: Network | None = None, temperature: float = net.TEMPERATURE) -> ViewPilot:
    """With no `network`, it has the one that is shipped."""
    return ViewPilot(
        name="net",
        version=net.VERSION,
        chooser=partial(net.Net, network=network, temperature=temperature),
        seconds=0.006,
        reads_chronicle=True,
        choose_all=net.choose_all,
    )


def rules_with(weights: Weights, name: str = "rules", version: int = rules.VERSION) -> ViewPilot:
    chooser = partial(rules.Rules, weights=weights)
    return ViewPilot(name=name, version=version, chooser=chooser, seconds=0.0007)


def search_with(steps: object) -> ViewPilot:
    if not (isinstance(steps, Integral) and FEWEST_STEPS <= int(steps) <= MOST_STEPS):
        raise UsageError(
            f"The steps of search must be a whole number from {FEWEST_STEPS} to {MOST_STEPS:,}, "
            f"not {steps!r}."
        )
    return ViewPilot(
        name="search" if int(steps) == lookahead.DEFAULT_STEPS else f"search:{steps}",
        version=lookahead.VERSION,
        chooser=partial(lookahead.Search, steps=int(steps)),
        seconds=0.15 + 0.01 * int(steps),
        reads_chronicle=True,
    )


NET: Final = net_with()
RULES: Final = rules_with(TUNED)
SEARCH: Final = search_with(lookahead.DEFAULT_STEPS)

_NAMED: Final = {each.name: each for each in (NET, RULES, rules_with(V1, "rules-v1", 2), SEARCH)}
QUICK: Final = [name for name, pilot in _NAMED.items() if not pilot.is_slow]


def pilot_named(name: str) -> ViewPilot | None:
    """None for a name that is not one of ours."""
    if match := _SEARCH_WITH_STEPS.fullmatch(name):
        return search_with(int(re.sub("[,_]", "", match[1])))
    if name.startswith("search:") and not _is_a_users(name):
        raise UsageError(f"{name!r} has no count of steps. Give one, as in search:5000.")
    return _NAMED.get(name)


def seconds_of(name: str) -> float:
    """0 for a Pilot that is not one of ours."""
    pilot = pilot_named(name)
    return pilot.seconds if pilot else 0.0


def _is_a_users(name: str) -> bool:
    """They may have a module of their own called `search`."""
    return name.partition(":")[2].isidentifier() and importlib.util.find_spec("search") is not None
