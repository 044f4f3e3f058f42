"""Teams to plan with, and ways to read a preparation's Claims."""

from helpers.tiny import member
from scripts.validate.claims.checking import CHECKS, Tally

CHEAP = {"pilot": "rules", "concurrency": 1}
BULKY, SPECIAL = "252 HP / 252 Def", "252 SpA / 252 Spe"
LEFT = "@ Leftovers"
OURS = (
    member("Zapdos", "Pressure", "Thunderbolt", "Hidden Power Ice", evs=SPECIAL)
    + member("Tyranitar", "Sand Stream", "Rock Slide", "Earthquake", "Dragon Dance")
    + member("Swampert @ Leftovers", "Torrent", "Earthquake", "Hydro Pump", evs=BULKY)
    + member("Skarmory @ Leftovers", "Keen Eye", "Spikes", "Drill Peck", "Roar", evs=BULKY)
    + member("Gengar", "Levitate", "Ice Punch", "Thunderbolt", "Fire Punch", evs=SPECIAL)
    + member("Magneton", "Magnet Pull", "Thunderbolt", "Hidden Power Fire", evs=SPECIAL)
)
THEIRS = (
    member("Tyranitar", "Sand Stream", "Rock Slide", "Earthquake", "Dragon Dance")
    + member("Breloom", "Effect Spore", "Mach Punch", "Sky Uppercut", "Spore")
    + member("Dugtrio @ Choice Band", "Arena Trap", "Earthquake", "Rock Slide")
    + member("Forretress", "Sturdy", "Spikes", "Rapid Spin", "Explosion", evs=BULKY)
    + member("Moltres", "Pressure", "Flamethrower", "Will-O-Wisp", evs=SPECIAL)
    + member("Starmie", "Natural Cure", "Surf", "Thunderbolt", "Ice Beam", evs=SPECIAL)
)
BALANCE = (
    member("Salamence", "Intimidate", "Dragon Claw", "Earthquake", evs=SPECIAL)
    + member("Magneton", "Magnet Pull", "Thunderbolt", "Hidden Power Grass", evs=SPECIAL)
    + member(f"Suicune {LEFT}", "Pressure", "Calm Mind", "Surf", "Rest", "Roar", evs=BULKY)
    + member(f"Celebi {LEFT}", "Natural Cure", "Giga Drain", "Recover", "Perish Song", evs=BULKY)
    + member(f"Claydol {LEFT}", "Levitate", "Rapid Spin", "Psychic", evs=BULKY)
)
SANDY = (
    member("Tyranitar", "Sand Stream", "Rock Slide", "Dragon Dance")
    + member("Aerodactyl @ Choice Band", "Rock Head", "Rock Slide", "Earthquake", "Aerial Ace")
    + member("Skarmory", "Keen Eye", "Spikes", "Drill Peck", evs=BULKY)
    + member("Swampert", "Torrent", "Earthquake", "Ice Beam", evs=BULKY)
    + member("Breloom", "Effect Spore", "Mach Punch", "Spore")
    + member("Gengar", "Levitate", "Ice Punch", evs=SPECIAL)
)
STURDY = (
    member(f"Tyranitar {LEFT}", "Sand Stream", "Crunch", "Pursuit", evs="252 HP / 252 SpA")
    + member(f"Swampert {LEFT}", "Torrent", "Earthquake", "Curse", evs=BULKY)
    + member("Starmie", "Natural Cure", "Hydro Pump", evs=SPECIAL)
    + member("Moltres", "Pressure", "Flamethrower", "Will-O-Wisp", evs=SPECIAL)
    + member(f"Skarmory {LEFT}", "Keen Eye", "Spikes", "Toxic", evs=BULKY)
)
TRICKY = (
    member("Heracross", "Guts", "Megahorn", "Brick Break")
    + member("Linoone", "Pickup", "Belly Drum", "Extreme Speed", "Shadow Ball")
    + member(
        "Camerupt",
        "Magma Armor",
        "Explosion",
        "Hidden Power Grass",
        "Fire Blast",
        evs=SPECIAL,
    )
    + member("Metagross", "Clear Body", "Explosion", "Meteor Mash", evs="252 HP / 252 Atk")
    + member("Skarmory", "Keen Eye", "Thief", "Drill Peck", evs=BULKY)
    + member("Claydol", "Levitate", "Rapid Spin", "Psychic", evs=BULKY)
)
ENTRIES = ("switch in", "risky switch", "pivot", "check")


def said(fields, *kinds, **about):
    claims = (each for plan in fields["plans"] for each in plan["claims"])
    return [one for one in claims if one["kind"] in kinds and about.items() <= one["about"].items()]


def members(result, *kinds, **about):
    return [each["about"]["member"] for each in said(result.to_dict(), *kinds, **about)]


def text_of(result, *kinds, **about):
    return " ".join(each["text"] for each in said(result.to_dict(), *kinds, **about))


def faults(fields):
    tally = Tally()
    tally.add(fields, CHECKS["preparation"])
    assert tally.claims
    return tally.faults
