"""Practice games. Each is kept as how it began and the choices since: `games/ID.json`."""

import re
import secrets
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

import crucible
from crucible.bots.origins import Step
from crucible.practice.game import Practice
from crucible.teams.sources import Pasted
from crucible.util.files import write_atomically

_LISTED, _IN_MEMORY = 10, 16


class KeptGame(BaseModel):
    """It has a Team to play `against`, or else a `replay` to play on from."""

    format_version: Literal[1] = 1
    id: str = Field(
        default_factory=lambda: f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(4)}"
    )
    title: str
    pilot: str
    team: str = ""
    against: str = ""
    replay: str = ""
    turn: int = 0
    side: str = ""
    steps: list[Step] = Field(default_factory=list)
    standing: str = ""

    def begin(self) -> Practice:
        team = Pasted(self.team)
        if not self.replay:
            return crucible.play(team, Pasted(self.against), pilot=self.pilot, seed=self.id)
        return crucible.play_on(
            f"{self.replay}\n",
            turn=self.turn,
            side=self.side,
            team=team or None,
            pilot=self.pilot,
            seed=self.id,
        )


class KeptGames:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: dict[str, tuple[KeptGame, Practice]] = {}  # The latest played comes last.

    def latest(self) -> list[KeptGame]:
        paths = sorted(self._folder.glob("*.json"), reverse=True)[:_LISTED]
        return [*filter(None, (self._read(path.stem) for path in paths))]

    def save(self, game: KeptGame, practice: Practice) -> None:
        """If it cannot be written, the game is next opened as it was before."""
        self._open.pop(game.id, None)
        game.steps = [*practice._steps]
        game.standing = f"A {practice.result}" if practice.result else f"Turn {practice.turn}"
        write_atomically(self._folder / f"{game.id}.json", game.model_dump_json())
        self._remember(game, practice)

    def opened(self, id: str) -> tuple[KeptGame, Practice] | None:
        if id not in self._open and (game := self._read(id)):
            practice = game.begin()
            practice._restore(game.steps)
            self._remember(game, practice)
        return self._open.get(id)

    def _remember(self, game: KeptGame, practice: Practice) -> None:
        others = [each for each in self._open.items() if each[0] != game.id][1 - _IN_MEMORY :]
        self._open = dict([*others, (game.id, (game, practice))])

    def _read(self, id: str) -> KeptGame | None:
        if not re.fullmatch("[0-9a-f-]{1,40}", id):
            return None
        try:
            game = KeptGame.model_validate_json((self._folder / f"{id}.json").read_bytes())
        except (OSError, ValidationError):
            return None
        return game if game.id == id else None
