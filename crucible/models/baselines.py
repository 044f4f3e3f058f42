"""The Deciders that need no key."""

import random
import threading

from crucible.models.decider import Decider
from crucible.models.menu import Decision, Menu
from crucible.models.model import Reply
from crucible.pilots.registry import Policy, policy_named

_FREE = Reply("", input_tokens=0, output_tokens=0, cost=0.0)
_THINKING = threading.Lock()  # The Pilots' memos are not made for threads.


class _Baseline(Decider):
    is_local = True

    def __init__(self, name: str, version: int = 1) -> None:
        self.name, self.identity = name, (name, version)

    def ceiling(self, menu: Menu) -> float:
        return 0.0

    def likely_cost(self, menu: Menu) -> float:
        return 0.0


class AtRandom(_Baseline):
    def decide(self, menu: Menu) -> Decision:
        names = [option.name for option in menu.options]
        odds = dict.fromkeys(names, 1 / len(names))
        return Decision(random.Random(menu.seed).choice(names), odds=odds, reply=_FREE)


class MaxDamage(_Baseline):
    """Of equals it takes the first, so on a shuffled Menu it takes any."""

    def decide(self, menu: Menu) -> Decision:
        hardest = max(menu.options, key=lambda option: option.facts.get("damage", 0))
        return Decision(hardest.name, reply=_FREE)


class OwnPilot(_Baseline):
    """It takes the best of the actions that a Menu offers, which must have a Position."""

    def __init__(self, policy: Policy) -> None:
        super().__init__(policy.name, policy.version)
        self.policy = policy

    def decide(self, menu: Menu) -> Decision:
        with _THINKING:
            return Decision(self.choose(menu), reply=_FREE)

    def choose(self, menu: Menu) -> str:
        assert menu._position is not None
        view, names = menu._position
        ranked = self.policy.chooser(view).ranked()
        return next((names[action] for action in ranked if action in names), menu.options[0].name)


SIMPLE: dict[str, type[_Baseline]] = {"random": AtRandom, "max-damage": MaxDamage}


def baseline_named(name: str) -> Decider | None:
    if name in SIMPLE:
        return SIMPLE[name](name)
    policy = policy_named(name)
    return OwnPilot(policy) if policy else None
