"""Racing the proposed fixes, for the few that are worth measuring and the one to recommend."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from crucible import defaults
from crucible.critic.fixes import MEMBER, MOVE, SET, SPREAD, size_of
from crucible.critic.proposals import Proposal
from crucible.dex.team import Team
from crucible.experiments.experiment import MIDGAMES, OPENINGS, Experiment, Trials
from crucible.experiments.opponents import chosen_on, sparring_partners
from crucible.experiments.race import Round, race
from crucible.sets.edits import move_names
from crucible.stats.sequential import difference
from crucible.teams import Gauntlet
from crucible.teams.gauntlet import STANDARD
from crucible.teamwork.roles import Role, given_up

MOST_KEPT = 5  # Weaknesses, and so fixes.
FEW_KEPT = 3  # Fixes, unless more mend plain mistakes. Each more widens the intervals of all.

_SURVIVORS = ((30, 5), (9, 2), (FEW_KEPT, 1))  # Of each round: in all, and of one weakness.
# What a fix must gain over a smaller one to be preferred, and over one that gives up less.
_HANDICAP = {SPREAD: 0.0, MOVE: 0.004, SET: 0.008, MEMBER: 0.015}
_EACH_LOSS = 0.005
_EACH_FURTHER = 0.01  # For each fix of a combination but the first, and those of plain mistakes.
_EACH_RANK = 0.001  # For its place in its weakness's list, since few battles are noisy.
_BATTLES_A_PARTNER = 300  # Of all the critique's.


class Screened(NamedTuple):
    chosen: list[Proposal]
    beaten: list[Proposal]  # The others that played.
    promising: list[Proposal]  # Of the last round, the best first, whether chosen or not.


def screen(
    proposals: Sequence[Proposal],
    base: Team,
    roles: Sequence[Role],
    gauntlet: Gauntlet,
    experiment: Experiment,
) -> Screened:
    """If battles are few, only the first proposals play."""
    gains: dict[Proposal, float] = {}
    merits: dict[Proposal, float] = {}  # In the latest round.
    handicaps = {each: _handicap(each, base, roles) for each in proposals}

    def score(trials: Trials, running: Sequence[Proposal], battles: int) -> dict[Proposal, float]:
        if playing := running[: max(trials.affordable(battles) - 1, 0)]:
            teams = [base, *(each.fix.team for each in playing)]
            more = trials.affordable(battles) // len(teams)
            scores = _gains(trials, teams, min(map(trials.played, teams)) + more)
            gains.update(zip(playing, scores[1:], strict=True))
            running = [each for each in running if each in playing or each.weakness.plain]
        merits.clear()
        merits.update({each: gains.get(each, 0) - handicaps[each] for each in running})
        return merits

    rounds = [
        Round(partial(score, trials), None, partial(_survivors, base=base, most=most, of_one=few))
        for trials, (most, few) in zip(_rounds(gauntlet, experiment), _SURVIVORS, strict=True)
    ]
    winners = race(proposals, rounds, experiment.budget)
    chosen = [each for each in winners if each.weakness.plain or gains.get(each, 1) > 0]
    chosen = chosen or winners[:1]
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    promising = [each for each in ranked if each.weakness.plain or merits[each] > 0]
    return Screened(chosen, [each for each in gains if each not in chosen], promising)


def play_off(
    finalists: Sequence[Proposal], gauntlet: Gauntlet, experiment: Experiment
) -> Proposal | None:
    """The fix to recommend. The best of several looks too good, so it is chosen beforehand."""
    experiment = experiment.with_dice("playoff")
    trials = Trials(experiment, chosen_on(gauntlet, experiment.seed), MIDGAMES)

    def score(running: Sequence[Proposal], battles: int) -> dict[Proposal, float]:
        teams = [each.fix.team for each in running]
        more = trials.affordable(battles // len(teams))
        gains = _gains(trials, teams, min(map(trials.played, teams)) + more)
        return {
            each: gain - _EACH_FURTHER * each.further_fixes
            for each, gain in zip(running, gains, strict=True)
        }

    if len(finalists) > 1:
        finalists = race(finalists, [Round(score, FEW_KEPT), Round(score, 1)], experiment.budget)
    return next(iter(finalists), None)


def beside_a_combination(chosen: Sequence[Proposal]) -> list[Proposal]:
    """Those that are still measured alone. The least of several plain mistakes makes room."""
    plain = [each for each in chosen if each.weakness.plain]
    return [each for each in chosen if len(chosen) < MOST_KEPT or each is not plain[-1]]


def _gains(trials: Trials, teams: Sequence[Team], each: int) -> list[float]:
    """Of each Team on the first, in so many battles an opponent."""
    scores = trials.scores(teams, each)
    return [difference(scores[0], own, trials.weights, 0).mean for own in scores]


def _handicap(proposal: Proposal, base: Team, roles: Sequence[Role]) -> float:
    team = proposal.fix.team
    losses = _EACH_LOSS * len(given_up(roles, team))
    return _HANDICAP[size_of(base, team)] + losses + _EACH_RANK * proposal.rank


def _rounds(gauntlet: Gauntlet, experiment: Experiment) -> list[Trials]:
    """A standard Gauntlet gets sparring partners, lest a fix suit it alone."""
    experiment = experiment.with_dice("search")
    opponents = chosen_on(gauntlet, experiment.seed)
    if gauntlet.version in STANDARD and not gauntlet.is_drawn:
        count = min(experiment.budget.most // _BATTLES_A_PARTNER, defaults.SPARRING)
        opponents += sparring_partners(gauntlet, count, experiment.seed)
    early = Trials(experiment, opponents, OPENINGS)
    return [early, early, Trials(experiment, opponents, MIDGAMES) if early.short else early]


def _new_parts(base: Team, fixed: Team) -> list[object]:
    """The moves and item of each member that has other ones than it had."""
    old, new = (
        {(each.species, each.item, frozenset(move_names(each))) for each in team.members}
        for team in (base, fixed)
    )
    return [*(new - old)]


def _survivors(ranked: Sequence[Proposal], base: Team, most: int, of_one: int) -> list[Proposal]:
    """Plain mistakes keep their best fixes, but never crowd out all the others.

    No weakness or newcomer has over `of_one` places, nor have fixes that differ only in a spread.
    """
    present = {member.species for member in base.members}
    counts: Counter[object] = Counter()

    def best(is_plain: bool, places: int) -> list[Proposal]:
        kept: list[Proposal] = []
        for each in (each for each in ranked if each.weakness.plain == is_plain):
            newcomers = {member.species for member in each.fix.team.members} - present
            features = [*newcomers, *_new_parts(base, each.fix.team)]
            keys = [each.weakness.title, *(() if is_plain else features)]
            if len(kept) < places and all(counts[key] < of_one for key in keys):
                counts.update([each.weakness.title, *features])
                kept.append(each)
        return kept

    plain = best(True, (MOST_KEPT - 1) * of_one)
    return plain + best(False, max(most - len(plain), 2 * most // 3 - 1))
