"""Write gen3.json, legal.json and formats.txt from Showdown: python -m scripts.build.dex"""

import json
import subprocess
from pathlib import Path

from crucible.showdown.install import ensure_installed, find_node
from scripts import ROOT

TARGET = ROOT / "crucible" / "dex" / "gen3.json"
LEGAL = ROOT / "crucible" / "sets" / "libraries" / "legal.json"
FORMATS = ROOT / "crucible" / "bench" / "formats.txt"


def render(script: str = "dex_facts.js") -> str:
    """The facts as JSON with one entry a line, so that a diff names what changed."""
    facts = json.loads(_output_of(script))
    tables = []
    for table, entries in facts.items():
        rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in entries.items())
        tables.append(f'"{table}": {{\n{rows}\n}}')
    return "{\n" + ",\n".join(tables) + "\n}\n"


def _output_of(script: str) -> bytes:
    command = [find_node(), str(Path(__file__).with_name(script)), str(ensure_installed())]
    return subprocess.run(command, check=True, capture_output=True).stdout


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8")
    LEGAL.write_text(render("legal_sets.js"), encoding="utf-8")
    FORMATS.write_bytes(_output_of("list_formats.js"))
