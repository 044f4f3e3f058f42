"""How soon the app answers while a run uses every core: python -m scripts.benchmarks.app

It keeps the Teams of g3, starts a design, and then asks for each page and plays against `net`.
A time is from the request to the end of the page, after any redirect.
"""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from statistics import median

import httpx2

from crucible import defaults
from scripts.common.logbook import Logbook

ROUNDS, MOVES = 20, 200


@contextlib.contextmanager
def running_app() -> Iterator[str]:
    """Its address. It has a data folder of its own."""
    with tempfile.TemporaryDirectory(prefix="crucible-app-") as folder:
        command = [sys.executable, "-m", "crucible", "app", "--no-browser"]
        own = os.environ | {"CRUCIBLE_DATA_DIR": folder}
        with subprocess.Popen(command, env=own, stdout=subprocess.PIPE, text=True) as app:
            try:
                assert app.stdout is not None
                yield app.stdout.readline().strip()
            finally:
                app.kill()


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    times = defaultdict[str, list[float]](list)
    with (
        running_app() as address,
        httpx2.Client(
            base_url=address, follow_redirects=True, trust_env=False, timeout=60
        ) as client,
    ):

        def ask(what: str, path: str, **form: str) -> httpx2.Response:
            started = time.perf_counter()
            reply = client.post(path, data=form) if form else client.get(path)
            times[what].append(1000 * (time.perf_counter() - started))
            return reply.raise_for_status()

        backup = (files("crucible.teams") / "gauntlets" / "g3.txt").read_text("utf-8")
        team = re.findall(r'/teams/([\w-]+)"', ask("", "", paste=backup).text)[0]
        result = str(ask("", f"teams/{team}/run", command="evaluate", quick="on").url)
        run = str(ask("", f"teams/{team}/run", command="design").url)
        while "s left" not in ask("", run).text:
            time.sleep(1)
        del times[""]

        pages = {"Teams": "", "A Team": f"teams/{team}", "A run": run, "A result": result}
        pages |= {name: name.lower() for name in ("Review", "Prepare", "Play", "Runs")}
        for _ in range(ROUNDS):
            for what, path in pages.items():
                ask(what, path)
            ask("Ruling on a paste", "check", paste=backup.split("===")[2])
        while len(times["A move"]) < MOVES:
            page = ask("A new game", "play", team=f"{team}/1", against="?", pilot="net")
            ask("A hint", f"{page.url}?hint=1")
            while options := re.findall(r'name="option" value="([^"]+)"', page.text):
                [position] = re.findall(r'name="position" value="([^"]+)"', page.text)
                page = ask("A move", str(page.url), position=position, option=options[0])
        assert "s left" in client.get(run).text, "The run ended too soon."
    book = Logbook(defaults.SEED)
    for what, own in times.items():
        text = f"{what}: median {median(own):.0f} ms, slowest of {len(own)} {max(own):.0f} ms"
        book.add(text, median=median(own), slowest=max(own))


if __name__ == "__main__":
    main()
