"""One of ours against one foe, as they stand, and the value of a turn between them."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import is_as_if_fresh, is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.stats import Boosts
from crucible.pilots.rules.board import Board, Piece, is_screened, traps
from crucible.pilots.rules.fight import Fighter, fight, share, share_in
from crucible.pilots.rules.weights import Weights
from crucible.sets.profile import FOCUS_PUNCH

NO_ESCAPE: Final = -9.0
_NEEDS_HEALING: Final = 0.55
_SLIVER: Final = 0.02  # The HP of a Pokémon that survives a hit which should have KOed it.


class Matchup:
    """A consideration calls `begin`, applies its move to `me` and `foe`, and calls `finish`.

    Those two play the foe's attack, before or after ours, and `finish` returns the turn's value:
    what each side gains and loses now, plus the outlook for the fight that is left.
    """

    def __init__(self, board: Board) -> None:
        self.board: Final = board
        self.view: Final = board.view
        self.weights: Final = board.weights
        self.mine = board.stranger
        self.theirs = board.stranger
        self.me_before: Final = Fighter()
        self.foe_before: Final = Fighter()
        self.me: Final = Fighter()
        self.foe: Final = Fighter()
        self._prospect = board.stranger.prospect(board.stranger)

        self.attack: Move | None = None  # The foe's likeliest, and what it takes from us.
        self.incoming = 0.0
        self.foe_acts = 0.0  # The chance that it attacks this turn.
        self._feared = 0.0  # A harder hit that it may be hiding, and the chance of that.
        self._feared_chance = 0.0

        self.escape = NO_ESCAPE  # The value of our best switch, which stays open next turn.
        self.revenge = 0.0  # The value of our best replacement's fight, should we faint.
        self.we_lead = False
        self._early_ko = 0.0

    def face(self, mine: Piece, theirs: Piece) -> None:
        """Set the two face to face in `me_before` and `foe_before`, with no attack coming."""
        self.mine, self.theirs = mine, theirs
        self._prospect = prospect = mine.prospect(theirs)
        self.me_before.copy_from(prospect.ours)
        self.foe_before.copy_from(prospect.theirs)
        self._enter(self.me_before, mine, theirs)
        self._enter(self.foe_before, theirs, mine)
        self.attack = None
        self.incoming = self.foe_acts = self._feared = self._feared_chance = 0.0
        self.escape, self.revenge = NO_ESCAPE, 0.0

    def weather(self) -> Weather:
        """As these two feel it."""
        return self._prospect.weather

    def expect_attack(self) -> None:
        """Work out what the foe is about to hit us with."""
        theirs = self.theirs
        locked = locked_move(theirs)
        best = 0.0
        for attack in theirs.kit.attacks:
            move = attack.move
            if locked is not None and move.plain is not locked:
                continue
            dealt = self.hit_from(move)
            weight = 1.0 if move is FOCUS_PUNCH and theirs.side.substitute else attack.weight
            if min(dealt, 1.0) * weight > best:
                best, self.attack = min(dealt, 1.0) * weight, move
                self.incoming = dealt * weight if weight < 0.7 else dealt
            likelihood = attack.chance if weight > 0.6 * attack.chance else weight
            if min(dealt, 1.2) * (0.3 + likelihood) > self._feared * (0.3 + self._feared_chance):
                self._feared, self._feared_chance = min(dealt, 1.2), likelihood
        self.foe_acts = self.foe_before.steadiness * wakefulness(theirs)
        if theirs.hp < _NEEDS_HEALING:
            self.foe_acts *= 1.0 - self.weights.foe_heals * self.foe_before.healing * 2.0
        if theirs.side.recharging:
            self.foe_acts = 0.0

    def hit_from(self, move: Move) -> float:
        return self._hit(self.theirs, self.mine, move)

    def hit_with(self, move: Move) -> float:
        return self._hit(self.mine, self.theirs, move)

    def reset(self) -> None:
        self.me.copy_from(self.me_before)
        self.foe.copy_from(self.foe_before)

    def begin(self, priority: i64) -> None:
        self.reset()
        self.we_lead = priority > 0 or (priority == 0 and self.me.speed > self.foe.speed)
        self._early_ko = 0.0 if self.we_lead else self._take_hit(1.0)

    def finish(self, gain: float, ko: float = 0.0) -> float:
        """`gain` is what the move earns for later; `ko` is its chance to KO the foe."""
        me, foe = self.me, self.foe
        start = self.me_before.value() - self.foe_before.value()
        won = me.value() + self._outlook_after_ko()

        late_ko = 0.0
        if self.we_lead and foe.idle <= self.foe_before.idle:
            before = self.foe_before.hit() * self.foe_before.steadiness
            late_ko = self._take_hit(foe.hit() * foe.steadiness / before if before > 0.0 else 1.0)
        lost = self._outlook_after_faint() - foe.value()

        self._end_turn()
        if me.hp <= 0.0:
            lived = lost
        elif foe.hp <= 0.0:
            lived = me.value() + self._outlook_after_ko()
        else:
            lived = me.value() - foe.value() + self.outlook()
        moved = gain + ko * won + (1.0 - ko) * (late_ko * lost + (1.0 - late_ko) * lived)
        return self._unless_outsped(moved) - start

    def finish_by_fainting(self, gain: float, ko: float) -> float:
        """For a move that costs us the Pokémon."""
        start = self.me_before.value() - self.foe_before.value()
        lost = self._outlook_after_faint() - self.foe.value()
        return self._unless_outsped(gain + (1.0 - ko) * lost) - start

    def finish_by_parting(self, gain: float) -> float:
        """For a move after which these two no longer face each other."""
        start = self.me_before.value() - self.foe_before.value()
        return self._unless_outsped(gain + self.me.value() - self.foe.value()) - start

    def waste(self) -> float:
        """The value of a turn in which our move does nothing."""
        self.begin(0)
        return self.finish(0.0)

    def outlook(self) -> float:
        """The value of the fight between `me` and `foe`, given that either may leave it."""
        result = fight(self.me, self.foe)
        if result > 0.0:
            return result if self.foe_is_stuck() else result * self.weights.winning_outlook
        if self.board.mine_left == 1 or traps(self.theirs.now, self.mine.now):
            return result
        return max(result * self.weights.losing_outlook, min(self.escape, 0.0))

    def foe_is_stuck(self) -> bool:
        held = self.theirs.is_active() and self.view.foe.held
        return held or self.board.foes_left == 1 or traps(self.mine.now, self.theirs.now)

    def ko_risk(self, hp: float, scale: float = 1.0) -> float:
        """The chance that the foe's attack takes `hp` or more."""
        likely = ko_chance(self.incoming * scale, hp)
        feared = self._feared_chance * ko_chance(self._feared * scale, hp)
        return self.foe_acts * max(likely, min(feared * self.weights.hidden_hit, 1.0))

    def survival(self) -> float:
        """The HP that we expect to have once the foe has attacked, from within a move."""
        coming = self.we_lead and not self.me.substitute
        return max(self.me.hp - (self.incoming * self.foe_acts if coming else 0.0), 0.0)

    def boost_me(self, change: Boosts) -> None:
        _apply(change, self.mine.now.boosts, self.me, self.foe)

    def boost_foe(self, change: Boosts) -> None:
        _apply(change, self.theirs.now.boosts, self.foe, self.me)

    def _hit(self, user: Piece, target: Piece, move: Move) -> float:
        dealt = self._usual_hit(user, target, move)
        if not is_rolled(move):
            return dealt
        if move.special:
            return dealt * user.sp_attack / target.sp_defense
        return dealt * user.attack / target.defense

    def _usual_hit(self, user: Piece, target: Piece, move: Move) -> float:
        """Most hits are just what they would be at the start, which the Prospect has already."""
        screened = is_screened(target.side, move)
        if not screened and is_as_if_fresh(user.now, target.now, move):
            for index, attack in enumerate(user.kit.attacks):
                if attack.move is move:
                    damages = self._prospect.dealt if user is self.mine else self._prospect.taken
                    return share_in(damages, index, target.now, move)
        return share(user.now, target.now, move, self.view.weather, screened)

    def _take_hit(self, scale: float) -> float:
        """Wound `me` as if it survives the foe's attack, and return the chance that it does not."""
        me = self.me
        if me.substitute:
            me.substitute = self.incoming * scale * self.foe_acts < 0.2
            return 0.0
        risk = self.ko_risk(me.hp, scale)
        me.hp = max(me.hp - self.incoming * scale * self.foe_acts, min(me.hp, _SLIVER))
        return risk

    def _end_turn(self) -> None:
        me, foe = self.me, self.foe
        if self.view.me.wish:
            me.heal(0.5)
        me.heal(me.drift)
        foe.heal(foe.drift)
        me.idle = max(me.idle - 1.0, 0.0)
        foe.idle = max(foe.idle - 1.0, 0.0)
        if self.mine.is_active() and self.view.me.perish_count == 1:
            me.hp = 0.0

    def _unless_outsped(self, value: float) -> float:
        outsped = self._outlook_after_faint() - self.foe_before.value()
        return self._early_ko * outsped + (1.0 - self._early_ko) * value

    def _outlook_after_faint(self) -> float:
        if self.board.mine_left == 1:
            return -1.0
        return self.weights.revenge * self.revenge + self.weights.faint

    def _outlook_after_ko(self) -> float:
        return 1.0 if self.board.foes_left == 1 else self.weights.ko

    def _enter(self, fighter: Fighter, piece: Piece, opponent: Piece) -> None:
        """Bring `fighter` from its best to how it stands now."""
        now, other = piece.now, opponent.now
        fighter.hp = piece.hp
        fighter.worth = piece.worth * (1.0 - handicap(piece, now.status, self.weights))
        if now.boosts.speed != 0 or now.status is Status.PARALYSIS:
            fighter.speed = float(now.effective_speed(self.weather()))
        fighter.speed *= piece.speed
        fighter.weigh(self.weights)
        fighter.physical *= piece.attack / opponent.defense
        fighter.special *= piece.sp_attack / opponent.sp_defense
        fighter.physical *= stage_ratio(now.boosts.attack, other.boosts.defense)
        fighter.special *= stage_ratio(now.boosts.sp_attack, other.boosts.sp_defense)
        fighter.physical *= 0.5 if opponent.side.reflect else 1.0
        fighter.special *= 0.5 if opponent.side.light_screen else 1.0
        if other.status is not Status.NONE:
            fighter.poison = 0.0
        if now.status is not Status.NONE:
            suffer(fighter, piece, now.status)
        if opponent.is_active() and opponent.side.seeded:
            fighter.seeds = 0.0
            fighter.drift += 0.125
        if piece.is_active():
            side, boosts = piece.side, now.boosts
            stages = max(max(boosts.attack, boosts.sp_attack), 0) + max(boosts.speed, 0)
            fighter.worth += self.weights.boosted * float(min(stages, 4))
            fighter.substitute = side.substitute
            fighter.steadiness *= 0.6 if side.confused else 1.0
            fighter.drift -= (0.125 if side.seeded else 0.0) + (0.25 if side.cursed else 0.0)
            locked = locked_move(piece)
            if locked is not None:
                self._lock(fighter, piece, opponent, locked)

    def _lock(self, fighter: Fighter, piece: Piece, opponent: Piece, locked: Move) -> None:
        fighter.physical = fighter.special = fighter.fixed = fighter.growth = 0.0
        for attack in piece.kit.attacks:
            move = attack.move
            if move.plain is locked:
                dealt = self._hit(piece, opponent, move)
                fighter.fixed = max(fighter.fixed, dealt * attack.weight)


def locked_move(piece: Piece) -> Move | None:
    """The move that a Choice Band or Encore holds an active Pokémon to."""
    if piece.is_active() and (piece.now.item is Item.CHOICE_BAND or piece.side.encored):
        return piece.side.last_move
    return None


def suffer(fighter: Fighter, piece: Piece, status: Status) -> None:
    """Apply what a status does in a fight. Paralysis's Speed is the caller's to apply."""
    guts = piece.now.ability is Ability.GUTS
    if guts:
        fighter.physical *= 1.5
    if status is Status.BURN:
        fighter.drift -= 0.125
        fighter.physical *= 1.0 if guts else 0.5
    elif status is Status.POISON:
        fighter.drift -= 0.125
    elif status is Status.TOXIC:
        fighter.drift -= (float(piece.seen.toxic_turns) + 2.0) / 16.0
    elif status is Status.PARALYSIS:
        fighter.steadiness *= 0.75
    elif status is Status.FREEZE:
        fighter.idle = 4.0
    elif piece.kit.sleep_talk > 0.5:
        fighter.steadiness *= 0.6
    elif piece.now.status is Status.SLEEP:
        longest = 2.0 if piece.seen.resting else 2.5
        fighter.idle = max(longest - float(piece.seen.turns_asleep), 0.0)
    else:
        fighter.idle = 2.5


def handicap(piece: Piece, status: Status, weights: Weights) -> float:
    """The share of its worth that a status costs a Pokémon for the rest of the battle."""
    if status is Status.NONE:
        return 0.0
    pokemon, kit = piece.profile.pokemon, piece.kit
    if status is Status.SLEEP:
        rested = piece.now.status is Status.SLEEP and piece.seen.resting
        cost = (weights.own_rest if rested else weights.sleep) * (1.0 - 0.7 * kit.sleep_talk)
    elif status is Status.FREEZE:
        cost = weights.freeze
    elif status is Status.PARALYSIS:
        cost = weights.paralysis * float(pokemon.speed) / 250.0
    elif status is Status.BURN:
        physical = pokemon.attack > pokemon.sp_attack and pokemon.ability is not Ability.GUTS
        cost = weights.burn * (1.3 if physical else 0.6)
    else:
        cost = weights.toxic * (0.8 + 0.5 * kit.recovery) * (1.0 if status is Status.TOXIC else 0.7)
    if pokemon.ability is Ability.NATURAL_CURE:
        return cost * 0.2
    if status is Status.SLEEP or status is Status.FREEZE:
        return cost
    return cost * (1.0 - 0.6 * max(kit.rest, kit.cure))


def wakefulness(piece: Piece) -> float:
    """The chance that sleep or ice lets a Pokémon attack this turn."""
    if piece.now.status is Status.FREEZE:
        return 0.2
    if piece.now.status is not Status.SLEEP:
        return 1.0
    waking = waking_chance(piece)
    return waking + (1.0 - waking) * 0.5 * piece.kit.sleep_talk


def waking_chance(piece: Piece) -> float:
    """Rest lasts two turns, and any other sleep one to four."""
    slept = piece.seen.turns_asleep
    if piece.now.ability is Ability.EARLY_BIRD:
        slept = slept * 2 + 1
    if piece.seen.resting:
        return 1.0 if slept >= 2 else 0.0
    return 0.0 if slept == 0 else 1.0 / max(5.0 - float(slept), 1.0)


def ko_chance(mean: float, hp: float) -> float:
    """Spread a little wider than the rolls, since one side's stats are always a guess."""
    if mean <= 0.0:
        return 0.0
    return min(max(0.5 + (mean - hp) / (0.24 * mean), 0.0), 1.0)


def stage_factor(stage: i64) -> float:
    bounded = float(min(max(stage, -6), 6))
    return (2.0 + bounded) / 2.0 if stage >= 0 else 2.0 / (2.0 - bounded)


def _apply(change: Boosts, had: Boosts, fighter: Fighter, opponent: Fighter) -> None:
    fighter.physical *= _ratio(had.attack, change.attack)
    fighter.special *= _ratio(had.sp_attack, change.sp_attack)
    fighter.speed *= _ratio(had.speed, change.speed)
    opponent.physical /= _ratio(had.defense, change.defense)
    opponent.special /= _ratio(had.sp_defense, change.sp_defense)


def _ratio(stage: i64, change: i64) -> float:
    return stage_ratio(stage + change, stage)


def stage_ratio(stage: i64, other: i64) -> float:
    return 1.0 if stage == other else stage_factor(stage) / stage_factor(other)
