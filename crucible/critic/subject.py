"""From an Evaluation to the Dossier of one of its Teams."""

import itertools
from dataclasses import replace

from crucible import defaults, teams
from crucible.arena.battle import Outcome, ScheduledBattle
from crucible.arena.lanes import referee
from crucible.arena.tally import Tally
from crucible.critic.dossier import Dossier, Losses
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.evaluation.evidence_records import EvidenceRow
from crucible.evaluation.records import EvaluationRecord, OpponentRow, TeamRow
from crucible.evaluation.run import Run
from crucible.evaluation.schedule import duel_battles
from crucible.teams import Gauntlet, Opponent
from crucible.teams.edits import move_names
from crucible.util.text import printable, quoted

USUAL_BATTLES = 800  # Among the opponents, to see what the usual Team suffers.


def chosen_name(names: list[str], wanted: str | None) -> str:
    listed = ", ".join(map(printable, names[:10])) + (" and more" if names[10:] else "")
    if wanted is None and len(names) > 1:
        raise UsageError(f"A critique is of one Team. Name one with the option team: {listed}.")
    if wanted is not None and wanted not in names:
        raise UsageError(f"No Team here is called {quoted(str(wanted))}. There is: {listed}.")
    return names[0] if wanted is None else wanted


def field_of(record: EvaluationRecord, name: str) -> Gauntlet:
    """The opponents that the Team met, from the result itself."""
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
    return Gauntlet(record.gauntlet_version or "", opponents)


def dossier_of(
    record: EvaluationRecord, name: str, field: Gauntlet, run: Run, seed: str
) -> Dossier:
    """It plays the opponents against each other, as part of `run`."""
    team = _teams_of([row for row in record.teams if row.team == name])[0]
    evidence = next((row for row in record.evidence if row.team == name), None)
    if not (evidence and _fits(evidence, team, field)):
        raise _damaged("the evidence")
    strength = next(row for row in record.strength if row.team == name)
    opposing = [opponent.team for opponent in field.opponents]
    usual = usual_losses(opposing, run, min(USUAL_BATTLES, run.most // 10), seed)
    return Dossier(team, field.opponents, strength, evidence, usual)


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


def usual_losses(opponents: list[Team], run: Run, battles: int, seed: str) -> Losses:
    tally = Tally()

    def gather(row: int, battle: ScheduledBattle, outcome: Outcome) -> None:
        for side in outcome.tallies or ():
            tally.add(side)

    run.observe([*itertools.islice(duel_battles(opponents, seed), battles)], gather)
    return Losses.of_tally(tally)


def _damaged(part: str) -> InputError:
    return InputError(f"The result is damaged, at {part}. Run the evaluation again.")
