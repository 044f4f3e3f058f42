"""`spread`: the fewest EVs that meet some goals, or with no goals, what a set's EVs do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Unpack

from crucible.calculator.fresh import built
from crucible.calculator.goals import Goal, Survive
from crucible.calculator.spreads import FULL_EVS, NATURES, SpreadSearch
from crucible.dex.facts import FACTS
from crucible.dex.stats import (
    MOST_EVS,
    MOST_EVS_A_STAT,
    NO_EVS,
    STAT_IDS,
    STAT_LABELS,
    lowered_by,
    stats_from,
)
from crucible.dex.team import PokemonSet, Team
from crucible.errors import UsageError
from crucible.questions.aims import Aim, aim_of, to_substitute, with_moves
from crucible.questions.naming import NamedSet, SetSource, assumptions, named_set
from crucible.questions.spread_result import (
    ConflictRow,
    GoalRow,
    SetRow,
    Spread,
    SpreadRecord,
    SpreadRow,
)
from crucible.questions.spread_uses import benchmarks_of, idle_evs
from crucible.questions.wishes import wishes_in
from crucible.remedies import Remedy
from crucible.results.records import stamp
from crucible.run import checks
from crucible.run.keywords import takes_options
from crucible.run.options import SpreadOptions
from crucible.sets.alternatives import attacks_with
from crucible.sets.edits import move_names
from crucible.teams.playable import nature_spelt
from crucible.util.text import listed

_CONDITIONS = ("hits", "chance", "spikes", "weather")  # Options that each goal may have too.
_LEAST_MISSED = ("spe", "spd", "def", "atk", "spa", "")  # By a nature that must lower something.


@takes_options
def spread(member: SetSource, **options: Unpack[SpreadOptions]) -> Spread:
    """The cheapest EVs and nature that meet every goal. With no goals, what its own EVs do.

    Sets are given as to `calc`. `survive` and `ko` are lists of `(set, move)`, and `outspeed` is a
    list of sets or Speeds. A goal may end in conditions, as in `(set, move, {"hits": 2})`, or be
    the text that the command takes. It needs no Node.
    """
    given = named_set(member, is_attacker=True)
    named, aims = _with_aims(given, options)
    found = _solved(named.member, aims, options) if aims else _explained(named, options)
    notes = [*_new_moves(given.member, named.member), *found.pop("notes")]
    notes += [text for aim in aims if aim.foe for text in assumptions(aim.foe)]
    record = SpreadRecord(
        **stamp(str(options["seed"])),
        kind="spread",
        reproducible=True,
        notes=[*dict.fromkeys([*assumptions(named), *notes])],
        member=_set_row(given),
        goals=[
            GoalRow(kind=aim.kind, text=aim.text, foe=_set_row(aim.foe) if aim.foe else None)
            for aim in aims
        ],
        **found,
    )
    return Spread(record)


def _with_aims(named: NamedSet, options: SpreadOptions) -> tuple[NamedSet, list[Aim]]:
    """The set with any moves that its goals call for, and those goals."""
    wishes = wishes_in(options)
    named = replace(named, member=with_moves(named.member, wishes))
    usual = {name: value for name, value in options.items() if name in _CONDITIONS}
    aims = [aim_of(wish, named, usual) for wish in wishes]
    substitute = to_substitute(named.member) if aims and options["substitute"] else None
    # A set whose own EVs fall short of it was not built for it.
    if substitute and (named.member.evs == NO_EVS or substitute.goal.is_met(named.member)):
        aims.append(substitute)
    return named, aims


def _explained(named: NamedSet, options: SpreadOptions) -> dict[str, Any]:
    if options["nature"] or options["evs"]:
        raise UsageError(
            "A nature or EVs to keep need a goal: something to survive, outspeed or KO. To have "
            'other EVs explained, type them in the set, as in "248 HP / 216+ Def Swampert".'
        )
    return {
        "spreads": [_spread_row(named.member, [])],
        "benchmarks": benchmarks_of(named),
        "idle": idle_evs(named.member),
        "notes": [],
    }


def _solved(member: PokemonSet, aims: Sequence[Aim], options: SpreadOptions) -> dict[str, Any]:
    natures = [nature_spelt(options["nature"])] if options["nature"] else None
    least = stats_from(checks.evs(options["evs"] or {}), 0)
    solver = _Solver(member, SpreadSearch(member, least), natures)
    spreads = solver.spreads([aim.goal for aim in aims])
    if not spreads:
        return {"spreads": [], "conflicts": [*_conflicts(solver, aims)], "notes": []}
    rows = [_spread_row(each, aims) for each in spreads]
    return {"spreads": rows, "notes": [*_cautions(member, spreads[0], aims)]}


class _Solver:
    """The search, with a builder's taste in natures to settle its ties."""

    def __init__(self, member: PokemonSet, search: SpreadSearch, natures: list[str] | None) -> None:
        self.search, self.member = search, member
        self.natures = natures or sorted({member.nature, *NATURES}, key=self._distaste)

    def spreads(self, goals: Sequence[Goal]) -> list[PokemonSet]:
        """The cheapest, and then that of each other useful nature, as far as the set's own."""
        own, stats = self.member.nature, {STAT_IDS[goal.stat] for goal in goals}
        useful = {*stats, _raised_by(own)}
        found: list[PokemonSet] = []
        for nature in self.natures:
            raised = _raised_by(nature)
            rivals = [
                sum(each.evs)
                for each in found
                if each.nature == own or _raised_by(each.nature) == raised or raised not in useful
            ]
            found += filter(None, [self.search.cheapest(goals, nature, min([MOST_EVS, *rivals]))])
        kept: dict[str, PokemonSet] = {}
        for each in sorted(
            found,
            key=lambda each: (
                sum(each.evs),
                each.nature != own,
                _raised_by(each.nature) not in useful,
            ),
        ):
            if each.nature == own:
                return [*kept.values(), each]
            if not kept or _raised_by(each.nature) in useful:
                kept.setdefault(_raised_by(each.nature), each)
        return [*kept.values()]

    def allows(self, aims: Sequence[Aim]) -> bool:
        goals = [aim.goal for aim in aims]
        return any(self.search.cheapest(goals, nature) for nature in self.natures)

    def _distaste(self, nature: str) -> tuple[Any, ...]:
        """It had best lower what the set's own lowers, an idle attack, or what has fewest EVs."""
        member, lowered = self.member, lowered_by(nature)
        return (
            nature != member.nature,
            not lowered or lowered != lowered_by(member.nature),
            lowered not in {"atk", "spa"} - attacks_with(member),
            member.evs[STAT_IDS.index(lowered)] if lowered else 0,
            _LEAST_MISSED.index(lowered),
            _raised_by(nature) != _raised_by(member.nature),
            nature,
        )


def _conflicts(solver: _Solver, aims: Sequence[Aim]) -> Iterator[ConflictRow]:
    """The goals are taken in order, and one that does not fit with those before it gives way."""
    kept: list[Aim] = []
    for aim in aims:
        if solver.allows([*kept, aim]):
            kept.append(aim)
    for aim in (aim for aim in aims if aim not in kept):
        rivals = [*kept]
        for rival in reversed(kept):
            fewer = [each for each in rivals if each is not rival]
            rivals = rivals if solver.allows([*fewer, aim]) else fewer
        yield _conflict_row(solver, aim, rivals, kept)


def _conflict_row(
    solver: _Solver, aim: Aim, rivals: Sequence[Aim], kept: Sequence[Aim]
) -> ConflictRow:
    search, goal, others = solver.search, aim.goal, [each.goal for each in kept]
    reached = search.reach(goal, others, solver.natures)
    nearest = solver.spreads([*others, replace(goal, wanted=reached)])[0]
    together = [goal, *(each.goal for each in rivals)]
    unlimited = (search.cheapest(together, nature, sum(FULL_EVS)) for nature in solver.natures)
    needed = min((sum(each.evs) for each in unlimited if each), default=None)
    excess = f"{needed} EVs, {needed - MOST_EVS} too many" if needed else ""
    best_alone = None
    if rivals:
        why = f"Together they take {excess}." if needed else "No one nature allows that."
        text = f"It cannot {aim.text} and also {listed([each.text for each in rivals])}. {why}"
    elif needed:
        text = f"It cannot {aim.text}. With the EVs that are kept, that takes {excess}."
    else:
        best_alone = search.reach(goal, [], solver.natures)
        text = f"It cannot {aim.text}. {_at_best(solver, aim, best_alone)}"
    if reached != best_alone:
        nearest_one = "The nearest that meets the other goals" if kept else "The nearest"
        text += f" {nearest_one} has {aim.figure(reached)}."
    return ConflictRow(
        goal=aim.text,
        conflicts_with=[each.text for each in rivals],
        evs_needed=needed,
        wanted=goal.wanted,
        reached=reached,
        nearest=_spread_row(nearest, [aim, *kept]),
        text=text,
    )


def _at_best(solver: _Solver, aim: Aim, measure: float) -> str:
    """Where there is no chance at all, the damage says how near it comes."""
    if measure:
        return f"The best spread for it has {aim.figure(measure)}."
    stat = aim.goal.stat
    nature = max(solver.natures, key=lambda each: _raised_by(each) == STAT_IDS[stat])
    evs = stats_from(dict.fromkeys(["hp", STAT_IDS[stat]], MOST_EVS_A_STAT), 0)
    return f"At best: {aim.proof(replace(solver.member, nature=nature, evs=evs))}."


def _cautions(member: PokemonSet, best: PokemonSet, aims: Sequence[Aim]) -> Iterator[str]:
    lowered = lowered_by(best.nature)
    if lowered in attacks_with(best) and lowered != lowered_by(member.nature):
        label = STAT_LABELS[STAT_IDS.index(lowered)]
        yield f"{best.nature} lowers {label}, which its attacks use. {Remedy.CHOOSE_A_NATURE}"
    for aim in aims:
        if isinstance(goal := aim.goal, Survive) and not replace(goal, ends_the_turn=True).is_met(
            best
        ):
            yield (
                f"It can {aim.text}, but the sand may then finish it. To count that, end the goal "
                'with "in sand".'
            )


def _new_moves(given: PokemonSet, member: PokemonSet) -> Iterator[str]:
    had, has = move_names(given), move_names(member)
    if come := [move for move in has if move not in had]:
        gone = [move for move in had if move not in has]
        instead = f", in place of {listed(gone)}" if gone else ""
        yield f"{member.species} was given {listed(come)}{instead}."


def _raised_by(nature: str) -> str:
    return str(FACTS["natures"].get(nature, {}).get("plus", ""))


def _set_row(named: NamedSet) -> SetRow:
    member = named.member
    return SetRow(species=member.species, origin=named.origin, paste=_paste(member))


def _spread_row(member: PokemonSet, aims: Sequence[Aim]) -> SpreadRow:
    return SpreadRow(
        paste=_paste(member),
        evs_left=max(MOST_EVS - sum(member.evs), 0),
        nature=member.nature,
        evs=dict(zip(STAT_IDS, member.evs, strict=True)),
        stats=dict(zip(STAT_IDS, built(member).stats, strict=True)),
        lines=[aim.proof(member) for aim in aims],
    )


def _paste(member: PokemonSet) -> str:
    return Team(name="", members=(member,)).paste.strip()
