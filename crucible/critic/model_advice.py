"""A model's part in a critique. It proposes; the evidence, Showdown and the battles decide."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from crucible.arena.showdown_pool import referee
from crucible.critic import prompt
from crucible.critic.fixes import Fix, Weakness
from crucible.critic.prompt import Corrections, Criticism, Opinion
from crucible.critic.records import DroppedRow
from crucible.critic.team_stats import TeamStats
from crucible.dex.team import Team
from crucible.errors import ModelError
from crucible.experiments.model_use import ModelRow, model_row
from crucible.experiments.suggestions import ProposedFix, UnusableError, fixed_team, place_of
from crucible.models.asker import Asker
from crucible.models.failures import NoKeyError
from crucible.teams.keep import Kept, not_kept
from crucible.util.text import printable, quoted


@dataclass
class Advice:
    weaknesses: list[Weakness] = field(default_factory=list)
    dropped: list[DroppedRow] = field(default_factory=list)
    model: ModelRow | None = None
    notes: list[str] = field(default_factory=list)
    reproducible: bool = True


def consult(
    asker: Asker,
    stats: TeamStats,
    facts: Mapping[str, str],
    known: Sequence[Weakness],
    kept: Kept,
) -> Advice:
    """If the model fails, what it had given so far is kept, and the reason is recorded."""
    conversation, failure = _Conversation(asker, stats, facts, kept), None
    try:
        conversation.hear_criticisms(known)
        conversation.hear_corrections()
    except NoKeyError as error:
        if not asker.calls:
            return Advice(notes=[f"No model was used. {error}"])
        failure = str(error)
    except ModelError as error:
        failure = str(error)
    model = model_row(asker, failure)
    notes = [f"The critique went on without the model. {failure}"] if failure else []
    return Advice(
        conversation.weaknesses(), conversation.dropped(), model, notes, asker.reproducible
    )


class _Conversation:
    def __init__(
        self, asker: Asker, stats: TeamStats, facts: Mapping[str, str], kept: Kept
    ) -> None:
        self._kept = kept
        self._asker, self._stats, self._facts = asker, stats, facts
        self._criticisms: list[tuple[Criticism, list[int]]] = []  # With their fixes' numbers.
        self._legal: dict[int, Team] = {}
        self._refused: dict[int, tuple[ProposedFix, list[str]]] = {}
        self._dropped: list[DroppedRow] = []

    def hear_criticisms(self, known: Sequence[Weakness]) -> None:
        question = prompt.first_prompt(self._stats.team, self._facts, known, self._kept)
        opinion = self._asker.ask(prompt.INSTRUCTIONS, question, Opinion)
        for criticism in opinion.weaknesses[:20]:
            if reason := self._objection(criticism):
                self._dropped.append(DroppedRow(what=_title(criticism), reason=reason))
                continue
            numbers = []
            for fix in criticism.fixes[: prompt.MOST_FIXES_A_CLAIM]:
                numbers.append(len(self._legal) + len(self._refused) + 1)
                self._rule_on(numbers[-1], fix)
            self._criticisms.append((criticism, numbers))

    def hear_corrections(self) -> None:
        if self._refused:
            question = prompt.second_prompt(self._stats.team, self._refused)
            answer = self._asker.ask(prompt.INSTRUCTIONS, question, Corrections)
            corrected = {each.number: each.fix for each in answer.corrections}
            for number in sorted(corrected.keys() & self._refused.keys()):
                self._rule_on(number, corrected[number])

    def weaknesses(self) -> list[Weakness]:
        return [self._weakness(criticism, numbers) for criticism, numbers in self._criticisms]

    def dropped(self) -> list[DroppedRow]:
        return self._dropped + [
            DroppedRow(
                what=f"A fix for: {_title(criticism)}", reason=" ".join(self._refused[number][1])
            )
            for criticism, numbers in self._criticisms
            for number in numbers
            if number in self._refused
        ]

    def _objection(self, criticism: Criticism) -> str:
        if invented := [each for each in criticism.evidence if each not in self._facts]:
            return f"It cites evidence that does not exist: {', '.join(map(quoted, invented[:3]))}."
        if not criticism.evidence:
            return "It cites no evidence."
        if len(self._criticisms) == prompt.MOST_CLAIMS:
            return f"Only the first {prompt.MOST_CLAIMS} claims are followed up."
        return ""

    def _rule_on(self, number: int, fix: ProposedFix) -> None:
        try:
            with referee() as server:
                team = fixed_team(self._stats.team, fix, server)
            if lacking := not_kept(self._kept, team):
                raise UnusableError(lacking)
            self._legal[number] = team
            self._refused.pop(number, None)
        except UnusableError as error:
            self._refused[number] = (fix, error.problems[:5])

    def _weakness(self, criticism: Criticism, numbers: list[int]) -> Weakness:
        team = self._stats.team
        real = {row.archetype.casefold(): row.archetype for row in self._stats.strength.archetypes}
        named = (real.get(each.casefold()) for each in criticism.archetypes)
        fixes = (self._legal[number] for number in numbers if number in self._legal)
        weakness = Weakness(
            kind="claim",
            title=_title(criticism),
            opinion=printable(criticism.mechanism, prompt.LONGEST_MECHANISM),
            evidence=[*dict.fromkeys(criticism.evidence)],
            archetypes=[*dict.fromkeys(filter(None, named))],
            fixes=[*{fix.digest: Fix(fix) for fix in fixes}.values()],
            found_by="model",
        )
        with contextlib.suppress(UnusableError):
            return replace(
                weakness, pokemon=team.members[place_of(team, criticism.pokemon)].species
            )
        return weakness


def _title(criticism: Criticism) -> str:
    return printable(criticism.title, prompt.LONGEST_TITLE) or "Untitled"
