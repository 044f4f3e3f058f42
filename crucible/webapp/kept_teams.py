"""The user's Teams. Each is a folder, with a plain paste for each version: `teams/NAME/1.txt`.

A paste's header has the Team's name, which no other Team has, and its teambuilder folder.
Moving a Team to another folder makes no version: that is written in `teams/NAME/folder`.
"""

import itertools
import re
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.teams import Reading
from crucible.teams.export import as_backup
from crucible.teams.reading import lines_of
from crucible.teams.sources import Pasted
from crucible.util.files import is_reserved, patiently, write_atomically
from crucible.util.text import MAX_NAME, listed, printable, quoted, slug, text_in

MOST_TEAMS = 500

_MOVED = "folder"  # The file that says where a Team was moved to.
_IN_A_HEADER = str.maketrans("[]/|=", "()---")  # Those would change what it means.
_UNTITLED = re.compile(r"(Untitled( \d+)?)?")  # The teambuilder gives these again and again.


@dataclass(frozen=True)
class Version:
    id: str  # The Team's.
    number: int
    team: Team  # With no members, if its file was edited and cannot be read.
    paste: str
    folder: str = ""  # Where the Team is now, as in Showdown's teambuilder.
    saved_in: str = ""  # The folder that it was in then.
    saved_at: int = field(default=0, compare=False)  # Nanoseconds.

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
        with self._writing:  # Or one might be deleted as it is read.
            return _latest(self._folder)

    def latest_deleted(self) -> list[Version]:
        """Of each Team that was deleted, by name."""
        with self._writing:
            return _latest(self._bin)

    def count_deleted(self) -> int:
        return sum(path.is_dir() for path in self._bin.glob("*"))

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
                _plain_folder(reading.folders.get(team.name, "")),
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

    def move(self, *ids: str, folder: str) -> None:
        """To a teambuilder folder, or with "" out of any."""
        if len(folder) > MAX_NAME:
            raise InputError(f"A folder's name has up to {MAX_NAME} characters. Shorten it.")
        with self._writing:
            for id in ids:
                if _files(self._folder, id):
                    write_atomically(self._folder / id / _MOVED, _plain_folder(folder))

    def delete(self, *ids: str) -> None:
        """Their files are only moved aside."""
        with self._writing:
            for id in ids:
                if _files(self._folder, id):
                    _move(self._folder / id, self._bin / id)

    def restore(self, *ids: str) -> None:
        """Each with all its versions, and with a number if its name has been taken since."""
        with self._writing:
            found = [*filter(None, map(self.deleted, dict.fromkeys(ids)))]
            self._require_room(len(found))
            names = {each.team.name for each in self.latest()}
            for last in found:
                names.add(name := _free_name(last.team.name, names))
                _move(self._bin / last.id, self._folder / last.id)
                if name != last.team.name and last.team.members:
                    self._write(last, replace(last.team, name=name))

    def _last(self, id: str) -> Version:
        if not (paths := _files(self._folder, id)):
            raise InputError("That Team has been deleted. Paste it again under Teams.")
        return _read(paths[-1])

    def _require_room(self, count: int) -> None:
        if count and (total := len(self.latest()) + count) > MOST_TEAMS:
            raise InputError(
                f"The app keeps up to {MOST_TEAMS} Teams. That would make {total:,}, "
                "so add fewer, or delete some."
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
        path = self._folder / last.id / f"{last.number + 1}.txt"
        write_atomically(path, as_backup([(last.folder, team)]))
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
    is_called = last.team.name == name
    is_in_folder = sent.folder in (last.folder, *(each.saved_in for each in versions))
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
    number = re.search(r" \((\d+)\)$", kept) if kept.endswith(")") else None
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


def _plain_folder(folder: str) -> str:
    return printable("/".join(filter(None, map(_plain, folder.split("/")))))


def alphabetical(name: str) -> str:
    """A key to sort by, which puts "Sand 2" before "sand 10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def _move(source: Path, target: Path) -> None:
    try:
        target.parent.mkdir(exist_ok=True)
        patiently(partial(source.rename, target))
    except OSError as error:
        raise InputError(
            f"Cannot move {source} to {target.parent}: {error.strerror}. "
            "Check that you can write to both, and try again."
        ) from error


def _latest(place: Path) -> list[Version]:
    found = (_read(path) for folder in place.glob("*") for path in _files(place, folder.name)[-1:])
    return sorted(found, key=lambda each: (alphabetical(each.team.name), each.id))


def _shelf(place: Path) -> _Shelf:
    found = ((folder.name, _files(place, folder.name)) for folder in sorted(place.glob("*")))
    return {id: [*map(_read, paths)] for id, paths in found if paths}


def _files(place: Path, id: str) -> list[Path]:
    if not re.fullmatch(r"\w[\w '()-]{0,80}", id):
        return []
    numbered = (path for path in (place / id).glob("*.txt") if path.stem.isdecimal())
    return sorted(numbered, key=lambda path: int(path.stem))


def _read(path: Path) -> Version:
    version, moved = _version(path, path.stat().st_mtime_ns), path.with_name(_MOVED)
    return replace(version, folder=_plain_folder(text_in(moved))) if moved.is_file() else version


@lru_cache(maxsize=16 * MOST_TEAMS)
def _version(path: Path, saved_at: int) -> Version:
    id, text, team = path.parent.name, "", Team(name=path.parent.name, members=())
    try:
        text = text_in(path)
        reading = teams.read(Pasted(text))
        team = reading.teams[0]
    except (InputError, IndexError):
        return Version(id, int(path.stem), team, text, saved_at=saved_at)
    named = team if text.lstrip().startswith("===") else replace(team, name=id)
    folder = reading.folders.get(team.name, "")
    return Version(id, int(path.stem), named, team.paste, folder, folder, saved_at)
