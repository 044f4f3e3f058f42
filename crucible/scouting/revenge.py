"""Who comes in after a KO to finish one of their Pokémon, and what may go wrong."""

from typing import NamedTuple

from crucible.calculator.lines import chance_text
from crucible.claims import facts
from crucible.claims.claim import Claim
from crucible.claims.facts import Outspeeds
from crucible.counters.matchups import TOO_HARD
from crucible.dex.team import PokemonSet
from crucible.scouting import cautions
from crucible.scouting.foes import Foe
from crucible.scouting.sheet import (
    Attack,
    Sheet,
    first_strike,
)
from crucible.teamwork.facts import Clause, claim_of


class _Revenger(NamedTuple):
    member: PokemonSet
    race: Outspeeds
    attack: Attack


def revenge(sheet: Sheet, foe: Foe) -> Claim | None:
    """By the hardest hitter. Short of a sure KO, one that the foe may cripple is sent last."""

    def merit(each: _Revenger) -> tuple[bool, int]:
        is_sound = each.attack.is_a_ko or not sheet.may_be_crippled(each.member, foe)
        return is_sound, each.attack.hit.low

    able = (_revenger(sheet, member, foe) for member in sheet.team.members)
    if not (best := max(filter(None, able), key=merit, default=None)):
        return None
    member = best.member
    said = [_strike(best, foe), *cautions.priority(sheet, member, foe)]
    if not best.attack.is_a_ko:
        said += cautions.reply(sheet, member, foe)
    boosted = sheet.boosted(member, foe)
    if boosted and (race := facts.outspeeds(boosted.encounter)):
        said.append((f"After a boost their {foe.species} is the faster, at {race.speed}.", [race]))
    return claim_of("revenge", said, member=member.species, foe=foe.species)


def _revenger(sheet: Sheet, member: PokemonSet, foe: Foe) -> _Revenger | None:
    """It outspeeds every set that the foe may have, and is not KOed by priority, or by a trap if
    it fails. The first switch-in is named already, as is one that traps the foe."""
    if ("switch in", member) in sheet.entries[foe.species][:1] or sheet.trapping_hit(member, foe):
        return None
    pair, attack = sheet.pair(member, foe), sheet.dealt(member, foe)
    race = facts.outspeeds(pair.encounter.reversed())
    if not (race and race.speed > foe.speeds[1] and attack and attack.mean > TOO_HARD):
        return None
    is_lost = _falls_to_priority(sheet, member, foe) or (not attack.is_a_ko and pair.is_picked_off)
    is_sound = pair.revenges and not is_lost and not _is_a_needless_risk(sheet, member, foe, attack)
    return _Revenger(member, race, attack) if is_sound else None


def _is_a_needless_risk(sheet: Sheet, member: PokemonSet, foe: Foe, attack: Attack) -> bool:
    """It cannot KO from full health, and is KOed in reply, while the first switch-in wins."""
    reply, firsts = sheet.worst_reply(member, foe), sheet.entries[foe.species][:1]
    is_beaten = any(kind == "switch in" and sheet.pair(each, foe).wins for kind, each in firsts)
    return is_beaten and attack.most < 1 and bool(reply and reply.is_a_ko)


def _strike(revenger: _Revenger, foe: Foe) -> Clause:
    """With its chance to KO from full HP, or if it has none, the HP from which it does."""
    member, race, attack = revenger
    hit, speeds = attack.hit, f"{race.speed} to {race.other_speed}"
    surely = "probably " if foe.may_have_speed(race.speed) else ""
    text = f"{member.species} {surely}outspeeds it, {speeds}, and {hit.move} does {hit.span}"
    if attack.is_a_ko:
        return f"{text}.", [race, hit]
    if ko := facts.knocks_out(attack.encounter, attack.move, at_least=0):
        return f"{text}, a KO {chance_text(ko.chance)} of the time.", [race, hit, ko]
    least = 100 * hit.low // hit.max_hp
    return f"{text}. That is a sure KO only from {least}% or less.", [race, hit]


def _falls_to_priority(sheet: Sheet, member: PokemonSet, foe: Foe) -> bool:
    """Before or after a boost."""
    pairs = filter(None, (*sheet.pairs(member, foe), sheet.boosted(member, foe)))
    return any((strike := first_strike(each, foe)) and strike.most >= 1 for each in pairs)
