"""The real Teams that `net` and its library are fitted on, and the test that they are kept from.

DATA is a folder of other people's Teams and statistics, laid out as docs/training.md says.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from crucible import Team, defaults, teams
from crucible.arena.showdown_pool import referee
from crucible.sets.dealer.dealing import Originals

TEST = ("teams/g2", "teams/modern/dump-c.txt")


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("data", type=Path, metavar="DATA", help="see docs/training.md")
    return made


def check_parser(description: str | None) -> argparse.ArgumentParser:
    """For a check on the test Teams. Tune only with `--training`, so that they decide nothing."""
    made = parser(description)
    made.add_argument("--training", action="store_true", help="use training Teams, to tune on")
    return made


@dataclass(frozen=True)
class TestTeams:
    teams: list[Team]

    @classmethod
    def from_folder(cls, data: Path) -> "TestTeams":
        return cls(legal(teams.read([data / name for name in TEST]).teams))

    @cached_property
    def _originals(self) -> Originals:
        return Originals(self.teams)

    def resemble(self, team: Team) -> bool:
        """Whether it is a near copy of one of them."""
        return bool(self._originals.near(team.members))


@dataclass(frozen=True)
class RealTeams:
    """All are legal, and none resembles a test Team."""

    modern: list[Team]
    backup: list[Team]
    ladder: list[Team]
    test: TestTeams

    @classmethod
    def from_folder(cls, data: Path) -> "RealTeams":
        test = TestTeams.from_folder(data)

        def kept(*names: str) -> list[Team]:
            read = legal(teams.read([data / "teams" / name for name in names]).teams)
            return [*{team.digest: team for team in read if not test.resemble(team)}.values()]

        modern = kept("modern/dump-a.txt", "modern/dump-b.txt")
        return cls(modern, kept("backup.txt"), kept("ladder.txt"), test)


def experts(given: argparse.Namespace) -> list[Team]:
    """The test Teams, or with `--training` all the modern training Teams."""
    if given.training:
        return RealTeams.from_folder(given.data).modern
    return TestTeams.from_folder(given.data).teams


def split(given: argparse.Namespace) -> RealTeams:
    """With `--training`, as many modern Teams are set aside to play the test Teams' part."""
    real = RealTeams.from_folder(given.data)
    if not given.training:
        return real
    aside = random.Random("aside").sample(real.modern, len(real.test.teams))
    rest = [team for team in real.modern if team not in aside]
    return replace(real, modern=rest, test=TestTeams(aside))


def legal(given: Sequence[Team], size: int = 6) -> list[Team]:
    with referee() as server:
        ruled = teams.check(teams.Reading(tuple(given), (), ()), server, defaults.FORMAT)
    return [team for team in ruled.teams if len(team.members) == size]
