"""What a form did to which Teams, held for the page that follows it to say."""

import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from crucible.webapp.kept_teams import Arrival, Version

_MOST = 20  # More than anybody has tabs.


@dataclass(frozen=True)
class Receipt:
    """Of a paste, which has `arrivals`, or of what was done to some Teams on the shelf."""

    deed: Literal["sent", "moved", "deleted", "restored"]
    teams: Sequence[Version] = ()
    arrivals: Sequence[Arrival] = ()
    left_out: str = ""  # What a backup held that is no Team of our format.

    def those(self, fate: str) -> list[Version]:
        return [each.version for each in self.arrivals if each.fate == fate]

    def after(self, earlier: "Receipt | None") -> "Receipt":
        """When a form is sent twice, what the first sending added is still news."""
        fates = {_key(each): each for each in earlier.arrivals} if earlier else {}
        arrivals = [
            fates.get(_key(new), new) if new.fate == "known" else new for new in self.arrivals
        ]
        return replace(self, arrivals=arrivals)


class Receipts:
    """The last few, each by the ticket that its form was drawn with. A restart forgets them."""

    def __init__(self) -> None:
        self._held: dict[str, Receipt] = {}
        self.lock = threading.RLock()  # Held from a paste's being kept until its receipt is.

    def get(self, ticket: str) -> Receipt | None:
        return self._held.get(ticket)

    def put(self, ticket: str, receipt: Receipt) -> Receipt:
        with self.lock:
            self._held[ticket] = receipt = receipt.after(self._held.pop(ticket, None))
            if len(self._held) > _MOST:
                del self._held[next(iter(self._held))]
            return receipt


def new_ticket() -> str:
    return secrets.token_hex(6)


def _key(arrival: Arrival) -> tuple[str, int, bool]:
    return arrival.version.id, arrival.version.number, arrival.fate == "deleted"
