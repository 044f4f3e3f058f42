"""A set-up: all that a run is played under, but for its Decider and its seed."""

from dataclasses import dataclass
from typing import Any

from mypy_extensions import u64

from crucible.dex.team import Team
from crucible.engine.dice import Dice
from crucible.errors import UsageError
from crucible.league.ai.trainer import FirstTrainerAi, TrainerAi
from crucible.league.game.bag import bag_from
from crucible.league.game.parties import party_for, read_party
from crucible.league.match import Challenge
from crucible.run import checks
from crucible.teams import TeamSource
from crucible.util.files import digest

# Raise it with any change in the game, in what a Menu says or in how Pilots use a bag. A result
# of an earlier version is played back by that version's rules.
VERSION = 2

INSTRUCTIONS = (
    "You are playing Pokémon Emerald's Elite Four and Champion: five battles in a row. HP, status, "
    "PP and the bag carry over, and nothing is healed between battles. Choose the option that "
    "gives the best chance of winning all five. An item or a switch takes the turn, and comes "
    "before the foe's move. Damage is a percentage of the foe's full HP on an average roll. "
    "Damage and KOs suppose that the move hits, and that it is no critical hit."
)


@dataclass(frozen=True)
class Setup:
    name: str
    threat_notes: bool
    bag: dict[str, int]
    style: str
    party: Team | None
    instructions: str
    version: int = VERSION

    @property
    def terms(self) -> dict[str, Any]:
        """All but its name and version, as `setup_from` takes it."""
        terms = {key: value for key, value in vars(self).items() if key not in ("name", "version")}
        return terms | {"party": self.party and self.party.paste}

    def party_at(self, seed: str, number: int) -> Team:
        return party_for(self.party, Dice(u64(drawn(seed, number, "party"))))

    def challenge(self, seed: str, number: int) -> Challenge:
        """Its party and dice depend on the seed alone, so every model and set-up shares them."""
        party, dice = self.party_at(seed, number), drawn(seed, number, "dice")
        ai = FirstTrainerAi if self.version == 1 else TrainerAi
        return Challenge(party, self.bag, shift=self.style == "shift", seed=dice, ai=ai)


def setup_from(
    name: str,
    *,
    threat_notes: object = False,
    bag: object = None,
    style: object = "shift",
    party: "TeamSource | None" = None,
    instructions: object = None,
) -> tuple[Setup, list[str]]:
    """With the notes from reading its party."""
    if not isinstance(threat_notes, bool):
        raise UsageError(f"threat_notes must be true or false, not {threat_notes!r:.40}.")
    team, notes = (None, []) if party is None else read_party(party)
    text = checks.instructions(instructions, INSTRUCTIONS)
    return Setup(name, threat_notes, bag_from(bag), checks.style(style), team, text), notes


def drawn(*parts: object) -> int:
    """Sixty bits that depend on `parts` alone."""
    return int(digest(["league", *parts])[:15], 16)
