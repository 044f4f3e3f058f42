"""What a result says, declared once. `report` draws it as text, in a notebook and as a page.

A page has all of an Outline. Text (the terminal, and `repr`) and a notebook are summaries: they
leave out the method, the facts, and whatever is `on_page`. Anybody's text is only ever text.

Wherever Parts are taken, a string is a paragraph, lists and generators are flattened, and None,
"" and a Section with nothing in it are left out. A generator is run only if it is drawn.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from crucible.remedies import MORE_BATTLES, Remedy
from crucible.results import limits
from crucible.results.charts import Chart, Curve, HeatMap
from crucible.results.records import Record
from crucible.results.wording import worded
from crucible.results.words import sets_in

Medium = Literal["text", "notebook", "page"]


@dataclass(frozen=True)
class Only:
    """Parts or Words that are for some media alone."""

    media: Collection[Medium]
    parts: "Iterable[Parts | Words]"


def on_page(*parts: "Parts | Words") -> Only:
    return Only(["page"], parts)


def off_page(*parts: "Parts | Words") -> Only:
    return Only(["text", "notebook"], parts)


def in_html(*parts: "Parts | Words") -> Only:
    return Only(["notebook", "page"], parts)


def in_a_notebook(*parts: "Parts | Words") -> Only:
    return Only(["notebook"], parts)


# Words: what goes within a line. Those in a list are joined by spaces.


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Small:
    text: str


@dataclass(frozen=True)
class Link:
    """To an `anchor` of the page, and perhaps to a `turn` of the battle that is there."""

    text: str
    anchor: str
    turn: int | None = None


@dataclass(frozen=True)
class Badge:
    """`tone` is a verdict such as "better", or a review's grade."""

    text: str
    tone: str


@dataclass(frozen=True)
class Bar:
    """Under a cell of a table. Text has none."""

    value: float
    most: float = 1.0
    tone: Literal["up", "down", "level"] = "up"


@dataclass(frozen=True)
class Button:
    """It sends the `form` of that id, which the app has. `spans_for` makes one from a Remedy."""

    text: str
    form: str


@dataclass(frozen=True)
class Break:
    """A new line."""


Span: TypeAlias = str | Strong | Small | Link | Badge | Bar | Button | Break
Words: TypeAlias = "Span | Remedy | Only | Sequence[Words] | None"


# Blocks.


@dataclass(frozen=True)
class Text:
    words: Words
    tone: Literal["", "lede", "note", "caveat"] = ""


def lede(*words: Words) -> Text:
    return Text(words, "lede")


def aside(*words: Words) -> Text:
    """Small print, such as how to read a table. A record's `notes` are something else."""
    return Text(words, "note")


def caveat(*words: Words) -> Text:
    return Text(words, "caveat")


@dataclass(frozen=True)
class Code:
    """Lines to show just as they are."""

    text: str


@dataclass(frozen=True)
class Paste:
    """With a `base`, a page marks the sets that it lacks, and a summary shows only those."""

    text: str
    title: str = "Paste"
    base: str = ""

    def new_sets(self) -> str:
        return "\n\n".join(text for text in sets_in(self.text) if text not in sets_in(self.base))


@dataclass(frozen=True)
class Bullets:
    entries: Sequence[Words]
    _: KW_ONLY
    most: int = limits.LISTED
    few: int | None = None  # Entries in a summary.


@dataclass(frozen=True)
class Facts:
    """Labels with their values. One with no value is left out."""

    rows: Sequence[tuple[str, Words]]
    _: KW_ONLY
    has_grounds: bool = False  # Each value is a Strong answer and Small grounds, to line up.


@dataclass(frozen=True)
class Table:
    """The first column holds words, as do those named in `words`. The rest hold figures."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Words]]
    _: KW_ONLY
    words: Collection[str] = ()
    has_bars: bool = False  # Under its figures, which then line up on the left.
    is_grid: bool = False  # Its cells of words are centred, and take the colour of their Badges.
    ends_in_prose: bool = False  # On a phone, its last column goes under the others.
    chart: Chart | None = None  # If it has lines, a page or a notebook draws that instead.
    most: int = limits.ROWS
    few: int | None = None  # Rows in a summary.

    def has_figures(self, column: int) -> bool:
        return column > 0 and self.columns[column] not in self.words


class Card(NamedTuple):
    title: str
    text: str
    label: str  # Of its entries.
    entries: Sequence[str]


@dataclass(frozen=True)
class Cards:
    cards: Sequence[Card]


class Moment(NamedTuple):
    turn: int
    figure: Words
    words: Words
    sequel: Words = None


@dataclass(frozen=True)
class Moments:
    """Turns of a battle. On a page they lead to its viewer, which is at `anchor`."""

    moments: Sequence[Moment]
    anchor: str


class Tile(NamedTuple):
    label: str
    figure: str
    aside: Words = None


@dataclass(frozen=True)
class Tiles:
    """Figures in large type, for a page alone."""

    tiles: Sequence[Tile]
    _: KW_ONLY
    small: bool = False


@dataclass(frozen=True)
class Roster:
    """A Team's members, for a page alone."""

    names: Sequence[str]


@dataclass(frozen=True)
class Special:
    """A macro of `report/templates/parts`, as "FILE.MACRO", such as the viewer. Text has none."""

    macro: str
    arguments: Sequence[object]


@dataclass(frozen=True)
class Section:
    """A summary shows its title only if it is `announced`, since most explain themselves."""

    title: Words
    parts: "Parts"
    _: KW_ONLY
    anchor: str = ""
    announced: bool = False


@dataclass(frozen=True)
class Item:
    """One of several of a kind, such as a weakness. As text, it is indented under its title."""

    title: Words
    parts: "Parts"
    _: KW_ONLY
    anchor: str = ""
    verdict: str = ""  # With one, a page draws a panel in its colour.


@dataclass(frozen=True)
class Fold(Item):
    """An Item that a page folds away behind its title, with a figure `beside` that."""

    _: KW_ONLY
    beside: Words = None
    is_open: bool = False


@dataclass(frozen=True)
class Details:
    """Lesser matter, which a page or a notebook folds away."""

    title: str
    parts: "Parts"
    _: KW_ONLY
    is_open: bool = False


_PageOnly: TypeAlias = Tiles | Roster | HeatMap | Curve
_Leaf: TypeAlias = Text | Code | Paste | Bullets | Facts | Table | Chart | Cards | Moments | Special
Block: TypeAlias = Section | Item | Details | _Leaf | _PageOnly
Parts: TypeAlias = "Block | str | Only | Iterable[Parts] | None"


def first_few(count: int, parts: Sequence[Parts]) -> Parts:
    """A summary has the first `count`, and a page has them all."""
    return [parts[:count], on_page(parts[count:])]


def at_most(count: int, parts: Sequence[Parts], things: str) -> Parts:
    """The first `count`, with an aside if there were more."""
    return [parts[:count], aside(cut_text(count, len(parts), things))]


def by_reason(title: str, battles: Sequence[tuple[str, int]]) -> Parts:
    """Counts of battles that went wrong."""
    entries = Bullets([f"{count:,} x {reason}" for reason, count in battles], few=5)
    return Section(f"{title}: {sum(count for _, count in battles):,}", entries, announced=True)


def cut_text(kept: int, count: int, things: str) -> str:
    if count <= kept:
        return ""
    return f"Showing the first {kept:,} of {count:,} {things}. The result holds them all."


@dataclass(frozen=True, kw_only=True)
class Outline:
    title: str
    heading: str = ""  # A summary's first line, if that is not the title.
    answer: Parts = None  # A page has it under the title, before any Section.
    detail: Parts = None
    method: Parts = None
    facts: Mapping[str, str] = field(default_factory=dict)  # The settings, beside the method.
    left_out: str | None = "Team"  # What the record's `problems` are of. With None, none is added.
    repeats_notes: bool = False  # Whether a summary has the notes, which the run gave as it went.

    def summary(self, record: Record) -> Iterator[Parts]:
        """What text and a notebook show. It ends with what failed, or was left out."""
        yield [lede(self.heading or self.title), self.answer, self.detail]
        if self.repeats_notes:
            yield Section("Notes", record.notes)
        yield by_reason("Failed after retries, and not counted", record.failures())
        if self.left_out:
            problems = [Item(name, reasons) for name, reasons in record.problems().items()]
            yield Section(f"Left out ({len(problems):,})", problems, announced=True)


def blocks_for(medium: Medium, parts: Parts) -> list[Block]:
    """What that medium shows. The `parts` of each block are then a list of blocks too."""
    blocks: list[Block] = []
    for part in _flattened(medium, parts):
        if isinstance(part, str):
            blocks.append(Text(part))
        elif isinstance(part, Section | Item | Details):
            inside = blocks_for(medium, part.parts)
            if inside or isinstance(part, Item):
                blocks.append(replace(part, parts=inside))
        elif isinstance(part, Table) and part.chart and part.chart.lines and medium != "text":
            blocks.append(part.chart)
        elif _is_drawn(medium, part):
            blocks.append(part)
    return blocks


def spans_for(medium: Medium, words: Words) -> list[Span]:
    spans = (
        _offered(each) if isinstance(each, Remedy) else each for each in _flattened(medium, words)
    )
    return [span for span in _flattened(medium, spans) if getattr(span, "text", True)]


def _offered(remedy: Remedy) -> Words:
    button = Button("Play more battles", "more-battles") if remedy in MORE_BATTLES else None
    return worded(remedy.in_a_terminal, in_the_app=(remedy.in_the_app, button))


def _flattened(medium: Medium, parts: Any) -> Iterator[Any]:
    if isinstance(parts, Only):
        if medium in parts.media:
            yield from _flattened(medium, parts.parts)
    elif isinstance(parts, Iterable) and not isinstance(parts, str):
        for part in parts:
            yield from _flattened(medium, part)
    elif parts:
        yield parts


def _is_drawn(medium: Medium, block: Block) -> bool:
    match block:
        case Text(words):
            return bool(spans_for(medium, words))
        case Bullets(entries) | Moments(entries) | Cards(entries) | Chart(lines=entries):
            return bool(entries)
        case Tiles(tiles):
            return bool(tiles) and medium == "page"
        case Special():
            return medium != "text"
    return medium == "page" or not isinstance(block, _PageOnly)
