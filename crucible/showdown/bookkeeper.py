"""Writing a Ledger from the log of a Gen 3 single battle that shows both sides' exact HP."""

from crucible.dex.moves import STRUGGLE, Move, move_named
from crucible.dex.species import species_named
from crucible.dex.team import Team
from crucible.engine.build import builds_of
from crucible.engine.ledger import Account, Ledger, Source
from crucible.engine.state import Battle, Battler, Side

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
    keeper = _Bookkeeper(teams)
    for line in log.split("\n"):
        keeper.hear(line.split("|")[1:])
    return keeper.battle.ledger


class _Bookkeeper:
    """It follows the log on an engine state, of which it keeps only HP and Spikes true."""

    def __init__(self, teams: tuple[Team, Team]) -> None:
        self.battle = Battle(builds_of(teams[0]), builds_of(teams[1]), 0)
        self._sides = {"p1": self.battle.p1, "p2": self.battle.p2}
        self._mover = self.battle.p1.active.account
        self._move = STRUGGLE
        self._foreseen_by: dict[Side, Account] = {}
        # Of a faint that the log gives no damage for.
        self._perishing: set[Battler] = set()
        self._bonded: set[Battler] = set()

    def hear(self, words: list[str]) -> None:
        match words:
            case ["switch" | "drag", who, details, *_]:
                self._send_out(who, details)
            case ["move", who, name, *_]:
                self._acts(self._active(who).account, move_named(name))
                self._mover.used(self._move)
            case ["-damage" | "-heal" | "-sethp", who, health, *tags]:
                self._set_hp(self._active(who), int(health.replace(" ", "/").split("/")[0]), tags)
            case ["faint", who]:
                self._faint(self._active(who))
            case ["turn", _]:
                self.battle.ledger.begin_turn(self.battle.p1.spikes, self.battle.p2.spikes)
            case _:
                self._hear_of_causes(words)

    def _hear_of_causes(self, words: list[str]) -> None:
        match words:
            case ["-status", who, *_]:
                self._active(who).account.afflicted()
            case ["-sidestart", who, "Spikes"]:
                self._sides[who[:2]].spikes += 1
                self._sides[who[:2]].book.spiked()
            case ["-sideend", who, "Spikes", *_]:
                self._sides[who[:2]].spikes = 0
            case ["-weather", "Sandstorm"]:
                self._mover.started_sand()
            case ["-weather", "Sandstorm", _, whose]:
                self._active(whose.removeprefix("[of] ")).account.started_sand()
            case ["-start", who, "move: Leech Seed"]:
                self._active(who).side.book.seeded()
            case ["-start", who, "perish0"]:
                self._perishing.add(self._active(who))
            case ["-start", who, "Future Sight" | "Doom Desire"]:
                self._foreseen_by[self._active(who).side] = self._active(who).account
            case ["-end", who, ("move: Future Sight" | "move: Doom Desire") as name]:
                seer = self._foreseen_by[self._active(who).side.foe]
                self._acts(seer, move_named(name.removeprefix("move: ")))
            case ["-end", who, "move: Bide"]:
                self._acts(self._active(who).account, move_named("Bide"))
            case ["-activate", who, "move: Destiny Bond"]:
                self._bonded.add(self._active(who).foe)

    def _active(self, who: str) -> Battler:
        return self._sides[who[:2]].active

    def _acts(self, mover: Account, move: Move) -> None:
        self._mover, self._move = mover, move

    def _send_out(self, who: str, details: str) -> None:
        side, species = self._sides[who[:2]], species_named(details.partition(",")[0])
        side.active = next(member for member in side.team if member.species is species)
        side.active.account.sent_out()

    def _set_hp(self, pokemon: Battler, hp: int, tags: list[str]) -> None:
        lost, pokemon.hp = pokemon.hp - hp, hp
        if lost <= 0:
            return
        cause = next((tag.removeprefix("[from] ") for tag in tags if tag.startswith("[from]")), "")
        if cause in ("", "move: Pain Split"):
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
