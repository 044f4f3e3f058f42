"""Small model-written logs, and Scenarios made from them."""

import crucible.bench

SHEETS = {
    "p1": [
        ("Incineroar", "SitrusBerry", "Intimidate", "FakeOut,KnockOff,PartingShot,Protect"),
        ("Amoonguss", "RockyHelmet", "Regenerator", "Spore,RagePowder,PollenPuff,Protect"),
        ("Dragonite", "ChoiceBand", "InnerFocus", "Outrage,ExtremeSpeed"),
    ],
    "p2": [
        ("Garchomp", "LifeOrb", "RoughSkin", "Earthquake,DragonClaw,Protect"),
        ("Clefable", "Leftovers", "Unaware", "FollowMe,Moonblast,Encore,Copycat"),
        ("Gholdengo", "MetalCoat", "GoodasGold", "MakeItRain,ShadowBall"),
    ],
}
CAT, SHROOM, SHARK, FAIRY = "p1a: Tom", "p1b: Amoonguss", "p2a: Garchomp", "p2b: Clefable"
GUARD = [f"|move|{who}|Protect|{who}" for who in (CAT, SHROOM, SHARK)]
BLAST = f"|move|{FAIRY}|Moonblast|{CAT}"


def doubles(*turns, rating=1750):
    """Each turn is a list of lines."""
    lines = ["|gametype|doubles", "|gen|9", "|tier|[Gen 9] VGC 2025 Reg H", "|rated|"]
    lines += [f"|player|p1|Alice Secret|1|{rating}", f"|player|p2|Bob Secret|2|{rating and 1990}"]
    for side, team in SHEETS.items():
        packed = ("{}||{}|{}|{}||||||50|,,,,,Water".format(*member) for member in team)
        lines += [f"|showteam|{side}|{']'.join(packed)}", f"|teamsize|{side}|3"]
    leads = zip(
        (CAT, SHROOM, SHARK, FAIRY),
        ("Incineroar", "Amoonguss", "Garchomp", "Clefable"),
        strict=True,
    )
    lines += [f"|switch|{who}|{species}, L50|100/100" for who, species in leads]
    return _played(lines, turns)


def singles(*turns):
    lines = [
        "|gametype|singles",
        "|player|p1|A|1|",
        "|player|p2|B|1|",
        "|gen|3",
        "|tier|[Gen 3] OU",
    ]
    lines += ["|teamsize|p1|2", "|teamsize|p2|2"]
    lines += ["|switch|p1a: Celebi|Celebi|100/100", "|switch|p2a: Blissey|Blissey, F|100/100"]
    return _played(lines, turns)


def _played(lines, turns):
    for number, turn in enumerate(turns, 1):
        lines += [f"|turn|{number}", "|c|☆Alice Secret|my password is hunter2", *turn]
        lines += [] if "|upkeep" in turn else ["|upkeep"]
    return "\n".join([*lines, "|win|Alice Secret", ""])


def read(log, folder, **options):
    (folder / "game.log").write_text(log, encoding="utf-8")
    return crucible.bench.scenarios(folder / "game.log", **{"per_replay": 1000} | options)


def many(folder, replays, turns=2):
    """Scenarios from so many different games of doubles, in two rating bins."""
    folder.mkdir(parents=True)
    for number in range(replays):
        padding = [f"|-damage|{CAT}|99/100"] * number
        log = doubles(*[[*GUARD, BLAST, *padding]] * turns, rating=1750 + 100 * (number % 2))
        (folder / f"gen9vgc2025regh-{number}.log").write_text(log, encoding="utf-8")
    return crucible.bench.scenarios(folder, per_replay=1000)
