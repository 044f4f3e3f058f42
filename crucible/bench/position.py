"""A Gen 3 Scenario as a View, for our own Pilots.

A log never shows a player's own stats, so those are guessed as a foe's are. A teammate that the
log never shows has a stand-in, which counts among those left and cannot be picked.
"""

from mypy_extensions import u64

from crucible.bench.records import PokemonRow, ScenarioRow, SideRow
from crucible.dex.abilities import ABILITIES
from crucible.dex.conditions import Status, Weather
from crucible.dex.facts import to_id
from crucible.dex.items import ITEMS, Item
from crucible.dex.moves import MOVES, move_named
from crucible.dex.species import species_named
from crucible.dex.stats import boosts_from
from crucible.dex.view import SWITCH, Seen, SideView, View, sighted
from crucible.models.menu import Position
from crucible.pilots.belief import Belief
from crucible.pilots.clues import hp_from
from crucible.pilots.history import PokemonHistory
from crucible.pilots.library import WRITTEN

_SWITCH_TO = "Switch to "
_EFFECTS = {
    "substitute": "substitute",
    "confusion": "confused",
    "leech seed": "seeded",
    "curse": "cursed",
    "trapped": "held",
    "taunt": "taunted",
    "encore": "encored",
    "yawn": "drowsy",
    "recharging": "recharging",
}


def position_of(scenario: ScenarioRow, seed: int) -> Position | None:
    """None for any battle but one of Gen 3 singles."""
    state = scenario.state
    is_singles = "doubles" not in state.format and len(state.own.active + state.foe.active) == 2
    if state.generation != 3 or not is_singles or max(state.own.size, state.foe.size) > 6:
        return None
    try:
        return _position(scenario, seed)
    except (LookupError, ValueError):  # A format of its own, with what Gen 3 does not have.
        return None


def _position(scenario: ScenarioRow, seed: int) -> Position:
    state, view, offered = scenario.state, View(u64(seed)), scenario.options
    view.turn = state.turn
    view.weather = next((each for each in Weather if each.value in state.field), Weather.NONE)
    ours, theirs = (
        [row for row in side.pokemon if row.appeared] for side in (state.own, state.foe)
    )
    moves = [name for name in offered if to_id(name) in MOVES]
    view.me.team.extend(_own(row, moves if row.position else []) for row in ours)
    view.me.team.extend(map(_own, _yet_to_appear(state.own.size, ours, offered)))
    view.foe.team.extend(_foe(row, row.used) for row in theirs)
    _set_side(view.me, state.own, ours)
    _set_side(view.foe, state.foe, theirs)

    names = {slot: move.name for slot, move in enumerate(view.me.active.moves)}
    names |= {SWITCH + at: _SWITCH_TO + each.species.name for at, each in enumerate(view.me.team)}
    names = {action: name for action, name in names.items() if name in offered}
    view.usable = sum(1 << action for action in names if action < SWITCH)
    view.can_switch = any(action >= SWITCH for action in names)
    return Position(view, names)


def _foe(row: PokemonRow, moves: list[str]) -> Seen:
    seen = sighted(species_named(row.species), row.level)
    seen.moves = tuple(map(move_named, [*dict.fromkeys(moves)][:4]))
    if row.item:
        seen.item = ITEMS.get(row.item, Item.NONE)
    seen.ability = ABILITIES.get(to_id(row.ability or ""), seen.ability)
    _set_condition(seen, row)
    return seen


def _own(row: PokemonRow, offered: list[str] | None = None) -> Seen:
    belief = Belief(_foe(row, [*(offered or ()), *row.used]), PokemonHistory(), [])
    build = belief.builds[belief.odds.index(max(belief.odds))]
    seen = Seen(build.pokemon.species, row.level, build.stats)
    seen.moves, seen.item, seen.ability = build.listed, build.pokemon.item, build.pokemon.ability
    _set_condition(seen, row)
    return seen


def _yet_to_appear(size: int, known: list[PokemonRow], offered: list[str]) -> list[PokemonRow]:
    named = [name.removeprefix(_SWITCH_TO) for name in offered if name.startswith(_SWITCH_TO)]
    taken = {row.species for row in known}
    names = [name for name in dict.fromkeys([*named, *WRITTEN.popularity]) if name not in taken]
    del names[max(size - len(known), 0) :]
    return [PokemonRow(species=name, level=100, appeared=False, types=[]) for name in names]


def _set_condition(seen: Seen, row: PokemonRow) -> None:
    seen.hp, seen.status = hp_from(row.hp, seen.max_hp), Status(row.status or "")
    seen.resting = seen.status is Status.SLEEP and "Rest" in row.used
    seen.turns_asleep = min(row.status_turns, 3) if seen.status is Status.SLEEP else 0
    seen.toxic_turns = min(row.status_turns, 15) if seen.status is Status.TOXIC else 0
    seen.boosts.copy_from(boosts_from(row.boosts))


def _set_side(view: SideView, side: SideRow, rows: list[PokemonRow]) -> None:
    [active] = side.active
    view.size, view.place = max(side.size, len(view.team)), rows.index(active)
    view.spikes = min(side.conditions.get("spikes", 0), 3)
    view.reflect, view.safeguard = "reflect" in side.conditions, "safeguard" in side.conditions
    view.light_screen = "light screen" in side.conditions
    view.last_move = move_named(active.last_move) if active.last_move else None
    view.wish = active.last_move == "Wish"
    for effect, name in _EFFECTS.items():
        setattr(view, name, effect in active.effects)
