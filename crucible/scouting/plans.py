"""What matters in one matchup. Each finding comes from changing something, and seeing what follows.

A member that tends to survive the battles that are won may not be the cause of them. So members are
worn down or weakened at random, and the effect of that is measured.
"""

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from crucible.arena import engine
from crucible.arena.battle import BattleSettings, Intervention, Outcome, ScheduledBattle
from crucible.dex.team import Team
from crucible.evaluation.evidence import TellingRow
from crucible.experiments.experiment import Experiment, scores_of
from crucible.protocol.replay import bare_log
from crucible.scouting.findings import (
    SplitEffect,
    best_lead,
    finding_rows,
    findings_of,
    lead_blocks,
    lead_findings,
    species_of,
)
from crucible.scouting.preparation import (
    AFTER_A_SWITCH,
    FindingRow,
    PlanRow,
    clear_answer,
)
from crucible.scouting.ranking import Matchup
from crucible.scouting.rivals import Rival, battles_with
from crucible.sets.edits import with_lead
from crucible.stats.contrasts import Matrix

_TREATED = 0.2  # The chance of each intervention. More would tell more, but of a stranger game.
_ON_LEADS, _ON_SWITCHES = 0.07, 0.18  # Of a plan's battles.


def plan(
    team: Team, rival: Rival, matchup: Matchup, battles: int, experiment: Experiment
) -> PlanRow:
    """In about so many battles. `matchup` has ordinary ones, of which two are shown."""
    experiment, budget = experiment.with_dice(f"plan/{rival.name}"), experiment.budget
    with budget.limited_to(battles):
        foes = rival.teams(lead_blocks(battles * _ON_LEADS, experiment))
        [leads] = lead_findings([team], foes, experiment)
        switches = _switch_ins(team, rival, battles * _ON_SWITCHES, experiment)
        members = _members(team, rival, budget.left, experiment)
    findings = [*leads, *members, *switches]
    return PlanRow(
        team=team.name,
        opponent=rival.name,
        lead=best_lead(team, leads).members[0].species,
        win_condition=clear_answer(findings, "win condition"),
        must_fall=clear_answer(findings, "must fall"),
        preserve=clear_answer(findings, "preserve"),
        preserve_for=clear_answer(findings, "preserve for"),
        threat=clear_answer(findings, "threat"),
        findings=findings,
        telling=[*_telling(rival, matchup, experiment.settings)],
    )


def _switch_ins(
    team: Team, rival: Rival, battles: float, experiment: Experiment
) -> list[FindingRow]:
    """Each foe leads against each member, which gives way to each of the others in turn."""
    size, found = len(team.members), list[FindingRow]()
    if size < 3:
        return found
    short = experiment.with_dice("switch").shortened(AFTER_A_SWITCH)
    cost = size * (size - 1) * short.cost
    repeats = max(int(battles / cost / len(rival.species)), 2)
    leads, scheduled = [with_lead(team, place) for place in range(size)], []
    for species, leaving in itertools.product(rival.species, range(size)):
        foes = [with_lead(foe, species_of(foe).index(species)) for foe in rival.teams(repeats)]
        scheduled += [
            replace(battle, interventions=(Intervention(switch_in=place), Intervention()))
            for battle in battles_with(leads[leaving], foes, f"{short.seed}/{leaving}")
            for place in range(1, size)
        ]
    # Whichever leads, the others keep their order.
    entering = [np.delete(np.eye(size), leaving, axis=0) for leaving in range(size)]
    tried = np.vstack([each for each in entering for _ in range(repeats)])
    blocks = [row // (size - 1) for row in range(len(tried))]
    scores = short.scores(scheduled).reshape(len(rival.species), -1)
    for species, own in zip(rival.species, scores, strict=True):
        gains = findings_of(tried, own, blocks, [block % repeats for block in blocks])
        found += finding_rows("switch in", species, zip(species_of(team), gains, strict=True))
    return found


def _members(team: Team, rival: Rival, count: int, experiment: Experiment) -> list[FindingRow]:
    """One factorial experiment, in which every battle tells of every Pokémon on both sides."""
    seed = experiment.seed
    ours, theirs, draws = species_of(team), [*rival.species], random.Random(seed)
    columns = [(side, name) for side, names in enumerate((ours, theirs)) for name in names]
    treated = np.array([[draws.random() < _TREATED for _ in columns * 2] for _ in range(count)])
    battles = [
        replace(battle, interventions=_interventions(battle, columns, row))
        for battle, row in zip(battles_with(team, rival.teams(count), seed), treated, strict=True)
    ]
    scores, kos = _scores_and_kos(battles, experiment)
    versions = [each.team for each in rival.versions]
    blocks = [versions.index(battle.teams[1]) for battle in battles]

    def on(outcomes: Iterable[float]) -> tuple[dict[tuple[int, str], SplitEffect], ...]:
        """Of wearing each Pokémon down, and of weakening it."""
        finished = np.where(np.isnan(scores), np.nan, np.fromiter(outcomes, float))
        found = findings_of(treated.astype(float), finished, blocks, range(count))
        halves = found[: len(columns)], found[len(columns) :]
        return tuple(dict(zip(columns, half, strict=True)) for half in halves)

    def kos_by(side: int, scorer: str, worn: str) -> Iterator[int]:
        """Finishing off the Pokémon that was worn down shows nothing, and is not counted."""
        for own in kos:
            yield sum(n for (by, victim), n in own[side].items() if by == scorer and victim != worn)

    (worn_down, weakened), (_, helps) = on(-scores), on(scores)
    preserve = finding_rows("preserve", "", ((name, worn_down[0, name]) for name in ours))
    closers = finding_rows("win condition", "", ((name, weakened[0, name]) for name in ours))
    threats = finding_rows("threat", "", ((name, helps[1, name]) for name in theirs))
    found = [*closers, *preserve, *threats]
    if closer := clear_answer(closers, "win condition"):
        gains = ((name, on(kos_by(0, closer, name))[0][1, name]) for name in theirs)
        found += finding_rows("must fall", closer, gains)
    if kept := clear_answer(preserve, "preserve"):
        freed = ((name, on(kos_by(1, name, kept))[0][0, kept]) for name in theirs)
        found += finding_rows("preserve for", kept, freed)
    return found


def _interventions(
    battle: ScheduledBattle, columns: Sequence[tuple[int, str]], treated: Iterable[bool]
) -> tuple[Intervention, Intervention]:
    places: list[list[list[int]]] = [[[], []], [[], []]]  # By side: worn down, then weakened.
    for kind, (side, name) in itertools.compress(itertools.product((0, 1), columns), treated):
        places[side][kind].append(species_of(battle.teams[side]).index(name))
    ours, theirs = (Intervention(tuple(worn), tuple(weak)) for worn, weak in places)
    return ours, theirs


def _scores_and_kos(
    battles: Sequence[ScheduledBattle], experiment: Experiment
) -> tuple[Matrix, list[list[Counter[tuple[str, str]]]]]:
    """Each battle's score, and each side's KOs by attacks, by scorer and victim."""
    kos = {id(battle): [Counter[tuple[str, str]]()] * 2 for battle in battles}

    def gather(_: int, battle: ScheduledBattle, outcome: Outcome) -> None:
        if outcome.tallies:
            kos[id(battle)] = [tally.victims for tally in outcome.tallies]

    outcomes = experiment.with_settings(arena="engine").observe(battles, gather)
    return scores_of(outcomes), [*kos.values()]


def _telling(rival: Rival, matchup: Matchup, settings: BattleSettings) -> Iterator[TellingRow]:
    """A win and a loss, each of middling length."""
    for score in (1, 0):
        alike = [
            (outcome.turns, at) for at, (_, outcome) in enumerate(matchup) if outcome.score == score
        ]
        if not alike:
            continue
        place = sorted(alike)[len(alike) // 2][1]
        battle = matchup[place][0]
        again = engine.replayed(battle, replace(settings, arena="engine"))
        if again.score == score:
            yield TellingRow(
                result="win" if score else "loss",
                opponent=rival.name,
                battle=place,
                side=2 if battle.swapped else 1,
                turns=again.turns,
                log=bare_log(again.log),
            )
