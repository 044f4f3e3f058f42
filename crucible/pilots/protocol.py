"""Building a View from what Showdown tells one side.

poke-env keeps a picture of the battle too, but it loses what Baton Pass hands on and Castform's
type, among other things, so the View is read from the messages themselves.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from mypy_extensions import u64

from crucible.dex.abilities import ABILITIES, Ability
from crucible.dex.chronicle import Chronicle
from crucible.dex.conditions import Status, Weather
from crucible.dex.facts import to_id
from crucible.dex.items import ITEMS, Item
from crucible.dex.moves import MOVES, STRUGGLE, Move, move_named, variant
from crucible.dex.species import Species, species_named
from crucible.dex.stats import boosts_from, stats_from
from crucible.dex.types import TYPELESS, TYPES
from crucible.dex.view import SWITCH, Ask, Seen, SideView, View, sighted
from crucible.pilots.locks import Lock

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
_SCREENS = {"reflect": "reflect", "lightscreen": "light_screen", "safeguard": "safeguard"}
# Abilities that show themselves by stopping a move, where the species might have had another.
_TELLING = (
    *(Ability.VOLT_ABSORB, Ability.WATER_ABSORB, Ability.FLASH_FIRE, Ability.SOUNDPROOF),
    *(Ability.IMMUNITY, Ability.LIMBER, Ability.INSOMNIA, Ability.VITAL_SPIRIT, Ability.WATER_VEIL),
)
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


class Witness:
    """Follows one battle for one side."""

    def __init__(self, request: Request, seed: int) -> None:
        self.view = View(u64(seed))
        self._role = request["side"]["id"]
        self.view.chronicle, self.view.side = Chronicle(True), _index(self._role)
        self._has_upkept = False
        self._me, self._foe = _Side(self.view.me), _Side(self.view.foe)
        self._positions: dict[int, int] = {}
        for row in request["side"]["pokemon"]:
            self._me.places[_name(row["ident"])] = len(self.view.me.team)
            self.view.me.team.append(_own_pokemon(row))
        self._just_used: tuple[str, str] | None = None  # Who used up what, in this move.

    def hear(self, message: Sequence[str]) -> None:
        """Take in one line, split at its bars."""
        if len(message) > 1 and (handler := _HANDLERS.get(message[1])):
            handler(self, *message[2:])

    def be_asked(self, request: Request) -> None:
        """Take in a request for a choice, which also tells the truth about our own Team."""
        view, me = self.view, self.view.me
        offer = request["active"][0] if "active" in request else {"moves": []}
        moves = [move for move in offer["moves"] if "pp" in move]
        view.usable = sum(1 << slot for slot, move in enumerate(moves) if not move["disabled"])
        if moves and not self._me.transformed:
            me.active.spent = sum(1 << slot for slot, move in enumerate(moves) if not move["pp"])
            me.active.pp[:] = [move["pp"] for move in moves]
        for side in (self._me, self._foe):
            side.view.locked = side.lock.move(side.view, view.turn)

        for position, row in enumerate(request["side"]["pokemon"], 1):
            place = self._me.places[_name(row["ident"])]
            self._positions[place] = position
            _set_condition(me.team[place], row["condition"])
            if (known := tuple(map(_own_move, row["moves"]))) != me.team[place].moves:
                me.team[place].moves = known

        bench = any(each.hp > 0 and each is not me.active for each in me.team)
        view.can_switch = bench and not (offer.get("trapped") or offer.get("maybeTrapped"))
        view.is_midturn = "active" not in request and not self._has_upkept
        if "active" in request:
            view.ask = Ask.TURN
            view.begin_turn()
        else:
            view.ask = Ask.RECIPIENT if me.active.hp > 0 else Ask.REPLACEMENT

    def choice(self, action: int) -> str:
        """An action in Showdown's words."""
        if action < SWITCH:
            return f"move {action + 1}"
        return f"switch {self._positions[action - SWITCH]}"

    def _side(self, who: str) -> _Side:
        return self._me if who.startswith(self._role) else self._foe

    def _other(self, side: _Side) -> _Side:
        return self._foe if side is self._me else self._me

    def _pokemon(self, who: str) -> Seen:
        side = self._side(who)
        return side.view.team[side.places[_name(who)]]

    def _on_teamsize(self, who: str, size: str) -> None:
        self._side(who).view.size = int(size)

    def _on_turn(self, turn: str) -> None:
        self.view.turn, self._has_upkept = int(turn), False

    def _on_upkeep(self) -> None:
        self._has_upkept = True
        for side in (self._me, self._foe):
            side.wish_turns = max(side.wish_turns - 1, 0)
            side.recharge_turns = max(side.recharge_turns - 1, 0)
            side.view.wish = side.wish_turns == 1
            side.view.recharging &= side.recharge_turns > 0
            side.view.doom_turns = max(side.view.doom_turns - 1, 0)
            side.view.doom = side.view.doom if side.view.doom_turns else None
            side.lock.end_turn()

    def _on_switch(self, who: str, details: str, condition: str, *tags: str) -> None:
        side = self._side(who)
        passed = "[from] Baton Pass" in tags
        is_chosen = side.has_led and side.view.active.hp > 0 and not passed
        self._send_out(who, details, condition, passed)
        if is_chosen:
            side.view.switches += 1
            side.view.switch_streak += 1
            self.view.chronicle.switched(self.view.turn, _index(who))

    def _on_drag(self, who: str, details: str, condition: str, *_: str) -> None:
        self._send_out(who, details, condition, False)

    def _send_out(self, who: str, details: str, condition: str, passed: bool) -> None:
        side = self._side(who)
        if _name(who) not in side.places:
            side.places[_name(who)] = len(side.view.team)
            side.view.team.append(sighted(*_species_and_level(details)))
        entering = self._pokemon(who)
        if passed:
            entering.boosts.copy_from(side.view.active.boosts)
        if side.has_led:
            self._withdraw(side, passed)
        side.has_led = True
        side.view.place = side.places[_name(who)]
        _set_condition(entering, condition)
        self.view.chronicle.arrived(self.view.turn, _index(who), entering.species)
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
        for volatile in _LEFT_BEHIND if passed else _LEFT_BEHIND + _PASSED_ON:
            setattr(view, volatile, False)
        if not passed:
            view.perish_count = view.substitute_hits = 0
            self._other(side).view.held = False

    def _on_move(self, who: str, name: str, *tags: str) -> None:
        self._just_used = None
        side, user, move = self._side(who), self._pokemon(who), move_named(name)
        caller = _source(tags)
        self._other(side).lock.close()
        side.lock.used(move, caller == "lockedmove", user.status)
        if move is WISH and not side.wish_turns:
            side.wish_turns = 2
        is_own = caller in ("", "sleeptalk", "pursuit") and not side.transformed
        is_new = move is not STRUGGLE and move not in user.moves and len(user.moves) < 4
        if side is self._foe and is_own and is_new:
            user.moves = (*user.moves, move)
        if caller in ("", "pursuit"):
            last = side.view.last_move
            user.changed_moves |= last is not None and move is not last and move is not STRUGGLE
            side.view.last_move, side.view.switch_streak = move, 0
            if user.status is Status.SLEEP:
                side.talked[side.view.place] = side.talked_before + 1
            foe = self._other(side).view
            act = self.view.chronicle.chose(self.view.turn, _index(who), move, user, foe.active)
            act.weather = self.view.weather
            act.reflect, act.light_screen = foe.reflect, foe.light_screen
        else:
            self.view.chronicle.close()

    def _on_pause(self, *_: str) -> None:
        """An empty line comes before the end of the turn."""
        self.view.chronicle.close()
        self._me.lock.close()
        self._foe.lock.close()

    def _on_prepare(self, who: str, name: str, *_: str) -> None:
        self._side(who).lock.begin(move_named(name))

    def _on_anim(self, who: str, *_: str) -> None:
        """Solar Beam needs no charging in the sun."""
        self._side(who).lock.end()

    def _on_crit(self, _who: str) -> None:
        self.view.chronicle.critical_hit()

    def _on_damage(self, who: str, condition: str, *tags: str) -> None:
        self._on_hp(who, condition, *tags)
        if not tags:
            self.view.chronicle.struck(_index(who), self._pokemon(who))
            self._other(self._side(who)).lock.hit(self.view.turn)
        elif _source(tags) == "confusion":
            self._side(who).lock.interrupt()

    def _on_cant(self, who: str, reason: str, *_: str) -> None:
        side = self._side(who)
        side.lock.interrupt()
        if reason == "slp":
            self._pokemon(who).turns_asleep += 1
            side.talked_before = side.talked.pop(side.view.place, 0)
        elif reason == "recharge":
            side.view.recharging = False

    def _on_mustrecharge(self, who: str) -> None:
        side = self._side(who)
        side.view.recharging, side.recharge_turns = True, 2

    def _on_hp(self, who: str, condition: str, *tags: str) -> None:
        pokemon, source = self._pokemon(who), _source(tags)
        _set_condition(pokemon, condition)
        if source == "psn" and pokemon.status is Status.TOXIC:
            pokemon.toxic_turns += 1
        elif source in ("leftovers", "shellbell"):
            pokemon.item = ITEMS[source]
        else:
            _reveal_ability(pokemon, source)

    def _on_faint(self, who: str) -> None:
        _set_condition(self._pokemon(who), "0 fnt")
        self._withdraw(self._side(who), False)

    def _on_status(self, who: str, status: str, *tags: str) -> None:
        pokemon = self._pokemon(who)
        _set_status(pokemon, Status.NONE)
        _set_status(pokemon, Status(status))
        pokemon.resting = _source(tags) == "rest"
        side = self._side(who)
        side.talked[side.view.place] = side.talked_before = 0

    def _on_curestatus(self, who: str, *_: str) -> None:
        if _name(who) in self._side(who).places:
            _set_status(self._pokemon(who), Status.NONE)

    def _on_cureteam(self, who: str, *_: str) -> None:
        for pokemon in self._side(who).view.team:
            _set_status(pokemon, Status.NONE)

    def _on_boost(self, who: str, stat: str, stages: str, *_: str) -> None:
        self._pokemon(who).boosts.add(boosts_from({stat: int(stages)}))

    def _on_unboost(self, who: str, stat: str, stages: str, *_: str) -> None:
        self._on_boost(who, stat, f"-{stages}")

    def _on_setboost(self, who: str, stat: str, *_: str) -> None:
        self._on_boost(who, stat, "12")  # Only Belly Drum sets a stage, and to the top.

    def _on_clearnegativeboost(self, who: str, *_: str) -> None:
        self._pokemon(who).boosts.clear_drops()

    def _on_clearallboost(self) -> None:
        self.view.me.active.boosts.clear()
        self.view.foe.active.boosts.clear()

    def _on_copyboost(self, who: str, source: str, *_: str) -> None:
        self._pokemon(who).boosts.copy_from(self._pokemon(source).boosts)

    def _on_start(self, who: str, effect: str, *details: str) -> None:
        side, pokemon, name = self._side(who).view, self._pokemon(who), _effect(effect)
        if name in _VOLATILES:
            setattr(side, _VOLATILES[name], True)
        elif name.startswith("perish"):
            side.perish_count = int(name[-1])
        elif name == "typechange":
            pokemon.type1, pokemon.type2 = TYPES[details[0]], TYPELESS
        elif name == "flashfire":
            pokemon.flash_fire = True
            _reveal_ability(pokemon, name)
        elif name == "disable":
            side.disabled = move_named(details[0])
        elif name in ("bide", "uproar") and not details:
            self._side(who).lock.begin(MOVES[name])
        elif name in ("futuresight", "doomdesire"):
            target = self._other(self._side(who)).view
            target.doom, target.doom_turns = MOVES[name], 3

    def _on_end(self, who: str, effect: str, *tags: str) -> None:
        side, name = self._side(who), _effect(effect)
        if name == "substitute":
            side.view.substitute_hits = 0
            self._other(side).lock.hit(self.view.turn)
        if name in _VOLATILES:
            setattr(side.view, _VOLATILES[name], False)
        elif name == "disable":
            side.view.disabled = None
        elif name in ("bide", "uproar"):
            side.lock.end()
        elif "[partiallytrapped]" in tags:
            side.view.bound = False
        elif name == "flashfire":
            self._pokemon(who).flash_fire = False

    def _on_activate(self, who: str, effect: str = "", *tags: str) -> None:
        side, name = self._side(who), _effect(effect)
        if name == "trapped":
            side.view.held = True
        elif name == "substitute" and "[damage]" in tags:
            side.view.substitute_hits += 1
            self._other(side).lock.hit(self.view.turn)
        elif name in MOVES and MOVES[name].binds:
            side.view.bound = True

    def _on_formechange(self, who: str, forme: str, *_: str) -> None:
        pokemon, species = self._pokemon(who), species_named(forme)
        pokemon.type1, pokemon.type2 = species.type1, species.type2

    def _on_transform(self, who: str, into: str, *_: str) -> None:
        pokemon, model = self._pokemon(who), self._pokemon(into)
        pokemon.type1, pokemon.type2 = model.type1, model.type2
        pokemon.boosts.copy_from(model.boosts)
        self._side(who).transformed = True

    def _on_item(self, who: str, item: str, *tags: str) -> None:
        # A White Herb that is used on arrival is reported as used first, and as received after.
        is_spent = self._just_used == (who, item) and item == Item.WHITE_HERB.value
        self._pokemon(who).item = Item.NONE if is_spent else ITEMS[to_id(item)]
        if _source(tags) == "covet":  # Unlike Thief, it does not announce the loss.
            self._other(self._side(who)).view.active.item = Item.NONE

    def _on_enditem(self, who: str, item: str, *tags: str) -> None:
        if not tags:
            self._just_used = (who, item)
        self._pokemon(who).item = Item.NONE

    def _on_ability(self, who: str, ability: str, *tags: str) -> None:
        if _source(tags) in ("trace", "roleplay"):
            side, pokemon = self._side(who), self._pokemon(who)
            side.own_ability = side.own_ability or pokemon.ability
            pokemon.ability = ABILITIES[to_id(ability)]

    def _on_immune(self, who: str, *tags: str) -> None:
        _reveal_ability(self._pokemon(who), _source(tags))

    def _on_weather(self, weather: str, *_: str) -> None:
        self.view.weather = Weather.NONE if weather == "none" else Weather(to_id(weather))

    def _on_sidestart(self, who: str, effect: str, *_: str) -> None:
        self._set_side_condition(who, _effect(effect), True)

    def _on_sideend(self, who: str, effect: str, *_: str) -> None:
        self._set_side_condition(who, _effect(effect), False)

    def _set_side_condition(self, who: str, name: str, present: bool) -> None:
        side = self._side(who).view
        if name == "spikes":
            side.spikes = side.spikes + 1 if present else 0
        elif name in _SCREENS:
            setattr(side, _SCREENS[name], present)


_HANDLERS: dict[str, Callable[..., None]] = {
    "": Witness._on_pause,
    "teamsize": Witness._on_teamsize,
    "turn": Witness._on_turn,
    "upkeep": Witness._on_upkeep,
    "-clearallboost": Witness._on_clearallboost,
    "switch": Witness._on_switch,
    "drag": Witness._on_drag,
    "move": Witness._on_move,
    "cant": Witness._on_cant,
    "faint": Witness._on_faint,
    "-mustrecharge": Witness._on_mustrecharge,
    "-prepare": Witness._on_prepare,
    "-anim": Witness._on_anim,
    "-crit": Witness._on_crit,
    "-damage": Witness._on_damage,
    "-heal": Witness._on_hp,
    "-sethp": Witness._on_hp,
    "-status": Witness._on_status,
    "-curestatus": Witness._on_curestatus,
    "-cureteam": Witness._on_cureteam,
    "-boost": Witness._on_boost,
    "-unboost": Witness._on_unboost,
    "-setboost": Witness._on_setboost,
    "-clearnegativeboost": Witness._on_clearnegativeboost,
    "-copyboost": Witness._on_copyboost,
    "-start": Witness._on_start,
    "-end": Witness._on_end,
    "-activate": Witness._on_activate,
    "-formechange": Witness._on_formechange,
    "-transform": Witness._on_transform,
    "-item": Witness._on_item,
    "-enditem": Witness._on_enditem,
    "-ability": Witness._on_ability,
    "-immune": Witness._on_immune,
    "-weather": Witness._on_weather,
    "-sidestart": Witness._on_sidestart,
    "-sideend": Witness._on_sideend,
}


def _name(who: str) -> str:
    """ "p1a: Zapdos" and "p1: Zapdos" are both Zapdos."""
    return who.partition(": ")[2]


def _index(who: str) -> int:
    return int(who[1]) - 1


def _effect(text: str) -> str:
    """ "move: Leech Seed" and "Leech Seed" are both leechseed."""
    return to_id(text.rpartition(": ")[2])


def _source(tags: Sequence[str]) -> str:
    return next((_effect(tag[6:]) for tag in tags if tag.startswith("[from]")), "")


def _species_and_level(details: str) -> tuple[Species, int]:
    name, *notes = details.split(", ")
    return species_named(name), next((int(note[1:]) for note in notes if note[0] == "L"), 100)


def _own_pokemon(row: dict[str, Any]) -> Seen:
    max_hp = int(row["condition"].partition("/")[2].partition(" ")[0] or 1)
    pokemon = Seen(*_species_and_level(row["details"]), stats_from(row["stats"], max_hp))
    pokemon.item, pokemon.ability = ITEMS[row["item"]], ABILITIES[row["baseAbility"]]
    return pokemon


@cache
def _own_move(name: str) -> Move:
    """A request writes "hiddenpowerice" and "return102". Hidden Power is taken to be 70."""
    if name in MOVES or not (parts := _OWN_MOVE.fullmatch(name)):
        return MOVES[name]
    move = MOVES[parts[1]]
    move_type = TYPES[parts[2].capitalize()] if parts[2] else move.type
    return variant(move, move_type, int(parts[3] or 70))


def _set_condition(pokemon: Seen, condition: str) -> None:
    """A condition is "61/100 par", or "0 fnt"."""
    health, _, status = condition.partition(" ")
    hp, _, max_hp = health.partition("/")
    pokemon.hp, pokemon.max_hp = int(hp), int(max_hp or pokemon.max_hp)
    _set_status(pokemon, Status.NONE if status == "fnt" else Status(status))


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
