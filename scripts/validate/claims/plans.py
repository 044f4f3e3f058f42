"""A preparation's plans: whether each Claim follows from its facts, and its tables are right.

A plan says who stops whom. The thresholds that it promises are written out here again, from
docs/scouting.md, so that a change to the code that wrote it cannot move them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from crucible.dex.moves import move_of
from crucible.dex.team import PokemonSet
from crucible.engine.build import build_of
from crucible.teams import read
from scripts.validate.claims.checks import Checks, Json
from scripts.validate.claims.facts import damage_range, span_of, status_given
from scripts.validate.claims.scenes import member_of, scene

_EXPECTED = 0.5  # The chance of a move, from which a plan must allow for it.
_HOLDS = ("wins", "walls", "phazes")
_BLASTS = ("Explosion", "Self-Destruct")
_NO_DAMAGE_OF_THEIR_OWN = ("Counter", "Mirror Coat", "Bide")
_ENTRIES = ("switch in", "risky switch", "pivot", "check")
_WHOLE_NUMBER = re.compile(r"(?<![-+.\w])\d+(?![-.\d]*[%\w])")  # Only a Speed is one.


@dataclass(frozen=True)
class _Said:
    """One Claim, in its plan."""

    claim: Json
    plan: Json
    ours: dict[str, PokemonSet]

    @property
    def text(self) -> str:
        return str(self.claim["text"])

    @property
    def member(self) -> str:
        return str(self.claim["about"].get("member", ""))

    @cached_property
    def foes(self) -> dict[str, Json]:
        return {row["species"]: row for row in self.plan["foes"]}

    @property
    def foe(self) -> Json:
        return self.foes[self.claim["about"]["foe"]]

    def facts(self, *kinds: str) -> list[Json]:
        return [fact for fact in self.claim["facts"] if fact["kind"] in kinds]

    def is_ours(self, standing: Json) -> bool:
        return any(_is_like(member_of(standing["paste"]), each) for each in self.ours.values())

    def others(self, *kinds: str) -> list[Json]:
        """The plan's Claims of those kinds about the same foe."""
        same = (c for c in self.plan["claims"] if c["about"].get("foe") == self.foe["species"])
        return [each for each in same if each["kind"] in kinds]


def fault_in_claim(claim: Json, result: Json) -> str:
    plan = next(p for p in result["plans"] if any(each is claim for each in p["claims"]))
    said = _Said(claim, plan, _members(_paste_of(plan, result)))
    if claim["kind"] not in _FOLLOWS:
        return f"nothing checks a Claim of kind {claim['kind']}"
    return next(_general_faults(said), "") or next(_FOLLOWS[claim["kind"]](said), "")


def faults_in_tables(result: Json) -> Iterator[str]:
    leads = {row["team"]: row["lead"] for row in result["choices"]}
    for plan in result["plans"]:
        ours = _members(_paste_of(plan, result))
        if not plan["lead"] == leads[plan["team"]] == next(iter(ours)):
            yield f"{plan['team']} has more than one lead"
        foes = {row["species"]: row for row in plan.get("foes", [])}
        for row in plan.get("damage", []):
            yield from _faults_in_damage(row, _sets(_paste_of(plan, result)), foes[row["foe"]])
        for row in plan.get("speeds", []):
            name = row["pokemon"]
            member = ours[name] if row["is_yours"] else member_of(foes[name]["paste"])
            if row["speed"] != build_of(member).stats.speed * (2 + row["boost"]) // 2:
                yield f"{name}'s Speed is not {row['speed']}"


def reasoned(result: Json) -> Iterator[bool]:
    """For each answer that a plan gives, and for each of their Pokémon."""
    for plan in result["plans"]:
        claims = [each for each in plan.get("claims", []) if each["facts"]]
        for key in ("win_condition", "must_fall", "preserve", "threat"):
            own = (each for each in claims if each["kind"] == key.replace("_", " "))
            if plan[key]:
                yield any(plan[key] in each["about"].values() for each in own)
        advised = {c["about"]["foe"] for c in claims if c["kind"] in (*_ENTRIES, "unanswered")}
        yield from (row["species"] in advised for row in plan.get("foes", []))


def _general_faults(said: _Said) -> Iterator[str]:
    """Its sets are the plan's, and it shows no Pokémon, move or Speed that its facts lack."""
    theirs = [row["paste"] for foe in said.foes.values() for row in (foe, *foe["moves"])]
    sets = [*said.ours.values(), *map(member_of, theirs)]
    pastes, moves, speeds = set[str](), set[str](), set[int]()
    for fact in said.claim["facts"]:
        pastes |= {each["paste"] for each in _standings(fact)}
        moves |= {fact.get("move", ""), *fact.get("moves", []), *fact.get("foes_moves", [])}
        speeds |= {fact.get("speed", 0), fact.get("other_speed", 0)}
    for paste in pastes:
        if not any(_is_like(member_of(paste), each) for each in sets):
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


def _entry(said: _Said) -> Iterator[str]:
    kind, foe = said.claim["kind"], said.foe
    hits = {fact["move"]: fact for fact in said.facts("hit")}
    for row in foe["moves"]:
        yield from _faults_on_the_way_in(said, row, hits)
    expected = [hits[row["move"]] for row in _expected(foe) if row["move"] in hits]
    for hit in (each for each in expected if each["move"] not in _BLASTS and kind != "check"):
        if (hit["high"] / hit["max_hp"] if kind == "switch in" else _mean(hit)) >= 1 / 2:
            yield f"{hit['move']} takes half its HP or more on the way in"
    if any(each["about"]["member"] == said.member for each in said.others("trapped")):
        yield "it is trapped and KOed"
    duel, *boosted = said.facts("duel")
    if _species(duel["defender"]) != said.member or _species(duel["attacker"]) != foe["species"]:
        yield "the duel is between others"
    if kind != "pivot":
        yield from _faults_in_deed(said, duel)
    if ("but loses" in said.text) != any(each["outcome"] == "loses" for each in boosted):
        yield "the boosted duel says otherwise"


def _faults_on_the_way_in(said: _Said, row: Json, hits: dict[str, Json]) -> Iterator[str]:
    name, move = row["move"], move_of(member_of(row["paste"]), row["move"])
    if move.is_attack and name not in _NO_DAMAGE_OF_THEIR_OWN:
        if name not in hits or _species(hits[name]["defender"]) != said.member:
            yield f"it does not give the damage from {name}"
        elif not re.search(rf"{_amount(hits[name])} from [^%.]*{re.escape(name)}", said.text):
            yield f"{name} does {_amount(hits[name])}"
    elif move.status.value and row["chance"] >= _EXPECTED and f"{name} " not in said.text:
        duel = said.facts("duel")[0]
        if status_given(duel | {"attacker": duel["attacker"] | {"paste": row["paste"]}}, name):
            yield f"it does not warn of {name}"


def _faults_in_deed(said: _Said, duel: Json) -> Iterator[str]:
    words = {"wins": "wins with", "walls": "walls", "phazes": "forces"}.get(duel["outcome"])
    if words is None or words not in said.text:
        yield f"one on one, its outcome is {duel['outcome']}"


def _unanswered(said: _Said) -> Iterator[str]:
    failed = {_species(d["defender"]) for d in said.facts("duel") if d["outcome"] not in _HOLDS}
    for name in said.ours.keys() - failed:
        yield f"{name} may stop it"


def _read(said: _Said) -> Iterator[str]:
    for hit in said.facts("hit"):
        if 3 * hit["high"] > hit["max_hp"]:
            yield f"{hit['move']} does over a third"


def _opening(said: _Said) -> Iterator[str]:
    if said.member != said.plan["lead"]:
        yield f"the lead is {said.plan['lead']}"
    for fact in said.facts("outspeeds"):
        if said.text.startswith("Your") != _is_faster_ours(said, fact):
            yield "the other is the faster"
    if ("loses" in said.text) != any(each["outcome"] == "loses" for each in said.facts("duel")):
        yield "the duel says otherwise"
    entries = [each["about"]["member"] for each in said.others(*_ENTRIES[:-1])]
    for name in re.findall(r"go to (.+)\.$", said.text):
        if name not in entries:
            yield f"{name} does not switch in"


def _is_faster_ours(said: _Said, fact: Json) -> bool:
    return said.is_ours(fact["attacker"]) and _species(fact["attacker"]) == said.member


def _revenge(said: _Said) -> Iterator[str]:
    first, (hit,) = said.facts("outspeeds")[0], said.facts("hardest_hit")
    if not (_is_faster_ours(said, first) and _species(hit["attacker"]) == said.member):
        yield "it is not the one that strikes first"
    if _mean(hit) <= 1 / 2:
        yield "it does half or less"


def _trap(said: _Said) -> Iterator[str]:
    pair = [said.member, said.foe["species"]]
    trapper, victim = pair if said.claim["kind"] == "trap" else pair[::-1]
    for fact in said.claim["facts"]:
        if (_species(fact["attacker"]), _species(fact["defender"])) != (trapper, victim):
            yield f"it is not {trapper} that traps {victim}"
    if not said.facts("traps"):
        yield "nothing is trapped"


def _spin_block(said: _Said) -> Iterator[str]:
    if not any(hit["move"] == "Rapid Spin" and not hit["high"] for hit in said.facts("hit")):
        yield "Rapid Spin is not blocked"


def _spikes(said: _Said) -> Iterator[str]:
    if "Spikes" not in said.ours[said.member].moves:
        yield "it has no Spikes"
    if 2 * len(said.facts("grounded")) < len(said.foes):
        yield "Spikes hurt fewer than half of them"
    spinners = {name for name, foe in said.foes.items() if "Rapid Spin" in _expected_names(foe)}
    for name in spinners - {member_of(fact["paste"]).species for fact in said.facts("has")}:
        yield f"it does not warn that {name} spins"


def _beats(said: _Said) -> Iterator[str]:
    is_threat, duels = said.claim["kind"] == "threat", said.facts("duel")
    side, name = ("attacker", said.foe["species"]) if is_threat else ("defender", said.member)
    for duel in duels:
        if _species(duel[side]) != name or duel["outcome"] != ("loses" if is_threat else "wins"):
            yield f"it does not win: {duel['text']}"
    if 3 * len(duels) < len(said.ours if is_threat else said.foes):
        yield "it beats fewer than a third of them"


def _must_fall(said: _Said) -> Iterator[str]:
    closers = [each for each in said.plan["claims"] if each["kind"] == "win condition"]
    if [each["about"]["member"] for each in closers] != [said.member]:
        yield f"the win condition is not {said.member}"
    if said.facts("traps"):
        yield from _trap(said)
    else:
        yield from _faults_in_deed(said, said.facts("duel")[0])


def _preserve(said: _Said) -> Iterator[str]:
    def has_part(*kinds: str) -> bool:
        return any(each["about"]["member"] == said.member for each in said.others(*kinds))

    if has_part("trapped"):
        yield f"{said.foe['species']} traps and KOs it"
    if not has_part("trap" if said.text.startswith("It traps") else "switch in", "risky switch"):
        yield f"the plan does not bring it in on {said.foe['species']}"
    for duel in said.facts("duel"):
        is_kept = _species(duel["defender"]) == said.member
        if duel["outcome"] not in (_HOLDS if is_kept else ("loses",)):
            yield f"a duel says otherwise: {duel['text']}"


def _roll(said: _Said) -> Iterator[str]:
    (fact,) = said.facts("knockout")
    side = "attacker" if said.text.startswith("Your") else "defender"
    if not said.is_ours(fact[side]):
        yield "the hit is the other side's"
    shown = re.search(r"a (\d?)H?KO(?: ([\d.]+)% of the time)?", said.text)
    if not shown or int(shown[1] or 1) != fact["hits"]:
        yield f"it takes {fact['hits']} hits"
    elif abs(float(shown[2] or 100) - 100 * fact["chance"]) > 0.11:
        yield f"the chance is {fact['chance']:.1%}"


def _faults_in_damage(row: Json, ours: dict[str, str], foe: Json) -> Iterator[str]:
    """The member has just come in, so its Intimidate or its Trace has worked."""
    member, name = ours[row["member"]], row["move"]
    theirs = foe["paste"]
    if not row["is_yours"]:
        theirs = next(each["paste"] for each in foe["moves"] if each["move"] == name)
    ability = member_of(member).ability
    if ability == "Trace":
        member = member.replace("Ability: Trace", f"Ability: {member_of(theirs).ability}")
    standings = [_fresh(theirs, is_intimidated=ability == "Intimidate"), _fresh(member)]
    attacker, defender = standings[::-1] if row["is_yours"] else standings
    fact = {"attacker": attacker, "defender": defender, "weather": "", "critical": False}
    found = *damage_range(fact, name), scene(fact).p2.active.max_hp
    if found != (row["low"], row["high"], row["max_hp"]):
        yield f"between {row['member']} and {row['foe']}, {name} does {found[0]} to {found[1]}"


def _fresh(paste: str, *, is_intimidated: bool = False) -> Json:
    team = [paste] * (5 if "Beat Up" in paste else 1)
    field = {"spikes": 0, "reflect": False, "light_screen": False, "is_switching": False}
    state: Json = {"boosts": {}, "status": "", "hp": None, "is_intimidated": is_intimidated}
    return {"paste": paste, "teammates": team, **field, **state}


def _paste_of(plan: Json, result: Json) -> str:
    return str(next(row["paste"] for row in result["teams"] if row["team"] == plan["team"]))


@cache
def _members(paste: str) -> dict[str, PokemonSet]:
    return {member.species: member for member in read(paste).teams[0].members}


def _sets(paste: str) -> dict[str, str]:
    return {member_of(each).species: each for each in paste.strip().split("\n\n")}


def _is_like(member: PokemonSet, own: PokemonSet) -> bool:
    """But for an ability that it has Traced."""
    return own in (member, replace(member, ability="Trace"))


def _standings(fact: Json) -> list[Json]:
    return [fact] if "paste" in fact else [fact["attacker"], fact["defender"]]


def _species(standing: Json) -> str:
    return member_of(standing["paste"]).species


def _expected(foe: Json) -> list[Json]:
    return [row for row in foe["moves"] if row["chance"] >= _EXPECTED]


def _expected_names(foe: Json) -> list[str]:
    return [row["move"] for row in _expected(foe)]


def _mean(hit: Json) -> float:
    return float((hit["low"] + hit["high"]) / 2 / hit["max_hp"])


def _amount(hit: Json) -> str:
    low, high = span_of(hit).split("-")
    return "nothing" if not hit["high"] else high if f"{low}%" == high else span_of(hit)


_FOLLOWS: dict[str, Callable[[_Said], Iterator[str]]] = {
    **dict.fromkeys(_ENTRIES, _entry),
    "unanswered": _unanswered,
    "read": _read,
    "opening": _opening,
    "revenge": _revenge,
    "trap": _trap,
    "trapped": _trap,
    "spin block": _spin_block,
    "spikes": _spikes,
    "win condition": _beats,
    "threat": _beats,
    "must fall": _must_fall,
    "preserve": _preserve,
    "roll": _roll,
    "boosted": _roll,
}

PLANS = Checks(facts={}, claim=fault_in_claim, reasoned=reasoned, whole=faults_in_tables)
