"""Keeping what a script measures, with all that is needed to measure it again.

Its tables are printed as Markdown, and `scripts.renew` copies them into the manual.
"""

import hashlib
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import bootstrap

from crucible import Duel
from crucible.results.words import with_interval
from crucible.stats.rates import Estimate, wilson
from crucible.util.files import write_atomically
from scripts import ROOT, WEIGHTS

FOLDER = ROOT / "build" / "measurements"


class Logbook:
    """A JSON file in FOLDER. Each line is saved at once, so a run that is stopped loses none."""

    def __init__(self, seed: object) -> None:
        script = Path(sys.argv[0])
        name = f"{script.parent.name}.{script.stem}"
        self.path = FOLDER / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}.json"
        self._lines: list[dict[str, object]] = []
        self._contents = {
            "script": name,
            "arguments": sys.argv[1:],
            "commit": _commit(),
            "seed": seed,
            "weights": digest_of(WEIGHTS),
            "lines": self._lines,
        }
        print(f"Saving to {self.path}", file=sys.stderr)

    def add(self, text: str, **figures: object) -> None:
        """Print the text, and save it with the figures that it gives."""
        print(text, flush=True)
        self._lines.append({"text": text, **figures})
        # numpy's numbers and arrays become Python's.
        saved = json.dumps(self._contents, indent=1, default=lambda value: value.tolist())
        write_atomically(self.path, saved)

    def table(self, *columns: str) -> None:
        self.row(*columns)
        self.add("|---" * len(columns) + "|")

    def row(self, *cells: object, **figures: object) -> None:
        self.add(f"| {' | '.join(map(str, cells))} |", **figures)


def share(found: Estimate) -> str:
    return with_interval((found.rate, found.low, found.high))


def share_of(count: float, total: int) -> str:
    return f"{share(wilson(count / total, total))} of {total:,}"


def wins_in(duel: Duel) -> str:
    return f"{with_interval((duel.win_rate, duel.ci_low, duel.ci_high))} of {len(duel.battles):,}"


def resampled(
    figure: Callable[..., SupportsFloat], *samples: ArrayLike, paired: bool = True
) -> tuple[float, float, float]:
    """A figure of some samples, with the 95% interval that resampling them gives."""
    columns = [*map(np.asarray, samples)]
    if len(columns[0]) < 2:
        return float(figure(*columns)), math.nan, math.nan
    options = {
        "method": "percentile",
        "vectorized": False,
        "random_state": np.random.default_rng(0),
    }
    low, high = bootstrap(columns, figure, paired=paired, **options).confidence_interval
    return float(figure(*columns)), float(low), float(high)


def digest_of(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


def _commit() -> str | None:
    """It ends in "-dirty" if the checkout has been edited since."""
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.check_output(describe, cwd=ROOT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):  # An sdist is no checkout.
        return None
