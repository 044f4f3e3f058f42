"""Naming a Pilot in one process and loading it in another, and telling a bot from a Decider."""

import contextlib
import functools
import importlib
import inspect
import pickle
import re
import sys
import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import cloudpickle

from crucible.arena.bot_code import Code, code_at, code_behind, digest_of
from crucible.dex.view import Chooser, View
from crucible.errors import CrucibleError, PilotError, UsageError
from crucible.pilots.registry import SEARCH, ViewPilot, pilot_named, search_with
from crucible.util import user_code
from crucible.util.files import user_path
from crucible.util.processes import Child, ChildDiedError, Parent
from crucible.util.user_code import describe, import_file

PilotSource = str | Callable[..., Any]

OFFERED = ("account_configuration", "server_configuration", "battle_format")  # To a factory.

_FORMS = (
    "A Pilot is net, rules, search, search:STEPS, module:Class or file.py:Class. In a duel it may "
    "also be random, max-damage, or a model such as openai:ID"
)
_ARENA_PLAYER = "crucible.pilots.player:ArenaPlayer"
_SECRET = re.compile("key|token|secret|pass|auth|credential|url", re.IGNORECASE)
_BASELINES = ("RandomPlayer", "MaxBasePowerPlayer", "SimpleHeuristicsPlayer")

SEATING_SECONDS = 300  # To import and build both Players, which may load a model.


@dataclass(frozen=True)
class Pilot:
    """A Pilot that can be sent to a worker. Only our own have a `version`."""

    name: str
    version: int | None
    place: str  # "module:Class" or "file.py:Class", unless it is `pickled`.
    pickled: bytes
    arguments: bytes
    relay: Callable[[View], Chooser] | None = None  # Makes a chooser that asks the parent.
    code: tuple[Code, ...] = ()
    mark: str = ""  # Of its pickles, or of its Decider: it changes when they do.
    folders: tuple[str, ...] = ()  # To import from, before any other.

    @property
    def identity(self) -> tuple[object, ...]:
        return self.name, self.version, [each.digest for each in self.code], self.mark

    def brought_here(self) -> "Pilot":
        """For another machine than the one that named it."""
        roots, place = [each.root_here() for each in self.code], self.place
        where, _, attribute = place.rpartition(":")
        if where.endswith(".py"):
            name = PureWindowsPath(where).name  # That reads either kind of path.
            place = f"{roots[0] / name}:{attribute}"
        return replace(self, place=place, folders=tuple(map(str, roots)))

    @property
    def is_ours(self) -> bool:
        return self.version is not None

    @property
    def is_relay(self) -> bool:
        """Whether a Decider in the parent chooses for it."""
        return self.relay is not None

    @property
    def is_foreign(self) -> bool:
        """Whether it is somebody else's poke-env Player, which has no View."""
        return not (self.is_ours or self.is_relay)

    def load(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        """The class or factory, and its arguments. It runs the user's code: for workers only."""
        where, _, attribute = self.place.rpartition(":")
        sys.path[:0] = self.folders
        if where.endswith(".py"):
            sys.path.insert(0, str(Path(where).parent))  # As `python file.py` does.
        user_code.forget_stale()
        factory = pickle.loads(self.pickled) if self.pickled else _find(where, attribute)
        return factory, pickle.loads(self.arguments)


def pilot_from(source: PilotSource, arguments: Mapping[str, Any] | None = None) -> Pilot:
    if not isinstance(arguments, Mapping | None):
        raise UsageError("A Pilot's arguments are given as a dict, such as {'depth': 3}.")
    arguments = dict(arguments or {})
    if ours := _one_of_ours(source, arguments):
        return Pilot(ours.name, ours.version, _ARENA_PLAYER, b"", _pickle({"pilot": ours.name}))
    shown = ", ".join(f"{key}={_shown(key, value)}" for key, value in arguments.items())
    suffix = f"({shown})" if shown else ""
    given = _pickle(arguments)
    code, mark = code_behind(given), digest_of(given)
    if isinstance(source, str):
        place, name = _place_of(source)
        code = code_at(place.rpartition(":")[0]) + code
        return Pilot(name + suffix, None, place, b"", given, code=code, mark=mark)
    if not callable(source):
        raise UsageError(
            f"A Pilot is a name, a Player class or a function that makes a Player, not a "
            f"{type(source).__name__}. Each worker builds its own, so pass the class itself."
        )
    pickled = _pickle(source)
    code, mark = code_behind(pickled) + code, mark + digest_of(pickled)
    return Pilot(_name_of(source) + suffix, None, "", pickled, given, code=code, mark=mark)


def relay_for(name: str, relay: Callable[[View], Chooser], mark: str) -> Pilot:
    return Pilot(name, None, _ARENA_PLAYER, b"", _pickle({"pilot": relay}), relay, mark=mark)


def _one_of_ours(source: object, arguments: dict[str, Any]) -> ViewPilot | None:
    if isinstance(source, type) and source.__module__ == "crucible.pilots.player":
        source = vars(source)["_our_pilot"].name  # Importing that module would start poke-env.
    if source == SEARCH.name and [*arguments] == ["steps"]:
        return search_with(arguments["steps"])
    ours = pilot_named(source) if isinstance(source, str) else None
    if ours and arguments:
        is_search = ours.name.startswith(SEARCH.name)
        takes = "only steps, as in search:5000," if is_search else "no arguments,"
        raise UsageError(f"The Pilot {source} takes {takes} but was given {[*arguments]}.")
    return ours


def _place_of(text: str) -> tuple[str, str]:
    """Where to find a Pilot, and what to call it: the name has no folder of this machine."""
    where, _, attribute = (f"poke_env:{text}" if text in _BASELINES else text).rpartition(":")
    if not where or not attribute:
        raise UsageError(f"There is no Pilot called {text!r}. {_FORMS}.")
    if not where.endswith(".py"):
        return f"{where}:{attribute}", f"{where}:{attribute}"
    path = user_path(where)
    if not path.is_file():
        raise UsageError(f"There is no file {where!r} to load a Pilot from. {_FORMS}.")
    return f"{path.absolute()}:{attribute}", f"{path.name}:{attribute}"


def _name_of(factory: Callable[..., Any]) -> str:
    if isinstance(factory, functools.partial):
        return _name_of(factory.func)
    return getattr(factory, "__name__", type(factory).__name__)


def _shown(key: str, value: object) -> str:
    """A Pilot's name goes into result files, which people share, so it leaves out secrets."""
    if isinstance(value, str | int | float) and not _SECRET.search(key):
        return f"{value!r:.60}"
    return "…"


def _pickle(value: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise PilotError(
            f"The Pilot cannot be sent to the workers: {error}. Create locks, connections and "
            "open files inside its __init__, not outside it."
        ) from error


def _find(where: str, attribute: str) -> Callable[..., Any]:
    if not where.endswith(".py"):
        module = importlib.import_module(where)
    else:
        module = import_file(Path(where), "crucible_pilot_")
    if not hasattr(module, attribute):
        offered = [name for name, value in vars(module).items() if hasattr(value, "choose_move")]
        players = ", ".join(name for name in offered if name != "Player") or "none"
        raise PilotError(f"{Path(where).name} has no {attribute}. Its Players are: {players}.")
    found: Callable[..., Any] = getattr(module, attribute)
    return found


def is_decider(source: Any, arguments: Collection[str]) -> bool:
    """A function is one if it needs just one argument that a factory would not be given."""
    if hasattr(source, "choose_move"):
        return False
    if hasattr(source, "decide") or hasattr(source, "ask"):
        return True
    needed = [each for each in _required(source) if each.name not in (*OFFERED, *arguments)]
    if len(needed) != 1 or needed[0].kind is inspect.Parameter.KEYWORD_ONLY:
        return False
    if "menu" in str(needed[0]).lower() or not _knows_poke_env(source):
        return True
    raise UsageError(
        f"{source.__name__} could be a function of a Menu, or one that makes a Player. For the "
        f"first, call its parameter menu. For the second, give it the argument {needed[0].name}."
    )


def is_decider_in_file(pilot: Pilot) -> bool:
    """A process of its own looks, since a Player's file is never run in the user's."""
    file, _, attribute = pilot.place.rpartition(":")
    if not file.endswith(".py") or _is_plainly_a_player(Path(file), attribute):
        return False
    with contextlib.closing(Child(__name__)) as child:
        deadline = threading.Timer(SEATING_SECONDS, child.kill)
        deadline.start()
        try:
            return bool(child.ask(pilot))
        except ChildDiedError as error:
            raise PilotError(
                f"{Path(file).name} ended the process that imported it, or took over "
                f"{SEATING_SECONDS} s. Check that Python can import it by itself."
            ) from error
        finally:
            deadline.cancel()


def main(_: str) -> None:
    parent = Parent()
    sys.dont_write_bytecode = True
    sys.path.append(str(Path.cwd()))
    parent.serve(_look_at)


def _look_at(pilot: Pilot) -> bool:
    try:
        return is_decider(*pilot.load())
    except CrucibleError:
        raise
    except (Exception, SystemExit) as error:
        raise PilotError(
            f"The Pilot {pilot.name} cannot be loaded: {describe(error)}. "
            "Check that it imports in this environment."
        ) from error


def _is_plainly_a_player(file: Path, attribute: str) -> bool:
    """This spares most bots an import, which may load a network's weights."""
    heading = rf"^class {re.escape(attribute)}\([\w.]*Player\)"
    with contextlib.suppress(OSError):
        text = file.read_text(encoding="utf-8", errors="replace")
        return "poke_env" in text and re.search(heading, text, re.MULTILINE) is not None
    return False


def _required(source: Any) -> list[inspect.Parameter]:
    if isinstance(source, type):
        return []
    try:
        parameters = inspect.signature(source).parameters.values()
    except (TypeError, ValueError):
        return []
    single = (
        each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    )
    return [each for each in single if each.default is each.empty]


def _knows_poke_env(function: Any) -> bool:
    """Whether its module has poke-env, or a Player, in scope."""
    scope = getattr(function, "__globals__", {})
    classes = (each for each in scope.values() if isinstance(each, type))
    return "poke_env" in scope or any(hasattr(each, "choose_move") for each in classes)
