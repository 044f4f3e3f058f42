"""Deal `g4` and its sparring Teams: python -m scripts.build.g4 DATA

A Gauntlet version never changes, so give the next one a new NAME.
"""

from collections.abc import Sequence

from crucible import teams
from crucible.evaluation.deal import opponents_from
from crucible.sets.dealer.dealing import Originals
from crucible.sets.dealer.metagame import shipped
from crucible.teams import Opponent
from crucible.teams.gauntlet import backup_of
from scripts import ROOT
from scripts.common import real_teams

NAME = "g4"
FOLDER = ROOT / "crucible" / "teams" / "gauntlets"


def main() -> None:
    data = real_teams.parser(__doc__).parse_args().data
    real = real_teams.RealTeams.from_folder(data)
    training = Originals([*real.modern, *real.backup, *real.ladder])
    # The test Teams, and any that are illegal today, only strike out their own near copies.
    files = [*real_teams.TEST, "teams/modern", "teams/backup.txt", "teams/ladder.txt"]
    everyone = Originals(team for name in files for team in teams.read(data / name).teams)
    opponents, sparring = opponents_from(shipped(), training, NAME, everyone)
    write(NAME, opponents)
    write(f"{NAME}-sparring", sparring)


def write(name: str, opponents: Sequence[Opponent]) -> None:
    (FOLDER / f"{name}.txt").write_text(backup_of(opponents), encoding="utf-8")


if __name__ == "__main__":
    main()
