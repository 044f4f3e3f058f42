"""What the built-in Models share: where a request goes, with which key, and what went wrong."""

import json
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Annotated, Any, ClassVar, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from crucible import defaults
from crucible.errors import UsageError
from crucible.models import failures
from crucible.models.budget import price_of
from crucible.models.failures import MAYBE_BILLED, UNBILLED, BadKeyError, CallError, NoKeyError
from crucible.models.model import DEFAULT_MAX_TOKENS, MAX_TOKENS, Reply, Request, is_amount
from crucible.models.redaction import excerpt
from crucible.stats.rates import total

OTHER_KEY = "CRUCIBLE_API_KEY"

EFFORTS = ("low", "medium", "high", "xhigh", "max")
DEFAULT_TIMEOUT = 600.0


CONNECT_TIMEOUT = 10.0
# The SDKs want some key, and would otherwise look for the vendor's.
NO_KEY = "none"

Tokens = Annotated[int, Field(ge=0, lt=10**12)]
Body = TypeVar("Body", bound=BaseModel)

_Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@dataclass(frozen=True)
class Vendor:
    url: str
    url_variable: str
    key_variables: tuple[str, ...]


ANTHROPIC = Vendor(
    "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
)
OPENAI = Vendor("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",))
OPENROUTER = Vendor("https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL", ("OPENROUTER_API_KEY",))


@dataclass(frozen=True)
class Endpoint:
    """A `foreign` one is a server that the user named. It gets nothing meant for the vendor."""

    url: str
    key_variables: tuple[str, ...]
    foreign: bool

    @property
    def key_variable(self) -> str:
        return next((name for name in self.key_variables if setting(name)), self.key_variables[0])

    def key(self, model: str) -> str | None:
        """Read when needed and never kept, so that no repr or pickle holds it."""
        key = setting(self.key_variable)
        if not key and not self.foreign:
            raise NoKeyError(f"{model} needs a key. Set {self.key_variable}.")
        # The HTTP library would quote the whole header in its complaint.
        if not (key.isascii() and key.isprintable()):
            raise BadKeyError(f"{self.key_variable} has a character that no key has. Set it again.")
        return key or None


def endpoint(vendor: Vendor, base_url: str | None = None) -> Endpoint:
    if base_url is None:
        url = checked_url(setting(vendor.url_variable) or vendor.url, vendor.url_variable)
        return Endpoint(url, vendor.key_variables, foreign=False)
    url = checked_url(base_url, "The base URL")
    if vendor is ANTHROPIC:
        url = url.removesuffix("/v1")  # The SDK adds it.
    if url == vendor.url:
        return Endpoint(url, vendor.key_variables, foreign=False)
    return Endpoint(url, (OTHER_KEY,), foreign=True)


def setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def header_names(variable: str) -> list[str]:
    """The headers that an SDK adds from `variable`, whichever server it talks to."""
    lines = os.environ.get(variable, "").split("\n")
    return [line.partition(":")[0].strip() for line in lines if ":" in line]


def checked_url(url: object, what: str) -> str:
    """No message repeats the address, since it may hold a password."""
    if not isinstance(url, str) or not _is_web_address(url):
        raise UsageError(f"{what} must be an address such as http://127.0.0.1:8080/v1.")
    if any(mark in url for mark in "@?#"):
        raise UsageError(
            f"{what} cannot have a password or a query, since addresses are logged. "
            f"A key for the base URL goes in {OTHER_KEY}."
        )
    return url.rstrip("/")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return well_formed and url.isascii() and url.isprintable() and " " not in url


class Client(ABC):
    """A Model behind a service. It raises only ModelErrors, and leaves retries to the Asker."""

    reports_cost = False

    def __init__(self, provider: str, model_id: str, effort: str | None, address: str) -> None:
        self.name = f"{provider}:{model_id}"
        self.model_id = model_id
        self.effort = effort
        self.identity = (provider, model_id, address, effort)
        self.price = price_of(self.name)
        self.timeout = timeout()

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @abstractmethod
    def require_key(self) -> None: ...

    @abstractmethod
    def ask(self, request: Request) -> Reply: ...


def max_tokens_of(model: object) -> int:
    return MAX_TOKENS[model.effort] if isinstance(model, Client) else DEFAULT_MAX_TOKENS


def timeout() -> float:
    text = setting("CRUCIBLE_MODEL_TIMEOUT")
    try:
        seconds = float(text or DEFAULT_TIMEOUT)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise UsageError(
            f"CRUCIBLE_MODEL_TIMEOUT must be seconds, above 0 and up to 86400, not {text!r:.40}."
        )
    return seconds


class WebClient(Client):
    # The parts of a request that some models reject, and the words with which they do it.
    optional: ClassVar[dict[str, tuple[str, ...]]]

    def __init__(
        self, provider: str, model_id: str, effort: str | None, endpoint: Endpoint
    ) -> None:
        super().__init__(provider, model_id, effort, endpoint.url)
        self.endpoint = endpoint
        self.errors = ErrorReader(self.name, endpoint, self.timeout)
        self._left_out = frozenset(["effort"] if effort is None else [])

    def require_key(self) -> None:
        self.endpoint.key(self.name)

    def ask(self, request: Request) -> Reply:
        while True:
            left_out = self._left_out
            try:
                return self._exchange(request, left_out)
            except failures.RejectedError as error:
                part = self._rejected_part(error, left_out)
                if part is None:
                    raise
                self._left_out = self._left_out | left_out | {part}

    @abstractmethod
    def _exchange(self, request: Request, left_out: frozenset[str]) -> Reply: ...

    def _rejected_part(self, error: failures.RejectedError, left_out: frozenset[str]) -> str | None:
        if error.usage != UNBILLED:
            return None
        for part, signs in self.optional.items():
            # An effort that the user chose is never dropped quietly.
            chosen = part == "effort" and self.effort != defaults.EFFORT
            named = any(sign in error.words.lower() for sign in signs)
            if named and not chosen and part not in left_out:
                return part
        return None

    def _post(self, sdk: ModuleType, send: Callable[[], bytes], shape: type[Body]) -> Body:
        """Raises outside the handlers, as the errors that they catch may quote the key."""
        try:
            content = send()
        except sdk.APIStatusError as error:
            failure = self.errors.in_status(error.response)
        except sdk.APIConnectionError as error:
            failure = self.errors.in_connection(error.__cause__)
        else:
            try:
                return shape.model_validate_json(content)
            except ValidationError:
                failure = self.errors.no_reply(content)
        raise failure


@dataclass(frozen=True)
class ErrorReader:
    """Names what went wrong with a request."""

    name: str
    endpoint: Endpoint
    timeout: float

    def no_reply(self, content: bytes) -> CallError:
        return failures.ServiceError(
            f"{self.endpoint.url} sent something that is no reply of {self.name}: "
            f'"{excerpt(content.decode(errors="replace"), 100)}". Check the address.',
            usage=MAYBE_BILLED,
        )

    def in_body(
        self, status: int, error: object, usage: Reply, retry_after: float | None = None
    ) -> CallError:
        """`error` is the "error" of a body, which servers fill in many ways."""
        fields = error if isinstance(error, dict) else {}
        metadata = fields.get("metadata")
        details = metadata if isinstance(metadata, dict) else {}
        code = fields.get("code")
        if status == 200:
            status = code if isinstance(code, int) and 400 <= code < 600 else 500
        words = [fields.get("message") or error, details.get("raw")]
        return failures.from_status(
            self.name,
            status,
            " ".join(str(part) for part in words if part),
            kind=f"{fields.get('type')} {code} {details.get('error_type')} "
            f"{fields.get('error_code')} {fields.get('details')}",
            key=self.endpoint.key_variable,
            usage=usage,
            retry_after=retry_after,
        )

    def in_status(self, response: Any) -> CallError:
        try:
            body = json.loads(response.content)
        except (ValueError, RecursionError):
            body = response.text
        error = body.get("error", body) if isinstance(body, dict) else body
        wait = _seconds(response.headers.get("retry-after", ""))
        if (milliseconds := _seconds(response.headers.get("retry-after-ms", ""))) is not None:
            wait = milliseconds / 1000
        return self.in_body(response.status_code, error, UNBILLED, wait)

    def in_connection(self, cause: BaseException | None) -> CallError:
        kind = type(cause).__name__
        sent = kind not in ("ConnectError", "ConnectTimeout", "ProxyError")
        if sent and kind.endswith("Timeout"):
            return failures.timed_out(self.name, self.timeout)
        failure = failures.UnreachableError(
            f"Cannot reach {self.name} at {self.endpoint.url}: "
            f"{excerpt(str(cause) or kind).rstrip('.')}. Check the address and the network.",
            usage=MAYBE_BILLED if sent else UNBILLED,
        )
        # A server that the user named is more likely mistyped than down for a moment.
        failure.transient = sent or not self.endpoint.foreign
        return failure


def with_schema(request: Request) -> str:
    """The instructions, for a server that may ignore the schema or not show it to the model."""
    schema = json.dumps(request.schema, separators=(",", ":"))
    return f"{request.instructions}\n\nReply with one JSON object that fits this schema:\n{schema}"


def _seconds(text: str) -> float | None:
    try:
        seconds = float(text)
    except ValueError:  # Absent, or a date.
        return None
    return seconds if is_amount(seconds) else None


class _CostDetails(BaseModel):
    upstream_inference_cost: _Dollars | None = None


class ReportedCost(BaseModel):
    """The part of a reply's usage in which OpenRouter says what it cost."""

    cost: Any = None
    is_byok: bool | None = None
    cost_details: _CostDetails | None = None

    def dollars(self) -> float | None:
        """With the user's own provider key, `cost` is only OpenRouter's fee."""
        upstream = self.cost_details.upstream_inference_cost if self.cost_details else None
        return total([float(self.cost), upstream if self.is_byok else 0])
