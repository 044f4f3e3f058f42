"""What a spectator can see: the team sheets, and then the battle as it goes on.

poke-env follows the log, and the Tracker mends what it gets wrong.
"""

import contextlib
import itertools
import logging
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from crucible.bench.pokedex import Pokedex, pokedex_of
from crucible.bench.results import PokemonRow, SideRow, StateRow
from crucible.dex.facts import to_id
from crucible.protocol.events import Event
from crucible.protocol.replay import Replay
from crucible.protocol.spectator import own_move

if TYPE_CHECKING:
    from poke_env.battle import Pokemon

SIDES = ("p1", "p2")

_LARGEST_TEAM = 24  # In a custom game.
_FOR_POKE_ENV = ("move", "cant", "turn", "detailschange")
_VITAL = ("switch", "drag", "faint", "replace", "swap", "-damage", "-heal")
_LASTING = {
    *("aqua ring", "attract", "commander", "confusion", "curse", "disable", "dynamax", "embargo"),
    *("encore", "focus energy", "heal block", "imprison", "ingrain", "leech seed", "magnet rise"),
    *("no retreat", "octolock", "perish1", "perish2", "perish3", "salt cure", "smack down"),
    *("substitute", "taunt", "throat chop", "torment", "trapped", "yawn"),
}
_BOOSTED = ("protosynthesis", "quarkdrive")  # Each is followed by the stat that it raises.
_PASSED = ("CONFUSION", "CURSE", "FOCUS_ENERGY", "INGRAIN", "LEECH_SEED", "SUBSTITUTE", "PERISH")
_SILENT = logging.Logger("crucible.bench", logging.CRITICAL + 1)

_MOST_MEMBERS = 6


class LostError(Exception):
    """The log says something that poke-env cannot follow, so the picture is no longer true."""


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


@dataclass
class _Member:
    pokemon: "Pokemon"
    species: str  # As it is now.
    sheet: Sheet | None
    used: list[str] = field(default_factory=list)
    last_move: str | None = None  # Since it came in, as are the next.
    disabled: str | None = None
    arrived: int = 0


class Tracker:
    """It is given each line once, in order, and so can tell nothing of those to come."""

    def __init__(self, replay: Replay) -> None:
        from poke_env.battle import Battle, DoubleBattle

        self._format, self._dex = replay.format, pokedex_of(replay.generation)
        kind = DoubleBattle if replay.is_doubles else Battle
        self._battle: Any = kind("replay", "p1", _SILENT, gen=replay.generation)
        self._battle._player_role = "p1"
        opening = [*itertools.takewhile(lambda event: event.kind != "turn", replay.events)]
        self._sheets = {side: sheets_of(side, opening, self._dex) for side in SIDES}
        rules = (event.part(0) for event in opening if event.kind == "rule")
        self._bans_tera = any("Terastal" in rule for rule in rules)
        self._members: dict[str, _Member] = {}
        self._sizes = dict.fromkeys(SIDES, 6)
        self._spent: set[tuple[str, str]] = set()  # A side, and "-terastallize" or "-mega".
        self._passing = ""
        self.active: dict[str, str] = {}  # Who is at each position.

    def hear(self, event: Event) -> None:
        try:
            with _quiet():
                self._follow(event)
        except Exception as error:  # poke-env raises errors of every kind.
            if event.kind in _VITAL:
                raise LostError from error

    def state(self, side: str) -> StateRow:
        battle, foe = self._battle, SIDES[side == "p1"]
        starts = {**battle.weather, **battle.fields}
        return StateRow(
            format=self._format,
            generation=self._dex.generation,
            turn=battle.turn,
            field={_words(each): turn for each, turn in starts.items() if each.name != "UNKNOWN"},
            own=self._side(side),
            foe=self._side(foe),
        )

    def _follow(self, event: Event) -> None:
        if event.kind in ("switch", "drag", "replace"):
            self._enter(event)
        elif event.kind == "teamsize":
            self._sizes[event.part(0)] = min(int(event.part(1)), _LARGEST_TEAM)
        elif event.kind == "-copyboost":  # poke-env copies the wrong way.
            self._battle.parse_message([*event.raw[:2], event.part(1), event.part(0)])
        elif event.kind == "-heal" and event.cause == "Regenerator":  # It would count this twice.
            self._members[event.who].pokemon.ability = event.cause
        elif event.kind in (*_FOR_POKE_ENV, *_VITAL) or event.kind.startswith("-"):
            self._note(event)
            if "upkeep" not in event.tags:  # Else the weather would seem to begin each turn.
                self._battle.parse_message(event.raw)

    def _note(self, event: Event) -> None:
        if event.kind in ("-terastallize", "-mega"):
            self._spent.add((event.who[:2], event.kind))
        elif event.kind == "-anim":  # A charging move has fired at once.
            self._members[event.who].pokemon._preparing_move = None
            self._members[event.who].pokemon._preparing_target = None
        elif event.kind == "swap":
            first, second = (event.who[:2] + letter for letter in "ab")
            self.active[first], self.active[second] = self.active[second], self.active[first]
        elif event.kind in ("detailschange", "-formechange"):
            self._members[event.who].species = self._species(event.part(1))
        elif event.kind == "-start" and event.effect(1) == "Disable":
            self._members[event.who].disabled = (self._dex.move(event.part(2)) or {}).get("name")
        elif (move := self._dex.move(own_move(event))) and event.who in self._members:
            member = self._members[event.who]
            if move["name"] not in member.used and not member.pokemon.transformed:
                member.used.append(move["name"])
            if event.kind == "move" and event.cause != "Sleep Talk":
                member.last_move = move["name"]
                self._passing = event.who if move["name"] == "Baton Pass" else ""

    def _enter(self, event: Event) -> None:
        before = self._members.get(self.active.get(event.position, ""))
        is_passed = event.kind == "switch" and self.active.get(event.position) == self._passing
        boosts, effects = (
            (dict(before.pokemon.boosts), dict(before.pokemon.effects)) if before else ({}, {})
        )
        self._battle.parse_message(event.raw)
        pokemon, species = self._battle.get_pokemon(event.who), self._species(event.part(1))
        if event.who not in self._members:
            self._members[event.who] = self._newcomer(event.who[:2], pokemon, species)
        member = self._members[event.who]
        member.species, member.last_move, member.disabled = species, None, None
        member.arrived, self.active[event.position] = self._battle.turn, event.who
        if event.kind == "replace" or (is_passed and event.cause in ("", "Baton Pass")):
            pokemon.boosts = boosts or pokemon.boosts  # poke-env loses these.
            pokemon.effects.update({e: n for e, n in effects.items() if e.name.startswith(_PASSED)})
        elif event.cause == "Shed Tail":
            pokemon.start_effect("Substitute")
        if not is_passed:  # Whoever held a foe by Mean Look has gone.
            for at, who in self.active.items():
                if at[:2] != event.who[:2]:
                    self._members[who].pokemon.end_effect("trapped")
        self._passing = ""

    def _newcomer(self, side: str, pokemon: "Pokemon", species: str) -> _Member:
        if sum(who.startswith(side) for who in self._members) >= _LARGEST_TEAM:
            raise LookupError(species)
        family = self._dex.family
        sheets = self._sheets[side]
        sheet = next((each for each in sheets if family(each.species) == family(species)), None)
        if sheet and sheet.item:
            pokemon.item = None if sheet.item == "none" else sheet.item
        if sheet and sheet.ability and pokemon.ability is None:
            pokemon.ability = sheet.ability
        return _Member(pokemon, species, sheet)

    def _species(self, details: str) -> str:
        entry = self._dex.species(details.partition(",")[0])
        if entry is None:
            raise LookupError(details)
        return str(entry["name"])

    def _side(self, side: str) -> SideRow:
        members = {who: each for who, each in self._members.items() if who.startswith(side)}
        letters = {who: at[2] for at, who in self.active.items()}
        rows = [self._seen(member, letters.get(who)) for who, member in members.items()]
        if len(rows) < self._sizes[side]:
            met = [member.sheet for member in members.values()]
            rows += [sheet.row(self._dex) for sheet in self._sheets[side] if sheet not in met]
        battle = self._battle
        conditions = battle.side_conditions if side == "p1" else battle.opponent_side_conditions
        is_champions = "champions" in self._format
        has_tera = self._dex.generation == 9 and not is_champions and not self._bans_tera
        has_megas = self._dex.generation in (6, 7) or is_champions or "nationaldex" in self._format
        return SideRow(
            pokemon=rows,
            size=self._sizes[side],
            conditions={
                _words(each): n for each, n in conditions.items() if each.name != "UNKNOWN"
            },
            can_terastallize=has_tera and (side, "-terastallize") not in self._spent,
            can_mega_evolve=has_megas and (side, "-mega") not in self._spent,
        )

    def _seen(self, member: _Member, position: str | None) -> PokemonRow:
        pokemon, sheet = member.pokemon, member.sheet
        is_out = position is not None and not pokemon.fainted
        share = pokemon.current_hp_fraction if pokemon.max_hp else 1.0  # An Illusion's model.
        tera = pokemon.tera_type.name.title() if pokemon.is_terastallized else None  # type: ignore[union-attr]
        return PokemonRow(
            species=member.species,
            level=pokemon.level,
            appeared=True,
            position=position if is_out else None,
            hp=0 if pokemon.fainted else _percent(share),
            status=pokemon.status.name.lower() if pokemon.status and not pokemon.fainted else None,
            status_turns=pokemon.status_counter if pokemon.status and not pokemon.fainted else 0,
            types=[each.name.title() for each in _types(pokemon)],
            tera_type=tera or (sheet.tera_type if sheet else None),
            terastallized=tera is not None,
            item=None if pokemon.item == "unknown_item" else item_id(pokemon.item),
            ability=self._dex.ability(pokemon.ability),
            sheet=list(sheet.moves) if sheet else [],
            used=list(member.used),
            boosts={stat: stage for stat, stage in pokemon.boosts.items() if stage and is_out},
            effects=_effects(member) if is_out else [],
            last_move=member.last_move if is_out else None,
            turns_out=self._battle.turn - member.arrived - 1 if is_out else 0,
        )


def _percent(share: float) -> int:
    """As Showdown rounds it for a spectator. A player's own download has the exact HP."""
    return 100 if share >= 1 else min(max(math.ceil(round(100 * share, 6)), 1), 99)


def _types(pokemon: "Pokemon") -> list[Any]:
    is_stellar = pokemon.is_terastallized and pokemon.types[0].name == "STELLAR"
    return list(pokemon.base_types if is_stellar else pokemon.types)


def _effects(member: _Member) -> list[str]:
    pokemon = member.pokemon
    names = [_words(each) for each in pokemon.effects]
    lasting = [name for name in names if name in _LASTING or name.startswith(_BOOSTED)]
    counts = sorted(name for name in lasting if name.startswith("perish"))
    lasting = [name for name in lasting if name not in counts[1:]]  # poke-env keeps them all.
    return sorted(
        [
            *(f"disable {member.disabled}" if name == "disable" else name for name in lasting),
            *(["transformed"] if pokemon.transformed else []),
            *(["recharging"] if pokemon.must_recharge else []),
            *(["charging"] if pokemon.preparing else []),
        ]
    )


def _words(member: Any) -> str:
    return str(member.name).lower().replace("_", " ")


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """poke-env warns of each effect that it does not know, in the log's own words."""
    logger = logging.getLogger("poke-env")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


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
