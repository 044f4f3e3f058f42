"""A practice game, a choice at a time."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from crucible import defaults
from crucible.bots.arguments import SIDES, SideName, index_of
from crucible.bots.inside import OpenBattle
from crucible.bots.origins import FirstTurn, Origin, Step
from crucible.bots.pilots import Pilot
from crucible.dex.chronicle import percent
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.pilots.search.analysis import analyse
from crucible.practice.screen import Screen, screen_of
from crucible.protocol.narrator import NarratedTurn, narrate
from crucible.reviewer.results import Review
from crucible.reviewer.review import review


@dataclass(frozen=True)
class Start:
    """`players` and `teams` are p1's and p2's. `paste` is the player's Team, if they gave it."""

    origin: Origin
    side: SideName
    players: tuple[str, str]
    teams: tuple[Team, Team]
    paste: Team | None


@dataclass(frozen=True)
class Line:
    """All that both sides have chosen. With its Start, that is all that a game is."""

    steps: tuple[Step, ...] = ()
    gave_up: bool = False


class Practice:
    """A battle that you play, by calling `choose` until there is a `result`.

    It shows only what Showdown would. It is for one thread at a time.
    """

    def __init__(self, start: Start, pilot: Pilot, line: Line | None = None) -> None:
        """A `line` is followed for as long as its choices can be made."""
        self.start, self._pilot = start, pilot
        self._side, self._index = start.side, index_of(start.side)
        self._foe = SIDES[1 - self._index]
        line = line or Line()
        self._battle = OpenBattle.after(start.origin, line.steps)
        self._line = Line(self._battle.steps, line.gave_up and not self._battle.winner)
        self._taken_back = 0

    @property
    def turn(self) -> int:
        return self._battle.turn

    @property
    def result(self) -> Literal["win", "loss", "tie"] | None:
        winner = self._foe if self._has_given_up else self._battle.winner
        if winner is None or winner == "tie":
            return winner
        return "win" if winner == self._side else "loss"

    @property
    def options(self) -> list[str]:
        """What you can choose now, such as "Surf" or "Switch to Blissey"."""
        return [*self._actions]

    @property
    def news(self) -> list[tuple[int, list[str]]]:
        """What has happened: each turn's number, and its sentences."""
        return [(turn.number, [each.text for each in turn.passages]) for turn in self._story()]

    @property
    def pokemon(self) -> pd.DataFrame:
        """Yours, and what you have seen of the foe's. `hp` is a percentage."""
        view = self._battle.view(self._side)
        rows = [
            {
                "side": whose,
                "species": each.species,
                "active": each is side.active,
                "hp": percent(each.hp, each.max_hp),
                "status": each.status,
                "item": each.item,
                "moves": [*each.moves],
            }
            for whose, side in (("you", view.me), ("foe", view.foe))
            for each in side.team
        ]
        return pd.DataFrame(rows)

    @property
    def log(self) -> str:
        """In Showdown's protocol. It has both sides' exact HP, unless it began from a replay."""
        is_whole = isinstance(self.start.origin, FirstTurn)
        return self._ended(self._battle.referees_log() if is_whole else self._battle.log())

    @property
    def line(self) -> Line:
        """To its end, with any choices that have been taken back."""
        return self._line

    @property
    def choices(self) -> int:
        """How many you have made in the `line`. To give up is one."""
        return len(self._stops()) - 1

    @property
    def taken_back(self) -> int:
        """How many choices `redo` can make again."""
        return self._taken_back

    def choose(self, option: str) -> None:
        """Play on, until you have to choose again or the battle ends.

        The choice that you took back is made again as by `redo`. Any other forgets those.
        """
        self._require_a_choice()
        battle, action = self._battle, self._battle.action(self._side, option)
        ahead = self._line.steps[len(battle.steps) :]
        if ahead and ahead[0][self._index] == action:
            self.redo()
            return
        self._step(option)
        while not (battle.winner or battle.options(self._side)):
            self._step(None)
        self._end_here(gave_up=False)

    def give_up(self) -> None:
        """The result is a loss. It can be taken back, like any choice."""
        self._require_a_choice()
        self._end_here(gave_up=True)

    def undo(self) -> None:
        """Take back your last choice. The same choice again would get the same dice."""
        if self._taken_back == self.choices:
            raise UsageError("There is no choice to take back.")
        self.rewind(self._taken_back + 1)

    def redo(self) -> None:
        """Make again the choice that you last took back."""
        if not self._taken_back:
            raise UsageError("No choice has been taken back.")
        self.rewind(self._taken_back - 1)

    def rewind(self, choices: int) -> None:
        """Stand that many choices before the end of the `line`, or as near to that as can be."""
        choices = min(max(choices, 0), self.choices)
        if choices != self._taken_back:
            steps = self._line.steps[: self._stops()[-1 - choices]]
            self._battle, self._taken_back = OpenBattle.after(self.start.origin, steps), choices

    def hint(self) -> pd.DataFrame:
        """Each option's chance of winning and its standard error, the best first.

        It comes from `search`, which knows only what you do.
        """
        names = {action: name for name, action in self._actions.items()}
        view = self._battle.pilots_view(self._side)
        found = analyse(view, defaults.HINT_STEPS).options if names else []
        rows = [(names[o.action], o.chance, o.error) for o in found if o.action in names]
        return pd.DataFrame(rows, columns=["option", "win_chance", "error"])

    def screen(self) -> Screen:
        """All that you choose by, as the app draws it."""
        battle, side = self._battle, self._side
        return screen_of(
            battle.pilots_view(side), battle.true_side(side), self._actions, self._story()
        )

    def species(self) -> tuple[list[str], list[str]]:
        """Yours, and those of the foe's that you have seen."""
        view = self._battle.view(self._side)
        return [each.species for each in view.me.team], [each.species for each in view.foe.team]

    def review(self, **options: Any) -> Review:
        """Of your side, with the options of `crucible.review`."""
        return review(self.log, side=self._side, team=self.start.paste, **options)

    def __repr__(self) -> str:
        number, lines = self.news[-1]
        end = f"It is a {self.result}." if self.result else f"Options: {', '.join(self.options)}"
        return "\n".join([f"Turn {number}: {' '.join(lines)}", end])

    @property
    def _has_given_up(self) -> bool:
        return self._line.gave_up and not self._taken_back

    @property
    def _actions(self) -> dict[str, int]:
        return {} if self._has_given_up else self._battle.actions(self._side)

    def _require_a_choice(self) -> None:
        if self.result:
            raise UsageError("The battle is over. Take a turn back, or start another.")

    def _step(self, option: str | None) -> None:
        view = self._battle.view(self._foe)
        reply = self._pilot.choose(view) if view.options else None
        self._battle.step(**{self._side: option, self._foe: reply})

    def _end_here(self, *, gave_up: bool) -> None:
        self._line, self._taken_back = Line(self._battle.steps, gave_up), 0

    def _stops(self) -> list[int]:
        """How many steps come before each of your choices, and then before the end."""
        steps = self._line.steps
        stops = [place for place, step in enumerate(steps) if step[self._index] >= 0]
        return [*stops, len(steps), len(steps)] if self._line.gave_up else [*stops, len(steps)]

    def _ended(self, log: str) -> str:
        """The engine knows nothing of giving up."""
        if not self._has_given_up:
            return log
        loser, winner = (self.start.players[each] for each in (self._index, 1 - self._index))
        return f"{log}\n|-message|{loser} forfeited.\n|\n|win|{winner}"

    def _story(self) -> list[NarratedTurn]:
        turns = narrate(self._ended(self._battle.log()), self._index, None)
        return [each for each in turns if each.passages]
