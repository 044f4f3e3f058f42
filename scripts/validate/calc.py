"""Check the calculator against the engine, on random sets in random conditions.

Each roll must be the engine's own. Each KO chance must agree with playing the turns out, with the
luck that the calculator leaves out taken away: no move misses, and none has a side effect.
"""

import argparse
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count, pairwise

from crucible.calculator.damage import DELAYED, RETALIATIONS, name_of, strike_counts, strike_rolls
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built
from crucible.calculator.knockouts import MOST_HITS, copy_of, is_used_once
from crucible.calculator.lines import line
from crucible.dex.abilities import ABILITIES, Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import ITEMS, Item
from crucible.dex.moves import ALL_MOVES, Move
from crucible.dex.species import SPECIES
from crucible.dex.stats import STAT_IDS
from crucible.dex.team import PokemonSet
from crucible.dex.view import Ask
from crucible.engine.cues import Cue
from crucible.engine.dice import Dice
from crucible.engine.effect import effect_of
from crucible.engine.state import Battle, Plan
from crucible.engine.turn import PASS, advance, commit
from crucible.engine.using import Reason, use_move
from crucible.sets.library import FITTED
from scripts.common.logbook import Logbook

PLAYOUTS = 24  # Of a case whose outcome is in doubt. One that is certain gets two.

_ATTACKS = [move.name for move in ALL_MOVES if move.is_attack and move.name not in RETALIATIONS]
_ABILITIES = [each.value for each in ABILITIES.values() if each is not Ability.SHED_SKIN]
_ITEMS = [each.value for each in ITEMS.values() if each not in (Item.FOCUS_BAND, Item.STARF_BERRY)]
_TELLING_ITEMS = ["Sitrus Berry", "Ganlon Berry", "Apicot Berry", "Figy Berry", "White Herb"]
_SPECIES = sorted({each.name for each in SPECIES.values()})
_LEFT_TO_CHANCE = ("Magnitude", "Present", "Psywave")
_HINDRANCES = {Cue.PARALYSED, Cue.CONFUSED, Cue.INFATUATED}
_AMPLE_HP = 5000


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
        if not fault and _can_be_played(encounter, move):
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


def _without_luck(battle: Battle) -> Battle:
    for side in battle.sides:
        side.safeguard = side.mist = 5
    volatiles = battle.p1.volatiles
    volatiles.lock_on_turns, volatiles.locked_on_to, volatiles.stockpile = 2, 0, 3
    return battle


def _fault_in_rolls(encounter: Encounter, move: Move, rng: random.Random) -> str:
    for strike in range(max(strike_counts(encounter.user, move))):
        ours = strike_rolls(encounter.user, encounter.target, move, encounter.critical, strike)
        engines = sorted(_engines_rolls(encounter, move, strike, rng))
        if move.name == "False Swipe":
            engines = [min(amount, encounter.target.hp - 1) for amount in engines]
        if not ({*engines} <= {*ours} if move.name in _LEFT_TO_CHANCE else engines == [*ours]):
            return f"the engine rolls {engines} for {name_of(move)}"
    return ""


def _engines_rolls(
    encounter: Encounter, move: Move, strike: int, rng: random.Random
) -> Iterator[int]:
    """With the dice loaded for each roll in turn."""
    start, effect = _without_luck(copy_of(encounter.battle)), effect_of(move)
    battle = copy_of(start)
    user, target = battle.p1.active, battle.p2.active
    battle.dice.state = _loaded_dice(None, 0)  # Present does not heal on these.
    if move.charges:
        user.volatiles.charged, user.volatiles.locked = True, move
    if not use_move(user, move, Reason.BORROWED) and move.name not in DELAYED:
        yield from [0] * 16
        return
    for roll in range(16):
        battle.copy_from(start)
        if move.name in DELAYED:
            battle.dice.state = _loaded_dice(None, roll)
            effect.can_start(user, target, move)
            yield target.side.doom_damage
            continue
        battle.dice.state = rng.getrandbits(64)
        used = effect.adapt(user, move)
        effect.count_hits(user, used)
        if used.power or move.name != "Present":
            battle.dice.state = _loaded_dice(encounter.critical, roll)
            yield effect.damage(user, target, used, strike)


@cache
def _loaded_dice(critical: bool | None, roll: int) -> int:
    """A state that gives that critical hit and then that roll; or with None, the roll at once."""
    dice = Dice(0)
    for state in count():
        dice.state = state
        is_as_wanted = critical is None or dice.below(16) == (0 if critical else 15)
        if is_as_wanted and dice.below(16) == 15 - roll:
            return state
    raise AssertionError


def _can_be_played(encounter: Encounter, move: Move) -> bool:
    """Not what binds, strikes on another turn, or may KO its own user."""
    user, target = encounter.user, encounter.target
    return not (
        move.binds
        or move.name in DELAYED
        or target.side.plan is Plan.SWITCH
        or (move.charges and user.ability is Ability.TRUANT)
        or (move.contact and target.ability is Ability.ROUGH_SKIN)
        or (move.drains and target.ability is Ability.LIQUID_OOZE)
        or not encounter.damage(move).high
    )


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
    table = _Table(encounter, move, rng)
    seen = Counter(table.moment_of_fainting(moments) for _ in range(playouts))
    findings.played += 1
    findings.playouts += playouts
    if variance > 0.05:  # With less, a z-score is far from normal.
        total = sum(moment * times for moment, times in seen.items())
        findings.scores.append((total - playouts * mean) / math.sqrt(playouts * variance))
    impossible = [moment for moment in seen if odds[moment] < 1e-12]
    return f"it fainted at moments {dict(seen)}, against odds of {odds}" if impossible else ""


class _Table:
    """Plays whole turns on the engine, in which the target does nothing."""

    def __init__(self, encounter: Encounter, move: Move, rng: random.Random) -> None:
        self._start, self._move, self._rng = copy_of(encounter.battle), move, rng
        self._start.turn, self._start.turn_cap = 1, 100
        self._start.p1.ask = self._start.p2.ask = Ask.TURN
        self._battle, self._saved = copy_of(self._start), copy_of(self._start)
        is_armoured = encounter.target.ability in (Ability.BATTLE_ARMOR, Ability.SHELL_ARMOR)
        can_be_critical = not is_armoured and self._is_ever_critical()
        self._critical = encounter.critical and can_be_critical

    def moment_of_fainting(self, moments: int) -> int:
        battle, moment = self._battle, 0
        battle.copy_from(self._start)
        user, target = battle.p1.active, battle.p2.active
        while True:
            has_hit = self._attack()
            if has_hit and not target.hp:
                return moment
            if moments == 1 and has_hit:
                return 1
            user.hp, user.status = _AMPLE_HP, Status.NONE
            while advance(battle):
                pass
            if has_hit:
                moment += 2
            elif not moment:  # It charged, and the count starts at its first hit.
                target.copy_from(self._start.p2.active)
                continue
            if not target.hp:
                return moment - 1 if has_hit else moment
            if moment == moments:
                return moment

    def _attack(self) -> bool:
        """Plays the move again until it has the luck that was asked for. True if it hit."""
        battle, move, start = self._battle, self._move, self._start
        user, target = battle.p1.active, battle.p2.active
        was = start.p1.active
        user.hp, user.status = _AMPLE_HP if move.recoil_divisor else was.hp, was.status
        user.item = user.item if was.item is Item.WHITE_HERB else was.item
        if move.secondary.user_boosts.total():
            user.boosts.copy_from(was.boosts)
        battle.p2.reflect, battle.p2.light_screen = start.p2.reflect, start.p2.light_screen
        user.volatiles.focus_energy = self._critical
        self._saved.copy_from(_without_luck(battle))
        while True:
            battle.cues, battle.dice.state = [], self._rng.getrandbits(64)
            commit(battle, 0, PASS)
            advance(battle)
            cues = {cue for _, cue, _ in battle.cues}
            has_hit = Cue.LANDED in cues
            has_healed = move.name == "Present" and target.hp >= self._saved.p2.active.hp
            is_off = has_hit and (has_healed or (Cue.CRITICAL in cues) != self._critical)
            if not is_off and not cues & _HINDRANCES:
                return has_hit or (Cue.USED in cues and not move.charges)
            battle.copy_from(self._saved)

    def _is_ever_critical(self) -> bool:
        move = self._move
        return bool(move.power or move.power_varies) or move.name in (
            "Magnitude",
            "Present",
            "Spit Up",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    book, found = Logbook(arguments.seed), check(arguments.cases, arguments.seed)
    for fault in found.faults[:20]:
        book.add(fault)
    book.add(
        f"{len(found.faults):,} faults in {found.cases:,} cases, of which {found.played:,} were "
        f"played out, {found.playouts:,} times in all. In {len(found.scores):,} that were in "
        f"doubt, the bias is {found.bias:+.2f} standard errors, and the scatter "
        f"{found.scatter:.3f}.",
        faults=len(found.faults),
        bias=found.bias,
        scatter=found.scatter,
    )
    raise SystemExit(1 if found.faults or abs(found.bias) > 4 else 0)


if __name__ == "__main__":
    main()
