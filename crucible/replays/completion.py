"""The likeliest whole Team, given what a log shows of it. The Belief does the inferring."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet
from crucible.dex.view import Seen, sighted
from crucible.engine.build import build_of, own_version
from crucible.pilots.belief import Belief, Sketch
from crucible.pilots.net.unseen import unseen_beside
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.replays.spreads import Target, nearest_spread
from crucible.teams.edits import with_fitting_ivs

Members = Sequence[PokemonSet]

_USUAL_POWERS = ("Grass", "Ice", "Fire", "Flying", "Bug", "Rock", "Ground", "Ghost", "Fighting")


@dataclass(frozen=True)
class Inference:
    """A whole set, with how likely its item and each of its moves is."""

    member: PokemonSet
    chances: dict[str, float]
    target: Target

    @property
    def fitted(self) -> "Inference":
        """With a spread that gives the damage and the order of moves that were seen."""
        return replace(self, member=nearest_spread(self.member, self.target))


@dataclass(frozen=True)
class Completion:
    inferred: list[Inference]  # Of those that appeared, in that order.
    unseen: list[PokemonSet]

    @property
    def members(self) -> list[PokemonSet]:
        return [*(each.member for each in self.inferred), *self.unseen]


def completions(
    shown: Sequence[ShownTeam], side: int, given: Members | None
) -> tuple[Completion, Completion]:
    """By side. `given` is the true Team of `side`, if that is known.

    Damage tells of two Pokémon at once. So both Teams first get the usual sets that fit best, then
    the foe's spreads are fitted to those, and last the spreads of `side` to the foe's.
    """
    side = side if given else 0
    ours, theirs = shown[side], shown[1 - side]
    usual = [each.member for each in _infer(theirs, ())]
    own = given or [each.member for each in _infer(ours, usual)]
    foes = _complete(theirs, own)
    both = {1 - side: foes, side: _complete(ours, foes.members)}
    return both[0], both[1]


def as_own(member: PokemonSet) -> Seen:
    """As its player knows it, before the battle."""
    build = build_of(member)
    seen = Seen(build.pokemon.species, member.level, build.stats)
    seen.item, seen.ability, seen.moves = build.pokemon.item, build.pokemon.ability, build.listed
    return seen


def _complete(team: ShownTeam, foes: Members) -> Completion:
    species, unseen = [each.seen.species for each in team.members], []
    while len(species) < team.size:
        partners = unseen_beside(species)
        species.append(partners.species[partners.odds.index(max(partners.odds))])
        unseen.append(_inference(ShownSet(sighted(species[-1], 100), 0, None), []).member)
    return Completion([each.fitted for each in _infer(team, foes)], unseen)


def _infer(team: ShownTeam, foes: Members) -> list[Inference]:
    seen = [*map(as_own, foes)]
    return [_inference(member, seen) for member in team.members]


def _inference(shown: ShownSet, foes: list[Seen]) -> Inference:
    belief = Belief(_as_it_came(shown), foes)
    if foes:
        belief.update(shown.deeds)
    sketches = belief.chances()
    fitting = [pair for pair in sketches if _has_a_possible_power(pair[0], shown)] or sketches
    chances, whole = defaultdict[str, float](float), sum(chance for _, chance in fitting)
    for sketch, chance in fitting:
        for build in map(sketch.build, range(sketch.count_ways())):
            for name in (build.pokemon.item.value, *map(_name, build.moves)):
                chances[name] += chance / whole / int(sketch.count_ways())

    best = max(fitting, key=lambda pair: pair[1])[0]
    build = max(
        map(best.build, range(best.count_ways())),
        key=lambda build: sum(chances[_name(move)] for move in build.moves),
    )
    moves = [*map(_name, build.moves)]
    if not _has_a_possible_power(best, shown):
        kind = min(shown.hidden_powers, key=lambda name: (*_USUAL_POWERS, name).index(name))
        moves = [f"Hidden Power {kind}" if "Hidden Power" in name else name for name in moves]
    member = replace(
        best.usual.member,
        species=shown.species,
        level=shown.seen.level,
        item=build.pokemon.item.value,
        ability=build.pokemon.ability.value,
        moves=tuple(moves),
        happiness=0 if "Frustration" in moves else 255,
    )
    target = Target(build.stats, shown.max_hp, best.fitting.speed_range())
    return Inference(with_fitting_ivs(member), dict(chances), target)


def _as_it_came(shown: ShownSet) -> Seen:
    seen = sighted(species_named(shown.species), shown.seen.level)
    seen.moves = tuple(shown.moves)[:4]
    seen.changed_moves, seen.goes_hungry = bool(shown.changed_moves), shown.seen.goes_hungry
    seen.item = Item(shown.item.name) if shown.item else Item.UNKNOWN
    seen.ability = Ability(shown.ability.name) if shown.ability else Ability.UNKNOWN
    return seen


def _has_a_possible_power(sketch: Sketch, shown: ShownSet) -> bool:
    power = own_version(sketch.build(0).moves, HIDDEN_POWER)
    return HIDDEN_POWER not in shown.moves or power.type.name in shown.hidden_powers


def _name(move: Move) -> str:
    """As a paste has it."""
    return f"{move.name} {move.type.name}" if move.plain is HIDDEN_POWER else move.name
