"""The page: what it says of each kind of result, however large, empty or damaged."""

import random
import re
import subprocess
import sys

import pytest
from helpers.paths import FIXTURES
from helpers.samples import (
    KINDS,
    MARKUP,
    Document,
    crowded,
    evolved,
    loaded,
    page_of,
    sample,
    with_an_idle_move,
    with_suffix,
)

import crucible


@pytest.fixture
def says(tmp_path):
    return lambda fields: Document(page_of(fields, tmp_path)).text


def missing(text, *phrases):
    return [phrase for phrase in phrases if phrase not in text]


def test_the_command_writes_beside_the_result_what_the_library_writes(command, tmp_path):
    library = page_of(sample("duel"), tmp_path).read_bytes()
    done = command("report", "result.json")
    assert (done.status, done.err) == (0, "Saved result.html\n")
    assert command("report", "result.json", "--out", "new/other.html").status == 0
    assert (tmp_path / "result.html").read_bytes() == library
    assert (tmp_path / "new" / "other.html").read_bytes() == library


@pytest.mark.parametrize("words", [["a.html"], ["a.html", "--out", "./a.html"]])
def test_the_command_never_overwrites_its_input(command, tmp_path, words):
    before = (FIXTURES / "duel-v1.json").read_bytes()
    (tmp_path / "a.html").write_bytes(before)
    done = command("report", *words)
    assert (done.status, (tmp_path / "a.html").read_bytes()) == (2, before)
    assert "would overwrite" in done.err


@pytest.mark.parametrize("name", ["absent.json", "team.txt", "."])
def test_the_command_refuses_what_is_no_result(command, tmp_path, name):
    (tmp_path / "team.txt").write_text("Skarmory @ Leftovers\n")
    done = command("report", name)
    assert (done.status, done.err[:6], [*tmp_path.glob("*.html")]) == (1, "Error:", [])


@pytest.mark.slow
def test_another_process_gives_the_same_bytes_without_importing_matplotlib(tmp_path):
    page = page_of(sample("critique"), tmp_path)
    script = (
        "import crucible, sys; crucible.load('result.json').report('again.html');"
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=60)
    assert (tmp_path / "again.html").read_bytes() == page.read_bytes()


def test_an_evaluation_shows_the_figures_of_its_tables(says, tmp_path):
    fields = with_an_idle_move()
    text, result = says(fields), loaded(fields, tmp_path)
    row, evidence = result.strength.iloc[0], result.evidence
    member, foe = evidence.pokemon.iloc[1], evidence.foes.iloc[0]
    assert not missing(
        text,
        f"tss wins {row.strength:.1%} of its battles against g1",
        f"95% interval {row.ci_low:.1%} to {row.ci_high:.1%}",
        f"{member.kos:.2f} {member.faints:.2f} {member.dealt:.0%} {member.taken:.0%}",
        f"{foe.foe} {foe.battles} battles {foe.kos:.2f} {foe.dealt:.0%}",
        f"Spikes on the foe's side {evidence.pace.iloc[0].spikes_on_foe:.0%} of turns",
        "Never used: Spikes",
        *result.matchups["opponent"],
        *evidence.leads["foe_lead"],
        "tss won.",
        f"{evidence.telling.iloc[0].opponent} won.",
        "Pilot rules v",
        "does not cover the Pilot",
    )


@pytest.mark.parametrize("count", [2, 20])
def test_a_heat_map_has_each_rate_under_its_own_labels_either_way_round(says, count):
    fields = crowded(count)
    rates = {m["opponent"]: f"{100 * m['win_rate']:.0f}" for m in fields["strength"][0]["matchups"]}
    across = [f"{name} {rate} {rate}" for name, rate in rates.items()]
    down = [" ".join(rates), f"Team {count} {' '.join(rates.values())}"]
    assert not missing(says(fields), *(across if count == 2 else down))


def test_errors_and_failed_battles_are_flagged_first_and_explained_later(says):
    fields = sample("evaluation")
    text = says(fields)
    assert text.index("Left out: 1 Team. Failed, and not counted: 4 battles.") < 500
    assert not missing(text, *fields["errors"][0]["problems"], *fields["notes"], "no evidence")


def test_a_duel_and_a_verification_show_what_went_wrong(says):
    assert not missing(says(sample("duel")), "of 4 battles against rules", "Forfeited")
    assert not missing(says(sample("verification")), "parted from Showdown in 2", "hp=166")


@pytest.mark.parametrize(
    ("verdict", "answer"),
    [
        ("better", "fast is better than tss"),
        ("worse", "fast is worse than tss"),
        ("equivalent", "fast is equivalent to tss"),
        ("undecided", "fast and tss are too close to call"),
    ],
)
def test_a_comparison_opens_with_its_verdict_in_words(says, verdict, answer):
    fields = sample("comparison")
    fields["variants"][0] |= {"verdict": verdict, "difference": 0.031, "ci_low": -0.012}
    text = says(fields)
    assert text.startswith(answer)
    assert not missing(text, "+3.1 points (-1.2 to", "within 1 point", "now outspeeds", "HKO")


def test_a_critique_shows_each_claim_fix_and_cost(says):
    fields = sample("critique")
    facts = {row["id"]: row["text"] for row in fields["facts"]}
    for fix in fields["fixes"]:
        fix["verdict"] = "worse"
    fields["evaluated"]["arena"] = "showdown"
    found = [row for row in fields["weaknesses"] if not row["speculative"]]
    guesses = [row["title"] for row in fields["weaknesses"] if row["speculative"]]
    assert found
    assert guesses
    assert missing(says(fields), *guesses) == guesses  # No fix bore them out.
    assert not missing(
        says(fields),
        *(row[key] or "" for row in found for key in ("mechanism", "caveat")),
        *(facts[cited] for row in found for cited in row["evidence"]),
        *(" ".join(fix["paste"].split()) for fix in fields["fixes"]),
        fields["dropped"][0]["reason"],
        "Nothing was found that beats this Team",
        "Did not help: it is worse",
        "Proposed by the model",
        "1 call",
        "Evidence from showdown arena",
        "Fixes measured on engine arena",
    )


def test_a_design_opens_with_its_finish_and_only_then_shows_its_search(says):
    fields = sample("design")
    best = fields["teams"][0]
    best["held_out"] |= {"strength": 0.612, "ci_low": 0.55, "ci_high": 0.67, "battles": 90}
    best["held_out"] |= {"gain": 0.031, "gain_low": -0.012, "gain_high": 0.074}
    fields["start"]["held_out"] |= {"strength": 0.581, "ci_low": 0.52, "ci_high": 0.64}
    finish, _, search = says(fields).partition("The winners")
    assert "fitness" not in finish.lower()
    assert not missing(
        finish,
        f"Design 1 wins {best['strength']:.1%} of its battles",
        "Held out 61.2% 95% interval 55.0% to 67.0%",
        "Design 1 Gain +3.1 (-1.2 to +7.4) 61.2% 55.0% to 67.0% 90",
        "tss (start) 58.1% 52.0% to 64.0%",
        "On Showdown",
        "Against g1",
    )
    assert not missing(
        search,
        "Sand <i>and</i> Spikes",
        f"Fitness {best['fitness']:.1%}",
        "flatter",
        *(change for step in best["lineage"] for change in step["changes"]),
        *(" ".join(row["paste"].split()) for row in fields["teams"] + fields["archive"]),
        *(" ".join(row["paste"].split()) for row in fields["held_out"]),
        "Banned Blissey",
        "2 calls",
        f"{fields['battles_run']:,} of at most {fields['max_battles']:,}",
    )


def test_a_design_cut_short_gives_no_fitness_in_place_of_a_strength(says, tmp_path):
    fields = sample("design") | {"interrupted": True, "start": None, "model": None}
    for row in fields["teams"]:
        row |= dict.fromkeys(["strength", "ci_low", "ci_high"])
        row |= dict.fromkeys(["gauntlet", "held_out", "showdown", "g1"])
        row["lineage"][0]["strength"] = None
    finish = says(fields).partition("The winners")[0]
    assert not missing(finish, "Design 1 was not measured", "interrupted")
    assert "%" not in finish
    assert "not measured" in loaded(fields, tmp_path)._repr_html_()


@pytest.mark.parametrize(("count", "points"), [(1, 1), (5000, 201)])
def test_a_designs_curve_and_lineage_keep_both_ends_and_say_what_they_cut(tmp_path, count, points):
    page = page_of(evolved(count), tmp_path).read_text("utf-8")
    lines = re.findall(r'<polyline[^>]* points="(.*?)"', page)
    assert [len(line.split()) for line in lines] == [points, points]
    cuts = ["one generation in 25", "4,950 steps are left out"]
    assert missing(Document(page).text, "<0>", f"<{count - 1}>", *cuts) == (
        cuts if count == 1 else []
    )


EMPTY = [
    ("gauntlet", {"strength": [], "evidence": []}, "No Team was ranked"),
    ("duel", {"win_rate": None, "ci_low": None, "ci_high": None}, "No battle finished"),
    ("verification", {"mismatches": 0, "differences": []}, "The engine agreed"),
    ("comparison", {"variants": []}, "No variant"),
    ("critique", {"weaknesses": [], "fixes": [], "base": None}, "Nothing was found"),
    ("design", {"teams": [], "archive": [], "generations": [], "proposers": []}, "No Team was"),
]


@pytest.mark.parametrize(("kind", "changes", "answer"), EMPTY, ids=[row[0] for row in EMPTY])
def test_a_result_with_nothing_to_show_says_so(says, kind, changes, answer):
    assert answer in says(sample(kind) | changes)


def test_a_huge_evaluation_ranks_its_teams_and_says_what_it_cut(tmp_path):
    page = page_of(crowded(2001, with_evidence=17), tmp_path)
    assert page.stat().st_size < 6e6
    text = page.read_text("utf-8")
    cuts = ["first 2,000 of 2,001 Teams", "first 64 of 2,001 Teams", "for the first 16 Teams"]
    assert not missing(text, "Team 2000<", *cuts)
    assert "Team 2001" not in text


@pytest.mark.parametrize("kind", KINDS)
def test_markup_and_control_characters_change_nothing_but_the_text(kind, tmp_path):
    def drawings(suffix):
        fields = with_suffix(sample(kind), suffix)
        result = loaded(fields, tmp_path)
        evidence = (
            [result.evidence._repr_html_()] if isinstance(result, crucible.Evaluation) else []
        )
        return [page_of(fields, tmp_path).read_text("utf-8"), result._repr_html_(), *evidence]

    for tame, wild in zip(drawings("x"), drawings(MARKUP + "\0\x1b\u202e\u2066"), strict=True):
        expected, found = Document(tame), Document(wild)
        assert (found.tags, found.attributes) == (expected.tags, expected.attributes)
        assert not re.search("[\0\x1b\u202e\u2066]", wild)
        assert MARKUP in found.text or "agreed" in found.text


@pytest.mark.parametrize("kind", KINDS)
def test_markup_and_control_characters_stay_text_in_a_terminal(kind, tmp_path):
    text = repr(loaded(with_suffix(sample(kind), "[/b]:smile:\x1b[2J\u202e"), tmp_path))
    assert "[/b]:smile:" in text
    assert not re.search("[\x1b\u202e]", text)


def places(value):
    """Each holder and key in some fields, with one row standing for the rest of its list."""
    for key in value if isinstance(value, dict) else range(min(len(value), 1)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


EXTREMES = {
    str: ["", "\ud800", "W" * 20_000],
    float: [None, -1e308, 1e308, -1.0, 5e-324],
    int: [0, -1, 2**63, 10**400],
}


def damaged(fields, rng):
    """The same fields, with one value changed to an extreme."""
    while True:
        holder, key = rng.choice([*places(fields)])
        value = holder[key]
        extremes = [[], value * 2] if isinstance(value, list) else EXTREMES.get(type(value), [])
        if others := [each for each in extremes if each != value]:
            holder[key] = rng.choice(others)
            return fields


def outcome_of(fields, page):
    """A refusal must say why and write nothing, and a page must be whole."""
    page.unlink(missing_ok=True)
    try:
        page_of(fields, page.parent)
    except crucible.InputError as error:
        refusal = str(error)
    else:
        assert page.read_text("utf-8").rstrip().endswith("</html>")
        return "drawn"
    reason = re.search("damaged|do not fit together", refusal)
    assert (bool(reason), page.exists()) == (True, False), refusal
    return reason[0]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_result_is_refused_as_damaged_or_drawn(kind, tmp_path):
    rng = random.Random(0)
    outcomes = [outcome_of(damaged(sample(kind), rng), tmp_path / "page.html") for _ in range(20)]
    assert outcomes.count("drawn") >= 3, outcomes


@pytest.mark.parametrize("tables", [["members"], ["dealt", "taken"], ["uses", "foes", "leads"]])
def test_evidence_with_empty_tables_still_gives_a_page(says, tables):
    fields = sample("alone")
    evidence = fields["evidence"][0]
    evidence |= {table: {column: [] for column in evidence[table]} for table in tables}
    assert "Each Pokémon's part" in says(fields)


def test_figures_that_do_not_fit_together_are_refused_and_write_nothing(tmp_path):
    with pytest.raises(crucible.InputError, match="do not fit together"):
        page_of(sample("duel") | {"ci_low": None}, tmp_path)
    assert not (tmp_path / "page.html").exists()
