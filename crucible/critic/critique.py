"""`critique`: why a Team loses, and what would help."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from crucible import defaults, teams
from crucible.arena.battle import BattleSettings
from crucible.arena.showdown_pool import referee
from crucible.critic import lean, model_advice, prompt, screening
from crucible.critic.facts import facts_of
from crucible.critic.measuring import Measurer, findings, role_rows
from crucible.critic.model_advice import Advice
from crucible.critic.results import Critique, CritiqueRecord, EvaluatedRow, FactRow
from crucible.critic.screening import Suggestion
from crucible.critic.team_stats import TeamStats, measure_without, usual_losses
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.evaluation.evaluate import evaluated
from crucible.evaluation.evidence import EvidenceRow
from crucible.evaluation.results import Evaluation, EvaluationRecord
from crucible.experiments.confirm import Confirmer, claim_of, confirmer_for
from crucible.experiments.opponents import chosen_on, sparring_partners
from crucible.experiments.trials import (
    MIDGAMES,
    OPENINGS,
    Trials,
    affordable,
    base_row,
    battle_cap,
    require_budget,
    trials_fields,
)
from crucible.models.asker import Asker
from crucible.pilots.registry import QUICK
from crucible.results.battles import OpponentRow, TeamRow, opponent_rows
from crucible.results.result import Result
from crucible.run import checks, entries
from crucible.run.entries import gauntlet_settings
from crucible.run.options import AdviceOptions, takes_options
from crucible.run.run import BattleRun
from crucible.run.runner import RecordingRunner, Runner
from crucible.sets.edits import changes, move_names
from crucible.sets.roles import game_plan
from crucible.stats.sequential import least_budget
from crucible.teams import Gauntlet, Opponent, Reading, TeamSource
from crucible.teams.gauntlet import STANDARD
from crucible.teams.keep import Kept, Names, kept_from, not_kept
from crucible.teams.reader import shortness
from crucible.util.notes import note
from crucible.util.text import printable, quoted

# Shares of the battles. The rest measure the fixes that the screening picks.
_USUAL_SHARE = 0.04  # Among the opponents, to see what the usual Team suffers.
_WITHOUT_SHARE = 0.14  # With each member left out.
_SCREENING_SHARE = 0.3
_BATTLES_A_PARTNER = 300


@takes_options()
def critique(
    source: "Evaluation | TeamSource",
    *,
    team: str | None = None,
    keep: Names = (),
    **options: Unpack[AdviceOptions],
) -> Critique:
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
    most = battle_cap(options, settings, defaults.CRITIQUE_BATTLES)
    confirmer, asker = confirmer_for(options, settings), model_advice.asker_for(options)
    each = None if options["battles"] is None else checks.count("battles", options["battles"])

    if isinstance(source, Result) and _is_against_the_default(source, options):
        source, team = _team_to_evaluate_again(source._record, team), None

    with BattleRun(options) as run:
        if isinstance(source, Result):
            record, before = _record_of(source, each, options["gauntlet"]), 0
            run.prepare(settings)
            base, field = _teams_in(record, _chosen_name(_ranked(record), team))
            kept = _kept(keep, base)
        else:
            reading = _admitted(source, team, settings, run)
            base, field = reading.teams[0], entries.gauntlet_named(options["gauntlet"])
            kept = _kept(keep, base)
            if is_capped:
                require_budget(most, _least(field, asker))
            first = RecordingRunner(settings, run, 0, after=most)
            if not is_capped:
                first.revise_after = partial(affordable, most)
            record, before = evaluated(first, reading, field, each), first.played
            _ranked(record)
        turns = _turns_a_battle(record, base.name)
        if not is_capped:
            most = max(affordable(most, turns), _least(field, asker))
        require_budget(most, _least(field, asker))
        # Its own first battles are between opponents, and so the same for every Team.
        run.checkpoint.open(repr((base.name, record.teams, run.seed, most, kept)))
        runner = Runner(settings, run, most, before=before, whole_turns=max(round(turns), 1))
        found = _critique_of(record, base, field, kept, runner, asker, confirmer)
    if not isinstance(source, Result):  # Then what the evaluation left out is news.
        news = {"errors": record.errors, "notes": [*record.notes, *found.notes]}
        found = found.model_copy(update=news)
    return Critique(found)


def _is_against_the_default(source: Result[Any], options: AdviceOptions) -> bool:
    is_bare = options["gauntlet"] is None and options["battles"] is None
    return (
        isinstance(source, Evaluation)
        and is_bare
        and source._record.gauntlet_version == defaults.GAUNTLET
    )


def _team_to_evaluate_again(record: EvaluationRecord, wanted: str | None) -> Team:
    """Few of the gains against `eval`'s default Gauntlet hold against real Teams."""
    name = _chosen_name(_ranked(record), wanted)
    note(
        f"That evaluation is against {defaults.GAUNTLET}, so {printable(name)} is evaluated again, "
        f"against {defaults.ADVICE_GAUNTLET}. To keep it, add --gauntlet {defaults.GAUNTLET}."
    )
    return _teams_of([row for row in record.teams if row.team == name])[0]


def _kept(keep: Names, base: Team) -> Kept:
    with referee() as server:
        kept = kept_from(keep, base, server)
    if lacking := not_kept(kept, base):
        raise UsageError(
            f"{lacking.removesuffix('.')}, and the Team does not have it. Keep only what it has."
        )
    return kept


def _turns_a_battle(record: EvaluationRecord, name: str) -> float:
    return sum(sum(row.members.turns) / row.battles for row in record.evidence if row.team == name)


def _least(field: Gauntlet, asker: Asker | None) -> int:
    """Enough for the share that measures the fixes to play each against every opponent."""
    proposed = prompt.MOST_CLAIMS * prompt.MOST_FIXES_A_CLAIM if asker else 0
    return 3 * least_budget(screening.MOST_KEPT + proposed, field.fewest_met)


def _critique_of(
    record: EvaluationRecord,
    base: Team,
    field: Gauntlet,
    kept: Kept,
    runner: Runner,
    asker: Asker | None,
    confirmer: Confirmer | None,
) -> CritiqueRecord:
    team_stats = _team_stats_of(record, base, field, runner)
    facts, found = facts_of(team_stats), screening.find_weaknesses(team_stats)
    advice = model_advice.consult(asker, team_stats, facts, found, kept) if asker else Advice()
    note(*advice.notes)

    suggested = screening.suggestions(team_stats, found, lambda team: not not_kept(kept, team))
    budget = int(runner.most * _SCREENING_SHARE)
    chosen, screened = screening.screen(
        suggested, base, team_stats.roles, _rounds(field, runner), budget
    )
    chosen += [
        Suggestion(weakness, fix) for weakness in advice.weaknesses for fix in weakness.fixes
    ]

    fixed = {each.fix.team.paste: each.fix.team for each in chosen}
    measurer = Measurer(runner, field, base, [*fixed.values()])
    caveat = lean.caveat(runner.settings.pilots[0])
    weaknesses, fixes = findings(team_stats, found + advice.weaknesses, chosen, measurer, caveat)
    runner.stop_early()
    gains = [row for row in fixes if row.verdict == "better"]
    claims = [claim_of(fixed[row.paste], row) for row in gains or fixes]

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
        base=base_row(measurer.trials, base) if fixes else None,
        model=advice.model,
        weaknesses=weaknesses,
        fixes=fixes,
        dropped=advice.dropped,
        facts=[FactRow(id=key, text=text) for key, text in facts.items()],
        evidence=[team_stats.evidence],
        confirmation=confirmer.retest(claims, base, field, runner) if confirmer else None,
        plan=game_plan(base, team_stats.roles),
        roles=role_rows(team_stats),
        keep=[*kept],
        screened_out=[
            "; ".join(changes(base, each.fix.team)) for each in screened if each not in chosen
        ],
        holdout_version=None if field.is_drawn else measurer.held_out.version,
        held_out=opponent_rows(measurer.held_out.opponents),
    )


def _rounds(field: Gauntlet, runner: Runner) -> list[Trials]:
    """For the screening. A standard Gauntlet gets sparring partners, lest a fix suit it alone."""
    seed, count = f"{runner.run.seed}/search", runner.most // _BATTLES_A_PARTNER
    opponents = chosen_on(field, seed)
    if field.version in STANDARD and not field.is_drawn:
        opponents += sparring_partners(field, min(count, defaults.SPARRING), seed)
    early = Trials(runner, opponents, seed, OPENINGS)
    return [early, early, Trials(runner, opponents, seed, MIDGAMES) if early.short else early]


def _record_of(source: Result[Any], battles: object, gauntlet: object) -> EvaluationRecord:
    if not isinstance(source, Evaluation):
        raise UsageError("A critique is of a Team or an evaluation, and not of another result.")
    version = source._record.gauntlet_version or ""
    if battles is not None or gauntlet not in (None, version, version.partition("@")[0]):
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
    opponents = tuple(Opponent(team, r.archetype, r.weight, record.drawn) for team, r in pairs)
    team = _teams_of([row for row in record.teams if row.team == name])[0]
    return team, Gauntlet(record.gauntlet_version or "", opponents)


def _team_stats_of(
    record: EvaluationRecord, team: Team, field: Gauntlet, runner: Runner
) -> TeamStats:
    """It plays the opponents against each other, and the Team without each member."""
    name, seed = team.name, runner.run.seed
    evidence = next((row for row in record.evidence if row.team == name), None)
    if not (evidence and _fits(evidence, team, field)):
        raise _damaged("the evidence")
    strength = next(row for row in record.strength if row.team == name)
    opposing = [opponent.team for opponent in field.opponents]
    with runner.with_settings(_settings_of(record, runner.settings)):
        usual = usual_losses(opposing, runner, int(runner.most * _USUAL_SHARE), f"{seed}/usual")
    budget = int(runner.most * _WITHOUT_SHARE)
    met = field.within(budget // least_budget(len(team.members), 1))
    without = measure_without(team, Trials(runner, met.opponents, f"{seed}/without"), budget)
    return TeamStats(team, field.opponents, strength, evidence, usual, without)


def _settings_of(record: EvaluationRecord, settings: BattleSettings) -> BattleSettings:
    """An evaluation's evidence is best held against battles of the same Pilot, if it is quick."""
    if record.pilot not in QUICK:
        return settings
    pilot = entries.sole_pilot(record.pilot)
    return replace(settings, pilots=(pilot, pilot))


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
