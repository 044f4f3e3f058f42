"""What a field of a set may be filled with, the most used first, and the stats that result."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from crucible.counters import boosts_of
from crucible.dex.facts import FACTS
from crucible.dex.hidden_power import HIDDEN_POWER_TYPES
from crucible.dex.moves import HIDDEN_POWER, move_named
from crucible.dex.species import species_named
from crucible.dex.stats import STAT_IDS, STAT_LABELS, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.dex.types import types_among
from crucible.questions.used_sets import library_sets
from crucible.sets.alternatives import played, standard
from crucible.sets.library import FITTED, LEGAL, common_sets, learnset
from crucible.teams.spelling import SHORT_NAMES

_MOST_SETS = 6


class Choice(NamedTuple):
    name: str
    usage: float = 0.0  # The share of Teams for a species, and else of its species' sets.
    types: tuple[str, ...] = ()
    detail: str = ""
    short: tuple[str, ...] = ()  # Other names that players type for it.


class StatLine(NamedTuple):
    id: str
    label: str
    base: int
    ev: int
    iv: int
    value: int
    sign: str  # "+" or "-", if its nature raises or lowers it.


def species_choices() -> list[Choice]:
    usages = _species_usages()
    return [_species(name, usages) for name in _by_use(FACTS["species"], usages)]


def foe_choices() -> list[Choice]:
    """Each species, with the forms in which it is met, in the words that `calc` takes."""
    choices = []
    for choice in species_choices():
        sets = played(choice.name)
        choices.append(choice)
        if any(each.item == "Choice Band" for each in sets):
            choices.append(_form(choice, "Choice Band", "CB"))
        stages = (max(boosts_of(each).values(), default=0) for each in sets)
        if stage := next(filter(None, stages), 0):
            choices.append(_form(choice, f"+{stage}"))
    return choices


def move_choices(species: str) -> list[Choice]:
    """All that it learns, with a Hidden Power of each type."""
    names = learnset(species)
    if HIDDEN_POWER.name in names:
        names.remove(HIDDEN_POWER.name)
        names += [f"{HIDDEN_POWER.name} {each}" for each in HIDDEN_POWER_TYPES]
    usages = _shares(species, lambda member: member.moves)
    return [_move(name, usages[name]) for name in _by_use(names, usages, standard("moves"))]


def item_choices(species: str) -> list[Choice]:
    usages = _shares(species, lambda member: [member.item])
    return [Choice(name, usages[name]) for name in _by_use(LEGAL.items, usages, standard("item"))]


def set_choices(species: str) -> list[tuple[PokemonSet, float]]:
    """Its commonest sets, each with its share of the species, or 0 if that is not known."""
    shares = played(species)
    return [(each, shares.get(each, 0.0)) for each in common_sets(species)[:_MOST_SETS]]


def ability_choices(member: PokemonSet) -> list[str]:
    """Its species', and the one that it has even if it cannot."""
    own = (each.value for each in species_named(member.species).abilities)
    return [*dict.fromkeys([*own, member.ability])]


def nature_choices() -> dict[str, str]:
    """What each does, such as "+Atk, -SpA", by its name."""
    labels = dict(zip(STAT_IDS, STAT_LABELS, strict=True))
    return {
        name: f"+{labels[row['plus']]}, -{labels[row['minus']]}" if row else "neutral"
        for name, row in sorted(FACTS["natures"].items())
    }


def stat_lines(member: PokemonSet) -> list[StatLine]:
    base, leaning = (
        species_named(member.species).base_stats,
        FACTS["natures"].get(member.nature, {}),
    )
    stats = calculate_stats(base, member.level, member.nature, member.evs, member.ivs)
    signs = {leaning.get("plus"): "+", leaning.get("minus"): "-"}
    marks = [signs.get(stat, "") for stat in STAT_IDS]
    return [*map(StatLine, STAT_IDS, STAT_LABELS, base, member.evs, member.ivs, stats, marks)]


def _by_use(
    names: Iterable[str], usages: Mapping[str, float], then: Iterable[str] = ()
) -> list[str]:
    """Those that nobody uses here follow in the order of `then`, and last by name."""
    ranks = {name: rank for rank, name in enumerate(then)}
    return sorted(names, key=lambda name: (-usages.get(name, 0), ranks.get(name, len(ranks)), name))


def _species_usages() -> dict[str, float]:
    usages: dict[str, float] = {}
    for member, usage in library_sets():
        usages[member.species] = usages.get(member.species, 0) + usage
    return usages


def _shares(species: str, values: Callable[[PokemonSet], Iterable[str]]) -> dict[str, float]:
    sets = FITTED.sets.get(species, [])
    whole = sum(each.weight for each in sets)
    shares: dict[str, float] = defaultdict(float)
    for each in sets:
        for value in values(each.member):
            shares[value] += each.weight / whole
    return shares


def _species(name: str, usages: Mapping[str, float]) -> Choice:
    species = species_named(name)
    types = tuple(each.name for each in types_among(species.type1, species.type2))
    return Choice(name, usages.get(name, 0.0), types, short=SHORT_NAMES.get(name, ()))


def _form(species: Choice, *prefixes: str) -> Choice:
    names = [f"{prefix} {name}" for prefix in prefixes for name in (species.name, *species.short)]
    return Choice(names[0], types=species.types, short=tuple(names[1:]))


def _move(name: str, usage: float) -> Choice:
    if name.startswith(HIDDEN_POWER.name):
        type_name = name.split()[-1]
        return Choice(name, usage, (type_name,), "70 BP", (f"HP {type_name}",))
    move = move_named(name)
    power = f"{move.power} BP" if move.power > 1 else ""
    accuracy = f"hits {move.accuracy}%" if move.accuracy < 100 else ""
    return Choice(name, usage, (move.listed_type.name,), ", ".join(filter(None, [power, accuracy])))
