"""What tokens cost, for the services that do not say."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from crucible.errors import InputError
from crucible.models.model import Request, is_amount
from crucible.models.redaction import excerpt
from crucible.util.files import data_dir

_BUILT_IN = Path(__file__).with_name("prices.toml")
# Both err high: English runs to about four bytes a token, and a service adds words of its own.
_BYTES_A_TOKEN = 2
_ADDED_TOKENS = 500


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
    return {**_read(_BUILT_IN), **_read(own_prices())}.get(name)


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
