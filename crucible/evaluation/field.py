"""A round robin as a whole: each Team's share of the equilibrium, and its circles."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crucible.dex.team import Team
from crucible.evaluation.results import StrengthRow
from crucible.stats.equilibrium import MOST_RANGED, equilibrium, in_mix, share_ranges

MOST_CIRCLED = 64  # Teams, among which circles are looked for.


class Win(NamedTuple):
    team: str
    opponent: str
    win_rate: float


def with_shares(rows: Sequence[StrengthRow], teams: Sequence[Team]) -> list[StrengthRow]:
    """Copies of a Team are solved as one, and then split its share."""
    if not rows:
        return []
    digests = {team.name: team.digest for team in teams}
    copies = Counter(digests[row.team] for row in rows)
    places = {digest: place for place, digest in enumerate(sorted(copies))}
    rates, battles = np.full((len(places),) * 2, 0.5), np.zeros((len(places),) * 2, np.int64)
    for row in rows:
        for matchup in row.matchups:
            ours, theirs = places[digests[row.team]], places[digests[matchup.opponent]]
            if ours != theirs:
                rates[ours, theirs], rates[theirs, ours] = matchup.win_rate, 1 - matchup.win_rate
                battles[ours, theirs] = battles[theirs, ours] = matchup.battles
    shares, is_ranged = equilibrium(rates), len(rates) <= MOST_RANGED
    if is_ranged:
        (low, high), kept = share_ranges(rates, battles), in_mix(rates, battles)

    def figures(digest: str) -> dict[str, float]:
        at, count = places[digest], copies[digest]
        parts = {"share": shares[at] / count}
        if is_ranged:
            parts["share_low"] = min(low[at], shares[at]) / count
            parts["share_high"] = max(high[at], shares[at]) / count
            parts["in_mix"] = kept[at]
        return {key: float(value) for key, value in parts.items()}

    return [row.model_copy(update=figures(digests[row.team])) for row in rows]


def in_the_mix(rows: Sequence[StrengthRow]) -> list[StrengthRow]:
    """The largest share first."""
    return sorted(
        (row for row in rows if (row.share or 0) >= 0.0005), key=lambda row: -(row.share or 0)
    )


def circles(rows: Sequence[StrengthRow], most: int) -> list[tuple[Win, Win, Win]]:
    """Three Teams of which each clearly beats the next. The clearest first; no win twice."""
    chosen = sorted(rows, key=lambda row: -(row.share or 0))[:MOST_CIRCLED]
    beats = {
        row.team: {each.opponent: each.win_rate for each in row.matchups if each.ci_low > 0.5}
        for row in chosen
    }
    found = [
        (Win(a, b, beats[a][b]), Win(b, c, beats[b][c]), Win(c, a, beats[c][a]))
        for a in beats
        for b in beats[a]
        for c in beats.get(b, ())
        if a in beats.get(c, ()) and a < min(b, c)
    ]
    kept: list[tuple[Win, Win, Win]] = []
    for circle in sorted(found, key=lambda wins: -min(win.win_rate for win in wins)):
        if len(kept) < most and not any({*circle} & {*other} for other in kept):
            kept.append(circle)
    return kept


def circle_text(circle: Sequence[Win]) -> str:
    wins = ", which beats ".join(f"{win.opponent} ({win.win_rate:.0%})" for win in circle)
    return f"{circle[0].team} beats {wins}."
