"""A user's own object or function, as a Model."""

import importlib.util
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from crucible.errors import ModelError, UsageError
from crucible.models.fingerprint import LOADED, fingerprint
from crucible.models.model import Reply, Request, as_reply
from crucible.models.redaction import excerpt, redacted
from crucible.util.text import MAX_NAME
from crucible.util.user_code import place_of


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
    path = Path(file).expanduser()
    if not path.is_file():
        raise UsageError(f"There is no file {excerpt(file)!r} to load a model from.")
    name = f"{path.name}:{attribute}"
    spec = importlib.util.spec_from_file_location(LOADED + path.stem, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    failure = None
    try:
        spec.loader.exec_module(module)
        found = getattr(module, attribute, None)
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
