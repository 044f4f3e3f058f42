"""`scout`: what does this opponent bring?"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, Unpack

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.dex.facts import to_id
from crucible.errors import InputError, UsageError, WhichPlayerError
from crucible.protocol.replay import ReplayError
from crucible.remedies import Remedy
from crucible.replays import site, sources
from crucible.replays.game import Game, OtherFormatError, account
from crucible.replays.inference import usual_members
from crucible.replays.inputs import CopyError, read_games
from crucible.replays.shown import ShownTeam, shown_team
from crucible.results.records import SkippedRow, stamp
from crucible.run import checks
from crucible.run.entries import replay_site
from crucible.run.keywords import takes_options
from crucible.run.options import ScoutOptions
from crucible.run.run import Reporter
from crucible.scouting.completing import complete, left_out
from crucible.scouting.habits import chance_of_new_team, habits_of, recency
from crucible.scouting.merging import Variant, filled_in, merge
from crucible.scouting.results import (
    CompletionRow,
    ScoutedGameRow,
    ScoutedTeamRow,
    Scouting,
    ScoutingRecord,
    day_text,
)
from crucible.scouting.team_rows import CompletedVariant, completion_rows, team_row
from crucible.util.text import listed, printable, quoted

MOST_ACCOUNTS = 20

_COMPLETIONS = 36  # In all,
_FEWEST_EACH, _MOST_EACH = 3, 8  # and of one Team.
_LISTED_NAMES = 20


@dataclass(frozen=True, eq=False)
class _PlayedGame:
    name: str
    game: Game
    side: int
    own: ShownTeam
    foe: ShownTeam


@dataclass
class _Found:
    """The player's games, and what else was among the replays."""

    games: list[_PlayedGame] = field(default_factory=list)
    names: Counter[str] = field(default_factory=Counter)  # Of everyone who played.
    other_formats: Counter[str] = field(default_factory=Counter)
    other_players: int = 0
    errors: list[SkippedRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@takes_options
def scout(replays: "sources.Source | None" = None, **options: Unpack[ScoutOptions]) -> Scouting:
    """Work out an opponent's Teams and habits from their Gen 3 OU replays.

    `replays` are files, folders, links, logs or texts that hold links. `player` is the opponent's
    name, or a list of their accounts. With no replays, their newest `games` are fetched from
    Showdown's site, or from the mirror at `base_url`, with `delay` seconds between requests.
    """
    reporter, seed, accounts = Reporter(options), str(options["seed"]), _accounts(options["player"])
    client, most = replay_site(options["base_url"], options["delay"]), options["games"]
    is_searched = replays is None or replays in ([], ())
    source = _search(client, accounts, most) if replays is None or is_searched else replays
    found = _sort(read_games(source, client, reporter.report), accounts)
    players = _require_each(accounts, found, is_searched=is_searched)

    played = sorted(found.games, key=lambda each: each.game.day or date.min, reverse=True)
    weights = recency([each.game.day for each in played])
    merged = merge([each.own for each in played])
    merged.sort(key=lambda team: (-len(_games_of(team)), min(_games_of(team))))
    count = min(max(_COMPLETIONS // len(merged), _FEWEST_EACH), _MOST_EACH)

    rows = dict[int, ScoutedGameRow]()
    teams, opponents = list[ScoutedTeamRow](), list[CompletionRow]()
    for team in merged:
        reporter.check_cancelled()
        name = f"Team {len(teams) + 1}"
        variants = _completed(team, played, weights, count, random.Random(f"{seed}/{name}"))
        if not all(each.completed.teams for each in variants):
            why = "No Team that is legal now could have played it."
            found.errors += (SkippedRow.of(played[at].name, why) for at in _games_of(team))
            continue
        if missing := [*left_out(variants[0].members, variants[0].completed.teams[0])]:
            found.notes.append(f"{name}'s paste lacks {listed(missing)}, to be legal now.")
        own = {
            at: _game_row(played[at], name, weights[at], at in variant.doubtful)
            for variant in team
            for at in variant.games
        }
        rows |= own
        teams.append(team_row(name, variants, own))
        opponents += completion_rows(teams[-1], variants)
    if not teams:
        raise InputError(_nothing_usable(found))

    in_order = [rows[at] for at in sorted(rows)]
    record = ScoutingRecord(
        **stamp(seed),
        kind="scouting",
        reproducible=not is_searched,
        notes=[*_skipped(found), *found.notes],
        format=defaults.FORMAT,
        players=players,
        new_team=round(chance_of_new_team([row.games for row in teams]), 4),
        other_formats=dict(found.other_formats.most_common()),
        other_players=found.other_players,
        habits=habits_of(in_order, teams),
        errors=found.errors,
        games=in_order,
        teams=teams,
        opponents=opponents,
    )
    return Scouting(record)


def _accounts(player: object) -> dict[str, str]:
    """The names as they were typed, by what Showdown compares. A name cannot hold a comma."""
    given = [*player] if isinstance(player, Iterable) and not isinstance(player, str) else [player]
    if not all(isinstance(each, str) for each in given):
        raise UsageError("The player is a name, or a list of the names of their accounts.")
    names = (name.strip() for each in given for name in str(each).split(","))
    accounts = {account(name): name for name in names if name}
    if not 0 < len(accounts) <= MOST_ACCOUNTS:
        raise UsageError(f"There can be 1 to {MOST_ACCOUNTS} accounts. {Remedy.GIVE_A_PLAYER}")
    return accounts


def _search(client: site.Site, accounts: dict[str, str], most: int) -> list[str]:
    """Links to the newest games of all the accounts."""
    for name in accounts.values():
        if not to_id(name):  # The site would take it for no name, and list everybody's games.
            raise UsageError(
                f"No account on Showdown is called {quoted(name)}: a name there has at least one "
                "of the letters A to Z. Give the name as a replay spells it, or give the replays."
            )
    found = {each for user in accounts for each in client.games_of(user, defaults.FORMAT, most)}
    if not found:
        raise InputError(
            f"The replay site has no public {defaults.FORMAT} game of "
            f"{listed([*map(quoted, accounts.values())])}. Check the name, or give the replays."
        )
    newest = sorted(found, key=lambda each: (-each.uploaded, each.id))[:most]
    return [sources.link_to(each.id) for each in newest]


def _sort(read: Iterable[tuple[str, Game | ReplayError]], accounts: dict[str, str]) -> _Found:
    found = _Found()
    for name, game in read:
        if isinstance(game, OtherFormatError):
            found.other_formats[game.format] += 1
        elif isinstance(game, CopyError):
            found.notes.append(f"{name} {game}")
        elif isinstance(game, ReplayError):
            found.errors.append(SkippedRow.of(name, game))
        else:
            _add(found, name, game, accounts)
        if len(found.games) > (most := checks.MAX_SCOUTED_GAMES):
            raise InputError(f"That is over {most} of their games. Give the newest.")
    return found


def _add(found: _Found, name: str, game: Game, accounts: dict[str, str]) -> None:
    found.names.update(each for names in game.names for each in names)
    sides = [side for side, names in enumerate(game.names) if accounts.keys() & map(account, names)]
    if not sides:
        found.other_players += 1
        return
    shown = [shown_team(game.legible, side) for side in (0, 1)]
    found.games += (_PlayedGame(name, game, side, shown[side], shown[1 - side]) for side in sides)
    if game.unread:
        first, more = game.unread[0], len(game.unread) - 1
        others = f" So {'was' if more == 1 else 'were'} {more:,} more." if more else ""
        found.notes.append(
            f"{name}: a line of turn {max(first.turn, 1)} cannot be read, and was passed over: "
            f'"{first.line}".{others}'
        )


def _require_each(accounts: dict[str, str], found: _Found, *, is_searched: bool) -> list[str]:
    """Returns the names as the replays spell them."""
    if not found.names:
        raise InputError(_nothing_usable(found))
    spelt = {account(name): name for name in found.names}
    missing = " or ".join(quoted(name) for key, name in accounts.items() if key not in spelt)
    if missing and is_searched and found.games:
        found.notes.append(f"None of the games that were fetched is of {missing}.")
    elif missing:
        names = [name for name, _ in found.names.most_common(_LISTED_NAMES)]
        more = len(found.names) - len(names)
        raise WhichPlayerError(
            f"No {defaults.FORMAT} replay here is of {missing}. The players are "
            f"{listed([*names, f'{more} more'] if more else names)}. {Remedy.NAME_A_PLAYER}",
            names,
        )
    return [spelt[key] for key in accounts if key in spelt]


def _nothing_usable(found: _Found) -> str:
    why = [*_skipped(found), *(f"{row.file}: {row.reason}" for row in found.errors[:10])]
    return "\n".join([f"No {defaults.FORMAT} game could be used. Give replays of some.", *why])


def _skipped(found: _Found) -> Iterator[str]:
    if found.other_formats:
        counts = [
            f"{count} of {printable(name)}" for name, count in found.other_formats.most_common()
        ]
        yield f"Games of other formats were skipped: {listed(counts)}."
    if found.other_players:
        yield f"Games between other players were skipped: {found.other_players}."


def _games_of(team: Sequence[Variant]) -> list[int]:
    return [game for variant in team for game in variant.games]


def _completed(
    team: Sequence[Variant],
    played: Sequence[_PlayedGame],
    weights: Sequence[float],
    count: int,
    draws: random.Random,
) -> list[CompletedVariant]:
    """The likeliest first. They share `count` completions by their weights, with one at least."""
    ranked = sorted(team, key=lambda each: -sum(weights[at] for at in each.games))
    whole, found = sum(weights[at] for at in _games_of(team)), []
    for variant in ranked:
        share = sum(weights[at] for at in variant.games)
        sure = (played[at] for at in variant.games if at not in variant.doubtful)
        games = [(each.own, usual_members(each.foe)) for each in sure]
        members, own = filled_in(variant, ranked), max(round(count * share / whole), 1)
        with referee() as server:
            completed = complete(members, games, own, draws, server)
        found.append(CompletedVariant(variant.games, share, members, completed))
    return found


def _game_row(played: _PlayedGame, team: str, weight: float, is_doubtful: bool) -> ScoutedGameRow:
    game = played.game
    result: Literal["win", "loss", "tie", "unknown"] = (
        "win" if game.winner == played.side else "loss"
    )
    if game.winner is None:
        result = "tie" if game.is_finished else "unknown"
    return ScoutedGameRow(
        game=played.name,
        team=team,
        account=game.players[played.side],
        opponent=game.players[1 - played.side],
        date=day_text(game.day),
        result=result,
        lead=played.own.members[0].species,
        weight=round(weight, 6),
        doubtful=is_doubtful,
    )
