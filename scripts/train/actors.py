"""The processes that play while the learner learns, and that try its weights."""

import gc
import multiprocessing
from multiprocessing.pool import AsyncResult
from typing import Self

from crucible.pilots.net.network import Network
from crucible.pilots.registry import RULES, net_with
from scripts.common.bouts import win_rate
from scripts.train.config import Config
from scripts.train.export import Graphs
from scripts.train.self_play import Batch, play
from scripts.train.teams import TeamMix, TrainingTeams

Measures = dict[str, float]

_LIFETIME = 40  # In Batches. Ending an actor is what frees its memory.

_teams: TrainingTeams


class Actors:
    def __init__(self, teams: TrainingTeams, config: Config, count: int) -> None:
        self._config = config
        context = multiprocessing.get_context("spawn")
        self._pool = context.Pool(count, _begin, (teams,), maxtasksperchild=_LIFETIME)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.terminate()

    def play(self, graphs: Graphs, seed: str) -> "AsyncResult[tuple[Batch, Measures]]":
        return self._pool.apply_async(_play, (graphs, self._config, seed))

    def try_out(self, graphs: Graphs, earlier: Graphs) -> Measures:
        """Against `rules` and earlier weights, on the Teams that are held out."""
        trials = [(graphs, opponent, self._config.trial_battles) for opponent in (None, earlier)]
        against_rules, against_earlier = self._pool.starmap(_win_rate, trials, chunksize=1)
        return {"against_rules": against_rules, "against_earlier": against_earlier}


def _begin(teams: TrainingTeams) -> None:
    global _teams
    _teams = teams
    gc.disable()  # To search the Pilots' memos for garbage would take a tenth of the time.


def _play(graphs: Graphs, config: Config, seed: str) -> tuple[Batch, Measures]:
    return play(Network(graphs), TeamMix(_teams, seed), config, seed)


def _win_rate(graphs: Graphs, opponent: Graphs | None, battles: int) -> float:
    policy = net_with(Network(opponent)) if opponent else RULES
    return win_rate(net_with(Network(graphs)), policy, _teams.held_out, battles)
