"""A preparation's plans: whether each Claim follows from its facts, and its tables are right.

A plan says who stops whom. The thresholds that it promises are written out here again, from
docs/scouting.md, so that a change to the code that wrote it cannot move them.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from crucible.dex.conditions import Weather
from crucible.dex.moves import move_of
from crucible.dex.team import PokemonSet
from crucible.dex.types import GHOST
from crucible.engine.build import build_of
from crucible.teams import read
from scripts.validate.claims import plan_cautions as cautions
from scripts.validate.claims.checks import Checks, Json
from scripts.validate.claims.critiques import fault_in_trait
from scripts.validate.claims.facts import damage_range, status_given
from scripts.validate.claims.plan_scope import (
    BLASTS,
    EXPECTED,
    HOLDS,
    Said,
    amount_of,
    expected_moves,
    expected_names,
    is_like,
    is_steady,
    mean_of,
    species_of,
)
from scripts.validate.claims.scenes import member_of, scene

_SWEEPING = (
    "Dragon Dance",
    "Swords Dance",
    "Belly Drum",
    "Bulk Up",
    "Curse",
    "Calm Mind",
    "Agility",
)
_NO_DAMAGE_OF_THEIR_OWN = ("Counter", "Mirror Coat", "Bide")
_ENTRIES = ("switch in", "risky switch", "pivot", "check")
_WHOLE_NUMBER = re.compile(r"(?<![-+.\w])\d+(?![-.\d]*[%\w])")  # Only a Speed is one.


def fault_in_claim(claim: Json, result: Json) -> str:
    plan = next(p for p in result["plans"] if any(each is claim for each in p["claims"]))
    said = Said(claim, plan, _members(_paste_of(plan, result)))
    if claim["kind"] not in _FOLLOWS:
        return f"nothing checks a Claim of kind {claim['kind']}"
    checks = _FOLLOWS[claim["kind"]], _general_faults, _faults_in_intimidate
    return "; ".join(filter(None, (next(check(said), "") for check in checks)))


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
    softened = [hit for hit in said.facts("hit", "hardest_hit", "knockout") if _is_softened(hit)]
    if "Intimidate" in said.text and not softened:
        yield "Intimidate changes none of its figures"
    for sentence in said.text.split(". "):
        for hit in softened:
            at = rf"(?<![-\d]){amount_of(hit)}"
            is_shown = hit["move"] in sentence and re.search(at, sentence)
            if is_shown and not re.search(rf"^After Intimidate|{at}[^%]* Intimidate", sentence):
                yield f"{amount_of(hit)} is after Intimidate"


def _is_softened(hit: Json) -> bool:
    if not hit["attacker"]["is_intimidated"]:
        return False
    calm = hit | {"attacker": hit["attacker"] | {"is_intimidated": False}}
    return bool(damage_range(calm, hit["move"])[1] > damage_range(hit, hit["move"])[1])


def _entry(said: Said) -> Iterator[str]:
    kind, foe = said.claim["kind"], said.foe
    hits = {fact["move"]: fact for fact in said.facts("hit")}
    for row in foe["moves"]:
        yield from _faults_on_the_way_in(said, row, hits)
    expected = [hits[row["move"]] for row in expected_moves(foe) if row["move"] in hits]
    for hit in (each for each in expected if each["move"] not in BLASTS and kind != "check"):
        if (hit["high"] / hit["max_hp"] if kind == "switch in" else mean_of(hit)) >= 1 / 2:
            yield f"{hit['move']} takes half its HP or more on the way in"
    if kind == "switch in" and _is_crushed(said):
        yield "a move that it may have takes two thirds of its HP"
    if any(each["about"]["member"] == said.member for each in said.others("trapped")):
        yield "it is trapped and KOed"
    if "Natural Cure" in said.text and said.ours[said.member].ability != "Natural Cure":
        yield "it has no Natural Cure"
    duel, *boosted = said.facts("duel")
    if (
        species_of(duel["defender"]) != said.member
        or species_of(duel["attacker"]) != foe["species"]
    ):
        yield "the duel is between others"
    if kind != "pivot":
        yield from _faults_in_deed(said, duel)
    yield from cautions.entry(said)
    if ("but loses" in said.text) != any(each["outcome"] == "loses" for each in boosted):
        yield "the boosted duel says otherwise"


def _is_crushed(said: Said) -> bool:
    pair = said.member, said.foe["species"], False
    own = (r for r in said.plan["damage"] if (r["member"], r["foe"], r["is_yours"]) == pair)
    return any(mean_of(row) >= 2 / 3 and row["move"] not in BLASTS for row in own)


def _faults_on_the_way_in(said: Said, row: Json, hits: dict[str, Json]) -> Iterator[str]:
    name, move = row["move"], move_of(member_of(row["paste"]), row["move"])
    if move.is_attack and name not in _NO_DAMAGE_OF_THEIR_OWN:
        if name not in hits or species_of(hits[name]["defender"]) != said.member:
            yield f"it does not give the damage from {name}"
        elif not re.search(rf"{amount_of(hits[name])} from [^%.]*{re.escape(name)}", said.text):
            yield f"{name} does {amount_of(hits[name])}"
    elif move.status.value and row["chance"] >= EXPECTED and f"{name} " not in said.text:
        duel = said.facts("duel")[0]
        if status_given(duel | {"attacker": duel["attacker"] | {"paste": row["paste"]}}, name):
            yield f"it does not warn of {name}"


def _faults_in_deed(said: Said, duel: Json) -> Iterator[str]:
    words = {"wins": "wins", "walls": "walls", "phazes": "forces"}.get(duel["outcome"])
    usually = "" if is_steady(duel) else "usually "
    if words is None or f"it {usually}{words}" not in said.text:
        yield f"one on one, its outcome is {duel['outcome']} in {duel['times']} of {duel['played']}"
    for name in re.findall(r" out with (?:likely |possible )?([\w ]+)", said.text):
        if name not in duel["moves"]:
            yield f"it does not use {name}"


def _unanswered(said: Said) -> Iterator[str]:
    upsets = (d for d in said.facts("duel") if d["outcome"] not in HOLDS or not is_steady(d))
    failed = {species_of(duel["defender"]) for duel in upsets}
    if "two thirds of its HP" in said.text:
        hits = said.facts("hardest_hit")
        failed |= {species_of(hit["defender"]) for hit in hits if mean_of(hit) >= 2 / 3}
    for name in said.ours.keys() - failed:
        yield f"{name} may stop it"


def _read(said: Said) -> Iterator[str]:
    for hit in said.facts("hit"):
        if 3 * hit["high"] > hit["max_hp"]:
            yield f"{hit['move']} does over a third"


def _opening(said: Said) -> Iterator[str]:
    if said.member != said.plan["lead"]:
        yield f"the lead is {said.plan['lead']}"
    for fact in said.facts("outspeeds"):
        if said.text.startswith("Your") != _is_faster_ours(said, fact):
            yield "the other is the faster"
    if ("loses" in said.text) != any(each["outcome"] == "loses" for each in said.facts("duel")):
        yield "the duel says otherwise"
    if "wins" in said.text:
        yield from cautions.sure_win(said, said.facts("duel"))
    entries = [each["about"]["member"] for each in said.others(*_ENTRIES[:-1])]
    for name in re.findall(r"go to (.+)\.$", said.text):
        if name not in entries:
            yield f"{name} does not switch in"


def _other_lead(said: Said) -> Iterator[str]:
    lost, won = said.facts("duel")
    if (species_of(lost["defender"]), lost["outcome"]) != (said.plan["lead"], "loses"):
        yield "the lead does not lose"
    if not said.others("opening"):
        yield "that is not their lead"
    yield from cautions.sure_win(said, [won])


def _is_faster_ours(said: Said, fact: Json) -> bool:
    return said.is_ours(fact["attacker"]) and species_of(fact["attacker"]) == said.member


def _revenge(said: Said) -> Iterator[str]:
    first, (hit, *replies) = said.facts("outspeeds")[0], said.facts("hardest_hit")
    if not (_is_faster_ours(said, first) and species_of(hit["attacker"]) == said.member):
        yield "it is not the one that strikes first"
    if mean_of(hit) <= 1 / 2:
        yield "it does half or less"
    least = 100 * hit["low"] // hit["max_hp"]
    if least < 100 <= 100 * hit["high"] // hit["max_hp"] and not said.facts("knockout"):
        yield "it does not give the chance of a KO"
    for knockout in said.facts("knockout"):
        yield from _faults_in_chance(said, knockout)
    if hit["high"] < hit["max_hp"] and f"only from {least}% or less" not in said.text:
        yield f"it is a sure KO only from {least}%"
    yield from cautions.revenge(said, is_a_ko=least >= 100)
    if any(species_of(each["defender"]) != said.member for each in replies):
        yield "the reply is to another"


def _trap(said: Said) -> Iterator[str]:
    pair = [said.member, said.foe["species"]]
    trapper, victim = pair if said.claim["kind"] in ("trap", "removal") else pair[::-1]
    for fact in said.claim["facts"]:
        if (species_of(fact["attacker"]), species_of(fact["defender"])) != (trapper, victim):
            yield f"it is not {trapper} that traps {victim}"
    if not said.facts("traps"):
        yield "nothing is trapped"


def _pursuit(said: Said) -> Iterator[str]:
    (hit,) = said.facts("hit")
    if (species_of(hit["attacker"]), species_of(hit["defender"])) != (
        said.member,
        said.foe["species"],
    ):
        yield "the hit is between others"
    if not hit["defender"]["is_switching"] or 2 * hit["low"] < hit["max_hp"]:
        yield "it does not take half from a foe that switches out"


def _spin_block(said: Said) -> Iterator[str]:
    if not any(hit["move"] == "Rapid Spin" and not hit["high"] for hit in said.facts("hit")):
        yield "Rapid Spin is not blocked"


def _spin(said: Said) -> Iterator[str]:
    if "Rapid Spin" not in said.ours[said.member].moves:
        yield "it has no Rapid Spin"
    if "Spikes" not in expected_names(said.foe):
        yield "the foe is not expected to have Spikes"
    blockers = {species_of(hit["defender"]) for hit in said.facts("hit") if not hit["high"]}
    for name, foe in said.foes.items():
        is_ghost = build_of(member_of(foe["paste"])).pokemon.has_type(GHOST)
        if is_ghost != (name in blockers and name in said.text):
            yield f"it is wrong about whether {name} blocks Rapid Spin"


def _sand(said: Said) -> Iterator[str]:
    if member_of(said.foe["paste"]).ability != "Sand Stream":
        yield "it starts no sand"
    for name, member in said.ours.items():
        is_hurt = build_of(member).pokemon.is_hurt_by(Weather.SAND)
        if (is_hurt and member.item == "Leftovers") != (name in said.text):
            yield f"it is wrong about {name}'s Leftovers"


def _wearing(said: Said) -> Iterator[str]:
    """Each part of the Team's own plan has a fact of its own, which names a member."""
    for fact in said.claim["facts"]:
        name = member_of(fact["paste"]).species
        if not said.is_ours(fact) or name not in said.text:
            yield f"it says nothing of your {name}"
    held = {fact.get("name") or fact.get("trait") for fact in said.claim["facts"]}
    for words, ground in (("Spikes", "Spikes"), ("sand", "Sand Stream"), ("blocks", "type:Ghost")):
        if words in said.text and ground not in held:
            yield f"no member has {ground}"


def _spikes(said: Said) -> Iterator[str]:
    if "Spikes" not in said.ours[said.member].moves:
        yield "it has no Spikes"
    if 2 * len(said.facts("grounded")) < len(said.foes):
        yield "Spikes hurt fewer than half of them"
    trapped = (c["about"] for c in said.plan["claims"] if c["kind"] == "trapped")
    for name in (each["foe"] for each in trapped if each["member"] == said.member):
        if f"{name} traps" not in said.text:
            yield f"it does not warn that {name} traps it"
    spinners = {name for name, foe in said.foes.items() if "Rapid Spin" in expected_names(foe)}
    for name in spinners - {member_of(fact["paste"]).species for fact in said.facts("has")}:
        yield f"it does not warn that {name} spins"
    for name, member in said.ours.items():
        blocks = bool(spinners) and build_of(member).pokemon.has_type(GHOST)
        if blocks != bool(re.search(rf"unless your [^.]*{re.escape(name)}", said.text)):
            yield f"it is wrong about whether {name} blocks Rapid Spin"


def _beats(said: Said) -> Iterator[str]:
    is_threat, duels = said.claim["kind"] == "threat", said.facts("duel")
    side, name = ("attacker", said.foe["species"]) if is_threat else ("defender", said.member)
    for duel in duels:
        if species_of(duel[side]) != name or duel["outcome"] != ("loses" if is_threat else "wins"):
            yield f"it does not win: {duel['text']}"
        if not is_steady(duel):
            yield f"it is not lopsided: {duel['text']}"
        is_told = re.search(
            rf"After its [^.]*\b{re.escape(species_of(duel['defender']))} \(", said.text
        )
        if is_threat and bool(duel["attacker"]["boosts"]) != bool(is_told):
            yield f"it is wrong about the boost: {duel['text']}"
    prey = {species_of(fact["defender"]) for fact in said.facts("traps")}
    if is_threat and prey != {each["about"]["member"] for each in said.others("trapped")}:
        yield "it traps others than it names"
    if 3 * (len(duels) + len(prey)) < len(said.ours if is_threat else said.foes):
        yield "it beats fewer than a third of them"


def _win_condition(said: Said) -> Iterator[str]:
    yield from _beats(said)
    member = said.ours[said.member]
    if member.ability in ("Magnet Pull", "Arena Trap") and not {*member.moves} & {*_SWEEPING}:
        yield "a trapper only clears the way"
    is_a_sweeper = member.item == "Choice Band" or {*member.moves} & {*_SWEEPING}
    if not is_a_sweeper and any(each["kind"] == "attrition" for each in said.plan["claims"]):
        yield "the Team wins by wearing the foe down, and this is no sweeper"
    for name in (species_of(duel["attacker"]) for duel in said.facts("duel")):
        is_told = re.search(rf"{name} \([^)]*unless it explodes", said.text)
        if cautions.spoils_a_win(said, name) != bool(is_told):
            yield f"it is wrong about {name}'s Explosion"
        if cautions.is_spent_on(said, name):
            yield f"beating {name} costs it two thirds of its HP"


def _removal(said: Said) -> Iterator[str]:
    if not said.others("must fall"):
        yield "it is not the foe to remove"
    if said.facts("traps"):
        yield from _trap(said)
    (hit,) = said.facts("hit", "hardest_hit")
    if (species_of(hit["attacker"]), species_of(hit["defender"])) != (
        said.member,
        said.foe["species"],
    ):
        yield "the hit is between others"
    if "wins" in said.text or said.facts("duel"):
        yield from cautions.sure_win(said, said.facts("duel"))
    if ("switches out" in said.text) != hit["defender"]["is_switching"]:
        yield "the hit says otherwise of a switch"


def _must_fall(said: Said) -> Iterator[str]:
    closers = [each for each in said.plan["claims"] if each["kind"] == "win condition"]
    if [each["about"]["member"] for each in closers] != [said.member]:
        yield f"the win condition is not {said.member}"
    if said.facts("traps"):
        yield from _trap(said)
    else:
        yield from _faults_in_deed(said, said.facts("duel")[0])


def _preserve(said: Said) -> Iterator[str]:
    def has_part(*kinds: str) -> bool:
        return any(each["about"]["member"] == said.member for each in said.others(*kinds))

    if has_part("trapped"):
        yield f"{said.foe['species']} traps and KOs it"
    if not has_part("trap" if said.text.startswith("It traps") else "switch in", "risky switch"):
        yield f"the plan does not bring it in on {said.foe['species']}"
    if not said.text.startswith("It traps") and _is_crushed(said):
        yield f"{said.foe['species']} may take two thirds of its HP"
    if not said.text.startswith("It traps") and cautions.fatal_blasts(said):
        yield f"{said.foe['species']}'s Explosion may KO it"
    yield from cautions.boost(said)
    for duel in said.facts("duel"):
        is_kept = species_of(duel["defender"]) == said.member
        if duel["outcome"] not in (HOLDS if is_kept else ("loses",)):
            yield f"a duel says otherwise: {duel['text']}"


def _roll(said: Said) -> Iterator[str]:
    (fact,) = said.facts("knockout")
    side = "attacker" if said.text.startswith("Your") else "defender"
    if not said.is_ours(fact[side]):
        yield "the hit is the other side's"
    yield from _faults_in_chance(said, fact)
    for stage in re.findall(r"takes it to ([-+]\d)", said.text):
        if int(stage) != scene(fact).p1.active.boosts.attack:
            yield f"its Attack is not at {stage}"
    if fact["hits"] > 1:
        target = member_of(fact["defender"]["paste"])
        is_in_sand = Weather(fact["weather"]) is Weather.SAND
        is_worn = is_in_sand and build_of(target).pokemon.is_hurt_by(Weather.SAND)
        if ("Leftovers" in said.text, "sand" in said.text) != (target.item == "Leftovers", is_worn):
            yield "it is wrong about Leftovers or sand"


def _faults_in_chance(said: Said, knockout: Json) -> Iterator[str]:
    shown = re.search(r"a (\d?)H?KO(?: ([\d.]+)% of the time)?", said.text)
    if not shown or int(shown[1] or 1) != knockout["hits"]:
        yield f"it takes {knockout['hits']} hits"
    elif abs(float(shown[2] or 100) - 100 * knockout["chance"]) > 0.11:
        yield f"the chance is {knockout['chance']:.1%}"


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
    if row.get("after_intimidate", False) != _is_softened(fact | {"move": name}):
        yield f"between {row['member']} and {row['foe']}, {name} is wrong about Intimidate"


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


def _standings(fact: Json) -> list[Json]:
    return [fact] if "paste" in fact else [fact["attacker"], fact["defender"]]


_FOLLOWS: dict[str, Callable[[Said], Iterator[str]]] = {
    **dict.fromkeys(_ENTRIES, _entry),
    "unanswered": _unanswered,
    "read": _read,
    "opening": _opening,
    "other lead": _other_lead,
    "revenge": _revenge,
    "explosion": cautions.explosion,
    "guts": cautions.guts,
    "weather": cautions.weather,
    "pursuit": _pursuit,
    "trap": _trap,
    "trapped": _trap,
    "spin block": _spin_block,
    "spikes": _spikes,
    "spin": _spin,
    "sand": _sand,
    "attrition": _wearing,
    "softening": _wearing,
    "win condition": _win_condition,
    "removal": _removal,
    "threat": _beats,
    "must fall": _must_fall,
    "preserve": _preserve,
    "roll": _roll,
    "boosted": _roll,
}

PLANS = Checks(
    facts={"trait": fault_in_trait}, claim=fault_in_claim, reasoned=reasoned, whole=faults_in_tables
)
