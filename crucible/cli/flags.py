"""Making a command's flags from its function's options, and the arguments that commands share."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from crucible.cli.delivery import keeping_work
from crucible.cli.outputs import Output, output_of, require_safe_out
from crucible.run.keywords import Option, options_in, split_signature
from crucible.run.shared_options import AdviceOptions

Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="Pastes, backups, folders, or pokepast.es or psim.us links. "
        "With none, or -, stdin is read.",
        show_default=False,
    ),
]
Out = Annotated[
    Output,
    typer.Option(metavar="FILE", parser=output_of, help="Where to write the result, as JSON."),
]
Deciders = Annotated[
    list[str],
    typer.Option(
        metavar="NAME",
        help="random, max-damage, net, rules, search, file.py:name, or PROVIDER:ID with "
        "openrouter, anthropic, openai, claude-code, typesafe, perplexity or "
        "openrouter-decisions. Repeatable.",
    ),
]

_INPUTS = ("file", "files", "replay")  # A command's own parameters that name what it reads.
_IN_A_FILE = re.compile(r"(.+\.py):\w+")
_COMMON = AdviceOptions.__annotations__.keys()


def takes_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets a flag for each option in its `**options`, as its function takes them.

    Before it runs, its `out` is checked. If it is stopped, its work is kept.
    """
    own, group = split_signature(command)
    options = options_in(group)
    is_resumable = any(each.name in ("resume", "cache") for each in options)

    def run(**typed: Any) -> None:
        if isinstance(out := typed.get("out"), Output):
            require_safe_out(out, inputs_among(group, typed))
        given = typed | {each.name: _value(each, typed.get(each.name)) for each in options}
        with keeping_work(is_resumable=is_resumable):
            command(**given)

    # Typer reads a signature. In `--help` the command's particular flags then come first.
    particular = [_flag(each) for each in options if each.flag and each.name not in _COMMON]
    common = [_flag(each) for each in reversed(options) if each.flag and each.name in _COMMON]
    parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in own] + particular + common
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run


def inputs_among(group: type, given: Mapping[str, Any]) -> list[str]:
    """The files that a command reads, with those of any Pilot or model given as `file.py:name`."""
    names = [*_INPUTS, *(each.name for each in options_in(group) if each.is_input)]
    code = filter(None, map(_IN_A_FILE.fullmatch, _texts(given.values())))
    return _texts(given.get(name) for name in names) + [match[1] for match in code]


def _texts(values: Iterable[object]) -> list[str]:
    lists = (value if isinstance(value, list) else [value] for value in values if value)
    return [str(each) for listed in lists for each in listed]


def _flag(option: Option) -> Parameter:
    """Its value is None unless it is given, or for a switch False."""
    words, kind = option.flag.split(), option.flag_type or _flag_type(option.type)
    info = typer.Option(
        *(word for word in words if word.startswith("--")),
        metavar=None if words[-1].startswith("--") else words[-1],
        help=_help(option),
        show_default=False,
        case_sensitive=option.case_sensitive,
    )
    default = Parameter.empty if option.is_required else False if kind is bool else None
    return Parameter(
        option.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
    )


def _flag_type(kind: Any) -> Any:
    first = get_args(kind)[0] if isinstance(kind, UnionType) else kind
    return first if first in (bool, int, float) or get_origin(first) is Literal else str


def _help(option: Option) -> str:
    default = option.default_text or option.default
    if isinstance(default, tuple):
        default = ",".join(map(str, default))
    if not default or default is True:
        return option.help
    return f"{option.help}  [default: {default}]".strip()


def _value(option: Option, typed: Any) -> Any:
    """A switch turns the default round, as --no-resume does."""
    if option.type is bool:
        return not option.default if typed else option.default
    if typed is None:
        return option.default
    return option.from_flag(typed) if option.from_flag else typed
