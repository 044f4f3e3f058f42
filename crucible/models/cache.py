"""Replies on disk, so that a rerun is free and gives the same result."""

import hashlib
import json
import logging
from dataclasses import asdict
from pathlib import Path

from pydantic import BaseModel, Field

from crucible.errors import InputError
from crucible.models.calls import Call
from crucible.models.model import Request
from crucible.util.files import cache_dir, write_atomically

# Raise this when the same Request would be sent differently.
_VERSION = 1

_log = logging.getLogger(__name__)


class CachedReply(BaseModel, frozen=True):
    """A valid reply, and every call that it took to get it."""

    text: str
    calls: list[Call] = Field(min_length=1)


def folder() -> Path:
    return cache_dir() / "models"


def path_of(identity: tuple[str | None, ...], request: Request) -> Path:
    # The keys are not sorted: a model writes the fields in the schema's order.
    question = json.dumps([_VERSION, identity, asdict(request)])
    return folder() / f"{hashlib.sha256(question.encode()).hexdigest()}.json"


def read(path: Path) -> CachedReply | None:
    try:
        return CachedReply.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None


def write(path: Path, entry: CachedReply) -> bool:
    """A reply that is paid for is not lost because it cannot be kept."""
    try:
        write_atomically(path, entry.model_dump_json())
    except InputError:
        _log.warning(
            "Cannot keep the reply in %s, so a rerun will ask again. "
            "Set CRUCIBLE_CACHE_DIR to a folder that you can write to.",
            path.parent,
        )
        return False
    return True
