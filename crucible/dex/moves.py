"""Gen 3's moves."""

from enum import Enum
from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Status, Weather
from crucible.dex.facts import FACTS, Row, to_id
from crucible.dex.hidden_power import hidden_power_power, hidden_power_type
from crucible.dex.stats import boosts_from
from crucible.dex.team import PokemonSet
from crucible.dex.types import TYPELESS, TYPES, Type

# Showdown gives these a type in its tables and takes it away in code.
_TYPELESS_MOVES: Final = ("Struggle", "Beat Up", "Future Sight", "Doom Desire")
# Their power depends on the battle: see `damage.power_of`.
_VARYING_POWER: Final = (
    "Eruption",
    "Water Spout",
    "Flail",
    "Reversal",
    "Low Kick",
    "Smelling Salts",
)


class Aim(Enum):
    """What a move is used on, in a single battle."""

    FOE = "normal"
    SELF = "self"
    FIELD = "all"
    OWN_SIDE = "allySide"
    FOES_SIDE = "foeSide"
    PARTNER = "adjacentAlly"


_AIMS: Final = {aim.value: aim for aim in Aim} | {"allyTeam": Aim.OWN_SIDE}


class Secondary:
    """What an attack may do besides damage."""

    def __init__(self, row: Row) -> None:
        self.chance: i64 = row.get("chance", 0)
        self.status = Status(row.get("status", ""))
        self.flinches: bool = row.get("volatileStatus") == "flinch"
        self.confuses: bool = row.get("volatileStatus") == "confusion"
        self.boosts = boosts_from(row.get("boosts", {}))
        self.user_boosts = boosts_from(row.get("self", {}).get("boosts", {}))


class Move:
    """One move. There is one object for each, so compare them with `is`.

    Hidden Power, Return and Frustration have one for each type and power that a user can give
    them; `plain` is the move as the other side sees it.
    """

    def __init__(self, index: int, name: str, row: Row) -> None:
        flags = row["flags"]
        hits = row.get("multihit", 1)
        self.index: i64 = index
        self.name = name
        self.id = to_id(name)
        self.listed_type = TYPES[row["type"]]
        self.type: Final = TYPELESS if name in _TYPELESS_MOVES else self.listed_type
        self.is_attack: bool = row["category"] != "Status"
        self.special: bool = row["category"] == "Special"
        self.power: i64 = row.get("basePower", 0)
        self.power_varies = name in _VARYING_POWER
        self.never_misses: bool = row["accuracy"] is True
        self.accuracy: i64 = 100 if self.never_misses else row["accuracy"]
        self.base_pp: i64 = row["pp"]
        self.max_pp: i64 = row["pp"] if row.get("noPPBoosts") else row["pp"] * 8 // 5
        self.priority: i64 = row.get("priority", 0)
        self.crit_stage: i64 = row["critRatio"]
        self.aim = _AIMS.get(row["target"], Aim.FOE)
        self.most_hits: i64 = hits if isinstance(hits, int) else hits[1]
        self.drains = "drain" in row
        self.recoil_divisor: i64 = row["recoil"][1] if "recoil" in row else 0
        self.one_hit_ko = "ohko" in row
        self.explodes: bool = row.get("selfdestruct") == "always"
        self.charges = "charge" in flags
        self.recharges = "recharge" in flags
        self.binds: bool = row.get("volatileStatus") == "partiallytrapped"
        self.flags: frozenset[str] = frozenset(flags)  # Those that only a rare move asks about.
        self.sound = "sound" in flags
        self.contact = "contact" in flags
        self.stopped_by_protect = "protect" in flags
        self.passes_substitute = "bypasssub" in flags
        self.status = Status(row.get("status", ""))
        self.confuses: bool = row.get("volatileStatus") == "confusion"
        self.weather = Weather(to_id(row.get("weather", "")))
        self.boosts = boosts_from(row.get("boosts", {}))
        self.user_boosts = boosts_from(row.get("self", {}).get("boosts", {}))
        self.secondary = Secondary(row.get("secondary", {}))
        self.plain: Move = self

    def __repr__(self) -> str:
        return self.name if self is self.plain else f"{self.name} ({self.type} {self.power})"


ALL_MOVES: Final = [
    Move(index, name, FACTS["moves"][name]) for index, name in enumerate(FACTS["moves"])
]
MOVES: Final = {move.id: move for move in ALL_MOVES}
_VARIANTS: Final[dict[tuple[str, str, int], Move]] = {}


def move_named(name: str) -> Move:
    return MOVES[to_id(name)]


def variant(move: Move, move_type: Type, power: int) -> Move:
    """`move` with the type and power that its user gives it."""
    key = (move.id, move_type.name, power)
    if key not in _VARIANTS:
        category = "Special" if move_type.special else "Physical"
        changes = {"type": move_type.name, "basePower": power, "category": category}
        _VARIANTS[key] = Move(move.index, move.name, FACTS["moves"][move.name] | changes)
        _VARIANTS[key].plain = move.plain
    return _VARIANTS[key]


def aimed(move: Move, aim: Aim) -> Move:
    """`move` when it is used on somebody else than its row says."""
    turned = Move(move.index, move.name, FACTS["moves"][move.name])
    turned.aim, turned.plain = aim, move.plain
    return turned


HIDDEN_POWER: Final = move_named("Hidden Power")
RETURN: Final = move_named("Return")
FRUSTRATION: Final = move_named("Frustration")
CURSE: Final = move_named("Curse")
STRUGGLE: Final = move_named("Struggle")
RAMPAGES: Final = (move_named("Thrash"), move_named("Outrage"), move_named("Petal Dance"))


def move_of(member: PokemonSet, name: str) -> Move:
    """The move that a set's `name` stands for, given its IVs and happiness."""
    if to_id(name).startswith(HIDDEN_POWER.id):
        move_type = TYPES[hidden_power_type(member.ivs)]
        return variant(HIDDEN_POWER, move_type, hidden_power_power(member.ivs))
    move = move_named(name)
    if move is RETURN or move is FRUSTRATION:
        feeling = member.happiness if move is RETURN else 255 - member.happiness
        return variant(move, move.type, max(feeling * 10 // 25, 1))
    return move
