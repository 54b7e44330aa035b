"""Whether two outputs state the same facts.

Each row of the expected output needs a row of its own in the other, holding its facts, and no row
may be left over but a heading or a total. A row may have more columns than expected. It may leave
out what the request itself said, and up to a third of a wide table's columns. Paths match if one
ends the other, and sizes match across units. Order counts only if the request speaks of it.
"""

import re
from collections import defaultdict
from itertools import combinations

Row = tuple[str, ...]

FACT = re.compile(r"[\w/.~@%+-]*\w[%/]?")
COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
TREE_BRANCH = re.compile(r"[-_]{3,}")
QUANTITY = re.compile(r"(\d+(?:\.(\d+))?)(?:([kKMGT])i?)?B?")
LISTING_OF_DOT = re.compile(r"^d[rwxst-]{9}.* \.\.?$", re.MULTILINE)
SUMMARY = re.compile(r"total( \S+)?|(\S+ )+total|\d+ director(y|ies)( \d+ files?)?", re.IGNORECASE)
ORDER_MATTERS = re.compile(r"\b(sort\w*|order(ed)?|revers\w*|\w+scending)\b", re.IGNORECASE)
WIDE_ROW = 5
MOST_LABELS = 12
MOST_LOOSE_ROWS = 300
# Rows that tie may come in either order, so most pairs in order is enough.
SHARE_IN_ORDER = 0.8


def equivalent(expected: str, actual: str, request: str = "") -> bool:
    if expected.split() == actual.split():
        return True
    wanted, given = _rows(expected), _rows(actual)
    if not wanted or not given:
        return False
    known = frozenset(FACT.findall(request))
    places = _pair(wanted, given, known)
    if places is None and 1 in (len(wanted), len(given)):
        # A list on one line, against the same list with one item a line.
        wanted, given = _one_fact_a_row(wanted), _one_fact_a_row(given)
        places = _pair(wanted, given, frozenset()) if len(wanted) == len(given) else None
    if places is None:
        return False
    return not ORDER_MATTERS.search(request) or _in_order(places)


def without_numbers(text: str) -> str:
    """For output that differs at every run, such as the time or free memory."""
    return re.sub(r"\d+(\.\d+)?([kKMGT]i?B?\b|B\b)?", "0", text)


def _rows(text: str) -> list[Row]:
    lines = LISTING_OF_DOT.sub("", COLOUR.sub("", text)).replace("\0", "\n").splitlines()
    words = (FACT.findall(TREE_BRANCH.sub(" ", line)) for line in lines)
    rows = (tuple(fact.removeprefix("./") for fact in facts) for facts in words)
    return [row for row in rows if row]


def _one_fact_a_row(rows: list[Row]) -> list[Row]:
    return [(fact,) for row in rows for fact in row]


def _pair(wanted: list[Row], given: list[Row], known: frozenset[str]) -> list[int] | None:
    """The place in `given` of each wanted row, or None if the rows do not pair off."""
    if abs(len(wanted) - len(given)) > 2:
        return None
    free: dict[Row, list[int]] = defaultdict(list)
    for place, row in reversed(list(enumerate(given))):
        free[row].append(place)
    places = {number: free[row].pop() for number, row in enumerate(wanted) if free[row]}
    loose = [number for number in range(len(wanted)) if number not in places]
    if len(loose) > MOST_LOOSE_ROWS:
        return None
    spare = sorted(place for left in free.values() for place in left)
    for number in loose:
        fits = [(_fit(wanted[number], given[place], known), -place) for place in spare]
        fit, negated = max(fits, default=(0.0, 0))
        if fit:
            places[number] = -negated
            spare.remove(-negated)
        elif not _is_frame(wanted, number, known):
            return None
    if not places or not all(_is_frame(given, place, known) for place in spare):
        return None
    return [places[number] for number in sorted(places)]


def _fit(wanted: Row, given: Row, known: frozenset[str]) -> float:
    """The share of a row's facts that another holds; 0 if that is too few."""
    if len(given) > len(wanted) + MOST_LABELS:
        return 0
    missing = [fact for fact in wanted if not any(_same(fact, other) for other in given)]
    news = [fact for fact in missing if not any(_same_path(fact, word) for word in known)]
    allowed = len(wanted) // 3 if _is_table_row(wanted) else 0
    return 1 - len(missing) / len(wanted) if len(news) <= allowed else 0


def _is_table_row(row: Row) -> bool:
    return len(row) >= WIDE_ROW and sum(fact[0].isdigit() for fact in row) >= 2


def _is_frame(rows: list[Row], number: int, known: frozenset[str]) -> bool:
    """Whether a row is a heading or a total, and not one of the results."""
    row = rows[number]
    if len(rows) == 1 or number not in (0, len(rows) - 1):
        return False
    if len(row) >= WIDE_ROW and all(fact.isupper() for fact in row):
        return True
    if SUMMARY.fullmatch(" ".join(row)):
        return True
    if number:
        return False
    if len(row) == 1:  # the folder that was asked about, which `find` and `tree` print first
        return "/" in row[0] and row[0].rstrip("/") in {word.rstrip("/") for word in known}
    return not any(map(QUANTITY.fullmatch, row)) and _is_table_row(rows[1])


def _same(one: str, other: str) -> bool:
    if one == other:
        return True
    first, second = QUANTITY.fullmatch(one), QUANTITY.fullmatch(other)
    if first and second:
        return _rounds_to(first, second) or _rounds_to(second, first)
    return _same_path(one, other)


def _same_path(one: str, other: str) -> bool:
    one, other = f"/{one.strip('/')}", f"/{other.strip('/')}"
    return one.endswith(other) or other.endswith(one)


def _rounds_to(exact: re.Match[str], rounded: re.Match[str]) -> bool:
    value, target = float(exact[1]), float(rounded[1])
    step: float = 10.0 ** -len(rounded[2] or "")
    if not rounded[3]:
        return not exact[3] and (
            abs(value - target) < step if rounded[2] else exact[1] == rounded[1]
        )
    # A size with no unit is in bytes or in kibibytes.
    units = [_unit(exact[3])] if exact[3] else [1, 1024]
    return any(abs(value * unit / _unit(rounded[3]) - target) < step for unit in units)


def _unit(letter: str) -> int:
    return 1 << 10 * ("KMGT".index(letter.upper()) + 1)


def _in_order(places: list[int]) -> bool:
    pairs = list(combinations(places[:MOST_LOOSE_ROWS], 2))
    return sum(first < second for first, second in pairs) >= SHARE_IN_ORDER * len(pairs)
