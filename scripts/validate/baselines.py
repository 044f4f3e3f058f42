"""What our own Deciders score, for a model to be held against.

python -m scripts.validate.baselines DATA replays|league
"""

import tempfile
from pathlib import Path

import crucible
from crucible import defaults
from crucible.results.words import number, percent, with_interval
from scripts.common import real_teams
from scripts.common.logbook import Logbook

SEEDS = 400
MEASURES = {
    "beat_glacia": ("Beat Glacia", percent),
    "beat_drake": ("Drake", percent),
    "beat_wallace": ("Wallace", percent),
    "early_hp_lost_a_decision": ("HP lost per decision, first two battles", "{:.1f}".format),
    "items_used": ("Items in a run", "{:.1f}".format),
}


def replays(book: Logbook, data: Path) -> None:
    book.table("Replays", "Model", "Scenarios", "Exact match", "Slots")
    for name, folder, per_replay, models in (
        ("All", data / "replays", 12, ["max-damage", "random"]),
        ("Gen 3 OU", data / "replays" / "gen3ou", 1000, ["net", "rules", "max-damage", "random"]),
    ):
        scenarios = crucible.bench.scenarios(folder, per_replay=per_replay)
        with tempfile.TemporaryDirectory() as out:
            ratings = crucible.bench.evaluate(scenarios, models, out=out).ratings
        for row in ratings.to_dict("records"):
            book.row(
                f"{name}, {row['replays']}",
                f"`{row['model']}`",
                number(row["scenarios"]),
                with_interval((row["accuracy"], row["accuracy_low"], row["accuracy_high"])),
                percent(row["slot_accuracy"]),
            )


def league(book: Logbook, _: Path) -> None:
    models = ["net", "rules", "max-damage", "random"]
    found = crucible.league.run(models, seeds=SEEDS).figures.to_dict("records")
    figures = {(row["model"], row["measure"]): row for row in found}
    book.table("Model", f"Battles won, in {SEEDS} runs", *(name for name, _ in MEASURES.values()))
    for model in models:
        won = figures[model, "battles_won"]
        book.row(
            f"`{model}`",
            with_interval((won["value"], won["ci_low"], won["ci_high"]), "{:.2f}".format),
            *(said(figures[model, key]["value"]) for key, (_, said) in MEASURES.items()),
        )


def main() -> None:
    parts = {each.__name__: each for each in (replays, league)}
    parser = real_teams.parser(__doc__)
    parser.add_argument("part", choices=parts)
    given = parser.parse_args()
    parts[given.part](Logbook(defaults.SEED), given.data)


if __name__ == "__main__":
    main()
