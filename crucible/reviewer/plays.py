"""The plays that a player would retell: a trap, a freeze, a sleep, a sweep, a theft, the Spikes.

Each pays off over several turns, so it may show as no one swing of the graph. They are read from
the log alone.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from crucible.claims import facts
from crucible.claims.claim import Fact
from crucible.dex.moves import move_named
from crucible.dex.purpose import Purpose, purpose_of
from crucible.engine.cues import Cue
from crucible.protocol.events import ENTRIES
from crucible.protocol.phrases import STATUSES
from crucible.replays.game import Attempt
from crucible.results.words import counted
from crucible.reviewer.causes import is_spent
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.records import SIDES, PlayRow
from crucible.reviewer.spikes import spikes_plays, spikes_war
from crucible.reviewer.timeline import Timeline, happened, over, play, raised, stages_text
from crucible.util.text import listed

_A_SWEEP = 2  # KOs.
_A_RAMPAGE = 150  # HP, in hundredths, that a boosted Pokémon takes with fewer.
_MOST_OF_ITS_PP = 3 / 4
_A_LONG_SLEEP = 2  # Turns lost.
_A_LONG_ABSENCE = 8  # Turns that it is held for, on the bench or not.
_THEFTS = {"Thief": "stole", "Covet": "stole", "Knock Off": "knocked off"}
_STOPS = {"frz": Cue.FROZEN, "slp": Cue.ASLEEP}


@dataclass
class _Stay:
    """A Pokémon's time in the battle, from one entry to the next."""

    side: int
    species: str
    turn: int
    line: int  # The first with it in.
    passer: str  # Who used Baton Pass to bring it in.
    attempts: list[tuple[int, Attempt]] = field(default_factory=list)  # With the turn of each.

    @property
    def kos(self) -> list[tuple[int, Attempt]]:
        return [(turn, each) for turn, each in self.attempts if each.knocks_out]


def plays_in(timeline: Timeline, teams: Sequence[KnownTeam]) -> list[PlayRow]:
    stays = _stays(timeline)
    found = [*_traps(timeline, stays, teams), *_sweeps(timeline, stays), *_thefts(timeline)]
    found += spikes_plays(timeline)
    found += filter(None, (_rampage(timeline, stay) for stay in stays))
    for turn in timeline.game.turns:
        stopping = (each for each in turn.attempts if each.status in _STOPS and not each.cure)
        found += filter(None, (_stop(timeline, turn.number, each, teams) for each in stopping))
    return sorted(found, key=lambda row: (row.turn, row.last_turn))


def _stays(timeline: Timeline) -> list[_Stay]:
    game, stays, number = timeline.game, list[_Stay](), 1
    attempts = {each.at: each for turn in game.turns for each in turn.attempts}
    for line, event in enumerate(game.events):
        if event.kind == "turn":
            number = int(event.part(0))
        elif event.kind in ENTRIES:
            side = event.side
            passer = timeline.at(line, side).species if event.cause == "Baton Pass" else ""
            stays.append(_Stay(side, timeline.at(line + 1, side).species, number, line + 1, passer))
        elif attempt := attempts.get(line):
            stay = next(each for each in reversed(stays) if each.side == attempt.side)
            stay.attempts.append((number, attempt))
    return stays


def _traps(timeline: Timeline, stays: list[_Stay], teams: Sequence[KnownTeam]) -> Iterator[PlayRow]:
    players = timeline.game.players
    for stay in stays:
        side = stay.side
        for number, ko in stay.kos:
            trap = facts.traps(teams[side].member(ko.user), teams[1 - side].member(ko.target))
            if not trap:
                continue
            victim = next(
                each for each in reversed(stays) if each.side != side and each.line <= ko.at
            )
            if is_spent(timeline.at(max(stay.line, victim.line), 1 - side)):
                continue
            opening, passed = _passing(timeline, stay)
            text = (
                f"{opening}{players[side]}'s {ko.user} trapped {ko.target} with "
                f"{teams[side].member(ko.user).ability}, and KO'd it with {ko.used}."
            )
            first = stay.turn if passed else max(stay.turn, victim.turn)
            yield play("trap", side, (first, number), text, *passed, trap, _ko(number, ko))


def _sweeps(timeline: Timeline, stays: list[_Stay]) -> Iterator[PlayRow]:
    for stay in stays:
        side = stay.side
        kos = [(number, ko) for number, ko in stay.kos if raised(timeline.at(ko.at, side).boosts)]
        if len(kos) < _A_SWEEP:
            continue
        line = kos[0][1].at
        boosts = raised(timeline.at(line, side).boosts)
        starts = range(stay.turn, kos[0][0] + 1)
        first = next(n for n in starts if _is_boosted(timeline, stay, n) or n == starts[-1])
        opening, passed = _passing(timeline, stay)
        text = (
            f"{opening}{timeline.game.players[side]}'s {stay.species}, at {stages_text(boosts)}, "
            f"KO'd {listed([ko.target for _, ko in kos])}."
        )
        stood = timeline.stood(line, side, f"{stay.species} had {stages_text(boosts)}", **boosts)
        turns = first, kos[-1][0]
        spent = [*_pp_spent(timeline, stay, turns)]
        text += "".join(f" It {fact.text}." for fact in spent)
        yield play("sweep", side, turns, text, *passed, stood, *(_ko(*ko) for ko in kos), *spent)


def _rampage(timeline: Timeline, stay: _Stay) -> PlayRow | None:
    """A boost that did great harm, though it KO'd too few for a sweep."""
    side, moves = stay.side, [(turn, each) for turn, each in stay.attempts if each.used]
    boosts = (pair for pair in moves if purpose_of(move_named(pair[1].used)) is Purpose.SET_UP)
    boosted = ((turn, each) for turn, each in moves if raised(timeline.at(each.at, side).boosts))
    first, hits = next(boosts, None), [(turn, each) for turn, each in boosted if each.damage > 0]
    if not (first and hits) or first[0] > hits[0][0]:
        return None
    turns, targets = (first[0], hits[-1][0]), {each.target for _, each in hits}
    lost = timeline.lost_hp(1 - side, *turns)
    tolls = [
        over(turns, 1 - side, "lost_hp", f"{name} {amount}%", species=name, amount=amount)
        for name, amount in lost.items()
        if name in targets and amount > 0
    ]
    is_a_sweep = sum(each.knocks_out for _, each in hits) >= _A_SWEEP
    if is_a_sweep or sum(each.amount for each in tolls) < _A_RAMPAGE:
        return None
    opening = f"{timeline.game.players[side]}'s {stay.species} used {first[1].used}"
    costs = listed([each.text for each in tolls])
    text = f"{opening}, and the fight that followed cost {costs}."
    return play("boost", side, turns, text, happened(*first, "used", opening), *tolls)


def _thefts(timeline: Timeline) -> Iterator[PlayRow]:
    """Items that were stolen, knocked off or swapped."""
    game = timeline.game
    for turn in game.turns:
        for attempt in turn.attempts:
            later = (each.at for each in turn.attempts if each.at > attempt.at)
            events = game.events[attempt.at : next(later, timeline.start_of(turn.number + 1))]
            moved = (
                e for e in events if e.cause == attempt.used and e.kind in ("-item", "-enditem")
            )
            items = {event.side: event.part(1) for event in moved}
            whose, target = f"{game.players[attempt.side]}'s {attempt.user}", attempt.target
            if attempt.used in _THEFTS and items:
                item = next(iter(items.values()))
                text = f"{whose} {_THEFTS[attempt.used]} {target}'s {item}"
            elif attempt.used == "Trick" and (item := items.get(1 - attempt.side, "")):
                text = f"{whose} Tricked its {item} onto {target}"
            else:
                continue
            fact = happened(turn.number, attempt, "moved_item", text).model_copy(
                update={"item": item}
            )
            yield play("theft", attempt.side, (turn.number, turn.number), f"{text}.", fact)


def _pp_spent(timeline: Timeline, stay: _Stay, turns: tuple[int, int]) -> Iterator[Fact]:
    """Each move that a sweeper was brought near to running out of."""
    attempts = (a for turn in timeline.game.turns[turns[0] - 1 : turns[1]] for a in turn.attempts)
    uses = Counter(
        a.move for a in attempts if a.move and (a.side, a.user) == (stay.side, stay.species)
    )
    for name, count in uses.items():
        if (pp := int(move_named(name).max_pp)) >= count >= _MOST_OF_ITS_PP * pp and count > 1:
            text = f"used {name} {count} times, and the move has only {pp} PP"
            yield over(
                turns, stay.side, "uses", text, species=stay.species, name=name, amount=count
            )


def _is_boosted(timeline: Timeline, stay: _Stay, turn: int) -> bool:
    """By the end of that turn."""
    return bool(raised(timeline.at(timeline.start_of(turn + 1), stay.side).boosts))


def _passing(timeline: Timeline, stay: _Stay) -> tuple[str, list[Fact]]:
    """A sentence on what it was given by Baton Pass, if anything, with its fact."""
    footing = timeline.at(stay.line, stay.side)
    boosts = raised(footing.boosts)
    gifts = [stages_text(boosts)] if boosts else []
    gifts += ["a Substitute"] if footing.has_substitute else []
    if not (stay.passer and gifts):
        return "", []
    text = f"{stay.passer} passed {listed(gifts)} to {stay.species}"
    state = {**boosts, "substitute": int(footing.has_substitute)}
    turns = stay.turn, stay.turn
    used = over(turns, stay.side, "used", text, species=stay.passer, name="Baton Pass")
    return f"{text}. ", [used, timeline.stood(stay.line, stay.side, text, **state)]


def _stop(
    timeline: Timeline, first: int, attempt: Attempt, teams: Sequence[KnownTeam]
) -> PlayRow | None:
    """A freeze or a sleep: how long it held, and what that cost."""
    game, side, victim = timeline.game, 1 - attempt.side, attempt.target
    lost, last, ending = _held(timeline, first, attempt)
    moves = (each for each in game.turns[last - 1].attempts if each.move)
    back = next((each for each in moves if (each.side, each.user) == (side, victim)), None)
    back = back if ending == "recovered" and last - first >= _A_LONG_ABSENCE else None
    is_long = lost >= _A_LONG_SLEEP or back is not None
    if ending == "recovered" and not (is_long or (lost and attempt.status == "frz")):
        return None
    if attempt.status == "slp" and ending == "never" and not lost and last - first < _A_LONG_SLEEP:
        return None
    turns, ailing = (first, last), STATUSES[attempt.status]
    text = f"{attempt.user}'s {attempt.used} left {game.players[side]}'s {victim} {ailing}"
    sequel = {
        "recovered": f"It lost {counted(lost, 'turn')}",
        "fainted": "It fainted before it could move again",
        "never": "It never moved again",
    }[ending]
    held: list[Fact] = [
        happened(first, attempt, attempt.status, text),
        over(turns, side, ending, sequel, species=victim, name=attempt.status, amount=lost),
    ]
    if back:
        wait = f"did not move again until turn {last}"
        held.append(happened(last, back, "used", f"{victim} {wait}"))
        sequel = f"{sequel}, and {wait}" if lost else f"It {wait}"
    text = f"{text}. {sequel}."
    if ending != "recovered" or is_long:
        until = last if ending == "recovered" else len(game.turns)
        for sentence, has, fact in spikes_war(timeline, (first, until), side, victim, teams[side]):
            text, held = f"{text} {sentence}", [*held, has, fact]
    return play("freeze" if attempt.status == "frz" else "sleep", attempt.side, turns, text, *held)


def _held(timeline: Timeline, first: int, attempt: Attempt) -> tuple[int, int, str]:
    """The turns that its target lost, the last that it was held for, and how that ended."""
    side, victim, lost = 1 - attempt.side, attempt.target, 0
    events, turns = timeline.game.events, timeline.game.turns
    who = f"{SIDES[side]}: {victim}"
    cures = (
        line
        for line, event in enumerate(events[attempt.at :], attempt.at)
        if (event.kind == "-curestatus" and event.who == who)
        or (event.kind == "-cureteam" and event.side == side)
        or (event.kind in ENTRIES and event.who == who and not event.health(2).status)
    )
    cured = next(cures, len(events))
    for turn in turns[first - 1 :]:
        own = [each for each in turn.attempts if (each.side, each.user) == (side, victim)]
        own = [each for each in own if attempt.at < each.at < cured]
        if any(each.move for each in own):  # By Sleep Talk.
            return lost, turn.number, "recovered"
        lost += sum(each.stopped is _STOPS[attempt.status] for each in own)
        if cured < timeline.start_of(turn.number + 1):
            return lost, turn.number, "recovered"
        if (side, victim) in turn.faints:
            return lost, turn.number, "fainted"
    return lost, len(turns), "never"


def _ko(turn: int, ko: Attempt) -> Fact:
    return happened(turn, ko, "ko", f"{ko.user} KO'd {ko.target} with {ko.used}", ko.damage)
