"""How far a Strength depends on the Pilot: python scripts/measure_lean.py G2_FOLDER

It plays the g2 round robin under `rules` and under `search`, prints the tables of docs/bias.md,
and writes the figures that the Critic's caveat reads. Players hold that Smogon's samples are about
equally good, so a gap between the bulkiest third and the most offensive is put down to the Pilot.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import crucible
from crucible.critic.lean import bulk
from crucible.evaluation import entries
from crucible.evaluation.results import pilot_name

OUT = Path(__file__).parents[1] / "crucible" / "critic" / "lean.json"
BATTLES = {"rules": 200, "search": 12}  # A Pairing.
RESAMPLES = 10_000

Figure = dict[str, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--battles", type=int, default=BATTLES["search"], help="under search")
    arguments = parser.parse_args()
    field = entries.gauntlet_named(arguments.folder).opponents
    field = tuple(sorted(field, key=lambda each: sum(map(bulk, each.team.members))))
    archetypes = pd.Series({each.team.name: each.archetype for each in field})

    tables: dict[str, pd.DataFrame] = {}
    for pilot, battles in (BATTLES | {"search": arguments.battles}).items():
        teams = [each.team for each in field]
        result = crucible.evaluate(
            teams, mode="round-robin", battles=battles, pilot=pilot, arena="engine"
        )
        name = pilot_name(result.pilot, result.to_dict()["pilot_version"])
        figures = result.strength.set_index("team")[["strength", "ci_low", "ci_high"]]
        tables[name] = 100 * figures.loc[archetypes.index]
        _describe(name, tables[name], result)

    weaker, stronger = tables.values()
    found: dict[str, Any] = {
        "leans": {name: _lean(table["strength"]) for name, table in tables.items()},
        "rank_agreement": _rank_agreement(weaker["strength"], stronger["strength"]),
        "gains": {
            kind: _gain(weaker[archetypes == kind], stronger[archetypes == kind])
            for kind in sorted(set(archetypes))
        },
    }
    OUT.write_text(json.dumps(found, indent=2) + "\n", encoding="utf-8")
    print(json.dumps(found, indent=2))
    for team, kind in archetypes.items():
        cells = (
            "{:.1f} ({:.1f} to {:.1f})".format(*table.loc[str(team)]) for table in tables.values()
        )
        print(f"| {team} | {kind} | {' | '.join(cells)} |")


def _describe(name: str, table: pd.DataFrame, result: crucible.Evaluation) -> None:
    outside = ((table["ci_high"] < 30) | (table["ci_low"] > 70)).sum()
    capped = (result.battles["ending"] == "turn cap").mean()
    print(
        f"{name}: {len(result.battles):,} battles, of {result.battles['turns'].mean():.0f} turns; "
        f"{len(result.failed)} failed and {capped:.2%} capped. The Strengths' standard deviation "
        f"is {table['strength'].std():.1f}, and {outside} lie wholly outside 30 to 70%.",
        flush=True,
    )


def _lean(strengths: "pd.Series[float]") -> Figure:
    """They are in order of bulk."""
    third = len(strengths) // 3
    thirds = strengths.iloc[-third:], strengths.iloc[:third]
    return _bootstrap(thirds, lambda bulky, offensive: bulky.mean() - offensive.mean(), 1, False)


def _rank_agreement(first: "pd.Series[float]", second: "pd.Series[float]") -> Figure:
    return _bootstrap((first, second), lambda *both: stats.spearmanr(*both).statistic, 2, True)


def _bootstrap(samples: Any, figure: Callable[..., float], places: int, paired: bool) -> Figure:
    """Over Teams, so it covers the dice and the choice of Teams alike."""
    low, high = stats.bootstrap(
        samples,
        figure,
        n_resamples=RESAMPLES,
        paired=paired,
        vectorized=False,
        method="percentile",
        random_state=np.random.default_rng(0),
    ).confidence_interval
    return _rounded(figure(*samples), low, high, places)


def _gain(weaker: pd.DataFrame, stronger: pd.DataFrame) -> Figure:
    """Its interval covers only the dice: an Archetype has too few Teams to resample."""
    errors = [(each["ci_high"] - each["ci_low"]) / 2 for each in (weaker, stronger)]
    error = np.sqrt(sum((each**2).sum() for each in errors)) / len(weaker)
    gain = (stronger["strength"] - weaker["strength"]).mean()
    return _rounded(gain, gain - error, gain + error, 1) | {"teams": len(weaker)}


def _rounded(value: float, low: float, high: float, places: int) -> Figure:
    figures = {"value": value, "ci_low": low, "ci_high": high}
    return {key: round(float(each), places) for key, each in figures.items()}


if __name__ == "__main__":
    main()
