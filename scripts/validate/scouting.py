"""Can scouting be believed? python -m scripts.validate.scouting DATA [--players 40] [--prepared 8]

Each simulated player brings three to five Teams of g2, some more often than others, to 20 games
that `net` plays. They are scouted from spectators' logs: whole ones, and then as if each game had
been given up between turns 5 and 30.

For `--prepared` of them, six other expert Teams are then ranked from the scouting of whole games.
That is under `--pilot`. Each pick is judged on new dice, against the true Teams as often as the
player brings them.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

import crucible
from crucible import Scouting, Team, defaults
from crucible.arena import engine
from crucible.dex.team import PokemonSet
from crucible.experiments.experiment import Experiment, Trials
from crucible.replays.inference import NO_ITEM
from crucible.results.words import points, whole_percent, with_interval
from crucible.run import checks, entries
from crucible.run.keywords import checked_options
from crucible.run.schedule import lone_battle
from crucible.run.shared_options import GauntletOptions
from crucible.scouting import rivals
from crucible.scouting.measuring import MeasuredTeam
from crucible.scouting.prepare import A_TEAM, rank
from crucible.sets.edits import move_names
from crucible.sets.library import FITTED
from crucible.teams import Opponent
from scripts.common import measuring, real_teams
from scripts.common.bouts import spectated
from scripts.common.logbook import Logbook, resampled

GAMES = 20
OWN_TEAMS, POOL = 6, 8
JUDGED = 150  # Battles against a true Team.
OPTIONS = checked_options(GauntletOptions)
SETTINGS = entries.gauntlet_settings(OPTIONS)


@dataclass(frozen=True)
class Player:
    teams: list[Team]
    odds: list[float]
    brought: list[int]
    logs: list[str]

    def scouted(self) -> tuple[Scouting, np.ndarray]:
        """With how many games of each scouted Team were played with each true one."""
        scouting = crucible.scout(self.logs, player="Scouted")
        counts = np.zeros((len(scouting.teams), len(self.teams)), int)
        for team, opponent in zip(scouting.games["team"], scouting.games["opponent"], strict=True):
            counts[int(team.split()[1]) - 1, self.brought[int(opponent)]] += 1
        return scouting, counts


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--players", type=int, default=40)
    parser.add_argument("--prepared", type=int, default=8)
    parser.add_argument("--pilot", default=defaults.PILOT)
    arguments = parser.parse_args()
    theirs = [each.team for each in entries.gauntlet_named(arguments.data / "teams/g2").opponents]
    others = real_teams.TestTeams.from_folder(arguments.data).teams[len(theirs) :]
    if arguments.training:
        others = real_teams.RealTeams.from_folder(arguments.data).modern
        theirs = random.Random("theirs").sample(others, len(theirs))
    book = Logbook("each player's number")
    players = [simulated(theirs, others, number) for number in range(arguments.players)]
    whole, cut_short = check_scouting(players), check_scouting([*map(given_up, players)])
    book.table("Question", "Whole games", "Games given up between turns 5 and 30")
    for question, answer in whole.items():
        book.row(question, answer, cut_short[question])
    if arguments.prepared:
        with measuring.experiment(defaults.SEED, arguments.pilot) as experiment:
            pool = random.Random("own").sample(others, POOL)
            check_picks(book, players[: arguments.prepared], pool, experiment)


def simulated(theirs: Sequence[Team], foes: Sequence[Team], number: int) -> Player:
    draws = random.Random(number)
    teams = draws.sample(theirs, draws.randint(3, 5))
    odds = [draws.uniform(1, 4) for _ in teams]
    brought, logs = draws.choices(range(len(teams)), odds, k=GAMES), []
    battles = [
        lone_battle(teams[place], draws.choice(foes), str(number), game)
        for game, place in enumerate(brought)
    ]
    played = engine.play(battles, replace(SETTINGS, keep_logs=True), checks.usable_cores())
    for game, outcome in sorted(each for batch in played for each in batch):
        log = outcome.log
        for side, name in zip(battles[game].by_side(("p1", "p2")), ("Scouted", game), strict=True):
            log = re.sub(rf"(\|player\|{side}\||\|win\|){side}\b", rf"\g<1>{name}", log)
        logs.append(spectated(log))
    return Player(teams, odds, brought, logs)


def given_up(player: Player) -> Player:
    draws = random.Random(str(player.brought))
    logs = [log.partition(f"|turn|{draws.randint(5, 30)}\n")[0] for log in player.logs]
    return replace(player, logs=logs)


def check_scouting(players: Sequence[Player]) -> dict[str, str]:
    totals, shares = Counter[str](), []
    for player in players:
        scouting, counts = player.scouted()
        shares.append(counts[linear_sum_assignment(-counts)].sum() / GAMES)
        for row, own in zip(scouting._record.teams, counts, strict=True):
            true = {each.species: each for each in player.teams[own.argmax()].members}
            [guess] = crucible.read_teams(row.paste)
            guessed = {each.species: each for each in guess.members}
            for each in row.pokemon:
                totals.update(compared(each.seen, guessed[each.species], true.get(each.species)))
            popular = [name for name in FITTED.popularity if name not in row.species]
            totals["members"] += len(row.unseen)
            totals["members, ours"] += sum(name in true for name in row.unseen)
            totals["members, most used"] += sum(name in true for name in popular[: len(row.unseen)])
    answers = {
        "Games put with the right Team": f"{fmean(shares):.1%}",
        "Things called seen that were not on that Team": f"{totals['false']} of {totals['seen']:,}",
    }
    for kind in ("moves", "items", "members"):
        ours, usual = (
            totals[f"{kind}, {whose}"] / max(totals[kind], 1) for whose in ("ours", "most used")
        )
        answers[f"Unseen {kind} guessed right"] = f"{ours:.1%} of {totals[kind]:,} ({usual:.1%})"
    return answers


def compared(seen: list[str], guess: PokemonSet, true: PokemonSet | None) -> Iterator[str]:
    """A key for each thing to be counted."""
    yield from ["seen"] * (len(seen) + 1)
    if true is None:
        yield from ["false"] * (len(seen) + 1)
        return
    seen = ["" if name == NO_ITEM else name for name in seen]
    moves = {*map(untyped, move_names(true))}
    yield from ("false" for name in seen if name not in (true.item, true.ability, *moves))
    uses, items = Counter[str](), Counter[str]()
    for each in FITTED.sets.get(true.species, ()):
        items[each.member.item] += round(10 * each.weight)
        uses.update(dict.fromkeys(map(untyped, each.member.moves), round(10 * each.weight)))
    hidden = moves - {*seen}
    usual = [name for name, _ in uses.most_common() if name not in seen][: len(hidden)]
    yield from ["moves"] * len(hidden)
    yield from ["moves, ours"] * len(hidden & {*map(untyped, guess.moves)})
    yield from ["moves, most used"] * len(hidden & {*usual})
    if true.item not in seen:
        yield "items"
        yield from ["items, ours"] * (guess.item == true.item)
        yield from ["items, most used"] * (true.item in dict(items.most_common(1)))


def untyped(move: str) -> str:
    return "Hidden Power" if move.startswith("Hidden Power") else move


def check_picks(
    book: Logbook, players: Sequence[Player], pool: Sequence[Team], experiment: Experiment
) -> None:
    g1 = Trials(experiment.with_dice("g1"), entries.gauntlet_named("g1").opponents)
    field, found = entries.gauntlet_named(None), defaultdict[str, list[float]](list)

    @cache
    def rate(team: Team, foe: Team) -> float:
        trials = Trials(experiment.with_dice("judged"), [Opponent(foe, "", 1)])
        return float(trials.scores([team], JUDGED)[0].mean())

    def ranked(teams: Sequence[Team], met: Sequence[rivals.Rival]) -> list[MeasuredTeam]:
        with experiment.budget.limited_to(len(teams) * A_TEAM):
            return rank(teams, met, experiment)[0]

    for number, player in enumerate(players):
        own, (scouting, counts) = random.Random(number).sample(pool, OWN_TEAMS), player.scouted()
        shown = rivals.scouted(scouting._record, entries.gauntlet_named(scouting))
        known = rivals.known([*map(Opponent, player.teams, [""] * GAMES, player.odds)])
        scouted = ranked(own, rivals.with_new_team(shown, scouting.new_team, field))
        picks = {
            "the pick": scouted[0].team,
            "the Team that the true pastes would pick": ranked(
                own, rivals.with_new_team(known, 0, None)
            )[0].team,
            "the best Team against `g1`": max(
                own, key=lambda t: g1.scores([t], defaults.BATTLES)[0].mean()
            ),
            "itself with its own lead": next(t for t in own if t.name == scouted[0].team.name),
        }
        for name, team in picks.items():
            found[name].append(fmean([rate(team, foe) for foe in player.teams], player.odds))
        held = []
        for each in (one for one in scouted if one.team in own):
            for row in each.row.matchups[:-1]:
                true = player.teams[counts[int(row.opponent.split()[1]) - 1].argmax()]
                truth = rate(each.team, true)
                margin = (row.ci_high if truth > row.win_rate else row.ci_low) - row.win_rate
                square, noise = (row.win_rate - truth) ** 2, truth * (1 - truth) / JUDGED
                held.append(square <= margin**2 + 1.96**2 * noise)
                found["width"].append(row.ci_high - row.ci_low)
        found["held"].append(fmean(held))
    book.table("With `prepare`", "Result")
    for name in [*picks][1:]:
        gains = resampled(np.mean, np.subtract(found["the pick"], found[name]))
        book.row(
            f"The pick's win rate, less that of {name}", with_interval(gains, points, "points")
        )
    book.row(
        "Matchups whose interval held the win rate against the true Team",
        f"{with_interval(resampled(np.mean, found['held']), whole_percent)}, "
        f"at {100 * fmean(found['width']):.0f} points wide",
    )


if __name__ == "__main__":
    main()
