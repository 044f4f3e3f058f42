"""The manual's tables can be renewed, and the README repeats them truly."""

import importlib.util
import re
import sys

import pytest

from scripts import renew

MANUAL = "".join(page.read_text(encoding="utf-8") for page in renew.PAGES)
PAGE = """`python -m scripts.validate.verdicts` gives:

| Old | 1 |
|---|---|

| Older | 2 |
|---|---|

Words.

| Not measured | 3 |
"""


def test_the_readme_has_the_manuals_figures():
    readme = renew.README.read_text(encoding="utf-8")
    assert renew.with_headlines(readme, MANUAL) == readme
    assert renew.with_headlines(readme, MANUAL.replace("% (", "% ± (")) != readme


def test_every_script_that_the_manual_names_exists():
    names = {*re.findall(r"python -m (scripts[\w.]+\w)", MANUAL)}
    assert {command.split()[0] for command in renew.commands_in(MANUAL)} < names
    assert [name for name in names if not importlib.util.find_spec(name)] == []


def test_only_the_tables_under_a_command_are_replaced():
    printed = "| A | B |\n|---|---|\nprogress\n| a | 1 |\n| C |\n|---|\n| c |\n"
    assert renew.with_tables(PAGE, "scripts.validate.verdicts", printed) == PAGE.replace(
        "| Old | 1 |\n|---|---|\n\n| Older | 2 |\n|---|---|\n",
        "| A | B |\n|---|---|\n| a | 1 |\n\n| C |\n|---|\n| c |\n",
    )


def test_a_script_that_prints_no_table_changes_nothing():
    with pytest.raises(ValueError, match="printed no table"):
        renew.with_tables(PAGE, "scripts.validate.verdicts", "Done.\n")


def test_a_failure_is_named_and_the_rest_is_renewed(tmp_path, monkeypatch):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/bad.py").write_text("raise SystemExit(1)")
    (tmp_path / "scripts/good.py").write_text("import sys; print('| Data |', sys.argv[1], '|')")
    page, readme = tmp_path / "page.md", tmp_path / "README.md"
    tables = "`python -m scripts.bad`:\n\n| Bad | 0 |\n\n`python -m scripts.good DATA/g2`:\n\n"
    page.write_text(f"{tables}| Data | 0 |\n")
    readme.write_text("## Figures\n\n| What | Result |\n|---|---|\n| Data | 0 |\n\nWords.\n")
    (tmp_path / "scripts/__init__.py").touch()
    for name, value in {"ROOT": tmp_path, "PAGES": [page], "README": readme}.items():
        monkeypatch.setattr(renew, name, value)
    monkeypatch.setattr(renew.logbook, "FOLDER", tmp_path / "kept")
    monkeypatch.setattr(sys, "argv", ["renew", str(tmp_path)])

    row = f"| Data | {tmp_path}/g2 |\n"
    for _ in range(2):
        with pytest.raises(SystemExit, match=r"not renewed:\n.*scripts\.bad[^\n]*$"):
            renew.main()
        assert page.read_text() == tables + row
        assert row in readme.read_text()
        (tmp_path / "scripts/good.py").write_text("raise SystemExit(1)")  # Its table was kept.
