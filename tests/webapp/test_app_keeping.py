"""The app loses nothing that it was given, and does not pretend that a failed write worked."""

import contextlib
import errno
import html
import io
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from helpers.games import showing
from helpers.processes import wait_until
from helpers.tiny import CHAMP, JYNX, KARP, MAGNET, MOLE, backup, member, write

import crucible
from crucible.webapp.pages import site_for
from crucible.webapp.pages.common import State

SLIDE = MOLE.replace("Earthquake", "Rock Slide")
BANDED = MOLE.replace("Dugtrio", "Dugtrio @ Choice Band")
BANDED_SLIDE = BANDED.replace("Earthquake", "Rock Slide")
PASSWORD = "s3cretpw"
# For each: the Team that a critique was of, its fix, an edit since, and the two together.
FIXES = {
    "another-member": (MOLE + CHAMP, SLIDE + CHAMP, MOLE + JYNX, SLIDE + JYNX),
    "same-member": (MOLE, SLIDE, BANDED, BANDED_SLIDE),
    "new-lead": (MOLE + CHAMP, CHAMP + MOLE, SLIDE + CHAMP, CHAMP + SLIDE),
    "reordered": (MOLE + CHAMP, JYNX + CHAMP, CHAMP + MOLE, CHAMP + JYNX),
    "added": (MOLE, MOLE + JYNX, MOLE + KARP, MOLE + KARP + JYNX),
    "same-move": (MOLE, SLIDE, MOLE.replace("Earthquake", "Dig"), None),
    "edited-member-dropped": (MOLE + CHAMP, MAGNET + CHAMP, SLIDE + CHAMP, None),
    "fixed-member-dropped": (MOLE + CHAMP, SLIDE + CHAMP, KARP + CHAMP, None),
    "five-moves": (
        member("Dugtrio", "Arena Trap", "Dig", "Slash", "Growl"),
        member("Dugtrio", "Arena Trap", "Dig", "Slash", "Growl", "Toxic"),
        member("Dugtrio", "Arena Trap", "Dig", "Slash", "Growl", "Rest"),
        None,
    ),
}


class Site:
    """The app's pages, with no browser and no socket."""

    def __init__(self, folder, state):
        self.folder, self.client = folder, site_for(state).test_client()

    def post(self, path, **form):
        return self.client.post(path, data=form, follow_redirects=True)

    def paste(self, text, name=""):
        return self.post("/", paste=text, name=name)

    def text(self, path):
        return self.client.get(path).text

    def teams(self):
        """By name, as they are listed: the pastes of each one's versions."""
        listed = re.findall(r'<a href="/teams/([^"]+)">([^<]+)</a>', self.text("/"))
        assert len({name for _, name in listed}) == len(listed)
        return {html.unescape(name): self._versions(id) for id, name in listed}

    def _versions(self, id):
        return [plain(path) for path in sorted((self.folder / "teams" / id).glob("*.txt"))]

    def ended(self, path):
        wait_until(lambda: "data-pending" not in self.text(path))
        return self.text(path)


def plain(paste):
    """What Showdown adds to a paste, such as a gender, is left out."""
    members = crucible.read_teams(paste)[0].members
    return [(each.species, each.item, each.moves) for each in members]


def kept(**teams):
    return {name: [*map(plain, versions)] for name, versions in teams.items()}


def earlier_run(folder, id, **fields):
    job = {"format_version": 1, "command": "review", "title": id, "status": "cancelled"} | fields
    write(folder / "runs" / id / "job.json", json.dumps(job))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    for id, (base, fix, _, _) in (FIXES | {"design": FIXES["same-member"]}).items():
        earlier_run(
            folder,
            id,
            command="design" if id == "design" else "critique",
            status="done",
            team="mine",
            version=1,
            pastes={"Mine": base},
            answer={"heading": "", "offers": [{"label": "Fix", "note": "", "paste": fix}]},
        )
    for id in ("retried", "unwanted"):
        earlier_run(folder, id)
    earlier_run(folder, "private", title=f"Review gen3ou-102-{PASSWORD}.json")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CRUCIBLE_DATA_DIR", str(folder))
        patch.setenv("POKE_CONCURRENCY", "1")
        with contextlib.closing(State(folder)) as state:
            yield Site(folder, state)


@pytest.fixture
def site(running):
    for name in ("teams", "deleted teams"):
        shutil.rmtree(running.folder / name, ignore_errors=True)
    return running


@contextlib.contextmanager
def failing(*calls):
    def fail(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    with pytest.MonkeyPatch.context() as patch:
        for call in calls:
            patch.setattr(os, call, fail)
        yield


def test_unnamed_teams_with_the_same_first_two_are_two_teams(site):
    first, second = MOLE + CHAMP + KARP, MOLE + CHAMP + JYNX
    for paste in (first, second, first, second):
        site.paste(paste)
    name = "Dugtrio and Machamp"
    assert site.teams() == kept(**{name: [first], f"{name} (2)": [second]})


def test_the_teambuilders_untitled_is_no_name(site):
    for paste in (MOLE, SLIDE, MOLE):
        site.paste(backup({"Untitled 1": paste}))
    assert site.teams() == kept(**{"Untitled 1": [MOLE], "Untitled 1 (2)": [SLIDE]})


@pytest.mark.parametrize("name", ["Sand", "S" * 90, "Sand…"], ids=["short", "long", "dots"])
def test_teams_of_one_name_in_different_folders_stay_apart(name, site):
    site.paste(backup({f"Ladder/{name}": MOLE}))
    site.paste(backup({f"Cup/{name}": BANDED}))
    site.paste(backup({f"Cup/{name}": BANDED_SLIDE, f"Ladder/{name}": MOLE}))
    assert sorted(site.teams().values()) == [[plain(MOLE)], [plain(BANDED), plain(BANDED_SLIDE)]]


def test_namesakes_in_one_backup_are_told_apart_in_any_order(site):
    site.paste(backup({"Sand": MOLE + KARP}) + backup({"Sand": CHAMP}))
    site.paste(backup({"Sand": CHAMP}) + backup({"Sand": SLIDE + KARP}))
    assert site.teams() == kept(**{"Sand": [MOLE + KARP, SLIDE + KARP], "Sand (2)": [CHAMP]})


def test_a_backup_that_is_sent_again_undoes_nothing(site):
    teams = {"Edited": MOLE, "Deleted": CHAMP, "Renamed": JYNX, "Changed": MAGNET}
    site.paste(backup(teams))
    site.post("/teams/edited", paste=SLIDE)
    site.post("/teams/deleted/delete")
    site.post("/teams/renamed", paste=JYNX, name="Kiss")
    page = site.paste(backup(teams | {"Changed": MAGNET + KARP, "New": KARP})).text
    assert site.teams() == kept(
        Edited=[MOLE, SLIDE], Kiss=[JYNX, JYNX], Changed=[MAGNET, MAGNET + KARP], New=[KARP]
    )
    said = ("New: 1 Team", "new version: 1 Team", "Here already: 2 Teams", "you deleted it")
    assert [words for words in said if words not in page] == []


def test_a_former_name_leads_to_its_team_only_with_most_of_its_pokemon(site):
    site.paste(MOLE + CHAMP, "Sand")
    site.post("/teams/sand", paste=MOLE + CHAMP, name="Old")
    for paste in (SLIDE + CHAMP, JYNX + CHAMP):
        site.paste(backup({"Sand": paste}))
    assert site.teams() == kept(Old=[*[MOLE + CHAMP] * 2, SLIDE + CHAMP], Sand=[JYNX + CHAMP])


def test_a_typed_name_makes_a_version_even_of_earlier_sets(site):
    for paste in (MOLE, SLIDE, MOLE):
        site.paste(paste, "Sand")
    assert site.teams() == kept(Sand=[MOLE, SLIDE, MOLE])


def test_a_team_that_is_brought_back_takes_no_name_that_is_in_use(site):
    site.paste(MOLE, "Sand")
    site.post("/teams/sand/delete")
    site.paste(CHAMP, "Sand")
    site.post("/teams/sand/restore")
    assert site.teams() == kept(**{"Sand": [CHAMP], "Sand (2)": [MOLE, MOLE]})


@pytest.mark.parametrize("name", ["Sand", " sand ", "**Sand**"])
def test_a_rename_cannot_take_a_name_that_is_in_use(name, site):
    site.paste(backup({"Sand": MOLE, "Punch": CHAMP}))
    reply = site.post("/teams/punch", paste=JYNX, name=name)
    assert site.teams() == kept(Sand=[MOLE], Punch=[CHAMP])
    assert (reply.status_code, "Another Team is called" in reply.text) == (422, True)
    assert "Blizzard" in reply.text


@pytest.mark.parametrize("id", [*FIXES, "design"])
def test_a_fix_or_a_design_never_undoes_an_edit(id, site):
    base, fix, edit, both = FIXES.get(id) or (*FIXES["same-member"][:3], None)
    site.paste(base, "Mine")
    site.post("/teams/mine", paste=edit)
    for _ in range(2):
        page = site.post(f"/runs/{id}/take/0").text
    if both:
        assert site.teams() == kept(Mine=[base, edit, both])
    else:
        assert site.teams() == kept(**{"Mine": [base, edit], "Mine (2)": [fix]})
        assert "This is a Team of its own" in page


def scouting(site, *names):
    """Each file is a different game."""
    logs = (showing("Raikou: Thunderbolt", day=day).encode() for day in range(len(names)))
    files = [(io.BytesIO(log), name) for log, name in zip(logs, names, strict=True)]
    return site.post("/prepare", player="Ash", files=files).request.path


def test_no_upload_is_lost_to_another_of_a_like_name(site):
    run = scouting(site, "2-game.log", "game.log", "GAME.log", "game (2).log", "雨.log", "砂.log")
    assert "Ash: 1 Team in 6 games" in site.ended(run)


def test_no_file_gets_a_name_that_windows_reserves(site):
    site.paste(backup({"Con": MOLE, "Aux": CHAMP, "COM1": JYNX}))
    site.ended(scouting(site, "NUL.log", "prn"))
    stems = {path.name.partition(".")[0] for path in site.folder.rglob("*")}
    assert stems & {"con", "aux", "com1", "nul", "prn"} == set()
    assert site.teams() == kept(Con=[MOLE], Aux=[CHAMP], COM1=[JYNX])


def test_a_private_replays_password_is_on_no_page_and_in_no_job(site):
    upload = io.BytesIO(b"No replay"), f"gen3ou-102-{PASSWORD}.json"
    run = site.post("/review", files=[upload]).request.path
    pages = [site.ended(run), site.text("/runs"), site.text("/runs/private")]
    folder = site.folder / run.lstrip("/")
    stored = [*map(str, folder.rglob("*")), (folder / "job.json").read_text("utf-8")]
    assert [each for each in pages + stored if PASSWORD in each] == []
    assert "Review gen3ou-102.json" in pages[0]


def test_a_retry_that_cannot_be_written_is_refused_and_can_be_tried_again(site):
    with failing("fsync"):
        assert site.post("/runs/retried/repeat").status_code == 422
    assert "It was cancelled" in site.text("/runs/retried")
    site.post("/runs/retried/repeat")
    assert "Check the path" in site.ended("/runs/retried")  # It ran, and has no replays.


def test_a_run_whose_end_cannot_be_written_says_so_and_can_be_tried_again(site, monkeypatch):
    replace = Path.replace

    def only_while_waiting(draft, target):
        if b'"waiting"' not in draft.read_bytes() and target.name == "job.json":
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", only_while_waiting)
        run = scouting(site, "game.log")
        assert "Make room" in site.ended(run)
    site.post(f"{run}/repeat")
    assert "Ash: 1 Team in 1 game" in site.ended(run)


def test_a_delete_that_fails_says_so_and_leaves_it_listed(site):
    site.paste(MOLE, "Sand")
    with failing("unlink", "rmdir", "rename"):
        replies = [site.post(f"/{path}/delete") for path in ("runs/unwanted", "teams/sand")]
    assert [(each.status_code, "Read-only" in each.text) for each in replies] == [(422, True)] * 2
    assert ("unwanted" in site.text("/runs"), [*site.teams()]) == (True, ["Sand"])
    assert "unwanted" not in site.post("/runs/unwanted/delete").text
    assert not (site.folder / "runs" / "unwanted").exists()


def test_a_move_that_cannot_be_saved_is_not_played(site):
    site.paste(KARP, "Fish")
    first = site.post("/play", team="fish/1", against="fish/1")
    game, position = first.request.path, re.search(r'"position" value="(.*?)"', first.text)[1]
    with failing("fsync"):
        assert site.post(game, option="Splash", position=position).status_code == 422
    assert re.search(r"<h1.*?Turn (\d)", site.text(game), re.S)[1] == "1"
    second = site.post(game, option="Splash", position=position)
    assert re.search(r"<h1.*?Turn (\d)", second.text, re.S)[1] == "2"
