"""The pages in real Chromium, opened as files, on a screen as narrow as a phone's."""

import pytest
from helpers.browser import OPEN_ALL, launched, overflow
from helpers.samples import KINDS, MARKUP, loaded, page_of, sample, with_suffix
from helpers.tiers import slow
from playwright.sync_api import expect, sync_playwright

NO_CLIPBOARD = "Object.defineProperty(navigator, 'clipboard', {value: undefined})"
BUSIEST = ("gauntlet", "critique", "design", "review", "preparation")


@pytest.fixture(scope="module")
def browser():
    for kind in KINDS:  # Before Playwright takes over this thread's event loop.
        sample(kind)
    with sync_playwright() as playwright:
        yield launched(playwright)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's page, or a file. It must ask for nothing else, and log nothing."""
    contexts, trouble = [], []

    def opened(fields, **options):
        address = (page_of(fields, tmp_path) if isinstance(fields, dict) else fields).as_uri()
        contexts.append(browser.new_context(viewport={"width": 360, "height": 740}, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not trouble


def pasted(page):
    """What the clipboard holds, as another page finds it."""
    other = page.context.new_page()
    other.set_content("<textarea></textarea>")
    other.locator("textarea").press("ControlOrMeta+V")
    return other.locator("textarea").input_value()


@pytest.mark.parametrize("kind", [each if each in BUSIEST else slow(each) for each in KINDS])
def test_a_page_fits_a_phone_and_shows_markup_as_text(visit, kind):
    page = visit(with_suffix(sample(kind), MARKUP + "W" * 80))
    assert overflow(page) == 0
    assert MARKUP in page.inner_text("main")
    assert page.evaluate("[typeof ran, document.images.length]") == ["undefined", 0]


def test_a_page_follows_the_readers_colour_scheme_and_links_open_a_team(visit):
    page = visit(sample("gauntlet"))
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colour) != light
    page.locator("a[href='#team-2']").click()
    expect(page.locator("#team-2").get_by_text("Each Pokémon's part")).to_be_visible()
    assert overflow(page) == 0


@pytest.mark.parametrize("preparation", ["0", NO_CLIPBOARD], ids=["clipboard", "selection"])
def test_the_copy_button_copies_a_fixs_whole_paste(visit, preparation):
    fields = sample("critique")
    fields["fixes"][0]["paste"] = paste = f"{MARKUP} {preparation}\n{fields['fixes'][0]['paste']}"
    page = visit(fields)
    page.evaluate(preparation)
    button = page.locator("#fix-1 button")
    button.click()
    expect(button).to_have_text("Copied")
    assert pasted(page).strip() == paste.strip()


def test_without_scripts_there_is_no_button_and_a_click_selects_the_paste(visit):
    fields = sample("critique")
    page = visit(fields, java_script_enabled=False)
    expect(page.locator("#fix-1 button")).to_be_hidden()
    page.locator("#fix-1").get_by_text("Whole paste").click()
    page.locator("#fix-1 pre").click()
    page.keyboard.press("ControlOrMeta+C")
    assert pasted(page).strip() == fields["fixes"][0]["paste"].strip()


def test_a_review_is_stepped_through_by_keys_graph_and_links(visit):
    page = visit(sample("review"))
    turn, ours = page.locator("output"), page.locator(".board .ours")
    expect(turn).to_have_text("Turn 1 of 3")
    expect(page.locator(".board .theirs .unseen")).to_have_count(1)
    expect(page.get_by_text("regained 6% from Leftovers")).to_be_hidden()
    page.get_by_text("Leftovers and weather").first.click()
    expect(page.get_by_text("regained 6% from Leftovers").first).to_be_visible()

    for key in ("ArrowLeft", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(turn).to_have_text("Turn 3 of 3")
    for words in ("Spikes ×1", "tox", "52%"):  # noqa: RUF001
        expect(ours).to_contain_text(words)
    expect(page.locator(".board .theirs")).to_contain_text("+1 Atk")
    expect(page.locator(".weather")).to_have_text("Sand")
    expect(page.locator(".shown")).to_contain_text("Better: Thunderbolt")

    graph = page.locator(".graph > svg")
    graph.click(position={"x": graph.bounding_box()["width"] - 2, "y": 20})
    expect(turn).to_have_text("The end")
    expect(ours.locator(".fainted")).to_contain_text("Zapdos")
    page.locator("header").get_by_role("link", name="Turn 2").click()
    expect(turn).to_have_text("Turn 2 of 3")


def test_a_notebook_gets_a_viewer_that_works(visit, tmp_path):
    cell = tmp_path / "cell.html"
    fragment = loaded(sample("review"), tmp_path)._repr_html_()
    cell.write_text(f'<meta charset="utf-8"><link rel="icon" href="data:,">{fragment}', "utf-8")
    frame = visit(cell).frame_locator("iframe")
    frame.locator(".viewer").press("ArrowRight")
    expect(frame.locator("output")).to_have_text("Turn 2 of 3")


def test_telling_battles_and_saved_replays_are_in_the_viewer(visit, tmp_path):
    [replay, _] = loaded(sample("alone"), tmp_path).evidence.save_replays(tmp_path / "replays")
    for page in map(visit, (sample("alone"), replay)):
        page.evaluate(OPEN_ALL)
        page.locator(".viewer").last.press("ArrowRight")
        expect(page.locator("output").last).to_contain_text("Turn 2 of")
        expect(page.locator(".viewer").last.locator(".active")).to_have_count(2)
