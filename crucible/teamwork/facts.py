"""The facts that explain a Team, beyond those that all Claims share, and short words for a hit."""

from collections.abc import Collection, Mapping, Sequence

from crucible.calculator.damage import RETALIATIONS, name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built, hits
from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import Hit, Played, hardest_hit, has, hit, paste_of, played
from crucible.counters import Matchup, Outcome
from crucible.dex.conditions import Weather
from crucible.dex.moves import Move
from crucible.dex.stats import STAT_IDS
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.evaluation.evidence import EvidenceRow
from crucible.results.records import Count
from crucible.sets.edits import move_names
from crucible.sets.matchups import boosting_move
from crucible.util.text import listed

BEAT_UP, PURSUIT, RAPID_SPIN = "Beat Up", "Pursuit", "Rapid Spin"
HALF_HEALS = ("Recover", "Soft-Boiled", "Milk Drink", "Slack Off")  # In any weather.
THEFTS = ("Thief", "Covet")  # They work only with no item.
MOST_NAMED = 3  # Pokémon, in one sentence.
STAT_NAMES = dict(
    zip(STAT_IDS, ("HP", "Attack", "Defence", "Sp. Attack", "Sp. Defence", "Speed"), strict=True)
)

_PHAZING = ("Roar", "Whirlwind", "Perish Song")
_MOST_MOVES = 2  # That a duel is said to be won with.

Clause = tuple[str, list[Fact | None]]
"""Words, with the facts that they rest on."""


class BestHit(Hit):
    """The hardest of the attacks that can be used turn after turn, and need no teammates."""

    aside: list[str]  # Others that would do more, such as Explosion.


class Trait(Fact):
    """Something about one set, such as its "level", "evs:atk", "stat:spe" or "hurt_by:sand"."""

    paste: str
    trait: str
    value: bool | int | str


class Tallied(Fact):
    """A sum over the result's own evidence: of the rows of a table that match `where`."""

    table: str
    column: str
    where: dict[str, list[str]]
    count: Count
    total: Count  # Of all its rows.

    @property
    def share(self) -> float:
        return self.count / max(self.total, 1)


def claim_of(kind: str, sentences: Sequence[Clause], **about: str) -> Claim | None:
    held = (fact for _, own in sentences for fact in own)
    return claim(kind, " ".join(text for text, _ in sentences), *held, **about)


def facing(user: PokemonSet, target: PokemonSet) -> Encounter:
    return Encounter(Fighter(user), Fighter(target))


def best_hit(user: PokemonSet, target: PokemonSet) -> BestHit | None:
    """None if it has no such attack."""
    among = [each.move for each in hits(user, target) if each.name != BEAT_UP]
    fact = hardest_hit(facing(user, target), among=among)
    if fact is None:
        return None
    gang = (user,) * (TEAM_SIZE - 1) if BEAT_UP in user.moves else ()
    encounter = Encounter(Fighter(user, teammates=gang), Fighter(target))
    attacks = (move for move in encounter.attacks if move.name not in RETALIATIONS)
    aside = [name_of(move) for move in attacks if encounter.damage(move).high > fact.high]
    return BestHit(**dict(fact), aside=aside)


def hit_with(user: PokemonSet, name: str, target: PokemonSet) -> Hit | None:
    """None if it lacks that attack. Pursuit catches its target switching out."""
    move = move_called(user, name)
    fleeing = Fighter(target, is_switching=name == PURSUIT)
    return hit(Encounter(Fighter(user), fleeing), move) if move and move.is_attack else None


def move_called(member: PokemonSet, name: str) -> Move | None:
    return next((move for move in built(member).moves if name_of(move) == name), None)


def share_of(fact: Hit | None) -> float:
    """Of the target's HP, on the highest roll."""
    return fact.high / fact.max_hp if fact else 0.0


def figure(fact: Hit) -> str:
    """Such as "Meteor Mash 31-37%"."""
    return f"{fact.move} {fact.span}"


def ceiling(fact: Hit) -> str:
    """For a sentence which says that it does no more: "Meteor Mash 31-37%, Explosion aside"."""
    return f"{figure(fact)}{aside(fact)}"


def aside(fact: Hit) -> str:
    others = fact.aside if isinstance(fact, BestHit) else []
    return f", {' and '.join(others)} aside" if others else ""


def attacker_name(member: PokemonSet) -> str:
    """With the one item that makes it another attacker."""
    return f"Choice Band {member.species}" if member.item == "Choice Band" else member.species


def set_name(member: PokemonSet) -> str:
    """Such as "Dragon Dance Tyranitar"."""
    boost = boosting_move(member)
    return f"{boost} {member.species}" if boost else attacker_name(member)


def spelt_out(opening: str, member: PokemonSet) -> Claim | None:
    """Such as "That set is Snorlax (Leftovers, Body Slam / Curse / Rest / Shadow Ball)"."""
    held = (has(member, name) for name in (member.item, *member.moves) if name)
    return claim("set", f"{opening} {set_text(member)}.", *held)


def set_text(member: PokemonSet) -> str:
    parts = filter(None, [member.item, " / ".join(move_names(member))])
    return f"{member.species} ({', '.join(parts)})"


def cannot_hit(user: PokemonSet, target: PokemonSet) -> bool:
    """None of its attacks, of any kind, does anything."""
    encounter = facing(user, target)
    return not any(encounter.damage(move).high for move in encounter.attacks)


def how_it_stops(taken: Hit, pair: Matchup) -> str:
    """Such as "takes 31-37% from Earthquake, and wins with Surf"."""
    return f"takes {toll(taken, pair)}, and {deed_in(pair)}"


def toll(taken: Hit, pair: Matchup) -> str:
    """It says so if the foe hits harder than this in the duel."""
    move = move_called(pair.foe, taken.move)
    is_raised = move and taken.high and ("spa" if move.special else "atk") in dict(pair.boosts)
    amount = taken.span if taken.high else "nothing"
    return f"{amount} from {'unboosted ' if is_raised else ''}{taken.move}{aside(taken)}"


def deed_in(pair: Matchup) -> str:
    """What a member that stops the foe does, such as "wins with Surf"."""
    if pair.duel.outcome is Outcome.PHAZES:
        move = phazing_move(pair)
        return f"forces it out with {move}" if move else "forces it out"
    if pair.duel.outcome is Outcome.WINS:
        return f"wins with {listed(winning_moves(pair))}"
    if cannot_hit(pair.member, pair.foe) and {*RETALIATIONS}.isdisjoint(pair.member.moves):
        return "walls it, but cannot hit it"
    return "walls it"


def winning_moves(pair: Matchup) -> list[str]:
    """Those that the member used most. Spikes only fill its spare turns."""
    used = [*pair.duel.moves]
    return [move for move in used if move != "Spikes"][:_MOST_MOVES] or used


def phazing_move(pair: Matchup) -> str | None:
    return next((move for move in pair.duel.moves if move in _PHAZING), None)


def trait(member: PokemonSet, name: str, value: bool | int | str) -> Trait:
    text = f"{member.species}, {name.replace(':', ' ').replace('_', ' ')}: {value}"
    return Trait(kind="trait", text=text, paste=paste_of(member), trait=name, value=value)


def members_of(team: Team) -> Trait:
    count = len(team.members)
    text = f"the Team has {count} members"
    return Trait(kind="trait", text=text, paste=team.paste, trait="members", value=count)


def hurt_by(member: PokemonSet, source: str, is_hurt: bool = True) -> Trait | None:
    """By "spikes" or "sand". With `is_hurt` false, that it is not."""
    pokemon = built(member).pokemon
    found = pokemon.is_grounded() if source == "spikes" else pokemon.is_hurt_by(Weather.SAND)
    return trait(member, f"hurt_by:{source}", found) if found == is_hurt else None


def rarity(species: str, name: str) -> Played:
    """How often people play a move, item or ability on a species, which may be never."""
    text = f"no {species} in our library has {name}"
    return played(species, name) or Played(
        kind="played", text=text, species=species, name=name, share=0
    )


def tallied(
    evidence: EvidenceRow, table: str, column: str, where: Mapping[str, Collection[str]]
) -> Tallied:
    columns = getattr(evidence, table)
    amounts: list[int] = getattr(columns, column)
    count = sum(
        amount
        for row, amount in enumerate(amounts)
        if all(getattr(columns, key)[row] in wanted for key, wanted in where.items())
    )
    return Tallied(
        kind="tallied",
        text=f"{count:,} of {sum(amounts):,}",
        table=table,
        column=column,
        where={key: [*wanted] for key, wanted in where.items()},
        count=count,
        total=sum(amounts),
    )
