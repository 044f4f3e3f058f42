"""The keywords that the public functions share. The command line makes its flags from these too.

A function takes a group of them as `**options: Unpack[Group]`, under `@takes_options()`. This
module imports little, since `crucible --help` reads it.
"""

import contextlib
import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeAlias, TypedDict, TypeVar, get_args

from crucible import defaults
from crucible.errors import UsageError
from crucible.run.handle import Progress, RunHandle

if TYPE_CHECKING:
    from distributed import Client

    from crucible.arena.pilots import PilotSource
    from crucible.models.model import ModelSource
    from crucible.results.result import Result

GauntletSource: TypeAlias = "str | os.PathLike[str] | Result[Any]"
"""A Gauntlet's name, a place that holds Teams, or a scouting result or its file."""

_P = ParamSpec("_P")
_R = TypeVar("_R")


class ProgressOptions(TypedDict, total=False):
    progress: Progress | None
    handle: RunHandle | None


class SeedOptions(ProgressOptions, total=False):
    seed: str | int | None


class RunOptions(SeedOptions, total=False):
    concurrency: int | None


class ResumeOptions(RunOptions, total=False):
    resume: bool


class ModelOptions(TypedDict, total=False):
    effort: str | None
    base_url: str | None
    max_cost: float | None


class DeciderOptions(RunOptions, ModelOptions, total=False):
    cache: bool


class ArenaOptions(ResumeOptions, total=False):
    arena: Literal["showdown", "engine"]
    cluster: "str | Client | None"
    move_timeout: float
    pilot_args: Mapping[str, Any] | None


class DuelOptions(ArenaOptions, ModelOptions, total=False):
    pass


class GauntletOptions(ArenaOptions, total=False):
    pilot: "PilotSource | None"
    gauntlet: "GauntletSource | None"


class BudgetOptions(GauntletOptions, total=False):
    max_battles: int | None


class TrialOptions(BudgetOptions, total=False):
    confirm_with: "PilotSource | None"
    confirm_battles: int | None


class AdviceOptions(TrialOptions, DeciderOptions, total=False):
    battles: int | None
    model: "ModelSource | None"
    llm: bool


# Any other is None unless it is given.
DEFAULTS: dict[str, object] = {
    "seed": defaults.SEED,
    "effort": defaults.EFFORT,
    "cache": True,
    "arena": "engine",
    "resume": True,
    "move_timeout": defaults.MOVE_TIMEOUT,
    "pilot": defaults.PILOT,
    "llm": True,
}


def usual_options(names: Iterable[str], **own: object) -> Any:
    return {name: (DEFAULTS | own).get(name) for name in names}


def options_of(function: Callable[..., object]) -> tuple[list[Parameter], dict[str, Any]]:
    """A function's own parameters, and the type of each keyword in the group that it takes."""
    *own, group = inspect.signature(function).parameters.values()
    return own, get_args(group.annotation)[0].__annotations__


def takes_options(**own_defaults: object) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """The function gets every keyword of its group, and its signature lists them."""

    def decorate(function: Callable[_P, _R]) -> Callable[_P, _R]:
        own, types = options_of(function)
        usual = usual_options(types, **own_defaults)
        shared = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=types[name])
            for name, default in usual.items()
        ]
        signature = inspect.signature(function).replace(parameters=[*own, *shared])

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> _R:
            if unknown := sorted(kwargs.keys() - signature.parameters.keys()):
                raise TypeError(
                    f"{function.__name__}() got an unexpected keyword argument {unknown[0]!r}"
                )
            handle = kwargs.get("handle")
            if not isinstance(handle, RunHandle | None):
                raise UsageError(f"handle must be a crucible.RunHandle(), not {handle!r:.40}.")
            with handle._holding() if handle else contextlib.nullcontext():
                return function(*args, **usual | kwargs)

        vars(call)["__signature__"] = signature
        return call

    return decorate
