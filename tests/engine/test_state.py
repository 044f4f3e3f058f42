"""The engine's state: it copies whole at any point, and steps on from there."""

import ast
from pathlib import Path

import pytest
from helpers.bouts import Position, begun, generated_pairs, pokemon

import crucible
from crucible.dex.view import Ask, View
from crucible.engine import turn
from crucible.engine.sight import look
from crucible.evaluation.lockstep import state_of, view_of

PACKAGE = Path(crucible.__file__).parent
# The source is read, since a compiled class does not list its fields.
CLASSES = {
    node.name: node
    for path in [*PACKAGE.glob("dex/*.py"), *PACKAGE.glob("engine/*.py")]
    for node in ast.parse(path.read_text(encoding="utf-8")).body
    if isinstance(node, ast.ClassDef)
}
# Links between a battle's own parts, which a copy has already, and records of its past.
WIRING = {
    "Battle": {"chronicle", "cues", "log", "ledger", "sides"},
    "Battler": {"side", "battle", "volatiles", "place", "account"},
    "Chronicle": {"is_kept", "_open", "_critical"},  # The last two last only while a move is made.
    "Side": {"battle", "index", "foe", "book"},
}


def methods_of(name):
    return {node.name: node for node in CLASSES[name].body if isinstance(node, ast.FunctionDef)}


def attributes(function, owner):
    return [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == owner
    ]


def fields_of(name):
    own = attributes(methods_of(name)["__init__"], "self")
    inherited = [fields_of(base.id) for base in CLASSES[name].bases]
    return {node.attr for node in own if isinstance(node.ctx, ast.Store)}.union(*inherited)


def copied_by(name, method):
    """The fields that a method names on both objects, with those of the methods that it calls."""
    methods = methods_of(name)
    source = methods[method].args.args[1].arg
    ours, theirs = (
        {node.attr for node in attributes(methods[method], who)} for who in ("self", source)
    )
    return (ours & theirs).union(*(copied_by(name, called) for called in ours & methods.keys()))


@pytest.mark.parametrize("name", [name for name in CLASSES if "copy_from" in methods_of(name)])
def test_no_field_is_left_out_of_a_copy(name):
    assert fields_of(name) - copied_by(name, "copy_from") == WIRING.get(name, set())


def test_no_field_of_a_view_is_left_out_of_lock_step():
    view = View(0)
    look(begun(*generated_pairs("view", 1)).battle.p1, view)
    compared = view_of(view)
    assert fields_of("View") - compared.keys() == {"seed"}
    assert fields_of("SideView") - compared["foe"].keys() == {"team"}
    assert fields_of("Seen") - compared["foe Pokémon 1"].keys() == {"really"}  # Never filled.


def everything(battle):
    """The state, and what each side would make of it if it had just sat down."""
    views = [View(0), View(0)]
    for side, view in zip((battle.p1, battle.p2), views, strict=True):
        look(side, view)
    return state_of(battle), [*map(view_of, views)]


def test_a_copy_made_at_any_point_plays_on_alike_and_leaves_the_original_alone():
    passer = pokemon("Celebi", "Baton Pass", "Substitute", "Leech Seed", "Calm Mind")
    passing = crucible.Team(name="", members=(passer, pokemon("Snorlax", "Body Slam")))
    asks = set()
    for seed, teams in enumerate([(passing, passing), *generated_pairs("copies", 25)]):
        bout = begun(teams, seed, at_random=True)
        steps, states = [], [everything(bout.battle)]
        while not bout.battle.is_over():
            steps.append(bout.advance())
            states.append(everything(bout.battle))

        # The copy is always made over some other state, which must leave no trace.
        original, copy = begun(teams, seed).battle, bout.battle
        for at, step in enumerate(steps):
            asks.add(original.p1.ask)
            copy.copy_from(original)
            for later in range(at, min(at + 3, len(steps))):
                turn.step(copy, *steps[later])
                assert everything(copy) == states[later + 1]
            assert everything(original) == states[at]
            turn.step(original, *step)
    assert asks == {None, *Ask}


def test_a_pass_spends_the_turn_and_nothing_else():
    position = Position([pokemon("Snorlax", "Body Slam")], [pokemon("Blissey", "Seismic Toss")])
    ours, theirs = position.us.active, position.them.active
    position.play(None, "Seismic Toss")
    assert (position.battle.turn, position.us.ask) == (2, Ask.TURN)
    assert ours.hp == ours.max_hp - 100 + ours.max_hp // 16  # Leftovers still works.
    assert ours.slots[0].pp == ours.slots[0].move.max_pp
    assert theirs.hp == theirs.max_hp
