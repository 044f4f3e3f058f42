"""The six stats: spreads, natures and stages."""

from typing import Final, NamedTuple

from mypy_extensions import i64, mypyc_attr

from crucible.dex.facts import FACTS, to_id


class Stats(NamedTuple):
    """A number for each stat: EVs, IVs, base stats or the stats themselves."""

    hp: int
    attack: int
    defense: int
    sp_attack: int
    sp_defense: int
    speed: int


STAT_IDS: Final = ("hp", "atk", "def", "spa", "spd", "spe")
STAGE_IDS: Final = [*STAT_IDS[1:], "accuracy", "evasion"]
STAT_LABELS: Final = ("HP", "Atk", "Def", "SpA", "SpD", "Spe")
NO_EVS: Final = Stats(0, 0, 0, 0, 0, 0)
PERFECT_IVS: Final = Stats(31, 31, 31, 31, 31, 31)
MAX_STAGE: Final = 6
MOST_EVS: Final = 508  # That count for anything.
MOST_EVS_A_STAT: Final = 252

_NATURES: Final = {to_id(name): row for name, row in FACTS["natures"].items()}


def stats_from(values: dict[str, int], default: int) -> Stats:
    """Stats from Showdown's form of them, such as {"atk": 30}."""
    return Stats(*[values.get(stat, default) for stat in STAT_IDS])


def calculate_stats(base: Stats, level: int, nature: str, evs: Stats, ivs: Stats) -> Stats:
    leaning = _NATURES.get(to_id(nature), {})
    stats = []
    for index, stat in enumerate(STAT_IDS):
        grown = (2 * base[index] + ivs[index] + evs[index] // 4) * level // 100
        if stat == "hp":
            stats.append(1 if base.hp == 1 else grown + level + 10)  # Shedinja always has 1.
        elif stat == leaning.get("plus"):
            stats.append((grown + 5) * 110 // 100)
        elif stat == leaning.get("minus"):
            stats.append((grown + 5) * 90 // 100)
        else:
            stats.append(grown + 5)
    return Stats(*stats)


def lowered_by(nature: str) -> str:
    """The id of the stat that a nature lowers, or ""."""
    return str(_NATURES.get(to_id(nature), {}).get("minus", ""))


def staged(stat: i64, stage: i64) -> i64:
    """A stat after `stage` boosts, from -6 to 6."""
    if stage == 0:
        return stat
    return stat * (2 + stage) >> 1 if stage > 0 else stat * 2 // (2 - stage)


def scaled(value: i64, factor: i64) -> i64:
    """`value` times a factor given in 4096ths, with halves rounded down as Showdown does."""
    return (value * factor + 2047) >> 12


@mypyc_attr(acyclic=True)
class Boosts:
    """Stat stages: those that a Pokémon has, or those that a move gives."""

    def __init__(self) -> None:
        self.attack: i64 = 0
        self.defense: i64 = 0
        self.sp_attack: i64 = 0
        self.sp_defense: i64 = 0
        self.speed: i64 = 0
        self.accuracy: i64 = 0
        self.evasion: i64 = 0

    def copy_from(self, other: "Boosts") -> None:
        self.attack = other.attack
        self.defense = other.defense
        self.sp_attack = other.sp_attack
        self.sp_defense = other.sp_defense
        self.speed = other.speed
        self.accuracy = other.accuracy
        self.evasion = other.evasion

    def clear(self) -> None:
        self.copy_from(NO_BOOSTS)

    def is_clear(self) -> bool:
        offence = self.attack | self.sp_attack | self.speed | self.accuracy
        return offence | self.defense | self.sp_defense | self.evasion == 0

    def add(self, other: "Boosts") -> None:
        self.attack = _clamp(self.attack + other.attack)
        self.defense = _clamp(self.defense + other.defense)
        self.sp_attack = _clamp(self.sp_attack + other.sp_attack)
        self.sp_defense = _clamp(self.sp_defense + other.sp_defense)
        self.speed = _clamp(self.speed + other.speed)
        self.accuracy = _clamp(self.accuracy + other.accuracy)
        self.evasion = _clamp(self.evasion + other.evasion)

    def has_drops(self) -> bool:
        offence = self.attack | self.sp_attack | self.speed | self.accuracy
        return offence | self.defense | self.sp_defense | self.evasion < 0

    def clear_drops(self) -> None:
        self.attack = max(self.attack, 0)
        self.defense = max(self.defense, 0)
        self.sp_attack = max(self.sp_attack, 0)
        self.sp_defense = max(self.sp_defense, 0)
        self.speed = max(self.speed, 0)
        self.accuracy = max(self.accuracy, 0)
        self.evasion = max(self.evasion, 0)

    def stages(self) -> list[int]:
        """In the order of `STAGE_IDS`."""
        stats = [self.attack, self.defense, self.sp_attack, self.sp_defense, self.speed]
        return [*stats, self.accuracy, self.evasion]

    def total(self) -> i64:
        offence = self.attack + self.sp_attack + self.speed + self.accuracy
        return offence + self.defense + self.sp_defense + self.evasion


NO_BOOSTS: Final = Boosts()


def boosts_from(stages: dict[str, int]) -> Boosts:
    """Boosts from Showdown's form of them, such as {"atk": 1, "spe": 1}."""
    boosts = Boosts()
    boosts.attack = stages.get("atk", 0)
    boosts.defense = stages.get("def", 0)
    boosts.sp_attack = stages.get("spa", 0)
    boosts.sp_defense = stages.get("spd", 0)
    boosts.speed = stages.get("spe", 0)
    boosts.accuracy = stages.get("accuracy", 0)
    boosts.evasion = stages.get("evasion", 0)
    return boosts


def _clamp(stage: i64) -> i64:
    return min(max(stage, -MAX_STAGE), MAX_STAGE)
