"""A user's own object or function as a Model or a Decider."""

import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace

from crucible.errors import ModelError, UsageError
from crucible.models.deciders import Decider, normalised
from crucible.models.failures import MAYBE_BILLED, CallError
from crucible.models.fingerprint import LOADED, fingerprint
from crucible.models.menu import Decision, Menu, Option
from crucible.models.model import Reply, Request, as_reply
from crucible.models.redaction import excerpt, redacted
from crucible.util.files import user_path
from crucible.util.text import MAX_NAME
from crucible.util.user_code import import_file, place_of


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
