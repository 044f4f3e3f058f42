"""A Sheet in sentences: what to do about each of their Pokémon."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from crucible.calculator.encounter import Encounter
from crucible.claims import facts
from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import Inflicts
from crucible.counters import Matchup, Outcome
from crucible.counters.matchups import SHRUGGED_OFF, TOO_HARD
from crucible.dex.team import PokemonSet
from crucible.scouting import cautions
from crucible.scouting.foes import Foe
from crucible.scouting.revenge import revenge
from crucible.scouting.sheet import (
    SWITCHES,
    Attack,
    Entry,
    Sheet,
    hardest_attack,
    is_lopsided,
    worst_of,
)
from crucible.teamwork.facts import PURSUIT, Clause, claim_of, hit_with, phazing_move, winning_moves
from crucible.teamwork.roles import is_steady
from crucible.util.text import listed

_SONG = "Perish Song"


def against(sheet: Sheet, foe: Foe) -> Iterator[Claim | None]:
    entries = sheet.entries[foe.species]
    yield from (_entry(sheet, entry, foe) for entry in entries)
    if not any(kind in SWITCHES for kind, _ in entries):
        yield _unanswered(sheet, foe)
        yield _read(sheet, foe)
    yield cautions.explosion(sheet, foe)
    yield revenge(sheet, foe)
    yield cautions.guts(sheet, foe)
    yield cautions.weather(sheet, foe)
    for member in sheet.team.members:
        yield trapped(sheet, member, foe)
        yield trap(sheet, member, foe)


def opening(sheet: Sheet, foe: Foe) -> Claim | None:
    """The two leads. Both come in at once, so the Intimidate of each counts."""
    lead = sheet.team.members[0]
    is_intimidated = sheet.reversed(lead, foe).encounter.attacker.is_intimidated
    theirs = sheet.pair(lead, foe).encounter
    ours = replace(theirs, defender=replace(theirs.defender, is_intimidated=is_intimidated))
    said = [*_order(theirs, foe)]
    if dealt := hardest_attack(ours.reversed()):
        said.append((f"Your {dealt.hit.move} does {dealt.span}.", [dealt.hit]))
    said += [*_dangers_to_a_lead(sheet, lead, foe), *_outcome_for_a_lead(sheet, lead, foe)]
    return claim_of("opening", said, member=lead.species, foe=foe.species)


def other_lead(sheet: Sheet, foe: Foe) -> Claim | None:
    """If the lead loses to theirs, a member that surely beats it."""
    lost = sheet.pair(sheet.team.members[0], foe)
    if lost.duel.outcome is not Outcome.LOSES:
        return None
    named = [each.member for each in sheet.entries[foe.species]]
    for member in (*named, *sheet.team.members):
        if _wins_as_a_lead(sheet, member, foe):
            text = (
                f"{lost.member.species} loses one on one to {foe.species}, their likeliest lead. "
                f"Consider leading {member.species}, which beats it."
            )
            held = facts.duelled(lost), facts.duelled(sheet.pair(member, foe))
            return claim("other lead", text, *held, member=member.species, foe=foe.species)
    return None


def trapped(sheet: Sheet, member: PokemonSet, foe: Foe) -> Claim | None:
    if not (sheet.pair(member, foe).is_picked_off and (worst := sheet.worst(member, foe))):
        return None
    hit = worst.hit
    text = f"It traps your {member.species}, and its {foe.called(hit.move)} does {worst.span}."
    held = facts.traps(foe.member, member), hit
    return claim("trapped", text, *held, member=member.species, foe=foe.species)


def trap(sheet: Sheet, member: PokemonSet, foe: Foe) -> Claim | None:
    if not (dealt := sheet.trapping_hit(member, foe)):
        return None
    text = f"{member.species} traps it, and {dealt.hit.move} does {dealt.hit.span}."
    held = facts.traps(member, foe.member), dealt.hit
    return claim("trap", text, *held, member=member.species, foe=foe.species)


def removal(sheet: Sheet, foe: Foe) -> Claim | None:
    """By a trap, by Pursuit, by a member that beats it, or else by a hard hit as it comes in."""
    free = sheet.free_of(foe)
    catches = chain((trap(sheet, each, foe) for each in free), (pursuit(of, foe) for of in free))
    if found := next(filter(None, catches), None):
        return found.model_copy(update={"kind": "removal"})
    for member in (*(each.member for each in sheet.entries[foe.species]), *free):
        pair, dealt = sheet.pair(member, foe), sheet.dealt(member, foe)
        if dealt and _surely_wins(sheet, member, foe):
            text = f"Use {member.species} against it: it wins one on one, and {dealt.hit.move}"
            held = facts.duelled(pair), dealt.hit
            about = {"member": member.species, "foe": foe.species}
            return claim("removal", f"{text} does {dealt.span}.", *held, **about)
    hits = ((each, hardest_attack(sheet.reversed(each, foe).encounter)) for each in free)
    hitters = [(each, dealt) for each, dealt in hits if dealt and dealt.mean >= TOO_HARD]
    for member, dealt in sorted(hitters, key=lambda each: -each[1].mean)[:1]:
        text = f"Try to catch it with {member.species}'s {dealt.hit.move}, for {dealt.span}."
        return claim("removal", text, dealt.hit, member=member.species, foe=foe.species)
    return None


def pursuit(member: PokemonSet, foe: Foe) -> Claim | None:
    """Only if it takes half the foe's HP or more. Baton Pass escapes it."""
    hit = hit_with(member, PURSUIT, foe.member)
    if not hit or hit.low < TOO_HARD * hit.max_hp or foe.expects("Baton Pass"):
        return None
    text = f"{member.species}'s Pursuit does {hit.span} to it as it switches out."
    return claim("pursuit", text, hit, member=member.species, foe=foe.species)


def deed(pair: Matchup, whose: str, called: Callable[[str], str] = str) -> Clause:
    """How the member stops the foe, such as "wins with Surf". The foe is "your" or "their"."""
    duel, name, fact = pair.duel, f"{whose} {pair.foe.species}", facts.duelled(pair)
    usually = "" if is_steady(pair) else "usually "
    if duel.outcome is Outcome.PHAZES:
        means = f" with {called(move)}" if (move := phazing_move(pair)) else ""
        return f"{usually}forces {name} out{means}", [fact]
    if duel.outcome is not Outcome.WINS:
        return f"{usually}walls {name}", [fact]
    dealt = hardest_attack(pair.encounter.reversed())
    used = winning_moves(pair)
    if dealt and used == [dealt.hit.move] and dealt.most <= SHRUGGED_OFF:
        means = f"{called(dealt.hit.move)} for {dealt.span}"
        return f"{usually}wins slowly, with {means}", [fact, dealt.hit]
    return f"{usually}wins with {listed([*map(called, used)])}", [fact]


def _wins_as_a_lead(sheet: Sheet, member: PokemonSet, foe: Foe) -> bool:
    """With the Intimidate of either."""
    is_beaten = sheet.reversed(member, foe).duel.outcome is Outcome.LOSES
    return is_beaten and _surely_wins(sheet, member, foe)


def _surely_wins(sheet: Sheet, member: PokemonSet, foe: Foe) -> bool:
    pair = sheet.pair(member, foe)
    if sheet.spoiling_blast(member, foe) or not (pair.wins and sheet.answers(member, foe)):
        return False
    return not sheet.loses_to_a_boost(member, foe) and is_lopsided(pair)


def _entry(sheet: Sheet, entry: Entry, foe: Foe) -> Claim | None:
    """What each of the foe's moves does to the member on the way in, and what it does then."""
    kind, member = entry
    pair, attacks = sheet.pair(member, foe), sheet.attacks(member, foe)
    takes = []
    if seen := [each for each in attacks if each.hit.move in foe.seen]:
        takes.append(f"takes {_taken(seen)}")
    if unseen := [each for each in attacks if each.hit.move not in foe.seen]:
        takes.append(f"would take {_taken(unseen)}")
    said = [f"{_taker(member, attacks)} {', and '.join(takes) or 'has no attack to fear'}."]
    statuses = sheet.statuses(member, foe)
    said += (_inflicted(each, member, foe) for each in statuses)
    held: list[Fact | None] = [*(each.hit for each in attacks), *statuses]
    if statuses and (cure := facts.has(member, "Natural Cure")):
        said.append("Natural Cure ends that when it switches out.")
        held.append(cure)
    for text, grounds in (*cautions.theft(sheet, member, foe), *cautions.boost(sheet, member, foe)):
        said.append(text)
        held += grounds
    if kind == "pivot":
        then = "may then lose one on one" if pair.wins else "should not stay in"
        said.append(f"It can take a hit, but {then}.")
        held.append(facts.duelled(pair))
    else:
        does, grounds = deed(pair, "their")
        held += grounds
        if sheet.spoiling_blast(member, foe):
            does += f", unless their {foe.species} explodes"
        if (boosted := sheet.boosted(member, foe)) and sheet.loses_to_a_boost(member, foe):
            does += f", but loses if their {foe.species} has boosted"
            held.append(facts.duelled(boosted))
        if pair.duel.outcome is Outcome.WALLS and foe.expects(_SONG):
            does += f", until its {foe.called(_SONG)} forces a switch"
            held.append(facts.has(foe.using(_SONG), _SONG))
        said.append(f"One on one it {does}.")
    return claim(kind, " ".join(said), *held, member=member.species, foe=foe.species)


def _unanswered(sheet: Sheet, foe: Foe) -> Claim | None:
    """With the member that comes closest, if one stops it more often than not."""
    held: list[Fact | None] = []
    close, cost = list[Matchup](), ""
    for member in sheet.team.members:
        upset, reply = sheet.upset(member, foe), sheet.crushing_reply(member, foe)
        if upset:
            held.append(facts.duelled(upset))
            if upset.answers and sheet.answers(member, foe) and not reply:
                close.append(upset)
        elif reply:
            held.append(reply.hit)
            cost = " without risking two thirds of its HP"
        else:
            return None
    text = f"None of yours can be sure to stop it one on one{cost}."
    if best := max(close, key=lambda pair: pair.duel.times / pair.duel.played, default=None):
        does, grounds = deed(best, "their")
        blast = ", unless it explodes" if sheet.spoiling_blast(best.member, foe) else ""
        text += f" {best.member.species} {does}{blast}."
        held += (fact for fact in grounds if fact not in held)
    return claim("unanswered", text, *held, foe=foe.species)


def _read(sheet: Sheet, foe: Foe) -> Claim | None:
    """With nothing that takes all its attacks, a member that shrugs off each: the one that a
    wrong guess costs least."""
    free = sorted(sheet.free_of(foe), key=lambda each: sheet.taken(each, foe))
    named = [each.member for each in sheet.entries[foe.species]]
    takes = defaultdict[PokemonSet, list[Attack]](list)
    for column in zip(*(sheet.attacks(member, foe) for member in free), strict=True):
        options = zip(column, free, strict=True)
        attack, member = min(options, key=lambda pair: pair[0].most > SHRUGGED_OFF)
        is_told = member in named or (attack.move.explodes and cautions.explosion(sheet, foe))
        if foe.expects(attack.hit.move) and attack.most <= SHRUGGED_OFF and not is_told:
            takes[member].append(attack)
    said = (f"{_taker(member, own)} takes {_taken(own)}." for member, own in takes.items())
    hits = (each.hit for each in chain(*takes.values()))
    return claim("read", " ".join(said), *hits, foe=foe.species)


def _order(theirs: Encounter, foe: Foe) -> Iterator[Clause]:
    """Who is the faster, and whether that rests on a guess at the foe's spread."""
    lead, ours = theirs.defender.member.species, theirs.speeds()[1]
    surely = "probably " if foe.may_have_speed(ours) else ""
    if fact := facts.outspeeds(theirs):
        yield f"It {surely}outspeeds your {lead}, {fact.speed} to {ours}.", [fact]
    elif fact := facts.outspeeds(theirs.reversed()):
        yield f"Your {lead} {surely}outspeeds it, {ours} to {fact.other_speed}.", [fact]


def _dangers_to_a_lead(sheet: Sheet, lead: PokemonSet, foe: Foe) -> Iterator[Clause]:
    """The hardest attack that the foe has shown, any that would hurt more, and its status moves."""
    attacks = [each for each in sheet.attacks(lead, foe) if each.move.name != "Focus Punch"]
    seen = worst_of(each for each in attacks if each.hit.move in foe.seen)
    other = worst_of(each for each in attacks if not each.move.explodes)
    if seen and seen.most:
        yield f"Its {seen.hit.move} does {seen.span}.", [seen.hit]
    if other and other.most > (max(seen.most, SHRUGGED_OFF) if seen else 0):
        yield f"Its {foe.called(other.hit.move)} does {other.span}.", [other.hit]
    for status in sheet.statuses(lead, foe):
        yield _inflicted(status, lead, foe), [status]


def _outcome_for_a_lead(sheet: Sheet, lead: PokemonSet, foe: Foe) -> Iterator[Clause]:
    """A lost duel leaves out the foe's Intimidate, which could only make it worse."""
    pair = sheet.pair(lead, foe)
    if pair.duel.outcome is Outcome.LOSES:
        relief = [each.member.species for each in sheet.least_hurt(foe) if each.member != lead]
        leaves = f", so go to {relief[0]}" if relief and not pair.is_trapped else ""
        yield f"Your {lead.species} loses one on one{leaves}.", [facts.duelled(pair)]
    elif _wins_as_a_lead(sheet, lead, foe):
        means = listed(winning_moves(pair))
        yield f"Your {lead.species} wins one on one, with {means}.", [facts.duelled(pair)]


def _inflicted(fact: Inflicts, member: PokemonSet, foe: Foe) -> str:
    effect = fact.effect.replace(" it", f" your {member.species}")
    return f"{fact.move} {'can' if fact.move in foe.seen else 'would'} {effect}."


def _taker(member: PokemonSet, attacks: Sequence[Attack]) -> str:
    is_softened = any(each.before_intimidate for each in attacks)
    return f"After Intimidate, {member.species}" if is_softened else member.species


def _taken(attacks: Sequence[Attack]) -> str:
    """Such as "8-10% from Ice Punch or Fire Punch and nothing from Thunder", the most first."""
    moves = defaultdict[str, list[str]](list)
    for hit in sorted((each.hit for each in attacks), key=lambda each: -each.high):
        moves[hit.span if hit.high else "nothing"].append(hit.move)
    return listed([f"{span} from {listed(own, 'or')}" for span, own in moves.items()])
