"""The user's Teams. Each is a folder, with a plain paste for each version: `teams/NAME/1.txt`.

A paste's header has the Team's name, which no other Team has, and its teambuilder folder.
"""

import itertools
import re
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.teams import Reading
from crucible.teams.reading import lines_of
from crucible.teams.sources import Pasted
from crucible.util.files import is_reserved, patiently, write_atomically
from crucible.util.text import MAX_NAME, listed, printable, quoted, slug, text_in

MOST_TEAMS = 500

_IN_A_HEADER = str.maketrans("[]/|=", "()---")  # Those would change what it means.
_UNTITLED = re.compile(r"(Untitled( \d+)?)?")  # The teambuilder gives these again and again.


@dataclass(frozen=True)
class Version:
    id: str  # The Team's.
    number: int
    team: Team  # With no members, if its file was edited and cannot be read.
    paste: str
    folder: str = ""  # In Showdown's teambuilder.

    @property
    def label(self) -> str:
        return self.team.name + (f", version {self.number}" if self.number > 1 else "")


class Arrival(NamedTuple):
    """What became of a Team that was sent. One that is known, or was deleted, changed nothing."""

    fate: Literal["new", "revised", "known", "deleted"]
    version: Version


class _Sent(NamedTuple):
    team: Team  # Its name is "" if it came with none.
    folder: str
    paste: str


_Shelf = dict[str, list[Version]]  # Each Team's versions by its id, the oldest first.


class KeptTeams:
    def __init__(self, folder: Path) -> None:
        self._folder, self._bin = folder, folder.with_name("deleted teams")
        self._writing = threading.RLock()

    def latest(self) -> list[Version]:
        """Of each Team, by name."""
        found = (_files(self._folder, folder.name)[-1:] for folder in self._folder.glob("*"))
        return sorted((_read(path) for own in found for path in own), key=_by_name)

    def versions(self, id: str) -> list[Version]:
        """The oldest first. There are none if there is no such Team."""
        return [*map(_read, _files(self._folder, id))]

    def deleted(self, id: str) -> Version | None:
        """The last version of a Team that was deleted."""
        return next(map(_read, _files(self._bin, id)[-1:]), None)

    def add(self, reading: Reading) -> list[Arrival]:
        """The Teams of a paste or a backup. To send the same again changes nothing."""
        sent = [
            _Sent(
                replace(team, name=_plain(reading.given_names.get(team.name, ""))),
                "/".join(map(_plain, reading.folders.get(team.name, "").split("/"))),
                team.paste,
            )
            for team in reading.teams
        ]
        is_bare_paste = len(sent) == 1 and not sent[0].team.name  # Nobody sends that unawares.
        with self._writing:
            kept, deleted = _shelf(self._folder), {} if is_bare_paste else _shelf(self._bin)
            found = _matches(sent, kept, deleted)
            self._require_room(len(sent) - len(found))
            names, arrivals = {own[-1].team.name for own in kept.values()}, []
            for place, (team, folder, _) in enumerate(sent):
                fate, version = found.get(place) or Arrival("new", self._new(team, folder, names))
                if fate == "new":
                    names.add(version.team.name)
                elif fate == "revised":
                    version = self._write(version, replace(team, name=version.team.name))
                arrivals.append(Arrival(fate, version))
            return arrivals

    def add_as(self, name: str, team: Team) -> Version:
        """As a version of the Team that has this name, or else as a new Team."""
        with self._writing:
            team = replace(team, name=_plain(name))
            for each in self.latest():
                if each.team.name == team.name:
                    return self._write(each, team)
            return self.add_apart(team)

    def add_apart(self, team: Team) -> Version:
        """As a Team of its own, with a number if its name is in use."""
        with self._writing:
            self._require_room(1)
            return self._new(team, "", {each.team.name for each in self.latest()})

    def revise(self, id: str, team: Team) -> Version:
        """As a new version, unless the latest is the same."""
        with self._writing:
            last = self._last(id)
            name = _plain(team.name) or last.team.name
            others = (each.team.name.casefold() for each in self.latest() if each.id != id)
            if name != last.team.name and name.casefold() in others:
                raise InputError(f"Another Team is called {quoted(name)}. Choose another name.")
            return self._write(last, replace(team, name=name))

    def delete(self, id: str) -> None:
        """Its folder is only moved aside."""
        with self._writing:
            if _files(self._folder, id):
                _move(self._folder / id, self._bin / id)

    def restore(self, id: str) -> None:
        """With all its versions, and with a number if its name has been taken since."""
        with self._writing:
            if last := self.deleted(id):
                self._require_room(1)
                name = _free_name(last.team.name, {each.team.name for each in self.latest()})
                _move(self._bin / id, self._folder / id)
                if name != last.team.name and last.team.members:
                    self._write(last, replace(last.team, name=name))

    def _last(self, id: str) -> Version:
        if not (paths := _files(self._folder, id)):
            raise InputError("That Team has been deleted. Paste it again under Teams.")
        return _read(paths[-1])

    def _require_room(self, count: int) -> None:
        if count and len(self.latest()) + count > MOST_TEAMS:
            raise InputError(
                f"The app keeps up to {MOST_TEAMS} Teams. Paste fewer, or delete some."
            )

    def _new(self, team: Team, folder: str, taken: Collection[str]) -> Version:
        name = _plain(team.name) or listed([each.species for each in team.members[:2]])
        name = _free_name(name, taken)
        nothing = Version(self._free_id(name), 0, team, "", folder)
        return self._write(nothing, replace(team, name=name))

    def _write(self, last: Version, team: Team) -> Version:
        """After `last`. No version is ever written over."""
        if (team.name, team.paste) == (last.team.name, last.paste):
            return last
        title = f"{last.folder}/{team.name}" if last.folder else team.name
        path = self._folder / last.id / f"{last.number + 1}.txt"
        write_atomically(path, f"=== [gen3ou] {title} ===\n\n{team.paste}")
        return _read(path)

    def _free_id(self, name: str) -> str:
        """Nor has a deleted Team had it, since its runs still name it."""
        ids = itertools.chain([slug(name)], (f"{slug(name)}-{n}" for n in itertools.count(2)))
        usable = (id for id in ids if not is_reserved(id) and not (self._bin / id).exists())
        return next(id for id in usable if not (self._folder / id).exists())


def _matches(sent: list[_Sent], kept: _Shelf, deleted: _Shelf) -> dict[int, Arrival]:
    """By place in `sent`, those that are not new. No two of them are the same kept Team."""
    claims = [
        (rank, place, arrival)
        for place, each in enumerate(sent)
        for shelf in (kept, deleted)
        for versions in shelf.values()
        for rank, arrival in _claims(each, versions, is_deleted=shelf is deleted)
    ]
    found: dict[int, Arrival] = {}
    taken: set[str] = set()
    for _, place, arrival in sorted(claims, key=lambda claim: claim[0], reverse=True):
        if place not in found and arrival.version.id not in taken:
            found[place] = arrival
            taken.add(arrival.version.id)
    return found


def _claims(
    sent: _Sent, versions: list[Version], *, is_deleted: bool
) -> Iterator[tuple[tuple[int, ...], Arrival]]:
    """The ways in which what was sent may be this Team, each with a rank. The highest is surest."""
    name, last = sent.team.name, versions[-1]
    is_unnamed = _UNTITLED.fullmatch(name) is not None
    was_so_called = any(_is_called(each.team.name, name) for each in versions)
    if not (is_unnamed or was_so_called):
        return
    is_called, is_in_folder = last.team.name == name, last.folder == sent.folder
    for each in versions:
        if each.paste == sent.paste:
            rank = (1, not is_deleted, is_in_folder, was_so_called, is_called, each.number)
            yield rank, Arrival("deleted" if is_deleted else "known", each)
    if is_in_folder and not is_unnamed and not is_deleted:
        species = {member.species for member in sent.team.members}
        shared = max(sum(m.species in species for m in each.team.members) for each in versions)
        if is_called or 2 * shared > len(species):
            yield (0, shared, is_called), Arrival("revised", last)


def _is_called(kept: str, name: str) -> bool:
    """Perhaps with the number that it was given because the name was in use."""
    number = re.search(r" \((\d+)\)$", kept)
    return kept == name or (number is not None and kept == _numbered(name, int(number[1])))


def _free_name(name: str, taken: Collection[str]) -> str:
    names = itertools.chain([name], (_numbered(name, n) for n in itertools.count(2)))
    return next(each for each in names if each not in taken)


def _numbered(name: str, number: int) -> str:
    end = f" ({number})"
    return name[: MAX_NAME - len(end)].rstrip() + end


def _plain(name: str) -> str:
    """As it will be read back from a header."""
    tidied = "".join(line.text for line in lines_of(printable(name)))
    return printable(tidied.translate(_IN_A_HEADER))


def _by_name(version: Version) -> tuple[str, str]:
    return version.team.name.casefold(), version.id


def _move(source: Path, target: Path) -> None:
    try:
        target.parent.mkdir(exist_ok=True)
        patiently(partial(source.rename, target))
    except OSError as error:
        raise InputError(
            f"Cannot move {source} to {target.parent}: {error.strerror}. "
            "Check that you can write to both, and try again."
        ) from error


def _shelf(place: Path) -> _Shelf:
    found = ((folder.name, _files(place, folder.name)) for folder in sorted(place.glob("*")))
    return {id: [*map(_read, paths)] for id, paths in found if paths}


def _files(place: Path, id: str) -> list[Path]:
    if not re.fullmatch(r"\w[\w '()-]{0,80}", id):
        return []
    numbered = (path for path in (place / id).glob("*.txt") if path.stem.isdecimal())
    return sorted(numbered, key=lambda path: int(path.stem))


def _read(path: Path) -> Version:
    return _version(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=16 * MOST_TEAMS)
def _version(path: Path, _changed: int) -> Version:
    id, text, team = path.parent.name, "", Team(name=path.parent.name, members=())
    try:
        text = text_in(path)
        reading = teams.read(Pasted(text))
        team = reading.teams[0]
    except (InputError, IndexError):
        return Version(id, int(path.stem), team, text)
    named = team if text.lstrip().startswith("===") else replace(team, name=id)
    return Version(id, int(path.stem), named, team.paste, reading.folders.get(team.name, ""))
