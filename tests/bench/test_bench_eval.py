"""`bench.evaluate`, and each kind of Decider, with the services on loopback."""

import functools
import json
import math
import re
import threading

import pytest
from helpers.bench_logs import many
from helpers.model_clients import KEY, NAMES, isolate, serve
from helpers.model_servers import (
    BUILD,
    COST,
    DecisionServer,
    ErrorIn200,
    Raw,
    Refusal,
    Status,
)
from helpers.tiny import write

import crucible
from crucible import bench
from crucible.models import Decision, Reply

ROUTER = NAMES["openrouter"]
ROUTES = {
    "typesafe:jev-latest": ("TYPESAFE", "", "/v1/systemone"),
    "perplexity:pplx-decider-v1.3": ("PERPLEXITY", "", "/v1/decisions"),
    "openrouter-decisions:typesafe/jev-1.13": ("OPENROUTER", "/api/v1", "/api/alpha/decisions"),
}
# What the players chose in every Scenario of `many`.
TRUE_ACTIONS = ("Protect", "Moonblast at foe Incineroar")


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    """Twelve, from three games."""
    return many(tmp_path_factory.mktemp("bench") / "replays", 3)


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    return isolate(monkeypatch, tmp_path)


@pytest.fixture
def evaluate(scenarios, tmp_path):
    usual = {"out": tmp_path / "runs", "concurrency": 1}
    return lambda models, **options: bench.evaluate(scenarios, models, **usual | options)


@pytest.fixture
def router(monkeypatch):
    with serve("openrouter", monkeypatch) as server:
        yield server


def right(body):
    """A chat model's reply, by the numbers on its own prompt."""
    prompt = body["messages"][-1]["content"]
    first, second = re.findall(rf"^(\d+)\. (?:{'|'.join(TRUE_ACTIONS)}) \(", prompt, re.MULTILINE)
    return {"first": int(first), "second": int(second)}


def sure(names):
    """A decision model's odds: rounded, with exact zeros, and short of 1."""
    odds = {name: 0.8 if name in TRUE_ACTIONS else 0 for name in names}
    return odds | {next(name for name in names if name.startswith("Switch")): 0.19}


def oracle(menu):
    return next(o for o in menu.options if all(part.name in TRUE_ACTIONS for part in o.parts))


def totals(ranking, place=0):
    return ranking.ratings.iloc[place]


def answers_in(folder):
    files = sorted(folder.glob("*/*/*.summary.json"))
    return [row for path in files for row in crucible.load(path).answers.to_dict("records")]


def test_a_chat_model_is_marked_and_all_that_it_said_is_kept(evaluate, router, tmp_path):
    router.script(*[right] * 12)
    result = evaluate(ROUTER)
    row = totals(result)
    assert (row.accuracy, row.input_tokens, row.builds) == (1, 12_000, [BUILD])
    assert row.cost == pytest.approx(12 * COST)
    assert row.accuracy_per_dollar == pytest.approx(1 / (12 * COST))
    folder = tmp_path / "runs" / result.version
    assert {path.parent.name for path in folder.glob("*/*.summary.json")} == {
        "1700-1799",
        "1800-1899",
    }
    assert all(
        json.loads(row["reply"]).keys() == {"first", "second"} for row in answers_in(folder.parent)
    )
    assert not re.search("origin|sheet|answer|Secret", router.requests[0].prompt)


def test_an_invalid_answer_is_wrong_and_a_failed_request_is_neither(evaluate, router, tmp_path):
    invalid = ["I pass.", {"first": 99, "second": 1}, Refusal()]
    failing = [Status(400), *[ErrorIn200()] * 4, ""]
    router.script(*invalid, *failing, *[right] * 6)
    result = evaluate(ROUTER)
    row = totals(result)
    assert (row.invalid, row.failed, row.scenarios, row.accuracy) == (3, 3, 9, 6 / 9)
    assert "3 of the requests" in result.unfinished[0]

    router.script(*[right] * 3)
    again = evaluate(ROUTER)
    assert (totals(again).failed, totals(again).accuracy, router.steps) == (0, 9 / 12, [])
    assert totals(again).cost == pytest.approx(13 * COST)  # The empty reply was billed too.
    assert totals(again).unpriced_failures == 4


def test_a_rate_limit_is_waited_out(evaluate, router, waits):
    router.script(Status(429, headers={"Retry-After": "3"}), right)
    assert (totals(evaluate(ROUTER, limit=1)).accuracy, waits) == (1, [3])


def test_no_credit_stops_that_model_alone_and_a_rerun_pays_only_for_the_rest(evaluate, router):
    router.script(*[right] * 5, Status(402))
    result = evaluate([ROUTER, "random"])
    assert "no credit" in result.unfinished[0]
    assert dict(result.ratings[["model", "scenarios"]].values) == {ROUTER: 5, "random": 12}
    router.script(*[right] * 7)
    assert totals(evaluate(ROUTER)).cost == pytest.approx(12 * COST)
    assert len(router.requests) == 13
    assert totals(evaluate(ROUTER)).scenarios == 12
    assert len(router.requests) == 13


def test_the_cost_limit_is_for_all_the_models_together(evaluate, monkeypatch):
    with serve("openai", monkeypatch) as first, serve("anthropic", monkeypatch) as second:
        first.script(*[right] * 12)
        second.script(*[right] * 12)
        result = evaluate(
            [NAMES["openai"], NAMES["anthropic"], "random"], max_cost=0.1, concurrency=4
        )
    assert 0 < result.ratings["cost"].sum() <= 0.1
    assert all("Raise the limit" in reason for reason in result.unfinished)
    assert len(first.requests) + len(second.requests) < 12
    assert result.ratings.set_index("model")["scenarios"]["random"] == 12


def test_ctrl_c_loses_no_answer_even_if_the_journal_is_torn(evaluate, router, tmp_path):
    def interrupt(finished, _):
        if finished == 4:
            raise KeyboardInterrupt

    router.script(*[right] * 12)
    with pytest.raises(KeyboardInterrupt):
        evaluate(ROUTER, progress=interrupt)
    assert len(answers_in(tmp_path / "runs")) == len(router.requests) >= 4
    [journal] = (tmp_path / "runs").glob("*/journals/*.jsonl")
    journal.write_bytes(journal.read_bytes() + b'\n["gen9vgc')
    assert totals(evaluate(ROUTER)).scenarios == len(router.requests) == 12


@pytest.mark.parametrize("name", ROUTES)
def test_a_decision_model_gives_odds_on_each_route(evaluate, monkeypatch, name, waits):
    vendor, root, path = ROUTES[name]
    slow = Status(429, headers={"retry-after-ms": "250"})
    cost = 0.00002 if vendor == "OPENROUTER" else None
    with DecisionServer(
        [slow, sure, ErrorIn200(code=400), Raw(b"<html>"), sure, Status(402)], cost=cost
    ) as server:
        monkeypatch.setenv(f"{vendor}_BASE_URL", server.url + root)
        monkeypatch.setenv(f"{vendor}_API_KEY", KEY)
        result = evaluate(name)
    row, sent = totals(result), server.requests[0]
    assert (row.scenarios, row.accuracy, row.failed, row.builds, waits) == (
        2,
        1,
        3,
        [BUILD],
        [0.25],
    )
    assert row.log_loss == pytest.approx(-math.log(0.8**2 / (0.99**2 - 0.19**2)))
    assert "no credit" in result.unfinished[0]
    assert (sent.path, sent.headers["authorization"]) == (path, f"Bearer {KEY}")
    assert sent.body["model"] == name.partition(":")[2]
    assert all(
        each["type"] == "choice" and each["instructions"]
        for each in sent.body["questions"].values()
    )


def test_two_choices_that_clash_become_the_likeliest_pair_that_does_not(
    evaluate, monkeypatch, tmp_path
):
    def tera(names):
        return {
            name: {"Protect": 0.3, "Terastallize and Protect": 0.7}.get(name, 0.001)
            for name in names
        }

    with DecisionServer([tera] * 12) as server:
        monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
        row = totals(evaluate("typesafe:jev-latest", base_url=server.url))
    assert (row.invalid, row.cost) == (0, pytest.approx(12 * 0.000042))
    assert KEY not in server.requests[0].headers["authorization"]
    assert all(each["choice"].count("Terastallize") == 1 for each in answers_in(tmp_path / "runs"))


@pytest.mark.parametrize(
    ("decide", "accuracy", "cost"),
    [
        (oracle, 1, None),
        (lambda menu: oracle(menu).name, 1, None),
        (lambda menu: {oracle(menu).name: 3, menu.options[0].name + "?": 1}, 1, None),
        (lambda menu: Decision(oracle(menu).name, reply=Reply("", cost=0.5)), 1, 6),
        (lambda menu: None, 0, None),
    ],
    ids=["an Option", "a name", "odds", "a Decision", "nothing"],
)
def test_a_users_function_is_a_decider(evaluate, decide, accuracy, cost):
    row = totals(evaluate({"mine": decide}))
    assert (row.model, row.accuracy, row.cost) == ("mine", accuracy, cost)


def test_a_function_that_always_raises_is_given_up_on(evaluate):
    with pytest.raises(crucible.ModelError, match="ZeroDivisionError"):
        evaluate(lambda menu: 1 / 0)


def test_an_edited_file_is_asked_afresh(evaluate, tmp_path):
    path = write(tmp_path / "mine.py", "def pick(menu): return 'Nothing'\n")
    assert totals(evaluate(f"{path}:pick")).invalid == 12
    write(path, "def pick(menu): return menu.options[0]\n")
    assert totals(evaluate(f"{path}:pick")).invalid == 0


def test_a_changed_setting_is_asked_afresh_and_an_unchanged_one_is_not(evaluate):
    asked = []

    def pick(place, menu):
        asked.append(place)
        return menu.options[place]

    for place in (0, -1, -1):
        evaluate({"mine": functools.partial(pick, place)})
    assert asked == [0] * 12 + [-1] * 12


def test_a_small_run_keeps_a_larger_ones_answers(evaluate):
    evaluate(["random", oracle])
    assert set(evaluate(["random", oracle], limit=2, cache=False).ratings["scenarios"]) == {12}


def test_an_empty_reply_in_two_runs_is_the_models_doing(evaluate, router):
    router.script("", right, "")
    assert totals(evaluate(ROUTER, limit=2)).failed == 1
    assert totals(evaluate(ROUTER, limit=2)).invalid == 1


def test_under_a_limit_an_unpriced_model_is_asked_at_once_and_outlives_an_error(evaluate, router):
    meeting = threading.Barrier(2, timeout=20)

    def together(body):
        meeting.wait()
        return right(body)

    router.script(right, together, together, ErrorIn200(), *[right] * 9)
    result = evaluate([ROUTER, oracle], max_cost=1, concurrency=2)
    assert (list(result.ratings["scenarios"]), result.unfinished) == ([12, 12], [])


def test_nothing_more_is_sent_after_ctrl_c(evaluate, router):
    stopped = threading.Event()

    def interrupt(*_):
        threading.Timer(0.5, stopped.set).start()
        raise KeyboardInterrupt

    router.script(right, *[lambda body: stopped.wait(20) and right(body)] * 11)
    with pytest.raises(KeyboardInterrupt):  # The limit leaves room for one request at a time.
        evaluate(ROUTER, max_cost=5 * COST, concurrency=8, progress=interrupt)
    assert len(router.requests) <= 2


def test_models_are_asked_at_once_and_see_one_order_which_the_seed_sets(evaluate):
    meeting, seen = threading.Barrier(4, timeout=20), {}

    def recorder(name):
        def decide(menu):
            meeting.wait()
            seen.setdefault(name, set()).add(menu.text)
            return menu.options[0]

        return decide

    first = evaluate({name: recorder(name) for name in "ab"}, concurrency=2, limit=2)
    second = evaluate({name: recorder(name) for name in "cd"}, concurrency=2, limit=2, seed="other")
    assert seen["a"] == seen["b"] != seen["c"]
    assert first.version != second.version


def test_unlike_runs_are_never_pooled(evaluate, tmp_path):
    told = []
    evaluate(["random", "max-damage"])
    mine = evaluate(lambda menu: told.append(menu.instructions), instructions="Be bold.\r\n")
    assert set(told) == {"Be bold."}
    with pytest.raises(crucible.UsageError, match="cannot be pooled") as caught:
        bench.rank(tmp_path / "runs")
    assert mine.version in str(caught.value)
    assert bench.rank(tmp_path / "runs" / mine.version).ratings.equals(mine.ratings)


def test_a_dry_run_shows_a_prompt_and_a_cost_and_does_nothing(command, scenarios, tmp_path):
    scenarios.save("s.json")
    models = ["--model", "claude-sonnet-5", "--model", ROUTER, "--model", "random"]
    done = command("bench", "eval", "--input", "s.json", *models, "--dry-run")
    assert done.status == 0
    assert "Options for " in done.out
    assert re.search(r"claude-sonnet-5: 12 to ask, likely cost \$0\.0[4-9]", done.out)
    assert f"{ROUTER}: 12 to ask, likely cost unknown" in done.out
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("models", "options", "error", "words"),
    [
        ("gpt", {}, crucible.UsageError, "not a model"),
        ([], {}, crucible.UsageError, "Give from 1"),
        (["random", "random"], {}, crucible.UsageError, "Two models"),
        ("random", {"base_url": "http://127.0.0.1:9"}, crucible.UsageError, "base URL"),
        (["random", ROUTER], {}, crucible.ModelError, "OPENROUTER_API_KEY"),
        ("rules", {}, crucible.ModelError, "only Gen 3"),
        ("random", {"instructions": " "}, crucible.UsageError, "instructions"),
        ("random", {"max_cost": -1}, crucible.UsageError, "cost limit"),
    ],
)
def test_what_cannot_work_is_refused_with_nothing_asked(
    evaluate, tmp_path, models, options, error, words
):
    with pytest.raises(error, match=words):
        evaluate(models, **options)
    assert answers_in(tmp_path / "runs") == []
