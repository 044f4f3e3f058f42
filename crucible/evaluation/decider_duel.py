"""The parent's side of a duel in which Deciders play: answering the workers, within one Budget."""

import random
import threading
from collections.abc import Mapping
from statistics import median

from crucible.errors import InputError
from crucible.evaluation.results import DeciderRow
from crucible.models.answers import HOPELESS_AFTER, Answer, CachedDecider
from crucible.models.budget import Budget
from crucible.models.deciders import Decider
from crucible.models.menu import Menu, Slot
from crucible.models.registry import require_ready
from crucible.models.relay import LAYOUT
from crucible.run.checkpoint import Checkpoint
from crucible.run.runner import StoppedError
from crucible.stats.rates import total, whole_total
from crucible.util.notes import note
from crucible.util.text import printable

_BLANK = Menu({}, (Slot("", ()),))  # For asking whether a Decider has a price.
_MANY_BATTLES = 100
_LONGEST_FAILURE = 500


class DuelDeciders:
    """`deciders` is by seat. Making it fails for a missing key, or a limit that cannot be kept."""

    def __init__(self, deciders: Mapping[int, Decider], max_cost: float | None) -> None:
        self._deciders, self._budget, self._max_cost = deciders, Budget(max_cost), max_cost
        self._cached: dict[int, CachedDecider] = {}
        self._quiet = threading.Condition()  # Over the two below.
        self._asking = 0
        self._stopped = ""
        for decider in deciders.values():
            require_ready(decider.name, decider, _BLANK, max_cost)

    def warn_of_cost(self, battles: int) -> None:
        paid = (each for each in self._deciders.values() if each.ceiling(_BLANK))
        if self._max_cost is None and battles > _MANY_BATTLES and (decider := next(paid, None)):
            note(
                f"{decider.name} will be asked on each turn of {battles:,} battles, with no cost "
                "limit. See --max-cost and --total."
            )

    def resume(self, checkpoint: Checkpoint, topic: str) -> None:
        """Call it before `answer`. It takes in the answers of a run that was stopped."""
        for seat, decider in self._deciders.items():
            store = checkpoint.store(f"{topic} answers {seat}")
            self._cached[seat] = CachedDecider(
                decider.name, decider, self._budget, store, longest_reply=_LONGEST_FAILURE
            )

    def answer(self, question: tuple[int, Menu]) -> str:
        """The fallback is random, since a good one would flatter the model.

        The call is made on a daemon thread, so that Ctrl-C need not wait for its reply.
        """
        (seat, menu), answers = question, list[Answer]()
        with self._quiet:
            if not self._stopped:
                threading.Thread(target=self._ask, args=(seat, menu, answers), daemon=True).start()
                self._asking += 1
            self._quiet.wait_for(lambda: answers or self._stopped)
            if self._stopped:
                raise StoppedError(self._stopped)
        is_valid = answers[0].outcome == "chose"
        return answers[0].choice if is_valid else random.Random(menu.seed).choice(menu.options).name

    def close(self) -> None:
        """No further call is made."""
        self._stop("The duel is over.")

    def row(self, seat: int) -> DeciderRow | None:
        """It waits for the replies that are on their way, since they are paid for."""
        with self._quiet:
            self._quiet.wait_for(lambda: not self._asking)
            return _decider_stats(self._cached[seat]) if seat in self._cached else None

    def _ask(self, seat: int, menu: Menu, answers: list[Answer]) -> None:
        cached = self._cached[seat]
        try:
            answer = cached.ask(menu, odds_of=())
            if last := cached.stopped_by:
                in_a_row = f"{HOPELESS_AFTER} requests in a row failed. The last: "
                self._stop(("" if last.is_lasting else in_a_row) + last.reply)
            answers.append(answer)
        except InputError as error:
            self._stop(str(error))
        except BaseException as error:  # A user's code may raise anything.
            self._stop(f"{cached.name} raised {type(error).__name__}.")
        finally:
            with self._quiet:
                self._asking -= 1
                self._quiet.notify_all()

    def _stop(self, reason: str) -> None:
        with self._quiet:
            self._stopped = self._stopped or reason
            self._quiet.notify_all()
        self._budget.close()


def _decider_stats(cached: CachedDecider) -> DeciderRow:
    """A failure that stops the duel is no decision, though it may have had a cost."""
    answers = [*cached.answers.values()]
    decided = [each for each in answers if not each.is_lasting]
    failures = [each.reply for each in decided if each.outcome == "failed"]
    answered = [each for each in answers if each.outcome != "failed"]
    earlier = sum(each.earlier_failures for each in answers)
    invalid, failed = sum(each.outcome == "invalid" for each in answers), len(failures) + earlier
    decisions, seconds = (
        len(decided) + earlier,
        [e.seconds for e in decided if e.seconds is not None],
    )
    cost, unpriced = total(e.cost for e in answers), sum(e.unpriced_failures for e in answers)
    truncated = sum(each.outcome == "truncated" for each in answers)
    return DeciderRow(
        truncated_replies=truncated,
        effort=cached.decider.effort,
        layout=LAYOUT,
        builds=sorted({each.build for each in answers if each.build}),
        decisions=decisions,
        fallbacks=invalid + truncated + failed,
        fallback_share=(invalid + truncated + failed) / decisions if decisions else None,
        invalid_answers=invalid,
        failed_requests=failed,
        last_failure=printable(failures[-1], _LONGEST_FAILURE) if failures else None,
        cost=None if unpriced and not cost else cost,
        unpriced_failures=unpriced,
        median_latency=round(median(seconds), 3) if seconds else None,
        total_latency=round(sum(seconds), 3) if seconds else None,
        input_tokens=whole_total(each.input_tokens for each in answered),
        output_tokens=whole_total(each.output_tokens for each in answered),
    )
