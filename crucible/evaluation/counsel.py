"""The parent's side of a duel in which Deciders play: answering the workers, within one Budget."""

import hashlib
import logging
import random
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace

from crucible.arena.briefing import INSTRUCTIONS
from crucible.arena.question import Question
from crucible.errors import InputError
from crucible.evaluation.checkpoint import Checkpoint
from crucible.evaluation.conduct import Conduct
from crucible.evaluation.records import DeciderRow
from crucible.evaluation.run import StoppedError
from crucible.models.budget import Budget
from crucible.models.consulting import HOPELESS_AFTER, Ruling, consult
from crucible.models.decider import Decider
from crucible.models.lineup import require_ready
from crucible.models.menu import Menu, Option, Slot

_BLANK = Menu({}, (Slot("", ()),))  # For asking whether a Decider has a price.
_MANY_BATTLES = 100

_log = logging.getLogger(__name__)


class Counsel:
    """`deciders` is by seat. Making it fails for a missing key, or a limit that cannot be kept."""

    def __init__(
        self, deciders: Mapping[int, Decider], max_cost: float | None, checkpoint: Checkpoint
    ) -> None:
        self._checkpoint, self._topic = checkpoint, ""
        self._answered: dict[int, str] = {}  # By question. A Battle may be played twice.
        self._deciders, self._budget, self._max_cost = deciders, Budget(max_cost), max_cost
        self._conduct = {seat: Conduct(decider) for seat, decider in deciders.items()}
        self._quiet = threading.Condition()  # Over the two below, and each Conduct.
        self._asking = 0
        self._stopped = ""
        for decider in deciders.values():
            require_ready(decider.name, decider, _BLANK, max_cost)

    def warn_of_cost(self, battles: int) -> None:
        paid = (each for each in self._deciders.values() if each.ceiling(_BLANK))
        if self._max_cost is None and battles > _MANY_BATTLES and (decider := next(paid, None)):
            _log.warning(
                "%s will be asked on each turn of %s battles, with no cost limit. See --max-cost "
                "and --total.",
                decider.name,
                f"{battles:,}",
            )

    def recall(self, topic: str) -> None:
        """Take in the answers of a run of these Battles that was stopped."""
        self._topic = f"{topic} answers"
        for seat, key, ruling in self._checkpoint.pieces(self._topic) if self._deciders else ():
            self._note(seat, key, ruling)
            self._conduct[seat].failures_in_a_row = 0
            if ruling.outcome == "failed":  # If its Battle was not finished, it is asked again.
                self._answered.pop(key, None)

    def answer(self, question: Question) -> int:
        """The fallback is random, since a good one would flatter the model."""
        options = tuple(Option(offer.name, offer.facts) for offer in question.offers)
        slots = (Slot(question.pokemon, options),)
        menu = Menu(question.state, slots, instructions=INSTRUCTIONS, seed=question.seed)
        key = int.from_bytes(hashlib.sha256(repr(question).encode()).digest()[:8])
        if key not in self._answered:
            self._await_ruling(question.seat, key, menu)
        fallback = random.Random(question.seed).choice(question.offers)
        chosen = (offer for offer in question.offers if offer.name == self._answered[key])
        return next(chosen, fallback).action

    def close(self) -> None:
        """No further call is made."""
        self._stop("The duel is over.")

    def row(self, seat: int) -> DeciderRow | None:
        """It waits for the replies that are on their way, since they are paid for."""
        with self._quiet:
            self._quiet.wait_for(lambda: not self._asking)
            return self._conduct[seat].row() if seat in self._conduct else None

    def _await_ruling(self, seat: int, key: int, menu: Menu) -> None:
        """The call is made on a daemon thread, so that Ctrl-C need not wait for its reply."""
        with self._quiet:
            if not self._stopped:
                threading.Thread(target=self._ask, args=(seat, key, menu), daemon=True).start()
                self._asking += 1
            self._quiet.wait_for(lambda: key in self._answered or self._stopped)
            if self._stopped:
                raise StoppedError(self._stopped)

    def _ask(self, seat: int, key: int, menu: Menu) -> None:
        decider = self._deciders[seat]
        try:
            ruling = consult(decider, menu, self._budget)
        except BaseException as error:  # Such as a user's `sys.exit`, which would end this thread.
            reason = f"{decider.name} raised {type(error).__name__}."
            ruling = Ruling("failed", [], text=reason, is_lasting=True)
        with self._quiet:
            self._note(seat, key, ruling)
            self._asking -= 1
            self._quiet.notify_all()
            if ruling.is_lasting:
                self._stop(ruling.text)
            elif self._conduct[seat].failures_in_a_row >= HOPELESS_AFTER:
                self._stop(f"{HOPELESS_AFTER} requests in a row failed. The last: {ruling.text}")
            try:
                self._checkpoint.add(self._topic, (seat, key, replace(ruling, odds=None)))
            except InputError as error:
                self._stop(str(error))

    def _note(self, seat: int, key: int, ruling: Ruling) -> None:
        self._conduct[seat].take(ruling)
        if not ruling.is_lasting:
            self._answered[key] = sys.intern(ruling.choice) if ruling.outcome == "chose" else ""

    def _stop(self, reason: str) -> None:
        with self._quiet:
            self._stopped = self._stopped or reason
            self._quiet.notify_all()
        self._budget.close()
