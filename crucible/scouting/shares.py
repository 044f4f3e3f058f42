"""How a preparation's battles are shared out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from crucible import defaults
from crucible.arena.battle import BattleSettings
from crucible.dex.team import Team
from crucible.run.budget import BattleBudget, even, for_length, require_budget
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.scouting.rivals import Rival, any_of, battles_with

MOST_PLANS = 30  # For one Team.

# The usual battles for each of the user's Teams, and for all the plans of one.
_ON_LEADS, _ON_ORDERING, _ON_MATCHUPS, _ON_PLANS = 200, 700, 600, 6_400
_MOST_A_PLAN = 2_400
_FEWEST_ON_LEADS, _FEWEST_ON_ORDERING, _FEWEST_A_MATCHUP, _FEWEST_A_PLAN = 4, 4, 4, 120
_SHARED_EVENLY = 0.2  # Of the matchups' battles. The rest go to each Rival by its chance.
_TO_MEASURE_LENGTH = 24  # Battles a Team.


@dataclass(frozen=True)
class Shares:
    """Each part gets the least that will do, and then `scale` times its usual battles."""

    teams: int
    planned: int
    rivals: Sequence[Rival]
    scale: float = 1.0

    @property
    def planned_rivals(self) -> list[Rival]:
        return [rival for rival in self.rivals if rival.species][:MOST_PLANS]

    @property
    def leads(self) -> int:
        return _FEWEST_ON_LEADS + int(self.scale * _ON_LEADS)

    @property
    def ordering(self) -> int:
        return _FEWEST_ON_ORDERING + int(self.scale * _ON_ORDERING) if self.teams > 1 else 0

    @property
    def matchups(self) -> list[int]:
        flat = _SHARED_EVENLY / len(self.rivals)
        shares = (flat + (1 - _SHARED_EVENLY) * rival.chance for rival in self.rivals)
        return [_FEWEST_A_MATCHUP + even(self.scale * _ON_MATCHUPS * s) for s in shares]

    @property
    def plan(self) -> int:
        usual = min(_ON_PLANS / len(self.planned_rivals), _MOST_A_PLAN) - _FEWEST_A_PLAN
        return _FEWEST_A_PLAN + int(self.scale * usual)

    @property
    def total(self) -> int:
        planning = self.planned * len(self.planned_rivals) * self.plan
        return self.teams * (self.leads + self.ordering + sum(self.matchups)) + planning

    def within(self, most: int) -> "Shares":
        least, usual = replace(self, scale=0).total, replace(self, scale=1).total
        shares = replace(self, scale=max(most - least, 0) / (usual - least))
        while shares.total > max(most, least):  # By rounding.
            shares = replace(shares, scale=0.99 * shares.scale)
        return shares


def budgeted(
    usual: Shares, teams: Sequence[Team], cap: int | None, settings: BattleSettings, run: BattleRun
) -> tuple[Shares, Runner]:
    """With no `cap`, a few battles are played first, to see how long they are."""
    if cap is not None:
        require_budget(cap, replace(usual, scale=0).total)
        return usual.within(cap), Runner(settings, run, BattleBudget(cap))
    if settings.pace == "slow":
        usual = usual.within(defaults.SLOW_PREPARE_BATTLES)
    foes, seed = any_of(usual.rivals, _TO_MEASURE_LENGTH), f"{run.seed}/length"
    battles = [battle for team in teams for battle in battles_with(team, foes, seed)]
    runner = Runner(settings, run, BattleBudget(len(battles) + usual.total))
    turns = fmean(outcome.turns for outcome in runner.play(battles))
    shares = usual.within(for_length(usual.total, turns))
    runner.budget.expect(shares.total)
    return shares, runner
