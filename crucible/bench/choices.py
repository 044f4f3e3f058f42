"""What each Pokémon was told to do, read from what it then did. The log does not always tell."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from crucible.bench.replay import Line, effect_name

# A move line with one of these causes is still the move that was chosen.
_STILL_CHOSEN = ("", "Pursuit", "Round", "Fire Pledge", "Grass Pledge", "Water Pledge")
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

    def hear(self, line: Line) -> None:
        effect = effect_name(line.part(1))
        match line.kind:
            case "move":
                self._move(line)
            case "cant" if "of" not in line.tags:  # With it, this names who stopped another.
                self._cannot(line)
            case "switch":
                self._switch(line)
            case "drag":
                self._settle(self._here.get(line.position, ""), Unusable.GONE)
                self._here[line.position] = line.who
            case "faint":
                self._settle(line.who, Unusable.GONE)
                self._fallen.add(line.position)
            case "swap":
                self._swapped.add(line.who[:2])
            case "-terastallize" | "-mega":
                self._changes[line.who] = line.kind
            case "-zpower" | "-burst":
                self._settle(line.who, Unusable.UNOFFERED)
            case "-start" if effect in ("Encore", "Dynamax"):
                self._settle(
                    line.who, Unusable.ENCORE if effect == "Encore" else Unusable.UNOFFERED
                )
            case "-enditem" | "-activate" if effect in _EJECTORS and "from" not in line.tags:
                self._settle(line.who, Unusable.GONE)
            case "-singleturn" if effect in _LURES:
                self._lures.add(line.position)
            case "-singleturn" if effect == "Instruct":
                self._instructed = line.who
            case "-activate" if effect in _RODS:
                self._amend(doubt=Unusable.REDIRECTED)
            case "-anim" if line.who == self._mover:  # A charging move that fired at once.
                self._aim_late(line)
            case "upkeep":
                self._waiting.clear()

    def _settle(self, who: str, act: Command | Unusable | None) -> None:
        if who in self._waiting:
            self._waiting.remove(who)
            self.acts[who] = act

    def _move(self, line: Line) -> None:
        who, move, self._just_forced = line.who, line.part(1), ""
        self._mover = ""
        if who == self._instructed:
            self._instructed = ""
        elif line.cause in ("lockedmove", move) and move not in _STILL_CHOSEN:
            self._settle(who, None)
        elif line.cause in _STILL_CHOSEN and who in self._waiting:
            target, self._mover = line.part(2)[:3], who
            doubt = Unusable.TARGET if "spread" in line.tags else self._doubt(who, target)
            self._settle(who, Command("", move, target, doubt, self._changes.get(who, "")))

    def _cannot(self, line: Line) -> None:
        if line.part(1) == "recharge":
            self._settle(line.who, None)
        elif move := own_move(line):
            self._settle(
                line.who, Command("", move, "", Unusable.TARGET, self._changes.get(line.who, ""))
            )
        else:
            self._settle(line.who, Unusable.STOPPED)

    def _switch(self, line: Line) -> None:
        leaver, self._here[line.position] = self._here.get(line.position, ""), line.who
        self._fallen.discard(line.position)
        if leaver in self._waiting and line.who[:2] not in self._swapped:
            self._settle(leaver, Command(switch=line.part(1).partition(",")[0]))
        elif line.who[:2] not in self._just_forced:  # Two that follow two faints are one choice.
            self._just_forced += line.who[:2]
            self.forced.append(line.who[:2])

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

    def _aim_late(self, line: Line) -> None:
        act, target = self.acts.get(self._mover), line.part(2)[:3]
        if isinstance(act, Command) and not act.target:
            self.acts[line.who] = replace(act, target=target, doubt=self._doubt(line.who, target))

    def _amend(self, doubt: Unusable) -> None:
        if isinstance(act := self.acts.get(self._mover), Command):
            self.acts[self._mover] = replace(act, doubt=doubt)


def own_move(line: Line) -> str:
    """The move that a line shows its Pokémon to know, or nothing. A called move may be anyone's."""
    if line.kind == "cant":
        return "" if "of" in line.tags else line.part(2)
    is_own = line.kind == "move" and line.cause in (*_STILL_CHOSEN, "Sleep Talk")
    return line.part(1) if is_own and line.part(1) != "Struggle" else ""
