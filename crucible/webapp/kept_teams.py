"""The user's Teams. Each is a folder, with a plain paste for each version: `teams/NAME/1.txt`."""

import itertools
import re
import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.teams.sources import Pasted
from crucible.util.files import write_atomically
from crucible.util.text import printable, slug, text_in

MOST_TEAMS = 500

_IN_A_HEADER = str.maketrans("[]/|=", "()---")  # Those would change what it means.


@dataclass(frozen=True)
class Version:
    id: str  # The Team's.
    number: int
    team: Team  # With no members, if its file was edited and cannot be read.
    paste: str

    @property
    def label(self) -> str:
        return self.team.name + (f", version {self.number}" if self.number > 1 else "")


class KeptTeams:
    def __init__(self, folder: Path) -> None:
        self._folder, self._writing = folder, threading.RLock()

    def latest(self) -> list[Version]:
        """Of each Team, by name."""
        found = (self._files(folder.name)[-1:] for folder in self._folder.glob("*"))
        return sorted((_read(path) for own in found for path in own), key=_by_name)

    def versions(self, id: str) -> list[Version]:
        """The oldest first. There are none if there is no such Team."""
        return [*map(_read, self._files(id))]

    def add(self, new: list[Team]) -> list[Version]:
        """One with the name of a Team that is kept becomes a version of that."""
        with self._writing:
            ids = {each.team.name: each.id for each in self.latest()}
            if len({*ids, *(_plain(team.name) for team in new)}) > MOST_TEAMS:
                raise InputError(
                    f"The app keeps up to {MOST_TEAMS} Teams. Paste fewer, or delete some."
                )
            return [
                self.revise(ids.get(_plain(team.name)) or self._free_id(team.name), team)
                for team in new
            ]

    def revise(self, id: str, team: Team) -> Version:
        """As a new version, unless the latest is the same. No version is ever written over."""
        text = f"=== [gen3ou] {_plain(team.name)} ===\n\n{team.paste}"
        with self._writing:
            last = self._files(id)[-1:]
            if last and text_in(last[0]) == text:
                return _read(last[0])
            path = self._folder / id / f"{int(last[0].stem) + 1 if last else 1}.txt"
            write_atomically(path, text)
            return _read(path)

    def delete(self, id: str) -> None:
        """Its folder is only moved aside."""
        with self._writing:
            if self._files(id):
                bin = self._folder.with_name("deleted teams")
                bin.mkdir(exist_ok=True)
                (self._folder / id).rename(bin / id)

    def _files(self, id: str) -> list[Path]:
        if not re.fullmatch(r"\w[\w '()-]{0,80}", id):
            return []
        numbered = (path for path in (self._folder / id).glob("*.txt") if path.stem.isdecimal())
        return sorted(numbered, key=lambda path: int(path.stem))

    def _free_id(self, name: str) -> str:
        """Nor has a deleted Team had it, since its runs still name it."""
        ids = itertools.chain([slug(name)], (f"{slug(name)}-{n}" for n in itertools.count(2)))
        places = self._folder, self._folder.with_name("deleted teams")
        return next(id for id in ids if not any((place / id).exists() for place in places))


def _plain(name: str) -> str:
    return printable(name.translate(_IN_A_HEADER)) or "My Team"


def _by_name(version: Version) -> tuple[str, str]:
    return version.team.name.casefold(), version.id


def _read(path: Path) -> Version:
    return _version(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4 * MOST_TEAMS)
def _version(path: Path, _changed: int) -> Version:
    id, text, team = path.parent.name, "", Team(name=path.parent.name, members=())
    try:
        text = text_in(path)
        team = teams.read(Pasted(text)).teams[0]
    except (InputError, IndexError):
        return Version(id, int(path.stem), team, text)
    named = team if text.lstrip().startswith("===") else replace(team, name=id)
    return Version(id, int(path.stem), named, team.paste)
