"""The processes that play while the learner learns, and that try its checkpoints."""

import gc
import itertools
import multiprocessing
import os
import queue
from dataclasses import dataclass

from bouts import win_rate
from real_teams import RealTeams
from self_play import Rollout, SelfPlay, Weights
from training_teams import Dealer

from crucible import Team
from crucible.arena.engine_worker import AT_ONCE
from crucible.pilots.net.network import Network
from crucible.pilots.registry import RULES, net_with

STEPS = 256  # Of each of an actor's battles, in a Rollout.
LIFETIME = 10  # In Rollouts. As its memory grows scattered, an actor slows by half.
TRIAL_BATTLES = 2000


@dataclass(frozen=True)
class Job:
    real: RealTeams
    written: list[Team]
    trace: float
    value_trace: float


class Actors:
    def __init__(self, job: Job, count: int, seed: str, weights: Weights) -> None:
        context = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
        context.set_forkserver_preload(["actors"])
        self._pool = context.Pool(count, _hire, (job,), maxtasksperchild=LIFETIME)
        self._seeds = (f"{seed} {number}" for number in itertools.count())
        self._finished = queue.SimpleQueue[Rollout | BaseException]()
        for _ in range(count):
            self._order(weights)

    def next_rollout(self, latest: Weights) -> Rollout:
        """The actor that brings it goes on with `latest`."""
        rollout = self._finished.get()
        if isinstance(rollout, BaseException):
            raise rollout
        self._order(latest)
        return rollout

    def try_out(self, name: str, weights: Weights, *, wait: bool = False) -> None:
        trial = self._pool.apply_async(_trial, (name, weights), error_callback=self._finished.put)
        if wait:
            trial.get()

    def _order(self, weights: Weights) -> None:
        done = self._finished.put
        self._pool.apply_async(_play, (weights, next(self._seeds)), {}, done, done)


@dataclass
class _Actor:
    job: Job
    play: SelfPlay | None = None


_actor: _Actor


def _hire(job: Job) -> None:
    global _actor
    _actor = _Actor(job)
    gc.disable()  # It does not live long enough to need it.


def _play(weights: Weights, seed: str) -> Rollout:
    job = _actor.job
    _actor.play = _actor.play or SelfPlay(Dealer(job.real, job.written, seed), seed, AT_ONCE)
    return _actor.play.play(weights, STEPS, job.trace, job.value_trace)


def _trial(name: str, weights: Weights) -> None:
    """On expert Teams that it trains on. The test Teams are left for the end."""
    score = win_rate(net_with(Network(weights)), RULES, _actor.job.real.modern, TRIAL_BATTLES)
    print(f"{name} against rules: {score:.1%}", flush=True)
