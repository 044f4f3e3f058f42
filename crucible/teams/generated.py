"""Teams made at random, legal or not, that between them use every move, ability and item."""

import random
from collections.abc import Iterator, Sequence

from crucible.dex.facts import FACTS
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet, Team

# Things that do nothing unless a certain species has them.
_SIGNATURE_ITEMS = {
    "Chansey": "Lucky Punch",
    "Clamperl": "Deep Sea Tooth",
    "Ditto": "Metal Powder",
    "Farfetch\u2019d": "Stick",
    "Latios": "Soul Dew",
    "Marowak": "Thick Club",
    "Pikachu": "Light Ball",
}


def generated_teams(seed: str) -> Iterator[Team]:
    """Moves, abilities and items are dealt from shuffled decks, so each comes up as often."""
    rng = random.Random(seed)
    species = [name for name in FACTS["species"] if not name.startswith("Castform-")]
    decks = {table: _deck(list(FACTS[table]), rng) for table in ("moves", "abilities", "items")}
    decks["species"] = _deck(species, rng)
    number = 0
    while True:
        number += 1
        level = rng.choice([100, 100, 50, rng.randint(5, 100)])
        drawn = [_set(decks, level, rng) for _ in range(rng.randint(2, 6))]
        members = {species_named(member.species).family: member for member in drawn}
        yield Team(name=f"generated {number}", members=tuple(members.values()))


def _set(decks: dict[str, Iterator[str]], level: int, rng: random.Random) -> PokemonSet:
    species = next(decks["species"])
    is_itself = rng.random() < 0.3 or species == "Castform"
    own_ability = rng.choice(FACTS["species"][species]["abilities"])
    return PokemonSet(
        species=species,
        moves=tuple(dict.fromkeys(next(decks["moves"]) for _ in range(4))),
        item=_SIGNATURE_ITEMS.get(species) or next(decks["items"]),
        ability=own_ability if is_itself else next(decks["abilities"]),
        nature=rng.choice(list(FACTS["natures"])),
        evs=Stats(*(rng.randint(0, 85) for _ in range(6))),
        ivs=Stats(*(rng.randint(0, 31) for _ in range(6))),
        level=level,
        happiness=rng.choice([0, 255, rng.randint(0, 255)]),
    )


def _deck(cards: Sequence[str], rng: random.Random) -> Iterator[str]:
    while True:
        yield from rng.sample(cards, len(cards))
