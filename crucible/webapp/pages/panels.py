"""The parts of a Team's page that are worked out from the Team. Each is asked for by itself."""

from typing import get_args

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from crucible.building import choices, slots
from crucible.building.damage import Conditions, Goal, encounter_with, exchange
from crucible.building.editing import read_set
from crucible.building.tuning import tuned
from crucible.counters import boosts_of, matchup, weather_of
from crucible.dex.conditions import Weather
from crucible.dex.stats import MAX_STAGE, STAT_IDS, STAT_LABELS
from crucible.dex.team import spread_text
from crucible.errors import CrucibleError
from crucible.questions.threat_outline import threat_name
from crucible.questions.used_sets import ready
from crucible.questions.wishes import Kind
from crucible.remedies import plainly
from crucible.teams import Reading
from crucible.teams.playable import species_spelt
from crucible.webapp.background import BusyError
from crucible.webapp.pages.bench import bench_of
from crucible.webapp.pages.common import checked, draw, state

pages = Blueprint("panels", __name__)

_MOST_SPIKES = 3


@pages.errorhandler(CrucibleError)
def refused(error: CrucibleError) -> ResponseReturnValue:
    return draw("builder/refused", error=plainly(str(error))), 422


@pages.errorhandler(BusyError)
def busy(_: BusyError) -> ResponseReturnValue:
    return "", 202


@pages.get("/choices/<any(species, foe, move, item):field>")
def completions(field: str) -> str:
    if field in ("species", "foe"):
        found = choices.species_choices() if field == "species" else choices.foe_choices()
    else:
        of = choices.move_choices if field == "move" else choices.item_choices
        found = of(species_spelt(request.args["species"]))
    return draw("builder/choices", choices=found)


@pages.get("/teams/<id>/ruling")
def ruling(id: str) -> str:
    team = bench_of(id).team
    refusals = checked(Reading((team,), (), ())).refusals if team.members else ()
    problems = [plainly(problem) for each in refusals for problem in each.problems]
    return draw("builder/ruling", team=team, problems=problems)


@pages.get("/teams/<id>/damage")
def damage(id: str) -> str:
    bench, foe, found = bench_of(id), request.args.get("foe", "").strip(), None
    if bench.member and foe:
        found = exchange(encounter_with(foe, bench.member, bench.teammates, _conditions()))
    return draw("builder/damage", bench=bench, exchange=found)


@pages.get("/teams/<id>/threats")
def threats(id: str) -> str:
    members = bench_of(id).team.members
    armed = {place: each for place, each in enumerate(members) if each.moves}
    record = state().duels.call(slots.threats_to, [*armed.values()]) if armed else None
    return draw("builder/threats", record=record, places=[*armed], threat_name=threat_name)


@pages.get("/teams/<id>/cell")
def cell(id: str) -> str:
    """Of the threats' grid: one member against a `foe`, whose paste the grid has."""
    bench, foe = bench_of(id), ready(read_set(request.args["foe"]))
    member = bench.member if bench.member and bench.member.moves else abort(404)
    boosts = boosts_of(foe) if request.args.get("boosted") else {}
    pair = matchup(ready(member), foe, boosts=boosts, weather=weather_of(bench.team))
    found, labels = exchange(pair.encounter), dict(zip(STAT_IDS, STAT_LABELS, strict=True))
    return draw("builder/cell", bench=bench, pair=pair, exchange=found, labels=labels)


@pages.get("/teams/<id>/spread")
def spread(id: str) -> str:
    bench = bench_of(id)
    goals = [Goal(kind, text) for kind in get_args(Kind) for text in request.args.getlist(kind)]
    member, weather = bench.member, _conditions().weather
    found = member and state().spreads.call(tuned, member, goals, bench.teammates, weather)
    return draw(
        "builder/spread", bench=bench, tuning=found, spread_text=spread_text, plainly=plainly
    )


@pages.get("/teams/<id>/slot")
def slot(id: str) -> str:
    bench = bench_of(id)
    but = bench.member.species if bench.member else ""
    found = state().duels.call(slots.suggestions, bench.teammates, but)
    return draw("builder/slot", bench=bench, suggestions=found, slots=slots, choices=choices)


def _conditions() -> Conditions:
    args = request.args
    return Conditions(
        boost=min(max(args.get("boost", 0, type=int), -MAX_STAGE), MAX_STAGE),
        weather=Weather.__members__.get(args.get("weather", "").upper()),
        spikes=min(max(args.get("spikes", 0, type=int), 0), _MOST_SPIKES),
        screens="screens" in args,
        critical="critical" in args,
        intimidate="intimidate" in args,
    )
