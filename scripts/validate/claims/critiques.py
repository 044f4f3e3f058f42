"""The Claims of a critique, and those of a design, which explains its members in the same way.

A Claim is false if one of its facts is, if a fact is about a set that nobody has, if a figure is
put beside the wrong name, or if the sentence does not follow by the rule for its kind.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from crucible.dex.conditions import Weather
from crucible.dex.facts import FACTS as DEX
from crucible.dex.stats import MOST_EVS, STAT_IDS
from crucible.dex.team import PokemonSet
from crucible.dex.types import TYPES
from crucible.engine.build import build_of
from crucible.sets.edits import move_names
from scripts.validate.claims.checks import Checks, Json
from scripts.validate.claims.critique_fix_rules import FIX_RULES
from scripts.validate.claims.critique_rules import RULES
from scripts.validate.claims.critique_scope import Said, members_in, said_in
from scripts.validate.claims.facts import damage_range
from scripts.validate.claims.scenes import member_of, scene

_RULES = RULES | FIX_RULES
_HARMS = ("type", "foe", "residual")
_NO_DAMAGE_OF_THEIR_OWN = ("Counter", "Mirror Coat", "Bide")
_FEEBLEST_ATTACK = 20  # Power. Rapid Spin is not what a stat is trained for.
_SPAN = r"\d+(?:-\d+)?%"


def fault_in_trait(fact: Json, _: Json) -> str:
    value = _trait(fact["paste"], *fact["trait"].partition(":")[::2])
    return "" if value == fact["value"] else f"its {fact['trait']} is {value}"


def _trait(paste: str, name: str, of: str) -> object:
    member = member_of(paste)
    build, nature = build_of(member), DEX["natures"].get(member.nature, {})
    pokemon, is_steel = build.pokemon, build.pokemon.has_type(TYPES["Steel"])
    strong = [move for move in build.moves if move.power > _FEEBLEST_ATTACK or move.power_varies]
    steady = [each for each in build.moves if each.is_attack and each.priority >= 0]
    steady = [each for each in steady if each.name != "Beat Up"]
    values: dict[str, Callable[[], object]] = {
        "members": lambda: len(members_in(paste)),
        "moves": lambda: len(member.moves),
        "item": lambda: member.item,
        "type": lambda: pokemon.has_type(TYPES[of]),
        "stat": lambda: build.stats[STAT_IDS.index(of)],
        "evs": lambda: member.evs[STAT_IDS.index(of)],
        "unspent": lambda: MOST_EVS - sum(member.evs),
        "nature": lambda: nature.get("plus" if of == "raises" else "minus", ""),
        "uses": lambda: any(move.special == (of == "spa") for move in strong),
        "power": lambda: next(int(move.power) for move in build.moves if move.name == of),
        "steady_attacks": lambda: sum(not (move.explodes or move.charges) for move in steady),
        "trapped_by": lambda: pokemon.is_grounded() if of == "Arena Trap" else is_steel,
        "hurt_by": lambda: (
            pokemon.is_hurt_by(Weather.SAND) if of == "sand" else pokemon.is_grounded()
        ),
    }
    return values[name]()


def fault_in_tallied(fact: Json, result: Json) -> str:
    [table] = (row[fact["table"]] for row in result["evidence"] if row["team"] == result["team"])
    rows = [dict(zip(table, values, strict=True)) for values in zip(*table.values(), strict=True)]
    meant = [row for row in rows if all(row[key] in fact["where"][key] for key in fact["where"])]
    count, total = (sum(row[fact["column"]] for row in each) for each in (meant, rows))
    is_right = (count, total) == (fact["count"], fact["total"])
    return "" if is_right else f"the evidence has {count} of {total}"


def fault_in_claim(claim: Json, result: Json) -> str:
    said = said_in(result, claim)
    if claim["kind"] not in _RULES:
        return f"nothing checks a Claim of kind {claim['kind']}"
    for faults in (_strangers, _misplaced_figures, _harder_attacks):
        if fault := next(faults(said), ""):
            return fault
    return "" if _RULES[claim["kind"]](said) else "it does not follow from its facts"


def _strangers(said: Said) -> Iterator[str]:
    """A "growth" Claim also speaks of what the set could be."""
    known = {replace(each, nickname="") for each in (*said.team, *said.fixed, *said.foes)}
    for fact in said.facts if said.kind != "growth" else ():
        sides = [fact[side] for side in ("attacker", "defender") if side in fact]
        for member in (member_of(each["paste"]) for each in (fact, *sides) if "paste" in each):
            is_traced = any(replace(member, ability="Trace", nickname="") == own for own in known)
            if replace(member, nickname="") not in known and not is_traced:
                yield f"no Team here has that {member.species}"


def _misplaced_figures(said: Said) -> Iterator[str]:
    """As in "Zapdos (Rock Slide 82-97%)", "Rock Slide 82-97%" and "82-97% to Zapdos"."""
    names = {member.species for member in (*said.team, *said.fixed, *said.foes)}
    moves = {
        move for member in (*said.team, *said.fixed, *said.foes) for move in move_names(member)
    }
    pairs = [
        (name, span)
        for name in names
        for within in re.findall(rf"{re.escape(name)} \(([^()]*)\)", said.text)
        for span in re.findall(r"\d+-\d+%", within)
    ]
    for name in names:
        pairs += [
            (name, span) for span in re.findall(rf"({_SPAN}) to {re.escape(name)}", said.text)
        ]
    for name, span in pairs:
        if not any(hit.span == span and name in hit.species for hit in said.hits):
            yield f"no fact gives {span} with {name}"
    for move in moves:
        taken = rf"({_SPAN}) from (?:its |unboosted )?{move}\b"
        pattern = rf"(?<!Hidden Power )\b{move} (?:does )?({_SPAN})|{taken}"
        for span in map("".join, re.findall(pattern, said.text)):
            if not any((hit.move, hit.span) == (move, span) for hit in said.hits):
                yield f"no fact gives {span} for {move}"


def _harder_attacks(said: Said) -> Iterator[str]:
    """A hardest hit must own up to each attack that was left out of it, and does more."""
    for fact in said.of("hardest_hit"):
        attacker = member_of(fact["attacker"]["paste"])
        attacks = zip(move_names(attacker), scene(fact).p1.active.listed, strict=True)
        passed_over = (*fact["among"], *fact["aside"], *_NO_DAMAGE_OF_THEIR_OWN)
        for name in (name for name, move in attacks if move.is_attack and name not in passed_over):
            if damage_range(fact, name)[1] > fact["high"]:
                yield f"{name} does more than {fact['move']}"


def faults_in_critique(result: Json) -> Iterator[str]:
    """What no one Claim says: where the fixes are filed, and that they differ."""
    for fix in (fix for fix in result["fixes"] if fix["verdict"] == "better"):
        weakness = result["weaknesses"][fix["weakness"]]
        helped = [
            (row["kind"], row["against"]) for row in fix["helps_against"] if row["ci_low"] > 0
        ]
        if weakness["kind"] in _HARMS and (weakness["kind"], weakness["part"]) not in helped:
            yield f"{fix['team']} is under “{weakness['title']}”, and is not measured to help there"
    pastes = {fix["paste"] for fix in result["fixes"]}
    if len({_unordered(members_in(paste)) for paste in pastes}) < len(pastes):
        yield "two fixes differ only in the order of their moves or members"


def _unordered(members: tuple[PokemonSet, ...]) -> object:
    sets = frozenset(replace(each, moves=tuple(sorted(each.moves))) for each in members)
    return members[0].species, sets


def _reasoned(result: Json) -> Iterator[bool]:
    """For each change that gained, and so is called a fix."""
    for fix in result["fixes"]:
        if fix["verdict"] == "better":
            yield any(each["facts"] for each in fix["reasons"])


def _members_reasoned(result: Json) -> Iterator[bool]:
    return (bool(role["reasons"]) for team in result["teams"] for role in team["roles"])


_FACTS = {"trait": fault_in_trait, "tallied": fault_in_tallied}
CRITIQUES = Checks(_FACTS, fault_in_claim, _reasoned, faults_in_critique)
DESIGNS = Checks(_FACTS, fault_in_claim, _members_reasoned)
