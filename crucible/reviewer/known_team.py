"""A side's Team as a review knows it: its player's paste, or else a completion."""

from dataclasses import dataclass, field

from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.team import PokemonSet, Team
from crucible.replays.completion import Completion, Inference
from crucible.replays.shown import ShownSet, ShownTeam

_DOUBT = 0.1  # The chance of a Choice Band, or of another Hidden Power, that must be allowed for.


@dataclass(frozen=True)
class KnownTeam:
    """A side's Team. Each table is by species, and they are empty if the Team was given."""

    members: tuple[PokemonSet, ...]
    order: tuple[str, ...]  # In which they appeared.
    is_given: bool = True
    seen_moves: dict[str, list[str]] = field(default_factory=dict)  # Of those that appeared.
    may_be_banded: tuple[str, ...] = ()

    def surely_has(self, species: str, move: str = "") -> bool:
        moves = self.seen_moves.get(species)
        return self.is_given or (moves is not None and move in ("", *moves))


def given(team: Team, shown: ShownTeam) -> KnownTeam:
    return KnownTeam(team.members, tuple(each.species for each in shown.members))


def guessed(completion: Completion, shown: ShownTeam) -> KnownTeam:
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
    )


def _sure_moves(shown: ShownSet, inference: Inference) -> list[str]:
    """A log never gives Hidden Power's type."""
    typed = (name for name in inference.member.moves if name.startswith(HIDDEN_POWER.name))
    is_doubtful = any(inference.chances.get(name, 0) < 1 - _DOUBT for name in typed)
    is_sure = len(shown.hidden_powers) == 1 or not is_doubtful
    return [move.name for move in shown.moves if move is not HIDDEN_POWER or is_sure]
