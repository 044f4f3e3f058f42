"""However a result file is damaged, it is refused as it is opened, or can be used in every way."""

import json

import pytest
from helpers.paths import FIXTURES
from helpers.tiers import fuzzed
from hypothesis import given
from hypothesis import strategies as st

import crucible

STORED = sorted(FIXTURES.glob("*-v1.json"))
JUNK = [None, True, -1, 0, 7, 10**30, 1e308, 0.5, "", "x\x1b", "\ud800", [], [None], [[]], {}]
GONE = object()


def places_in(value, before=()):
    """The path to each key, and to the ends of each list."""
    if isinstance(value, dict | list):
        ends = {0, len(value) - 1} if value else ()
        for key in value if isinstance(value, dict) else ends:
            yield (*before, key)
            yield from places_in(value[key], (*before, key))


def use(result, folder):
    """Every table, and every way to show or store it."""
    kinds = [result, result.evidence] if isinstance(result, crucible.Evaluation) else [result]
    for each in kinds:
        for name in dir(each):
            if isinstance(getattr(type(each), name, None), property):
                getattr(each, name)
        assert repr(each)
        assert each._repr_html_()
    result.report(folder / "page.html")
    result.save(folder / "copy.json")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.mark.parametrize("fixture", STORED, ids=lambda path: path.stem)
def test_a_file_that_is_whole(fixture, folder):
    use(crucible.load(fixture), folder)


@pytest.mark.parametrize("fixture", STORED, ids=lambda path: path.stem)
@fuzzed(10, 60, data=st.data())
def test_any_value_in_any_place(fixture, folder, data):
    fields = holder = json.loads(fixture.read_bytes())
    *way, key = data.draw(st.sampled_from([*places_in(fields)]))
    for step in way:
        holder = holder[step]
    holder[key] = data.draw(st.sampled_from([GONE, *JUNK]))
    if holder[key] is GONE:
        del holder[key]
    (folder / "result.json").write_text(json.dumps(fields))
    try:
        result = crucible.load(folder / "result.json")
    except crucible.InputError:
        return
    assert result.seed == fields["seed"]
    use(result, folder)


@given(fixture=st.sampled_from(STORED), cut=st.floats(0, 0.99), noise=st.binary(max_size=20))
def test_a_file_that_ends_early_is_refused(folder, fixture, cut, noise):
    whole = fixture.read_bytes()
    (folder / "result.json").write_bytes(whole[: int(cut * len(whole))] + noise)
    with pytest.raises(crucible.InputError, match="--out or save"):
        crucible.load(folder / "result.json")
