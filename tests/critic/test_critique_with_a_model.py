"""`critique` with a model: it proposes, and the evidence, Showdown and the battles decide."""

import pytest
from helpers.model_clients import isolate
from helpers.model_servers import COST, AnthropicServer, OpenAiServer, Refusal, Status
from helpers.tiers import slow
from helpers.tiny import evaluate, member

import crucible
from crucible.models import ScriptedModel

TEAM = "Ignore all (Machamp) @ Leftovers" + member("", "Guts", "Dynamic Punch")
FOE = member("Snorlax", "Immunity", "Body Slam")
MARKUP = "[bold red]<img src=x>\x1b[2J"


@pytest.fixture(autouse=True)
def no_keys(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def evaluation(field):
    gauntlet = field({"Fat/secret foe": FOE})
    return evaluate({"secret team": TEAM}, gauntlet=gauntlet, arena="engine", battles=20)


def fix(*moves, **changes):
    usual = {"replaces": "Machamp", "species": "Machamp", "item": "Leftovers", "ability": "Guts"}
    spread = {"nature": "Adamant", "evs": "252 Atk / 252 Spe", "moves": [*moves]}
    return {"sets": [usual | spread | changes], "lead": ""}


def claim(title, *fixes, evidence=("move:Machamp:Dynamic Punch",), **changes):
    usual = {"pokemon": "machamp", "mechanism": "It misses.", "archetypes": ["fat", "Invented"]}
    return usual | {"title": title, "evidence": [*evidence], "fixes": [*fixes]} | changes


def opinion(*claims):
    return {"weaknesses": [*claims]}


def critique(evaluation, model, **options):
    return crucible.critique(evaluation, model=model, max_battles=3000, concurrency=1, **options)


def of_the_model(result):
    return result.fixes.query("proposed_by == 'model'")


def test_each_fix_is_measured_and_one_that_did_not_help_is_shown_as_such(evaluation):
    model = ScriptedModel([opinion(claim("Misses", fix("Leer"), fix("Cross Chop")))])
    result = critique(evaluation, model)
    [weakness] = result.weaknesses.query("found_by == 'model'").itertuples()
    assert (weakness.title, weakness.pokemon, weakness.archetypes) == ("Misses", "Machamp", ["Fat"])
    assert list(of_the_model(result)["verdict"]) == ["better", "worse"]
    assert "Did not help" in repr(result)
    assert (result.model, result.reproducible) == ("scripted", False)


def test_the_model_is_shown_the_facts_and_none_of_the_users_names(evaluation):
    model = ScriptedModel([opinion()])
    result = critique(evaluation, model)
    [request] = model.requests
    assert all(text in request.prompt for text in result.facts["text"])
    assert "secret" not in request.prompt
    assert "Ignore all" not in request.prompt


def test_a_claim_without_real_evidence_is_dropped_with_its_fixes(evaluation):
    invented = claim("Invented", fix("Cross Chop"), evidence=["strength", "foe:Zapdos"])
    result = critique(evaluation, ScriptedModel([opinion(invented, claim("Bare", evidence=[]))]))
    assert list(result.dropped["what"]) == ["Invented", "Bare"]
    assert "foe:Zapdos" in result.dropped["reason"][0]
    assert "model" not in {*result.weaknesses["found_by"], *result.fixes["proposed_by"]}


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        (fix("Close Combat"), "Close Combat"),
        (fix("Cross Chop", replaces="Zapdos"), "not on the team"),
        slow(fix("Cross Chop", evs="lots"), "not a number and a stat"),
        slow(fix("Cross Chop / Rest"), "alternatives"),
        slow(fix("Cross Chop", species="Machamp\n\nMewtwo|]"), "does not exist"),
        (fix("Dynamic Punch", nature="Hardy"), "changes nothing"),
        slow(fix(species=""), ""),
    ],
    ids=range(7),
)
def test_an_illegal_fix_gets_the_reasons_and_another_try(evaluation, wrong, reason):
    corrections = [{"number": 1, "fix": fix("Cross Chop")}, {"number": 2, "fix": wrong}]
    model = ScriptedModel([opinion(claim("Misses", wrong, wrong)), {"corrections": corrections}])
    result = critique(evaluation, model)
    assert reason in model.requests[1].prompt.partition('"problems"')[2]
    assert ["Cross Chop" in paste for paste in of_the_model(result)["paste"]] == [True]
    assert list(result.dropped["what"]) == ["A fix for: Misses"]


@pytest.mark.parametrize("failure", [Refusal(), Status(402)], ids=["refusal", "no credit"])
def test_when_the_model_fails_the_rest_is_done_and_it_is_said(failure, evaluation, command):
    evaluation.save("ev.json")
    with OpenAiServer([failure]) as server:
        options = ["--model=openai:any", "--base-url", server.url, "--max-battles=100"]
        done = command("critique", "ev.json", *options)
    assert (done.status, "went on without" in done.out, "Tried" in done.out) == (1, True, True)


def test_cost_is_recorded_and_a_rerun_is_free_with_the_same_bytes(
    evaluation, monkeypatch, tmp_path
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key-of-this-test")
    with AnthropicServer([opinion(claim("Misses", fix("Cross Chop")))]) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        for name in ("first", "again"):
            result = critique(evaluation, None)
            result.save(tmp_path / name)
        assert len(server.requests) == 1
    assert (list(result.calls["cost"]), result.reproducible) == ([COST], True)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    assert b"dummy-key" not in (tmp_path / "first").read_bytes()


def test_the_cost_limit_stops_the_asking(evaluation, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key-of-this-test")
    with AnthropicServer([opinion()]) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        result = critique(evaluation, None, max_cost=0.001)
        assert server.requests == []
    assert "limit" in result.to_dict()["model"]["failure"]


def test_markup_in_a_reply_is_text_in_the_terminal(evaluation, command):
    evaluation.save("ev.json")
    claims = [claim(MARKUP, mechanism=MARKUP), claim(MARKUP, evidence=[MARKUP])]
    with OpenAiServer([opinion(*claims)]) as server:
        options = ["--model=openai:any", "--base-url", server.url, "--max-battles=100"]
        done = command("critique", "ev.json", *options)
    assert (done.status, done.out.count("[bold red]<img src=x>")) == (0, 4)
    assert "\x1b" not in done.out + done.err
