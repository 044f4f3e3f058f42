"""What each Pokémon was told to do, read from what it then did. The log does not always tell."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from crucible.bench.pokedex import pokedex_of
from crucible.bench.results import PokemonRow, SideRow
from crucible.bench.tracker import previewed
from crucible.protocol.events import ENTRIES, Event
from crucible.protocol.replay import Replay
from crucible.protocol.spectator import STILL_CHOSEN, OwnMoves, own_move

_EJECTORS = ("Eject Button", "Eject Pack", "Emergency Exit", "Wimp Out")
_LURES = ("Follow Me", "Rage Powder", "Spotlight")
_RODS = ("Lightning Rod", "Storm Drain")


class Unusable(StrEnum):
    """Why a decision makes no Scenario."""

    FORCED = "A forced switch, or one by U-turn or Baton Pass"
    STOPPED = "It flinched, or could not move"
    GONE = "It fainted or was forced out before it moved"
    SILENT = "It hit itself, or the battle ended first"
    REDIRECTED = "Its move may have been redirected"
    TARGET = "Its target had fainted, or is not shown"
    ENCORE = "Encore replaced its move"
    BORROWED = "Its moves were not its own"
    ILLUSION = "Its Team may have had Illusion"
    UNOFFERED = "A Z-Move, Dynamax or Struggle"
    ONLY_NOW = "Only this turn shows that it had that move or teammate"
    NO_MOVES = "No other turn shows any of its moves"
    UNLISTED = "The choice is not among the options that the log allows"
    NO_CHOICE = "There was nothing to choose between"
    LOST = "The log could not be followed this far"


@dataclass(frozen=True)
class Command:
    """A switch, or a move. `doubt` is why `target` may not be the one that was chosen."""

    switch: str = ""  # The species.
    move: str = ""
    target: str = ""  # A position.
    doubt: Unusable | None = None
    change: str = ""  # "-terastallize" or "-mega".


@dataclass
class TurnCommands:
    """It hears one turn's lines. `acts` is by who was out when it began, and None for one that
    had no choice, as in Outrage."""

    active: dict[str, str]  # Who is at each position, of those that are standing.
    acts: dict[str, Command | Unusable | None] = field(default_factory=dict)
    forced: list[str] = field(default_factory=list)  # A side, for each time that it was asked.

    def __post_init__(self) -> None:
        self._waiting = set(self.active.values())
        self._here = dict(self.active)
        self._changes: dict[str, str] = {}
        self._fallen: set[str] = set()  # Positions, as is the next.
        self._lures: set[str] = set()
        self._swapped: set[str] = set()  # Sides.
        self._instructed = self._mover = self._just_forced = ""

    def act_of(self, who: str) -> Command | Unusable | None:
        return self.acts.get(who, Unusable.SILENT)

    def hear(self, event: Event) -> None:
        effect = event.effect(1)
        match event.kind:
            case "move":
                self._move(event)
            case "cant" if "of" not in event.tags:  # With it, this names who stopped another.
                self._cannot(event)
            case "switch":
                self._switch(event)
            case "drag":
                self._settle(self._here.get(event.position, ""), Unusable.GONE)
                self._here[event.position] = event.who
            case "faint":
                self._settle(event.who, Unusable.GONE)
                self._fallen.add(event.position)
            case "swap":
                self._swapped.add(event.who[:2])
            case "-terastallize" | "-mega":
                self._changes[event.who] = event.kind
            case "-zpower" | "-burst":
                self._settle(event.who, Unusable.UNOFFERED)
            case "-start" if effect in ("Encore", "Dynamax"):
                self._settle(
                    event.who, Unusable.ENCORE if effect == "Encore" else Unusable.UNOFFERED
                )
            case "-enditem" | "-activate" if effect in _EJECTORS and "from" not in event.tags:
                self._settle(event.who, Unusable.GONE)
            case "-singleturn" if effect in _LURES:
                self._lures.add(event.position)
            case "-singleturn" if effect == "Instruct":
                self._instructed = event.who
            case "-activate" if effect in _RODS:
                self._amend(doubt=Unusable.REDIRECTED)
            case "-anim" if event.who == self._mover:  # A charging move that fired at once.
                self._aim_late(event)
            case "upkeep":
                self._waiting.clear()

    def _settle(self, who: str, act: Command | Unusable | None) -> None:
        if who in self._waiting:
            self._waiting.remove(who)
            self.acts[who] = act

    def _move(self, event: Event) -> None:
        who, move, self._just_forced = event.who, event.part(1), ""
        self._mover = ""
        if who == self._instructed:
            self._instructed = ""
        elif event.cause in ("lockedmove", move) and move not in STILL_CHOSEN:
            self._settle(who, None)
        elif event.cause in STILL_CHOSEN and who in self._waiting:
            target, self._mover = event.part(2)[:3], who
            doubt = Unusable.TARGET if "spread" in event.tags else self._doubt(who, target)
            self._settle(who, Command("", move, target, doubt, self._changes.get(who, "")))

    def _cannot(self, event: Event) -> None:
        if event.part(1) == "recharge":
            self._settle(event.who, None)
        elif move := own_move(event):
            self._settle(
                event.who, Command("", move, "", Unusable.TARGET, self._changes.get(event.who, ""))
            )
        else:
            self._settle(event.who, Unusable.STOPPED)

    def _switch(self, event: Event) -> None:
        leaver, self._here[event.position] = self._here.get(event.position, ""), event.who
        self._fallen.discard(event.position)
        if leaver in self._waiting and event.who[:2] not in self._swapped:
            self._settle(leaver, Command(switch=event.species))
        elif event.who[:2] not in self._just_forced:  # Two that follow two faints are one choice.
            self._just_forced += event.who[:2]
            self.forced.append(event.who[:2])

    def _doubt(self, who: str, target: str) -> Unusable | None:
        side = target[:2]
        if target[2:] not in ("a", "b"):
            return Unusable.TARGET
        if target in self._lures:
            return Unusable.REDIRECTED
        if side == who[:2]:
            return Unusable.TARGET if side in self._swapped else None
        # A move that was aimed at a foe who has since fainted goes to the other.
        has_lost_one = any(at.startswith(side) for at in self._fallen)
        had_two = sum(at.startswith(side) for at in self.active) == 2
        return Unusable.TARGET if has_lost_one and had_two else None

    def _aim_late(self, event: Event) -> None:
        act, target = self.acts.get(self._mover), event.part(2)[:3]
        if isinstance(act, Command) and not act.target:
            self.acts[event.who] = replace(act, target=target, doubt=self._doubt(event.who, target))

    def _amend(self, doubt: Unusable) -> None:
        if isinstance(act := self.acts.get(self._mover), Command):
            self.acts[self._mover] = replace(act, doubt=doubt)


class LaterReveals:
    """What a player knew of their own Team, and the log shows only later.

    It goes into the options, and never into the state. It must not give the answer away, so nothing
    is offered because of the choice that is being asked about.
    """

    def __init__(self, replay: Replay, turns: Sequence[list[Event]]) -> None:
        self._dex = pokedex_of(replay.generation)
        self._last_uses = _last_uses(turns)
        entries = [event for event in replay.events if event.kind in ENTRIES]
        self._entrants = {event.who: event.part(1) for event in reversed(entries)}
        self._disguised = {
            event.part(0)[:2]
            for event in replay.events
            if event.kind in (*ENTRIES, "poke", "replace")
            and self._dex.may_have(event.species, "Illusion")
        }

    def may_be_disguised(self, side: str) -> bool:
        return side in self._disguised

    def later_moves(self, who: str, place: int) -> list[str]:
        """A move that is used only on the turn at `place` is not among them."""
        known = (
            self._dex.move(move) for move, last in self._last_uses[who].items() if last > place
        )
        return [move["name"] for move in known if move]

    def later_teammates(self, side: str, own: SideRow) -> list[PokemonRow]:
        """All of those to come, or none: a few would be just the ones that get chosen."""
        team = [
            previewed(text, self._dex) for who, text in self._entrants.items() if who[:2] == side
        ]
        if len(team) != own.size or not all(each.appeared for each in own.pokemon):
            return []
        met = {self._dex.family(each.species) for each in own.pokemon}
        unmet = (each for each in team if each and self._dex.family(each.species) not in met)
        return [each.row(self._dex) for each in unmet]


def _last_uses(turns: Sequence[list[Event]]) -> dict[str, dict[str, int]]:
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    known = OwnMoves()
    for place, events in enumerate(turns):
        for event in events:
            if move := known.shown_by(event):
                uses[event.who][move] = place
    return uses
