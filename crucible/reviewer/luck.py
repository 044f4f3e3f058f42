"""What the dice of one turn gave to each side.

The turn is played again many times with the choices that were made. Those reruns are then narrowed
to the ones that agree with the log, one roll at a time. A roll's luck is how far that moves the
mean chance of winning. So a hit that could have missed is a little luck, and luck averages zero.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status
from crucible.dex.damage import is_rolled
from crucible.dex.moves import Move, move_named
from crucible.dex.view import SWITCH, Ask
from crucible.engine import turn as engine
from crucible.engine.cues import Cue
from crucible.engine.hindrances import SLEEP_TALK
from crucible.engine.state import Battle, Battler, Side
from crucible.pilots.search.rollouts import Foe, Rollout, Rollouts
from crucible.pilots.search.world import draw_sleep
from crucible.protocol.phrases import STATUSES
from crucible.replays.game import Attempt, Turn
from crucible.reviewer.positions import LOOKAHEAD
from crucible.reviewer.records import SIDES, WORTH_TELLING, Happened, LuckKind, LuckRow
from crucible.reviewer.timeline import happened, stages_of, stages_text

_RERUNS = 96  # That agree with the log so far. Enough that a 1 in 16 chance is all but sure.
_MOST_TRIES = 4000
_DOUBT = 0.2  # The most by which a guess of an attack's damage is taken to be out.
_POWERS = 24
_FIRST = 1 << 20  # A Speed that nothing beats.
_LOST_TURNS: dict[Cue | None, str] = {
    Cue.CONFUSED: "confusion",
    Cue.PARALYSED: "paralysis",
    Cue.INFATUATED: "Attract",
}


class _Roll(NamedTuple):
    kind: LuckKind
    what: str  # As a fact names it.
    outcome: Callable[[Attempt], object]
    if_so: str
    if_not: str
    is_foes: bool = False  # The dice are those of the Pokémon that it faces.


# In the order in which the engine rolls them.
_ROLLS = (
    _Roll(
        "sleep",
        "slept",
        lambda a: a.stopped is Cue.ASLEEP,
        "{user} stayed asleep",
        "{user} woke up",
    ),
    _Roll(
        "lost turns",
        "froze",
        lambda a: a.stopped is Cue.FROZEN,
        "{user} stayed frozen",
        "{user} thawed",
    ),
    _Roll(
        "side effects",
        "flinched",
        lambda a: a.stopped is Cue.FLINCHED,
        "{target} made {user} flinch",
        "{target} did not make {user} flinch",
        is_foes=True,
    ),
    _Roll(
        "lost turns",
        "hindered",
        lambda a: a.stopped in _LOST_TURNS,
        "{user} lost its turn to {hindrance}",
        "{user} got to move",
    ),
    _Roll(
        "sleep",
        "talked",
        lambda a: a.called if a.move == SLEEP_TALK.name else "",
        "{user}'s Sleep Talk drew {move}",
        "{user} woke up",
    ),
    _Roll("misses", "missed", lambda a: a.missed, "{user}'s {move} missed", "{user}'s {move} hit"),
    _Roll(
        "critical hits",
        "critical",
        lambda a: a.critical,
        "{user}'s {move} was a critical hit",
        "{user}'s {move} did not crit",
    ),
    _Roll(
        "rolls",
        "broke",
        lambda a: a.breaks,
        "{user}'s {move} rolled high enough to {goal}",
        "{user}'s {move} rolled too low to {goal}",
    ),
    _Roll(
        "side effects",
        "side_effect",
        lambda a: a.has_side_effect,
        "{user}'s {move} {side_effect}",
        "{user}'s {move} {no_side_effect}",
    ),
)


@dataclass(frozen=True)
class _Rerun:
    attempts: list[Attempt]  # By side.
    rollout: Rollout


def luck_of(rollouts: Rollouts, turn: Turn) -> Iterator[LuckRow]:
    """`rollouts` have hindsight. It stops at a roll that the Teams as guessed cannot give."""
    if not turn.attempts:
        return
    rerunner = _Rerunner(rollouts, turn)
    reruns = rerunner.topped_up([], LOOKAHEAD)
    for attempt in turn.attempts:
        for roll in _ROLLS:
            rerunner.rolled.append((roll, attempt))
            agreeing = _agreeing(reruns, roll, attempt)
            if not agreeing:
                return
            if len(agreeing) < len(reruns):
                before, reruns = reruns, rerunner.topped_up(agreeing, LOOKAHEAD)
                yield _row(turn, roll, attempt, before, reruns)
    # What a few HP are worth would be lost in the noise of looking ahead.
    reruns = rerunner.topped_up([], 1)
    for attempt in turn.attempts if reruns else ():
        roll = _high_or_low(fmean(each.attempts[attempt.side].damage for each in reruns))
        agreeing = _agreeing(reruns, roll, attempt)
        if 0 < len(agreeing) < len(reruns) and attempt.used and is_rolled(move_named(attempt.used)):
            yield _row(turn, roll, attempt, reruns, agreeing)
            reruns = agreeing


def _high_or_low(mean: float) -> _Roll:
    """No finer, since the stats behind the damage may be guesses."""
    words = "{user}'s {move} rolled high", "{user}'s {move} rolled low"
    return _Roll("rolls", "dealt", lambda attempt: attempt.damage > mean, *words)


def _agreeing(reruns: list[_Rerun], roll: _Roll, attempt: Attempt) -> list[_Rerun]:
    return [each for each in reruns if _agrees(each.attempts, [(roll, attempt)])]


def _agrees(attempts: list[Attempt], rolls: list[tuple[_Roll, Attempt]]) -> bool:
    return all(roll.outcome(attempts[real.side]) == roll.outcome(real) for roll, real in rolls)


def _row(
    turn: Turn, roll: _Roll, attempt: Attempt, before: list[_Rerun], after: list[_Rerun]
) -> LuckRow:
    old, new = ({each.rollout for each in reruns} for reruns in (before, after))
    was, now = (fmean(each.rollout.chance for each in reruns) for reruns in (before, after))
    # A rerun that is in both adds little to the error.
    error = math.hypot(
        *(
            (rollout.chance - now) * (rollout in new) / len(new)
            - (rollout.chance - was) * (rollout in old) / len(old)
            for rollout in dict.fromkeys(each.rollout for each in (*before, *after))
        )
    )
    side = attempt.side ^ roll.is_foes
    gain, fact = round(was - now if side else now - was, 4), _fact(turn, roll, attempt)
    return LuckRow(
        turn=turn.number,
        side=SIDES[side],
        kind=roll.kind,
        gain=gain,
        error=round(error, 4),
        after=round(1 - now if side else now, 4),
        text=fact.text,
        fact=fact if abs(gain) >= WORTH_TELLING else None,
    )


def _fact(turn: Turn, roll: _Roll, attempt: Attempt) -> Happened:
    target, ailing = attempt.target, STATUSES.get(attempt.status)
    risked = attempt.used and STATUSES.get(move_named(attempt.used).secondary.status.value)
    text = (roll.if_so if roll.outcome(attempt) else roll.if_not).format(
        user=attempt.user,
        target=target,
        move=attempt.used,
        hindrance=_LOST_TURNS.get(attempt.stopped),
        goal=f"break {target}'s Substitute" if attempt.met_substitute else f"KO {target}",
        no_side_effect=f"did not leave {target} {risked}" if risked else "had no side effect",
        side_effect=f"left {target} {ailing}" if ailing else _other_effect(attempt),
    )
    amount = attempt.damage if roll.what == "dealt" else int(bool(roll.outcome(attempt)))
    return happened(turn.number, attempt, roll.what, text, amount)


def _other_effect(attempt: Attempt) -> str:
    if attempt.used:
        effect = move_named(attempt.used).secondary
        for who, boosts in (("it", effect.user_boosts), (attempt.target, effect.boosts)):
            if stages := stages_of(boosts):
                return f"gave {who} {stages_text(stages)}"
    return "had its side effect"


class _Rerunner:
    def __init__(self, rollouts: Rollouts, turn: Turn) -> None:
        self.rolled: list[tuple[_Roll, Attempt]] = []  # What a rerun must agree with.
        self._rollouts, self._turn, self._tries = rollouts, turn, 0
        foe = rollouts.next_foe()
        self._actions = [self._action(side, foe) for side in foe.battle.sides]
        self._powers = itertools.cycle(self._likely_powers(foe))

    def topped_up(self, reruns: list[_Rerun], steps: int) -> list[_Rerun]:
        rollouts, reruns = self._rollouts, [*reruns]
        while len(reruns) < _RERUNS and self._tries < _MOST_TRIES:
            self._tries += 1
            foe = rollouts.next_foe()
            battle = rollouts.branch(foe, rollouts.new_seed())
            attempts = self._play(battle, next(self._powers))
            if _agrees(attempts, self.rolled):
                reruns.append(_Rerun(attempts, rollouts.follow(battle, foe, steps)))
        rollouts.finish()
        return reruns

    def _likely_powers(self, foe: Foe) -> list[list[float]]:
        """Factors on each side's damage, drawn until enough of them give what the log shows.

        A Pokémon that survives against the odds is more often bulkier than was guessed than lucky.
        """
        rollouts, dice, found = self._rollouts, self._rollouts.dice, []
        rolls = [(roll, attempt) for attempt in self._turn.attempts for roll in _ROLLS]
        for _ in range(_MOST_TRIES // 4):
            powers = [1 + _DOUBT * (dice.fraction() - dice.fraction()) for _ in SIDES]
            if _agrees(self._play(rollouts.branch(foe, rollouts.new_seed()), powers), rolls):
                found.append(powers)
            if len(found) == _POWERS:
                break
        return found or [[1.0, 1.0]]

    def _action(self, side: Side, foe: Foe) -> int:
        """A move that was never shown is taken to be the one that `net` would choose."""
        for choice in self._turn.choices:
            if (choice.side, choice.ask) == (side.index, Ask.TURN):
                if choice.entering:
                    return _switch(side, choice.entering)
                slot = side.active.slot_of(move_named(choice.move))
                return side.active.slots.index(slot) if slot else 0
        scores = (
            dict(zip(foe.replies, foe.scores, strict=True)) if side.index else self._rollouts.priors
        )
        moves = {at: side.active.slots[at].move for at in scores if 0 <= at < SWITCH}
        possible = (at for at, move in moves.items() if self._could_go_unseen(side, move))
        return max(possible, key=scores.__getitem__, default=min(moves, default=0))

    def _could_go_unseen(self, side: Side, move: Move) -> bool:
        first = self._turn.attempts[0]
        outpaced = first.side != side.index and bool(first.move)
        is_quicker = outpaced and move.priority > move_named(first.move).priority
        return move is not SLEEP_TALK and not is_quicker

    def _play(self, battle: Battle, powers: list[float]) -> list[Attempt]:
        """Up to the next turn, or to a faint."""
        cues: list[tuple[Battler, Cue, Move]] = []
        attempts, battle.cues = [Attempt(0), Attempt(1)], cues
        movers = [side.active for side in battle.sides]
        for mover, power in zip(movers, powers, strict=True):
            draw_sleep(mover, self._rollouts.dice)
            _set_power(mover, power)
        engine.commit(battle, *self._actions)
        battle.sides[self._turn.attempts[0].side].pace = _FIRST  # Its Speed may be a guess.
        goes_on = True
        while goes_on:
            before = [_Condition.of(side.active) for side in battle.sides]
            goes_on = engine.advance(battle) or self._pass_the_baton(battle)
            if cues:
                attempt = _attempt(cues, before)
                attempt.damage = round(attempt.damage / powers[attempt.side])
                attempts[attempt.side] = attempt
                cues.clear()
        battle.cues = None
        for mover in movers:
            _set_power(mover, 1.0)
        return attempts

    def _pass_the_baton(self, battle: Battle) -> bool:
        for choice in self._turn.choices:
            side = battle.sides[choice.side]
            if choice.ask is side.ask is Ask.RECIPIENT and side.foe.ask is None:
                engine.commit(battle, *[_switch(side, choice.entering)] * 2)
                return True
        return False


class _Condition(NamedTuple):
    pokemon: Battler
    hp: int
    has_substitute: bool
    status: Status
    others: tuple[int, bool]  # Its boosts, and whether it is confused.

    @classmethod
    def of(cls, pokemon: Battler) -> "_Condition":
        volatiles = pokemon.volatiles
        others = pokemon.boosts.total(), volatiles.confusion > 0
        return cls(pokemon, pokemon.hp, volatiles.substitute > 0, pokemon.status, others)

    def has_changed(self) -> bool:
        """As a side effect changes it."""
        now = _Condition.of(self.pokemon)
        is_ailing = now.status not in (Status.NONE, self.status)
        is_altered = now.others[0] != self.others[0] or now.others[1] > self.others[1]
        return self.pokemon.is_active() and (is_ailing or is_altered)


def _attempt(cues: list[tuple[Battler, Cue, Move]], before: list[_Condition]) -> Attempt:
    """What the log would have shown."""
    side = cues[0][0].side.index
    attempt, was, used = Attempt(side), before[1 - side], []
    for _, cue, move in cues:
        if cue is Cue.USED:
            used.append(move)
        elif cue is Cue.MISSED or cue is Cue.OUT_OF_REACH:
            attempt.missed = True
        elif cue is Cue.CRITICAL:
            attempt.critical = True
        elif not used:
            attempt.stopped = cue
    if used:
        target = was.pokemon
        attempt.move, attempt.called = used[0].name, used[-1].name if len(used) > 1 else ""
        attempt.damage = percent(was.hp, target.max_hp) - percent(target.hp, target.max_hp)
        is_broken = was.has_substitute and target.volatiles.substitute == 0
        attempt.breaks = used[-1].is_attack and (target.hp == 0 or is_broken)
        attempt.has_side_effect = used[-1].is_attack and any(map(_Condition.has_changed, before))
    return attempt


def _set_power(pokemon: Battler, factor: float) -> None:
    stats = pokemon.build.stats
    pokemon.attack, pokemon.sp_attack = (
        round(stats.attack * factor),
        round(stats.sp_attack * factor),
    )


def _switch(side: Side, species: str) -> int:
    return SWITCH + [each.species.name for each in side.team].index(species)
