"""Measuring Teams against any opponents, on all cores, as the commands do."""

import contextlib
from collections.abc import Iterator, Sequence

from crucible.experiments.experiment import Experiment, ShortBattles, Trials
from crucible.run import checks
from crucible.run.budget import BattleBudget
from crucible.run.entries import gauntlet_settings
from crucible.run.keywords import checked_options
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.run.shared_options import GauntletOptions
from crucible.teams import Opponent


@contextlib.contextmanager
def experiment(
    seed: str, pilot: str = "net", battles: int = checks.MAX_BATTLES
) -> Iterator[Experiment]:
    options = checked_options(GauntletOptions, pilot=pilot, seed=seed, resume=False)
    with BattleRun(options) as run:
        yield Experiment.on(Runner(gauntlet_settings(options), run, BattleBudget(battles)))


@contextlib.contextmanager
def trials(
    opponents: Sequence[Opponent], seed: str, pilot: str = "net", short: ShortBattles | None = None
) -> Iterator[Trials]:
    with experiment(seed, pilot) as own:
        yield Trials(own, opponents, short)
