"""From a model's fix to a legal Team, or to the reasons why it is none."""

from dataclasses import replace

from crucible import defaults, teams
from crucible.critic.prompt import ProposedFix, ProposedSet
from crucible.dex.facts import to_id
from crucible.dex.team import PokemonSet, Team
from crucible.errors import InputError
from crucible.showdown.server import Server
from crucible.teams import Reading
from crucible.teams.edits import changes, with_fitting_ivs, with_lead, with_member
from crucible.teams.reading import TEAM_SIZE
from crucible.util.text import printable, quoted

_MOST_MOVES = 8  # That are read, for Showdown to say that they are too many.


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
