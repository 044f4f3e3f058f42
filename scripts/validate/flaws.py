"""Does the Critic find a flaw that is known to be there?

    python -m scripts.validate.flaws DATA [--seed 0]

The seed picks five test Teams, and a member of each to spoil. `crucible critique --no-llm` is run
and timed on each. The flaw counts as found if a weakness that the critique shows names it.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import crucible
from crucible import Team
from crucible.dex.facts import FACTS
from crucible.results.words import points
from crucible.sets.edits import with_member
from crucible.sets.library import WRITTEN
from crucible.sets.matchups import resistance
from scripts.common import real_teams
from scripts.common.logbook import Logbook

Planted = Iterator[tuple[Team, Callable[[Any], bool]]]
"""Spoilt Teams, of which the first legal one is used, each with a test of a weakness's row."""

JUNK = """Sunflora @ Leftovers
Ability: Chlorophyll
EVs: 252 HP / 252 SpA
Modest Nature
- Giga Drain
- Sludge Bomb
- Synthesis
- Toxic"""


def useless_move(team: Team, place: int) -> Planted:
    member = team.members[place]
    for move in ("Splash", "Growl", "Leer", "Tackle", "Snore", "Mimic"):
        spoilt = replace(member, moves=(move, *member.moves[1:]))
        yield with_member(team, place, spoilt), _names("move", member.species)


def no_item(team: Team, place: int) -> Planted:
    member = team.members[place]
    yield with_member(team, place, replace(member, item="")), _names("item", member.species)


def wrong_nature(team: Team, place: int) -> Planted:
    member, natures = team.members[place], FACTS["natures"]
    right = natures[member.nature]
    opposite = {"plus": right["minus"], "minus": right["plus"]}
    wrong = next(name for name, row in natures.items() if row == opposite)
    yield with_member(team, place, replace(member, nature=wrong)), _names("nature", member.species)


def no_electric_check(team: Team, _: int) -> Planted:
    present = {member.species for member in team.members}
    soft = ("Milotic", "Gyarados", "Vaporeon", "Moltres", "Cloyster", "Suicune", "Charizard")
    stand_ins = (WRITTEN.sets[species][0].member for species in soft if species not in present)
    for place, member in enumerate(team.members):
        if resistance(member, "Electric") > 0 or member.species in ("Blissey", "Snorlax"):
            team = with_member(team, place, next(stand_ins))
    yield team, lambda row: (row["kind"], row["part"]) == ("type", "Electric")


def junk_member(team: Team, place: int) -> Planted:
    junk = crucible.read_teams(JUNK)[0].members[0]
    yield with_member(team, place, junk), _names("member", junk.species)


def _names(kind: str, pokemon: str) -> Callable[[Any], bool]:
    return lambda row: (row["kind"], row["pokemon"]) == (kind, pokemon)


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--seed", default="0")
    arguments = parser.parse_args()
    book, draws = Logbook(arguments.seed), random.Random(arguments.seed)
    flaws = (useless_move, no_item, wrong_nature, no_electric_check, junk_member)
    teams = draws.sample(real_teams.experts(arguments), len(flaws))
    for plant, team in zip(flaws, teams, strict=True):
        spoilt, is_the_flaw = next(
            each for each in plant(team, draws.randrange(6)) if real_teams.legal([each[0]])
        )
        started = time.perf_counter()
        found = _critique(spoilt)
        seconds, outcome = time.perf_counter() - started, _outcome(found, is_the_flaw)
        book.add(f"{plant.__name__} in {team.name}, {seconds:.0f} s: {outcome}", seconds=seconds)


def _critique(team: Team) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "critique.json")
        command = [sys.executable, "-m", "crucible", "critique", "--no-llm", "--out", str(out)]
        subprocess.run(command, input=team.paste.encode(), check=True, capture_output=True)
        return json.loads(out.read_bytes())


def _outcome(found: Any, is_the_flaw: Callable[[Any], bool]) -> str:
    for place, row in enumerate(found["weaknesses"]):
        fixes = [fix for fix in found["fixes"] if fix["weakness"] == place]
        is_shown = not row["speculative"] or any(fix["verdict"] == "better" for fix in fixes)
        if is_shown and is_the_flaw(row):
            gains = [
                f"{'; '.join(fix['changes'])}: {points(fix['difference'])} "
                f"({points(fix['ci_low'])} to {points(fix['ci_high'])})"
                for fix in fixes
            ]
            return "; ".join([f"weakness {place + 1}", *gains])
    return f"missed. It gave: {[row['title'] for row in found['weaknesses']]}"


if __name__ == "__main__":
    main()
