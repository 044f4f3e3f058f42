"""Why the chance of winning moved: the dice, what each move did, and who now faces whom."""

from collections.abc import Iterator, Sequence

from crucible.claims.claim import Claim, Fact
from crucible.dex.moves import Move, move_named
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.view import Ask
from crucible.engine.cues import Cue
from crucible.protocol.phrases import STATUSES
from crucible.replays.game import Attempt, Turn
from crucible.results.records import Row
from crucible.reviewer import grounds, purposes
from crucible.reviewer.records import SIDES, LuckRow
from crucible.reviewer.scene import Scene
from crucible.reviewer.timeline import (
    Footing,
    Timeline,
    happened,
    layers_text,
    over,
    raised,
    stages_text,
    told,
)
from crucible.util.text import listed

_MOST_OF_A_KIND = 2
_MOSTLY = 2 / 3  # With this share of a swing, luck is cause enough.
_TELLING_HIT = 25  # HP, in hundredths.
_TELLING_WEAR = 12
_SECOND_CAUSE = 0.4  # The size that one must have.
_SCREENS = {"Reflect": "physical", "Light Screen": "special"}
_BANS = ("Taunt", "Disable", "Imprison")
_LASTING = (Purpose.SPIKES, Purpose.STATUS, Purpose.SET_UP, Purpose.LEECH_SEED)


class Cause(Row):
    """Something that went well for a side. Its size, in health bars, only ranks it."""

    side: int
    size: float
    claim: Claim


def edges(scene: Scene) -> Iterator[Cause]:
    """What each of the two Pokémon that are out has over the other."""
    for seen in (scene, scene.reversed()):
        own, other = seen.active, seen.foe
        strike, taken = seen.hardest(own, other), seen.hardest(other, own)
        threat = grounds.threat(seen, own, other)
        found = [
            (
                0.9 if threat and threat.kind == "traps" else 0.6 if strike and strike.ko else 0.35,
                threat,
            ),
            (0.4 if other.lock else 0.2, grounds.wall(seen, own)),
        ]
        if own.can_move and not (taken and taken.is_dangerous and other.can_move):
            lasting = (move for move in own.usable if move in own.sure and _is_lasting(move))
            found += ((0.25, purposes.for_a_move(seen, move)) for move in lasting)
        size, claim = max(found, key=lambda pair: pair[0] if pair[1] else 0)
        if claim:
            text = f"That left {own} facing {other}. {claim.text}"
            yield Cause(side=own.side, size=size, claim=claim.model_copy(update={"text": text}))


def _is_lasting(move: Move) -> bool:
    return purpose_of(move) in _LASTING or move.name == "Rapid Spin"


def of_a_swing(
    timeline: Timeline, turn: Turn, swing: float, luck: Sequence[LuckRow], after: Sequence[Cause]
) -> list[Claim]:
    """`swing` is player 1's, `luck` the turn's, and `after` the next turn's `edges`."""
    side, players = int(swing < 0), timeline.game.players

    def gain(row: LuckRow) -> float:
        return row.gain if row.side == SIDES[side] else -row.gain

    telling = (row for row in luck if row.is_worth_telling and gain(row) >= abs(swing) / 5)
    strokes = sorted(telling, key=gain)[-_MOST_OF_A_KIND:]
    of_luck = [stroke(row, players, is_alone=len(strokes) == 1) for row in luck if row in strokes]
    found = [*_deeds(timeline, turn)]
    if of_luck and sum(map(gain, luck)) > abs(swing) * _MOSTLY:
        passes = (each for each in found if each.side == side and each.claim.kind == "passed")
        return [*of_luck, *(each.claim for each in passes)]
    if _has_changed(timeline, turn, side):
        found += (each for each in after if not timeline.belies(each.claim))
    if any(row.kind == "side effects" for row in strokes):  # That has told of the status.
        found = [each for each in found if each.claim.kind != "status"]
    ranked = sorted((each for each in found if each.side == side), key=lambda each: -each.size)
    chosen = ranked[:1] + [each for each in ranked[1:_MOST_OF_A_KIND] if each.size >= _SECOND_CAUSE]
    of_play = [each.claim for each in sorted(chosen, key=found.index)]
    return of_luck + (of_play or _trade(timeline, 1 - side, turn.number, turn.number))


def _has_changed(timeline: Timeline, turn: Turn, side: int) -> bool:
    """Whether the turn brought a new pair face to face, or the foe of a side nearer to a KO."""
    ends = timeline.start_of(turn.number), timeline.start_of(turn.number + 1)
    was, now = ([timeline.at(line, each) for each in (side, 1 - side)] for line in ends)
    pairs = zip(was, now, strict=True)
    is_new = any((old.species, old.boosts) != (new.species, new.boosts) for old, new in pairs)
    return is_new or was[1].hp - now[1].hp >= _TELLING_WEAR


def stroke(row: LuckRow, players: Sequence[str], *, is_alone: bool = True) -> Claim:
    """A roll of the dice, with the chance of the side that it helped, before and after. Beside
    another it has only its worth, since the untold rolls between them move the chance too."""
    assert row.fact
    assert row.after is not None
    helped = SIDES.index(row.side) ^ (row.gain < 0)
    after = round(100 * (row.after if row.gain > 0 else 1 - row.after))
    before = max(after - round(100 * abs(row.gain)), 0)
    worth = (
        f"With the turn's choices made, {players[helped]} had {before}% before that roll, "
        f"and {after}% after it"
        if is_alone
        else f"That roll was worth {100 * abs(row.gain):.0f} points to {players[helped]}"
    )
    return told("luck", f"{row.text}. {worth}.", row.fact)


def of_a_stretch(timeline: Timeline, side: int, first: int, last: int) -> list[Claim]:
    """What a side lost over those turns."""
    start, end = timeline.start_of(first), timeline.start_of(last + 1)
    found = _trade(timeline, side, first, last)
    changes = (_spikes(timeline, each, start, end) for each in (0, 1))
    found += (each.claim for each in changes if each and each.side != side)
    turns = timeline.game.turns[first - 1 : last]
    deeds = (each for turn in turns for each in _deeds(timeline, turn) if each.side != side)
    lasting = [each for each in deeds if each.claim.kind in ("ko", "status", "set_up")]
    for cause in sorted(lasting, key=lambda each: -each.size)[:1]:
        turn = cause.claim.about["turn"]
        found.append(cause.claim.model_copy(update={"text": f"On turn {turn}, {cause.claim.text}"}))
    return found


def _trade(timeline: Timeline, side: int, first: int, last: int) -> list[Claim]:
    """That a side lost more HP than the other, and how much of it between attacks."""
    own, other = (sum(timeline.lost_hp(each, first, last).values()) for each in (side, 1 - side))
    if own <= other:
        return []
    (ours, facts), (theirs, others) = (_tolls(timeline, s, first, last) for s in (side, 1 - side))
    text = f"In all, {ours}, while {theirs}."
    wear = timeline.wear(side, first, last)
    if wear.total() >= max(_TELLING_WEAR, own / 4):
        worn = f"{timeline.game.players[side]}'s side lost {wear.total()}% to {listed([*wear])}"
        facts.append(over((first, last), side, "worn", worn, amount=wear.total()))
        text += f" Along the way, {worn}."
    return [told("trade", text, *facts, *others)]


def _tolls(timeline: Timeline, side: int, first: int, last: int) -> tuple[str, list[Fact]]:
    """How the HP of each of a side's Pokémon changed over those turns, as a clause."""
    facts: list[Fact] = [
        over((first, last), side, "lost_hp", f"{name} {_net(lost)}", species=name, amount=lost)
        for name, lost in timeline.lost_hp(side, first, last).items()
    ] or [over((first, last), side, "lost_hp", "Team lost no HP", amount=0)]
    return f"{timeline.game.players[side]}'s {listed([each.text for each in facts])}", facts


def _net(lost: int) -> str:
    return f"{'lost' if lost > 0 else 'gained'} {abs(lost)}%"


def _deeds(timeline: Timeline, turn: Turn) -> Iterator[Cause]:
    start, end = timeline.start_of(turn.number), timeline.start_of(turn.number + 1)
    for attempt in turn.attempts:
        for cause in _outcomes(timeline, turn, attempt):
            about = {"turn": str(turn.number)}
            yield cause.model_copy(
                update={"claim": cause.claim.model_copy(update={"about": about})}
            )
    yield from filter(None, (_spikes(timeline, side, start, end) for side in (0, 1)))
    struck = {(1 - each.side, each.target) for each in turn.attempts if each.knocks_out}
    for side, species in (each for each in turn.faints if each not in struck):
        text = f"{timeline.game.players[side]} lost {species}"
        fact = over((turn.number, turn.number), side, "fainted", text, species=species)
        yield Cause(side=1 - side, size=0.7, claim=told("faint", f"{text}.", fact))


def _outcomes(timeline: Timeline, turn: Turn, attempt: Attempt) -> Iterator[Cause]:
    """Of one move, for whichever side it turned out well."""
    side, move, target = attempt.side, attempt.used, attempt.target
    later = (each.at for each in turn.attempts if each.at > attempt.at)
    end = next(later, timeline.start_of(turn.number + 1))
    user, aimed = timeline.at(attempt.at, side), timeline.at(attempt.at, 1 - side)
    now, whose = timeline.at(end, side), f"{timeline.game.players[side]}'s {attempt.user}"
    switches = (each for each in turn.choices if each.ask is not Ask.REPLACEMENT)
    is_new = any((each.side, each.entering) == (1 - side, target) for each in switches)
    as_it_came = " as it came in" if is_new else ""
    pivot = f"{timeline.game.players[1 - side]} brought {target} in on {move}"

    def cause(kind: str, what: str, size: float, text: str, amount: int = 1) -> Cause:
        fact = happened(turn.number, attempt, what, text, amount)
        return Cause(side=side ^ (size < 0), size=abs(size), claim=told(kind, f"{text}.", fact))

    if attempt.stopped:
        if user.status in ("slp", "frz"):
            text = f"{whose} lost the turn, {STATUSES[user.status]}"
            yield cause("wasted", "slept" if user.status == "slp" else "froze", -0.25, text)
        elif (
            attempt.stopped is Cue.FORBIDDEN
            and (why := timeline.game.events[attempt.at].effect(1)) in _BANS
        ):
            yield cause("wasted", "forbidden", -0.5, f"{whose} lost the turn to {why}")
    elif attempt.failed:
        text = f"{pivot}, which failed" if is_new else f"{whose} wasted the turn: {move} failed"
        yield _failure(timeline, turn, attempt, text)
    elif attempt.is_useless:
        text = f"{whose} wasted the turn: {move} did not affect {target}"
        text = f"{pivot}, which did not affect it" if is_new else text
        yield cause("wasted", "immune", -0.5, text)
    elif attempt.is_blocked:
        yield cause("wasted", "blocked", -0.3, f"{whose} used {move} into {target}'s Protect")
    elif attempt.knocks_out:
        text, size = f"{move} KO'd {target} from {attempt.damage}%{as_it_came}", 0.5
        if is_spent(aimed):
            text, size = f"{move} finished off {target}'s last {attempt.damage}%{as_it_came}", 0
        ko, left = happened(turn.number, attempt, "ko", text, attempt.damage), aimed.left - 1
        count = timeline.stood(attempt.at, 1 - side, f"{aimed.left} were left", left=aimed.left)
        text += f", which left {timeline.game.players[1 - side]} with {left or 'no'} Pokémon."
        yield Cause(side=side, size=size + attempt.damage / 100, claim=told("ko", text, ko, count))
    elif attempt.damage >= _TELLING_HIT:
        text = f"{target} lost {attempt.damage}% to {move}{as_it_came}"
        yield cause("hit", "dealt", attempt.damage / 100, text, attempt.damage)
    elif attempt.damage and is_new:
        text = f"{target} came in on {move}, and lost only {attempt.damage}%"
        yield cause("hit", "dealt", -0.3, text, attempt.damage)
    if attempt.status and not attempt.cure:
        text = f"{move} left {target} {STATUSES[attempt.status]}{as_it_came}"
        yield cause(
            "status", attempt.status, 0.8 if attempt.status in ("slp", "frz") else 0.45, text
        )
    if move == "Leech Seed" and not (
        attempt.failed or attempt.missed or attempt.is_useless or attempt.is_blocked
    ):
        yield cause("seeded", "used", 0.3, f"{whose} seeded {target}{as_it_came}")
    if attempt.dragged_in and (erased := raised(aimed.boosts)):
        text = f"{move} took away {target}'s {stages_text(erased)}"
        facts = (
            happened(turn.number, attempt, "used", text),
            timeline.stood(attempt.at, 1 - side, text, **erased),
        )
        yield Cause(
            side=side, size=0.3 * sum(erased.values()), claim=told("erased", f"{text}.", *facts)
        )
    if move and not attempt.failed:
        yield from _changes_the_field(timeline, turn.number, attempt)
    if move and now.hp and not attempt.failed:
        yield from _gains(timeline, turn.number, attempt, end)


def _changes_the_field(timeline: Timeline, turn: int, attempt: Attempt) -> Iterator[Cause]:
    """By a screen, or by weather in place of sand."""
    side, move, events = attempt.side, attempt.used, timeline.game.events
    whose = f"{timeline.game.players[side]}'s {attempt.user}"
    used = happened(turn, attempt, "used", f"{attempt.user} used {move}")
    weathers = (each.part(0) for each in reversed(events[: attempt.at]) if each.kind == "-weather")
    is_new_weather = purpose_of(move_named(move)) is Purpose.WEATHER and move != "Sandstorm"
    if move in _SCREENS:
        text = f"{whose} put up {move}, which halves {_SCREENS[move]} attacks for five turns."
        yield Cause(side=side, size=0.7, claim=told("screen", text, used))
    elif is_new_weather and next(weathers, "") == "Sandstorm":
        sand = timeline.stood(attempt.at, side, "there was sand", weather="sandstorm")
        text = f"{whose} ended the sand with {move}."
        yield Cause(side=side, size=0.7, claim=told("weather", text, used, sand))


def is_spent(footing: Footing) -> bool:
    """So that losing it costs little."""
    return footing.hp <= grounds.SPENT and not raised(footing.boosts)


def _gains(timeline: Timeline, turn: int, attempt: Attempt, end: int) -> Iterator[Cause]:
    """What a move did for its user, which stood so at the line `end`."""
    side, purpose = attempt.side, purpose_of(move_named(attempt.used))
    was, now = timeline.at(attempt.at, side), timeline.at(end, side)
    whose, boosts = f"{timeline.game.players[side]}'s {attempt.user}", raised(now.boosts)
    state: dict[str, int | str]
    if purpose is Purpose.BATON_PASS and now.species != was.species:
        gifts = [
            *filter(None, [boosts and stages_text(boosts), now.has_substitute and "a Substitute"])
        ]
        if not gifts:
            return
        text = f"{whose} passed {listed([*map(str, gifts)])} to {now.species}"
        kind, size, state = "passed", 0.8, {**boosts, "substitute": int(now.has_substitute)}
    elif now.species != was.species:
        return
    elif sum(boosts.values()) > sum(raised(was.boosts).values()):
        text = f"{whose} got to {stages_text(boosts)}"
        kind, size, state = "set_up", 0.3 + 0.1 * sum(boosts.values()), {**boosts}
    elif now.has_substitute and not was.has_substitute:
        kind, size, state = "sheltered", 0.35, {"substitute": 1}
        text = f"{whose} got a Substitute up"
    elif now.hp >= was.hp + _TELLING_HIT:
        kind, size, state = "healed", (now.hp - was.hp) / 100, {"hp": now.hp}
        text = f"{whose} healed to {now.hp}%"
    else:
        return
    used = happened(turn, attempt, "used", f"{attempt.user} used {attempt.used}")
    fact = timeline.stood(end, side, text, **state)
    yield Cause(side=side, size=size, claim=told(kind, f"{text}.", used, fact))


def _failure(timeline: Timeline, turn: Turn, attempt: Attempt, text: str) -> Cause:
    """With the reason, if it is one of the usual ones."""
    side, move = attempt.side, move_named(attempt.used)
    aimed, purpose = timeline.at(attempt.at, 1 - side), purpose_of(move)
    whys: list[tuple[object, str, dict[str, int | str]]] = [
        (aimed.has_substitute, f"{aimed.species} had a Substitute", {"substitute": 1}),
        (
            aimed.status,
            f"{aimed.species} was already {STATUSES.get(aimed.status)}",
            {"status": aimed.status},
        ),
    ]
    if purpose is Purpose.SPIKES:
        whys = [(aimed.spikes == 3, "three layers were already down", {"spikes": 3})]
    elif purpose is not Purpose.STATUS:
        whys = whys[:1] if purpose is Purpose.LEECH_SEED else []
    failed = happened(turn.number, attempt, "failed", f"{move.name} failed")
    stood = [
        timeline.stood(attempt.at, 1 - side, why, **state) for holds, why, state in whys if holds
    ]
    because = f", since {stood[0].text}" if stood else ""
    return Cause(
        side=1 - side, size=0.5, claim=told("wasted", f"{text}{because}.", failed, *stood[:1])
    )


def _spikes(timeline: Timeline, side: int, start: int, end: int) -> Cause | None:
    """A change in those that lie on a side."""
    was, now = timeline.at(start, side).spikes, timeline.at(end, side).spikes
    if was == now:
        return None
    text = f"{timeline.game.players[side]}'s side went from {layers_text(was)} to {now or 'none'}"
    if not was:
        text = f"{timeline.game.players[side]}'s side got {layers_text(now)}"
    facts = (
        timeline.stood(at, side, layers_text(n), spikes=n) for at, n in ((start, was), (end, now))
    )
    size = 0.4 * abs(now - was)
    return Cause(side=side ^ (now > was), size=size, claim=told("spikes", f"{text}.", *facts))
