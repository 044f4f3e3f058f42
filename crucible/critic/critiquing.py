"""`critique`: why a Team loses, and what would help."""

import os
from collections.abc import Mapping
from typing import Any, Literal

from crucible import defaults
from crucible.arena.battle import Terms
from crucible.arena.pilots import PilotSource
from crucible.comparison.comparing import require_budget
from crucible.comparison.confirming import Confirmer, claim_of, confirmer_for
from crucible.comparison.trials import Trials
from crucible.comparison.variants import base_row, trials_fields
from crucible.critic import adviser, lean, prompt, screening, subject
from crucible.critic.adviser import Advice
from crucible.critic.facts import facts_of
from crucible.critic.records import CritiqueRecord, EvaluatedRow, FactRow
from crucible.critic.results import Critique
from crucible.critic.verdicts import verdicts
from crucible.errors import InputError, UsageError
from crucible.evaluation import entries, options
from crucible.evaluation.host import ClusterSource, Host, hosting
from crucible.evaluation.options import Progress
from crucible.evaluation.ranking import evaluated
from crucible.evaluation.records import EvaluationRecord
from crucible.evaluation.result import Result
from crucible.evaluation.results import Evaluation
from crucible.evaluation.run import RecordedRun, Run
from crucible.evaluation.seating import trial_terms
from crucible.models.asker import Asker
from crucible.models.model import ModelSource
from crucible.pilots.registry import QUICK
from crucible.stats.sequential import least_budget
from crucible.teams import Gauntlet, Reading, TeamSource
from crucible.teams.reader import shortness

_SCREENING_SHARE = 0.45  # Of the battles. The rest measure the fixes that it picks.
_USUAL_TURNS = 70


def critique(
    source: "Evaluation | TeamSource",
    *,
    team: str | None = None,
    model: ModelSource | None = None,
    llm: bool = True,
    effort: str | None = defaults.EFFORT,
    base_url: str | None = None,
    max_cost: float | None = None,
    cache: bool = True,
    battles: int | None = None,
    max_battles: int | None = None,
    seed: str | int = defaults.SEED,
    gauntlet: str | os.PathLike[str] | None = None,
    pilot: PilotSource | None = None,
    pilot_args: Mapping[str, Any] | None = None,
    confirm_with: PilotSource | None = None,
    confirm_battles: int | None = None,
    arena: Literal["showdown", "engine"] = "engine",
    concurrency: int | None = None,
    cluster: ClusterSource = None,
    resume: bool = True,
    move_timeout: float = defaults.MOVE_TIMEOUT,
    progress: Progress | None = None,
) -> Critique:
    """Find a Team's weaknesses in the evidence of its battles, and measure a fix for each.

    `source` is an Evaluation, or Teams to evaluate first with `battles` and `gauntlet`. If it has
    several, `team` names one. Up to `max_battles` more go on choosing fixes and on measuring them
    with fresh dice. The `pilot` is by default `net`, or the Evaluation's own if that is `rules`.

    `model` adds weaknesses and fixes of its own, for at most `max_cost` dollars. With `llm=False`,
    or no key, none is asked. The other options are those of `compare` and `evaluate`.
    """
    master_seed = options.seed(seed)
    terms = trial_terms(pilot or _usual_pilot(source), pilot_args, arena, move_timeout)
    most = defaults.CRITIQUE_BATTLES[terms.pace] if max_battles is None else max_battles
    most = options.count("max_battles", most)
    confirmer = confirmer_for(confirm_with, confirm_battles, terms)
    asker = adviser.asker_for(model, llm, effort, base_url, max_cost, cache)

    each = None if battles is None else options.count("battles", battles)
    with hosting(concurrency, cluster, resume=resume) as host:
        if isinstance(source, Result):
            record, before = _record_of(source, battles, gauntlet), 0
            host.prepare(terms)
        else:
            reading, field = _admitted(source, team, terms, host), entries.gauntlet_named(gauntlet)
            if max_battles is not None:
                require_budget(most, _least(field, asker))
            first = RecordedRun(terms, host, 0, options.shifted(progress, after=most))
            record, before = evaluated(first, reading, field, master_seed, each), first.played
        name = subject.chosen_name(_ranked(record), team)
        field = subject.field_of(record, name)
        if max_battles is None:
            most = max(_affordable(most, record, name), _least(field, asker))
        require_budget(most, _least(field, asker))
        # Its own first Battles are between opponents, and so the same for every Team.
        host.checkpoint.call_it(repr((name, record.teams, master_seed, most)))
        run = Run(terms, host, most, options.shifted(progress, before=before))
        found = _critique_of(record, name, field, run, master_seed, asker, confirmer)
    if not isinstance(source, Result):  # Then what the evaluation left out is news.
        news = {"errors": record.errors, "notes": [*record.notes, *found.notes]}
        found = found.model_copy(update=news)
    return Critique(found)


def _usual_pilot(source: object) -> str:
    """An evaluation's evidence is best held against battles of the same Pilot, if it is quick."""
    if isinstance(source, Evaluation) and source.pilot in QUICK:
        return source.pilot
    return defaults.PILOT


def _affordable(battles: int, record: EvaluationRecord, name: str) -> int:
    """A Team whose battles are long gets fewer, so that its answer is no later."""
    own = [row for row in record.evidence if row.team == name]
    turns = sum(sum(row.members.turns) / row.battles for row in own)
    return int(battles * max(_USUAL_TURNS / max(turns, _USUAL_TURNS), 0.5))


def _least(field: Gauntlet, asker: Asker | None) -> int:
    """Enough for the share that measures the fixes to play each against every opponent."""
    proposed = prompt.MOST_CLAIMS * prompt.MOST_FIXES_A_CLAIM if asker else 0
    return 3 * least_budget(screening.MOST_KEPT + proposed, len(field.opponents))


def _critique_of(
    record: EvaluationRecord,
    name: str,
    field: Gauntlet,
    run: Run,
    seed: str,
    asker: Asker | None,
    confirmer: Confirmer | None,
) -> CritiqueRecord:
    dossier = subject.dossier_of(record, name, field, run, f"{seed}/usual")
    base, facts, suspects = dossier.team, facts_of(dossier), screening.suspects_of(dossier)
    advice = adviser.consult(asker, dossier, facts, suspects) if asker else Advice()
    entries.announce(advice.notes, ())

    search = Trials(run, field.opponents, f"{seed}/search")
    suspects = screening.screen(suspects, base, search, int(run.most * _SCREENING_SHARE))
    fresh = Trials(run, field.opponents, f"{seed}/fresh")
    budget, caveat = run.most - run.played, lean.caveat(run.terms.pilots[0])
    suspects += advice.suspects
    weaknesses, fixes = verdicts(suspects, base, fresh, budget, caveat)
    run.stop_early()
    fixed = {fix.paste: fix for suspect in suspects for fix in suspect.fixes}
    claims = [claim_of(fixed[row.paste], row) for row in fixes]

    fields = trials_fields(run, field, seed, [base])
    fields["reproducible"] &= record.reproducible and advice.reproducible
    return CritiqueRecord(
        **fields,
        kind="critique",
        errors=[],
        notes=advice.notes,
        team=name,
        evaluated=EvaluatedRow(
            arena=record.arena,
            pilot=record.pilot,
            pilot_version=record.pilot_version,
            seed=record.seed,
            strength=dossier.strength,
        ),
        base=base_row(fresh, base) if fixes else None,
        model=advice.model,
        weaknesses=weaknesses,
        fixes=fixes,
        dropped=advice.dropped,
        facts=[FactRow(id=key, text=text) for key, text in facts.items()],
        evidence=[dossier.evidence],
        confirmation=confirmer.retest(claims, base, field, seed, run) if confirmer else None,
    )


def _record_of(source: Result[Any], battles: object, gauntlet: object) -> EvaluationRecord:
    if not isinstance(source, Evaluation):
        raise UsageError("A critique is of a Team or an evaluation, and not of another result.")
    if battles is not None or gauntlet is not None:
        raise UsageError("An evaluation has its own battles and Gauntlet. Drop those options.")
    if source._record.format != defaults.FORMAT:
        raise UsageError(f"The Critic knows only {defaults.FORMAT}.")
    return source._record


def _admitted(source: TeamSource, wanted: str | None, terms: Terms, host: Host) -> Reading:
    reading = entries.admit(source, terms, host)
    names = [team.name for team in reading.teams] + [each.team for each in reading.refusals]
    name = subject.chosen_name(names, wanted)
    for refusal in reading.refusals:
        if refusal.team == name:
            raise InputError(f"The Team cannot battle.\n{refusal}")
    chosen = next(team for team in reading.teams if team.name == name)
    of_others = {shortness(team) for team in reading.teams if team is not chosen}
    return Reading((chosen,), (), tuple(note for note in reading.notes if note not in of_others))


def _ranked(record: EvaluationRecord) -> list[str]:
    if not record.strength:
        raise InputError("The evaluation ranked no Team. Mend what it reports, and run it again.")
    return [row.team for row in record.strength]
