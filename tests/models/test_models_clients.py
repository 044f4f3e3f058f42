"""What is particular to each client."""

import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest
from helpers.model_clients import KEY, NAMES, SURF, Pick, isolate, serve, spent
from helpers.model_servers import (
    COST,
    AnthropicServer,
    ErrorIn200,
    OpenAiServer,
    Raw,
    Silence,
    Status,
)
from pydantic import BaseModel, Field

from crucible import ModelError, UsageError
from crucible.models import failures
from crucible.models.asker import Asker
from crucible.models.registry import model_from

WEB = ["anthropic", "openai", "openrouter"]
NAMED_SERVERS = [("anthropic:m", AnthropicServer), ("openai:m", OpenAiServer)]


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    return isolate(monkeypatch, tmp_path)


@pytest.fixture
def service(provider, monkeypatch, waits):
    with serve(provider, monkeypatch) as server:
        yield server


def only(*providers):
    return pytest.mark.parametrize("provider", providers)


def ask(name, reply_type=Pick, **options):
    asker = Asker(model_from(name, **options), cache=False)
    asker.ask("You coach.", "Which move?", reply_type)
    return asker


def effort_in(body):
    holder = body.get("output_config") or body.get("reasoning") or {}
    return body.get("reasoning_effort") or holder.get("effort")


@only(*WEB)
@pytest.mark.parametrize("effort", ["low", "max", None])
def test_the_effort_is_sent(provider, service, effort):
    service.script(SURF)
    ask(NAMES[provider], effort=effort)
    assert effort_in(service.requests[0].body) == effort


@only(*WEB)
def test_a_model_with_no_effort_setting_works_at_the_default_only(provider, service):
    no_effort = Status(400, "This model does not support the effort parameter")
    service.script(no_effort, SURF, SURF, no_effort)
    asker = ask(NAMES[provider])
    asker.ask("You coach.", "And now?", Pick)
    assert [effort_in(sent.body) for sent in service.requests] == ["low", None, None]
    assert len(asker.calls) == 2
    with pytest.raises(failures.RejectedError, match="does not support the effort"):
        ask(NAMES[provider], effort="high")


@only(*WEB)
def test_a_rate_limit_passes_and_leaves_no_trace(provider, service, waits):
    steps = [Status(429, headers={"Retry-After": after}) for after in ("7", "nan", "Friday")]
    service.script(*steps, SURF)
    assert [call.outcome for call in ask(NAMES[provider]).calls] == ["ok"]
    assert waits == [7, 4, 15]


@only(*WEB)
def test_a_redirect_is_not_followed(provider, service):
    service.script(Status(307, headers={"Location": f"{service.url}/elsewhere"}), SURF)
    with pytest.raises(failures.RejectedError, match="307"):
        ask(NAMES[provider])


@only(*WEB)
@pytest.mark.parametrize("body", [b"<h1>Gone</h1>", b"\xff", {"error": "gone"}, [1], None])
def test_an_error_body_of_any_shape_is_reported(provider, service, body):
    service.script(Raw(body, 404))
    with pytest.raises(failures.RejectedError, match="404"):
        ask(NAMES[provider])


@only("anthropic")
def test_a_key_is_trimmed_and_a_mangled_one_is_not_sent(provider, service, monkeypatch):
    service.script(SURF)
    monkeypatch.setenv("ANTHROPIC_API_KEY", f" {KEY}\n")
    ask(None)
    monkeypatch.setenv("ANTHROPIC_API_KEY", f"{KEY}\n{KEY}")
    with pytest.raises(failures.BadKeyError, match="ANTHROPIC_API_KEY has a character"):
        ask(None)
    assert len(service.requests) == 1


@only("anthropic")
def test_an_auth_token_serves_as_the_key(provider, service, monkeypatch):
    service.script(SURF)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    ask(None)
    assert service.requests[0].headers["authorization"] == f"Bearer {KEY}"


@pytest.fixture
def vendors_secrets(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
        for vendor in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{vendor}_{name}", "vendors-own")
    for vendor in ("OPENAI", "ANTHROPIC"):
        headers = "X-Gateway: vendors-own\nauthorization: vendors-own"
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", headers)


@pytest.mark.usefixtures("vendors_secrets")
@pytest.mark.parametrize(("name", "kind"), NAMED_SERVERS)
def test_a_named_server_needs_no_key_and_gets_only_its_own(name, kind, monkeypatch):
    with kind([SURF, SURF]) as server:
        assert spent(ask(name, base_url=server.url)) is None
        monkeypatch.setenv("CRUCIBLE_API_KEY", KEY)
        ask(name, base_url=server.url)
    assert "vendors-own" not in str(server.requests)
    assert server.requests[1].headers["authorization"] == f"Bearer {KEY}"
    assert '"enum":["Surf","Ice Beam"]' in server.requests[0].instructions


@only("openrouter")
@pytest.mark.usefixtures("vendors_secrets")
def test_openrouter_gets_nothing_of_openai(provider, service, monkeypatch):
    service.script(SURF)
    ask(NAMES[provider])
    assert "vendors-own" not in str(service.requests)
    monkeypatch.delenv("OPENROUTER_API_KEY")
    with pytest.raises(failures.NoKeyError):
        ask(NAMES[provider])


@pytest.mark.parametrize(("name", "kind"), NAMED_SERVERS)
def test_a_named_server_that_is_not_running_fails_at_once(name, kind, waits):
    with kind(listening=False) as server:
        asker = Asker(model_from(name, base_url=server.url))
        with pytest.raises(failures.UnreachableError, match=server.url):
            asker.ask("", "Which move?", Pick)
    assert (waits, spent(asker)) == ([], 0)


def test_an_anthropic_address_may_end_in_v1():
    with AnthropicServer([SURF]) as server:
        ask("anthropic:m", base_url=f"{server.url}/v1/")
    assert server.requests[0].path == "/v1/messages"


def test_an_unknown_price_cannot_have_a_limit():
    with pytest.raises(UsageError, match=r"price of openai:m is unknown.*prices\.toml"):
        Asker("openai:m", max_cost=1)


class Plan(BaseModel):
    picks: list[Pick] = Field(max_length=3)
    best: Pick = Field(description="The one to lead with")
    default: int | None = None


PLAN = {"picks": [], "best": SURF}


@only("anthropic")
def test_anthropic_gets_a_closed_schema_with_no_bounds(provider, service):
    service.script(PLAN)
    ask(None, Plan)
    schema = service.requests[0].body["output_config"]["format"]["schema"]
    assert schema["$defs"]["Pick"]["additionalProperties"] is False
    assert "maxItems" not in schema["properties"]["picks"]


@only("openai")
def test_openai_gets_a_strict_schema(provider, service):
    service.script(PLAN)
    ask(NAMES[provider], Plan)
    schema = service.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["picks", "best", "default"]
    assert schema["$defs"]["Pick"]["additionalProperties"] is False
    assert schema["properties"]["best"] == {"$ref": "#/$defs/Pick"}
    assert "default" not in schema["properties"]["default"]


def test_a_server_that_lacks_an_option_is_asked_without_it():
    steps = [Status(400, "No response_format"), Status(400, "Use max_completion_tokens"), SURF]
    with OpenAiServer(steps) as server:
        ask("openai:m", base_url=server.url)
    sent = {"model", "messages", "max_completion_tokens", "reasoning_effort"}
    assert set(server.requests[-1].body) == sent


@only("anthropic")
@pytest.mark.parametrize(
    ("reason", "error"),
    [
        ("model_context_window_exceeded", failures.TruncatedError),
        ("schema_enforcement_failed", failures.InvalidReplyError),
        ("pause_turn", failures.ServiceError),
    ],
)
def test_only_a_finished_turn_is_used(provider, service, reason, error):
    service.script(*[Raw(service.message(json.dumps(SURF), reason))] * 2)
    with pytest.raises(error):
        ask(None)


@only("anthropic")
def test_cached_input_is_counted_at_its_own_price(provider, service):
    message = service.message(json.dumps(SURF))
    message["usage"] |= {"cache_read_input_tokens": 5000, "cache_creation_input_tokens": 400}
    service.script(Raw(message))
    [call] = ask(None).calls
    assert (call.input_tokens, call.cost) == (6400, COST + 0.001 + 0.001)


@only("openrouter")
@pytest.mark.parametrize(
    ("step", "error"),
    [
        (Status(429, kind="insufficient_quota"), failures.NoCreditError),
        (Status(403, "This model requires moderation"), failures.RefusedError),
        (ErrorIn200(code=402), failures.NoCreditError),
    ],
)
def test_an_error_is_known_by_more_than_its_status(provider, service, step, error):
    service.script(step)
    with pytest.raises(error):
        ask(NAMES[provider])


@only("openrouter")
@pytest.mark.parametrize("fault", [{"finish_reason": "error"}, {"error": {"code": 502}}])
def test_text_beside_an_error_is_paid_for_and_not_used(provider, service, fault):
    message = service.message(json.dumps(SURF))
    message["choices"][0] |= fault
    service.script(Raw(message), SURF)
    calls = ask(NAMES[provider]).calls
    assert [(call.outcome, call.cost) for call in calls] == [("failed", COST), ("ok", COST)]


@only("openrouter")
@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        (None, None),
        ({"cost": None}, None),
        ({"cost": 0}, 0),
        ({"cost": 1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, 3),
    ],
)
def test_a_missing_cost_is_unknown(provider, service, usage, cost):
    service.script(Raw(service.message(json.dumps(SURF)) | {"usage": usage}))
    assert spent(ask(NAMES[provider])) == cost


@only("claude-code")
def test_claude_code_can_do_nothing_but_answer(provider, service, caplog):
    service.script(SURF)
    ask(NAMES[provider])
    program = service.requests[0].body["program"]
    flags = program["flags"]
    assert flags["--tools"] == flags["--setting-sources"] == ""
    assert {"--strict-mcp-config", "--no-session-persistence"} <= set(flags)
    assert not {"--allowedTools", "--mcp-config"} & set(flags)
    assert (flags["--permission-mode"], flags["--effort"]) == ("dontAsk", "low")
    assert json.loads(flags["--json-schema"]) == Pick.model_json_schema()
    assert program["start"]["skills"] == []
    assert program["user"]["client_composed"] is True
    assert (program["files"], program["quiet"]) == ([], "1")
    assert not Path(program["folder"]).exists()
    assert not caplog.records


@only("claude-code")
def test_claude_code_giving_up_on_the_schema_is_an_invalid_reply(provider, service):
    result = {"subtype": "error_max_structured_output_retries", "is_error": True}
    service.script(*[Raw({"result": result})] * 2)
    with pytest.raises(failures.InvalidReplyError):
        ask(NAMES[provider])


@only("claude-code")
@pytest.mark.slow
def test_an_interrupt_stops_the_program(provider, service):
    def interrupt(_):
        os.kill(os.getpid(), signal.SIGINT)
        return Silence()

    service.script(interrupt)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            ask(NAMES[provider])
    finally:
        signal.signal(signal.SIGINT, usual)
    assert not psutil.pid_exists(service.requests[0].body["program"]["pid"])


@pytest.mark.parametrize("variable", ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])
def test_a_key_that_shadows_the_login_is_pointed_out(variable, monkeypatch, caplog):
    monkeypatch.setenv(variable, KEY)
    model_from(NAMES["claude-code"])
    [record] = caplog.records
    assert record.name == "crucible"
    assert variable in record.message
    assert "anthropic.com/legal" in record.message
    assert KEY not in record.message


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "claude_agent_sdk", None)
    with pytest.raises(ModelError, match=r"pip install '\.\[claude-code\]'"):
        model_from(NAMES["claude-code"])
