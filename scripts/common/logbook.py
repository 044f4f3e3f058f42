"""Keeping what a script measures, with all that is needed to measure it again."""

import hashlib
import json
import subprocess
import sys
import time
from pathlib import Path

from crucible.util.files import write_atomically
from scripts import ROOT

FOLDER = ROOT / "build" / "measurements"
WEIGHTS = ROOT / "crucible" / "pilots" / "net" / "weights.npz"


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
            "weights": hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:16],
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


def _commit() -> str | None:
    """It ends in "-dirty" if the checkout has been edited since."""
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.check_output(describe, cwd=ROOT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):  # An sdist is no checkout.
        return None
