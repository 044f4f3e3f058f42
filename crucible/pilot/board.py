"""Both Teams as the Pilot sees them: how each Pokémon fares against each foe, and its worth.

The Board is worked out from the View alone. It is kept between turns only so that what has not
changed is not worked out again.
"""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import damage, is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.types import GRASS, STEEL, TYPELESS
from crucible.dex.view import Seen, SideView, View, sighted
from crucible.pilot import weights
from crucible.pilot.fight import Fighter, fight
from crucible.pilot.guess import guess
from crucible.pilot.kit import Kit, mean_hits

MEAN_ROLL: Final = 0.925
_STRANGER_PLACE: Final = 6
_STRANGER_STATS: Final = Stats(350, 290, 260, 290, 260, 240)
_STRANGER_ATTACK: Final = variant(move_named("Tackle"), TYPELESS, 130)


class Prospect:
    """The shares of one opponent's HP that a Pokémon takes a turn, with no boosts or status."""

    def __init__(self) -> None:
        self.physical = 0.0
        self.special = 0.0
        self.fixed = 0.0
        self.edge = 0.0  # The outcome of their fight from full health.
        self.stale = True


class Piece:
    """One Pokémon on the Board. A foe's stats, item and ability are filled in by guessing."""

    def __init__(self, seen: Seen, side: SideView, place: i64) -> None:
        self.seen = seen
        self.side = side
        self.place = place
        self.now: Pokemon = seen
        self.fresh: Pokemon = seen  # At full health, with no boosts or status.
        self.kit = Kit()
        self.prospects = [Prospect() for _ in range(_STRANGER_PLACE + 1)]
        self.hp = 1.0
        self.worth = 1.0
        self._studied: tuple[Move, ...] = ()
        self._studied_mark: i64 = -1
        self._studied_item = seen.item
        self._studied_ability = seen.ability

    def is_active(self) -> bool:
        return self.place == self.side.place

    def has_news(self) -> bool:
        seen = self.seen
        if seen.item is not self._studied_item or seen.ability is not self._studied_ability:
            return True
        if seen.moves is not self._studied or self._mark() != self._studied_mark:
            return True
        return seen.type1 is not self.fresh.type1 or seen.type2 is not self.fresh.type2

    def study_own(self) -> None:
        seen = self.seen
        self.kit = Kit()
        for slot in range(len(seen.moves)):
            if seen.spent >> slot & 1 == 0:
                self.kit.add(seen.moves[slot], 1.0)
        self.fresh = self._build(seen.stats, seen.item, seen.ability)
        self._note_studied()

    def study_foe(self) -> None:
        likely = guess(self.seen)
        ability = likely.ability if self.seen.ability is Ability.UNKNOWN else self.seen.ability
        self.assume(likely.stats, likely.item, ability, likely.kit)
        self._note_studied()

    def assume(self, stats: Stats, item: Item, ability: Ability, kit: Kit) -> None:
        self.kit = kit
        self.fresh = self._build(stats, item, ability)
        self.now = self._build(stats, item, ability)

    def follow(self) -> None:
        """Take in what changes from turn to turn."""
        seen, now = self.seen, self.now
        self.hp = float(seen.hp) / float(seen.max_hp)
        if now is not seen:
            now.hp = (seen.hp * now.max_hp + 99) // 100
            now.status = seen.status
            now.flash_fire = seen.flash_fire
            now.boosts.copy_from(seen.boosts)

    def _build(self, stats: Stats, item: Item, ability: Ability) -> Pokemon:
        built = Pokemon(self.seen.species, self.seen.level, stats)
        built.type1, built.type2 = self.seen.type1, self.seen.type2
        built.item, built.ability = item, ability
        return built

    def _mark(self) -> i64:
        return self.seen.spent * 2 + (1 if self.seen.changed_moves else 0)

    def _note_studied(self) -> None:
        self._studied = self.seen.moves
        self._studied_mark = self._mark()
        self._studied_item, self._studied_ability = self.seen.item, self.seen.ability


class Board:
    def __init__(self, view: View) -> None:
        self.view = view
        self.mine: list[Piece] = []
        self.foes: list[Piece] = []
        self.stranger = _stranger(view.foe)  # Stands for each foe not yet seen.
        self.mine_left: i64 = 0
        self.foes_left: i64 = 0
        self.unseen: i64 = 0
        self._weather = Weather.NONE
        self._ours = Fighter()
        self._theirs = Fighter()

    def update(self) -> None:
        view = self.view
        weather_changed = view.weather is not self._weather
        self._weather = view.weather
        _enrol(self.mine, view.me)
        _enrol(self.foes, view.foe)
        self.unseen = view.foe.size - len(self.foes)
        self.mine_left, self.foes_left = 0, self.unseen
        for piece in self.mine:
            has_news = piece.has_news()
            if has_news:
                piece.study_own()
            if has_news or weather_changed:
                for prospect in piece.prospects:
                    prospect.stale = True
            piece.follow()
            self.mine_left += 1 if piece.hp > 0.0 else 0
        for foe in self.foes:
            if foe.has_news():
                foe.study_foe()
                for piece in self.mine:
                    piece.prospects[foe.place].stale = True
            foe.follow()
            self.foes_left += 1 if foe.hp > 0.0 else 0
        self._appraise()

    def active(self) -> Piece:
        return self.mine[self.view.me.place]

    def foe(self) -> Piece:
        return self.foes[self.view.foe.place]

    def _appraise(self) -> None:
        """Set each Pokémon's worth from whom it beats, and from who else can."""
        for piece in self.mine:
            piece.worth = 1.0
        for foe in self.foes:
            if foe.hp > 0.0:
                self._appraise_against(foe, 1.0)
        if self.unseen > 0:
            self._appraise_against(self.stranger, float(self.unseen))

    def _appraise_against(self, foe: Piece, copies: float) -> None:
        check: Piece | None = None
        checks: i64 = 0
        foe.worth = 1.0
        for piece in self.mine:
            if piece.hp > 0.0:
                edge = self._edge(piece, foe)
                piece.worth += weights.WINS_MATCHUPS * edge * copies / float(self.foes_left)
                foe.worth -= weights.WINS_MATCHUPS * edge / float(self.mine_left)
                if edge > 0.1 and piece.hp > 0.3:
                    check, checks = piece, checks + 1
        if check is not None and checks == 1 and foe is not self.stranger:
            check.worth += weights.ONLY_CHECK * foe.hp

    def _edge(self, piece: Piece, foe: Piece) -> float:
        prospect = piece.prospects[foe.place]
        if prospect.stale:
            weather = self.view.weather
            _survey(prospect, piece, foe, weather)
            _survey(foe.prospects[piece.place], foe, piece, weather)
            enter_fresh(self._ours, piece, foe, weather)
            enter_fresh(self._theirs, foe, piece, weather)
            prospect.edge = fight(self._ours, self._theirs)
            prospect.stale = False
        return prospect.edge


def share(
    attacker: Pokemon, defender: Pokemon, move: Move, weather: Weather, screened: bool
) -> float:
    """The share of the defender's full HP that a move takes on average, if it hits."""
    dealt = float(damage(attacker, defender, move, weather, screened)) / float(defender.max_hp)
    return dealt * MEAN_ROLL * mean_hits(move) if is_rolled(move) else dealt


def is_screened(side: SideView, move: Move) -> bool:
    return side.light_screen if move.special else side.reflect


def traps(trapper: Pokemon, target: Pokemon) -> bool:
    if trapper.ability is Ability.ARENA_TRAP:
        return target.is_grounded()
    if trapper.ability is Ability.MAGNET_PULL:
        return target.has_type(STEEL)
    return trapper.ability is Ability.SHADOW_TAG


def enter_fresh(fighter: Fighter, piece: Piece, opponent: Piece, weather: Weather) -> None:
    """Fill `fighter` with a Pokémon at its best, facing an opponent at its best."""
    pokemon, kit, prospect = piece.fresh, piece.kit, piece.prospects[opponent.place]
    fighter.reset()
    fighter.physical = prospect.physical
    fighter.special = prospect.special
    fighter.fixed = prospect.fixed
    fighter.speed = float(pokemon.effective_speed(weather))
    fighter.drift = 0.0625 if pokemon.item is Item.LEFTOVERS else 0.0
    fighter.drift -= 0.0625 if pokemon.is_hurt_by(weather) else 0.0
    fighter.healing = max(0.5 * kit.recovery, 0.3 * kit.rest)
    fighter.growth = kit.set_up * (1.0 - opponent.kit.phaze)
    if not opponent.fresh.is_immune_to(Status.TOXIC):
        fighter.poison = 0.14 * kit.toxic * (1.0 - max(opponent.kit.rest, opponent.kit.cure))
    if not opponent.fresh.has_type(GRASS):
        fighter.seeds = 0.09 * kit.leech_seed


def _survey(prospect: Prospect, piece: Piece, opponent: Piece, weather: Weather) -> None:
    prospect.physical = prospect.special = prospect.fixed = 0.0
    for attack in piece.kit.attacks:
        move = attack.move
        dealt = min(share(piece.fresh, opponent.fresh, move, weather, False), 1.6)
        # Only a move that can be repeated KOs in a fight, however hard it hits.
        dealt = (min(dealt, 1.0) if attack.weight < 0.4 else dealt) * attack.weight
        if not is_rolled(move):
            prospect.fixed = max(prospect.fixed, dealt)
        elif move.special:
            prospect.special = max(prospect.special, dealt)
        else:
            prospect.physical = max(prospect.physical, dealt)


def _enrol(pieces: list[Piece], side: SideView) -> None:
    for place in range(len(pieces), len(side.team)):
        pieces.append(Piece(side.team[place], side, place))


def _stranger(side: SideView) -> Piece:
    """An ordinary OU Pokémon with no type."""
    seen = sighted(species_named("Mew"), 100)
    seen.type1 = TYPELESS
    kit = Kit()
    kit.add(_STRANGER_ATTACK, 1.0)
    stranger = Piece(seen, side, _STRANGER_PLACE)
    stranger.assume(_STRANGER_STATS, Item.LEFTOVERS, Ability.NONE, kit)
    return stranger
