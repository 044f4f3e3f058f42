"""Teams whose battles last a few turns, and short ways to play them on one warm worker."""

import crucible


def member(species, ability, *moves, evs="252 Atk / 252 Spe"):
    lines = [species, f"Ability: {ability}", f"EVs: {evs}", "Hardy Nature"]
    return "\n".join([*lines, *(f"- {move}" for move in moves)]) + "\n\n"


# These miss often, so the dice show in who wins, and in how many turns.
CHAMP = member("Machamp", "Guts", "Dynamic Punch")
MAGNET = member("Magneton", "Sturdy", "Zap Cannon", evs="252 SpA")
JYNX = member("Jynx", "Oblivious", "Blizzard", evs="4 SpA")
# This one never misses, and the next never wins.
MOLE = member("Dugtrio", "Arena Trap", "Earthquake")
KARP = member("Magikarp", "Swift Swim", "Splash")
BOMB = member("Electrode", "Static", "Explosion")
ILLEGAL = member("Mewtwo", "Pressure", "Psychic")


def backup(teams):
    return "".join(f"=== [gen3ou] {name} ===\n\n{paste}" for name, paste in teams.items())


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def arena_for(*pilots):
    """The engine for our own Pilots. Any other may be a poke-env Player, which needs Showdown."""
    ours = ("net", "rules", "rules-v1", "search")
    return "engine" if all(str(each).partition(":")[0] in ours for each in pilots) else "showdown"


def evaluate(teams, pilot="rules", **options):
    usual = {"battles": 2, "concurrency": 1, "arena": arena_for(pilot)}
    return crucible.evaluate(teams, pilot=pilot, **(usual | options))


def round_robin(teams, **options):
    return evaluate(teams, mode="round-robin", **options)


def duel(pilot, opponent="rules", teams=MOLE, **options):
    usual = {"total": 2, "concurrency": 1, "arena": arena_for(pilot, opponent)}
    return crucible.duel(pilot, opponent, teams, **(usual | options))


def story(result, team, opponent):
    """How each battle of one pairing went."""
    rows = result.battles.query("team == @team and opponent == @opponent")
    assert len(rows)
    return list(zip(rows["side"], rows["score"], rows["turns"], strict=True))


def stop_at(count):
    """A `progress` that presses Ctrl-C."""

    def progress(finished, _):
        if finished >= count:
            raise KeyboardInterrupt

    return progress
