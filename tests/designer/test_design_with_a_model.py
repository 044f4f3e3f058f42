"""`design` with a model, over loopback: its proposals race with the rest, and it may fail."""

import pytest
from helpers.model_clients import isolate
from helpers.model_servers import OpenAiServer, Status
from helpers.paths import EXAMPLES
from helpers.tiny import CHAMP, JYNX, backup, write

import crucible

pytestmark = pytest.mark.usefixtures("compiled", "short_finish")

OFFENCE = (EXAMPLES / "offence.txt").read_text(encoding="utf-8")
SPECIES = [each.species for each in crucible.read_teams(OFFENCE)[0].members]
NAMES = {
    "teams": [{"number": 1, "archetype": "[red]Steel\x1b[2J rush"}, {"number": 9, "archetype": "x"}]
}


@pytest.fixture
def design(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)
    gauntlet = write(tmp_path / "field.txt", backup({"champ": CHAMP}))
    holdout = write(tmp_path / "held.txt", backup({"jynx": JYNX}))

    def run(script, **options):
        """Only Metagross can change, so the leader always has one."""
        keep = [f"{name}:set" for name in SPECIES if name != "Metagross"] + ["Metagross"]
        fixed = {"gauntlet": gauntlet, "holdout": holdout, "keep": keep, "ban": "Blissey"}
        sizes = {
            "population": 2,
            "generations": 2,
            "battles": 6,
            "sparring": 2,
            "concurrency": 1,
            "pilot": "rules",
        }
        with OpenAiServer(script) as server:
            model = {"model": "openai:any", "base_url": server.url}
            return crucible.design(OFFENCE, **fixed | sizes | model | options), server.requests

    return run


def variant(*moves, **changes):
    names = {"replaces": "Metagross", "species": "Metagross", "ability": "Clear Body"}
    training = {
        "item": "Shell Bell",
        "nature": "Jolly",
        "evs": "252 Atk / 252 Spe",
        "moves": [*moves],
    }
    return {"reason": "Because", "change": {"sets": [names | training | changes], "lead": ""}}


def row_of(result):
    return result.proposers.set_index("proposer").loc["model"]


def test_it_proposes_from_the_critics_findings_and_names_the_archetypes(design):
    banned = variant("Toxic", species="Blissey", ability="Natural Cure")
    proposals = [variant("Meteor Mash"), variant("Surf"), variant("Rest", evs="many"), banned]
    result, requests = design([{"variants": proposals}, {"variants": []}, NAMES])
    assert list(row_of(result)[["unusable", "tried"]]) == [3, 1]
    assert all(text in requests[0].prompt for text in ('"weaknesses"', "health bars", '"Blissey"'))
    named = result.teams.query("archetype != style")
    assert list(named["archetype"]) == ["[red]Steel rush"]
    assert len(result.calls) == 3


def test_a_malformed_reply_is_counted_and_the_model_is_asked_again(design):
    result, _ = design(["prose", "more prose", {"variants": [variant("Meteor Mash")]}, NAMES])
    assert list(row_of(result)[["unusable", "tried"]]) == [1, 1]
    assert result.to_dict()["model"]["failure"] is None


def test_if_the_model_fails_midway_the_run_goes_on_and_says_so(design):
    result, requests = design([{"variants": [variant("Meteor Mash")]}, Status(402)], generations=4)
    assert (len(requests), len(result.generations), row_of(result)["tried"]) == (2, 5, 1)
    assert "went on without the model" in result.notes[-1]
    assert result.teams["strength"].notna().all()
