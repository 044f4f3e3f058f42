"""A run as the library sees it: its checked options, its progress, and where its work is done."""

import base64
import contextlib
import hashlib
import pickle
import zlib
from array import array
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, Self

from crucible import defaults
from crucible.arena.arenas import arena_for
from crucible.arena.battle import Batch, BattleSettings, Consult, Ending, ScheduledBattle
from crucible.arena.cluster import Cluster, build_stamp
from crucible.models.budget import Budget
from crucible.models.calls import Task, TaskQueue, run_batch
from crucible.models.deciders import Decider
from crucible.models.registry import Models, deciders_of
from crucible.remedies import Remedy
from crucible.run import checks
from crucible.run.checkpoint import Checkpoint, holding
from crucible.run.handle import RunHandle
from crucible.run.shared_options import ArenaOptions, DeciderOptions, ProgressOptions, RunOptions
from crucible.util.notes import note

SHOWDOWN_WORKER_BYTES = 550 * 10**6

_UNKEPT = (Ending.FAILED, Ending.TIMEOUT)
_RESUMED = f"Going on from a run that was stopped. {Remedy.START_AFRESH}"


class Reporter:
    """Tells the user's callback and handle how far a run has got. It raises once cancelled."""

    def __init__(self, options: ProgressOptions) -> None:
        self._progress, self._handle = options["progress"], options["handle"] or RunHandle()

    def report(self, finished: int, total: int) -> None:
        self._handle._report(finished, total)
        if self._progress:
            self._progress(finished, total)
        self.check_cancelled()

    def check_cancelled(self) -> None:
        self._handle._check()


class Run(Reporter):
    def __init__(self, options: RunOptions) -> None:
        super().__init__(options)
        self.seed = str(options["seed"])
        self.concurrency = checks.concurrency(options["concurrency"])
        self.showdown_workers = checks.concurrency(options["concurrency"], SHOWDOWN_WORKER_BYTES)


class DeciderRun(Run):
    """A run that puts many questions to several Deciders, within one cost limit."""

    def __init__(self, options: DeciderOptions, models: Models, most_models: int) -> None:
        super().__init__(options)
        self.deciders = deciders_of(models, options["effort"], options["base_url"], most_models)
        self.max_cost, self.cache = options["max_cost"], options["cache"]
        self.budget = Budget(self.max_cost)
        self._requests = options["concurrency"] or defaults.REQUESTS

    def queue_for(
        self, decider: Decider, tasks: Iterable[Task], is_stopped: Callable[[], object]
    ) -> TaskQueue:
        return TaskQueue(deque(tasks), 1 if decider.is_local else self._requests, is_stopped)

    def work_through(self, queues: Sequence[TaskQueue]) -> None:
        run_batch(queues, self.budget, self.report, self.check_cancelled)


class BattleRun(Run):
    """A run that plays battles, here or on a cluster, inside a `with` block.

    Whatever chooses battles does so from the seed and from earlier Outcomes alone. So a call is
    resumed by making it again: it asks for the same battles, and is given those that were kept.
    """

    def __init__(self, options: ArenaOptions) -> None:
        super().__init__(options)
        self.checkpoint = Checkpoint(resume=options["resume"])
        self._cluster = None if options["cluster"] is None else Cluster(options["cluster"])
        self.played = 0  # In whole battles, by all its Runners.
        self._closing = contextlib.ExitStack()
        self._has_resumed = False

    def __enter__(self) -> Self:
        if self._cluster:
            self._closing.callback(self._cluster.close)
        self._closing.enter_context(holding(self.checkpoint))
        return self

    def __exit__(self, *error: Any) -> None:
        self._closing.__exit__(*error)

    def prepare(self, settings: BattleSettings, *, warm: bool = True) -> None:
        """Refuse what cannot be played here, and with `warm` start the workers."""
        is_local = warm and self._cluster is None
        arena_for(settings).prepare(settings, self._workers_for(settings) if is_local else 0)
        if self._cluster and warm:
            self._cluster.prepare(settings)

    def play(
        self, battles: Sequence[ScheduledBattle], settings: BattleSettings, consult: Consult | None
    ) -> Generator[Batch, None, None]:
        """A battle that failed or timed out is not kept, so that it gets another chance."""
        self.check_cancelled()
        store = self.checkpoint.store(topic_of(battles, settings))
        owed = bytearray([True]) * len(battles)
        for batch in filter(None, map(_unpacked, store)):
            if self.checkpoint.is_resumed and not self._has_resumed:
                self._has_resumed = True
                note(_RESUMED)
            if all(owed[place] for place, _ in batch):
                for place, _ in batch:
                    owed[place] = False
                yield batch
        places = array("L", (place for place, is_owed in enumerate(owed) if is_owed))
        if not places:
            return
        with contextlib.closing(
            self._arena([battles[p] for p in places], settings, consult)
        ) as fresh:
            for finished in fresh:
                batch = [(places[at], outcome) for at, outcome in finished]
                # After a timeout the other battles stay on disk, for a rerun with more time.
                self.checkpoint.is_wanted |= any(
                    each.is_late or each.ending is Ending.TIMEOUT for _, each in batch
                )
                if sound := [each for each in batch if each[1].ending not in _UNKEPT]:
                    store.add(_packed(sound))
                self.check_cancelled()
                yield batch

    def _arena(
        self, battles: Sequence[ScheduledBattle], settings: BattleSettings, consult: Consult | None
    ) -> Generator[Batch, None, None]:
        if self._cluster:
            return self._cluster.play(battles, settings)
        return arena_for(settings).play(battles, settings, self._workers_for(settings), consult)

    def _workers_for(self, settings: BattleSettings) -> int:
        if settings.seats_players:
            return min(self.concurrency, self.showdown_workers)
        return self.concurrency


def topic_of(battles: Sequence[ScheduledBattle], settings: BattleSettings) -> str:
    whole = hashlib.sha256(f"{build_stamp()} {settings.identity}".encode(errors="replace"))
    teams: dict[int, int] = {}
    numbers = array("Q")
    for battle in battles:
        for team in battle.teams:
            if id(team) not in teams:
                teams[id(team)] = int(hashlib.sha256(team.packed.encode()).hexdigest()[:16], 16)
            numbers.append(teams[id(team)])
        numbers.extend((battle.swapped, battle.dice, *battle.pilot_seeds))
        if battle.interventions:
            whole.update(repr(battle.interventions).encode())
    whole.update(numbers)
    return whole.hexdigest()


def _packed(batch: Batch) -> str:
    return base64.b64encode(zlib.compress(pickle.dumps(batch, pickle.HIGHEST_PROTOCOL), 1)).decode()


def _unpacked(entry: Any) -> Batch:
    """Empty if it is damaged, which zlib's checksum shows."""
    try:
        batch: Batch = pickle.loads(zlib.decompress(base64.b64decode(entry)))
    except (zlib.error, ValueError, TypeError):
        return []
    return batch
