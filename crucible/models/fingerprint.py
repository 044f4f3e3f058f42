"""Telling when a user's own model has changed, so that its kept answers are not used again.

A fingerprint names the file of a model's paid answers, and is sealed into studies. So an edit here
must leave an unchanged model with the fingerprint that it has.
"""

import functools
import hashlib
import inspect
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crucible.arena.bot_code import code_at
from crucible.util.user_code import is_users

LOADED = "crucible_model_"  # It begins the name of each module that is read from a `file.py:name`.

_DEPTH = 4


def fingerprint(model: object) -> str:
    """A hash of the model's code, the numbers, texts and arrays that it holds, and its helpers.

    Lists and dicts are left out: they are more often a log of its calls than its settings.
    """
    code = model.func if isinstance(model, functools.partial) else model
    code = _definition_of(getattr(code, "__self__", code))
    file = _loaded_file(code)
    digest = hashlib.sha256()
    for part in (*_parts(model, _DEPTH), *(_imports_of(file) if file else _helpers_of(code))):
        digest.update(part.encode(errors="replace") + b"\0")
    return digest.hexdigest()


def _parts(value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, str | bytes | int | float | os.PathLike | None):
        yield repr(value)
    elif hasattr(value, "tobytes") and not isinstance(value, type):
        yield hashlib.sha256(value.tobytes()).hexdigest()
    elif depth:
        yield _source_of(_definition_of(value)) if callable(value) or depth == _DEPTH else ""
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


def _imports_of(file: Path) -> list[str]:
    [code] = code_at(str(file))
    return [text.hex() for name, text in code.files if name != file.name]


def _helpers_of(code: object) -> Iterator[str]:
    """The user's functions, classes and modules that its source mentions, and theirs in turn.

    The rest of its file is left out, so that to edit a script's options costs no paid answer.
    """
    seen, waiting = {id(code)}, [code]
    while waiting:
        for each in _mentioned_by(waiting.pop()):
            if id(each) in seen or not _is_users_code(each):
                continue
            seen.add(id(each))
            if inspect.ismodule(each):
                yield from (found.digest for found in code_at(each.__name__))
            else:
                yield _source_of(each)
                waiting.append(each)


def _mentioned_by(code: Any) -> list[object]:
    if inspect.isclass(code):
        return [*code.__bases__, *(each for one in _methods(code) for each in _mentioned_by(one))]
    known = getattr(inspect.unwrap(code), "__globals__", {})
    try:
        words = {*re.findall(r"\w+", inspect.getsource(code))}
    except (OSError, TypeError):  # It was typed at a prompt, and may use anything there.
        words = {*known}
    return [known[word] for word in sorted(words & known.keys())]


def _source_of(code: Any) -> str:
    """For a model that was named as `file.py:name`, the whole of that file."""
    try:
        file = _loaded_file(code)
        return file.read_bytes().hex() if file else inspect.getsource(code)
    except (OSError, TypeError):  # It is built in, or was typed at a prompt or in a notebook.
        if inspect.isclass(code) and _is_users_code(code):
            return "".join(map(_source_of, _methods(code)))
        compiled = getattr(code, "__code__", None)
        return repr((compiled.co_code, compiled.co_consts, compiled.co_names)) if compiled else ""


def _definition_of(value: object) -> Any:
    return value if inspect.isroutine(value) or inspect.isclass(value) else type(value)


def _methods(owner: type) -> list[object]:
    """Without those that `dataclass` wrote."""
    members = (getattr(each, "__func__", each) for each in vars(owner).values())
    functions = (inspect.unwrap(each) for each in members if inspect.isfunction(each))
    return [each for each in functions if "__create_fn__" not in each.__code__.co_qualname]


def _loaded_file(code: object) -> Path | None:
    module = inspect.getmodule(code)
    return Path(module.__file__ or "") if module and module.__name__.startswith(LOADED) else None


def _is_users_code(value: object) -> bool:
    if not (inspect.ismodule(value) or inspect.isfunction(value) or inspect.isclass(value)):
        return False
    module = inspect.getmodule(value)
    file = getattr(module, "__file__", None) or ""
    return is_users(file) or getattr(module, "__name__", "") == "__main__"
