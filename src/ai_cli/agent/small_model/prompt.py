"""What the embedded model reads. Only what follows the fixed part is read anew, which is slow."""

from collections.abc import Sequence

from ai_cli.agent.loop import REJECTED
from ai_cli.agent.messages import fit, user_text
from ai_cli.agent.proposer import Situation
from ai_cli.agent.small_model.details import Details
from ai_cli.agent.small_model.retrieval import Match
from ai_cli.agent.small_model.thread import Thread
from ai_cli.core.conversation import Surroundings, Turn
from ai_cli.core.model import Message, Query

# Every token that the model has not read before costs some 25 ms.
ATTACHMENT_CHARACTERS = 1200
_ROOM_CHARACTERS = 4000
_REPLY_TOKENS = 100
# One line that starts as a command does: no code fence and no sentence.
_UNIX_LINE = r"""root ::= ([a-z0-9./~(\[{$:>] | [A-Z_]+ "=") [^\n`]* "\n"?"""
_WINDOWS_LINE = r"""root ::= ([a-z0-9.(\[$&] | [A-Z] [A-Za-z]+ "-") [^\n]* "\n"?"""

# They show the form: real paths follow a request in brackets, and the reply is the command alone.
_LESSONS = (
    ("how many warnings are in the worker log (var/worker.log)", "grep -ci warning var/worker.log"),
    ("let me see the trip budget (plans/trip budget.csv)", "cat 'plans/trip budget.csv'"),
    (
        "throw out the pdfs in /srv/inbox that are over 60 days old, but not in subfolders",
        "find /srv/inbox -maxdepth 1 -type f -name '*.pdf' -mtime +60 -delete",
    ),
    ("anything from priya in the git history?", "git log --oneline -i --author=priya"),
    (
        "Prints how many *.c files of bob's under '/opt/lib' were read in the past 20 minutes",
        "find /opt/lib -type f -name '*.c' -user bob -amin -20 | wc -l",
    ),
    ("call the intro chapter preface.md (book/intro.md)", "mv book/intro.md book/preface.md"),
    ('turn the dashes in "red-green-blue" into spaces', "echo 'red-green-blue' | tr '-' ' '"),
    ("which go files use mutex", "grep -rli --include='*.go' mutex ."),
    ("which node do I have", "node --version"),
)
_POWERSHELL_LESSONS = (
    ("let me see the trip budget (plans/trip budget.csv)", "Get-Content 'plans/trip budget.csv'"),
    ("which go files use mutex", "Get-ChildItem -Recurse -Filter *.go | Select-String mutex -List"),
    ("call the intro chapter preface.md (book/intro.md)", "Rename-Item book/intro.md preface.md"),
)
_CMD_LESSONS = (
    ("let me see the trip budget (plans/trip budget.csv)", 'type "plans\\trip budget.csv"'),
    ("which go files use mutex", "findstr /s /m mutex *.go"),
)


def lessons_for(shell: str) -> Sequence[tuple[str, str]]:
    return {"powershell": _POWERSHELL_LESSONS, "cmd": _CMD_LESSONS}.get(shell, _LESSONS)


class Prompt:
    def __init__(
        self, situation: Situation, thread: Thread, details: Details, instructions: str
    ) -> None:
        self._situation = situation
        self._thread = thread
        self._paths = ", ".join(str(path) for path in details.paths if not path.spelled_out)
        self._system = _system_text(situation.surroundings, instructions)

    def query(self, matches: Sequence[Match], temperature: float = 0) -> Query:
        situation, request = self._situation, self._thread.request
        # The nearest to the request counts most.
        examples = [(match.example.wordings[0], match.example.command) for match in matches][::-1]
        text = f"{request.text} ({self._paths})" if self._paths else request.text
        # A small model takes a bare rejection for a new request, and prints "rejected".
        again = Turn("user", f"{text}, with a different command")
        later = [again if turn.text == REJECTED else turn for turn in self._thread.later]
        asked = self._thread._replace(request=request._replace(text=text), later=later)
        is_windows = situation.surroundings.shell in ("powershell", "cmd")
        sampling = {
            "temperature": temperature,
            "seed": len(situation.turns),
            # Ends a runaway early, yet leaves room to copy long names and texts.
            "max_tokens": _REPLY_TOKENS + min(len(self._thread.text), 1000) // 3,
            "logprobs": True,
            "top_logprobs": 1,
            "grammar": _WINDOWS_LINE if is_windows else _UNIX_LINE,
        }
        fixed = _as_messages(lessons_for(situation.surroundings.shell))
        messages = [*fixed, *_as_messages([*examples, *situation.habits]), *conversation(asked)]
        return Query(self._system, messages, None, sampling, len(fixed))


def conversation(thread: Thread) -> list[Message]:
    turns = [*thread.earlier, thread.request, *thread.later]
    return fit(turns, _spell, _ROOM_CHARACTERS)


def _spell(turn: Turn) -> str:
    if turn.role == "user":
        return user_text(turn, ATTACHMENT_CHARACTERS)
    return "\n".join(turn.commands) or turn.text


def _as_messages(examples: Sequence[tuple[str, str]]) -> list[Message]:
    return [
        message
        for request, command in examples
        for message in (Message("user", request), Message("assistant", command))
    ]


def _system_text(place: Surroundings, instructions: str) -> str:
    return (
        f"You are an expert in the {place.shell} shell on {place.system.rpartition(' ')[0]}, with "
        f"{place.toolset} tools. Reply to each request with the simplest command that does exactly "
        f"what it asks, on one line, with no explanation. {instructions}"
    ).strip()
