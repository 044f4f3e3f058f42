"""How each side stood at every line of a Game's log, and facts that the log bears out."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from crucible.claims.claim import Claim, Fact, claim
from crucible.dex.conditions import Weather
from crucible.dex.stats import STAT_IDS, STAT_LABELS, Boosts
from crucible.dex.view import SideView
from crucible.protocol.spectator import follow
from crucible.protocol.view import ViewBuilder
from crucible.replays.game import Attempt, Game
from crucible.results.words import counted
from crucible.reviewer.records import SIDES, Happened, PlayRow, Stood
from crucible.util.text import listed

MOST_LAYERS = 3  # Of Spikes.

# What wears a side down between attacks, by the log's name for it.
_WEAR = {"Spikes": "Spikes", "Sandstorm": "sand", "psn": "poison", "brn": "burns"}
_WEAR |= {"Leech Seed": "Leech Seed"}
_DRY = {Weather.NONE.value, Weather.SAND.value}  # Neither changes an attack's damage.
_UNEVEN = ("Pursuit", "Flail", "Reversal", "Endeavor", "Super Fang", "Eruption", "Water Spout")
_LABELS = dict(zip(STAT_IDS, STAT_LABELS, strict=True))


class Footing(NamedTuple):
    """A side, and the Pokémon that it has out. HP is in hundredths of a Pokémon's."""

    species: str = ""
    hp: int = 100
    status: str = ""
    boosts: Mapping[str, int] = {}
    has_substitute: bool = False
    spikes: int = 0
    left: int = 0  # Pokémon.
    team_hp: Mapping[str, int] = {}  # Of each that has appeared.
    screens: tuple[bool, bool] = (False, False)  # Reflect and Light Screen.
    weather: str = ""


class Timeline:
    def __init__(self, game: Game) -> None:
        self.game = game
        views = (view for _, view in follow(game.events, ViewBuilder(0, 0)))
        self._footings = [(Footing(), Footing())]
        self._footings += (
            (_footing(view.me, view.weather), _footing(view.foe, view.weather)) for view in views
        )

    def at(self, line: int, side: int) -> Footing:
        """Before that line."""
        return self._footings[line][side]

    def start_of(self, turn: int) -> int:
        """The line. A turn after the last starts where the log ends."""
        turns = self.game.turns
        return turns[turn - 1].at if turn <= len(turns) else len(self.game.events)

    def lost_hp(self, side: int, first: int, last: int) -> dict[str, int]:
        """Over those turns, by each Pokémon whose HP changed. The largest loss comes first."""
        was, now = (self.at(self.start_of(turn), side).team_hp for turn in (first, last + 1))
        lost = Counter({species: was.get(species, 100) - hp for species, hp in now.items()})
        return {species: amount for species, amount in lost.most_common() if amount}

    def wear(self, side: int, first: int, last: int) -> Counter[str]:
        """The HP that a side lost over those turns to Spikes, sand and their like."""
        lost = Counter[str]()
        for line in range(self.start_of(first), self.start_of(last + 1)):
            event = self.game.events[line]
            if event.kind == "-damage" and event.side == side and event.cause in _WEAR:
                lost[_WEAR[event.cause]] += self.at(line, side).hp - self.at(line + 1, side).hp
        return +lost

    def belies(self, claim: Claim) -> bool:
        """Whether a hit of the log's fell outside a range that the Claim gives for it, and so shows
        that a set was guessed wrongly."""
        for hit in (hit for fact in claim.facts if "high" in (hit := fact.model_dump())):
            low, high = (100 * hit[end] / hit["max_hp"] for end in ("low", "high"))
            for _, each in self.hits_like(hit):
                rounding = 0 if each.damage == 100 else 1
                if each.damage > high + rounding or (each.damage < low - 1 and not each.breaks):
                    return True
        return False

    def hits_like(self, hit: Mapping[str, Any]) -> list[tuple[int, Attempt]]:
        """Those of the log that a fact of the calculator's speaks of, with the turn of each."""
        turns = self.game.turns
        return [(t.number, each) for t in turns for each in t.attempts if self._is_like(each, hit)]

    def _is_like(self, attempt: Attempt, hit: Mapping[str, Any]) -> bool:
        """The same attack between the same two, with the same boosts, screens and weather."""
        attacker, defender = hit["attacker"], hit["defender"]
        if attempt.damage <= 0 or attempt.critical or attempt.used in _UNEVEN:
            return False
        user, target = (self.at(attempt.at, side) for side in (attempt.side, 1 - attempt.side))
        stages, guards = Counter(attacker["boosts"]), Counter(defender["boosts"])
        stages["atk"] -= attacker["is_intimidated"]
        return (
            hit["side"] == SIDES[attempt.side]
            and hit["move"].startswith(attempt.used)
            and attacker["paste"].startswith(user.species)
            and defender["paste"].startswith(target.species)
            and user.status == attacker["status"]
            and all(user.boosts.get(stat, 0) == stages[stat] for stat in ("atk", "spa"))
            and all(target.boosts.get(stat, 0) == guards[stat] for stat in ("def", "spd"))
            and target.screens == (defender["reflect"], defender["light_screen"])
            and (user.weather == hit["weather"] or {user.weather, hit["weather"]} <= _DRY)
        )

    def stood(self, line: int, side: int, text: str, **state: int | str) -> Stood:
        species = self.at(line, side).species
        return Stood(text=text, line=line, side=SIDES[side], species=species, state=state)


def happened(turn: int, attempt: Attempt, what: str, text: str, amount: int = 1) -> Happened:
    return Happened(
        text=text,
        turn=turn,
        last_turn=turn,
        side=SIDES[attempt.side],
        species=attempt.user,
        what=what,
        name=attempt.used,
        target=attempt.target,
        amount=amount,
    )


def over(turns: tuple[int, int], side: int, what: str, text: str, **fields: int | str) -> Happened:
    known = {"turn": turns[0], "last_turn": turns[1], "side": SIDES[side], "what": what}
    return Happened.model_validate({"text": text, **known, **fields})


def told(kind: str, text: str, *facts: Fact) -> Claim:
    """A Claim whose facts all hold, just as it will be read back from a file."""
    made = claim(kind, text, *facts)
    assert made
    return Claim.model_validate(made.model_dump(mode="json"))


def play(kind: str, side: int, turns: tuple[int, int], text: str, *held: Fact) -> PlayRow:
    claim = told(kind, text, *held)
    return PlayRow(turn=turns[0], last_turn=turns[1], side=SIDES[side], text=text, claim=claim)


def stages_of(boosts: Boosts) -> dict[str, int]:
    """Without accuracy and evasion, which change no damage or Speed."""
    stages = zip(STAT_IDS[1:], boosts.stages(), strict=False)
    return {stat: stage for stat, stage in stages if stage}


def raised(stages: Mapping[str, int]) -> dict[str, int]:
    return {stat: stage for stat, stage in stages.items() if stage > 0}


def stages_text(stages: Mapping[str, int]) -> str:
    """Such as "+1 Atk and +1 Spe"."""
    return listed([f"{stage:+} {_LABELS[stat]}" for stat, stage in stages.items()])


def layers_text(layers: int) -> str:
    return f"{counted(layers, 'layer')} of Spikes" if layers else "no Spikes"


def _footing(side: SideView, weather: Weather) -> Footing:
    if not side.team:
        return Footing()
    active = side.active
    return Footing(
        species=active.species.name,
        hp=active.hp,
        status=active.status.value,
        boosts=stages_of(active.boosts),
        has_substitute=side.substitute,
        spikes=side.spikes,
        left=side.size - sum(each.hp == 0 for each in side.team),
        team_hp={each.species.name: each.hp for each in side.team},
        screens=(bool(side.reflect), bool(side.light_screen)),
        weather=weather.value,
    )
