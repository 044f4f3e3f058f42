"""Measuring the chosen fixes, on dice that had no part in choosing them."""

from collections.abc import Sequence

from crucible import defaults
from crucible.critic import facts, lean
from crucible.critic.results import FixRow, PartRow, RoleRow, WeaknessRow
from crucible.critic.screening import MOST_KEPT, Suggestion
from crucible.critic.team_stats import TeamStats, Weakness
from crucible.dex.team import Team
from crucible.experiments.comparison import VariantRow
from crucible.experiments.opponents import chosen_on, held_out_from
from crucible.experiments.trials import MIDGAMES, Trials, measure
from crucible.run.runner import Runner
from crucible.sets.roles import Role, description, given_up, is_defensive
from crucible.stats.sequential import Difference, difference, least_budget
from crucible.teams import Gauntlet

# One in so many of the battles goes on each. The rest measure the fixes against the Gauntlet.
_PLAYOFF_SHARE, _HELD_OUT_SHARE = 6, 6
_DEFENSIVE_TEAM = 4  # Members.


class Measurer:
    """A gain is against the Gauntlet alone, so that `compare` and `eval` find it again.

    The gain against the held-out Teams is shown beside it.
    """

    def __init__(
        self, runner: Runner, gauntlet: Gauntlet, base: Team, fixes: Sequence[Team]
    ) -> None:
        self._runner, self._base, self._fixes = runner, base, fixes
        self._budget, seed = runner.most - runner.played, runner.run.seed
        room = self._budget // _HELD_OUT_SHARE // least_budget(len(fixes), 1)
        self.held_out = held_out_from(gauntlet, room)
        playoff = f"{seed}/playoff"
        self._playoff = Trials(runner, chosen_on(gauntlet, playoff), playoff, MIDGAMES)
        measuring = self._budget - self._budget // _PLAYOFF_SHARE
        met = gauntlet.within(measuring // least_budget(len(fixes), 1))
        self.trials = Trials(runner, met.opponents, f"{seed}/fresh")
        self._elsewhere = Trials(runner, self.held_out.opponents, f"{seed}/fresh")

    def first_choice(self) -> Team | None:
        """The fix to recommend. The best of several looks too good, so other dice choose it."""
        fixes, playoff = self._fixes, self._playoff
        if len(fixes) > 1 and (
            each := self._budget // _PLAYOFF_SHARE // len(fixes) // playoff.cost
        ):
            scores = playoff.scores(fixes, each)
            gains = [difference(scores[0], own, playoff.weights, 0).mean for own in scores]
            return fixes[gains.index(max(gains))]
        return next(iter(fixes), None)

    def rows(self) -> dict[str, VariantRow]:
        """Play the battles. The rows are by digest."""
        teams = [self._base, *self._fixes]
        if not self._fixes:
            return {}
        if self.held_out.opponents:
            cost = len(teams) * len(self.held_out.opponents)
            self._elsewhere.scores(teams, self._budget // _HELD_OUT_SHARE // cost // 2 * 2)
        budget, margin = self._runner.most - self._runner.played, defaults.MARGIN / 100
        rows = measure(
            self.trials, self._base, self._fixes, budget=budget, margin=margin, first_look=None
        )
        return {fix.digest: row for fix, row in zip(self._fixes, rows, strict=True)}

    def against_gauntlet(self, fix: Team) -> PartRow | None:
        return self._part(self.trials, fix)

    def against_held_out(self, fix: Team) -> PartRow | None:
        return self._part(self._elsewhere, fix)

    def _part(self, trials: Trials, fix: Team) -> PartRow | None:
        if not trials.opponents:
            return None
        before, after = trials.scores([self._base, fix], trials.played(fix))
        return _part_row(trials.difference(before, after))


def findings(
    team_stats: TeamStats,
    weaknesses: Sequence[Weakness],
    chosen: Sequence[Suggestion],
    measurer: Measurer,
    caveat: str,
) -> tuple[list[WeaknessRow], list[FixRow]]:
    """Plain mistakes first, then the weaknesses whose fixes gained most, and then the rest."""
    base, first_choice = team_stats.team, measurer.first_choice()
    measured = measurer.rows()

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
            first_choice=each.fix.team == first_choice,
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
