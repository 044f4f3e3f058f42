"""What every built-in client does, through its real SDK, against a loopback server."""

import asyncio
import json
import logging
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers.model_clients import KEY, KEY_VARIABLES, NAMES, SURF, Pick, isolate, serve, spent
from helpers.model_servers import (
    BUILD,
    COST,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    ErrorIn200,
    HangUp,
    Raw,
    Refusal,
    Silence,
    Status,
    Truncated,
)

from crucible.models import failures
from crucible.models.asker import Asker
from crucible.models.calls import RETRY_WAITS, total_cost


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    return isolate(monkeypatch, tmp_path)


@pytest.fixture(params=NAMES)
def provider(request):
    return request.param


@pytest.fixture
def service(provider, monkeypatch, waits):
    with serve(provider, monkeypatch) as server:
        yield server


@pytest.fixture
def asker(provider, service):
    return Asker(NAMES[provider])


def ask(asker, prompt="Which move?"):
    return asker.ask("You coach.", prompt, Pick, max_tokens=500)


def test_a_reply_is_parsed_and_counted(provider, service, asker):
    service.script(SURF)
    assert ask(asker, "Which move, Pokémon?") == Pick(move="Surf")
    [call] = asker.calls
    assert (call.model, call.build, call.outcome) == (NAMES[provider], BUILD, "ok")
    assert (call.input_tokens, call.output_tokens) == (INPUT_TOKENS, OUTPUT_TOKENS)
    assert call.cost == spent(asker) == COST
    [sent] = service.requests
    assert sent.prompt == "Which move, Pokémon?"
    assert sent.instructions.startswith("You coach.")
    assert sent.body["model"] == NAMES[provider].partition(":")[2]
    assert 500 in sent.body.values()
    assert KEY in str(sent.headers)


def test_it_works_inside_a_running_event_loop(service, asker):
    async def cell():
        return ask(asker)

    service.script(SURF)
    assert asyncio.run(cell()).move == "Surf"


def test_threads_each_get_their_own_answer(service, asker):
    moves = ["Surf", "Ice Beam"] * 2
    service.script(*[lambda body: {"move": body["messages"][-1]["content"][1:]}] * 4)
    with ThreadPoolExecutor(4) as pool:
        picks = pool.map(lambda number: ask(asker, f"{number}{moves[number]}"), range(4))
    assert [pick.move for pick in picks] == moves
    assert spent(asker) == 4 * COST


def test_a_rerun_is_free_needs_no_key_and_records_the_same(provider, service, asker, monkeypatch):
    service.script("Surf, I think.", SURF)
    first = ask(asker)
    monkeypatch.delenv(KEY_VARIABLES[provider])
    rerun = Asker(NAMES[provider], max_cost=0)
    assert ask(rerun) == first
    assert [call.outcome for call in rerun.calls] == ["invalid", "ok"]
    assert all(call.cached for call in rerun.calls)
    assert (spent(rerun), total_cost(rerun.calls)) == (0, total_cost(asker.calls))
    assert stored(rerun) == stored(asker)
    assert asker.reproducible
    assert rerun.reproducible


def stored(asker):
    return json.dumps([call.record() for call in asker.calls])


@pytest.mark.parametrize(
    ("steps", "error", "outcome"),
    [
        ([Refusal()], failures.RefusedError, "refused"),
        ([Truncated('{"move": "Surf"}')], failures.TruncatedError, "truncated"),
        (["", {"move": "Splash"}], failures.InvalidReplyError, "invalid"),
    ],
)
def test_a_billed_failure_is_counted_and_not_cached(service, asker, steps, error, outcome):
    service.script(*steps, SURF)
    with pytest.raises(error, match=asker.model.name):
        ask(asker)
    assert [call.outcome for call in asker.calls] == [outcome] * len(steps)
    assert spent(asker) == COST * len(steps)
    assert not asker.reproducible
    assert ask(asker).move == "Surf"


@pytest.mark.parametrize(
    ("step", "error"),
    [
        (Status(401), failures.BadKeyError),
        (Status(402), failures.NoCreditError),
        (Status(400, "Your credit balance is too low"), failures.NoCreditError),
        (Status(404, "No such model"), failures.ServiceError),
    ],
)
def test_what_waiting_cannot_mend_is_not_retried(service, asker, step, error):
    service.script(step)
    with pytest.raises(error, match=step.message):
        ask(asker)
    assert len(service.requests) == 1
    assert [(call.outcome, call.cost) for call in asker.calls] == [("failed", 0)]


@pytest.mark.parametrize(
    ("step", "error"),
    [
        (Status(429), failures.RateLimitError),
        (Status(529), failures.ServiceError),
        (ErrorIn200(), failures.ServiceError),
    ],
)
def test_retries_are_bounded(provider, service, asker, waits, step, error):
    service.script(*[step] * 9)
    with pytest.raises(error, match=step.message):
        ask(asker)
    # The Claude Code program does its own retrying.
    assert waits == ([] if provider == "claude-code" else list(RETRY_WAITS))
    assert len(service.requests) == len(waits) + 1


def test_a_long_retry_after_is_not_waited_for(service, asker, waits):
    service.script(Status(429, headers={"Retry-After": "86400"}), SURF)
    with pytest.raises(failures.RateLimitError):
        ask(asker)
    assert waits == []


def test_silence_times_out_at_an_unknown_cost(provider, service, monkeypatch):
    monkeypatch.setenv("CRUCIBLE_MODEL_TIMEOUT", "0.2")
    service.script(Silence(1.5))
    asker = Asker(NAMES[provider])
    with pytest.raises(failures.UnreachableError, match="CRUCIBLE_MODEL_TIMEOUT"):
        ask(asker)
    assert spent(asker) is None


def test_a_lost_connection_is_an_error(provider, service, asker):
    service.script(*[HangUp()] * 9)
    with pytest.raises(
        failures.ServiceError if provider == "claude-code" else failures.UnreachableError
    ):
        ask(asker)


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", [], {}])
def test_a_200_that_is_no_reply_is_an_error(service, asker, body):
    service.script(Raw(body))
    with pytest.raises(failures.ServiceError):
        ask(asker)


def test_with_no_key_nothing_is_sent(provider, service, asker, monkeypatch):
    monkeypatch.delenv(KEY_VARIABLES[provider])
    with pytest.raises(failures.NoKeyError, match=KEY_VARIABLES[provider]):
        ask(asker)
    assert service.requests == []
    assert spent(asker) == 0


def test_the_cost_limit_stops_a_run(provider, service):
    service.script(*[SURF] * 9)
    asker = Asker(NAMES[provider], max_cost=0.01)
    with pytest.raises(failures.CostLimitError, match="Raise the limit"):
        [ask(asker, str(number)) for number in range(9)]
    priced = provider in ("anthropic", "openai")
    assert len(service.requests) == (2 if priced else 4)


def test_an_echoed_key_reaches_no_message_log_or_file(service, asker, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    echo = f"\x1b[2JWrong key {KEY}\n" + "and so on " * 500
    service.script(Status(401, echo), Refusal(echo), f'{KEY} {{"move": "Surf"}}')
    for _ in range(2):
        with pytest.raises(failures.CallError, match=r"Wrong key \[key\]") as caught:
            ask(asker)
        assert str(caught.value).isprintable()
        assert len(str(caught.value)) < 500
        assert KEY not in "".join(traceback.format_exception(caught.value))
        assert caught.value.__context__ is None
    ask(asker)
    [entry] = (tmp_path / "cache").rglob("*.json")
    assert KEY not in f"{entry.read_text()} {caplog.text} {vars(asker)} {vars(asker.model)}"
