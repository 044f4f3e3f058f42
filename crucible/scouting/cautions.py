"""What a duel from full health does not tell: Explosion, priority, boosts, weather, Guts, theft."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from crucible.calculator.fresh import built
from crucible.claims import facts
from crucible.claims.claim import Claim, Fact, claim
from crucible.counters.matchups import TOO_HARD
from crucible.dex.conditions import Weather
from crucible.dex.team import PokemonSet
from crucible.scouting.foes import Foe
from crucible.scouting.sheet import Sheet, first_strike, hardest_attack
from crucible.teamwork.facts import THEFTS, Clause

_BURN = "Will-O-Wisp"
_WEATHERS = {"Rain Dance": Weather.RAIN, "Sunny Day": Weather.SUN}


def explosion(sheet: Sheet, foe: Foe) -> Claim | None:
    """Who takes it best, if it can KO the first member that is named."""
    named = [each.member for each in sheet.entries[foe.species][:1]]
    if not any(sheet.may_be_blown_up(member, foe) for member in named):
        return None
    blasts = [
        (blast, member) for member in sheet.free_of(foe) if (blast := sheet.blast(member, foe))
    ]
    for blast, member in sorted(blasts, key=lambda each: each[0].most)[:1]:
        if blast.most < 1:
            amount, move = blast.span if blast.most else "nothing", foe.called(blast.hit.move)
            text = f"If you see it coming, {member.species} takes {amount} from its {move}."
            return claim("explosion", text, blast.hit, member=member.species, foe=foe.species)
    return None


def guts(sheet: Sheet, foe: Foe) -> Claim | None:
    burns = (facts.has(member, _BURN) for member in sheet.team.members)
    text = f"Keep {_BURN} off it: with Guts, a burn raises its Attack by half."
    held = facts.has(foe.member, "Guts"), next(filter(None, burns), None)
    return claim("guts", text, *held, foe=foe.species)


def weather(sheet: Sheet, foe: Foe) -> Claim | None:
    """The fastest member that it overtakes in the weather of its own move."""
    members = sorted(sheet.team.members, key=lambda each: -built(each).stats.speed)
    for name, member in product(filter(foe.expects, _WEATHERS), members):
        dry = sheet.pair(member, foe).encounter
        wet = replace(dry, weather=_WEATHERS[name])
        first, attack = facts.outspeeds(wet), hardest_attack(wet, foe.expects)
        if not (first and attack) or facts.outspeeds(dry):
            continue
        text = (
            f"After its {foe.called(name)} it outspeeds your {member.species}, {first.speed} to "
            f"{first.other_speed}, and its {foe.called(attack.hit.move)} does {attack.span}."
        )
        held: list[Fact | None] = [facts.has(foe.using(name), name), first, attack.hit]
        for each in (each for each in members if each.ability == "Sand Stream"):
            text += f" Your {each.species}'s sand ends that when it comes in."
            held.append(facts.has(each, each.ability))
        return claim("weather", text, *held, member=member.species, foe=foe.species)
    return None


def reply(sheet: Sheet, member: PokemonSet, foe: Foe) -> Iterator[Clause]:
    """To a revenge that does not KO."""
    usual, blast = sheet.worst_reply(member, foe), sheet.blast(member, foe)
    attacks = [usual] if usual else []
    if blast and blast.most > (usual.most if usual else 0):
        attacks.append(blast)
    if said := " and ".join(f"its {foe.called(a.hit.move)} does {a.span}" for a in attacks):
        yield f"If it survives, {said}.", [each.hit for each in attacks]


def priority(sheet: Sheet, member: PokemonSet, foe: Foe) -> Iterator[Clause]:
    if not (strike := sheet.first_strike(member, foe)):
        return
    text = f"Its {foe.called(strike.hit.move)} strikes first, for {strike.span}"
    held: list[Fact | None] = [strike.hit]
    pair = sheet.boosted(member, foe)
    if pair and (boosted := first_strike(pair, foe)) and boosted.most > strike.most:
        text += f", or once it has boosted, {boosted.hit.move} does {boosted.span}"
        held.append(boosted.hit)
    yield f"{text}.", held


def boost(sheet: Sheet, member: PokemonSet, foe: Foe) -> Iterator[Clause]:
    """What it takes if the foe sets up on the switch, where that is half its HP or more."""
    pair, worst = sheet.boosted(member, foe), sheet.worst_reply(member, foe)
    if not (
        pair and worst and foe.set_up and (attack := hardest_attack(pair.encounter, foe.expects))
    ):
        return
    if attack.most < TOO_HARD or attack.most <= worst.most:
        return
    hit = attack.hit
    text = f"After its {foe.called(foe.set_up)}, {foe.called(hit.move)} does {attack.span}"
    needed = 100 * hit.high // hit.max_hp + 1
    if needed < 100 and pair.duel.holds:
        text += f", so keep {member.species} above {needed}%"
    yield f"{text}.", [facts.has(foe.using(foe.set_up), foe.set_up), hit]


def theft(sheet: Sheet, member: PokemonSet, foe: Foe) -> Iterator[Clause]:
    if not member.item or member.ability == "Sticky Hold":
        return
    for name in (each.hit.move for each in sheet.attacks(member, foe) if each.most):
        takes = name == "Knock Off" or (name in THEFTS and not foe.member.item)
        if takes and foe.expects(name):
            can = "can" if name in foe.seen else "would"
            yield f"{name} {can} take its {member.item}.", [facts.has(member, member.item)]
