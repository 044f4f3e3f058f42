"""A position as numbers from 0 to 255, for the value to judge. It sees both Teams whole.

A side has a row for each of six Pokémon, the active one first and the fainted blank, and then a
row for itself. Most of a Pokémon's row is how it would fare against each foe as they now stand.
"""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.types import GHOST
from crucible.engine.choices import is_trapped
from crucible.engine.state import Battle, Side
from crucible.pilots.rules.board import traps
from crucible.pilots.rules.fight import Fighter, fight
from crucible.pilots.rules.position import spikes_damage
from crucible.pilots.search.figure import Figure

POKEMON_WIDTH: Final = 42
SIDE_WIDTH: Final = 24
HALF_WIDTH: Final = 6 * POKEMON_WIDTH + SIDE_WIDTH

_BLANK_ROW: Final = [0] * POKEMON_WIDTH
_WINS: Final = 0.05  # The least edge that makes a Pokémon a check.


class Survey:
    """Of one battle, at any number of positions."""

    def __init__(self, battle: Battle) -> None:
        self._battle: Final = battle
        self._first: Final = [Figure(member) for member in battle.p1.team]
        self._second: Final = [Figure(member) for member in battle.p2.team]
        self._ours: Final = Fighter()
        self._theirs: Final = Fighter()
        self._numbers: list[int] = []

    def take(self) -> None:
        """Add the position as it is, which must be at the start of a turn."""
        battle = self._battle
        first, second = _standing(self._first), _standing(self._second)
        for ours in first:
            for theirs in second:
                self._match(ours, theirs)
        self._write_side(battle.p1, first, second)
        self._write_side(battle.p2, second, first)

    def hand_over(self) -> bytes:
        """The positions taken since it last did, each with player 1's half first."""
        numbers, self._numbers = self._numbers, []
        return bytes(numbers)

    def _match(self, ours: Figure, theirs: Figure) -> None:
        prospect, me, foe = ours.prospect(theirs), self._ours, self._theirs
        me.copy_from(prospect.ours)
        foe.copy_from(prospect.theirs)
        ours.enter(me, theirs, prospect.dealt)
        theirs.enter(foe, ours, prospect.taken)
        edge = fight(me, foe)
        _note(ours, theirs, me, foe, edge)
        _note(theirs, ours, foe, me, -edge)

    def _write_side(self, side: Side, team: list[Figure], foes: list[Figure]) -> None:
        for figure in team:
            self._write_condition(figure)
            self._write_kit(figure)
            self._write_outlook(figure, foes)
        for _ in range(6 - len(team)):
            self._numbers.extend(_BLANK_ROW)
        self._write_active(team[0])
        self._write_field(side, team)

    def _write_condition(self, figure: Figure) -> None:
        pokemon, status = figure.pokemon, figure.pokemon.status
        toll = spikes_damage(pokemon.side.spikes) if figure.is_grounded else 0.0
        self._put(1.0)
        self._put(figure.hp)
        self._put(3.0 * (figure.hp - (0.0 if figure.is_active else toll)))
        self._put(4.0 * toll)
        self._flag(figure.is_grounded)
        self._flag(pokemon.item is Item.LEFTOVERS)
        self._flag(pokemon.is_hurt_by(pokemon.battle.weather))
        lasting = pokemon.ability is not Ability.NATURAL_CURE
        self._put(float(pokemon.sleep_turns) / 5.0 if lasting else 0.0)
        self._flag(lasting and status is Status.FREEZE)
        self._flag(lasting and status is Status.PARALYSIS)
        self._flag(lasting and status is Status.BURN)
        self._flag(lasting and status in (Status.POISON, Status.TOXIC))
        self._put(0.0 if lasting else 0.5 if status is Status.NONE else 1.0)

    def _write_kit(self, figure: Figure) -> None:
        kit, pokemon = figure.profile.kit, figure.pokemon
        self._put(float(figure.recovery_pp) / 16.0)
        self._put(float(figure.attack_pp) / 24.0)
        self._put(0.5 * (kit.rest + kit.sleep_talk))
        self._put(kit.set_up)
        self._put(kit.phaze)
        self._put(kit.spikes)
        self._put(kit.spin)
        self._put(kit.cure)
        self._put(kit.explosion)
        self._put(kit.protect)
        self._put(kit.toxic + kit.other_status + kit.leech_seed)
        self._put(kit.baton_pass)
        self._flag(pokemon.has_type(GHOST))
        self._flag(pokemon.item is Item.CHOICE_BAND)
        self._flag(pokemon.ability is Ability.SAND_STREAM)

    def _write_outlook(self, figure: Figure, foes: list[Figure]) -> None:
        count = float(len(foes))
        burden = 0.0  # The foes that it checks, shared with the teammates who also do.
        for foe in foes:
            if figure.beats >> foe.pokemon.place & 1 == 1:
                burden += foe.hp / float(foe.checks)
        self._put(0.5 + 0.5 * figure.edges / count)
        self._put(0.5 + 0.5 * figure.worst_edge)
        self._put(float(figure.checks) / 3.0)
        self._put(burden / 3.0)
        self._put(figure.outspeeds / count)
        self._put(figure.deals / count)
        self._put(figure.takes / count)
        self._put(figure.walls / count)
        self._put(figure.revenges / count)
        self._put(figure.trapping_edge)
        self._put(0.5 + 0.5 * figure.edge_now)
        self._put(0.5 * figure.deals_now)
        self._put(0.5 * figure.takes_now)
        self._flag(figure.outspeeds_now)

    def _write_active(self, figure: Figure) -> None:
        pokemon = figure.pokemon
        boosts, volatiles = pokemon.boosts, pokemon.volatiles
        self._stage(boosts.attack)
        self._stage(boosts.sp_attack)
        self._stage(boosts.defense)
        self._stage(boosts.sp_defense)
        self._stage(boosts.speed)
        self._flag(volatiles.substitute > 0)
        self._flag(volatiles.seeded or volatiles.cursed)
        self._flag(volatiles.confusion > 0)
        self._put(1.0 / float(volatiles.perish_turns) if volatiles.perish_turns > 0 else 0.0)
        self._flag(volatiles.yawn_turns > 0)
        self._put(float(pokemon.toxic_stage) / 6.0)
        self._flag(volatiles.choice_lock is not None)
        self._flag(volatiles.encore is not None or volatiles.taunt_turns > 0)
        self._flag(volatiles.protect_turns > 0)
        self._flag(is_trapped(pokemon))

    def _write_field(self, side: Side, team: list[Figure]) -> None:
        switch = revenge = -1.0  # The best of the bench against the foe's active Pokémon.
        for index in range(1, len(team)):
            figure = team[index]
            toll = spikes_damage(side.spikes) if figure.is_grounded else 0.0
            loss = figure.takes_now * figure.hp + toll
            revenge = max(revenge, figure.edge_now - toll)
            switch = max(switch, figure.edge_now - 1.5 * loss if loss < figure.hp else -1.0)
        active = team[0]
        self._put(0.5 + 0.5 * switch)
        self._put(0.5 + 0.5 * revenge)
        self._flag(active.deals_now >= 1.0 and (active.outspeeds_now or active.takes_now < 1.0))
        self._flag(side.wish > 0)
        self._put(float(side.reflect + side.light_screen) / 5.0)
        self._put(float(side.spikes) / 3.0)
        self._flag(side.battle.weather is Weather.SAND)
        self._put(float(len(team)) / 6.0)
        self._flag(len(team) == 1)

    def _put(self, share: float) -> None:
        self._numbers.append(0 if share <= 0.0 else 255 if share >= 1.0 else int(share * 255.0))

    def _flag(self, holds: bool) -> None:
        self._numbers.append(255 if holds else 0)

    def _stage(self, stage: i64) -> None:
        self._put(0.25 + float(stage) / 8.0)


def _standing(figures: list[Figure]) -> list[Figure]:
    """Those that have not fainted, brought up to date, with the active one first."""
    active = figures[0].pokemon.side.active
    standing = [figures[active.place]]
    for figure in figures:
        if figure.pokemon.hp > 0 and figure.pokemon is not active:
            standing.append(figure)
    for figure in standing:
        figure.follow()
    return standing


def _note(figure: Figure, foe: Figure, ours: Fighter, theirs: Fighter, edge: float) -> None:
    """Add one fight to a Pokémon's outlook. A hit is a share of the HP that its target has left."""
    hit, taken = ours.hit() / theirs.hp, theirs.hit()
    leads = ours.speed > theirs.speed
    figure.edges += edge
    figure.worst_edge = min(figure.worst_edge, edge)
    figure.outspeeds += 1.0 if leads else 0.0
    figure.deals += min(hit, 1.0)
    figure.takes += min(taken, 1.0)
    figure.walls += 1.0 if taken < 0.1 + 0.6 * ours.healing + ours.drift else 0.0
    figure.revenges += 1.0 if leads and hit >= 1.0 and ours.idle == 0.0 else 0.0
    if edge > _WINS:
        figure.beats |= 1 << foe.pokemon.place
        foe.checks += 1
        if traps(figure.pokemon, foe.pokemon):
            figure.trapping_edge = max(figure.trapping_edge, edge)
    if foe.is_active:
        figure.edge_now, figure.outspeeds_now = edge, leads
        figure.deals_now, figure.takes_now = hit, taken / ours.hp
