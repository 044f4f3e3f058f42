"""What a design says: the winners, their Strengths, and how the search went."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from crucible.designer import fitness
from crucible.designer.records import (
    MEASURES,
    ConstraintsRow,
    DesignedRow,
    DesignRecord,
    MeasuredRow,
    MeasureRow,
    ProposerRow,
    StepRow,
)
from crucible.evaluation.outline import strength_method
from crucible.experiments.model_use import model_text, model_use, model_warning
from crucible.experiments.outline import pilot_warning, retests, setting, trials_facts
from crucible.remedies import Remedy
from crucible.results import limits
from crucible.results.charts import Chart, Curve, Graph, Line, Series
from crucible.results.outline import (
    Bar,
    Break,
    Details,
    Facts,
    Fold,
    Item,
    Link,
    Outline,
    Parts,
    Paste,
    Roster,
    Section,
    Small,
    Strong,
    Table,
    Text,
    Tile,
    Tiles,
    Words,
    aside,
    at_most,
    caveat,
    lede,
    off_page,
    on_page,
)
from crucible.results.wording import arena_called, gauntlet_called, worded
from crucible.results.words import (
    counted,
    interval,
    members_in,
    percent,
    shown,
    whole_percent,
    with_interval,
)
from crucible.teamwork.rows import roles_table

_VERDICTS = {
    "better": "It beats the start",
    "worse": "It is weaker than the start",
    "equivalent": "It is as strong as the start",
    "undecided": "It was not shown to beat the start",
}
_PROPOSERS = {
    "start": "The start",
    "random": "Random breeding",
    "critic": "The Critic",
    "model": "The model",
}
_NO_WINNER: Words = [
    "No design was shown to beat your Team: the gains below may be luck.",
    Remedy.SEARCH_LONGER,
]


def outline(record: DesignRecord) -> Outline:
    return Outline(
        title=_title(record),
        heading=f"Designed from {_origin(record)}, {setting(record)}",
        answer=[off_page(_opening(record)), on_page(_answer(record))],
        detail=_detail(record),
        method=[Text([*_method(record)]), strength_method(record.drawn)],
        facts={
            "Arena": arena_called(record.arena),
            **trials_facts(record),
            "Battles a pairing": f"{record.battles_per_pairing:,}",
            "Usage statistics": "Drawn on" if record.usage else "None",
            "Model": record.model.name if record.model else "None",
        },
        repeats_notes=True,
    )


def _origin(record: DesignRecord) -> str:
    return record.start.team if record.start else "nothing"


def _title(record: DesignRecord) -> str:
    if not record.teams:
        return "No Team was designed"
    best = record.teams[0]
    if best.gauntlet is None:
        return f"{best.team} was not measured after the search"
    return f"{best.team} wins {best.gauntlet.strength:.1%} of its battles against {record.field}"


def _opening(record: DesignRecord) -> Iterator[Parts]:
    if not record.has_winner():
        yield lede(_NO_WINNER)
    if record.ordered_by_fitness and record.teams[1:]:
        yield "The designs are in the search's order, so a later one may measure higher."
    yield "Strengths with fresh dice, and 95% intervals:"


def _answer(record: DesignRecord) -> Iterator[Parts]:
    for best in record.teams[:1]:
        tiles = [_tile(record, key, found) for key, found in _measures(record, best).items()]
        yield Roster(members_in(best.paste))
        yield lede(
            Strong(f"{best.archetype},"),
            f"designed from {_origin(record)}.",
            _standing(record, best),
            "These figures are from new battles, played after the search." if tiles else "",
        )
        yield Tiles(tiles)
    if record.interrupted:
        yield caveat(
            "The run was interrupted. These are the best Teams so far, and some measures may be "
            "missing or rest on few battles."
        )
    yield model_warning(record.model)
    yield pilot_warning(record)


def _measures(record: DesignRecord, row: MeasuredRow) -> dict[str, MeasureRow]:
    """Those to show. With no Teams held out but the Gauntlet's own, those two measures are one."""
    return {key: own for key, own in row.measures().items() if record.held_out or key != "held_out"}


def _measure_name(key: str) -> str:
    plain = {"gauntlet": "Strength", "g1": f"Against {gauntlet_called('g1')}"}
    return worded(MEASURES[key], in_the_app=plain.get(key, MEASURES[key]))


def _tile(record: DesignRecord, key: str, found: MeasureRow) -> Tile:
    lines: list[Words] = [interval(found.ci_low, found.ci_high)]
    if record.start and (before := record.start.measures().get(key)):
        lines += [Break(), f"The start: {before.strength:.1%}"]
    if found.gain_text:
        lines += [Break(), f"Gain {found.gain_text}"]
    return Tile(_measure_name(key), percent(found.strength), lines)


def _standing(record: DesignRecord, best: DesignedRow) -> Words:
    """How the best design compares with the start."""
    if record.start and best.paste == record.start.paste:
        return "It is the starting Team, unchanged."
    if not record.has_winner():
        return _NO_WINNER
    if best.verdict:
        return f"{_VERDICTS[best.verdict]}."
    found = best.gauntlet  # An earlier release's file has a gain, but no verdict.
    if found is None or found.gain_low is None or found.gain_high is None:
        return ""
    if found.gain_low <= 0 <= found.gain_high:
        return f"It is not shown to be stronger than the start against {record.field}."
    standing = "stronger" if found.gain_low > 0 else "weaker"
    return f"It is {standing} than the start against {record.field}."


def _detail(record: DesignRecord) -> Iterator[Parts]:
    yield Section(
        "Strengths, measured again", [off_page(_finish_table(record)), on_page(_finish(record))]
    )
    anchors = {row.team: f"team-{place}" for place, row in enumerate(record.teams, 1)}
    yield retests(record, anchors)
    winners = [
        Fold(
            _winner_title(row),
            _winner(record, row),
            anchor=anchors[row.team],
            beside=Strong(percent(row.gauntlet.strength)) if row.gauntlet else None,
            is_open=row is record.teams[0],
        )
        for row in record.teams
    ]
    yield Section("The winners", at_most(limits.CHARTED, winners, "winners"))
    if record.teams and record.has_winner():
        yield off_page(Section(record.teams[0].team, Paste(record.teams[0].paste), announced=True))
    yield on_page(Section("Fitness by generation", _generations(record)))
    yield on_page(Section("The best of each style", _archive(record, anchors)))
    yield Section("Where the useful changes came from", _proposers(record.proposers))
    yield on_page(Section("What the search was given", _given(record)))
    if record.model:
        unchecked = aside(
            "The model's names for Archetypes, and its reasons for changes, have not been checked."
        )
        parts: Parts = [model_use(record.model), unchecked]
        yield on_page(Section("The model's part", parts, anchor="model"))
    yield off_page(Section("The method", [_provenance(record), model_text(record.model)]))


def _label(record: DesignRecord, row: MeasuredRow) -> str:
    return f"{row.team} (start)" if row is record.start else row.team


def _finish_table(record: DesignRecord) -> Table:
    """A block for each Team, so that it fits a narrow terminal."""
    rows: list[Sequence[Words]] = []
    for row in record.measured():
        first, *others = [
            [MEASURES[key], with_interval(found.estimate), found.gain_text]
            for key, found in _measures(record, row).items()
        ] or [["", "not measured", ""]]
        rows += [[*map(Strong, [_label(record, row), *first])], *(["", *each] for each in others)]
    gain = "Gain on the start" if record.yardstick else ""
    return Table(["Team", "Measured", "Strength", gain], rows, words=["Measured"])


def _finish(record: DesignRecord) -> Iterator[Parts]:
    """A Chart for each measure that was made. They share an axis, so that a drop shows."""
    lines = defaultdict(list)
    for row in record.measured():
        for key, found in _measures(record, row).items():
            gain = f"Gain {found.gain_text}" if found.gain_text else ""
            lines[key].append(Line(_label(record, row), *found.estimate, found.battles, gain))
    if start := record.yardstick:
        yield aside(f"A gain is in points of Strength over {start.team}, with its 95% interval.")
    unmet = "which the search never met" if record.drawn else "with dice that the search never saw"
    meanings = {
        "gauntlet": f"Against {record.field}, {unmet}.",
        "held_out": f"Against {_held_out_teams(record)} "
        "that the search never met. A lower figure here may mean that the Team is over-prepared, "
        "or only that these opponents are harder.",
        "showdown": f"Against Teams of {record.field}, with Showdown itself running the battles.",
        "g1": f"{_measure_name('g1')}, to show what preparing for {record.field} costs elsewhere.",
    }
    ends = [end for own in lines.values() for line in own for end in (line.low, line.high)]
    for key, own in lines.items():
        chart = Chart("Team", "Strength", own, spans=ends)
        yield Section(_measure_name(key), [aside(meanings[key]), chart])


def _winner_title(row: DesignedRow) -> str:
    style = f" ({row.style})" if row.style != row.archetype else ""
    verdict = f". {_VERDICTS[row.verdict]}" if row.verdict else ""
    return f"{row.team}: {row.archetype}{style}{verdict}"


def _winner(record: DesignRecord, row: DesignedRow) -> Iterator[Parts]:
    yield Roster(members_in(row.paste))
    yield on_page(roles_table(row.roles))
    for role in row.roles:
        lead = " (lead)" if role is row.roles[0] else ""
        yield off_page(f"{role.pokemon}{lead}. {role.description}")
    steps = counted(max(len(row.lineage) - 1, 0), "step")
    search = f"fitness {row.fitness:.1%} ({row.fitness_parts.text}), after {steps}"
    yield Facts(
        [
            ("Strength", on_page(with_interval(row.gauntlet.estimate)) if row.gauntlet else ""),
            (
                "Changes",
                "; ".join(row.changes) or ("None: it is the start" if record.start else ""),
            ),
            ("In the search", off_page(search)),
        ]
    )
    yield on_page(
        Paste(row.paste, base=record.start.paste if record.start else ""),
        Section("In the search", _fitness(row)),
        Section("Lineage", _lineage(row.lineage)),
    )


def _fitness(row: DesignedRow) -> Iterator[Parts]:
    parts = row.fitness_parts
    yield aside(
        "The figures below flatter the Team, because the search kept whatever scored well, by "
        "merit or by luck."
    )
    tiles = [
        Tile("Fitness", percent(row.fitness), counted(parts.battles, "battle")),
        Tile("Strength in the search", percent(parts.strength)),
        Tile("Against sparring partners", shown(parts.sparring, "{:.1%}", "")),
        Tile("Against its peers", whole_percent(parts.peers)),
        Tile("Worst matchup", whole_percent(parts.worst_matchup)),
    ]
    yield Tiles([tile for tile in tiles if tile.figure], small=True)


def _lineage(steps: Sequence[StepRow]) -> Iterator[Parts]:
    """Its first step, and its latest."""
    skipped = max(len(steps) - limits.LISTED, 0)
    rows: list[list[Words]] = [
        [
            f"{step.generation:,}",
            [
                "; ".join(step.changes) or "No change",
                Break(),
                Small(f"{_PROPOSERS.get(step.proposer, step.proposer)}: {step.how}"),
            ],
            shown(step.strength, "{:.1%}", "unplayed"),
        ]
        for step in [*steps[:1], *steps[1 + skipped :]]
    ]
    if rows:
        change = "Change, and who proposed it"
        yield Table(["Generation", change, "Strength"], rows, words=[change])
    if skipped:
        left_out = counted(skipped, "step is", "steps are")
        yield aside(f"After the first, {left_out} left out. The result holds them all.")


def _curve(record: DesignRecord) -> Curve:
    rows = record.generations
    return Curve([row.best_fitness for row in rows], [row.mean_fitness for row in rows])


def fitness_graph(record: DesignRecord) -> Graph:
    curve = _curve(record)
    x = range(len(curve.best))
    marked = x if curve.is_marked else range(0)
    best, mean = (Series(label, x, y, marked=marked) for _, label, y in curve.series)
    return Graph(
        "Generation",
        "Fitness",
        [best, replace(mean, colour=1, stroke="dashed")],
        title="Fitness in the search, which flatters" if x else "Nothing was measured",
        x_ticks=curve.numbered,
        y_ticks=curve.ticks,
    )


def _generations(record: DesignRecord) -> Iterator[Parts]:
    if not record.generations:
        return
    yield aside(
        "Fitness is the score that the search used to choose Teams, so it is probably too high. "
        "It can fall when a lucky leader plays more battles or meets stronger rivals. Generation 0 "
        "is the first population."
    )
    yield (curve := _curve(record))
    rows = []
    for place in curve.drawn:
        row = record.generations[place]
        fitnesses = percent(row.best_fitness), percent(row.mean_fitness)
        rows.append([f"{place:,}", *fitnesses, f"{row.tried:,}", f"{row.battles:,}"])
    columns = ["Generation", "Best", "Mean", "Teams so far", "Battles so far"]
    yield Details("Figures by generation", Table(columns, rows, most=len(rows)))


def _archive(record: DesignRecord, anchors: Mapping[str, str]) -> Iterator[Parts]:
    if record.archive:
        yield aside(
            "These scores come from the search, and are probably too high. Only the winners were "
            "measured again."
        )
    styles = []
    for row in record.archive:
        same = [Link(own.team, anchors[own.team]) for own in record.teams if own.paste == row.paste]
        score = f"Fitness {row.fitness:.1%} ({row.fitness_parts.text}),"
        found = aside(score, f"from generation {row.generation:,}.", same)
        styles.append(Item(row.style, [found, Roster(members_in(row.paste)), Paste(row.paste)]))
    yield at_most(limits.CHARTED, styles, "styles")


def _proposers(rows: Sequence[ProposerRow]) -> Iterator[Parts]:
    if not rows:
        return
    highest = max(row.share or 0 for row in rows)
    leaders = [row for row in rows if highest and row.share == highest]
    for row in leaders[: limits.LISTED]:
        share = f"{row.improved:,} of {counted(row.unusable + row.tried, 'proposal')}"
        led = f"{'tied for' if leaders[1:] else 'had'} the highest share:"
        name = Strong(_PROPOSERS.get(row.proposer, row.proposer))
        yield on_page(Text([name, led, f"{share} improved on the parent."]))
    if not leaders:
        yield on_page("No proposal improved on its parent.")
    cells: list[list[Words]] = [
        [
            [_PROPOSERS.get(row.proposer, row.proposer), Bar(row.share or 0, highest)],
            *(f"{count:,}" for count in (row.unusable, row.tried, row.improved)),
            shown(row.share, "{:.0%}"),
        ]
        for row in rows
    ]
    yield Table(["Proposer", "Unusable", "Tried", "Improved", "Share"], cells)
    yield on_page(
        aside(
            "A proposal improved if it scored above its parent in the battles that both played. "
            "Most proposals play few battles, so luck pulls every share towards a half. An "
            "unusable proposal was malformed, illegal or against the constraints, and counts "
            "against the share."
        )
    )


def _given(record: DesignRecord) -> Iterator[Parts]:
    if start := record.start:
        parts: Parts = [Roster(members_in(start.paste)), Paste(start.paste)]
        yield Section(f"The start: {start.team}", parts)
    yield Section("Constraints", _constraints(record.constraints))
    tiles = [Tile("Battles", f"{record.battles_run:,}", f"of at most {record.max_battles:,}")]
    for last in record.generations[-1:]:
        tiles.append(Tile("Teams tried", f"{last.tried:,}"))
        tiles.append(Tile("Generations bred", f"{last.generation:,}"))
    yield Section(
        "Budget", Tiles([*tiles, Tile("Population", f"{record.population:,}")], small=True)
    )
    yield Section("Held out of the search", _held_out(record))


def _constraints(rules: ConstraintsRow) -> Iterator[Parts]:
    rows = [("Kept", ", ".join(rules.keep)), ("Banned", ", ".join(rules.ban))]
    if rules.max_changes is not None:
        rows.append(("Changes", f"To at most {counted(rules.max_changes, 'member')}"))
    yield Facts(rows) if any(text for _, text in rows) else "None, beyond the rules of the format."
    if rules.keep_sets:
        yield Paste("\n\n".join(text.strip() for text in rules.keep_sets), "Sets kept exactly")


def _held_out_teams(record: DesignRecord) -> str:
    return f"{counted(len(record.held_out), 'Team')} of {gauntlet_called(record.holdout_version)}"


def _held_out(record: DesignRecord) -> Parts:
    if pastes := [Paste(row.paste, f"{row.team} ({row.archetype})") for row in record.held_out]:
        return Details(_held_out_teams(record), at_most(limits.CHARTED, pastes, "Teams"))
    if record.drawn:
        return f"All of {record.field}. The search met only other Teams of the same kind."
    return (
        "No Team was held out, so nothing shows how the winners do against opponents that they "
        "never met."
    )


def _provenance(record: DesignRecord) -> str:
    count = max(len(record.generations) - 1, 0)
    tried = record.generations[-1].tried if record.generations else 0
    unmet = [f"all of {record.gauntlet_version}"] if record.drawn else []
    if record.held_out or not unmet:
        unmet.append(f"{len(record.held_out)} from {record.holdout_version}")
    return (
        f"{record.battles_run:,} of at most {record.max_battles:,} battles were played, on "
        f"{tried:,} Teams in {counted(count, 'generation')}. Held out of the search: "
        f"{' and '.join(unmet)}."
    )


def _method(record: DesignRecord) -> Iterator[str]:
    weights = f"{fitness.STRENGTH + fitness.SPARRING:.0%} Strength"
    if record.sparring:
        partners = counted(record.sparring, "sparring partner")
        if counters := len(record.counter_teams):
            partners += f" and {counted(counters, 'Team')} built to beat its leaders"
        weights = f"{fitness.STRENGTH:.0%} Strength, {fitness.SPARRING:.0%} wins against {partners}"
    yield (
        f"The search ranked Teams by fitness: {weights}, {fitness.PEERS:.0%} wins against its "
        f"peers, and {fitness.WORST:.0%} the worst matchup."
    )
    if record.drawn:
        yield (
            f"Other Teams of the same kind stood in for {record.field}, and after a playoff, "
            "fitness is simply the win rate against those."
        )
    yield "The battles that measured the winners again had no part in choosing them."
    if record.ordered_by_fitness:
        yield (
            "Nor did they set the order, which is that of fitness, so a later design may have "
            f"measured higher. Whether a design beats the start is judged against {record.field} "
            "alone."
        )
    else:
        yield (
            "The winners are in the order of that playoff, or with none, of their new Strength "
            f"against {record.field}, so a small lead may be luck."
        )
    yield "Each interval is a plain 95% one, with no allowance for comparing several Teams."
