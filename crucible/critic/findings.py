"""Explaining: the weaknesses in order of gravity, each with its measured fixes and any caveat."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple, get_args

from crucible.arena.pilots import Pilot
from crucible.claims.claim import Claim
from crucible.critic.choosing import MOST_KEPT
from crucible.critic.effects import against, losses_of, reasons_for
from crucible.critic.fixes import SEVERAL, Weakness
from crucible.critic.proposals import Proposal
from crucible.critic.records import FixRow, Harm, ReliefRow, WeaknessRow
from crucible.critic.relief import Cause
from crucible.critic.team_stats import TeamStats
from crucible.dex.team import Team
from crucible.experiments.records import VariantRow
from crucible.results.battles import pilot_name
from crucible.sets.edits import changes
from crucible.sets.roles import is_defensive
from crucible.stats.sequential import Difference
from crucible.teamwork.roles import given_up
from crucible.teamwork.rows import RoleRow, part_row, role_rows

_DEFENSIVE_TEAM = 4  # Members.
_NO_WEAKNESS = Weakness(
    kind="other",
    title="None of the weaknesses that were found",
    evidence=[],
    archetypes=[],
    fixes=[],
    is_a_guess=True,
)


class Measured(NamedTuple):
    """One fix, on fresh dice."""

    row: VariantRow  # Its interval allows for the other fixes. The next two are plain ones.
    gauntlet: Difference
    held_out: Difference | None
    reliefs: list[ReliefRow]


class Finalist(NamedTuple):
    proposal: Proposal
    measured: Measured
    weakness: Weakness  # That it is filed under, which may not be the one that it was meant for.
    bearings: list[Claim]  # How it bears on each weakness that it is measured to help against.


def suspects(weaknesses: Sequence[Weakness]) -> dict[Cause, Weakness]:
    """Those that are about a harm which battles can count."""
    return {
        (kind, each.part): each
        for each in weaknesses
        for kind in get_args(Harm)
        if each.kind == kind and each.part and each.claims
    }


def findings(
    stats: TeamStats,
    weaknesses: Sequence[Weakness],
    chosen: Sequence[Proposal],
    beaten: Sequence[Proposal],
    measured: Mapping[str, Measured],
    first_choice: Proposal | None,
    pilot: Pilot,
) -> tuple[list[WeaknessRow], list[FixRow]]:
    """Plain mistakes first, then the weaknesses whose fixes gained most, and then the rest."""
    base, caveat = stats.team, lean_caveat(pilot)
    finalists = sorted(
        (_filed(each, measured[each.fix.team.digest], base, weaknesses) for each in chosen),
        key=lambda each: -each.measured.row.difference,
    )

    def fixes_of(weakness: Weakness) -> list[Finalist]:
        return [each for each in finalists if each.weakness is weakness]

    def gravity(weakness: Weakness) -> tuple[bool, float, bool]:
        rows = [each.measured.row for each in fixes_of(weakness)]
        is_refuted = {row.verdict for row in rows} == {"worse"}
        gains = [row.difference for row in rows if row.verdict == "better"]
        return weakness.plain and not is_refuted, max(gains, default=0.0), not weakness.is_a_guess

    every = [*weaknesses, _NO_WEAKNESS]
    kept = [each for each in every if fixes_of(each) or each.found_by == "model"]
    unmended = [each for each in every if not (each.is_a_guess or each in kept)]
    room = max(MOST_KEPT - sum(bool(each.claims) for each in kept), 1)
    ranked = sorted([*kept, *unmended[:room]], key=gravity, reverse=True)
    paired = [(place, each) for place, weakness in enumerate(ranked) for each in fixes_of(weakness)]

    def fix_row(number: int, place: int, finalist: Finalist) -> FixRow:
        proposal, (row, gauntlet, held_out, reliefs), _, bearings = finalist
        team = proposal.fix.team
        altered = set(base.members) ^ set(team.members)
        relieved = [each.against for each in reliefs]
        aim = proposal.weakness.foe_set if proposal.fix.benchmark else None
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
            gives_up=given_up(stats.roles, team),
            helps_against=reliefs,
            reasons=reasons_for(stats, team, bearings, relieved, aim),
            losses=losses_of(stats, team),
        )

    def weakness_row(weakness: Weakness) -> WeaknessRow:
        tried = [each.fix.team for each in beaten if each.weakness is weakness]
        return _weakness_row(weakness, base, caveat, tried)

    fixes = [fix_row(number, *pair) for number, pair in enumerate(paired, 1)]
    return [*map(weakness_row, ranked)], fixes


def _filed(
    proposal: Proposal, measured: Measured, base: Team, weaknesses: Sequence[Weakness]
) -> Finalist:
    """A gain goes under an attack type, a foe or a kind of damage only if that harm is measured to
    fall, and the rules say why. A mistake in a set keeps its fix, which takes the mistake away."""
    own, team, harms = proposal.weakness, proposal.fix.team, suspects(weaknesses)
    if measured.row.verdict != "better":
        return Finalist(proposal, measured, own, [])
    relieved = filter(None, (harms.get((row.kind, row.against)) for row in measured.reliefs))
    helped = {each: found for each in relieved if (found := against(each, base, team))}
    is_of_a_harm = own.kind in get_args(Harm)
    if own in helped or own.kind in (SEVERAL, "claim") or (own.claims and not is_of_a_harm):
        weakness = own
    else:
        weakness = next(iter(helped), _NO_WEAKNESS if is_of_a_harm else own)
    return Finalist(proposal, measured, weakness, [*helped.values()])


def lean_caveat(pilot: Pilot) -> str:
    """For advice that hangs on defensive play. The figures are from scripts/build/lean.py."""
    name = pilot_name(pilot.name, pilot.version)
    figures = json.loads(files("crucible.critic").joinpath("lean.json").read_bytes())
    opening = "This advice depends on defensive play, which the Pilot"
    if name not in figures["leans"]:
        return f"{opening} may misjudge. The lean of {name} has not been measured."
    lean = figures["leans"][name]
    gap, low, high = lean["value"], _more_or_less(lean["ci_low"]), _more_or_less(lean["ci_high"])
    fault = (
        "over-rate" if lean["ci_low"] > 0 else "under-rate" if lean["ci_high"] < 0 else "misjudge"
    )
    return (
        f"{opening} may {fault}. Among {figures['teams']} expert "
        f"Teams, {name} scores {_more_or_less(gap, ' points')} with the bulkiest third than with "
        f"the most offensive third (95% interval {low} to {high}). "
        "To test it under another Pilot, add --confirm-with PILOT."
    )


def _more_or_less(gap: float, unit: str = "") -> str:
    return f"{abs(gap):.1f}{unit} {'less' if gap < 0 else 'more'}"


def measured_roles(stats: TeamStats) -> list[RoleRow]:
    """With what leaving each member out does."""
    parts = {name: part_row(found) for name, found in stats.without.items()}
    rows = role_rows(stats.roles)
    return [row.model_copy(update={"without": parts.get(row.pokemon)}) for row in rows]


def _weakness_row(weakness: Weakness, base: Team, caveat: str, tried: list[Team]) -> WeaknessRow:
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
        reasons=weakness.claims,
        tried=["; ".join(changes(base, team)) for team in tried],
    )
