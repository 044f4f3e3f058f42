"""What each active Pokémon could have been told to do, and which of those an Act was."""

from collections.abc import Iterator, Sequence

from crucible.bench.choices import Command, Unusable
from crucible.bench.facts import OptionFacts
from crucible.bench.pokedex import Entry, pokedex_of
from crucible.bench.results import OptionRow, Origin, PokemonRow, StateRow
from crucible.models.menu import SWITCH_TO

_AIMED = ("normal", "any", "adjacentFoe", "adjacentAllyOrSelf")
_SPREAD = ("allAdjacent", "allAdjacentFoes")
_CHANGES = {"": "", "-terastallize": "Terastallize", "-mega": "Mega Evolve"}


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
        return ["", *["-terastallize"] * side.can_terastallize, *["-mega"] * bool(can_mega)]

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
