"""Teams as they are being edited, which need not be legal or whole: `drafts/ID.json`.

A kept Team has a draft while it differs from its latest version. A new Team is only a draft, with
an id that no kept Team can have, until its first version is saved.
"""

import contextlib
import json
import re
import secrets
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crucible.building.editing import tidied, without_gaps
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.showdown.server import set_from_json, set_to_json
from crucible.util.files import patiently, write_atomically
from crucible.util.notes import note

MOST_NEW = 50  # New Teams that have no version yet.

_UNDOS = 50


class Draft(NamedTuple):
    id: str
    team: Team
    base: int  # The version that it began from, or 0.


class _Step(NamedTuple):
    before: Draft
    what: str


def new_id() -> str:
    return f"new.{secrets.token_hex(6)}"


def is_new(id: str) -> bool:
    return re.fullmatch(r"new\.[0-9a-f]{12}", id) is not None


class Drafts:
    """Safe from any thread. `saved` is a Team's latest version, as a draft with no edit yet."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._writing = folder, threading.Lock()
        paths = sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
        self._drafts = {each.id: each for each in map(_read, paths) if each}
        self._steps: dict[tuple[str, int], deque[_Step]] = defaultdict(lambda: deque(maxlen=_UNDOS))
        self._kept_as: dict[str, str] = {}

    def listed(self) -> list[Draft]:
        """The last to be edited comes first."""
        return [*self._drafts.values()][::-1]

    def of(self, saved: Draft) -> Draft | None:
        found = self._drafts.get(saved.id)
        return found if found and found.team != saved.team else None

    def kept_as(self, id: str) -> str:
        """The id that a new Team has been given, for a tab that still has the old one."""
        return self._kept_as.get(id, id)

    def began_as(self, id: str) -> str:
        """The other way round, for what a browser keeps under the old one."""
        return next((old for old, new in [*self._kept_as.items()] if new == id), id)

    def change(self, saved: Draft, edit: Callable[[Team], Team], what: str = "") -> None:
        """Changes in a row to the same `what`, as by a slider, are undone as one."""
        with self._writing:
            before = self.of(saved) or saved
            self._step(saved, before._replace(team=edit(before.team)), what)

    def discard(self, saved: Draft) -> None:
        """This too can be undone."""
        with self._writing:
            self._step(saved, saved, "")

    def can_undo(self, saved: Draft) -> bool:
        return bool(self._steps.get((saved.id, saved.base)))

    def undo(self, saved: Draft) -> None:
        """Edits are remembered until the app stops, or the Team has another version."""
        with self._writing:
            if steps := self._steps[saved.id, saved.base]:
                self._put(saved, steps[-1].before)
                steps.pop()

    def finish(self, draft: Draft, id: str) -> None:
        """It has become a version of the Team with that id. An edit made since is left alone."""
        with self._writing:
            if self._drafts.get(draft.id) == draft:
                self._drop(draft.id)
                self._kept_as[draft.id] = id

    def _step(self, saved: Draft, after: Draft, what: str) -> None:
        before, steps = self.of(saved) or saved, self._steps[saved.id, saved.base]
        if after != before:
            self._put(saved, after)
            if not (what and steps and steps[-1].what == what):
                steps.append(_Step(before, what))

    def _put(self, saved: Draft, draft: Draft) -> None:
        if draft.team == saved.team:
            self._drop(draft.id)
            return
        others = sum(is_new(each) for each in self._drafts if each != draft.id)
        if is_new(draft.id) and others >= MOST_NEW:
            raise InputError(f"You have {MOST_NEW} unfinished Teams. Save or discard one first.")
        members = [*map(set_to_json, draft.team.members)]
        stored = {"format_version": 1, "base": draft.base, "name": draft.team.name}
        write_atomically(self._path(draft.id), json.dumps(stored | {"members": members}))
        self._drafts.pop(draft.id, None)
        self._drafts[draft.id] = draft

    def _drop(self, id: str) -> None:
        try:
            patiently(partial(self._path(id).unlink, missing_ok=True))
        except OSError as error:
            raise InputError(f"Cannot delete {self._path(id)}: {error.strerror}.") from error
        self._drafts.pop(id, None)

    def _path(self, id: str) -> Path:
        return self._folder / f"{id}.json"


def _read(path: Path) -> Draft | None:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, InputError):
        stored = json.loads(path.read_bytes())
        team = Team(name=stored["name"], members=tuple(map(set_from_json, stored["members"])))
        for member in without_gaps(team).members:
            tidied(member)  # This refuses a name that is not of Gen 3.
        return Draft(path.stem, team, int(stored["base"]))
    note(f"{path} cannot be read, so that draft is not shown.")
    return None
