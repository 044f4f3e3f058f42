"""A Sheet in sentences: what to do about each of their Pokémon, and the rolls that matter."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

from crucible.calculator.encounter import Encounter
from crucible.claims import facts
from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import Hit, Inflicts, Knockout
from crucible.counters import Matchup, Outcome
from crucible.counters.matchups import SHRUGGED_OFF, TOO_HARD
from crucible.dex.team import PokemonSet
from crucible.scouting.foes import Foe
from crucible.scouting.sheet import SWITCHES, Attack, Entry, Sheet, hardest
from crucible.util.text import listed

_SPIN = "Rapid Spin"
_MOST_HITS = 3  # That a boosted foe's KO is counted to.
_LONG_ODDS = 0.05  # Less than one roll in sixteen.


def against(sheet: Sheet, foe: Foe) -> Iterator[Claim | None]:
    entries = sheet.entries[foe.species]
    yield from (_entry(sheet, entry, foe) for entry in entries)
    if not any(kind in SWITCHES for kind, _ in entries):
        yield _unanswered(sheet, foe)
        yield _read(sheet, foe)
    yield _revenge(sheet, foe)
    for member in sheet.team.members:
        yield trapped(sheet, member, foe)
        yield trap(sheet, member, foe)
        yield _spin_block(sheet, member, foe)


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
        said.append((f"Your {dealt.hit.move} does {dealt.hit.span}.", dealt.hit))
    # The hardest that it has shown, and then any that would hurt more.
    attacks = [each for each in sheet.attacks(lead, foe) if each.move.name != "Focus Punch"]
    seen = max((a for a in attacks if a.hit.move in foe.seen), key=lambda a: a.most, default=None)
    unseen = max((a for a in attacks if not a.move.explodes), key=lambda a: a.most, default=None)
    if seen and seen.most:
        said.append((f"Its {seen.hit.move} does {seen.hit.span}.", seen.hit))
    if unseen and unseen.most > (max(seen.most, SHRUGGED_OFF) if seen else 0):
        said.append((f"Its {foe.called(unseen.hit.move)} does {unseen.hit.span}.", unseen.hit))
    said += ((_inflicted(each, foe), each) for each in sheet.statuses(lead, foe))
    # A duel leaves out the foe's Intimidate, which could only make a loss worse.
    relief = (member for kind, member in sheet.entries[foe.species] if kind != "check")
    if (pair := sheet.pair(lead, foe)).duel.outcome is Outcome.LOSES:
        to = next((f", so go to {each.species}" for each in relief if each != lead), "")
        leaves = "" if pair.is_trapped else to
        said.append((f"Your {lead.species} loses one on one{leaves}.", facts.duelled(pair)))
    text, held = " ".join(text for text, _ in said), (fact for _, fact in said)
    return claim("opening", text, *held, member=lead.species, foe=foe.species)


def spikes(sheet: Sheet) -> Claim | None:
    """Only if they hurt half of the foes or more."""
    layer = next((each for each in sheet.team.members if "Spikes" in each.moves), None)
    hurt = {foe.species: fact for foe in sheet.foes if (fact := facts.grounded(foe.member))}
    if layer is None or 2 * len(hurt) < len(sheet.foes):
        return None
    text = f"{layer.species} lays them, and they hurt their {listed([*hurt])}."
    held = [facts.has(layer, "Spikes"), *hurt.values()]
    if spinners := [foe for foe in sheet.foes if foe.expects(_SPIN)]:
        can = "can" if all(_SPIN in foe.seen for foe in spinners) else "can probably"
        text += f" Their {listed([foe.species for foe in spinners])} {can} spin them away."
        held += (facts.has(foe.using(_SPIN), _SPIN) for foe in spinners)
    return claim("spikes", text, *held, member=layer.species)


def rolls(sheet: Sheet) -> Iterator[Claim | None]:
    """What a boost does to the one that is brought in, and then the KOs that depend on the roll."""
    firsts = [(entry, foe) for foe in sheet.foes for entry in sheet.entries[foe.species][:1]]
    for (_, member), foe in firsts:
        pair = sheet.boosted(member, foe)
        attack = hardest(pair.encounter, foe.expects) if pair else None
        if attack and attack.hit.attacker.boosts.get("spa" if attack.move.special else "atk"):
            kos = (_knockout(attack, hits) for hits in range(1, _MOST_HITS + 1))
            yield _roll("boosted", next((ko for ko in kos if ko), None), member, foe)
    for (_, member), foe in firsts:
        if (attack := sheet.worst(member, foe)) and attack.move.name != "Focus Punch":
            yield _roll("roll", _close_call(attack, hits=2), member, foe)
    for foe, member in product(sheet.foes, sheet.team.members):
        yield _roll("roll", _close_call(sheet.worst(member, foe)), member, foe)
        yield _roll("roll", _close_call(sheet.dealt(member, foe)), member, foe, is_yours=True)


def trapped(sheet: Sheet, member: PokemonSet, foe: Foe) -> Claim | None:
    if not (sheet.pair(member, foe).is_picked_off and (worst := sheet.worst(member, foe))):
        return None
    hit = worst.hit
    text = f"It traps your {member.species}, and its {foe.called(hit.move)} does {hit.span}."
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


def deed(pair: Matchup, called: Callable[[str], str] = str) -> str:
    """How the member stops the foe, such as "wins with Surf"."""
    if pair.duel.outcome is Outcome.WINS:
        return f"wins with {listed([*map(called, pair.duel.moves[:2])])}"
    name = pair.foe.species
    return f"forces {name} out" if pair.duel.outcome is Outcome.PHAZES else f"walls {name}"


def _entry(sheet: Sheet, entry: Entry, foe: Foe) -> Claim | None:
    """What each of the foe's moves does to the member on the way in, and what it does then."""
    kind, member = entry
    pair, hits = sheet.pair(member, foe), [each.hit for each in sheet.attacks(member, foe)]
    takes = []
    if seen := [hit for hit in hits if hit.move in foe.seen]:
        takes.append(f"takes {_taken(seen)}")
    if unseen := [hit for hit in hits if hit.move not in foe.seen]:
        takes.append(f"would take {_taken(unseen)}")
    who = member.species
    is_physical = any(each.most and not each.move.special for each in sheet.attacks(member, foe))
    if is_physical and pair.encounter.user.boosts.attack < 0:
        who = f"After Intimidate, {who}"
    said = [f"{who} {', and '.join(takes) or 'has no attack to fear'}."]
    statuses = sheet.statuses(member, foe)
    said += (_inflicted(each, foe) for each in statuses)
    held: list[Fact] = [*hits, *statuses, facts.duelled(pair)]
    if kind == "pivot":
        said.append("It can take a hit, but should not stay in.")
    elif (boosted := sheet.boosted(member, foe)) and sheet.loses_to_a_boost(member, foe):
        said.append(f"One on one it {deed(pair)}, but loses if their {foe.species} has boosted.")
        held.append(facts.duelled(boosted))
    else:
        said.append(f"One on one it {deed(pair)}.")
    return claim(kind, " ".join(said), *held, member=member.species, foe=foe.species)


def _unanswered(sheet: Sheet, foe: Foe) -> Claim | None:
    failures = (
        next((facts.duelled(each) for each in sheet.pairs(m, foe) if not each.duel.holds), None)
        for m in sheet.team.members
    )
    text = "None of yours can be sure to stop it one on one."
    return claim("unanswered", text, *failures, foe=foe.species)


def _read(sheet: Sheet, foe: Foe) -> Claim | None:
    """With nothing that takes all its attacks, the member that takes least from each."""
    free = [each for each in sheet.team.members if not sheet.pair(each, foe).is_picked_off]
    takes = defaultdict[str, list[Hit]](list)
    for column in zip(*(sheet.attacks(member, foe) for member in free), strict=True):
        attack, member = min(zip(column, free, strict=True), key=lambda pair: pair[0].most)
        if foe.expects(attack.hit.move) and attack.most <= SHRUGGED_OFF:
            takes[member.species].append(attack.hit)
    said = (f"{name} takes {_taken(own)}." for name, own in takes.items())
    return claim("read", " ".join(said), *chain(*takes.values()), foe=foe.species)


def _revenge(sheet: Sheet, foe: Foe) -> Claim | None:
    """By the hardest hitter of those that outspeed every set that it may have. One that is the
    first switch-in, or that traps it, has been named already."""
    found = []
    for member in sheet.team.members:
        if ("switch in", member) in sheet.entries[foe.species][:1] or trap(sheet, member, foe):
            continue
        pair, dealt = sheet.pair(member, foe), sheet.dealt(member, foe)
        first = facts.outspeeds(pair.encounter.reversed())
        is_surely_first = first and first.speed > foe.speeds[1]
        if first and is_surely_first and dealt and dealt.mean > TOO_HARD and pair.revenges:
            found.append((member, first, dealt.hit))
    if not found:
        return None
    member, first, hit = max(found, key=lambda each: each[2].low)
    speeds, held = f"{first.speed} to {first.other_speed}", [first, hit]
    text = f"{member.species} outspeeds it, {speeds}, and {hit.move} does {hit.span}."
    boosted = sheet.boosted(member, foe)
    if boosted and (overtakes := facts.outspeeds(boosted.encounter)):
        text += f" After a boost it is the faster, at {overtakes.speed}."
        held.append(overtakes)
    return claim("revenge", text, *held, member=member.species, foe=foe.species)


def _spin_block(sheet: Sheet, member: PokemonSet, foe: Foe) -> Claim | None:
    layer = next((each for each in sheet.team.members if "Spikes" in each.moves), None)
    spin = next((a for a in sheet.attacks(member, foe) if a.move.name == _SPIN), None)
    worst = sheet.worst(member, foe)
    if not layer or not spin or spin.most:
        return None
    text = f"{member.species} blocks its {foe.called(spin.hit.move)}, and keeps your Spikes down."
    held = [facts.has(layer, "Spikes"), spin.hit]
    if worst:
        text += f" It takes {worst.hit.span} from its {foe.called(worst.hit.move)}."
        held.append(worst.hit)
    return claim("spin block", text, *held, member=member.species, foe=foe.species)


def _order(theirs: Encounter, foe: Foe) -> tuple[str, Fact] | None:
    """Who is the faster, and whether that rests on a guess at the foe's spread."""
    lead, ours = theirs.defender.member.species, theirs.speeds()[1]
    surely = "" if ours < foe.speeds[0] or ours > foe.speeds[1] else "probably "
    if fact := facts.outspeeds(theirs):
        return f"It {surely}outspeeds your {lead}, {fact.speed} to {ours}.", fact
    if fact := facts.outspeeds(theirs.reversed()):
        return f"Your {lead} {surely}outspeeds it, {ours} to {fact.other_speed}.", fact
    return None


def _inflicted(fact: Inflicts, foe: Foe) -> str:
    return f"{fact.move} {'can' if fact.move in foe.seen else 'would'} {fact.effect}."


def _taken(hits: Sequence[Hit]) -> str:
    """Such as "8-10% from Ice Punch or Fire Punch and nothing from Thunder", the most first."""
    moves = defaultdict[str, list[str]](list)
    for hit in sorted(hits, key=lambda each: -each.high):
        moves[hit.span if hit.high else "nothing"].append(hit.move)
    return listed([f"{span} from {' or '.join(own)}" for span, own in moves.items()])


def _knockout(attack: Attack, hits: int) -> Knockout | None:
    return facts.knocks_out(attack.encounter, attack.move, hits=hits, at_least=0)


def _close_call(attack: Attack | None, hits: int = 1) -> Knockout | None:
    """Only if the KO may go either way."""
    fact = _knockout(attack, hits) if attack else None
    return fact if fact and _LONG_ODDS < fact.chance < 1 - _LONG_ODDS else None


def _roll(
    kind: str, fact: Knockout | None, member: PokemonSet, foe: Foe, *, is_yours: bool = False
) -> Claim | None:
    if fact is None:
        return None
    theirs = fact.text.replace(fact.move, foe.called(fact.move), 1)
    text = f"Your {fact.text}" if is_yours else f"Their {theirs}"
    after = ", after Intimidate" if fact.attacker.is_intimidated else ""
    return claim(kind, f"{text}{after}.", fact, member=member.species, foe=foe.species)
