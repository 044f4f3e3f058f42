"""`play` and `play_on`: a practice game, and where it begins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
from mypy_extensions import u64

from crucible import defaults
from crucible.arena.battle import TURN_CAP
from crucible.bots.arguments import SIDES, dice_from, sole_team
from crucible.bots.battle import Battle
from crucible.bots.origins import FirstTurn, Origin, Step
from crucible.bots.pilots import Pilot
from crucible.bots.spares import duplicate
from crucible.dex.chronicle import percent
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.team import Team
from crucible.dex.view import View
from crucible.engine import state
from crucible.engine.choices import chosen_move, usable_moves
from crucible.engine.log import REFEREE, SPECTATOR, Log
from crucible.engine.state import Battler
from crucible.errors import InputError, UsageError
from crucible.pilots.search.analysis import analyse
from crucible.protocol.narrator import narrate
from crucible.protocol.replay import ReplayError
from crucible.replays.inputs import CopyError, read_games
from crucible.replays.sources import Source
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.positions import Positions
from crucible.reviewer.results import Review
from crucible.reviewer.review import review
from crucible.run import checks
from crucible.run.entries import legal_teams, replay_site
from crucible.teams import TeamSource

PLAYER = "Player"  # In the log.


class Practice:
    """A battle that you play, by calling `choose` until there is a `result`.

    It shows only what Showdown would. It is for one thread at a time.
    """

    def __init__(self, origin: Origin, side: int, pilot: Pilot, team: Team | None) -> None:
        self._origin, self._side, self._pilot, self._team = origin, side, pilot, team
        self._restore(())

    @property
    def turn(self) -> int:
        return self._battle.turn

    @property
    def result(self) -> Literal["win", "loss", "tie"] | None:
        winner = self._battle.winner
        if winner is None or winner == "tie":
            return winner
        return "win" if winner == SIDES[self._side] else "loss"

    @property
    def options(self) -> list[str]:
        """What you can choose now, such as "Surf" or "Switch to Blissey"."""
        return [*self._actions()]

    @property
    def news(self) -> list[tuple[int, list[str]]]:
        """What has happened: each turn's number, and its sentences."""
        names = [PLAYER if side == self._side else self._pilot.name for side in range(2)]
        turns = narrate(self._battle.log(), self._side, names)
        return [(t.number, [each.text for each in t.passages]) for t in turns if t.passages]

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
        battle, side = self._battle, self._side
        if battle.winner:
            raise UsageError("The battle is over. Take a turn back, or start another.")
        self._play(battle._action(side, option))
        while not (battle.winner or self._actions()):
            self._play(-1)

    def undo(self) -> None:
        """Take back your last choice. The same choice again would get the same dice."""
        own = [place for place, step in enumerate(self._steps) if step[self._side] >= 0]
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
        """In Showdown's protocol. It has both sides' exact HP, unless it began from a replay."""
        reader = REFEREE if isinstance(self._origin, FirstTurn) else SPECTATOR
        return "\n".join(self._battle._log().read(reader))

    def review(self, **options: Any) -> Review:
        """Of your side, with the options of `crucible.review`."""
        return review(self.log, side=SIDES[self._side], team=self._team, **options)

    def __repr__(self) -> str:
        number, lines = self.news[-1]
        end = f"It is a {self.result}." if self.result else f"Options: {', '.join(self.options)}"
        return "\n".join([f"Turn {number}: {' '.join(lines)}", end])

    @property
    def _view(self) -> View:
        return self._battle.view(SIDES[self._side])._seen

    def _move(self, action: int) -> Move:
        """With its own type, if it is Hidden Power."""
        return chosen_move(self._active, action)

    def _pp(self, action: int) -> int | None:
        """None for a move that is forced on it."""
        return self._active.slots[action].pp if usable_moves(self._active, True) else None

    @property
    def _active(self) -> Battler:
        return self._battle._state.sides[self._side].active

    @property
    def _steps(self) -> list[Step]:
        return [each for each in self._battle._history if not isinstance(each, int)]

    def _actions(self) -> dict[str, int]:
        return self._battle._options[self._side]

    def _restore(self, steps: Sequence[Step]) -> None:
        """From the start, with both sides' choices as they were made."""
        self._battle = battle = Battle._from(self._origin, [])
        for step in steps:
            if battle.winner or not all(map(_is_among, step, battle._options)):
                break  # It was kept by a release whose engine went otherwise.
            battle._play(step)

    def _play(self, action: int) -> None:
        foe = self._battle.view(SIDES[1 - self._side])
        reply = foe._options[self._pilot.choose(foe)] if foe.options else -1
        self._battle._play((reply, action) if self._side else (action, reply))


def _is_among(action: int, options: dict[str, int]) -> bool:
    return action in options.values() if options else action < 0


@dataclass(frozen=True)
class _Midway:
    """An Origin: a replay's position, and its lines up to there."""

    battle: state.Battle
    lines: list[str]
    players: tuple[str, str]

    def begin(self, *, is_logged: bool) -> state.Battle:
        battle = duplicate(self.battle)
        if is_logged:
            battle.log = Log(*self.players)
            battle.log.lines[:] = self.lines
        return battle


def play(
    team: TeamSource,
    against: TeamSource,
    *,
    pilot: str = defaults.PILOT,
    seed: str | int = defaults.SEED,
) -> Practice:
    """Begin a battle in which you play `team`, and one of our Pilots plays `against`."""
    opponent, dice = Pilot(pilot), dice_from(seed)
    teams = sole_team(legal_teams(team)), sole_team(legal_teams(against))
    origin = FirstTurn(teams, dice, TURN_CAP, (PLAYER, opponent.name))
    return Practice(origin, 0, opponent, teams[0])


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
    opponent, dice = Pilot(pilot), dice_from(seed)
    read = read_games(replay, replay_site(), lambda *_: None)
    games = [game for _, game in read if not isinstance(game, CopyError)]
    if len(games) != 1:
        raise UsageError(f"Give one replay to play on from. That is {len(games)}.")
    try:
        if isinstance(games[0], ReplayError):
            raise games[0]
        pastes = [] if team is None else legal_teams(team)
        known = with_teams(games[0], str(side), pastes)
    except ReplayError as error:
        raise InputError(str(error)) from error
    moment = games[0].turns[checks.count("turn", turn, len(games[0].turns)) - 1]
    positions = Positions(games[0].events, known.teams, dice)
    rollouts = positions.hindsight(moment.at)
    position = rollouts.branch(rollouts.next_foe(), u64(dice), keep=True)
    position.turn_cap = moment.number + TURN_CAP
    past = games[0].events[: moment.at]
    players = {event.part(0): event.part(1) for event in past if event.kind == "player"}
    names = (players.get("p1") or "p1", players.get("p2") or "p2")
    origin = _Midway(position, ["|".join(event.raw) for event in past], names)
    return Practice(origin, known.side or 0, opponent, pastes[0] if len(pastes) == 1 else None)
