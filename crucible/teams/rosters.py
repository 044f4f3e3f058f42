"""The user's own Gauntlets on disk.

Each version is a file `NAME@HASH.json`, and `NAME@latest` holds the version that NAME stands for.
Every write replaces one whole file, so two processes need no lock.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from crucible.errors import InputError, UsageError
from crucible.util.files import data_dir, write_atomically
from crucible.util.text import quoted

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_VERSION = re.compile(rf"{_NAME.pattern}@[0-9a-f]{{8}}")
_RESERVED = re.compile(r"g[0-9]+")


class RosterEntry(BaseModel, frozen=True):
    name: str
    archetype: str
    weight: float
    paste: str


class Roster(BaseModel):
    format_version: Literal[1]
    kind: Literal["gauntlet"]
    opponents: list[RosterEntry] = Field(min_length=1)
    sparring: list[RosterEntry] = Field(default_factory=list)  # Only a dealt Gauntlet has any.


def valid_name(name: str) -> str:
    """`name` in lower case, because some file systems cannot tell the cases apart."""
    if not isinstance(name, str) or not _NAME.fullmatch(name.lower()):
        raise UsageError(
            f"{quoted(str(name))} cannot name a Gauntlet. Use up to 40 letters, digits, - and _, "
            "starting with a letter or digit. The name comes before the files."
        )
    if _RESERVED.fullmatch(name.lower()):
        raise UsageError(f"{name} is reserved for crucible's own Gauntlets. Choose another name.")
    return name.lower()


def content_hash(entries: Iterable[RosterEntry]) -> str:
    """The same in whatever order the entries come."""
    rows = sorted((entry.name, entry.archetype, entry.weight, entry.paste) for entry in entries)
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:8]


def versions() -> list[str]:
    stems = (path.stem for path in _folder().glob("*@*.json"))
    return sorted(filter(_VERSION.fullmatch, stems))


def resolve(which: str) -> str | None:
    """The stored version that a name or a full version stands for."""
    version = which.lower()
    if _NAME.fullmatch(version):
        try:
            version = (_folder() / f"{version}@latest").read_text("utf-8", "replace").strip()
        except OSError:
            return None
    return version if version in versions() else None


def save(version: str, entries: list[RosterEntry], sparring: Sequence[RosterEntry] = ()) -> None:
    """Make `version` the latest of its name. If it is already stored intact, it is left alone."""
    try:
        load(version)
    except InputError:
        stored = Roster(format_version=1, kind="gauntlet", opponents=entries, sparring=[*sparring])
        text = stored.model_dump_json(indent=2, exclude_defaults=True)
        write_atomically(_path(version), text + "\n")
    write_atomically(_folder() / f"{version.partition('@')[0]}@latest", version + "\n")


def load(version: str) -> Roster:
    try:
        roster = Roster.model_validate_json(_path(version).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {_path(version)}: {error.strerror}.") from error
    except ValidationError as error:
        if any(_is_newer(each["loc"], each["input"]) for each in error.errors()):
            raise InputError(f"{version} was saved by a newer crucible. Upgrade.") from error
        raise _damaged(version) from error
    if not version.endswith(content_hash([*roster.opponents, *roster.sparring])):
        raise _damaged(version)
    return roster


def _damaged(version: str) -> InputError:
    return InputError(
        f"{_path(version)} is damaged or was edited, so it is no longer {version}. "
        "Add the Gauntlet again with `crucible gauntlet add`."
    )


def _is_newer(place: tuple[int | str, ...], value: object) -> bool:
    return place == ("format_version",) and isinstance(value, int) and value > 1


def _folder() -> Path:
    return data_dir() / "gauntlets"


def _path(version: str) -> Path:
    return _folder() / f"{version}.json"
