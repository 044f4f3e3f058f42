"""Deciders against Emerald's Elite Four, as controlled experiments.

    from crucible import league

    league.run(["rules", "max-damage"], seeds=20).figures

The names in `__all__` are the public surface. The modules are internal:

- `game` is the five battles, and `ai` the trainers' play. One of the `setups` configures them.
- `menus` shows a moment to a Decider, with `facts` from the `forecast`. `pilots` gives ours a bag.
- `playing` is one run, and `asking` keeps its answers. `hosting` plays many, some in a `worker`,
  and under a cost limit with `pacing`.
- `running` and `studying` turn those into `records`, by `measures` with `intervals`. A study has a
  `plan`, whose predictions get a `seal`. `probing` asks about logged decisions again, and
  `healing` sums up the answers.
"""

from crucible.league.probing import probe
from crucible.league.results import League, Probe, Study
from crucible.league.running import run
from crucible.league.studying import study

__all__ = ["League", "Probe", "Study", "probe", "run", "study"]
