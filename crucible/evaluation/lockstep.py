"""One battle on the engine and on Showdown, with the same dice and choices, compared throughout."""

import itertools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mypy_extensions import u64

from crucible.arena.battle import ScheduledBattle
from crucible.arena.bout import Bout
from crucible.dex.chronicle import Act, Chronicle
from crucible.dex.conditions import Status
from crucible.dex.facts import to_id
from crucible.dex.moves import Move
from crucible.dex.species import Species, species_named
from crucible.dex.stats import Stats
from crucible.dex.team import Team
from crucible.dex.types import types_among
from crucible.dex.view import SWITCH, Seen, SideView, View
from crucible.engine.choices import legal_actions
from crucible.engine.log import SPECTATOR, Log
from crucible.engine.requests import Request, request_of
from crucible.engine.sight import look
from crucible.engine.state import TIE, Battle, Battler, Side
from crucible.engine.volatiles import NOBODY
from crucible.errors import CrucibleError
from crucible.protocol.events import events_in
from crucible.protocol.view import ViewBuilder
from crucible.showdown.server import Server

Snapshot = dict[str, str]

_READERS = {"p1": 0, "p2": 1, "a spectator": SPECTATOR}
# The clock, notes on the rules, and warnings of Showdown's own turn limit.
_LEFT_OUT = ("|t:|", "|-hint|", "|bigerror|")

_VIEW_FIELDS = ("turn", "weather", "side", "ask", "is_midturn", "usable", "can_switch")
_ACT_FIELDS = ("side", "move", "weather", "reflect", "light_screen", "critical", "hp_left")
_SIDE_VIEW_FIELDS = (
    *("size", "place", "switches", "switch_streak", "spikes", "reflect", "light_screen"),
    *("safeguard", "wish", "substitute", "confused", "seeded", "cursed", "held", "perish_count"),
    *("last_move", "taunted", "encored", "drowsy", "recharging", "doom", "doom_turns", "locked"),
    *("substitute_hits", "bound", "rooted", "disabled", "mist", "lasting"),
)
_SEEN_FIELDS = (
    *("species", "level", "type1", "type2", "hp", "max_hp", "attack", "defense", "sp_attack"),
    *("sp_defense", "speed", "ability", "item", "status", "flash_fire", "spent", "turns_asleep"),
    *(
        "resting",
        "toxic_turns",
        "changed_moves",
        "began_turn_hurt",
        "ruled_out",
        "lost_item",
        "stats",
    ),
)


@dataclass(frozen=True)
class Divergence:
    turn: int
    what: str
    engine: str
    showdown: str
    log: tuple[str, ...]  # What Showdown said since the two last agreed.


@dataclass(frozen=True)
class Agreement:
    turns: int
    difference: Divergence | None


@dataclass(frozen=True)
class _Point:
    """The engine at a point of choice. A side that is not asked has no View."""

    turn: int
    state: Snapshot
    views: list[dict[str, object] | None]
    told: list[list[str]]  # By reader, since the last point.
    requests: list[Request]  # By side, unless the battle is over.


def in_lock_step(
    server: Server, battle: ScheduledBattle, at_random: bool, turn_cap: int
) -> Agreement:
    """An exception in our own code is a difference too, so that it can be repeated."""
    bout = Bout(*battle.by_side(battle.teams), turn_cap)
    bout.is_chronicled = bout.keeps_log = True
    try:
        return _compare(server, battle, bout, at_random)
    except CrucibleError:
        raise
    except Exception as error:
        raised = f"{type(error).__name__}: {error}"
        turn = bout.battle.turn
        return Agreement(turn, Divergence(turn, "an exception", raised, "none", ()))


def _compare(server: Server, battle: ScheduledBattle, bout: Bout, at_random: bool) -> Agreement:
    teams, seeds = battle.by_side(battle.teams), battle.by_side(battle.pilot_seeds)
    bout.begin(u64(battle.dice), u64(seeds[0]), u64(seeds[1]), at_random)
    views = [View(u64(0)), View(u64(0))]
    log = bout.battle.log or Log()
    points, steps = [_point(bout, views, log, 0)], []
    while not bout.battle.is_over():
        heard = len(log.lines)
        steps.append(bout.advance())
        points.append(_point(bout, views, log, heard))
    turn_cap = bout.battle.turn_cap
    reports = server.rerun(teams, battle.dice, steps, turn_cap)
    return Agreement(bout.battle.turn, _first_difference(teams, points, reports))


def _point(bout: Bout, views: list[View], log: Log, heard: int) -> _Point:
    seen: list[dict[str, object] | None] = []
    for side, view in zip((bout.battle.p1, bout.battle.p2), views, strict=True):
        asked = side.ask is not None and not bout.battle.is_over()
        if asked:
            look(side, view)
        seen.append(view_of(view) if asked else None)
    told = [log.read(reader, heard) for reader in _READERS.values()]
    sides = [] if bout.battle.is_over() else bout.battle.sides
    requests = [request_of(side, log.players[side.index]) for side in sides]
    return _Point(bout.battle.turn, state_of(bout.battle), seen, told, requests)


def _first_difference(
    teams: Sequence[Team], points: Sequence[_Point], reports: Sequence[Any]
) -> Divergence | None:
    builders = [
        ViewBuilder.for_request(json.loads(request), 0, ivs_of(team))
        for team, request in zip(teams, reports[0]["requests"], strict=True)
    ]
    for number, (point, report) in enumerate(zip(points, reports, strict=False)):
        found = _differing("", point.state, report["state"]) or _misheard(point, report)
        for index, (builder, view) in enumerate(zip(builders, point.views, strict=True)):
            for event in events_in(report["told"][index]):
                builder.hear(event)
            if view is not None and not found:
                builder.be_asked(json.loads(report["requests"][index]))
                found = _differing(f"p{index + 1}'s View: ", view, view_of(builder.view))
        if found:
            log = tuple(line for line in report["told"][0] if len(line) > 1 and line[:4] != "|t:|")
            return Divergence(points[max(number - 1, 0)].turn, *found, log)
    if len(reports) < len(points):
        return Divergence(points[len(reports) - 1].turn, "a choice", "legal", "refused", ())
    return None


def _misheard(point: _Point, report: Any) -> tuple[str, str, str] | None:
    for reader, ours, all_theirs in zip(_READERS, point.told, report["told"], strict=True):
        theirs = [line for line in all_theirs if line and not line.startswith(_LEFT_OUT)]
        for own, other in itertools.zip_longest(ours, theirs, fillvalue="no more"):
            if own != other:
                return f"{reader}'s log", own, other
    for reader, asked, request in zip(_READERS, point.requests, report["requests"], strict=False):
        if found := _differing(f"{reader}'s request: ", asked, json.loads(request)):
            return found
    return None


def ivs_of(team: Team) -> dict[Species, Stats]:
    return {species_named(member.species): member.ivs for member in team.members}


def _differing(
    prefix: str, engine: Mapping[str, object], showdown: Mapping[str, object]
) -> tuple[str, str, str] | None:
    if engine == showdown:
        return None
    name = next(name for name in [*engine, *showdown] if engine.get(name) != showdown.get(name))
    ours, theirs = engine.get(name), showdown.get(name)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return _differing(f"{prefix}{name} ", ours, theirs)
    return prefix + name, str(ours), str(theirs)


def state_of(battle: Battle) -> Snapshot:
    if battle.is_over():
        winner = "nobody" if battle.winner == TIE else f"p{battle.winner + 1}"
        members = [*battle.p1.team, *battle.p2.team]
        return {"winner": winner, "final HP": ",".join(str(member.hp) for member in members)}
    state = {"turn": str(battle.turn), "weather": f"{battle.weather.value}:{battle.weather_turns}"}
    for side in (battle.p1, battle.p2):
        name, active = f"p{side.index + 1}", side.active
        for member in side.team:
            state[f"{name} Pokémon {member.place + 1}"] = _condition(member)
        state[f"{name} active"] = f"{active.place + 1} {_form(active)}"
        state[f"{name} boosts"] = ",".join(map(str, active.boosts.stages()))
        state[f"{name} volatiles"] = _volatiles(active)
        state[f"{name} side"] = _field(side)
        state[f"{name} choices"] = _choices(side)
    state["dice"] = str(battle.dice.state)
    return state


def view_of(view: View) -> dict[str, object]:
    """Every field of a View, by a name that says where it is."""
    fields: dict[str, object] = {name: getattr(view, name) for name in _VIEW_FIELDS}
    fields["chronicle"] = _chronicle(view.chronicle, view.turn)
    for name, side in (("me", view.me), ("foe", view.foe)):
        fields[name] = _side_view(side)
        for place, seen in enumerate(side.team, 1):
            fields[f"{name} Pokémon {place}"] = _seen(seen)
    return fields


def _chronicle(chronicle: Chronicle, turn: int) -> dict[str, object]:
    """Older Acts were compared when they were new."""
    recent = [act for act in chronicle.acts[-6:] if act.turn >= turn - 1]
    return {
        "acts": len(chronicle.acts),
        "switches": len(chronicle.switches),
        "last switches": [(s.turn, s.side, s.entering, s.facing) for s in chronicle.switches[-2:]],
        "appeared": [[*each] for each in chronicle.appeared],
        "arrivals": [*chronicle.arrivals],
        **{f"recent act {number}": _act(act) for number, act in enumerate(recent, 1)},
    }


def _act(act: Act) -> dict[str, object]:
    fields = {name: getattr(act, name) for name in _ACT_FIELDS}
    for name, one in (("user", act.user), ("target", act.target)):
        fields[name] = one.species, one.hp, one.status, one.boosts.stages(), one.is_new
    return fields


def _side_view(side: SideView) -> dict[str, object]:
    return {name: getattr(side, name) for name in _SIDE_VIEW_FIELDS}


def _seen(seen: Seen) -> dict[str, object]:
    fields = {name: getattr(seen, name) for name in _SEEN_FIELDS}
    return fields | {"moves": list(seen.moves), "pp": list(seen.pp), "boosts": seen.boosts.stages()}


def _condition(pokemon: Battler) -> str:
    if pokemon.fainted:
        return "fainted"
    status: str = pokemon.status.value
    if pokemon.status in (Status.SLEEP, Status.TOXIC):
        status += str(pokemon.sleep_turns + pokemon.toxic_stage)
    moves = " ".join(f"{slot.move.id}:{slot.pp}" for slot in pokemon.slots[: pokemon.move_count])
    return f"hp={pokemon.hp} status={status} item={to_id(pokemon.item.value)} {moves}"


def _form(pokemon: Battler) -> str:
    types = "/".join(each.name for each in types_among(pokemon.type1, pokemon.type2))
    stats = (pokemon.attack, pokemon.defense, pokemon.sp_attack, pokemon.sp_defense, pokemon.speed)
    return f"{types} {to_id(pokemon.ability.value)} {'/'.join(map(str, stats))}"


def _volatiles(pokemon: Battler) -> str:
    has = pokemon.volatiles
    values: dict[str, int | str] = {
        "attract": has.attracted_to != NOBODY,
        "charge": has.charge,
        "choicelock": has.choice_lock.id if has.choice_lock else "",
        "confusion": has.confusion,
        "curse": has.cursed,
        "defensecurl": has.curled,
        "destinybond": has.destiny_bond,
        "disable": _timed(has.disabled, has.disable_turns),
        "encore": _timed(has.encore, has.encore_turns),
        "endure": has.enduring,
        "flashfire": pokemon.flash_fire,
        "flinch": has.flinched,
        "focusenergy": has.focus_energy,
        "foresight": has.identified,
        "furycutter": has.fury,
        "grudge": has.grudge,
        "imprison": has.imprisoning,
        "ingrain": has.rooted,
        "leechseed": has.seeded,
        "locked": _timed(has.locked, has.locked_turns),
        "lockon": has.lock_on_turns,
        "magiccoat": has.magic_coat,
        "minimize": has.minimized,
        "mudsport": has.mud_sport,
        "mustrecharge": has.recharge_turns,
        "nightmare": has.nightmare,
        "partiallytrapped": has.bound_turns,
        "perishsong": has.perish_turns,
        "protect": has.protected,
        "rage": has.raging,
        "snatch": has.snatching,
        "stall": has.protect_odds if has.protect_turns else 0,
        "stockpile": has.stockpile,
        "substitute": has.substitute,
        "taunt": has.taunt_turns,
        "torment": has.tormented,
        "trapped": has.held,
        "truant": has.loafing,
        "watersport": has.water_sport,
        "yawn": has.yawn_turns,
    }
    return " ".join(
        f"{name}={1 if value is True else value}" for name, value in values.items() if value
    )


def _timed(move: Move | None, turns: int) -> str:
    return f"{move.id}:{turns}" if move else ""


def _field(side: Side) -> str:
    turns = ",".join(
        map(str, (side.reflect, side.light_screen, side.mist, side.safeguard, side.wish))
    )
    return f"spikes={side.spikes} turns={turns} doom={side.doom_damage if side.doom_turns else 0}"


def _choices(side: Side) -> str:
    legal = legal_actions(side)
    actions = [action for action in range(SWITCH + len(side.team)) if legal >> action & 1]
    return " ".join(f"move{n + 1}" if n < SWITCH else f"switch{n - SWITCH + 1}" for n in actions)
