"""Battle logs, as the page retells them."""

import html
import re

import pytest
from helpers.bouts import generated_pairs
from helpers.samples import page_of, sample

from crucible.arena.bout import Bout

LEADS = "|switch|p1a: Zapdos|Zapdos|322/322\n|switch|p2a: Egg|Blissey, F|600/600\n|turn|1\n"


@pytest.fixture
def retold(tmp_path):
    """The kind and the words of each passage."""

    def retell(log, side=1):
        fields = sample("alone")
        telling = fields["evidence"][0]["telling"]
        telling[:] = [telling[0] | {"log": log, "side": side}]
        page = page_of(fields, tmp_path).read_text("utf-8")
        passages = re.findall(r'<p class="(\w+)"><span>(.*?)</span>(.*?)</p>', page)
        return [(kind, html.unescape(first + rest).strip()) for kind, first, rest in passages]

    return retell


def test_a_battle_is_told_in_percentages_from_the_teams_side(retold):
    log = LEADS + (
        "|move|p1a: Zapdos|Drill Peck|p2a: Egg\n|-crit|p2a: Egg\n|-damage|p2a: Egg|300/600\n"
        "|move|p2a: Egg|Toxic|p1a: Zapdos\n|-status|p1a: Zapdos|tox\n|\n"
        "|-weather|Sandstorm|[upkeep]\n|-heal|p2a: Egg|336/600|[from] item: Leftovers\n"
        "|-damage|p1a: Zapdos|1/322 tox|[from] psn\n|upkeep\n|turn|2\n"
        "|cant|p2a: Egg|par\n|\n|-damage|p1a: Zapdos|0 fnt|[from] psn\n|faint|p1a: Zapdos\n|win|p2"
    )
    assert [words for _, words in retold(log, side=2)] == [
        "The foe's Zapdos came in at 100%.",
        "Egg (Blissey) came in at 100%.",
        "The foe's Zapdos used Drill Peck. A critical hit. Egg lost 50%, leaving 50%.",
        "Egg used Toxic. The foe's Zapdos was badly poisoned.",
        "The foe's Zapdos lost 99% to poison, leaving 1%.",
        "Egg was fully paralysed.",
        "The foe's Zapdos lost 1% to poison, leaving 0%.",
        "The foe's Zapdos fainted.",
        "tss won.",
    ]


def test_a_line_that_is_unknown_or_malformed_is_shown_as_it_is(retold):
    lines = ["|-terastallize|p1a: Zapdos|Ice", "|move", "|move|nobody|Surf", "|turn|soon", "words"]
    lines += [
        "|-damage|p1a: Zapdos|1/0",
        "|-boost|p1a: Zapdos|atk|lots",
        "|faint",
        "|win|who",
        "||",
    ]
    assert retold(LEADS + "\n".join(lines))[2:] == [("unread", line) for line in lines]


def test_an_endless_log_is_cut(retold):
    assert "in the result file" in retold(LEADS + "|upkeep\n" * 30_000)[-1][1]


def test_every_line_of_random_battles_with_any_move_ability_and_item_is_understood(retold):
    logs = []
    for dice, teams in enumerate(generated_pairs("report", 25)):
        bout = Bout(*teams, 30)
        bout.keeps_log = True
        bout.begin(dice, dice + 1, dice + 2, True)
        bout.finish()
        logs.append(bout.log())
    passages = retold("\n".join(logs))
    assert len(passages) > 1000
    assert not [words for kind, words in passages if kind == "unread" or "|" in words]
