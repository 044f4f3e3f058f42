"""What is wrong within one set: a move, the item, the ability, the nature or the training."""

from collections.abc import Iterator
from dataclasses import replace

from crucible.claims.claim import Claim, claim
from crucible.claims.facts import played
from crucible.critic.fixes import Fix, Weakness
from crucible.critic.team_stats import MemberStats, TeamStats, type_of
from crucible.dex.facts import FACTS
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import MOST_EVS, STAT_IDS, lowered_by
from crucible.dex.team import MOVE_SLOTS, PokemonSet
from crucible.dex.types import TYPELESS
from crucible.engine.build import build_of
from crucible.results.words import percent
from crucible.sets.alternatives import (
    at_its_best,
    attacks_with,
    item_adds_damage,
    other_items,
    other_moves,
    other_natures,
    other_sets,
    other_spreads,
    standard,
    usual,
    usual_swaps,
)
from crucible.sets.edits import move_names, with_member
from crucible.sets.matchups import resistance
from crucible.teamwork.facts import STAT_NAMES, THEFTS, hit_with, rarity, tallied, trait
from crucible.util.text import listed

RARELY = 0.02  # Of the moves that a Pokémon makes.
FEEBLE = 0.15  # Of its target's HP, a use.
INVESTED = 100  # EVs.
WASTED = 60  # EVs.
STUNTED = 0.95  # Of what a stat could be.

_LEAST_USED = 2  # Moves of a sound set, for which others are tried.
_ENOUGH_MOVES = 30  # Made by a Pokémon, before any of them can be called rare.
_UNUSED = "which none of its attacks relies on"


def set_weaknesses(stats: TeamStats) -> Iterator[Weakness]:
    for part in stats.parts:
        own = _SetChecks(stats, part)
        checks = (own.moves, own.item, own.ability, own.nature, own.evs, own.growth, own.whole_set)
        for check in checks:
            yield from check()


class _SetChecks:
    def __init__(self, stats: TeamStats, part: MemberStats) -> None:
        self._stats, self._part = stats, part
        self._member, self._name = part.member, part.name
        self._moves = dict(zip(move_names(part.member), build_of(part.member).moves, strict=True))

    def moves(self) -> Iterator[Weakness]:
        """A move that the Pilot passes over is plainly at fault only if players do too."""
        part, name = self._part, self._name
        made = sum(part.uses.values())
        known = usual(part.member, lambda like: like.moves) or standard("moves")
        is_enough = made * self._stats.evidence.battles >= _ENOUGH_MOVES
        rare = [move for move, uses in part.uses.items() if is_enough and uses < RARELY * made]
        unusual = [move for move in part.uses if move not in known]
        if dead := [move for move in unusual if move in rare or self._is_feeble(move)]:
            is_used = any(part.uses[move] for move in dead)
            yield self._weakness(
                "move",
                listed(dead),
                f"{name} gets {'little' if is_used else 'nothing'} from {listed(dead)}",
                [reason for move in dead for reason in self._idle(move)],
                other_moves(part.member, dead),
                plain=True,
                cites=[f"move:{name}:{move}" for move in dead],
            )
        elif len(part.member.moves) < MOVE_SLOTS:
            title = f"{name} has an empty move slot"
            fixes = other_moves(part.member, [])
            cites = [f"move:{name}:{move}" for move in part.uses]
            text = f"It knows only {listed(move_names(part.member))}."
            why = [self._said("slots", text, moves=len(part.member.moves))]
            yield self._weakness("move", "empty slot", title, why, fixes, plain=True, cites=cites)
        else:
            for move in sorted(part.uses, key=part.uses.__getitem__)[:_LEAST_USED]:
                title, fixes = (
                    f"{name} could have a better move than {move}",
                    usual_swaps(part.member, move),
                )
                yield self._weakness("move", move, title, [], fixes, cites=[f"move:{name}:{move}"])

    def whole_set(self) -> Iterator[Weakness]:
        title = f"Another {self._name} set could suit the Team better"
        yield self._weakness("set", "the whole set", title, [], other_sets(self._member))

    def item(self) -> Iterator[Weakness]:
        item, name = self._member.item, self._name
        fixes = other_items(self._member)
        if not item and any(move in THEFTS for move in self._member.moves):
            return
        if not item:
            why = [self._said("no_item", f"{name} holds no item.", item=""), self._usual_item()]
            yield self._weakness("item", "no item", f"{name} holds no item", why, fixes, plain=True)
        elif item == "Choice Band" and "atk" not in attacks_with(self._member):
            title, text = f"{name}'s Choice Band only locks it in", "Choice Band raises Attack"
            why = [self._said("idle_item", f"{text}, {_UNUSED}.", item=item, uses_atk=False)]
            yield self._weakness("item", item, title, why, fixes, plain=True)
        elif item not in (*usual(self._member, lambda like: [like.item]), "Leftovers"):
            title = f"{name}'s {item} may not earn its place"
            why = [self._unusual(item), self._usual_item()]
            is_for_a_type = item_adds_damage(replace(self._member, moves=tuple(standard("moves"))))
            is_odd = (is_for_a_type or item not in standard("item")) and not item_adds_damage(
                self._member
            )
            yield self._weakness("item", item, title, why, fixes, plain=is_odd)

    def ability(self) -> Iterator[Weakness]:
        ability = self._member.ability
        known = usual(self._member, lambda like: [like.ability])
        if known and ability not in known:
            title = f"{self._name} has {ability}, and not {known[0]}"
            fixes = [replace(self._member, ability=each) for each in known]
            yield self._weakness("ability", ability, title, [self._unusual(ability)], fixes)

    def nature(self) -> Iterator[Weakness]:
        nature = self._member.nature or "Serious"
        leaning = FACTS["natures"].get(nature, {})
        plus, minus = leaning.get("plus", ""), leaning.get("minus", "")
        used, known = attacks_with(self._member), usual(self._member, _nature_of)
        if not plus:
            why, plain = self._said("nature", f"{nature} raises no stat.", nature_raises=""), True
        elif plus in {"atk", "spa"} - used:
            text = f"{nature} raises {STAT_NAMES[plus]}, {_UNUSED}, and lowers {STAT_NAMES[minus]}."
            unused = {f"uses_{plus}": False}
            why = self._said("nature", text, nature_raises=plus, nature_lowers=minus, **unused)
            plain = True
        elif self._evs[minus] >= INVESTED:
            why, plain = self._against_its_evs(nature, minus), True
        elif nature not in known and minus in used:
            text = f"{nature} lowers {STAT_NAMES[minus]}, which its attacks rely on."
            why = self._said("nature", text, nature_lowers=minus, **{f"uses_{minus}": True})
            plain = used == {minus}
        elif (
            nature not in known and known and minus in ("def", "spd") and self._evs[minus] >= WASTED
        ):
            why, plain = self._against_its_evs(nature, minus), False
        else:
            return
        title = f"{self._name}'s {nature} nature works against it"
        fixes = other_natures(self._member)
        yield self._weakness("nature", nature, title, [why], fixes, plain=plain)

    def evs(self) -> Iterator[Weakness]:
        unspent = MOST_EVS - sum(self._evs.values())
        unused = sorted({"atk", "spa"} - attacks_with(self._member))
        idle = [stat for stat in unused if self._evs[stat] >= WASTED]
        if idle:
            stat, spent = idle[0], self._evs[idle[0]]
            text = f"{spent} EVs are in {STAT_NAMES[stat]}, {_UNUSED}."
            why = self._said("evs", text, **{f"evs_{stat}": spent, f"uses_{stat}": False})
        elif unspent >= WASTED:
            why = self._said("evs", f"{unspent} of {MOST_EVS} EVs are unspent.", unspent=unspent)
        else:
            return
        fixes = other_spreads(self._member)
        yield self._weakness("evs", "EVs", f"{self._name} wastes EVs", [why], fixes, plain=True)

    def growth(self) -> Iterator[Weakness]:
        """Its level, IVs and happiness."""
        best = at_its_best(self._member)
        actual, could = build_of(self._member), build_of(best)
        unused = {"atk", "spa"} - attacks_with(self._member)
        if lowered_by(self._member.nature) == "spe" and not self._member.evs.speed:
            unused = unused | {"spe"}  # It is slow on purpose.
        compared = zip(STAT_IDS, actual.stats, could.stats, strict=True)
        short = [
            (STAT_NAMES[stat], f"stat:{stat}", ours, full)
            for stat, ours, full in compared
            if ours < STUNTED * full and stat not in unused
        ]
        short += [
            (f"{ours.name}'s power", f"power:{ours.name}", int(ours.power), int(full.power))
            for ours, full in zip(actual.moves, could.moves, strict=True)
            if int(ours.power) < STUNTED * int(full.power)
        ]
        if short:
            cause = "level" if self._member.level < 100 else "IVs or happiness"
            figures = listed([f"{words} from {full} to {ours}" for words, _, ours, full in short])
            facts = [trait(self._member, name, ours) for _, name, ours, _ in short]
            facts += [trait(best, name, full) for _, name, _, full in short]
            why = claim("growth", f"That lowers {figures}.", *facts, member=self._name)
            title = f"{self._name} is held back by its {cause}"
            yield self._weakness("growth", cause, title, [why], [best], plain=True)

    def _idle(self, move: str) -> list[Claim | None]:
        """How seldom it is picked, and what it does to a common foe that does not resist it."""
        name, evidence = self._name, self._stats.evidence
        own = tallied(evidence, "uses", "uses", {"pokemon": [name]})
        picked = tallied(evidence, "uses", "uses", {"pokemon": [name], "move": [move]})
        text = f"{name} picked {move} for {picked.count:,} of its {own.count:,} moves."
        found = [claim("picked", text, picked, own, member=name), self._unusual(move)]
        for foe in (each.usual for each in self._stats.foes):
            blow, attack_type = hit_with(self._member, move, foe), type_of(move)
            if (
                blow
                and blow.high
                and (attack_type == TYPELESS.name or resistance(foe, attack_type) <= 0)
            ):
                text = f"{move} does {blow.span} to {foe.species}."
                return [*found, claim("feeble", text, blow, member=name)]
        return found

    def _unusual(self, name: str) -> Claim | None:
        fact = rarity(self._name, name)
        text = f"No {self._name} in our library of real sets has {name}."
        if fact.share:
            text = f"Only {percent(fact.share)} of {self._name} have {name}."
        return claim("unusual", text, fact, member=self._name)

    def _usual_item(self) -> Claim | None:
        items = usual(self._member, lambda like: filter(None, [like.item]))
        fact = played(self._name, items[0]) if items else None
        return claim("usual", lambda fact: f"{fact.text}.", fact, member=self._name)

    def _against_its_evs(self, nature: str, stat: str) -> Claim | None:
        text = f"{nature} lowers {STAT_NAMES[stat]}, which has {self._evs[stat]} EVs."
        return self._said("nature", text, nature_lowers=stat, **{f"evs_{stat}": self._evs[stat]})

    def _said(self, kind: str, text: str, **traits: bool | int | str) -> Claim | None:
        """A Claim that rests on the set alone. `evs_atk=4` is the Trait "evs:atk"."""
        facts = (trait(self._member, name.replace("_", ":"), of) for name, of in traits.items())
        return claim(kind, text, *facts, member=self._name)

    def _is_feeble(self, name: str) -> bool:
        """Tackle and Growl, however often the Pilot finds nothing better to do."""
        move = self._moves[name]
        if purpose_of(move) is Purpose.WEAKEN and move.boosts.total() == -1:
            return True  # Though another species may have a use for it.
        if name in standard("moves"):
            return False
        if purpose_of(move) is Purpose.ATTACK:
            return self._part.hits.get(name, 0) <= FEEBLE * self._part.uses[name]
        return purpose_of(move) is Purpose.NONE

    @property
    def _evs(self) -> dict[str, int]:
        return dict(zip(STAT_IDS, self._member.evs, strict=True))

    def _weakness(
        self,
        kind: str,
        part: str,
        title: str,
        reasons: list[Claim | None],
        fixes: list[PokemonSet],
        *,
        plain: bool = False,
        cites: list[str] | None = None,
    ) -> Weakness:
        stats = self._stats
        return Weakness(
            kind=kind,
            pokemon=self._name,
            part=part,
            title=title,
            reasons=reasons,
            evidence=[*(cites or [f"set:{self._name}"]), f"pokemon:{self._name}"],
            archetypes=stats.exploiters(stats.losses.culprits(victim=self._name)),
            fixes=[Fix(with_member(stats.team, self._part.place, each)) for each in fixes],
            is_a_guess=not plain,
            plain=plain,
            severity=0.1,
        )


def _nature_of(member: PokemonSet) -> list[str]:
    return [member.nature]
