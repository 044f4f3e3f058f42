"""A long list, a page at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from flask import request

_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Page(Generic[_Row]):
    """`number` counts from 1. `total` is the rows of all the pages."""

    rows: Sequence[_Row]
    number: int
    last: int
    total: int

    @classmethod
    def asked(cls, rows: Sequence[_Row], size: int = 20) -> Self:
        """The nearest to the address's `page`, since a page's last row may have been deleted."""
        last = max(math.ceil(len(rows) / size), 1)
        number = min(max(request.args.get("page", 1, type=int), 1), last)
        return cls(rows[(number - 1) * size : number * size], number, last, len(rows))
