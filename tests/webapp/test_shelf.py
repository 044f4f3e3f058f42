"""The shelf of Teams, and pasting onto it, in real Chromium."""

import csv
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from helpers.app import WAIT, downloaded, keep, press
from helpers.browser import overflow
from helpers.paths import EXAMPLES
from helpers.tiny import BOMB, CHAMP, ILLEGAL, JYNX, KARP, MOLE, backup, member, write
from playwright.sync_api import expect

import crucible

SEARCH = "Search by name, folder, Pokémon or move"
HOSTILE = "<img src onerror=ran=1>"
CARRIED = """([text, isFile]) => {
  const data = new DataTransfer();
  isFile ? data.items.add(new File([text], "teams.txt")) : data.setData("text", text);
  return data;
}"""
PASTE = "clipboardData => dispatchEvent(new ClipboardEvent('paste', { clipboardData }))"


@pytest.fixture(autouse=True)
def _no_teams(app):
    for name in ("teams", "deleted teams", "drafts"):
        shutil.rmtree(app.folder / name, ignore_errors=True)


def shelve(app, teams):
    for number, (title, paste) in enumerate(teams.items()):
        write(app.folder / "teams" / f"t{number}" / "1.txt", backup({title: paste}))


def names(page):
    return page.locator(".shelf .title > :first-child")


def test_a_newcomer_sees_how_to_begin_and_then_their_teams_first(page, tabs):
    expect(page.locator("h1")).to_have_text("How good is your Gen 3 OU Team?")
    expect(page.get_by_label("Your Team")).to_be_in_viewport()
    page.get_by_role("link", name="Try an example").click()
    press(page, "Just keep it")
    page = tabs()
    expect(names(page)).to_be_in_viewport()
    page.get_by_role("link", name="Paste Teams").click()
    expect(box := page.get_by_label("Your Team")).to_be_focused()
    box.dispatch_event("drop", {"dataTransfer": page.evaluate_handle(CARRIED, [MOLE, True])})
    expect(page.locator("#ruling")).to_contain_text("It is legal")
    box.fill("")
    page.evaluate(PASTE, page.evaluate_handle(CARRIED, [CHAMP, False]))
    expect(box).to_have_value(CHAMP)


@pytest.mark.slow
def test_a_backup_shows_its_one_typo_and_says_what_it_added(page, app):
    others = "".join(f"=== [gen9ou] Other {n} ===\n\nGholdengo\n- Recover\n\n" for n in range(40))
    others += f"=== [gen3ou-box] Sets ===\n\n{MOLE}=== [gen3ou] Untitled 9 ===\n\n"
    text = others + backup({"Cup/Moles": MOLE, "Punch": CHAMP.replace("Punch", "Pnch")})
    box = page.get_by_label("Your Team")
    box.fill("\ufeff" + text.replace("\n", "\r\n"))
    page.get_by_text("Did you mean Dynamic Punch?").click()
    selected = box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert (selected, page.get_by_role("alert").count()) == ("- Dynamic Pnch", 1)
    left_out = "Left out: 40 Teams of another format (gen9ou), 1 box and 1 empty Team."
    expect(page.locator("#ruling")).to_contain_text(left_out)
    press(page, "Just keep it")
    expect(page.locator("#sent")).to_contain_text("New: 1 Team. Moles")
    expect(page.get_by_role("heading", name="1 Team is kept")).to_be_in_viewport()
    assert box.input_value() == text
    [team] = crucible.read_teams(app.folder / "teams" / "moles" / "1.txt")
    assert (team.name, team.members[0].species) == ("Moles", "Dugtrio")
    press(page, "Mend it in the builder")
    expect(page.locator("h1")).to_contain_text("Punch")
    expect(page.locator("main")).to_contain_text("Did you mean Dynamic Punch?")
    page.goto(app.address)
    box.fill(member("Jynx", "Oblivious", "Psychic", "(No Move)"))
    press(page, "Mend it in the builder")
    expect(page.locator(".legal")).to_contain_text("Legal in Gen 3 OU")

    page.goto(app.address)
    keep(page, text.replace("Pnch", "Punch"), "")
    for said in ("New: 1 Team. Punch", "Here already: 1 Team. Moles", left_out):
        expect(page.locator("#sent")).to_contain_text(said)
    expect(names(page)).to_have_text(["Moles", "Punch"])
    keep(page, backup({"Cup/Moles": MOLE + KARP}), "")
    expect(page.locator("h1")).to_have_text("Moles Version 2")


def test_a_backup_that_is_sent_twice_is_kept_once_and_still_says_what_it_added(page, app):
    page.get_by_label("Your Team").fill(backup({"A": MOLE, "B": CHAMP}))
    with page.expect_navigation():
        page.get_by_role("button", name="Just keep it").dblclick()
    expect(page.locator("#sent")).to_contain_text("New: 2 Teams. A B")

    # If both clicks get through, the browser shows the answer to the second.
    ticket = page.locator("[name=ticket]").input_value()
    form = urlencode({"ticket": ticket, "paste": backup({"C": JYNX, "D": KARP})}).encode()
    with ThreadPoolExecutor() as pool:
        for reply in pool.map(lambda _: urlopen(app.address, form), range(2)):
            with reply:
                page.goto(reply.url)
            expect(page.locator("#sent")).to_contain_text("New: 2 Teams. C D")
    expect(names(page)).to_have_text([*"ABCD"])


@pytest.mark.slow
def test_500_teams_make_a_short_page_and_can_be_searched_and_chosen(app, tabs):
    punch = member("Jynx", "Oblivious", "Ice Punch", "Hidden Power Grass")
    decoy = member("Snorlax", "Immunity", "Ice Beam", "Focus Punch", "Giga Drain")
    teams = {"Cup/Finals/Décor": punch, "Cup/Rain": decoy, "Decoy": decoy}
    shelve(app, teams | {f"Old/Team {n}": MOLE for n in range(497)})
    page = tabs()
    expect(names(page)).to_have_count(20)
    assert page.evaluate("document.documentElement.scrollHeight") < 2500
    page.get_by_label("Tick Rain").check()
    page.get_by_label("Page 25").click()
    expect(names(page).last).to_have_text("Team 496")
    expect(page.locator(".shelf-ticked b")).to_have_text("1 ticked, 1 not shown")
    assert page.url.endswith("page=25")
    page.keyboard.press("/")
    expect(page.get_by_label(SEARCH)).to_be_focused()
    for search, found in {
        "ice punch": ["Décor"],
        "rain": ["Rain"],
        "gigadrain": ["Decoy", "Rain"],
        "lax focus": ["Decoy", "Rain"],
        "DECOR": ["Décor"],
        "cup": ["Décor", "Rain"],
        "nobody": [],
        "hp grass": ["Décor"],
    }.items():
        page.get_by_label(SEARCH).fill(search)
        expect(names(page)).to_have_text(found)
    page.reload()
    expect(page.locator("#summary")).to_contain_text("1 of 500 Teams")
    expect(page.locator("#summary")).to_contain_text("Download a backup of only 1 Team")
    page.get_by_label(SEARCH).fill("")
    page.get_by_label("Folder", exact=True).select_option(label="Cup (2)")
    page.get_by_label("Order").select_option(label="By folder")
    expect(names(page)).to_have_text(["Rain", "Décor"])
    keep(page, BOMB, "One too many")
    expect(page.get_by_role("alert")).to_contain_text("The app keeps up to 500 Teams")
    expect(page.get_by_label("Your Team")).to_have_value(BOMB)

    page = tabs("prepare")
    page.get_by_label(SEARCH).fill("snorlax")
    page.get_by_role("button", name="Tick these").click()
    expect(page.locator(".chooser")).to_contain_text("2 of 500 Teams. Chosen: Decoy, Rain.")
    page.get_by_label(SEARCH).fill("finals")
    expect(page.locator(".chooser label:visible")).to_have_count(1)
    page.get_by_label("Décor").check()
    sent = page.evaluate("new FormData(document.querySelector('.chooser').form).getAll('team')")
    assert (sorted(sent), overflow(page)) == (["t0", "t1", "t2"], 0)


@pytest.mark.slow
def test_teams_are_filed_exported_deleted_and_brought_back(app, page, tmp_path):
    nicknamed = MOLE.replace("Dugtrio", "é<i Mole (Dugtrio)")
    keep(page, text := backup({"Cup/Sand": nicknamed, HOSTILE: CHAMP, "雨": JYNX}), "")
    page.get_by_label("Tick 雨").check()
    page.get_by_label(SEARCH).fill("sand")
    expect(names(page)).to_have_text(["Sand"])
    page.get_by_label("Tick Sand").check()
    expect(page.locator(".shelf-ticked b")).to_have_text("2 ticked, 1 not shown")
    page.keyboard.press("Enter")
    page.keyboard.type("Best/[2027]")
    press(page, "Move")
    expect(page.locator("#sent")).to_contain_text("Moved to Best/(2027): Sand 雨")
    page.goto(app.address)
    page.get_by_label("Tick 雨").check()
    page.get_by_role("button", name="Untick all").click()
    expect(page.locator(":checked[name=team], .shelf-ticked:visible")).to_have_count(0)
    shelf = page.locator(".shelf .title").all_inner_texts()
    exported = downloaded(page, "Download a backup of 3 Teams", tmp_path).read_text("utf-8")
    assert "=== [gen3ou] Best/(2027)/Sand ===\n\né<i Mole (Dugtrio)" in exported

    page.get_by_label("Tick all").check()
    press(page, "Delete")
    expect(page.locator("h1")).to_have_text("How good is your Gen 3 OU Team?")
    page.get_by_role("link", name="3 deleted Teams").click()
    press(page, "Bring back Sand")
    expect(page.locator("h1")).to_have_text("Sand Version 1")
    page.goto(app.address)
    keep(page, text, "")
    expect(page.locator("#sent")).to_contain_text("Here already: 1 Team. Sand")
    press(page, "Bring them back")
    assert page.locator(".shelf .title").all_inner_texts() == shelf
    assert page.evaluate("[typeof ran, document.images.length]") == ["undefined", 0]

    # Where it was filed here or in Showdown, a change to it is a new version.
    for folder, paste, number in (("Cup", MOLE + KARP, 2), ("Best/(2027)", MOLE + JYNX, 3)):
        keep(page, backup({f"{folder}/Sand": paste}), "")
        expect(page.locator("h1")).to_have_text(f"Sand Version {number}")
        page.goto(app.address)

    shutil.rmtree(app.folder / "teams")
    keep(page, exported, "")
    assert page.locator(".shelf .title").all_inner_texts() == shelf
    assert downloaded(page, "Download a backup", tmp_path).read_text("utf-8") == exported


@pytest.mark.slow
def test_a_backup_is_measured_and_ranked(page, tmp_path):
    strong = crucible.read_teams(EXAMPLES / "offence.txt")[0].paste
    text = backup({"Weak/@Fish": KARP, "Strong": strong, "Weak/Bomb": BOMB})
    page.get_by_label("Your Team").fill(text)
    press(page, "Measure it")
    expect(page.locator(".shelf .strength-brief b")).to_have_count(3, timeout=WAIT)
    press(page, "Stop")
    page.get_by_label("Order").select_option(label="By Strength")
    expect(names(page)).to_have_text(["Strong", "@Fish", "Bomb"])

    page.get_by_role("link", name="Ranking").click()
    expect(page.locator(".verdict")).to_contain_text("Strong is the strongest")
    expect(page.locator("td.places")).to_have_text(["1", "2 to 3", "2 to 3"])
    with downloaded(page, "Download as CSV", tmp_path).open(encoding="utf-8-sig") as file:
        first, fish, _ = csv.DictReader(file)
    assert (first["team"], fish["team"], fish["worst_rank"]) == ("Strong", "'@Fish", "3")
    assert float(fish["ci_high"]) < float(first["ci_low"]) < float(first["strength"])
    page.get_by_label("Folder", exact=True).select_option("Weak")
    expect(page.locator(".verdict")).to_contain_text("it is within the error of Bomb")
    press(page, "Sharpen them")
    press(page, "Stop")
    expect(page.locator("#summary")).to_contain_text("2 of 3 Teams")


@pytest.mark.slow
def test_a_ruling_is_never_shown_for_other_text_even_with_the_app_stopped(page, app):
    box, ruling = page.get_by_label("Your Team"), page.locator("#ruling")
    box.fill(MOLE)
    expect(ruling).to_contain_text("It is legal")
    app.kill()
    box.fill(ILLEGAL)
    assert "legal" not in ruling.inner_text()
    expect(ruling).to_have_text("Not checked: the app has stopped.")
    app.start()
    expect(ruling).to_contain_text("Mewtwo is tagged Uber", timeout=WAIT)
