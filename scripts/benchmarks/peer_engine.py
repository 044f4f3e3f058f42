"""The fastest other engine that plays Gen 3, for engine.py. It needs Rust to build:

pip install --no-binary poke-engine poke-engine \\
    --config-settings="build-args=--features poke-engine/gen3 --no-default-features"
"""

import random
import time
from collections.abc import Sequence
from typing import Any

import poke_engine

from crucible import Team
from crucible.dex.facts import to_id
from crucible.dex.moves import Move
from crucible.dex.types import TYPELESS
from crucible.engine.build import Build, builds_of

_LONGEST = 500


def turns_a_second(teams: Sequence[Team], seconds: float) -> float:
    """Random play through its Python API, which works out every outcome of a turn."""
    rng = random.Random(0)
    turns, started = 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        state = _state(*rng.sample(list(teams), 2))
        for _ in range(_LONGEST):
            sides = (state.side_one, state.side_two)
            parties = [side.pokemon for side in sides]
            if not all(any(member.hp > 0 for member in party) for party in parties):
                break
            actives = [
                party[int(side.active_index)] for side, party in zip(sides, parties, strict=True)
            ]
            forced = [
                side.force_switch or each.hp <= 0 for side, each in zip(sides, actives, strict=True)
            ]
            choices = [
                _choice(party, active, must, rng) if must or not any(forced) else "none"
                for party, active, must in zip(parties, actives, forced, strict=True)
            ]
            outcomes = poke_engine.generate_instructions(state, *choices)
            odds = [outcome.percentage for outcome in outcomes]
            state = state.apply_instructions(rng.choices(outcomes, odds)[0])
            turns += not any(forced)
    return turns / (time.perf_counter() - started)


def search_iterations_a_second(teams: Sequence[Team], seconds: float) -> float:
    """Its tree search, which stays in Rust. Each iteration plays at least one new turn."""
    found = poke_engine.monte_carlo_tree_search(_state(teams[0], teams[1]), int(seconds * 1000))
    return float(found.total_visits) / seconds


def _choice(party: list[Any], active: Any, must_switch: bool, rng: random.Random) -> str:
    bench = [member.id for member in party if member.hp > 0 and member is not active]
    if bench and (must_switch or rng.random() < 0.2):
        return str(rng.choice(bench))
    return "none" if must_switch else str(rng.choice(active.moves).id)


def _state(first: Team, second: Team) -> Any:
    one, two = ([_pokemon(build) for build in builds_of(team)] for team in (first, second))
    return poke_engine.State(side_one=poke_engine.Side(one), side_two=poke_engine.Side(two))


def _pokemon(build: Build) -> Any:
    pokemon, stats = build.pokemon, build.stats
    types = tuple(
        "typeless" if each is TYPELESS else to_id(each.name)
        for each in (pokemon.type1, pokemon.type2)
    )
    return poke_engine.Pokemon(
        id=to_id(pokemon.species.name),
        level=pokemon.level,
        types=types,
        base_types=types,
        hp=stats.hp,
        maxhp=stats.hp,
        attack=stats.attack,
        defense=stats.defense,
        special_attack=stats.sp_attack,
        special_defense=stats.sp_defense,
        speed=stats.speed,
        ability=to_id(pokemon.ability.value),
        item=to_id(pokemon.item.value) or "none",
        moves=[poke_engine.Move(id=_move_id(move), pp=move.max_pp) for move in build.moves],
    )


def _move_id(move: Move) -> str:
    return f"{move.id}{to_id(move.type.name)}70" if move.id == "hiddenpower" else move.id
