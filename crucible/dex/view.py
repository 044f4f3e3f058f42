"""The View: what one side of a battle may know, and nothing else.

A Pilot is a function from a View to an action. An arena keeps one View for each side and refills
it in place, since building a new one would cost more than the decision.
"""

from enum import Enum
from typing import Final

from mypy_extensions import i64, mypyc_attr, u64

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import Chronicle
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.stats import Stats

# An action is a move slot, from 0, or `SWITCH` plus the place of a Pokémon in `View.me.team`.
SWITCH: Final = 4

_BLANK: Final = Chronicle(False)
_HIDDEN_STATS: Final = Stats(100, 0, 0, 0, 0, 0)


class Ask(Enum):
    """What a side is asked to choose."""

    TURN = "a move or a switch"
    REPLACEMENT = "who follows a fainted Pokémon"
    RECIPIENT = "who receives a Baton Pass"


class Seen(Pokemon):
    """One Pokémon, as far as this side knows it.

    Of a foe, that is its HP as a percentage, no other stat, the moves that it has used, and an
    item and ability that are `UNKNOWN` until they show themselves.
    """

    def __init__(self, species: Species, level: i64, stats: Stats) -> None:
        super().__init__(species, level, stats)
        self.stats = stats
        self.moves: tuple[Move, ...] = ()  # The same object until they change.
        # Ours only, as they were last offered: each move's PP, and a bit for each that had none.
        # The Chronicle counts a foe's.
        self.pp: Final[list[int]] = []
        self.spent: i64 = 0
        self.turns_asleep: i64 = 0
        self.resting = False
        self.toxic_turns: i64 = 0
        self.lost_item = Item.NONE  # The last that it used up, or that was knocked off or stolen.
        self.ruled_out: i64 = 0  # Items, abilities and types of Hidden Power: see `witness`.
        # What `rules` takes for signs of no Choice Band and no Leftovers. Each can mislead.
        self.changed_moves = False  # It has used two moves in one stay.
        self.began_turn_hurt = False


def sighted(species: Species, level: i64) -> Seen:
    """A foe that has just been sent out for the first time."""
    foe = Seen(species, level, _HIDDEN_STATS)
    foe.item = Item.UNKNOWN
    foe.ability = Ability.UNKNOWN
    return foe


@mypyc_attr(allow_interpreted_subclasses=True)
class Lasting:
    """Rare effects on an active Pokémon, such as Torment, that no Pilot reads.

    An arena leaves them out of its Views. A replay's has them: see `replays/lasting.py`.
    """

    def restore(self, pokemon: Pokemon) -> None:
        """Put them on that Pokémon, in a battle that has been imagined from the View."""
        raise NotImplementedError


class SideView:
    def __init__(self) -> None:
        self.team: Final[list[Seen]] = []  # Ours in Team order; the foe's as they appeared.
        self.size: i64 = 0
        self.place: i64 = 0  # Of the active Pokémon, in `team`.
        self.switches: i64 = 0  # By choice, in the whole battle.
        self.switch_streak: i64 = 0  # By choice, since this side last used a move.

        self.spikes: i64 = 0
        self.reflect = False
        self.light_screen = False
        self.safeguard = False
        self.mist = False
        self.wish = False  # One comes true at the end of this turn.
        # A Future Sight or Doom Desire that will strike this side. At 1, it does so this turn.
        self.doom: Move | None = None
        self.doom_turns: i64 = 0

        # The active Pokémon's. Baton Pass hands these on.
        self.substitute = False
        self.substitute_hits: i64 = 0  # That it has taken without breaking.
        self.confused = False
        self.seeded = False
        self.cursed = False
        self.held = False  # By Mean Look, Spider Web or Block.
        self.bound = False  # By Wrap or its like.
        self.rooted = False  # By Ingrain.
        self.perish_count: i64 = 0  # At 1, it faints at the end of this turn.

        # The active Pokémon's alone.
        self.last_move: Move | None = None
        self.locked: Move | None = None  # A move of several turns that looks set to go on.
        self.disabled: Move | None = None
        self.taunted = False
        self.encored = False
        self.drowsy = False
        self.recharging = False
        self.lasting: Lasting | None = None

    @property
    def active(self) -> Seen:
        return self.team[self.place]


def seems_to_lack_leftovers(pokemon: Pokemon, is_seeded: bool) -> bool:
    """As a turn begins. Leech Seed, a burn and poison take their toll after Leftovers."""
    is_ailing = is_seeded or pokemon.status in (Status.BURN, Status.POISON, Status.TOXIC)
    return pokemon.hp < pokemon.max_hp and not is_ailing


def seems_to_rampage(hits: i64, turns_since: i64, pokemon: Pokemon, confused: bool) -> bool:
    """Thrash and its like hit twice or three times, and only confusion shows that it was twice."""
    goes_on = hits == 1 or (hits == 2 and not confused)
    return goes_on and turns_since <= 1 and pokemon.status is not Status.SLEEP


class View:
    def __init__(self, seed: u64) -> None:
        self.seed = seed  # For the Pilot's own randomness. It has no tie to the battle's dice.
        self.turn: i64 = 0
        self.weather = Weather.NONE
        self.me: Final = SideView()
        self.foe: Final = SideView()

        self.chronicle = _BLANK
        self.side: i64 = 0  # Ours, in the Chronicle.

        self.ask = Ask.TURN
        self.is_midturn = False  # The end of this turn is still to come, though its moves are made.
        # A bit for each move slot that may be chosen. With none, slot 0 is Struggle or a move
        # that is locked in.
        self.usable: i64 = 0
        self.can_switch = False  # False also when a trapping ability cannot be ruled out.

    def is_usable(self, slot: i64) -> bool:
        return self.usable >> slot & 1 == 1


@mypyc_attr(allow_interpreted_subclasses=True)
class Chooser:
    """A Pilot, for one side of one battle. It is made with the View that it reads."""

    def choose(self) -> i64:
        raise NotImplementedError

    def scores(self) -> dict[int, float]:
        """Of each action that it considers, on a scale of its own."""
        raise NotImplementedError

    def ranked(self) -> list[int]:
        """Those actions, from its choice down."""
        scores = self.scores()
        return sorted(scores, key=scores.__getitem__, reverse=True)
