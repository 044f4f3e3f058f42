"""Deciders against Emerald's Elite Four, as controlled experiments.

    from crucible import league

    league.run(["rules", "max-damage"], seeds=20).figures

The names in `__all__` are the public surface. The modules are internal:

- `match` plays the five battles, by the rules in `game`, against the trainers' `ai`. One of the
  `setups` configures them.
- `menus` shows a moment to a Decider, with the `damage` of each move. `pilots` gives ours a bag.
- `playing` is one run. `runs` plays many, and sums them up as `results`, which are saved as
  `records` and say their `outline`.
- `studies` seals the predictions of a `study_file`, plays it, and returns `study_results`.
- `probes` asks about logged decisions again, and returns `probe_results`.
"""

from crucible.league.probe_results import Probe
from crucible.league.probes import probe
from crucible.league.results import League
from crucible.league.runs import run
from crucible.league.studies import study
from crucible.league.study_results import Study

__all__ = ["League", "Probe", "Study", "probe", "run", "study"]
