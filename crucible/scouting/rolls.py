"""The damage rolls that a plan turns on."""

from collections.abc import Iterator
from itertools import product

from crucible.claims import facts
from crucible.claims.claim import Claim, claim
from crucible.claims.facts import Knockout
from crucible.dex.conditions import Weather
from crucible.dex.team import PokemonSet
from crucible.scouting.foes import Foe
from crucible.scouting.sheet import Attack, Sheet, hardest_attack

_MOST_HITS = 3  # That a boosted foe's KO is counted to.
_LONG_ODDS = 0.05  # Less than one roll in sixteen.


def rolls(sheet: Sheet) -> Iterator[Claim | None]:
    """What a boost does to the one that is brought in, and then the KOs that depend on the roll."""
    firsts = [(entry, foe) for foe in sheet.foes for entry in sheet.entries[foe.species][:1]]
    for (_, member), foe in firsts:
        pair = sheet.boosted(member, foe)
        attack = hardest_attack(pair.encounter, foe.expects) if pair else None
        if attack and attack.hit.attacker.boosts.get("spa" if attack.move.special else "atk"):
            kos = (_knockout(attack, hits) for hits in range(1, _MOST_HITS + 1))
            if ko := next(filter(None, kos), None):
                yield _roll("boosted", attack, ko, member, foe)
    for (_, member), foe in firsts:
        if (attack := sheet.worst(member, foe)) and attack.move.name != "Focus Punch":
            yield _close_call(attack, member, foe, hits=2)
    for foe, member in product(sheet.foes, sheet.team.members):
        yield _close_call(sheet.worst(member, foe), member, foe)
        if not _is_cowed(sheet, member, foe):
            yield _close_call(sheet.dealt(member, foe), member, foe, is_yours=True)


def _is_cowed(sheet: Sheet, member: PokemonSet, foe: Foe) -> bool:
    """The foe's Intimidate lessens its hit, so the roll would depend on who came in first."""
    attack = hardest_attack(sheet.reversed(member, foe).encounter)
    return bool(attack and attack.before_intimidate)


def _knockout(attack: Attack, hits: int) -> Knockout | None:
    return facts.knocks_out(attack.encounter, attack.move, hits=hits, at_least=_LONG_ODDS)


def _close_call(
    attack: Attack | None, member: PokemonSet, foe: Foe, *, hits: int = 1, is_yours: bool = False
) -> Claim | None:
    """Only if the KO may go either way."""
    if attack and (ko := _knockout(attack, hits)) and _LONG_ODDS < ko.chance < 1 - _LONG_ODDS:
        return _roll("roll", attack, ko, member, foe, is_yours=is_yours)
    return None


def _roll(
    kind: str, attack: Attack, ko: Knockout, member: PokemonSet, foe: Foe, *, is_yours: bool = False
) -> Claim | None:
    theirs = ko.text.replace(ko.move, foe.called(ko.move), 1)
    text = f"Your {ko.text}" if is_yours else f"Their {theirs}"
    if attack.before_intimidate:
        stage = attack.encounter.user.boosts.attack
        left = f" takes it to {stage:+}" if kind == "boosted" else ""
        text = text.replace(", a ", f" after Intimidate{left}, a ", 1)
    between = _between_hits(attack) if ko.hits > 1 else ""
    return claim(kind, f"{text}{between}.", ko, member=member.species, foe=foe.species)


def _between_hits(attack: Attack) -> str:
    """What else changes the target's HP, by which two like ranges have unlike chances."""
    encounter = attack.encounter
    is_in_sand = encounter.felt_weather is Weather.SAND and encounter.target.is_hurt_by(
        Weather.SAND
    )
    if encounter.defender.member.item == "Leftovers":
        return ", with sand cancelling Leftovers" if is_in_sand else ", with Leftovers"
    return ", in sand" if is_in_sand else ""
