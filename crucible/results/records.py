"""The envelope of every result file, and the rows that it is made of. See docs/results.md."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from crucible.version import VERSION

FORMAT_VERSION = 1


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
