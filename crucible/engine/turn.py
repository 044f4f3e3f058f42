"""Playing a battle forward: `start` it, then `step` it with the choices that it asks for."""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.items import Item
from crucible.dex.moves import STRUGGLE, Move, move_named
from crucible.dex.view import SWITCH, Ask, seems_to_lack_leftovers
from crucible.engine import switching
from crucible.engine.boosts import white_herb
from crucible.engine.choices import chosen_move
from crucible.engine.cues import Cue
from crucible.engine.endless import stop_if_endless
from crucible.engine.health import end_battle, settle_faints
from crucible.engine.hindrances import hindrance
from crucible.engine.items import update
from crucible.engine.moves import catalogue
from crucible.engine.moves.healing import use_up_stockpile
from crucible.engine.moves.long import bide_its_time, interrupt
from crucible.engine.moves.stages import lose_charge
from crucible.engine.residual import end_of_turn
from crucible.engine.state import TIE, Battle, Battler, Plan, Side
from crucible.engine.telling import tell, tell_start, tell_turn
from crucible.engine.using import Reason, spend_pp, use_move
from crucible.engine.weather import action_speed

PASS: Final = -2  # An action that spends the turn on something outside the rules, such as the bag.

COUNTER: Final = move_named("Counter")
FOCUS_PUNCH: Final = move_named("Focus Punch")
MIRROR_COAT: Final = move_named("Mirror Coat")
SPIT_UP: Final = move_named("Spit Up")

catalogue.define_all()


def start(battle: Battle, seed: u64) -> None:
    battle.dice.seed = seed
    battle.dice.start_turn(0)
    for side in battle.sides:
        for member in side.team:
            if member.gender == "":
                member.gender = "M" if battle.dice.one_in(2) else "F"
    tell_start(battle)
    switching.send_out(battle.p1, battle.p1.active)
    switching.send_out(battle.p2, battle.p2.active)
    _play_on(battle)


def step(battle: Battle, first: i64, second: i64) -> None:
    """Play until a choice is needed. Each action must be legal; one not asked for is ignored."""
    commit(battle, first, second)
    _play_on(battle)


def commit(battle: Battle, first: i64, second: i64) -> None:
    """The first half of `step`, for a caller who will `advance` the battle itself."""
    if battle.log is not None:
        battle.log.resume()
    is_new_turn = battle.p1.ask is Ask.TURN
    if is_new_turn:
        _plan(battle.p1, first)
        _plan(battle.p2, second)
        battle.residual_due = True
    else:
        _replace(battle, first, second)
    battle.p1.ask = battle.p2.ask = None
    update(battle)
    if is_new_turn and battle.log is not None:
        for side in (battle.faster(), battle.faster().foe):
            if side.volatiles.braced is FOCUS_PUNCH:
                tell(side.active, "-singleturn", "move: Focus Punch")


def _replace(battle: Battle, first: i64, second: i64) -> None:
    """If both do, it goes by the Speed of those that leave."""
    for side in battle.sides:
        if side.ask is not None:
            side.pace = action_speed(side.active)
            side.incoming = (first if side.index == 0 else second) - SWITCH
    faster = battle.faster()
    for side in (faster, faster.foe):
        if side.ask is not None:
            switching.replace(side, side.team[side.incoming])


def advance(battle: Battle) -> bool:
    """Do one thing of the turn, and say whether more can follow without a choice."""
    if not _act(battle):
        _next_turn(battle)
        return False
    if battle.p1.dragged or battle.p2.dragged:
        switching.drag_in(battle.p1 if battle.p1.dragged else battle.p2)
    settle_faints(battle)
    if battle.is_over() or _asks_for_switches(battle):
        return False
    update(battle)
    return True


def roll_for_turn(battle: Battle) -> None:
    battle.dice.start_turn(battle.turn)
    battle.quick_claws = battle.dice.one_in(5)


def _plan(side: Side, action: i64) -> None:
    side.pace = action_speed(side.active)
    if action >= SWITCH:
        side.plan, side.incoming = Plan.SWITCH, action - SWITCH
    elif action != PASS:
        move = chosen_move(side.active, action)
        side.plan, side.move = Plan.MOVE, move
        if (
            move is FOCUS_PUNCH
            or move is switching.PURSUIT
            or move is COUNTER
            or move is MIRROR_COAT
        ):
            side.volatiles.braced = move


def _play_on(battle: Battle) -> None:
    while advance(battle):
        pass


def _act(battle: Battle) -> bool:
    """Do the next thing of the turn: arrivals, then switches, then moves, then its end."""
    p1, p2 = battle.p1, battle.p2
    if p1.arriving or p2.arriving:
        switching.arrive(_first_of(battle, p1.arriving, p2.arriving, 0))
    elif p1.plan is Plan.SWITCH or p2.plan is Plan.SWITCH:
        side = _first_of(battle, p1.plan is Plan.SWITCH, p2.plan is Plan.SWITCH, 0)
        switching.switch_by_choice(side)
    elif p1.plan is Plan.MOVE or p2.plan is Plan.MOVE:
        priority = p1.move.priority - p2.move.priority
        side = _first_of(battle, p1.plan is Plan.MOVE, p2.plan is Plan.MOVE, priority)
        side.plan = Plan.NOTHING
        _make_move(side.active, side.move)
        settle_faints(battle)
    elif battle.residual_due:
        battle.residual_due = False
        end_of_turn(battle)
    else:
        return False
    return True


def _first_of(battle: Battle, p1_waits: bool, p2_waits: bool, priority: i64) -> Side:
    if not (p1_waits and p2_waits):
        return battle.p1 if p1_waits else battle.p2
    return battle.faster() if priority == 0 else battle.p1 if priority > 0 else battle.p2


def _make_move(user: Battler, move: Move) -> None:
    volatiles = user.volatiles
    volatiles.actions_taken += 1
    if volatiles.encore is not None and move is not STRUGGLE:
        move = user.own(volatiles.encore)
    volatiles.raging = volatiles.grudge = False
    hindered = hindrance(user, move)
    volatiles.destiny_bond = False
    if hindered is not None:
        user.cue(hindered, move)
        lose_charge(user, move)
        interrupt(user)
        return
    if bide_its_time(user):
        return
    locked = volatiles.locked is not None
    if not locked and not spend_pp(user, move, 1) and move is not STRUGGLE:
        user.cue(Cue.FORBIDDEN, move)
        tell(user, "cant", f"nopp|{move.name}")
        return
    volatiles.last_move = move.plain
    if locked:
        use_move(user, move, Reason.BORROWED, "lockedmove")
    else:
        use_move(user, move, Reason.CHOSEN)

    if volatiles.last_used is SPIT_UP:
        use_up_stockpile(user)
    lose_charge(user, volatiles.last_used)
    if user.item is Item.CHOICE_BAND and volatiles.choice_lock is None:
        volatiles.choice_lock = volatiles.last_move
    white_herb(user)
    white_herb(user.foe)


def _asks_for_switches(battle: Battle) -> bool:
    """In Gen 3 a replacement comes at once, before the turn ends, but not amid other switches."""
    p1, p2 = battle.p1, battle.p2
    if not (p1.passing or p2.passing or p1.active.fainted or p2.active.fainted):
        return False
    switching_on = p1.arriving or p2.arriving or p1.plan is Plan.SWITCH or p2.plan is Plan.SWITCH
    for side in battle.sides:
        if side.passing:
            side.ask = Ask.RECIPIENT
        elif side.active.fainted and not switching_on:
            side.ask = Ask.REPLACEMENT
    return p1.ask is not None or p2.ask is not None


def _next_turn(battle: Battle) -> None:
    if battle.turn >= battle.turn_cap:
        battle.capped = True
        end_battle(battle, TIE)
        return
    battle.turn += 1
    for side in battle.sides:
        pokemon, volatiles = side.active, side.volatiles
        lock = volatiles.choice_lock
        if lock is not None and (pokemon.item is not Item.CHOICE_BAND or not pokemon.slot_of(lock)):
            volatiles.choice_lock = None
        volatiles.turns_out += 1
        side.knows_imprisoned = False
        pokemon.shown.ruled_out |= side.witness.began_turn(pokemon, volatiles.confusion > 0)
        if seems_to_lack_leftovers(pokemon, volatiles.seeded):
            pokemon.shown.began_turn_hurt = True
    if not stop_if_endless(battle):
        tell_turn(battle)
        battle.ledger.begin_turn(battle.p1.spikes, battle.p2.spikes)
        roll_for_turn(battle)
        battle.p1.ask = battle.p2.ask = Ask.TURN
