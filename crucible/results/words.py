"""Figures as words, and the parts of a paste."""

from collections.abc import Callable


def percent(rate: float, places: int = 1) -> str:
    return f"{rate:.{places}%}"


def whole_percent(rate: float) -> str:
    return percent(rate, 0)


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}".replace("-0.0", "+0.0")


def number(value: float, places: int = 0) -> str:
    return f"{value:,}" if isinstance(value, int) and not places else f"{value:,.{places}f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shown(value: float | None, form: str, otherwise: str = "-") -> str:
    """A figure that may be unknown, as a cell of a table."""
    return otherwise if value is None else form.format(value)


def with_interval(
    estimate: tuple[float, float, float], said: Callable[[float], str] = percent, unit: str = ""
) -> str:
    """Such as "57.0% (55.0% to 59.0%)", or "+3.1 points (-1.2 to +7.4)"."""
    value, low, high = map(said, estimate)
    return f"{value} {unit} ({low} to {high})" if unit else f"{value} ({low} to {high})"


def interval(low: float, high: float, said: Callable[[float], str] = percent) -> str:
    """Such as "95% interval 55.0% to 59.0%"."""
    return f"95% interval {said(low)} to {said(high)}"


def interval_cell(low: float, high: float, said: Callable[[float], str] = percent) -> str:
    """Padded, so that the intervals in a column line up."""
    top = said(high).replace("100.0%", "100%")
    return f"{said(low)} to {top:>5}"


def sets_in(paste: str) -> list[str]:
    """The text of each set."""
    return paste.strip().split("\n\n")


def members_in(paste: str) -> list[str]:
    """How the paste names each of its Pokémon."""
    return [text.partition("\n")[0].partition(" @ ")[0] for text in sets_in(paste)]
