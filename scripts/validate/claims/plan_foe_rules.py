"""For each kind of advice about one of their Pokémon, what its facts must show."""

import re
from collections.abc import Iterator

from crucible.dex.conditions import Weather
from crucible.dex.moves import move_of
from crucible.dex.types import GHOST
from crucible.engine.build import build_of
from scripts.validate.claims import plan_cautions as cautions
from scripts.validate.claims.checks import Json
from scripts.validate.claims.facts import status_given
from scripts.validate.claims.plan_scope import (
    BLASTS,
    ENTRIES,
    EXPECTED,
    HOLDS,
    Rule,
    Said,
    amount_of,
    expected_moves,
    expected_names,
    is_steady,
    mean_of,
    species_of,
)
from scripts.validate.claims.scenes import member_of, scene

_DEEDS = {"wins": "wins", "walls": "walls", "phazes": "forces"}  # By the outcome of a duel.
_NO_DAMAGE_OF_THEIR_OWN = ("Counter", "Mirror Coat", "Bide")


def _entry(said: Said) -> Iterator[str]:
    kind, foe = said.claim["kind"], said.foe
    hits = {fact["move"]: fact for fact in said.facts("hit")}
    for row in foe["moves"]:
        yield from _faults_on_the_way_in(said, row, hits)
    expected = [hits[row["move"]] for row in expected_moves(foe) if row["move"] in hits]
    for hit in (each for each in expected if each["move"] not in BLASTS and kind != "check"):
        if (hit["high"] / hit["max_hp"] if kind == "switch in" else mean_of(hit)) >= 1 / 2:
            yield f"{hit['move']} takes half its HP or more on the way in"
    if kind == "switch in" and is_crushed(said):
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
        yield from faults_in_deed(said, duel)
    yield from cautions.entry(said)
    if ("but loses" in said.text) != any(each["outcome"] == "loses" for each in boosted):
        yield "the boosted duel says otherwise"


def is_crushed(said: Said) -> bool:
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


def faults_in_deed(said: Said, duel: Json) -> Iterator[str]:
    words = _DEEDS.get(duel["outcome"])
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
    for name in (each for each in said.ours if f". {each} " in said.text):
        duels = [duel for duel in said.facts("duel") if species_of(duel["defender"]) == name]
        if not (duels and f"{name} usually {_DEEDS.get(duels[0]['outcome'])}" in said.text):
            yield f"{name} does not usually stop it"


def _read(said: Said) -> Iterator[str]:
    for hit in said.facts("hit"):
        if 3 * hit["high"] > hit["max_hp"]:
            yield f"{hit['move']} does over a third"


def is_faster_ours(said: Said, fact: Json) -> bool:
    return said.is_ours(fact["attacker"]) and species_of(fact["attacker"]) == said.member


def _revenge(said: Said) -> Iterator[str]:
    first, (hit, *replies) = said.facts("outspeeds")[0], said.facts("hardest_hit")
    if not (is_faster_ours(said, first) and species_of(hit["attacker"]) == said.member):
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


def faults_in_trap(said: Said) -> Iterator[str]:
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


FOE_RULES: dict[str, Rule] = {
    **dict.fromkeys(ENTRIES, _entry),
    "unanswered": _unanswered,
    "read": _read,
    "revenge": _revenge,
    "explosion": cautions.explosion,
    "guts": cautions.guts,
    "weather": cautions.weather,
    "pursuit": _pursuit,
    "trap": faults_in_trap,
    "trapped": faults_in_trap,
    "spin block": _spin_block,
    "spin": _spin,
    "sand": _sand,
    "roll": _roll,
    "boosted": _roll,
}
