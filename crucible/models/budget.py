"""What tokens cost, and keeping a run within its cost limit however many threads and models ask."""

import json
import math
import re
import threading
import tomllib
from dataclasses import dataclass
from pathlib import Path

from crucible.errors import InputError, UsageError
from crucible.models.failures import CostLimitError
from crucible.models.model import Request, is_amount
from crucible.models.redaction import excerpt
from crucible.util.files import data_dir

_HEADROOM = 4  # A call with no price is held at so many times its model's dearest so far.


_BUILT_IN = Path(__file__).with_name("prices.toml")
# Both err high: English runs to about four bytes a token, and a service adds words of its own.
_BYTES_A_TOKEN = 2
_ADDED_TOKENS = 500


class Budget:
    """Each call is announced with `reserve` and closed with `settle`.

    A call's `ceiling` is the most that it can cost, or None if there is no price to go by.
    """

    def __init__(self, limit: float | None) -> None:
        if limit is not None and not is_amount(limit):
            raise UsageError(f"The cost limit must be US dollars, 0 or more, not {limit!r:.40}.")
        self._limit = None if limit is None else float(limit)
        self._spent = 0.0
        self._dearest: dict[str, float] = {}  # By model.
        self._uncounted: set[str] = set()  # Models that have never said what a call cost.
        self._held: list[float | None] = []
        self._is_closed = False
        self._settled = threading.Condition()

    @property
    def left(self) -> float:
        return math.inf if self._limit is None else self._limit - self._spent

    def excuse(self, name: str) -> None:
        """That model's calls are free, until it says otherwise."""
        with self._settled:
            self._dearest.setdefault(name, 0.0)

    def close(self) -> None:
        """No further call is made, not even by a thread that is waiting to."""
        with self._settled:
            self._is_closed = True
            self._settled.notify_all()

    def reserve(self, name: str, ceiling: float | None) -> float | None:
        """Returns what is held for the call. It waits while that hangs on the calls in flight."""
        with self._settled:
            while not (self._is_closed or self._fits(self._hold(name, ceiling))):
                self._settled.wait()
            if self._is_closed:
                raise CostLimitError("The run was stopped.")
            hold = self._hold(name, ceiling)
            if self._limit is not None:
                self._require_room(name, None if ceiling is None else hold, self._limit)
            self._held.append(hold)
            return hold

    def settle(self, name: str, held: float | None, cost: float | None, *, failed: bool) -> None:
        """A call of unknown cost counts as all that was held for it."""
        with self._settled:
            self._held.remove(held)
            if cost:
                self._dearest[name] = max(self._dearest.get(name, 0.0), cost)
            elif cost is None and held is None and not failed:
                self._uncounted.add(name)
            elif cost == 0 and not failed:
                self._dearest.setdefault(name, 0.0)
            self._spent = round(self._spent + ((held or 0) if cost is None else cost), 10)
            self._settled.notify_all()

    def _hold(self, name: str, ceiling: float | None) -> float | None:
        if name not in self._dearest:
            return ceiling
        dearest = self._dearest[name]  # It passes the ceiling when our price is out of date.
        return _HEADROOM * dearest if ceiling is None else max(ceiling, dearest)

    def _fits(self, hold: float | None) -> bool:
        """With nothing to go by, or near the limit, calls go one at a time."""
        if self._limit is None or not self._held:
            return True
        if hold is None or None in self._held:
            return False
        return self._spent + sum(filter(None, self._held)) + hold <= self._limit

    def _require_room(self, name: str, ceiling: float | None, limit: float) -> None:
        if name in self._uncounted:
            raise CostLimitError(
                f"{name} did not say what a call cost, so the limit of ${limit:g} cannot be "
                "kept. Run without a cost limit, or use a model whose cost is known."
            )
        if ceiling is None and self._spent >= limit and self._dearest.get(name) != 0:
            raise CostLimitError(
                f"The cost limit of ${limit:g} is reached: ${self._spent:.4f} is spent, so "
                f"{name} was not asked. Raise the limit to go on."
            )
        if ceiling is not None and self._spent + ceiling > limit:
            raise CostLimitError(
                f"The next call to {name} could cost ${ceiling:.4f}, and ${self._spent:.4f} "
                f"of the ${limit:g} limit is spent. Raise the limit to go on."
            )


def require_keepable(name: str, *, is_priced: bool) -> None:
    """For a model under a cost limit that does not report what it costs."""
    if not is_priced:
        raise UsageError(
            f"The price of {name} is unknown, so a cost limit cannot be kept. Leave the "
            f"limit out, or give its dollars per million tokens in {own_prices()}, "
            f"as in {example_line(name)}"
        )


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens."""

    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return round((input_tokens * self.input + output_tokens * self.output) / 1e6, 10)

    def ceiling(self, request: Request) -> float:
        """The cost of `request` if its reply uses every token allowed."""
        text = request.instructions + request.prompt + json.dumps(request.schema)
        return self.of(ceiling_tokens(text), request.max_tokens)


def ceiling_tokens(text: str) -> float:
    return len(text.encode(errors="replace")) / _BYTES_A_TOKEN + _ADDED_TOKENS


def likely_tokens(text: str) -> float:
    """A Menu is mostly names and numbers, which take more tokens than prose."""
    return len(text) / 3 + _ADDED_TOKENS / 2


def price_of(name: str) -> Price | None:
    """A dated id, such as claude-haiku-4-5-20251001, has its model's."""
    prices = {**_read(_BUILT_IN), **_read(own_prices())}
    return prices.get(name) or prices.get(re.sub(r"[-@]\d{4}-?\d\d-?\d\d$", "", name))


def own_prices() -> Path:
    return data_dir() / "prices.toml"


def example_line(name: str) -> str:
    return f'"{name}" = {{ input = 2, output = 10 }}'


def _read(path: Path) -> dict[str, Price]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise _unreadable(path, str(error)) from error
    for name, row in table.items():
        if not isinstance(row, dict) or set(row) != {"input", "output"}:
            raise _unreadable(path, f"{name} needs an input and an output, and nothing else")
        if not all(map(is_amount, row.values())):
            raise _unreadable(path, f"the prices of {name} must be numbers, 0 or more")
    return {name: Price(**row) for name, row in table.items()}


def _unreadable(path: Path, reason: str) -> InputError:
    return InputError(
        f"Cannot read the prices in {path}: {excerpt(reason)}. "
        f"Each line is like {example_line('openai:ID')}"
    )


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.4f}" if cost else "free"
