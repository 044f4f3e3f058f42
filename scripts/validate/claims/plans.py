"""A preparation's plans: whether each Claim follows from its facts, and its tables are right.

A plan says who stops whom. The thresholds that it promises are written out again in the rules, from
docs/scouting.md, so that a change to the code that wrote it cannot move them.
"""

import re
from collections.abc import Iterator

from scripts.validate.claims.checks import Checks, Json
from scripts.validate.claims.critiques import fault_in_trait
from scripts.validate.claims.plan_answer_rules import ANSWER_RULES
from scripts.validate.claims.plan_foe_rules import FOE_RULES
from scripts.validate.claims.plan_scope import (
    ENTRIES,
    Said,
    amount_of,
    by_species,
    is_like,
    is_softened,
    our_paste,
)
from scripts.validate.claims.plan_tables import faults_in_tables
from scripts.validate.claims.scenes import member_of

_RULES = FOE_RULES | ANSWER_RULES
_WHOLE_NUMBER = re.compile(r"(?<![-+.\w])\d+(?![-.\d]*[%\w])")  # Only a Speed is one.


def fault_in_claim(claim: Json, result: Json) -> str:
    plan = next(p for p in result["plans"] if any(each is claim for each in p["claims"]))
    said = Said(claim, plan, by_species(our_paste(plan, result)))
    if claim["kind"] not in _RULES:
        return f"nothing checks a Claim of kind {claim['kind']}"
    checks = _RULES[claim["kind"]], _general_faults, _faults_in_intimidate
    return "; ".join(filter(None, (next(check(said), "") for check in checks)))


def reasoned(result: Json) -> Iterator[bool]:
    """For each answer that a plan gives, and for each of their Pokémon."""
    for plan in result["plans"]:
        claims = [each for each in plan.get("claims", []) if each["facts"]]
        for key in ("win_condition", "must_fall", "preserve", "threat"):
            own = (each for each in claims if each["kind"] == key.replace("_", " "))
            if plan[key]:
                yield any(plan[key] in each["about"].values() for each in own)
        advised = {c["about"]["foe"] for c in claims if c["kind"] in (*ENTRIES, "unanswered")}
        yield from (row["species"] in advised for row in plan.get("foes", []))


def _general_faults(said: Said) -> Iterator[str]:
    """Its sets are the plan's, and it shows no Pokémon, move or Speed that its facts lack."""
    theirs = [row["paste"] for foe in said.foes.values() for row in (foe, *foe["moves"])]
    sets = [*said.ours.values(), *map(member_of, theirs)]
    pastes, moves, speeds = set[str](), set[str](), set[int]()
    for fact in said.claim["facts"]:
        pastes |= {each["paste"] for each in _standings(fact)}
        moves |= {fact.get("move", ""), *fact.get("moves", []), *fact.get("foes_moves", [])}
        moves |= {fact.get("name", ""), "Rapid Spin" if fact.get("trait") == "type:Ghost" else ""}
        speeds |= {fact.get("speed", 0), fact.get("other_speed", 0)}
    for paste in pastes:
        if not any(is_like(member_of(paste), each) for each in sets):
            yield f"that {member_of(paste).species} is on neither Team"
    species = {member_of(paste).species for paste in pastes}
    for name in {*said.ours, *said.foes} - species:
        if re.search(rf"\b{re.escape(name)}\b", said.text) and said.claim["kind"] != "opening":
            yield f"no fact is about {name}"
    known = {row["move"] for row in said.plan["damage"]}
    for name in known - moves:
        if re.search(rf"\b{re.escape(name)}\b(?! [A-Z])", said.text):
            yield f"no fact is about {name}"
    for number in {*map(int, _WHOLE_NUMBER.findall(said.text))} - speeds:
        yield f"no fact gives {number}"


def _faults_in_intimidate(said: Said) -> Iterator[str]:
    """A figure that it lessens says so, and no other does."""
    softened = [hit for hit in said.facts("hit", "hardest_hit", "knockout") if is_softened(hit)]
    if "Intimidate" in said.text and not softened:
        yield "Intimidate changes none of its figures"
    for sentence in said.text.split(". "):
        for hit in softened:
            at = rf"(?<![-\d]){amount_of(hit)}"
            is_shown = hit["move"] in sentence and re.search(at, sentence)
            if is_shown and not re.search(rf"^After Intimidate|{at}[^%]* Intimidate", sentence):
                yield f"{amount_of(hit)} is after Intimidate"


def _standings(fact: Json) -> list[Json]:
    return [fact] if "paste" in fact else [fact["attacker"], fact["defender"]]


PLANS = Checks(
    facts={"trait": fault_in_trait}, claim=fault_in_claim, reasoned=reasoned, whole=faults_in_tables
)
