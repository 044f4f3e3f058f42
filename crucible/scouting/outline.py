"""What a preparation says: the Team to bring, and then a plan against each of theirs."""

from collections.abc import Callable, Iterator, Sequence

from crucible.evaluation.outline import strength_tile
from crucible.experiments.experiment import OPENINGS
from crucible.remedies import Remedy
from crucible.results.battles import pilot_name
from crucible.results.charts import Chart, HeatMap, Line
from crucible.results.outline import (
    Facts,
    Fold,
    Link,
    Outline,
    Parts,
    Paste,
    Section,
    Small,
    Strong,
    Table,
    Text,
    Tile,
    Tiles,
    Words,
    aside,
    lede,
    off_page,
    on_page,
)
from crucible.results.wording import worded
from crucible.results.words import interval_cell, percent, points, whole_percent, with_interval
from crucible.scouting.plan_outline import plan_parts, vagueness
from crucible.scouting.records import NEW_TEAM, PreparationRecord, RivalRow, TeamChoiceRow
from crucible.util.text import listed

_MOST_PLANS = 3  # For one Team, in a summary, which also has the one against a new Team.


def outline(record: PreparationRecord) -> Outline:
    pick = record.choices[0]
    against = f" against {record.players[0]}" if record.players else ""
    title = f"Bring {pick.team}{against}, and lead {pick.lead}"
    pilot = pilot_name(record.pilot, record.pilot_version)
    source = f"From {record.battles_run:,} battles, with the bot {pilot} on both sides."
    return Outline(
        title=title,
        heading=f"{title}.",
        answer=[lede(*_doubts(record), *_known_pick(record)), Tiles([*_tiles(record)])],
        detail=[
            Section("Your Teams", _choices(record)),
            (
                Section(f"The plans for {row.team}", _plans(record, row, place))
                for place, row in enumerate(record.choices)
            ),
            off_page(Section("The method", source)),
        ],
        method=_method(record),
        facts={"Pilot": pilot, "Battles": f"{record.battles_run:,}"},
    )


def chart(record: PreparationRecord) -> Chart:
    def about(row: TeamChoiceRow) -> str:
        if row.known is None or vagueness(row.against_shown, is_scouted=False):
            return f"Lead {row.lead}."
        return f"Lead {row.lead}. It wins {row.known:.0%} against the Teams that they have shown."

    lines = [Line(row.team, *row.estimate, row.battles, about(row)) for row in record.choices]
    return Chart("Team", "Strength", lines)


def _doubts(record: PreparationRecord) -> Iterator[Words]:
    pick, *others = record.choices
    if higher := [row.team for row in others if row.strength > pick.strength]:
        yield (
            f"It won most in the battles that chose it, but {listed(higher)} did better in "
            "those that measured it."
        )
        yield Remedy.SETTLE_THE_PICK
    if close := [row.team for row in others if pick.ci_low <= row.strength <= pick.strength]:
        yield f"It is not clearly ahead of {', or of '.join(close)}."


def _known_pick(record: PreparationRecord) -> Iterator[str]:
    pick, *others = record.choices
    if record.known_pick is None:
        return
    best = next(row for row in record.choices if row.team == record.known_pick)
    wins = with_interval(best.against_shown, whole_percent)
    instead = f"If you expect a Team that they have shown, bring {best.team} and lead {best.lead}"
    if doubt := vagueness(best.against_shown, is_scouted=bool(record.players)):
        if best is not pick:
            yield f"{instead}."
        yield f"{doubt} how often {best.team} beats the Teams that they have shown."
    elif best is not pick:
        picked = f"{pick.team} wins {pick.against_shown[0]:.0%}"
        yield f"{instead}: it wins {wins} against those, and {picked}."
    elif others:
        yield f"It is also the pick against the Teams that they have shown, and wins {wins} there."
    else:
        yield f"Against the Teams that they have shown, it wins {wins}."


def _tiles(record: PreparationRecord) -> Iterator[Tile]:
    yield strength_tile("Its Strength against them", record.choices[0])
    for row in record.their_teams[:1]:
        yield Tile("Their likeliest Team", whole_percent(row.chance), ", ".join(row.species))
    for row in record.their_teams:
        if row.team == NEW_TEAM:
            source = worded(f", from {record.gauntlet_version or 'your Gauntlet'}", in_the_app="")
            typical = f"we assume a typical one{source}"
            yield Tile("A Team that they have not shown", whole_percent(row.chance), typical)


def _choices(record: PreparationRecord) -> Iterator[Parts]:
    shown = ["Against shown"] if record.known_pick else []
    rows = (
        [
            row.team,
            percent(row.strength),
            interval_cell(row.ci_low, row.ci_high),
            *(_if_clear(row.against_shown, percent) for _ in shown),
            row.lead,
        ]
        for row in record.choices
    )
    columns = ["Team", "Strength", "95% interval", *shown, "Lead"]
    yield Table(columns, rows, words=["Lead"], chart=chart(record))
    if record.choices[1:]:
        yield aside(_mix(record.choices))
    if record.players:
        yield off_page("The intervals assume that their sets are like those that scouting guessed.")
    yield off_page(
        f"Strength allows for a {row.chance:.0%} chance of a Team that they have not shown. "
        f"We assume a typical one, from {record.gauntlet_version or 'your Gauntlet'}."
        for row in record.their_teams
        if row.team == NEW_TEAM
    )
    cells = {row.team: {each.opponent: each for each in row.matchups} for row in record.choices}
    yield HeatMap.of("opponent", cells, [row.team for row in record.their_teams])
    matchups = (each for row in record.choices for each in row.matchups)
    if any(vagueness(each.estimate, is_scouted=False) for each in matchups):
        yield on_page(aside("Some of the figures in this grid are too rough to rely on."))


def _mix(choices: Sequence[TeamChoiceRow]) -> str:
    brought = sorted((row for row in choices if round(row.share, 2)), key=lambda row: -row.share)
    if len(brought) == 1:
        return f"If they prepare against you too, always bring {brought[0].team}."
    shares = listed([f"{row.team} {row.share:.0%} of the time" for row in brought])
    return f"If they prepare against you too, bring {shares}."


def _if_clear(estimate: tuple[float, float, float], written: Callable[[float], str]) -> str:
    return "unclear" if vagueness(estimate, is_scouted=False) else written(estimate[0])


def _plans(record: PreparationRecord, choice: TeamChoiceRow, number: int) -> Iterator[Parts]:
    plans = [*record.plans_of(choice.team)]
    if not plans:
        return
    anchors = [f"plan-{number}-{place}" for place in range(len(plans))]
    yield Text([Strong(f"With {choice.team}, lead {choice.lead}."), Small(_lead_figure(choice))])
    yield from (each.text for plan, _, _ in plans for each in plan.said("other lead"))
    wearing = plans[0][0].said("attrition", "softening")  # It is the same in every plan.
    yield Facts([("Your Team", each.text) for each in wearing])
    if len(plans) > 1:
        rows: list[list[Words]] = [
            [
                Link(_name(theirs), anchor),
                ", ".join(theirs.species),
                whole_percent(theirs.chance),
                _if_clear(matchup.estimate, whole_percent),
            ]
            for (_, theirs, matchup), anchor in zip(plans, anchors, strict=True)
        ]
        yield on_page(Table(["If they bring", "Seen", "Chance", "You win"], rows, words=["Seen"]))
    if paste := record.pastes().get(choice.team):
        yield on_page(Paste(paste, "Your paste, with that lead"))
    folds = [
        Fold(
            [f"{choice.team} against {_name(theirs, 'a')}:", Small(", ".join(theirs.species))],
            plan_parts(plan, theirs, matchup, anchor, is_scouted=bool(record.players)),
            anchor=anchor,
            is_open=anchor == anchors[0],
        )
        for (plan, theirs, matchup), anchor in zip(plans, anchors, strict=True)
    ]
    is_brief = [at < _MOST_PLANS or row.team == NEW_TEAM for at, (_, row, _) in enumerate(plans)]
    yield (each if brief else on_page(each) for each, brief in zip(folds, is_brief, strict=True))
    if not all(is_brief):
        yield off_page("The page has the plans against their other Teams.")


def _name(theirs: RivalRow, article: str = "A") -> str:
    return f"{article} Team that they have not shown" if theirs.team == NEW_TEAM else theirs.team


def _lead_figure(choice: TeamChoiceRow) -> str:
    if not choice.leads:
        return ""
    other = choice.leads[0]
    gain = f"{with_interval(other.estimate, points, 'points')} after {OPENINGS.turns} turns"
    if other.pokemon == choice.lead:
        return f"In place of {other.about}, it is {gain}, over all their Teams."
    if other.ci_low <= 0 <= other.ci_high:
        return "The battles cannot tell whether another lead would be better."
    return f"The best other, {other.pokemon}, is {gain}, over all their Teams."


def _method(record: PreparationRecord) -> Iterator[Parts]:
    covered = "Its interval covers the dice."
    if record.players:
        covered = (
            "Each of their Teams was played as several completions. The interval covers the dice "
            "and how much those completions differ, but not a set that is unlike them all."
        )
    if record.chosen_apart:
        order = "Your Teams were put in order by other battles than those that give it."
        intervals = (
            "Half of a plan's battles choose each answer, and the other half give its figures, "
            "with 95% intervals that cover the dice."
        )
    else:
        order = ""
        intervals = (
            "A plan's intervals cover the dice, and are widened so that all those of one question "
            "are right at once, 95% of the time."
        )
    meaning = (
        "so this is how to beat their Teams, and not how to beat their way of playing. Strength "
        "is your win rate over what they may bring."
    )
    yield Text([Strong("A bot played both sides,"), meaning, order, covered])
    if any(plan.claims for plan in record.plans):
        yield (
            "Switch-ins, reasons and rolls come from the damage formula and from duels, one on "
            "one. They are for full health, with no Spikes and no critical hit. A scouted "
            "Pokémon's spread is a guess."
        )
    yield (
        'To find how much a Pokémon matters, it was chosen at random to be "worn down", which is '
        'to start with 1 HP, or "weakened", which is to have a quarter of its Attack and Sp. '
        "Attack. Each figure is the difference that this made. A point is one percentage point of "
        "your chance of winning. Leads were tried with the same dice, and a neural network then "
        "judged who was ahead."
    )
    lengths = "The battles to step through are of middling length."
    yield Text([intervals, lengths, Remedy.SETTLE_AN_ANSWER])
