"""From Outcomes to each Team's Strength, and to its share of a round robin's equilibrium."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from crucible.arena.battle import Outcome, ScheduledBattle
from crucible.dex.team import Team
from crucible.evaluation.records import ArchetypeRow, FoeRow, MatchupRow, StrengthRow
from crucible.run.schedule import Pairing
from crucible.stats.equilibrium import MOST_RANGED, equilibrium, in_mix, share_ranges
from crucible.stats.rates import Estimate, Sample, estimate
from crucible.teams import Opponent

FEWEST_WITH_A_FOE = 10  # Opponents that have a species, for a figure against it.


@dataclass(frozen=True)
class _Meeting:
    """One Team's finished battles against one opponent."""

    opponent: Opponent
    dice_key: tuple[str, ...]
    sample: Sample


def standings(
    pairings: Sequence[Pairing],
    battles: Sequence[ScheduledBattle],
    outcomes: Sequence[Outcome],
    opponents: Sequence[Opponent],
    both_ways: bool,
) -> list[StrengthRow]:
    """Strongest first. With `both_ways`, as in a round robin, a battle counts for both Teams.

    A failed battle counts for nobody, and a Team that finished none has no row.
    """
    by_name = {opponent.team.name: opponent for opponent in opponents}
    meetings: dict[str, dict[str, _Meeting]] = defaultdict(dict)
    for pairing, sample in _samples(pairings, battles, outcomes):
        ours, theirs = pairing.team.name, pairing.opponent.name
        meetings[ours][theirs] = _Meeting(by_name[theirs], pairing.dice_key, sample)
        if both_ways:
            mirrored = replace(sample, points=sample.battles - sample.points)
            meetings[theirs][ours] = _Meeting(by_name[ours], pairing.dice_key, mirrored)
    rows = [_row(team, met, by_name) for team, met in meetings.items()]
    return sorted(rows, key=lambda row: (-row.strength, row.team))


def by_archetype(opponents: Sequence[Opponent]) -> dict[str, list[int]]:
    """The places of each Archetype's Teams."""
    places = defaultdict[str, list[int]](list)
    for place, opponent in enumerate(opponents):
        places[opponent.archetype].append(place)
    return places


def by_foe(opponents: Sequence[Opponent]) -> dict[str, list[int]]:
    """The places of the drawn Teams that have each common species."""
    places = defaultdict[str, list[int]](list)
    for place, opponent in enumerate(opponents):
        for member in opponent.team.members if opponent.is_drawn else ():
            places[member.species].append(place)
    return {name: own for name, own in sorted(places.items()) if len(own) >= FEWEST_WITH_A_FOE}


def _samples(
    pairings: Sequence[Pairing], battles: Sequence[ScheduledBattle], outcomes: Sequence[Outcome]
) -> Iterator[tuple[Pairing, Sample]]:
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for battle, outcome in zip(battles, outcomes, strict=True):
        if outcome.score is not None:
            scores[battle.teams[0].name, battle.teams[1].name].append(outcome.score)
    for pairing in pairings:
        if own := scores.get((pairing.team.name, pairing.opponent.name)):
            yield pairing, Sample(sum(own), len(own))


def _row(team: str, met: Mapping[str, _Meeting], order: Mapping[str, Opponent]) -> StrengthRow:
    meetings = [met[name] for name in order if name in met]
    opponents = [meeting.opponent for meeting in meetings]
    archetypes, foes = (
        {name: _group([meetings[at] for at in places]) for name, places in groups.items()}
        for groups in (by_archetype(opponents), by_foe(opponents))
    )
    overall = _estimate(meetings)
    return StrengthRow(
        team=team,
        strength=overall.rate,
        ci_low=overall.low,
        ci_high=overall.high,
        battles=sum(meeting.sample.battles for meeting in meetings),
        matchups=[_matchup_row(meeting) for meeting in meetings],
        archetypes=[ArchetypeRow(archetype=name, **row) for name, row in archetypes.items()],
        foes=[FoeRow(foe=name, **row) for name, row in foes.items()],
    )


def _matchup_row(meeting: _Meeting) -> MatchupRow:
    found = estimate([meeting.sample])
    return MatchupRow(
        opponent=meeting.opponent.team.name,
        archetype=meeting.opponent.archetype,
        win_rate=found.rate,
        ci_low=found.low,
        ci_high=found.high,
        battles=meeting.sample.battles,
    )


def _group(meetings: Sequence[_Meeting]) -> dict[str, Any]:
    found = _estimate(meetings)
    hardest = min(meetings, key=lambda meeting: meeting.sample.points / meeting.sample.battles)
    return {
        "win_rate": found.rate,
        "ci_low": found.low,
        "ci_high": found.high,
        "battles": sum(meeting.sample.battles for meeting in meetings),
        "example": hardest.opponent.team.name,
    }


def _estimate(meetings: Sequence[_Meeting]) -> Estimate:
    """Copies of one opponent replay the same dice: they add weight, and no evidence."""
    copies: dict[tuple[str, ...], list[_Meeting]] = defaultdict(list)
    for meeting in meetings:
        copies[meeting.dice_key].append(meeting)
    return estimate([_merged(group) for group in copies.values()], meetings[0].opponent.is_drawn)


def _merged(copies: Sequence[_Meeting]) -> Sample:
    weight = sum(each.opponent.weight for each in copies)
    if len(copies) == 1:
        return replace(copies[0].sample, weight=weight)
    rate = estimate([replace(each.sample, weight=each.opponent.weight) for each in copies]).rate
    battles = max(each.sample.battles for each in copies)
    return Sample(rate * battles, battles, weight)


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
