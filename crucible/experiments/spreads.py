"""What a changed set does against the opponents' sets: who moves first, and what KOs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product, zip_longest
from typing import Literal, NamedTuple

from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built
from crucible.calculator.knockouts import SAVING_BERRIES
from crucible.dex.conditions import Weather
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.team import PokemonSet, Team, spread_text
from crucible.experiments.records import KoChanceRow, SpeedTierRow
from crucible.sets.edits import move_names

MOST_HITS = 3
MOST_FOES = 100  # The opponents' commonest sets, for which KO chances are given.
LEAST_CHANGE = 0.05  # In a KO chance, for it to be listed.


def speed_tiers(old: Team, new: Team, opponents: Sequence[Team]) -> list[SpeedTierRow]:
    """At no boosts. The foes that most Teams have come first."""
    tiers = Counter((foe.species, built(foe).stats.speed) for foe in _sets_of(opponents))
    rows = []
    for before, after in _respread(old, new):
        was, now = built(before).stats.speed, built(after).stats.speed
        rows += [
            SpeedTierRow(
                pokemon=after.species,
                speed_before=was,
                speed_after=now,
                foe=foe,
                foe_speed=speed,
                opponents=count,
                before=_order(was, speed),
                after=_order(now, speed),
            )
            for (foe, speed), count in tiers.items()
            if _order(was, speed) != _order(now, speed)
        ]
    return sorted(rows, key=lambda row: (-row.opponents, -row.foe_speed, row.foe))


def ko_chances(old: Team, new: Team, opponents: Sequence[Team]) -> list[KoChanceRow]:
    """For each member whose stats, moves or item changed. The largest and commonest come first.

    Sand blows if either Team has Sand Stream. If the attacker's Team has Spikes, there is a second
    row for a target that has come in on one layer.
    """
    found: Counter[KoChanceRow] = Counter()
    changed = [
        (a, b) for a, b in product(old.members, new.members) if a.species == b.species and a != b
    ]
    common = dict(Counter(_sets_of(opponents)).most_common(MOST_FOES))
    for (before, after), opponent in product(changed, opponents):
        has_sand = any(each.ability == "Sand Stream" for each in (*new.members, *opponent.members))
        for foe, is_ours in product(filter(common.get, opponent.members), (True, False)):
            has_spikes = any(
                "Spikes" in each.moves for each in (new if is_ours else opponent).members
            )
            is_grounded = built(foe if is_ours else after).pokemon.is_grounded()
            for spikes in range(1 + (has_spikes and is_grounded)):
                found.update(_changes(before, after, foe, is_ours, _Field(has_sand, bool(spikes))))
    rows = [row.model_copy(update={"opponents": count}) for row, count in found.items()]
    return sorted(rows, key=lambda row: -abs(row.after - row.before) * row.opponents / row.hits)


class _Field(NamedTuple):
    has_sand: bool
    has_spikes: bool


def _changes(
    before: PokemonSet, after: PokemonSet, foe: PokemonSet, is_ours: bool, field: _Field
) -> Iterator[KoChanceRow]:
    """Each at the fewest hits where its chance differs. A new move is set against one that went."""
    had, has = (_attacks(each if is_ours else foe) for each in (before, after))
    swaps = zip_longest(
        (name for name in had if name not in has), (name for name in has if name not in had)
    )
    was_pair, now_pair = ((each, foe) if is_ours else (foe, each) for each in (before, after))
    for old_name, name in [*((name, name) for name in has if name in had), *swaps]:
        chances = zip(
            _chances(*was_pair, had.get(old_name), field),
            _chances(*now_pair, has.get(name), field),
            strict=True,
        )
        for hits, (was, now) in enumerate(chances, 1):
            if abs(now - was) >= LEAST_CHANGE:
                yield KoChanceRow(
                    pokemon=after.species,
                    foe=foe.species,
                    attacker="pokemon" if is_ours else "foe",
                    move=name or "no attack",
                    hits=hits,
                    before=was,
                    after=now,
                    opponents=1,
                    move_before=None if old_name == name else old_name or "no attack",
                    foe_set=_set_text(foe),
                    conditions=_conditions(now_pair[1], field, hits),
                )
                break


@lru_cache(maxsize=20_000)
def _chances(user: PokemonSet, target: PokemonSet, move: Move | None, field: _Field) -> list[float]:
    """Of a KO within each number of hits, by the damage rolls and what comes between the hits."""
    if move is None:
        return [0.0] * MOST_HITS
    weather = Weather.SAND if field.has_sand else Weather.NONE
    encounter = Encounter(Fighter(user), Fighter(target, spikes=int(field.has_spikes)), weather)
    return encounter.ko_chances(move, MOST_HITS).by_hit


def _conditions(target: PokemonSet, field: _Field, hits: int) -> str:
    named = {
        "Spikes": field.has_spikes,
        "sand": hits > 1 and field.has_sand and built(target).pokemon.is_hurt_by(Weather.SAND),
        target.item: hits > 1 and built(target).pokemon.item in (Item.LEFTOVERS, *SAVING_BERRIES),
    }
    return ", ".join(name for name, applies in named.items() if applies)


def _set_text(member: PokemonSet) -> str:
    return ", ".join(filter(None, [spread_text(member.evs, 0), member.nature, member.item]))


def _respread(old: Team, new: Team) -> Iterator[tuple[PokemonSet, PokemonSet]]:
    """The members that both Teams have, with different stats."""
    for before, after in product(old.members, new.members):
        if before.species == after.species and built(before).stats != built(after).stats:
            yield before, after


def _sets_of(opponents: Sequence[Team]) -> list[PokemonSet]:
    return [member for team in opponents for member in team.members]


def _order(ours: int, theirs: int) -> Literal["faster", "tied", "slower"]:
    return "faster" if ours > theirs else "slower" if ours < theirs else "tied"


def _attacks(member: PokemonSet) -> dict[str, Move]:
    named = zip(move_names(member), built(member).moves, strict=True)
    return {name: move for name, move in named if move.is_attack}
