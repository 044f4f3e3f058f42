"""The replay benchmark: do models choose what strong humans chose?

    from crucible import bench

    scenarios = bench.scenarios("data/replays")
    bench.evaluate(scenarios, ["max-damage", "random"]).ratings

The names in `__all__` are the public surface. The modules are internal, and go in this order:

- `scraping` fetches replays from the `site`, into rating `bins`.
- `replay` reads one, and `sources` a folder of them.
- `extracting` makes Scenarios. The `tracker` says what could be seen, with the `sheets`; `choices`
  says what was chosen; `options` lists what could have been, with `facts` from the `lore`.
- `evaluating` shows each as one of the `menus` (a `position` for our Pilots), keeps the answers in
  a `journal`, and writes `runs`.
- `ranking` turns those into `ratings` and `rates`.
"""

from crucible.bench.evaluating import evaluate, preview
from crucible.bench.extracting import scenarios
from crucible.bench.ranking import rank
from crucible.bench.results import Answers, Preview, Ranking, Scenarios
from crucible.bench.scraping import Scrape, scrape

__all__ = [
    "Answers",
    "Preview",
    "Ranking",
    "Scenarios",
    "Scrape",
    "evaluate",
    "preview",
    "rank",
    "scenarios",
    "scrape",
]
