"""Measuring the chosen fixes, on dice and opponents that had no part in choosing them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crucible import defaults
from crucible.critic import facts, lean
from crucible.critic.opponents import held_out_from
from crucible.critic.results import FixRow, PartRow, RoleRow, WeaknessRow
from crucible.critic.roles import Role, description, given_up
from crucible.critic.screening import MOST_KEPT, Suggestion
from crucible.critic.team_stats import TeamStats, Weakness
from crucible.dex.team import Team
from crucible.evaluation.comparison import VariantRow
from crucible.evaluation.trials import Trials, measure
from crucible.run.runner import Runner
from crucible.stats.sequential import PLAIN_Z, Difference, difference, least_budget
from crucible.teams import Gauntlet, Opponent
from crucible.teams.gauntlet import STANDARD

_SIDE_SHARE = 4  # One battle in so many goes on held-out Teams, if the Gauntlet is the user's own.
_DEFENSIVE_TEAM = 4  # Members.


class Measurer:
    """A standard Gauntlet stands for the whole field, so held-out Teams count towards a gain too.

    A user's own is what they asked about, so it alone decides, and the others are shown beside it.
    """

    def __init__(
        self, runner: Runner, gauntlet: Gauntlet, base: Team, fixes: Sequence[Team]
    ) -> None:
        self._base, self._fixes, self._gauntlet = base, fixes, gauntlet
        self._budget, seed = runner.most - runner.played, f"{runner.run.seed}/fresh"
        if gauntlet.version in STANDARD:
            room = self._budget // least_budget(len(fixes), 1) - len(gauntlet.opponents)
            self.held_out = held_out_from(gauntlet, max(room, 0))
            self.field = replace(gauntlet, opponents=gauntlet.opponents + self.held_out.opponents)
            self.trials = self._elsewhere = Trials(runner, self.field.opponents, seed)
        else:
            room = self._budget // _SIDE_SHARE // least_budget(len(fixes), 1)
            self.held_out, self.field = held_out_from(gauntlet, room), gauntlet
            self.trials = Trials(runner, gauntlet.opponents, seed)
            self._elsewhere = Trials(runner, self.held_out.opponents, seed)

    def rows(self) -> dict[str, VariantRow]:
        """Play the battles. The rows are by digest."""
        budget, teams = self._budget, [self._base, *self._fixes]
        if not self._fixes:
            return {}
        if self._elsewhere is not self.trials and self.held_out.opponents:
            cost = len(teams) * len(self.held_out.opponents)
            each = budget // _SIDE_SHARE // cost // 2 * 2
            self._elsewhere.scores(teams, each)
            budget -= each * cost
        margin = defaults.MARGIN / 100
        rows = measure(
            self.trials, self._base, self._fixes, budget=budget, margin=margin, first_look=None
        )
        return {fix.digest: row for fix, row in zip(self._fixes, rows, strict=True)}

    def against_gauntlet(self, fix: Team) -> PartRow | None:
        return self._part(self.trials, self._gauntlet.opponents, fix)

    def against_held_out(self, fix: Team) -> PartRow | None:
        return self._part(self._elsewhere, self.held_out.opponents, fix)

    def _part(self, trials: Trials, opponents: Sequence[Opponent], fix: Team) -> PartRow | None:
        if not opponents:
            return None
        digests = {opponent.team.digest for opponent in opponents}
        met = np.array([opponent.team.digest in digests for opponent in trials.opponents])
        before, after = trials.scores([self._base, fix], trials.played(fix))
        return _part_row(difference(before[met], after[met], trials.weights[met], PLAIN_Z))


def findings(
    team_stats: TeamStats,
    weaknesses: Sequence[Weakness],
    chosen: Sequence[Suggestion],
    measurer: Measurer,
    caveat: str,
) -> tuple[list[WeaknessRow], list[FixRow]]:
    """Plain mistakes first, then the weaknesses whose fixes gained most, and then the rest."""
    base, measured = team_stats.team, measurer.rows()

    def row_of(each: Suggestion) -> VariantRow:
        return measured[each.fix.team.digest]

    def fixes_of(weakness: Weakness) -> list[Suggestion]:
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
    return [_weakness_row(weakness, base, caveat) for weakness in ranked], [
        FixRow(
            **dict(row_of(each).model_copy(update={"team": f"{base.name}, fix {number}"})),
            gauntlet=measurer.against_gauntlet(each.fix.team),
            held_out=measurer.against_held_out(each.fix.team),
            weakness=place,
            paste=each.fix.team.paste,
            proposed_by=each.weakness.found_by,
            caveat=caveat if lean.changes_defence(base, each.fix.team) else None,
            benchmark=each.fix.benchmark or None,
            gives_up=given_up(team_stats.roles, each.fix.team),
        )
        for number, (place, each) in enumerate(paired, 1)
    ]


def role_rows(team_stats: TeamStats) -> list[RoleRow]:
    rows = []
    for role in team_stats.roles:
        row, found = role_row(role), team_stats.without.get(role.member.species)
        text = " ".join(filter(None, [row.description, facts.trapping(team_stats, role.member)]))
        rows.append(
            row.model_copy(update={"description": text, "without": found and _part_row(found)})
        )
    return rows


def role_row(role: Role) -> RoleRow:
    return RoleRow(
        pokemon=role.member.species,
        jobs=role.job_names,
        only_answer_to=[*role.only_answer_to],
        description=description(role),
    )


def _part_row(found: Difference) -> PartRow:
    return PartRow(
        difference=found.mean, ci_low=found.low, ci_high=found.high, battles=found.battles
    )


def _weakness_row(weakness: Weakness, base: Team, caveat: str) -> WeaknessRow:
    defenders = [member.species for member in base.members if lean.is_defensive(member)]
    if weakness.pokemon:
        is_defensive = weakness.pokemon in defenders
    else:
        is_defensive = weakness.kind == "residual" or len(defenders) >= _DEFENSIVE_TEAM
    return WeaknessRow(
        title=weakness.title,
        kind=weakness.kind,
        pokemon=weakness.pokemon,
        part=weakness.part,
        mechanism=weakness.mechanism,
        archetypes=weakness.archetypes,
        evidence=[*weakness.evidence],
        caveat=caveat if is_defensive and not weakness.plain else None,
        found_by=weakness.found_by,
        foe_set=Team(name="", members=(weakness.foe_set,)).paste if weakness.foe_set else None,
        meant_to_stop=[*weakness.meant_to_stop],
        speculative=weakness.is_a_guess,
    )
