"""Fit what the Belief knows beyond the library's sets: python -m scripts.build.habits DATA

That is how often each species has each move and item, how far real sets stray from the library's,
and how partners change the odds of each set. The constants are chosen by cross-validation: each
fifth of the modern Teams is predicted from a library that was fitted without it or its near copies.
"""

import json
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from crucible import Team
from crucible.dex.items import Item
from crucible.dex.moves import ALL_MOVES, move_of
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet
from crucible.dex.view import sighted
from crucible.sets.belief.belief import belief_about
from crucible.sets.belief.clues import no_clues
from crucible.sets.belief.repertoire import (
    POWERS,
    SLOTS,
    is_own_type,
    learnable,
    name_of,
    repertoire_of,
    suitability,
)
from crucible.sets.dealer.fitting import plain
from crucible.sets.edits import with_fitting_ivs
from crucible.sets.library import LEAD, LEGAL, Library, SpeciesUsage
from scripts.build import library
from scripts.build.library import Weighted, as_lines, read_statistics, weighted
from scripts.common import real_teams
from scripts.common.real_teams import RealTeams, TestTeams

OUT = library.OUT.with_name("habits.json")

FOLDS = 5
START = {
    "smoothing": 8.0,
    "few": 4.0,
    "least_move_change": 0.2,
    "most_move_change": 0.4,
    "least_item_change": 0.1,
    "most_item_change": 0.4,
    "least_ability_change": 0.025,
    "most_ability_change": 0.2,
    "statistics": 4.0,  # How many sets the usage statistics count for, of each species in them.
    "penalty": 2.0,  # On the square of each partner's effect.
}
STEPS = (2.0, 1.4)  # The factors by which a constant is tried larger and smaller.
MOST_CHANGE = 0.5  # Beyond this, an imagined set would be more of a jumble than a set.
LEAST_GAIN = 0.0005  # In log-loss. A constant stays as it is for less.
RAREST = 0.002  # The rate at which a move that nobody was seen to use is taken.
COMMON = 4.0  # Teams. A species, or a partner of one, has its effects fitted if it is on so many.
MISMATCH = 0.05  # How well a library set explains a real one, for each move or item that differs.
LEAST_EFFECT = 0.04  # In log-odds. A smaller one is left out.

Constants = dict[str, float]


@dataclass(frozen=True, eq=False)
class Fit:
    """Teams, with the library's tables as they are fitted on those."""

    teams: Weighted
    library: dict[str, Any]
    usage: dict[str, SpeciesUsage]

    def tables(self, constants: Constants) -> dict[str, Any]:
        counts, effects = (
            _counts(self, constants["statistics"]),
            _effects(self, constants["penalty"]),
        )
        habits = {name: row | effects.get(name, {}) for name, row in counts["habits"].items()}
        return {"field": constants, **counts, "habits": habits}


def main() -> None:
    threadpool_limits(1, "blas")  # The matrices are small.
    data = real_teams.parser(__doc__).parse_args().data
    real, usage = RealTeams.from_folder(data), read_statistics(data)
    constants = chosen([*folds(real, data, usage)])
    whole = Fit(weighted(real), json.loads(library.OUT.read_bytes()), usage)
    OUT.write_text(as_lines(whole.tables(constants)), encoding="utf-8")


def folds(
    real: RealTeams, data: Path, usage: dict[str, SpeciesUsage]
) -> Iterator[tuple[Fit, list[Team]]]:
    for fold in range(FOLDS):
        held_out = TestTeams(real.modern[fold::FOLDS])
        teams = [(weight, team) for weight, team in weighted(real) if not held_out.resemble(team)]
        yield Fit(teams, library.fitted(teams, data), usage), held_out.teams


def chosen(trials: list[tuple[Fit, list[Team]]]) -> Constants:
    """One constant is changed at a time, for as long as that predicts better."""

    def loss(constants: Constants) -> float:
        return fmean(_loss(fit, constants, held_out) for fit, held_out in trials)

    best, least = START, loss(START)
    for step in STEPS:
        for name in START:
            for factor in (step, 1 / step):
                while (
                    value := round(best[name] * factor, 3)
                ) <= MOST_CHANGE or "change" not in name:
                    if (tried := loss(best | {name: value})) > least - LEAST_GAIN:
                        break
                    best, least = best | {name: value}, tried
    print(f"{best}\nLog-loss {least:.3f}; with no partners {loss(best | {'penalty': 1e6}):.3f}")
    return best


def _loss(fit: Fit, constants: Constants, held_out: list[Team]) -> float:
    """Of a hidden move, the item and the ability, with some of the moves and partners shown."""
    library, draws = Library(lambda: fit.library | fit.tables(constants)), random.Random(0)
    losses = []
    for team in held_out:
        for place, member in enumerate(team.members):
            member = with_fitting_ivs(plain(member))
            species = species_named(member.species)
            repertoire = repertoire_of(library, species, member.level)
            for count in range(len(member.moves)):
                moves = [move_of(member, name) for name in member.moves]
                draws.shuffle(moves)
                seen = sighted(species, member.level)
                seen.moves = tuple(move.plain for move in moves[:count])
                partners = _some_partners(team, place, draws)
                belief = belief_about(seen, partners, no_clues(repertoire))
                chances = [belief.chance_of_move(move) / (SLOTS - count) for move in moves[count:]]
                able = zip(belief.prior.candidates, belief.odds, strict=True)
                ability = sum(odds for each, odds in able if each.ability.value == member.ability)
                hidden = ability / belief.whole * belief.chance_of(Item(member.item))
                losses.append(-fmean(map(math.log, chances)) - math.log(hidden))
    return fmean(losses)


def _some_partners(team: Team, place: int, draws: random.Random) -> list[str]:
    others = [each.species for at, each in enumerate(team.members) if at != place]
    return [*([LEAD] if place == 0 else []), *draws.sample(others, draws.randint(1, len(others)))]


@cache
def _effects(fit: Fit, penalty: float) -> dict[str, Any]:
    draws, rows = random.Random(0), defaultdict[str, list[Any]](list)
    for weight, team in fit.teams:
        copies = max(round(8 * weight), 1)  # Each with other partners seen.
        for place, member in enumerate(map(plain, team.members)):
            for _ in range(copies):
                partners = _some_partners(team, place, draws)
                rows[member.species].append((weight / copies, member, partners))
    return {
        species: {"partners": effects}
        for species, own in rows.items()
        if sum(weight for weight, _, _ in own) >= COMMON
        and (effects := _logit(fit.library["sets"][species], own, penalty))
    }


def _logit(
    sets: list[dict[str, Any]], rows: list[tuple[float, PokemonSet, list[str]]], penalty: float
) -> dict[str, dict[str, float]]:
    """A conditional logit: each partner adds to a set's log-odds for each move and item in it."""
    traits = sorted({name for each in sets for name in (each["item"], *each["moves"])})
    met = defaultdict[str, float](float)
    for weight, _, beside in rows:
        for name in beside:
            met[name] += weight
    partners = sorted(name for name, count in met.items() if count >= COMMON / 2)
    if not partners:
        return {}
    has = np.array([[name in (s["item"], *s["moves"]) for name in traits] for s in sets], float)
    real = np.array([[name in (m.item, *m.moves) for name in traits] for _, m, _ in rows], float)
    seen = np.array([[name in beside for name in partners] for _, _, beside in rows], float)
    weights = np.array([weight for weight, _, _ in rows])
    explains = MISMATCH ** (has.sum(1) - real @ has.T)
    usual = np.array([each["weight"] for each in sets])

    def cost(flat: Any) -> tuple[float, Any]:
        before = usual * np.exp(seen @ flat.reshape(len(partners), -1) @ has.T)
        before /= before.sum(1, keepdims=True)
        after = before * explains
        chance = after.sum(1)
        slope = (seen.T * weights) @ (before - after / chance[:, None]) @ has
        return penalty * flat @ flat / 2 - weights @ np.log(chance), penalty * flat + slope.ravel()

    found = minimize(cost, np.zeros(len(partners) * len(traits)), jac=True, method="L-BFGS-B").x
    effects = {
        partner: {
            name: round(math.exp(effect), 2)
            for name, effect in zip(traits, row, strict=True)
            if abs(effect) >= LEAST_EFFECT
        }
        for partner, row in zip(partners, found.reshape(len(partners), -1), strict=True)
    }
    return {partner: row for partner, row in effects.items() if row}


@cache
def _counts(fit: Fit, statistics: float) -> dict[str, Any]:
    habits = _counted(fit.teams, fit.usage, statistics)
    return {"rates": _rates(habits), "items": _items(habits), "habits": habits}


def _counted(teams: Weighted, usage: dict[str, SpeciesUsage], statistics: float) -> dict[str, Any]:
    counts: dict[str, float] = defaultdict(float)
    moves: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    items: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for weight, team in teams:
        for member in map(plain, team.members):
            counts[member.species] += weight
            items[member.species][member.item] += weight
            for name in member.moves:
                moves[member.species][name] += weight
    for species, row in usage.items():
        for table, shares in ((moves, row.moves), (items, row.items)):
            for name, share in shares.items():
                table[species][name.replace("Frustration", "Return")] += statistics * share
    return {
        species: {
            "count": round(counts[species], 2),
            "moves": _rounded(moves[species]),
            "items": _rounded(items[species]),
        }
        for species in sorted(moves)
    }


def _rounded(counts: dict[str, float]) -> dict[str, float]:
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    return {name: round(count, 2) for name, count in ranked if count >= 0.005}


def _rates(habits: dict[str, Any]) -> dict[str, list[float]]:
    """By move: among species of other types, and of its own. Each species counts once at most."""
    had: dict[str, Any] = defaultdict(lambda: np.zeros(2))
    could: dict[str, Any] = defaultdict(lambda: np.zeros(2))
    for name, row in habits.items():
        species, sets = species_named(name), sum(row["moves"].values()) / 4
        for move in learnable(species):
            is_own = int(is_own_type(move, species))
            had[name_of(move)][is_own] += row["moves"].get(name_of(move), 0) / max(sets, 1)
            could[name_of(move)][is_own] += min(sets, 1) * suitability(move, species)
    rates = {}
    for name in [*map(name_of, POWERS), *(move.name for move in ALL_MOVES)]:
        other = (had[name][0] + RAREST) / (could[name][0] + 1) + RAREST / 4
        own = (had[name][1] + other) / (could[name][1] + 1) + RAREST / 4
        rates[name] = [round(float(rate), 4) for rate in (other, own)]
    return rates


def _items(habits: dict[str, Any]) -> dict[str, float]:
    """An item that only one species holds, such as Thick Club, says nothing of the rest."""
    shares = {}
    for name in ["", *LEGAL.items]:
        each = sorted(
            row["items"].get(name, 0) / max(sum(row["items"].values()), 1)
            for row in habits.values()
        )
        shares[name] = round((sum(each[:-1]) + 0.01) / len(habits), 5)
    return shares


if __name__ == "__main__":
    main()
