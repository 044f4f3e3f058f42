"""Adding up the evidence as Outcomes arrive, and picking a telling win and loss for each Team."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from crucible.arena import engine
from crucible.arena.battle import BattleSettings, Outcome, ScheduledBattle
from crucible.arena.tally import Tally
from crucible.dex.team import Team
from crucible.evaluation.evidence import (
    Dealt,
    EvidenceRow,
    Foes,
    Leads,
    Members,
    Taken,
    TellingRow,
    Uses,
    Victims,
)
from crucible.evaluation.records import MatchupRow, StrengthRow
from crucible.protocol.replay import bare_log
from crucible.stats.rates import Sample, estimate

TELLING_KOS = 3  # By one of the winner's Pokémon. More would pick freaks, and fewer show no cause.

_Result = Literal["win", "loss"]


@dataclass(frozen=True)
class _Example:
    merit: tuple[int, int]
    row: int
    battle: ScheduledBattle
    turns: int
    log: bytes  # Compressed. The engine has none until it is asked.


class EvidenceCollector:
    """With `both_ways`, as in a round robin, a battle is evidence on both its Teams."""

    def __init__(self, settings: BattleSettings, both_ways: bool) -> None:
        self._settings, self._both_ways = settings, both_ways
        self._tallies: dict[str, Tally] = defaultdict(Tally)
        self._examples: dict[tuple[str, str, float], _Example] = {}

    def add(self, row: int, battle: ScheduledBattle, outcome: Outcome) -> None:
        team, opponent = battle.teams
        if outcome.tallies:
            self._tallies[team.name].add(outcome.tallies[0])
            if self._both_ways:
                self._tallies[opponent.name].add(outcome.tallies[1])
        if self._settings.evidence and outcome.score in (0.0, 1.0):
            merit = (min(outcome.most_kos[0 if outcome.score else 1], TELLING_KOS), -row)
            key = (team.name, opponent.name, outcome.score)
            if key not in self._examples or merit > self._examples[key].merit:
                log = zlib.compress(bare_log(outcome.log).encode()) if outcome.log else b""
                self._examples[key] = _Example(merit, row, battle, outcome.turns, log)

    def rows(
        self, ranked: Sequence[StrengthRow], teams: Sequence[Team], opponents: Sequence[Team]
    ) -> list[EvidenceRow]:
        """Call it once: each Tally is let go as its row is made."""
        ours, theirs = ({team.name: team for team in group} for group in (teams, opponents))
        return [
            _row(ours[row.team], row, self._tallies.pop(row.team), theirs, [*self._telling(row)])
            for row in ranked
            if row.team in self._tallies
        ]

    def _telling(self, row: StrengthRow) -> Iterator[TellingRow]:
        """A loss to the opponent that it does worst against, and a win over the best."""
        worst_first = [each.opponent for each in sorted(row.matchups, key=lambda m: m.win_rate)]
        orders: dict[_Result, list[str]] = {"loss": worst_first, "win": worst_first[::-1]}
        for result, opponents in orders.items():
            found = (self._example(row.team, opponent, result) for opponent in opponents)
            if first := next(filter(None, found), None):
                yield first

    def _example(self, team: str, opponent: str, result: _Result) -> TellingRow | None:
        score = float(result == "win")
        example, is_second = self._examples.get((team, opponent, score)), False
        if example is None and self._both_ways:
            example, is_second = self._examples.get((opponent, team, 1 - score)), True
        if example is None:
            return None
        return TellingRow(
            result=result,
            opponent=opponent,
            battle=example.row,
            side=1 if example.battle.swapped == is_second else 2,
            turns=example.turns,
            log=self._log_of(example),
        )

    def _log_of(self, example: _Example) -> str:
        if example.log:
            return zlib.decompress(example.log).decode()
        return bare_log(engine.replayed(example.battle, self._settings).log)


def _row(
    team: Team,
    strength: StrengthRow,
    tally: Tally,
    opponents: Mapping[str, Team],
    telling: list[TellingRow],
) -> EvidenceRow:
    with_foe, with_lead = defaultdict(list), defaultdict(list)
    for matchup in strength.matchups:
        members = opponents[matchup.opponent].members
        with_lead[members[0].species].append(matchup)
        for member in members:
            with_foe[member.species].append(matchup)
    names = [member.species for member in team.members]
    return EvidenceRow(
        team=team.name,
        battles=tally.battles,
        spiked_turns=tally.spiked_turns,
        foe_spiked_turns=tally.foe_spiked_turns,
        members=Members.of((each, tally.appearances[each], tally.turns[each]) for each in names),
        uses=Uses.of((*key, count) for key, count in tally.uses.items()),
        dealt=Dealt.of((*key, tally.dealt[key], tally.kos[key]) for key in sorted(tally.dealt)),
        taken=Taken.of((*key, tally.taken[key], tally.faints[key]) for key in sorted(tally.taken)),
        foes=Foes.of(
            (foe, tally.foe_battles[foe], _rate(with_foe[foe]), tally.foe_faints[foe])
            for foe in sorted(with_foe)
        ),
        leads=Leads.of(_lead(lead, with_lead[lead], tally) for lead in sorted(with_lead)),
        telling=telling,
        victims=Victims.of((*key, count) for key, count in sorted(tally.victims.items())),
    )


def _lead(lead: str, matchups: Sequence[MatchupRow], tally: Tally) -> tuple[object, ...]:
    battles = sum(each.battles for each in matchups)
    found = estimate([Sample(_rate(matchups) * battles, battles)])
    first_blood = (tally.first_kos[lead], tally.first_faints[lead])
    return (lead, battles, found.rate, found.low, found.high, *first_blood)


def _rate(matchups: Sequence[MatchupRow]) -> float:
    points = sum(round(2 * each.win_rate * each.battles) / 2 for each in matchups)
    return points / sum(each.battles for each in matchups)
