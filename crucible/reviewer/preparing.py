"""Settling whose a Game is, and what each side brought to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from crucible.dex.team import Team
from crucible.protocol.replay import ReplayError
from crucible.replays.completion import Completion, completions
from crucible.replays.game import Game, no_play, side_named
from crucible.replays.shown import ShownTeam, shown_team
from crucible.replays.wording import inferred_of, seen_of
from crucible.results.records import ShownSetRow
from crucible.reviewer.known_team import KnownTeam, given, guessed
from crucible.reviewer.pastes import matching_paste
from crucible.reviewer.results import SIDES, GameRow, SeenTeamRow, Side
from crucible.util.text import printable


@dataclass(frozen=True)
class PreparedGame:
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
            winner=None if game.winner is None else SIDES[game.winner],
            ending=game.ending,
            turns=len(game.turns),
            log=game.log,
        )


def prepare(game: Game, player: str | None, pastes: Sequence[Team]) -> PreparedGame:
    """Raises ReplayError."""
    if not game.turns:
        raise no_play(game.unread)
    side = None if player is None else side_named(game, player)
    if player is not None and side is None:
        raise ReplayError(
            f"{printable(player)} did not play in it. Give p1, p2, {' or '.join(game.players)}."
        )
    shown, paste = [shown_team(game.legible, each) for each in (0, 1)], None
    if pastes:
        paste, side = matching_paste(pastes, shown, side)
    whole = completions(shown, side or 0, paste.members if paste else None)
    first, second = (
        given(paste, shown[each]) if paste and each == side else guessed(whole[each], shown[each])
        for each in (0, 1)
    )
    seen = [
        _seen_team(SIDES[each], shown[each], whole[each], is_foe_given=paste is not None)
        for each, team in enumerate((first, second))
        if not team.is_given
    ]
    return PreparedGame(game, side, paste, (first, second), seen)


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
