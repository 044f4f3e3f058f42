"""Write crucible/dex/gen3.json from the pinned Showdown: python scripts/make_dex.py"""

import json
import subprocess
from pathlib import Path

from crucible.showdown.install import ensure_installed, find_node

SCRIPTS = Path(__file__).parent
TARGET = SCRIPTS.parent / "crucible" / "dex" / "gen3.json"


def render() -> str:
    """The facts as JSON with one entry a line, so that a diff names what changed."""
    command = [find_node(), str(SCRIPTS / "dex_facts.js"), str(ensure_installed())]
    facts = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    tables = []
    for table, entries in facts.items():
        rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in entries.items())
        tables.append(f'"{table}": {{\n{rows}\n}}')
    return "{\n" + ",\n".join(tables) + "\n}\n"


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8")
