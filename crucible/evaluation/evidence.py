"""Evidence: as a result file holds it, summed over a Team's battles, and as a notebook reads it."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import pandas as pd

from crucible.engine.ledger import FULL_HP, Source
from crucible.results.battles import save_replay
from crucible.results.records import Columns, Count, PositiveCount, Rate, Row
from crucible.util.files import user_path
from crucible.util.text import slug

SOURCES = [source.value for source in Source]

_MEMBER = ["team", "pokemon"]


class Members(Columns):
    pokemon: list[str]
    appearances: list[Count]
    turns: list[Count]


class Uses(Columns):
    pokemon: list[str]
    move: list[str]
    uses: list[Count]


class Dealt(Columns):
    pokemon: list[str]
    source: list[str]
    move: list[str]
    damage: list[Count]
    kos: list[Count]


class Taken(Columns):
    pokemon: list[str]
    source: list[str]
    foe: list[str]
    move: list[str]
    damage: list[Count]
    faints: list[Count]


class Victims(Columns):
    pokemon: list[str]
    foe: list[str]
    kos: list[Count]


class Foes(Columns):
    foe: list[str]
    battles: list[PositiveCount]
    win_rate: list[Rate]
    faints: list[Count]


class Leads(Columns):
    foe_lead: list[str]
    battles: list[PositiveCount]
    win_rate: list[Rate]
    ci_low: list[Rate]
    ci_high: list[Rate]
    first_kos: list[Count]
    first_faints: list[Count]


class TellingRow(Row):
    """`battle` is its row in `per_battle`, and `side` is the Team's in the log."""

    result: Literal["win", "loss"]
    opponent: str
    battle: Count
    side: Literal[1, 2]
    turns: Count
    log: str


class EvidenceRow(Row):
    team: str
    battles: PositiveCount
    spiked_turns: Count
    foe_spiked_turns: Count
    members: Members
    uses: Uses
    dealt: Dealt
    taken: Taken
    foes: Foes
    leads: Leads
    telling: list[TellingRow]
    victims: Victims = Victims.of([])  # Earlier releases' files have none.


class Evidence:
    """What happened in an Evaluation's battles, beyond who won.

    Each table has a column `team`. Counts are means over that Team's battles, and damage is in
    health bars: 1 is all of its victim's HP.
    """

    def __init__(self, rows: Sequence[EvidenceRow], battles: Callable[[], pd.DataFrame]) -> None:
        self._rows, self._battles = rows, battles

    @property
    def pokemon(self) -> pd.DataFrame:
        """A row for each Pokémon. `appearances` is the share of battles in which it came out."""
        members = self._per_battle("members", Members, "appearances", "turns")
        moves = self.moves
        unused = moves[moves["uses"] == 0].groupby(_MEMBER)["move"].agg(tuple)
        table = members.merge(_summed(self.damage, _MEMBER, "kos", "faints", "dealt", "taken"))
        keys = zip(table["team"], table["pokemon"], strict=True)
        return table.assign(unused_moves=[unused.get(key, ()) for key in keys])

    @property
    def damage(self) -> pd.DataFrame:
        """A row for each Pokémon and source: what it dealt and took, and the KOs and faints."""
        keys = [*_MEMBER, "source"]
        grid = self._table("members", Members)[_MEMBER].merge(
            pd.DataFrame({"source": SOURCES}), how="cross"
        )
        dealt, taken = _summed(self._dealt, keys, "dealt", "kos"), self._taken
        return _joined(grid, keys, dealt, _summed(taken, keys, "taken", "faints"))

    @property
    def moves(self) -> pd.DataFrame:
        """A row for each move of each Pokémon. `dealt` and `kos` are those of its own hits."""
        keys = [*_MEMBER, "move"]
        uses = self._per_battle("uses", Uses, "uses")
        return _joined(uses, keys, _summed(self._dealt, keys, "dealt", "kos"))

    @property
    def faints(self) -> pd.DataFrame:
        """What each Pokémon is hurt by and faints to, commonest first. `foe` has the credit."""
        return self._by_team(self._taken, "faints")

    @property
    def foes(self) -> pd.DataFrame:
        """A row for each opposing species, with means over the `battles` against its Teams.

        `kos` and `dealt` are its own, and `faints` is how often it fell. Most KOs first.
        """
        keys = ["team", "foe"]
        harm = _summed(self._table("taken", Taken), keys, "faints", "damage")
        harm = harm.rename(columns={"faints": "kos", "damage": "dealt"})
        table = _joined(self._table("foes", Foes), keys, harm)
        for column, unit in (("kos", 1), ("dealt", FULL_HP), ("faints", 1)):
            table[column] = table[column] / (table["battles"] * unit)
        return self._by_team(table[[*keys, "battles", "win_rate", "kos", "dealt", "faints"]], "kos")

    @property
    def victims(self) -> pd.DataFrame:
        """A row for each Pokémon and each foe that its attacks KO, commonest first."""
        return self._by_team(self._per_battle("victims", Victims, "kos"), "kos")

    @property
    def leads(self) -> pd.DataFrame:
        """A row for each opposing lead: the win rate, and how often either side KOs first."""
        table = self._table("leads", Leads)
        leads = {row.team: next(iter(row.members.pokemon), "") for row in self._rows}
        table.insert(1, "lead", table["team"].map(leads))
        for column in ("first_kos", "first_faints"):
            table[column] = table[column] / table["battles"]
        return self._by_team(table, "win_rate", ascending=True)

    @property
    def pace(self) -> pd.DataFrame:
        """A row for each Team: battle length, and the share of turns with Spikes on either side."""
        battles = self._battles()
        columns = ["team", "turns", "turns_in_wins", "turns_in_losses"]
        means = battles.groupby(["team", "score"])["turns"].mean()
        rows = []
        for row in self._rows:
            turns = sum(row.members.turns)
            lengths = [means.get((row.team, score), float("nan")) for score in (1.0, 0.0)]
            uptime = [each / max(turns, 1) for each in (row.foe_spiked_turns, row.spiked_turns)]
            rows.append([row.team, turns / row.battles, *lengths, *uptime])
        return pd.DataFrame(rows, columns=[*columns, "spikes_on_foe", "spikes_on_team"])

    @property
    def telling(self) -> pd.DataFrame:
        """A loss and a win of each Team's, with the log in Showdown's protocol."""
        rows = [{"team": row.team} | dict(each) for row in self._rows for each in row.telling]
        return pd.DataFrame(rows, columns=["team", *TellingRow.model_fields])

    def save_replays(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the telling battles as pages to step through."""
        paths = []
        for place, row in enumerate(self._rows, 1):
            for each in row.telling:
                names = (row.team, each.opponent) if each.side == 1 else (each.opponent, row.team)
                name = f"{place}-{slug(row.team)}-{each.result}.html"
                paths.append(user_path(folder) / name)
                save_replay(paths[-1], each.log, names)
        return paths

    def __repr__(self) -> str:
        return (
            "Evidence, as the tables pokemon, damage, moves, faints, foes, victims, leads, pace "
            "and telling."
        )

    def _repr_html_(self) -> str:
        from crucible.report.rendering import evidence_fragment

        return evidence_fragment(self._rows, self._battles)

    @cached_property
    def _dealt(self) -> pd.DataFrame:
        table = self._per_battle("dealt", Dealt, "damage", "kos")
        return table.assign(damage=table["damage"] / FULL_HP).rename(columns={"damage": "dealt"})

    @cached_property
    def _taken(self) -> pd.DataFrame:
        table = self._per_battle("taken", Taken, "damage", "faints")
        return table.assign(damage=table["damage"] / FULL_HP).rename(columns={"damage": "taken"})

    def _table(self, name: str, kind: type[Columns]) -> pd.DataFrame:
        """One of the stored tables, for all the Teams."""
        columns: dict[str, list[object]] = {each: [] for each in ("team", *kind.model_fields)}
        for row in self._rows:
            for column in kind.model_fields:
                values = getattr(getattr(row, name), column)
                columns[column] += values
            columns["team"] += [row.team] * len(values)
        return pd.DataFrame({name: pd.Series(values) for name, values in columns.items()})

    def _per_battle(self, name: str, kind: type[Columns], *counts: str) -> pd.DataFrame:
        table = self._table(name, kind)
        battles = table["team"].map({row.team: row.battles for row in self._rows})
        return table.assign(**{count: (table[count] / battles).astype(float) for count in counts})

    def _by_team(self, table: pd.DataFrame, column: str, ascending: bool = False) -> pd.DataFrame:
        """Teams stay in their order."""
        places = table["team"].map({row.team: place for place, row in enumerate(self._rows)})
        ordered = table.assign(place=places).sort_values(
            ["place", column], ascending=[True, ascending]
        )
        return ordered.drop(columns="place").reset_index(drop=True)


def _summed(table: pd.DataFrame, keys: list[str], *columns: str) -> pd.DataFrame:
    return table.groupby(keys, sort=False)[[*columns]].sum().reset_index()


def _joined(table: pd.DataFrame, keys: list[str], *others: pd.DataFrame) -> pd.DataFrame:
    """Every row of `table`, with 0 where another has none to match it."""
    for other in others:
        table = table.merge(other.astype(table[keys].dtypes.to_dict()), on=keys, how="left")
        figures = [column for column in other.columns if column not in keys]
        table[figures] = table[figures].astype(float).fillna(0.0)
    return table
