"""Sets and Teams that the engine can play, with no Showdown to complete them or rule on them."""

from collections.abc import Mapping
from dataclasses import replace

from crucible.dex.hidden_power import hidden_power_ivs
from crucible.dex.species import species_named
from crucible.dex.stats import PERFECT_IVS
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE, PokemonSet, Team
from crucible.errors import InputError
from crucible.sets.edits import with_fitting_ivs
from crucible.sets.library import common_sets
from crucible.teams import spelling
from crucible.util.text import quoted

ALLOWED_EVS, HIGHEST_EV = 510, 255  # By the game: in all, and in one stat.


def playable_team(team: Team) -> Team:
    members = tuple(map(playable_set, team.members))
    families = [species_named(each.species).family for each in members]
    if not 1 <= len(members) <= TEAM_SIZE:
        raise InputError(f"A Team has one to six Pokémon, and this has {len(members)}.")
    for member, family in zip(members, families, strict=True):
        if families.count(family) > 1:
            raise InputError(f"The Team has {family} twice. Give each species once.")
        if not member.moves:
            raise InputError(f"{member.species} has no move. Give it one to four.")
    return replace(team, members=members)


def playable_set(member: PokemonSet) -> PokemonSet:
    """With what a paste may leave out filled in: its ability, and Hidden Power's IVs."""
    species = species_spelt(member.species)
    moves = tuple(dict.fromkeys(move_spelt(move) for move in member.moves))
    powers = [move.split()[-1] for move in moves if move.startswith("Hidden Power ")]
    if len(moves) > MOVE_SLOTS or len(powers) > 1:
        raise InputError(f"Give {species} at most four moves, and only one Hidden Power.")
    if max(member.evs) > HIGHEST_EV or sum(member.evs) > ALLOWED_EVS:
        raise InputError(f"{species} has too many EVs. Give at most 255 a stat, and 510 in all.")
    if not 1 <= member.level <= 100:
        raise InputError(f"{species} is at level {member.level}. Give a level from 1 to 100.")
    checked = replace(
        member,
        species=species,
        moves=moves,
        item=member.item and item_spelt(member.item),
        ability=ability_spelt(member.ability or _usual_ability(species)),
        nature=member.nature and nature_spelt(member.nature),
        ivs=hidden_power_ivs(powers[0]) if powers and member.ivs == PERFECT_IVS else member.ivs,
    )
    return with_fitting_ivs(checked)


def species_spelt(name: str) -> str:
    return _spelt(name, "species", spelling.SPECIES)


def move_spelt(name: str) -> str:
    return _spelt(name, "move", spelling.MOVES)


def item_spelt(name: str) -> str:
    return _spelt(name, "item", spelling.ITEMS)


def ability_spelt(name: str) -> str:
    return _spelt(name, "ability", spelling.ABILITIES)


def nature_spelt(name: str) -> str:
    return _spelt(name, "nature", spelling.NATURES)


def _usual_ability(species: str) -> str:
    common = common_sets(species)
    return common[0].ability if common else species_named(species).abilities[0].value


def _spelt(name: str, kind: str, known: Mapping[str, str]) -> str:
    if spelling.key(name) not in known:
        hint = spelling.suggestion(name, known) or " Check its spelling."
        raise InputError(f"{quoted(name)} is no {kind} of Gen 3.{hint}")
    return known[spelling.key(name)]
