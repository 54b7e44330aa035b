"""Proposing with the embedded model, which writes only the command."""

import json
from collections.abc import Callable, Sequence
from itertools import islice

from ai_cli.agent.parsing import checked_command
from ai_cli.agent.proposer import Proposed, Situation, complete
from ai_cli.agent.small_model import certainty, prose
from ai_cli.agent.small_model.bank import examples_for
from ai_cli.agent.small_model.candidates import Candidate, Candidates
from ai_cli.agent.small_model.description import describe
from ai_cli.agent.small_model.details import Details, details_of
from ai_cli.agent.small_model.intent import setting_change, wants_answer
from ai_cli.agent.small_model.prompt import ATTACHMENT_CHARACTERS, Prompt, conversation
from ai_cli.agent.small_model.retrieval import Match, best_matches
from ai_cli.agent.small_model.thread import Thread, thread_of
from ai_cli.agent.small_model.usable import usable_here
from ai_cli.core.errors import BadReply
from ai_cli.core.model import Backend, Completion, Message, OnText, Query, Usage
from ai_cli.core.replies import Answer, Commands, Proposal
from ai_cli.core.verdict import Facts, Risk, Verdict
from ai_cli.system import debug

# Given a request, a command and a place: what the command does, and what seems wrong with it.
Inspector = Callable[[str, str, Facts], tuple[Verdict, Sequence[str]]]

_MATCHES = 3
_LEAST_LIKENESS = 0.55
_SHARE_OF_BEST = 0.85
_FIRST_EXAMPLES = 2
_EXAMPLE_CHARACTERS = 100
# Below these chances of being right, the model is asked again, and alternatives are shown.
_WORTH_A_RIVAL = 0.12
_SURE_ENOUGH = 0.6
_ALTERNATIVES = 2
_TEMPERATURES = (0.8, 1.2)
_CALIBRATED_SHELLS = ("bash", "zsh")


class SmallModelProposer:
    attachment_limit = ATTACHMENT_CHARACTERS

    def __init__(
        self, backend: Backend, fingerprint: str, inspect: Inspector, instructions: str = ""
    ) -> None:
        self.backend = backend
        self._calibration = certainty.CALIBRATED.get(fingerprint)
        self._inspect = inspect
        self._instructions = instructions

    def propose(self, situation: Situation, on_text: OnText) -> Proposed:
        thread = thread_of(situation.turns, situation.request)
        if not thread.later and (change := setting_change(thread.request.text)):
            return Proposed(change, Completion(thread.request.text))
        details = details_of(
            thread.wishes(situation.request), situation.facts.folder, situation.hide
        )
        if not thread.later and wants_answer(
            thread.request.text, has_input=thread.has_input, names_files=bool(details.paths)
        ):
            completion = prose.answer(self.backend, conversation(thread), on_text)
            return Proposed(Answer(completion.text), completion)
        return self._command(situation, thread, details)

    def explain(self, command: str, shell: str, on_text: OnText) -> Completion:
        question = Message("user", f"What does this {shell} command do?\n{command}")
        return prose.answer(self.backend, [question], on_text)

    def _command(self, situation: Situation, thread: Thread, details: Details) -> Proposed:
        place, facts = situation.surroundings, situation.facts
        examples = examples_for(place.shell, place.toolset)
        matches = list(islice(best_matches(details, examples, usable_here(facts)), _MATCHES))
        candidates = Candidates(
            thread.text,
            details,
            matches,
            lambda command: self._inspect(situation.request, command, facts),
            self._calibration or certainty.UNCALIBRATED,
            thread.tried,
        )
        prompt = Prompt(situation, thread, details, self._instructions)
        is_plain = thread.stands_alone and not (self._instructions or situation.habits)
        # An example knows nothing of what was said before, of the input or of the user's ways.
        usage = self._search(prompt, matches, candidates, examples_compete=is_plain)
        ranked = candidates.ranked()
        debug.log("candidates", json.dumps([(found.command, found.signs) for _, found in ranked]))
        (chance, best), *others = ranked
        is_as_measured = is_plain and place.shell in _CALIBRATED_SHELLS
        proposal = Proposal(
            best.command,
            describe(best.verdict, examples),
            # The model gives no label, so this one leaves the risk to our own reading.
            Risk.SAFE,
            min(round(100 * chance), 99),
            uncalibrated=not (self._calibration and is_as_measured),
            alternatives=_alternatives(others) if chance < _SURE_ENOUGH else (),
        )
        return Proposed(Commands((proposal,)), Completion(best.command, usage))

    def _search(
        self,
        prompt: Prompt,
        matches: Sequence[Match],
        candidates: Candidates,
        *,
        examples_compete: bool,
    ) -> Usage:
        """Asks until there is a candidate, and twice if the first is doubtful."""
        usage = Usage()
        failure = BadReply("The model has no other command for this.", "Try other words.")

        def ask(query: Query) -> None:
            nonlocal usage, failure
            try:
                completion = complete(self.backend, query, lambda text: None)
                usage = usage.plus(completion.usage)
                candidates.add_written(checked_command(completion.text.strip()), completion.tokens)
            except BadReply as error:
                failure = error
            else:
                if examples_compete:
                    candidates.add_examples()

        ask(prompt.query(_close(matches[:_FIRST_EXAMPLES])))
        ranked = candidates.ranked()
        if not ranked or ranked[0][0] < _WORTH_A_RIVAL:
            ask(prompt.query([]))
        for temperature in _TEMPERATURES:
            if candidates.has_refusals and not candidates.ranked():
                ask(prompt.query([], temperature))
        if not candidates.ranked():
            raise failure
        return usage


def _close(matches: Sequence[Match]) -> list[Match]:
    """A distant example costs time, and the model mixes it into its command."""
    least = max([_LEAST_LIKENESS, *(_SHARE_OF_BEST * match.likeness for match in matches)])
    close = [match for match in matches if match.likeness >= least]
    length = sum(len(match.example.wordings[0] + match.example.command) for match in close)
    return close if length <= _EXAMPLE_CHARACTERS else close[:1]


def _alternatives(others: Sequence[tuple[float, Candidate]]) -> tuple[str, ...]:
    """An alternative is shown without warnings, so it must deserve none."""
    return tuple(found.command for _, found in others if not found.signs.faulty)[:_ALTERNATIVES]
