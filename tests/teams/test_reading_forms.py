"""Showdown's newer export and its share links, and the line that each refusal points to."""

import json

import pytest
from helpers.tiny import KARP, MOLE, member
from helpers.web_site import Site

import crucible
from crucible import teams
from crucible.teams import sources

CLEAN = """Puddle (Swampert) (F) @ Leftovers
Ability: Torrent
EVs: 252 HP / 252 Atk / 4 Def
Adamant Nature
- Earthquake
- Hidden Power Bug
"""
NEWER = """Puddle (Swampert) (F)
[Torrent] @ Leftovers
- Earthquake
- Hidden Power [Bug]
-
-
EVs: 252 HP / 252+ Atk / 4 Def / - SpA (Adamant)
""".replace("-\n", "- \n")


@pytest.mark.parametrize(
    "paste",
    [
        NEWER,
        NEWER.replace(" (Adamant)", ""),
        NEWER.replace("- SpA", "\N{EN DASH} SpA"),
        NEWER.replace("\n[Torrent]", " [Torrent]"),
        CLEAN + "-\n- \n",
        CLEAN.replace("Puddle (Swampert) (F)", "Swampert (F) (Puddle)"),
    ],
)
def test_another_form_is_the_same_team_with_nothing_to_say(paste):
    assert teams.read(paste) == teams.read(CLEAN)


def test_what_is_unset_stays_unset():
    newer = "Zapdos (N)\n[(select ability)] @ (no item)\n- Thunderbolt\n"
    assert teams.read(newer) == teams.read("Zapdos\n- Thunderbolt\n")


@pytest.mark.parametrize(
    ("paste", "said"),
    [
        (KARP + MOLE.replace("Earthquake", "Surf"), 'See line 11, "- Surf".'),
        (KARP + MOLE.replace("Earthquake", "Earthqake"), 'Earthquake? See line 11, "- Earthqake".'),
        (KARP + MOLE.replace("252 Atk", "252 HP / 252 Atk"), 'See line 9, "EVs: 252 HP /'),
        (KARP + member("Mewtwo", "Pressure", "Psychic"), 'See line 7, "Mewtwo".'),
        (MOLE.replace("Dugtrio", "Dugtrio (Puddle)"), "as in Puddle (Dugtrio). See line 1,"),
        (f"\n=== [gen9ou] Later ===\n{MOLE}", 'See line 2, "=== [gen9ou] Later ===".'),
        (MOLE.replace("Dugtrio", "E (Dugtrio)") + KARP.replace("karp", "krap"), "See line 7,"),
        (MOLE * 7, 'See line 37, "Dugtrio".'),
        ("\nMewtwo|||pressure|psychic|Hardy|252,,,,,|||||", "See line 2,"),
    ],
)
def test_a_refusal_shows_its_line(paste, said, server):
    [refusal] = teams.check(teams.read(paste), server, "gen3ou").refusals
    assert said in refusal.problems[0]


@pytest.mark.parametrize(
    ("link", "query"),
    [
        ("https://psim.us/t/12", "teamid=12"),
        ("psim.us/t/12-sesame", "teamid=12&password=sesame"),
        ("https://teams.pokemonshowdown.com/view/12", "teamid=12"),
    ],
)
def test_a_share_link_is_read(link, query, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    [mole] = crucible.read_teams(MOLE)
    with Site() as site:
        answer = json.dumps({"team": mole.packed, "title": "Dig", "format": "gen3ou"})
        site.pages[f"/api/getteam?{query}&full=1"] = f"]{answer}".encode()
        monkeypatch.setattr(sources, "SHOWDOWN_SITE", site.url)
        [shared] = crucible.read_teams(link)
    assert (shared.name, shared.digest) == ("Dig", mole.digest)


def test_a_move_of_a_later_generation_is_refused_before_any_battle():
    bot, later = "RandomPlayer", member("Skarmory", "Keen Eye", "Stealth Rock")
    with pytest.raises(crucible.InputError, match=r"Stealth Rock is not a move of Gen 3.*line 5"):
        crucible.duel(bot, bot, later, format="gen3customgame", total=2, concurrency=1)


def test_too_many_battles_are_refused_before_any_team_is_ruled_on(monkeypatch):
    monkeypatch.setattr(teams, "check", lambda *_: pytest.fail("It asked Showdown."))
    with pytest.raises(crucible.UsageError, match="3,200,000 battles"):
        crucible.evaluate([MOLE] * 2000, arena="engine", concurrency=1)
