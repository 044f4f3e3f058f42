"""Does the Critic find a flaw that is known to be there?

    python -m scripts.validate.flaws DATA [--seed 0] [--pilot net] [--save FOLDER]

The seed picks five test Teams, and a member of each to spoil. `crucible critique --no-llm` is run
and timed on each. The flaw counts as found if a weakness that the critique shows is about it, and
as explained if one of that weakness's Claims names it.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import crucible
from crucible import Team
from crucible.dex.facts import FACTS
from crucible.dex.moves import MOVES
from crucible.dex.team import PokemonSet
from crucible.results.words import points
from crucible.sets.edits import with_member
from crucible.sets.library import WRITTEN
from crucible.sets.matchups import resistance
from scripts.common import real_teams
from scripts.common.logbook import Logbook


class Flaw(NamedTuple):
    team: Team  # That has it.
    row: dict[str, str]  # What a weakness that is about it holds.
    names: list[str]  # A reason names it if it has any of these.


class Finding(NamedTuple):
    is_found: bool
    is_named: bool
    text: str


Planted = Iterator[Flaw]
"""The first whose Team is legal is used."""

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
        yield _in_a_set(team, place, spoilt, "move", move)


def no_item(team: Team, place: int) -> Planted:
    yield _in_a_set(team, place, replace(team.members[place], item=""), "item", "no item")


def wrong_nature(team: Team, place: int) -> Planted:
    member, natures = team.members[place], FACTS["natures"]
    right = natures[member.nature]
    opposite = {"plus": right["minus"], "minus": right["plus"]}
    wrong = next(name for name, row in natures.items() if row == opposite)
    yield _in_a_set(team, place, replace(member, nature=wrong), "nature", wrong)


def no_electric_check(team: Team, _: int) -> Planted:
    present = {member.species for member in team.members}
    soft = ("Milotic", "Gyarados", "Vaporeon", "Moltres", "Cloyster", "Suicune", "Charizard")
    stand_ins = (WRITTEN.sets[species][0].member for species in soft if species not in present)
    for place, member in enumerate(team.members):
        if resistance(member, "Electric") > 0 or member.species in ("Blissey", "Snorlax"):
            team = with_member(team, place, next(stand_ins))
    attacks = [f"{move.name} does" for move in MOVES.values() if move.type.name == "Electric"]
    yield Flaw(team, {"kind": "type", "part": "Electric"}, attacks)


def junk_member(team: Team, place: int) -> Planted:
    junk = crucible.read_teams(JUNK)[0].members[0]
    yield _in_a_set(team, place, junk, "member", junk.species)


def _in_a_set(team: Team, place: int, spoilt: PokemonSet, kind: str, name: str) -> Flaw:
    return Flaw(with_member(team, place, spoilt), {"kind": kind, "pokemon": spoilt.species}, [name])


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--pilot", default="net")
    parser.add_argument("--max-battles", type=int)
    parser.add_argument("--save", type=Path, help="a folder for the critiques")
    arguments = parser.parse_args()
    book, draws = Logbook(arguments.seed), random.Random(arguments.seed)
    plants = (useless_move, no_item, wrong_nature, no_electric_check, junk_member)
    teams = draws.sample(real_teams.experts(arguments), len(plants))
    flags = [f"--pilot={arguments.pilot}"]
    if arguments.max_battles:
        flags.append(f"--max-battles={arguments.max_battles}")
    findings = []
    with tempfile.TemporaryDirectory() as scratch:
        for plant, team in zip(plants, teams, strict=True):
            flaws = plant(team, draws.randrange(6))
            flaw = next(each for each in flaws if real_teams.legal([each.team]))
            started = time.perf_counter()
            out = Path(arguments.save or scratch, f"{plant.__name__}.json")
            findings.append(finding(_critique(flaw.team, out, flags), flaw))
            seconds = time.perf_counter() - started
            text = f"{plant.__name__} in {team.name}, {seconds:.0f} s: {findings[-1].text}"
            book.add(text, seconds=seconds)
    found = sum(each.is_found for each in findings)
    named = sum(each.is_named for each in findings)
    book.table("Flaws planted in test Teams", "Found", "With a reason that names the flaw")
    book.row(len(plants), found, named)


def _critique(team: Team, out: Path, flags: list[str]) -> Any:
    command = [sys.executable, "-m", "crucible", "critique", "--no-llm", f"--out={out}", *flags]
    subprocess.run(command, input=team.paste.encode(), check=True, capture_output=True)
    return json.loads(out.read_bytes())


def finding(critique: Any, flaw: Flaw) -> Finding:
    for place, row in enumerate(critique["weaknesses"]):
        fixes = [fix for fix in critique["fixes"] if fix["weakness"] == place]
        is_borne_out = not row["speculative"] or any(fix["verdict"] == "better" for fix in fixes)
        if row["mechanism"] and is_borne_out and flaw.row.items() <= row.items():
            reasons = [each["text"] for each in row["reasons"] if each["facts"]]
            naming = [text for text in reasons if any(name in text for name in flaw.names)]
            reason = f"“{naming[0]}”" if naming else "no reason names it"
            gains = [
                f"{'; '.join(fix['changes'])}: {points(fix['difference'])} "
                f"({points(fix['ci_low'])} to {points(fix['ci_high'])})"
                for fix in fixes
            ]
            return Finding(True, bool(naming), "; ".join([f"weakness {place + 1}", reason, *gains]))
    titles = [row["title"] for row in critique["weaknesses"]]
    return Finding(False, False, f"missed. It gave: {titles}")


if __name__ == "__main__":
    main()
