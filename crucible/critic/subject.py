"""The Team that a critique is of, with its evidence: from a result of `eval`, or from its own."""

from dataclasses import dataclass, replace
from typing import Any

from crucible import defaults, teams
from crucible.arena.battle import BattleSettings
from crucible.arena.showdown_pool import referee
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.evaluation.evidence import EvidenceRow
from crucible.evaluation.records import EvaluationRecord, StrengthRow
from crucible.evaluation.results import Evaluation
from crucible.results.battles import OpponentRow, TeamRow
from crucible.results.result import Result
from crucible.run import entries
from crucible.run.checks import one_team
from crucible.run.run import BattleRun
from crucible.sets.edits import move_names
from crucible.teams import Gauntlet, Opponent, Reading, TeamSource
from crucible.teams.keep import Kept, Names, kept_from, not_kept
from crucible.teams.reader import shortness
from crucible.util.notes import note
from crucible.util.text import printable


@dataclass(frozen=True)
class Subject:
    team: Team
    gauntlet: Gauntlet
    kept: Kept
    evaluation: EvaluationRecord

    @property
    def strength(self) -> StrengthRow:
        return next(row for row in self.evaluation.strength if row.team == self.team.name)

    @property
    def evidence(self) -> EvidenceRow:
        row = next((row for row in self.evaluation.evidence if row.team == self.team.name), None)
        if not (row and _fits(row, self.team, self.gauntlet)):
            raise _damaged("the evidence")
        return row

    @property
    def turns(self) -> float:
        """Of its mean battle."""
        return sum(self.evidence.members.turns) / self.evidence.battles


def to_evaluate_again(
    source: Result[Any], wanted: str | None, battles: object, gauntlet: object
) -> Team | None:
    """The Team, if `eval` met only its default Gauntlet. Few gains against that hold elsewhere."""
    if not isinstance(source, Evaluation) or battles is not None or gauntlet is not None:
        return None
    record = source._record
    if record.gauntlet_version != defaults.GAUNTLET:
        return None
    name = one_team(ranked_names(record), wanted, "A critique")
    note(
        f"That evaluation is against {defaults.GAUNTLET}, so {printable(name)} is evaluated again, "
        f"against {defaults.ADVICE_GAUNTLET}. To keep it, add --gauntlet {defaults.GAUNTLET}."
    )
    return _teams_of([row for row in record.teams if row.team == name])[0]


def subject_in(record: EvaluationRecord, wanted: str | None, keep: Names) -> Subject:
    team, gauntlet = _teams_in(record, one_team(ranked_names(record), wanted, "A critique"))
    return Subject(team, gauntlet, kept_on(team, keep), record)


def kept_on(base: Team, keep: Names) -> Kept:
    with referee() as server:
        kept = kept_from(keep, base, server)
    if lacking := not_kept(kept, base):
        raise UsageError(
            f"{lacking.removesuffix('.')}, and the Team does not have it. Keep only what it has."
        )
    return kept


def evaluation_in(source: Result[Any], battles: object, gauntlet: object) -> EvaluationRecord:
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


def admitted(
    source: TeamSource, wanted: str | None, settings: BattleSettings, run: BattleRun
) -> Reading:
    reading = entries.admit(source, settings, run)
    names = [team.name for team in reading.teams] + [each.team for each in reading.refusals]
    name = one_team(names, wanted, "A critique")
    for refusal in reading.refusals:
        if refusal.team == name:
            raise InputError(f"The Team cannot battle.\n{refusal}")
    chosen = next(team for team in reading.teams if team.name == name)
    of_others = {shortness(team) for team in reading.teams if team is not chosen}
    return Reading((chosen,), (), tuple(note for note in reading.notes if note not in of_others))


def ranked_names(record: EvaluationRecord) -> list[str]:
    if not record.strength:
        raise InputError("The evaluation ranked no Team. Mend what it reports, and run it again.")
    return [row.team for row in record.strength]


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


def _fits(evidence: EvidenceRow, team: Team, gauntlet: Gauntlet) -> bool:
    """Whether it is of this Team, and of these opponents."""
    moves = [(member.species, move) for member in team.members for move in move_names(member)]
    foes = {member.species for each in gauntlet.opponents for member in each.team.members}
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
