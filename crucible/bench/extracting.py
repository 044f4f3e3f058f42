"""`scenarios`: from replays to decision points."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable

from crucible import defaults
from crucible.bench import sources
from crucible.bench.bins import Edges, bins_from
from crucible.bench.choices import Unusable
from crucible.bench.decisions import decisions_of
from crucible.bench.records import PHASES, LeftOutRow, ScenarioRow, ScenariosRecord, SkippedRow
from crucible.bench.results import Scenarios
from crucible.errors import InputError, UsageError
from crucible.evaluation import options
from crucible.evaluation.options import Progress
from crucible.evaluation.records import stamp
from crucible.protocol.replay import known_rating

MOST_SCENARIOS = 20_000  # A file of doubles is then about 400 MB.


def scenarios(
    source: sources.Source,
    *,
    per_replay: int = defaults.PER_REPLAY,
    min_rating: int | None = None,
    bins: Edges | None = None,
    seed: str | int = defaults.SEED,
    progress: Progress | None = None,
) -> Scenarios:
    """Pick decision points from the replays in files and folders: JSON, logs or downloaded pages.

    Up to `per_replay` are drawn from each, evenly over its phases. `bins` are the ratings at which
    bins begin. A file that cannot be used is skipped, and comes back in `errors`. `progress` is
    called with the files read and the total.
    """
    most, binning = options.count("per_replay", per_replay), bins_from(bins)
    master_seed, files = options.seed(seed), sources.files_in(source)
    if min_rating is not None and known_rating(min_rating) is None:
        raise UsageError(f"The least rating must be from 1000 to 4000, not {min_rating!r}.")
    rows: list[ScenarioRow] = []
    skipped: list[SkippedRow] = []
    untold, counts, met = Counter[str](), Counter[str](), set[str]()
    for number, (path, name) in enumerate(files, 1):
        replay = sources.replay_at(path, name)
        if isinstance(replay, SkippedRow):
            skipped.append(replay)
        elif met & {replay.id, replay.digest}:
            counts["copies"] += 1
        elif min_rating is not None and (replay.rating or 0) < int(min_rating):
            counts["low"] += 1
        else:
            met |= {replay.id, replay.digest}
            found = [*decisions_of(replay, binning)]
            told = [each for each in found if isinstance(each, ScenarioRow)]
            untold.update(each.value for each in found if isinstance(each, Unusable))
            if Unusable.LOST in found:
                skipped.append(sources.skipped(name, "Its log cannot be followed to the end."))
            counts.update(replays=1, decisions=len(found))
            rows += _spread(told, most, random.Random(f"{master_seed}/{replay.id}"))
            _require_room(len(rows))
        if progress:
            progress(number, len(files))

    notes = _notes(counts, min_rating)
    if not rows:
        why = [*notes, *(f"{row.file}: {row.reason}" for row in skipped[:10])]
        why += [f"{reason}: {count:,}" for reason, count in untold.most_common()]
        advice = "more, or games with open sheets" if counts["replays"] else "a folder of replays"
        opening = f"No Scenario was found. Give {advice}."
        raise InputError("\n".join([opening, *why]))
    record = ScenariosRecord(
        **stamp(master_seed),
        kind="scenarios",
        reproducible=True,
        notes=notes,
        errors=skipped,
        replays=counts["replays"],
        decisions=counts["decisions"],
        per_replay=most,
        left_out=[LeftOutRow(reason=why, decisions=n) for why, n in untold.most_common()],
        scenarios=sorted(rows, key=lambda row: (row.replay, row.turn, row.side)),
    )
    return Scenarios(record)


def _spread(told: list[ScenarioRow], most: int, draws: random.Random) -> Iterable[ScenarioRow]:
    """One from each phase in turn."""
    draws.shuffle(told)
    phases = [[row for row in told if row.phase == phase] for phase in draws.sample(PHASES, 3)]
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*phases))
    return itertools.islice(filter(None, in_turn), most)


def _require_room(count: int) -> None:
    if count > MOST_SCENARIOS:
        raise UsageError(
            f"That is over {MOST_SCENARIOS:,} Scenarios. Take fewer from each replay, or give "
            "fewer replays."
        )


def _notes(counts: Counter[str], min_rating: int | None) -> list[str]:
    notes = {
        "Copies of a battle already read": counts["copies"],
        f"Replays unrated or under {min_rating}": counts["low"],
    }
    return [f"{what}, passed over: {count:,}." for what, count in notes.items() if count]
