"""Saved replays: a page for each battle, which holds its log as Showdown's downloads do."""

import re
from html.parser import HTMLParser

from helpers import bots
from helpers.tiny import CHAMP, KARP, MAGNET, MOLE, duel, round_robin

from crucible.results.battles import save_replay


class Page(HTMLParser):
    """A replay, as the viewer finds it: the log is a script of a certain class."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.log = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.tags and self.tags[-1][1].get("class") == "battle-log-data":
            self.log += filter(None, data.replace("\\/", "/").splitlines())

    def said(self, kind):
        return [line.split("|")[2:] for line in self.log if line.startswith(f"|{kind}|")]

    def players(self):
        return {side: name for side, name, *_ in self.said("player") if name}


def pages(folder):
    return [Page(path) for path in sorted(folder.iterdir())]


def test_each_battle_has_a_page_that_agrees_with_its_row(arena, tmp_path):
    teams, folder = {"Champ": CHAMP, "Magnet": MAGNET}, tmp_path / "new" / "replays"
    result = round_robin(teams, battles=11, replays=folder, arena=arena)
    for page, row in zip(pages(folder), result.battles.itertuples(), strict=True):
        assert page.players() == {f"p{row.side}": row.team, f"p{3 - row.side}": row.opponent}
        assert page.said("win") == [[row.team if row.score else row.opponent]]
        assert page.said("turn")[-1] == [str(row.turns)]
        assert page.said("tier") == [["[Gen 3] OU"]]
        assert not [tag for tag, attributes in page.tags if "src" in attributes]
        assert not re.search(r"crucible\d+seat|\|request\|", "".join(page.log))
    assert result == round_robin(teams, battles=11, arena=arena)


def test_a_battle_of_another_generation_is_left_to_showdowns_viewer(tmp_path):
    save_replay(tmp_path / "a.html", "|gametype|singles\n|gen|9\n|win|p1", ("A", "B"))
    page = Page(tmp_path / "a.html")
    assert page.tags[-1][1]["src"].endswith("/replay-embed.js")
    assert page.said("win") == [["A"]]


def test_a_duels_replay_names_the_pilots_and_a_forfeit_has_one(tmp_path):
    duel(bots.Raiser, teams={"Mole": MOLE}, total=1, replays=tmp_path / "replays")
    (page,) = pages(tmp_path / "replays")
    assert page.players() == {"p1": "Raiser with Mole", "p2": "rules with Mole"}
    assert page.said("win") == [["rules with Mole"]]


def test_the_sides_of_a_mirror_can_be_told_apart(arena, tmp_path):
    duel("rules", total=1, replays=tmp_path / "replays", arena=arena)
    assert len(set(pages(tmp_path / "replays")[0].players().values())) == 2


def test_names_stay_text_and_stay_in_the_folder(arena, tmp_path):
    nicknamed = KARP.replace("Magikarp", "<img src=x> (Magikarp)")
    teams = {"</script></title><img src=x>": MOLE, "../../up|win|me": nicknamed}
    round_robin(teams, battles=1, replays=tmp_path / "a" / "b" / "replays", arena=arena)
    (path,) = tmp_path.rglob("*.html")
    page = Page(path)
    assert path.parent.name == "replays"
    assert "img" not in [tag for tag, _ in page.tags]
    assert len(page.players()) == 2
    ((winner,),) = page.said("win")
    assert "script" in winner
