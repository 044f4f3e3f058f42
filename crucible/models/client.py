"""What the built-in Models share."""

import math
from abc import ABC, abstractmethod

from crucible.errors import UsageError
from crucible.models.endpoints import setting
from crucible.models.model import Reply, Request
from crucible.models.prices import price_of

EFFORTS = ("low", "medium", "high", "xhigh", "max")
DEFAULT_TIMEOUT = 600.0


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
