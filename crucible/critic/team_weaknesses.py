"""What the Team as a whole lacks: a member that pulls its weight, a check, a spinner, a lead."""

from collections.abc import Callable, Iterator

from crucible.critic import facts
from crucible.critic.facts import commonest, listed, resistance
from crucible.critic.fixes import Recruiter, other_sets
from crucible.critic.team_stats import MemberStats, TeamStats, Weakness
from crucible.dex.conditions import Weather
from crucible.dex.team import PokemonSet
from crucible.dex.types import TYPES
from crucible.engine.build import build_of
from crucible.pilots.library import WRITTEN
from crucible.teams.edits import with_lead, with_member
from crucible.teams.reading import TEAM_SIZE

# Beyond what the usual Team suffers, in KOs or health bars a battle.
NOTABLE, GLARING = 0.12, 0.4
LAGGING, DEAD_WEIGHT = 0.87, 0.5  # Of what its teammates contribute.
WALL = 135_000  # HP times the defence in question.

_REMEDIES: dict[str, tuple[str, Callable[[PokemonSet], bool]]] = {
    "spikes": ("Rapid Spin", lambda member: "Rapid Spin" in member.moves),
    "status": ("a cleric", lambda member: bool({"Heal Bell", "Aromatherapy"} & {*member.moves})),
    "sand": (
        "more sand immunity",
        lambda member: not build_of(member).pokemon.is_hurt_by(Weather.SAND),
    ),
}


def team_weaknesses(team_stats: TeamStats) -> list[Weakness]:
    team = _TeamChecks(team_stats)
    checks = (team.size, team.members, team.types, team.foe, team.residual, team.lead)
    return [found for check in checks for found in check()]


def _checks(member: PokemonSet, type_name: str) -> bool:
    """Whether it resists the type, or is a wall to it, as Blissey is to Electric."""
    stats, edge = build_of(member).stats, resistance(member, type_name)
    bulk = stats.hp * (stats.sp_defense if TYPES[type_name].special else stats.defense)
    return edge > 0 or (edge == 0 and bulk >= WALL)


class _TeamChecks:
    def __init__(self, team_stats: TeamStats) -> None:
        self._team_stats, self._team, self._losses = team_stats, team_stats.team, team_stats.losses
        self._recruiter = Recruiter(team_stats)

    def size(self) -> Iterator[Weakness]:
        count, foes = len(self._team.members), self._losses.culprits()
        if count < TEAM_SIZE:
            yield Weakness(
                kind="size",
                title=f"The Team has only {count} Pokémon",
                mechanism=f"It could have {TEAM_SIZE}.",
                evidence=["strength"],
                archetypes=self._team_stats.exploiters(foes),
                fixes=self._recruiter.swaps(self._recruiter.recruits(foes), []),
                plain=True,
            )

    def members(self) -> Iterator[Weakness]:
        parts = self._team_stats.weakest_first
        if len(parts) < TEAM_SIZE:
            return
        recruits = self._recruiter.recruits(self._losses.culprits())
        for rank, part in enumerate(parts):
            others = sum(each.contribution for each in parts if each is not part) / (len(parts) - 1)
            share, is_fringe = part.contribution / (others or 1), part.name not in WRITTEN.sets
            if (share < LAGGING and rank < 2) or (share < 1 and is_fringe):
                yield self._member(part, share, is_fringe and share < DEAD_WEIGHT, recruits)

    def _member(
        self, part: MemberStats, share: float, plain: bool, recruits: list[PokemonSet]
    ) -> Weakness:
        return Weakness(
            kind="member",
            pokemon=part.name,
            part="the whole set",
            title=f"{part.name} {'is dead weight' if plain else 'does less than its teammates'}",
            mechanism=f"It deals and absorbs {share:.0%} as much damage as its average teammate.",
            evidence=[f"pokemon:{part.name}"],
            archetypes=self._team_stats.exploiters(self._losses.culprits(victim=part.name)),
            fixes=[
                with_member(self._team, part.place, each)
                for each in (*other_sets(part.member)[:1], *recruits)
            ],
            plain=plain,
            severity=1.2 - share,
        )

    def types(self) -> Iterator[Weakness]:
        for name, excess in [*facts.excess_by_type(self._team_stats).items()][:2]:
            if excess >= NOTABLE:
                yield self._type(name, excess)

    def _type(self, name: str, excess: float) -> Weakness:
        parts, foes = self._team_stats.weakest_first, self._losses.culprits(type=name)
        checks = [part.name for part in parts if _checks(part.member, name)]
        exposed = [part for part in parts if part.name not in checks]
        exposed.sort(key=lambda part: resistance(part.member, name) >= 0)
        recruits = self._recruiter.recruits(foes, lambda member: _checks(member, name))
        hold = (
            f"{listed(checks)} cannot hold them alone"
            if checks
            else "no member resists or walls them"
        )
        return Weakness(
            kind="type",
            part=name,
            title=f"{name} attacks get through" if checks else f"There is no {name} check",
            mechanism=f"{listed(commonest(foes))} score {excess:.2f} more KOs a battle with {name} "
            f"attacks than they usually do, and {hold}.",
            evidence=[f"type:{name}"],
            archetypes=self._team_stats.exploiters(foes),
            fixes=self._recruiter.swaps(recruits, exposed[:2]),
            plain=excess >= GLARING and not checks,
            severity=2 * excess,
        )

    def foe(self) -> Iterator[Weakness]:
        for foe, excess in [*facts.excess_by_foe(self._team_stats).items()][:1]:
            if excess < NOTABLE / 2:
                return
            victims = sorted(self._team_stats.parts, key=lambda part: -self._kos(foe, part))[:2]
            recruits = self._recruiter.recruits({foe: 1})
            yield Weakness(
                kind="foe",
                part=foe,
                title=f"An opposing {foe} is hard to stop",
                mechanism=f"It scores {self._losses.kos_by_foe[foe]:.2f} KOs in a battle, most "
                f"often on {listed([part.name for part in victims])}.",
                evidence=[f"foe:{foe}"],
                archetypes=self._team_stats.exploiters({foe: 1}),
                fixes=self._recruiter.swaps(recruits, self._team_stats.weakest_first[:2]),
                severity=2 * excess,
            )

    def _kos(self, foe: str, part: MemberStats) -> int:
        return self._losses.culprits(victim=part.name)[foe]

    def residual(self) -> Iterator[Weakness]:
        ours, usual = self._losses.damage_by_source, self._team_stats.usual.damage_by_source
        excesses = {source: ours.get(source, 0) - usual.get(source, 0) for source in _REMEDIES}
        source = max(excesses, key=excesses.__getitem__)
        if excesses[source] < NOTABLE:
            return
        (remedy, has_it), foes = _REMEDIES[source], self._losses.sources(source)
        retrained = [
            with_member(self._team, part.place, other)
            for part in self._team_stats.parts
            for other in other_sets(part.member)
            if has_it(other) and not has_it(part.member)
        ]
        leavers = [part for part in self._team_stats.weakest_first if not has_it(part.member)][:2]
        swaps = self._recruiter.swaps(self._recruiter.recruits(foes, has_it), leavers)
        yield Weakness(
            kind="residual",
            part=source,
            title=f"It is worn down by {facts.RESIDUAL[source]}",
            mechanism=f"That costs it {excesses[source]:.2f} health bars a battle more than it "
            f"costs the usual Team. The remedy is {remedy}.",
            evidence=[f"source:{source}", "pace"],
            archetypes=self._team_stats.exploiters(foes),
            fixes=[*retrained[:2], *swaps],
            severity=excesses[source] / 2,
        )

    def lead(self) -> Iterator[Weakness]:
        leads, lead = self._team_stats.evidence.leads, self._team.members[0].species
        behind = (sum(leads.first_faints) - sum(leads.first_kos)) / self._losses.battles
        if behind >= NOTABLE:
            yield Weakness(
                kind="lead",
                pokemon=lead,
                part="lead",
                title=f"With {lead} leading, it starts behind",
                mechanism="The Team suffers the first KO more often than it scores it.",
                evidence=["lead"],
                archetypes=self._team_stats.exploiters(
                    dict(zip(leads.foe_lead, leads.first_faints, strict=True))
                ),
                fixes=[with_lead(self._team, place) for place in range(1, len(self._team.members))],
                severity=behind / 2,
            )
