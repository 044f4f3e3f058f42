"""X"""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine import turn
from crucible.engine.build import Build
from crucible.engine.choices import chosen_move
from crucible.engine.dice import Dice
from crucible.engine.sight import look, see_pp
from crucible.engine.state import TIE, Battle, Plan, Side
from crucible.pilots.net.inputs import Inputs, Truth
from crucible.pilots.net.layout import MOVES, OPTIONS, WIDTH, Writer
from crucible.pilots.net.network import shipped
from crucible.pilots.search.world import World, blank_battle, disguise
from crucible.sets.belief.history import History
from crucible.sets.odds import chance_from, gumbel, index_at, softmax
from crucible.sets.profile import Profile

AT_ONCE: Final = 32  # Lines played side by side. More would not fit in the processor's cache.
_WORLDS_AT_ONCE: Final = 4
_STEPS_FOR_DEPTH: Final = 4
_DEEPEST: Final = 12

# At 1 a side would draw from the network's policy. Lower, it keeps more to the favourite.
_REPLY_TEMPERATURE: Final = 0.7
_LATER_TEMPERATURE: Final = 0.5

# Other players agree with `net` less than half of the time, and switch less. So a share of the
# foe's replies are drawn far more loosely. docs/bias.md says how the last two were fitted.
_UNLIKE_NET: Final = 0.5
_LOOSE_TEMPERATURE: Final = 6.0
_RELUCTANCE_TO_SWITCH: Final = 1.2

# Steps of an irrational length spread even a few points evenly round a circle.
_SET_STRIDE: Final = 0.7548776662466927
_REPLY_STRIDE: Final = 0.6180339887498949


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
        self.chance = chance_from(value)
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


class Line:
    """One option against one reply, played on for a few steps. Its figures come once it ends."""

    def __init__(self, battle: Battle, foe: Viewpoint, steps: i64) -> None:
        self.chance = 0.0  # Ours of winning.
        self.foes_chance = 0.0  # As the foe would judge it after the first step, from its View.
        self.battle: Final = battle  # It is lent, until a Line is begun after this one ends.
        self.foe: Final = foe
        self.steps: Final = steps
        self.judged: i64 = 0
        self.our_actions: list[int] = []
        self.foes_actions: list[int] = []

    def add(self, chance: float, foes_chance: float) -> None:
        """Each step's judgement counts, and later ones more: they rest less on the network."""
        self.judged += 1
        steps = float(self.steps)
        self.chance += chance * 2.0 * float(self.judged) / (steps * (steps + 1.0))
        if self.judged == 1:
            self.foes_chance = foes_chance


class Lines:
    """For one side of one battle. After `begin`, all that it does depends on the View alone."""

    def __init__(
        self, view: View, uses_of_a_world: i64 = 1, foes: list[Build] | None = None
    ) -> None:
        """To draw a world costs as much as two steps, but Lines that share one are more alike.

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
        self._playing: list[Line] = []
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
        self.chance = chance_from(float(judged.value[0]))

        # The dice differ from one decision to the next, and owe nothing to earlier thought.
        moment = view.turn * 4096 + len(view.chronicle.acts) % 64 * 64 + view.me.place * 8
        dice.seed = scrambled((view.seed + u64(moment + i64(view.is_midturn)) * GOLDEN) & MASK)
        dice.start_turn(0)
        self._set_point, self._reply_point = dice.fraction(), dice.fraction()
        self.world.update()
        self._viewpoint = Viewpoint(self.new_seed(), self._history, len(view.foe.team))
        self._met = 0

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
        self, foe: Foe, action: i64, reply: i64, seed: u64, steps: i64, as_guessed: bool = False
    ) -> Line:
        """Lines with one seed get the same dice. Call `finish` before reading any.

        `as_guessed` gives our Pokémon the stats, items and abilities that the foe expects.
        """
        battle = self.branch(foe, seed)
        if as_guessed:
            disguise(battle.sides[self._view.side], foe.guesses)
        if foe.has_yet_to_move:
            them = battle.sides[foe.side.index]
            them.plan, them.move = Plan.MOVE, chosen_move(them.active, reply)
        self._step(battle, action, reply)
        return self.follow(battle, foe, steps)

    def branch(self, foe: Foe, seed: u64) -> Battle:
        """A copy of the foe's world to play on. It is used again, unless `follow` gets it."""
        if len(self._playing) == AT_ONCE:
            self.finish()
        battle = self._copy(foe.battle, self._battles, len(self._playing))
        battle.dice.seed = seed
        battle.dice.start_turn(battle.turn)
        return battle

    def follow(self, battle: Battle, foe: Foe, steps: i64) -> Line:
        """Judge the last branch as it stands, and again after each of `steps` - 1 more steps."""
        self._playing.append(Line(battle, foe.viewpoint, steps))
        return self._playing[-1]

    def finish(self) -> None:
        playing, self._playing = self._playing, []
        while playing := [line for line in playing if self._goes_on(line)]:
            self._judge(playing)

    def _goes_on(self, line: Line) -> bool:
        battle = line.battle
        while battle.is_over() and line.judged < line.steps:
            score = 0.5 if battle.winner == TIE else float(battle.winner == self._view.side)
            line.add(score, 1.0 - score)
        return line.judged < line.steps

    def _judge(self, lines: list[Line]) -> None:
        """And take each a step further, if it has any left."""
        side, out = self._view.side, Writer(2 * WIDTH * len(lines))
        truth = Truth(len(lines))
        for line in lines:
            self._viewpoint.write(line.battle.sides[side], out)
            line.foe.write(line.battle.sides[1 - side], out)
            truth.write(self._viewpoint.inputs, line.foe.inputs)
            if line.judged + 1 < line.steps:
                line.our_actions = self._viewpoint.inputs.actions()
                line.foes_actions = line.foe.inputs.actions()
        judged = self._network.judge(out.data)
        scores: list[list[float]] = judged.scores.tolist()
        values: list[float] = judged.value.tolist()
        verdicts: list[float] = self._network.judge_both(judged, truth.out.data)[:, 0].tolist()
        for index, line in enumerate(lines):
            line.add(chance_from(verdicts[index]), chance_from(values[2 * index + 1]))
            if line.judged < line.steps:
                battle = line.battle
                ours = _draw(battle.sides[side], line.our_actions, scores[2 * index])
                theirs = _draw(battle.sides[1 - side], line.foes_actions, scores[2 * index + 1])
                self._step(battle, ours, theirs)

    def _draw_worlds(self) -> None:
        world, side, out = self.world, 1 - self._view.side, Writer(_WORLDS_AT_ONCE * WIDTH)
        self._foes = []
        for number in range(_WORLDS_AT_ONCE):
            self._set_point = (self._set_point + _SET_STRIDE) % 1.0
            world.imagine(self._set_point, self.dice)
            battle = self._copy(world.battle, self._worlds, number)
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

    def _copy(self, battle: Battle, spares: list[Battle], number: i64) -> Battle:
        if number == len(spares):
            spares.append(blank_battle(self._view))
        spares[number].copy_from(battle)
        spares[number].chronicle.copy_from(self._view.chronicle)
        return spares[number]

    def _step(self, battle: Battle, ours: i64, theirs: i64) -> None:
        if self._view.side == 0:
            turn.step(battle, ours, theirs)
        else:
            turn.step(battle, theirs, ours)


def stakes(chance: float) -> float:
    """From 1 in an even battle down to 0 in a decided one, where a choice changes less."""
    return max(4.0 * chance * (1.0 - chance), 0.001)


def depth_for(steps: i64) -> i64:
    """The steps in a Line. It grows as the cube root of the budget: 2 for 40, and 4 for 400."""
    depth: i64 = 1
    while depth < _DEEPEST and _STEPS_FOR_DEPTH * (depth + 1) * (depth + 1) * (depth + 1) <= steps:
        depth += 1
    return depth


def _draw(side: Side, actions: list[int], scores: list[float]) -> i64:
    """Lines with the same dice also get the same noise here, so that they stay alike."""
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


class Viewpoint:
    """It can look at one line after another, so long as they began at the same position."""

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
