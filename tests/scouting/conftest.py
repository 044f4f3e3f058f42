"""Preparations that several files read."""

import pytest
from helpers.games import showing
from helpers.plans import BALANCE, CHEAP, OURS, SANDY, STURDY, THEIRS, TRICKY

import crucible


@pytest.fixture(scope="session")
def prepared():
    return crucible.prepare({"Ours": OURS}, against={"Theirs": THEIRS}, max_battles=100, **CHEAP)


@pytest.fixture(scope="session")
def scouted():
    game = showing("Zapdos: Thunderbolt, Baton Pass", "Breloom: Mach Punch", "Tyranitar")
    scouting = crucible.scout(game, player="Ash")
    return crucible.prepare({"Ours": OURS}, against=scouting, max_battles=100, **CHEAP)


@pytest.fixture(scope="session")
def balance():
    return crucible.prepare({"Ours": BALANCE}, against={"Theirs": SANDY}, max_battles=60, **CHEAP)


@pytest.fixture(scope="session")
def tricky():
    return crucible.prepare({"Ours": STURDY}, against={"Theirs": TRICKY}, max_battles=50, **CHEAP)
