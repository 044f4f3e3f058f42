"""Showdown's ruling on Teams, with the fix added where it gives none."""

import re
from dataclasses import replace
from functools import cached_property

from crucible.dex.hidden_power import hidden_power_type
from crucible.dex.team import PokemonSet, Team, spread_text
from crucible.sets.edits import nearest_ivs
from crucible.showdown.server import Server
from crucible.teams.reading import Reading, Refusal, SetText
from crucible.teams.spelling import SPECIES, by_key, generation, key, suggestion
from crucible.util.text import printable

_TEAMS_AT_ONCE = 100
_MAX_PROBLEM = 400
_NO_SUCH_SPECIES = re.compile(r'The Pokemon "(.*)" does not exist\.')
_NO_SUCH_NAME = re.compile(r'"(.*)" is an invalid (move|item|ability|nature)\.')
_TABLES = {"move": "moves", "item": "items", "ability": "abilities", "nature": "natures"}
_TWO_TYPES = re.compile(r".*'s Hidden Power type (\w+) is incompatible with Hidden Power \w+")
_WRONG_IVS = re.compile(r"(.*) has Hidden Power (\w+), but its IVs are for Hidden Power (\w+)\.")


def check(reading: Reading, server: Server, format: str, *, keep: bool = False) -> Reading:
    """The legal Teams, as Showdown completed them. The others join the refusals.

    `keep` is for Teams that are likely to come again, as a user's and a Gauntlet's are.
    """
    adviser = _Adviser(server, format)
    teams, refusals = [], list(reading.refusals)
    for start in range(0, len(reading.teams), _TEAMS_AT_ONCE):
        for ruling in server.validate(
            reading.teams[start : start + _TEAMS_AT_ONCE], format, keep=keep
        ):
            if ruling.problems:
                sets = reading.lines.get(ruling.team.name, [])
                problems = (
                    adviser.explain(problem, ruling.team) + line_of(problem, sets)
                    for problem in ruling.problems
                )
                refusals.append(Refusal(ruling.team.name, tuple(dict.fromkeys(problems))))
            else:
                teams.append(ruling.team)
    return replace(reading, teams=tuple(teams), refusals=tuple(refusals))


class _Adviser:
    def __init__(self, server: Server, format: str) -> None:
        self._server = server
        self._format = format

    def explain(self, problem: str, team: Team) -> str:
        problem = printable(problem, _MAX_PROBLEM)
        return problem + self._fix(problem, team)

    @cached_property
    def _names(self) -> dict[str, dict[str, str]]:
        return {table: by_key(names) for table, names in self._server.names(self._format).items()}

    def _fix(self, problem: str, team: Team) -> str:
        if match := _NO_SUCH_SPECIES.fullmatch(problem):
            return suggestion(match[1], self._names["species"]) or _order_advice(team, match[1])
        if match := _NO_SUCH_NAME.fullmatch(problem):
            if key(match[1]) == "nomove":
                return " (No Move) is an empty slot: put a move there, or delete it."
            return suggestion(match[1], self._names[_TABLES[match[2]]])
        if match := _TWO_TYPES.fullmatch(problem):
            return f'. For the type in the move, delete the line "Hidden Power: {match[1]}".'
        # Before Gen 3, Hidden Power's type came from another formula.
        if (match := _WRONG_IVS.fullmatch(problem)) and generation(self._format) not in (1, 2):
            return _ivs_advice(team, *match.groups())
        return ""


def line_of(problem: str, sets: list[SetText]) -> str:
    """The line that Showdown seems to mean: of a value that it names, in the set that it names."""
    words = key(problem)
    named = [
        (match.start(), each)
        for each in sets
        for _, name in each[:2]
        for form in filter(None, (name, key(name)))
        if (match := re.search(rf"(?<!\w){re.escape(form)}(?!\w)", problem, re.IGNORECASE))
    ]
    chosen = [min(named, key=lambda pair: pair[0])[1]] if named else sets
    found = [
        (len(value), line)
        for each in chosen
        for line, value in each[2:]
        if len(key(value)) > 2 and key(value) in words
    ]
    spreads = [
        line
        for each in chosen
        for line, _ in each
        if "EV" in problem and line.text.startswith("EV")
    ]
    if not chosen:
        return ""
    line = max(found, key=lambda pair: pair[0])[1] if found else [*spreads, chosen[0][0][0]][0]
    return line.cited


def _order_advice(team: Team, species: str) -> str:
    for member in team.members:
        if key(member.species) == key(species) and key(member.nickname) in SPECIES:
            return (
                f" A nickname comes first, as in {printable(member.species)} ({member.nickname})."
            )
    return ""


def _ivs_advice(team: Team, name: str, wanted: str, actual: str) -> str:
    suspects = [member for member in team.members if hidden_power_type(member.ivs) == actual]
    if not suspects:
        return ""
    member = next((each for each in suspects if _is_called(each, name)), suspects[0])
    spread = spread_text(nearest_ivs(member.ivs, wanted), 31)
    return f" IVs: {spread} would fit." if spread else " With no IVs line it would fit."


def _is_called(member: PokemonSet, name: str) -> bool:
    return (member.nickname or member.species).startswith(name)
