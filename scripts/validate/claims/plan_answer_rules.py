"""What the facts must show for a plan's answers: the leads, how to win, and whom to mind."""

import re
from collections.abc import Iterator

from crucible.dex.types import GHOST
from crucible.engine.build import build_of
from scripts.validate.claims import plan_cautions as cautions
from scripts.validate.claims.plan_foe_rules import (
    faults_in_deed,
    faults_in_trap,
    is_crushed,
    is_faster_ours,
)
from scripts.validate.claims.plan_scope import (
    ENTRIES,
    HOLDS,
    Rule,
    Said,
    expected_names,
    is_steady,
    species_of,
)
from scripts.validate.claims.scenes import member_of

_SWEEPING = (
    "Dragon Dance",
    "Swords Dance",
    "Belly Drum",
    "Bulk Up",
    "Curse",
    "Calm Mind",
    "Agility",
)


def _opening(said: Said) -> Iterator[str]:
    if said.member != said.plan["lead"]:
        yield f"the lead is {said.plan['lead']}"
    for fact in said.facts("outspeeds"):
        if said.text.startswith("Your") != is_faster_ours(said, fact):
            yield "the other is the faster"
    if ("loses" in said.text) != any(each["outcome"] == "loses" for each in said.facts("duel")):
        yield "the duel says otherwise"
    if "wins" in said.text:
        yield from cautions.sure_win(said, said.facts("duel"))
    entries = [each["about"]["member"] for each in said.others(*ENTRIES[:-1])]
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
    hurt = [fact for fact in said.facts("trait") if fact["trait"] == "hurt_by:spikes"]
    if 2 * sum(fact["value"] for fact in hurt) < len(said.foes):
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
        yield from faults_in_trap(said)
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
        yield from faults_in_trap(said)
    else:
        yield from faults_in_deed(said, said.facts("duel")[0])


def _preserve(said: Said) -> Iterator[str]:
    def has_part(*kinds: str) -> bool:
        return any(each["about"]["member"] == said.member for each in said.others(*kinds))

    if has_part("trapped"):
        yield f"{said.foe['species']} traps and KOs it"
    if not has_part("trap" if said.text.startswith("It traps") else "switch in", "risky switch"):
        yield f"the plan does not bring it in on {said.foe['species']}"
    if not said.text.startswith("It traps") and is_crushed(said):
        yield f"{said.foe['species']} may take two thirds of its HP"
    if not said.text.startswith("It traps") and cautions.fatal_blasts(said):
        yield f"{said.foe['species']}'s Explosion may KO it"
    yield from cautions.boost(said)
    for duel in said.facts("duel"):
        is_kept = species_of(duel["defender"]) == said.member
        if duel["outcome"] not in (HOLDS if is_kept else ("loses",)):
            yield f"a duel says otherwise: {duel['text']}"


ANSWER_RULES: dict[str, Rule] = {
    "opening": _opening,
    "other lead": _other_lead,
    "spikes": _spikes,
    "attrition": _wearing,
    "softening": _wearing,
    "win condition": _win_condition,
    "removal": _removal,
    "threat": _beats,
    "must fall": _must_fall,
    "preserve": _preserve,
}
