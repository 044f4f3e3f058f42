"""Short games to review: some written line by line, and some played on the engine."""

import crucible
from crucible.arena.bout import Bout
from helpers.tiny import member

ZAPDOS = member("Zapdos", "Pressure", "Thunderbolt", "Drill Peck", "Rest", evs="252 SpA / 252 Spe")

# Zapdos could end it at once, pecks instead, and falls to a critical hit.
PECK = [
    "|move|p1a: Zapdos|Drill Peck|p2a: Gyarados",
    "|-damage|p2a: Gyarados|70/100",
    "|move|p2a: Gyarados|Double-Edge|p1a: Zapdos",
    "|-crit|p1a: Zapdos",
    "|-damage|p1a: Zapdos|0 fnt",
    "|faint|p1a: Zapdos",
]
BOLT = [
    "|move|p1a: Zapdos|Thunderbolt|p2a: Gyarados",
    "|-supereffective|p2a: Gyarados",
    "|-damage|p2a: Gyarados|0 fnt",
    "|faint|p2a: Gyarados",
]


def written(*turns, leads=("Zapdos|70/100", "Gyarados|100/100"), sizes=(1, 1), winner="Gary"):
    """Ash is player 1. A turn is a list of lines."""
    lines = ["|player|p1|Ash|1|", "|player|p2|Gary|1|", "|gametype|singles", "|gen|3"]
    lines += ["|tier|[Gen 3] OU", *(f"|teamsize|p{at + 1}|{n}" for at, n in enumerate(sizes))]
    lines += [f"|switch|p{at + 1}a: {each.split('|')[0]}|{each}" for at, each in enumerate(leads)]
    for number, turn in enumerate(turns, 1):
        if number > 1:
            lines.append("|upkeep")
        lines += [f"|turn|{number}", "|", *turn, "|"]
    if winner:
        lines.append(f"|win|{winner}")
    return "\n".join(lines) + "\n"


def showing(*sets, player="Ash", winner="Gary", day=0, extra=()):
    """A game in which each set, such as "Zapdos: Thunderbolt, Rest", comes in and uses them."""
    turns, lead = [], sets[0].partition(":")[0]
    for species, _, moves in (each.partition(": ") for each in sets):
        if species != lead:
            turns.append([f"|switch|p1a: {species}|{species}|100/100"])
        turns += [
            [f"|move|p1a: {species}|{move}|p2a: Gyarados|[miss]"]
            for move in moves.split(", ")
            if move
        ]
    turns += [[*extra]] + [["|move|p2a: Gyarados|Splash|p2a: Gyarados"]] * day  # No two are copies.
    log = written(
        *turns, leads=(f"{lead}|100/100", "Gyarados|100/100"), sizes=(6, 6), winner=winner
    )
    return f"|t:|{1_767_268_800 + 86_400 * day}\n{log}".replace("Ash", player)  # From 2026-01-01.


def played(teams, seed, turns, at_random=False, watch=lambda _: None):
    """A spectator's log. `watch` is shown the Bout before each step."""
    bout = Bout(*teams, turns)
    bout.is_chronicled = bout.keeps_steps = bout.keeps_log = True
    bout.begin(seed, seed + 1, seed + 2, at_random)
    while not bout.battle.is_over():
        watch(bout)
        bout.advance()
    return "\n".join(bout.battle.log.read()), bout


def review(replay, **options):
    return crucible.review(replay, **{"steps": 20, "concurrency": 1} | options)
