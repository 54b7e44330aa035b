"""Which of the user's edits are examples for a request."""

from collections.abc import Iterable

from ai_cli.core.conversation import Habit

_MOST_HABITS = 3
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
    wanted = _stems(request, fillers)
    scored: dict[frozenset[str], tuple[float, Habit]] = {}
    for habit in edits:
        text = habit.request.casefold()
        # Each shared word is in the text, so this cheap count is never too low.
        at_most = len([stem for stem in wanted if stem in text])
        if not at_most or 2 * at_most < _LEAST_SIMILARITY * (len(wanted) + at_most):
            continue
        stems = _stems(text, fillers)
        score = 2 * len(wanted & stems) / (len(wanted) + len(stems))
        if score >= _LEAST_SIMILARITY and len(text + habit.command) <= _LONGEST_CHARACTERS:
            scored.setdefault(stems, (score, habit))
    ranked = sorted(scored.values(), key=lambda entry: -entry[0])
    return [habit for _, habit in ranked[:_MOST_HABITS]]


def _stems(text: str, fillers: set[str]) -> frozenset[str]:
    words = [word.strip(".,;:!?'\"()") for word in text.casefold().split()]
    return frozenset(word.removesuffix("s")[:6] for word in words if word not in fillers) - {""}
