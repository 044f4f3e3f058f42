"""A Scenario as a Decider is shown it."""

import random
from collections.abc import Sequence
from typing import Any

from crucible.arena.question import without_blanks
from crucible.bench.position import position_of
from crucible.bench.records import PokemonRow, ScenarioRow, SideRow, SlotRow
from crucible.models.menu import Menu, Option, Slot

LAYOUT = 1  # Raise it with any change in what a Menu says, so that runs are not pooled across it.

INSTRUCTIONS = (
    "You are playing a competitive Pokémon battle. You are shown what can be seen at the start of "
    "a turn, and the options of each of your active Pokémon. Choose what a strong player would. "
    "HP is a percentage. Damage is a rough percentage of the foe's HP. Two Pokémon cannot both "
    "Terastallize, both Mega Evolve, or switch to the same teammate."
)

_LAYERED = ("spikes", "toxic spikes")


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
    shown = {
        "active": [*map(_pokemon, side.active)],
        "bench": [_pokemon(each) for each in bench if each.appeared],
        "fainted": [each.species for each in side.pokemon if not each.hp],
        "yet to appear": unseen,
        "from among": [_pokemon(each) for each in bench if not each.appeared],
        "conditions": [*conditions],
        "may still": ["Terastallize"] * side.can_terastallize
        + ["Mega Evolve"] * side.can_mega_evolve,
    }
    return without_blanks(shown)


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
        "boosts": [f"{stat} {stage:+}" for stat, stage in row.boosts.items()],
        "effects": list(row.effects),
        "last move": row.last_move,
        "just came in": row.position is not None and row.turns_out == 0,
    }
    return without_blanks(shown)
