"""Playing a schedule: progress, replays, and giving up on a Pilot that cannot play."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from crucible.arena import showdown
from crucible.arena.battle import Battle, Ending, Outcome, Terms
from crucible.errors import PilotError, ShowdownError, UsageError
from crucible.evaluation.options import Progress
from crucible.files import require_writable, write_atomically
from crucible.showdown.replay import replay_page
from crucible.teams.text import printable

HOPELESS_AFTER = 10  # Failed battles, with none finished.


def replay_folder(replays: str | os.PathLike[str] | None) -> Path | None:
    if replays is None:
        return None
    if not isinstance(replays, str | os.PathLike):
        raise UsageError(f"replays must be the folder to save them in, not {replays!r}.")
    folder = Path(replays).expanduser()
    require_writable(folder / "replay.html")
    return folder


def run(
    battles: Sequence[Battle],
    terms: Terms,
    concurrency: int,
    progress: Progress | None,
    replays: Path | None,
) -> list[Outcome]:
    """The Outcomes, in the order of `battles`."""
    outcomes: dict[int, Outcome] = {}
    failures = 0
    if progress and battles:
        progress(0, len(battles))
    with contextlib.closing(showdown.play(battles, terms, concurrency)) as arriving:
        for place, outcome in arriving:
            if replays and outcome.log:
                _save_replay(replays, place, len(battles), battles[place], terms, outcome.log)
            outcomes[place] = replace(outcome, log="", reason=printable(outcome.reason, 500))
            failures += outcome.ending is Ending.FAILED
            if failures == len(outcomes) == HOPELESS_AFTER:
                raise _hopeless(terms, outcomes[place])
            if progress:
                progress(len(outcomes), len(battles))
    return [outcomes[place] for place in range(len(battles))]


def _hopeless(terms: Terms, last: Outcome) -> Exception:
    opening = f"The first {HOPELESS_AFTER} battles all failed, so the run was stopped. The last:"
    account = f"{opening} {last.reason.removesuffix('.')}."
    if all(pilot.is_ours for pilot in terms.pilots):
        return ShowdownError(f"{account} Run `crucible doctor`.")
    return PilotError(f"{account} Mend the Pilot, or raise its move timeout.")


def _save_replay(
    folder: Path, place: int, total: int, battle: Battle, terms: Terms, log: str
) -> None:
    """Named by its row in the result's `battles`, then by the Teams."""
    first, second = (
        f"{pilot.name} with {team.name}" if terms.forfeits else team.name
        for pilot, team in zip(terms.pilots, battle.teams, strict=True)
    )
    teams = "-vs-".join(_slug(team.name) for team in battle.teams)
    page = replay_page(log, (second, first) if battle.swapped else (first, second))
    write_atomically(folder / f"{place:0{len(str(total - 1))}}-{teams}.html", page)


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-") or "team"
