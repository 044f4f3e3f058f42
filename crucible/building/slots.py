"""Who should join some teammates. It rests on usage and on duels, and no whole battle is played."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from crucible.building.editing import read_set
from crucible.counters import matchup, weather_of
from crucible.dex.team import PokemonSet, Team
from crucible.questions.threat_outline import threat_name
from crucible.questions.threat_records import ThreatRow, ThreatsRecord
from crucible.questions.threats import threats
from crucible.sets.alternatives import COMMON, partner_odds, played
from crucible.sets.library import FITTED
from crucible.sets.matchups import flaws
from crucible.sets.roles import jobs_of

PARTNERS, THREATS = 16, 16  # The likeliest and the gravest, which are duelled.

_SHOWN = 8
_OFTEN = 1.2  # How much likelier it is beside a teammate, for that to be worth saying.
_ANSWERING = 4.0  # How much better one that answers every threat is, than one that answers none.
_A_JOB = 1.15  # The same, for each key job that it adds.


class Suggestion(NamedTuple):
    member: PokemonSet
    partners: list[str]  # The teammates that people often play it with.
    jobs: list[str]  # Those that no teammate does.
    answers: list[str]  # Threats to which the teammates have one answer or none.


def threats_to(members: Sequence[PokemonSet]) -> ThreatsRecord:
    """Duels are remembered, so after a change to one member only its own are played."""
    return threats(Team(name="Team", members=tuple(members)))._record


def suggestions(teammates: Sequence[PokemonSet], but: str = "") -> list[Suggestion]:
    """The best first: likely partners count for more by the threats that they answer."""
    names = [each.species for each in teammates]
    odds = partner_odds(names)
    usual = (name for name in odds if name != but and FITTED.popularity[name] >= COMMON)
    likeliest = sorted(filter(played, usual), key=lambda name: -odds[name])[:PARTNERS]
    grave = _grave_threats([each for each in teammates if each.moves])
    whole = sum(map(_gravity, grave)) or 1.0

    def weighed(species: str) -> tuple[float, Suggestion]:
        team = _joined(teammates, species)
        answered = [row for row in grave if _answers(team, row)]
        pulls = {name: FITTED.partners.get(name, {}).get(species, 1.0) for name in names}
        found = Suggestion(
            member=team.members[-1],
            partners=[name for name, pull in pulls.items() if pull >= _OFTEN],
            jobs=_jobs_added(team),
            answers=[*dict.fromkeys(map(threat_name, answered))],
        )
        share = sum(map(_gravity, answered)) / whole
        return math.sqrt(odds[species]) * _ANSWERING**share * _A_JOB ** len(found.jobs), found

    ranked = sorted(map(weighed, likeliest), key=lambda pair: -pair[0])
    return [found for _, found in ranked[:_SHOWN]]


def _grave_threats(members: Sequence[PokemonSet]) -> list[ThreatRow]:
    rows = threats_to(members).threats if members else []
    return [row for row in rows if len(row.answers) <= 1][:THREATS]


def _gravity(row: ThreatRow) -> float:
    return row.usage / 2 if row.answers else row.usage


def _joined(teammates: Sequence[PokemonSet], species: str) -> Team:
    """With its commonest set that brings no flaw, such as a second Rapid Spin, if one does."""
    teams = [Team(name="", members=(*teammates, each)) for each in played(species)]
    return min(teams, key=lambda team: len(flaws(team)))


def _answers(team: Team, row: ThreatRow) -> bool:
    foe = read_set(row.paste)
    pair = matchup(team.members[-1], foe, boosts=row.boosts, weather=weather_of(team))
    return pair.answers and not pair.is_picked_off


def _jobs_added(team: Team) -> list[str]:
    *teammates, member = team.members
    done = {job for each in teammates for job in jobs_of(each, team)}
    return [job.name for job in jobs_of(member, team) if job.key and job not in done]
