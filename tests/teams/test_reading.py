"""A messy paste gives the clean paste's Team, and a broken one a Refusal that names the line."""

import re
import time

import pytest
from helpers.paths import FIXTURES

from crucible.dex.stats import Stats
from crucible.errors import InputError
from crucible.teams import read

CLEAN = (FIXTURES / "teams" / "clean.txt").read_text("utf-8")
(TEAM,) = read(CLEAN).teams


def edited(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


def each_line(template):
    return "".join(template.format(line) for line in CLEAN.splitlines())


def problems_of(paste):
    reading = read(paste)
    assert reading.teams == ()
    (refusal,) = reading.refusals
    return "\n".join(refusal.problems)


def names_in(text):
    return [team.name for team in read(text).teams]


def test_a_clean_paste_is_read_whole():
    assert TEAM.paste == CLEAN
    assert read(CLEAN).notes == ()


OLD_STATS = edited("SpD", "SDef").replace("SpA", "SAtk").replace("Spe", "Spd")
SAME_TEAM = {
    "lower case": CLEAN.lower().replace("café", "Café"),
    "upper case": CLEAN.upper().replace("CAFÉ", "Café"),
    "title case": CLEAN.title(),
    "CRLF": edited("\n", "\r\n"),
    "CR": edited("\n", "\r"),
    "CRLF converted twice": edited("\n", "\r\r\n"),
    "trailing spaces": each_line("{}  \n"),
    "indented": each_line("\t {}\n"),
    "tabs": edited(" ", "\t"),
    "non-breaking spaces": edited(" ", "\xa0"),
    "zero-width spaces": each_line("\u200b{}\ufeff\n"),
    "colours from a terminal": each_line("\x1b[32m{}\x1b[0m\n"),
    "no blank lines": edited("\n\n", "\n"),
    "a blank line after every line": edited("\n", "\n\n"),
    "quoted": each_line("> > {}\n"),
    "bold": re.sub(r"(Ability:|EVs:|Tyranitar)", r"**\1**", CLEAN),
    "BBCode": edited("Zapdos @ Magnet", "[B]Zapdos @ Magnet[/B]"),
    "HTML entities": edited("'", "&#39;").replace(" @ ", "&nbsp;@ "),
    "escaped Markdown": edited("\n- ", "\n\\- "),
    "en dashes": edited("-", "\N{EN DASH}"),
    "bullets": edited("\n- ", "\n• "),
    "tildes": edited("\n- ", "\n~"),
    "stars": edited("\n- ", "\n* "),
    "no bullets": edited("\n- ", "\n"),
    "every line a bullet": re.sub(r"(?m)^(?=[A-Z])(?!Café)", "- ", CLEAN),
    "numbered sets": edited("Gengar", "5. Gengar"),
    "Smogon's move labels": edited("- Spikes", "Move 1: Spikes"),
    "a smart apostrophe": edited("'", "\N{RIGHT SINGLE QUOTATION MARK}"),
    "a decomposed accent": edited("é", "e\u0301"),
    "Trait": edited("Ability:", "Trait:"),
    "no spaces": edited(": ", ":").replace(" @ ", "@").replace(" / ", "/"),
    "Nature first": re.sub(r"(\w+) Nature", r"Nature: \1", CLEAN),
    "a nature's leaning": edited("Adamant Nature", "Adamant Nature (+Atk, -SAtk)"),
    "an item line": edited(" @ Magnet", "\nItem: Magnet"),
    "no item": edited("Blissey", "Blissey @ (No Item)"),
    "its species for a nickname": edited("Zapdos", "Zapdos (Zapdos)"),
    "no nickname before the species": edited("Zapdos", " (Zapdos)"),
    "HP Ice": edited("Hidden Power [Ice]", "HP Ice"),
    "Hidden Power Ice": edited("[Ice]", "Ice"),
    "Hidden Power (Ice)": edited("[Ice]", "(Ice)"),
    "Hidden Power: Ice": edited(" [Ice]", ": Ice"),
    "the cartridge's spelling": edited("Self-Destruct", "Selfdestruct"),
    "old stat labels": OLD_STATS,
    "old stat labels in lower case": OLD_STATS.lower().replace("café", "Café"),
    "Spd beside SpD": edited("Spe", "Spd"),
    "long stat labels": edited("SpD", "Sp. Def").replace("Atk", "Attack").replace("Spe", "Speed"),
    "commas between stats": edited(" / ", ", "),
    "stats before numbers": re.sub(r"(\d+) (\w+)", r"\2 \1", CLEAN),
    "a repeated line": edited("Bold Nature\n", "Bold Nature\nBold Nature\n"),
}


@pytest.mark.parametrize("paste", SAME_TEAM.values(), ids=SAME_TEAM)
def test_a_messy_paste_gives_the_same_team(paste):
    reading = read(paste)
    assert (reading.teams, reading.refusals, reading.notes) == ((TEAM,), (), ())


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "line",
    [
        "My sand team",
        "Sand",
        "# Sand",
        "```",
        "[code]",
        "=======",
        "Format: gen3ou",
        "Here is my team, what do you think?",
        "Write to me @ the forum",
        "Tyranitar | Skarmory | Blissey | Zapdos | Gengar | Snorlax",
        "Blissey",
        "Thanks!",
        "6 wins so far",
    ],
)
def test_prose_around_the_sets_is_skipped_and_reported(line, gap):
    between = CLEAN.replace("\n\nZapdos", f"{gap}{line}{gap}Zapdos")
    for paste in (line + gap + CLEAN, between, CLEAN.rstrip() + gap + line):
        reading = read(paste)
        assert reading.teams == (TEAM,)
        (note,) = reading.notes
        assert f'"{line}": skipped' in note


@pytest.mark.parametrize(
    "after",
    [
        "Threats:\n- Swampert\n- Anything with Fire Blast",
        "Threats\nSwampert\nMetagross",
        "Baton Pass",
        "Weak to sand (Tyranitar)",
        "Struggles with leads (Metagross)",
    ],
)
def test_a_write_up_after_the_team_is_not_part_of_it(after):
    reading = read(f"{CLEAN}\n{after}\n")
    assert reading.teams == (TEAM,)
    assert len(reading.notes) == len(after.splitlines())


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [
        ("EVs: 252 HP / 8 Def / 248 SpD", "EVs: 252 HPP / 8 Def", '"252 HPP" is not a number and'),
        ("EVs: 252 HP / 8 Def / 248 SpD", "EVs: 252 HP / 8 HP", "second time"),
        ("EVs: 252 HP / 8 Def / 248 SpD", "EVs: -4 HP", "not a number and a stat"),
        ("EVs: 252 HP / 8 Def / 248 SpD", "EVs: 252 HP 8 Def", "not a number and a stat"),
        ("EVs: 252 HP / 8 Def / 248 SpD", "252 HP / 8 Def / 248 SpD", "start it with EVs:"),
        ("EVs: 252 HP / 8 Def / 248 SpD", "252 HP 8 Def 248 SpD", "start it with EVs:"),
        ("EVs: 252 HP / 8 Def / 248 SpD", "Eevs: 252 HP / 8 Def", "start it with EVs:"),
        ("IVs: 0 Atk", "IVs: 252 Atk", "from 0 to 31"),
        ("Level: 99", "Level: high", "whole number"),
        ("Level: 99", "Level 99", "label and colon"),
        ("Happiness: 254", "Happiness: 300", "from 0 to 255"),
        ("Shiny: Yes", "Shiny: maybe", "Yes or No"),
        ("Ability: Keen Eye", "Abilty: Keen Eye", "as in Ability:"),
        ("Impish Nature", "Impish", "as in Adamant Nature"),
        ("Impish Nature", "Impish Natrue", "as in Adamant Nature"),
        ("Impish Nature", "Impish Nature (or Careful if you fear Zapdos)", "as in Adamant Nature"),
        ("- Whirlwind", "Whirlwnd", "Start a move with a dash"),
        ("- Toxic", "I have not picked this move yet.", "or delete it"),
        ("- Protect", "Protcet", "Start a move with a dash"),
        ("Zapdos @ Magnet", "Zapdos @ じしゃく", "English name"),
        ("- Whirlwind", "- Whirlwind / Roar", "pick one"),
        ("- Whirlwind", "- Whirlwind or Roar", "pick one"),
        ("- Hidden Power [Ice]", "- Hidden Power [Ice/Grass]", "pick one"),
        ("Zapdos @ Magnet", "Zapdos @ Leftovers / Lum Berry", "pick one"),
        ("Zapdos @ Magnet", "Zapdos / Raikou @ Magnet", "pick one"),
        ("Ability: Keen Eye", "Ability: Keen Eye / Sturdy", "pick one"),
        ("Impish Nature", "Impish / Careful Nature", "pick one"),
    ],
)
def test_a_broken_line_is_named_with_its_fix(old, new, fix):
    number = CLEAN.splitlines().index(old) + 1
    (problem,) = problems_of(edited(old, new)).splitlines()
    assert problem.startswith(f'Line {number}, "{new}": ')
    assert fix in problem


@pytest.mark.parametrize("second", ["EVs: 252 Spe", "Careful Nature"])
def test_two_lines_for_one_field_are_alternatives(second):
    assert "pick one" in problems_of(edited("- Spikes", f"{second}\n- Spikes"))


def test_a_paste_cut_at_either_end_is_refused():
    assert "in no set" in problems_of(CLEAN.partition("\n")[2])
    assert "no moves" in problems_of(CLEAN.partition("Ability: Immunity")[0])
    assert "no moves" in problems_of(CLEAN.partition("Ability: Natural Cure")[0])


def test_a_short_team_is_read_with_a_note():
    reading = read(CLEAN.partition("Snorlax")[0])
    assert reading.notes == ("team has only 5 of 6 Pokémon.",)


@pytest.mark.parametrize(
    "nickname",
    ["#1", "- x -", "Level: 5", "a @ b", "(hi)", "Bold Nature", "a/b", "== o", "Roar", "バンギ"],
)
@pytest.mark.parametrize("item", ["", " @ Leftovers"])
def test_a_nickname_may_look_like_anything(nickname, item):
    (team,) = read(edited("Blissey", f"{nickname} (Blissey) (F){item}")).teams
    member = team.members[2]
    assert (member.nickname, member.species, member.gender) == (nickname, "Blissey", "F")


def test_names_from_outside_gen_3_stay_as_typed():
    paste = "Great Tusk\nAbility: Protosynthesis\n- Headlong Rush\n\nType: Null\nLevel: 5\n- U-turn"
    (team,) = read(paste, format="gen9ou").teams
    assert [(member.species, member.moves) for member in team.members] == [
        ("Great Tusk", ("Headlong Rush",)),
        ("Type: Null", ("U-turn",)),
    ]


@pytest.mark.parametrize(
    ("label", "evs"), [("Spd", Stats(4, 0, 0, 0, 0, 252)), ("spd", Stats(4, 0, 0, 0, 252, 0))]
)
def test_spd_with_nothing_to_go_on_is_read_as_showdown_does_with_a_note(label, evs):
    reading = read(f"Gengar\nEVs: 4 HP / 252 {label}\n- Taunt")
    assert reading.teams[0].members[0].evs == evs
    assert "Write Spe or SpD" in reading.notes[0]


def test_frustration_implies_no_happiness_unless_told_otherwise():
    sets = "Snorlax\n- frustration\n\nTauros\nHappiness: 9\n- Frustration"
    assert [member.happiness for member in read(sets).teams[0].members] == [0, 9]


def test_a_backup_names_its_teams_and_remembers_their_folders():
    headers = ["=== [gen3ou] Old/Stall/One ===", "===[Gen 3 OU] Two===", "=== [gen3] Three"]
    reading = read("".join(f"{header}\n\n{CLEAN}\n" for header in [*headers, "=== Four ==="]))
    assert [team.name for team in reading.teams] == ["One", "Two", "Three", "Four"]
    assert {team.members for team in reading.teams} == {TEAM.members}
    assert reading.folders == {"One": "Old/Stall"}


def test_a_backup_keeps_its_good_teams_when_others_are_refused():
    reading = read(
        f"=== [gen9ou] New ===\n{CLEAN}=== [gen3ou] Empty ===\n=== [gen3ou] Good ===\n{CLEAN}"
    )
    assert [team.name for team in reading.teams] == ["Good"]
    new, empty = reading.refusals
    assert "--format gen9ou" in str(new)
    assert "no sets" in str(empty)


def test_each_team_of_a_backup_has_its_own_text_even_if_it_cannot_be_read():
    broken = "Zapdos\n- Roar\n\nJynx\n- Psychic\nEVs: 4 HPP\n"
    packed = "Jynx||||psychic|||||||\n"
    reading = read(f"=== [gen3ou] A ===\n\n{broken}\n=== [gen3ou] B ===\n\n{packed}")
    assert [each.team for each in reading.refusals] == ["A"]
    assert [reading.text_of(name) for name in "ABC"] == [broken, packed, ""]


def test_two_teams_with_no_header_are_told_how_to_separate():
    assert "=== [gen3ou] Name ===" in problems_of(f"{CLEAN}\n{CLEAN}")


def test_packed_teams_come_one_a_line_with_or_without_a_label():
    packed = TEAM.packed
    text = f"{packed}\ngen3ou]Old/Sand|{packed}\nRain|{packed}\n=== Sun ===\n{packed}\n"
    assert names_in(text) == ["team", "Sand", "Rain", "Sun"]
    assert {team.digest for team in read(text).teams} == {TEAM.digest}
    assert "--format gen9ou" in problems_of(f"gen9ou]New|{packed}")


def test_a_packed_ability_may_be_a_slot():
    for slot, ability in [("", "Keen Eye"), ("0", "Keen Eye"), ("1", "Sturdy")]:
        assert read(TEAM.packed.replace("keeneye", slot)).teams[0].members[1].ability == ability
    assert "slot H" in problems_of(TEAM.packed.replace("keeneye", "H"))


@pytest.mark.parametrize(
    "packed",
    [TEAM.packed[:20], TEAM.packed[:-20], TEAM.packed + "]", TEAM.packed.replace("128", "x")],
)
def test_a_damaged_packed_team_is_refused(packed):
    assert "Line 1, set" in problems_of(packed)


def test_equal_names_stay_apart_across_teams_and_refusals():
    sections = [("A", CLEAN), ("A", ""), ("A", CLEAN), ("A (2)", CLEAN)]
    reading = read("".join(f"=== {name} ===\n{sets}" for name, sets in sections))
    assert [team.name for team in reading.teams] == ["A", "A (4)", "A (2)"]
    assert [refusal.team for refusal in reading.refusals] == ["A (3)"]


def test_nothing_that_steers_a_terminal_survives():
    nasty = "a\x1b[2Jb\x1b]0;title\x07c\u202ed\ud800e\x08"
    reading = read(
        f"{nasty} said hello.\n=== {nasty} ===\n{edited('Café', nasty)}"
        f"=== {'x' * 500} ===\nGengar\nEVs: {nasty}{'y' * 500}\n- Taunt"
    )
    (team,), (refusal,) = reading.teams, reading.refusals
    assert team.name == team.members[1].nickname == "abcde"
    for text in (refusal.team, *refusal.problems, *reading.notes):
        assert text.isprintable()
        assert len(text) < 400


def test_a_flood_of_notes_is_counted():
    assert read("Blah blah.\n" * 1000 + CLEAN).notes[-1] == "the paste: And 980 more."


@pytest.mark.parametrize(
    "unit",
    [*"a (|]\r=>@/&\u0301", "\x1b]", "\x1b[", "[b=", "<b ", "(+a", "a ", "1 ", " nature", "spd"],
    ids=ascii,
)
def test_long_lines_take_no_time(unit):
    flood = unit * (50_000 // len(unit))
    start = time.process_time()
    read(f"{CLEAN}{flood}\nEVs: {flood}\n- {flood}\n" + f"IVs: {flood[:1900]}\n" * 20)
    assert time.process_time() - start < 1


def test_there_is_a_limit_to_the_teams_in_a_run():
    assert len(set(names_in("Mew\n- Pound\n" + "== a\nMew\n- Pound\n" * 1999))) == 2000
    with pytest.raises(InputError, match="more than 2,000 Teams"):
        read("== a\n" * 2001)
