"""What the parts of a result file have in common."""

from collections.abc import Iterable, Sequence
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator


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
