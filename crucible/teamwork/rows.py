"""What each member is for, as a critique or a design stores and shows it."""

from collections.abc import Sequence

from pydantic import Field

from crucible.claims.claim import Claim
from crucible.results.outline import Item, Small, Table, Words, on_page
from crucible.results.records import Count, Gain, Interval, Row
from crucible.results.words import points, with_interval
from crucible.stats.sequential import Difference
from crucible.teamwork.roles import Role
from crucible.teamwork.uses import kind_name, uses_of


class PartRow(Interval, of="difference"):
    """A change in Strength, with a plain 95% interval."""

    difference: Gain
    battles: Count


class RoleRow(Row):
    pokemon: str
    jobs: list[str]
    only_answer_to: list[str]
    description: str
    without: PartRow | None = None  # What leaving it out does to the Team's Strength.
    reasons: list[Claim] = Field(default_factory=list)  # The sentences of its description.


def role_rows(roles: Sequence[Role]) -> list[RoleRow]:
    return [role_row(role, uses_of(role, roles)) for role in roles]


def role_row(role: Role, reasons: list[Claim]) -> RoleRow:
    is_told = role.is_win_condition or any(job.key for job in role.jobs)
    opening = [] if is_told else [f"{kind_name(role.member)}."]
    return RoleRow(
        pokemon=role.member.species,
        jobs=role.job_names,
        only_answer_to=[foe.species for foe in role.only_answer_to],
        description=" ".join([*opening, *(each.text for each in reasons)]),
        reasons=reasons,
    )


def part_row(found: Difference) -> PartRow:
    return PartRow(
        difference=found.mean, ci_low=found.low, ci_high=found.high, battles=found.battles
    )


def role_items(roles: Sequence[RoleRow]) -> list[Item]:
    """For a terminal, where sentences do not fit in a table."""
    return [Item(_heading(row), row.description) for row in roles]


def _heading(row: RoleRow) -> str:
    if row.without is None:
        return row.pokemon
    return f"{row.pokemon}: {with_interval(row.without.estimate, points)} points without it"


def roles_table(roles: Sequence[RoleRow]) -> Table | None:
    is_measured = any(row.without for row in roles)
    rows: list[list[Words]] = []
    for row in roles:
        member = [row.pokemon, on_page(Small("lead")) if row is roles[0] else ""]
        without = with_interval(row.without.estimate, points) if row.without else ""
        rows.append(
            [member, without, row.description] if is_measured else [member, row.description]
        )
    columns = ["Member", "Points without it", "Its part"] if is_measured else ["Member", "Its part"]
    return Table(columns, rows, words=["Its part"], ends_in_prose=True) if rows else None
