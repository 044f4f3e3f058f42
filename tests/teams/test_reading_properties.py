"""The reader against Showdown's importer, against our own writer, and against noise."""

import json
import re
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from helpers.paths import FIXTURES
from helpers.tiers import fuzzed
from hypothesis import given, settings
from hypothesis import strategies as st

from crucible.dex.facts import FACTS, to_id
from crucible.dex.hidden_power import HIDDEN_POWER_TYPES
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet, Team
from crucible.errors import InputError
from crucible.showdown.install import ensure_installed, find_node
from crucible.showdown.server import set_from_json
from crucible.teams import check, read

CLEAN = (FIXTURES / "teams" / "clean.txt").read_text("utf-8")


def names(table, *others):
    return st.sampled_from([*others, *FACTS[table]])


def spreads(highest):
    return st.builds(Stats, *[st.integers(0, highest)] * 6)


SETS = st.builds(
    PokemonSet,
    species=names("species"),
    moves=st.lists(
        names("moves", *(f"Hidden Power {name}" for name in HIDDEN_POWER_TYPES)),
        min_size=1,
        max_size=4,
    ).map(tuple),
    item=names("items", ""),
    ability=names("abilities"),
    nature=names("natures", ""),
    evs=spreads(255),
    ivs=spreads(31),
    level=st.integers(1, 100),
    happiness=st.integers(0, 255),
    gender=st.sampled_from(["", "M", "F"]),
    nickname=st.sampled_from(["", "Rex", "Mr. T 2", "Éclair", "it's #1!"]),
    shiny=st.booleans(),
    pokeball=st.sampled_from(["", "Dive Ball"]),
    hidden_power=st.sampled_from(["", "Ice"]),
)
TEAMS = st.lists(SETS, min_size=1, max_size=6).map(lambda s: Team(name="team", members=tuple(s)))


def ask_showdown(texts):
    done = subprocess.run(
        [find_node(), Path(__file__).with_name("importer.js")],
        cwd=ensure_installed(),
        input=json.dumps(texts).encode(),
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


def comparable(member):
    """Showdown's importer keeps some names as typed, and its validator spells them later."""
    return replace(
        member,
        nickname="" if member.species.startswith(member.nickname) else member.nickname,
        moves=tuple(map(to_id, member.moves)),
        item=to_id(member.item),
        ability=to_id(member.ability),
        pokeball=to_id(member.pokeball),
    )


def assert_agreement(pastes, format="gen3ou"):
    """On the pastes, and on Showdown's own export and packed form of each."""
    rewritten = [answer[form] for answer in ask_showdown(pastes) for form in ("export", "packed")]
    texts = pastes + rewritten
    for text, answer in zip(texts, ask_showdown(texts), strict=True):
        (ours,) = read(text, format=format).teams
        theirs = map(set_from_json, answer["sets"])
        assert list(map(comparable, ours.members)) == list(map(comparable, theirs)), text


def test_showdown_agrees_on_generated_teams():
    teams = []

    @settings(max_examples=100)
    @given(TEAMS)
    def collect(team):
        teams.append(team)

    collect()
    assert_agreement([CLEAN, *(team.paste for team in teams), *(team.packed for team in teams)])


def test_showdown_agrees_on_real_teams(real_data):
    backup = (real_data / "teams" / "backup.txt").read_text("utf-8")
    samples = [path.read_text("utf-8") for path in sorted((real_data / "teams" / "g2").iterdir())]
    assert_agreement([*re.split(r"===.*===", backup)[1:], *samples])


@pytest.mark.slow
def test_showdown_agrees_on_real_teams_of_another_format(real_data, server):
    folder = real_data / "teams" / "other-formats"
    assert_agreement([path.read_text("utf-8") for path in sorted(folder.iterdir())], "gen9ou")
    assert len(check(read(folder, format="gen9ou"), server, "gen9ou").teams) == 3
    assert len(check(read(folder), server, "gen3ou").refusals) == 3


@given(TEAMS)
def test_a_team_survives_its_paste(team):
    assert read(team.paste).teams == (team,)


@given(TEAMS)
def test_a_team_survives_packing_but_for_its_nicknames(team):
    (unpacked,) = read(team.packed).teams
    assert unpacked.members == tuple(replace(member, nickname="") for member in team.members)


def assert_orderly(source):
    with suppress(InputError):
        reading = read(source)
        names = [team.name for team in reading.teams] + [each.team for each in reading.refusals]
        assert len(set(names)) == len(names) > 0
        json.dumps(repr(reading), ensure_ascii=False).encode()
        problems = [problem for each in reading.refusals for problem in each.problems]
        assert not re.search(r"[\x00-\x1f\ud800-\udfff]", "".join([*names, *problems]))


FRAGMENTS = st.sampled_from(
    [*CLEAN.splitlines(keepends=True), *"\n|]@()/-:=,\x1b\ud800", "===", "|" * 11, "EVs: ", "²"]
)


@fuzzed(100, 300, fragments=st.lists(FRAGMENTS | st.text(max_size=5), max_size=30))
def test_any_text_ends_in_a_reading_or_our_error(fragments):
    assert_orderly("\n\n" + "".join(fragments) + "\n.")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("noise") / "team.txt"


@given(mark=st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", CLEAN.encode()]), noise=st.binary())
def test_any_bytes_end_in_a_reading_or_our_error(scratch, mark, noise):
    scratch.write_bytes(mark + noise)
    assert_orderly(scratch)
