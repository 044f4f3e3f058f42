"""Building a View from what Showdown tells one side.

poke-env keeps a picture of the battle too, but it loses what Baton Pass hands on and Castform's
type, among other things, so the View is read from the messages themselves.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Self

from mypy_extensions import u64

from crucible.dex.abilities import ABILITIES, Ability
from crucible.dex.chronicle import Chronicle, hp_from, percent
from crucible.dex.conditions import Status, Weather
from crucible.dex.facts import to_id
from crucible.dex.hidden_power import hidden_power_power
from crucible.dex.items import ITEMS, Item
from crucible.dex.moves import HIDDEN_POWER, MOVES, STRUGGLE, Move, move_named, variant
from crucible.dex.species import Species, species_named
from crucible.dex.stats import PERFECT_IVS, Stats, boosts_from, stats_from
from crucible.dex.types import TYPELESS, TYPES
from crucible.dex.view import SWITCH, Ask, Seen, SideView, View, seems_to_lack_leftovers, sighted
from crucible.dex.witness import Witness
from crucible.protocol.events import Event, Health, health_of
from crucible.protocol.locks import Lock

Request = dict[str, Any]

WISH = move_named("Wish")

_OWN_MOVE = re.compile(r"(hiddenpower|return|frustration)([a-z]*)(\d*)")
_VOLATILES = {
    "substitute": "substitute",
    "confusion": "confused",
    "leechseed": "seeded",
    "curse": "cursed",
    "taunt": "taunted",
    "encore": "encored",
    "yawn": "drowsy",
    "ingrain": "rooted",
}
_SCREENS = {
    "reflect": "reflect",
    "lightscreen": "light_screen",
    "safeguard": "safeguard",
    "mist": "mist",
}
# Abilities that show themselves by stopping a move, where the species might have had another.
_TELLING = (
    *(Ability.VOLT_ABSORB, Ability.WATER_ABSORB, Ability.FLASH_FIRE, Ability.SOUNDPROOF),
    *(Ability.IMMUNITY, Ability.LIMBER, Ability.INSOMNIA, Ability.VITAL_SPIRIT, Ability.WATER_VEIL),
)
# Each comes at the end of the turn, after an item has acted.
_LATE_DAMAGE = ("leechseed", "liquidooze", "psn", "brn", "nightmare", "curse")
_PASSED_ON = ("substitute", "confused", "seeded", "cursed", "held", "bound", "rooted")
_LEFT_BEHIND = ("taunted", "encored", "drowsy", "recharging")


class _Side:
    """A side's View, and what else must be remembered to keep it true."""

    def __init__(self, view: SideView) -> None:
        self.view = view
        self.places: dict[str, int] = {}
        self.has_led = False
        self.wish_turns = 0
        self.recharge_turns = 0
        self.transformed = False
        self.own_ability: Ability | None = None  # The active Pokémon's, while it has another.
        self.talked: dict[int, int] = {}  # By place: sleeping turns that a switch gives back.
        self.talked_before = 0
        self.lock = Lock()
        self.witness = Witness()
        self.has_perished = False  # It is said to faint only after the turn has ended.
        self.used: Move | None = None  # Its last move, chosen or not.
        self.using: Move | None = None  # The same, until it has hit or the other side has moved.


class ViewBuilder:
    """Follows one battle for one side. `team` is that side's, by the names that the log uses.

    With no Team, it knows of that side only what it knows of the foe, as a spectator does.
    """

    def __init__(self, side: int, seed: int, team: Mapping[str, Seen] | None = None) -> None:
        self.view = View(u64(seed))
        self.view.side, self.view.chronicle = side, Chronicle(True)
        self._is_spectator = team is None
        self._has_upkept = False
        self._me, self._foe = _Side(self.view.me), _Side(self.view.foe)
        self._positions: dict[int, int] = {}
        self._hidden_powers: dict[int, int] = {}  # The power of each of ours, by place.
        self._copied_power = 0  # That of the active Pokémon, while it is transformed.
        for who, pokemon in (team or {}).items():
            self._me.places[who] = len(self.view.me.team)
            self.view.me.team.append(pokemon)
        self._just_used: tuple[str, str] | None = None  # Who used up what, in this move.

    @classmethod
    def for_request(cls, request: Request, seed: int, ivs: Mapping[Species, Stats]) -> Self:
        """`ivs` are ours, where known: a request gives only the active Hidden Power's power."""
        team = {row["ident"]: _own_pokemon(row) for row in request["side"]["pokemon"]}
        builder = cls(int(request["side"]["id"][1]) - 1, seed, team)
        for place, pokemon in enumerate(team.values()):
            own = ivs.get(pokemon.species, PERFECT_IVS)
            builder._hidden_powers[place] = hidden_power_power(own)
        return builder

    def hear(self, event: Event) -> None:
        if handler := HANDLERS.get(event.kind):
            handler(self, event)

    def be_asked(self, request: Request) -> None:
        """Take in a request for a choice, which also tells the truth about our own Team."""
        view, me = self.view, self.view.me
        offer = request["active"][0] if "active" in request else {"moves": []}
        moves = [move for move in offer["moves"] if "pp" in move]
        view.usable = sum(1 << slot for slot, move in enumerate(moves) if not move["disabled"])
        if moves and not self._me.transformed:
            me.active.spent = sum(1 << slot for slot, move in enumerate(moves) if not move["pp"])
            me.active.pp[:] = [move["pp"] for move in moves]
        for move in moves:
            if move["id"] == HIDDEN_POWER.id:  # Its name is such as "Hidden Power Ice 70".
                power = int(move["move"].split()[-1])
                if self._me.transformed:
                    self._copied_power = power
                else:
                    self._hidden_powers[me.place] = power

        for position, row in enumerate(request["side"]["pokemon"], 1):
            place = self._me.places[row["ident"]]
            self._positions[place] = position
            _set_health(me.team[place], health_of(row["condition"]))
            is_copy = self._me.transformed and place == me.place
            power = self._copied_power if is_copy else self._hidden_powers[place]
            known = tuple(_own_move(name, power) for name in row["moves"])
            if known != me.team[place].moves:
                me.team[place].moves = known

        bench = any(each.hp > 0 and each is not me.active for each in me.team)
        view.can_switch = bench and not (offer.get("trapped") or offer.get("maybeTrapped"))
        self.await_choice(may_move="active" in request)

    def await_choice(self, *, may_move: bool) -> None:
        """Call it for each turn, and for each switch that is forced on this side."""
        view = self.view
        for side in (self._me, self._foe):
            side.view.locked = side.lock.move(side.view, view.turn)
        view.is_midturn = not may_move and not self._has_upkept
        if may_move:
            view.ask = Ask.TURN
        else:
            view.ask = Ask.RECIPIENT if view.me.active.hp > 0 else Ask.REPLACEMENT

    def choice(self, action: int) -> str:
        """An action in Showdown's words."""
        if action < SWITCH:
            return f"move {action + 1}"
        return f"switch {self._positions[action - SWITCH]}"

    def _health(self, event: Event, place: int) -> Health:
        """A replay may give exact HP where the View has a percentage, or the other way round."""
        hp, max_hp, status = health = event.health(place)
        whole = self._pokemon(event).max_hp
        if max_hp in (0, whole):
            return health
        shown = percent(hp, max_hp)
        return Health(shown if whole == 100 else hp_from(shown, whole), whole, status)

    def _side(self, event: Event) -> _Side:
        return self._me if event.side == self.view.side else self._foe

    def _other(self, side: _Side) -> _Side:
        return self._foe if side is self._me else self._me

    def _pokemon(self, event: Event) -> Seen:
        side = self._side(event)
        return side.view.team[side.places[event.who]]

    def _opposite(self, event: Event) -> Seen:
        return self._other(self._side(event)).view.active

    def _on_teamsize(self, event: Event) -> None:
        self._side(event).view.size = int(event.part(1))

    def _on_turn(self, event: Event) -> None:
        self.view.turn, self._has_upkept = int(event.part(0)), False
        for side in (self._me, self._foe):
            view, pokemon = side.view, side.view.active
            pokemon.ruled_out |= side.witness.began_turn(pokemon, view.confused)
            pokemon.began_turn_hurt |= seems_to_lack_leftovers(pokemon, view.seeded)

    def _on_upkeep(self, event: Event) -> None:
        self._has_upkept = True
        for side in (self._me, self._foe):
            side.wish_turns = max(side.wish_turns - 1, 0)
            side.recharge_turns = max(side.recharge_turns - 1, 0)
            side.view.wish = side.wish_turns == 1
            side.view.recharging &= side.recharge_turns > 0
            side.view.doom_turns = max(side.view.doom_turns - 1, 0)
            side.view.doom = side.view.doom if side.view.doom_turns else None
            side.lock.end_turn()
            if not side.has_perished:
                side.view.active.ruled_out |= side.witness.ended_turn(side.view.active)

    def _on_switch(self, event: Event) -> None:
        side = self._side(event)
        passed = event.cause == "Baton Pass"
        is_chosen = side.has_led and side.view.active.hp > 0 and not passed
        self._send_out(event, passed)
        if is_chosen:
            side.view.switches += 1
            side.view.switch_streak += 1
            self.view.chronicle.switched(self.view.turn, event.side)

    def _on_drag(self, event: Event) -> None:
        self._send_out(event, False)

    def _send_out(self, event: Event, passed: bool) -> None:
        side = self._side(event)
        if event.who not in side.places:
            side.places[event.who] = len(side.view.team)
            side.view.team.append(sighted(*species_and_level(event.part(1))))
        entering = self._pokemon(event)
        if passed:
            entering.boosts.copy_from(side.view.active.boosts)
        if side.has_led:
            leaving = side.view.active
            if leaving.status is not Status.NONE:
                leaving.ruled_out |= side.witness.lacks(leaving, Ability.NATURAL_CURE)
            self._withdraw(side, passed)
        side.has_led = True
        side.view.place = side.places[event.who]
        _set_health(entering, self._health(event, 2))
        self.view.chronicle.arrived(self.view.turn, event.side, entering.species)
        talked = side.talked.pop(side.view.place, 0)
        entering.turns_asleep = max(entering.turns_asleep - talked, 0)

    def _withdraw(self, side: _Side, passed: bool) -> None:
        view, leaving = side.view, side.view.active
        leaving.boosts.clear()
        leaving.type1, leaving.type2 = leaving.species.type1, leaving.species.type2
        leaving.flash_fire, leaving.toxic_turns = False, 0
        if side.own_ability is not None:
            leaving.ability = side.own_ability
        side.own_ability, side.transformed, view.last_move = None, False, None
        side.lock, view.disabled = Lock(), None
        side.witness.clear()
        side.has_perished = False
        for volatile in _LEFT_BEHIND if passed else _LEFT_BEHIND + _PASSED_ON:
            setattr(view, volatile, False)
        if not passed:
            view.perish_count = view.substitute_hits = 0
            self._other(side).view.held = False

    def _on_move(self, event: Event) -> None:
        self._just_used = None
        side, user, move = self._side(event), self._pokemon(event), move_named(event.part(1))
        caller = to_id(event.cause)
        self._other(side).lock.close()
        side.used, side.using, self._other(side).using = move, move, None
        side.lock.used(move, caller == "lockedmove", user.status)
        if move is WISH and not side.wish_turns:
            side.wish_turns = 2
        is_own = caller in ("", "sleeptalk", "pursuit") and not side.transformed
        is_new = move is not STRUGGLE and move not in user.moves and len(user.moves) < 4
        if (side is self._foe or self._is_spectator) and is_own and is_new:
            user.moves = (*user.moves, move)
        if caller in ("", "pursuit"):
            last = side.view.last_move
            user.changed_moves |= last is not None and move is not last and move is not STRUGGLE
            user.ruled_out |= side.witness.chose(move)
            side.view.last_move, side.view.switch_streak = move, 0
            if user.status is Status.SLEEP:
                side.talked[side.view.place] = side.talked_before + 1
            foe = self._other(side).view
            act = self.view.chronicle.chose(self.view.turn, event.side, move, user, foe.active)
            act.weather = self.view.weather
            act.reflect, act.light_screen = foe.reflect, foe.light_screen
        else:
            self.view.chronicle.close()

    def _on_pause(self, event: Event) -> None:
        """An empty line comes before the end of the turn."""
        self.view.chronicle.close()
        self._me.using = self._foe.using = None
        self._me.lock.close()
        self._foe.lock.close()

    def _on_prepare(self, event: Event) -> None:
        self._side(event).lock.begin(move_named(event.part(1)))

    def _on_anim(self, event: Event) -> None:
        """Solar Beam needs no charging in the sun."""
        self._side(event).lock.end()

    def _on_crit(self, event: Event) -> None:
        self.view.chronicle.critical_hit()

    def _on_effectiveness(self, event: Event) -> None:
        self._see_hit(event, 1 if event.kind == "-supereffective" else -1)

    def _see_hit(self, event: Event, effect: int) -> None:
        """The first news of an attack that reached the event's Pokémon, or its Substitute."""
        witness, target = self._side(event).witness, self._pokemon(event)
        attacker = self._other(self._side(event))
        move, attacker.using = attacker.using, None
        if move is HIDDEN_POWER and not attacker.transformed:
            attacker.view.active.ruled_out |= witness.after_power_hit(target, effect)
        elif move is not None and move.is_attack:
            target.ruled_out |= witness.was_hit(target, move)

    def _see_no_effect(self, event: Event) -> None:
        side = self._side(event)
        attacker = self._other(side)
        if attacker.using is HIDDEN_POWER and not attacker.transformed:
            attacker.view.active.ruled_out |= side.witness.after_power_failed(side.view.active)

    def _on_damage(self, event: Event) -> None:
        side, pokemon, cause = self._side(event), self._pokemon(event), to_id(event.cause)
        if cause in _LATE_DAMAGE or "partiallytrapped" in event.tags:
            side.witness.before_late_damage(pokemon)
        elif cause == "recoil" and side.used is not STRUGGLE:
            pokemon.ruled_out |= side.witness.lacks(pokemon, Ability.ROCK_HEAD)
        elif not event.tags:
            self._see_hit(event, 0)
        self._on_hp(event)
        if not event.tags:
            self.view.chronicle.struck(event.side, self._pokemon(event))
            self._other(self._side(event)).lock.hit(self.view.turn)
        elif to_id(event.cause) == "confusion":
            self._side(event).lock.interrupt()

    def _on_cant(self, event: Event) -> None:
        side = self._side(event)
        side.lock.interrupt()
        if event.part(1) == "slp":
            self._pokemon(event).turns_asleep += 1
            side.talked_before = side.talked.pop(side.view.place, 0)
        elif event.part(1) == "recharge":
            side.view.recharging = False

    def _on_mustrecharge(self, event: Event) -> None:
        side = self._side(event)
        side.view.recharging, side.recharge_turns = True, 2

    def _on_hp(self, event: Event) -> None:
        pokemon, source = self._pokemon(event), to_id(event.cause)
        _set_health(pokemon, self._health(event, 1))
        if source == "psn" and pokemon.status is Status.TOXIC:
            pokemon.toxic_turns += 1
        elif source in ("leftovers", "shellbell"):
            pokemon.item = ITEMS[source]
        elif source in ("voltabsorb", "waterabsorb"):
            self._on_immune(event)

    def _on_faint(self, event: Event) -> None:
        _set_health(self._pokemon(event), Health(0, 0, "fnt"))
        self._withdraw(self._side(event), False)

    def _on_status(self, event: Event) -> None:
        pokemon = self._pokemon(event)
        _set_status(pokemon, Status.NONE)
        _set_status(pokemon, Status(event.part(1)))
        pokemon.resting = to_id(event.cause) == "rest"
        side = self._side(event)
        side.talked[side.view.place] = side.talked_before = 0

    def _on_curestatus(self, event: Event) -> None:
        side = self._side(event)
        if event.who in side.places:
            pokemon = self._pokemon(event)
            _set_status(pokemon, Status.NONE)
            if to_id(event.cause) == "naturalcure":
                pokemon.ruled_out |= side.witness.has(pokemon, Ability.NATURAL_CURE)

    def _on_cureteam(self, event: Event) -> None:
        for pokemon in self._side(event).view.team:
            _set_status(pokemon, Status.NONE)

    def _on_boost(self, event: Event) -> None:
        """Only Belly Drum sets a stage, and to the top."""
        stages = 12 if event.kind == "-setboost" else int(event.part(2))
        change = {event.part(1): -stages if event.kind == "-unboost" else stages}
        self._pokemon(event).boosts.add(boosts_from(change))

    def _on_clearnegativeboost(self, event: Event) -> None:
        self._pokemon(event).boosts.clear_drops()

    def _on_clearallboost(self, event: Event) -> None:
        self.view.me.active.boosts.clear()
        self.view.foe.active.boosts.clear()

    def _on_copyboost(self, event: Event) -> None:
        self._pokemon(event).boosts.copy_from(self._opposite(event).boosts)

    def _on_start(self, event: Event) -> None:
        side, pokemon, name = self._side(event).view, self._pokemon(event), to_id(event.effect(1))
        if name in _VOLATILES:
            setattr(side, _VOLATILES[name], True)
        elif name.startswith("perish"):
            side.perish_count = int(name[-1])
            self._side(event).has_perished = side.perish_count == 0
        elif name == "typechange":
            pokemon.type1, pokemon.type2 = TYPES[event.part(2)], TYPELESS
        elif name == "flashfire":
            pokemon.flash_fire = True
            _reveal_ability(pokemon, name)
            self._see_no_effect(event)
        elif name == "foresight":
            self._side(event).witness.is_altered = True
        elif name == "disable":
            side.disabled = move_named(event.part(2))
        elif name in ("bide", "uproar") and not event.tags:
            self._side(event).lock.begin(MOVES[name])
        elif name in ("futuresight", "doomdesire"):
            target = self._other(self._side(event)).view
            target.doom, target.doom_turns = MOVES[name], 3

    def _on_end(self, event: Event) -> None:
        side, name = self._side(event), to_id(event.effect(1))
        if name == "substitute":
            side.view.substitute_hits = 0
            self._see_hit(event, 0)
            self._other(side).lock.hit(self.view.turn)
        if name in _VOLATILES:
            setattr(side.view, _VOLATILES[name], False)
        elif name == "disable":
            side.view.disabled = None
        elif name in ("bide", "uproar"):
            side.lock.end()
        elif "partiallytrapped" in event.tags:
            side.view.bound = False
        elif name == "flashfire":
            self._pokemon(event).flash_fire = False
        elif name in ("futuresight", "doomdesire"):
            side.witness.before_late_damage(self._pokemon(event))

    def _on_activate(self, event: Event) -> None:
        side, name = self._side(event), to_id(event.effect(1))
        if name == "trapped":
            side.view.held = True
        elif name == "substitute" and "damage" in event.tags:
            side.view.substitute_hits += 1
            self._see_hit(event, 0)
            self._other(side).lock.hit(self.view.turn)
        elif name == "skillswap":
            side.witness.is_altered = self._other(side).witness.is_altered = True
        elif name in MOVES and MOVES[name].binds:
            side.view.bound = True

    def _on_formechange(self, event: Event) -> None:
        pokemon, species = self._pokemon(event), species_named(event.part(1))
        pokemon.type1, pokemon.type2 = species.type1, species.type2

    def _on_transform(self, event: Event) -> None:
        pokemon, model = self._pokemon(event), self._opposite(event)
        pokemon.type1, pokemon.type2 = model.type1, model.type2
        pokemon.boosts.copy_from(model.boosts)
        self._side(event).transformed = self._side(event).witness.is_altered = True

    def _on_item(self, event: Event) -> None:
        # A White Herb that is used on arrival is reported as used first, and as received after.
        is_spent = (
            self._just_used == (event.part(0), event.part(1))
            and event.part(1) == Item.WHITE_HERB.value
        )
        self._pokemon(event).item = Item.NONE if is_spent else ITEMS[to_id(event.part(1))]
        if to_id(event.cause) == "covet":  # Unlike Thief, it does not announce the loss.
            robbed = self._opposite(event)
            robbed.item, robbed.lost_item = Item.NONE, ITEMS[to_id(event.part(1))]

    def _on_enditem(self, event: Event) -> None:
        if not event.tags:
            self._just_used = (event.part(0), event.part(1))
        pokemon = self._pokemon(event)
        pokemon.item = Item.NONE
        if to_id(event.cause) != "trick":
            pokemon.lost_item = ITEMS.get(to_id(event.part(1)), Item.NONE)

    def _on_ability(self, event: Event) -> None:
        side, pokemon, cause = self._side(event), self._pokemon(event), to_id(event.cause)
        if cause == "trace":
            pokemon.ruled_out |= side.witness.has(pokemon, Ability.TRACE)
        elif not cause and to_id(event.part(1)) == "intimidate":
            pokemon.ruled_out |= side.witness.has(pokemon, Ability.INTIMIDATE)
        if cause in ("trace", "roleplay"):
            side.witness.is_altered = True
            side.own_ability = side.own_ability or pokemon.ability
            pokemon.ability = ABILITIES[to_id(event.part(1))]

    def _on_immune(self, event: Event) -> None:
        _reveal_ability(self._pokemon(event), to_id(event.cause))
        self._see_no_effect(event)

    def _on_weather(self, event: Event) -> None:
        self.view.weather = (
            Weather.NONE if event.part(0) == "none" else Weather(to_id(event.part(0)))
        )

    def _on_side_condition(self, event: Event) -> None:
        side, name, present = (
            self._side(event).view,
            to_id(event.effect(1)),
            event.kind == "-sidestart",
        )
        if name == "spikes":
            side.spikes = side.spikes + 1 if present else 0
        elif name in _SCREENS:
            setattr(side, _SCREENS[name], present)


HANDLERS: dict[str, Callable[[ViewBuilder, Event], None]] = {
    "": ViewBuilder._on_pause,
    "teamsize": ViewBuilder._on_teamsize,
    "turn": ViewBuilder._on_turn,
    "upkeep": ViewBuilder._on_upkeep,
    "-clearallboost": ViewBuilder._on_clearallboost,
    "switch": ViewBuilder._on_switch,
    "drag": ViewBuilder._on_drag,
    "move": ViewBuilder._on_move,
    "cant": ViewBuilder._on_cant,
    "faint": ViewBuilder._on_faint,
    "-mustrecharge": ViewBuilder._on_mustrecharge,
    "-prepare": ViewBuilder._on_prepare,
    "-anim": ViewBuilder._on_anim,
    "-crit": ViewBuilder._on_crit,
    "-supereffective": ViewBuilder._on_effectiveness,
    "-resisted": ViewBuilder._on_effectiveness,
    "-damage": ViewBuilder._on_damage,
    "-heal": ViewBuilder._on_hp,
    "-sethp": ViewBuilder._on_hp,
    "-status": ViewBuilder._on_status,
    "-curestatus": ViewBuilder._on_curestatus,
    "-cureteam": ViewBuilder._on_cureteam,
    "-boost": ViewBuilder._on_boost,
    "-unboost": ViewBuilder._on_boost,
    "-setboost": ViewBuilder._on_boost,
    "-clearnegativeboost": ViewBuilder._on_clearnegativeboost,
    "-copyboost": ViewBuilder._on_copyboost,
    "-start": ViewBuilder._on_start,
    "-end": ViewBuilder._on_end,
    "-activate": ViewBuilder._on_activate,
    "-formechange": ViewBuilder._on_formechange,
    "-transform": ViewBuilder._on_transform,
    "-item": ViewBuilder._on_item,
    "-enditem": ViewBuilder._on_enditem,
    "-ability": ViewBuilder._on_ability,
    "-immune": ViewBuilder._on_immune,
    "-weather": ViewBuilder._on_weather,
    "-sidestart": ViewBuilder._on_side_condition,
    "-sideend": ViewBuilder._on_side_condition,
}


def species_and_level(details: str) -> tuple[Species, int]:
    name, *notes = details.split(", ")
    return species_named(name), next((int(note[1:]) for note in notes if note[0] == "L"), 100)


def _own_pokemon(row: dict[str, Any]) -> Seen:
    max_hp = health_of(row["condition"]).max_hp or 1
    pokemon = Seen(*species_and_level(row["details"]), stats_from(row["stats"], max_hp))
    pokemon.item, pokemon.ability = ITEMS[row["item"]], ABILITIES[row["baseAbility"]]
    return pokemon


@cache
def _own_move(name: str, hidden_power: int) -> Move:
    """A request writes "hiddenpowerice" and "return102"."""
    if name in MOVES or not (parts := _OWN_MOVE.fullmatch(name)):
        return MOVES[name]
    move = MOVES[parts[1]]
    move_type = TYPES[parts[2].capitalize()] if parts[2] else move.type
    return variant(move, move_type, int(parts[3] or hidden_power))


def _set_health(pokemon: Seen, health: Health) -> None:
    pokemon.hp, pokemon.max_hp = health.hp, health.max_hp or pokemon.max_hp
    _set_status(pokemon, Status.NONE if health.status == "fnt" else Status(health.status))


def _set_status(pokemon: Seen, status: Status) -> None:
    if status is not pokemon.status:
        pokemon.status = status
        pokemon.turns_asleep, pokemon.toxic_turns, pokemon.resting = 0, 0, False


def _reveal_ability(pokemon: Seen, name: str) -> None:
    ability = ABILITIES.get(name, Ability.NONE)
    if (
        pokemon.ability is Ability.UNKNOWN
        and ability in _TELLING
        and ability in pokemon.species.abilities
    ):
        pokemon.ability = ability
