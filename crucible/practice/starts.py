"""`play` and `play_on`: where a practice game begins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mypy_extensions import u64

from crucible import defaults
from crucible.arena.battle import TURN_CAP
from crucible.bots.arguments import SIDES, dice_from, sole_team
from crucible.bots.origins import FirstTurn
from crucible.bots.pilots import Pilot
from crucible.bots.spares import duplicate
from crucible.dex.team import Team
from crucible.engine.log import Log
from crucible.engine.state import Battle
from crucible.errors import InputError, UsageError
from crucible.practice.game import Practice, Start
from crucible.protocol.replay import ReplayError
from crucible.replays.inputs import CopyError, read_games
from crucible.replays.sources import Source
from crucible.reviewer.known_teams import KnownGame, with_teams
from crucible.reviewer.positions import Positions
from crucible.run import checks
from crucible.run.entries import legal_teams, replay_site
from crucible.teams import TeamSource

PLAYER = "Player"  # In the log.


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
    return Practice(Start(origin, "p1", origin.players, teams, paste=teams[0]), opponent)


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
    opponent = Pilot(pilot)
    return Practice(midway(replay, turn, side, team, seed), opponent)


def midway(
    replay: Source,
    turn: int,
    side: str,
    team: "TeamSource | None",
    seed: str | int,
    guessed: Sequence[Team] = (),
) -> Start:
    """`guessed` are the `teams` of an earlier Start, since another release may guess otherwise."""
    known, dice = _known(replay, side, team), dice_from(seed)
    game, (first, second) = known.game, known.teams
    if guessed:
        first = replace(first, members=guessed[0].members)
        second = replace(second, members=guessed[1].members)
    moment = game.turns[checks.count("turn", turn, len(game.turns)) - 1]
    rollouts = Positions(game.events, (first, second), dice).hindsight(moment.at)
    position = rollouts.branch(rollouts.next_foe(), u64(dice), keep=True)
    position.turn_cap = moment.number + TURN_CAP
    past = game.events[: moment.at]
    names = {event.part(0): event.part(1) for event in past if event.kind == "player"}
    players = (names.get("p1") or "p1", names.get("p2") or "p2")
    origin = _Midway(position, ["|".join(event.raw) for event in past], players)
    teams = Team(name="", members=first.members), Team(name="", members=second.members)
    return Start(origin, SIDES[known.side or 0], players, teams, known.paste)


def _known(replay: Source, side: str, team: "TeamSource | None") -> KnownGame:
    read = read_games(replay, replay_site(), lambda *_: None)
    games = [game for _, game in read if not isinstance(game, CopyError)]
    if len(games) != 1:
        raise UsageError(f"Give one replay to play on from. That is {len(games)}.")
    try:
        if isinstance(games[0], ReplayError):
            raise games[0]
        return with_teams(games[0], str(side), [] if team is None else legal_teams(team))
    except ReplayError as error:
        raise InputError(str(error)) from error


@dataclass(frozen=True)
class _Midway:
    """An Origin: a replay's position, and its lines up to there."""

    battle: Battle
    lines: list[str]
    players: tuple[str, str]

    def begin(self, *, is_logged: bool) -> Battle:
        battle = duplicate(self.battle)
        if is_logged:
            battle.log = Log(*self.players)
            battle.log.lines[:] = self.lines
        return battle
