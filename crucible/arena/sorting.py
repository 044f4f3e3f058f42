"""Telling a user's Decider from their poke-env Player, which are given in the same forms."""

import contextlib
import inspect
import re
import sys
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any

from crucible.arena.pilots import OFFERED, Pilot
from crucible.arena.showdown import SEATING_SECONDS
from crucible.errors import CrucibleError, PilotError, UsageError
from crucible.util.processes import Child, ChildDiedError, Parent
from crucible.util.user_code import describe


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
