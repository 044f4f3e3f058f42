"""The Gauntlet `g2`: Smogon's sample Teams, which are their builders' and so are downloaded."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from crucible.errors import InputError
from crucible.teams.reading import UnreadableError
from crucible.teams.sources import Place, documents
from crucible.util.files import cache_dir, write_atomically
from crucible.util.http import DownloadError, download

_MANIFEST = files("crucible.teams") / "gauntlets" / "g2.json"


@dataclass(frozen=True)
class SampleTeam:
    name: str
    archetype: str
    credit: str
    address: str
    sha256: str


SAMPLES = tuple(SampleTeam(**row) for row in json.loads(_MANIFEST.read_bytes())["teams"])

Pastes = dict[SampleTeam, str]


def cache_folder() -> Path:
    return cache_dir() / "gauntlets" / "g2"


def is_cached() -> bool:
    return all(_cached(sample) for sample in SAMPLES)


def fetch() -> Pastes:
    """Every sample, from the cache. One that is missing or damaged there is downloaded."""
    return {sample: _cached(sample) or _download(sample) for sample in SAMPLES}


def find_in(places: Iterable[Place]) -> Pastes:
    """The samples among some files, whatever their names and line endings, in g2's order."""
    by_hash = {}
    for document in (document for place in places for document in documents(place)):
        with suppress(UnreadableError):
            paste = document.load()[1].replace("\r\n", "\n")
            by_hash[_hash(paste.encode(errors="replace"))] = paste
    return {sample: by_hash[sample.sha256] for sample in SAMPLES if sample.sha256 in by_hash}


def fill_cache(places: Iterable[Place]) -> None:
    pastes = find_in(places)
    if missing := [sample for sample in SAMPLES if sample not in pastes]:
        raise InputError(
            f"{len(missing)} of g2's {len(SAMPLES)} files are missing or changed, among them "
            f"{missing[0].address}. {_MANIFEST} has every address. "
            "To keep other Teams as a Gauntlet, give it another name."
        )
    for sample, paste in pastes.items():
        write_atomically(_cache_file(sample), paste)


def _cached(sample: SampleTeam) -> str | None:
    try:
        data = _cache_file(sample).read_bytes()
    except OSError:
        return None
    return data.decode() if _hash(data) == sample.sha256 else None


def _download(sample: SampleTeam) -> str:
    try:
        data = download(sample.address)
        if _hash(data) != sample.sha256:
            raise UnreadableError(f"{sample.address} is not the file that g2 was made from.")
    except (DownloadError, UnreadableError) as error:
        raise InputError(
            f"The Gauntlet g2 is downloaded on first use, and that failed: {error} Try again "
            f"online, or use --gauntlet g1. Or save the {len(SAMPLES)} files listed in "
            f"{_MANIFEST} to a folder, and run `crucible gauntlet add g2 FOLDER`."
        ) from error
    write_atomically(_cache_file(sample), data)
    return data.decode()


def _cache_file(sample: SampleTeam) -> Path:
    return cache_folder() / f"{sample.sha256}.txt"


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
