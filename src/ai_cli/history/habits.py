"""Which of the user's edits are examples for a request."""

from collections import Counter
from collections.abc import Iterable

from ai_cli.core.conversation import Habit

_MOST_HABITS = 3
_SHORTLISTED = 20
# Twice the shared words over the words of both requests.
_LEAST_SIMILARITY = 0.5
# An example is paid for in every request that gets it.
_LONGEST_CHARACTERS = 500
_FILLERS = (
    "a all an and any are at by can do for from here how i in is it its me my of on or please "
    "show that the them these this to what which with you"
)


def similar(request: str, edits: Iterable[Habit]) -> list[Habit]:
    """The best first. `edits` has the newest first, and a newer one wins."""
    fillers = set(_FILLERS.split())
    wanted = _stems(request[:_LONGEST_CHARACTERS], fillers)
    scored: dict[frozenset[str], tuple[float, Habit]] = {}
    for habit in _shortlist(wanted, edits):
        stems = _stems(habit.request, fillers)
        score = 2 * len(wanted & stems) / (len(wanted) + len(stems))
        if score >= _LEAST_SIMILARITY:
            scored.setdefault(stems, (score, habit))
    ranked = sorted(scored.values(), key=lambda entry: -entry[0])
    return [habit for _, habit in ranked[:_MOST_HABITS]]


def _shortlist(wanted: frozenset[str], edits: Iterable[Habit]) -> list[Habit]:
    """Those that hold the most of the words, which is far cheaper to find than their score."""
    usable = [
        edit for edit in edits if len(edit.request) + len(edit.command) <= _LONGEST_CHARACTERS
    ]
    texts = [edit.request.casefold() for edit in usable]
    hits = Counter(place for stem in wanted for place, text in enumerate(texts) if stem in text)
    places = sorted(hits, key=lambda place: (-hits[place], place))[:_SHORTLISTED]
    return [usable[place] for place in sorted(places)]


def _stems(text: str, fillers: set[str]) -> frozenset[str]:
    words = [word.strip(".,;:!?'\"()") for word in text.casefold().split()]
    return frozenset(word.removesuffix("s")[:6] for word in words if word not in fillers) - {""}
