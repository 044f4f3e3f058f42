"""Battles on the bare engine, to be set up and stepped by hand."""

from crucible import Team
from crucible.arena.bout import Bout
from crucible.dex.facts import to_id
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet
from crucible.dex.view import SWITCH
from crucible.engine import turn
from crucible.pilots.registry import pilot_named
from crucible.teams.generated import generated_teams

TURN_CAP = 100


def pokemon(species, *moves, item="Leftovers", ability=None):
    """An evenly trained set, with its species' first ability unless given."""
    ability = ability or species_named(species).abilities[0].value
    evs = Stats(84, 84, 84, 84, 84, 84)
    return PokemonSet(species=species, moves=moves, item=item, ability=ability, evs=evs)


BLISSEY = pokemon("Blissey", "Seismic Toss", "Soft-Boiled", "Ice Beam", "Splash")
SKARMORY = pokemon("Skarmory", "Drill Peck", "Spikes", "Whirlwind", "Splash")
SNORLAX = pokemon("Snorlax", "Body Slam", "Curse", "Splash", ability="Thick Fat")
SWAMPERT = pokemon("Swampert", "Surf", "Earthquake", "Ice Beam", "Splash")
TYRANITAR = pokemon("Tyranitar", "Rock Slide", "Earthquake", "Splash")
ZAPDOS = pokemon("Zapdos", "Thunderbolt", "Drill Peck", "Splash")


def generated_pairs(seed, count):
    teams = generated_teams(seed)
    return [(next(teams), next(teams)) for _ in range(count)]


def begun(teams, seed=0, at_random=False, pilot="rules"):
    """`pilot` is player 1's."""
    bout = Bout(*teams, TURN_CAP, pilot_named(pilot))
    bout.keeps_log = True
    bout.begin(seed, seed + 1, seed + 2, at_random)
    return bout


class Position:
    """We are player 1. An action goes by the name of its move, or of who is switched in."""

    def __init__(self, ours, theirs, seed=0, pilot="rules"):
        teams = [Team(name="", members=tuple(team)) for team in (ours, theirs)]
        self.bout = begun(teams, seed, pilot=pilot)
        self.battle = self.bout.battle
        self.us, self.them = self.battle.p1, self.battle.p2

    def play(self, ours, theirs):
        """None passes."""
        turn.step(self.battle, _action(self.us, ours), _action(self.them, theirs))

    def choice(self):
        """What the Pilot would do for us."""
        return _names(self.us)[self.bout.p1.choose()]

    def choices_against(self, *theirs):
        """Let the Pilot play for us, a turn for each of the foe's actions. Returns its own."""
        chosen = []
        for action in theirs:
            if not self.battle.is_over():
                chosen.append(self.choice())
                self.play(chosen[-1], action)
        return chosen


def _names(side):
    moves = [slot.move.name for slot in side.active.slots]
    assert len(moves) == SWITCH
    return [*moves, *(member.species.name for member in side.team)]


def _action(side, name):
    if name is None or side.ask is None:
        return turn.PASS
    return [*map(to_id, _names(side))].index(to_id(name))
