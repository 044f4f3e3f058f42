"""Naming a Pilot in one process, and getting hold of it in another."""

import functools
import importlib
import importlib.util
import pickle
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import cloudpickle

from crucible.arena.bot_code import Code, code_at, code_behind, digest_of
from crucible.errors import PilotError, UsageError
from crucible.pilots.registry import SEARCH, Policy, policy_named, search_with
from crucible.util import user_code

PilotSource = str | Callable[..., Any]

OFFERED = ("account_configuration", "server_configuration", "battle_format")  # To a factory.

_FORMS = (
    "A Pilot is net, rules, search, search:STEPS, module:Class or file.py:Class. In a duel it may "
    "also be random, max-damage, or a model such as openai:ID"
)
_SECRET = re.compile("key|token|secret|pass|auth|credential|url", re.IGNORECASE)
_BASELINES = ("RandomPlayer", "MaxBasePowerPlayer", "SimpleHeuristicsPlayer")


@dataclass(frozen=True)
class Pilot:
    """A Pilot that can be sent to a worker. Only our own have a `version`."""

    name: str
    version: int | None
    place: str  # "module:Class" or "file.py:Class", unless it is `pickled`.
    pickled: bytes
    arguments: bytes
    is_relay: bool = False  # A Decider in the parent chooses for it.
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
    if policy := _own_policy(source, arguments):
        place = "crucible.arena.own_player:PolicyPlayer"
        return Pilot(policy.name, policy.version, place, b"", _pickle({"name": policy.name}))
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


def relay_for(name: str, seat: int, mark: str) -> Pilot:
    place = "crucible.arena.own_player:RelayPlayer"
    return Pilot(name, None, place, b"", _pickle({"seat": seat}), is_relay=True, mark=mark)


def _own_policy(source: object, arguments: dict[str, Any]) -> Policy | None:
    if isinstance(source, type) and source.__module__ == "crucible.pilots.player":
        source = vars(source)["_policy"].name  # Importing that module would start poke-env.
    if source == SEARCH.name and [*arguments] == ["steps"]:
        return search_with(arguments["steps"])
    policy = policy_named(source) if isinstance(source, str) else None
    if policy and arguments:
        is_search = policy.name.startswith(SEARCH.name)
        takes = "only steps, as in search:5000," if is_search else "no arguments,"
        raise UsageError(f"The Pilot {source} takes {takes} but was given {[*arguments]}.")
    return policy


def _place_of(text: str) -> tuple[str, str]:
    """Where to find a Pilot, and what to call it: the name has no folder of this machine."""
    where, _, attribute = (f"poke_env:{text}" if text in _BASELINES else text).rpartition(":")
    if not where or not attribute:
        raise UsageError(f"There is no Pilot called {text!r}. {_FORMS}.")
    if not where.endswith(".py"):
        return f"{where}:{attribute}", f"{where}:{attribute}"
    path = Path(where).expanduser()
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
        path = Path(where)
        spec = importlib.util.spec_from_file_location(f"crucible_pilot_{path.stem}", path)
        assert spec is not None
        assert spec.loader is not None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    if not hasattr(module, attribute):
        offered = [name for name, value in vars(module).items() if hasattr(value, "choose_move")]
        players = ", ".join(name for name in offered if name != "Player") or "none"
        raise PilotError(f"{Path(where).name} has no {attribute}. Its Players are: {players}.")
    found: Callable[..., Any] = getattr(module, attribute)
    return found
