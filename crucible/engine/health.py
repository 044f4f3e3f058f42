"""Losing and regaining HP, fainting, and the end of the battle."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named
from crucible.engine.ledger import Source
from crucible.engine.state import TIE, Battle, Battler, Plan
from crucible.engine.telling import still_move, tell, tell_end, tell_hp
from crucible.engine.weather import change_ability

BIDE: Final = move_named("Bide")
DESTINY_BOND: Final = move_named("Destiny Bond")
FALSE_SWIPE: Final = move_named("False Swipe")


def lose(pokemon: Battler, amount: i64, source: Source = Source.SELF) -> i64:
    """Take HP that nothing can save, and say nothing. Returns what was lost."""
    lost = _take(pokemon, amount)
    pokemon.account.harmed(source, lost, pokemon.hp == 0)
    return lost


def lose_to(target: Battler, amount: i64, by: Battler, move: Move) -> i64:
    """As `lose`, to somebody's move."""
    lost = _take(target, amount)
    target.account.struck(by.account, move, lost, target.hp == 0)
    return lost


def _take(pokemon: Battler, amount: i64) -> i64:
    lost = min(amount, pokemon.hp)
    pokemon.hp -= lost
    if pokemon.hp == 0 and lost > 0:
        pokemon.battle.fell_last = pokemon.side.index
    return lost


def pay(user: Battler, amount: i64) -> None:
    """For its own move, such as Substitute or Belly Drum."""
    lose(user, amount)
    tell_hp(user, "-damage")


def hurt(
    pokemon: Battler, amount: i64, source: Source, detail: str, of: Battler | None = None
) -> i64:
    """Damage that is not an attack's: status, weather, Spikes, recoil. It is at least 1."""
    if pokemon.hp == 0:
        return 0
    if pokemon.item is Item.FOCUS_BAND:
        pokemon.battle.dice.one_in(10)  # Showdown rolls for it, though it stops only attacks.
    lost = lose(pokemon, max(amount, 1), source)
    tell_hp(pokemon, "-damage", detail, of)
    return lost


def strike(target: Battler, amount: i64, by: Battler, move: Move, detail: str = "") -> i64:
    """An attack's damage, which Endure, Focus Band or False Swipe may hold at 1 HP."""
    if target.hp == 0:
        return 0
    volatiles = target.volatiles
    if amount >= target.hp and (volatiles.enduring or move is FALSE_SWIPE):
        amount = target.hp - 1
        if volatiles.enduring:
            tell(target, "-activate", "move: Endure")
    banded = amount > 0 and target.item is Item.FOCUS_BAND and target.battle.dice.one_in(10)
    if banded and amount >= target.hp:
        amount = target.hp - 1
        tell(target, "-activate", "item: Focus Band")
    locked = volatiles.locked
    if amount > 0 and locked is not None and locked is BIDE:
        volatiles.progress += amount
        volatiles.bide_backfires = by is target
    lost = lose_to(target, amount, by, move)
    tell_hp(target, "-damage", detail)
    return lost


def heal(pokemon: Battler, amount: i64, detail: str = "", of: Battler | None = None) -> bool:
    if pokemon.hp == 0 or pokemon.hp == pokemon.max_hp:
        return False
    pokemon.hp = min(pokemon.hp + max(amount, 1), pokemon.max_hp)
    tell_hp(pokemon, "-heal", detail, of)
    return True


def recover(pokemon: Battler, amount: i64) -> bool:
    """By a move that is for nothing else."""
    if heal(pokemon, amount):
        return True
    tell(pokemon, "-fail", "heal")
    still_move(pokemon)
    return False


def drain(drinker: Battler, victim: Battler, amount: i64, detail: str, of: Battler | None) -> None:
    if victim.ability is not Ability.LIQUID_OOZE:
        heal(drinker, amount, detail, of)
        return
    drinker.side.witness.before_late_damage(drinker)  # It may be by Leech Seed.
    lost = hurt(drinker, amount, Source.OTHER, "[from] ability: Liquid Ooze", victim)
    if lost > 0 and drinker.hp == 0:
        drinker.battle.fell_last = victim.side.index  # The drinker faints first, and at once.
        settle_faints(drinker.battle)


def settle_faints(battle: Battle) -> None:
    """Those at 0 HP faint. In Gen 3 that ends whatever the others had still to do this turn."""
    first, second = battle.p1.active, battle.p2.active
    if not (is_falling(first) or is_falling(second)):
        return
    if is_falling(second) and (battle.fell_last == 0 or not is_falling(first)):
        first, second = second, first
    _faint(first)
    if is_falling(second):
        _faint(second)
    for side in battle.sides:
        if not side.active.fainted or side.plan is Plan.MOVE:  # A switch that Pursuit beat goes on.
            side.plan, side.arriving = Plan.NOTHING, False
    if battle.p1.left == 0:
        end_battle(battle, TIE if battle.p2.left == 0 else 1)
    elif battle.p2.left == 0:
        end_battle(battle, 0)


def end_battle(battle: Battle, winner: i64) -> None:
    battle.winner = winner
    tell_end(battle)


def is_falling(pokemon: Battler) -> bool:
    return pokemon.hp == 0 and not pokemon.fainted


def _faint(pokemon: Battler) -> None:
    tell(pokemon, "faint")
    if pokemon.struck_down:
        _take_revenge(pokemon)
    revert(pokemon, False)
    pokemon.set_status(Status.NONE)
    pokemon.fainted = True
    pokemon.side.left -= 1
    pokemon.side.passing = pokemon.side.dragged = False


def _take_revenge(pokemon: Battler) -> None:
    """Destiny Bond and Grudge."""
    attacker = pokemon.foe
    slot = attacker.slot_of(attacker.volatiles.last_move)
    if pokemon.volatiles.grudge and slot is not None:
        slot.pp = 0
        tell(attacker, "-activate", f"move: Grudge|{slot.move.name}")
    if pokemon.volatiles.destiny_bond:
        tell(pokemon, "-activate", "move: Destiny Bond")
        lose_to(attacker, attacker.hp, pokemon, DESTINY_BOND)


def revert(pokemon: Battler, passing: bool) -> None:
    """Undo all that lasts only while a Pokémon is active. Baton Pass keeps some for the next."""
    volatiles, foe = pokemon.volatiles, pokemon.foe.volatiles
    change_ability(pokemon, Ability.NONE)
    pokemon.ability = pokemon.build.pokemon.ability
    pokemon.take_form(pokemon.build.pokemon)
    pokemon.hidden_power = pokemon.build.hidden_power
    if volatiles.borrowing:
        pokemon.move_count = len(pokemon.build.moves)
        for slot in pokemon.slots:
            slot.restore()
        pokemon.relist()
    pokemon.boosts.clear()
    pokemon.shown.toxic_turns, pokemon.shown.copied_ability = 0, Ability.UNKNOWN
    pokemon.side.witness.clear()
    pokemon.side.announced = foe.attacked_with = None
    if passing:
        volatiles.keep_only_passed()
    else:
        volatiles.clear()
        foe.held = False
