"""The app's runs, each in a folder of its own. They are done one at a time, in the order asked."""

import contextlib
import hashlib
import json
import re
import secrets
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.protocol.replay import without_password
from crucible.remedies import plainly
from crucible.teams.sources import Pasted
from crucible.util.files import patiently, write_atomically
from crucible.util.notes import note
from crucible.util.processes import APART
from crucible.webapp.strengths import YARDSTICK, Strength, Strengths

Command = Literal["evaluate", "critique", "compare", "design", "review", "scout", "prepare"]
Status = Literal["waiting", "running", "done", "failed", "cancelled"]

JOB, RESULT, PAGE, BODY, REPLAYS = "job.json", "result.json", "page.html", "body.html", "replays"

_NOT_ASKED_FOR = {"id", "asked", "status", "error", "players", "answer"}  # Of a Job's fields.
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from crucible.webapp.worker import main; main()"
_DIED = "Its process died, perhaps for want of memory. Run it again, and it goes on from there."


class Offer(BaseModel):
    """A Team in a result that the user can take up: a fix, a design, or one that was scouted."""

    label: str
    note: str
    paste: str


class ReviewedGame(BaseModel):
    players: tuple[str, str]
    side: str
    turns: int


class Answer(BaseModel):
    """What the app needs of a result, so that it need not open one."""

    heading: str
    offers: list[Offer] = Field(default_factory=list)
    games: list[ReviewedGame] = Field(default_factory=list)
    yardstick: str = ""  # What the app measured by at the time. Its first release did not say.


class Job(BaseModel):
    """What was asked for, and how it went. It is `job.json` in the run's folder."""

    format_version: Literal[1] = 1
    id: str = ""
    command: Command
    title: str
    asked: datetime = Field(default_factory=datetime.now)
    pastes: dict[str, str] = Field(default_factory=dict)  # The user's Teams, by name.
    team: str = ""  # The kept Team that it is of, and that Team's `version`.
    version: int = 0
    keep: list[str] = Field(default_factory=list)  # Each "Species", or "Species:set" for all of it.
    replays: str = ""  # A digest of those that were sent.
    player: str = ""
    scouting: str = ""  # The run to prepare against.
    new_team: float | None = None  # The chance of one, if not as it was scouted.
    max_battles: int | None = None  # If more were asked for than is usual.
    is_quick: bool = False  # A smaller budget. In the first release it also meant `rules`.
    asks_a_model: bool = False

    status: Status = "waiting"
    error: str = ""
    players: list[str] = Field(default_factory=list)  # Of its replays, to choose from on an error.
    answer: Answer | None = None

    @property
    def is_pending(self) -> bool:
        return self.status in ("waiting", "running")

    @property
    def is_outdated(self) -> bool:
        """Whether its win rates came from another Pilot or Gauntlet than today's."""
        has_rates = self.command not in ("review", "scout")
        return has_rates and self.answer is not None and self.answer.yardstick != YARDSTICK

    @property
    def measured(self) -> Team | None:
        """The Team whose Strength it is to find, if it is of one that can be read."""
        if self.command != "evaluate" or len(self.pastes) != 1:
            return None
        try:
            return teams.read(Pasted(*self.pastes.values())).teams[0]
        except (InputError, IndexError):
            return None

    @property
    def request(self) -> dict[str, Any]:
        """What was asked for. `Job(**request)` asks for it afresh."""
        return self.model_dump(exclude=_NOT_ASKED_FOR)


@dataclass
class Progress:
    share: float = 0.0
    text: str = "Starting"
    notes: list[str] = field(default_factory=list)
    is_stopping: bool = False


class Runs:
    """Safe from any thread. A run that was cut short goes on when the app starts again."""

    def __init__(self, folder: Path, strengths: Strengths) -> None:
        self.folder, self._strengths = folder, strengths
        self.progress = Progress()  # Of the one that is running.
        self._changed, self._is_closed = threading.Condition(), False
        self._jobs: dict[str, Job] = {}
        for path in folder.glob(f"*/{JOB}"):
            try:
                job = Job.model_validate_json(path.read_bytes())
            except (OSError, ValidationError):
                note(f"{path} cannot be read, so that run is not listed.")
            else:
                job.id, job.status = path.parent.name, "waiting" if job.is_pending else job.status
                # A stored run may have an upload's whole name in these.
                job.title, job.error = without_password(job.title), without_password(job.error)
                job.error = plainly(job.error)
                if job.answer and job.is_outdated:  # It may end with a Gauntlet's code name.
                    job.answer.heading = re.sub(r" against g\d$", "", job.answer.heading)
                self._jobs[job.id] = job
        self._worker = _start_worker()
        threading.Thread(target=self._work, daemon=True).start()

    def listed(self) -> list[Job]:
        """The newest first."""
        with self._changed:
            return sorted(self._jobs.values(), key=lambda job: job.asked, reverse=True)

    def get(self, id: str) -> Job | None:
        with self._changed:
            return self._jobs.get(id)

    def add(self, job: Job, replays: Mapping[str, bytes] | None = None) -> Job:
        """Returns the run that will answer it, which is an earlier one if the same is pending.

        `replays` are by the names that their files are to have.
        """
        job.replays = _digest(replays) if replays else ""
        job.id = f"{job.asked:%Y-%m-%d-%H%M%S}-{job.command}-{secrets.token_hex(4)}"
        try:
            for name, data in (replays or {}).items():
                write_atomically(self.folder / job.id / REPLAYS / name, data)
            with self._changed:
                if twin := self._twin_of(job):
                    return twin
                self._change(job)
            self._resume_strength(job)
            return job
        finally:
            if self.get(job.id) is None:
                shutil.rmtree(self.folder / job.id, ignore_errors=True)

    def ahead_of(self, job: Job) -> int:
        others = (each for each in self.listed() if each.is_pending and each is not job)
        return sum(each.status == "running" or each.asked < job.asked for each in others)

    def cancel(self, job: Job) -> None:
        with self._changed:
            if job.is_pending and (team := job.measured):
                self._strengths.stop(team)
            if job.status == "running":
                self._order("cancel")
                self.progress.is_stopping = True
            elif job.status == "waiting":
                self._change(job, status="cancelled")

    def repeat(self, job: Job, **changes: object) -> None:
        with self._changed:
            if job.status in ("failed", "cancelled"):
                self._change(job, status="waiting", error="", **changes)
                self._resume_strength(job)

    def delete(self, job: Job) -> None:
        with self._changed:
            if any(each.is_pending and each.scouting == job.id for each in self._jobs.values()):
                raise InputError("A plan is waiting for this scouting. Cancel that first.")
            if job.is_pending:
                raise InputError("This run has not ended. Cancel it first.")
            _remove(self.folder / job.id)
            self._jobs.pop(job.id, None)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
            self._worker.kill()
        self._worker.wait()

    def _resume_strength(self, job: Job) -> None:
        """To ask for a measurement undoes an earlier Stop."""
        if team := job.measured:
            self._strengths.resume(team)

    def _twin_of(self, job: Job) -> Job | None:
        """One that was cancelled is none, even if it has yet to stop."""
        wanted = ("waiting",) if self.progress.is_stopping else ("waiting", "running")
        pending = (each for each in self._jobs.values() if each.status in wanted)
        return next((each for each in pending if each.request == job.request), None)

    def _change(self, job: Job, **fields: object) -> None:
        """If the change cannot be written, it is not made."""
        with self._changed:
            changed = job.model_copy(update=fields)
            write_atomically(self.folder / job.id / JOB, changed.model_dump_json(indent=1))
            for name, value in fields.items():
                setattr(job, name, value)
            self._jobs[job.id] = job
            self._changed.notify()

    def _work(self) -> None:
        while job := self._begin_next():
            ending = self._follow()
            with self._changed:
                if not self._is_closed:
                    self._end(job, ending)

    def _begin_next(self) -> Job | None:
        """It stays "waiting" on the disk, which is what it should be after a crash."""
        with self._changed:
            while not self._is_closed:
                if waiting := [job for job in self.listed() if job.status == "waiting"]:
                    if self._worker.poll() is not None:
                        self._worker = _start_worker()
                    waiting[-1].status, self.progress = "running", Progress()
                    self._order(str(self.folder / waiting[-1].id))
                    return waiting[-1]
                self._changed.wait()
        return None

    def _follow(self) -> dict[str, Any]:
        for line in self._worker.stdout or ():
            match json.loads(line) if line.startswith("{") and line.endswith("}\n") else None:
                case {"progress": [share, text]}:
                    self.progress.share, self.progress.text = share, text
                case {"note": text}:
                    self.progress.notes.append(text)
                case {"strength": [key, figure]}:
                    with contextlib.suppress(InputError):  # It can be measured again.
                        self._strengths.keep(key, Strength.model_validate(figure))
                case dict(ending):
                    return ending
        self._worker.wait()
        return {"error": _DIED}

    def _end(self, job: Job, ending: dict[str, Any]) -> None:
        """It has ended even if that cannot be written, and then it can be tried again."""
        try:
            if "answer" not in ending:
                status = "failed" if "error" in ending else "cancelled"
                error, players = ending.get("error", ""), ending.get("players", [])
                self._change(job, status=status, error=error, players=players)
                return
            self._change(job, answer=Answer.model_validate(ending["answer"]), status="done")
            if job.command == "scout" and job.pastes:
                self.add(preparation(job))
        except InputError as fault:
            job.status, job.error, job.answer = "failed", ending.get("error", str(fault)), None

    def _order(self, order: str) -> None:
        assert self._worker.stdin is not None
        with contextlib.suppress(OSError):  # If it has died, `_follow` will say so.
            print(json.dumps(order), file=self._worker.stdin, flush=True)


def preparation(scouting: Job) -> Job:
    """With the Teams and options that the scouting was asked for with."""
    return Job(
        command="prepare",
        title=f"Prepare for {scouting.player}",
        scouting=scouting.id,
        **scouting.model_dump(include={"pastes", "new_team", "is_quick"}),
    )


def _digest(replays: Mapping[str, bytes]) -> str:
    each = sorted(hashlib.sha256(data).digest() for data in replays.values())
    return hashlib.sha256(b"".join(each)).hexdigest()


def _remove(folder: Path) -> None:
    """`job.json` goes last, so a run is listed for as long as any of it is left."""
    try:
        for path in sorted(folder.glob("*"), key=lambda path: path.name == JOB):
            patiently(partial(shutil.rmtree, path) if path.is_dir() else path.unlink)
    except OSError as error:
        raise InputError(
            f"Cannot delete {folder}: {error.strerror}. Check that you can write to it, and that "
            "no other program has its files open."
        ) from error
    with contextlib.suppress(OSError):
        folder.rmdir()


def _start_worker() -> subprocess.Popen[str]:
    """It is no `Child`, since one of those may not start workers of its own."""
    return subprocess.Popen(
        [sys.executable, "-c", _BOOT, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="ascii",
        errors="replace",
        **APART,
    )
