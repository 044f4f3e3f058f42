"""What each member is for, as a critique or a design stores and shows it."""

from collections.abc import Sequence

from crucible.results.outline import Small, Table, Words, on_page
from crucible.results.records import Count, Gain, Interval, Row
from crucible.results.words import points, with_interval
from crucible.sets.roles import Role, description
from crucible.stats.sequential import Difference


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


def role_row(role: Role) -> RoleRow:
    return RoleRow(
        pokemon=role.member.species,
        jobs=role.job_names,
        only_answer_to=[*role.only_answer_to],
        description=description(role),
    )


def part_row(found: Difference) -> PartRow:
    return PartRow(
        difference=found.mean, ci_low=found.low, ci_high=found.high, battles=found.battles
    )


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
    return Table(columns, rows, words=["Its part"]) if rows else None
