"""`critique`: why a Team loses, and what would help."""

from functools import partial
from typing import Unpack

from crucible import defaults
from crucible.critic import choosing, findings, model_advice, prompt
from crucible.critic.facts import facts_of
from crucible.critic.findings import Measured
from crucible.critic.hard_foes import hard_foes
from crucible.critic.model_advice import Advice
from crucible.critic.proposals import advised_beside, combinations, find_weaknesses, propose
from crucible.critic.records import CritiqueRecord, EvaluatedRow, FactRow
from crucible.critic.relief import HarmLog
from crucible.critic.results import Critique
from crucible.critic.subject import (
    Subject,
    admitted,
    evaluation_in,
    kept_on,
    ranked_names,
    subject_in,
    to_evaluate_again,
)
from crucible.critic.team_stats import TeamStats, measure_without, usual_losses
from crucible.dex.team import Team
from crucible.evaluation.evaluate import evaluated
from crucible.evaluation.results import Evaluation
from crucible.experiments.confirm import base_row, confirm
from crucible.experiments.experiment import Experiment, Trials, battle_cap, trials_fields
from crucible.experiments.model_use import asker_for
from crucible.experiments.opponents import held_out_from
from crucible.experiments.retest import Retester, conclusion_of, retester_for
from crucible.models.asker import Asker
from crucible.pilots.registry import QUICK
from crucible.results.battles import opponent_rows
from crucible.results.result import Result
from crucible.run import entries
from crucible.run.budget import BattleBudget, even, for_length, require_budget
from crucible.run.entries import gauntlet_settings
from crucible.run.keywords import takes_options
from crucible.run.options import CritiqueOptions
from crucible.run.run import BattleRun
from crucible.run.runner import RecordingRunner, Runner
from crucible.sets.edits import changes
from crucible.stats.sequential import least_budget
from crucible.teams import Gauntlet, TeamSource
from crucible.teams.keep import not_kept
from crucible.teamwork.plan import plan_of, plan_text
from crucible.util.notes import note

# Shares of all the battles.
_USUAL_SHARE = 0.04  # Among the opponents, to see what the usual Team suffers.
_WITHOUT_SHARE = 0.14  # With each member left out.
_SCREENING_SHARE = 0.3
# Of the rest, one in so many goes on the playoff, and as many on any held-out Teams.
_SIDE_DIVISOR = 6


@takes_options
def critique(source: "Evaluation | TeamSource", **options: Unpack[CritiqueOptions]) -> Critique:
    """Find a Team's weaknesses in the evidence of its battles, and measure a fix for each.

    `source` is an Evaluation, or Teams to evaluate first with `battles` and `gauntlet` ("g4" unless
    given). An Evaluation against "g1" is made again, unless `gauntlet` names that. If the source
    has several Teams, `team` names one. Up to `max_battles` more go on choosing fixes, and on
    measuring them against the same Gauntlet with new dice. No fix removes a species in `keep`, or
    alters a "Species:set".

    `model` adds weaknesses and fixes of its own, for at most `max_cost` dollars. With `llm=False`,
    or no key, none is asked. The other options are those of `compare` and `evaluate`.
    """
    settings, is_capped = gauntlet_settings(options), options["max_battles"] is not None
    most = battle_cap(options["max_battles"], settings, defaults.CRITIQUE_BATTLES)
    retester, asker = retester_for(options, settings), asker_for(options)
    team, keep, each = options["team"], options["keep"], options["battles"]
    if isinstance(source, Result) and (
        again := to_evaluate_again(source, team, each, options["gauntlet"])
    ):
        source, team = again, None

    with BattleRun(options) as run:
        if isinstance(source, Result):
            record = evaluation_in(source, each, options["gauntlet"])
            run.prepare(settings)
            subject = subject_in(record, team, keep)
        else:
            reading = admitted(source, team, settings, run)
            base, gauntlet = reading.teams[0], entries.gauntlet_named(options["gauntlet"])
            kept = kept_on(base, keep)
            if is_capped:
                require_budget(most, _least_battles(gauntlet, asker))
            to_follow = (lambda turns: most) if is_capped else partial(for_length, most)
            first = RecordingRunner(settings, run, BattleBudget(0), to_follow=to_follow)
            record = evaluated(first, reading, gauntlet, each)
            ranked_names(record)
            subject = Subject(base, gauntlet, kept, record)

        least = _least_battles(subject.gauntlet, asker)
        most = most if is_capped else max(for_length(most, subject.turns), least)
        require_budget(most, least)
        # Its own first battles are between opponents, and so the same for every Team.
        run.checkpoint.open(repr((subject.team.name, record.teams, run.seed, most, subject.kept)))
        budget = BattleBudget(most, max(round(subject.turns), 1))
        runner = Runner(settings, run, budget)
        found = _critique_of(subject, runner, asker, retester)
    if not isinstance(source, Result):  # Then what the evaluation left out is news.
        news = {"errors": record.errors, "notes": [*record.notes, *found.notes]}
        found = found.model_copy(update=news)
    return Critique(found)


def _critique_of(
    subject: Subject, runner: Runner, asker: Asker | None, retester: Retester | None
) -> CritiqueRecord:
    base, gauntlet, evaluation = subject.team, subject.gauntlet, subject.evaluation
    experiment, budget = Experiment.on(runner), runner.budget

    # Propose.
    stats = _stats_of(subject, experiment)
    facts, found = facts_of(stats), find_weaknesses(stats)
    advice = model_advice.consult(asker, stats, facts, found, subject.kept) if asker else Advice()
    note(*advice.notes)

    def is_allowed(team: Team) -> bool:
        return not not_kept(subject.kept, team)

    proposals = propose(stats, found, is_allowed)

    # Race. A model's few fixes are spared the screening.
    with budget.limited_to(budget.share(_SCREENING_SHARE)):
        screened = choosing.screen(proposals, base, stats.roles, gauntlet, experiment)
    advised = advised_beside(screened.chosen, advice.weaknesses)
    chosen, side = [*screened.chosen, *advised], budget.left // _SIDE_DIVISOR
    together = combinations(stats, screened.promising, is_allowed)
    with budget.limited_to(side):
        first_choice = choosing.play_off([*chosen, *together], gauntlet, experiment)
    if first_choice in together:
        chosen = [first_choice, *choosing.beside_a_combination(screened.chosen), *advised]
        found.append(first_choice.weakness)

    # Confirm.
    fixed = {each.fix.team.paste: each.fix.team for each in chosen}
    fixes = [*fixed.values()]
    met = gauntlet.within(budget.left // least_budget(len(fixes), 1))
    held_out = held_out_from(gauntlet, side // least_budget(len(fixes), 1))
    fresh = experiment.with_dice("fresh")
    harms = HarmLog([*findings.suspects(found)])
    trials = Trials(harms.watching(fresh), met.opponents)
    measured = _confirm(base, fixes, trials, harms, Trials(fresh, held_out.opponents), side)
    runner.stop_early()

    # Explain.
    weaknesses, rows = findings.findings(
        stats,
        found + advice.weaknesses,
        chosen,
        screened.beaten,
        measured,
        first_choice,
        runner.settings.pilots[0],
    )
    plan = plan_of(base, stats.roles, stats.evidence)
    gains = [row for row in rows if row.verdict == "better"]
    conclusions = [conclusion_of(fixed[row.paste], row) for row in gains or rows]
    fields = trials_fields(runner, gauntlet, [base])
    fields["reproducible"] &= evaluation.reproducible and advice.reproducible
    return CritiqueRecord(
        **fields,
        kind="critique",
        errors=[],
        notes=advice.notes,
        team=base.name,
        evaluated=EvaluatedRow(
            arena=evaluation.arena,
            pilot=evaluation.pilot,
            pilot_version=evaluation.pilot_version,
            seed=evaluation.seed,
            strength=stats.strength,
        ),
        base=base_row(trials, base) if rows else None,
        model=advice.model,
        weaknesses=weaknesses,
        fixes=rows,
        dropped=advice.dropped,
        facts=[FactRow(id=key, text=text) for key, text in facts.items()],
        evidence=[stats.evidence],
        confirmation=retester.retest(conclusions, base, gauntlet, runner) if retester else None,
        plan=plan_text(base, plan),
        plan_reasons=plan,
        roles=findings.measured_roles(stats),
        hard_foes=hard_foes(stats),
        keep=[*subject.kept],
        screened_out=["; ".join(changes(base, each.fix.team)) for each in screened.beaten],
        holdout_version=None if gauntlet.is_drawn else held_out.version,
        held_out=opponent_rows(held_out.opponents),
    )


def _stats_of(subject: Subject, experiment: Experiment) -> TeamStats:
    """It plays the opponents against each other, and the Team without each member."""
    team, gauntlet, budget = subject.team, subject.gauntlet, experiment.budget
    among = experiment.with_dice("usual")
    if subject.evaluation.pilot in QUICK:  # Its evidence is best held against the same Pilot's.
        among = among.with_settings(pilots=(entries.sole_pilot(subject.evaluation.pilot),) * 2)
    opposing = [opponent.team for opponent in gauntlet.opponents]
    usual = usual_losses(opposing, among, budget.share(_USUAL_SHARE))

    battles = budget.share(_WITHOUT_SHARE)
    met = gauntlet.within(battles // least_budget(len(team.members), 1))
    without = measure_without(team, Trials(experiment.with_dice("without"), met.opponents), battles)
    return TeamStats(team, gauntlet.opponents, subject.strength, subject.evidence, usual, without)


def _confirm(
    base: Team,
    fixes: list[Team],
    trials: Trials,
    harms: HarmLog,
    held_out: Trials,
    held_out_battles: int,
) -> dict[str, Measured]:
    """By digest. A verdict is against the Gauntlet alone, so that `compare` finds it again."""
    if not fixes:
        return {}
    if held_out.opponents:
        each = even(held_out.affordable(held_out_battles) // (len(fixes) + 1))
        held_out.scores([base, *fixes], each)
    rows = confirm(trials, base, fixes, margin=defaults.MARGIN / 100, first_look=None)
    return {
        fix.digest: Measured(
            row,
            trials.gain(base, fix),
            held_out.gain(base, fix) if held_out.opponents else None,
            harms.reliefs(base, fix, trials.opponents),
        )
        for fix, row in zip(fixes, rows, strict=True)
    }


def _least_battles(gauntlet: Gauntlet, asker: Asker | None) -> int:
    """Enough for the share that measures the fixes to play each against every opponent."""
    proposed = prompt.MOST_CLAIMS * prompt.MOST_FIXES_A_CLAIM if asker else 0
    return 3 * least_budget(choosing.MOST_KEPT + proposed, gauntlet.fewest_met)
