"""One declaration gives a function its keyword, and a command its flag."""

import inspect
from typing import Annotated, Literal, Required, TypedDict, Unpack

import pytest
import typer
from typer.testing import CliRunner

import crucible
from crucible.cli.flags import takes_flags
from crucible.run import checks
from crucible.run.keywords import Option, takes_options


class HitOptions(TypedDict, total=False):
    move: Required[Annotated[str, Option("--move NAME", "What is used.")]]
    level: Annotated[int, Option("--level N", "The user's.", default=100, between=(1, 100))]
    weather: Annotated[Literal["none", "sand"], Option("--weather", default="none")]
    stab: Annotated[bool, Option("--no-stab", default=True)]
    boosts: Annotated[
        dict[str, int] | None,
        Option("--boost STAT=N", flag_type=list[str], from_flag=checks.arguments),
    ]


USUAL = {"move": "Surf", "level": 100, "weather": "none", "stab": True, "boosts": None}


@takes_options
def hit(target: str, **options: Unpack[HitOptions]):
    return target, options


@pytest.fixture
def command():
    app = typer.Typer(rich_markup_mode=None)

    @app.command()
    @takes_flags
    def run(target: str, **options: Unpack[HitOptions]):
        print(hit(target, **options))

    return lambda line: CliRunner().invoke(app, line)


def test_a_function_gets_the_defaults_and_its_signature_shows_them():
    assert hit(target="Golem", move="Surf") == ("Golem", USUAL)
    assert "*, move: str, level: int = 100, " in str(inspect.signature(hit))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"level": 101}, "level must be a whole number from 1 to 100"),
        ({"level": None}, "level must be a whole number"),
        ({"weather": "fog"}, "weather must be none or sand"),
    ],
)
def test_a_value_is_checked(wrong, message):
    with pytest.raises(crucible.UsageError, match=message):
        hit("Golem", move="Surf", **wrong)


def test_a_required_option_is_required(command):
    with pytest.raises(TypeError, match=r"hit\(\) missing a required .*'move'"):
        hit("Golem")
    assert command("Golem").exit_code == 2


def test_flags_give_what_the_keywords_give(command):
    assert command("Golem --move Surf").output == f"{('Golem', USUAL)}\n"
    changed = {"level": 5, "weather": "sand", "stab": False, "boosts": {"spa": 2}}
    done = command("Golem --move Surf --level 5 --weather sand --no-stab --boost spa=2")
    assert done.output == f"{('Golem', USUAL | changed)}\n"


def test_help_gives_the_default(command):
    assert "--level N The user's. [default: 100]" in " ".join(command("--help").output.split())
