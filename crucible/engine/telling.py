"""Writing the lines of Showdown's protocol. Each function does nothing in a battle with no log.

A `detail` is the rest of a line, such as "move: Taunt|[silent]". It is built even with no log, so
anything that happens often passes a constant.
"""

from typing import Final

from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Aim, Move
from crucible.engine.state import TIE, Battle, Battler, Side

WEATHER_NAMES: Final = {
    Weather.NONE: "none",
    Weather.HAIL: "Hail",
    Weather.RAIN: "RainDance",
    Weather.SAND: "Sandstorm",
    Weather.SUN: "SunnyDay",
}


def tell(pokemon: Battler, kind: str, detail: str = "", of: Battler | None = None) -> None:
    log = pokemon.battle.log
    if log is not None:
        log.lines.append(f"|{kind}|{label(pokemon)}{_rest(detail, of)}")


def tell_owner(pokemon: Battler, kind: str, detail: str) -> None:
    log = pokemon.battle.log
    if log is not None:
        log.add_secret(pokemon.side.index, f"|{kind}|{label(pokemon)}|{detail}", "")


def tell_hp(pokemon: Battler, kind: str, detail: str = "", of: Battler | None = None) -> None:
    if pokemon.battle.log is not None:
        _tell_hp_between(f"|{kind}|{label(pokemon)}|", pokemon, _rest(detail, of))


def tell_entry(pokemon: Battler, kind: str, detail: str) -> None:
    if pokemon.battle.log is not None:
        head = f"|{kind}|{label(pokemon)}|{details(pokemon)}|"
        _tell_hp_between(head, pokemon, _rest(detail, None))


def tell_status(pokemon: Battler, kind: str, detail: str = "", of: Battler | None = None) -> None:
    if pokemon.battle.log is not None:
        tell(pokemon, kind, pokemon.status.value + _rest(detail, of))


def tell_side(side: Side, kind: str, detail: str, of: Battler | None = None) -> None:
    log = side.battle.log
    if log is not None:
        log.lines.append(f"|{kind}|p{side.index + 1}: {log.players[side.index]}{_rest(detail, of)}")


def tell_field(battle: Battle, line: str) -> None:
    if battle.log is not None:
        battle.log.lines.append(line)


def tell_weather(battle: Battle, detail: str = "", of: Battler | None = None) -> None:
    if battle.log is not None:
        tell_field(battle, f"|-weather|{WEATHER_NAMES[battle.weather]}{_rest(detail, of)}")


def tell_move(user: Battler, move: Move, source: str, kind: str = "move") -> None:
    """`source` names what made it use a move that it did not just choose."""
    log = user.battle.log
    if log is not None:
        is_at_foe = move.aim is Aim.FOE or move.aim is Aim.FOES_SIDE
        target = "null" if move.aim is Aim.PARTNER else label(user.foe if is_at_foe else user)
        made_by = f"|[from] {source}" if source else ""
        log.add_move(f"|{kind}|{label(user)}|{move.name}|{target}{made_by}")


def mark_move(user: Battler, mark: str) -> None:
    if user.battle.log is not None:
        user.battle.log.mark_move(mark)


def still_move(user: Battler) -> None:
    if user.battle.log is not None:
        user.battle.log.still_move()


def fail(user: Battler) -> None:
    """Its move did nothing, and no more is said of why."""
    tell(user, "-fail")
    still_move(user)


def starts(user: Battler, is_barred: bool, holder: Battler, name: str) -> bool:
    """Tell that a move gives `holder` a condition, or that it fails. Returns which."""
    if is_barred:
        fail(user)
    else:
        tell(holder, "-start", name)
    return not is_barred


def miss(user: Battler, target: Battler) -> None:
    if user.battle.log is not None:
        mark_move(user, "[miss]")
        tell(user, "-miss", label(target))


def tell_start(battle: Battle) -> None:
    if battle.log is not None:
        sizes = [f"|teamsize|p{side.index + 1}|{len(side.team)}" for side in battle.sides]
        battle.log.lines.extend(["|", *sizes, "|start"])


def tell_position(battle: Battle) -> None:
    """To open the log of a battle that begins midway."""
    tell_start(battle)
    for side in battle.sides:
        tell_entry(side.active, "switch", "")
    tell_turn(battle)


def tell_turn(battle: Battle) -> None:
    if battle.log is not None:
        battle.log.lines.append(f"|turn|{battle.turn}")


def tell_end(battle: Battle) -> None:
    log = battle.log
    if log is not None:
        log.lines.append("|")
        log.lines.append("|tie" if battle.winner == TIE else "|win|" + log.players[battle.winner])


def from_ability(pokemon: Battler) -> str:
    """As a `detail`."""
    return "" if pokemon.battle.log is None else f"[from] ability: {pokemon.ability.value}"


def label(pokemon: Battler) -> str:
    """Such as "p1a: Tyranitar". Only one that is on the field has the letter."""
    return f"p{pokemon.side.index + 1}{'a' if pokemon.is_active() else ''}: {name_of(pokemon)}"


def name_of(pokemon: Battler) -> str:
    return pokemon.build.pokemon.species.family


def details(pokemon: Battler) -> str:
    level = "" if pokemon.level == 100 else f", L{pokemon.level}"
    gender = "" if pokemon.gender in ("N", "") else f", {pokemon.gender}"
    return pokemon.build.forme + level + gender + (", shiny" if pokemon.build.is_shiny else "")


def condition(pokemon: Battler, is_exact: bool) -> str:
    if pokemon.hp == 0:
        return "0 fnt"
    hp, most = pokemon.hp, pokemon.max_hp
    health = f"{hp}/{most}" if is_exact else f"{percent(hp, most)}/100"
    return health if pokemon.status is Status.NONE else f"{health} {pokemon.status.value}"


def _tell_hp_between(head: str, pokemon: Battler, tail: str) -> None:
    log = pokemon.battle.log
    if log is not None:
        exact, rough = condition(pokemon, True), condition(pokemon, False)
        log.add_secret(pokemon.side.index, head + exact + tail, head + rough + tail)


def _rest(detail: str, of: Battler | None) -> str:
    return ("|" + detail if detail else "") + ("" if of is None else "|[of] " + label(of))
