"""Write the tables that come from Showdown: python -m scripts.build.dex"""

import argparse
import json
import subprocess
from pathlib import Path

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.showdown.install import ensure_installed, find_node
from scripts import ROOT

TARGET = ROOT / "crucible" / "dex" / "gen3.json"
LEGAL = ROOT / "crucible" / "sets" / "libraries" / "legal.json"
LEARNSETS = LEGAL.with_name("learnsets.json")
FORMATS = ROOT / "crucible" / "bench" / "formats.txt"


def render(script: str = "dex_facts.js") -> str:
    """The facts as JSON with one entry a line, so that a diff names what changed."""
    facts = json.loads(_output_of(script))
    tables = []
    for table, entries in facts.items():
        rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in entries.items())
        tables.append(f'"{table}": {{\n{rows}\n}}')
    return "{\n" + ",\n".join(tables) + "\n}\n"


def learnsets() -> str:
    species = json.loads(TARGET.read_bytes())["species"]
    with referee() as server:
        moves = {name: ",".join(server.learnset(name, defaults.FORMAT)) for name in species}
    return json.dumps(moves, indent=0) + "\n"


def _output_of(script: str) -> bytes:
    command = [find_node(), str(Path(__file__).with_name(script)), str(ensure_installed())]
    return subprocess.run(command, check=True, capture_output=True).stdout


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    TARGET.write_text(render(), encoding="utf-8")
    LEGAL.write_text(render("legal_sets.js"), encoding="utf-8")
    LEARNSETS.write_text(learnsets(), encoding="utf-8")
    FORMATS.write_bytes(_output_of("list_formats.js"))
