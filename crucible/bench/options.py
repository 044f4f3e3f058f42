"""What each active Pokémon could have been told to do, and the facts that go with each option.

The facts are conclusions, such as the damage, since some models are poor at sums.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from crucible.bench.choices import Command, Unusable
from crucible.bench.pokedex import Entry, Pokedex, pokedex_of
from crucible.bench.results import OptionRow, Origin, PokemonRow, StateRow
from crucible.engine.options import SWITCH_TO
from crucible.models.menu import multiplier

_AIMED = ("normal", "any", "adjacentFoe", "adjacentAllyOrSelf")
_SPREAD = ("allAdjacent", "allAdjacentFoes")
_CHANGES = {"": "", "-terastallize": "Terastallize", "-mega": "Mega Evolve"}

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
_MEAN_ROLL, _SPREAD_FACTOR = 0.925, 0.75


class OptionLister:
    """For one active Pokémon. The `later` moves and `teammates` are known by LaterReveals."""

    def __init__(
        self,
        state: StateRow,
        pokemon: PokemonRow,
        later: Sequence[str],
        teammates: list[PokemonRow],
    ) -> None:
        self._state, self._pokemon, self._dex = state, pokemon, pokedex_of(state.generation)
        self._facts, self._teammates = OptionFacts(state, self._dex), teammates
        self.moves: dict[str, Origin] = dict.fromkeys(pokemon.sheet, "sheet")
        if not self.moves:
            self.moves.update(dict.fromkeys(later, "later"))
            self.moves.update(dict.fromkeys(pokemon.used, "earlier"))

    def options(self) -> list[OptionRow]:
        """By name, so that their order tells nothing."""
        rows = {row.name: row for row in (*self._move_options(), *self._switch_options())}
        return [rows[name] for name in sorted(rows)]

    def name_of(self, act: Command, side: str) -> str | Unusable:
        me = self._pokemon
        if "dynamax" in me.effects:
            return Unusable.UNOFFERED
        if "transformed" in me.effects or "Mimic" in me.used or len(self.moves) > 4:
            return Unusable.BORROWED
        if not self.moves:  # A Menu of switches alone would tell that the player switched.
            return Unusable.NO_MOVES
        if act.switch:
            family = self._dex.family
            bench = (each for each in self._bench() if family(each.species) == family(act.switch))
            return next((_switch_name(each) for each in bench), Unusable.ONLY_NOW)
        move = self._dex.move(act.move)
        if move is None or move["name"] == "Struggle":
            return Unusable.UNOFFERED
        if move["name"] not in self.moves:
            return Unusable.BORROWED if self._pokemon.sheet else Unusable.ONLY_NOW
        targets = self._targets(move)
        if len(targets) == 1:
            return _move_name(move, "", act.change)
        if act.doubt or move.get("smartTarget"):
            return act.doubt or Unusable.TARGET
        place = ("own" if act.target[:2] == side else "foe", act.target[2:])
        return _move_name(move, targets[place], act.change) if place in targets else Unusable.TARGET

    def _move_options(self) -> Iterator[OptionRow]:
        foes = self._state.foe.active
        for name, origin in self.moves.items():
            move = self._dex.move(name)
            if move is None or not self._may_use(move):
                continue
            for (side, at), target in self._targets(move).items():
                hit = [foe for foe in foes if not side or (side, at) == ("foe", foe.position)]
                for change in self._changes():
                    is_tera = change == "-terastallize"
                    yield OptionRow(
                        name=_move_name(move, target, change),
                        origin=origin,
                        facts=self._facts.of_move(
                            self._pokemon,
                            move,
                            hit if _hits_all(move) else hit[:1],
                            as_tera=is_tera,
                        ),
                        claims=[_CHANGES[change]] if change else [],
                    )

    def _switch_options(self) -> Iterator[OptionRow]:
        for entrant in [] if self._is_trapped() else self._bench():
            yield OptionRow(
                name=_switch_name(entrant),
                origin="earlier" if entrant.appeared else "later" if self._teammates else "preview",
                facts=self._facts.of_switch(entrant),
                claims=[entrant.species],
            )

    def _bench(self) -> list[PokemonRow]:
        """Until a side has shown all that it brought, any of its preview may be among them."""
        known = [*self._state.own.pokemon, *self._teammates]
        return [each for each in known if each.hp and each.position is None]

    def _targets(self, move: Entry) -> dict[tuple[str, str], str]:
        """Each in words, by its side and position. Where there is no choice, one is blank."""
        me, aim = self._pokemon, move["target"]
        allies = [each for each in self._state.own.active if each is not me]
        if aim not in _AIMED or (move["name"] == "Curse" and "Ghost" not in me.types):
            return {("", ""): ""}
        is_friendly = aim == "adjacentAllyOrSelf"
        foes = [] if is_friendly else self._state.foe.active
        targets = {("foe", foe.position or ""): f"foe {foe.species}" for foe in foes}
        if len(set(targets.values())) < len(targets):  # An Illusion can make twins.
            targets = {place: f"{words} ({place[1]})" for place, words in targets.items()}
        for ally in [] if aim == "adjacentFoe" else allies:
            targets["own", ally.position or ""] = f"ally {ally.species}"
        if is_friendly:
            targets["own", me.position or ""] = "itself"
        return targets if len(targets) > 1 else {("", ""): ""}

    def _changes(self) -> list[str]:
        me, side = self._pokemon, self._state.own
        stones = self._dex.mega_stones(me.species)
        can_mega = side.can_mega_evolve and stones and (me.item is None or me.item in stones)
        allowed = {"": True, "-terastallize": side.can_terastallize, "-mega": can_mega}
        return [change for change, is_allowed in allowed.items() if is_allowed]

    def _may_use(self, move: Entry) -> bool:
        """By what the state shows. A lock that only the player knew of is not applied."""
        me, name, flags = self._pokemon, move["name"], move["flags"]
        is_locked = "encore" in me.effects or (me.item or "").startswith("choice")
        if is_locked and me.last_move not in (None, name):
            return False
        if move["category"] == "Status" and ("taunt" in me.effects or me.item == "assaultvest"):
            return False
        if name == me.last_move and ("cantusetwice" in flags or "torment" in me.effects):
            return False
        bans = {"throat chop": "sound", "heal block": "heal"}
        is_banned = any(effect in me.effects and flag in flags for effect, flag in bans.items())
        return not is_banned and f"disable {name}" not in me.effects

    def _is_trapped(self) -> bool:
        me = self._pokemon
        if any("commander" in each.effects for each in self._state.own.active):
            return True
        can_slip = me.item in ("shedshell", None) and self._state.generation > 3
        if can_slip or ("Ghost" in me.types and self._state.generation > 5):
            return False
        floats = "Flying" in me.types or me.ability in ("Levitate", None) or me.item == "airballoon"
        traps = {
            "Shadow Tag": me.ability != "Shadow Tag",
            "Arena Trap": not floats,
            "Magnet Pull": "Steel" in me.types,
        }
        is_held = any(each in me.effects for each in ("trapped", "ingrain", "no retreat"))
        return is_held or any(traps.get(foe.ability or "") for foe in self._state.foe.active)


def _hits_all(move: Entry) -> bool:
    return move["target"] in _SPREAD


def _move_name(move: Entry, target: str, change: str) -> str:
    name = f"{move['name']} at {target}" if target else str(move["name"])
    return f"{_CHANGES[change]} and {name}" if change else name


def _switch_name(entrant: PokemonRow) -> str:
    return SWITCH_TO + entrant.species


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
            spread = _SPREAD_FACTOR if len(foes) > 1 else 1.0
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
