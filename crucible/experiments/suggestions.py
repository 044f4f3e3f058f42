"""A change that a language model suggests: what it is told, its answer's shape, and the Team."""

import json
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from crucible import defaults, teams
from crucible.dex.facts import to_id
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.errors import InputError
from crucible.sets.edits import changes, with_fitting_ivs, with_lead, with_member
from crucible.showdown.server import Server
from crucible.teams import Reading
from crucible.teams.keep import Kept
from crucible.util.text import printable, quoted

_MOST_MOVES = 8  # That are read, for Showdown to say that they are too many.


def bounded_text(most: int, description: str | None = None) -> Any:
    """Bounds keep a small model from running on. A reply that passes them is cut, not refused."""
    return Field(description=description, json_schema_extra={"maxLength": most})


def bounded_list(most: int, description: str | None = None) -> Any:
    return Field(description=description, json_schema_extra={"maxItems": most})


Name = Annotated[str, bounded_text(60)]


class ProposedSet(BaseModel):
    replaces: str = bounded_text(60, "The species on the team that this set takes the place of")
    species: Name
    item: Name
    ability: Name
    nature: Name
    evs: str = bounded_text(60, "As in: 252 HP / 4 Def / 252 Spe")
    moves: list[Name] = bounded_list(4, "As in: Earthquake, Hidden Power Grass")


class ProposedFix(BaseModel):
    sets: list[ProposedSet] = bounded_list(2)
    lead: str = bounded_text(60, "The species to lead with, or an empty string for no change")


def kept_rules(kept: Kept) -> dict[str, object]:
    return {
        "species to keep": [name for name, exact in kept.items() if not exact],
        "sets to leave exactly as they are": [name for name, exact in kept.items() if exact],
    }


def team_text(team: Team) -> str:
    nameless = tuple(replace(member, nickname="") for member in team.members)
    return f"The team, with its lead first:\n\n{replace(team, members=nameless).paste}"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=0)


class UnusableError(Exception):
    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = list(problems)


def fixed_team(base: Team, fix: ProposedFix, server: Server) -> Team:
    team = base
    for proposed in fix.sets[:TEAM_SIZE]:
        is_added = not proposed.replaces.strip() and len(team.members) < TEAM_SIZE
        place = len(team.members) if is_added else place_of(base, proposed.replaces)
        team = with_member(team, place, _member(proposed))
    if fix.lead.strip():
        team = with_lead(team, place_of(team, fix.lead))
    ruled = teams.check(Reading((team,), (), ()), server, defaults.FORMAT)
    if ruled.refusals:
        raise UnusableError(*ruled.refusals[0].problems)
    if not changes(base, ruled.teams[0]):
        raise UnusableError("It changes nothing.")
    return ruled.teams[0]


def place_of(team: Team, species: str) -> int:
    ids = [to_id(member.species) for member in team.members]
    if to_id(species) not in ids:
        raise UnusableError(f"{quoted(species)} is not on the team.")
    return ids.index(to_id(species))


def _member(proposed: ProposedSet) -> PokemonSet:
    """It is read as a paste is, with each value held to one line."""
    lines = [
        f"{printable(proposed.species)} @ {printable(proposed.item) or 'Leftovers'}",
        f"Ability: {printable(proposed.ability)}",
        f"EVs: {printable(proposed.evs)}",
        f"Nature: {printable(proposed.nature)}",
        *(f"- {printable(move)}" for move in proposed.moves[:_MOST_MOVES]),
    ]
    try:
        reading = teams.read("\n".join(lines))
    except InputError as error:
        raise UnusableError(f"{quoted(proposed.species)} is not a set.") from error
    if reading.refusals:
        raise UnusableError(*reading.refusals[0].problems)
    member = replace(reading.teams[0].members[0], nickname="")
    return with_fitting_ivs(member if proposed.item.strip() else replace(member, item=""))
