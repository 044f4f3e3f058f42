"""The replay benchmark: do models choose what strong humans chose?

    from crucible import bench

    scenarios = bench.scenarios("data/replays")
    bench.evaluate(scenarios, ["max-damage", "random"]).ratings

The names in `__all__` are the public surface. The modules are internal, and go in this order:

- `scraper` fetches replays into rating `bins`.
- `extraction` makes Scenarios. The `tracker` says what could be seen, `choices` what was chosen,
  and `options` what could have been, with facts from the `pokedex`.
- `evaluation` shows each Scenario to the models as one of the `menus`.
- `ranking` turns their answers into ratings.
- `results` has the Scenarios that these return, and `ranking_results` the answers and the ranking.
  Those are saved as `ranking_records`, and say their `ranking_outline`.
"""

from crucible.bench.evaluation import evaluate, preview
from crucible.bench.extraction import scenarios
from crucible.bench.ranking import rank
from crucible.bench.ranking_results import Answers, Preview, Ranking
from crucible.bench.results import Scenarios
from crucible.bench.scraper import Scrape, scrape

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
