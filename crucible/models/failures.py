"""The ways in which asking a Model fails. Each is a ModelError."""

import re
from typing import ClassVar

from crucible.errors import ModelError
from crucible.models.model import Reply
from crucible.models.redaction import excerpt
from crucible.remedies import Remedy

UNBILLED = Reply("", cost=0.0)
MAYBE_BILLED = Reply("")


class NoKeyError(ModelError):
    """There is no credential, so nothing was sent."""


class CostLimitError(ModelError):
    """The next call could pass `max_cost`, so it was not made."""


class CallError(ModelError):
    """A call was made and failed. `usage` is what it used up, and `outcome` names it in a Call."""

    outcome: ClassVar[str] = "failed"

    def __init__(self, message: str, *, usage: Reply = UNBILLED) -> None:
        super().__init__(message)
        self.usage = usage
        self.transient = False
        self.retry_after: float | None = None


class RefusedError(CallError):
    """The model, or a filter in front of it, declined."""

    outcome = "refused"


class TruncatedError(CallError):
    """The reply ran out of tokens."""

    outcome = "truncated"


class InvalidReplyError(CallError):
    """The reply does not fit the schema."""

    outcome = "invalid"


class RateLimitError(CallError):
    """The service wants fewer requests."""


class NoCreditError(CallError):
    """The account cannot pay. Waiting will not help."""


class BadKeyError(CallError):
    """The credential was not accepted."""


class UnreachableError(CallError):
    """There was no connection, or no answer in time."""


class ServiceError(CallError):
    """The service reported an error, perhaps inside a 200, or sent something that is no reply."""


class EmptyError(ServiceError):
    """The reply has no text, for which the service or the model may be to blame."""


class RejectedError(ServiceError):
    """The service does not take the request as it is. `words` are its reason."""

    words = ""


_NO_CREDIT = re.compile(r"insufficient_quota|billing_error|credit balance", re.IGNORECASE)
_CAPPED = re.compile(r"usage limits?|spend_limit|budget limit|key limit", re.IGNORECASE)
_FILTERED = re.compile(r"refusal|content_policy|content_filter|moderation", re.IGNORECASE)


def refused(name: str, words: str | None, usage: Reply) -> RefusedError:
    return RefusedError(
        f"{name} refused to answer{_saying(words)}. Try another model.", usage=usage
    )


def truncated(name: str, max_tokens: int, usage: Reply) -> TruncatedError:
    return TruncatedError(
        f"The reply of {name} was cut off, at {max_tokens:,} tokens or the end of its context. "
        "Try a lower effort, or another model.",
        usage=usage,
    )


def timed_out(name: str, seconds: float) -> UnreachableError:
    return UnreachableError(
        f"{name} did not answer in {seconds:g} seconds. {Remedy.WAIT_LONGER}",
        usage=MAYBE_BILLED,
    )


def broken(name: str, words: str | None, usage: Reply) -> ServiceError:
    return ServiceError(
        f"{name} failed{_saying(words)}. Try again later, or try another model.", usage=usage
    )


def from_status(
    name: str,
    status: int,
    words: str,
    *,
    kind: str,
    key: str,
    usage: Reply = UNBILLED,
    retry_after: float | None = None,
) -> CallError:
    """`kind` is the service's own code for the error, and `key` says which credential to check."""
    said = f"{status}{_saying(words)}"
    error: CallError
    if status == 402 and retry_after is not None:  # OpenRouter's way to say so.
        error = RateLimitError(f"{name} has too much in flight ({said}). Lower the concurrency.")
        error.transient = True
    elif status < 500 and _CAPPED.search(f"{kind} {words}"):
        error = NoCreditError(
            f"{name} has reached a spending cap ({said}). Raise that cap with the service."
        )
    elif status == 402 or _NO_CREDIT.search(f"{kind} {words}"):
        error = NoCreditError(f"{name} has no credit ({said}). Add some to the account.")
    elif status < 500 and _FILTERED.search(f"{kind} {words}" if status == 403 else kind):
        error = refused(name, words, usage)
    elif status in (401, 403):
        error = BadKeyError(f"{name} denied access ({said}). Check {key}.")
    elif status == 429:
        error = RateLimitError(f"{name} is rate limited ({said}). Wait, and run it again.")
        error.transient = True
    elif status in (408, 409) or status >= 500:
        error = ServiceError(f"{name} failed ({said}). Try again later, or try another model.")
        error.transient = True
    else:
        error = RejectedError(
            f"{name} did not take the request ({said}). "
            "Check the model's name, its address and the effort."
        )
        error.words = excerpt(words, 2000)
    error.usage, error.retry_after = usage, retry_after
    return error


def _saying(words: str | None) -> str:
    shown = excerpt(words or "").rstrip(".")
    return f': "{shown}"' if shown else ""
