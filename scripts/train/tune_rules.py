"""Tune the weights of `rules` by self-play: python -m scripts.train.tune_rules BACKUP

It starts from those set by judgement. In each match every weight is nudged up for one side and
down for the other, at random, and then moves towards whichever won (simultaneous perturbation).
g2 is its test, and is never among the Teams that play.
"""

import argparse
import dataclasses
import json
import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from mypy_extensions import u64
from numpy.typing import NDArray

from crucible import Team, teams
from crucible.arena.bout import Bout
from crucible.designer.breeding import Mutator
from crucible.designer.constraints import Constraints
from crucible.experiments.opponents import sparring_teams
from crucible.pilots.registry import ViewPilot, rules_with
from crucible.pilots.rules.weights import V1, Weights
from crucible.run import entries
from crucible.sets.dealer.pool import SetPool
from scripts import ROOT
from scripts.common.real_teams import legal

OUT = ROOT / "crucible" / "pilots" / "rules" / "weights.json"
DESIGNED = Path(__file__).with_name("designed.txt")  # The winners of three short runs of `design`.
MUTANTS = 120
ROUNDS, PAIRINGS, MATCHES = 120, 250, 8  # Pairings a round, and matches of two battles in each.
TURN_CAP = 250
PACE = 16.0  # In nudges, for a weight whose higher value always won.
PULL = 0.008  # Back to the judged value, so that a weight which seldom matters does not wander.

Vector = NDArray[np.float64]
Pool = list[tuple[float, list[Team]]]
"""Each kind of Team, with its share of the battles."""

_FIXED = {"reads_leftovers": True, "noise": V1.noise}
_NAMES = [field.name for field in dataclasses.fields(Weights) if field.name not in _FIXED]
_START = np.array([getattr(V1, name) for name in _NAMES])
_NUDGES = {  # Any other weight's is three tenths of its value.
    0.012: "switch_when_ahead switch_when_few set_up_when_behind",
    0.04: "outspeed counter_cost recover_in_vain",
    0.1: "free_entry sacrifice hurt_entrant locked_weak",
    0.025: "phaze set_up baton_pass explosion_when_ahead switch_cost protect_cost",
    0.05: "recover rest boosted alive_if_fast ko faint explosion_cost foe_worth",
    0.07: "healer sweeper alive at_ease explosion_when_fit",
    0.15: "stranger_edge foe_predicts status_on_entry foe_heals entry_outlook futility",
    0.25: "hurt_foe_leaves foe_counters more_spikes new_foe_stays boosted_foe_stays",
    0.4: "explosion_to_win",
}
_OWN_NUDGE = {name: nudge for nudge, names in _NUDGES.items() for name in names.split()}
_NUDGE = np.array([_OWN_NUDGE.get(name) or 0.3 * getattr(V1, name) for name in _NAMES])
_CHANCES = (
    "foe_heals",
    "foe_counters",
    "status_on_entry",
    "pursued",
    "counter",
    "foe_predicts",
    "new_foe_stays",
    "boosted_foe_stays",
)
_LEAST = np.where(_START > 0, 0.1 * _START, [0 if name in _CHANCES else -9 for name in _NAMES])
_MOST = np.array([1 if name in _CHANCES else 9 for name in _NAMES])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backup", help="a teambuilder backup of real Teams")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    arguments = parser.parse_args()
    kinds, draws = _pool(arguments.backup), random.Random("tune")
    values, path = _START, []
    with ProcessPoolExecutor() as workers:
        for number in range(arguments.rounds):
            pairings = [_pairing(kinds, draws) for _ in range(PAIRINGS)]
            slopes = workers.map(_slope, [values] * PAIRINGS, pairings, chunksize=5)
            pace = PACE * (1 - 0.6 * number / arguments.rounds)
            step = pace * _NUDGE * np.mean([*slopes], axis=0) + PULL * (_START - values)
            values = np.clip(values + step, _LEAST, _MOST)
            path.append(values)
            print(f"Round {number + 1} of {arguments.rounds}", flush=True)
    settled = np.mean(path[2 * len(path) // 3 :], axis=0).round(3)
    OUT.write_text(json.dumps(_named(settled), indent=2) + "\n", encoding="utf-8")


def _pool(backup: str) -> Pool:
    g1 = [opponent.team for opponent in entries.gauntlet_named("g1").opponents]
    return [
        (0.2, g1),
        (0.25, legal(teams.read(Path(backup)).teams)),
        (0.1, legal(teams.read(DESIGNED).teams)),
        (0.15, [each.team for each in sparring_teams(entries.gauntlet_named(None))]),
        (0.3, legal(_mutants(g1))),
    ]


def _pairing(kinds: Pool, draws: random.Random) -> tuple[Team, Team, int]:
    """With a seed for its battles."""
    return _draw(kinds, draws), _draw(kinds, draws), draws.getrandbits(60)


def _draw(kinds: Pool, draws: random.Random) -> Team:
    [(_, kind)] = draws.choices(kinds, [share for share, _ in kinds])
    return draws.choice(kind)


def _mutants(parents: Sequence[Team]) -> list[Team]:
    """Sound Teams that stray from the set library, as real ones do."""
    draws = random.Random("pool")
    foes = [member for team in parents for member in team.members]
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), foes)
    changes = [mutator.member, mutator.whole_set, mutator.move, mutator.speed_tier, mutator.lead]
    mutants = []
    for team in draws.choices(parents, k=MUTANTS):
        for change in draws.choices(changes, [2, 2, 3, 2, 1], k=5):
            team = change(team)
        mutants.append(team)
    return mutants


def _slope(values: Vector, pairing: tuple[Team, Team, int]) -> Vector:
    """In a match each side has each Team once, with the same dice."""
    first, second, seed = pairing
    bout, signs = Bout(first, second, TURN_CAP), np.random.default_rng(seed)
    slope = np.zeros(len(values))
    for match in range(MATCHES):
        nudge = signs.choice([-1.0, 1.0], len(values))
        up, down = (_pilot(values + way * nudge * _NUDGE) for way in (1, -1))
        slope += nudge * (_lead(bout, up, down, seed + match) - _lead(bout, down, up, seed + match))
    return slope / (2 * MATCHES)


def _lead(bout: Bout, p1: ViewPilot, p2: ViewPilot, seed: int) -> float:
    """Player 1's. The margin counts for a part, since it is less noisy than the win."""
    bout.pilots = p1, p2
    bout.begin(u64(seed), u64(seed + 1), u64(seed + 2), False)
    bout.finish()
    margin = int(bout.battle.p1.left - bout.battle.p2.left)
    return 0.0 if bout.battle.capped else 0.6 * float(np.sign(margin)) + 0.15 * margin


def _pilot(values: Vector) -> ViewPilot:
    return rules_with(Weights(**_named(np.clip(values, _LEAST, _MOST))))  # type: ignore[arg-type]


def _named(values: Vector) -> dict[str, float]:
    return _FIXED | dict(zip(_NAMES, values.tolist(), strict=True))


if __name__ == "__main__":
    main()
