"""What to do about something, worded for a terminal and for the app, which has no flags.

An outline holds a Remedy itself. An error, a note or a result's file holds its sentence for a
terminal, from which `plainly` knows it again. So a sentence that has been released stays as it is.
"""

import re
from enum import Enum


class Remedy(Enum):
    """`str` gives it for a terminal. Fill any `{}` in that with `given`."""

    # The app has a button for each of these.
    SETTLE_THE_PICK = "Raise --max-battles to settle it.", "More battles may settle it."
    SETTLE_AN_ANSWER = (
        "Where an answer is not clear, raise --max-battles.",
        "Where an answer is not clear, more battles may settle it.",
    )
    SETTLE_THE_VARIANTS = (
        "Raise --max-battles, or --margin, to settle what is undecided.",
        "More battles may settle what is undecided.",
    )
    SETTLE_THE_FIXES = (
        "Raise --max-battles to settle those that are not shown to help.",
        "More battles may settle those that are not shown to help.",
    )
    SEARCH_LONGER = "More battles (--max-battles) may find one.", "More battles may find one."

    # The app asks for these in a form.
    NAME_A_PLAYER = "Name one of those with --player.", "Choose one of those."
    GIVE_A_PLAYER = "Give the player's name with --player.", "Give the player's name."
    NAME_A_SIDE = "Say which is yours, with --side.", "Say which player you were."
    NAME_ANOTHER_SIDE = "Give p1, p2, {}.", "Say which player you were."
    ALLOW_MORE_BATTLES = "Raise --max-battles to {} or more.", "Try again without Quick."
    CHOOSE_A_PASTE = (
        "Give the paste that was used in this game, or none.",
        "Choose the Team that you used, or have it guessed.",
    )
    PICK_ONE = "pick one, or have `crucible compare` try each.", "pick one."
    COMPARE_FEWER = "Rank them with `crucible eval` first, and compare the best.", "Compare fewer."

    # The app has no such option.
    WIDEN_THE_MARGIN = "A wider --margin may call it equivalent.", ""
    CONFIRM_LONGER = "More battles (--confirm-battles) may settle the rest.", ""
    USE_THE_GAUNTLET = "For a figure nearer to real play, add --gauntlet g4.", ""
    PLAY_ITS_FORMAT = ", or play it with --format {} and a --pilot for it", ""
    CHOOSE_A_NATURE = "To choose, give --nature.", ""
    NAME_ITS_TEAM = "For its real ones, give it as team.txt:{}.", ""
    START_AFRESH = "--no-resume, or resume=False, starts afresh.", ""

    # Something is wrong with the machine, or with a file.
    FETCH_LATER = "run the same command later to go on.", "try again later."
    TRY_SHOWDOWN = "Try --arena showdown.", "That is a bug in crucible: please report it."
    SEE_THE_DOCTOR = "Run `crucible doctor`.", "Restart the app, and try again."
    SEE_THE_DOCTOR_IF_AGAIN = (
        "Run this again; if it happens again, run `crucible doctor`.",
        "Try again, and if it happens again, restart the app.",
    )
    REINSTALL_SHOWDOWN = (
        "to have it installed afresh, then run `crucible doctor`.",
        "and restart the app, to have it installed afresh.",
    )
    COMPILE = (
        "Install a C compiler and install crucible again; or, in a checkout, run "
        "`python scripts/compile.py`.",
        "To speed it up, install a C compiler and then install crucible again.",
    )
    OPEN_A_RESULT = "Open a file that --out or save wrote.", "Delete that run, and do it again."
    EVALUATE_FIRST = " For a Team, run `crucible eval` first.", ""
    SCOUT_FIRST = (
        "For replays, run `crucible scout` first, and give its result alone.",
        "Scout that player again.",
    )
    MOVE_THE_DATA = "CRUCIBLE_DATA_DIR names another folder.", "Check that you can write there."
    MOVE_THE_CACHE = (
        "Set CRUCIBLE_CACHE_DIR to a folder that you can write to.",
        "Check that you can write there.",
    )
    WAIT_LONGER = "Try again, or set CRUCIBLE_MODEL_TIMEOUT to more seconds.", "Try again."

    def __init__(self, in_a_terminal: str, in_the_app: str) -> None:
        self.in_a_terminal, self.in_the_app = in_a_terminal, in_the_app

    def __str__(self) -> str:
        return self.in_a_terminal

    def given(self, value: object) -> str:
        return self.in_a_terminal.format(value)


MORE_BATTLES = frozenset(
    {
        Remedy.SETTLE_THE_PICK,
        Remedy.SETTLE_AN_ANSWER,
        Remedy.SETTLE_THE_VARIANTS,
        Remedy.SETTLE_THE_FIXES,
        Remedy.SEARCH_LONGER,
    }
)


def plainly(message: str) -> str:
    """An error or a note, with each Remedy in it as the app words it."""
    any_remedy = "|".join(f"(?P<{each.name}>{_pattern(each)})" for each in Remedy)
    reworded = re.sub(any_remedy, lambda found: Remedy[str(found.lastgroup)].in_the_app, message)
    return reworded.strip()


def _pattern(remedy: Remedy) -> str:
    return ".{1,200}?".join(map(re.escape, remedy.in_a_terminal.split("{}")))
