"""A model's part in a critique. It proposes; the evidence, Showdown and the battles decide."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from crucible.arena.lanes import referee
from crucible.critic import prompt
from crucible.critic.dossier import Dossier
from crucible.critic.prompt import Claim, Corrections, Opinion, ProposedFix
from crucible.critic.proposals import UnusableError, fixed_team, place_of
from crucible.critic.records import CallRow, DroppedRow, ModelRow
from crucible.critic.suspect import Suspect
from crucible.dex.team import Team
from crucible.errors import ModelError, UsageError
from crucible.models.asker import Asker
from crucible.models.client import Client
from crucible.models.failures import NoKeyError
from crucible.models.model import ModelSource
from crucible.models.naming import model_from
from crucible.util.text import printable, quoted


@dataclass
class Advice:
    suspects: list[Suspect] = field(default_factory=list)
    dropped: list[DroppedRow] = field(default_factory=list)
    model: ModelRow | None = None
    notes: list[str] = field(default_factory=list)
    reproducible: bool = True


def asker_for(
    model: ModelSource | None,
    llm: bool,
    effort: str | None,
    base_url: str | None,
    max_cost: float | None,
    cache: bool,
) -> Asker | None:
    """From the options that `critique` and `design` share."""
    if not llm and model is not None:
        raise UsageError("A model was named, and also turned off. Drop one of the two options.")
    if not llm:
        return None
    return Asker(
        model_from(model, effort=effort, base_url=base_url), max_cost=max_cost, cache=cache
    )


def model_row(asker: Asker, failure: str | None) -> ModelRow:
    calls = [CallRow(**call.record()) for call in asker.calls]
    effort = asker.model.effort if isinstance(asker.model, Client) else None
    return ModelRow(name=asker.model.name, effort=effort, calls=calls, failure=failure)


def consult(
    asker: Asker,
    dossier: Dossier,
    facts: Mapping[str, str],
    known: Sequence[Suspect],
) -> Advice:
    """If the model fails, what it had given so far is kept, and the reason is recorded."""
    consultation, failure = _Consultation(asker, dossier, facts), None
    try:
        consultation.hear_claims(known)
        consultation.hear_corrections()
    except NoKeyError as error:
        if not asker.calls:
            return Advice(notes=[f"No model was used. {error}"])
        failure = str(error)
    except ModelError as error:
        failure = str(error)
    model = model_row(asker, failure)
    notes = [f"The critique went on without the model. {failure}"] if failure else []
    return Advice(consultation.suspects(), consultation.dropped(), model, notes, asker.reproducible)


class _Consultation:
    def __init__(self, asker: Asker, dossier: Dossier, facts: Mapping[str, str]) -> None:
        self._asker, self._dossier, self._facts = asker, dossier, facts
        self._claims: list[tuple[Claim, list[int]]] = []  # Each with the numbers of its fixes.
        self._legal: dict[int, Team] = {}
        self._refused: dict[int, tuple[ProposedFix, list[str]]] = {}
        self._dropped: list[DroppedRow] = []

    def hear_claims(self, known: Sequence[Suspect]) -> None:
        question = prompt.first_prompt(self._dossier.team, self._facts, known)
        for claim in self._asker.ask(prompt.INSTRUCTIONS, question, Opinion).weaknesses[:20]:
            if reason := self._objection(claim):
                self._dropped.append(DroppedRow(what=_title(claim), reason=reason))
                continue
            numbers = []
            for fix in claim.fixes[: prompt.MOST_FIXES_A_CLAIM]:
                numbers.append(len(self._legal) + len(self._refused) + 1)
                self._rule_on(numbers[-1], fix)
            self._claims.append((claim, numbers))

    def hear_corrections(self) -> None:
        if self._refused:
            question = prompt.second_prompt(self._dossier.team, self._refused)
            answer = self._asker.ask(prompt.INSTRUCTIONS, question, Corrections)
            corrected = {each.number: each.fix for each in answer.corrections}
            for number in sorted(corrected.keys() & self._refused.keys()):
                self._rule_on(number, corrected[number])

    def suspects(self) -> list[Suspect]:
        return [self._suspect(claim, numbers) for claim, numbers in self._claims]

    def dropped(self) -> list[DroppedRow]:
        return self._dropped + [
            DroppedRow(
                what=f"A fix for: {_title(claim)}", reason=" ".join(self._refused[number][1])
            )
            for claim, numbers in self._claims
            for number in numbers
            if number in self._refused
        ]

    def _objection(self, claim: Claim) -> str:
        if invented := [each for each in claim.evidence if each not in self._facts]:
            return f"It cites evidence that does not exist: {', '.join(map(quoted, invented[:3]))}."
        if not claim.evidence:
            return "It cites no evidence."
        if len(self._claims) == prompt.MOST_CLAIMS:
            return f"Only the first {prompt.MOST_CLAIMS} claims are followed up."
        return ""

    def _rule_on(self, number: int, fix: ProposedFix) -> None:
        try:
            with referee() as server:
                self._legal[number] = fixed_team(self._dossier.team, fix, server)
            self._refused.pop(number, None)
        except UnusableError as error:
            self._refused[number] = (fix, error.problems[:5])

    def _suspect(self, claim: Claim, numbers: list[int]) -> Suspect:
        team = self._dossier.team
        real = {
            row.archetype.casefold(): row.archetype for row in self._dossier.strength.archetypes
        }
        named = (real.get(each.casefold()) for each in claim.archetypes)
        fixes = (self._legal[number] for number in numbers if number in self._legal)
        suspect = Suspect(
            kind="claim",
            title=_title(claim),
            mechanism=printable(claim.mechanism, prompt.LONGEST_MECHANISM),
            evidence=[*dict.fromkeys(claim.evidence)],
            archetypes=[*dict.fromkeys(filter(None, named))],
            fixes=[*{fix.digest: fix for fix in fixes}.values()],
            found_by="model",
        )
        with contextlib.suppress(UnusableError):
            return replace(suspect, pokemon=team.members[place_of(team, claim.pokemon)].species)
        return suspect


def _title(claim: Claim) -> str:
    return printable(claim.title, prompt.LONGEST_TITLE) or "Untitled"
