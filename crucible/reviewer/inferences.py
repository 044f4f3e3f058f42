"""A side's Team in words, with what was seen apart from what was inferred."""

from collections.abc import Iterator
from dataclasses import replace

from crucible.dex.conditions import Status
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.stats import NO_EVS, PERFECT_IVS, STAT_LABELS, Stats, calculate_stats
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import build_of, own_version
from crucible.pilots.library import FITTED
from crucible.replays.completion import Completion, Inference
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.reviewer.results import PokemonRow, SeenTeamRow, Side
from crucible.util.text import listed


def seen_team(
    side: Side, shown: ShownTeam, completion: Completion, *, is_foe_given: bool
) -> SeenTeamRow:
    pairs = [
        (each, _without_stand_ins(each, one))
        for each, one in zip(shown.members, completion.inferred, strict=True)
    ]
    return SeenTeamRow(
        side=side,
        pokemon=[_described(*pair, is_foe_given) for pair in pairs],
        unseen=[member.species for member in completion.unseen],
        paste=Team(name="", members=tuple(inference.member for _, inference in pairs)).paste,
    )


def _without_stand_ins(shown: ShownSet, inference: Inference) -> Inference:
    """The Belief gives a species that nobody plays some attacks which it may not learn."""
    if shown.species in FITTED.sets:
        return inference
    moves = inference.member.moves[: len(shown.moves)]
    return replace(inference, member=replace(inference.member, moves=moves))


def _described(shown: ShownSet, inference: Inference, is_foe_given: bool) -> PokemonRow:
    member, facts = inference.member, [each.name for each in (shown.item, shown.ability) if each]
    seen = [*facts, *(move.name for move in shown.moves)]
    likely = [
        f"{name or 'No item'} ({_how_sure(inference.chances.get(name, 1))})"
        for name in (member.item, *member.moves)
        if name not in seen
    ]
    speed = _speed(inference) if is_foe_given else _order(shown)
    inferred = [*likely, *speed, *_spread(shown, member)]
    return PokemonRow(species=shown.species, seen=seen, inferred=inferred)


def _how_sure(chance: float) -> str:
    """In words, since the library has too few sets for its odds to be taken at face value."""
    return "very likely" if chance > 0.9 else "likely" if chance > 0.6 else "a guess"


def _speed(inference: Inference) -> Iterator[str]:
    member, (low, high) = inference.member, inference.target.speed
    base = species_named(member.species).base_stats
    least = calculate_stats(base, member.level, "", NO_EVS, PERFECT_IVS).speed
    most = calculate_stats(base, member.level, "Jolly", Stats(*[252] * 6), PERFECT_IVS).speed
    ends = [f"at least {low:.0f}"] * (least < low <= most)
    ends += [f"at most {high:.0f}"] * (0.9 * least <= high < most)
    if ends and low <= high:
        yield f"Speed {' and '.join(ends)}, from who moved first"


def _order(shown: ShownSet) -> Iterator[str]:
    """With no figure, since the other side's Speeds are guesses too."""
    for word, rivals in (
        ("Faster", [(act.user, act.target) for act in shown.deeds.led]),
        ("Slower", [(act.target, act.user) for act in shown.deeds.trailed]),
    ):
        names = (
            other.species.name
            for own, other in rivals
            if not any(
                each.boosts.speed or each.status is Status.PARALYSIS for each in (own, other)
            )
        )
        if plain := [*dict.fromkeys(names)]:
            yield f"{word} than {listed(plain)}"


def _spread(shown: ShownSet, member: PokemonSet) -> Iterator[str]:
    """A KO says little of either side's spread, and nor does a single hit."""
    for acts, verb in ((shown.deeds.dealt, "dealt"), (shown.deeds.taken, "took")):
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
