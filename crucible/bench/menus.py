"""A Scenario as a Decider is shown it."""

import random
from collections.abc import Sequence
from typing import Any

from mypy_extensions import u64

from crucible.bench.results import PokemonRow, ScenarioRow, SideRow, SlotRow, StateRow
from crucible.dex.abilities import ABILITIES, Ability
from crucible.dex.chronicle import hp_from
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
from crucible.protocol.events import events_in
from crucible.protocol.spectator import spectators_view
from crucible.sets.belief.beliefs import belief_about
from crucible.sets.belief.clues import no_clues
from crucible.sets.belief.drawing import likeliest
from crucible.sets.belief.repertoire import repertoire_of
from crucible.sets.library import FITTED, WRITTEN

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


def menu_of(scenario: ScenarioRow, instructions: str, seed: str, log: str = "") -> Menu:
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
        _position=position_of(scenario, own_seed, log),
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


def position_of(scenario: ScenarioRow, seed: int, log: str) -> Position | None:
    """The Scenario as a View, for our own Pilots. None for any battle but one of Gen 3 singles.

    A log never shows a player's own stats, so those are guessed as a foe's are. A teammate that the
    log never shows has a stand-in, which counts among those left and cannot be picked.
    """
    state = scenario.state
    is_singles = "doubles" not in state.format and len(state.own.active + state.foe.active) == 2
    if state.generation != 3 or not is_singles or max(state.own.size, state.foe.size) > 6:
        return None
    try:
        return _position(scenario, seed, log)
    except (LookupError, ValueError):  # A format of its own, with what Gen 3 does not have.
        return None


def _position(scenario: ScenarioRow, seed: int, log: str) -> Position:
    state, offered = scenario.state, scenario.options
    if log:
        side = int(scenario.side == "p2")
        view = spectators_view(events_in(log.split("\n")), side, state.turn, seed)
    else:
        view = _view_of(state, seed)
    me = view.me
    me.size, view.foe.size = state.own.size, state.foe.size
    me.team.extend(_yet_to_appear(me, offered))
    for seen in me.team:
        _guess_the_rest(
            seen, [name for name in offered if seen is me.active and to_id(name) in MOVES]
        )

    names = {slot: move.name for slot, move in enumerate(me.active.moves)}
    names |= {SWITCH + at: SWITCH_TO + each.species.name for at, each in enumerate(me.team)}
    names = {action: name for action, name in names.items() if name in offered}
    view.usable = sum(1 << action for action in names if action < SWITCH)
    view.can_switch = any(action >= SWITCH for action in names)
    return Position(view, names)


def _guess_the_rest(seen: Seen, offered: list[str]) -> None:
    """Of one of our own, which a spectator knows only as a foe."""
    seen.moves = tuple(dict.fromkeys([*map(move_named, offered), *seen.moves]))[:4]
    clues = no_clues(repertoire_of(FITTED, seen.species, seen.level))
    build = likeliest(belief_about(seen, [], clues)).build()
    seen.hp, seen.stats, seen.moves = hp_from(seen.hp, build.stats.hp), build.stats, build.listed
    seen.max_hp, seen.attack, seen.defense, seen.sp_attack, seen.sp_defense, seen.speed = (
        build.stats
    )
    if seen.item is Item.UNKNOWN:
        seen.item = build.pokemon.item
    if seen.ability is Ability.UNKNOWN:
        seen.ability = build.pokemon.ability


def _yet_to_appear(side: SideView, offered: list[str]) -> list[Seen]:
    named = [name.removeprefix(SWITCH_TO) for name in offered if name.startswith(SWITCH_TO)]
    taken = {each.species.name for each in side.team}
    names = [name for name in dict.fromkeys([*named, *WRITTEN.popularity]) if name not in taken]
    return [sighted(species_named(name), 100) for name in names[: max(side.size - len(taken), 0)]]


def _view_of(state: StateRow, seed: int) -> View:
    """A poorer one, for the first release's Scenarios, which have no logs."""
    view = View(u64(seed))
    view.turn = state.turn
    view.weather = next((each for each in Weather if each.value in state.field), Weather.NONE)
    for side_view, side in ((view.me, state.own), (view.foe, state.foe)):
        rows = [row for row in side.pokemon if row.appeared]
        side_view.team.extend(map(_seen, rows))
        _set_side(side_view, side, rows)
    return view


def _seen(row: PokemonRow) -> Seen:
    seen = sighted(species_named(row.species), row.level)
    seen.moves = tuple(map(move_named, row.used[:4]))
    if row.item:
        seen.item = ITEMS.get(row.item, Item.NONE)
    seen.ability = ABILITIES.get(to_id(row.ability or ""), seen.ability)
    seen.hp, seen.status = row.hp, Status(row.status or "")
    seen.resting = seen.status is Status.SLEEP and "Rest" in row.used
    seen.turns_asleep = min(row.status_turns, 3) if seen.status is Status.SLEEP else 0
    seen.toxic_turns = min(row.status_turns, 15) if seen.status is Status.TOXIC else 0
    seen.boosts.copy_from(boosts_from(row.boosts))
    return seen


def _set_side(view: SideView, side: SideRow, rows: list[PokemonRow]) -> None:
    [active] = side.active
    view.place = rows.index(active)
    view.spikes = min(side.conditions.get("spikes", 0), 3)
    view.reflect, view.safeguard = "reflect" in side.conditions, "safeguard" in side.conditions
    view.light_screen, view.mist = "light screen" in side.conditions, "mist" in side.conditions
    view.last_move = move_named(active.last_move) if active.last_move else None
    view.wish = active.last_move == "Wish"
    for effect, name in _EFFECTS.items():
        setattr(view, name, effect in active.effects)
