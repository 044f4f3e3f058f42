"""A Sheet in sentences: what to do about each of their Pokémon."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from crucible.calculator.encounter import Encounter
from crucible.calculator.lines import chance_text
from crucible.claims import facts
from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import Inflicts, Outspeeds
from crucible.counters import Matchup, Outcome
from crucible.counters.matchups import SHRUGGED_OFF, TOO_HARD
from crucible.dex.team import PokemonSet
from crucible.scouting import cautions
from crucible.scouting.cautions import Clause
from crucible.scouting.foes import Foe
from crucible.scouting.sheet import (
    SWITCHES,
    Attack,
    Entry,
    Sheet,
    first_strike,
    hardest,
    is_lopsided,
    is_steady,
)
from crucible.teamwork.facts import PURSUIT, hit_with, phazing_move, winning_moves
from crucible.util.text import listed

_SONG = "Perish Song"


def against(sheet: Sheet, foe: Foe) -> Iterator[Claim | None]:
    entries = sheet.entries[foe.species]
    yield from (_entry(sheet, entry, foe) for entry in entries)
    if not any(kind in SWITCHES for kind, _ in entries):
        yield _unanswered(sheet, foe)
        yield _read(sheet, foe)
    yield cautions.explosion(sheet, foe)
    yield _revenge(sheet, foe)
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
    said: list[tuple[str, Fact]] = []
    if order := _order(theirs, foe):
        said.append(order)
    if dealt := hardest(ours.reversed()):
        said.append((f"Your {dealt.hit.move} does {dealt.span}.", dealt.hit))
    # The hardest that it has shown, and then any that would hurt more.
    attacks = [each for each in sheet.attacks(lead, foe) if each.move.name != "Focus Punch"]
    seen = max((a for a in attacks if a.hit.move in foe.seen), key=lambda a: a.most, default=None)
    unseen = max((a for a in attacks if not a.move.explodes), key=lambda a: a.most, default=None)
    if seen and seen.most:
        said.append((f"Its {seen.hit.move} does {seen.span}.", seen.hit))
    if unseen and unseen.most > (max(seen.most, SHRUGGED_OFF) if seen else 0):
        said.append((f"Its {foe.called(unseen.hit.move)} does {unseen.span}.", unseen.hit))
    said += ((_inflicted(each, lead, foe), each) for each in sheet.statuses(lead, foe))
    # A duel leaves out the foe's Intimidate, which could only make a loss worse.
    relief = (each.member for each in sheet.least_hurt(foe))
    if (pair := sheet.pair(lead, foe)).duel.outcome is Outcome.LOSES:
        to = next((f", so go to {each.species}" for each in relief if each != lead), "")
        leaves = "" if pair.is_trapped else to
        said.append((f"Your {lead.species} loses one on one{leaves}.", facts.duelled(pair)))
    elif _wins_as_a_lead(sheet, lead, foe):
        text = f"Your {lead.species} wins one on one, with {listed(winning_moves(pair))}."
        said.append((text, facts.duelled(pair)))
    text, held = " ".join(text for text, _ in said), (fact for _, fact in said)
    return claim("opening", text, *held, member=lead.species, foe=foe.species)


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
    pair = sheet.pair(member, foe)
    if (
        not (pair.traps and pair.revenges and (dealt := sheet.dealt(member, foe)))
        or pair.is_trapped
    ):
        return None
    text = f"{member.species} traps it, and {dealt.hit.move} does {dealt.hit.span}."
    held = facts.traps(member, foe.member), dealt.hit
    return claim("trap", text, *held, member=member.species, foe=foe.species)


def removal(sheet: Sheet, foe: Foe) -> Claim | None:
    """By a trap, by Pursuit, by a member that beats it, or else by the hardest hit."""
    free = [each for each in sheet.team.members if not sheet.pair(each, foe).is_picked_off]
    if found := next(filter(None, (trap(sheet, each, foe) for each in free)), None):
        return found.model_copy(update={"kind": "removal"})
    for member in free:
        if found := pursuit(member, foe):
            return found.model_copy(update={"kind": "removal"})
    for member in (*(each.member for each in sheet.entries[foe.species]), *free):
        pair, dealt = sheet.pair(member, foe), sheet.dealt(member, foe)
        if dealt and _surely_wins(sheet, member, foe):
            text = f"Use {member.species} against it: it wins one on one, and {dealt.hit.move}"
            held = facts.duelled(pair), dealt.hit
            about = {"member": member.species, "foe": foe.species}
            return claim("removal", f"{text} does {dealt.span}.", *held, **about)
    hitters = [(each, dealt) for each in free if (dealt := sheet.dealt(each, foe))]
    for member, dealt in sorted(hitters, key=lambda each: -each[1].mean)[:1]:
        text = f"Try to catch it with {member.species}'s {dealt.hit.move}, for {dealt.span}."
        return claim("removal", text, dealt.hit, member=member.species, foe=foe.species)
    return None


def pursuit(member: PokemonSet, foe: Foe) -> Claim | None:
    """Only if it takes half the foe's HP or more."""
    hit = hit_with(member, PURSUIT, foe.member)
    if not hit or hit.low < TOO_HARD * hit.max_hp:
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
    dealt = hardest(pair.encounter.reversed())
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
    free = [each for each in sheet.team.members if not sheet.pair(each, foe).is_picked_off]
    free.sort(key=lambda each: sheet.taken(each, foe))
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


def _revenge(sheet: Sheet, foe: Foe) -> Claim | None:
    """By the hardest hitter of those that outspeed every set that it may have, and that its
    priority cannot KO. One that is the first switch-in, or that traps it, is named already.

    Short of a sure KO, one that it traps is never sent, and one that it cripples is sent last.
    """
    found = []
    for member in sheet.team.members:
        if ("switch in", member) in sheet.entries[foe.species][:1] or trap(sheet, member, foe):
            continue
        pair, dealt = sheet.pair(member, foe), sheet.dealt(member, foe)
        first = facts.outspeeds(pair.encounter.reversed())
        is_surely_first = first and first.speed > foe.speeds[1]
        if first and is_surely_first and dealt and dealt.mean > TOO_HARD and pair.revenges:
            found.append((member, first, dealt))
    found = [each for each in found if not _falls_to_priority(sheet, each[0], foe)]
    found = [(m, f, a) for m, f, a in found if a.is_a_ko or not sheet.pair(m, foe).is_picked_off]
    sound = [(m, f, a) for m, f, a in found if a.is_a_ko or not sheet.may_be_crippled(m, foe)]
    if not found:
        return None
    member, first, dealt = max(sound or found, key=lambda each: each[2].hit.low)
    said = [_strike(member, foe, first, dealt), *cautions.priority(sheet, member, foe)]
    if not dealt.is_a_ko:
        said += cautions.reply(sheet, member, foe)
    text, held = " ".join(text for text, _ in said), [fact for _, own in said for fact in own]
    boosted = sheet.boosted(member, foe)
    if boosted and (overtakes := facts.outspeeds(boosted.encounter)):
        text += f" After a boost their {foe.species} is the faster, at {overtakes.speed}."
        held.append(overtakes)
    return claim("revenge", text, *held, member=member.species, foe=foe.species)


def _strike(member: PokemonSet, foe: Foe, first: Outspeeds, dealt: Attack) -> Clause:
    """With its chance to KO from full HP, or if it has none, the HP from which it does."""
    hit, speeds = dealt.hit, f"{first.speed} to {first.other_speed}"
    surely = "probably " if foe.may_have_speed(first.speed) else ""
    text = f"{member.species} {surely}outspeeds it, {speeds}, and {hit.move} does {hit.span}"
    if dealt.is_a_ko:
        return f"{text}.", [first, hit]
    if ko := facts.knocks_out(dealt.encounter, dealt.move, at_least=0):
        return f"{text}, a KO {chance_text(ko.chance)} of the time.", [first, hit, ko]
    least = 100 * hit.low // hit.max_hp
    return f"{text}. That is a sure KO only from {least}% or less.", [first, hit]


def _falls_to_priority(sheet: Sheet, member: PokemonSet, foe: Foe) -> bool:
    """Before or after a boost."""
    pairs = filter(None, (*sheet.pairs(member, foe), sheet.boosted(member, foe)))
    return any((strike := first_strike(each, foe)) and strike.most >= 1 for each in pairs)


def _order(theirs: Encounter, foe: Foe) -> tuple[str, Fact] | None:
    """Who is the faster, and whether that rests on a guess at the foe's spread."""
    lead, ours = theirs.defender.member.species, theirs.speeds()[1]
    surely = "probably " if foe.may_have_speed(ours) else ""
    if fact := facts.outspeeds(theirs):
        return f"It {surely}outspeeds your {lead}, {fact.speed} to {ours}.", fact
    if fact := facts.outspeeds(theirs.reversed()):
        return f"Your {lead} {surely}outspeeds it, {ours} to {fact.other_speed}.", fact
    return None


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
