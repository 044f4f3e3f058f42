"""League battles set up by hand, and the exact odds of what the trainer AI does in them."""

import functools
from collections import Counter
from fractions import Fraction

from crucible.dex.moves import move_named
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet
from crucible.engine import turn
from crucible.engine.build import build_of
from crucible.league.ai.situation import AiContext
from crucible.league.game.cartridge import new_battle, with_badges
from crucible.league.game.parties import Trainer
from crucible.league.match import Match


def pokemon(species, *moves, level=50, ability=None, gender="M", item=""):
    ability = ability or species_named(species).abilities[0].value
    moves = moves or ("Splash",)
    return PokemonSet(
        species=species, moves=moves, level=level, ability=ability, gender=gender, item=item
    )


def battle_of(theirs, ours):
    """The trainer's Pokémon, then the player's: one, or a list."""
    theirs, ours = (each if isinstance(each, list) else [each] for each in (theirs, ours))
    return new_battle([*map(with_badges, ours)], [*map(build_of, theirs)], None)


def scene(theirs, ours, changes=None):
    """Returns the trainer's active Pokémon. `changes` is as in {"foe.boosts.speed": -1}."""
    battle = battle_of(theirs, ours)
    turn.start(battle, 0)
    me = battle.p2.active
    for path, value in (changes or {}).items():
        *owners, name = path.split(".")
        owner = functools.reduce(getattr, owners, me)
        if name == "percent":
            name, value = "hp", -(-owner.max_hp * value // 100)
        elif isinstance(value, str):
            value = (move_named(value),) if name == "moves" else move_named(value)
        setattr(owner, name, value)
    return me


def match_of(theirs, ours, bag=None, *, shift=False, seed=0, restores=0, sets_up=False):
    trainer = Trainer("Rival", (), restores, sets_up)
    return Match(battle_of(theirs, ours), trainer, dict(bag or {}), shift=shift, seed=seed)


class _Forks:
    """Dice that follow a given path, and note each fork beyond it. Damage rolls are the best."""

    def __init__(self, path):
        self.path, self.taken, self.chance, self.untried = path, [], Fraction(1), []

    def fork(self, odds):
        at = len(self.taken)
        if at >= len(self.path):
            self.untried += [[*self.taken, way] for way in range(1, len(odds))]
        self.taken.append(self.path[at] if at < len(self.path) else 0)
        self.chance *= odds[self.taken[-1]]
        return self.taken[-1]

    def below(self, sides):
        return 0 if sides == 16 else self.fork([Fraction(1, sides)] * sides)

    def one_in(self, sides):
        return self.fork([Fraction(1, sides), 1 - Fraction(1, sides)]) == 0


class Forking(AiContext):
    def p(self, chances):
        return self.dice.fork([Fraction(chances, 256), Fraction(256 - chances, 256)]) == 0


def odds_of(play):
    """The chance of each thing that `play(dice)` can return."""
    odds, paths = Counter(), [[]]
    while paths:
        dice = _Forks(paths.pop())
        outcome = play(dice)
        odds[outcome] += dice.chance
        paths += dice.untried
    return dict(+odds)


def summed(*terms):
    """The odds of a sum. A term is a number, or (number, chances in 256, ...) if all come up."""
    odds = {0: Fraction(1)}
    for term in terms:
        change, *rolls = term if isinstance(term, tuple) else (term,)
        chance = functools.reduce(lambda odds, roll: odds * Fraction(roll, 256), rolls, 1)
        after = Counter()
        for total, before in odds.items():
            after[total + change] += before * chance
            after[total] += before * (1 - chance)
        odds = {total: each for total, each in after.items() if each}
    return odds
