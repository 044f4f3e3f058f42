"""What the user docs show, or showed in a release, still works.

`fixtures/surface.json` pins those names, flags and keys. Add to it what you document.
`fixtures/release-1` is what the first release saved.
"""

import importlib
import inspect
import json
import re
import shutil

import pytest
import typer.main
from helpers.paths import EXAMPLES, FIXTURES, ROOT

import crucible
from crucible.cli import app

RELEASE = FIXTURES / "release-1"
NOT_FOR_USERS = ("development", "measurements", "training")
PACKAGES = ("crucible", "crucible.bench", "crucible.league", "crucible.models")


def names():
    """Each public name, attribute and parameter. One that can be given by place has its place."""
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            yield from _with_parameters(f"{package.__name__}.{name}", getattr(package, name))


def _with_parameters(name, value):
    yield name
    if not getattr(value, "__module__", "").startswith("crucible"):
        return
    if inspect.isclass(value):
        own = (each for each in value.__mro__ if each.__module__.startswith("crucible"))
        keys = {key for each in own for key in [*vars(each), *inspect.get_annotations(each)]}
        for attribute in sorted(key for key in keys if key[0] != "_"):
            yield from _with_parameters(f"{name}.{attribute}", getattr(value, attribute, None))
    if inspect.isfunction(value) or inspect.isfunction(getattr(value, "__init__", None)):
        parameters = inspect.signature(value).parameters.values()
        for place, each in enumerate(each for each in parameters if each.name != "self"):
            by_place = f" at {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
            yield f"{name}({each.name}{by_place})"


def flags(command=None, name="crucible"):
    command = command or typer.main.get_command(app)
    yield name
    options = [each for each in command.params if each.param_type_name == "option"]
    yield from (f"{name} {flag}" for each in options for flag in each.opts)
    yield from (f"{name} <{place}>" for place in range(len(command.params) - len(options)))
    for word, each in getattr(command, "commands", {}).items():
        yield from flags(each, f"{name} {word}")


def keys():
    """Those that a result of each kind can have, at any depth."""
    for path in sorted(FIXTURES.glob("*-v1.json")):
        record = crucible.load(path)._record
        schema = record.model_json_schema()
        yield from _keys_in(record.kind, schema, schema.get("$defs", {}))


def _keys_in(path, schema, definitions):
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    for key, part in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from _keys_in(f"{path}.{key}", part, definitions)
    parts = [*schema.get("anyOf", ()), *schema.get("prefixItems", ()), schema.get("items")]
    for part in filter(None, parts):
        yield from _keys_in(path, part, definitions)


def dice(schedule):
    """Of the first battles of each kind of schedule."""
    teams = crucible.read_teams([EXAMPLES / "tss.txt", EXAMPLES / "stall.txt"])
    pairings = schedule.against_gauntlet(teams[:1], teams) + schedule.round_robin(teams)
    duel = schedule.duel_battles(teams, "seed")
    battles = schedule.battles_of(pairings, range(2), "seed") + [next(duel) for _ in range(4)]
    return [
        [*(team.digest for team in each.teams), each.swapped, each.dice, *each.pilot_seeds]
        for each in battles
    ]


@pytest.fixture(scope="module")
def released():
    return json.loads((FIXTURES / "surface.json").read_bytes())


@pytest.mark.parametrize("listing", [names, flags, keys])
def test_nothing_that_was_documented_is_gone(listing, released):
    assert len(released[listing.__name__]) > 100
    assert sorted({*released[listing.__name__]} - {*listing()}) == []


def test_each_flag_and_name_that_the_docs_show_is_pinned(released):
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text("utf-8") for page in pages if page.stem not in NOT_FOR_USERS)
    shown = {*re.findall(r"--[a-z][a-z-]+|crucible(?:\.\w+)+", text)}
    unpinned = {*flags(), *names()} - {*released["flags"], *released["names"]}
    assert sorted(each for each in unpinned if each.split()[-1] in shown) == []


def test_a_seed_gives_the_battles_that_it_gave(released):
    from crucible.run import schedule

    assert dice(schedule) == released["dice"]


def test_a_gauntlet_has_the_teams_and_the_version_that_it_had(released, command):
    from crucible.run.entries import gauntlet_named
    from crucible.teams.g2 import SAMPLES

    g1 = [[each.team.digest, each.weight] for each in gauntlet_named("g1").opponents]
    assert g1 == released["g1"]
    assert [each.sha256 for each in SAMPLES] == released["g2"]
    added = command("gauntlet", "add", "mine", EXAMPLES / "tss.txt", EXAMPLES / "stall.txt")
    assert released["own gauntlet"] in added.out


def test_a_study_that_was_sealed_is_still_as_it_was_sealed(tmp_path):
    folder = shutil.copytree(RELEASE, tmp_path / "release")
    study = crucible.league.study(folder / "study.toml")
    assert study.seal == json.loads((RELEASE / "study.toml.seal").read_bytes())["sha256"]
    assert (study.edits, [*study.predictions["exploratory"]]) == ([], [False])


def test_a_keyword_that_does_not_exist_is_refused():
    with pytest.raises(TypeError, match=r"evaluate\(\) got an unexpected keyword argument 'sead'"):
        crucible.evaluate("team.txt", sead=1)
