"""Proposals with a reason: the Critic's fixes for the leader, and a model's variants of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from crucible.arena.lanes import referee
from crucible.critic import subject
from crucible.critic.adviser import model_row
from crucible.critic.dossier import Dossier, Losses
from crucible.critic.facts import facts_of
from crucible.critic.proposals import UnusableError, fixed_team
from crucible.critic.records import ModelRow
from crucible.critic.screening import suspects_of
from crucible.critic.suspect import Suspect
from crucible.designer import prompt
from crucible.designer.candidate import Candidate
from crucible.designer.constraints import Constraints
from crucible.dex.team import Team
from crucible.errors import ModelError
from crucible.evaluation import entries, schedule
from crucible.evaluation.gathering import Gathering
from crucible.evaluation.run import Run
from crucible.evaluation.standings import standings
from crucible.models.asker import Asker
from crucible.models.failures import InvalidReplyError, NoKeyError
from crucible.teams import Opponent
from crucible.util.text import printable

_Reply = TypeVar("_Reply", bound=BaseModel)

_FIXES_A_WEAKNESS = 2


class Proposers:
    def __init__(
        self,
        run: Run,
        opponents: Sequence[Opponent],
        constraints: Constraints,
        asker: Asker | None,
        seed: str,
    ) -> None:
        self._run, self._opponents, self._constraints = run, tuple(opponents), constraints
        self._asker, self._seed = asker, seed
        self._usual: Losses | None = None
        self._advised: set[Candidate] = set()
        self._failure: str | None = None
        self.unusable = 0  # The model's proposals that were malformed, illegal or not allowed.
        self.notes: list[str] = []

    @property
    def model(self) -> ModelRow | None:
        return model_row(self._asker, self._failure) if self._asker else None

    def cost(self, each: int) -> int:
        """The most battles that `proposals` plays."""
        return 2 * each * len(self._opponents)

    def proposals(self, ranked: Sequence[Candidate], each: int, generation: int) -> list[Candidate]:
        """For the best Team that has had none yet."""
        leader = next((one for one in ranked if one not in self._advised), None)
        if leader is None:
            return []
        self._advised.add(leader)
        dossier = self._dossier(replace(leader.team, name="leader"), each)
        if dossier is None:
            return []
        suspects = suspects_of(dossier)
        proposed = [
            Candidate(team, leader, "model", reason, generation)
            for team, reason in self._variants(leader.team, suspects, facts_of(dossier))
        ]
        for suspect in suspects:
            allowed = [fix for fix in suspect.fixes if not self._constraints.breach(fix)]
            fixes = allowed[:_FIXES_A_WEAKNESS]
            proposed += [
                Candidate(fix, leader, "critic", suspect.title, generation) for fix in fixes
            ]
        return proposed

    def names(self, teams: Sequence[Team]) -> list[str | None]:
        """The model's name for each Team's Archetype, where it gives one."""
        answer = self._ask(prompt.NAMING, prompt.naming(teams), prompt.Namings)
        named = {each.number: each.archetype for each in answer.teams} if answer else {}
        numbers = range(1, len(teams) + 1)
        return [printable(named.get(number, ""), prompt.LONGEST_NAME) or None for number in numbers]

    def _dossier(self, team: Team, each: int) -> Dossier | None:
        run, opposing = self._run, [opponent.team for opponent in self._opponents]
        if self._usual is None:
            self._usual = subject.usual_losses(opposing, run, each * len(opposing), self._seed)
        pairings, gathering = (
            schedule.against_gauntlet([team], opposing),
            Gathering(run.terms, False),
        )
        battles = schedule.battles_of(pairings, range(each), self._seed)
        outcomes = run.observe(battles, gathering.add)
        ranked = standings(pairings, battles, outcomes, self._opponents, False)
        evidence = gathering.rows(ranked, [team], opposing)
        return (
            Dossier(team, self._opponents, ranked[0], evidence[0], self._usual) if ranked else None
        )

    def _variants(
        self, team: Team, suspects: Sequence[Suspect], facts: Mapping[str, str]
    ) -> list[tuple[Team, str]]:
        weaknesses = [f"{suspect.title}. {suspect.mechanism}" for suspect in suspects]
        cited = {key for suspect in suspects for key in suspect.evidence}
        shown = {k: v for k, v in facts.items() if k in cited or k.startswith(("arch", "pokemon"))}
        question = prompt.proposing(team, weaknesses, shown, self._constraints)
        answer = self._ask(prompt.PROPOSING, question, prompt.Variants)
        variants = []
        for variant in answer.variants[: prompt.MOST_VARIANTS] if answer else ():
            try:
                with referee() as server:
                    changed = fixed_team(team, variant.change, server)
            except UnusableError:
                changed = None
            if changed is None or self._constraints.breach(changed):
                self.unusable += 1
            else:
                variants.append((changed, printable(variant.reason, prompt.LONGEST_REASON)))
        return variants

    def _ask(self, instructions: str, question: str, shape: type[_Reply]) -> _Reply | None:
        """A malformed reply is skipped. After any other failure, the model is asked no more."""
        if self._asker is None or self._failure:
            return None
        try:
            return self._asker.ask(instructions, question, shape)
        except InvalidReplyError:
            self.unusable += shape is prompt.Variants
        except ModelError as error:
            if isinstance(error, NoKeyError) and not self._asker.calls:
                self._asker, note = None, f"No model was used. {error}"
            else:
                self._failure, note = str(error), f"The run went on without the model. {error}"
            self.notes.append(note)
            entries.announce([note], ())
        return None
