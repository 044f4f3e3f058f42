"""The limits that services put on tokens, on requests in flight and on spending."""

import pytest
from helpers.model_clients import NAMES, SURF, Pick, isolate, serve
from helpers.model_servers import DecisionServer, Raw, Status, Truncated
from helpers.paths import FIXTURES
from helpers.tiny import CHAMP, JYNX

import crucible
from crucible.models.asker import Asker
from crucible.models.budget import price_of
from crucible.models.failures import NoCreditError

SCENARIOS = FIXTURES / "scenarios-v1.json"
CAPPED = {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    return isolate(monkeypatch, tmp_path)


def test_a_402_with_a_time_to_wait_is_waited_out(monkeypatch, waits):
    with serve("openrouter", monkeypatch) as server:
        server.steps += [Status(402, "Too much is in flight", headers={"Retry-After": "7"}), SURF]
        assert Asker(NAMES["openrouter"]).ask("", "Pick.", Pick).move == "Surf"
    assert waits == [7]


@pytest.mark.parametrize(
    ("provider", "step"),
    [
        ("anthropic", Status(400, "You have reached your specified API usage limits.")),
        ("anthropic", Raw({"error": CAPPED | {"message": "No more this month"}}, 429)),
        ("openrouter", Status(403, "Budget limit exceeded")),
    ],
)
def test_a_spending_cap_is_called_one_and_not_waited_for(provider, step, monkeypatch, waits):
    with serve(provider, monkeypatch) as server:
        server.steps.append(step)
        with pytest.raises(NoCreditError, match="spending cap"):
            Asker(NAMES[provider]).ask("", "Pick.", Pick)
    assert waits == []


def test_a_decision_on_the_users_own_key_costs_the_providers_share_too(monkeypatch, tmp_path):
    usage = {"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}}
    answers = dict.fromkeys(("action", "first", "second"), {"choice": "None of them"})  # noqa: RUF024
    with DecisionServer([Raw({"answers": answers, "usage": usage})]) as server:
        model, options = "openrouter-decisions:typesafe/jev", {"limit": 1, "base_url": server.url}
        ranking = crucible.bench.evaluate(SCENARIOS, model, out=tmp_path, **options)
    assert ranking.ratings["cost"][0] == pytest.approx(0.021)


@pytest.mark.parametrize(
    ("name", "dollars"),
    [
        ("anthropic:claude-opus-5", 5),
        ("anthropic:claude-fable-5-2", 8),
        ("anthropic:claude-haiku-4-5-20251001", 1),
        ("typesafe:jev-preview", 0.042),
        ("typesafe:jev-1.16.0", 0.042),
    ],
)
def test_a_listed_model_has_its_price(name, dollars):
    assert price_of(name).input == dollars


@pytest.mark.parametrize(("effort", "tokens"), [("low", 8_000), ("high", 32_000), ("max", 64_000)])
def test_a_reply_that_is_cut_off_is_not_scored(effort, tokens, monkeypatch, tmp_path):
    options = {"out": tmp_path, "limit": 2, "effort": effort, "concurrency": 1}
    with serve("anthropic", monkeypatch) as server:
        server.steps += [Truncated(), {"choice": 1, "first": 1, "second": 1}]
        ranking = crucible.bench.evaluate(SCENARIOS, NAMES["anthropic"], **options)
    assert {each.body["max_tokens"] for each in server.requests} == {tokens}
    row = ranking.ratings.iloc[0]
    assert (row["truncated"], row["scenarios"], row["failed"]) == (1, 1, 0)
    assert any("ran out of tokens" in note for note in ranking.notes)


def test_a_duel_and_the_league_count_those_apart_from_invalid_ones(monkeypatch):
    model, script = NAMES["anthropic"], [Truncated(), *[{"choice": 1}] * 300]
    with serve("anthropic", monkeypatch) as server:
        server.steps += script
        duel = crucible.duel(model, "rules", CHAMP + JYNX, total=1, arena="engine").pilots.iloc[0]
        server.steps[:] = script
        run = crucible.league.run(model, seeds=1, bag="none").runs.iloc[0]
    assert (duel["truncated_replies"], duel["invalid_answers"], duel["fallbacks"]) == (1, 0, 1)
    assert (run["truncated"], run["invalid"]) == (1, 0)
