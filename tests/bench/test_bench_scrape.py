"""`bench.scrape`, against a replay site on loopback."""

import json

import pytest
from helpers.bench_logs import BLAST, GUARD, doubles
from helpers.replay_site import FORMAT, ReplaySite

import crucible
from crucible import bench

# Over four pages, with a replay for each of the default bins among every twenty.
RATINGS = [1750, 1820, None, 1, *[1200] * 16] * 10


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    waits = []
    monkeypatch.setattr("crucible.replays.site.sleep", waits.append)
    return waits


@pytest.fixture
def site(waits):
    with ReplaySite(RATINGS) as running:
        yield running


@pytest.fixture
def scrape(site, tmp_path):
    usual = {"out": tmp_path, "base_url": site.url, "delay": 0}
    return lambda format=FORMAT, **options: bench.scrape(format, **usual | options)


def test_it_fills_each_bin_with_the_newest_and_the_rest_of_the_pipeline_reads_them(scrape, site):
    found = scrape(count_per_bin=4)
    assert (found.counts, found.notes) == ({"1700-1799": 4, "1800+": 4}, [])
    newest = [row["id"] for row in site.rows if (row["rating"] or 0) > 1700][:8]
    assert {path.stem for path in found.folder.glob("g*.json")} == set(newest)
    assert len(site.fetched) == 8
    assert "sesame" not in "".join(path.read_text() for path in found.folder.iterdir())
    read = bench.scenarios(found.folder, bins="1700,1800")
    assert (read.errors, set(read.scenarios["bin"])) == ({}, set(found.counts))


def test_paging_misses_no_replay_that_shares_a_second_with_the_end_of_a_page(scrape, site):
    found = scrape(bins=[1000], count_per_bin=1000)
    assert found.counts == {"1000+": 180}
    assert len(site.fetched) == len(set(site.fetched)) == 180
    assert "has 180 of 1,000 replays. The site has no more" in found.notes[0]


def test_a_rerun_asks_for_nothing_twice_and_finds_what_is_new(scrape, site):
    first = scrape(count_per_bin=12, max_pages=2)
    assert first.notes
    assert "2 pages were searched" in first.notes[0]
    site.upload([1990, 1710, *[1100] * 60])
    second = scrape(count_per_bin=11)
    assert second.counts == {"1700-1799": 11, "1800+": 11}
    assert len(site.fetched) == len(set(site.fetched)) == 22
    site.requests.clear()
    assert scrape(count_per_bin=11).fetched == 0
    assert site.requests == []


def test_a_replay_that_is_gone_unfinished_or_a_copy_is_replaced_by_another(scrape, site):
    gone, unfinished, original, copy = [row["id"] for row in site.rows if row["rating"] == 1820][:4]
    site.gone.add(gone)
    site.logs[unfinished] = doubles([*GUARD, BLAST]).replace("|win|", "|c|")
    site.logs[original] = site.logs[copy] = doubles(GUARD)
    found = scrape(min_rating=1800, bins=[1800], count_per_bin=2)
    assert found.counts == {"1800+": 2}
    assert {path.stem for path in found.folder.glob("g*.json")} & {gone, unfinished, copy} == set()


def test_a_site_that_is_down_for_a_while_costs_no_replay(scrape, site):
    page = json.dumps(site.rows[:51])
    site.troubles += [(200, page, {}), (403, "", {}), *[(200, "<html>Back soon", {})] * 4]
    with pytest.raises(crucible.InputError, match="5 replays in a row"):
        scrape(count_per_bin=10)
    for _ in range(3):
        found = scrape(count_per_bin=10, max_pages=1)
    assert not found.notes


def test_it_is_paced_and_waits_as_long_as_it_is_told(scrape, site, waits):
    site.troubles += [(429, "", {"Retry-After": "7"}), (503, "", {})]
    assert not scrape(count_per_bin=1, delay=2).notes
    assert {7, 8} <= set(waits)
    assert sum(1 < wait <= 2 for wait in waits) == len(site.requests) - 1


@pytest.mark.parametrize(
    ("troubles", "words"),
    [
        ([(500, "", {})] * 4, "status 500. What was fetched is kept"),
        ([(403, "", {})], "status 403"),
        ([(429, "", {"Retry-After": "86400"})], "status 429"),
        ([(200, ']{"actionerror": "No such thing"}', {})], "refused the search: No such thing"),
        ([(200, "<html>", {})], "no list of replays"),
    ],
)
def test_a_site_that_will_not_answer_gives_an_error(scrape, site, troubles, words):
    site.troubles += troubles
    with pytest.raises(crucible.InputError, match=words):
        scrape()


def test_an_id_from_the_site_cannot_name_another_file(scrape, site, tmp_path):
    rows = [{"id": "../escaped-1", "uploadtime": 5, "rating": 1900}, site.rows[1]]
    site.troubles.append((200, json.dumps(rows), {}))
    assert scrape().counts["1800+"] == 1
    assert [path.name for path in tmp_path.iterdir()] == [FORMAT]


def test_an_unknown_format_suggests_real_ones(command, site, tmp_path):
    done = command("bench", "scrape", "--format=gen9vgc2025", "--base-url", site.url, "--delay=0")
    assert done.status == 2
    assert f"Try one such as {FORMAT}" in done.err
    assert not (tmp_path / "data" / "replays" / "gen9vgc2025").exists()


def test_the_command_says_which_bin_is_short(command, site):
    options = ["--count-per-bin", 11, "--base-url", site.url, "--delay", 0]
    done = command("bench", "scrape", "--format", "[Gen 9] VGC 2025 Reg I", *options)
    assert done.status == 0
    assert "The bin 1800+ has 10 of 11 replays" in done.out


@pytest.mark.parametrize(
    "options",
    [{"bins": "high"}, {"bins": []}, {"min_rating": 17}, {"count_per_bin": 0}, {"delay": -1}],
)
def test_an_option_that_cannot_work_is_refused_before_any_request(scrape, site, options):
    with pytest.raises(crucible.UsageError):
        scrape(**options)
    assert site.requests == []


def test_a_game_of_a_best_of_three_is_rated_by_its_log_where_the_list_has_no_rating(
    waits, tmp_path
):
    format = f"{FORMAT}bo3"
    with ReplaySite([None, None, None, 1820], format) as site:
        for number, rating in ((2, 1200), (1, "")):
            site.logs[f"{format}-{number}"] = doubles([*GUARD, BLAST], rating=rating)
        for _ in range(2):
            found = bench.scrape(format, out=tmp_path, base_url=site.url, delay=0)
            assert found.counts == {"1700-1799": 1, "1800+": 1}
        assert len(site.fetched) == 4
    assert json.loads((found.folder / f"{format}-3.json").read_bytes())["rating"] == 1750
