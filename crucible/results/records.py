"""The envelope of every result file, and the rows that it is made of. See docs/results.md."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from crucible.util.text import printable
from crucible.version import VERSION

FORMAT_VERSION = 1

_HUGE = 10**18
# A key means the same in every kind of result, so its range is by name.
_RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("strength", "win_rate", "score", "accuracy", "confidence"), (0, 1)),
    **dict.fromkeys(("share", "share_low", "share_high", "in_mix"), (0, 1)),
    **dict.fromkeys(("win_chance", "loss"), (0, 1)),
    **dict.fromkeys(("difference", "claimed", "gain"), (-1, 1)),
    **dict.fromkeys(("battles", "turns", "decisions", "battles_run"), (0, math.inf)),
    "battles_won": (0, 5),
}


class Row(BaseModel):
    # What a later release adds is kept.
    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False)


class Table(Row):
    """Rows stored by column: each field is a list, and all are as long."""

    @model_validator(mode="after")
    def _columns_agree(self) -> Self:
        if len({len(getattr(self, name)) for name in type(self).model_fields}) > 1:
            raise ValueError("its columns differ in length")
        return self

    @classmethod
    def of(cls, rows: Iterable[Sequence[object]]) -> Self:
        """From rows whose values are in the order of the fields."""
        listed = list(rows)
        return cls(
            **{name: [row[at] for row in listed] for at, name in enumerate(cls.model_fields)}
        )


class SkippedRow(Row):
    """A file that could not be used."""

    file: str
    reason: str

    @classmethod
    def of(cls, name: str, reason: object) -> Self:
        return cls(file=printable(name, 200), reason=str(reason))


class ShownSetRow(Row):
    """A Pokémon in a replay, with what was seen of it apart from what was inferred."""

    species: str
    seen: list[str]
    inferred: list[str]


class Record(Row):
    format_version: Literal[1]
    kind: str
    crucible_version: str
    seed: str
    reproducible: bool
    notes: list[str]

    def problems(self) -> dict[str, list[str]]:
        """What was left out, by name, with the reasons."""
        raise NotImplementedError

    def is_empty(self) -> bool:
        return False

    def is_clean(self) -> bool:
        """Whether all that was asked for was done, and went well."""
        return not self.problems()


def stamp(seed: str) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "crucible_version": VERSION, "seed": seed}


def impossible_figures(row: Row, path: str = "") -> Iterator[str]:
    """Where a record has a figure that no run could give, and why."""
    fields = vars(row)
    for key, value in fields.items():
        values = value if isinstance(value, list | tuple) else [value]
        if values and isinstance(values[0], Row):
            for place, each in enumerate(values):
                yield from impossible_figures(each, f"{path}{key}.{place}.")
        elif any(isinstance(each, int | float) and abs(each) > _HUGE for each in values):
            yield f"{path}{key}: it is too large"
        elif key in _RANGES:
            least, most = _RANGES[key]
            if any(each is not None and not least <= each <= most for each in values):
                yield f"{path}{key}: it is not from {least:g} to {most:g}"
            low, high = (
                fields.get(f"{key}_{end}", fields.get(f"ci_{end}")) for end in ("low", "high")
            )
            has_interval = key in ("strength", "difference", "gain", "accuracy") or (
                key == "win_rate" and "rating" not in fields
            )
            if (
                has_interval
                and isinstance(low, float)
                and isinstance(high, float)
                and not least <= low <= high <= most
            ):
                yield f"{path}{key}: its interval runs from {low:g} to {high:g}"
    low, high = fields.get("ci_low"), fields.get("ci_high")
    if isinstance(low, float) and isinstance(high, float) and low > high:
        yield f"{path}ci_low: it is above ci_high"
