"""Species, moves and types of any generation, from poke-env's data."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from crucible.dex.facts import to_id

Entry = dict[str, Any]

_SPECIAL_TYPES = ("Fire", "Water", "Grass", "Electric", "Ice", "Psychic", "Dragon", "Dark")


class Pokedex:
    """A name that it does not know gives None, so no text of a replay's gets past it."""

    def __init__(self, generation: int) -> None:
        from poke_env.data import GenData  # It starts a thread, so only when it is needed.

        self.generation, self._data = generation, GenData.from_gen(generation)
        self._abilities: dict[str, str] = {}
        self._mega_stones: dict[str, set[str]] = {}
        for entry in self._data.pokedex.values():
            self._abilities |= {to_id(name): name for name in entry.get("abilities", {}).values()}
            if str(entry.get("forme")).endswith(("Mega", "Mega-X", "Mega-Y", "Mega-Z")):
                stones = self._mega_stones.setdefault(to_id(entry["baseSpecies"]), set())
                stones.add(to_id(entry.get("requiredItem", "")))

    def species(self, name: str) -> Entry | None:
        entry: Entry | None = self._data.pokedex.get(to_id(name))
        return entry if entry and "baseStats" in entry else None

    def family(self, name: str) -> str:
        """What the formes of one species have in common. A preview's `Urshifu-*` has it too."""
        entry = self.species(name)
        return to_id(entry.get("baseSpecies", name) if entry else name)

    def move(self, name: str) -> Entry | None:
        key = to_id(name)
        entry: Entry | None = self._data.moves.get("hiddenpower" if "hiddenpower" in key else key)
        return entry

    def ability(self, name: str | None) -> str | None:
        return self._abilities.get(to_id(name or ""))

    def type(self, name: str) -> str | None:
        return name.title() if name.upper() in (*self._data.type_chart, "STELLAR") else None

    def category(self, move: Entry) -> str:
        if self.generation > 3 or move["category"] == "Status":
            return str(move["category"])
        return "Special" if move["type"] in _SPECIAL_TYPES else "Physical"

    def effectiveness(self, attack: str, defender: Sequence[str]) -> float:
        product = 1.0
        for each in defender:
            product *= self._data.type_chart.get(each.upper(), {}).get(attack.upper(), 1)
        return product

    def mega_stones(self, species: str) -> set[str]:
        return self._mega_stones.get(self.family(species), set())

    def may_have(self, species: str, ability: str) -> bool:
        entry = self.species(species)
        return entry is not None and ability in entry.get("abilities", {}).values()


@cache
def pokedex_of(generation: int) -> Pokedex:
    return Pokedex(generation)
