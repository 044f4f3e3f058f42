"""One run of the app: what was asked for, and how it went. It is `job.json` in the run's folder."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

Command = Literal["evaluate", "critique", "compare", "design", "review", "scout", "prepare"]
Status = Literal["waiting", "running", "done", "failed", "cancelled"]

JOB, RESULT, PAGE, BODY, REPLAYS = "job.json", "result.json", "page.html", "body.html", "replays"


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


class Job(BaseModel):
    format_version: Literal[1] = 1
    id: str = ""
    command: Command
    title: str
    asked: datetime = Field(default_factory=datetime.now)
    pastes: dict[str, str] = Field(default_factory=dict)  # The user's Teams, by name.
    team: str = ""  # The kept Team that it is of, and that Team's `version`.
    version: int = 0
    keep: list[str] = Field(default_factory=list)
    player: str = ""
    scouting: str = ""  # The run to prepare against.
    is_quick: bool = False
    asks_a_model: bool = False

    status: Status = "waiting"
    error: str = ""
    answer: Answer | None = None

    @property
    def is_pending(self) -> bool:
        return self.status in ("waiting", "running")
