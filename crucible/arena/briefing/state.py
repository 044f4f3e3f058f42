"""How the battle stands."""

from typing import Any

from crucible.arena.question import without_blanks
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.stats import Boosts
from crucible.dex.types import types_among
from crucible.dex.view import Ask, Seen, SideView
from crucible.pilots.rules.board import Board


def state_of(board: Board, news: str) -> dict[str, Any]:
    view = board.view
    shown = {
        "turn": view.turn,
        "weather": view.weather.value and view.weather.name.lower(),
        "since your last choice": news,
        "you": _side(view.me, "moves"),
        "foe": _side(view.foe, "moves seen"),
        "likely faster": _faster(board) if view.ask is Ask.TURN else "",
        "choose": view.ask.value,
    }
    return without_blanks(shown)


def name_of(move: Move) -> str:
    """Only its user knows the type of a Hidden Power."""
    is_typed = move.plain is HIDDEN_POWER and move is not HIDDEN_POWER
    return f"{move.name} {move.type.name}" if is_typed else move.name


def _faster(board: Board) -> str:
    weather = board.view.weather
    ours, theirs = (each.now.effective_speed(weather) for each in (board.active(), board.foe()))
    return "you" if ours > theirs else "foe" if theirs > ours else "neither"


def _side(side: SideView, moves: str) -> dict[str, Any]:
    standing = [each for each in side.team if each.hp]
    conditions = {
        f"Spikes x{side.spikes}": side.spikes,
        "Reflect": side.reflect,
        "Light Screen": side.light_screen,
        "Safeguard": side.safeguard,
        "Wish comes true this turn": side.wish,
    }
    shown = {
        "active": [_pokemon(side.active, moves) | _volatiles(side)] if side.active.hp else [],
        "bench": [_pokemon(each, moves) for each in standing if each is not side.active],
        "fainted": [each.species.name for each in side.team if not each.hp],
        "yet to appear": side.size - len(side.team),
        "conditions": [*without_blanks(conditions)],
    }
    return without_blanks(shown)


def _pokemon(seen: Seen, moves: str) -> dict[str, Any]:
    shown = {
        "species": seen.species.name,
        "level": seen.level if seen.level != 100 else None,
        "hp": percent(seen.hp, seen.max_hp),
        "status": "" if seen.status is Status.NONE else seen.status.name.lower(),
        "turns asleep": seen.turns_asleep,
        "types": [each.name for each in types_among(seen.type1, seen.type2)],
        "item": "" if seen.item is Item.UNKNOWN else seen.item.value or "none",
        "ability": "" if seen.ability is Ability.UNKNOWN else seen.ability.value,
        moves: [*map(name_of, seen.moves)],
    }
    return without_blanks(shown)


def _volatiles(side: SideView) -> dict[str, Any]:
    effects = {
        "Substitute": side.substitute,
        "confused": side.confused,
        "Leech Seed": side.seeded,
        "cursed": side.cursed,
        "cannot escape": side.held,
        f"perish count {side.perish_count}": side.perish_count,
        "Taunt": side.taunted,
        "Encore": side.encored,
        "drowsy": side.drowsy,
        "must recharge": side.recharging,
        "Flash Fire": side.active.flash_fire,
    }
    shown = {
        "boosts": _stages(side.active.boosts),
        "effects": [*without_blanks(effects)],
        "last move": side.last_move and side.last_move.name,
    }
    return without_blanks(shown)


def _stages(boosts: Boosts) -> list[str]:
    stages = {
        "Atk": boosts.attack,
        "Def": boosts.defense,
        "SpA": boosts.sp_attack,
        "SpD": boosts.sp_defense,
        "Spe": boosts.speed,
        "accuracy": boosts.accuracy,
        "evasion": boosts.evasion,
    }
    return [f"{stat} {stage:+}" for stat, stage in stages.items() if stage]
