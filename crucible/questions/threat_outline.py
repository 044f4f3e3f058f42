"""What a threat list says: its gravest threats in words, a grid of them all, and Speed tiers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from crucible.calculator.lines import share_text
from crucible.counters.duels import LONG_ENOUGH, MOST_DUELS, MOST_TURNS, USUALLY
from crucible.questions.threat_records import (
    AnswerRow,
    BlowRow,
    MemberRow,
    SpeedTierRow,
    ThreatRow,
    ThreatsRecord,
)
from crucible.results.outline import (
    Badge,
    Break,
    Details,
    Facts,
    Fold,
    Item,
    Link,
    Outline,
    Parts,
    Paste,
    Section,
    Small,
    Strong,
    Table,
    Words,
    aside,
    off_page,
    on_page,
)
from crucible.results.words import counted, whole_percent
from crucible.util.text import listed

_MOST_TOLD = 8  # Threats in a summary, each of another species.
_MOST_NAMED = 5  # Species, in a sentence.
_MOST_DRAWN = 300  # Threats on a page.
_NEAREST = 3  # Faster foes, beside a member's Speed.


def outline(record: ThreatsRecord) -> Outline:
    rows = record.threats
    told = _one_a_species(rows)[:_MOST_TOLD]
    trappers = _one_a_species(row for row in rows if row.picks_off)
    return Outline(
        title=f"Threats to {record.team}",
        answer=[
            Facts(
                [
                    ("No answer", _species(row for row in rows if not row.answers)),
                    ("One answer", _species(row for row in rows if len(row.answers) == 1)),
                    ("Trappers", "; ".join(map(_trapping, trappers))),
                ]
            ),
            aside(_scope(record)),
        ],
        detail=[
            off_page([Item(_heading(row), _in_words(row)) for row in told]),
            on_page(_grids(record)),
            Section("Speed", _speeds(record)),
            on_page(Section("The damage behind each", _folds(rows[:_MOST_DRAWN]))),
            on_page(Section("The Team", Paste(record.paste))),
        ],
        method=_METHOD,
        left_out=None,
    )


def _scope(record: ThreatsRecord) -> str:
    source = f"of {record.gauntlet_version}" if record.gauntlet_version else "that people play"
    weather = "" if record.weather == "none" else f", in {record.weather}"
    return (
        f"Against the {counted(record.sets, 'commonest set')} {source}{weather}, which are "
        f"{whole_percent(record.coverage)} of all by use. An answer wins one on one, walls the "
        "foe, or phazes it once it has boosted."
    )


def threat_name(row: ThreatRow) -> str:
    """Such as "+1 Salamence", or after Agility "+2 Spe Metagross"."""
    if power := max(row.boosts.get("atk", 0), row.boosts.get("spa", 0)):
        return f"{power:+} {row.foe}"
    return f"{row.boosts['spe']:+} Spe {row.foe}" if "spe" in row.boosts else row.foe


def _set_text(row: ThreatRow) -> str:
    moves = ", ".join(move.replace("Hidden Power", "HP") for move in row.moves)
    return f"{row.item or 'No item'}: {moves}"


def _use(usage: float) -> str:
    return whole_percent(usage) if usage >= 0.01 else "<1%"


def _blow(blow: BlowRow | None) -> str:
    if not blow:
        return "no damage"
    shares = dict.fromkeys(share_text(amount, blow.hp) for amount in (blow.low, blow.high))
    return f"{blow.move} {'-'.join(shares)}%"


def _one_a_species(rows: Iterable[ThreatRow]) -> list[ThreatRow]:
    firsts: dict[str, ThreatRow] = {}
    for row in rows:
        firsts.setdefault(row.foe, row)
    return [*firsts.values()]


def _species(rows: Iterable[ThreatRow]) -> str:
    """Only some of a species' sets may be meant, so each comes with the use of those."""
    usages: dict[str, float] = {}
    for row in rows:
        usages[threat_name(row)] = usages.get(threat_name(row), 0) + row.usage
    names = sorted(usages, key=lambda name: -usages[name])
    said = [f"{name} ({_use(usages[name])})" for name in names[:_MOST_NAMED]]
    rest = [f"{len(names) - _MOST_NAMED} more"] if names[_MOST_NAMED:] else []
    return listed([*said, *rest]) if said else "none"


def _trapping(row: ThreatRow) -> str:
    victims = [f"{each.member} ({_blow(each.taken)})" for each in row.members if each.is_picked_off]
    return f"{row.foe} picks off {listed(victims)}"


# In a summary.


def _heading(row: ThreatRow) -> Words:
    count = counted(len(row.answers), "answer") if row.answers else "no answer"
    return f"{threat_name(row)}, on {_use(row.usage)} of Teams: {count}"


def _in_words(row: ThreatRow) -> Parts:
    members = row.members
    answers = [_how(each) for each in members if each.answers or each.outcome == "trades"]
    entries = [f"{each.member} (takes {_blow(each.taken)})" for each in members if each.switches_in]
    revenges = [f"{each.member} ({_revenge(each)})" for each in members if each.revenges]
    return [
        _set_text(row),
        Facts(
            [
                ("One on one", "; ".join(answers) or "nobody wins"),
                ("Switches in", ", ".join(entries) or "nobody"),
                ("Revenges", ", ".join(revenges) or "nobody"),
            ]
        ),
    ]


def _how(row: AnswerRow) -> str:
    moves = f" with {listed(row.moves[:2])}" if row.moves else ""
    risk = ", unless the foe explodes" if row.explosion and row.answers else ""
    verb = row.outcome if row.outcome in ("wins", "trades") else f"{row.outcome} it"
    return f"{row.member} {verb}{moves}{risk}"


def _revenge(row: AnswerRow) -> str:
    return f"traps it, {_blow(row.dealt)}" if row.traps else _blow(row.revenge)


# On a page.


def _grids(record: ThreatsRecord) -> Iterator[Parts]:
    places = [*enumerate(record.threats[:_MOST_DRAWN], start=1)]
    grave = [(place, row) for place, row in places if len(row.answers) <= 1 or row.picks_off]
    rest = [(place, row) for place, row in places if len(row.answers) > 1 and not row.picks_off]
    if grave:
        yield Section("One answer or none, and trappers", [aside(_KEY), _grid(record, grave)])
    if rest:
        grid = Details(counted(len(rest), "threat"), _grid(record, rest), is_open=not grave)
        yield Section("Two answers or more", [None if grave else aside(_KEY), grid])


def _grid(record: ThreatsRecord, rows: Sequence[tuple[int, ThreatRow]]) -> Table:
    names = [each.member for each in record.members]
    cells: list[list[Words]] = [
        [
            [Link(threat_name(row), f"threat-{place}"), Small(_set_text(row))],
            _use(row.usage),
            *map(_cell, row.members),
        ]
        for place, row in rows
    ]
    return Table(["Threat", "Teams", *names], cells, words=names, is_grid=True, most=_MOST_DRAWN)


def _cell(row: AnswerRow) -> Words:
    jobs = [("switches in", row.switches_in), ("revenges", row.revenges), ("traps", row.traps)]
    return [_verdict(row), *(Small(job) for job, does in jobs if does)]


def _verdict(row: AnswerRow) -> Words:
    if row.is_picked_off:
        return Badge("picked off", "down")
    if row.answers:
        return Badge(row.outcome + ("*" if row.explosion else ""), "up")
    return Small("loses") if row.outcome == "loses" else Badge(row.outcome, "level")


def _folds(rows: Sequence[ThreatRow]) -> Iterator[Parts]:
    columns = ["Member", "One on one", "It plays", "The foe plays", "It takes", "It deals"]
    for place, row in enumerate(rows, start=1):
        others = counted(row.sets - 1, "rarer set")
        yield Fold(
            [threat_name(row), Small(_set_text(row))],
            [
                Table(columns, map(_damage_cells, row.members), words=columns),
                aside(f"Its use counts {others} with the same answers.") if row.sets > 1 else None,
                Paste(row.paste, f"Its set, at {row.speed} Speed"),
            ],
            anchor=f"threat-{place}",
            beside=Strong(_use(row.usage)),
        )


def _damage_cells(row: AnswerRow) -> list[Words]:
    revenge = row.revenge if row.revenges else None
    return [
        row.member,
        [row.outcome, Small(f"{row.times} of {row.played}")],
        ", ".join(row.moves),
        ", ".join(row.foes_moves),
        [_blow(row.taken), [Break(), Small(_blow(row.explosion))] if row.explosion else None],
        [
            _blow(row.dealt),
            [Break(), Small(f"first: {_blow(revenge)}")]
            if revenge not in (None, row.dealt)
            else "",
        ],
    ]


def _speeds(record: ThreatsRecord) -> Parts:
    tiers = record.speed_tiers
    members = sorted(record.members, key=lambda each: -each.speed)
    columns = ["Member", "Speed", "Outspeeds", "The next common Speeds"]
    rows = [
        [each.member, str(each.speed), whole_percent(each.outspeeds), _just_above(each, tiers)]
        for each in members
    ]
    ladder = [_rung(speed, [*same]) for speed, same in groupby(tiers, lambda tier: tier.speed)]
    headings = ["Speed", "Yours", "Theirs"]
    return [
        Table(columns, rows, words=columns[-1:]),
        on_page(Details("Speed tiers", Table(headings, ladder, words=headings), is_open=True)),
    ]


def _just_above(member: MemberRow, tiers: Sequence[SpeedTierRow]) -> str:
    """Those that tie with it, or are a little faster."""
    above = [each for each in tiers if each.usage is not None and each.speed >= member.speed]
    nearest = sorted(above, key=lambda each: each.speed)[:_NEAREST]
    return ", ".join(f"{_tier_name(each)} {each.speed}" for each in nearest)


def _rung(speed: int, tiers: Sequence[SpeedTierRow]) -> list[Words]:
    ours = ", ".join(_tier_name(each) for each in tiers if each.usage is None)
    theirs: Words = [[_tier_name(each), Small(_use(each.usage))] for each in tiers if each.usage]
    return [str(speed), Strong(ours), theirs]


def _tier_name(tier: SpeedTierRow) -> str:
    return f"+{tier.stage} {tier.species}" if tier.stage else tier.species


_KEY = (
    "Each cell says how that member fares one on one, and blue is an answer. A star means that the "
    "foe can KO it by exploding. Click a threat for the damage."
)
_METHOD: Parts = [
    "The foe is out, and the member comes in with both at full health, so only the member's "
    "Intimidate counts. A boosted foe has had one turn to set up. There are no Spikes.",
    f"One on one is played out on the engine, up to {MOST_DUELS} times. Each side knows the "
    "other's set, and the member plays in the way that does best against the foe's best reply. An "
    f"outcome is one that comes in {USUALLY:.0%} of the duels or more. A member walls a foe if "
    f"both still stand after {MOST_TURNS} turns, or if it lasts {LONG_ENOUGH} against a foe that "
    "only attacks and heals. That is no answer to a foe with Spikes. The foe never explodes, "
    "and neither side counts on a status that the other can switch out of with Natural Cure.",
    "A member switches in if the foe's hardest attack takes at most a third of its HP, or takes "
    "under half and it is still an answer. It revenges a foe that has two thirds of its HP if it "
    "KOs before that can move, or traps it and wins. It is picked off if it is trapped, and does "
    "not hold out from two thirds of its HP.",
]
