"""A scouted Team as its file keeps it: one row, however many Variants it has had."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from crucible.replays.inference import inferred_of, seen_of
from crucible.replays.shown import ShownSet
from crucible.results.records import ShownSetRow
from crucible.scouting.completing import Completed
from crucible.scouting.results import (
    CompletionRow,
    OddsRow,
    ScoutedGameRow,
    ScoutedTeamRow,
    ScoutedVariantRow,
)
from crucible.sets.roles import style_of

_LEAST_CHANCE = 0.05  # Of a move or an item that is worth keeping.


@dataclass(frozen=True)
class CompletedVariant:
    games: list[int]
    share: float  # Of all the player's games, with recent ones counting more.
    members: list[ShownSet]
    completed: Completed


def team_row(
    name: str, variants: Sequence[CompletedVariant], games: Mapping[int, ScoutedGameRow]
) -> ScoutedTeamRow:
    """The first Variant is the likeliest. What any of them showed counts as seen."""
    first = variants[0]
    best, species = first.completed.teams[0], [each.species for each in first.members]
    dates = [row.date for row in games.values() if row.date]
    results = Counter(row.result for row in games.values())
    return ScoutedTeamRow(
        team=name,
        species=species,
        games=len(games),
        wins=results["win"],
        losses=results["loss"],
        first=min(dates, default=None),
        last=max(dates, default=None),
        share=min(round(sum(row.weight for row in games.values()), 6), 1),
        archetype=style_of(best),
        pokemon=[_set_row(member, variants) for member in first.members],
        unseen=[each.species for each in best.members if each.species not in species],
        paste=best.paste,
        variants=[_variant_row(each, variants, games) for each in variants if len(variants) > 1],
        odds=[*_odds(variants)],
    )


def completion_rows(
    row: ScoutedTeamRow, variants: Sequence[CompletedVariant]
) -> Iterator[CompletionRow]:
    """They split the Team's share. One that was drawn twice counts twice."""
    pastes = Counter(team.paste for each in variants for team in each.completed.teams)
    for number, (paste, count) in enumerate(pastes.items(), 1):
        yield CompletionRow(
            team=f"{row.team}, completion {number}",
            paste=paste,
            archetype=f"{row.team}: {row.archetype}",
            weight=round(row.share * count / pastes.total(), 8),
            completes=row.team,
        )


def _seen_on(species: str, variants: Sequence[CompletedVariant]) -> list[list[str]]:
    """In each Variant."""
    return [seen_of(one) for each in variants for one in each.members if one.species == species]


def _set_row(member: ShownSet, variants: Sequence[CompletedVariant]) -> ShownSetRow:
    seen = [*dict.fromkeys(name for own in _seen_on(member.species, variants) for name in own)]
    found = variants[0].completed.inferred.get(member.species)
    inferred = inferred_of(member, found) if found else []
    news = [text for text in inferred if text.partition(" (")[0] not in seen]
    return ShownSetRow(species=member.species, seen=seen, inferred=news)


def _variant_row(
    variant: CompletedVariant,
    variants: Sequence[CompletedVariant],
    games: Mapping[int, ScoutedGameRow],
) -> ScoutedVariantRow:
    differences = []
    for member in variant.members:
        everywhere = set.intersection(*map(set, _seen_on(member.species, variants)))
        if own := [name for name in seen_of(member) if name not in everywhere]:
            differences.append(f"{member.species}: {', '.join(own)}")
    return ScoutedVariantRow(
        games=[games[at].game for at in variant.games],
        share=min(round(variant.share, 6), 1),
        differences=differences,
        paste=variant.completed.teams[0].paste,
    )


def _odds(variants: Sequence[CompletedVariant]) -> Iterator[OddsRow]:
    whole, chances = sum(each.share for each in variants), dict[tuple[str, str], float]()
    for variant in variants:
        for species, inference in variant.completed.inferred.items():
            for name, chance in inference.chances.items():
                part = chance * variant.share / whole
                chances[species, name] = chances.get((species, name), 0) + part
    for (species, name), chance in chances.items():
        if name and chance >= _LEAST_CHANCE:
            yield OddsRow(species=species, name=name, chance=min(round(chance, 3), 1))
