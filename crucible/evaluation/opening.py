"""Reading a result file into its record."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from crucible.errors import InputError
from crucible.evaluation.records import FORMAT_VERSION, Record
from crucible.util.text import printable

MAX_RESULT_BYTES = 512 * 2**20

_RecordT = TypeVar("_RecordT", bound=Record)


def open_record(
    path: Path, kinds: Mapping[str, type[_RecordT]], *, are_all: bool = False
) -> _RecordT:
    """`are_all` says that `kinds` has every kind that this release knows."""
    fields = _read_json(path)
    if not (
        isinstance(fields, dict)
        and isinstance(fields.get("format_version"), int)
        and isinstance(fields.get("kind"), str)
    ):
        raise InputError(f"{path} is not a crucible result. Open a file that --out or save wrote.")
    if fields["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a later crucible. Upgrade to open it.")
    if fields["kind"] not in kinds:
        holds = f"{path} holds a {printable(fields['kind'])!r}"
        if not are_all:
            raise InputError(f"{holds}. Give a file of {' or '.join(kinds)}.")
        raise InputError(f"{holds}, which this crucible cannot open. Try upgrading.")
    try:
        return kinds[fields["kind"]].model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = printable(".".join(map(str, first["loc"])) or "the file")
        raise InputError(f"{path} is damaged at {where}: {first['msg']}. Run it again.") from error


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
        advice = "Open a file that --out or save wrote. For a Team, run `crucible eval` first."
        raise InputError(f"{path} is not JSON, or is cut short. {advice}") from error
