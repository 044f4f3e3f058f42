"""Opening a result file of any kind."""

import json
import os
import re
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crucible.errors import InputError
from crucible.remedies import Remedy
from crucible.results.records import FORMAT_VERSION
from crucible.util.files import user_path
from crucible.util.text import printable

# The module of each kind. For "duel", it holds the classes `Duel` and `DuelRecord`.
KINDS = {
    "evaluation": "evaluation.results",
    "duel": "evaluation.duel_results",
    "verification": "evaluation.verify_results",
    "calculation": "questions.calculation",
    "threats": "questions.threat_results",
    "spread": "questions.spread_result",
    "comparison": "experiments.comparison",
    "critique": "critic.results",
    "design": "designer.results",
    "review": "reviewer.results",
    "scouting": "scouting.results",
    "preparation": "scouting.preparation",
    "scenarios": "bench.results",
    "answers": "bench.ranking_results",
    "ranking": "bench.ranking_results",
    "league": "league.results",
    "study": "league.study_results",
    "probe": "league.probe_results",
}
MAX_RESULT_BYTES = 512 * 2**20


# JSON that is mostly brackets takes many times its size in memory, and is no result.
_LEAST_OBJECT_BYTES, _SMALL_BYTES = 40, 2**20
_OPENING = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*\{\s*"')  # After any byte-order mark.


def load(path: str | os.PathLike[str]) -> Any:
    """Open a result that any release of crucible up to this one saved."""
    return load_kind(path, *KINDS)


def load_kind(given: str | os.PathLike[str], *kinds: str) -> Any:
    path = user_path(given)
    fields = _read_json(path)
    if not (
        isinstance(fields, dict)
        and isinstance(fields.get("format_version"), int)
        and isinstance(fields.get("kind"), str)
    ):
        raise InputError(f"{path} is not a crucible result. {Remedy.OPEN_A_RESULT}")
    if fields["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a later crucible. Upgrade to open it.")
    if fields["kind"] not in kinds:
        holds = f"{path} holds a {printable(fields['kind'])!r}"
        if len(kinds) < len(KINDS):
            raise InputError(f"{holds}. Give a file of {' or '.join(kinds)}.")
        raise InputError(f"{holds}, which this crucible cannot open. Try upgrading.")
    module, name = (
        import_module(f"crucible.{KINDS[fields['kind']]}"),
        fields["kind"].title().replace("_", ""),
    )
    try:
        record = getattr(module, f"{name}Record").model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = printable(".".join(map(str, first["loc"])) or "the file")
        raise InputError(f"{path} is damaged at {where}: {first['msg']}. Run it again.") from error
    return getattr(module, name)(record)


def _read_json(path: Path) -> object:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_RESULT_BYTES + 1)
        if len(data) > MAX_RESULT_BYTES:
            raise InputError(f"{path} is over {MAX_RESULT_BYTES >> 20} MiB, which no result is.")
        is_object = _OPENING.match(data[:1024].replace(b"\0", b"")) is not None
        is_plausible = is_object and data.count(b"{") <= len(data) // _LEAST_OBJECT_BYTES
        return json.loads(data) if is_plausible or len(data) < _SMALL_BYTES else None
    except MemoryError:
        raise InputError(f"{path} does not fit in memory. Check that it is a result.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        advice = f"{Remedy.OPEN_A_RESULT}{Remedy.EVALUATE_FIRST}"
        raise InputError(f"{path} is not JSON, or is cut short. {advice}") from error


def looks_like_a_result(path: str) -> bool:
    """Whether it names a file of JSON, rather than a paste or anything else."""
    try:
        file = user_path(path)
        if not file.is_file():
            return False
        with file.open("rb") as opened:
            return _OPENING.match(opened.read(1024).replace(b"\0", b"")) is not None
    except (OSError, RuntimeError, ValueError):
        return False
