"""A plan's tables: its lead, each damage range and each Speed."""

from collections.abc import Iterator

from crucible.engine.build import build_of
from scripts.validate.claims.checks import Json
from scripts.validate.claims.facts import damage_range
from scripts.validate.claims.plan_scope import by_species, is_softened, our_paste
from scripts.validate.claims.scenes import member_of, scene


def faults_in_tables(result: Json) -> Iterator[str]:
    leads = {row["team"]: row["lead"] for row in result["choices"]}
    for plan in result["plans"]:
        ours = by_species(our_paste(plan, result))
        if not plan["lead"] == leads[plan["team"]] == next(iter(ours)):
            yield f"{plan['team']} has more than one lead"
        foes = {row["species"]: row for row in plan.get("foes", [])}
        for row in plan.get("damage", []):
            yield from _faults_in_damage(row, _sets(our_paste(plan, result)), foes[row["foe"]])
        for row in plan.get("speeds", []):
            name = row["pokemon"]
            member = ours[name] if row["is_yours"] else member_of(foes[name]["paste"])
            if row["speed"] != build_of(member).stats.speed * (2 + row["boost"]) // 2:
                yield f"{name}'s Speed is not {row['speed']}"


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
    if row.get("after_intimidate", False) != is_softened(fact | {"move": name}):
        yield f"between {row['member']} and {row['foe']}, {name} is wrong about Intimidate"


def _fresh(paste: str, *, is_intimidated: bool = False) -> Json:
    team = [paste] * (5 if "Beat Up" in paste else 1)
    field = {"spikes": 0, "reflect": False, "light_screen": False, "is_switching": False}
    state: Json = {"boosts": {}, "status": "", "hp": None, "is_intimidated": is_intimidated}
    return {"paste": paste, "teammates": team, **field, **state}


def _sets(paste: str) -> dict[str, str]:
    return {member_of(each).species: each for each in paste.strip().split("\n\n")}
