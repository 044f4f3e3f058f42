"""`play` and `play_on`: where a practice game begins."""

from mypy_extensions import u64

from crucible import defaults
from crucible.arena.battle import TURN_CAP
from crucible.arena.bout import Bout
from crucible.dex.team import Team
from crucible.engine.state import Battle
from crucible.errors import InputError, UsageError
from crucible.pilots.registry import Policy, policy_named
from crucible.pilots.search.world import blank_battle
from crucible.practice.game import Practice, Start
from crucible.protocol.replay import ReplayError
from crucible.replays.inputs import CopyError, read_games
from crucible.replays.sources import Source
from crucible.reviewer.positions import Positions
from crucible.reviewer.preparing import prepare
from crucible.run import checks
from crucible.run.entries import legal_teams, replay_site
from crucible.teams import TeamSource
from crucible.util.files import digest


def play(
    team: TeamSource,
    against: TeamSource,
    *,
    pilot: str = defaults.PILOT,
    seed: str | int = defaults.SEED,
) -> Practice:
    """Begin a battle in which you play `team`, and one of our Pilots plays `against`."""
    policy, dice, teams = _policy(pilot), _dice(seed), (_sole(team), _sole(against))

    def battle() -> Battle:
        bout = Bout(*teams, TURN_CAP)
        bout.is_chronicled = True
        bout.begin(u64(dice), u64(0), u64(0), True)
        return bout.battle

    return Practice(Start(battle, 0, policy, dice, teams))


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
    policy, dice = _policy(pilot), _dice(seed)
    read = read_games(replay, replay_site(), lambda *_: None)
    games = [game for _, game in read if not isinstance(game, CopyError)]
    if len(games) != 1:
        raise UsageError(f"Give one replay to play on from. That is {len(games)}.")
    try:
        if isinstance(games[0], ReplayError):
            raise games[0]
        prepared = prepare(games[0], str(side), [] if team is None else legal_teams(team))
    except ReplayError as error:
        raise InputError(str(error)) from error
    moment = games[0].turns[checks.count("turn", turn, len(games[0].turns)) - 1]
    if moment.unsupported:
        raise InputError(f"{moment.unsupported} cannot be rebuilt. Choose a turn without it.")
    positions = Positions(games[0].events, prepared.teams, dice)
    lines, view = positions.hindsight(moment.at), positions.view(0, moment.at)
    origin = lines.branch(lines.next_foe(), u64(dice))
    origin.turn_cap = moment.number + TURN_CAP

    def battle() -> Battle:
        fresh = blank_battle(view)
        fresh.copy_from(origin)
        fresh.chronicle.copy_from(origin.chronicle)
        return fresh

    return Practice(Start(battle, prepared.side or 0, policy, dice))


def _sole(source: TeamSource) -> Team:
    teams = legal_teams(source)
    if len(teams) > 1:
        raise UsageError(f"Each side plays one Team, and that is {len(teams)}. Give one of them.")
    return teams[0]


def _policy(pilot: object) -> Policy:
    if policy := isinstance(pilot, str) and policy_named(pilot):
        return policy
    raise UsageError(f"The Pilot to play against is net, rules or search, not {pilot!r:.40}.")


def _dice(seed: object) -> int:
    return int(digest(checks.seed(seed))[:15], 16)
