"""Anybody's text as text that is safe to show, and a fault in drawing as an error of ours."""

import contextlib
import re
from collections.abc import Iterator

from markupsafe import Markup

from crucible.errors import CrucibleError
from crucible.results import limits
from crucible.util.text import printable
from crucible.util.user_code import describe

# Controls, marks that turn the direction of writing, and what UTF-8 cannot hold.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)


def harmless(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def clipped(value: object) -> object:
    """A text cut to a length that a page can bear. Anything else is left as it is."""
    if isinstance(value, str) and not isinstance(value, Markup) and len(value) > limits.CHARACTERS:
        return value[: limits.CHARACTERS] + "…"
    return value


@contextlib.contextmanager
def reporting_faults() -> Iterator[None]:
    """Loading has checked the figures, so a fault in drawing them is most likely ours."""
    try:
        yield
    except CrucibleError:
        raise
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise CrucibleError(
            f"crucible could not draw this result ({printable(describe(error), 200)}). Unless its "
            "file was edited, that is a bug in crucible: please report it, with the file."
        ) from error
