"""A Scenario as a Decider is shown it."""

import random
from collections.abc import Sequence
from typing import Any

from mypy_extensions import u64

from crucible.bench.results import PokemonRow, ScenarioRow, SideRow, SlotRow
from crucible.dex.abilities import ABILITIES
from crucible.dex.conditions import Status, Weather
from crucible.dex.facts import to_id
from crucible.dex.items import ITEMS, Item
from crucible.dex.moves import MOVES, move_named
from crucible.dex.species import species_named
from crucible.dex.stats import boosts_from
from crucible.dex.view import SWITCH, Seen, SideView, View, sighted
from crucible.models.menu import (
    SWITCH_TO,
    Menu,
    Option,
    Position,
    Slot,
    boosts_text,
    side_state,
    without_blanks,
)
from crucible.pilots.belief import Belief
from crucible.pilots.clues import hp_from
from crucible.pilots.history import PokemonHistory
from crucible.pilots.library import WRITTEN

LAYOUT = 1  # Raise it with any change in what a Menu says, so that runs are not pooled across it.

INSTRUCTIONS = (
    "You are playing a competitive Pokémon battle. You are shown what can be seen at the start of "
    "a turn, and the options of each of your active Pokémon. Choose what a strong player would. "
    "HP is a percentage. Damage is a rough percentage of the foe's HP. Two Pokémon cannot both "
    "Terastallize, both Mega Evolve, or switch to the same teammate."
)

_LAYERED = ("spikes", "toxic spikes")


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


def menu_of(scenario: ScenarioRow, instructions: str, seed: str) -> Menu:
    """Its order comes from the seed and the Scenario, so it is the same for every Decider."""
    draws, state = random.Random(f"{seed}/{scenario.id}"), scenario.state
    shuffled = [
        Slot(slot.name, tuple(draws.sample(slot.options, len(slot.options))))
        for slot in slots_of(scenario.slots)
    ]
    shown = {
        "format": state.format,
        "turn": state.turn,
        "field": [f"{name} since turn {turn}" for name, turn in state.field.items()],
        "you": _side(state.own),
        "foe": _side(state.foe),
    }
    own_seed = draws.getrandbits(60)
    return Menu(
        without_blanks(shown),
        tuple(shuffled),
        instructions=instructions,
        seed=own_seed,
        _position=position_of(scenario, own_seed),
    )


def slots_of(rows: Sequence[SlotRow]) -> tuple[Slot, ...]:
    """Where an option came from is left out."""
    return tuple(
        Slot(
            row.pokemon,
            tuple(Option(o.name, dict(o.facts), claims=frozenset(o.claims)) for o in row.options),
        )
        for row in rows
    )


def _side(side: SideRow) -> dict[str, Any]:
    unseen = side.size - sum(each.appeared for each in side.pokemon)
    conditions = (
        f"{name} x{number}" if name in _LAYERED else f"{name} since turn {number}"
        for name, number in side.conditions.items()
    )
    bench = [each for each in side.pokemon if each.hp and each.position is None]
    rest = {
        "yet to appear": unseen,
        "from among": [_pokemon(each) for each in bench if not each.appeared],
        "conditions": [*conditions],
        "may still": ["Terastallize"] * side.can_terastallize
        + ["Mega Evolve"] * side.can_mega_evolve,
    }
    return side_state(
        [*map(_pokemon, side.active)],
        [_pokemon(each) for each in bench if each.appeared],
        [each.species for each in side.pokemon if not each.hp],
        rest,
    )


def _pokemon(row: PokemonRow) -> dict[str, Any]:
    shown = {
        "species": row.species,
        "level": row.level if row.level not in (50, 100) else None,
        "hp": row.hp if row.appeared else None,
        "status": row.status,
        "types": list(row.types),
        "Terastallized": row.terastallized,
        "Tera type": None if row.terastallized else row.tera_type,
        "item": row.item,
        "ability": row.ability,
        "moves": list(row.sheet),
        "moves seen": [] if row.sheet else list(row.used),
        "boosts": boosts_text(row.boosts),
        "effects": list(row.effects),
        "last move": row.last_move,
        "just came in": row.position is not None and row.turns_out == 0,
    }
    return without_blanks(shown)


def position_of(scenario: ScenarioRow, seed: int) -> Position | None:
    """The Scenario as a View, for our own Pilots. None for any battle but one of Gen 3 singles.

    A log never shows a player's own stats, so those are guessed as a foe's are. A teammate that the
    log never shows has a stand-in, which counts among those left and cannot be picked.
    """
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
    names |= {SWITCH + at: SWITCH_TO + each.species.name for at, each in enumerate(view.me.team)}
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
    named = [name.removeprefix(SWITCH_TO) for name in offered if name.startswith(SWITCH_TO)]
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
