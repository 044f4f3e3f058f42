"""The teambuilder's export form: a Team as lines that people can read."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from crucible.dex.team import PokemonSet
from crucible.sets.edits import with_fitting_ivs
from crucible.teams.fields import (
    MAX_VARIANTS,
    alternatives,
    has_spd,
    make_set,
    meaning_of_spd,
    read_field,
    respell_spd,
)
from crucible.teams.grammar import Detail, in_older_form
from crucible.teams.layout import Layout, SetLines
from crucible.teams.reading import Draft, MalformedError, PasteLine

Given = list[tuple[PasteLine, str]]
"""Each line that gives a value for one field, with that value."""


def read_export(lines: list[PasteLine], notes: list[str]) -> Draft:
    """One Team. What was skipped or assumed is added to `notes`."""
    layout = Layout(
        [
            replace(line, text=text, typed=line.text)
            for line in lines
            for text in in_older_form(line.text)
        ]
    )
    notes.extend(line.saying("skipped, as it is not part of a set.") for line in layout.skipped)
    _settle_spd(layout.sets, notes)
    draft = Draft(problems=layout.problems)
    draft.lines = [
        [(each.first, value) for value in (each.head.species, each.head.nickname, each.head.item)]
        + [(line, detail.value) for line, detail in each.details]
        for each in layout.sets
    ]
    draft.versions = [_read_set(each, draft) for each in layout.sets]
    draft.members = [versions[0] for versions in draft.versions]
    return draft


def _read_set(lines: SetLines, draft: Draft) -> list[PokemonSet]:
    """One set; or if it offers alternatives, each way to choose among them, to a limit."""
    given: dict[str, Given] = defaultdict(list)
    for field, value in asdict(lines.head).items():
        if value:
            given[field].append((lines.first, value))
    for line, detail in lines.details:
        given[detail.field].append((line, detail.value))

    slots = given.pop("move", [])
    if not slots:
        advice = "this set has no moves. Add them, as in - Spikes."
        draft.problems.append(lines.first.saying(advice))
    fields = {field: _options(field, values, draft) for field, values in given.items()}
    moves = [_options("move", [slot], draft) for slot in slots]
    choices = itertools.product(*fields.values(), *moves)
    versions = [
        _set_of(dict(zip(fields, choice, strict=False)), choice[len(fields) :])
        for choice in itertools.islice(choices, MAX_VARIANTS + 2)
    ]
    if any(len(options) > 1 for options in moves):
        versions = [with_fitting_ivs(each) for each in versions]
    if len(versions) > MAX_VARIANTS + 1:
        return versions
    return [each for each in versions if len(set(each.moves)) == len(each.moves)] or versions[:1]


def _set_of(fields: dict[str, Any], slots: Sequence[str | None]) -> PokemonSet:
    moves = tuple(filter(None, slots))
    defaults = {"species": "", "happiness": 0 if "Frustration" in moves else 255}
    stated = {field: value for field, value in fields.items() if value is not None}
    return make_set(moves=moves, **(defaults | stated))


def _options(field: str, given: Given, draft: Draft) -> list[Any]:
    """The values that `given` holds; or just None, with a problem added."""
    line = given[-1][0]
    options = alternatives(field, [value for _, value in given])
    if len(options) > 1:
        other = f" with line {given[0][0].number}" if len(given) > 1 else ""
        advice = "pick one, or have `crucible compare` try each."
        draft.offers.append(line.saying(f"it offers alternatives{other}: {advice}"))
    try:
        return [read_field(field, option) for option in options or [""]]
    except MalformedError as error:
        draft.problems.append(line.saying(str(error)))
        return [None]


def _settle_spd(sets: list[SetLines], notes: list[str]) -> None:
    """Respell each `Spd` as its own line implies, or failing that as the whole Team does."""
    in_team = meaning_of_spd(
        detail.value for each in sets for _, detail in each.details if _is_spread(detail)
    )
    for each in sets:
        for index, (line, detail) in enumerate(each.details):
            if _is_spread(detail) and has_spd(detail.value):
                meaning = meaning_of_spd([detail.value]) or in_team or _guess_spd(line, notes)
                each.details[index] = (
                    line,
                    replace(detail, value=respell_spd(detail.value, meaning)),
                )


def _guess_spd(line: PasteLine, notes: list[str]) -> str:
    """With no evidence, go by its case, as Showdown does."""
    meaning, stat = ("Spe", "Speed") if "Spd" in line.text else ("SpD", "Special Defence")
    notes.append(line.saying(f"Spd was read as {stat}. Write Spe or SpD to be sure."))
    return meaning


def _is_spread(detail: Detail) -> bool:
    return detail.field in ("evs", "ivs")
