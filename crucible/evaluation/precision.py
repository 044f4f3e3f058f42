"""Playing Pairings to a fixed count, or until each Strength is known well enough."""

from collections import defaultdict
from collections.abc import Sequence

from crucible.evaluation.records import StrengthRow
from crucible.evaluation.run import RecordedRun
from crucible.evaluation.schedule import Pairing, battles_of
from crucible.evaluation.standings import standings
from crucible.stats.rates import battles_for
from crucible.teams import Opponent

LOOKS = 8


def checkpoints(
    error: float, field: Sequence[Opponent], both_ways: bool, most: int | None
) -> list[int]:
    """The battles a Pairing at which to look. They depend on no result, so that runs repeat.

    The last is enough for a Strength of 50%, which has the widest interval. Each is even, so
    that sides are swapped evenly.
    """
    evidence: dict[str, float] = defaultdict(float)  # Copies of an opponent add only weight.
    for opponent in field:
        evidence[opponent.team.digest] += opponent.weight
    weights = sorted(evidence.values())
    if both_ways and len(weights) > 1:
        weights = weights[1:]  # A Team does not meet itself.
    enough = battles_for(error, weights or [1.0])
    counts = {-(-enough * look // (2 * LOOKS)) * 2 for look in range(1, LOOKS + 1)}
    return sorted({min(count, most or count) for count in counts})


def play_pairings(
    run: RecordedRun,
    pairings: Sequence[Pairing],
    field: Sequence[Opponent],
    *,
    both_ways: bool,
    counts: Sequence[int],
    error: float,
    seed: str,
) -> list[StrengthRow]:
    """Against a Gauntlet each Team stops by itself. In a round robin all stop together."""
    rows: list[StrengthRow] = []
    open_pairings, played = list(pairings), 0
    for count in counts:
        may_follow = len(open_pairings) * (counts[-1] - count)
        run.play(battles_of(open_pairings, range(played, count), seed), may_follow)
        played = count
        rows = standings(pairings, run.battles, run.outcomes, field, both_ways)
        unsure = {row.team for row in rows if _error(row) > error}
        if not unsure:
            if may_follow:
                run.stop_early()
            break
        if not both_ways:
            open_pairings = [pairing for pairing in pairings if pairing.team.name in unsure]
    return rows


def shortfall(rows: Sequence[StrengthRow], error: float) -> list[str]:
    """A note, if the limit on battles came before the target."""
    worst = max(map(_error, rows), default=0.0)
    if worst <= error:
        return []
    return [f"The battles ran out before the target error: it is up to {100 * worst:.1f} points."]


def _error(row: StrengthRow) -> float:
    return max(row.strength - row.ci_low, row.ci_high - row.strength)
