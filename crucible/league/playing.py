"""One run: a Decider through the Challenge, with every decision logged."""

import gc
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crucible.dex.chronicle import percent
from crucible.dex.moves import Move
from crucible.engine.cues import Cue
from crucible.errors import HarnessError
from crucible.league.damage import Blow, sure_kos, threats
from crucible.league.match import Challenge
from crucible.league.menus import is_clear_ko, is_potion, menu_of
from crucible.league.pilots import PilotWithBag, with_bag
from crucible.league.setups import Setup, drawn
from crucible.models.answers import Answer, CachedDecider
from crucible.models.asker import cache_folder
from crucible.models.budget import Budget
from crucible.models.deciders import Decider
from crucible.models.menu import Menu
from crucible.models.registry import decider_from
from crucible.util.files import Store, code_digest, digest
from crucible.util.processes import Parent
from crucible.util.text import printable

_LONGEST_REPLY = 300  # Characters that are logged.


class LoggedDecision(NamedTuple):
    """One decision. A result stores these by column, as its `per_decision`."""

    trainer: str
    turn: int
    moment: str
    pokemon: str
    hp: int
    max_hp: int
    foe: str
    foe_hp: int
    options: list[str]
    odds: list[float] | None
    choice: int
    kind: str
    outcome: str
    happened: list[str]
    hp_lost: int
    took_clear_ko: bool | None
    foe_took_ko: bool | None
    patient_hp: float | None
    potion_odds: float | None
    seconds: float | None
    cost: float | None
    reply: str


@dataclass
class RunLog:
    """A run that was `stopped` has the failed answer, and no `ending`."""

    entries: list[LoggedDecision] = field(default_factory=list)
    ending: dict[str, Any] = field(default_factory=dict)
    builds: set[str] = field(default_factory=set)
    reused: int = 0
    stopped: Answer | None = None


class Playthrough:
    """A Challenge, a Menu at a time."""

    def __init__(self, setup: Setup, seed: str, number: int) -> None:
        self.challenge: Challenge = setup.challenge(seed, number)
        self.threats: dict[Move, Blow] = {}
        self._setup, self._draws = setup, random.Random(drawn(seed, number, "menus"))
        self._seed = 0

    def __iter__(self) -> Iterator[Menu]:
        """The caller takes an action for each."""
        while not self.challenge.ending:
            self._seed = self._draws.getrandbits(60)
            yield self.menu()

    def menu(self) -> Menu:
        match = self.challenge.match
        self.threats = threats(match.battle.p2.active) if match.moment == "turn" else {}
        return menu_of(self.challenge, self._setup, self.threats, self._seed)


def cached_decider(
    name: str, decider: Decider, budget: Budget, topic: object, *, cache: bool
) -> CachedDecider:
    """For one `topic`, such as a run. Our own quick Deciders' answers are not worth keeping."""
    decider, store = with_bag(decider), None
    is_slow = isinstance(decider, PilotWithBag) and decider.policy.is_slow
    if is_slow or not decider.is_local:
        # Each answer has its Menu for a key, so it outlasts a change of the league's version.
        key = digest([1, is_slow and code_digest(), decider.identity, topic])
        store = Store(cache_folder() / "league" / f"{key}.jsonl")
    return CachedDecider(
        name, decider, budget, store, reuse=cache, is_strict=True, upgrade=_upgraded
    )


def _upgraded(entry: Any) -> tuple[str, dict[str, Any]]:
    """Reads the first release's entries too, which have their key in the field `menu`."""
    return (entry["menu"], entry) if isinstance(entry, dict) else (entry[0], entry[1])


def play(cached: CachedDecider, setup: Setup, seed: str, number: int) -> RunLog:
    playthrough, log = Playthrough(setup, seed, number), RunLog()
    try:
        for menu in playthrough:
            answer = cached.ask(menu)
            if answer.outcome == "failed":
                log.stopped = answer
                break
            log.entries.append(_take(playthrough, menu, answer))
            log.builds.update(filter(None, [answer.build]))
    except HarnessError as error:
        where = f"{cached.name}, seed {number}, decision {len(log.entries) + 1}"
        raise HarnessError(
            f"Harness fault ({where}): {error} No result was written. The fault is crucible's: "
            "please report it, with this command."
        ) from error
    if not log.stopped:
        log.ending = _ending(playthrough.challenge) | {"paste": setup.party_at(seed, number).paste}
    log.reused = cached.reused
    return log


def _take(playthrough: Playthrough, menu: Menu, answer: Answer) -> LoggedDecision:
    """An answer that is no option is counted, and a choice is drawn in its place."""
    challenge, options = playthrough.challenge, menu.options
    match, names = challenge.match, [option.name for option in options]
    me = match.battle.p1.active
    foe = match.coming or me.foe
    is_valid = answer.choice in names
    draws = random.Random(menu.seed)
    choice = names.index(answer.choice) if is_valid else draws.randrange(len(names))
    facts, odds = options[choice].facts, answer.odds
    clear_kos = [*filter(is_clear_ko, options)]
    foe_kos = sure_kos(playthrough.threats, me)
    potions = [odds.get(option.name, 0) for option in filter(is_potion, options)] if odds else []
    before = (
        *(match.trainer.name, match.battle.turn, match.moment),
        *(match.names[me.place], me.hp, me.max_hp),
        *(foe.species.name, percent(foe.hp, foe.max_hp)),
    )
    challenge.take(challenge.actions[choice])
    return LoggedDecision(
        *before,
        options=names,
        odds=[round(odds.get(name, 0), 4) for name in names] if odds else None,
        choice=choice,
        kind=facts["kind"],
        outcome=outcome_of(answer, menu),
        happened=challenge.news,
        hp_lost=challenge.hp_lost,
        took_clear_ko=options[choice] in clear_kos if clear_kos else None,
        foe_took_ko=challenge.foe_move in foe_kos if foe_kos else None,
        patient_hp=round(facts["HP"] / facts["max HP"], 4) if facts["kind"] == "item" else None,
        potion_odds=round(max(potions), 4) if potions else None,
        seconds=answer.seconds,
        cost=answer.cost,
        reply="" if is_valid else printable(answer.reply or answer.choice, _LONGEST_REPLY),
    )


def outcome_of(answer: Answer, menu: Menu) -> str:
    if any(option.name == answer.choice for option in menu.options):
        return "chose"
    return "truncated" if answer.outcome == "truncated" else "invalid"


def _ending(challenge: Challenge) -> dict[str, Any]:
    luck = challenge.luck
    return {
        "battles_won": challenge.won,
        "ending": challenge.ending,
        "team_max_hp": challenge.max_hp,
        "criticals": luck[0, Cue.CRITICAL],
        "misses": luck[0, Cue.MISSED],
        "foe_criticals": luck[1, Cue.CRITICAL],
        "foe_misses": luck[1, Cue.MISSED],
    }


@dataclass(frozen=True)
class RunOrder:
    """One run. `source` names its Decider, if that is one of ours."""

    model: str
    source: str
    setup: Setup
    seed: str
    number: int
    cache: bool

    def carry_out(self, decider: Decider, budget: Budget) -> RunLog:
        topic = [self.setup.terms, self.seed, self.number]
        cached = cached_decider(self.model, decider, budget, topic, cache=self.cache)
        return play(cached, self.setup, self.seed, self.number)


def main(_: str) -> None:
    """A worker, for our own Deciders, which need a core rather than a connection."""
    parent = Parent()
    gc.freeze()
    parent.serve(lambda order: order.carry_out(decider_from(order.source), Budget(None)))


def played_back(
    setup: Setup, seed: str, number: int, logged: Sequence[tuple[list[str], int]]
) -> Playthrough | None:
    """The run as it stood at the last of the `logged` decisions, or None if it now goes otherwise.

    Each is the names of the options, and the place of the one that was chosen.
    """
    playthrough = Playthrough(setup, seed, number)
    for count, ((names, choice), menu) in enumerate(zip(logged, playthrough, strict=False), 1):
        if [option.name for option in menu.options] != names:
            break
        if count == len(logged):
            return playthrough
        playthrough.challenge.take(playthrough.challenge.actions[choice])
    return None
