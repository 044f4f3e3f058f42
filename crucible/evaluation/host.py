"""Where a call's Battles are played, and the keeping of those that are finished."""

import contextlib
import hashlib
import logging
from array import array
from collections.abc import Generator, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from crucible.arena import remote
from crucible.arena.arenas import ARENAS
from crucible.arena.battle import Batch, Ending, ScheduledBattle, Terms
from crucible.arena.cluster import Cluster
from crucible.arena.question import Consult
from crucible.evaluation import options
from crucible.evaluation.checkpoint import Checkpoint, holding

if TYPE_CHECKING:
    from distributed import Client

ClusterSource: TypeAlias = "str | Client | None"

_RESUMED = "Going on from a run that was stopped. --no-resume, or resume=False, starts afresh."

_log = logging.getLogger(__name__)


class Host:
    """Whatever chooses Battles does so from the seed and from earlier Outcomes alone.

    So a call is resumed by making it again: it asks for the same Battles, and is given at once
    those that are kept.
    """

    def __init__(self, concurrency: int, cluster: Cluster | None, checkpoint: Checkpoint) -> None:
        self.concurrency, self.checkpoint, self._cluster = concurrency, checkpoint, cluster
        self._has_resumed = False

    def prepare(self, terms: Terms, *, warm: bool = True) -> None:
        """Refuse what cannot be played here, and with `warm` start the workers."""
        is_local = warm and self._cluster is None
        ARENAS[terms.arena].prepare(terms, self.concurrency if is_local else 0)
        if self._cluster and warm:
            self._cluster.prepare(terms)

    def play(
        self, battles: Sequence[ScheduledBattle], terms: Terms, consult: Consult | None
    ) -> Generator[Batch, None, None]:
        """A Battle that failed is not kept, so that it gets another chance."""
        topic, owed = topic_of(battles, terms), bytearray([True]) * len(battles)
        for batch in self.checkpoint.pieces(topic):
            if self.checkpoint.is_resumed and not self._has_resumed:
                self._has_resumed = True
                _log.warning(_RESUMED)
            if all(owed[place] for place, _ in batch):
                for place, _ in batch:
                    owed[place] = False
                yield batch
        places = array("L", (place for place, is_owed in enumerate(owed) if is_owed))
        if not places:
            return
        with contextlib.closing(self._arena([battles[p] for p in places], terms, consult)) as fresh:
            for finished in fresh:
                batch = [(places[at], outcome) for at, outcome in finished]
                if sound := [each for each in batch if each[1].ending is not Ending.FAILED]:
                    self.checkpoint.add(topic, sound)
                yield batch

    def _arena(
        self, battles: Sequence[ScheduledBattle], terms: Terms, consult: Consult | None
    ) -> Generator[Batch, None, None]:
        if self._cluster:
            return self._cluster.play(battles, terms)
        return ARENAS[terms.arena].play(battles, terms, self.concurrency, consult)


@contextlib.contextmanager
def hosting(
    concurrency: int | None, cluster: ClusterSource = None, *, resume: bool = True
) -> Iterator[Host]:
    checkpoint, workers = Checkpoint(resume=resume), options.concurrency(concurrency)
    elsewhere = None if cluster is None else Cluster(cluster)
    try:
        with holding(checkpoint):
            yield Host(workers, elsewhere, checkpoint)
    finally:
        if elsewhere:
            elsewhere.close()


def topic_of(battles: Sequence[ScheduledBattle], terms: Terms) -> str:
    digest = hashlib.sha256(f"{remote.stamp()} {terms.identity}".encode(errors="replace"))
    teams: dict[int, int] = {}
    numbers = array("Q")
    for battle in battles:
        for team in battle.teams:
            if id(team) not in teams:
                teams[id(team)] = int(hashlib.sha256(team.packed.encode()).hexdigest()[:16], 16)
            numbers.append(teams[id(team)])
        numbers.extend((battle.swapped, battle.dice, *battle.pilot_seeds))
    digest.update(numbers)
    return digest.hexdigest()
