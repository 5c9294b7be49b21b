"""What several notations share: fields in a fixed order, and lists of counts with ranges, such as 2,5..7."""

import re
from collections.abc import Set
from itertools import groupby

from tca.errors import RuleError, excerpt


def parse_counts(text: str, start: int, end: int, most: int, dash: str) -> frozenset[int]:
    counts: set[int] = set()
    for item in re.compile("[^,]+").finditer(text, start, end):
        found = re.fullmatch(rf"(\d{{1,9}})(?:{re.escape(dash)}(\d{{1,9}}))?", item[0], re.ASCII)
        if not found:
            raise RuleError(item.start(), f"{excerpt(item[0], 12)} is neither a count nor a range such as 5{dash}7")
        low, high = int(found[1]), int(found[2] or found[1])
        if not low <= high <= most:
            raise RuleError(item.start(), f"counts here go up from 0 to {most}")
        counts.update(range(low, high + 1))
    return frozenset(counts)


def spell_counts(counts: Set[int], dash: str, shortest_range: int) -> str:
    runs = (
        [count for _, count in run] for _, run in groupby(enumerate(sorted(counts)), lambda pair: pair[1] - pair[0])
    )
    return ",".join(
        f"{run[0]}{dash}{run[-1]}" if len(run) >= shortest_range else ",".join(map(str, run)) for run in runs
    )


def difference_of(births: tuple[Set[int], Set[int]], survivals: tuple[Set[int], Set[int]]) -> str:
    """Each pair is the new counts and the old."""
    changes = (
        (sign + letter, counts)
        for letter, (new, old) in (("B", births), ("S", survivals))
        for sign, counts in (("+", new - old), ("−", old - new))
    )
    return " ".join(mark + spell_counts(counts, "..", 3) for mark, counts in changes if counts)


def scanned(text: str, *steps: tuple[str, str]) -> list[re.Match[str]]:
    """Each step is a pattern, in capitals, and what to say comes there if the text does not match it."""
    upper = text.upper() if text.isascii() else ""
    found = list[re.Match[str]]()
    for pattern, expected in steps:
        at = found[-1].end() if found else 0
        if not (match := re.compile(pattern).match(upper, at)):
            raise RuleError(at, f"expected {expected}")
        found.append(match)
    return found
