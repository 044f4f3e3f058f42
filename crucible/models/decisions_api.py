"""Decision models, which answer a question with odds for each option and write no prose.

Their three routes take the same body. Each active Pokémon is a question of its own, because a
question can have only 255 options, and the pairs of doubles often pass that.
"""

import json
import math
from dataclasses import replace
from typing import Annotated, Any

import httpx2
from pydantic import BaseModel, Field, ValidationError

from crucible.models import client, failures
from crucible.models.budget import ceiling_tokens, likely_tokens, price_of
from crucible.models.client import Endpoint, Vendor, timeout
from crucible.models.deciders import Decider, normalised
from crucible.models.menu import AND, Decision, Menu, Option, in_words
from crucible.models.model import Reply, is_amount
from crucible.models.redaction import without_keys
from crucible.util.http import trusted_certificates

ROUTES = {
    "typesafe": (
        Vendor("https://api.typesafe.ai", "TYPESAFE_BASE_URL", ("TYPESAFE_API_KEY",)),
        "/v1/systemone",
    ),
    "perplexity": (
        Vendor("https://api.perplexity.ai", "PERPLEXITY_BASE_URL", ("PERPLEXITY_API_KEY",)),
        "/v1/decisions",
    ),
    "openrouter-decisions": (
        Vendor("https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL", ("OPENROUTER_API_KEY",)),
        "/alpha/decisions",
    ),
}

_Chance = Annotated[float, Field(ge=0, le=2)]  # They sum only roughly to 1.


class _Answer(BaseModel):
    choice: str | None = None
    probabilities: dict[str, _Chance] | None = None


class _DecisionUsage(client.ReportedCost):
    input_tokens: client.Tokens | None = None
    output_tokens: client.Tokens | None = None


class _Body(BaseModel):
    model: str | None = None
    answers: dict[str, _Answer] | None = None
    usage: _DecisionUsage | None = None
    error: Any = None


class DecisionModel(Decider):
    def __init__(self, provider: str, model_id: str, endpoint: Endpoint) -> None:
        self.name, self.identity = f"{provider}:{model_id}", (provider, model_id, endpoint.url)
        self.reports_cost = provider == "openrouter-decisions"
        self._model_id, self._endpoint, self._price = model_id, endpoint, price_of(self.name)
        self._url = endpoint.url.removesuffix("/v1") + ROUTES[provider][1]
        self._timeout = timeout()
        self._errors = client.ErrorReader(self.name, endpoint, self._timeout)
        self._http = httpx2.Client(
            timeout=httpx2.Timeout(self._timeout, connect=client.CONNECT_TIMEOUT),
            verify=trusted_certificates(),
        )

    def require_key(self) -> None:
        self._endpoint.key(self.name)

    def ceiling(self, menu: Menu) -> float | None:
        text = json.dumps(self._question(menu))
        return self._price.of(ceiling_tokens(text), 0) if self._price else None

    def likely_cost(self, menu: Menu) -> float | None:
        text = json.dumps(self._question(menu))
        return self._price.of(likely_tokens(text), 0) if self._price else None

    def decide(self, menu: Menu) -> Decision:
        content = self._post(self._question(menu))
        try:
            body = _Body.model_validate_json(content)
        except ValidationError:
            raise self._errors.no_reply(content) from None
        reply = self._reply(body, without_keys(content.decode(errors="replace")))
        if body.error:
            raise self._errors.in_body(200, body.error, reply)
        if not body.answers:
            raise failures.broken(self.name, "the reply has no answers", replace(reply, text=""))
        answers = [body.answers.get(key, _Answer()) for key in _keys(menu)]
        choice, odds = AND.join(answer.choice or "" for answer in answers), _odds(menu, answers)
        if odds and choice not in odds and _each_is_offered(menu, answers):  # But they clash.
            choice = max(odds, key=lambda name: odds[name])
        return Decision(choice, odds=odds, reply=reply)

    def _question(self, menu: Menu) -> dict[str, Any]:
        questions = {
            key: {
                "type": "choice",
                "instructions": f"{menu.instructions}\n\nPick the action of {slot.name}.".strip(),
                "criteria": {each.name: in_words(each.facts) or None for each in slot.options},
            }
            for key, slot in zip(_keys(menu), menu.slots, strict=True)
        }
        return {"model": self._model_id, "state": dict(menu.state), "questions": questions}

    def _post(self, question: dict[str, Any]) -> bytes:
        """Raises outside the handler, as the error that it catches may quote the key."""
        headers = {"Authorization": f"Bearer {self._endpoint.key(self.name) or client.NO_KEY}"}
        try:
            response = self._http.post(self._url, json=question, headers=headers)
        except httpx2.HTTPError as error:
            failure = self._errors.in_connection(error)
        else:
            if response.status_code == 200:
                return response.content
            failure = self._errors.in_status(response)
        raise failure

    def _reply(self, body: _Body, text: str) -> Reply:
        usage = body.usage or _DecisionUsage()
        cost = usage.dollars() if is_amount(usage.cost) else None
        if not is_amount(usage.cost) and self._price and usage.input_tokens is not None:
            cost = self._price.of(usage.input_tokens, usage.output_tokens or 0)
        tokens = {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
        return Reply(text, build=body.model, cost=cost, **tokens)


def _keys(menu: Menu) -> list[str]:
    return ["action"] if len(menu.slots) == 1 else ["first", "second"]


def _each_is_offered(menu: Menu, answers: list[_Answer]) -> bool:
    pairs = zip(menu.slots, answers, strict=True)
    return all(any(each.name == answer.choice for each in slot.options) for slot, answer in pairs)


def _odds(menu: Menu, answers: list[_Answer]) -> dict[str, float] | None:
    """A pair's are the product of its parts', among the pairs that can be taken together."""

    def chance(option: Option) -> float:
        parts = zip(option.parts or [option], answers, strict=True)
        return math.prod((answer.probabilities or {}).get(part.name, 0) for part, answer in parts)

    return normalised({option.name: chance(option) for option in menu.options}, menu)
