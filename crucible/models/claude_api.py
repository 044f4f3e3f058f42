"""Anthropic's Messages API, through the `anthropic` SDK."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel

from crucible.models import failures
from crucible.models.client import (
    ANTHROPIC,
    CONNECT_TIMEOUT,
    NO_KEY,
    Endpoint,
    Tokens,
    WebClient,
    header_names,
    with_schema,
)
from crucible.models.model import Reply, Request
from crucible.util.http import trusted_certificates

if TYPE_CHECKING:
    import anthropic

# Relative to the price of input.
_CACHE_READ = 0.1
_CACHE_WRITE = 1.25


class _ClaudeUsage(BaseModel):
    input_tokens: Tokens
    output_tokens: Tokens
    cache_read_input_tokens: Tokens | None = None
    cache_creation_input_tokens: Tokens | None = None


class _Block(BaseModel):
    type: str
    text: str = ""


class _StopDetails(BaseModel):
    explanation: str | None = None


class _ClaudeMessage(BaseModel):
    model: str | None = None
    content: list[_Block] | None = None
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None
    usage: _ClaudeUsage | None = None
    error: Any = None


class ClaudeApi(WebClient):
    optional: ClassVar = {"effort": ("effort",)}

    def _exchange(self, request: Request, left_out: frozenset[str]) -> Reply:
        key = self.endpoint.key(self.name)
        import anthropic

        schema = anthropic.transform_schema(request.schema)
        config: Any = {"format": {"type": "json_schema", "schema": schema}}
        if "effort" not in left_out:
            config["effort"] = self.effort
        at_anthropic = self.endpoint.url == ANTHROPIC.url

        def send() -> bytes:
            messages = _connect(self.endpoint, key, self.timeout).messages
            return messages.with_raw_response.create(
                model=self.model_id,
                max_tokens=request.max_tokens,
                system=request.instructions if at_anthropic else with_schema(request),
                messages=[{"role": "user", "content": request.prompt}],
                output_config=config,
            ).http_response.content

        return self._finished(self._post(anthropic, send, _ClaudeMessage), request)

    def _finished(self, message: _ClaudeMessage, request: Request) -> Reply:
        reply = self._reply(message)
        if message.error:
            raise self.errors.in_body(200, message.error, reply)
        match message.stop_reason:
            case "end_turn":
                return reply
            case "refusal":
                words = message.stop_details.explanation if message.stop_details else None
                raise failures.refused(self.name, words, reply)
            case "max_tokens" | "model_context_window_exceeded":
                raise failures.truncated(self.name, request.max_tokens, reply)
            case "schema_enforcement_failed":
                raise failures.InvalidReplyError("it broke the schema", usage=reply)
        raise failures.broken(self.name, f"stop_reason is {message.stop_reason}", reply)

    def _reply(self, message: _ClaudeMessage) -> Reply:
        text = "".join(block.text for block in message.content or [] if block.type == "text")
        usage = message.usage
        if usage is None:
            return Reply(text, build=message.model)
        read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
        billed = usage.input_tokens + read * _CACHE_READ + written * _CACHE_WRITE
        return Reply(
            text,
            build=message.model,
            input_tokens=usage.input_tokens + read + written,
            output_tokens=usage.output_tokens,
            cost=self.price.of(billed, usage.output_tokens) if self.price else None,
        )


@lru_cache(maxsize=8)
def _connect(endpoint: Endpoint, key: str | None, timeout: float) -> "anthropic.Anthropic":
    import anthropic

    withheld = header_names("ANTHROPIC_CUSTOM_HEADERS") if endpoint.foreign else []
    headers: dict[str, Any] = dict.fromkeys(withheld, anthropic.omit)
    if endpoint.foreign:
        headers["Authorization"] = f"Bearer {key or NO_KEY}"
    is_token = endpoint.key_variable == "ANTHROPIC_AUTH_TOKEN"
    return anthropic.Anthropic(
        api_key=None if is_token else key or NO_KEY,
        auth_token=key if is_token else None,
        base_url=endpoint.url,
        default_headers=headers,
        timeout=anthropic.Timeout(timeout, connect=CONNECT_TIMEOUT),
        max_retries=0,  # The SDK would obey a Retry-After of any length.
        http_client=anthropic.DefaultHttpxClient(
            follow_redirects=False, verify=trusted_certificates()
        ),
    )
