"""What runs on a worker of a cluster."""

import hashlib
import platform
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from crucible import version
from crucible.arena import engine
from crucible.arena.arenas import ARENAS
from crucible.arena.battle import Outcome, ScheduledBattle, Terms
from crucible.arena.lanes import LANES
from crucible.errors import ClusterError
from crucible.showdown import install

IDLE_SECONDS = 60

_timer, _winding = threading.Timer(0, bool), threading.Lock()

_PACKAGE = Path(__file__).parents[1]
_PLAYING = ("arena", "dex", "engine", "pilots", "protocol", "showdown")
_KINDS = (".py", ".js", ".json", ".toml", ".npz")


@dataclass(frozen=True)
class ClusterTask:
    """It is one object, so that Dask does not search its Battles for tasks."""

    stamp: str
    terms: Terms
    battles: Sequence[ScheduledBattle]


def stamp() -> str:
    return f"crucible {version.VERSION} (code {code_digest()}), Showdown {install.SHOWDOWN_VERSION}"


def require_alike(workers: Mapping[str, str], wanted: str | None = None) -> None:
    wanted = wanted or stamp()
    if unlike := [f"  {name} has {own}" for name, own in workers.items() if own != wanted]:
        opening = f"Workers were refused, since they might play otherwise. This run has {wanted}."
        advice = "Install the same crucible on each, or stop them."
        raise ClusterError("\n".join([opening, *unlike[:10], advice]))


def play(order: ClusterTask) -> list[Outcome]:
    """A worker may have joined since the others were checked."""
    require_alike({f"A worker on {platform.node()}": stamp()}, order.stamp)
    first, second = (pilot.brought_here() for pilot in order.terms.pilots)
    terms = replace(order.terms, pilots=(first, second))
    try:
        batches = ARENAS[terms.arena].play(order.battles, terms, 1)
        outcomes = {place: outcome for batch in batches for place, outcome in batch}
    finally:
        _rest_later()
    return [outcomes[place] for place in range(len(order.battles))]


def rest() -> None:
    LANES.close_idle()
    engine.WORKERS.close_idle()


def _rest_later() -> None:
    """A run that is killed cannot say that it is over."""
    global _timer
    with _winding:
        _timer.cancel()
        _timer = threading.Timer(IDLE_SECONDS, rest)
        _timer.daemon = True
        _timer.start()


@cache
def code_digest() -> str:
    """Two installs from git have the same version number, and may still play differently."""
    whole = hashlib.sha256()
    paths = (path for name in _PLAYING for path in (_PACKAGE / name).rglob("*"))
    for path in sorted((path for path in paths if path.suffix in _KINDS), key=Path.as_posix):
        whole.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return whole.hexdigest()[:12]
