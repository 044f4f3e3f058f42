"""`play` and `play_on`: a practice game, and where it begins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
from mypy_extensions import u64

from crucible import defaults
from crucible.arena.battle import TURN_CAP
from crucible.arena.bout import Bout, PilotSeat, Seat
from crucible.arena.showdown_pool import referee
from crucible.dex.chronicle import percent
from crucible.dex.items import Item
from crucible.dex.moves import STRUGGLE, Move
from crucible.dex.team import Team
from crucible.dex.view import SWITCH, View
from crucible.engine import turn
from crucible.engine.choices import chosen_move, legal_actions
from crucible.engine.options import SWITCH_TO
from crucible.engine.state import TIE, Battle
from crucible.errors import InputError, UsageError
from crucible.pilots.registry import ViewPilot, pilot_named
from crucible.pilots.search.analysis import analyse
from crucible.pilots.search.world import blank_battle
from crucible.practice.commentary import Commentary
from crucible.protocol.replay import ReplayError, bare_log
from crucible.replays.inputs import CopyError, read_games
from crucible.replays.sources import Source
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.positions import Positions
from crucible.reviewer.results import Review
from crucible.reviewer.review import review
from crucible.run import checks
from crucible.run.entries import legal_teams, replay_site
from crucible.teams import TeamSource
from crucible.teams.spelling import by_key, key, suggestion
from crucible.util.files import digest
from crucible.util.text import quoted

PLAYER = "Player"  # In the log.

Step = tuple[int, int]  # Each side's action, as the engine takes them.


@dataclass(frozen=True)
class Start:
    """`battle` makes it afresh. `teams` are there only if it begins on the first turn."""

    battle: Callable[[], Battle]
    side: int
    pilot: ViewPilot
    seed: int
    teams: tuple[Team, Team] | None = None


class Practice:
    """A battle that you play, by calling `choose` until there is a `result`.

    It shows only what Showdown would. It is for one thread at a time.
    """

    def __init__(self, start: Start) -> None:
        self._start = start
        self._restore(())

    @property
    def turn(self) -> int:
        return int(self._battle.turn)

    @property
    def result(self) -> Literal["win", "loss", "tie"] | None:
        if not self._battle.is_over():
            return None
        if self._battle.winner == TIE:
            return "tie"
        return "win" if self._battle.winner == self._start.side else "loss"

    @property
    def options(self) -> list[str]:
        """What you can choose now, such as "Surf" or "Switch to Blissey"."""
        return [*self._actions()]

    @property
    def news(self) -> list[tuple[int, list[str]]]:
        """What has happened: each turn's number, and its sentences."""
        return [(number, [*lines]) for number, lines in self._news.items()]

    @property
    def pokemon(self) -> pd.DataFrame:
        """Yours, and what you have seen of the foe's. `hp` is a percentage."""
        rows = [
            {
                "side": whose,
                "species": each.species.name,
                "active": each is side.active,
                "hp": percent(each.hp, each.max_hp),
                "status": each.status.value,
                "item": None if each.item is Item.UNKNOWN else each.item.value,
                "moves": [move.name for move in each.moves],
            }
            for whose, side in (("you", self._view.me), ("foe", self._view.foe))
            for each in side.team
        ]
        return pd.DataFrame(rows)

    def choose(self, option: str) -> None:
        """Play on, until you have to choose again or the battle ends."""
        actions = self._actions()
        if not actions:
            raise UsageError("The battle is over. Take a turn back, or start another.")
        names = by_key(actions)
        if key(str(option)) not in names:
            raise UsageError(
                f"{quoted(str(option))} is not an option.{suggestion(str(option), names)} "
                f"They are {', '.join(actions)}."
            )
        self._play(actions[names[key(str(option))]])
        while not self._battle.is_over() and self._me.side.ask is None:
            self._play(-1)

    def undo(self) -> None:
        """Take back your last choice. The same choice again would get the same dice."""
        own = [place for place, step in enumerate(self._steps) if step[self._start.side] >= 0]
        if not own:
            raise UsageError("There is no choice to take back.")
        self._restore(self._steps[: own[-1]])

    def hint(self) -> pd.DataFrame:
        """Each option's chance of winning and its standard error, the best first.

        It comes from `search`, which knows only what you do.
        """
        names = {action: name for name, action in self._actions().items()}
        found = analyse(self._view, defaults.HINT_STEPS).options if names else []
        rows = [(names[o.action], o.chance, o.error) for o in found if o.action in names]
        return pd.DataFrame(rows, columns=["option", "win_chance", "error"])

    @property
    def log(self) -> str:
        """In Showdown's protocol, with both sides' exact HP."""
        if self._start.teams is None:
            raise UsageError(
                "A game that was played on from a replay has no log, and cannot be reviewed. "
                "Take turns back, and ask for hints."
            )
        with referee() as server:
            log = server.rerun(self._start.teams, self._start.seed, self._steps, TURN_CAP)["log"]
        return bare_log(log, {"p1": PLAYER, "p2": self._start.pilot.name})

    def review(self, **options: Any) -> Review:
        """Of your side, with the options of `crucible.review`."""
        log, teams = self.log, self._start.teams
        return review(log, side="p1", team=teams and teams[0], **options)

    def __repr__(self) -> str:
        number, lines = self.news[-1]
        end = f"It is a {self.result}." if self.result else f"Options: {', '.join(self.options)}"
        return "\n".join([f"Turn {number}: {' '.join(lines)}", end])

    @property
    def _view(self) -> View:
        return self._me.view

    def _move(self, action: int) -> Move:
        """With its own type, if it is Hidden Power."""
        return chosen_move(self._me.side.active, action)

    def _pp(self, action: int) -> int | None:
        """None for a move that is forced on it."""
        return self._me.side.active.slots[action].pp if self._view.usable else None

    def _actions(self) -> dict[str, int]:
        side = self._me.side
        legal = 0 if self._battle.is_over() else legal_actions(side)
        return {
            self._move_name(action)
            if action < SWITCH
            else SWITCH_TO + self._view.me.team[action - SWITCH].species.name: action
            for action in range(SWITCH + len(side.team))
            if legal >> action & 1
        }

    def _move_name(self, action: int) -> str:
        is_spent = self._view.me.recharging and self._move(action) is STRUGGLE
        return "Recharge" if is_spent else self._move(action).name

    def _restore(self, steps: Sequence[Step]) -> None:
        """From the start, with both sides' choices as they were made."""
        start = self._start
        self._battle = battle = start.battle()
        self._me = Seat(battle.sides[start.side], u64(start.seed + 1))
        self._foe = PilotSeat(battle.sides[1 - start.side], u64(start.seed + 2), start.pilot)
        self._steps: list[Step] = []
        self._news = {self.turn - 1: Commentary(battle, start.side).leads()}
        self._me.look()
        for step in steps:
            asked = (legal_actions(side) for side in battle.sides)
            if battle.is_over() or not all(map(_is_among, step, asked)):
                break  # It was kept by a release whose engine went otherwise.
            self._foe.look()
            self._step(step)

    def _play(self, action: int) -> None:
        reply = -1 if self._foe.side.ask is None else int(self._foe.choose())
        self._step((reply, action) if self._start.side else (action, reply))

    def _step(self, step: Step) -> None:
        commentary, number = Commentary(self._battle, self._start.side), self.turn
        turn.step(self._battle, *step)
        self._steps.append(step)
        self._news.setdefault(number, []).extend(commentary.tell(step))
        self._me.look()


def _is_among(action: int, legal: int) -> bool:
    return legal >> action & 1 == 1 if action >= 0 else legal == 0


def play(
    team: TeamSource,
    against: TeamSource,
    *,
    pilot: str = defaults.PILOT,
    seed: str | int = defaults.SEED,
) -> Practice:
    """Begin a battle in which you play `team`, and one of our Pilots plays `against`."""
    opponent, dice, teams = _opponent(pilot), _dice(seed), (_sole(team), _sole(against))

    def battle() -> Battle:
        bout = Bout(*teams, TURN_CAP)
        bout.is_chronicled = True
        bout.begin(u64(dice), u64(0), u64(0), True)
        return bout.battle

    return Practice(Start(battle, 0, opponent, dice, teams))


def play_on(
    replay: Source,
    *,
    turn: int,
    side: str,
    team: "TeamSource | None" = None,
    pilot: str = defaults.PILOT,
    seed: str | int = defaults.SEED,
) -> Practice:
    """Take over one side of a Gen 3 OU replay as a turn begins, with `pilot` on the other.

    `side` and `team` are as for `review`. What the replay never showed is its likeliest guess.
    """
    opponent, dice = _opponent(pilot), _dice(seed)
    read = read_games(replay, replay_site(), lambda *_: None)
    games = [game for _, game in read if not isinstance(game, CopyError)]
    if len(games) != 1:
        raise UsageError(f"Give one replay to play on from. That is {len(games)}.")
    try:
        if isinstance(games[0], ReplayError):
            raise games[0]
        known = with_teams(games[0], str(side), [] if team is None else legal_teams(team))
    except ReplayError as error:
        raise InputError(str(error)) from error
    moment = games[0].turns[checks.count("turn", turn, len(games[0].turns)) - 1]
    positions = Positions(games[0].events, known.teams, dice)
    rollouts, view = positions.hindsight(moment.at), positions.view(0, moment.at)
    origin = rollouts.branch(rollouts.next_foe(), u64(dice), keep=True)
    origin.turn_cap = moment.number + TURN_CAP

    def battle() -> Battle:
        fresh = blank_battle(view)
        fresh.copy_from(origin)
        fresh.chronicle.copy_from(origin.chronicle)
        return fresh

    return Practice(Start(battle, known.side or 0, opponent, dice))


def _sole(source: TeamSource) -> Team:
    teams = legal_teams(source)
    if len(teams) > 1:
        raise UsageError(f"Each side plays one Team, and that is {len(teams)}. Give one of them.")
    return teams[0]


def _opponent(pilot: object) -> ViewPilot:
    if opponent := isinstance(pilot, str) and pilot_named(pilot):
        return opponent
    raise UsageError(f"The Pilot to play against is net, rules or search, not {pilot!r:.40}.")


def _dice(seed: object) -> int:
    return int(digest(checks.seed(seed))[:15], 16)
