"""Check the calculator against the engine, on random sets in random conditions.

Each roll must be the engine's own. Each KO chance must agree with playing the turns out, with the
luck that the calculator leaves out taken away: no move misses, and none has a side effect.
"""

import argparse
import math
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

from crucible.calculator.damage import RETALIATIONS, name_of, strike_counts, strike_rolls
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built
from crucible.calculator.knockouts import MOST_HITS, is_used_once
from crucible.calculator.lines import line
from crucible.dex.abilities import ABILITIES, Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import ITEMS, Item
from crucible.dex.moves import ALL_MOVES, Move
from crucible.dex.species import SPECIES
from crucible.dex.stats import STAT_IDS
from crucible.dex.team import PokemonSet
from crucible.sets.library import FITTED
from scripts.common import referee
from scripts.common.logbook import Logbook

PLAYOUTS = 24  # Of a case whose outcome is in doubt. One that is certain gets two.

_ATTACKS = [move.name for move in ALL_MOVES if move.is_attack and move.name not in RETALIATIONS]
_ABILITIES = [each.value for each in ABILITIES.values() if each is not Ability.SHED_SKIN]
_ITEMS = [each.value for each in ITEMS.values() if each not in (Item.FOCUS_BAND, Item.STARF_BERRY)]
_TELLING_ITEMS = ["Sitrus Berry", "Ganlon Berry", "Apicot Berry", "Figy Berry", "White Herb"]
_SPECIES = sorted({each.name for each in SPECIES.values()})


@dataclass
class Findings:
    cases: int = 0
    played: int = 0  # Cases.
    playouts: int = 0
    faults: list[str] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)  # A z-score for each case in doubt.

    @property
    def bias(self) -> float:
        """In standard errors: near 0 if KOs come neither sooner nor later than is said."""
        return sum(self.scores) / math.sqrt(len(self.scores))

    @property
    def scatter(self) -> float:
        """Near 1 if the playouts stray from the chances by luck alone."""
        return sum(score**2 for score in self.scores) / len(self.scores)


def check(cases: int, seed: int) -> Findings:
    rng, findings = random.Random(seed), Findings(cases)
    for _ in range(cases):
        encounter, move = random_case(rng)
        fault = _fault_in_rolls(encounter, move, rng)
        if (
            not fault
            and referee.can_be_played(encounter.battle, move)
            and encounter.damage(move).high
        ):
            fault = _fault_in_chances(encounter, move, rng, findings)
        if fault:
            findings.faults.append(f"{line(encounter, move, encounter.ko_chances(move))}: {fault}")
    return findings


def random_case(rng: random.Random) -> tuple[Encounter, Move]:
    """Half use a move of the set, and half any attack of Gen 3."""
    user, target = _random_set(rng), _random_set(rng)
    own = [name for name in user.moves if name in _ATTACKS or name.startswith("Hidden Power")]
    user = replace(user, moves=(rng.choice(own if own and rng.random() < 0.5 else _ATTACKS),))
    move = built(user).moves[0]
    if move.most_hits > 1 or move.name == "Beat Up":  # So that no strike is critical by chance.
        target = replace(target, ability="Shell Armor")
    attacker = _random_fighter(user, rng, ["brn", "par", "psn", "tox"])
    attacker = replace(attacker, teammates=tuple(_random_set(rng) for _ in range(rng.randrange(3))))
    defender = replace(
        _random_fighter(target, rng, ["brn", "par", "psn", "tox", "tox", "slp", "frz"]),
        spikes=rng.choice([0, 0, 0, 1, 2, 3]),
        reflect=rng.random() < 0.2,
        light_screen=rng.random() < 0.2,
        is_switching=move.name == "Pursuit" and rng.random() < 0.5,
    )
    weather = rng.choice([Weather.NONE, Weather.SAND, *Weather])
    encounter = Encounter(attacker, defender, weather, critical=rng.random() < 0.1)
    return (encounter, move) if encounter.target.hp else random_case(rng)


@cache
def _library() -> list[PokemonSet]:
    return [each.member for sets in FITTED.sets.values() for each in sets]


def _random_set(rng: random.Random) -> PokemonSet:
    member = rng.choice(_library())
    if rng.random() < 0.2:
        member = replace(member, species=rng.choice(_SPECIES), level=rng.choice([100, 100, 50, 77]))
    if rng.random() < 0.3 or member.ability == "Shed Skin":
        member = replace(member, ability=rng.choice(_ABILITIES))
    if rng.random() < 0.3 or member.item not in _ITEMS:
        member = replace(member, item=rng.choice(rng.choice([_ITEMS, _TELLING_ITEMS])))
    return member


def _random_fighter(member: PokemonSet, rng: random.Random, statuses: list[str]) -> Fighter:
    pokemon, status = built(member).pokemon, Status(rng.choice(statuses))
    return Fighter(
        member,
        boosts={stat: rng.randint(-3, 3) for stat in STAT_IDS[1:] if rng.random() < 0.2},
        status=status if rng.random() < 0.3 and not pokemon.is_immune_to(status) else Status.NONE,
        hp=rng.randint(1, pokemon.max_hp) if rng.random() < 0.3 else None,
        is_intimidated=rng.random() < 0.1,
    )


def _fault_in_rolls(encounter: Encounter, move: Move, rng: random.Random) -> str:
    for strike in range(max(strike_counts(encounter.user, move))):
        ours = strike_rolls(encounter.user, encounter.target, move, encounter.critical, strike)
        engines = sorted(referee.rolls(encounter.battle, move, encounter.critical, strike, rng))
        if move.name == "False Swipe":
            engines = [min(amount, encounter.target.hp - 1) for amount in engines]
        if not (
            {*engines} <= {*ours} if move.name in referee.LEFT_TO_CHANCE else engines == [*ours]
        ):
            return f"the engine rolls {engines} for {name_of(move)}"
    return ""


def _fault_in_chances(
    encounter: Encounter, move: Move, rng: random.Random, findings: Findings
) -> str:
    """The moments are the first hit, the end of its turn, the second hit, and so on."""
    chances = encounter.ko_chances(move)
    by_moment = [chance for pair in zip(*chances, strict=True) for chance in pair]
    moments = 1 if is_used_once(encounter.battle, move) else 2 * MOST_HITS
    odds = [later - sooner for sooner, later in pairwise([0.0, *by_moment[:moments], 1.0])]
    mean = sum(moment * chance for moment, chance in enumerate(odds))
    variance = sum((moment - mean) ** 2 * chance for moment, chance in enumerate(odds))
    playouts = PLAYOUTS if variance > 1e-9 else 2
    table = referee.Playouts(encounter.battle, move, encounter.critical, rng)
    seen = Counter(table.moment_of_fainting(moments) for _ in range(playouts))
    findings.played += 1
    findings.playouts += playouts
    if variance > 0.05:  # With less, a z-score is far from normal.
        total = sum(moment * times for moment, times in seen.items())
        findings.scores.append((total - playouts * mean) / math.sqrt(playouts * variance))
    impossible = [moment for moment in seen if odds[moment] < 1e-12]
    return f"it fainted at moments {dict(seen)}, against odds of {odds}" if impossible else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    book, found = Logbook(arguments.seed), check(arguments.cases, arguments.seed)
    for fault in found.faults[:20]:
        book.add(fault)
    book.table(f"In {found.cases:,} random cases", "Result")
    book.row("Rolls unlike the engine's, and KOs that were called impossible", len(found.faults))
    book.row(
        f"KO chances, against {found.playouts:,} playouts on the engine",
        f"A bias of {found.bias:+.2f} standard errors, and {found.scatter:.2f} times the scatter "
        "that luck gives",
    )
    raise SystemExit(1 if found.faults or abs(found.bias) > 4 else 0)


if __name__ == "__main__":
    main()
