"""Playing options out in imagined worlds, with `net` making every later choice for both sides.

`Rollouts.play` is the way in. The network is far quicker on many positions at once, so rollouts
are played side by side, on battles that are used again and again.
"""

from collections.abc import Callable
from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.moves import Move
from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.species import Species
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine import turn
from crucible.engine.build import Build
from crucible.engine.choices import chosen_move
from crucible.engine.dice import Dice
from crucible.engine.sight import look, see_pp
from crucible.engine.state import TIE, Battle, Plan, Side
from crucible.pilots.net.fitted import chance_in_play
from crucible.pilots.net.inputs import Inputs, Truth
from crucible.pilots.net.layout import MOVES, OPTIONS, WIDTH, Writer
from crucible.pilots.net.network import shipped
from crucible.pilots.search.world import World, blank_battle, disguise
from crucible.sets.belief.history import History
from crucible.sets.odds import gumbel, index_at, softmax
from crucible.sets.profile import Profile

# A switch goes by who comes in. None is a Pokémon that has not been seen.
MoveOrSwitch = Move | Species | None

_AT_ONCE: Final = 32  # Rollouts. More would not fit in the processor's cache.
_WORLDS_AT_ONCE: Final = 4
_STEPS_FOR_DEPTH: Final = 4
_DEEPEST: Final = 12

# At 1 a side would draw from the network's policy. Lower, it keeps more to the favourite.
_REPLY_TEMPERATURE: Final = 0.7
_LATER_TEMPERATURE: Final = 0.5

# Other players agree with `net` less than half of the time, and switch less. So a share of the
# foe's replies are drawn far more loosely. docs/pilots.md says how the last two were fitted.
_UNLIKE_NET: Final = 0.5
_LOOSE_TEMPERATURE: Final = 6.0
_RELUCTANCE_TO_SWITCH: Final = 1.2

# Steps of an irrational length spread even a few points evenly round a circle.
_SET_STRIDE: Final = 0.7548776662466927
_REPLY_STRIDE: Final = 0.6180339887498949


class Viewpoint:
    """What one side knows of an imagined battle: the View that an arena would give it, and no more.

    It can look at one rollout after another, so long as they began at the same position.
    """

    def __init__(self, seed: u64, history: History, known: i64) -> None:
        """`known` is how many foes it had seen in that position."""
        self._view: Final = View(seed)
        self._known: Final = known
        self.inputs: Final = Inputs(self._view, history)

    def write(self, side: Side, out: Writer) -> None:
        """A View remembers a few things, so each is first put back as it was."""
        view = self._view
        self.inputs.situation.forget(self._known)
        look(side, view)
        if side.ask is None:
            view.ask = Ask.TURN  # As in training.
        for member in side.team:
            see_pp(member, view.me.team[member.place])
        self.inputs.write(out)


class Foe:
    """The foe in one world, with what it thinks of each reply, going by its own View."""

    def __init__(self, battle: Battle, side: Side, viewpoint: Viewpoint) -> None:
        self.battle: Final = battle  # It is lent, until the next worlds are drawn.
        self.side: Final = side
        self.viewpoint: Final = viewpoint
        self.has_yet_to_move = False  # Our Baton Pass came first, so it is not asked again.
        self.guesses: list[Profile] = []  # What it takes our Pokémon for.
        self.chance = 0.5  # Of winning, as it sees things.
        self.replies: list[int] = [-1]
        self.scores: list[float] = [0.0]
        self.chances: list[float] = [1.0]

    def consider(self, actions: list[int], scores: list[float], value: float) -> None:
        self.chance = chance_in_play(value)
        self.guesses = [piece.profile for piece in self.viewpoint.inputs.situation.board.foes]
        offered = [
            at for at in range(MOVES if self.has_yet_to_move else OPTIONS) if actions[at] >= 0
        ]
        self.replies = [actions[option] for option in offered]
        self.scores = [scores[option] for option in offered]
        as_net = softmax([score / _REPLY_TEMPERATURE for score in self.scores])
        as_others = softmax(
            [
                self.scores[at] / _LOOSE_TEMPERATURE - _RELUCTANCE_TO_SWITCH * (reply >= SWITCH)
                for at, reply in enumerate(self.replies)
            ]
        )
        self.chances = [
            chance + _UNLIKE_NET * (as_others[at] - chance) for at, chance in enumerate(as_net)
        ]

    def choices(self) -> list[tuple[MoveOrSwitch, float]]:
        """Each reply, with its chance. Empty if it has none to make."""
        return [
            (_choice_of(self.side, reply), self.chances[at])
            for at, reply in enumerate(self.replies)
            if reply >= 0
        ]


class Rollout:
    """One option against one reply, played on for a few steps."""

    def __init__(self) -> None:
        self.chance = 0.0  # Ours of winning.
        self.foes_chance = 0.0  # As the foe would judge it after the first step, from its View.
        self.kos_at_once = False  # The foe that was out fainted in the first step.
        self.reply: MoveOrSwitch = None
        self.replies: list[tuple[MoveOrSwitch, float]] = []  # All that the foe had, with chances.
        self.kept: Battle | None = None

    def end(self) -> Battle:
        """The battle as it was left, if it was played with `keep`."""
        assert self.kept is not None
        return self.kept


class _InPlay:
    """A Rollout that has steps to come, on a battle that is lent to it until it ends."""

    def __init__(self, battle: Battle, foe: Viewpoint, steps: i64) -> None:
        self.rollout: Final = Rollout()
        self.battle: Final = battle
        self.foe: Final = foe
        self.steps: Final = steps
        self.judged: i64 = 0
        self.our_actions: list[int] = []
        self.foes_actions: list[int] = []

    def add(self, chance: float, foes_chance: float) -> None:
        """Each step's judgement counts, and later ones more: they rest less on the network."""
        self.judged += 1
        steps = float(self.steps)
        self.rollout.chance += chance * 2.0 * float(self.judged) / (steps * (steps + 1.0))
        if self.judged == 1:
            self.rollout.foes_chance = foes_chance


class Rollouts:
    """For one side of one battle. After `begin`, all that it does depends on the View alone."""

    def __init__(
        self, view: View, uses_of_a_world: i64 = 1, foes: list[Build] | None = None
    ) -> None:
        """To draw a world costs as much as two steps, but rollouts that share one are more alike.

        With `foes`, every world has that Team, as `World` takes it.
        """
        self._view: Final = view
        self._uses_of_a_world: Final = uses_of_a_world
        self._network: Final = shipped()
        self._history: Final = History()
        self._inputs: Final = Inputs(view, self._history)
        self.world: Final = World(view, self._history, foes)
        self.dice: Final = Dice(u64(0))
        self.priors: dict[int, float] = {}  # The network's score for each of our options.
        self.chance = 0.5  # And its chance of winning.

        self._viewpoint = Viewpoint(u64(0), self._history, 0)
        self._foes: list[Foe] = []
        self._met: i64 = 0
        self._playing: list[_InPlay] = []
        self._worlds: Final[list[Battle]] = []  # These two are kept only to be used again.
        self._battles: Final[list[Battle]] = []
        self._set_point = self._reply_point = 0.0

    def begin(self) -> None:
        """Take in the View as it now is."""
        view, dice, out = self._view, self.dice, Writer(WIDTH)
        self._inputs.write(out)
        judged = self._network.judge(out.data)
        scores: list[float] = judged.scores[0].tolist()
        actions = self._inputs.actions()
        self.priors = {actions[at]: scores[at] for at in range(OPTIONS) if actions[at] >= 0}
        self.chance = chance_in_play(float(judged.value[0]))

        # The dice differ from one decision to the next, and owe nothing to earlier thought.
        moment = view.turn * 4096 + len(view.chronicle.acts) % 64 * 64 + view.me.place * 8
        dice.seed = scrambled((view.seed + u64(moment + i64(view.is_midturn)) * GOLDEN) & MASK)
        dice.start_turn(0)
        self._set_point, self._reply_point = dice.fraction(), dice.fraction()
        self.world.update()
        self._viewpoint = Viewpoint(self.new_seed(), self._history, len(view.foe.team))
        self._met = 0

    def play(
        self,
        actions: list[int],
        worlds: i64,
        depth: i64,
        keep: bool = False,
        reply_of: Callable[[Foe], int] | None = None,
    ) -> list[list[Rollout]]:
        """For each action, a Rollout in each world. All meet the same worlds, replies and dice.

        With `keep`, each has a battle of its own, to be read afterwards. `reply_of` chooses the
        foe's first action, which is otherwise drawn by its chances.
        """
        played: list[list[Rollout]] = [[] for _ in actions]
        for _ in range(worlds):
            foe = self.next_foe()
            reply: i64 = self.draw_reply(foe) if reply_of is None else reply_of(foe)
            choice = _choice_of(foe.side, reply) if reply >= 0 else None
            seed, replies = self.new_seed(), foe.choices()
            for at, action in enumerate(actions):
                rollout = self.start(foe, action, reply, seed, depth, keep=keep)
                rollout.reply, rollout.replies = choice, replies
                played[at].append(rollout)
        self.finish()
        return played

    def play_on(self, worlds: i64, depth: i64) -> list[Rollout]:
        """From the position as it stands, with `net` making the first choices too."""
        played = []
        for _ in range(worlds):
            foe = self.next_foe()
            played.append(self.follow(self.branch(foe, self.new_seed()), foe, depth))
        self.finish()
        return played

    # The steps of `play`, for a caller that sets the replies or plays the first turn itself.

    def next_foe(self) -> Foe:
        if self._met % (self._uses_of_a_world * _WORLDS_AT_ONCE) == 0:
            self._draw_worlds()
        self._met += 1
        return self._foes[(self._met - 1) % _WORLDS_AT_ONCE]

    def draw_reply(self, foe: Foe) -> i64:
        self._reply_point = (self._reply_point + _REPLY_STRIDE) % 1.0
        return foe.replies[index_at(foe.chances, self._reply_point)]

    def new_seed(self) -> u64:
        return u64(self.dice.below(1 << 30))

    def start(
        self,
        foe: Foe,
        action: i64,
        reply: i64,
        seed: u64,
        depth: i64,
        as_guessed: bool = False,
        keep: bool = False,
    ) -> Rollout:
        """Rollouts with one seed get the same dice. Call `finish` before reading any.

        `as_guessed` gives our Pokémon the stats, items and abilities that the foe expects.
        """
        view, battle = self._view, self.branch(foe, seed, keep)
        them = battle.sides[foe.side.index]
        if as_guessed:
            disguise(them.foe, foe.guesses)
        if foe.has_yet_to_move:
            them.plan, them.move = Plan.MOVE, chosen_move(them.active, reply)
        self._step(battle, action, reply)
        rollout = self.follow(battle, foe, depth)
        rollout.kos_at_once = them.team[view.foe.place].hp == 0 and view.foe.active.hp > 0
        rollout.kept = battle if keep else None
        return rollout

    def branch(self, foe: Foe, seed: u64, keep: bool = False) -> Battle:
        """A copy of the foe's world to play on. Without `keep`, it is lent only until the next
        branch, or if `follow` gets it, until its Rollout ends."""
        if len(self._playing) == _AT_ONCE:
            self.finish()
        battle = (
            blank_battle(self._view) if keep else self._spare(self._battles, len(self._playing))
        )
        self._copy(foe.battle, battle)
        battle.dice.seed = seed
        battle.dice.start_turn(battle.turn)
        return battle

    def follow(self, battle: Battle, foe: Foe, depth: i64) -> Rollout:
        """Judge the last branch as it stands, and again after each of `depth` - 1 more steps."""
        self._playing.append(_InPlay(battle, foe.viewpoint, depth))
        return self._playing[-1].rollout

    def finish(self) -> None:
        playing, self._playing = self._playing, []
        while playing := [each for each in playing if self._goes_on(each)]:
            self._judge(playing)

    def _goes_on(self, each: _InPlay) -> bool:
        battle = each.battle
        while battle.is_over() and each.judged < each.steps:
            score = 0.5 if battle.winner == TIE else float(battle.winner == self._view.side)
            each.add(score, 1.0 - score)
        return each.judged < each.steps

    def _judge(self, playing: list[_InPlay]) -> None:
        """And take each a step further, if it has any left."""
        side, out = self._view.side, Writer(2 * WIDTH * len(playing))
        truth = Truth(len(playing))
        for each in playing:
            self._viewpoint.write(each.battle.sides[side], out)
            each.foe.write(each.battle.sides[1 - side], out)
            truth.write(self._viewpoint.inputs, each.foe.inputs)
            if each.judged + 1 < each.steps:
                each.our_actions = self._viewpoint.inputs.actions()
                each.foes_actions = each.foe.inputs.actions()
        judged = self._network.judge(out.data)
        scores: list[list[float]] = judged.scores.tolist()
        values: list[float] = judged.value.tolist()
        verdicts: list[float] = self._network.judge_both(judged, truth.out.data)[:, 0].tolist()
        for index, each in enumerate(playing):
            each.add(chance_in_play(verdicts[index]), chance_in_play(values[2 * index + 1]))
            if each.judged < each.steps:
                battle = each.battle
                ours = _draw(battle.sides[side], each.our_actions, scores[2 * index])
                theirs = _draw(battle.sides[1 - side], each.foes_actions, scores[2 * index + 1])
                self._step(battle, ours, theirs)

    def _draw_worlds(self) -> None:
        world, side, out = self.world, 1 - self._view.side, Writer(_WORLDS_AT_ONCE * WIDTH)
        self._foes = []
        for number in range(_WORLDS_AT_ONCE):
            self._set_point = (self._set_point + _SET_STRIDE) % 1.0
            world.imagine(self._set_point, self.dice)
            battle = self._spare(self._worlds, number)
            self._copy(world.battle, battle)
            viewpoint = Viewpoint(self.new_seed(), self._history, battle.sides[1 - side].appeared)
            foe = Foe(battle, battle.sides[side], viewpoint)
            foe.has_yet_to_move = world.foe_has_yet_to_move()
            self._foes.append(foe)
        choosing = [foe for foe in self._foes if foe.has_yet_to_move or foe.side.ask is not None]
        if choosing:
            for foe in choosing:
                ask = foe.side.ask
                foe.side.ask = ask or Ask.TURN
                foe.viewpoint.write(foe.side, out)
                foe.side.ask = ask
            judged = self._network.judge(out.data)
            scores: list[list[float]] = judged.scores.tolist()
            for index, foe in enumerate(choosing):
                foe.consider(
                    foe.viewpoint.inputs.actions(), scores[index], float(judged.value[index])
                )

    def _spare(self, spares: list[Battle], number: i64) -> Battle:
        while len(spares) <= number:
            spares.append(blank_battle(self._view))
        return spares[number]

    def _copy(self, battle: Battle, into: Battle) -> None:
        into.copy_from(battle)
        into.chronicle.copy_from(self._view.chronicle)

    def _step(self, battle: Battle, ours: i64, theirs: i64) -> None:
        if self._view.side == 0:
            turn.step(battle, ours, theirs)
        else:
            turn.step(battle, theirs, ours)


def stakes(chance: float) -> float:
    """From 1 in an even battle down to 0 in a decided one, where a choice changes less."""
    return max(4.0 * chance * (1.0 - chance), 0.001)


def depth_for(steps: i64) -> i64:
    """The steps in a Rollout. It grows as the cube root of the budget: 2 for 40, and 4 for 400."""
    depth: i64 = 1
    while depth < _DEEPEST and _STEPS_FOR_DEPTH * (depth + 1) * (depth + 1) * (depth + 1) <= steps:
        depth += 1
    return depth


def _draw(side: Side, actions: list[int], scores: list[float]) -> i64:
    """Rollouts with the same dice also get the same noise here, so that they stay alike."""
    battle = side.battle
    best: i64 = -1
    best_score = 0.0
    for option in range(OPTIONS):
        action: i64 = actions[option]
        if action >= 0:
            noise = gumbel(battle.dice.seed, (battle.turn * 2 + side.index) * 16 + action)
            score = scores[option] + _LATER_TEMPERATURE * noise
            if best < 0 or score > best_score:
                best, best_score = action, score
    return best


def _choice_of(side: Side, action: i64) -> MoveOrSwitch:
    if action < SWITCH:
        return chosen_move(side.active, action).plain
    entering = side.team[action - SWITCH]
    return entering.species if entering.shown.order >= 0 else None
