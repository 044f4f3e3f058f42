"""Spreads that meet a member's goals, and otherwise change it as little as they can.

`spread` finds the fewest EVs. A player who tunes a set means more than they type, so here the
weather is the Team's or the foe's, and the Speed stays.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, get_args

from crucible.building.choices import stat_lines
from crucible.building.damage import Goal, typed_set, usual_weather
from crucible.calculator.goals import SPEED, AttackGoal
from crucible.calculator.spreads import STEP
from crucible.dex.conditions import Weather
from crucible.dex.stats import MOST_EVS, Stats, stats_from
from crucible.dex.team import PokemonSet
from crucible.errors import InputError
from crucible.questions.aims import Aim, aim_of
from crucible.questions.naming import NamedSet, assumptions, named_set
from crucible.questions.spread import spread
from crucible.questions.spread_result import SpreadRecord, SpreadRow
from crucible.questions.wishes import Kind, Wish, wishes_in
from crucible.sets.edits import move_names


class Meaning(NamedTuple):
    """What a goal was taken to mean."""

    text: str  # Such as "outspeed 252+ Spe Starmie (361)".
    foe: NamedSet | None


class Change(NamedTuple):
    stat: str
    before: int
    after: int


class Offer(NamedTuple):
    member: PokemonSet
    fewest: Stats  # The cheapest EVs that meet the goals, with this nature.
    changes: list[Change]
    lines: list[str]  # How it fares in each goal.


@dataclass(frozen=True)
class Tuning:
    record: SpreadRecord  # With any conflicts, or if there are no goals, what its own EVs do.
    meanings: list[Meaning]
    offers: list[Offer]
    notes: list[str]


def tuned(
    member: PokemonSet,
    goals: Sequence[Goal],
    teammates: Sequence[PokemonSet] = (),
    weather: Weather | None = None,
) -> Tuning:
    """`weather` holds where a goal names none. With None, it is what the abilities bring."""
    typed = {kind: [each.text for each in goals if each.kind == kind] for kind in get_args(Kind)}
    wishes = [_settled(wish, member, teammates, weather) for wish in wishes_in(typed)]
    options: dict[str, Any] = {kind: [] for kind in typed}
    for wish in wishes:
        move = () if wish.kind == "outspeed" else (wish.move,)
        options[wish.kind].append((wish.foe, *move, wish.conditions))
    record = spread(member, **options)._record
    aims = [aim_of(wish, named_set(member, is_attacker=True), {}) for wish in wishes]
    rows = record.spreads or [each.nearest for each in record.conflicts[:1]]
    kept = record.goals[len(aims) :]  # What `spread` adds, such as a Substitute of 101 HP.
    return Tuning(
        record=record,
        meanings=[*map(_meaning, aims), *(Meaning(each.text, None) for each in kept)],
        offers=_offers(member, rows, aims) if aims else [],
        notes=[*dict.fromkeys(note for aim in aims if aim.foe for note in assumptions(aim.foe))],
    )


def _settled(
    wish: Wish, member: PokemonSet, teammates: Sequence[PokemonSet], weather: Weather | None
) -> Wish:
    """With its weather, and its foe as a set. A foe is in words, and never the name of a file."""
    if wish.kind == "ko" and wish.move and wish.move not in move_names(member):
        raise InputError(f"{member.species} does not have {wish.move}. Give it that first.")
    foes = []
    if not isinstance(wish.foe, int):
        foe = typed_set(
            str(wish.foe),
            is_attacker=wish.kind != "ko",
            moves=[wish.move] if wish.kind == "survive" and wish.move else [],
            by_speed=wish.kind == "outspeed",
        )
        wish, foes = replace(wish, foe=foe), [foe.member]
    brought = usual_weather(member, *foes, *teammates)
    if weather is None:
        weather = brought
    if weather is brought is Weather.NONE:
        return wish
    return replace(wish, conditions={"weather": weather.name.lower(), **wish.conditions})


def _meaning(aim: Aim) -> Meaning:
    ends_the_turn = isinstance(aim.goal, AttackGoal) and aim.goal.ends_the_turn
    return Meaning(aim.text + (", counting the end of that turn" if ends_the_turn else ""), aim.foe)


def _offers(member: PokemonSet, rows: Sequence[SpreadRow], aims: Sequence[Aim]) -> list[Offer]:
    """With its own nature first. If it meets the goals already, nothing else is offered."""
    cheapest = [replace(member, nature=row.nature, evs=stats_from(row.evs, 0)) for row in rows]
    cheapest.sort(key=lambda each: each.nature != member.nature)
    if all(aim.goal.is_met(member) for aim in aims):
        fewest = {member: cheapest[0].evs}
    else:
        fewest = {
            _topped_up(each, member, order, aims): each.evs
            for each in cheapest
            for order in _orders(member, aims)
        }
    return [
        Offer(each, evs, [*_changes(member, each)], [aim.proof(each) for aim in aims])
        for each, evs in fewest.items()
    ]


def _orders(member: PokemonSet, aims: Sequence[Aim]) -> Iterator[list[int]]:
    """In which stats get their EVs back. Speed may also wait, if a goal says how much it needs."""
    others = sorted(range(SPEED), key=lambda stat: -member.evs[stat])
    yield [SPEED, *others]
    if any(aim.kind == "outspeed" for aim in aims):
        yield [*others, SPEED]


def _topped_up(
    cheapest: PokemonSet, member: PokemonSet, order: Sequence[int], aims: Sequence[Aim]
) -> PokemonSet:
    """With the spare EVs where `member` has them, short of any that would cost it a goal.

    One more HP can be worse, since Spikes, sand and Leftovers all round down.
    """
    goals = [
        replace(aim.goal, wanted=min(aim.goal.wanted, aim.goal.measure(cheapest))) for aim in aims
    ]
    best = cheapest
    for stat in order:
        room = min(member.evs[stat] - best.evs[stat], MOST_EVS - sum(best.evs))
        for more in range(room - room % STEP, 0, -STEP):
            evs = [*best.evs]
            evs[stat] += more
            fuller = replace(best, evs=Stats(*evs))
            if all(goal.is_met(fuller) for goal in goals):
                best = fuller
                break
    return best


def _changes(old: PokemonSet, new: PokemonSet) -> Iterator[Change]:
    for before, after in zip(stat_lines(old), stat_lines(new), strict=True):
        if before.value != after.value:
            yield Change("Speed" if before.id == "spe" else before.label, before.value, after.value)
