"""A chat Model as a Decider. It is shown the Menu as text, and answers with numbers."""

from dataclasses import replace

from pydantic import BaseModel, Field

from crucible.models import failures
from crucible.models.client import Client
from crucible.models.decider import Decider
from crucible.models.menu import AND, Decision, Menu, Slot
from crucible.models.model import Model, Request
from crucible.models.own import OwnModel
from crucible.models.parsing import MisfitError, parse
from crucible.models.prices import likely_tokens
from crucible.models.redaction import without_keys

_LIKELY_OUTPUT = 300  # Tokens, with a little thinking.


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
        assert isinstance(model, Client | OwnModel)
        self.name, self.identity, self._model = model.name, model.identity, model
        self._price = model.price if isinstance(model, Client) else None
        self.effort = model.effort if isinstance(model, Client) else None
        self.reports_cost = not isinstance(model, Client) or model.reports_cost

    def require_key(self) -> None:
        if isinstance(self._model, Client):
            self._model.require_key()

    def ceiling(self, menu: Menu) -> float | None:
        return self._price.ceiling(_request(menu)) if self._price else None

    def likely_cost(self, menu: Menu) -> float | None:
        tokens = likely_tokens(menu.instructions + menu.text)
        return self._price.of(tokens, _LIKELY_OUTPUT) if self._price else None

    def decide(self, menu: Menu) -> Decision:
        reply = self._model.ask(_request(menu))
        reply = replace(reply, text=without_keys(reply.text))
        if not reply.text.strip():
            raise failures.EmptyError(f"{self.name} gave an empty reply.", usage=reply)
        try:
            said = parse(reply.text, _Lenient)
        except MisfitError:
            return Decision("", reply=reply)
        picks = [said.choice] if len(menu.slots) == 1 else [said.first, said.second]
        return Decision(AND.join(map(_picked, menu.slots, picks)), reply=reply)


def _request(menu: Menu) -> Request:
    schema = (_One if len(menu.slots) == 1 else _Two).model_json_schema()
    return Request(menu.instructions, menu.text, schema)


def _picked(slot: Slot, pick: int | str | None) -> str:
    said = str(pick).strip().casefold()
    for number, option in enumerate(slot.options, 1):
        if said in (str(number), option.name.casefold(), f"{number}. {option.name}".casefold()):
            return option.name
    return ""
