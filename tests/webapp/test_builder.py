"""A Team's page, in real Chromium."""

import json
import re

import pytest
from helpers.app import keep, press
from helpers.browser import overflow
from helpers.tiny import CHAMP, JYNX, KARP, MOLE, member
from playwright.sync_api import expect

import crucible


@pytest.fixture
def page(page):
    """With no Strength and no threats, which would take more time than all the rest."""
    for part in ("strength", "threats"):
        page.context.route(f"**/{part}", lambda route: route.fulfill(status=204))
    return page


def pick(page, label, typed):
    field = page.get_by_role("combobox", name=label, exact=True)
    field.fill(typed)
    expect(field).to_have_attribute("aria-activedescendant", re.compile("choice"))
    field.press("Enter")


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def use_text(page, text):
    page.locator("#as-text").evaluate("fold => { fold.open = true }")
    page.get_by_label("Its paste").fill(text)
    click(page, "Use this text")


def versions(app, id):
    paths = sorted((app.folder / "teams" / id).glob("*.txt"))
    return [crucible.read_teams(path)[0].members for path in paths]


def test_a_member_is_edited_in_place_and_the_draft_becomes_one_version(page, app):
    keep(page, MOLE + CHAMP, "Edited")
    speed, damage = page.get_by_label("Spe stat"), page.locator("#damage")
    expect(damage).to_contain_text("Your Dugtrio is faster, 339 to")
    assert speed.bounding_box()["y"] + 20 < page.locator(".saving").bounding_box()["y"]
    page.get_by_label("Nature").select_option("Jolly")
    page.get_by_label("Spe EVs").fill("")
    page.keyboard.type("200")
    expect(speed).to_have_text("358")
    expect(damage).to_contain_text("faster, 358 to")

    page.get_by_label("Move 2").click()
    expect(page.locator("#completions b").first).to_have_text("Earthquake")
    pick(page, "Move 2", "rock")
    pick(page, "Item", "band")
    pick(page, "Foe", "+1 mence")
    ours = "Jolly 252 Atk Choice Band Dugtrio Rock Slide"
    [line] = crucible.calc(ours, "+1 Salamence").moves["text"]
    expect(damage).to_contain_text(line)

    page.get_by_role("tab", name="Tune its spread").click()
    page.get_by_label("Goal", exact=True).fill("Starmie")
    page.keyboard.press("Enter")
    expect(page.locator(".meanings")).to_contain_text(re.compile("361.*fastest common set", re.S))
    expect(page.locator(".offer").first).to_contain_text("Speed 358 → 36")

    page.reload()
    expect(page.locator("#goals")).to_contain_text("Outspeed Starmie")
    expect(page.locator("h1")).to_have_text("Edited Draft")
    expect(page.get_by_label("Move 2")).to_have_value("Rock Slide")
    click(page, "Machamp")
    click(page, "Lead with it")
    expect(page.locator(".sets b")).to_have_text(["Machamp", "Dugtrio"])
    page.locator(".common button").first.click()
    expect(page.locator(".sets li").first.locator(".type")).to_have_count(4)
    click(page, "Undo")
    expect(page.get_by_label("Move 1")).to_have_value("Dynamic Punch")
    assert len(versions(app, "edited")) == 1

    page.get_by_label("Its name").fill("Punch")
    press(page, "Save as version 2")
    expect(page.locator("h1")).to_have_text("Punch Version 2")
    [_, (_, mole)] = versions(app, "edited")
    assert (mole.item, mole.nature, mole.evs.speed) == ("Choice Band", "Jolly", 200)
    press(page, "Go back to version 1")
    expect(page.locator("h1")).to_have_text("Punch Version 3")
    first, _, third = versions(app, "edited")
    assert third == first
    page.get_by_label("Its name").fill("Punchier")
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_contain_text('Not renamed yet. It is "Punch" until')
    expect(page.get_by_role("button", name="Save the new name")).to_be_visible()


def test_a_refused_edit_is_in_view_and_an_illegal_team_stays_a_draft(page, app):
    keep(page, MOLE, "Refused")
    page.get_by_label("Move 1").fill("Earthquaek")
    page.keyboard.press("Enter")
    refusal = page.locator("#refusal")
    expect(refusal).to_have_text(re.compile("Not saved.*Did you mean Earthquake"))
    expect(refusal).to_be_in_viewport()
    expect(page.get_by_label("Move 1")).to_have_value("Earthquake")
    page.get_by_label("Species").fill("")
    page.keyboard.press("Enter")
    expect(refusal).to_contain_text("To take Dugtrio off the Team, press Remove")
    expect(page.get_by_label("Species")).to_have_value("Dugtrio")
    use_text(page, unread := MOLE.replace("252 Atk", "lots"))
    expect(refusal).to_contain_text("is not a number and a stat")
    expect(page.get_by_label("Its paste")).to_have_value(unread.strip() + "\n\n")
    expect(page.get_by_text("Saved as version")).to_be_hidden()

    use_text(page, MOLE.replace("Earthquake", "Surf"))
    expect(page.locator("#ruling")).to_contain_text("Dugtrio can't learn Surf")
    press(page, "Save as version 2")
    expect(refusal).to_have_text(re.compile("Not saved. Dugtrio can't learn Surf"))
    expect(refusal).to_be_in_viewport()
    expect(page.locator("h1")).to_have_text("Refused Draft")
    assert len(versions(app, "refused")) == 1
    click(page, "Discard")
    expect(page.locator("h1")).to_have_text("Refused Version 1")

    (in_the_way := app.folder / "drafts" / "refused.json").mkdir()
    page.get_by_label("Nature").select_option("Jolly")
    expect(refusal).to_contain_text("Not saved. Cannot write")
    expect(page.get_by_label("Nature")).to_have_value("Hardy")
    in_the_way.rmdir()


def test_a_species_that_is_typed_before_the_script_has_come_is_not_lost(page, app):
    held = []
    page.route("**/app.js", lambda route: held.append(route))
    page.goto(app.address + "build", wait_until="commit")
    page.get_by_label("Species").fill("Jolteon")
    page.keyboard.press("Enter")
    assert held
    page.unroute("**/app.js")
    page.wait_for_load_state()
    click(page, "Save and play")
    expect(page).to_have_url(re.compile("/play"))
    assert [each.species for each in versions(app, "jolteon")[0]] == ["Jolteon"]


def test_a_refused_paste_opens_as_a_draft_or_else_as_text(page, app):
    def mend(paste, name):
        sent = page.request.post(app.address + "build", form={"paste": paste, "name": name})
        return sent.status, sent.url, sent.text()

    _, address, _ = mend("=== Wet ===\n" + MOLE.replace("Earthquake", "Surf"), "")
    page.goto(address)
    expect(page.locator("h1")).to_have_text("Wet Draft")
    expect(page.locator("#ruling")).to_contain_text("Dugtrio can't learn Surf")
    status, _, html = mend(MOLE.replace("Earthquake", "Earthquaek"), "Misspelt")
    assert status == 422
    assert re.search(r"Misspelt.* open>.*- Earthquaek.*Did you mean Earthquake", html, re.S)


@pytest.mark.slow
def test_a_draft_outlasts_a_newer_version_and_going_back(page, tabs, app):
    keep(page, MOLE, "Overtaken")
    pick(page, "Item", "left")
    expect(page.locator("#standing")).to_contain_text("add Leftovers")
    keep(other := tabs(), CHAMP, "Overtaken")
    expect(other.locator("#notices")).to_contain_text("Version 2 was saved after this draft began")
    press(other, "Go back to version 1")
    held = [(first.species, first.item) for [first] in versions(app, "overtaken")]
    assert held == [("Dugtrio", ""), ("Machamp", ""), ("Dugtrio", "Leftovers"), ("Dugtrio", "")]


def test_hidden_powers_type_is_in_words_and_can_be_changed(page, app):
    bare = member("Jolteon", "Volt Absorb", "Hidden Power")
    keep(page, bare.replace("- Hidden Power", "Hidden Power: Dark\n- HP Ice"), "Power")
    expect(page.get_by_role("alert")).to_contain_text('delete the line "Hidden Power: Dark"')
    keep(page, bare, "Power")
    stored = (app.folder / "teams" / "power" / "1.txt").read_text("utf-8")
    assert "Hidden Power: Dark" in stored
    shown = page.locator(".sets .type")
    expect(shown).to_have_text("Hidden Power Dark")
    use_text(page, stored.replace("- Hidden Power", "- Hidden Power [Ice]"))
    expect(shown).to_have_text("Hidden Power Ice")
    page.get_by_label("Hidden Power's type").select_option("Grass")
    expect(shown).to_have_text("Hidden Power Grass")
    expect(page.get_by_label("SpA IVs")).to_have_value("30")
    pick(page, "Move 1", "hp fire")
    press(page, "Save as version 2")
    expect(shown).to_have_text("Hidden Power Fire")


@pytest.mark.slow
def test_threats_follow_an_edit_and_a_cell_leads_to_its_damage_and_a_spread(page):
    page.context.unroute("**/threats")
    keep(page, JYNX, "Threatened")
    ours = page.locator(".tiers .ours button")
    expect(ours).to_have_text("226")
    held = []
    page.route("**/threats", lambda route: held.append(route))
    page.get_by_label("Spe EVs").fill("100")
    while not held:
        page.wait_for_timeout(50)
    page.get_by_label("Spe EVs").fill("252")
    expect(page.get_by_label("Spe stat")).to_have_text("289")  # It does not wait for the threats.
    expect(page.locator("#damage")).to_contain_text("faster, 289 to")
    page.unroute("**/threats")
    expect(ours).to_have_text("289")
    page.get_by_role("button", name="Jynx against Tyranitar").first.press("Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile(r"loses, in \d+ of \d+ duels"))
    expect(dialog).to_contain_text(re.compile(r"Jynx Blizzard vs\. .* Tyranitar: \d+-\d+"))
    dialog.get_by_role("button", name="Survive it: Earthquake").click()
    expect(page.locator("#goals")).to_contain_text(re.compile("Survive .*Tyranitar Earthquake"))
    click(page, "Take this spread")
    expect(page.locator("#spread")).to_contain_text("It has this")
    expect(page.locator(".proofs")).to_contain_text(re.compile("no OHKO|2HKO"))
    expect(page.get_by_label("Def EVs")).not_to_have_value("0")
    assert overflow(page) == 0


@pytest.mark.slow
def test_a_tick_keeps_a_species_or_its_whole_set(page, app):
    keep(page, MOLE + CHAMP + KARP, "Ticked")
    page.get_by_label("Keep Dugtrio").check()
    page.get_by_label("Keep the whole set of Machamp").check()
    pick(page, "Item", "left")
    press(page, "Design around the ticked")
    job = json.loads((app.folder / "runs" / page.url.split("/")[-1] / "job.json").read_bytes())
    press(page, "Cancel")
    assert (job["keep"], job["version"]) == (["Dugtrio", "Machamp:set"], 2)


@pytest.mark.slow
def test_edits_in_two_tabs_are_both_kept(page, tabs, app):
    keep(page, MOLE + CHAMP, "Shared")
    other = tabs("teams/shared")
    click(page, "Move it later")
    expect(page.locator(".sets b")).to_have_text(["Machamp", "Dugtrio"])
    pick(other, "Item", "left")
    expect(other.locator(".sets li").nth(1)).to_contain_text(re.compile(r"Dugtrio\s+Leftovers"))
    use_text(page, KARP)
    expect(page.get_by_role("alert")).to_contain_text("perhaps in another tab")
    press(other, "Save as version 2")
    click(page, "Use this text")
    press(page, "Save as version 3")
    assert [[each.species for each in team] for team in versions(app, "shared")] == [
        ["Dugtrio", "Machamp"],
        ["Machamp", "Dugtrio"],
        ["Magikarp"],
    ]

    for tab in (page, other):
        tab.goto(app.address + "teams/shared")
    pick(page, "Move 2", "flail")
    expect(page.locator("#standing")).to_contain_text("add Flail")
    pick(other, "Move 3", "tackle")
    expect(other.locator("#standing")).to_contain_text("add Tackle")
    press(page, "Save as version 4")
    expect(page.locator("#standing")).to_contain_text("Magikarp: add Tackle")
    expect(page.locator("#notices")).to_be_empty()


@pytest.mark.slow
def test_edits_outlast_the_app_being_stopped(page, tabs, app):
    keep(page, MOLE, "Stopped")
    pick(page, "Item", "left")
    expect(page.locator("#standing")).to_contain_text("add Leftovers")
    app.kill()
    page.get_by_label("Nature").select_option("Jolly")
    expect(page.get_by_text("Not saved yet")).to_be_in_viewport()
    expect(page.get_by_text("Legal in Gen 3 OU")).to_be_hidden()
    page.close()
    app.start()
    expect(tabs("teams/stopped").locator("#standing")).to_contain_text(
        "add Leftovers, Jolly for Hardy"
    )


@pytest.mark.slow
def test_a_newcomer_builds_a_team_from_three_tunes_it_measures_it_and_plays_it(tabs):
    page = tabs()
    page.get_by_role("link", name="Build a new Team").click()
    members = page.locator(".sets b")
    for count, typed in enumerate(("ttar", "skarm", "swam", "", "", ""), 1):
        click(page, "Add a Pokémon")
        expect(page.get_by_label("Species")).to_be_focused()
        if typed:
            pick(page, "Species", typed)
        else:
            suggestions = page.locator("#slot[aria-busy=false]")
            expect(suggestions).to_contain_text(re.compile("Answers .*No battle was played", re.S))
            suggestions.get_by_role("button").first.click()
        expect(members).to_have_count(count)

    page.get_by_role("link", name="Teams").click()
    page.get_by_role("link", name="A new Team", exact=True).click()
    page.get_by_role("tab", name="Tune its spread").click()
    page.get_by_label("Goal", exact=True).fill("230")
    click(page, "Add goal")
    click(page, "Take this spread")
    expect(page.get_by_label("Spe stat")).to_have_text("231")
    expect(page.locator(".strength:not([data-status=stale]) b")).to_have_text(re.compile(r"\d%"))
    press(page, "Save and play")
    press(page, "Battle")
    expect(page.locator("main")).to_contain_text("Tyranitar")
    kept = tabs("teams/tyranitar-and-skarmory")
    expect(kept.get_by_label("Spe stat")).to_have_text("231")
    expect(kept.locator("#goals")).to_contain_text("Outspeed 230")
