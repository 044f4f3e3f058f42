"""Practice games. Each is kept as how it began and the choices since: `games/ID.json`."""

import re
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

import crucible
from crucible.bots.arguments import teams_in
from crucible.bots.origins import Step
from crucible.errors import InputError
from crucible.practice.game import Line, Practice
from crucible.practice.starts import midway
from crucible.teams.sources import Pasted
from crucible.util.files import patiently, write_atomically

_IN_MEMORY = 16
_DATED_ID = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)\d\d-[0-9a-f]{1,20}")
_RESULTS = {"A win": "Won", "A loss": "Lost", "A tie": "Tied"}


def _new_id() -> str:
    return f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(4)}"


class KeptGame(BaseModel):
    """It has a Team to play `against`, or else a `replay` to play on from, at a `turn`."""

    format_version: Literal[1] = 1
    id: str = Field(default_factory=_new_id)
    title: str
    pilot: str
    team: str = ""
    against: str = ""
    replay: str = ""
    turn: int = 0
    side: str = ""
    guessed: tuple[str, str] | None = None  # The pastes that the replay's sides were given.
    seed: str = ""  # If it is not the id.
    steps: list[Step] = Field(default_factory=list)
    gave_up: bool = False
    # For the list of games, which plays none of them.
    standing: str = ""  # Such as "A win" or "Turn 7".
    last_turn: int = 0
    species: tuple[list[str], list[str]] = ([], [])  # The player's, and the foe's that were seen.

    @property
    def date(self) -> str:
        return _DATED_ID.sub(r"\1 \2:\3", self.id)

    @property
    def result(self) -> str:
        """In a word or two. It is "" until the game is over."""
        return "Gave up" if self.gave_up else _RESULTS.get(self.standing, "")

    @property
    def reached(self) -> str:
        """A file with no `last_turn` has only steps, where a double KO looks like a turn."""
        if self.last_turn or not self.result:
            return f"Turn {self.last_turn}" if self.last_turn else self.standing
        return f"About turn {max(self.turn - 1, 0) + sum(min(step) >= 0 for step in self.steps)}"

    @property
    def line(self) -> Line:
        return Line(tuple(self.steps), self.gave_up)

    def again(self) -> Self:
        """From the same start, with new dice."""
        fresh = {"id": _new_id(), "seed": "", "steps": [], "gave_up": False}
        return self.model_copy(update=fresh)

    def played(self) -> Practice:
        """To its last choice."""
        team, seed = Pasted(self.team), self.seed or self.id
        if self.replay:
            guessed = [teams_in(Pasted(paste))[0] for paste in self.guessed or ()]
            start = midway(f"{self.replay}\n", self.turn, self.side, team or None, seed, guessed)
        else:
            start = crucible.play(team, Pasted(self.against), pilot=self.pilot, seed=seed).start
        return Practice(start, crucible.pilot(self.pilot), self.line)


@dataclass(frozen=True)
class OpenGame:
    """It is not `is_as_kept` if its choices now lead elsewhere, as after a different guess."""

    game: KeptGame
    practice: Practice
    is_as_kept: bool = True

    @property
    def position(self) -> str:
        """It changes whenever the game does."""
        return f"{hash(self.practice.line):x}"

    @property
    def is_settled(self) -> bool:
        """Its file is never written again."""
        return bool(self.game.result) or not self.is_as_kept


class KeptGames:
    """For one thread at a time, but for `listed`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: dict[str, OpenGame] = {}  # The latest played comes last.
        # What was last sent, and the address that it led to. Sent again, it is not played again.
        self.answered: dict[object, str] = {}

    def listed(self) -> list[KeptGame]:
        """The newest first."""
        ids = sorted((path.stem for path in self._folder.glob("*.json")), reverse=True)
        return [*filter(None, map(self._read, ids))]

    def begin(self, game: KeptGame) -> OpenGame:
        return self._save(game, game.played())

    def opened(self, id: str) -> OpenGame | None:
        if id not in self._open and (game := self._read(id)):
            practice = game.played()
            is_as_kept = practice.line == game.line and game.standing in ("", _standing(practice))
            self._remember(OpenGame(game, practice, is_as_kept))
        return self._open.get(id)

    def play(self, opened: OpenGame, choice: Callable[[Practice], None]) -> OpenGame:
        """A new choice in a settled game begins another. One that cannot be saved is not made."""
        game, practice = opened.game, opened.practice
        before = practice.line
        choice(practice)
        if practice.line == before:
            return opened
        del self._open[game.id]
        if opened.is_settled:
            game = game.model_copy(update={"id": _new_id(), "seed": game.seed or game.id})
        return self._save(game, practice)

    def delete(self, ids: Iterable[str]) -> None:
        self.answered = {}
        for id in filter(_is_an_id, ids):
            try:
                patiently(partial(self._path(id).unlink, missing_ok=True))
            except OSError as error:
                raise InputError(f"A game could not be deleted: {error.strerror}.") from error
            self._open.pop(id, None)

    def _save(self, game: KeptGame, practice: Practice) -> OpenGame:
        game.steps, game.gave_up = [*practice.line.steps], practice.line.gave_up
        game.standing, game.last_turn = _standing(practice), practice.turn
        game.species = practice.species()
        if game.replay:
            game.guessed = practice.start.teams[0].paste, practice.start.teams[1].paste
        write_atomically(self._path(game.id), game.model_dump_json())
        self._remember(opened := OpenGame(game, practice))
        return opened

    def _remember(self, opened: OpenGame) -> None:
        self._open[opened.game.id] = opened
        self._open = dict([*self._open.items()][-_IN_MEMORY:])

    def _path(self, id: str) -> Path:
        return self._folder / f"{id}.json"

    def _read(self, id: str) -> KeptGame | None:
        if not _is_an_id(id):
            return None
        try:
            game = KeptGame.model_validate_json(self._path(id).read_bytes())
        except (OSError, ValidationError):
            return None
        return game if game.id == id else None


def _is_an_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f-]{1,40}", text))


def _standing(practice: Practice) -> str:
    return f"A {practice.result}" if practice.result else f"Turn {practice.turn}"
