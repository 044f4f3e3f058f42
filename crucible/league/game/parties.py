"""The two sides: the five trainers, as the cartridge makes them, and the player's party."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from crucible import teams
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet, Team
from crucible.engine.dice import Dice
from crucible.errors import InputError
from crucible.sets.edits import with_fitting_ivs
from crucible.teams import TeamSource, spelling
from crucible.teams.reader import shortness
from crucible.util.text import quoted

NATURES = (
    *("Hardy", "Lonely", "Brave", "Adamant", "Naughty"),
    *("Bold", "Docile", "Relaxed", "Impish", "Lax"),
    *("Timid", "Hasty", "Serious", "Jolly", "Naive"),
    *("Modest", "Mild", "Quiet", "Bashful", "Rash"),
    *("Calm", "Gentle", "Sassy", "Careful", "Quirky"),
)

_LETTER_A = 187  # In the cartridge's character set.
_LOW_BYTE = {"F": 120, "M": 136}  # Of a personality. Being even, it gives the first ability.

# Each knows the last four moves that it learns by its level, as one that the game hands out does.
_DEFAULT = (
    ("Swampert", 58, ("Take Down", "Muddy Water", "Protect", "Earthquake")),
    ("Gardevoir", 57, ("Psychic", "Imprison", "Future Sight", "Hypnosis")),
    ("Manectric", 57, ("Roar", "Bite", "Thunder", "Charge")),
    ("Salamence", 58, ("Protect", "Dragon Breath", "Scary Face", "Fly")),
    ("Metagross", 58, ("Pursuit", "Psychic", "Iron Defense", "Meteor Mash")),
    ("Breloom", 57, ("Counter", "Sky Uppercut", "Mind Reader", "Dynamic Punch")),
)
_MOST_EVS, _MOST_EVS_IN_ALL = 255, 510


@dataclass(frozen=True)
class Trainer:
    name: str
    party: tuple[PokemonSet, ...]
    full_restores: int
    sets_up_first: bool = False


def _trainer(name: str, row: dict[str, Any]) -> Trainer:
    party, checksum = [], 0
    for member in row["party"]:
        letters = (name + member["species"]).upper()
        checksum += sum(_LETTER_A + ord(letter) - ord("A") for letter in letters)
        personality = checksum * 256 + _LOW_BYTE[row["gender"]]
        party.append(
            PokemonSet(
                species=member["species"],
                level=member["level"],
                moves=tuple(member["moves"]),
                item=member.get("item", ""),
                ivs=Stats(*[member["ivs"]] * 6),
                nature=NATURES[personality % len(NATURES)],
                ability=species_named(member["species"]).abilities[0].value,
                gender=row["gender"],
            )
        )
    return Trainer(name, tuple(party), row["full_restores"], row.get("sets_up_first", False))


_TABLE = tomllib.loads(files("crucible.league.game").joinpath("trainers.toml").read_text("utf-8"))
TRAINERS = tuple(_trainer(name, row) for name, row in _TABLE.items())


def party_for(given: Team | None, dice: Dice) -> Team:
    """A user's party is left as it is, but for the genders that its paste does not give."""
    members = given.members if given else [_rolled(*row, dice) for row in _DEFAULT]
    return Team(name="party", members=tuple(_with_gender(member, dice) for member in members))


def read_party(source: TeamSource) -> tuple[Team, list[str]]:
    """With the reader's notes. It need only exist in Gen 3: no ban or learnset is checked."""
    reading = teams.read(source)
    if reading.refusals:
        raise InputError("\n".join(["The party cannot be read.", *map(str, reading.refusals[:10])]))
    if len(reading.teams) > 1:
        raise InputError(f"A party is one Team, and that is {len(reading.teams):,}. Give one.")
    members = reading.teams[0].members
    if problems := [problem for member in members for problem in _problems(member)]:
        raise InputError("\n".join(["The party cannot battle.", *problems]))
    notes = [note for note in reading.notes if note != shortness(reading.teams[0])]
    return Team(name="party", members=tuple(map(_completed, members))), notes


def _rolled(species: str, level: int, moves: tuple[str, ...], dice: Dice) -> PokemonSet:
    abilities = species_named(species).abilities
    return PokemonSet(
        species=species,
        level=level,
        moves=moves,
        ivs=Stats(*(dice.below(32) for _ in Stats._fields)),
        nature=NATURES[dice.below(len(NATURES))],
        ability=abilities[dice.below(len(abilities))].value,
    )


def _with_gender(member: PokemonSet, dice: Dice) -> PokemonSet:
    fixed = species_named(member.species).gender
    return replace(member, gender=fixed or member.gender or "MF"[dice.below(2)])


def _completed(member: PokemonSet) -> PokemonSet:
    ability = member.ability or species_named(member.species).abilities[0].value
    moves = tuple(dict.fromkeys(member.moves))
    return with_fitting_ivs(replace(member, ability=ability, moves=moves, nickname=""))


def _problems(member: PokemonSet) -> Iterator[str]:
    named = [
        ("species", member.species, spelling.SPECIES),
        *(("move", move, spelling.MOVES) for move in member.moves),
        ("item", member.item, spelling.ITEMS),
        ("ability", member.ability, spelling.ABILITIES),
        ("nature", member.nature, spelling.NATURES),
    ]
    for kind, name, known in named:
        if (name or kind == "species") and name not in known.values():
            yield f"Gen 3 has no {kind} {quoted(name)}.{spelling.suggestion(name, known)}"
    who = quoted(member.species)
    if not 1 <= len(member.moves) <= 4:
        yield f"{who} has {len(member.moves)} moves. Give it from 1 to 4."
    if len({move for move in member.moves if move.startswith("Hidden Power")}) > 1:
        yield f"{who} knows Hidden Power twice. Keep one."
    if not 1 <= member.level <= 100:
        yield f"{who} is at level {member.level}. Give it one from 1 to 100."
    if min(member.evs) < 0 or max(member.evs) > _MOST_EVS or sum(member.evs) > _MOST_EVS_IN_ALL:
        yield f"{who} can have {_MOST_EVS} EVs in a stat, and {_MOST_EVS_IN_ALL} in all."
    if not 0 <= member.happiness <= 255:
        yield f"{who} can have a happiness from 0 to 255."
