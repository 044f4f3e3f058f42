"""A round robin as a whole: each Team's share of the equilibrium."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from crucible.dex.team import Team
from crucible.evaluation.results import StrengthRow
from crucible.stats.equilibrium import MOST_RANGED, equilibrium, in_mix, share_ranges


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
