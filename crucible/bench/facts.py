"""The facts that go with an option. They are conclusions, since some models are poor at sums."""

from collections.abc import Sequence
from typing import Any

from crucible.bench.pokedex import Entry, Pokedex
from crucible.bench.results import PokemonRow, StateRow
from crucible.models.menu import multiplier

_USUAL_POWER = 70  # For a move whose power depends on what is not shown.
_POWERS = {"Return": 102, "Frustration": 102}
_ABSORBED = {
    **dict.fromkeys(("Levitate", "Earth Eater"), "Ground"),
    **dict.fromkeys(("Flash Fire", "Well-Baked Body"), "Fire"),
    **dict.fromkeys(("Water Absorb", "Dry Skin"), "Water"),
    **dict.fromkeys(("Volt Absorb", "Motor Drive"), "Electric"),
    "Sap Sipper": "Grass",
}
_WEATHER = {
    ("raindance", "Water"): 1.5,
    ("raindance", "Fire"): 0.5,
    ("sunnyday", "Fire"): 1.5,
    ("sunnyday", "Water"): 0.5,
}
_BALLS = {
    **dict.fromkeys(("raindance", "primordialsea"), "Water"),
    **dict.fromkeys(("sunnyday", "desolateland"), "Fire"),
    **dict.fromkeys(("hail", "snow", "snowscape"), "Ice"),
    "sandstorm": "Rock",
}
_CONVERTED = {
    "Aerilate": "Flying",
    "Galvanize": "Electric",
    "Pixilate": "Fairy",
    "Refrigerate": "Ice",
}
_BREAKERS = ("Mold Breaker", "Teravolt", "Turboblaze")
_UNTOLD_TYPES = (
    *("Aura Wheel", "Hidden Power", "Judgment", "Multi-Attack", "Natural Gift", "Techno Blast"),
    "Terrain Pulse",
)
_MEAN_ROLL, _SPREAD = 0.925, 0.75


class OptionFacts:
    """Damage is rough: it takes even spreads, and no account of items or most abilities."""

    def __init__(self, state: StateRow, dex: Pokedex) -> None:
        self._state, self._dex = state, dex

    def of_move(
        self, user: PokemonRow, move: Entry, foes: Sequence[PokemonRow], *, as_tera: bool
    ) -> dict[str, Any]:
        """`foes` are those that it would hit."""
        tera = user.tera_type if as_tera or user.terastallized else None
        kind, category = self._type(user, move, tera), self._dex.category(move).lower()
        facts: dict[str, Any] = {"kind": "move", "type": f"{kind or 'unknown'} {category}"}
        if move["accuracy"] is not True and move["accuracy"] < 100:
            facts["accuracy"] = move["accuracy"]
        if priority := self._priority(user, move):
            facts["priority"] = priority
        if move["category"] != "Status" and foes:
            factors = [self._against(user, move, kind, foe) for foe in foes]
            if factors != [1.0] * len(foes):
                facts["effectiveness"] = [multiplier(factor) for factor in factors]
            spread = _SPREAD if len(foes) > 1 else 1.0
            bonus = spread * self._bonus(user, kind, tera)
            hits = (
                self._hit(user, move, foe, bonus * f) for foe, f in zip(foes, factors, strict=True)
            )
            facts["damage"] = round(sum(map(min, hits, (foe.hp for foe in foes))))
        return facts

    def of_switch(self, entrant: PokemonRow) -> dict[str, Any]:
        """How the foes' own types would hit it."""
        kinds = {kind for foe in self._state.foe.active for kind in foe.types}
        worst = max((self._effectiveness(kind, entrant) for kind in kinds), default=1.0)
        return {"kind": "switch", "hp": entrant.hp, "takes at worst": multiplier(worst)}

    def _type(self, user: PokemonRow, move: Entry, tera: str | None) -> str:
        """Blank if it depends on what the state does not show."""
        name, kind = move["name"], str(move["type"])
        if name in _UNTOLD_TYPES or (name == "Tera Starstorm" and tera):
            return ""
        if name == "Tera Blast" and tera:
            return tera
        if name == "Weather Ball":
            return next((_BALLS[each] for each in self._state.field if each in _BALLS), kind)
        if name in ("Ivy Cudgel", "Raging Bull", "Revelation Dance"):
            own = (self._dex.species(user.species) or {})["types"]
            return str(user.types[0] if name == "Revelation Dance" else own[-1])
        if user.ability == "Liquid Voice" and "sound" in move["flags"]:
            return "Water"
        return _CONVERTED.get(user.ability or "", kind) if kind == "Normal" else kind

    def _priority(self, user: PokemonRow, move: Entry) -> int:
        glides = move["name"] == "Grassy Glide" and "grassy terrain" in self._state.field
        pranks = user.ability == "Prankster" and move["category"] == "Status"
        soars = user.ability == "Gale Wings" and move["type"] == "Flying" and user.hp == 100
        return int(move["priority"]) + (glides or pranks or soars)

    def _against(self, user: PokemonRow, move: Entry, kind: str, foe: PokemonRow) -> float:
        if user.ability in ("Scrappy", "Mind's Eye") and kind in ("Normal", "Fighting"):
            return self._dex.effectiveness(kind, [each for each in foe.types if each != "Ghost"])
        if user.ability in _BREAKERS:
            return self._dex.effectiveness(kind, foe.types)
        chills = move["name"] == "Freeze-Dry" and "Water" in foe.types
        return self._effectiveness(kind, foe) * (4 if chills else 1)

    def _effectiveness(self, kind: str, target: PokemonRow) -> float:
        is_absorbed = _ABSORBED.get(target.ability or "") == kind
        return 0.0 if is_absorbed else self._dex.effectiveness(kind, target.types)

    def _bonus(self, user: PokemonRow, kind: str, tera: str | None) -> float:
        own = (self._dex.species(user.species) or {}).get("types", ()) if tera else user.types
        bonus = 1.0 + 0.5 * (kind in own) + 0.5 * (kind == tera)
        for name in self._state.field:
            bonus *= _WEATHER.get((name, kind), 1.0)
        return bonus

    def _hit(self, user: PokemonRow, move: Entry, foe: PokemonRow, factor: float) -> float:
        """As a percentage of the foe's full HP."""
        full = self._stat(foe, "hp") + foe.level + 5
        if fixed := move.get("damage"):
            return 100 * (user.level if fixed == "level" else fixed) / full if factor else 0.0
        is_physical = self._dex.category(move) == "Physical"
        attack, defence = ("atk", "def") if is_physical else ("spa", "spd")
        power = _POWERS.get(move["name"]) or move["basePower"] or _USUAL_POWER
        power *= 2 if move["name"] == "Weather Ball" and _BALLS.keys() & self._state.field else 1
        hits = move.get("multihit", 1)
        power *= 3 if isinstance(hits, list) else hits
        ratio = self._stat(user, move.get("overrideOffensiveStat", attack)) / self._stat(
            foe, defence
        )
        points = (2 * user.level / 5 + 2) * power * ratio / 50 + 2
        is_burnt = is_physical and user.status == "brn" and user.ability != "Guts"
        return float(100 * points * factor * _MEAN_ROLL * (0.5 if is_burnt else 1) / full)

    def _stat(self, pokemon: PokemonRow, stat: str) -> float:
        base = (self._dex.species(pokemon.species) or {})["baseStats"][stat]
        stage = pokemon.boosts.get(stat, 0)
        plain = (2 * base + 52) * pokemon.level / 100 + 5
        return float(plain * max(2 + stage, 2) / max(2 - stage, 2))
