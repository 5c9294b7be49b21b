"""Helpers that several notations share: fields that come in a fixed order, and lists of counts such as 2,5..7."""

import re
from collections.abc import Set

from tca.errors import RuleError, excerpt


def parse_counts(text: str, start: int, end: int, most: int, dash: str) -> frozenset[int]:
    """Parse the list of counts in `text[start:end]`. They may go up to `most`, and `dash` joins the ends of a range."""
    count_or_range = re.compile(rf"(?P<low>\d{{1,9}})(?:{re.escape(dash)}(?P<high>\d{{1,9}}))?", re.ASCII)
    counts: set[int] = set()
    for item in re.compile("[^,]+").finditer(text, start, end):
        ends = count_or_range.fullmatch(item[0])
        if not ends:
            raise RuleError(item.start(), f"{excerpt(item[0], 12)} is neither a count nor a range such as 5{dash}7")
        low = int(ends["low"])
        high = int(ends["high"] or low)
        if not low <= high <= most:
            raise RuleError(item.start(), f"counts here go up from 0 to {most}")
        counts.update(range(low, high + 1))
    return frozenset(counts)


def spell_counts(counts: Set[int], dash: str, shortest_range: int) -> str:
    """Spell a list of counts, with a range in place of each run of at least `shortest_range` consecutive ones."""
    runs: list[list[int]] = []
    for count in sorted(counts):
        if runs and runs[-1][-1] == count - 1:
            runs[-1].append(count)
        else:
            runs.append([count])
    items = []
    for run in runs:
        if len(run) >= shortest_range:
            items.append(f"{run[0]}{dash}{run[-1]}")
        else:
            items += map(str, run)
    return ",".join(items)


def describe_count_changes(births: tuple[Set[int], Set[int]], survivals: tuple[Set[int], Set[int]]) -> str:
    """Describe the counts that a rule has gained and lost, as in `+B6 −S2..4`. Each pair is the new and the old."""
    words = []
    for letter, (new, old) in (("B", births), ("S", survivals)):
        for sign, changed in (("+", new - old), ("−", old - new)):
            if changed:
                words.append(f"{sign}{letter}{spell_counts(changed, '..', shortest_range=3)}")
    return " ".join(words)


def scan_fields(text: str, *fields: tuple[str, str]) -> list[re.Match[str]]:
    """Match fields one after another from the start of the text, and return the match of each.

    A field is a regular expression and a description, such as "the range, as in R2", for the error if it does not
    match. The text is put in capitals first, so the expressions must be in capitals too.
    """
    capitals = text.upper() if text.isascii() else ""
    matches = []
    offset = 0
    for pattern, description in fields:
        match = re.compile(pattern).match(capitals, offset)
        if not match:
            raise RuleError(offset, f"expected {description}")
        matches.append(match)
        offset = match.end()
    return matches
