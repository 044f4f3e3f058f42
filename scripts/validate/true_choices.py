"""Are the answers read from a log the true ones?

    python -m scripts.validate.true_choices [--total 500]

Showdown plays random Teams under random choices, which are recorded. The spectator's logs then go
through `crucible.bench.scenarios`, and each answer is held against the record.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from crucible import InputError, bench
from crucible.showdown.install import ensure_installed, find_node
from scripts.common.logbook import Logbook

# Random Teams, under what the real formats show before a battle.
_VGC = "gen9randomdoublesbattle@@@Team Preview,Picked Team Size = 4"
FORMATS = {
    "Gen 3 singles": "gen3randombattle",
    "Gen 9 singles": "gen9randombattle@@@Team Preview",
    "Gen 9 doubles, open sheets": f"{_VGC},Force Open Team Sheets",
    "Gen 9 doubles, closed sheets": _VGC,
}
_CHANGES = {"": "", "terastallize": "Terastallize and ", "mega": "Mega Evolve and "}

Row = dict[str, Any]


def simulate(total: int, seed: int, folder: Path) -> dict[str, Row]:
    """Writes the logs, and returns the truth about each, by its replay's id."""
    formats = [*itertools.islice(itertools.cycle(FORMATS.values()), total)]
    script = Path(__file__).with_name("simulate_replays.js")
    command = [find_node(), str(script), str(ensure_installed()), str(seed), *formats]
    lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    truths = {}
    for number, truth in enumerate(map(json.loads, lines)):
        name = f"{truth['format'].partition('@')[0]}-{number}"
        (folder / f"{name}.log").write_text(truth["log"], encoding="utf-8")
        truths[name] = truth
    return truths


def marked(truths: dict[str, Row], scenarios: list[Row]) -> list[tuple[Row, Row]]:
    """Each Scenario with the truth about it."""
    choices = {
        (name, each["turn"], each["side"]): each
        for name, truth in truths.items()
        for each in truth["choices"]
    }
    return [(row, choices[row["replay"], row["turn"], row["side"]]) for row in scenarios]


def is_right(row: Row, truth: Row) -> bool:
    said = row["answer"].split(" | ")
    pairs = zip(said, truth["acts"], strict=False)
    return len(said) == len(truth["acts"]) and all(_agrees(*pair, row["state"]) for pair in pairs)


def is_state_right(row: Row, truth: Row) -> bool:
    """The HP, status and boosts of the player's active Pokémon."""
    shown = sorted(_active(row["state"]["own"]).items())
    return len(shown) == len(truth["active"]) and all(
        abs(seen["hp"] - 100 * real["hp"]) <= 1
        and (seen["status"], seen["boosts"]) == (real["status"], real["boosts"])
        for (_, seen), real in zip(shown, truth["active"], strict=True)
    )


def _agrees(said: str, act: Row, state: Row) -> bool:
    if "switch" in act:
        return said.startswith(f"Switch to {act['switch']}")
    move, _, target = said.partition(" at ")
    name = "Hidden Power" if act["move"].startswith("Hidden Power") else act["move"]
    if move != _CHANGES[act["change"]] + name:
        return False
    at = act["at"]
    if not target or at is None or at["isSelf"]:
        return target in ("", "itself")
    species = _active(state["foe" if at["isFoe"] else "own"])[at["slot"]]["species"]
    return (
        target.removesuffix(f" ({at['slot']})") == f"{'foe' if at['isFoe'] else 'ally'} {species}"
    )


def _active(side: Row) -> dict[str, Row]:
    return {each["position"]: each for each in side["pokemon"] if each["position"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--total", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    book = Logbook(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        truths = simulate(arguments.total, arguments.seed, Path(folder))
        kinds = {format: kind for kind, format in FORMATS.items()}
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for name, truth in truths.items():
            found = _scenarios_of(Path(folder, f"{name}.log"))
            tally = Counter(turns=len(truth["choices"]), forced=truth["forced"], kept=len(found))
            for row, real in marked({name: truth}, found):
                tally.update(right=is_right(row, real), states=is_state_right(row, real))
                if not is_right(row, real):
                    book.add(f"{name}, turn {row['turn']}: {row['answer']}, not {real['acts']}")
            counts[kinds[truth["format"]]] += tally
    counts["All"] = sum(counts.values(), Counter())
    book.table("Battles", "Decisions", "Kept", "Answer right", "HP, status and boosts right")
    for kind, n in counts.items():
        decisions, kept = n["turns"] + n["forced"], n["kept"]
        shares = f"{kept / decisions:.1%}", f"{n['right'] / kept:.2%}", f"{n['states'] / kept:.2%}"
        book.row(kind, f"{decisions:,}", *shares)


def _scenarios_of(log: Path) -> list[Row]:
    try:
        return list(bench.scenarios(log, per_replay=10_000).to_dict()["scenarios"])
    except InputError:  # It has none.
        return []


if __name__ == "__main__":
    main()
