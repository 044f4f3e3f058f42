"""What is known of a Team before the battle: its preview, and an open team sheet."""

import re
from dataclasses import dataclass

from crucible.bench.pokedex import Pokedex
from crucible.bench.results import PokemonRow
from crucible.dex.facts import to_id
from crucible.protocol.events import Event

_MOST_MEMBERS = 6


@dataclass(frozen=True)
class Sheet:
    """One Pokémon's. A preview alone gives only the species and level."""

    species: str
    level: int
    item: str | None = None
    ability: str | None = None
    moves: tuple[str, ...] = ()
    tera_type: str | None = None

    def row(self, dex: Pokedex) -> PokemonRow:
        """As it is before it has appeared."""
        return PokemonRow(
            species=self.species,
            level=self.level,
            appeared=False,
            types=(dex.species(self.species) or {})["types"],
            tera_type=self.tera_type,
            item=self.item,
            ability=self.ability,
            sheet=list(self.moves),
        )


def sheets_of(side: str, events: list[Event], dex: Pokedex) -> list[Sheet]:
    """`events` are those before the first turn."""
    own = [event for event in events if event.part(0) == side]
    shown = [event for event in own if event.kind == "showteam"]
    if shown:
        sheets = [_unpacked(each, dex) for each in "|".join(shown[-1].raw[3:]).split("]")]
    else:
        sheets = [previewed(event.part(1), dex) for event in own if event.kind == "poke"]
    return [*filter(None, sheets)][:_MOST_MEMBERS]


def item_id(name: str | None) -> str:
    return to_id(name or "")[:24] or "none"


def previewed(details: str, dex: Pokedex) -> Sheet | None:
    entry, level = dex.species(details.partition(",")[0]), re.search(r", L(\d{1,3})\b", details)
    return Sheet(entry["name"], int(level[1]) if level else 100) if entry else None


def _unpacked(packed: str, dex: Pokedex) -> Sheet | None:
    name, species, item, ability, moves, *_, level, rest = (packed.split("|") + [""] * 12)[:12]
    if (entry := dex.species(species or name)) is None:
        return None
    known = filter(None, map(dex.move, moves.split(",")[:4]))
    return Sheet(
        species=entry["name"],
        level=int(level) if level.isdecimal() and len(level) < 4 else 100,
        item=item_id(item),
        ability=dex.ability(ability),
        moves=tuple(move["name"] for move in known),
        tera_type=dex.type(rest.rpartition(",")[2]),
    )
