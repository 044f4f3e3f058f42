"""Checking the values of options, and reading them from the text of a flag."""

import contextlib
import json
import math
import os
import re
import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crucible.dex.facts import to_id
from crucible.errors import UsageError
from crucible.util.notes import note
from crucible.util.text import printable, quoted

if TYPE_CHECKING:
    from crucible.teams import TeamSource

MAX_BATTLES = 1_000_000
MAX_CONCURRENCY = 128
MAX_DECIDED = 100_000  # Battles of a duel with a Decider.
MAX_GENERATIONS = 10_000
MAX_INSTRUCTIONS = 20_000  # Characters.
MAX_LEAGUE_RUNS = 10_000
MAX_PAIRINGS = 50_000
MAX_SCOUTED_GAMES = 300
MAX_SEED_LENGTH = 200

_BOOSTED = ("atk", "def", "spa", "spd", "spe")
_EVS = re.compile(r"([0-9]{1,6}) ?([a-z]+)")
_STAGE_FIRST = re.compile(r"([+-]?[0-9]{1,3}) ?([a-z]+)")
_STAT_FIRST = re.compile(r"([a-z]+) ?[=:]? ?([+-]?[0-9]{1,3})")
# Showdown's name for each, and then the others that players use.
_STATUSES = (
    "brn burn burned burnt",
    "par para paralysis paralysed paralyzed",
    "psn poison poisoned",
    "tox toxic badlypoisoned",
    "slp sleep asleep",
    "frz freeze frozen",
)
_WEATHERS = ("sand sandstorm", "rain raindance", "sun sunnyday", "hail", "none")


def count(name: str, value: object, most: int = MAX_BATTLES, *, least: int = 1) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise UsageError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def one_of(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be {' or '.join(choices)}, not {value!r}.")


def seed(value: object) -> str:
    """7 and "7" are the same seed, as they are on the command line."""
    text = str(value)
    if (
        not isinstance(value, str | Integral)
        or not text.isprintable()
        or len(text) > MAX_SEED_LENGTH
    ):
        raise UsageError(
            f"seed must be a whole number, or plain text of up to {MAX_SEED_LENGTH} characters."
        )
    return text


def instructions(given: object, usual: str) -> str:
    if given is None:
        return usual
    if not isinstance(given, str) or not 0 < len(given.strip()) <= MAX_INSTRUCTIONS:
        raise UsageError(
            f"The instructions must be text, of up to {MAX_INSTRUCTIONS:,} characters."
        )
    return "\n".join(given.strip().splitlines())


def move_timeout(value: object) -> float:
    if not isinstance(value, Real) or not float(value) > 0:
        raise UsageError(f"The move timeout must be a number of seconds above 0, not {value!r}.")
    return float(value)


def points(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0.1 <= float(value) <= 50:
        raise UsageError(f"The {name} is in points, from 0.1 to 50, not {value!r}.")
    return float(value)


def new_team(value: object) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) < 1):
        raise UsageError(f"The chance of a new Team is from 0 to below 1, not {value!r:.40}.")
    return float(value)


def style(value: object) -> str:
    value = value.casefold() if isinstance(value, str) else value
    one_of("style", value, ("shift", "set"))
    return str(value)


def boosts(value: object) -> dict[str, int]:
    """From {"atk": 1}, or from text such as "+1 Atk, +1 Spe" or "atk=1"."""
    stages = _stages_in(value) if isinstance(value, str) else value
    if not isinstance(stages, Mapping):
        raise UsageError(f'Boosts are a dict such as {{"atk": 1}}, not {value!r:.40}.')
    for stat in stages:
        if str(stat).lower() not in _BOOSTED:
            raise UsageError(f"{stat!r:.40} cannot be boosted. Use atk, def, spa, spd or spe.")
    return {stat.lower(): count("A boost", stage, 6, least=-6) for stat, stage in stages.items()}


def _stages_in(text: str) -> dict[str, int]:
    stages = {}
    for part in re.split(r" ?[,/] ?", " ".join(text.lower().split())):
        if match := _STAGE_FIRST.fullmatch(part):
            stages[match[2]] = int(match[1])
        elif match := _STAT_FIRST.fullmatch(part):
            stages[match[1]] = int(match[2])
        else:
            raise UsageError(f'{part!r:.40} is no boost. Write them as in "+1 Atk, +1 Spe".')
    return stages


def status(value: object) -> str:
    return _first_name("A status", value, _STATUSES)


def weather(value: object) -> str:
    return _first_name("The weather", value, _WEATHERS)


def _first_name(what: str, value: object, synonyms: Sequence[str]) -> str:
    firsts = {name: names.split()[0] for names in synonyms for name in names.split()}
    if to_id(str(value)) not in firsts:
        choices = ", ".join(dict.fromkeys(firsts.values()))
        raise UsageError(f"{what} is one of {choices}, not {value!r:.40}.")
    return firsts[to_id(str(value))]


def hp_left(value: object) -> int | str:
    """A number of HP, or a share such as "50%"."""
    text = str(value).replace(" ", "")
    if re.fullmatch(r"[0-9]{1,6}", text) and int(text) > 0:
        return int(text)
    if re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?%", text) and 0 < float(text[:-1]) <= 100:
        return text
    raise UsageError(
        f"HP left is a whole number above 0, or a share up to 100% such as 50%, not {value!r:.40}."
    )


def chance(value: object) -> float:
    """From 0.9, "90%", 90 or "15/16"."""
    text, share = str(value).replace(" ", ""), 0.0
    if re.fullmatch(r"[0-9]{1,4}/[1-9][0-9]{0,3}", text):
        share = float(Fraction(text))
    elif re.fullmatch(r"([0-9]{1,3}(\.[0-9]{0,20})?|\.[0-9]{1,20})%?", text):
        number = Fraction(text.removesuffix("%"))
        share = float(number / 100 if text.endswith("%") or number > 1 else number)
    if not 0 < share <= 1:
        raise UsageError(f"A chance is above 0 and up to 100%, such as 90%, not {value!r:.40}.")
    return share


def goals(value: object) -> list[object]:
    """One goal may be given by itself, if it is text, a number or a set."""
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        return list(value)
    return [] if value is None else [value]


def evs(value: object) -> dict[str, int]:
    """From {"atk": 252}, or from text such as "252 Atk / 4 Spe"."""
    if isinstance(value, str):
        parts = [_EVS.fullmatch(part.strip().lower()) for part in re.split("[/,]", value)]
        value = {part[2]: int(part[1]) for part in parts if part} if all(parts) else value
    if not isinstance(value, Mapping) or not {*value} <= {"hp", *_BOOSTED}:
        raise UsageError(f'EVs are written as in "252 Atk / 4 Spe", not {value!r:.40}.')
    amounts = {stat: count("A stat's EVs", each, 252, least=0) for stat, each in value.items()}
    amounts = {stat: each + -each % 4 for stat, each in amounts.items()}  # Up to a whole point.
    count("The EVs in all", sum(amounts.values()), 508, least=0)
    return amounts


def moves(value: object) -> list[str]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise UsageError(f'moves is a list of names such as ["Surf"], not {value!r:.40}.')
    return list(names)


def levels(name: str, value: object, most: int = 99) -> list[int]:
    """Each once, in rising order."""
    listed = [value] if isinstance(value, int) else value
    if not isinstance(listed, Sequence) or isinstance(listed, str) or not listed:
        raise UsageError(f"{name} is a list of whole numbers from 1 to {most}, not {value!r:.40}.")
    return sorted({count(f"Each of {name}", each, most) for each in listed})


def format_id(value: object) -> str:
    """ "[Gen 3] OU" is gen3ou."""
    if not isinstance(value, str) or not to_id(value):
        raise UsageError(f"format must be a Showdown format, such as gen3ou, not {value!r}.")
    return to_id(value)


def concurrency(value: object, worker_bytes: int = 0) -> int:
    """By default the usable cores, or as many workers of that size as there is memory for."""
    if value is not None:
        return count("concurrency", value, MAX_CONCURRENCY)
    if text := os.environ.get("POKE_CONCURRENCY", "").strip():
        return count("POKE_CONCURRENCY", int(text) if text.isdecimal() else text, MAX_CONCURRENCY)
    fitting = max(usable_memory() // worker_bytes, 1) if worker_bytes else MAX_CONCURRENCY
    return min(usable_cores(), fitting, MAX_CONCURRENCY)


def usable_memory() -> int:
    """In bytes: three quarters of the machine's, or of its container's limit if it has one."""
    limits = [sys.maxsize]
    with contextlib.suppress(AttributeError, ValueError, OSError):  # Windows does not say.
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(OSError, ValueError):  # No cgroup, or a limit of "max".
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text(encoding="utf-8")))
    return min(limits) // 4 * 3


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota if it has one."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text(encoding="utf-8").split()
        return min(cores, math.ceil(int(quota) / int(period)))
    except (OSError, ValueError):  # No cgroup, or a quota of "max".
        return cores


def require_within_limits(pairings: int, each: int) -> None:
    if pairings > MAX_PAIRINGS:
        raise UsageError(
            f"That is {pairings:,} pairings, and a run can have {MAX_PAIRINGS:,}. "
            "Use fewer Teams, or fewer opponents, such as the 16 of g1."
        )
    if pairings * each > MAX_BATTLES:
        raise UsageError(
            f"That is {pairings * each:,} battles, and a run can have {MAX_BATTLES:,}. "
            "Use fewer Teams, or fewer battles a pairing."
        )


def sources(files: list[str] | None) -> "TeamSource":
    """Of a command's files, where none, or -, is stdin."""
    from crucible.teams import STDIN

    files = files or ["-"]
    if "-" in files and sys.stdin is not None and sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        note(f"Paste a Team, then press {end} on a new line. Or Ctrl-C, and name a file.")
    return [STDIN if file == "-" else file for file in files]


def one_team(names: Sequence[str], wanted: str | None, what: str) -> str:
    """The name of the Team that `what`, such as "A critique", is to be of."""
    listed = ", ".join(map(printable, names[:10])) + (" and more" if names[10:] else "")
    if wanted is None and len(names) > 1:
        raise UsageError(f"{what} is of one Team. Name one with --team: {listed}.")
    if wanted is not None and wanted not in names:
        raise UsageError(f"No Team here is called {quoted(str(wanted))}. There is: {listed}.")
    return names[0] if wanted is None else wanted


def arguments(pairs: list[str]) -> dict[str, Any]:
    """A value is JSON if it parses as such (3, 0.5, true, [1, 2]), and otherwise text."""
    parsed: dict[str, Any] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or not key.isidentifier():
            raise UsageError(f"A Pilot's argument is written as in depth=3, not as {pair!r}.")
        try:
            parsed[key] = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:
            parsed[key] = value
    return parsed


def numbers(flag: str, text: str) -> list[int]:
    try:
        return [int(part) for part in text.replace("%", "").replace(",", " ").split()]
    except ValueError:
        raise UsageError(f"{flag} takes whole numbers, as in 10,50, not {text!r:.40}.") from None
