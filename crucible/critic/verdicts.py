"""Measuring the chosen fixes afresh, and ranking the weaknesses by what they show."""

from collections.abc import Sequence

from crucible import defaults
from crucible.comparison.trials import Trials
from crucible.comparison.variants import measure
from crucible.critic import lean
from crucible.critic.records import FixRow, WeaknessRow
from crucible.critic.suspect import Suspect
from crucible.dex.team import Team

_DEFENSIVE_TEAM = 4  # Members.


def verdicts(
    suspects: Sequence[Suspect], base: Team, trials: Trials, budget: int, caveat: str
) -> tuple[list[WeaknessRow], list[FixRow]]:
    """The gravest weakness first, and the fixes in their order. `trials` has a seed of its own."""
    fixes = list({fix.digest: fix for suspect in suspects for fix in suspect.fixes}.values())
    first_look = budget // (2 * len(fixes) + 2)  # Few looks, since each widens the intervals.
    margin = defaults.MARGIN / 100
    rows = (
        measure(trials, base, fixes, budget=budget, margin=margin, first_look=first_look)
        if fixes
        else []
    )
    measured = {fix.digest: row for fix, row in zip(fixes, rows, strict=True)}

    def gain(fix: Team) -> float:
        return measured[fix.digest].difference

    def gravity(suspect: Suspect) -> tuple[bool, float]:
        found = {measured[fix.digest].verdict for fix in suspect.fixes}
        is_refuted = found == {"worse"}
        return suspect.plain and not is_refuted, max(map(gain, suspect.fixes), default=0.0)

    ranked = sorted(suspects, key=gravity, reverse=True)
    paired = [
        (place, suspect, fix)
        for place, suspect in enumerate(ranked)
        for fix in sorted(suspect.fixes, key=gain, reverse=True)
    ]
    weaknesses = [_weakness(suspect, base, caveat) for suspect in ranked]
    return weaknesses, [
        FixRow(
            **dict(measured[fix.digest].model_copy(update={"team": f"{base.name}, fix {number}"})),
            weakness=place,
            paste=fix.paste,
            proposed_by=suspect.found_by,
            caveat=caveat if lean.changes_defence(base, fix) else None,
        )
        for number, (place, suspect, fix) in enumerate(paired, 1)
    ]


def _weakness(suspect: Suspect, base: Team, caveat: str) -> WeaknessRow:
    defenders = [member.species for member in base.members if lean.is_defensive(member)]
    if suspect.pokemon:
        is_defensive = suspect.pokemon in defenders
    else:
        is_defensive = suspect.kind == "residual" or len(defenders) >= _DEFENSIVE_TEAM
    return WeaknessRow(
        title=suspect.title,
        kind=suspect.kind,
        pokemon=suspect.pokemon,
        part=suspect.part,
        mechanism=suspect.mechanism,
        archetypes=suspect.archetypes,
        evidence=[*suspect.evidence],
        caveat=caveat if is_defensive and not suspect.plain else None,
        found_by=suspect.found_by,
    )
