"""OpenAI, OpenRouter and any server with their chat API, through the `openai` SDK."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel

from crucible.models import failures
from crucible.models.client import (
    CONNECT_TIMEOUT,
    NO_KEY,
    OPENAI,
    Endpoint,
    ReportedCost,
    Tokens,
    WebClient,
    header_names,
    with_schema,
)
from crucible.models.model import Reply, Request, is_amount
from crucible.util.http import trusted_certificates

if TYPE_CHECKING:
    import openai


class _Usage(ReportedCost):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None
    error: Any = None


class _Completion(BaseModel):
    model: str | None = None
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


class OpenAiApi(WebClient):
    optional: ClassVar = {
        "effort": ("effort", "reasoning", "thinking"),
        "schema": ("response_format", "json_schema", "structured output"),
        "max_tokens": ("max_completion_tokens",),
    }

    def _exchange(self, request: Request, left_out: frozenset[str]) -> Reply:
        key = self.endpoint.key(self.name)
        import openai

        def send() -> bytes:
            chat = _connect(self.endpoint, key, self.timeout).chat
            return chat.completions.with_raw_response.create(
                model=self.model_id,
                messages=[
                    {"role": "system", "content": with_schema(request)},
                    {"role": "user", "content": request.prompt},
                ],
                extra_body=self._options(request, left_out),
            ).http_response.content

        return self._finished(self._post(openai, send, _Completion), request)

    def _options(self, request: Request, left_out: frozenset[str]) -> dict[str, Any]:
        # OpenAI has retired max_tokens, but it is the name that local servers know.
        by_old_name = self.endpoint.foreign and "max_tokens" not in left_out
        options: dict[str, Any] = {
            "max_tokens" if by_old_name else "max_completion_tokens": request.max_tokens
        }
        if "schema" not in left_out:
            options["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": _strict(request.schema)},
            }
        return options if "effort" in left_out else options | self._effort_option()

    def _effort_option(self) -> dict[str, Any]:
        return {"reasoning_effort": self.effort}

    def _finished(self, completion: _Completion, request: Request) -> Reply:
        choice = completion.choices[0] if completion.choices else _Choice()
        usage = completion.usage or _Usage()
        reply = Reply(
            choice.message.content or "",
            build=completion.model,
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
            cost=self._cost(usage),
        )
        if completion.error or choice.error or choice.finish_reason == "error":
            raise self.errors.in_body(200, completion.error or choice.error, reply)
        if not completion.choices:
            raise failures.broken(self.name, "the reply has no choices", reply)
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise failures.refused(self.name, choice.message.refusal, reply)
        if choice.finish_reason == "length":
            raise failures.truncated(self.name, request.max_tokens, reply)
        return reply

    def _cost(self, usage: _Usage) -> float | None:
        if self.price is None or usage.prompt_tokens is None or usage.completion_tokens is None:
            return None
        return self.price.of(usage.prompt_tokens, usage.completion_tokens)


class OpenRouter(OpenAiApi):
    reports_cost = True

    def _effort_option(self) -> dict[str, Any]:
        return {"reasoning": {"effort": self.effort}}

    def _cost(self, usage: _Usage) -> float | None:
        return usage.dollars() if is_amount(usage.cost) else super()._cost(usage)


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    """Strict mode wants every object closed, every field required, and no defaults."""
    if "$ref" in schema:
        schema = {key: schema[key] for key in ("$ref", "$defs") if key in schema}
    strict: dict[str, Any] = {}
    for key, value in schema.items():
        if key in ("properties", "$defs"):
            strict[key] = {name: _strict(part) for name, part in value.items()}
        elif key in ("anyOf", "oneOf", "allOf", "prefixItems"):
            strict["anyOf" if key == "oneOf" else key] = [_strict(part) for part in value]
        elif key == "items":
            strict[key] = _strict(value)
        elif key not in ("default", "discriminator"):
            strict[key] = value
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict


@lru_cache(maxsize=8)
def _connect(endpoint: Endpoint, key: str | None, timeout: float) -> "openai.OpenAI":
    import openai

    headers: dict[str, Any] = {}
    if endpoint.key_variables != OPENAI.key_variables:
        # The SDK fills these from the environment, and they are for OpenAI alone.
        withheld = ["OpenAI-Organization", "OpenAI-Project", *header_names("OPENAI_CUSTOM_HEADERS")]
        headers = {name: openai.omit for name in withheld if name.lower() != "authorization"}
        headers["Authorization"] = f"Bearer {key or NO_KEY}"
    return openai.OpenAI(
        api_key=key or NO_KEY,
        base_url=endpoint.url,
        default_headers=headers,
        timeout=openai.Timeout(timeout, connect=CONNECT_TIMEOUT),
        max_retries=0,
        http_client=openai.DefaultHttpxClient(
            follow_redirects=False, verify=trusted_certificates()
        ),
    )
