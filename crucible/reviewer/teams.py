"""What each side brought: its player's paste, if that agrees with the log, or else a completion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.stats import NO_EVS, PERFECT_IVS, STAT_LABELS, Stats, calculate_stats
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import build_of, own_version
from crucible.protocol.replay import NotAReplayError
from crucible.replays.completion import Completion, Inference
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.reviewer.results import PokemonRow

_MAY_BE_BANDED = 0.1  # The chance of a Choice Band at which another move is not surely an option.


@dataclass(frozen=True)
class Brought:
    """A side's Team. Each table is by species, and they are empty if the Team was given."""

    members: tuple[PokemonSet, ...]
    order: tuple[str, ...]  # In which they appeared.
    is_given: bool = True
    seen_moves: dict[str, list[str]] = field(default_factory=dict)  # Of those that appeared.
    may_be_banded: tuple[str, ...] = ()


def given(team: Team, shown: ShownTeam) -> Brought:
    return Brought(team.members, tuple(each.species for each in shown.members))


def guessed(completion: Completion, shown: ShownTeam) -> Brought:
    pairs = zip(shown.members, completion.inferred, strict=True)
    return Brought(
        members=tuple(completion.members),
        order=tuple(each.species for each in shown.members),
        is_given=False,
        seen_moves={each.species: [move.name for move in each.moves] for each in shown.members},
        may_be_banded=tuple(
            each.species
            for each, inference in pairs
            if inference.chances.get(Item.CHOICE_BAND.value, 0) > _MAY_BE_BANDED
        ),
    )


def match(pastes: Sequence[Team], shown: Sequence[ShownTeam], side: int | None) -> tuple[Team, int]:
    """The paste that agrees with the log, and its side. Raises NotAReplayError."""
    tried = [
        (sorted(_contradictions(team, shown[each])), team, each)
        for team in pastes
        for each in ((0, 1) if side is None else (side,))
    ]
    fits = [(team, each) for problems, team, each in tried if not problems]
    if len({each for _, each in fits}) > 1:
        raise NotAReplayError("The paste fits both sides. Say which is yours, with --side.")
    if fits:
        return fits[0]
    problems, team, each = min(tried, key=lambda one: _strangers(one[1], shown[one[2]]))
    turn, problem = problems[0]
    raise NotAReplayError(
        f"The paste {team.name} contradicts the log on turn {max(turn, 1)}: "
        f"p{each + 1}'s {problem}. Give the paste that was used in this game, or none."
    )


def _strangers(team: Team, shown: ShownTeam) -> int:
    return len({each.species for each in shown.members} - {each.species for each in team.members})


def _contradictions(team: Team, shown: ShownTeam) -> Iterator[tuple[int, str]]:
    members = {species_named(each.species).name: each for each in team.members}
    if len(members) != shown.size:
        yield 1, f"Team has {shown.size} Pokémon, and the paste has {len(members)}"
    for each in shown.members:
        if member := members.get(each.species):
            yield from ((turn, f"{each.species} {what}") for turn, what in _unlike(member, each))
        else:
            yield each.turn, f"{each.species} comes in, and the paste has none"


def _unlike(member: PokemonSet, shown: ShownSet) -> Iterator[tuple[int, str]]:
    build = build_of(member)
    if shown.seen.level != member.level:
        yield shown.turn, f"is at level {shown.seen.level}, and not {member.level}"
    if shown.max_hp not in (None, build.stats.hp):
        yield shown.turn, f"has {shown.max_hp} HP, and not {build.stats.hp}"
    for move, turn in shown.moves.items():
        if all(own.plain is not move for own in build.moves):
            yield turn, f"uses {move.name}, which the paste does not give it"
    for fact, own in ((shown.item, build.pokemon.item), (shown.ability, build.pokemon.ability)):
        if fact and fact.name != own.value:
            yield fact.turn, f"has {fact.name}, where the paste has {own.value or 'nothing'}"
    if shown.changed_moves and build.pokemon.item is Item.CHOICE_BAND:
        yield shown.changed_moves, "changes moves, which its Choice Band would not allow"
    power = own_version(build.moves, HIDDEN_POWER)
    if power is not HIDDEN_POWER and power.type.name not in shown.hidden_powers:
        yield shown.moves[HIDDEN_POWER], f"has a Hidden Power that is not {power.type.name}"


def described(shown: ShownSet, inference: Inference) -> PokemonRow:
    """What was seen of a Pokémon, apart from what was inferred."""
    member, facts = inference.member, [each.name for each in (shown.item, shown.ability) if each]
    seen = [*facts, *(move.name for move in shown.moves)]
    likely = [
        f"{name or 'No item'} ({_how_sure(inference.chances.get(name, 1))})"
        for name in (member.item, *member.moves)
        if name not in seen
    ]
    inferred = [*likely, *_speed(inference), *_spread(shown, member)]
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


def _spread(shown: ShownSet, member: PokemonSet) -> Iterator[str]:
    """A KO says little of either side's spread."""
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
            if count:
                hits = f"{count} {kind} hits" if count > 1 else f"a {kind} hit"
                yield f"About {evs}, from {hits} that it {verb}"
