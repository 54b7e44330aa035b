"""Finding the examples that are most like a request."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ai_cli.agent.small_model.bank import Example
from ai_cli.agent.small_model.details import Details
from ai_cli.context.wording import FILLERS, KINDS, singular

# The first word of each group stands for the rest.
_SYNONYMS = """
    show display print view see output list give tell get look peek what which cat
    find locate
    delete remove erase rm trash nuke purge rid drop
    folder directory dir subfolder subdirectory
    create make new generate start
    biggest largest heaviest fattest
    larger bigger over above exceeding greater
    smaller less below
    older old stale
    size big large room usage heavy
    count many
    last latest final recent recently newest
    modified changed edited touched updated modify touch
    change edit modification
    replace substitute swap
    contain mention containing
    copy cp
    duplicate dupe repeated
    error err failure
    switch checkout hop jump
    image picture photo
    move mv relocate put
    compare diff differ difference different
    unique distinct
    extract unpack untar
    archive tar tarball pack bundle
    compress gzip
    executable runnable execute
    checksum hash
    sum total
    sort order sorted alphabetical alphabetically
    empty blank
    discard scrap revert
    append add
    all every everything each
    kill stop terminate
    search grep
    named called
    mb megabyte meg
    kb kilobyte
    symlink symbolic
    recursively recursive tree
    config configuration setting
    everyone everybody anyone
"""
_CANONICAL = {word: line.split()[0] for line in _SYNONYMS.splitlines() for word in line.split()}
# A request's details say much about its kind, however many examples have such a blank.
_BLANK_WEIGHTS = {
    **dict.fromkeys(("{file}", "{dir}", "{ext}", "{text}", "{text2}", "{name}"), 2.5),
    **dict.fromkeys(("{n}", "{n2}", "{file2}", "{dir2}", "{ext2}", "{new}"), 3.5),
    **dict.fromkeys(("{url}", "{branch}", "{tag}", "{tag2}"), 4),
}
_BLANKS = _BLANK_WEIGHTS.keys() - {"{name}"}
_NEVER_MISSED = {"{here}", "{main}", "{text}", "{text2}", "{name}"}
_EXACT = 0.8
_IDLE_WORDS = "show find all file project repo please"
_FOREIGN_WEIGHT = 2
_DOUBT = 0.84
_NUMBER_WORDS = r"\b(two|three|four|five|six|seven|eight|nine|ten)\b"
_DESTROYING = {"delet", "kill", "discard", "replac", "mov"}
_LOOKING = {"show", "find", "count", "search"}


class Match(NamedTuple):
    example: Example
    # From 0 to 1.
    likeness: float
    # It says what the request says, and no word or detail of the request is left over.
    is_exact: bool


def best_matches(
    details: Details, examples: Sequence[Example], is_usable: Callable[[str], bool]
) -> Iterator[Match]:
    """The most alike first, filled in, of those whose command `is_usable`."""
    wordings = [_terms_by_wording(example, details.values.get("file")) for example in examples]
    wholes = [
        set().union(*terms, terms_of(example.command.partition(" ")[0]))
        for example, terms in zip(examples, wordings, strict=True)
    ]
    spread = Counter(term for whole in wholes for term in whole)
    weights = {term: math.log(1 + len(examples) / count) for term, count in spread.items()}
    weights |= _BLANK_WEIGHTS
    asked = {term: weights[term] * share for term, share in _asked(details) if term in weights}
    values = dict(details.values)
    # A word that no example knows is likely what is to be found, added or named.
    if (strange := _strange_words(details, weights)) and "text" not in values:
        asked["{text}"] = 0.7 * weights["{text}"]
        if len(strange) == 1:
            values = {"text": strange[0], "name": strange[0], **values}
    # What no example speaks of makes all of them less like the request.
    foreign = terms_of(" ".join(strange[1:])) | terms_of(details.wording.partition(" ")[0])
    asked |= dict.fromkeys(foreign - weights.keys(), _FOREIGN_WEIGHT)
    scores = [
        _likeness(asked, weights, terms, whole) * _DOUBT ** _doubts(asked, example, terms[0])
        if not whole.isdisjoint(asked)
        else 0
        for example, terms, whole in zip(examples, wordings, wholes, strict=True)
    ]
    for number in sorted(range(len(examples)), key=lambda number: -scores[number]):
        example = examples[number].filled(values)
        if scores[number] and is_usable(example.command):
            is_exact = scores[number] >= _EXACT and _is_all_used(details, example, wholes[number])
            yield Match(example, scores[number], is_exact)


def _terms_by_wording(example: Example, file: str | None) -> list[set[str]]:
    # An example about .gitignore has no blank for it, and yet uses the file.
    implied = {"{file}"} if file and example.command.endswith(f" {file}") else set()
    return [terms_of(wording) | implied for wording in example.wordings]


def _is_all_used(details: Details, example: Example, terms: set[str]) -> bool:
    given = [
        value for blank, value in details.values.items() if blank not in ("main", "name", "name2")
    ]
    naming = " ".join(word for path in details.paths for word in path.words)
    kinds = " ".join(kind for kind, endings in KINDS.items() if endings[0] in given)
    branch = details.values.get("branch", "")
    used = terms | terms_of(f"{example.command} {naming} {kinds} {branch} {_IDLE_WORDS}")
    wording = re.sub(_NUMBER_WORDS, "", details.wording)
    return (
        not example.stand_ins
        and all(value in example.command for value in given)
        and terms_of(wording) <= used
        and not re.search(r"[^\x00-\x7f\W]", wording)
    )


def _likeness(
    asked: Mapping[str, float],
    weights: Mapping[str, float],
    wordings: Sequence[set[str]],
    whole: set[str],
) -> float:
    """How much of the request the best wording covers, and how much of that wording was said."""

    def shared(terms: set[str]) -> float:
        return sum(asked[term] for term in asked.keys() & terms) + (
            asked.get("{dir}", 0) if "{here}" in terms and "{dir}" not in terms else 0
        )

    def likeness(terms: set[str]) -> float:
        # The example's other wordings count too, but less.
        covered = (shared(terms | whole & _BLANKS) + shared(whole)) / 2 / sum(asked.values())
        own = terms - _NEVER_MISSED
        said = sum(weights[term] for term in own & asked.keys())
        return float(covered**0.6 * (said / sum((weights[term] for term in own), 0.3)) ** 0.4)

    first, *others = map(likeness, wordings)
    return max([first, *(0.98 * other for other in others)])


def _doubts(asked: Mapping[str, float], example: Example, terms: set[str]) -> float:
    """For blanks that stay empty, details that go unused, and doing what was not asked."""
    verb, *others = (_term(wording.partition(" ")[0]) for wording in example.wordings)
    is_asked = verb in _LOOKING or not asked.keys().isdisjoint({verb, *others} - _LOOKING)
    empty = terms & _BLANKS - asked.keys()
    unused = (asked.keys() & {"{file}", "{ext}", "delet"}) - terms
    return len(empty) + len(unused) / 2 + (0 if is_asked else 4 if verb in _DESTROYING else 1)


def _asked(details: Details) -> Iterator[tuple[str, float]]:
    """Each term of the request, and how much it counts."""
    naming = terms_of(
        " ".join(w for path in details.paths if not path.spelled_out for w in path.words)
    )
    naming |= terms_of(details.values.get("branch", ""))
    naming |= {_term(kind) for kind, (ext, *_) in KINDS.items() if ext == details.values.get("ext")}
    for term in terms_of(details.values.get("file", "").partition(".")[2]):
        yield term, 0.3
    for term in terms_of(re.sub(_NUMBER_WORDS, "", details.wording)):
        yield term, 0.25 if term in naming else 1
    for blank in _BLANKS.intersection(f"{{{name}}}" for name in details.values):
        yield blank, 1


def _strange_words(details: Details, known: Container[str]) -> list[str]:
    naming = {word for path in details.paths for word in path.words}
    return [
        word
        for word in re.findall(r"\b[A-Za-z]{3,}\b", details.wording)[1:]
        if singular(word.lower()) not in naming
        and word.lower() not in KINDS
        and word.lower() not in details.values.values()
        and any(term not in known for term in terms_of(word))
    ]


def terms_of(text: str) -> set[str]:
    words = re.findall(r"\{\w+\}|[a-z][a-z0-9]*", text.lower().replace("sub-", "sub"))
    terms = {_term(word) for word in words if word not in FILLERS}
    # Finding is showing, but not the other way round.
    return terms | {"show"} if "find" in terms else terms


@cache
def _term(word: str) -> str:
    for form in (word, singular(word)):
        if form in _CANONICAL:
            return _stem(_CANONICAL[form])
    return _stem(singular(word))


def _stem(word: str) -> str:
    stem = word.removesuffix("ing").removesuffix("ed").removesuffix("e")
    if len(stem) < 3 or stem == "not":
        return word
    return stem[:-1] if stem[-1] == stem[-2] else stem
