"""Whether a plan's advice holds against all that a foe is expected to do: a free hit, Explosion,
priority, a boost and theft."""

import re
from collections.abc import Iterator
from functools import cache

from crucible.dex.conditions import Weather
from crucible.dex.moves import move_of
from crucible.dex.purpose import Purpose, purpose_of
from crucible.engine import turn
from crucible.engine.build import build_of
from crucible.engine.residual import end_of_turn
from scripts.validate.claims.checks import Json
from scripts.validate.claims.duels import fault_in_duel
from scripts.validate.claims.facts import damage_range
from scripts.validate.claims.plan_scope import (
    BLASTS,
    Said,
    amount_of,
    expected_moves,
    expected_names,
    is_steady,
    mean_of,
    species_of,
)
from scripts.validate.claims.scenes import member_of, scene

_ATTACK_BOOSTS = {"Belly Drum": 6, "Swords Dance": 2, "Dragon Dance": 1, "Bulk Up": 1, "Curse": 1}
_THEFTS = ("Thief", "Covet", "Knock Off")
_SONG = "Perish Song"
_WEATHERS = {"Rain Dance": Weather.RAIN, "Sunny Day": Weather.SUN}
_TRIES = 5


def entry(said: Said) -> Iterator[str]:
    kind, duel, foe = said.claim["kind"], said.facts("duel")[0], said.foe["species"]
    seen = {row["move"] for row in said.foe["moves"] if row["seen"]}
    for name in fatal_blasts(said):
        if kind in ("switch in", "pivot") or (kind == "risky switch" and name in seen):
            yield f"{name} may KO it on the way in"
    if kind != "pivot" and spoils_a_win(said, foe) != (f"{foe} explodes" in said.text):
        yield f"it is wrong about {foe}'s Explosion"
    if kind == "check" and not is_steady(duel):
        yield "it does not nearly always stop the foe"
    if kind == "check" and is_spent_on(said, foe):
        yield "it may lose two thirds of its HP first"
    if (duel["outcome"] == "walls" and kind != "pivot" and _SONG in expected_names(said.foe)) != (
        f"{_SONG} forces" in said.text
    ):
        yield f"it is wrong about {_SONG}"
    if kind in ("switch in", "risky switch") and "but loses" not in said.text:
        yield from _faults_after_a_hit(said, duel)
    for hit in said.facts("hit"):
        is_told = re.search(rf"{hit['move']} (can|would) take its", said.text)
        may_steal = hit["move"] in _THEFTS and hit["move"] in expected_names(said.foe)
        if bool(is_told) != (may_steal and _takes_the_item(hit)):
            yield f"it is wrong about whether {hit['move']} takes its item"
    yield from boost(said)


def boost(said: Said) -> Iterator[str]:
    """The HP that it is told to keep is more than the boosted hit takes."""
    hits = [each for each in said.facts("hardest_hit") if each["attacker"]["boosts"]]
    if ("After its" in said.text) != bool(hits):
        yield "it is wrong about whether that hit is boosted"
    for kept in re.findall(r"above (\d+)%", said.text):
        if not any(100 * each["high"] < int(kept) * each["max_hp"] for each in hits):
            yield f"{kept}% is not enough"


def revenge(said: Said, *, is_a_ko: bool) -> Iterator[str]:
    foe, scene_of = said.foe, said.facts("outspeeds")[0]
    stage = max((_ATTACK_BOOSTS.get(name, 0) for name in expected_names(foe)), default=0)
    strikes = _priority(said, foe["species"])
    for row in strikes:
        paste = next(each["paste"] for each in foe["moves"] if each["move"] == row["move"])
        attacker = scene_of["defender"] | {"paste": paste, "boosts": {"atk": stage}}
        boosted = scene_of | {"attacker": attacker, "defender": scene_of["attacker"]}
        if damage_range(boosted, row["move"])[1] >= row["max_hp"]:
            yield f"{row['move']} may KO it first"
    if bool(strikes) != ("strikes first" in said.text):
        yield "it is wrong about the foe's priority"
    if not is_a_ko and any(c["about"]["member"] == said.member for c in said.others("trapped")):
        yield "it is trapped and KOed if it fails"
    for name in fatal_blasts(said):
        rows = said.taken(said.member, foe["species"])
        if not is_a_ko and max(rows, key=lambda r: r["high"])["move"] == name not in said.text:
            yield f"it does not warn of {name}"


def sure_win(said: Said, duels: list[Json]) -> Iterator[str]:
    """For a sentence which says, with no caveat, that the member beats the foe."""
    found = [(species_of(d["defender"]), species_of(d["attacker"]), d["outcome"]) for d in duels]
    if found != [(said.member, said.foe["species"], "wins")] or not all(map(is_steady, duels)):
        yield "the duel says otherwise"
    if spoils_a_win(said, said.foe["species"]):
        yield "Explosion would make it a trade"


def explosion(said: Said) -> Iterator[str]:
    (hit,) = said.facts("hit")
    if hit["move"] not in BLASTS or species_of(hit["defender"]) != said.member:
        yield "the hit is another"
    if hit["high"] >= hit["max_hp"] or f"takes {amount_of(hit)} from" not in said.text:
        yield f"{hit['move']} does {amount_of(hit)}"


def guts(said: Said) -> Iterator[str]:
    if member_of(said.foe["paste"]).ability != "Guts":
        yield "it has no Guts"
    if not any("Will-O-Wisp" in each.moves for each in said.ours.values()):
        yield "no member has Will-O-Wisp"


def weather(said: Said) -> Iterator[str]:
    move, *_ = said.facts("has")
    pair = said.foe["species"], said.member
    if move["name"] not in expected_names(said.foe):
        yield f"it is not expected to have {move['name']}"
    for fact in said.facts("outspeeds", "hardest_hit"):
        if (species_of(fact["attacker"]), species_of(fact["defender"])) != pair:
            yield "a fact is about others"
        if Weather(fact["weather"]) is not _WEATHERS.get(move["name"]):
            yield f"a fact is not in the weather of {move['name']}"
    if ("sand ends" in said.text) != any(m.ability == "Sand Stream" for m in said.ours.values()):
        yield "it is wrong about your sand"


def fatal_blasts(said: Said) -> list[str]:
    """Those that the foe is expected to have, and that may KO the member from full HP."""
    rows = said.taken(said.member, said.foe["species"])
    return [row["move"] for row in rows if row["move"] in BLASTS and row["high"] >= row["max_hp"]]


def spoils_a_win(said: Said, foe: str) -> bool:
    """The foe lives to explode, and that may KO the member, at once or after one other hit."""
    rows = said.taken(said.member, foe)
    blast = max((row["high"] for row in rows if row["move"] in BLASTS), default=0)
    other = max((row["high"] for row in rows if row["move"] not in BLASTS), default=0)
    return bool(blast) and blast + other >= rows[0]["max_hp"] and not _kos_first(said, foe)


def is_spent_on(said: Said, foe: str) -> bool:
    rows = (r for r in said.taken(said.member, foe) if r["move"] not in (*BLASTS, "Focus Punch"))
    return any(mean_of(row) >= 2 / 3 for row in rows) and not _kos_first(said, foe)


def _kos_first(said: Said, foe: str) -> bool:
    speeds = {(r["pokemon"], r["is_yours"]): r for r in said.plan["speeds"] if not r["boost"]}
    is_faster = speeds[said.member, True]["speed"] > speeds[foe, False]["most"]
    pair = said.member, foe, True
    dealt = (r for r in said.plan["damage"] if (r["member"], r["foe"], r["is_yours"]) == pair)
    return is_faster and any(r["low"] >= r["max_hp"] for r in dealt) and not _priority(said, foe)


def _priority(said: Said, foe: str) -> list[Json]:
    """Fake Out is of no use to one that is out already."""
    quick = [
        row["move"]
        for row in expected_moves(said.foes[foe])
        if _has_priority(row["paste"], row["move"]) and row["move"] != "Fake Out"
    ]
    return [row for row in said.taken(said.member, foe) if row["move"] in quick and row["high"]]


@cache
def _has_priority(paste: str, name: str) -> bool:
    return move_of(member_of(paste), name).priority > 0


def _faults_after_a_hit(said: Said, duel: Json) -> Iterator[str]:
    """The duel starts after the lowest roll of the foe's hardest hit, and the end of that turn.

    Plain play never sets up in front of a Roar, so it cannot judge a win that did.
    """
    foe, member = (member_of(duel[role]["paste"]) for role in ("attacker", "defender"))
    known, used = foe.moves, {purpose_of(move_of(member, name)) for name in duel["moves"]}
    if Purpose.SET_UP in used and Purpose.PHAZE in map(purpose_of, build_of(foe).moves):
        return
    rows = said.taken(said.member, said.foe["species"])
    usual = [row for row in rows if row["move"] in known and row["move"] not in BLASTS]
    for row in sorted(usual, key=lambda each: each["low"])[-1:]:
        battle = scene(duel | {"defender": duel["defender"] | {"hp": row["max_hp"] - row["low"]}})
        end_of_turn(battle)
        sides = zip(("attacker", "defender"), battle.sides, strict=True)
        hurt = {role: duel[role] | {"hp": side.active.hp} for role, side in sides}
        if row["low"] and fault_in_duel(duel | hurt):
            yield f"it loses once it has taken {row['move']}"


def _takes_the_item(hit: Json) -> bool:
    for seed in range(_TRIES):
        battle = scene(hit, hit["move"])
        held, battle.dice.seed, battle.turn_cap = battle.p2.active.item, seed, 2
        turn.advance(battle)
        turn.step(battle, 0, turn.PASS)
        if battle.p2.active.item is not held:
            return True
    return False
