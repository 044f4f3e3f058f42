"""Telling whether a user's model is the one that answered before."""

import functools
import hashlib
import inspect
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LOADED = "crucible_model_"  # It begins the name of each module that is read from a `file.py:name`.

_DEPTH = 4


def fingerprint(source: object) -> str:
    """It changes with the code, and with the numbers, texts and arrays that the model holds.

    Lists and dicts are left out: they are more often a log of its calls than its settings.
    """
    digest = hashlib.sha256()
    for part in _parts(source, _DEPTH):
        digest.update(part.encode(errors="replace") + b"\0")
    return digest.hexdigest()


def _parts(value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, str | bytes | int | float | os.PathLike | None):
        yield repr(value)
    elif hasattr(value, "tobytes") and not isinstance(value, type):
        yield hashlib.sha256(value.tobytes()).hexdigest()
    elif depth:
        yield _code_of(value) if callable(value) or depth == _DEPTH else ""
        for each in _held_by(value, is_root=depth == _DEPTH):
            yield from _parts(each, depth - 1)


def _held_by(value: Any, *, is_root: bool) -> list[object]:
    if isinstance(value, tuple):
        return [*value]
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.items()]
    if inspect.ismethod(value):
        return [value.__func__, *getattr(value.__self__, "__dict__", {}).items()]
    if inspect.isfunction(value):
        held = inspect.getclosurevars(value)
        return [value.__defaults__, *held.nonlocals.items(), *sorted(held.globals.items())]
    return [*getattr(value, "__dict__", {}).items()] if is_root else []


def _code_of(value: Any) -> str:
    """All of its file, if it was named by that."""
    code = value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
    module = inspect.getmodule(code)
    try:
        if module and module.__name__.startswith(LOADED):
            return Path(module.__file__ or "").read_bytes().hex()
        return inspect.getsource(code)
    except (OSError, TypeError):  # It is built in, or was typed at a prompt.
        compiled = getattr(code, "__code__", None)
        return repr((compiled.co_code, compiled.co_consts, compiled.co_names)) if compiled else ""
