"""Both Teams as the Pilot sees them: how each Pokémon fares against each foe, and its worth.

The Board is worked out from the View alone. It is kept between turns only so that what has not
changed is not worked out again.
"""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Weather
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon, weather_between
from crucible.dex.types import STEEL
from crucible.dex.view import Seen, SideView, View, sighted
from crucible.pilots.rules.fight import Prospect, prospects_of
from crucible.pilots.rules.weights import Weights
from crucible.sets.belief.guess import foe_profile
from crucible.sets.library import WRITTEN
from crucible.sets.profile import STRANGER, Profile, own_profile

_NO_PROSPECTS: Final = prospects_of(STRANGER, Weather.NONE)
_STRANGER_PLACE: Final = 6
_TRUE_FOES_AT: Final = 7  # The network's critic also faces ours with the foes as they truly are.
_FIT: Final = 0.3  # With no more HP than this, a Pokémon is a check to nobody.


@mypyc_attr(acyclic=True)
class Piece:
    """One Pokémon on the Board. A foe's stats, item and ability are filled in by guessing."""

    def __init__(self, seen: Seen, now: Pokemon, side: SideView, place: i64) -> None:
        self.seen: Final = seen
        self.side: Final = side
        self.place: Final = place
        self.profile = STRANGER
        self.kit = STRANGER.kit
        self.now: Final = now  # As it stands. For one of ours, that is `seen` itself.
        # Factors on its Profile's stats, for a Pilot that reads damage and the order of moves.
        self.attack = self.sp_attack = self.defense = self.sp_defense = self.speed = 1.0
        self.hp = 1.0
        self.worth = 1.0
        self.has_one_check = False  # Of a foe.
        self._prospects = _NO_PROSPECTS  # Of ours, as is the next.
        self._by_foe: Final[list[Prospect | None]] = [None] * (_TRUE_FOES_AT + 6)
        self._index: Final = place + (_TRUE_FOES_AT if now is seen else 0)  # In such a list.
        self._studied: tuple[Move, ...] = ()
        self._studied_mark: i64 = -1
        self._studied_item = seen.item
        self._studied_ability = seen.ability
        self._studied_type1 = seen.type1
        self._studied_type2 = seen.type2

    def is_active(self) -> bool:
        return self.place == self.side.place

    def has_news(self) -> bool:
        seen = self.seen
        if seen.item is not self._studied_item or seen.ability is not self._studied_ability:
            return True
        if seen.moves is not self._studied or self._mark() != self._studied_mark:
            return True
        return seen.type1 is not self._studied_type1 or seen.type2 is not self._studied_type2

    def study_own(self, weather: Weather) -> None:
        self._adopt(own_profile(self.seen, self.seen.stats, self.seen.moves, self.seen.spent))
        self._prospects = prospects_of(self.profile, weather)
        for index in range(len(self._by_foe)):
            self._by_foe[index] = None

    def take_for(self, profile: Profile) -> None:
        """Of a foe."""
        self._adopt(profile)
        profile.fill_in(self.now)

    def prospect(self, foe: "Piece") -> Prospect:
        """Kept by the foe's place until either is studied again, since a look-up costs more."""
        prospect = self._by_foe[foe._index]
        if prospect is None or prospect.foe is not foe.profile:
            prospect = self._by_foe[foe._index] = self._prospects.against(foe.profile)
        return prospect

    def follow(self) -> bool:
        """Take in what changes from turn to turn, and say whether that bears on anybody's worth."""
        seen, now, had = self.seen, self.now, self.hp
        self.hp = float(seen.hp) / float(seen.max_hp)
        if now is not seen:
            now.hp = (seen.hp * now.max_hp + 99) // 100
            now.status = seen.status
            now.flash_fire = seen.flash_fire
            now.boosts.copy_from(seen.boosts)
        if self.has_one_check:
            return self.hp != had
        return (self.hp > 0.0) != (had > 0.0) or (self.hp > _FIT) != (had > _FIT)

    def is_gone(self) -> bool:
        """Whether it had fainted already, and so has nothing more to tell."""
        return self.hp == 0.0 and self.seen.hp == 0

    def seems_to_lack_leftovers(self) -> bool:
        return self.seen.began_turn_hurt and self.seen.item is Item.UNKNOWN

    def _mark(self) -> i64:
        signs = i64(self.seen.changed_moves) * 2 + i64(self.seems_to_lack_leftovers())
        return self.seen.spent * 4 + signs

    def _adopt(self, profile: Profile) -> None:
        self.profile, self.kit = profile, profile.kit
        self._studied = self.seen.moves
        self._studied_mark = self._mark()
        self._studied_item, self._studied_ability = self.seen.item, self.seen.ability
        self._studied_type1, self._studied_type2 = self.seen.type1, self.seen.type2


class Board:
    def __init__(self, view: View, weights: Weights) -> None:
        self.view: Final = view
        self.weights: Final = weights
        self.mine: Final[list[Piece]] = []
        self.foes: Final[list[Piece]] = []
        self.stranger: Final = _stranger(view.foe)  # Stands for each foe not yet seen.
        self.mine_left: i64 = 0
        self.foes_left: i64 = 0
        self.unseen: i64 = 0
        self._weather = Weather.NONE
        self._is_stale = False

    def update(self) -> None:
        view = self.view
        self._enrol()
        self.unseen = view.foe.size - len(self.foes)
        mine_changed, foes_changed = self._update_mine(), self._update_foes()
        if mine_changed or foes_changed or self._is_stale:
            self._appraise()
        self._is_stale = False

    def forget(self, known: i64) -> None:
        """Take back the sight of all but the first `known` foes, here and in the View."""
        while len(self.view.foe.team) > known:
            self.view.foe.team.pop()
        while len(self.foes) > known:
            self.foes.pop()
        self._is_stale = True

    def study(self, foe: Piece) -> bool:
        """Guess again what it is. Returns whether there was cause to."""
        if not foe.has_news():
            return False
        lacks_leftovers = self.weights.reads_leftovers and foe.seems_to_lack_leftovers()
        foe.take_for(foe_profile(WRITTEN, foe.seen, lacks_leftovers))
        return True

    def active(self) -> Piece:
        return self.mine[self.view.me.place]

    def foe(self) -> Piece:
        return self.foes[self.view.foe.place]

    def weather_on(self, piece: Piece) -> Weather:
        """As it would feel it, against the other side's active Pokémon."""
        other = self.foe() if piece.side is self.view.me else self.active()
        return weather_between(
            piece.now, (other if other.hp > 0.0 else piece).now, self.view.weather
        )

    def _enrol(self) -> None:
        me, foe = self.view.me, self.view.foe
        for place in range(len(self.mine), len(me.team)):
            self.mine.append(Piece(me.team[place], me.team[place], me, place))
        for place in range(len(self.foes), len(foe.team)):
            self.foes.append(_foe_piece(foe.team[place], foe, place))

    def _update_mine(self) -> bool:
        """Returns whether anything that `_appraise` reads has changed, as does the next."""
        weather = self.view.weather
        changed = weather_changed = weather is not self._weather
        self._weather = weather
        self.mine_left = 0
        for piece in self.mine:
            if piece.is_gone() and not weather_changed:  # `search` may bring it back.
                continue
            if weather_changed or piece.has_news():
                piece.study_own(weather)
                changed = True
            changed = piece.follow() or changed
            self.mine_left += i64(piece.hp > 0.0)
        return changed

    def _update_foes(self) -> bool:
        changed = False
        self.foes_left = self.unseen
        for foe in self.foes:
            if foe.is_gone():
                continue
            changed = self.study(foe) or changed
            changed = foe.follow() or changed
            self.foes_left += i64(foe.hp > 0.0)
        return changed

    def _appraise(self) -> None:
        """Set each Pokémon's worth from whom it beats, and from who else can."""
        for piece in self.mine:
            piece.worth = 1.0 + self._role(piece)
        for foe in self.foes:
            if foe.hp > 0.0:
                self._appraise_against(foe, 1.0)
        if self.unseen > 0:
            self._appraise_against(self.stranger, float(self.unseen))

    def _role(self, piece: Piece) -> float:
        return self.weights.healer * piece.kit.recovery + self.weights.sweeper * piece.kit.set_up

    def _appraise_against(self, foe: Piece, copies: float) -> None:
        check: Piece | None = None
        checks: i64 = 0
        foe.worth = self.weights.foe_worth + self._role(foe)
        for piece in self.mine:
            if piece.hp > 0.0:
                edge = piece.prospect(foe).edge
                piece.worth += self.weights.wins_matchups * edge * copies / float(self.foes_left)
                foe.worth -= self.weights.wins_matchups * edge / float(self.mine_left)
                if edge > 0.1 and piece.hp > _FIT:
                    check, checks = piece, checks + 1
        foe.has_one_check = checks == 1 and foe is not self.stranger
        if check is not None and foe.has_one_check:
            check.worth += self.weights.only_check * foe.hp


def is_screened(side: SideView, move: Move) -> bool:
    return side.light_screen if move.special else side.reflect


def traps(trapper: Pokemon, target: Pokemon) -> bool:
    if trapper.ability is Ability.ARENA_TRAP:
        return target.is_grounded()
    if trapper.ability is Ability.MAGNET_PULL:
        return target.has_type(STEEL)
    return trapper.ability is Ability.SHADOW_TAG


def _foe_piece(seen: Seen, side: SideView, place: i64) -> Piece:
    return Piece(seen, Pokemon(seen.species, seen.level, seen.stats), side, place)


def _stranger(side: SideView) -> Piece:
    stranger = _foe_piece(sighted(STRANGER.pokemon.species, 100), side, _STRANGER_PLACE)
    STRANGER.fill_in(stranger.now)
    stranger.now.hp = stranger.now.max_hp
    return stranger
