"""Our Pilots in the league. They choose moves and switches as in OU, and this adds the bag."""

from crucible.dex.view import SWITCH, Ask, View
from crucible.league.facts import SURE_KO
from crucible.models.baselines import OwnPilot
from crucible.models.decider import Decider
from crucible.models.menu import Decision, Menu, Option
from crucible.pilot import switching
from crucible.pilot.board import Board
from crucible.pilot.matchup import Matchup
from crucible.pilot.weights import TUNED
import os, json
from crucible.pilot.fight import fight
P = dict(worth=0.55, low=0.45, outpace=0.7, safe=0.25, bench=0.6, soft=0.75, stay=0.05, fear=1.0, fight=-9, ko=0.25) | json.loads(os.environ.get("P", "{}"))


class PilotWithBag(OwnPilot):
    def choose(self, menu: Menu) -> str:
        assert menu.position is not None
        view, names = menu.position
        board = Board(view, TUNED)
        board.update()
        if menu.options[0].facts["kind"] == "stay":
            return names[SWITCH + _best_to_meet_the_foe(board)]
        item = _item_to_use(menu, board) if view.ask is Ask.TURN else None
        return item.name if item else super().choose(menu)


def with_bag(decider: Decider) -> Decider:
    return PilotWithBag(decider.policy) if isinstance(decider, OwnPilot) else decider


def _best_to_meet_the_foe(board: Board) -> int:
    entry, scores = Matchup(board), {}
    for piece in board.mine:
        if piece.hp > 0:
            entry.face(piece, board.foe())
            scores[piece.place] = switching.arrive(entry, None, 0.0, False) + P["stay"] * piece.is_active()
    return int(max(scores, key=scores.__getitem__))


def _item_to_use(menu: Menu, board: Board) -> Option | None:
    stay = Matchup(board)
    stay.face(board.active(), board.foe())
    stay.expect_attack()
    hp, hit = board.active().hp, stay.incoming * stay.foe_acts * P["soft"]
    can_ko = any(o.facts.get("KO") == SURE_KO and "strikes" not in o.facts for o in menu.options)
    leads = stay.me_before.speed > stay.foe_before.speed
    items = [o for o in menu.options if o.facts.get("heals")]
    items.sort(key=lambda o: (-o.facts["heals"], "cures" not in o.facts, -o.facts["left"]))
    def outlook(gain):
        stay.reset(); stay.me.heal(gain)
        return fight(stay.me, stay.foe)
    for option in items:
        gain = option.facts["heals"] / option.facts["max HP"]
        if option.name.endswith(menu.slots[0].name):
            is_due = gain >= P["worth"] or (gain >= P["low"] and hit * P["fear"] >= hp)
            if is_due and hit < P["outpace"] * gain and outlook(gain) > P["fight"] and not (can_ko and leads and hit > P["ko"]):
                return option
        elif gain >= P["bench"] and hit < P["safe"] and hit < hp / 2:
            return option
    return None
