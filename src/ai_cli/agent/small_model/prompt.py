"""What the embedded model reads. Only what follows the fixed part is read anew, which is slow."""

from collections.abc import Sequence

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

# Each is a request, the paths that it may mean, similar examples, and the answer.
_Lesson = tuple[str, str, Sequence[tuple[str, str]], str]
LESSONS: Sequence[_Lesson] = (
    (
        "how many warnings are in the worker log",
        "var/worker.log",
        [("count the errors in var/worker.log", "grep -ci error var/worker.log")],
        "grep -ci warning var/worker.log",
    ),
    (
        "print the name of the kernel and its release",
        "",
        [("show the kernel version", "uname -r")],
        "uname -sr",
    ),
    (
        "throw out the old pdfs in /srv/inbox, the ones over 60 days, but not in subfolders",
        "",
        [("find files older than 60 days in /srv/inbox", "find /srv/inbox -type f -mtime +60")],
        "find /srv/inbox -maxdepth 1 -type f -name '*.pdf' -mtime +60 -delete",
    ),
    (
        "Counts the lines in all *.c files under '/opt/lib' whose status changed over 2 hours ago.",
        "",
        [("count the c files in /opt/lib", "find /opt/lib -type f -name '*.c' | wc -l")],
        "find /opt/lib -type f -name '*.c' -cmin +120 -exec cat {} + | wc -l",
    ),
    (
        'turn the dashes in "red-green-blue" into spaces',
        "",
        [("print a.txt with tabs turned into spaces", "expand a.txt")],
        "echo 'red-green-blue' | tr '-' ' '",
    ),
    (
        "let me see the trip budget",
        "plans/trip budget.csv",
        [("show the size of plans/trip budget.csv", "du -h 'plans/trip budget.csv'")],
        "cat 'plans/trip budget.csv'",
    ),
    (
        "anything from priya in the git history?",
        "",
        [("list the commits by foo", "git log --oneline -i --author='foo'")],
        "git log --oneline -i --author=priya",
    ),
    (
        "call the intro chapter preface.md instead",
        "book/intro.md",
        [("rename book/intro.md to preface.md", "mv book/intro.md book/preface.md")],
        "mv book/intro.md book/preface.md",
    ),
    (
        "which go files use mutex",
        "",
        [("find all go files", "find . -type f -name '*.go'")],
        "grep -rli --include='*.go' mutex .",
    ),
    (
        "set the timeout to 45 in the client config",
        "etc/client.ini",
        [("show the lines with timeout in etc/client.ini", "grep 'timeout' etc/client.ini")],
        "sed -i -E '/timeout/s/[0-9]+/45/' etc/client.ini",
    ),
)


def system_text(place: Surroundings, instructions: str) -> str:
    return (
        f"You are an expert in the {place.shell} shell on {place.system.rpartition(' ')[0]}, with "
        f"{place.toolset} tools. Reply with the one command that does exactly what the request "
        "asks: the simplest one, on one line, with no explanation. The examples before a request "
        "are correct for their own purpose, which may differ; adapt them or ignore them. "
        f"Use the real paths given. {instructions}"
    ).strip()


def request_text(request: str, paths: str, examples: Sequence[tuple[str, str]]) -> str:
    lines = [f"{wording}: {command}" for wording, command in examples]
    return "\n".join([*lines, *[f"Paths: {paths}"] * bool(paths), f"Request: {request}"])


def lessons() -> list[Message]:
    return [
        message
        for request, paths, examples, command in LESSONS
        for message in (
            Message("user", request_text(request, paths, examples)),
            Message("assistant", command),
        )
    ]


class Prompt:
    def __init__(
        self, situation: Situation, thread: Thread, details: Details, instructions: str
    ) -> None:
        self._situation = situation
        self._thread = thread
        self._paths = ", ".join(str(path) for path in details.paths if not path.spelled_out)
        self._system = system_text(situation.surroundings, instructions)

    def query(self, matches: Sequence[Match], temperature: float = 0) -> Query:
        situation, request = self._situation, self._thread.request
        # The nearest to the request counts most.
        examples = [(match.example.wordings[0], match.example.command) for match in matches][::-1]
        text = request_text(request.text, self._paths, [*examples, *situation.habits])
        asked = self._thread._replace(request=request._replace(text=text))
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
        fixed = lessons()
        return Query(self._system, [*fixed, *conversation(asked)], None, sampling, len(fixed))


def conversation(thread: Thread) -> list[Message]:
    turns = [*thread.earlier, thread.request, *thread.later]
    return fit(turns, _spell, _ROOM_CHARACTERS)


def _spell(turn: Turn) -> str:
    if turn.role == "user":
        return user_text(turn, ATTACHMENT_CHARACTERS)
    return "\n".join(turn.commands) or turn.text
