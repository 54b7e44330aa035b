"""The commands that come into question for one request, and the evidence for each."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ai_cli.agent.small_model.bank import STAND_INS
from ai_cli.agent.small_model.certainty import Calibration, Signs
from ai_cli.agent.small_model.details import Details
from ai_cli.agent.small_model.retrieval import Match
from ai_cli.agent.small_model.spelling import plainly
from ai_cli.core.model import Token
from ai_cli.core.verdict import Verdict

# What we read in a command, and what seems wrong with it on this machine.
Inspect = Callable[[str], tuple[Verdict, Sequence[str]]]

# Beyond this, a lower probability says nothing more.
_LOWEST_LOGPROB = -3.0
_INVENTED = ("file", "file2", "new", "dir2", "name", "text", "text2", "url")


class Candidate(NamedTuple):
    verdict: Verdict
    signs: Signs

    @property
    def command(self) -> str:
        return self.verdict.command


class Candidates:
    def __init__(
        self,
        said: str,
        details: Details,
        matches: Sequence[Match],
        inspect: Inspect,
        calibration: Calibration,
        refused: Sequence[str],
    ) -> None:
        self._said = said
        self._details = details
        self._matches = matches
        self._inspect = inspect
        self._calibration = calibration
        self._refused = set(map(plainly, refused))
        self._found: dict[str, Candidate] = {}
        self._written: list[str] = []

    def add_written(self, command: str, tokens: Sequence[Token]) -> None:
        """Takes the model's command, and the same with real paths if it has missed them."""
        weakest, *others = sorted(token.logprob for token in tokens) or [_LOWEST_LOGPROB]
        fluency = Signs(max(weakest, _LOWEST_LOGPROB), max(sum(others), _LOWEST_LOGPROB))
        self._written.append(plainly(command))
        if self._add(command, fluency) and (moved := self._with_real_paths(command)) != command:
            self._add(moved, fluency)

    def add_examples(self) -> None:
        """For when the model has nothing new: the examples that the request fills completely."""
        for match in self._matches:
            if not self._borrows(match.example.command):
                self._add(match.example.command, Signs(_LOWEST_LOGPROB))

    def ranked(self) -> list[tuple[float, Candidate]]:
        """The likeliest first, each with its chance of being right."""
        rated = [(self._calibration.chance(found.signs), found) for found in self._with_agreement()]
        return sorted(rated, key=lambda pair: (pair[1].signs.faulty, -pair[0]))

    def _with_agreement(self) -> Iterator[Candidate]:
        for spelling, found in self._found.items():
            votes = self._written.count(spelling)
            agreed = 0 if len(self._written) < 2 else 1 if votes > 1 else -1
            yield found._replace(signs=found.signs._replace(agreed=agreed))

    def _add(self, command: str, fluency: Signs) -> bool:
        """True if the command is new, and faulty."""
        spelling = plainly(command)
        if spelling in self._refused or spelling in self._found:
            return False
        verdict, findings = self._inspect(command)
        followed = (m.likeness for m in self._matches if plainly(m.example.command) == spelling)
        signs = fluency._replace(
            follows=max(followed, default=0),
            familiar=max((match.likeness for match in self._matches), default=0),
            omits=self._omits(command),
            faulty=bool(findings) or self._borrows(command),
            length=math.log(len(command.split())),
        )
        self._found[spelling] = Candidate(verdict, signs)
        return bool(signs.faulty)

    def _omits(self, command: str) -> bool:
        values = self._details.values
        quoted = (text.strip("*/") for text in self._details.quoted)
        given = (values[blank] for blank in ("n", "n2", "new", "ext") if blank in values)
        paths = [path.path for path in self._details.paths]
        is_aimed = not paths or any(path in command for path in paths)
        return not is_aimed or any(detail not in command for detail in (*quoted, *given))

    def _borrows(self, command: str) -> bool:
        words = set(re.findall(r"[\w.]+", command))
        real = " ".join([self._said, *self._details.values.values()])
        return any(
            STAND_INS[blank] in words and STAND_INS[blank] not in real for blank in _INVENTED
        )

    def _with_real_paths(self, command: str) -> str:
        """`cat app.log`, when the request means logs/app.log."""
        for path in self._details.paths:
            name = re.escape(path.path.rpartition("/")[2])
            if path.path not in command and re.fullmatch(r"[\w./-]+", path.path):
                wrong = rf"(?<!\S)(['\"]?)(?:[\w./-]*/)?{name}\1(?!\S)"
                command = re.sub(wrong, path.path, command, count=1)
        return command
