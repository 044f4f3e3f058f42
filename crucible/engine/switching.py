"""Leaving and entering the field: Pursuit, Natural Cure, Baton Pass, phazing and Spikes."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import move_named
from crucible.engine.abilities import start_ability
from crucible.engine.boosts import white_herb
from crucible.engine.health import hurt, revert
from crucible.engine.ledger import Source
from crucible.engine.state import Battler, Plan, Side
from crucible.engine.status import cure
from crucible.engine.telling import tell_entry, tell_status
from crucible.engine.using import Reason, spend_pp, use_move
from crucible.engine.weather import action_speed

PURSUIT: Final = move_named("Pursuit")

_BY_NATURAL_CURE: Final = "[from] ability: Natural Cure|[silent]"


def switch_by_choice(side: Side) -> None:
    """If Pursuit KOs the Pokémon that is leaving, the switch is made after it has fainted."""
    leaving, battle = side.active, side.battle
    if not leaving.fainted:
        _pursue(leaving.foe)
        if leaving.hp == 0:
            if leaving.ability is Ability.NATURAL_CURE and leaving.status is not Status.NONE:
                tell_status(leaving, "-curestatus", _BY_NATURAL_CURE)  # Too late to help it.
                leaving.shown.ruled_out |= side.witness.has(leaving, Ability.NATURAL_CURE)
            return
        side.switches += 1
        side.switch_streak += 1
    side.plan = Plan.NOTHING
    replace(side, side.team[side.incoming])
    if battle.chronicle.is_kept and not leaving.fainted:
        battle.chronicle.switched(battle.turn, side.index)


def _pursue(hunter: Battler) -> None:
    volatiles = hunter.volatiles
    if volatiles.braced is not PURSUIT or hunter.side.plan is not Plan.MOVE:
        return
    idle = volatiles.loafing and hunter.ability is Ability.TRUANT
    if hunter.status in (Status.SLEEP, Status.FREEZE) or idle:
        return
    hunter.side.plan = Plan.NOTHING
    spend_pp(hunter, PURSUIT, 1)
    volatiles.last_move = PURSUIT
    if use_move(hunter, PURSUIT, Reason.CHOSEN, "Pursuit") and hunter.item is Item.CHOICE_BAND:
        volatiles.choice_lock = volatiles.choice_lock or PURSUIT


def drag_in(side: Side) -> None:
    """Roar's pick."""
    side.dragged = False
    bench = [member for member in side.in_menu_order()[1:] if not member.fainted]
    replace(side, bench[side.battle.dice.below(len(bench))], "drag")


def replace(side: Side, entering: Battler, kind: str = "switch") -> None:
    leaving, detail = side.active, "[from] Baton Pass" if side.passing else ""
    if not leaving.fainted:
        if leaving.status is not Status.NONE:
            _try_natural_cure(leaving)
        if side.passing:
            entering.boosts.copy_from(leaving.boosts)
        revert(leaving, side.passing)
    side.plan, side.passing = Plan.NOTHING, False
    leaving.position, entering.position = entering.position, 0
    send_out(side, entering, kind, detail)


def _try_natural_cure(leaving: Battler) -> None:
    witness = leaving.side.witness
    if leaving.ability is Ability.NATURAL_CURE:
        cure(leaving, _BY_NATURAL_CURE)
        leaving.shown.ruled_out |= witness.has(leaving, Ability.NATURAL_CURE)
    else:
        leaving.shown.ruled_out |= witness.lacks(leaving, Ability.NATURAL_CURE)


def send_out(side: Side, entering: Battler, kind: str = "switch", detail: str = "") -> None:
    side.active, side.arriving = entering, True
    tell_entry(entering, kind, detail)
    side.pace = action_speed(entering)
    if entering.shown.order < 0:
        entering.shown.order = side.appeared
        side.appeared += 1
    entering.shown.came_back()
    entering.account.sent_out()
    if side.battle.chronicle.is_kept:
        side.battle.chronicle.arrived(side.battle.turn, side.index, entering.species)


def arrive(side: Side) -> None:
    """Spikes come first, so a Pokémon that they KO never starts its ability."""
    pokemon = side.active
    side.arriving = False
    if side.spikes > 0 and pokemon.is_grounded():
        amount = pokemon.max_hp // _spikes_divisor(side.spikes)
        hurt(pokemon, amount, Source.SPIKES, "[from] Spikes")
    pokemon.toxic_stage = 0
    pokemon.sleep_turns += pokemon.talked_turns
    pokemon.talked_turns = 0
    if pokemon.ability is Ability.TRUANT:
        pokemon.truant_turn = pokemon.volatiles.loafing = side.battle.turn != 0
    white_herb(pokemon)
    white_herb(pokemon.foe)
    if pokemon.hp > 0:
        start_ability(pokemon)


def _spikes_divisor(layers: i64) -> i64:
    return 10 - 2 * layers  # An eighth, a sixth, a quarter.
