"""Measuring Teams against any opponents, on all cores, as the commands do."""

import contextlib
from collections.abc import Iterator, Sequence

from crucible.experiments.experiment import ShortBattles, Trials
from crucible.run import checks
from crucible.run.entries import gauntlet_settings
from crucible.run.options import GauntletOptions, usual_options
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.teams import Opponent


@contextlib.contextmanager
def trials(
    opponents: Sequence[Opponent], seed: str, pilot: str = "net", short: ShortBattles | None = None
) -> Iterator[Trials]:
    options = usual_options(GauntletOptions.__annotations__, pilot=pilot, resume=False)
    with BattleRun(options) as run:
        runner = Runner(gauntlet_settings(options), run, checks.MAX_BATTLES)
        yield Trials(runner, opponents, seed, short)
