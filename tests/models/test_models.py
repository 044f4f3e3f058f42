"""Names, a user's own models, parsing, the cache and the cost limit."""

import json
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import pytest
from helpers.model_clients import KEY, SURF, Pick, isolate, serve, spent, write_prices
from helpers.model_servers import COST, AnthropicServer
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

import crucible.models
from crucible import InputError, ModelError, UsageError
from crucible.models import Reply, ScriptedModel, failures
from crucible.models.asker import Asker
from crucible.models.parsing import MisfitError, parse
from crucible.models.redaction import excerpt
from crucible.models.registry import model_from


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    return isolate(monkeypatch, tmp_path)


@pytest.fixture
def service(monkeypatch, waits):
    with serve("anthropic", monkeypatch) as server:
        yield server


def ask(model, prompt="Which move?"):
    asker = model if isinstance(model, Asker) else Asker(model_from(model))
    return asker.ask("You coach.", prompt, Pick, max_tokens=500)


def test_the_public_surface():
    deciding = {"Decision", "Menu", "Option", "Slot"}
    asking = {"Reply", "Request", "ScriptedModel"}
    assert set(crucible.models.__all__) == asking | deciding


def test_no_sdk_is_imported_until_a_request_is_sent():
    code = (
        "import sys; from crucible.models.asker import Asker;"
        "[Asker(f'{at}:m') for at in ('anthropic', 'openai', 'openrouter', 'claude-code')];"
        "assert not {'anthropic', 'openai', 'claude_agent_sdk', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (None, "anthropic:claude-sonnet-5"),
        (" claude-opus-5-5 ", "anthropic:claude-opus-5-5"),
        ("openai:llama3:8b", "openai:llama3:8b"),
        ("openrouter:~maker/model:free", "openrouter:~maker/model:free"),
        ("claude-code:sonnet", "claude-code:sonnet"),
    ],
)
def test_names(source, name):
    assert model_from(source).name == name


@pytest.mark.parametrize(
    "source",
    ["", "gpt-5", "openai:", "openai:a b", "claude-code", "claude-code:", "no.py:m", 7, Pick],
)
def test_bad_names(source):
    with pytest.raises(UsageError):
        model_from(source)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (None, {"effort": "extreme"}),
        ("openai:m", {"base_url": "127.0.0.1:8080"}),
        ("openai:m", {"base_url": ""}),
        ("openai:m", {"base_url": "http://127.0.0.1:port"}),
        ("openai:m", {"base_url": "http://me:hunter2@127.0.0.1/v1"}),
        ("openai:m", {"base_url": "http://127.0.0.1/v1?key=hunter2"}),
        ("openrouter:m", {"base_url": "http://127.0.0.1/v1"}),
        (ScriptedModel([]), {"base_url": "http://127.0.0.1/v1"}),
    ],
)
def test_bad_options(source, options):
    with pytest.raises(UsageError) as caught:
        model_from(source, **options)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("text", ["soon", "0", "nan", "inf"])
def test_a_bad_timeout(text, monkeypatch):
    monkeypatch.setenv("CRUCIBLE_MODEL_TIMEOUT", text)
    with pytest.raises(UsageError, match="CRUCIBLE_MODEL_TIMEOUT"):
        model_from(None)


def test_a_missing_key_can_be_found_before_any_work():
    with pytest.raises(failures.NoKeyError, match="Set ANTHROPIC_API_KEY"):
        Asker(model_from(None)).require_key()


def test_a_scripted_model_plays_its_list():
    text = json.dumps(SURF)
    steps = [SURF, text, Reply(text, cost=0.5), lambda request: {"move": request.prompt}]
    model = ScriptedModel([*steps, failures.RefusedError("No."), OSError("Oops")])
    asker = Asker(model)
    assert [ask(asker, "Ice Beam").move for _ in steps] == ["Surf", "Surf", "Surf", "Ice Beam"]
    assert spent(asker) == 0.5
    assert not asker.reproducible
    assert model.requests[0].schema == Pick.model_json_schema()
    with pytest.raises(failures.RefusedError):
        ask(asker)
    with pytest.raises(ModelError, match="scripted failed: OSError: Oops"):
        ask(asker)
    with pytest.raises(ModelError, match="no reply for request 7"):
        ask(asker)
    with pytest.raises(UsageError, match="list"):
        ScriptedModel(SURF)


def coach(request):
    return SURF


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (coach, "coach"),
        (SimpleNamespace(ask=lambda _: json.dumps(SURF)), "SimpleNamespace"),
        (SimpleNamespace(ask=coach, name="\x1b[31mmine"), "mine"),
    ],
)
def test_an_own_model_needs_only_to_answer(source, name, tmp_path):
    asker = Asker(model_from(source))
    assert ask(asker).move == "Surf"
    assert (asker.calls[0].model, spent(asker), asker.reproducible) == (name, None, False)
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    "answer", [lambda: None, lambda: {"move": {1}}, lambda: Reply("", cost=-1), lambda: 1 / 0]
)
def test_an_own_models_fault_names_it(answer):
    with pytest.raises(ModelError, match="The model mine failed") as caught:
        ask(SimpleNamespace(name="mine", ask=lambda _: answer()))
    assert caught.value.__cause__ is not None


@pytest.mark.parametrize("kind", [RuntimeError, ModelError])
def test_an_own_models_fault_shows_no_key(kind, monkeypatch):
    monkeypatch.setenv("ANOTHER_API_KEY", KEY)
    with pytest.raises(ModelError, match=r"bad \[key\]") as caught:
        ask(ScriptedModel([kind(f"bad {KEY}")]))
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_model_in_a_file(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(f"def coach(_): return {SURF}\nclass Coach:\n  ask = staticmethod(coach)")
    for attribute in ("coach", "Coach"):
        model = model_from(f"{path}:{attribute}")
        assert (model.name, ask(model).move) == (f"mine.py:{attribute}", "Surf")
    with pytest.raises(UsageError, match="has no other"):
        model_from(f"{path}:other")
    (tmp_path / "broken.py").write_text("def (")
    with pytest.raises(ModelError, match="cannot be loaded: SyntaxError"):
        model_from(f"{tmp_path}/broken.py:coach")


@pytest.mark.parametrize(
    "form",
    [
        "```json\n%s\n```",
        "Here it is: %s. Good luck!",
        "Of the form {move}:\n```\n%s\n```\nand {so} on",
        '<think>Or {"move": "Ice Beam"}?</think>%s',
    ],
)
def test_one_object_is_found_in_its_wrapping(form):
    assert parse(form % json.dumps(SURF), Pick).move == "Surf"


def test_a_fence_inside_a_reply_is_left_alone():
    class Note(BaseModel):
        text: str

    assert parse('{"text": "```{}```"}', Note).text == "```{}```"


@pytest.mark.parametrize(
    "text",
    ['{"move": "Surf"} or {"move": "Ice Beam"}', '{"a":' * 9999 + "}", '{"\ud800": 1}'],
    ids=["two", "deep", "surrogate"],
)
def test_what_is_not_one_object_is_refused(text):
    with pytest.raises(MisfitError):
        parse(text, Pick)


@given(
    st.lists(st.sampled_from(["{", "}", "```", '"move"', ":", "<think>"]) | st.text("a\\\n\x00é"))
)
def test_any_text_is_parsed_or_refused(pieces):
    with suppress(MisfitError):
        parse("".join(pieces), Pick)


def test_the_repair_says_what_was_wrong():
    model = ScriptedModel([{"move": "Splash"}, SURF])
    ask(model)
    again = model.requests[1].prompt
    assert again.startswith("Which move?")
    assert "Splash" in again
    assert "move: Input should be 'Surf' or 'Ice Beam'" in again


def test_a_key_is_hidden_even_at_the_cut_or_half_masked(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert "dummy" not in excerpt(f"{'x' * 290}{KEY}")
    assert excerpt("Wrong key: sk-proj-****abcd") == "Wrong key: [key]"


def test_the_cache_tells_questions_and_models_apart(service):
    class Other(Pick):
        why: str = ""

    service.script(*[SURF] * 8)
    asker = Asker(model_from(None))
    for _ in range(2):
        ask(asker)
        ask(asker, "Another?")
        asker.ask("You judge.", "Which move?", Pick, max_tokens=500)
        asker.ask("You coach.", "Which move?", Other, max_tokens=500)
        asker.ask("You coach.", "Which move?", Pick, max_tokens=501)
        ask(model_from(None, effort="high"))
        ask("claude-opus-5-5")
    assert len(service.requests) == 7
    with AnthropicServer([{"move": "Ice Beam"}]) as other:
        assert ask(model_from(None, base_url=other.url)).move == "Ice Beam"
    uncached = Asker(model_from(None), cache=False)
    ask(uncached)
    assert len(service.requests) == 8
    assert not uncached.reproducible


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:40],
        lambda _: b"\xff",
        lambda _: b"[]",
        lambda data: data.replace(b"Surf", b"Turf"),
    ],
)
def test_a_damaged_entry_is_a_miss(service, tmp_path, damage):
    service.script(SURF, SURF)
    ask(None)
    [entry] = (tmp_path / "cache").rglob("*.json")
    entry.write_bytes(damage(entry.read_bytes()))
    assert ask(None) == ask(None)
    assert len(service.requests) == 2


def test_a_cache_that_cannot_be_written_loses_no_reply(service, tmp_path, caplog):
    (tmp_path / "cache").write_text("a file")
    service.script(SURF)
    asker = Asker(model_from(None))
    assert ask(asker).move == "Surf"
    assert not asker.reproducible
    assert "CRUCIBLE_CACHE_DIR" in caplog.text


def test_threads_with_one_question_pay_once(service):
    service.script(SURF)
    asker = Asker(model_from(None))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: ask(asker), range(8)))
    assert (len(asker.calls), spent(asker)) == (8, COST)


def ask_from_threads(asker):
    together = threading.Barrier(12)

    def attempt(number):
        together.wait()
        with suppress(failures.CostLimitError):
            ask(asker, f"{number:02}")

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(attempt, range(12)))


def test_threads_use_the_limit_and_do_not_pass_it(service):
    service.script(*[SURF] * 12)
    asker = Asker(model_from(None), max_cost=0.02)
    ask_from_threads(asker)
    assert spent(asker) == 0.015


def test_with_no_price_only_one_call_passes_the_limit():
    asker = Asker(ScriptedModel([Reply(json.dumps(SURF), cost=1)] * 12), max_cost=2.5)
    ask_from_threads(asker)
    assert spent(asker) == 3


def test_a_call_that_could_pass_the_limit_is_not_made(service):
    asker = Asker(model_from(None), max_cost=0.001)
    with pytest.raises(failures.CostLimitError, match=r"could cost \$0\.006"):
        ask(asker)
    assert service.requests == asker.calls == []


def test_a_limit_that_cannot_be_kept_stops_the_run():
    asker = Asker(coach, max_cost=1)
    ask(asker)
    with pytest.raises(failures.CostLimitError, match="did not say what a call cost"):
        ask(asker)


@pytest.mark.parametrize("limit", [-1, float("nan"), True, "1"])
def test_bad_limits(limit):
    with pytest.raises(UsageError, match="cost limit"):
        Asker(coach, max_cost=limit)


def test_a_users_price_wins(service):
    write_prices('"anthropic:claude-sonnet-5" = { input = 1000, output = 0 }')
    service.script(SURF)
    asker = Asker(model_from(None))
    ask(asker)
    assert spent(asker) == 1


@pytest.mark.parametrize("text", ["[", "m = 2", "m = {input = 1}", "m = {input = -1, output = 1}"])
def test_bad_prices(text):
    write_prices(text)
    with pytest.raises(InputError, match=r"prices\.toml"):
        model_from(None)
