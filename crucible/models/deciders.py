"""Deciders: what all have in common, the baselines that need no key, and a chat Model as one."""

import math
import random
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Protocol

from pydantic import BaseModel, Field

from crucible.models import failures
from crucible.models.budget import likely_tokens
from crucible.models.client import Client, max_tokens_of
from crucible.models.menu import AND, Decision, Menu, Option, Slot
from crucible.models.model import Answerer, Model, Reply, Request, is_amount
from crucible.models.parsing import MisfitError, parse
from crucible.models.redaction import without_keys
from crucible.pilots.registry import ViewPilot, pilot_named

Choice = Decision | Option | str | Mapping[str, float]
"""What a user's Decider may return. A mapping is odds by name, of which the highest is chosen."""


_FREE = Reply("", input_tokens=0, output_tokens=0, cost=0.0)
_THINKING = threading.Lock()  # The Pilots' memos are not made for threads.


_LIKELY_OUTPUT = 300  # Tokens, with a little thinking.


class Deciding(Protocol):
    def decide(self, menu: Menu, /) -> Choice: ...


DeciderSource = str | Deciding | Answerer | Callable[[Menu], Choice]


class Decider(ABC):
    """`decide` makes one attempt, and raises only ModelErrors. Threads may share a Decider."""

    name: str
    identity: tuple[Any, ...]  # Two Deciders with the same are the same.
    is_local = False  # It is ours, costs nothing, and always gives the same answer.
    reports_cost = False
    effort: str | None = None

    @abstractmethod
    def decide(self, menu: Menu) -> Decision: ...

    def require_key(self) -> None:  # noqa: B027
        """Raises NoKeyError if one is needed and missing."""

    def ceiling(self, menu: Menu) -> float | None:
        """The most that deciding can cost, or None if there is no price to go by."""
        return None

    def likely_cost(self, menu: Menu) -> float | None:
        return None


def normalised(odds: Mapping[str, object], menu: Menu) -> dict[str, float] | None:
    """Odds for the Menu's options that sum to 1, or None if these are no odds."""
    given = {option.name: odds.get(option.name, 0) for option in menu.options}
    if not all(map(is_amount, given.values())):
        return None
    chances = {name: float(chance) for name, chance in given.items()}  # type: ignore[arg-type]
    total = sum(chances.values())
    return {name: each / total for name, each in chances.items()} if 0 < total < math.inf else None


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

    def __init__(self, policy: ViewPilot) -> None:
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
    policy = pilot_named(name)
    return OwnPilot(policy) if policy else None


# There are only these two schemas, because a service compiles each new one that it meets.
class _One(BaseModel):
    choice: int = Field(description="The number of the option.")


class _Two(BaseModel):
    first: int = Field(description="The number of the first Pokémon's option.")
    second: int = Field(description="The number of the second Pokémon's option.")


class _Lenient(BaseModel):
    """A model that writes an option's name has still chosen it."""

    choice: int | str | None = None
    first: int | str | None = None
    second: int | str | None = None


class ChatDecider(Decider):
    def __init__(self, model: Model) -> None:
        assert hasattr(model, "identity")
        self.name, self.identity, self._model = model.name, model.identity, model
        self._price = model.price if isinstance(model, Client) else None
        self.effort = model.effort if isinstance(model, Client) else None
        self.reports_cost = not isinstance(model, Client) or model.reports_cost

    def require_key(self) -> None:
        if isinstance(self._model, Client):
            self._model.require_key()

    def ceiling(self, menu: Menu) -> float | None:
        return self._price.ceiling(self._request(menu)) if self._price else None

    def likely_cost(self, menu: Menu) -> float | None:
        tokens = likely_tokens(menu.instructions + menu.text)
        return self._price.of(tokens, _LIKELY_OUTPUT) if self._price else None

    def decide(self, menu: Menu) -> Decision:
        reply = self._model.ask(self._request(menu))
        reply = replace(reply, text=without_keys(reply.text))
        if not reply.text.strip():
            raise failures.EmptyError(f"{self.name} gave an empty reply.", usage=reply)
        try:
            said = parse(reply.text, _Lenient)
        except MisfitError:
            return Decision("", reply=reply)
        picks = [said.choice] if len(menu.slots) == 1 else [said.first, said.second]
        return Decision(AND.join(map(_picked, menu.slots, picks)), reply=reply)

    def _request(self, menu: Menu) -> Request:
        schema = (_One if len(menu.slots) == 1 else _Two).model_json_schema()
        return Request(menu.instructions, menu.text, schema, max_tokens=max_tokens_of(self._model))


def _picked(slot: Slot, pick: int | str | None) -> str:
    said = str(pick).strip().casefold()
    for number, option in enumerate(slot.options, 1):
        if said in (str(number), option.name.casefold(), f"{number}. {option.name}".casefold()):
            return option.name
    return ""
