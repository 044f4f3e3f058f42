"""How an option is declared, and how a function comes to take it.

A group of options is a TypedDict, since that is how mypy checks `**options`. Each of its fields is
annotated with an `Option`, from which the function gets its default and check, and the command its
flag.
"""

import contextlib
import functools
import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from inspect import Parameter
from typing import Any, Literal, ParamSpec, TypeVar, get_args, get_origin

from crucible.run import checks

_P = ParamSpec("_P")
_R = TypeVar("_R")


@dataclass(frozen=True)
class Option:
    """`flag` is written as `--help` shows it, as in "--total N". With none, only Python has it.

    A `Literal` is checked by its type. What must be loaded to be judged, such as a Pilot or a
    Gauntlet, is checked when it is loaded.
    """

    flag: str = ""
    help: str = ""
    _: KW_ONLY
    default: Any = None
    default_text: str = ""  # For `--help`, where the default is worked out later.
    between: tuple[int, int] | None = None  # It is a whole number, in this range.
    check: Callable[[Any], Any] | None = None  # Raises UsageError, or returns the value to use.

    flag_type: Any = None  # Such as `list[str]`, if the flag's is not the keyword's.
    from_flag: Callable[[Any], Any] | None = None  # From the flag's value to the keyword's.
    case_sensitive: bool = True  # Of a flag that takes one of a few words.
    is_input: bool = False  # It may name a file, which no output may then overwrite.

    # `options_in` fills these in, from the field.
    name: str = ""
    type: Any = None
    is_required: bool = False

    def checked(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        if self.check:
            return self.check(value)
        if self.between:
            return checks.count(self.name, value, self.between[1], least=self.between[0])
        if get_origin(self.type) is Literal:
            checks.one_of(self.name, value, get_args(self.type))
        return value


def options_in(group: type) -> list[Option]:
    """Those that it inherits come first."""
    options = []
    for name, field in group.__annotations__.items():
        is_required = name in vars(group)["__required_keys__"]
        kind, option = get_args(get_args(field)[0] if is_required else field)
        options.append(replace(option, name=name, type=kind, is_required=is_required))
    return options


def checked_options(group: type, **given: object) -> Any:
    """Every option of the group, with its default if it is not given."""
    return {
        each.name: each.checked(given.get(each.name, each.default)) for each in options_in(group)
    }


def split_signature(function: Callable[..., object]) -> tuple[list[Parameter], type]:
    """A function's own parameters, and the group in its `**options: Unpack[Group]`."""
    *own, options = inspect.signature(function).parameters.values()
    return own, get_args(options.annotation)[0]


def takes_options(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """The function finds every option of its group in `options`, and `help()` lists them."""
    own, group = split_signature(function)
    keywords = [
        Parameter(
            each.name,
            Parameter.KEYWORD_ONLY,
            default=Parameter.empty if each.is_required else each.default,
            annotation=each.type,
        )
        for each in options_in(group)
    ]
    signature = inspect.signature(function).replace(parameters=[*own, *keywords])

    @functools.wraps(function)
    def call(*args: Any, **given: Any) -> _R:
        try:
            signature.bind(*args, **given)
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None
        given |= checked_options(group, **given)
        handle = given.get("handle")
        with handle._holding() if handle else contextlib.nullcontext():
            return function(*args, **given)

    vars(call)["__signature__"] = signature
    return call
