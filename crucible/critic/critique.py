"""`critique`: why a Team loses, and what would help."""

from dataclasses import replace
from typing import Any, Unpack

from crucible import defaults, teams
from crucible.arena.battle import BattleSettings
from crucible.arena.showdown_pool import referee
from crucible.critic import lean, model_advice, prompt, screening
from crucible.critic.facts import facts_of
from crucible.critic.model_advice import Advice
from crucible.critic.results import Critique, CritiqueRecord, EvaluatedRow, FactRow
from crucible.critic.screening import measure_fixes
from crucible.critic.team_stats import TeamStats, usual_losses
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.evaluation.confirm import Confirmer, claim_of, confirmer_for
from crucible.evaluation.evaluate import evaluated
from crucible.evaluation.evidence import EvidenceRow
from crucible.evaluation.results import Evaluation, EvaluationRecord
from crucible.evaluation.trials import Trials, base_row, battle_cap, require_budget, trials_fields
from crucible.models.asker import Asker
from crucible.pilots.registry import QUICK
from crucible.results.battles import OpponentRow, TeamRow
from crucible.results.result import Result
from crucible.run import checks, entries
from crucible.run.entries import gauntlet_settings
from crucible.run.options import AdviceOptions, takes_options
from crucible.run.run import BattleRun
from crucible.run.runner import RecordingRunner, Runner
from crucible.stats.sequential import least_budget
from crucible.teams import Gauntlet, Opponent, Reading, TeamSource
from crucible.teams.edits import move_names
from crucible.teams.reader import shortness
from crucible.util.notes import note
from crucible.util.text import printable, quoted

_SCREENING_SHARE = 0.45  # Of the battles. The rest measure the fixes that it picks.
_USUAL_TURNS = 70


USUAL_BATTLES = 800  # Among the opponents, to see what the usual Team suffers.


@takes_options(pilot=None)
def critique(
    source: "Evaluation | TeamSource",
    *,
    team: str | None = None,
    **options: Unpack[AdviceOptions],
) -> Critique:
    """Find a Team's weaknesses in the evidence of its battles, and measure a fix for each.

    `source` is an Evaluation, or Teams to evaluate first with `battles` and `gauntlet`. If it has
    several, `team` names one. Up to `max_battles` more go on choosing fixes and on measuring them
    with fresh dice. The `pilot` is by default `net`, or the Evaluation's own if that is `rules`.

    `model` adds weaknesses and fixes of its own, for at most `max_cost` dollars. With `llm=False`,
    or no key, none is asked. The other options are those of `compare` and `evaluate`.
    """
    options["pilot"] = options["pilot"] or _usual_pilot(source)
    settings, is_capped = gauntlet_settings(options), options["max_battles"] is not None
    most = battle_cap(options, settings, defaults.CRITIQUE_BATTLES)
    confirmer, asker = confirmer_for(options, settings), model_advice.asker_for(options)
    each = None if options["battles"] is None else checks.count("battles", options["battles"])

    with BattleRun(options) as run:
        if isinstance(source, Result):
            record, before = _record_of(source, each, options["gauntlet"]), 0
            run.prepare(settings)
            base, field = _teams_in(record, _chosen_name(_ranked(record), team))
        else:
            reading = _admitted(source, team, settings, run)
            base, field = reading.teams[0], entries.gauntlet_named(options["gauntlet"])
            if is_capped:
                require_budget(most, _least(field, asker))
            first = RecordingRunner(settings, run, 0, after=most)
            record, before = evaluated(first, reading, field, each), first.played
            _ranked(record)
        if not is_capped:
            most = max(_affordable(most, record, base.name), _least(field, asker))
        require_budget(most, _least(field, asker))
        # Its own first battles are between opponents, and so the same for every Team.
        run.checkpoint.open(repr((base.name, record.teams, run.seed, most)))
        runner = Runner(settings, run, most, before=before)
        found = _critique_of(record, base, field, runner, asker, confirmer)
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
    base: Team,
    field: Gauntlet,
    runner: Runner,
    asker: Asker | None,
    confirmer: Confirmer | None,
) -> CritiqueRecord:
    seed, team_stats = runner.run.seed, _team_stats_of(record, base, field, runner)
    facts, candidates = facts_of(team_stats), screening.find_weaknesses(team_stats)
    advice = model_advice.consult(asker, team_stats, facts, candidates) if asker else Advice()
    note(*advice.notes)

    search = Trials(runner, field.opponents, f"{seed}/search")
    candidates = screening.screen(candidates, base, search, int(runner.most * _SCREENING_SHARE))
    fresh = Trials(runner, field.opponents, f"{seed}/fresh")
    budget, caveat = runner.most - runner.played, lean.caveat(runner.settings.pilots[0])
    candidates += advice.candidates
    weaknesses, fixes = measure_fixes(candidates, base, fresh, budget, caveat)
    runner.stop_early()
    fixed = {fix.paste: fix for weakness in candidates for fix in weakness.fixes}
    claims = [claim_of(fixed[row.paste], row) for row in fixes]

    fields = trials_fields(runner, field, [base])
    fields["reproducible"] &= record.reproducible and advice.reproducible
    return CritiqueRecord(
        **fields,
        kind="critique",
        errors=[],
        notes=advice.notes,
        team=base.name,
        evaluated=EvaluatedRow(
            arena=record.arena,
            pilot=record.pilot,
            pilot_version=record.pilot_version,
            seed=record.seed,
            strength=team_stats.strength,
        ),
        base=base_row(fresh, base) if fixes else None,
        model=advice.model,
        weaknesses=weaknesses,
        fixes=fixes,
        dropped=advice.dropped,
        facts=[FactRow(id=key, text=text) for key, text in facts.items()],
        evidence=[team_stats.evidence],
        confirmation=confirmer.retest(claims, base, field, runner) if confirmer else None,
    )


def _record_of(source: Result[Any], battles: object, gauntlet: object) -> EvaluationRecord:
    if not isinstance(source, Evaluation):
        raise UsageError("A critique is of a Team or an evaluation, and not of another result.")
    if battles is not None or gauntlet is not None:
        raise UsageError(
            "An evaluation has its own battles and Gauntlet. Drop --battles and --gauntlet."
        )
    if source._record.format != defaults.FORMAT:
        raise UsageError(f"The Critic knows only {defaults.FORMAT}.")
    return source._record


def _admitted(
    source: TeamSource, wanted: str | None, settings: BattleSettings, run: BattleRun
) -> Reading:
    reading = entries.admit(source, settings, run)
    names = [team.name for team in reading.teams] + [each.team for each in reading.refusals]
    name = _chosen_name(names, wanted)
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


def _chosen_name(names: list[str], wanted: str | None) -> str:
    listed = ", ".join(map(printable, names[:10])) + (" and more" if names[10:] else "")
    if wanted is None and len(names) > 1:
        raise UsageError(f"A critique is of one Team. Name one with --team: {listed}.")
    if wanted is not None and wanted not in names:
        raise UsageError(f"No Team here is called {quoted(str(wanted))}. There is: {listed}.")
    return names[0] if wanted is None else wanted


def _teams_in(record: EvaluationRecord, name: str) -> tuple[Team, Gauntlet]:
    """That Team and the opponents that it met, from the pastes in a result."""
    rows = record.opponents
    if record.mode == "round-robin":
        strength = next(row for row in record.strength if row.team == name)
        labels = {each.opponent: each.archetype for each in strength.matchups}
        met = (row for row in record.teams if row.team in labels)
        rows = [OpponentRow(**dict(row), archetype=labels[row.team], weight=1) for row in met]
    if not rows or any(row.weight <= 0 for row in rows):
        raise _damaged("its opponents")
    pairs = zip(_teams_of(rows), rows, strict=True)
    opponents = tuple(Opponent(team, row.archetype, row.weight) for team, row in pairs)
    team = _teams_of([row for row in record.teams if row.team == name])[0]
    return team, Gauntlet(record.gauntlet_version or "", opponents)


def _team_stats_of(
    record: EvaluationRecord, team: Team, field: Gauntlet, runner: Runner
) -> TeamStats:
    """It plays the opponents against each other, as part of `runner`."""
    name, seed = team.name, f"{runner.run.seed}/usual"
    evidence = next((row for row in record.evidence if row.team == name), None)
    if not (evidence and _fits(evidence, team, field)):
        raise _damaged("the evidence")
    strength = next(row for row in record.strength if row.team == name)
    opposing = [opponent.team for opponent in field.opponents]
    usual = usual_losses(opposing, runner, min(USUAL_BATTLES, runner.most // 10), seed)
    return TeamStats(team, field.opponents, strength, evidence, usual)


def _fits(evidence: EvidenceRow, team: Team, field: Gauntlet) -> bool:
    """Whether it is of this Team, and of these opponents."""
    moves = [(member.species, move) for member in team.members for move in move_names(member)]
    foes = {member.species for each in field.opponents for member in each.team.members}
    return (
        evidence.members.pokemon == [member.species for member in team.members]
        and [*zip(evidence.uses.pokemon, evidence.uses.move, strict=True)] == moves
        and {*evidence.taken.foe} - {""} <= {*evidence.foes.foe} <= foes
    )


def _teams_of(rows: "list[TeamRow] | list[OpponentRow]") -> list[Team]:
    """A result is a file like any other, so Showdown rules on its Teams again."""
    if not rows or not all(row.paste.strip() for row in rows):
        raise _damaged("a Team that is missing")
    with referee() as server:
        reading = teams.check(
            teams.read([f"{row.paste}\n\n" for row in rows]), server, defaults.FORMAT
        )
    if reading.refusals or len(reading.teams) != len(rows):
        raise _damaged("a Team that cannot battle")
    return [replace(team, name=row.team) for team, row in zip(reading.teams, rows, strict=True)]


def _damaged(part: str) -> InputError:
    return InputError(f"The result is damaged, at {part}. Run the evaluation again.")
