"""Playing battles on a Dask cluster. Each thread of a worker plays on an arena of its own."""

import contextlib
import itertools
import platform
import re
import threading
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crucible import version
from crucible.arena import engine
from crucible.arena.arenas import arena_for
from crucible.arena.battle import ATTEMPTS, Batch, BattleSettings, Outcome, ScheduledBattle
from crucible.arena.showdown_pool import SHOWDOWN_WORKERS
from crucible.errors import ClusterError, CrucibleError, UsageError
from crucible.showdown import install
from crucible.util.files import code_digest
from crucible.util.notes import note
from crucible.util.text import printable

CONNECT_SECONDS = 15
FIRST_WORKER_SECONDS = 60
NEXT_WORKER_SECONDS = 900  # For one to come back, once all have gone.

_BATCH_SECONDS = 1.0
_SHOWDOWN_BATCH = 4
_POLL_SECONDS = 1.0
_REST_SECONDS = 5
_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})/?")
_RESUME = "Run the same command to go on."


IDLE_SECONDS = 60

_timer, _winding = threading.Timer(0, bool), threading.Lock()


class Cluster:
    """`given` is a scheduler's address, or a `distributed.Client`, which is then left open."""

    def __init__(self, given: object) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError(
                "A cluster needs Dask. Install crucible with its extra: pip install '.[dask]'"
            ) from None
        self._given: Any = given if isinstance(given, distributed.Client) else _address(given)
        self._client: Any = None
        self._is_deserted = False

    def prepare(self, settings: BattleSettings) -> None:
        """Connect, and refuse workers that might play otherwise than we do."""
        if settings.is_relayed:
            raise UsageError("A Decider is asked from this machine, so drop the cluster.")
        if self._client is None:
            self._client = self._connect()
            with self._blamed():
                self._threads(FIRST_WORKER_SECONDS)
                stamps = self._client.run(build_stamp, on_error="return")
            require_alike({worker: _as_stamp(said) for worker, said in stamps.items()})

    def play(
        self, battles: Sequence[ScheduledBattle], settings: BattleSettings
    ) -> Generator[Batch, None, None]:
        self.prepare(settings)
        running: dict[Any, tuple[range, int]] = {}  # With its places, and the attempts left.
        news = threading.Event()

        def submit(places: range, attempts: int) -> None:
            task = ClusterTask(build_stamp(), settings, battles[places.start : places.stop])
            future = self._client.submit(play_task, task, pure=False)
            future.add_done_callback(lambda _: news.set())
            running[future] = places, attempts

        try:
            with self._blamed():
                threads = self._threads(NEXT_WORKER_SECONDS)
                waiting = _batches(len(battles), settings, threads)
            while True:
                with self._blamed():
                    for places in itertools.islice(waiting, max(3 * threads - len(running), 0)):
                        submit(places, ATTEMPTS)
                    if not running:
                        return
                    news.wait(_POLL_SECONDS)
                    news.clear()
                yield []
                for future in sorted(running, key=lambda each: each.status != "finished"):
                    with self._blamed():
                        batch = self._collect(future, running, submit)
                    yield from filter(None, [batch])
                with self._blamed():
                    threads = self._threads(NEXT_WORKER_SECONDS) if running else threads
        finally:
            for future in running:
                future.release()

    def close(self) -> None:
        """The workers' Showdown servers are stopped too, since they are large."""
        if self._client is not None:
            with contextlib.suppress(Exception):
                if self._client.status == "running":
                    self._client.run(
                        close_idle_workers, on_error="ignore", callback_timeout=_REST_SECONDS
                    )
            with contextlib.suppress(Exception):
                if self._client is not self._given:
                    self._client.close(CONNECT_SECONDS)

    def _connect(self) -> Any:
        import distributed

        if not isinstance(self._given, str):
            return self._given
        try:
            return distributed.Client(self._given, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise ClusterError(
                f"No Dask scheduler answers at {printable(self._given)}. Check the address, which "
                "`dask scheduler` prints as it starts."
            ) from error

    def _threads(self, patience: float) -> int:
        """On all the workers. It waits for there to be one."""
        deadline = time.monotonic() + (0 if self._is_deserted else patience)
        for look in itertools.count():
            if threads := sum(self._client.nthreads().values()):
                return int(threads)
            if time.monotonic() > deadline:
                break
            if look == 3:
                note(f"The cluster has no worker. Waiting up to {patience:.0f} s for one.")
            time.sleep(_POLL_SECONDS)
        self._is_deserted = True
        raise ClusterError(f"The cluster has no worker. Start one with `dask worker`. {_RESUME}")

    def _collect(self, future: Any, running: dict[Any, tuple[range, int]], submit: Any) -> Batch:
        """Dask itself sends a dead worker's task elsewhere, but only a few times."""
        import distributed

        if future.status not in ("finished", "error", "cancelled"):
            return []
        try:
            outcomes = future.result(_POLL_SECONDS * 10)
        except TimeoutError:  # Its worker has died since, so it is being played again.
            return []
        except distributed.KilledWorker:
            places, attempts = running.pop(future)
            if attempts == 1:
                raise
            submit(places, attempts - 1)
            return []
        return [*zip(running.pop(future)[0], outcomes, strict=True)]

    @contextlib.contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except CrucibleError:
            raise
        except Exception as error:
            if self._client.status != "running":
                raise ClusterError(f"The scheduler was lost. Start it again. {_RESUME}") from error
            said = printable(f"{type(error).__name__}: {error}", 300)
            raise ClusterError(
                f"The cluster failed ({said}). Check that its scheduler is up, and that it and "
                f"each worker have this crucible and this Python. {_RESUME}"
            ) from error


def _address(given: object) -> str:
    match = _ADDRESS.fullmatch(given.strip()) if isinstance(given, str) else None
    if not match or int(match["port"]) > 65535:
        raise UsageError(
            "A cluster is its scheduler's address, such as tcp://host:8786, or in Python a Dask "
            f"Client, and not {printable(repr(given))}."
        )
    return match[0].rstrip("/")


def _as_stamp(said: object) -> str:
    return said if isinstance(said, str) else "no crucible that works"


def _batches(count: int, settings: BattleSettings, threads: int) -> Iterator[range]:
    most = _SHOWDOWN_BATCH if settings.seats_players else round(_BATCH_SECONDS / settings.thinking)
    return engine.batches(count, most, threads)


@dataclass(frozen=True)
class ClusterTask:
    """It is one object, so that Dask does not search its battles for tasks."""

    build: str
    settings: BattleSettings
    battles: Sequence[ScheduledBattle]


def build_stamp() -> str:
    return f"crucible {version.VERSION} (code {code_digest()}), Showdown {install.SHOWDOWN_VERSION}"


def require_alike(workers: Mapping[str, str], wanted: str | None = None) -> None:
    wanted = wanted or build_stamp()
    if unlike := [f"  {name} has {own}" for name, own in workers.items() if own != wanted]:
        opening = f"Workers were refused, since they might play otherwise. This run has {wanted}."
        advice = "Install the same crucible on each, or stop them."
        raise ClusterError("\n".join([opening, *unlike[:10], advice]))


def play_task(task: ClusterTask) -> list[Outcome]:
    """A worker may have joined since the others were checked."""
    require_alike({f"A worker on {platform.node()}": build_stamp()}, task.build)
    first, second = (pilot.brought_here() for pilot in task.settings.pilots)
    settings = replace(task.settings, pilots=(first, second))
    try:
        batches = arena_for(settings).play(task.battles, settings, 1)
        outcomes = {place: outcome for batch in batches for place, outcome in batch}
    finally:
        _close_later()
    return [outcomes[place] for place in range(len(task.battles))]


def close_idle_workers() -> None:
    SHOWDOWN_WORKERS.close_idle()
    engine.WORKERS.close_idle()


def _close_later() -> None:
    """A run that is killed cannot say that it is over."""
    global _timer
    with _winding:
        _timer.cancel()
        _timer = threading.Timer(IDLE_SECONDS, close_idle_workers)
        _timer.daemon = True
        _timer.start()
