"""Kill workers, servers and the parent at random moments. Do the results stay the same?

    python -m scripts.validate.resuming [--kills 50] [--seed 1]

Each job is first run undisturbed. It is then run again, and restarted whenever its parent is
killed, until it finishes. Its result must have the same bytes, and no process may outlive it.
"""

import argparse
import contextlib
import itertools
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from scripts import ROOT
from scripts.common.logbook import Logbook

EXAMPLES = ROOT / "examples"
TSS, OFFENCE = EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"
JOBS: dict[str, list[object]] = {
    "eval on the engine": [
        "eval",
        TSS,
        OFFENCE,
        "--arena=engine",
        "--pilot=rules",
        "--target-error=0.8",
    ],
    "eval on Showdown": ["eval", TSS, "--pilot=rules", "--battles=6"],
    "duel": ["duel", "rules", "search:20", TSS, OFFENCE, "--total=60"],
    "compare": ["compare", TSS, "--leads", "--pilot=rules", "--max-battles=30000"],
    "design": ["design", TSS, "--no-llm", "--pilot=rules", "--max-battles=12000"],
}
VICTIMS = ("worker", "server", "parent", "parent, by Ctrl-C")
KILLS_A_ROUND = 5
PATIENCE = 600  # Seconds.


class Job:
    def __init__(self, words: list[object], folder: Path) -> None:
        self._out, self._log = folder / "result.json", folder / "log.txt"
        self._command = [sys.executable, "-m", "crucible", *map(str, words), f"--out={self._out}"]
        self._settings = os.environ | {"CRUCIBLE_DATA_DIR": str(folder)}
        self._seen: set[psutil.Process] = set()

    def start(self) -> None:
        with self._log.open("w") as log:
            self._parent = subprocess.Popen(
                self._command, env=self._settings, stdout=log, stderr=log
            )

    def lasts(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self._parent.poll() is None and time.monotonic() < deadline:
            self._children()
            time.sleep(0.05)
        return self._parent.poll() is None

    def kill(self, victim: str, draws: random.Random) -> bool:
        """False if there is no such process just now."""
        if victim.startswith("parent"):
            self._children()
            if victim == "parent":
                self._parent.kill()
            else:
                self._parent.send_signal(signal.SIGINT)
            self._parent.wait(PATIENCE)
            self._require_no_survivor()
            self.start()
            return True
        with contextlib.suppress(psutil.NoSuchProcess, IndexError):
            alike = [each for each in self._children() if _role(each) == victim]
            draws.choice(alike).kill()
            return True
        return False

    def result(self) -> bytes:
        if self.lasts(PATIENCE) or self._parent.returncode:
            self._parent.kill()
            sys.exit(f"It failed:\n{self._log.read_text()}")
        self._require_no_survivor()
        return self._out.read_bytes()

    def _children(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            children = psutil.Process(self._parent.pid).children(recursive=True)
            self._seen.update(children)
            return children
        return []

    def _require_no_survivor(self) -> None:
        _, alive = psutil.wait_procs(self._seen, timeout=10)
        if survivors := [each.pid for each in alive if _role(each)]:
            sys.exit(f"These processes were left behind: {survivors}")


def _role(process: psutil.Process) -> str | None:
    with contextlib.suppress(psutil.NoSuchProcess):
        if process.status() != psutil.STATUS_ZOMBIE:
            return "server" if process.name().startswith("node") else "worker"
    return None


def _disturbed(job: Job, seconds: float, most: int, draws: random.Random) -> list[str]:
    killed: list[str] = []
    job.start()
    while len(killed) < most and job.lasts(draws.uniform(0.5, 3 + seconds / 4)):
        victim = draws.choice(VICTIMS)
        killed += [victim] * job.kill(victim, draws)
    return killed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()
    book = Logbook(arguments.seed)
    draws, kills = random.Random(arguments.seed), Counter[str]()
    undisturbed: dict[str, tuple[bytes, float]] = {}
    for rounds, name in enumerate(itertools.cycle(JOBS), 1):
        with tempfile.TemporaryDirectory() as scratch:
            job = Job(JOBS[name], Path(scratch))
            if name not in undisturbed:
                began = time.monotonic()
                job.start()
                undisturbed[name] = job.result(), time.monotonic() - began
            expected, seconds = undisturbed[name]
            most = min(KILLS_A_ROUND, arguments.kills - kills.total())
            killed = _disturbed(job, seconds, most, draws)
            if job.result() != expected:
                sys.exit(f"{name}: the result differs, after killing {killed}.")
        kills.update(killed)
        book.add(f"{name}: the same, after killing: {'; '.join(killed) or 'nothing'}")
        if kills.total() == arguments.kills:
            book.table("Kills", "Runs that gave the same bytes, and left no process behind")
            book.row(kills.total(), f"{rounds} of {rounds}", kills=kills)
            return


if __name__ == "__main__":
    main()
