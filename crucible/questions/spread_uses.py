"""What a set's EVs do: the common benchmarks that they meet or nearly meet, and which are idle."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

from crucible.calculator.damage import has_roll
from crucible.calculator.fresh import built, hits
from crucible.calculator.goals import ATTACK, HP, SP_ATTACK, Goal, Reach, Survive
from crucible.calculator.spreads import NATURES, STEP, SpreadSearch, usable
from crucible.counters import boosts_of
from crucible.dex.conditions import Weather
from crucible.dex.damage import damage
from crucible.dex.moves import Move
from crucible.dex.stats import MOST_EVS, NO_EVS, STAT_IDS, STAT_LABELS
from crucible.dex.team import PokemonSet, spread_text
from crucible.questions.aims import Aim, to_ko, to_outspeed, to_substitute, to_survive
from crucible.questions.naming import NamedSet
from crucible.questions.spread_result import FEW_EVS, BenchmarkRow, IdleRow
from crucible.questions.used_sets import UsedSet, library_sets
from crucible.questions.wishes import Kind

COMMON = 0.02  # Of Teams, that have a set which sets a benchmark.

_RARE = 0.001  # Of Teams. A set on fewer adds nothing to a benchmark's share.
_LEAST_HIT = 0.3  # Of the target's HP. No EVs make a 2HKO of less.
_USE_EITHER_ATTACK = {"Assist", "Metronome", "Mimic", "Mirror Move", "Nature Power", "Weather Ball"}


def benchmarks_of(ours: NamedSet) -> list[BenchmarkRow]:
    """Those that it owes to its EVs, and those that a few more would meet. The closest first."""
    member, rows = ours.member, []
    for aim, usage in _common_aims(ours):
        is_met = aim.goal.is_met(member)
        margin = _spare(member, aim.goal) if is_met else _short(member, aim.goal)
        if margin is not None:
            row = BenchmarkRow(
                kind=aim.kind,
                goal=aim.text,
                is_met=is_met,
                evs=margin,
                usage=usage,
                line=aim.proof(member),
            )
            rows.append(row)
    return sorted(rows, key=lambda row: (row.evs, -(row.usage or 1), row.goal))


def idle_evs(member: PokemonSet) -> list[IdleRow]:
    unused = _unused_attacks(member)
    stats = enumerate(built(member).stats)
    goals = [Reach(stat, wanted=value) for stat, value in stats if stat not in unused]
    search = SpreadSearch(member)
    same = search.cheapest(goals, member.nature) or member
    rows = []
    for stat, label in enumerate(STAT_LABELS):
        if idle := member.evs[stat] - same.evs[stat]:
            why = "no attack of its uses that stat" if stat in unused else "they add no point"
            text = f"{idle} of its {label} EVs do nothing: {why}."
            rows.append(IdleRow(stat=STAT_IDS[stat], evs=idle, text=text))
    if (unspent := MOST_EVS - sum(member.evs)) >= STEP:
        rows.append(IdleRow(stat=None, evs=unspent, text=f"{unspent} EVs are not spent."))
    others = filter(None, (search.cheapest(goals, nature) for nature in NATURES))
    best = min(others, key=lambda each: sum(each.evs), default=same)
    if saved := sum(same.evs) - sum(best.evs):
        text = (
            f"{best.nature} with {spread_text(best.evs, 0) or 'no EVs'} lowers no stat that it "
            f"uses, and saves {saved} EVs."
        )
        rows.append(IdleRow(stat=None, evs=saved, text=text))
    return rows


def _spare(member: PokemonSet, goal: Goal) -> int | None:
    """The EVs that it could lose and still meet the goal. None if it needs none."""
    least = SpreadSearch(member, most=member.evs).cheapest([goal], member.nature)
    if least is None or least.evs == NO_EVS:
        return None
    stats = {goal.stat, HP} if isinstance(goal, Survive) else {goal.stat}
    return sum(member.evs[stat] - least.evs[stat] for stat in stats)


def _short(member: PokemonSet, goal: Goal) -> int | None:
    """The EVs that it lacks, if they are few."""
    had = sum(usable(member.evs))
    enough = SpreadSearch(member, least=member.evs).cheapest([goal], member.nature, had + FEW_EVS)
    return sum(enough.evs) - had if enough else None


def _common_aims(ours: NamedSet) -> Iterator[tuple[Aim, float | None]]:
    """Each with the share of Teams that have such a set. The commonest set speaks for its like."""
    if substitute := to_substitute(ours.member):
        yield substitute, None
    first: dict[_Likeness, tuple[NamedSet, NamedSet]] = {}
    usage: dict[_Likeness, float] = defaultdict(float)
    for foe, share in _common_sets():
        for likeness, pair in dict(_meetings(ours, foe)).items():
            first.setdefault(likeness, pair)
            usage[likeness] += share
    for likeness, (us, them) in first.items():
        if (share := usage[likeness]) >= COMMON:
            yield from ((aim, round(min(share, 1), 4)) for aim in _aims(likeness, us, them))


class _Likeness(NamedTuple):
    """What sets must share to make the same benchmark."""

    kind: Kind
    species: str
    move: Move | None
    figures: tuple[object, ...]


def _meetings(
    ours: NamedSet, foe: PokemonSet
) -> Iterator[tuple[_Likeness, tuple[NamedSet, NamedSet]]]:
    """Each races the other, and uses its hardest attack, before and after setting up."""
    species, plain = foe.species, NamedSet(foe, "a common set")
    for us, them in product(_forms(ours), _forms(plain)):
        speeds = (built(foe).stats.speed, us.boosts.get("spe", 0), them.boosts.get("spe", 0))
        yield _Likeness("outspeed", species, None, speeds), (us, them)
    for them, move in product(_forms(plain), _telling_attacks(foe, ours.member)):
        figures = (_highest(foe, ours.member, move), _stage(them, move))
        yield _Likeness("survive", species, move, figures), (ours, them)
    for us, move in product(_forms(ours), _telling_attacks(ours.member, foe)):
        bulk = (_highest(ours.member, foe, move), built(foe).stats.hp, foe.item == "Leftovers")
        yield _Likeness("ko", species, move, (*bulk, _stage(us, move))), (us, plain)


def _aims(likeness: _Likeness, us: NamedSet, them: NamedSet) -> list[Aim]:
    move = likeness.move
    if move is None:
        return [to_outspeed(us, them, {})]
    aim = to_survive if likeness.kind == "survive" else to_ko
    return [aim(us, them, move, {"hits": count}) for count in ((1,) if move.explodes else (1, 2))]


@cache
def _common_sets() -> list[UsedSet]:
    common = (each for each in library_sets() if each.usage >= _RARE)
    return sorted(common, key=lambda each: -each.usage)


def _forms(named: NamedSet) -> list[NamedSet]:
    """As it is, and after a turn of setting up."""
    boosts = boosts_of(named.member)
    return [named, replace(named, boosts=boosts)] if boosts and not named.boosts else [named]


def _telling_attacks(user: PokemonSet, target: PokemonSet) -> list[Move]:
    """Its hardest, and any Explosion."""
    hardest = [hit.move for hit in hits(user, target)[:1] if hit.share >= _LEAST_HIT]
    return [*hardest, *(move for move in built(user).moves if move.explodes)]


def _highest(user: PokemonSet, target: PokemonSet, move: Move) -> int:
    return damage(built(user).pokemon, built(target).pokemon, move, Weather.NONE)


def _stage(user: NamedSet, move: Move) -> int:
    return user.boosts.get("spa" if move.special else "atk", 0)


def _unused_attacks(member: PokemonSet) -> set[int]:
    if not member.moves or _USE_EITHER_ATTACK & {*member.moves}:
        return set()
    used = {SP_ATTACK if move.special else ATTACK for move in built(member).moves if has_roll(move)}
    return {ATTACK, SP_ATTACK} - used
