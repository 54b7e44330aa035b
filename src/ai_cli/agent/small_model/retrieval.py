"""Finding the examples that are most like a request."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ai_cli.agent.small_model.bank import Example
from ai_cli.agent.small_model.details import Details
from ai_cli.context.wording import FILLERS, KINDS, singular

# The first word of each group stands for the rest.
_SYNONYMS = """
    show display print view see output list give tell get find locate look peek what which cat
    delete remove erase rm trash nuke purge rid wipe drop clean
    folder directory dir subfolder subdirectory
    create make new generate start
    biggest largest heaviest fattest
    larger bigger over above exceeding greater
    smaller less below
    size big large space room usage heavy
    count many number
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
# A blank that only some requests fill says much about the kind of request.
_TELLING_BLANKS = ("file", "file2", "dir", "dir2", "ext", "ext2", "n", "n2", "new", "url", "branch")
_NUMBER_WORDS = r"\b(two|three|four|five|six|seven|eight|nine|ten)\b"
_LOOKING = {"show", "count", "search"}


class Match(NamedTuple):
    example: Example
    # From 0 to 1.
    likeness: float


def best_matches(
    details: Details, examples: Sequence[Example], is_usable: Callable[[str], bool]
) -> Iterator[Match]:
    """The most alike first, filled in, of those whose command `is_usable`."""
    wordings = [[terms_of(wording) for wording in example.wordings] for example in examples]
    wholes = [
        set().union(*terms, terms_of(example.command.partition(" ")[0]))
        for example, terms in zip(examples, wordings, strict=True)
    ]
    spread = Counter(term for whole in wholes for term in whole)
    weights = {term: math.log(1 + len(examples) / count) for term, count in spread.items()}
    asked = {term: weights[term] * share for term, share in _asked(details) if term in weights}
    values = dict(details.values)
    # A word that no example knows is likely what is to be found, added or named.
    if (strange := _strange_words(details, weights)) and "text" not in values:
        asked["{text}"] = 0.7 * weights.get("{text}", 0)
        if len(strange) == 1:
            values = {"text": strange[0], "name": strange[0], **values}
    lacking = {f"{{{blank}}}" for blank in _TELLING_BLANKS} - asked.keys()
    total = sum(asked.values()) or 1
    # These never count against an example.
    free = {"{here}", "{main}", "{text}", "{text2}", "{name}"}

    def likeness(number: int) -> float:
        whole = wholes[number] | ({"{dir}"} if "{here}" in wholes[number] else set())
        if not (covered := sum(asked[term] for term in asked.keys() & whole) / total):
            return 0
        said = max(
            sum(weights[term] for term in asked.keys() & terms - free)
            / sum((weights[term] for term in terms - free), 0.3)
            for terms in wordings[number]
        )
        verbs = {_term(wording.partition(" ")[0]) for wording in examples[number].wordings}
        is_unasked = not verbs & (asked.keys() | _LOOKING)
        doubts = len(lacking & wordings[number][0]) + 2 * is_unasked
        return float(covered**0.6 * said**0.4 * 0.88**doubts)

    scores = [likeness(number) for number in range(len(examples))]
    for number in sorted(range(len(examples)), key=lambda number: -scores[number]):
        example = examples[number].filled(values)
        if scores[number] and is_usable(example.command):
            yield Match(example, scores[number])


def _asked(details: Details) -> Iterator[tuple[str, float]]:
    """Each term of the request, and how much it counts."""
    naming = terms_of(
        " ".join(w for path in details.paths if not path.spelled_out for w in path.words)
    )
    for term in terms_of(details.values.get("file", "").partition(".")[2]):
        yield term, 0.3
    for term in terms_of(re.sub(_NUMBER_WORDS, "", details.wording)):
        yield term, 0.25 if term in naming else 1
    for blank in details.values.keys() & {*_TELLING_BLANKS, "text", "text2"}:
        yield f"{{{blank}}}", 1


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
    words = re.findall(r"\{\w+\}|[a-z][a-z0-9]*", text.lower())
    return {_term(word) for word in words if word not in FILLERS}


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
