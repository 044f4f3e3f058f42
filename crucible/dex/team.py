"""A Team as its builder wrote it, in any format, and the two ways to write one down."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property

from crucible.dex.facts import to_id
from crucible.dex.stats import NO_EVS, PERFECT_IVS, STAT_LABELS, Stats

TEAM_SIZE = 6
MOVE_SLOTS = 4


@dataclass(frozen=True, kw_only=True)
class PokemonSet:
    """One member of a Team. Names are as a paste spells them; "" is one that it leaves out."""

    species: str
    moves: tuple[str, ...]
    item: str = ""
    ability: str = ""
    nature: str = ""
    evs: Stats = NO_EVS
    ivs: Stats = PERFECT_IVS
    level: int = 100
    happiness: int = 255
    gender: str = ""
    nickname: str = ""
    shiny: bool = False
    pokeball: str = ""
    hidden_power: str = ""
    tera_type: str = ""
    gigantamax: bool = False
    dynamax_level: int = 10


@dataclass(frozen=True, kw_only=True)
class Team:
    """Named sets, the lead first. Whether they are legal is for Showdown to say.

    `name`, `paste` and `packed` are public. The rest is internal.
    """

    name: str
    members: tuple[PokemonSet, ...]

    @property
    def paste(self) -> str:
        """The Team as Showdown's teambuilder imports it."""
        return "\n\n".join(_export(member) for member in self.members) + "\n"

    @property
    def packed(self) -> str:
        """The Team in Showdown's packed form. Nicknames, the only free text, are left out."""
        return "]".join(_pack(member) for member in self.members)

    @cached_property
    def digest(self) -> str:
        """A hash of the contents: equal for Teams that differ only in names or looks."""
        packed = "]".join(_pack(_plain(member)) for member in self.members)
        return hashlib.sha256(packed.lower().encode()).hexdigest()


def _plain(member: PokemonSet) -> PokemonSet:
    """The IVs give Hidden Power its type, whether or not the paste names it."""
    moves = ("Hidden Power" if move.startswith("Hidden Power") else move for move in member.moves)
    return replace(member, moves=tuple(moves), hidden_power="", shiny=False, pokeball="")


def _export(member: PokemonSet) -> str:
    head = f"{member.nickname} ({member.species})" if member.nickname else member.species
    gender = f" ({member.gender})" if member.gender in ("M", "F") else ""
    item = f" @ {member.item}" if member.item else ""
    evs, ivs = spread_text(member.evs, 0), spread_text(member.ivs, 31)
    optional = [
        (member.ability != "", f"Ability: {member.ability}"),
        (member.level != 100, f"Level: {member.level}"),
        (member.shiny, "Shiny: Yes"),
        # An importer gives Frustration's user no happiness unless it is told otherwise.
        (
            member.happiness != 255 or "Frustration" in member.moves,
            f"Happiness: {member.happiness}",
        ),
        (member.pokeball != "", f"Pokeball: {member.pokeball}"),
        (
            member.hidden_power != "" and f"Hidden Power {member.hidden_power}" not in member.moves,
            f"Hidden Power: {member.hidden_power}",
        ),
        (member.dynamax_level != 10, f"Dynamax Level: {member.dynamax_level}"),
        (member.gigantamax, "Gigantamax: Yes"),
        (member.tera_type != "", f"Tera Type: {member.tera_type}"),
        (evs != "", f"EVs: {evs}"),
        (member.nature != "", f"{member.nature} Nature"),
        (ivs != "", f"IVs: {ivs}"),
    ]
    moves = [re.sub(r"^Hidden Power (\w+)$", r"Hidden Power [\1]", move) for move in member.moves]
    details = [line for wanted, line in optional if wanted]
    return "\n".join([head + gender + item, *details, *[f"- {move}" for move in moves]])


def spread_text(stats: Stats, usual: int) -> str:
    labelled = zip(stats, STAT_LABELS, strict=True)
    return " / ".join(f"{value} {label}" for value, label in labelled if value != usual)


def _pack(member: PokemonSet) -> str:
    extras = [
        "" if member.happiness == 255 else str(member.happiness),
        _packed_name(member.hidden_power),
        to_id(member.pokeball),
        "G" if member.gigantamax else "",
        "" if member.dynamax_level == 10 else str(member.dynamax_level),
        _packed_name(member.tera_type),
    ]
    fields = [
        re.sub(r"[|\]\x00-\x1f]", "", member.species),
        "",  # The species, when the first field holds a nickname.
        to_id(member.item),
        to_id(member.ability),
        ",".join(to_id(move) for move in member.moves),
        _packed_name(member.nature),
        _packed_stats(member.evs, 0),
        _packed_name(member.gender),
        _packed_stats(member.ivs, 31),
        "S" if member.shiny else "",
        "" if member.level == 100 else str(member.level),
        ",".join(extras) if any(extras[1:]) else extras[0],
    ]
    return "|".join(fields)


def _packed_name(name: str) -> str:
    return to_id(name).capitalize()


def _packed_stats(stats: Stats, usual: int) -> str:
    values = ["" if value == usual else str(value) for value in stats]
    return ",".join(values) if any(values) else ""
