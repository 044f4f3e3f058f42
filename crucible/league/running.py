"""`run`: models through the Elite Four, on shared seeds."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from crucible import defaults
from crucible.errors import ModelError, UsageError
from crucible.evaluation import entries, options
from crucible.evaluation.options import Progress
from crucible.evaluation.records import stamp
from crucible.league import measures
from crucible.league.hosting import Means, host
from crucible.league.playing import LoggedDecision, RunLog
from crucible.league.records import DecisionColumns, LeagueModelRow, LeagueRecord, UnfinishedRow
from crucible.league.results import League
from crucible.league.setups import VERSION, Setup, setup_from
from crucible.models.decider import Decider
from crucible.models.lineup import Models, deciders_of
from crucible.models.prices import dollars
from crucible.stats.rates import total
from crucible.teams import TeamSource

MOST_MODELS = 16
MOST_RUNS = 10_000


def run(
    models: Models,
    *,
    seeds: int = defaults.SEEDS,
    threat_notes: bool = False,
    bag: Mapping[str, int] | str | None = None,
    party: "TeamSource | None" = None,
    style: Literal["shift", "set"] = "shift",
    instructions: str | None = None,
    effort: str | None = defaults.EFFORT,
    base_url: str | None = None,
    max_cost: float | None = None,
    cache: bool = True,
    seed: str | int = defaults.SEED,
    concurrency: int | None = None,
    progress: Progress | None = None,
) -> League:
    """Send each model through the five battles `seeds` times, with the same parties and dice.

    `models` is one, a list, or a mapping from the names to show them under. Each is a name, such as
    "typesafe:ID" or "rules", or your own function of a Menu.

    Answers are kept, and not asked for again unless `cache` is False. So after Ctrl-C, or once
    `max_cost` dollars are spent, the same call goes on from where it stopped.
    """
    deciders = deciders_of(models, effort, base_url, MOST_MODELS)
    means = Means.of(max_cost, cache, concurrency, progress)
    count = options.count("seeds", seeds, MOST_RUNS)
    require_few_enough(len(deciders) * count)
    setup, notes = setup_from(
        "threat notes" if threat_notes else "game rules",
        threat_notes=threat_notes,
        bag=bag,
        style=style,
        party=party,
        instructions=instructions,
    )
    entries.announce(notes, ())
    fields = play_all(deciders, [setup], options.seed(seed), count, means)
    return League(LeagueRecord(kind="league", notes=notes, **fields))


def require_few_enough(runs: int) -> None:
    if runs > MOST_RUNS:
        raise UsageError(f"That is {runs:,} runs, and a result can hold {MOST_RUNS:,}. Use fewer.")


def play_all(
    deciders: Mapping[str, Decider], setups: Sequence[Setup], seed: str, seeds: int, means: Means
) -> dict[str, Any]:
    """The fields that the results of a run and of a study share."""
    logs = host(deciders, setups, seed, seeds, means)
    fields: dict[str, Any] = {
        key: [] for key in ("models", "unfinished", "runs", "figures", "matchups")
    }
    played: list[list[LoggedDecision]] = []
    for name, decider in deciders.items():
        own = {key: log for key, log in sorted(logs.items()) if key[0] == name}
        fields["models"].append(model_row(name, decider, [log.builds for log in own.values()]))
        fields["unfinished"] += _unfinished(name, [*own.values()], len(setups) * seeds)
        for setup in setups:
            done = {key: log for key, log in own.items() if key[1] == setup.name and log.ending}
            runs = [measures.run_row(*key, log) for key, log in done.items()]
            decisions = [entry for log in done.values() for entry in log.entries]
            played += [log.entries for log in done.values()]
            fields["runs"] += runs
            fields["figures"] += measures.figure_rows(runs, decisions) if runs else []
            fields["matchups"] += measures.matchup_rows(name, setup.name, decisions)
    if not played:
        reasons = (f"{row.model}: {row.reason}" for row in fields["unfinished"])
        raise ModelError("\n".join(["No run was finished. The answers so far are kept.", *reasons]))
    return (
        stamp(seed)
        | fields
        | _columns(played)
        | {
            "reproducible": all(decider.is_local for decider in deciders.values()),
            "league_version": VERSION,
            "seeds": seeds,
            "setups": [setup.row for setup in setups],
        }
    )


def model_row(name: str, decider: Decider, builds: Sequence[set[str]]) -> LeagueModelRow:
    version = decider.identity[1] if decider.is_local else None
    seen = sorted(set().union(*builds))
    return LeagueModelRow(model=name, source=decider.name, version=version, builds=seen)


def _unfinished(model: str, logs: Sequence[RunLog], wanted: int) -> list[UnfinishedRow]:
    stops = [(log.entries, log.stopped) for log in logs if log.stopped]
    if not stops:
        return []
    left = wanted - len(logs) + len(stops)
    costs = [cost for done, stop in stops for cost in (*(each.cost for each in done), stop.cost)]
    why = max((stop for _, stop in stops), key=lambda stop: stop.is_lasting)
    cost = total(costs)
    spent = f", nor is the {dollars(cost)} spent on them" if cost else ""
    reason = f"{left:,} of its {wanted:,} runs did not finish, and are not counted{spent}. {why}"
    return [UnfinishedRow(model=model, left=left, cost=cost, reason=reason)]


def _columns(played: Sequence[Sequence[LoggedDecision]]) -> dict[str, Any]:
    """The same texts recur, so each is stored once."""
    rows, texts = [entry for run in played for entry in run], dict[str, int]()
    columns: dict[str, Any] = {
        name: [row[at] for row in rows] for at, name in enumerate(LoggedDecision._fields)
    }
    for name in ("options", "happened"):
        columns[name] = [[texts.setdefault(t, len(texts)) for t in row] for row in columns[name]]
    columns["run"] = [place for place, run in enumerate(played) for _ in run]
    return {"per_decision": DecisionColumns(**columns), "texts": [*texts]}
