"""What is wrong within one set: a move, the item, the ability, the nature or the training."""

from collections.abc import Iterator
from dataclasses import replace

from crucible.critic.fixes import Fix, Weakness
from crucible.critic.team_stats import MemberStats, TeamStats
from crucible.dex.facts import FACTS
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import MOST_EVS, STAT_IDS, lowered_by
from crucible.dex.team import MOVE_SLOTS, PokemonSet
from crucible.engine.build import build_of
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
from crucible.util.text import listed

RARELY = 0.02  # Of the moves that a Pokémon makes.
FEEBLE = 0.15  # Of its target's HP, a use.
INVESTED = 100  # EVs.
WASTED = 60  # EVs.
STUNTED = 0.95  # Of what a stat could be.

_LEAST_USED = 2  # Moves of a sound set, for which others are tried.
_ENOUGH_MOVES = 30  # Made by a Pokémon, before any of them can be called rare.
_STATS = dict(
    zip(STAT_IDS, ("HP", "Attack", "Defence", "Sp. Attack", "Sp. Defence", "Speed"), strict=True)
)


def set_weaknesses(team_stats: TeamStats) -> Iterator[Weakness]:
    for part in team_stats.parts:
        own = _SetChecks(team_stats, part)
        checks = (own.moves, own.item, own.ability, own.nature, own.evs, own.growth, own.whole_set)
        for check in checks:
            yield from check()


class _SetChecks:
    def __init__(self, team_stats: TeamStats, part: MemberStats) -> None:
        self._team_stats, self._part = team_stats, part
        self._member, self._name = part.member, part.name
        self._moves = dict(zip(move_names(part.member), build_of(part.member).moves, strict=True))

    def moves(self) -> Iterator[Weakness]:
        """A move that the Pilot passes over is plainly at fault only if players do too."""
        part, name = self._part, self._name
        made = sum(part.uses.values())
        known = usual(part.member, lambda like: like.moves) or standard("moves")
        is_enough = made * self._team_stats.evidence.battles >= _ENOUGH_MOVES
        rare = [move for move, uses in part.uses.items() if is_enough and uses < RARELY * made]
        unusual = [move for move in part.uses if move not in known]
        if dead := [move for move in unusual if move in rare or self._is_feeble(move)]:
            share = sum(part.uses[move] for move in dead) / (made or 1)
            yield self._weakness(
                "move",
                listed(dead),
                f"{name} gets {'nothing' if share == 0 else 'little'} from {listed(dead)}",
                f"It picks that {share:.1%} of the time, and none of its usual sets has it.",
                other_moves(part.member, dead),
                plain=True,
                cites=[f"move:{name}:{move}" for move in dead],
            )
        elif len(part.member.moves) < MOVE_SLOTS:
            title = f"{name} has an empty move slot"
            fixes = other_moves(part.member, [])
            cites = [f"move:{name}:{move}" for move in part.uses]
            why = f"It knows only {listed(move_names(part.member))}."
            yield self._weakness("move", "empty slot", title, why, fixes, plain=True, cites=cites)
        else:
            for move in sorted(part.uses, key=part.uses.__getitem__)[:_LEAST_USED]:
                title, fixes = (
                    f"{name} could have a better move than {move}",
                    usual_swaps(part.member, move),
                )
                why = f"It picks {move} {part.uses[move] / (made or 1):.0%} of the time."
                yield self._weakness("move", move, title, why, fixes, cites=[f"move:{name}:{move}"])

    def whole_set(self) -> Iterator[Weakness]:
        title, why = (
            f"Another {self._name} set could suit the Team better",
            "Its other usual sets were tried.",
        )
        yield self._weakness("set", "the whole set", title, why, other_sets(self._member))

    def item(self) -> Iterator[Weakness]:
        item, name = self._member.item, self._name
        fixes = other_items(self._member)
        stay = f"It is out for {self._part.turns:.1f} turns a battle"
        if not item:
            title, why = f"{name} holds no item", f"{stay}, and gets nothing from its item slot."
            yield self._weakness("item", "no item", title, why, fixes, plain=True)
        elif item == "Choice Band" and "atk" not in attacks_with(self._member):
            title, why = f"{name}'s Choice Band only locks it in", "It has no physical attack."
            yield self._weakness("item", item, title, why, fixes, plain=True)
        elif item not in (*usual(self._member, lambda like: [like.item]), "Leftovers"):
            title = f"{name}'s {item} may not earn its place"
            why = f"{stay}, and none of its usual sets holds {item}."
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
            yield self._weakness("ability", ability, title, "None of its usual sets has it.", fixes)

    def nature(self) -> Iterator[Weakness]:
        nature = self._member.nature or "Serious"
        leaning = FACTS["natures"].get(nature, {})
        plus, minus = leaning.get("plus", ""), leaning.get("minus", "")
        used, known = attacks_with(self._member), usual(self._member, _nature_of)
        if not plus:
            why, plain = "It raises no stat.", True
        elif plus in {"atk", "spa"} - used:
            why, plain = f"It raises {_STATS[plus]}, which none of its moves uses.", True
        elif self._evs[minus] >= INVESTED:
            why, plain = f"It lowers {_STATS[minus]}, which has {self._evs[minus]} EVs.", True
        elif nature not in known and minus in used:
            why, plain = f"It lowers {_STATS[minus]}, which its attacks use.", used == {minus}
        elif (
            nature not in known and known and minus in ("def", "spd") and self._evs[minus] >= WASTED
        ):
            why, plain = f"It lowers {_STATS[minus]}, and none of its usual sets has it.", False
        else:
            return
        title = f"{self._name}'s {nature} nature works against it"
        fixes = other_natures(self._member)
        yield self._weakness("nature", nature, title, why, fixes, plain=plain)

    def evs(self) -> Iterator[Weakness]:
        unspent = MOST_EVS - sum(self._evs.values())
        unused = sorted({"atk", "spa"} - attacks_with(self._member))
        idle = [stat for stat in unused if self._evs[stat] >= WASTED]
        if idle:
            why = f"{self._evs[idle[0]]} are in {_STATS[idle[0]]}, which none of its moves uses."
        elif unspent >= WASTED:
            why = f"{unspent} of {MOST_EVS} are unspent."
        else:
            return
        fixes = other_spreads(self._member)
        yield self._weakness("evs", "EVs", f"{self._name} wastes EVs", why, fixes, plain=True)

    def growth(self) -> Iterator[Weakness]:
        """Its level, IVs and happiness."""
        best = at_its_best(self._member)
        has, could = build_of(self._member), build_of(best)
        unused = {"atk", "spa"} - attacks_with(self._member)
        if lowered_by(self._member.nature) == "spe" and not self._member.evs.speed:
            unused = unused | {"spe"}  # It is slow on purpose.
        stats = zip(STAT_IDS, has.stats, could.stats, strict=True)
        short = [_STATS[stat] for stat, a, b in stats if a < STUNTED * b and stat not in unused]
        moves = zip(has.moves, could.moves, strict=True)
        short += [
            f"{ours.name}'s power"
            for ours, full in moves
            if int(ours.power) < STUNTED * int(full.power)
        ]
        if short:
            cause = "level" if self._member.level < 100 else "IVs or happiness"
            title, why = (
                f"{self._name} is held back by its {cause}",
                f"That lowers {listed(short)}.",
            )
            yield self._weakness("growth", cause, title, why, [best], plain=True)

    def _is_feeble(self, name: str) -> bool:
        """Tackle and Growl, however often the Pilot finds nothing better to do."""
        move = self._moves[name]
        if name in standard("moves"):
            return False
        if purpose_of(move) is Purpose.ATTACK:
            return self._part.hits.get(name, 0) <= FEEBLE * self._part.uses[name]
        return purpose_of(move) is Purpose.NONE or move.boosts.total() == -1

    @property
    def _evs(self) -> dict[str, int]:
        return dict(zip(STAT_IDS, self._member.evs, strict=True))

    def _weakness(
        self,
        kind: str,
        part: str,
        title: str,
        mechanism: str,
        fixes: list[PokemonSet],
        *,
        plain: bool = False,
        cites: list[str] | None = None,
    ) -> Weakness:
        team_stats = self._team_stats
        return Weakness(
            kind=kind,
            pokemon=self._name,
            part=part,
            title=title,
            mechanism=mechanism,
            evidence=[*(cites or [f"set:{self._name}"]), f"pokemon:{self._name}"],
            archetypes=team_stats.exploiters(team_stats.losses.culprits(victim=self._name)),
            fixes=[Fix(with_member(team_stats.team, self._part.place, each)) for each in fixes],
            is_a_guess=not plain,
            plain=plain,
            severity=0.1,
        )


def _nature_of(member: PokemonSet) -> list[str]:
    return [member.nature]
