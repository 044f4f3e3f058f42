"""A scouting result and a preparation, in a terminal."""

from rich.console import Console

from crucible.cli.tables.parts import figure, indented, name, show_errors, table
from crucible.results.battles import pilot_name
from crucible.scouting.preparation import NEW_TEAM, PlanRow, PreparationRecord
from crucible.scouting.results import HABITS, ScoutingRecord
from crucible.util.text import listed

_MOST_TEAMS = 8  # That are told in full.
_MOST_HABITS = 6


def show_scouting(console: Console, record: ScoutingRecord) -> None:
    console.print(f"{record.heading}.", style="bold")
    for row in record.teams[:_MOST_TEAMS]:
        console.print(f"\n{row.team}, {row.archetype}: {row.record}", style="bold")
        for each in row.pokemon:
            console.print(indented(f"{each.species}: {', '.join(each.seen) or 'no more seen'}", 2))
            if each.inferred:
                console.print(indented(f"Inferred: {'; '.join(each.inferred)}", 4), style="dim")
        if row.unseen:
            console.print(
                indented(f"Never seen, and guessed: {listed(row.unseen)}", 2), style="dim"
            )
    for row in record.teams[_MOST_TEAMS:]:
        console.print(f"\n{row.team}, {row.archetype}: {row.record}", style="bold")
        console.print(indented(", ".join(row.species), 2))
    for habit, title in HABITS.items():
        grid = table(name(title), figure("Games"), figure("Of late"), figure("The field"))
        for use in record.habits_of(habit)[:_MOST_HABITS]:
            grid.add_row(use.name, str(use.games), f"{use.share:.0%}", f"{use.field_share:.0%}")
        if grid.rows:
            console.print("", grid, sep="\n")
    console.print(f"\nThe chance that their next Team is a new one is about {record.new_team:.0%}.")
    for remark in record.notes:
        console.print(remark)
    show_errors(console, record)


def show_preparation(console: Console, record: PreparationRecord) -> None:
    console.print(f"{record.heading}. {record.caveat}".strip(), style="bold")
    grid = table(
        name("Team"), figure("Strength"), figure("95% interval"), figure("Share"), name("Lead")
    )
    for row in record.choices:
        interval = f"{row.ci_low:.1%} to {row.ci_high:.1%}"
        grid.add_row(row.team, f"{row.strength:.1%}", interval, f"{row.share:.0%}", row.lead)
    console.print("", grid, sep="\n")
    console.print("Share is how often to bring each, if they prepare against you too.")
    if record.players:
        console.print("The intervals assume that their sets are like those that scouting guessed.")
    console.print("That lead is for all their Teams. A plan's is for when you expect that one.")
    for new in (row for row in record.their_teams if row.team == NEW_TEAM):
        console.print(
            f"Strength allows for a {new.chance:.0%} chance of a Team that they have not shown. "
            f"We assume a typical one, from {record.gauntlet_version}."
        )
    for team in record.planned:
        for plan, theirs, matchup in [*record.plans_of(team)][:_MOST_TEAMS]:
            console.print(
                f"\n{team} against {theirs.team}: {', '.join(theirs.species)}", style="bold"
            )
            wins = f"{matchup.win_rate:.0%} ({matchup.ci_low:.0%} to {matchup.ci_high:.0%})"
            console.print(
                indented(f"They bring it {theirs.chance:.0%} of the time, and you win {wins}.", 2)
            )
            _show_plan(console, plan)
    if len(record.plans) > _MOST_TEAMS * len(record.planned):
        console.print("\nThe page has the plans against their other Teams.")
    pilot = pilot_name(record.pilot, record.pilot_version)
    console.print(f"\nFrom {record.battles_run:,} battles, with the bot {pilot} on both sides.")
    show_errors(console, record)


def _show_plan(console: Console, plan: PlanRow) -> None:
    for claim in plan.claims():
        console.print(indented(f"{claim.label}: {claim.answer}. {claim.grounds}", 2))
    for claim, _ in plan.switch_ins():
        console.print(indented(f"Switch into {claim.label}: {claim.answer}. {claim.grounds}.", 2))
