"""A Claim of a critique or a design, read together with the Teams that it is about."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from crucible.dex.team import PokemonSet
from crucible.sets.edits import move_names
from crucible.teams import read
from scripts.validate.claims.checks import Json
from scripts.validate.claims.facts import damage_range
from scripts.validate.claims.scenes import member_of, move_in

_HOLDS = ("wins", "walls", "phazes")
_RELIABLY = 0.8  # Of its duels.


class Blow(NamedTuple):
    user: PokemonSet
    target: PokemonSet
    move: str
    span: str
    most: float  # Of the target's HP.
    fact: Json

    @property
    def species(self) -> tuple[str, str]:
        return self.user.species, self.target.species

    @property
    def least(self) -> float:
        return float(self.fact["low"] / self.fact["max_hp"])

    @property
    def is_hardest(self) -> bool:
        return bool(self.fact["kind"] == "hardest_hit")


class Duel(NamedTuple):
    member: PokemonSet
    foe: PokemonSet
    stops: bool
    fact: Json

    @property
    def tally(self) -> str:
        return f"{self.fact['times']} of {self.fact['played']} duels"

    @property
    def is_reliable(self) -> bool:
        return bool(self.fact["times"] >= _RELIABLY * self.fact["played"])

    @property
    def can_hit(self) -> bool:
        """Whether any of the member's attacks does damage to the foe."""
        reply = self.fact | {"attacker": self.fact["defender"], "defender": self.fact["attacker"]}
        attacks = (name for name in move_names(self.member) if move_in(reply, name).is_attack)
        return any(damage_range(reply, name)[1] for name in attacks)


@dataclass(frozen=True)
class Said:
    claim: Json
    result: Json
    team: tuple[PokemonSet, ...]
    fix: Json | None = None
    weakness: Json | None = None

    @property
    def kind(self) -> str:
        return str(self.claim["kind"])

    @property
    def text(self) -> str:
        return str(self.claim["text"])

    @property
    def facts(self) -> list[Json]:
        return [*self.claim["facts"]]

    @property
    def fixed(self) -> tuple[PokemonSet, ...]:
        return members_in(self.fix["paste"]) if self.fix else ()

    @property
    def foes(self) -> list[PokemonSet]:
        rows = (*self.result["opponents"], *self.result["held_out"])
        return [member for row in rows for member in members_in(row["paste"])]

    @property
    def better(self) -> tuple[PokemonSet, ...]:
        """The Team that a fix's reason, or its loss, says is ahead."""
        is_a_loss = self.fix is not None and any(each is self.claim for each in self.fix["losses"])
        return self.team if is_a_loss else self.fixed

    @property
    def worse(self) -> tuple[PokemonSet, ...]:
        return self.fixed if self.better is self.team else self.team

    @cached_property
    def hits(self) -> list[Blow]:
        return [_blow(fact) for fact in self.of("hit", "hardest_hit", "knockout")]

    @cached_property
    def duels(self) -> list[Duel]:
        return [_duel(fact) for fact in self.of("duel")]

    def of(self, *kinds: str) -> list[Json]:
        return [fact for fact in self.facts if fact["kind"] in kinds]

    def holders(self, kind: str, name: str) -> list[PokemonSet]:
        """The sets of the facts that one "has" or "lacks" a move, item or ability."""
        return [member_of(fact["paste"]) for fact in self.of(kind) if fact["name"] == name]

    def with_trait(self, name: str, value: object) -> list[PokemonSet]:
        traits = (
            fact for fact in self.of("trait") if (fact["trait"], fact["value"]) == (name, value)
        )
        return [member_of(fact["paste"]) for fact in traits]


def said_in(result: Json, claim: Json) -> Said:
    def holds(claims: list[Json]) -> bool:
        return any(each is claim for each in claims)

    if result["kind"] == "design":
        [row] = (row for row in result["teams"] if any(holds(of["reasons"]) for of in row["roles"]))
        return Said(claim, result, members_in(row["paste"]))
    [paste] = (row["paste"] for row in result["teams"] if row["team"] == result["team"])
    fix = next((row for row in result["fixes"] if holds(row["reasons"] + row["losses"])), None)
    weakness = next((row for row in result["weaknesses"] if holds(row["reasons"])), None)
    return Said(claim, result, members_in(paste), fix, weakness)


@cache
def members_in(paste: str) -> tuple[PokemonSet, ...]:
    return read(paste).teams[0].members


def sides_of(fact: Json) -> tuple[PokemonSet, PokemonSet]:
    return member_of(fact["attacker"]["paste"]), member_of(fact["defender"]["paste"])


def _blow(fact: Json) -> Blow:
    low, high = (100 * fact[end] // fact["max_hp"] for end in ("low", "high"))
    span = f"{high}%" if low == high else f"{low}-{high}%"
    return Blow(*sides_of(fact), fact["move"], span, fact["high"] / fact["max_hp"], fact)


def _duel(fact: Json) -> Duel:
    """To wall a foe that lays Spikes meanwhile is not to stop it."""
    foe, member = sides_of(fact)
    is_idle = fact["outcome"] == "walls" and "Spikes" in foe.moves
    return Duel(member, foe, fact["outcome"] in _HOLDS and not is_idle, fact)
