"""What a move, item or ability is for, when that is not damage: against whom, where we can say."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import hardest
from crucible.claims.claim import Claim, Fact
from crucible.claims.facts import has, hit, inflicts, lacks, outspeeds
from crucible.counters import boosts_of
from crucible.critic.contrasts import Contrast, Point, stopping
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.team import PokemonSet
from crucible.sets.edits import move_names
from crucible.teamwork.facts import (
    HALF_HEALS,
    MOST_NAMED,
    attacker_name,
    best_hit,
    ceiling,
    facing,
    figure,
    move_called,
    share_of,
)
from crucible.teamwork.foes import Foe
from crucible.teamwork.roles import DUELLED_SETS, HARD, WALLED, at_its_worst, is_threat
from crucible.util.text import listed

_MANY = 0.3  # Of a species' sets.
_CURES = ("Natural Cure", "Shed Skin", "Guts", "Rest", "Refresh", "Heal Bell", "Aromatherapy")

_BY_STATUS = {
    Status.TOXIC: "badly poisons",
    Status.POISON: "poisons",
    Status.PARALYSIS: "paralyses",
    Status.BURN: "burns",
    Status.SLEEP: "puts a foe to sleep",
}
_BY_PURPOSE = {
    Purpose.SET_UP: "raises its stats",
    Purpose.RECOVER: "restores its HP",
    Purpose.REST: "restores its HP and cures it",
    Purpose.WISH: "heals it or a teammate",
    Purpose.PROTECT: "scouts a move and buys a turn",
    Purpose.SUBSTITUTE: "blocks status and takes a hit",
    Purpose.SPIKES: "hurts grounded foes as they come in",
    Purpose.PHAZE: "forces a foe out",
    Purpose.HAZE: "erases boosts",
    Purpose.BATON_PASS: "brings a teammate in with its boosts",
    Purpose.LEECH_SEED: "drains a foe each turn",
    Purpose.CURE_TEAM: "cures the Team's status",
    Purpose.REFRESH: "cures its own status",
    Purpose.SLEEP_TALK: "lets it move while asleep",
    Purpose.TAUNT: "stops Spikes, healing and boosts",
    Purpose.ENCORE: "locks a foe into its last move",
    Purpose.SCREEN: "halves damage for five turns",
    Purpose.WEATHER: "ends sand until Tyranitar comes back in",
    Purpose.COUNTER: "returns a hit twice over",
    Purpose.DESTINY_BOND: "takes its attacker down with it",
    Purpose.ENDURE: "survives a hit at 1 HP",
    Purpose.TRAP: "keeps a foe from switching",
    Purpose.PERISH_SONG: "forces out or KOs a foe in three turns",
    Purpose.PAIN_SPLIT: "evens its HP with a foe's",
}
USES = {
    "Rapid Spin": "clears Spikes",
    "Beat Up": "strikes once for each healthy member",
    "Leftovers": "restores 1/16 of its HP each turn",
    "Lum Berry": "cures one status",
    "Chesto Berry": "wakes it once",
    "Choice Band": "raises its Attack by half",
    "Salac Berry": "raises its Speed at low HP",
    "Liechi Berry": "raises its Attack at low HP",
    "Petaya Berry": "raises its Sp. Attack at low HP",
    "White Herb": "undoes one drop in its stats",
    "Natural Cure": "cures its status when it switches out",
    "Intimidate": "lowers a foe's Attack",
    "Immunity": "keeps it from being poisoned",
    "Thick Fat": "halves Fire and Ice damage",
    "Rock Head": "spares it recoil",
    "Serene Grace": "doubles the chance of side effects",
}

Use = tuple[str, str, Sequence[Point]]  # A kind of Claim, its words before the foes, and those.


def use_of(member: PokemonSet, part: str) -> str | None:
    """In general, such as "forces a foe out"."""
    move = move_called(member, part)
    if part in USES or move is None:
        return USES.get(part)
    if move.is_attack and move.priority > 0:
        return "strikes first"
    purpose = purpose_of(move)
    return _BY_STATUS[move.status] if purpose is Purpose.STATUS else _BY_PURPOSE.get(purpose)


def parts_of(contrast: Contrast, foes: Sequence[Foe], weather: Weather) -> Iterator[Claim]:
    """Those that only the better set has."""
    better, worse, name = contrast.better, contrast.worse, contrast.new.species
    verb, ending = ("gains", "gained") if contrast.is_gain else ("loses", "lost")
    for part in (*move_names(better), better.item, better.ability):
        if has(worse, part) or not (general := use_of(better, part)):
            continue
        uses = (use for use in _uses(contrast, part, foes, weather) if use[2])
        kind, words, points = next(uses, ("part", f"which {general}", []))
        named = f" {listed([each.words for each in points])}" if points else ""
        facts: list[Fact | None] = [fact for each in points for fact in each.facts]
        text = f"{name} {verb} {part}, {words}{named}."
        facts += [has(better, part), lacks(worse, part)]
        yield from filter(None, [contrast.change.said(f"{kind}_{ending}", text, *facts)])
    if worse.item == "Choice Band":
        words = "is no longer locked" if contrast.is_gain else "is now locked"
        text = f"{name} {words} into one move by Choice Band."
        facts = [has(worse, "Choice Band"), lacks(better, "Choice Band")]
        yield from filter(None, [contrast.change.said("lock", text, *facts)])


def _uses(contrast: Contrast, part: str, foes: Sequence[Foe], weather: Weather) -> Iterator[Use]:
    """The most telling first."""
    member = contrast.better
    if (move := move_called(member, part)) is None:
        return
    if purpose_of(move) is Purpose.STATUS:
        words = "for foes that take its attacks well:"
        yield "status", words, _first(_target(member, move, foe) for foe in foes)
    words = f"with which it {'stops' if contrast.is_gain else 'stopped'}"
    yield "means", words, _first(_stopped(contrast, part, foe, weather) for foe in foes)
    if part in HALF_HEALS:
        words = "which heals more than it takes from"
        yield "healing", words, _first(_outhealed(member, foe) for foe in foes)
    if stages := boosts_of(replace(member, moves=(part,))):
        for deed, share in (("OHKO", 1.0), ("do half or more to", HARD)):
            points = _first(_boosted(member, stages, foe, share) for foe in foes)
            yield "boost", f"one use of which lets it {deed}", points
        points = _first(_overtaken(member, stages, foe) for foe in foes)
        yield "pace", "one use of which lets it outspeed", points


def _first(points: Iterable[Point | None]) -> list[Point]:
    return [*itertools.islice(filter(None, points), MOST_NAMED)]


def _target(member: PokemonSet, move: Move, foe: Foe) -> Point | None:
    """One that its attacks do not break, and that cannot shed the status."""

    def is_open(each: PokemonSet) -> bool:
        is_lasting = not any(has(each, cure) for cure in _CURES)
        is_unbroken = hardest(member, each) < HARD
        if move.status is Status.PARALYSIS and not is_threat(each):
            return False
        return is_lasting and is_unbroken and bool(inflicts(facing(member, each), move))

    target = foe.usually(is_open, _MANY)
    blow = target and best_hit(member, target)
    if not (target and blow and share_of(blow) < HARD):
        return None
    name = foe.species if foe.usually(is_open) else f"some {foe.species}"
    return Point(f"{name} ({ceiling(blow)})", [blow, inflicts(facing(member, target), move)])


def _stopped(contrast: Contrast, move: str, foe: Foe, weather: Weather) -> Point | None:
    """Only the better set stops it, and uses the move to do so."""
    edge, member = stopping(weather), contrast.better

    def needs_it(each: PokemonSet) -> bool:
        is_used = move in at_its_worst(member, each, weather).duel.moves
        return is_used and edge.holds(member, contrast.worse, each)

    if foe.punishes(member):
        return None
    found = foe.commonest(DUELLED_SETS).hardest_first(member).usually(needs_it)
    return edge.point(contrast, found) if found else None


def _outhealed(member: PokemonSet, foe: Foe) -> Point | None:
    worst = foe.worst_for(member)
    blow = best_hit(worst, member)
    if not (blow and WALLED < share_of(blow) < HARD):
        return None
    return Point(f"{attacker_name(worst)} ({ceiling(blow)})", [blow])


def _boosted(member: PokemonSet, stages: dict[str, int], foe: Foe, share: float) -> Point | None:
    """Its hardest attack takes that share on every roll after one boost, and not before."""
    target = foe.usual
    before = best_hit(member, target)
    if not (before and (move := move_called(member, before.move))):
        return None
    after = hit(Encounter(Fighter(member, boosts=stages), Fighter(target)), move)
    if not before.high < share * before.max_hp <= after.low:
        return None
    words = f"{foe.species} ({figure(after)}; {before.span} unboosted)"
    return Point(words, [after, before])


def _overtaken(member: PokemonSet, stages: dict[str, int], foe: Foe) -> Point | None:
    """An attacker that is the faster until the member boosts."""
    target = foe.usual
    before = outspeeds(facing(target, member))
    after = outspeeds(Encounter(Fighter(member, boosts=stages), Fighter(target)))
    if not (before and after and is_threat(target)):
        return None
    return Point(f"{foe.species} ({after.speed} Speed to its {after.other_speed})", [after, before])
