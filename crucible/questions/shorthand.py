"""A set as players type it: "+1 252+ Atk Salamence Rock Slide", or just "Swampert".

What the words leave out comes from the commonest set that agrees with them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from crucible.calculator.fresh import built
from crucible.dex.facts import FACTS
from crucible.dex.hidden_power import hidden_power_type
from crucible.dex.species import species_named
from crucible.dex.stats import MAX_STAGE, STAT_IDS, Stats, lowered_by, stats_from
from crucible.dex.team import PokemonSet
from crucible.errors import InputError
from crucible.sets.library import FITTED, common_sets
from crucible.teams import spelling
from crucible.util.text import quoted

_LONGEST = 300  # Characters.
_LONGEST_NAME = 3  # Words, as in "Hidden Power Ice".
_COMMON_SPEED = 0.03  # The share of a species that must have a Speed, for a race to expect it.
_EXAMPLE = '"252+ Atk Choice Band Metagross", Swampert or team.txt:Swampert'

_STAT = "|".join(STAT_IDS)
_STAGE = re.compile(rf"(?<!\S)([+-][0-9]+)(?: ({_STAT}))?(?!\S)", re.IGNORECASE)
_EVS = re.compile(rf"\b([0-9]+)([+-]?) ?({_STAT})\b", re.IGNORECASE)
_LEVEL = re.compile(r"\b(?:lvl?|level)\.? ?([0-9]+)\b", re.IGNORECASE)
_NAMES: dict[str, Mapping[str, str]] = {
    "species": {key: name for key, name in spelling.SPOKEN_SPECIES.items() if key != "lax"},
    "item": spelling.ITEMS | {"cb": "Choice Band", "band": "Choice Band", "lefties": "Leftovers"},
    "ability": spelling.ABILITIES,
    "nature": spelling.NATURES,
    "move": spelling.MOVES | {"dd": "Dragon Dance", "cm": "Calm Mind", "sd": "Swords Dance"},
}
# The stats that each move raises by as much as the number in "+1 Salamence".
_SET_UPS = {
    "Dragon Dance": ("atk", "spe"),
    "Calm Mind": ("spa", "spd"),
    "Swords Dance": ("atk",),
    "Belly Drum": ("atk",),
    "Bulk Up": ("atk", "def"),
    "Curse": ("atk", "def"),
    "Tail Glow": ("spa",),
}


@dataclass
class _Words:
    names: dict[str, str] = field(default_factory=dict)  # By a field of PokemonSet.
    evs: dict[str, int] = field(default_factory=dict)
    leaning: dict[str, str] = field(default_factory=dict)  # As a nature's "plus" and "minus".
    stages: dict[str, int] = field(default_factory=dict)  # Under "" if no stat was named.
    level: int = 100
    has: list[str] = field(default_factory=list)  # Moves before the species, which pick the set.
    uses: list[str] = field(default_factory=list)  # Moves after it, which replace the set's.


def read_shorthand(
    text: str, is_attacker: bool, uses: Sequence[str], *, by_speed: bool = False
) -> tuple[PokemonSet, dict[str, int], str]:
    """The set, its boosts, and where the set came from. `uses` are as if typed after it.

    With `by_speed`, what the words leave out comes from the fastest common set instead.
    """
    words = _read(text)
    words.uses = [*uses] or words.uses
    species = species_named(words.names["species"])
    sets = _fastest_first(species.name) if by_speed else common_sets(species.name)
    common, first = _first_to_fit(words, sets), "fastest common" if by_speed else "commonest"
    base = common or PokemonSet(species=species.name, moves=(), ability=species.abilities[0].value)
    moves = tuple(words.uses) or base.moves
    member = replace(base, moves=moves, level=words.level)
    member = replace(member, item=words.names.get("item", member.item))
    member = replace(member, ability=words.names.get("ability", member.ability))
    member = replace(member, nature=_nature(words, base))
    if words.evs:
        member = replace(member, evs=stats_from(words.evs, 0))
    if words.evs or words.uses:
        member = replace(member, ivs=_best_ivs(member, words))
    if common is None:
        origin = "as typed, since crucible knows no common set"
    elif common is sets[0] and member == common:
        origin = f"its {first} set"
    else:
        origin = f"as typed, with the rest from the {first} set that fits"
    return member, _boosts(words, base, is_attacker), origin


def _read(text: str) -> _Words:
    if len(text) > _LONGEST:
        raise InputError(f"{quoted(text)} is too long for a set. Write one as in {_EXAMPLE}.")
    words, rest = _Words(), " ".join(text.split())
    for stage, stat in _STAGE.findall(rest):
        if abs(int(stage)) > MAX_STAGE or stat.lower() == "hp":
            raise InputError(f"{quoted(text)}: a boost is from -6 to +6, and is not of HP.")
        words.stages[stat.lower()] = int(stage)
    rest = _STAGE.sub(" ", rest)
    for level in _LEVEL.findall(rest):
        words.level = int(level)
    rest = _LEVEL.sub(" ", rest)
    for amount, sign, stat in _EVS.findall(rest):
        stat, way = stat.lower(), {"+": "plus", "-": "minus"}.get(sign)
        if stat in words.evs:
            raise InputError(f"{quoted(text)} gives a stat's EVs twice. Keep one.")
        if way and (way in words.leaning or stat == "hp"):
            raise InputError(
                f"{quoted(text)}: no nature does that. Use one + and one -, not on HP."
            )
        words.evs[stat] = int(amount)
        if way:
            words.leaning[way] = stat
    names = [*_names_in(re.sub(r"[/,@\[\]]", " ", _EVS.sub(" ", rest)).split())]
    if "species" not in dict(names):  # Only then is "lax" a species, and not a nature.
        names = [("species", "Snorlax") if each == ("nature", "Lax") else each for each in names]
    for kind, name in names:
        if kind == "move":
            (words.uses if "species" in words.names else words.has).append(name)
        elif words.names.setdefault(kind, name) != name:
            raise InputError(f"{quoted(text)} has both {words.names[kind]} and {name}. Keep one.")
    if "species" not in words.names:
        raise InputError(f"{quoted(text)} names no species. Write a set as in {_EXAMPLE}.")
    return words


def _names_in(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each with its kind. The longest that fits is taken, so Thunder Wave is not Thunder."""
    while words:
        for count in range(min(_LONGEST_NAME, len(words)), 0, -1):
            keys = [spelling.key(word) for word in words[:count]]
            key = "".join(keys) if all(keys) else ""
            if kind := next((kind for kind, names in _NAMES.items() if key in names), None):
                yield kind, _NAMES[kind][key]
                words = words[count:]
                break
        else:
            known = {key: name for names in _NAMES.values() for key, name in names.items() if name}
            hints = {
                typed: spelling.suggestion(typed, known)
                for typed in (" ".join(words[:2]), words[0])
            }
            typed = next(filter(hints.get, hints), words[0])
            raise InputError(
                f"{quoted(typed)} is no species, move, item, ability or nature of Gen 3."
                + (hints[typed] or f" Write a set as in {_EXAMPLE}.")
            )


def _fastest_first(species: str) -> list[PokemonSet]:
    """Its sets. Those with a Speed that hardly anyone gives it come last."""
    weights: dict[int, float] = defaultdict(float)
    for each in FITTED.sets.get(species, []):
        weights[built(each.member).stats.speed] += each.weight
    least = _COMMON_SPEED * sum(weights.values())

    def rank(member: PokemonSet) -> tuple[bool, int]:
        speed = built(member).stats.speed
        return weights[speed] < least, -speed

    return sorted(common_sets(species), key=rank)


def _first_to_fit(words: _Words, sets: Sequence[PokemonSet]) -> PokemonSet | None:
    species, item = words.names["species"], words.names.get("item")
    sets = [each for each in sets if {*words.has} <= {*each.moves}]
    if words.has and not sets:
        raise InputError(
            f"No common {species} has {' and '.join(words.has)}. To give it a move, name the move "
            f'after the species: "{species} {words.has[0]}".'
        )
    is_set_up = any(stage > 0 for stage in words.stages.values())

    def fit(member: PokemonSet) -> tuple[bool, ...]:
        return (
            member.item == item,
            is_set_up and any(move in _SET_UPS for move in member.moves),
            {*words.uses} <= {*member.moves},
            member.nature == words.names.get("nature"),
            all(member.evs[STAT_IDS.index(stat)] > 4 for stat, evs in words.evs.items() if evs > 4),
        )

    if not words.evs or item is not None:
        return max(sets, key=fit, default=None)
    # A line that gives EVs would name any item that adds to its damage.
    plain = [each for each in sets if _has_a_quiet_item(each)]
    return max(plain or [replace(each, item="") for each in sets], key=fit, default=None)


def _has_a_quiet_item(member: PokemonSet) -> bool:
    return member.item.endswith(("Leftovers", "Berry", "Herb"))


def _nature(words: _Words, base: PokemonSet) -> str:
    named = words.names.get("nature")
    if named and not words.leaning.items() <= FACTS["natures"][named].items():
        raise InputError(f"{named} does not fit the + or - on those EVs. Keep one or the other.")
    if named or not words.evs:
        return named or base.nature
    if not words.leaning:
        return "Hardy"
    # The half that was not typed goes where the set has it, or else where it does least.
    usual = FACTS["natures"].get(base.nature, {}).get("plus", "")
    raised = (each for each in (usual, "spe", "def", "spd") if each and each not in words.evs)
    spare = (lowered_by(base.nature), "spa", "atk", "spe")
    plus = words.leaning.get("plus") or next(raised, "")
    lowered = (each for each in spare if each and each != plus and not words.evs.get(each))
    leaning = {"plus": plus, "minus": words.leaning.get("minus") or next(lowered, "")}
    for name, row in FACTS["natures"].items():
        if row == leaning:
            return name
    raise InputError("Those EVs do not settle the nature. Name it, as in Adamant.")


def _best_ivs(member: PokemonSet, words: _Words) -> Stats:
    """All 31, but for any that Hidden Power needs. Those spare the stats that were typed."""
    types = [move.split()[-1] for move in member.moves if move.startswith("Hidden Power ")]
    spreads = (Stats(*values) for values in product((31, 30), repeat=len(STAT_IDS)))
    return max(
        (ivs for ivs in spreads if not types or hidden_power_type(ivs) == types[0]),
        key=lambda ivs: (sum(ivs[STAT_IDS.index(stat)] for stat in words.evs), ivs.speed, sum(ivs)),
    )


def _boosts(words: _Words, base: PokemonSet, is_attacker: bool) -> dict[str, int]:
    """A bare "+1" is of the first stat with EVs, and of what the set's boosting move raises too."""
    stages = dict(words.stages)
    if not (stage := stages.pop("", 0)):
        return stages
    typed = [stat for stat in words.evs if stat != "hp"][:1]
    set_up = next((move for move in base.moves if move in _SET_UPS and stage > 0), "")
    if set_up and {*typed} <= {*_SET_UPS[set_up]}:
        slowed = {"spe": -stage} if set_up == "Curse" else {}
        return dict.fromkeys(_SET_UPS[set_up], stage) | slowed | stages
    return (
        dict.fromkeys(typed or (["atk", "spa"] if is_attacker else ["def", "spd"]), stage) | stages
    )
