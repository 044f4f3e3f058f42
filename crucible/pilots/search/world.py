"""A battle on the engine that agrees with a View.

It is made from the View alone, on either arena, so it cannot hold the true foe or the true dice.
What the View leaves out, such as how long a sleep will last, is drawn as the rules would draw it.
"""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import Chronicle, hp_from
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import damage, rolled
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, RAMPAGES, Move, move_named
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.species import Species
from crucible.dex.view import SWITCH, Ask, Seen, SideView, View
from crucible.engine.build import Build
from crucible.engine.choices import usable_moves
from crucible.engine.dice import Dice
from crucible.engine.health import BIDE
from crucible.engine.sight import look, see_pp
from crucible.engine.state import Battle, Battler, Side
from crucible.engine.status import UPROAR
from crucible.engine.weather import felt_weather
from crucible.sets.belief.belief import Beliefs
from crucible.sets.belief.drawing import build_from, draw_team
from crucible.sets.belief.history import History, PokemonHistory, SideHistory
from crucible.sets.profile import Profile

LIGHT_SCREEN: Final = move_named("Light Screen")
MIST: Final = move_named("Mist")
REFLECT: Final = move_named("Reflect")
SAFEGUARD: Final = move_named("Safeguard")
TAUNT: Final = move_named("Taunt")
WISH: Final = move_named("Wish")
YAWN: Final = move_named("Yawn")

_NO_CAP: Final = 1 << 30
_MIDDLE_ROLL: Final = 92
_WEATHER_MOVES: Final = [
    move_named(name) for name in ("Rain Dance", "Sunny Day", "Sandstorm", "Hail")
]


class World:
    """`battle` is drawn afresh by each call of `imagine`, and is to be copied and never played."""

    def __init__(self, view: View, history: History, foes: list[Build] | None = None) -> None:
        """`foes` is the foe's Team in order of appearance, if hindsight has given it."""
        self._view: Final = view
        self._foes: Final = foes
        self._history: Final = history
        self._ours: Final = history.sides[view.side]
        self._theirs: Final = history.sides[1 - view.side]
        self._beliefs: Final = Beliefs(view, history)
        self.battle: Final = blank_battle(view)
        self._us: Final = self.battle.sides[view.side]

    def update(self) -> None:
        """Take in the View as it now is."""
        view, battle, us = self._view, self.battle, self._us
        self._history.follow(view.chronicle)
        if self._foes is None:
            self._beliefs.update()
        battle.turn, battle.residual_due = view.turn, view.is_midturn
        battle.weather, battle.weather_turns = view.weather, self._weather_turns()

        appeared = view.chronicle.appeared[view.side]
        us.appeared = 0
        for place, seen in enumerate(view.me.team):
            member = us.team[place]
            member.become(_own_build(seen))
            _set_condition(member, seen, seen.hp, self._ours.of(seen.species))
            _correct_pp(member, seen)
            has_appeared = seen.species in appeared or place == view.me.place
            _set_shown(
                member, seen, self._ours.of(seen.species), us.appeared if has_appeared else -1
            )
            us.appeared += i64(has_appeared)
        us.ask, us.passing = view.ask, view.ask is Ask.RECIPIENT

    def imagine(self, point: float, dice: Dice) -> None:
        """Points spread evenly from 0 to 1 give the active foe each set as often as it should."""
        self._draw(point, dice)
        view, us, them = self._view, self._us, self._us.foe
        if view.ask is Ask.TURN:
            them.ask = Ask.TURN
            _heed_request(us.active, view.usable)
        else:
            them.ask = Ask.REPLACEMENT if them.active.fainted else None

    def work_out_request(self) -> None:
        """Add to a View from a replay what Showdown told only its player: PP, and the options."""
        self.update()
        self._draw(0.5, Dice(u64(0)))
        view, asked = self._view, View(u64(0))
        look(self._us, asked)
        view.usable, view.can_switch = asked.usable, asked.can_switch
        for member in self._us.team:
            see_pp(member, view.me.team[member.place])

    def _draw(self, point: float, dice: Dice) -> None:
        view, us, them = self._view, self._us, self._us.foe
        self._history.follow(view.chronicle)
        for place, build in enumerate(self._foes or draw_team(view, self._beliefs, point, dice)):
            member = them.team[place]
            member.become(build)
            if place < len(view.foe.team):
                seen = view.foe.team[place]
                history = self._theirs.of(seen.species)
                _set_condition(member, seen, hp_from(seen.hp, member.max_hp), history)
                _show_foe(member, seen, place)
        them.appeared = len(view.foe.team)
        us.active, them.active = us.team[view.me.place], them.team[view.foe.place]
        self._set_side(us, view.me, self._ours, dice)
        self._set_side(them, view.foe, self._theirs, dice)
        self._set_doom(us, view.me, self._theirs)
        self._set_doom(them, view.foe, self._ours)
        _set_lasting(us.active, view.me)
        _set_lasting(them.active, view.foe)

    def foe_knows_of(self, action: i64) -> bool:
        """Whether it has seen the move, or the Pokémon that would come in."""
        if action >= SWITCH:
            return self._us.team[action - SWITCH].shown.order >= 0
        active = self._us.active
        return active.slots[action].move.plain in active.shown.moves

    def foe_has_yet_to_move(self) -> bool:
        """Whether a Baton Pass of ours has come before the foe's move."""
        view, last = self._view, self._theirs.last
        has_acted = view.chronicle.arrivals[1 - view.side] == view.turn or (
            last is not None and last.turn == view.turn
        )
        ours, theirs = self._us.active, self._us.foe.active
        weather = felt_weather(self.battle)
        leads = ours.effective_speed(weather) >= theirs.effective_speed(weather)
        return view.ask is Ask.RECIPIENT and leads and not has_acted and not theirs.fainted

    def _set_side(self, side: Side, view: SideView, history: SideHistory, dice: Dice) -> None:
        side.left = 0
        for member in side.team:
            member.position, member.truant_turn = member.place, False
            side.left += i64(not member.fainted)
            draw_sleep(member, dice)
        side.team[0].position, side.active.position = view.place, 0
        side.switches, side.switch_streak = view.switches, view.switch_streak
        side.spikes, side.announced = view.spikes, view.last_move
        side.reflect = self._turns_left(history, REFLECT) if view.reflect else 0
        side.light_screen = self._turns_left(history, LIGHT_SCREEN) if view.light_screen else 0
        side.safeguard = self._turns_left(history, SAFEGUARD) if view.safeguard else 0
        side.mist = self._turns_left(history, MIST) if view.mist else 0
        just_wished = self._view.is_midturn and history.turn_of(WISH) == self._view.turn
        side.wish = 1 if view.wish else 2 if just_wished else 0
        side.volatiles.clear()
        side.witness.first_move = view.last_move
        if not side.active.fainted:
            _set_volatiles(side.active, view, dice)
            self._set_momentum(side.active, history)
            self._set_lock(side.active, view.locked, history, dice)

    def _set_doom(self, side: Side, view: SideView, foes: SideHistory) -> None:
        """Its damage was settled when it was used, on whoever was out then."""
        side.doom_turns, move = view.doom_turns, view.doom
        if move is not None:
            act = foes.last_use(move)
            user = side.foe.active if act is None else _member(side.foe, act.user.species)
            target = side.active if act is None else _member(side, act.target.species)
            side.doom, side.doom_from = move, user.place
            side.doom_damage = rolled(damage(user, target, move, Weather.NONE, False), _MIDDLE_ROLL)

    def _set_lock(
        self, pokemon: Battler, move: Move | None, history: SideHistory, dice: Dice
    ) -> None:
        if move is None:
            return
        volatiles, act = pokemon.volatiles, history.last
        done = 1 if act is None else self._turns_ended_since(act.turn)
        volatiles.locked, volatiles.charged = move, move.charges
        volatiles.locked_turns = 1 if done > 0 else 2
        if move in RAMPAGES:  # Its turns to come, and this one if it has not ended.
            volatiles.progress = (dice.between(1, 2) if done < 2 else 1) + i64(done == 0)
        elif move is UPROAR:
            volatiles.locked_turns = dice.between(1, max(5 - done, 1))
        elif move is BIDE:
            volatiles.locked_turns = max(3 - done, 1)
        elif not move.charges:  # Rollout's hits so far.
            volatiles.progress = min(max(done, 1), 4)

    def _set_momentum(self, pokemon: Battler, history: SideHistory) -> None:
        """What follows from when it came in, and from the last moves."""
        volatiles, last, move = pokemon.volatiles, history.last, pokemon.side.announced
        volatiles.turns_out = self._view.turn - self._view.chronicle.arrivals[history.side]
        foes = self._history.sides[1 - history.side]
        if foes.last is not None and self._turns_ended_since(foes.last.turn) == 0:
            # These count the end of the turn on which they were used.
            volatiles.yawn_turns *= 2 if foes.last.move is YAWN else 1
            volatiles.taunt_turns *= 2 if foes.last.move is TAUNT else 1
        if last is None or move is None:
            return
        volatiles.actions_taken = 1
        volatiles.last_move = volatiles.last_used = move
        if pokemon.item is Item.CHOICE_BAND and pokemon.slot_of(move) is not None:
            volatiles.choice_lock = move
        ended = self._turns_ended_since(last.turn)
        if ended <= 1:
            volatiles.recharge_turns *= 2 - ended
            volatiles.protect_odds = 1 << min(_protects_in_a_row(history, foes), 3)
            volatiles.protect_turns = 2 - ended if volatiles.protect_odds > 1 else 0
        if ended == 1:
            volatiles.loafing = pokemon.truant_turn = pokemon.ability is Ability.TRUANT

    def _weather_turns(self) -> i64:
        for move in _WEATHER_MOVES:
            began = max(self._ours.turn_of(move), self._theirs.turn_of(move))
            is_its = move.weather is self._view.weather and move.weather is not Weather.NONE
            if is_its and self._turns_ended_since(began) < 5:
                return 5 - self._turns_ended_since(began)
        return 0

    def _turns_left(self, history: SideHistory, move: Move) -> i64:
        return max(5 - self._turns_ended_since(history.turn_of(move)), 1)

    def _turns_ended_since(self, turn: i64) -> i64:
        view = self._view
        return view.turn - turn + i64(view.ask is not Ask.TURN and not view.is_midturn)


def blank_battle(view: View) -> Battle:
    """With Teams of the right sizes, for `become` or `copy_from` to fill in."""
    anyone = _own_build(view.me.team[0])
    teams = [[anyone] * len(view.me.team), [anyone] * view.foe.size]
    battle = Battle(teams[view.side], teams[1 - view.side], _NO_CAP)
    battle.chronicle = Chronicle(True)
    battle.ledger.p1.is_kept = battle.ledger.p2.is_kept = False
    return battle


def _member(side: Side, species: Species) -> Battler:
    return next((each for each in side.team if each.species is species), side.active)


def _own_build(seen: Seen) -> Build:
    return build_from(
        seen.species, seen.level, seen.stats, seen.item, seen.ability, list(seen.moves)
    )


def _set_condition(member: Battler, seen: Seen, hp: i64, history: PokemonHistory) -> None:
    member.hp, member.fainted = hp, hp == 0
    member.type1, member.type2, member.flash_fire = seen.type1, seen.type2, seen.flash_fire
    member.set_status(seen.status)
    member.resting, member.toxic_stage = seen.resting, seen.toxic_turns
    member.boosts.copy_from(seen.boosts)
    shown = member.shown
    shown.turns_asleep, shown.toxic_turns = seen.turns_asleep, seen.toxic_turns
    shown.ruled_out, shown.lost_item = seen.ruled_out, seen.lost_item
    shown.changed_moves, shown.began_turn_hurt = seen.changed_moves, seen.began_turn_hurt
    for index in range(member.move_count):
        slot = member.slots[index]
        slot.pp = max(slot.pp - history.spent.get(slot.move.plain, 0), 0)


def _correct_pp(member: Battler, seen: Seen) -> None:
    """A count of uses can be too low, as after Spite. What a request last said is not."""
    for index in range(min(member.move_count, len(seen.pp))):
        member.slots[index].pp = min(member.slots[index].pp, seen.pp[index])


def _protects_in_a_row(history: SideHistory, foes: SideHistory) -> i64:
    """Up to its last move. A switch or a hit shows that one failed, which ends the run."""
    count: i64 = 0
    for act in reversed(history.acts):
        purpose = purpose_of(act.move)
        if purpose is not Purpose.PROTECT and purpose is not Purpose.ENDURE:
            break
        is_hit = purpose is Purpose.PROTECT and foes.hit_on(act.turn)
        if act.turn != history.acts[-1].turn - count or foes.switched_on(act.turn) or is_hit:
            break
        count += 1
    return count


def _heed_request(member: Battler, usable: i64) -> None:
    """Just the moves that we may choose must work, whatever was guessed about PP and locks."""
    volatiles, seeming = member.volatiles, usable_moves(member, True)
    for index in range(member.move_count):
        slot = member.slots[index]
        if usable == 0 and seeming >> index & 1 == 1:
            slot.pp = 0
        elif usable >> index & 1 == 1:
            slot.pp, volatiles.locked = max(slot.pp, 1), None
            if volatiles.choice_lock is not slot.move.plain:
                volatiles.choice_lock = None
            if volatiles.encore is not slot.move.plain:
                volatiles.encore = None


def disguise(side: Side, guesses: list[Profile]) -> None:
    """Make each Pokémon that has appeared what its foe takes it for, in the order they appeared."""
    for member in side.team:
        if member.shown.order >= 0:
            guess = guesses[member.shown.order]
            model = guess.pokemon
            member.attack, member.sp_attack = model.attack, model.sp_attack
            member.speed, member.item, member.ability = model.speed, model.item, model.ability
            # It keeps its HP, so its defences make up the difference.
            member.defense = max(model.defense * model.max_hp // member.max_hp, 1)
            member.sp_defense = max(model.sp_defense * model.max_hp // member.max_hp, 1)
            slot, likeliest = member.slot_of(HIDDEN_POWER), 0.0
            for attack in guess.kit.attacks:
                if slot and attack.move.plain is HIDDEN_POWER and attack.chance > likeliest:
                    slot.move = member.hidden_power = attack.move
                    likeliest = attack.chance


def _set_shown(member: Battler, seen: Seen, history: PokemonHistory, order: i64) -> None:
    """What the foe has seen of one of ours."""
    shown = member.shown
    shown.order, shown.moves = order, history.moves
    was_hurt = seen.hp < seen.max_hp or len(history.taken) > 0
    shown.item = seen.lost_item is not Item.NONE or (seen.item is Item.LEFTOVERS and was_hurt)


def _show_foe(member: Battler, seen: Seen, order: i64) -> None:
    shown = member.shown
    shown.order, shown.moves = order, seen.moves
    shown.item, shown.ability = seen.item is not Item.UNKNOWN, seen.ability
    if shown.item:  # It may have been eaten or stolen.
        member.item = seen.item
    if seen.ability is not Ability.UNKNOWN:  # It may have been traced.
        member.ability = seen.ability


def draw_sleep(member: Battler, dice: Dice) -> None:
    """How long it has left, if it is asleep. That counts the turn on which it wakes."""
    if member.status is Status.SLEEP:
        slept = member.shown.turns_asleep * (2 if member.ability is Ability.EARLY_BIRD else 1)
        lasts = 3 if member.resting else dice.between(min(max(slept + 1, 2), 5), 5)
        member.sleep_turns = max(lasts - slept, 1)


def _set_lasting(pokemon: Battler, view: SideView) -> None:
    if view.lasting is not None and not pokemon.fainted:
        view.lasting.restore(pokemon)


def _set_volatiles(pokemon: Battler, view: SideView, dice: Dice) -> None:
    volatiles = pokemon.volatiles
    whole = 100 * max(pokemon.max_hp >> 2, 1) if view.substitute else 0
    volatiles.substitute_hits = view.substitute_hits
    volatiles.substitute = whole // (view.substitute_hits + 1)  # The mean of what may be left.
    volatiles.rooted, volatiles.bound_by = view.rooted, pokemon.side.foe.active.place
    volatiles.bound_turns = dice.between(1, 4) if view.bound else 0
    if view.disabled is not None:
        volatiles.disabled, volatiles.disable_turns = view.disabled, dice.between(1, 4)
    volatiles.confusion = dice.between(1, 4) if view.confused else 0
    volatiles.seeded, volatiles.cursed, volatiles.held = view.seeded, view.cursed, view.held
    volatiles.perish_turns = view.perish_count
    volatiles.taunt_turns, volatiles.yawn_turns = i64(view.taunted), i64(view.drowsy)
    volatiles.recharge_turns = i64(view.recharging)
    if view.encored and pokemon.slot_of(view.last_move) is not None:
        volatiles.encore, volatiles.encore_turns = view.last_move, dice.between(1, 4)
