"""Running one test small in the default tier, and at its full size in the slow one."""

import inspect

import pytest
from hypothesis import given, settings


def slow(*values, id=None):
    """A case of a parametrized test, for the slow tier alone."""
    return pytest.param(*values, marks=pytest.mark.slow, id=id)


def sizes(quick, full):
    return [pytest.param(quick, id="quick"), slow(full, id="full")]


def fuzzed(quick, full, **strategies):
    """Hypothesis's `given`, with a number of examples for each tier."""

    def decorate(test):
        @pytest.mark.parametrize("examples", sizes(quick, full))
        def run(examples, **fixtures):
            settings(max_examples=examples)(given(**strategies)(test))(**fixtures)

        # pytest finds a test's fixtures by its signature.
        asked = [name for name in inspect.signature(test).parameters if name not in strategies]
        run.__signature__ = inspect.Signature(
            [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY)
                for name in ["examples", *asked]
            ]
        )
        return run

    return decorate
