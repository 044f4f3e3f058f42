"""Standard sets by name, and Teams of them."""

from crucible import Team
from crucible.sets.library import WRITTEN


def written(species, name=None):
    return next(each.member for each in WRITTEN.sets[species] if name in (None, each.name))


def team_of(*members, name="team"):
    """Each is a species, or a species and its set, as in "Snorlax: Curse Rest"."""
    return Team(name=name, members=tuple(written(*each.split(": ")) for each in members))


SPIKES_AND_SAND = team_of(
    *("Skarmory", "Blissey", "Tyranitar: Physical", "Swampert", "Gengar", "Milotic")
)
BUILT_ON_SNORLAX = team_of(
    *("Zapdos", "Snorlax: Curse Rest", "Magneton", "Claydol", "Milotic", "Salamence: Mixed")
)
FOES = [
    team_of("Tyranitar: Pursuit", "Claydol", "Magneton", "Dugtrio", name="trappers"),
    team_of("Tyranitar", "Skarmory", "Gengar", "Swampert", "Suicune", "Zapdos", name="usual"),
]
