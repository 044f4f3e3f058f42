"""One Claim in its plan, with what the plan's tables say of the same Pokémon."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from crucible.dex.team import PokemonSet
from crucible.teams import read
from scripts.validate.claims.checks import Json
from scripts.validate.claims.facts import damage_range, span_of
from scripts.validate.claims.scenes import member_of

EXPECTED = 0.5  # The chance of a move, from which a plan must allow for it.
_LOPSIDED = 0.8  # Of the duels.
HOLDS = ("wins", "walls", "phazes")
BLASTS = ("Explosion", "Self-Destruct")
ENTRIES = ("switch in", "risky switch", "pivot", "check")


@dataclass(frozen=True)
class Said:
    """One Claim, in its plan."""

    claim: Json
    plan: Json
    ours: dict[str, PokemonSet]

    @property
    def text(self) -> str:
        return str(self.claim["text"])

    @property
    def member(self) -> str:
        return str(self.claim["about"].get("member", ""))

    @cached_property
    def foes(self) -> dict[str, Json]:
        return {row["species"]: row for row in self.plan["foes"]}

    @property
    def foe(self) -> Json:
        return self.foes[self.claim["about"]["foe"]]

    def facts(self, *kinds: str) -> list[Json]:
        return [fact for fact in self.claim["facts"] if fact["kind"] in kinds]

    def is_ours(self, standing: Json) -> bool:
        return any(is_like(member_of(standing["paste"]), each) for each in self.ours.values())

    def others(self, *kinds: str) -> list[Json]:
        """The plan's Claims of those kinds about the same foe."""
        same = (c for c in self.plan["claims"] if c["about"].get("foe") == self.foe["species"])
        return [each for each in same if each["kind"] in kinds]

    def taken(self, member: str, foe: str) -> list[Json]:
        """The damage table's rows for the attacks that the foe is expected to have."""
        names, pair = expected_names(self.foes[foe]), (member, foe, False)
        own = (r for r in self.plan["damage"] if (r["member"], r["foe"], r["is_yours"]) == pair)
        return [row for row in own if row["move"] in names]


Rule = Callable[[Said], Iterator[str]]
"""It yields the faults in a Claim of one kind."""


def our_paste(plan: Json, result: Json) -> str:
    return str(next(row["paste"] for row in result["teams"] if row["team"] == plan["team"]))


@cache
def by_species(paste: str) -> dict[str, PokemonSet]:
    return {member.species: member for member in read(paste).teams[0].members}


def is_softened(hit: Json) -> bool:
    if not hit["attacker"]["is_intimidated"]:
        return False
    calm = hit | {"attacker": hit["attacker"] | {"is_intimidated": False}}
    return bool(damage_range(calm, hit["move"])[1] > damage_range(hit, hit["move"])[1])


def is_like(member: PokemonSet, own: PokemonSet) -> bool:
    """But for an ability that it has Traced."""
    return own in (member, replace(member, ability="Trace"))


def is_steady(duel: Json) -> bool:
    return bool(duel["times"] >= _LOPSIDED * duel["played"])


def species_of(standing: Json) -> str:
    return member_of(standing["paste"]).species


def expected_moves(foe: Json) -> list[Json]:
    return [row for row in foe["moves"] if row["chance"] >= EXPECTED]


def expected_names(foe: Json) -> list[str]:
    return [row["move"] for row in expected_moves(foe)]


def mean_of(hit: Json) -> float:
    return float((hit["low"] + hit["high"]) / 2 / hit["max_hp"])


def amount_of(hit: Json) -> str:
    low, high = span_of(hit).split("-")
    return "nothing" if not hit["high"] else high if f"{low}%" == high else span_of(hit)
