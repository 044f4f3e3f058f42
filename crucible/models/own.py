"""A user's own object or function as a Model or a Decider, and telling when it has changed."""

import functools
import hashlib
import inspect
import os
import traceback
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from crucible.arena.bot_code import code_at
from crucible.errors import ModelError, UsageError
from crucible.models.deciders import Decider, normalised
from crucible.models.failures import MAYBE_BILLED, CallError
from crucible.models.menu import Decision, Menu, Option
from crucible.models.model import Reply, Request, as_reply
from crucible.models.redaction import excerpt, redacted
from crucible.util.files import user_path
from crucible.util.text import MAX_NAME
from crucible.util.user_code import import_file, is_users, place_of

LOADED = "crucible_model_"  # It begins the name of each module that is read from a `file.py:name`.

_DEPTH = 4


class OwnModel:
    """Whatever the user's code returns becomes a Reply, and whatever it raises a ModelError."""

    def __init__(self, source: object, *, name: str | None = None) -> None:
        self._answer: Callable[[Request], object] = method_of(
            source, "ask", "a function of a Request, or an object with an ask method"
        )
        self.name = name_of(source, name)
        self._source = source

    @property
    def identity(self) -> tuple[str, str]:
        return self.name, fingerprint(self._source)

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def ask(self, request: Request) -> Reply:
        try:
            return as_reply(self._answer(request))
        except (Exception, SystemExit) as error:
            if isinstance(error, ModelError) and not _shows_a_key(error):
                raise
            failure = blame(f"The model {self.name} failed", error)
        raise failure


def method_of(source: object, method: str, forms: str) -> Callable[..., object]:
    if isinstance(source, type):
        raise UsageError(f"{source.__name__} is a class. Pass an instance of it as the model.")
    found = getattr(source, method, source)
    if not callable(found):
        raise UsageError(f"A model is a name, {forms}, not {type(source).__name__}.")
    return found


def name_of(source: object, fallback: str | None) -> str:
    given = getattr(source, "name", None)
    if not (isinstance(given, str) and given.strip()):
        given = fallback or getattr(source, "__name__", type(source).__name__)
    return excerpt(given, MAX_NAME)


def load(file: str, attribute: str) -> tuple[object, str]:
    """With its name. `attribute` is an object, a function, or a class that takes no arguments."""
    path = user_path(file)
    if not path.is_file():
        raise UsageError(f"There is no file {excerpt(file)!r} to load a model from.")
    name = f"{path.name}:{attribute}"
    failure = None
    try:
        found = getattr(import_file(path, LOADED), attribute, None)
        source = found() if isinstance(found, type) else found
    except Exception as error:
        failure = blame(f"The model {excerpt(name)} cannot be loaded", error)
    if failure is not None:
        raise failure
    if source is None:
        raise UsageError(f"{excerpt(path.name)} has no {attribute}. Name a function or a class.")
    return source, name


def blame(what: str, error: BaseException) -> ModelError:
    """The cause is kept for its traceback, unless that would show a key."""
    failure = ModelError(f"{what}: {excerpt(f'{type(error).__name__}: {error}')}{place_of(error)}")
    failure.__cause__ = None if _shows_a_key(error) else error
    return failure


def _shows_a_key(error: BaseException) -> bool:
    text = "".join(traceback.format_exception(error))
    return redacted(text) != text


class OwnDecider(Decider):
    reports_cost = True

    def __init__(self, source: object, *, name: str | None = None) -> None:
        self._decide: Callable[[Menu], object] = method_of(
            source, "decide", "a function of a Menu, or an object with a decide or an ask method"
        )
        self.name = name_of(source, name)
        self.identity = (self.name, fingerprint(source))

    def decide(self, menu: Menu) -> Decision:
        its_own = replace(menu, state=deepcopy(menu.state), slots=deepcopy(menu.slots))
        try:
            return _as_decision(self._decide(its_own), menu)
        except (Exception, SystemExit) as error:
            failure = blame(f"The model {self.name} failed", error)
        raise CallError(str(failure), usage=MAYBE_BILLED) from failure.__cause__


def _as_decision(answer: object, menu: Menu) -> Decision:
    """Whatever is no choice at all is an invalid one."""
    if isinstance(answer, Decision):
        odds = normalised(answer.odds, menu) if answer.odds else None
        choice = _as_decision(answer.choice, menu).choice
        return Decision(choice, odds=odds, reply=answer.reply)
    if isinstance(answer, Mapping) and (chances := normalised(answer, menu)):
        return Decision(max(chances, key=lambda name: chances[name]), odds=chances)
    return Decision(answer.name if isinstance(answer, Option) else str(answer))


def fingerprint(source: object) -> str:
    """It changes with the code, and with the numbers, texts and arrays that the model holds.

    Lists and dicts are left out: they are more often a log of its calls than its settings.
    """
    digest = hashlib.sha256()
    for part in (*_parts(source, _DEPTH), *_other_code(source)):
        digest.update(part.encode(errors="replace") + b"\0")
    return digest.hexdigest()


def _other_code(source: object) -> list[str]:
    """The rest of the user's own code that it may run: files that it imports, and helpers."""
    root = source.func if isinstance(source, functools.partial) else source
    root = getattr(root, "__self__", root)
    root = root if inspect.isroutine(root) or inspect.isclass(root) else type(root)
    module = inspect.getmodule(root)
    if module and module.__name__.startswith(LOADED):
        [code], own = code_at(module.__file__ or ""), Path(module.__file__ or "").name
        return [text.hex() for name, text in code.files if name != own]
    reached, waiting, found = list[object]([root]), list[object]([root]), []
    while waiting:
        for each in _named_by(waiting.pop()):
            if not any(each is other for other in reached) and _is_users_code(each):
                reached.append(each)
                if inspect.ismodule(each):
                    found += [code.digest for code in code_at(each.__name__)]
                else:
                    found.append(_code_of(each))
                    waiting.append(each)
    return found


def _named_by(code: Any) -> list[object]:
    if inspect.isclass(code):
        methods = filter(
            inspect.isfunction, (getattr(each, "__func__", each) for each in vars(code).values())
        )
        return [*code.__bases__, *(named for each in methods for named in _named_by(each))]
    if not inspect.isfunction(code):
        return []
    names, blocks = set[str](), [code.__code__]
    for block in blocks:  # It grows, by the lambdas and comprehensions within.
        names.update(block.co_names)
        blocks += filter(inspect.iscode, block.co_consts)
    return [code.__globals__[name] for name in sorted(names & code.__globals__.keys())]


def _is_users_code(value: object) -> bool:
    if not (inspect.ismodule(value) or inspect.isfunction(value) or inspect.isclass(value)):
        return False
    module = inspect.getmodule(value)
    file = getattr(module, "__file__", None) or ""
    return is_users(file) or getattr(module, "__name__", "") == "__main__"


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
