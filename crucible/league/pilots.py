"""Our Pilots in the league. They choose as in OU, and this adds the bag and the free switch."""

from crucible.dex.view import SWITCH, Ask
from crucible.league.menus import is_clear_ko
from crucible.models.deciders import Decider, OwnPilot
from crucible.models.menu import Menu, Option
from crucible.pilots.rules import switching
from crucible.pilots.rules.board import Board
from crucible.pilots.rules.matchup import Matchup
from crucible.pilots.rules.weights import TUNED

# Shares of full HP.
_WORTH_A_POTION = 0.65
_WORTH_ONE_IN_DANGER = 0.45
_WORTH_ONE_ON_THE_BENCH = 0.49  # A Revive gives a half, rounded down.
_GENTLE_HIT = 0.25

_OUTPACED = 0.7  # A potion is wasted if the foe's next hit takes back more of it than this.
_SOFTER = 0.75  # The Pilots expect OU's sets, and the trainers' Pokémon have no EVs.
_STAYING = 0.05
_ACCURATE = 70  # Percent.
_FATAL = ("Explosion", "Self-Destruct")
_HELPLESS = ("asleep", "frozen")


class PilotWithBag(OwnPilot):
    def choose(self, menu: Menu) -> str:
        assert menu._position is not None
        view, names = menu._position
        board = Board(view, TUNED)
        board.update()
        if menu.options[0].facts["kind"] == "stay":
            return names[SWITCH + _best_to_meet_the_foe(board)]
        item = _item_to_use(menu, board) if view.ask is Ask.TURN else None
        return item.name if item else _unless_it_can_ko(super().choose(menu), menu)


def with_bag(decider: Decider) -> Decider:
    return PilotWithBag(decider.policy) if isinstance(decider, OwnPilot) else decider


def _best_to_meet_the_foe(board: Board) -> int:
    entry, scores = Matchup(board), {}
    for piece in board.mine:
        if piece.hp > 0:
            entry.face(piece, board.foe())
            scores[piece.place] = switching.arrive(entry, None, 0.0, False)
    scores[board.active().place] += _STAYING
    return int(max(scores, key=scores.__getitem__))


def _unless_it_can_ko(choice: str, menu: Menu) -> str:
    """A Pilot guesses at the foe's stats, and so passes up KOs that the Menu shows to be there."""
    is_a_move = any(each.name == choice and each.facts["kind"] == "move" for each in menu.options)
    kos = {each.name: _dependability(each) for each in filter(is_clear_ko, menu.options)}
    surest = max(kos, key=kos.__getitem__, default=choice)
    return surest if is_a_move and surest in kos and kos[surest][0] >= _ACCURATE else choice


def _dependability(option: Option) -> tuple[int, int]:
    is_costly = option.name in _FATAL
    return 0 if is_costly else option.facts.get("accuracy", 100), option.facts.get("PP", 0)


def _item_to_use(menu: Menu, board: Board) -> Option | None:
    """The one that heals most, and of equals the one that cures too, or else the commonest."""
    stay = Matchup(board)
    stay.face(board.active(), board.foe())
    stay.expect_attack()
    hp, hit = board.active().hp, _SOFTER * stay.incoming * stay.foe_acts
    leads = stay.me_before.speed > stay.foe_before.speed
    can_end_it = leads and hit > _GENTLE_HIT and any(map(is_clear_ko, menu.options))

    def is_due(option: Option) -> bool:
        gain = float(option.facts.get("heals", 0) / option.facts["max HP"])
        if not option.name.endswith(f" on {menu.slots[0].name}"):
            return gain >= _WORTH_ONE_ON_THE_BENCH and hit < min(_GENTLE_HIT, hp / 2)
        if option.facts.get("status") in _HELPLESS and "cures" in option.facts:
            return bool(hit < (hp + gain) / 2)
        least = _WORTH_ONE_IN_DANGER if hit >= hp else _WORTH_A_POTION
        return gain >= least and hit < _OUTPACED * gain and not can_end_it

    due = filter(is_due, (option for option in menu.options if option.facts["kind"] == "item"))
    return max(due, key=_merit, default=None)


def _merit(option: Option) -> tuple[int, bool, int]:
    return option.facts.get("heals", 0), "cures" in option.facts, option.facts["left"]
