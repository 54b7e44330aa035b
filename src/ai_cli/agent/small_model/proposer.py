"""Proposing with the embedded model, which writes only the command."""

import math

from ai_cli.agent.messages import fit, user_text
from ai_cli.agent.parsing import checked_command, unfenced, without_thinking
from ai_cli.agent.proposer import Proposed, Situation, complete
from ai_cli.agent.small_model.intent import setting_change, wants_answer
from ai_cli.core.conversation import Turn
from ai_cli.core.model import Backend, Completion, Message, OnText, Query
from ai_cli.core.replies import Answer, Commands, Proposal
from ai_cli.core.verdict import Risk

_ROOM_CHARACTERS = 4000
_ENTRIES_SHOWN = 30
# One line that starts as a command does: no code fence and no sentence.
_ONE_COMMAND = r"root ::= [a-z./~(\[{$] [^\n`]*"
_COMMAND = {"temperature": 0, "max_tokens": 160, "logprobs": True, "grammar": _ONE_COMMAND}
_PROSE = {"temperature": 0, "max_tokens": 500, "repeat_penalty": 1.1}
_EXAMPLES = (
    ("show the last 20 lines of server.log", "tail -n 20 server.log"),
    ("find python files changed today", "find . -name '*.py' -mtime -1"),
    ("how much disk space is free", "df -h"),
)


class SmallModelProposer:
    # Every token that it has not read before costs some 20 ms.
    attachment_limit = 1200

    def __init__(self, backend: Backend, role: str = "", extra: str = "") -> None:
        self.backend = backend
        self._instructions = " ".join(filter(None, (role, extra)))

    def propose(self, situation: Situation, on_text: OnText) -> Proposed:
        last = situation.turns[-1]
        if change := setting_change(last.text):
            return Proposed(change, Completion(last.text))
        messages = fit(situation.turns, self._spell, _ROOM_CHARACTERS)
        if wants_answer(last.text, bool(last.attachments)):
            completion = self._prose(messages, on_text)
            return Proposed(Answer(completion.text), completion)

        place = situation.surroundings
        system = (
            f"Reply with one {place.shell} command for {place.system} and nothing else. "
            f"{self._instructions}"
        )
        examples = [
            message
            for request, command in (*_EXAMPLES, *situation.habits)
            for message in (Message("user", request), Message("assistant", command))
        ]
        files = f"Files here: {', '.join(place.entries[:_ENTRIES_SHOWN])}\n"
        first = Message("user", files * bool(place.entries) + messages[0].content)
        messages = [*examples, first, *messages[1:]]
        query = Query(system.strip(), messages, None, _COMMAND, 2 * len(_EXAMPLES))
        completion = complete(self.backend, query, lambda text: None)
        text = without_thinking(completion.text)
        command = checked_command((unfenced(text) or ("", text))[1])
        lowest = min((token.logprob for token in completion.tokens), default=None)
        certainty = None if lowest is None else int(100 * math.exp(lowest))
        proposal = Proposal(command, risk=Risk.SAFE, certainty=certainty, uncalibrated=True)
        return Proposed(Commands((proposal,)), completion)

    def explain(self, command: str, shell: str, on_text: OnText) -> Completion:
        question = Message("user", f"What does this {shell} command do?\n{command}")
        return self._prose([question], on_text)

    def _prose(self, messages: list[Message], on_text: OnText) -> Completion:
        system = "You help a terminal user. Answer in three sentences at most."
        completion = complete(self.backend, Query(system, messages, sampling=_PROSE), on_text)
        return completion._replace(text=without_thinking(completion.text))

    def _spell(self, turn: Turn) -> str:
        if turn.role == "user":
            return user_text(turn, self.attachment_limit)
        return "\n".join(turn.commands) or turn.text
