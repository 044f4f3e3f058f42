"""Results go to stdout, and all else to stderr. Users' text is never read as markup."""

import io
import logging
import shutil
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_UNBOUNDED = 240  # Columns, when a file or a pipe reads the output.


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name need not fit the terminal's encoding.
    # Dask logs tracebacks for what we then report in a line.
    logging.getLogger("distributed.client").disabled = True


def complain(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = shutil.get_terminal_size().columns if is_terminal else _UNBOUNDED
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def _harmless(text: str) -> str:
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)
