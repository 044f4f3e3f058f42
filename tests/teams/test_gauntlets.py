"""The Gauntlets that ship, the one that is downloaded, and the user's own."""

import hashlib
import re
import shutil
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest
from helpers.paths import FIXTURES
from helpers.web_site import Site
from typer.testing import CliRunner

from crucible.cli.gauntlet import app
from crucible.errors import InputError, UsageError
from crucible.teams import add_gauntlet, g2, list_gauntlets, load_gauntlet, sources
from crucible.util.files import data_dir

SAND = (FIXTURES / "teams" / "clean.txt").read_text("utf-8")
OTHER = SAND.replace("Pursuit", "Crunch")
ILLEGAL = SAND.replace("Zapdos", "Mewtwo")
BACKUP = f"=== [gen3ou] TSS/Sand ===\n{SAND}\n=== [gen3ou] Other ===\n{OTHER}"
REAL_SAMPLES = g2.SAMPLES
ARCHETYPES = {
    *("TSS", "Spikes offence", "Stall", "Physical offence"),
    *("Special offence", "Mixed offence", "Baton Pass", "Balance"),
}


@pytest.fixture(autouse=True)
def site(monkeypatch, tmp_path):
    """A stand-in for g2's host, with two samples of its own and an empty cache."""
    with Site() as running:
        samples = []
        for name, archetype, paste in [("Zed", "TSS", SAND), ("Abe", "Stall", OTHER)]:
            running.pages[f"/{name}"] = paste.encode()
            digest = hashlib.sha256(paste.encode()).hexdigest()
            samples.append(g2.SampleTeam(name, archetype, "us", f"{running.url}/{name}", digest))
        monkeypatch.setattr(g2, "SAMPLES", tuple(samples))
        monkeypatch.setattr(g2, "cache_folder", lambda: tmp_path / "g2-cache")
        monkeypatch.setattr(sources, "SITE", running.url)
        yield running


@pytest.fixture
def g2_folder(tmp_path):
    """The stand-in's samples as git on Windows checks them out."""
    folder = tmp_path / "samples"
    folder.mkdir()
    (folder / "1.txt").write_bytes(OTHER.replace("\n", "\r\n").encode())
    (folder / "2.txt").write_bytes(SAND.replace("\n", "\r\n").encode())
    (folder / "README.md").write_text("Samples.")
    return folder


@pytest.fixture
def run(server, monkeypatch):
    monkeypatch.setattr("crucible.showdown.server.Server", lambda: nullcontext(server))
    return lambda *words, **options: CliRunner().invoke(
        app, list(map(str, words)), catch_exceptions=False, **options
    )


def rows(gauntlet):
    return [(each.team.name, each.archetype, each.weight) for each in gauntlet.opponents]


def test_g3_has_four_distinct_teams_of_each_archetype_and_never_changes(server):
    g3 = load_gauntlet("g3", server).opponents
    assert Counter(each.archetype for each in g3) == dict.fromkeys(ARCHETYPES, 4)
    both = [*g3, *load_gauntlet("g1", server).opponents]
    assert len({frozenset(one.species for one in each.team.members) for each in both}) == 48
    contents = hashlib.sha256("".join(each.team.digest for each in g3).encode()).hexdigest()
    assert contents[:16] == "dca3cd7aeff49f75"


def test_g1_has_two_legal_teams_of_each_archetype(server):
    g1 = load_gauntlet("g1", server)
    assert (g1.version, g1.notes, g1.refusals) == ("g1", (), ())
    assert Counter(each.archetype for each in g1.opponents) == dict.fromkeys(ARCHETYPES, 2)


def test_g2_lists_19_credited_teams_at_permanent_addresses():
    assert len({sample.name for sample in REAL_SAMPLES}) == 19
    for sample in REAL_SAMPLES:
        assert sample.archetype in ARCHETYPES
        assert sample.credit
        assert re.match(r"https://.*/[0-9a-f]{40}/", sample.address)


def test_the_real_g2_files_are_g2(server, site, real_data, monkeypatch):
    local = tuple(replace(sample, address=site.url) for sample in REAL_SAMPLES)
    monkeypatch.setattr(g2, "SAMPLES", local)
    direct = load_gauntlet(real_data / "teams" / "g2", server)
    assert (direct.version, len(direct.opponents)) == ("g2", 19)
    add_gauntlet("g2", real_data / "teams" / "g2", server)
    assert load_gauntlet("g2", server) == direct


def test_g2_is_downloaded_once(server, site):
    assert "on first use" in list_gauntlets()[1].about
    first = load_gauntlet("g2", server)
    assert (first.version, rows(first)) == ("g2", [("Zed", "TSS", 1), ("Abe", "Stall", 1)])
    assert load_gauntlet("g2", server) == first
    assert site.requests == ["/Zed", "/Abe"]
    assert "on first use" not in list_gauntlets()[1].about


def test_a_damaged_cache_is_mended(server):
    first = load_gauntlet("g2", server)
    next(g2.cache_folder().iterdir()).write_text("damaged")
    assert load_gauntlet("g2", server) == first


@pytest.mark.parametrize("page", [None, ILLEGAL.encode()], ids=["missing", "changed"])
def test_a_failed_download_says_what_to_do_and_keeps_nothing_wrong(server, site, page):
    site.pages["/Zed"] = page
    with pytest.raises(InputError, match="crucible gauntlet add g2 FOLDER"):
        load_gauntlet("g2", server)
    assert not g2.cache_folder().exists()


def test_a_folder_fills_the_cache_of_g2(run, server, site, g2_folder):
    assert run("add", "g2", g2_folder).stdout == "Added g2, with 2 Teams.\n"
    assert load_gauntlet("g2", server).opponents == load_gauntlet(g2_folder, server).opponents
    assert load_gauntlet(g2_folder, server).version == "g2"
    assert site.requests == []


def test_a_folder_with_a_team_more_or_changed_is_not_g2(server, g2_folder):
    (g2_folder / "3.txt").write_text(SAND, "utf-8")
    assert load_gauntlet(g2_folder, server).version.startswith("custom@")
    (g2_folder / "1.txt").unlink()
    assert load_gauntlet(g2_folder, server).version.startswith("custom@")
    with pytest.raises(InputError, match="1 of g2's 2 files are missing or changed"):
        add_gauntlet("g2", g2_folder, server)


def test_a_roster_comes_back_by_name_and_by_version(server):
    added = add_gauntlet("Mine", BACKUP, server, weights={"Other": 2.5})
    assert re.fullmatch(r"mine@[0-9a-f]{8}", added.version)
    assert rows(added) == [("Sand", "TSS", 1), ("Other", "Unlabelled", 2.5)]
    for which in ("Mine", added.version):
        loaded = load_gauntlet(which, server)
        assert (loaded.version, rows(loaded)) == (added.version, rows(added))
        assert [o.team.digest for o in loaded.opponents] == [o.team.digest for o in added.opponents]


def test_a_real_backup_makes_a_roster(server, real_data):
    added = add_gauntlet("old", real_data / "teams" / "backup.txt", server)
    loaded = load_gauntlet("old", server)
    assert (len(loaded.opponents), len(added.refusals)) == (62, 8)
    assert [o.team.digest for o in loaded.opponents] == [o.team.digest for o in added.opponents]


def test_a_version_covers_teams_weights_and_archetypes_and_old_ones_stay(server):
    first = add_gauntlet("mine", BACKUP, server)
    others = [
        add_gauntlet("mine", BACKUP.replace("Crunch", "Taunt"), server),
        add_gauntlet("mine", BACKUP, server, weights={"Sand": 2}),
        add_gauntlet("mine", BACKUP, server, archetypes={"Sand": "Stall"}),
    ]
    assert len({gauntlet.version for gauntlet in [first, *others]}) == 4
    assert load_gauntlet("mine", server).version == others[-1].version
    assert rows(load_gauntlet(first.version, server)) == rows(first)


def test_a_version_ignores_order_layout_and_nicknames(server):
    first = add_gauntlet("mine", {"a": SAND, "b": OTHER}, server)
    again = add_gauntlet("mine", {"b": OTHER.lower(), "a": SAND}, server, weights={"a": 1})
    assert again.version == first.version
    assert rows(load_gauntlet("mine", server)) == rows(first)


def test_a_roster_in_format_1_still_loads(server):
    (stored,) = FIXTURES.glob("teams/kept@*.json")
    (data_dir() / "gauntlets").mkdir(parents=True)
    shutil.copy(stored, data_dir() / "gauntlets")
    assert rows(load_gauntlet(stored.stem, server)) == [("Sand", "TSS", 2)]
    again = add_gauntlet("kept", f"=== TSS/Sand ===\n{SAND}", server, weights={"Sand": 2})
    assert again.version == stored.stem


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Crunch", "Taunt", "damaged or was edited"),
        ("{", "", "damaged or was edited"),
        ('"format_version": 1', '"format_version": 2', "newer crucible"),
    ],
)
def test_a_roster_changed_on_disk_is_an_error_until_added_again(server, old, new, message):
    version = add_gauntlet("mine", BACKUP, server).version
    path = data_dir() / "gauntlets" / f"{version}.json"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        load_gauntlet("mine", server)
    assert message in list_gauntlets()[-1].about
    add_gauntlet("mine", BACKUP, server)
    assert load_gauntlet("mine", server).version == version


@pytest.mark.parametrize("weight", [0, -1, float("nan"), float("inf"), 1e308, "2"])
def test_a_bad_weight_is_a_usage_error(server, weight):
    with pytest.raises(UsageError, match="above 0"):
        add_gauntlet("mine", BACKUP, server, weights={"Sand": weight})


def test_a_weight_or_archetype_must_name_a_team(server):
    with pytest.raises(UsageError, match="Did you mean Sand"):
        add_gauntlet("mine", BACKUP, server, weights={"sandy": 2})
    with pytest.raises(UsageError, match="needs a name"):
        add_gauntlet("mine", BACKUP, server, archetypes={"Sand": " "})


@pytest.mark.parametrize("name", ["g1", "G2", "g3", "", "../up", "a@b", "a.txt", "a\n", "x" * 41])
def test_a_reserved_or_unsafe_name_is_a_usage_error(server, name):
    with pytest.raises(UsageError):
        add_gauntlet(name, BACKUP, server)
    assert not data_dir().exists()


def test_an_unknown_name_suggests_the_real_ones(server):
    version = add_gauntlet("ladder", BACKUP, server).version
    with pytest.raises(
        InputError, match=r"Did you mean ladder\? The Gauntlets are g1, g2, g3, g4, ladder"
    ):
        load_gauntlet("lader", server)
    with pytest.raises(InputError, match=version):
        load_gauntlet("ladder@00000000", server)


def test_a_name_wins_over_a_path_and_says_so(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g1").write_text(BACKUP, "utf-8")
    assert "For the path" in load_gauntlet("g1", server).notes[0]
    assert len(load_gauntlet("./g1", server).opponents) == 2


def test_a_file_is_versioned_by_content_and_its_refusals_are_kept(server, tmp_path):
    one, two = tmp_path / "one.txt", tmp_path / "two.txt"
    one.write_text(BACKUP, "utf-8")
    two.write_text(f"{BACKUP}\n=== Uber ===\n{ILLEGAL}", "utf-16")
    gauntlet = load_gauntlet(str(two), server)
    assert gauntlet.version == load_gauntlet(one, server).version
    assert [refusal.team for refusal in gauntlet.refusals] == ["Uber"]


def test_a_gauntlet_with_no_legal_team_is_an_error(server):
    with pytest.raises(InputError, match="Mewtwo"):
        add_gauntlet("mine", ILLEGAL, server)


def test_add_stores_the_legal_teams_names_the_others_and_fails(run, server):
    paste = f"{BACKUP}\n=== [gen3ou] [red]Uber ===\n{ILLEGAL}"
    options = ["--weight", "Sand=2", "--archetype", "Other=Stall"]
    result = run("add", "mine", "-", *options, input=paste)
    stored = load_gauntlet("mine", server)
    assert (result.exit_code, result.stdout) == (1, f"Added {stored.version}, with 2 Teams.\n")
    assert "Left out [red]Uber:" in result.stderr
    assert rows(stored) == [("Sand", "TSS", 2), ("Other", "Stall", 1)]


@pytest.mark.parametrize("weights", [["Sand"], ["Sand=two"], ["Sand=nan"], ["Sand=1", "Sand=2"]])
def test_add_rejects_a_malformed_weight(run, weights):
    with pytest.raises(UsageError):
        run("add", "mine", "-", *(f"--weight={each}" for each in weights), input=BACKUP)


def test_list_shows_every_version(run, server):
    old = add_gauntlet("mine", SAND, server).version
    new = add_gauntlet("mine", BACKUP, server).version
    listed = run("list").stdout
    for row in ("g1 +16", "g2 +2", f"{old} +1 +yours, earlier", f"{new} +2 +yours, also called"):
        assert re.search(row, listed)
