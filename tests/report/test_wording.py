"""The app's pages are for someone who has no terminal. All else still names the flag."""

import ast
import re
from pathlib import Path

import pytest
from helpers.samples import Document, loaded, page_of, sample

import crucible
from crucible.remedies import Remedy, plainly
from crucible.report.rendering import page_parts

PACKAGE = Path(crucible.__file__).parent
FOR_A_TERMINAL = re.compile(
    r"(?<![\w-])--[a-z]|`(crucible|python|pip|npm|dask) |\b[a-z_]+=(True|False)|CRUCIBLE_[A-Z]"
)
CODE_NAME = re.compile(r"\bg[1-4]\b|\bnet\b|\b(rules|search) v\d|\b(engine|showdown) arena")

# What the app never calls, or calls only as it starts, when it has a terminal to speak to.
UNREACHED = (
    *("remedies.py", "cli/", "bench/", "bots/", "league/", "webapp/server.py", "webapp/guard.py"),
    *("arena/cluster.py", "arena/hosts.py", "arena/players.py", "showdown/install.py"),
    *("critic/subject.py", "models/answers.py", "models/claude_code.py", "models/client.py"),
    *("evaluation/deal.py", "evaluation/duel.py", "evaluation/verify_results.py"),
    *("run/options.py", "run/shared_options.py", "teams/g2.py", "teams/rosters.py"),
)
# Sentences in other modules, by their first words.
UNSEEN = (
    "A model, or any other Decider, can be a Pilot only in a duel",
    "X is of one Team. Name one with --team",
    "The engine plays only X. For X, use --arena",
    "X may X. Among X expert Teams",  # The app shows only its first sentence.
)


def sentences_in(path):
    """Its texts, apart from docstrings, with X for whatever is put into one."""
    nodes = [*ast.walk(ast.parse(path.read_text("utf-8")))]
    inner = {each.value for each in nodes if isinstance(each, ast.Expr)}
    inner |= {part for each in nodes if isinstance(each, ast.JoinedStr) for part in each.values}
    for node in nodes:
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        if isinstance(node, ast.JoinedStr | ast.Constant) and node not in inner:
            text = "".join(str(p.value) if isinstance(p, ast.Constant) else "X" for p in parts)
            if " " in text:
                yield text


def test_no_sentence_that_the_app_can_show_has_a_flag_outside_a_remedy():
    found = [
        f"{name}: {text}"
        for path in sorted(PACKAGE.rglob("*.py"))
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(UNREACHED)
        for text in sentences_in(path)
        if FOR_A_TERMINAL.search(plainly(text)) and not text.startswith(UNSEEN)
    ]
    templates = (path for path in PACKAGE.rglob("*.html"))
    found += [path.name for path in templates if FOR_A_TERMINAL.search(path.read_text("utf-8"))]
    assert found == []


@pytest.mark.parametrize("remedy", Remedy)
def test_a_remedy_is_known_again_in_a_message(remedy):
    message = f"It failed. {remedy.given('1,000')}"
    assert plainly(message) == f"It failed. {remedy.in_the_app}".strip()
    assert not FOR_A_TERMINAL.search(remedy.in_the_app)


@pytest.mark.parametrize("gauntlet", ["g3", "g4"])
@pytest.mark.parametrize(
    "kind", ["drawn", "comparison", "critique", "design", "review", "scouting", "preparation"]
)
def test_a_page_in_the_app_has_no_flag_or_code_name(kind, gauntlet, tmp_path):
    fields = sample(kind) | {"notes": [f"It was stopped. {Remedy.START_AFRESH}"]}
    names = {"gauntlet_version": gauntlet, "holdout_version": "g1", "pilot": "net"}
    fields |= {key: name for key, name in names.items() if key in fields}
    title, body = page_parts(loaded(fields, tmp_path))
    text = f"{title} {Document(body).text}"
    assert (FOR_A_TERMINAL.search(text), CODE_NAME.search(text)) == (None, None)
    assert "It was stopped." in text

    saved = Document(page_of(fields, tmp_path))
    assert "--no-resume" in saved.text
    assert ("--max-battles" in saved.text) == ('form="more-battles"' in body)
    assert "Play more battles" not in saved.text
