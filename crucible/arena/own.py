"""Our own Pilots, by name."""

import importlib.util
import re
from typing import Final

from crucible.errors import UsageError
from crucible.pilot import rules
from crucible.pilot.weights import JUDGED
from crucible.search import lookahead
from crucible.search.policy import Policy, require_steps

RULES: Final = "rules"
EARLIER_RULES: Final = "rules-v1"
SEARCH: Final = "search"

_SEARCH_WITH_STEPS: Final = re.compile(r"search:\s*([-+]?[0-9][0-9,_]{0,20})")


def policy_named(name: str) -> Policy | None:
    """None for a name that is not one of ours."""
    if name in (RULES, EARLIER_RULES):
        return Policy() if name == RULES else Policy(JUDGED)
    if name == SEARCH:
        return Policy(steps=lookahead.DEFAULT_STEPS)
    if match := _SEARCH_WITH_STEPS.fullmatch(name):
        return Policy(steps=require_steps(int(re.sub("[,_]", "", match[1]))))
    if name.startswith(f"{SEARCH}:") and not _is_a_users(name):
        raise UsageError(f"{name!r} has no count of steps. Give one, as in search:5000.")
    return None


def name_of(policy: Policy) -> str:
    if policy.steps:
        return SEARCH if policy.steps == lookahead.DEFAULT_STEPS else f"{SEARCH}:{policy.steps}"
    return EARLIER_RULES if policy.weights is JUDGED else RULES


def version_of(policy: Policy) -> int:
    return lookahead.VERSION if policy.steps else 1 if policy.weights is JUDGED else rules.VERSION


def cost_of(name: str) -> float:
    """Roughly how many seconds one side of a battle takes to think."""
    policy = policy_named(name)
    return 0.0007 + 0.0012 * policy.steps if policy else 0.0


def _is_a_users(name: str) -> bool:
    """They may have a module of their own called `search`."""
    return name.partition(":")[2].isidentifier() and importlib.util.find_spec(SEARCH) is not None
