"""Going back to a logged decision. A run's set-up, seed and choices settle all the rest."""

import bisect

from crucible.errors import InputError
from crucible.league.playing import Playthrough
from crucible.league.records import RunsRecord, SetupRow
from crucible.league.setups import VERSION, setup_from


def walk_to(record: RunsRecord, decision: int) -> Playthrough:
    """The run, as it stood at that row of `per_decision`."""
    columns = record.per_decision
    run = record.runs[columns.run[decision]]
    row = next(row for row in record.setups if row.setup == run.setup)
    setup, _ = setup_from(row.setup, **row.model_dump(include={*SetupRow.model_fields} - {"setup"}))
    walk = Playthrough(setup, record.seed, run.seed)
    rows = range(bisect.bisect_left(columns.run, columns.run[decision]), decision + 1)
    for at, menu in zip(rows, walk, strict=False):
        if [option.name for option in menu.options] != [
            record.texts[n] for n in columns.options[at]
        ]:
            break
        if at == decision:
            return walk
        walk.challenge.take(walk.challenge.actions[columns.choice[at]])
    changed = (
        "The league has changed since" if record.league_version != VERSION else "It was edited"
    )
    raise InputError(f"That result's runs cannot be played back. {changed}. Run it again.")
