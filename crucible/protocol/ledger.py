"""Writing a Ledger from the log of a Gen 3 single battle that shows both sides' exact HP."""

from crucible.dex.moves import STRUGGLE, Move, move_named
from crucible.dex.species import Species, species_named
from crucible.dex.team import Team
from crucible.engine.build import builds_of
from crucible.engine.ledger import Account, Ledger, Source
from crucible.engine.state import Battle, Battler, Side
from crucible.protocol.events import Event, events_in, side_and_name

_SOURCES = {
    "Spikes": Source.SPIKES,
    "Sandstorm": Source.SAND,
    "psn": Source.STATUS,
    "brn": Source.STATUS,
    "Leech Seed": Source.LEECH_SEED,
    "Recoil": Source.SELF,
    "confusion": Source.SELF,
}


def ledger_of(teams: tuple[Team, Team], log: str) -> Ledger:
    """`teams` has player 1's first. The battle is left for the caller to end."""
    builder = _LedgerBuilder(teams)
    for event in events_in(log.split("\n")):
        builder.hear(event)
    return builder.battle.ledger


class _LedgerBuilder:
    """It follows the log on an engine state, of which it keeps only HP and Spikes true."""

    def __init__(self, teams: tuple[Team, Team]) -> None:
        self.battle = Battle(builds_of(teams[0]), builds_of(teams[1]), 0)
        self._sides = self.battle.p1, self.battle.p2
        self._mover = self.battle.p1.active.account
        self._move = STRUGGLE
        self._foreseen_by: dict[Side, Account] = {}
        # Of a faint that the log gives no damage for.
        self._perishing: set[Battler] = set()
        self._bonded: set[Battler] = set()

    def hear(self, event: Event) -> None:
        match event.kind:
            case "switch" | "drag":
                self._send_out(self._sides[event.side], species_named(event.species))
            case "move":
                self._acts(self._active(event).account, move_named(event.part(1)))
                self._mover.used(self._move)
            case "-damage" | "-heal" | "-sethp":
                self._set_hp(self._active(event), event.health(1).hp, event.cause)
            case "faint":
                self._faint(self._active(event))
            case "turn":
                self.battle.ledger.begin_turn(self.battle.p1.spikes, self.battle.p2.spikes)
            case "-weather" if event.part(0) == "Sandstorm" and "of" in event.tags:
                self._sides[side_and_name(event.tags["of"])[0]].active.account.started_sand()
            case "-weather" if event.part(0) == "Sandstorm" and not event.tags:
                self._mover.started_sand()
            case _:
                self._hear_of_causes(event)

    def _hear_of_causes(self, event: Event) -> None:
        match event.kind, event.effect(1):
            case "-status", _:
                self._active(event).account.afflicted()
            case "-sidestart", "Spikes":
                self._sides[event.side].spikes += 1
                self._sides[event.side].book.spiked()
            case "-sideend", "Spikes":
                self._sides[event.side].spikes = 0
            case "-start", "Leech Seed":
                self._sides[event.side].book.seeded()
            case "-start", "perish0":
                self._perishing.add(self._active(event))
            case "-start", "Future Sight" | "Doom Desire":
                self._foreseen_by[self._sides[event.side]] = self._active(event).account
            case "-end", "Future Sight" | "Doom Desire" as name:
                self._acts(self._foreseen_by[self._sides[event.side].foe], move_named(name))
            case "-end", "Bide":
                self._acts(self._active(event).account, move_named("Bide"))
            case "-activate", "Destiny Bond":
                self._bonded.add(self._active(event).foe)

    def _active(self, event: Event) -> Battler:
        return self._sides[event.side].active

    def _acts(self, mover: Account, move: Move) -> None:
        self._mover, self._move = mover, move

    def _send_out(self, side: Side, species: Species) -> None:
        side.active = next(member for member in side.team if member.species is species)
        side.active.account.sent_out()

    def _set_hp(self, pokemon: Battler, hp: int, cause: str) -> None:
        lost, pokemon.hp = pokemon.hp - hp, hp
        if lost <= 0:
            return
        if cause in ("", "Pain Split"):
            pokemon.account.struck(self._mover, self._move, lost, hp == 0)
        else:
            pokemon.account.harmed(_SOURCES.get(cause, Source.OTHER), lost, hp == 0)

    def _faint(self, pokemon: Battler) -> None:
        lost, pokemon.hp = pokemon.hp, 0
        if pokemon in self._bonded:
            pokemon.account.struck(pokemon.foe.account, move_named("Destiny Bond"), lost, True)
        else:
            source = Source.OTHER if pokemon in self._perishing else Source.SELF
            pokemon.account.harmed(source, lost, True)
