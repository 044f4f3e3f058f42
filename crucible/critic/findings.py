"""Explaining: the weaknesses in order of gravity, each with its measured fixes and any caveat."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from crucible.arena.pilots import Pilot
from crucible.critic import facts
from crucible.critic.choosing import MOST_KEPT
from crucible.critic.fixes import Weakness
from crucible.critic.proposals import Proposal
from crucible.critic.records import FixRow, WeaknessRow
from crucible.critic.team_stats import TeamStats
from crucible.dex.team import Team
from crucible.experiments.records import VariantRow
from crucible.experiments.roles import RoleRow, part_row, role_row
from crucible.results.battles import pilot_name
from crucible.sets.roles import given_up, is_defensive
from crucible.stats.sequential import Difference

_DEFENSIVE_TEAM = 4  # Members.


class Measured(NamedTuple):
    """One fix, on fresh dice."""

    row: VariantRow  # Its interval allows for the other fixes. The next two are plain ones.
    gauntlet: Difference
    held_out: Difference | None


def findings(
    team_stats: TeamStats,
    weaknesses: Sequence[Weakness],
    chosen: Sequence[Proposal],
    measured: Mapping[str, Measured],
    first_choice: Proposal | None,
    pilot: Pilot,
) -> tuple[list[WeaknessRow], list[FixRow]]:
    """Plain mistakes first, then the weaknesses whose fixes gained most, and then the rest."""
    base, caveat = team_stats.team, lean_caveat(pilot)

    def row_of(each: Proposal) -> VariantRow:
        return measured[each.fix.team.digest].row

    def fixes_of(weakness: Weakness) -> list[Proposal]:
        own = (each for each in chosen if each.weakness is weakness)
        return sorted(own, key=lambda each: -row_of(each).difference)

    def gravity(weakness: Weakness) -> tuple[bool, float, bool]:
        rows = [*map(row_of, fixes_of(weakness))]
        is_refuted = {row.verdict for row in rows} == {"worse"}
        gains = [row.difference for row in rows if row.verdict == "better"]
        return weakness.plain and not is_refuted, max(gains, default=0.0), not weakness.is_a_guess

    shown = [each for each in weaknesses if fixes_of(each) or each.found_by == "model"]
    unmended = [each for each in weaknesses if not (each.is_a_guess or each in shown)]
    ranked = sorted(
        [*shown, *unmended[: max(MOST_KEPT - len(shown), 1)]], key=gravity, reverse=True
    )
    paired = [(place, each) for place, weakness in enumerate(ranked) for each in fixes_of(weakness)]

    def fix_row(number: int, place: int, proposal: Proposal) -> FixRow:
        team = proposal.fix.team
        row, gauntlet, held_out = measured[team.digest]
        altered = set(base.members) ^ set(team.members)
        return FixRow(
            **dict(row.model_copy(update={"team": f"{base.name}, fix {number}"})),
            first_choice=first_choice is not None and team == first_choice.fix.team,
            gauntlet=part_row(gauntlet),
            held_out=part_row(held_out) if held_out else None,
            weakness=place,
            paste=team.paste,
            proposed_by=proposal.weakness.found_by,
            caveat=caveat if any(map(is_defensive, altered)) else None,
            benchmark=proposal.fix.benchmark or None,
            gives_up=given_up(team_stats.roles, team),
        )

    fixes = [fix_row(number, *pair) for number, pair in enumerate(paired, 1)]
    return [_weakness_row(weakness, base, caveat) for weakness in ranked], fixes


def lean_caveat(pilot: Pilot) -> str:
    """For advice that hangs on defensive play. The figures are from scripts/build/lean.py."""
    name = pilot_name(pilot.name, pilot.version)
    figures = json.loads(files("crucible.critic").joinpath("lean.json").read_bytes())
    opening = "This advice depends on defensive play, which the Pilot"
    if name not in figures["leans"]:
        return f"{opening} may misjudge. The lean of {name} has not been measured."
    lean = figures["leans"][name]
    gap = lean["value"]
    fault = (
        "over-rate" if lean["ci_low"] > 0 else "under-rate" if lean["ci_high"] < 0 else "misjudge"
    )
    return (
        f"{opening} may {fault}. Among {figures['teams']} expert "
        f"Teams, {name} scores {gap:+.1f} points more with the bulkiest third than with the most "
        f"offensive third (95% interval {lean['ci_low']:+.1f} to {lean['ci_high']:+.1f}). "
        "To test it under another Pilot, add --confirm-with PILOT."
    )


def role_rows(team_stats: TeamStats) -> list[RoleRow]:
    rows = []
    for role in team_stats.roles:
        row, found = role_row(role), team_stats.without.get(role.member.species)
        text = " ".join(filter(None, [row.description, facts.trapping(team_stats, role.member)]))
        rows.append(
            row.model_copy(update={"description": text, "without": found and part_row(found)})
        )
    return rows


def _weakness_row(weakness: Weakness, base: Team, caveat: str) -> WeaknessRow:
    defenders = [member.species for member in base.members if is_defensive(member)]
    if weakness.pokemon:
        is_of_defence = weakness.pokemon in defenders
    else:
        is_of_defence = weakness.kind == "residual" or len(defenders) >= _DEFENSIVE_TEAM
    return WeaknessRow(
        title=weakness.title,
        kind=weakness.kind,
        pokemon=weakness.pokemon,
        part=weakness.part,
        mechanism=weakness.mechanism,
        archetypes=weakness.archetypes,
        evidence=[*weakness.evidence],
        caveat=caveat if is_of_defence and not weakness.plain else None,
        found_by=weakness.found_by,
        foe_set=Team(name="", members=(weakness.foe_set,)).paste if weakness.foe_set else None,
        meant_to_stop=[*weakness.meant_to_stop],
        speculative=weakness.is_a_guess,
    )
