"""A process that plays runs for our own Deciders, which need a core rather than a connection."""

import gc
from dataclasses import dataclass

from crucible.league.asking import Asker
from crucible.league.pilots import with_bag
from crucible.league.playing import RunLog, play
from crucible.league.setups import Setup
from crucible.models.budget import Budget
from crucible.models.decider import Decider
from crucible.models.naming import decider_from
from crucible.util.processes import Parent


@dataclass(frozen=True)
class RunOrder:
    """One run. `source` names its Decider, if that is one of ours."""

    model: str
    source: str
    setup: Setup
    seed: str
    number: int
    cache: bool

    def carry_out(self, decider: Decider, budget: Budget) -> RunLog:
        topic = [self.setup.terms, self.seed, self.number]
        asker = Asker(self.model, with_bag(decider), budget, topic, cache=self.cache)
        return play(asker, self.setup, self.seed, self.number)


def main(_: str) -> None:
    parent = Parent()
    gc.freeze()
    parent.serve(lambda order: order.carry_out(decider_from(order.source), Budget(None)))
