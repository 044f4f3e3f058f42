"""Checking a player's paste against what the log shows."""

from collections.abc import Iterator, Sequence

from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import build_of, own_version
from crucible.protocol.replay import ReplayError
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.util.text import quoted


def matching_paste(
    pastes: Sequence[Team], shown: Sequence[ShownTeam], side: int | None
) -> tuple[Team, int]:
    """The paste that agrees with the log, and its side. Raises ReplayError."""
    tried = [
        (sorted(_contradictions(team, shown[each])), team, each)
        for team in pastes
        for each in ((0, 1) if side is None else (side,))
    ]
    fits = [(team, each) for problems, team, each in tried if not problems]
    if len({each for _, each in fits}) > 1:
        raise ReplayError("The paste fits both sides. Say which is yours, with --side.")
    if fits:
        return fits[0]
    problems, team, each = min(tried, key=lambda one: _count_missing(one[1], shown[one[2]]))
    turn, problem = problems[0]
    raise ReplayError(
        f"The paste {quoted(team.name)} contradicts the log on turn {max(turn, 1)}: "
        f"p{each + 1}'s {problem}. Give the paste that was used in this game, or none."
    )


def _count_missing(team: Team, shown: ShownTeam) -> int:
    return len({each.species for each in shown.members} - {each.species for each in team.members})


def _contradictions(team: Team, shown: ShownTeam) -> Iterator[tuple[int, str]]:
    members = {species_named(each.species).name: each for each in team.members}
    if len(members) != shown.size:
        yield 1, f"Team has {shown.size} Pokémon, and the paste has {len(members)}"
    for each in shown.members:
        if member := members.get(each.species):
            yield from ((turn, f"{each.species} {what}") for turn, what in _unlike(member, each))
        else:
            yield each.turn, f"{each.species} comes in, and the paste has none"


def _unlike(member: PokemonSet, shown: ShownSet) -> Iterator[tuple[int, str]]:
    build = build_of(member)
    if shown.seen.level != member.level:
        yield shown.turn, f"is at level {shown.seen.level}, and not {member.level}"
    if shown.max_hp not in (None, build.stats.hp):
        yield shown.turn, f"has {shown.max_hp} HP, and not {build.stats.hp}"
    for move, turn in shown.moves.items():
        if all(own.plain is not move for own in build.moves):
            yield turn, f"uses {move.name}, which the paste does not give it"
    for fact, own in ((shown.item, build.pokemon.item), (shown.ability, build.pokemon.ability)):
        if fact and fact.name != own.value:
            has, pasted = fact.name or "no item", own.value or "nothing"
            yield fact.turn, f"has {has}, where the paste has {pasted}"
    if shown.changed_moves and build.pokemon.item is Item.CHOICE_BAND:
        yield shown.changed_moves, "changes moves, which its Choice Band would not allow"
    power = own_version(build.moves, HIDDEN_POWER)
    if power is not HIDDEN_POWER and power.type.name not in shown.hidden_powers:
        yield shown.moves[HIDDEN_POWER], f"has a Hidden Power that is not {power.type.name}"
