"""The commands that come into question for one request, and the evidence for each."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ai_cli.agent.small_model.certainty import Calibration, Signs
from ai_cli.agent.small_model.details import Details
from ai_cli.agent.small_model.retrieval import Match
from ai_cli.agent.small_model.spelling import plainly
from ai_cli.core.effects import Action
from ai_cli.core.model import Token
from ai_cli.core.verdict import Verdict

# What we read in a command, and what seems wrong with it on this machine.
Inspect = Callable[[str], tuple[Verdict, Sequence[str]]]

# Beyond this, a lower probability says nothing more.
_LOWEST_LOGPROB = -3.0
_LIKE_ENOUGH = 0.7
_ASKS_TO_DELETE = (
    r"(?i)\b(delet|remov|eras|rm\b|rid\b|trash|nuk|purg|wip|drop|clean|clear|empt|throw|toss|discard"
    r"|prun|kill|destroy|unlink|zap|dump|ditch|scrap|blow|lose|free|tidy|keep only|only keep)"
)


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

    @property
    def has_refusals(self) -> bool:
        """Whether the model has repeated a command that was turned down."""
        return not self._refused.isdisjoint(self._written)

    def add_written(self, command: str, tokens: Sequence[Token]) -> None:
        """Takes the model's command, and the same with real paths if it has missed them."""
        weakest, *others = sorted(token.logprob for token in tokens) or [_LOWEST_LOGPROB]
        fluency = Signs(max(weakest, _LOWEST_LOGPROB), max(sum(others), _LOWEST_LOGPROB))
        self._written.append(plainly(command))
        if self._add(command, fluency) and (moved := self._with_real_paths(command)) != command:
            self._add(moved, fluency)

    def add_examples(self) -> None:
        """The examples that the request fills completely stand as they are."""
        for example, likeness, _ in self._matches:
            is_complete = not (self._borrows(example.command) or self._omits(example.command))
            if is_complete and likeness >= _LIKE_ENOUGH:
                self._add(example.command, Signs(unwritten=1))

    def ranked(self) -> list[tuple[float, Candidate]]:
        """The likeliest first, each with its chance of being right."""
        rated = [(self._calibration.chance(found.signs), found) for found in self._with_agreement()]
        return sorted(rated, key=lambda pair: (pair[1].signs.faulty, -pair[0]))

    def _with_agreement(self) -> Iterator[Candidate]:
        for spelling, found in self._found.items():
            votes = self._written.count(spelling)
            agreed = 1 if votes > 1 else -1 if votes < len(self._written) else 0
            yield found._replace(signs=found.signs._replace(agreed=agreed))

    def _add(self, command: str, fluency: Signs) -> bool:
        """True if the command is new, and faulty."""
        spelling = plainly(command)
        known = self._found.get(spelling)
        if spelling in self._refused or (
            known and (fluency.unwritten or not known.signs.unwritten)
        ):
            return False
        verdict, findings = self._inspect(command)
        followed = [match for match in self._matches if plainly(match.example.command) == spelling]
        signs = fluency._replace(
            follows=max((match.likeness for match in followed), default=0),
            exact=any(match.is_exact for match in followed),
            familiar=max((match.likeness for match in self._matches), default=0),
            omits=self._omits(command),
            faulty=bool(findings) or self._borrows(command) or self._deletes_unasked(verdict),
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
        """Whether it holds a name or a number that an example only made up."""
        made_up = {word for match in self._matches for word in match.example.stand_ins}
        words = set(re.findall(r"\w+(?:\.\w+)*", command))
        return any(word in words and word not in self._said for word in made_up)

    def _deletes_unasked(self, verdict: Verdict) -> bool:
        deletes = any(
            effect.file
            and effect.file.action is Action.DELETE
            and verdict.commands[effect.command].program in ("rm", "find")
            for effect in verdict.effects
            if effect.command is not None
        )
        return deletes and not re.search(_ASKS_TO_DELETE, self._said)

    def _with_real_paths(self, command: str) -> str:
        """`cat app.log`, when the request means logs/app.log."""
        for path in self._details.paths:
            name = re.escape(path.path.rpartition("/")[2])
            if path.path not in command and re.fullmatch(r"[\w./-]+", path.path):
                wrong = rf"(?<!\S)(['\"]?)(?:[\w./-]*/)?{name}\1(?!\S)"
                command = re.sub(wrong, path.path, command, count=1)
        return command
