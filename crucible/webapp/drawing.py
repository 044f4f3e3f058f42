"""A result as the app shows it. Drawing takes a second, so it is kept in the run's folder."""

import contextlib
from pathlib import Path
from typing import Any

from markupsafe import Markup

from crucible.errors import CrucibleError, InputError
from crucible.report.rendering import page_parts
from crucible.results.loading import load
from crucible.results.result import Result
from crucible.util.files import write_atomically
from crucible.webapp.runs import BODY, RESULT

_STAMP = "<!-- drawing 3 -->\n"  # Raise it to have every kept page drawn again.


def draw_into(folder: Path, result: Result[Any]) -> str:
    """Returns its heading."""
    heading, body = page_parts(result)
    write_atomically(folder / BODY, _STAMP + body)
    return heading


def body_in(folder: Path, title: str) -> Markup:
    """One that an earlier release drew is drawn again, if its result can still be read."""
    try:
        body = (folder / BODY).read_text("utf-8")
    except (OSError, UnicodeError):
        body = ""
    if not body.startswith(_STAMP):
        body = _drawn_again(folder) or body
    gone = Markup("<header><h1>{}</h1><p>Its page is no longer in its folder.</p></header>")
    return Markup(body) or gone.format(title)  # All that is in a body was escaped as it was drawn.


def _drawn_again(folder: Path) -> str:
    try:
        body = _STAMP + page_parts(load(folder / RESULT))[1]
    except CrucibleError:
        return ""
    with contextlib.suppress(InputError):
        write_atomically(folder / BODY, body)
    return body
