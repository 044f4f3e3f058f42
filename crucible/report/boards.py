"""The viewer's board as each turn begins, in the form that `static/viewer.js` draws."""

import contextlib

from crucible.dex.conditions import Weather
from crucible.dex.effects import ON_POKEMON, ON_SIDE
from crucible.dex.stats import STAT_LABELS
from crucible.dex.view import SideView, View
from crucible.protocol.events import events_in
from crucible.protocol.narrator import MOST_LINES
from crucible.protocol.spectator import follow
from crucible.protocol.view import ViewBuilder

Board = list[object]

_WEATHER = {Weather.SAND: "Sand", Weather.RAIN: "Rain", Weather.SUN: "Sun", Weather.HAIL: "Hail"}
_STAGES = (*STAT_LABELS[1:], "Accuracy", "Evasion")


def boards(log: str, side: int) -> list[Board]:
    """One for each turn, and one for the end. They stop at a line that cannot be followed."""
    builder, drawn = ViewBuilder(side, 0), []
    with contextlib.suppress(LookupError, ValueError, ArithmeticError):
        for event, view in follow(events_in(log.split("\n")[:MOST_LINES]), builder):
            if event.kind == "turn":
                drawn.append(_board(view))
        drawn.append(_board(builder.view))
    return drawn


def _board(view: View) -> Board:
    return [_WEATHER.get(view.weather, ""), _side(view.me), _side(view.foe)]


def _side(side: SideView) -> Board:
    """Its Pokémon, how many are unseen, which is out, the effects on it, and on the side."""
    team = [[each.species.name, each.hp, each.status.value] for each in side.team]
    return [team, max(min(side.size, 6) - len(team), 0), side.place, *_effects_of(side)]


def _effects_of(side: SideView) -> tuple[list[str], list[str]]:
    """Those on its active Pokémon, and those on the side."""
    stages = zip(_STAGES, side.active.boosts.stages(), strict=True)
    effects = [f"{stage:+} {label}" for label, stage in stages if stage]
    effects += [label for name, label in ON_POKEMON.items() if getattr(side, name)]
    if side.perish_count:
        effects.append(f"Perish {side.perish_count}")
    conditions = [f"Spikes \N{MULTIPLICATION SIGN}{side.spikes}"] if side.spikes else []
    conditions += [label for name, label in ON_SIDE.items() if getattr(side, name)]
    return effects, conditions
