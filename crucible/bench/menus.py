"""A Scenario as a Decider is shown it."""

import random
from collections.abc import Sequence
from typing import Any

from crucible.bench.results import PokemonRow, ScenarioRow, SideRow, SlotRow
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import hp_from
from crucible.dex.facts import to_id
from crucible.dex.items import Item
from crucible.dex.moves import MOVES, move_named
from crucible.dex.species import species_named
from crucible.dex.view import SWITCH, Seen, SideView, sighted
from crucible.engine.options import SWITCH_TO
from crucible.models.menu import (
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
from crucible.sets.belief.belief import belief_about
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


def menu_of(scenario: ScenarioRow, instructions: str, seed: str, log: str) -> Menu:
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
    changes = {"Terastallize": side.can_terastallize, "Mega Evolve": side.can_mega_evolve}
    rest = {
        "yet to appear": unseen,
        "from among": [_pokemon(each) for each in bench if not each.appeared],
        "conditions": [*conditions],
        "may still": [*without_blanks(changes)],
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
    """The Scenario as a View, for our own Pilots. None without a `log`, as only Gen 3 singles has.

    A log never shows a player's own stats, so those are guessed as a foe's are. A teammate that the
    log never shows has a stand-in, which counts among those left and cannot be picked.
    """
    state = scenario.state
    is_singles = "doubles" not in state.format and len(state.own.active + state.foe.active) == 2
    if not log or not is_singles or max(state.own.size, state.foe.size) > 6:
        return None
    try:
        return _position(scenario, seed, log)
    except (LookupError, ValueError):  # A format of its own, with what Gen 3 does not have.
        return None


def _position(scenario: ScenarioRow, seed: int, log: str) -> Position:
    state, offered = scenario.state, scenario.options
    side = int(scenario.side == "p2")
    view = spectators_view(events_in(log.split("\n")), side, state.turn, seed)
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
