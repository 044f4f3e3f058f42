"""Whose a Game is, and what each side brought: its player's paste, or else an inferred Team."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import build_of, own_version
from crucible.protocol.replay import ReplayError
from crucible.remedies import Remedy
from crucible.replays.game import Game, no_play, side_named
from crucible.replays.inference import Completion, Inference, completions, inferred_of, seen_of
from crucible.replays.shown import ShownSet, ShownTeam, shown_team
from crucible.results.records import ShownSetRow
from crucible.reviewer.records import SIDES, GameRow, SeenTeamRow, Side
from crucible.util.text import printable, quoted

_DOUBT = 0.1  # The chance of a Choice Band, or of another Hidden Power, that must be allowed for.


@dataclass(frozen=True)
class KnownTeam:
    """A side's Team. Each table is by species, and they are empty if the Team was given."""

    members: tuple[PokemonSet, ...]
    order: tuple[str, ...]  # In which they appeared.
    is_given: bool = True
    seen_moves: dict[str, list[str]] = field(default_factory=dict)  # Of those that appeared.
    may_be_banded: tuple[str, ...] = ()
    hidden_powers: tuple[str, ...] = ()  # Those that used one, even if its type is in doubt.

    def member(self, species: str) -> PokemonSet:
        return next(each for each in self.members if species_named(each.species).name == species)

    def surely_has(self, species: str, move: str = "") -> bool:
        if self.is_given:
            return move in ("", *(each.name for each in build_of(self.member(species)).moves))
        return species in self.seen_moves and move in ("", *self.seen_moves[species])


def _given(team: Team, shown: ShownTeam) -> KnownTeam:
    return KnownTeam(team.members, tuple(each.species for each in shown.members))


def _guessed(completion: Completion, shown: ShownTeam) -> KnownTeam:
    pairs = [*zip(shown.members, completion.inferred, strict=True)]
    return KnownTeam(
        members=tuple(completion.members),
        order=tuple(each.species for each in shown.members),
        is_given=False,
        seen_moves={each.species: _sure_moves(each, inference) for each, inference in pairs},
        may_be_banded=tuple(
            each.species
            for each, inference in pairs
            if inference.chances.get(Item.CHOICE_BAND.value, 0) > _DOUBT
        ),
        hidden_powers=tuple(each.species for each in shown.members if HIDDEN_POWER in each.moves),
    )


def _sure_moves(shown: ShownSet, inference: Inference) -> list[str]:
    """A log never gives Hidden Power's type."""
    typed = (name for name in inference.member.moves if name.startswith(HIDDEN_POWER.name))
    is_doubtful = any(inference.chances.get(name, 0) < 1 - _DOUBT for name in typed)
    is_sure = len(shown.hidden_powers) == 1 or not is_doubtful
    return [move.name for move in shown.moves if move is not HIDDEN_POWER or is_sure]


@dataclass(frozen=True)
class KnownGame:
    """A Game, with the side that is the user's, and both Teams as far as they are known."""

    game: Game
    side: int | None
    paste: Team | None
    teams: tuple[KnownTeam, KnownTeam]
    seen: list[SeenTeamRow]

    def row(self, name: str) -> GameRow:
        game = self.game
        return GameRow(
            game=name,
            players=game.players,
            side=None if self.side is None else SIDES[self.side],
            team=self.paste.name if self.paste else None,
            paste=_without_nicknames(self.paste).paste if self.paste else None,
            winner=None if game.winner is None else SIDES[game.winner],
            ending=game.ending,
            turns=len(game.turns),
            appeared=([*self.teams[0].order], [*self.teams[1].order]),
            log=game.log,
        )


def _without_nicknames(team: Team) -> Team:
    return replace(team, members=tuple(replace(each, nickname="") for each in team.members))


def with_teams(game: Game, player: str | None, pastes: Sequence[Team]) -> KnownGame:
    """Raises ReplayError."""
    if not game.turns:
        raise no_play(game.unread)
    side = None if player is None else side_named(game, player)
    if player is not None and side is None:
        remedy = Remedy.NAME_ANOTHER_SIDE.given(" or ".join(game.players))
        raise ReplayError(f"{printable(player)} did not play in it. {remedy}")
    shown, paste = [shown_team(game.legible, each) for each in (0, 1)], None
    if pastes:
        paste, side = _matching_paste(pastes, shown, side)
    whole = completions(shown, side or 0, paste.members if paste else None)
    first, second = (
        _given(paste, shown[each]) if paste and each == side else _guessed(whole[each], shown[each])
        for each in (0, 1)
    )
    seen = [
        _seen_team(SIDES[each], shown[each], whole[each], is_foe_given=paste is not None)
        for each, team in enumerate((first, second))
        if not team.is_given
    ]
    return KnownGame(game, side, paste, (first, second), seen)


def _seen_team(
    side: Side, shown: ShownTeam, completion: Completion, *, is_foe_given: bool
) -> SeenTeamRow:
    pokemon = [
        ShownSetRow(
            species=each.species,
            seen=seen_of(each),
            inferred=inferred_of(each, inference, is_foe_given=is_foe_given),
        )
        for each, inference in zip(shown.members, completion.inferred, strict=True)
    ]
    return SeenTeamRow(
        side=side,
        pokemon=pokemon,
        unseen=[member.species for member in completion.unseen],
        paste=Team(name="", members=tuple(each.member for each in completion.inferred)).paste,
    )


def _matching_paste(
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
        raise ReplayError(f"The paste fits both sides. {Remedy.NAME_A_SIDE}")
    if fits:
        return fits[0]
    problems, team, each = min(tried, key=lambda one: _count_missing(one[1], shown[one[2]]))
    turn, problem = problems[0]
    raise ReplayError(
        f"The paste {quoted(team.name)} contradicts the log on turn {max(turn, 1)}: "
        f"p{each + 1}'s {problem}. {Remedy.CHOOSE_A_PASTE}"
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
