"""A Pokémon in words, with what was seen apart from what was inferred."""

from collections.abc import Iterable, Iterator

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import Act, Stance
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.stats import NO_EVS, PERFECT_IVS, STAT_LABELS, Stats, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.engine.build import build_of, own_version
from crucible.replays.completion import Inference
from crucible.replays.shown import ShownSet
from crucible.util.text import listed

NO_ITEM = "No item"

_MOST_RIVALS = 3  # In Speed.
_HASTENED = {Weather.RAIN: Ability.SWIFT_SWIM, Weather.SUN: Ability.CHLOROPHYLL}


def seen_of(shown: ShownSet) -> list[str]:
    facts = [each.name or NO_ITEM for each in (shown.item, shown.ability) if each]
    return [*facts, *(move.name for move in shown.moves)]


def inferred_of(shown: ShownSet, inference: Inference, *, is_foe_given: bool = False) -> list[str]:
    member, seen = inference.member, seen_of(shown)
    likely = [
        f"{name or NO_ITEM} ({_how_sure(inference.chances[name])})"
        for name in (member.item, *member.moves)
        if (name or NO_ITEM) not in seen
        and name in inference.chances  # Or else it was put there to make a paste legal.
    ]
    speed = _speed(inference) if is_foe_given else _order(shown)
    return [*likely, *speed, *_spread(shown, member)]


def _how_sure(chance: float) -> str:
    """In words, since the library has too few sets for its odds to be taken at face value."""
    return "very likely" if chance > 0.9 else "likely" if chance > 0.6 else "a guess"


def _speed(inference: Inference) -> Iterator[str]:
    member, (low, high) = inference.member, inference.speed
    base = species_named(member.species).base_stats
    least = calculate_stats(base, member.level, "", NO_EVS, PERFECT_IVS).speed
    most = calculate_stats(base, member.level, "Jolly", Stats(*[252] * 6), PERFECT_IVS).speed
    ends = [f"at least {low:.0f}"] * (least < low <= most)
    ends += [f"at most {high:.0f}"] * (0.9 * least <= high < most)
    if ends and low <= high:
        yield f"Speed {' and '.join(ends)}, from who moved first"


def _order(shown: ShownSet) -> Iterator[str]:
    """With no figure, since the other side's Speeds are guesses too. The closest say most."""
    passed = _unhindered((act, act.target) for act in shown.history.led)
    trailed = _unhindered((act, act.user) for act in shown.history.trailed)
    for word, sign, rivals in (("Faster", -1, passed - trailed), ("Slower", 1, trailed - passed)):
        closest = sorted((sign * species_named(name).base_stats.speed, name) for name in rivals)
        if closest:
            yield f"{word} than {listed([name for _, name in closest[:_MOST_RIVALS]])}"


def _unhindered(races: Iterable[tuple[Act, Stance]]) -> set[str]:
    """The rival in each, if both Pokémon were surely at their own Speed."""
    return {
        rival.species.name
        for act, rival in races
        if not any(
            each.boosts.speed
            or each.status is Status.PARALYSIS
            or _HASTENED.get(act.weather) in each.species.abilities
            for each in (act.user, act.target)
        )
    }


def _spread(shown: ShownSet, member: PokemonSet) -> Iterator[str]:
    """A KO says little of either side's spread, and nor does a single hit."""
    for acts, verb in ((shown.history.dealt, "dealt"), (shown.history.taken, "took")):
        for kind, is_special in (("physical", False), ("special", True)):
            moves = build_of(member).moves if verb == "dealt" else []
            count = sum(
                act.hp_left > 0
                and (own := own_version(moves, act.move)) is not HIDDEN_POWER
                and own.special == is_special
                for act in acts
            )
            stats = [1 + 2 * is_special] if verb == "dealt" else [0, 2 + 2 * is_special]
            evs = " / ".join(f"{member.evs[stat]} {STAT_LABELS[stat]}" for stat in stats)
            if count > 1:
                yield f"{evs} would fit the {count} {kind} hits that it {verb}"
