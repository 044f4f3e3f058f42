"""Files, folders, stdin and links."""

import io
import json
import os
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from helpers.paths import FIXTURES
from helpers.web_site import Site

from crucible.dex.stats import Stats
from crucible.errors import InputError, UsageError
from crucible.teams import STDIN, read, sources
from crucible.util import http

CLEAN = (FIXTURES / "teams" / "clean.txt").read_text("utf-8")
(TEAM,) = read(CLEAN).teams
PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's pipes and devices")


@pytest.fixture(autouse=True)
def site(monkeypatch):
    """A stand-in for pokepast.es."""
    with Site() as running:
        monkeypatch.setattr(sources, "SITE", running.url)
        yield running


@pytest.fixture
def good(tmp_path):
    path = tmp_path / "good.txt"
    path.write_text(CLEAN, "utf-8")
    return path


def names(source):
    return [team.name for team in read(source).teams]


def refused_beside(good, source):
    reading = read([source, good])
    assert [team.name for team in reading.teams] == ["good"]
    (refusal,) = reading.refusals
    return str(refusal)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_file_is_read_however_it_was_saved(good, encoding):
    good.write_bytes(CLEAN.replace("\n- ", "\n• ").replace("\n", "\r\n").encode(encoding))
    assert read(good).teams == (replace(TEAM, name="good"),)


def test_a_team_is_named_by_its_key_then_its_header_then_its_file(good):
    headed = f"=== Sand ===\n{CLEAN}"
    assert names([good, str(good), CLEAN, headed]) == ["good", "good (2)", "team", "Sand"]
    assert names({"a": good, "b": headed, "c": TEAM}) == ["a", "b", "c"]
    assert names({"mine": [headed, good, CLEAN]}) == ["mine/Sand", "mine/good", "mine"]


def test_a_path_may_start_at_home(good, monkeypatch):
    monkeypatch.setenv("HOME", str(good.parent))
    monkeypatch.setenv("USERPROFILE", str(good.parent))
    assert names("~/good.txt") == ["good"]


def test_a_team_made_in_python_is_checked_too():
    assert read(TEAM).teams == (TEAM,)
    assert names(replace(TEAM, name="a\x1b[31m\nb")) == ["a b"]
    member = replace(TEAM.members[0], ivs=Stats(99, 0, 0, 0, 0, 0))
    assert "from 0 to 31" in str(read(replace(TEAM, members=(member,))).refusals[0])


def test_stdin_mixes_with_files(good, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    assert names([STDIN, good]) == ["stdin", "good"]


def test_a_folder_is_read_in_order_and_what_it_skips_is_reported(tmp_path):
    folder = tmp_path / "teams"
    (folder / "old").mkdir(parents=True)
    for name in ("team 10.txt", "Team 2", "README.md", ".hidden", "a.txt~", "old/team.txt"):
        (folder / name).write_text(CLEAN, "utf-8")
    (folder / "results.json").write_text(json.dumps({"paste": CLEAN, "packed": TEAM.packed}))
    (folder / "todo.txt").write_text("Buy milk.\n")
    (folder / "team.png").write_bytes(PNG)
    reading = read(folder)
    assert [team.name for team in reading.teams] == ["Team 2", "team 10"]
    assert reading.refusals == ()
    skipped = {Path(note.partition(" was skipped")[0]).name for note in reading.notes}
    assert skipped == {path.name for path in folder.iterdir()} - {"team 10.txt", "Team 2"}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "It is empty"),
        (b"Hello there.", "holds no Team"),
        (PNG, "not text"),
        (b"{\\rtf1 Gengar}", "rich text"),
        (b'{"kind": "evaluation"}', "JSON"),
        (b"x" * 4_000_001, "larger than 4 MB"),
        (b"x\n" * 200_001, "more than 200,000 lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_beside_others_and_an_error_alone(good, content, reason):
    bad = good.with_name("bad.txt")
    bad.write_bytes(content)
    assert reason in refused_beside(good, bad)
    with pytest.raises(InputError, match=reason):
        read(bad)


@pytest.mark.parametrize("path", ["missing.txt", "x" * 5000, "a\x00b", "\ud800"], ids=len)
def test_a_path_to_nothing_is_refused(good, path):
    assert refused_beside(good, path).isprintable()


@pytest.mark.parametrize("source", ["", "  \n", [], {}])
def test_nothing_at_all_is_an_error(source):
    with pytest.raises(InputError, match="No Team was found"):
        read(source)


def test_an_empty_folder_is_refused(good):
    (good.parent / "empty").mkdir()
    assert "folder is empty" in refused_beside(good, good.parent / "empty")


@pytest.mark.parametrize("source", [None, 3, b"bytes", {1: CLEAN}, [CLEAN, None], {CLEAN}])
def test_a_wrong_type_is_a_usage_error(source):
    with pytest.raises(UsageError):
        read(source)


def test_a_list_inside_itself_is_a_usage_error():
    source = []
    source.append(source)
    with pytest.raises(UsageError, match="nested"):
        read(source)


@posix_only
def test_devices_loops_and_silent_pipes_do_not_hang(good, monkeypatch):
    monkeypatch.setattr(sources, "PIPE_SECONDS", 0.05)
    loop, pipe = good.with_name("loop"), good.with_name("pipe")
    loop.symlink_to(loop)
    good.with_name("here").symlink_to(good.parent)
    os.mkfifo(pipe)
    assert "4 MB" in refused_beside(good, "/dev/zero")
    assert "cannot be read" in refused_beside(good, loop)
    assert "empty" in refused_beside(good, pipe)
    assert names(good.parent) == ["good"]


@posix_only
def test_a_pipe_is_read(tmp_path):
    pipe = tmp_path / "piped"
    os.mkfifo(pipe)
    writer = threading.Timer(0.05, pipe.write_text, [CLEAN, "utf-8"])
    writer.start()
    assert names(pipe) == ["piped"]
    writer.join()


@pytest.mark.parametrize(
    "link",
    [
        "https://pokepast.es/00ff",
        "pokepast.es/00ff/raw",
        " http://www.pokepast.es/00FF/?from=chat\n",
        Path("https://pokepast.es/00ff"),
    ],
)
def test_a_link_is_named_by_its_title(site, link):
    site.pages["/00ff/json"] = json.dumps({"title": "Sand\x1b[0m", "paste": CLEAN}).encode()
    assert read(link).teams == (replace(TEAM, name="Sand"),)


def test_a_link_with_no_title_is_named_by_its_id(site):
    site.pages["/00ff/json"] = json.dumps({"title": "", "paste": CLEAN}).encode()
    assert names("pokepast.es/00ff") == ["00ff"]


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (None, "status 404"),
        (b"<html>", "not a paste"),
        (b'{"paste": 3}', "not a paste"),
        (b" " * 1_000_001, "more than 1,000,000 bytes"),
        (lambda handler: time.sleep(0.6), "timed out"),
        (lambda handler: None, "cannot be reached"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_link_that_fails_is_refused(site, good, monkeypatch, page, reason):
    monkeypatch.setattr(http, "SECONDS", 0.3 if reason == "timed out" else 20)
    site.pages["/00ff/json"] = page
    assert reason in refused_beside(good, "pokepast.es/00ff")


def test_no_other_site_is_asked(site, good):
    with Site() as other:
        site.redirect("/00ff/json", f"{other.url}/00ff/json")
        assert "status 302" in refused_beside(good, "pokepast.es/00ff")
        for link in (f"{other.url}/00ff", f"{other.url}/pokepast.es/00ff"):
            assert "Only links such as" in refused_beside(good, link)
        assert other.requests == []
