"""A result file can be well formed, and still hold figures that no run would give."""

import contextlib
from collections.abc import Iterator

from crucible.errors import InputError


@contextlib.contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            "The result cannot be drawn, because its figures do not fit together. "
            "If its file was edited, run it again."
        ) from error
