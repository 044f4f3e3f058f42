"""Opening a result file of any kind."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crucible.comparison.records import ComparisonRecord
from crucible.comparison.results import Comparison
from crucible.critic.records import CritiqueRecord
from crucible.critic.results import Critique
from crucible.designer.records import DesignRecord
from crucible.designer.results import Design
from crucible.errors import InputError
from crucible.evaluation import records
from crucible.evaluation.results import Duel, Evaluation, Verification
from crucible.teams.text import printable

MAX_RESULT_BYTES = 512 * 2**20

_OPENING = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*\{\s*"')  # After any byte-order mark.

AnyResult = Evaluation | Duel | Verification | Comparison | Critique | Design

_KINDS: dict[str, tuple[Callable[[Any], AnyResult], type[records.Record]]] = {
    "evaluation": (Evaluation, records.EvaluationRecord),
    "duel": (Duel, records.DuelRecord),
    "verification": (Verification, records.VerificationRecord),
    "comparison": (Comparison, ComparisonRecord),
    "critique": (Critique, CritiqueRecord),
    "design": (Design, DesignRecord),
}


def load(path: str | os.PathLike[str]) -> AnyResult:
    """Open a result that any release of crucible up to this one saved."""
    fields = _read_json(Path(path).expanduser())
    if not (
        isinstance(fields, dict)
        and isinstance(fields.get("format_version"), int)
        and isinstance(fields.get("kind"), str)
    ):
        raise InputError(f"{path} is not a crucible result. Open a file that --out or save wrote.")
    if fields["format_version"] > records.FORMAT_VERSION:
        raise InputError(f"{path} was written by a later crucible. Upgrade to open it.")
    if fields["kind"] not in _KINDS:
        kind = printable(fields["kind"])
        raise InputError(
            f"{path} holds a {kind!r}, which this crucible cannot open. Try upgrading."
        )
    result, record = _KINDS[fields["kind"]]
    try:
        return result(record.model_validate(fields))
    except ValidationError as error:
        first = error.errors()[0]
        where = printable(".".join(map(str, first["loc"])) or "the file")
        raise InputError(f"{path} is damaged at {where}: {first['msg']}. Run it again.") from error


def looks_like_a_result(path: str) -> bool:
    """Whether it names a file of JSON, rather than a paste or anything else."""
    try:
        file = Path(path).expanduser()
        if not file.is_file():
            return False
        with file.open("rb") as opened:
            return _OPENING.match(opened.read(1024).replace(b"\0", b"")) is not None
    except (OSError, RuntimeError, ValueError):
        return False


def _read_json(path: Path) -> object:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_RESULT_BYTES + 1)
        if len(data) > MAX_RESULT_BYTES:
            raise InputError(f"{path} is over {MAX_RESULT_BYTES >> 20} MiB, which no result is.")
        return json.loads(data)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        advice = "Open a file that --out or save wrote."
        raise InputError(f"{path} is not JSON, or is cut short. {advice}") from error
