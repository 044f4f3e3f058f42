"""Where one set is better than another against common foes: in damage, bulk, Speed or freedom.

A fix's reason has the new set ahead, and its loss has the old one.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from crucible.calculator.fresh import built, hardest
from crucible.claims.claim import Claim, Fact
from crucible.claims.facts import Hit, duelled, outspeeds, traps
from crucible.counters import Outcome
from crucible.critic.changes import Change
from crucible.critic.team_stats import type_of
from crucible.dex.conditions import Weather
from crucible.dex.team import PokemonSet
from crucible.sets.edits import move_names
from crucible.teamwork.facts import (
    MOST_NAMED,
    aside,
    attacker_name,
    best_hit,
    cannot_hit,
    ceiling,
    facing,
    figure,
    hit_with,
    how_it_stops,
    set_name,
    share_of,
    trait,
)
from crucible.teamwork.foes import Foe
from crucible.teamwork.roles import (
    DUELLED_SETS,
    HARD,
    USUAL_KO,
    at_its_worst,
    is_prey,
    is_threat,
    stops,
)
from crucible.util.text import listed

_CLEARLY = 1.3  # Times the damage.
_SLIGHTLY = 1.03
_FELT = 0.34  # Of its target's HP: a 3HKO.
_BORNE = 1.2 * _FELT  # By a switch-in.
_SCRATCH = 0.12


@dataclass(frozen=True)
class Contrast:
    """A change, seen as a gain or as a loss."""

    change: Change
    old: PokemonSet
    is_gain: bool

    @property
    def new(self) -> PokemonSet:
        return self.change.new

    @property
    def better(self) -> PokemonSet:
        return self.new if self.is_gain else self.old

    @property
    def worse(self) -> PokemonSet:
        return self.old if self.is_gain else self.new

    @property
    def is_a_swap(self) -> bool:
        return self.old.species != self.new.species

    def figures(self, of_better: Hit | None, of_worse: Hit | None) -> str:
        """The new set's and then the old one's, as in "Seismic Toss 47%; was Ice Beam 102-120%"."""
        new, old = (of_better, of_worse) if self.is_gain else (of_worse, of_better)
        if not (new and old):
            now, then = (ceiling(fact) if fact else "no attack" for fact in (new, old))
            return f"{now}; was {then}"
        then = old.span if new.move == old.move else figure(old)
        if aside(new) == aside(old):
            return f"{figure(new)}; was {then}{aside(old)}"
        return f"{ceiling(new)}; was {then}{aside(old)}"


class Point(NamedTuple):
    """Against one foe."""

    words: str
    facts: Sequence[Fact | None]


class Verbs(NamedTuple):
    """How a sentence opens, where a member's set changes, and where it is swapped for another."""

    gain: str
    loss: str
    gain_by_a_swap: str
    loss_by_a_swap: str

    @classmethod
    def unlike(cls, now: str, no_longer: str, does: str, does_not: str) -> "Verbs":
        swapped = "Unlike {old}, {new}"
        return cls(
            f"{{new}} {now}", f"{{new}} {no_longer}", f"{swapped} {does}", f"{swapped} {does_not}"
        )

    def of(self, contrast: Contrast) -> str:
        if contrast.is_a_swap:
            return self.gain_by_a_swap if contrast.is_gain else self.loss_by_a_swap
        return self.gain if contrast.is_gain else self.loss


@dataclass(frozen=True)
class Edge:
    """One way to be better. `holds` takes the better set, the worse and the foe."""

    kind: str
    verbs: Verbs
    holds: Callable[[PokemonSet, PokemonSet, PokemonSet], bool]
    point: Callable[[Contrast, PokemonSet], Point | None]
    takes_duels: bool = False

    def sentence(self, contrast: Contrast, points: Sequence[Point]) -> Claim | None:
        verb = self.verbs.of(contrast)
        opening = verb.format(new=contrast.new.species, old=contrast.old.species)
        is_denial = any(word in verb for word in ("cannot", "not ", "no longer"))
        named = listed([point.words for point in points], "or" if is_denial else "and")
        text = f"{opening} {named}."
        if contrast.change.is_of_the_lead:
            text = f"As a lead, {text.replace('Unlike', 'unlike', 1)}"
        kind = f"{self.kind}_{'gained' if contrast.is_gain else 'lost'}"
        return contrast.change.said(kind, text, *(fact for each in points for fact in each.facts))


def differences(contrast: Contrast, foes: Sequence[Foe], edges: Sequence[Edge]) -> Iterator[Claim]:
    """A sentence for each Edge, on the first few foes that it holds for. None is named twice."""
    named = set[tuple[str, bool]]()
    others = [
        foe for foe in foes if foe.species not in (contrast.old.species, contrast.new.species)
    ]
    for edge in edges:
        points = []
        is_a_stop = edge.kind in ("answer", "rout")
        for foe in others if contrast.is_a_swap and not is_a_stop else foes:
            if is_a_stop and foe.punishes(contrast.better):
                continue
            key = foe.species, edge in (HITS, KOS, HARDER, A_LITTLE_HARDER)
            sets = foe.commonest(DUELLED_SETS) if edge.takes_duels else foe
            if is_a_stop:
                sets = sets.hardest_first(contrast.better)
            member = sets.usually(partial(edge.holds, contrast.better, contrast.worse))
            if member and key not in named and (point := edge.point(contrast, member)):
                points.append(point)
                named.add(key)
            if len(points) == MOST_NAMED:
                break
        yield from filter(None, [edge.sentence(contrast, points)])


def stopping(weather: Weather) -> Edge:
    """The better set switches into the foe and stops it, where the worse one does not."""

    def holds(better: PokemonSet, worse: PokemonSet, foe: PokemonSet) -> bool:
        is_stopped = is_threat(foe) and stops(better, foe, weather)
        return is_stopped and not at_its_worst(worse, foe, weather).answers

    verbs = Verbs.unlike("now stops", "no longer stops", "switches into and stops", "does not stop")
    return Edge("answer", verbs, holds, partial(_duelled, weather), takes_duels=True)


def routing(weather: Weather) -> Edge:
    """The better set beats the foe or forces it out, where the worse one only walls it."""

    def holds(better: PokemonSet, worse: PokemonSet, foe: PokemonSet) -> bool:
        if not (is_threat(foe) and stops(better, foe, weather)):
            return False
        more, less = (at_its_worst(each, foe, weather).duel.outcome for each in (better, worse))
        return less is Outcome.WALLS and more is not Outcome.WALLS

    verbs = Verbs.unlike(
        "now does more than wall", "can now only wall", "does more than wall", "can only wall"
    )
    return Edge("rout", verbs, holds, partial(_duelled, weather), takes_duels=True)


def _duelled(weather: Weather, contrast: Contrast, foe: PokemonSet) -> Point | None:
    held, lost = (at_its_worst(each, foe, weather) for each in (contrast.better, contrast.worse))
    taken = best_hit(foe, contrast.better)
    if taken is None:
        return None
    whose = f"{contrast.old.species} " if contrast.is_a_swap and not contrast.is_gain else ""
    words = f"{set_name(foe)} ({whose}{how_it_stops(taken, held)})"
    return Point(words, [taken, duelled(held), duelled(lost)])


def takes_better(contrast: Contrast, foe: PokemonSet, attack_type: str) -> Claim | None:
    """That the new set takes its attack of that type clearly better, or lives through more."""
    moves = (name for name in move_names(foe) if type_of(name) == attack_type)
    blows = [hit_with(foe, move, contrast.old) for move in moves]
    if not (before := max(blows, key=share_of, default=None)):
        return None
    after = hit_with(foe, before.move, contrast.new)
    less, more = share_of(after), share_of(before)
    lives_longer = not contrast.is_a_swap and (less < HARD <= more or less < 1 <= more)
    if not (lives_longer or (_CLEARLY * less < more and less < HARD)):
        return None
    words = f"the {attack_type} attack of {attacker_name(foe)} ({contrast.figures(after, before)})"
    return BULKIER.sentence(contrast, [Point(words, [after, before])])


def _dealt(contrast: Contrast, foe: PokemonSet) -> Point | None:
    more, less = best_hit(contrast.better, foe), best_hit(contrast.worse, foe)
    if share_of(more) <= share_of(less):
        return None
    unarmed = trait(contrast.worse, "steady_attacks", 0)
    return Point(f"{foe.species} ({contrast.figures(more, less)})", [more, less or unarmed])


def _reached(contrast: Contrast, foe: PokemonSet) -> Point | None:
    return _dealt(contrast, foe) if cannot_hit(contrast.worse, foe) else None


def _knocked_out(contrast: Contrast, foe: PokemonSet) -> Point | None:
    more, less = (share_of(best_hit(each, foe)) for each in (contrast.better, contrast.worse))
    return _dealt(contrast, foe) if less < 1 <= more else None


def _taken(contrast: Contrast, foe: PokemonSet) -> Point | None:
    less, more = best_hit(foe, contrast.better), best_hit(foe, contrast.worse)
    if not (less and more and share_of(less) < share_of(more)):
        return None
    return Point(f"{attacker_name(foe)} ({contrast.figures(less, more)})", [less, more])


def _raced(contrast: Contrast, foe: PokemonSet) -> Point | None:
    new, old, theirs = (_speed(each) for each in (contrast.new, contrast.old, foe))
    facts = [
        outspeeds(facing(contrast.better, foe)),
        trait(contrast.worse, "stat:spe", min(new, old)),
    ]
    return Point(f"{foe.species} ({new} Speed to its {theirs}; was {old})", facts)


def _held(contrast: Contrast, foe: PokemonSet) -> Point | None:
    blow = best_hit(foe, contrast.worse)
    if not blow or traps(foe, contrast.better):
        return None
    free = trait(contrast.better, f"trapped_by:{foe.ability}", False)
    words = f"{foe.species} ({figure(blow)} on {contrast.worse.species})"
    return Point(words, [traps(foe, contrast.worse), blow, free])


def _speed(member: PokemonSet) -> int:
    return built(member).stats.speed


def _hits_harder(by: float, least: float) -> Callable[[PokemonSet, PokemonSet, PokemonSet], bool]:
    """More than a KO counts for nothing."""
    return lambda better, worse, foe: (
        min(hardest(better, foe), 1) >= max(by * hardest(worse, foe), least)
    )


def _takes_less(better: PokemonSet, worse: PokemonSet, foe: PokemonSet) -> bool:
    """It is now a switch-in, or it lives through one more hit."""
    less, more = hardest(foe, better), hardest(foe, worse)
    if better.species == worse.species:
        return less < 1 <= more or less < HARD <= more or less < _FELT <= more / _SLIGHTLY
    return less <= _BORNE and more >= max(HARD, _CLEARLY * less)


def _is_faster(better: PokemonSet, worse: PokemonSet, foe: PokemonSet) -> bool:
    is_a_race = max(hardest(better, foe), hardest(foe, better)) >= HARD
    return is_a_race and _speed(better) > _speed(foe) >= _speed(worse)


HITS = Edge(
    "reach",
    Verbs.unlike("can now hit", "can no longer hit", "can hit", "cannot hit"),
    lambda better, worse, foe: hardest(worse, foe) == 0 and hardest(better, foe) >= _SCRATCH,
    _reached,
)
KOS = Edge(
    "ko",
    Verbs.unlike("can now OHKO", "can no longer OHKO", "can OHKO", "cannot OHKO"),
    lambda better, worse, foe: hardest(worse, foe) < 1 and hardest(better, foe) >= USUAL_KO,
    _knocked_out,
)
_DOES = Verbs(
    "{new} does more to",
    "{new} does less to",
    "{new} does more than {old} to",
    "{new} does less than {old} to",
)
HARDER = Edge("damage", _DOES, _hits_harder(_CLEARLY, _FELT), _dealt)
A_LITTLE_HARDER = Edge("damage", _DOES, _hits_harder(_SLIGHTLY, _SCRATCH), _dealt)
_TAKES = Verbs(
    "{new} takes less from",
    "{new} takes more from",
    "{new} takes less than {old} from",
    "{new} takes more than {old} from",
)
BULKIER = Edge("bulk", _TAKES, _takes_less, _taken)
STURDIER = Edge(
    "bulk",
    _TAKES,
    lambda better, worse, foe: (
        hardest(foe, worse) >= max(_CLEARLY * hardest(foe, better), HARD)
        and hardest(foe, better) < 1
    ),
    _taken,
)
A_LITTLE_BULKIER = Edge(
    "bulk",
    _TAKES,
    lambda better, worse, foe: hardest(foe, worse) >= max(_SLIGHTLY * hardest(foe, better), _FELT),
    _taken,
)
FASTER = Edge(
    "speed",
    Verbs.unlike("now outspeeds", "no longer outspeeds", "outspeeds", "does not outspeed"),
    _is_faster,
    _raced,
)
FREER = Edge(
    "freedom",
    Verbs.unlike(
        "is no longer trapped by", "is now trapped by", "is not trapped by", "is trapped by"
    ),
    lambda better, worse, foe: is_prey(worse, foe),
    _held,
    takes_duels=True,
)
