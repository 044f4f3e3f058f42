"""How far the Pilot favours offence or defence: python scripts/measure_lean.py G2_FOLDER

Players hold that Smogon's samples are about equally good, so a gap between the bulkiest third and
the most offensive, by EVs, is put down to the Pilot. The interval is a bootstrap over the Teams.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import crucible
from crucible.critic.lean import bulk
from crucible.evaluation.results import pilot_name

OUT = Path(__file__).parents[1] / "crucible" / "critic" / "lean.json"
BATTLES = 200  # A Pairing.
RESAMPLES = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    teams = crucible.read_teams(parser.parse_args().folder)
    result = crucible.evaluate(teams, mode="round-robin", battles=BATTLES, arena="engine")
    points = 100 * result.strength.set_index("team")["strength"]

    ordered = [team.name for team in sorted(teams, key=lambda team: sum(map(bulk, team.members)))]
    third = len(ordered) // 3
    offensive, bulky = points[ordered[:third]].to_numpy(), points[ordered[-third:]].to_numpy()
    draws = np.random.default_rng(0)
    means = [draws.choice(each, (RESAMPLES, third)).mean(axis=1) for each in (bulky, offensive)]
    low, high = np.percentile(means[0] - means[1], [2.5, 97.5])
    figures = {"gap": bulky.mean() - offensive.mean(), "ci_low": low, "ci_high": high}

    name = pilot_name(result.pilot, result.to_dict()["pilot_version"])
    leans = json.loads(OUT.read_bytes()) | {
        name: {k: round(float(v), 1) for k, v in figures.items()}
    }
    OUT.write_text(json.dumps(leans, indent=2) + "\n", encoding="utf-8")
    print(name, leans[name])


if __name__ == "__main__":
    main()
