"""Check `spread` against brute force on random sets of goals, and time it.

The brute force uses nothing of the calculator's. It takes the dex's damage formula, ends turns by
its own arithmetic, and tries each goal on every amount of the EVs that it rests on, in all 25
natures. It assumes nothing about more EVs being better.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

import crucible
from crucible.dex.conditions import Weather
from crucible.dex.damage import damage, is_rolled
from crucible.dex.facts import FACTS
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.stats import STAT_IDS, Stats
from crucible.dex.team import PokemonSet
from crucible.engine.build import build_of
from crucible.sets.edits import move_names
from crucible.sets.library import FITTED
from scripts.common.logbook import Logbook

_EVS = np.arange(0, 253, 4)
_BULK = _EVS[:, None, None] + _EVS[None, :, None] + _EVS[None, None, :]  # HP, Def and SpD.
_NEVER = 10_000  # EVs.
_SETS = [each.member for sets in FITTED.sets.values() for each in sets if each.weight >= 10]
# Their second hit is not like their first, or the formula does not give their damage.
_ODD = ("Knock Off", "Thief", "Fake Out", "Future Sight", "Doom Desire", "Beat Up", "Rollout")
_PLAIN_ITEMS = ("Leftovers", "Sitrus Berry", "Choice Band", "Lum Berry", "Salac Berry")


@dataclass(frozen=True, eq=False)
class Goal:
    kind: str
    foe: Any  # A set, or a Speed.
    move: str = ""
    conditions: dict[str, Any] = field(default_factory=dict)

    @property
    def given(self) -> tuple[Any, ...]:
        return (self.foe, self.move, self.conditions) if self.move else (self.foe, self.conditions)


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class BruteForce:
    """Whether each goal is met, for every nature and every amount of the EVs that it rests on."""

    def __init__(self, member: PokemonSet, goals: Sequence[Goal]) -> None:
        self._member = member
        self._tables = {goal: self._table(goal) for goal in goals}

    def costs(self, goals: Sequence[Goal]) -> dict[str, int]:
        """The fewest EVs, for each nature that can meet them with 508."""
        costs = {nature: self._cost(goals, nature) for nature in FACTS["natures"]}
        return {nature: cost for nature, cost in costs.items() if cost <= 508}

    def meets(self, goals: Sequence[Goal], nature: str, evs: dict[str, int]) -> bool:
        met = self._met(goals, nature)
        return all(met[stat][evs["hp"] // 4, evs[stat] // 4] for stat in met)

    def more_can_hurt(self, axis: int) -> bool:
        """Whether some goal is met, and then lost by 4 more EVs: in HP (0), or in its stat (1)."""
        tables = (each for _, by_sign in self._tables.values() for each in by_sign.values())
        return any((np.diff(table.astype(int), axis=axis) < 0).any() for table in tables)

    def _cost(self, goals: Sequence[Goal], nature: str) -> int:
        met = self._met(goals, nature)
        is_bulky = met["hp"][:, :1, None] & met["def"][:, :, None] & met["spd"][:, None, :]
        others = (_EVS[met[stat][0]].min(initial=_NEVER) for stat in ("atk", "spa", "spe"))
        return int(_BULK[is_bulky].min(initial=_NEVER) + sum(others))

    def _met(self, goals: Sequence[Goal], nature: str) -> dict[str, np.ndarray]:
        """For each stat, by HP EVs and by its own."""
        met = {stat: np.ones((len(_EVS), len(_EVS)), bool) for stat in STAT_IDS}
        for stat, by_sign in map(self._tables.__getitem__, goals):
            met[stat] &= by_sign[_sign(nature, stat)]
        return met

    def _table(self, goal: Goal) -> tuple[str, dict[int, np.ndarray]]:
        stat = {"outspeed": "spe", "substitute": "hp"}.get(goal.kind, "")
        if goal.move:
            user = self._member if goal.kind == "ko" else goal.foe
            stats = ("atk", "spa") if goal.kind == "ko" else ("def", "spd")
            stat = stats[_move(user, goal.move).special]
        natures = {_sign(nature, stat): nature for nature in FACTS["natures"]}
        return stat, {sign: self._tried(goal, nature) for sign, nature in natures.items()}

    def _tried(self, goal: Goal, nature: str) -> np.ndarray:
        sets = [replace(self._member, nature=nature, evs=Stats(*[int(evs)] * 6)) for evs in _EVS]
        ours, terms = [build_of(each).pokemon for each in sets], goal.conditions
        for each in ours:
            boosts = each.boosts
            boosts.attack = boosts.sp_attack = boosts.speed = terms.get("boost", 0)
            boosts.defense = boosts.sp_defense = terms.get("boost", 0)
        hps = np.array([each.max_hp for each in ours])
        if goal.kind == "substitute":
            return np.asarray(hps[:, None] // 4 > 100)
        if goal.kind == "outspeed":
            speed = goal.foe if isinstance(goal.foe, int) else build_of(goal.foe).stats.speed
            return np.array([[each.effective_speed(Weather.NONE) > speed for each in ours]])
        foe = build_of(goal.foe).pokemon
        if goal.kind == "ko":
            move = _move(self._member, goal.move)
            rolls = np.array([_rolls(each, foe, move, terms) for each in ours])
            chance = 1 - _survival(foe, np.array([foe.max_hp]), rolls, terms)
        else:
            rolls = np.array(
                [_rolls(foe, each, _move(goal.foe, goal.move), terms) for each in ours]
            )
            chance = _survival(ours[0], hps, rolls, terms)
        return np.asarray(chance >= terms["chance"])


def _sign(nature: str, stat: str) -> int:
    row = FACTS["natures"][nature]
    return int(row.get("plus") == stat) - int(row.get("minus") == stat)


def _move(member: PokemonSet, name: str) -> Move:
    return build_of(member).moves[move_names(member).index(name)]


def _rolls(user: Pokemon, target: Pokemon, move: Move, terms: dict[str, Any]) -> list[int]:
    is_critical = terms["critical"] and not target.ability.value.endswith("Armor")
    highest = damage(user, target, move, Weather[terms["weather"].upper()], False, is_critical)
    if not highest or not is_rolled(move):
        return [highest] * 16
    return [max(highest * percent // 100, 1) for percent in range(85, 101)]


def _survival(
    target: Pokemon, hps: np.ndarray, rolls: np.ndarray, terms: dict[str, Any]
) -> np.ndarray:
    """The chance, by its full HP and by each 16 rolls. Sand counts after the last hit too."""
    full, layers = hps[:, None, None].astype(np.int16), terms["spikes"] * target.is_grounded()
    left = full - full // (10 - 2 * layers) if layers else full
    is_buffeted = terms["weather"] == "sand" and target.is_hurt_by(Weather.SAND)
    for hit in range(terms["hits"]):
        if hit and target.item.value == "Leftovers":
            left = np.where(left > 0, np.minimum(left + full // 16, full), 0)
        if hit and target.item.value == "Sitrus Berry":
            left = np.where((left > 0) & (2 * left <= full), left + 30, left)
        left = left[..., None] - rolls[None, :, None, :].astype(np.int16)
        left = left.reshape(len(hps), len(rolls), -1) - is_buffeted * (full // 16)
    return np.asarray((left > 0).mean(axis=-1))


def random_case(rng: random.Random) -> tuple[PokemonSet, list[Goal]]:
    """One to five goals, each of which is near to what some spread of the set can do."""
    member = _random_set(rng)
    kinds = rng.choices(["survive", "outspeed", "ko"], [3, 1, 1], k=rng.randint(1, 5))
    kinds.sort(key=["survive", "outspeed", "ko"].index)
    goals = [goal for kind in kinds if (goal := _random_goal(kind, member, rng))]
    return (member, goals) if goals else random_case(rng)


def _random_set(rng: random.Random) -> PokemonSet:
    member = rng.choice(_SETS)
    if member.ability in ("Truant", "Cloud Nine", "Color Change", "Wonder Guard", "Rain Dish"):
        return _random_set(rng)
    if member.item not in _PLAIN_ITEMS or rng.random() < 0.1:
        return replace(member, item="Sitrus Berry")
    return member


def _random_goal(kind: str, member: PokemonSet, rng: random.Random) -> Goal | None:
    like = build_of(replace(member, nature="", evs=Stats(*rng.choices(range(200), k=6))))
    for _ in range(100):
        foe = _random_set(rng)
        terms: dict[str, Any] = {"boost": rng.choice([0, 0, 0, 1])}
        if kind == "outspeed":
            speed = build_of(foe).stats.speed
            if abs(like.stats.speed * (1 + terms["boost"] / 2) / speed - 1) < 0.08:
                return Goal(kind, rng.choice([foe, speed]), "", terms)
            continue
        terms |= {
            "hits": rng.choice([1, 2]),
            "chance": rng.choice([1, 1, 1, 0.9, 0.75, 0.5]),
            "spikes": rng.choice([0, 0, 1, 2, 3]),
            "weather": rng.choice(["none", "none", "sand", "sand", "rain"]),
            "critical": rng.random() < 0.05,
        }
        user = member if kind == "ko" else foe
        name = rng.choice(move_names(user))
        if _is_close(kind, like.pokemon, build_of(foe).pokemon, _move(user, name), terms):
            return Goal(kind, foe, name, terms)
    return None


def _is_close(kind: str, ours: Pokemon, foe: Pokemon, move: Move, terms: dict[str, Any]) -> bool:
    is_odd = move.charges or move.recharges or move.user_boosts.has_drops() or move.name in _ODD
    is_plain = (move.power and not move.power_varies) or move.name == "Seismic Toss"
    if is_odd or not is_plain or move.most_hits > 1 or (move.explodes and terms["hits"] > 1):
        return False
    user, target = (ours, foe) if kind == "ko" else (foe, ours)
    scale = (1 + terms["boost"] / 2) ** (1 if kind == "ko" else -1)
    rolls = np.array([_rolls(user, target, move, terms)]) * scale
    return 0 < float(_survival(target, np.array([target.max_hp]), rolls, terms).item()) < 1


def check(cases: int, seed: int) -> Findings:
    rng, found = random.Random(seed), Findings()
    crucible.spread("Swampert", outspeed=[150])  # So that no case is timed with the imports.
    for number in range(cases):
        member, goals = random_case(rng)
        options: dict[str, Any] = {
            kind: [goal.given for goal in goals if goal.kind == kind]
            for kind in ("survive", "outspeed", "ko")
        }
        started = time.process_time()
        answer = crucible.spread(member, **options).to_dict()
        found.seconds.append(time.process_time() - started)
        lean = build_of(replace(member, evs=Stats(*[0] * 6)))
        if "Substitute" in member.moves and build_of(member).stats.hp >= 404 > lean.stats.hp:
            goals.append(Goal("substitute", None))
        brute = BruteForce(member, goals)
        found.faults += [f"Case {number}: {each}" for each in faults_in(answer, brute, goals)]
        found.counts["impossible"] += not answer["spreads"]
        found.counts["more HP can hurt"] += brute.more_can_hurt(0)
        found.counts["more of another stat can hurt"] += brute.more_can_hurt(1)
    return found


def faults_in(answer: dict[str, Any], brute: BruteForce, goals: Sequence[Goal]) -> Iterator[str]:
    costs, rows = brute.costs(goals), answer["spreads"]
    best = 508 - rows[0]["evs_left"] if rows else None
    if best != min(costs.values(), default=None):
        yield f"it spends {best} EVs, and brute force {min(costs.values(), default=None)}"
    for row in rows:
        if not brute.meets(goals, row["nature"], row["evs"]):
            yield f"its {row['nature']} spread misses a goal"
        if not sum(row["evs"].values()) == 508 - row["evs_left"] == costs.get(row["nature"]):
            yield f"its {row['nature']} spread is not the cheapest of that nature"
    if not rows and not answer["conflicts"]:
        yield "it names no conflict"
    named = {row["text"]: goal for row, goal in zip(answer["goals"], goals, strict=True)}
    for row in answer["conflicts"]:
        group = [named[text] for text in (row["goal"], *row["conflicts_with"])]
        if brute.costs(group):
            yield "the goals of a conflict can all be met"
        if not all(brute.costs([each for each in group if each is not one]) for one in group):
            yield "a conflict names a goal that is no part of it"
        if not brute.meets(group[1:], row["nearest"]["nature"], row["nearest"]["evs"]):
            yield "a nearest spread misses one of the other goals"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    book, found = Logbook(arguments.seed), check(arguments.cases, arguments.seed)
    for fault in found.faults[:20]:
        book.add(fault)
    median, worst = float(np.median(found.seconds)), max(found.seconds)
    book.add(f"The slowest was case {found.seconds.index(worst)}. Cases: {dict(found.counts)}.")
    book.table("Cases", "Impossible ones", "Wrong answers", "Median CPU time", "Slowest")
    counts = arguments.cases, found.counts["impossible"], len(found.faults)
    book.row(*counts, f"{median:.2f} s", f"{worst:.2f} s")
    raise SystemExit(bool(found.faults))


if __name__ == "__main__":
    main()
