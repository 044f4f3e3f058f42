"""Rating bins."""

import bisect
from collections.abc import Iterable
from dataclasses import dataclass

from crucible.errors import UsageError
from crucible.protocol.replay import HIGHEST, LOWEST, known_rating
from crucible.run.options import Ratings

UNRATED = "unrated"
WIDTH = 100
MOST_BINS = 50


@dataclass(frozen=True)
class Bins:
    """Each edge begins a bin, and the last has no end. With none, there is one for each hundred."""

    edges: tuple[int, ...] = ()

    @property
    def labels(self) -> list[str]:
        return [self.of(edge) for edge in self.edges]

    def of(self, rating: int | None) -> str:
        if rating is None:
            return UNRATED
        if not self.edges:
            return f"{rating // WIDTH * WIDTH}-{rating // WIDTH * WIDTH + WIDTH - 1}"
        place = bisect.bisect(self.edges, rating)
        if place == len(self.edges):
            return f"{self.edges[-1]}+"
        return f"{self.edges[place - 1] if place else LOWEST}-{self.edges[place] - 1}"


def bins_from(edges: Ratings | None) -> Bins:
    if edges is None:
        return Bins()
    try:
        given = [*map(int, edges.replace(",", " ").split())] if isinstance(edges, str) else [*edges]
    except (TypeError, ValueError):
        given = []
    if not 0 < len(given) <= MOST_BINS or any(known_rating(edge) is None for edge in given):
        raise UsageError(
            f"The bins are given by where each begins, as in 1700,1800,1900: up to {MOST_BINS} "
            f"ratings from {LOWEST} to {HIGHEST}, and not {edges!r:.60}."
        )
    return Bins(tuple(sorted({*map(int, given)})))


def range_text(ratings: Iterable[int | None]) -> str:
    """What every table says of the games behind it."""
    given = set(ratings)
    known = [rating for rating in given if rating is not None]
    if not known:
        return UNRATED
    span = str(min(known)) if len(known) == 1 else f"{min(known)} to {max(known)}"
    return f"rated {span}" + (f", and {UNRATED}" if None in given else "")
