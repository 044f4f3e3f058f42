"""The envelope of every result file, and the rows that it is made of. See docs/results.md."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from crucible.util.text import printable
from crucible.version import VERSION

FORMAT_VERSION = 1

_HUGE = 10**18
_ONE = 1 + 1e-9  # A weighted mean of ones can round to just above 1.

Rate = Annotated[float, Field(ge=0, le=_ONE)]
Gain = Annotated[float, Field(ge=-_ONE, le=_ONE)]  # One Rate less another.
Count = Annotated[int, Field(ge=0, le=_HUGE)]
PositiveCount = Annotated[int, Field(gt=0, le=_HUGE)]
Number = Annotated[float, Field(ge=-_HUGE, le=_HUGE)]


class Row(BaseModel):
    # What a later release adds is kept.
    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False)


class Ranged(Row):
    """A row with intervals, each of which is a pair of fields such as `gain_low`, `gain_high`."""

    @model_validator(mode="after")
    def _ends_agree(self) -> Self:
        for name, low in vars(self).items():
            if name.endswith("_low"):
                other = name.replace("_low", "_high")
                high = getattr(self, other)
                if (low is None) != (high is None):
                    raise ValueError(f"{name} and {other} do not fit together")
                if low is not None and low > high:
                    raise ValueError(f"{name} is above {other}")
        return self


class Interval(Ranged):
    """A row with one figure and its interval: `class FoeRow(Interval, of="win_rate")`.

    The ends have the range of that figure, and come straight after it in a file or a table.
    """

    _of: ClassVar[str] = ""
    ci_low: float
    ci_high: float

    def __init_subclass__(cls, of: str = "") -> None:
        super().__init_subclass__()
        cls._of = of or cls._of

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        fields = cls.model_fields
        if cls._of not in fields:
            raise TypeError(f"{cls.__name__} must name one of its fields as of=, for the interval.")
        others = {
            name: field for name, field in fields.items() if name not in Interval.model_fields
        }
        fields.clear()
        for name, field in others.items():
            fields[name] = field
            if name == cls._of:
                fields["ci_low"] = fields["ci_high"] = field
        cls.model_rebuild(force=True)

    @property
    def estimate(self) -> tuple[float, float, float]:
        """The figure, and the ends of its interval."""
        return getattr(self, self._of), self.ci_low, self.ci_high


class Columns(Row):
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
        return {}

    def failures(self) -> list[tuple[str, int]]:
        """Each reason that battles failed for, with their count."""
        return []

    def is_empty(self) -> bool:
        return False

    def is_clean(self) -> bool:
        """Whether all that was asked for was done, and went well."""
        return not self.problems()


def stamp(seed: str) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "crucible_version": VERSION, "seed": seed}
