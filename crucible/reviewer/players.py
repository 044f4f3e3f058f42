"""What several games say of a player: their record, and the faults that they repeat.

With `is_one_player`, every side that was named is one person's. Otherwise people go by account.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from crucible.dex.team import TEAM_SIZE
from crucible.replays.game import account
from crucible.reviewer.records import (
    SIDES,
    DecisionRow,
    GameRow,
    Grouping,
    HabitRow,
    LuckRow,
    WinRateRow,
)
from crucible.stats.rates import wilson

_SHARED = 4  # Species, for two games to be of one Team. Fewer will do if no more appeared.


class _Played(NamedTuple):
    """A finished game, from one side."""

    score: float
    luck: float
    paste: str | None  # Its name.
    own: list[str]
    foes: list[str]


def habits(
    games: Sequence[GameRow], decisions: Sequence[DecisionRow], *, is_one_player: bool
) -> list[HabitRow]:
    """The faults that a player made in two games or more, the costliest first."""
    by_name = {row.game: row for row in games}
    faults: dict[tuple[str, str], list[DecisionRow]] = defaultdict(list)
    names: dict[str, str] = {}
    for row in decisions:
        game = by_name[row.game]
        name = game.players[SIDES.index(row.side)]
        player = "" if is_one_player else account(name)
        if row.fault:
            faults[names.setdefault(player, name), row.fault].append(row)
    rows = [
        HabitRow(
            player=player,
            fault=fault,
            choices=len(made),
            games=len({row.game for row in made}),
            total_loss=round(sum(row.loss for row in made), 4),
            worst_game=(worst := max(made, key=lambda row: row.loss)).game,
            worst_turn=worst.turn,
        )
        for (player, fault), made in faults.items()
    ]
    return sorted((row for row in rows if row.games > 1), key=lambda row: -row.total_loss)


def win_rates(
    games: Sequence[GameRow], luck: Sequence[LuckRow], *, is_one_player: bool
) -> list[WinRateRow]:
    """Of each player with two finished games or more."""
    first_players = defaultdict[str, float](float)
    for row in luck:
        first_players[row.game] += row.gain if row.side == "p1" else -row.gain
    played, names = defaultdict[str, list[_Played]](list), dict[str, str]()
    for game in games:
        if game.ending == "cut off":  # Even with a winner, its luck is only partly known.
            continue
        for at in (at for at, side in enumerate(SIDES) if game.side in (None, side)):
            name = game.players[at]
            played[names.setdefault("" if is_one_player else account(name), name)].append(
                _Played(
                    score=float(game.winner == SIDES[at]) if game.winner else 0.5,
                    luck=first_players[game.game] * (-1 if at else 1),
                    paste=game.team,
                    own=game.appeared[at],
                    foes=game.appeared[1 - at],
                )
            )
    return [
        _row(player, by, name, group)
        for player, own in sorted(played.items(), key=lambda pair: -len(pair[1]))
        if len(own) > 1
        for by, groups in _groupings(own)
        for name, group in sorted(groups.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    ]


def _groupings(games: list[_Played]) -> Iterator[tuple[Grouping, dict[str, list[_Played]]]]:
    yield "all", {"All games": games}
    yield "team", _by_team(games)
    leads, foes = defaultdict(list), defaultdict(list)
    for game in games:
        leads[game.own[0]].append(game)
        for species in game.foes:
            foes[species].append(game)
    yield "lead", leads
    yield "foe", foes


def _by_team(games: list[_Played]) -> dict[str, list[_Played]]:
    """By paste, or else by species. A game that showed few goes with the only Team that fits it."""
    named, teams = defaultdict(list), list[tuple[set[str], list[_Played]]]()
    for game in sorted(games, key=lambda each: -len(each.own)):
        seen = {*game.own}
        fitting = [
            (species, group)
            for species, group in teams
            if len(species | seen) <= TEAM_SIZE and len(species & seen) >= min(len(seen), _SHARED)
        ]
        if game.paste:
            named[game.paste].append(game)
        elif len(fitting) == 1:
            fitting[0][0].update(seen)
            fitting[0][1].append(game)
        else:
            teams.append((seen, [game]))
    for species, group in teams:
        named[", ".join(sorted(species))] += group
    return named


def _row(player: str, by: Grouping, name: str, games: list[_Played]) -> WinRateRow:
    """Luck averages zero, so a score less its luck measures the same win rate, with less noise.
    Its interval takes no credit for that, since the luck is itself an estimate."""
    wins, luck = sum(each.score for each in games), fmean(each.luck for each in games)
    rate = wins / len(games)
    plain, fair = wilson(rate, len(games)), wilson(min(max(rate - luck, 0), 1), len(games))
    return WinRateRow(
        player=player,
        by=by,
        name=name,
        games=len(games),
        wins=wins,
        win_rate=round(rate, 4),
        ci_low=round(plain.low, 4),
        ci_high=round(plain.high, 4),
        luck=round(luck, 4),
        without_luck=round(fair.rate, 4),
        without_luck_low=round(fair.low, 4),
        without_luck_high=round(fair.high, 4),
    )
