"""A forgiving search among found patterns."""

import difflib
import re
from collections.abc import Sequence

from tca.files.discovery import Found

WORD = re.compile(r"[^\W_]+")
NOT_FOUND = 9


def _rank(word: str, scattered: re.Pattern[str], name: str, found: Found) -> int:
    if (at := name.find(word)) >= 0:
        return 0 if at == 0 else 1
    if word in found.note.casefold():
        return 2
    if word in found.words:
        return 3
    return 4 if scattered.search(name.rpartition(".")[0] or name) else NOT_FOUND


def _ranked(words: Sequence[str], candidates: Sequence[Found]) -> list[Found]:
    ranked = [(0, found.name.casefold(), found) for found in candidates]
    for word in words:
        letters = list(map(re.escape, word))
        scattered = re.compile(letters[0] + "".join(f"[^{letter}]{{0,12}}{letter}" for letter in letters[1:]))
        ranks = ((total, _rank(word, scattered, name, found), name, found) for total, name, found in ranked)
        ranked = [(total + rank, name, found) for total, rank, name, found in ranks if rank != NOT_FOUND]

    def order(match: tuple[int, str, Found]) -> tuple[int, int]:
        """Of the names that begin with the query, the shortest is the likeliest."""
        total, name, found = match
        return total, 0 if total else len(name.rpartition(".")[0] or name) + found.is_folder

    return [found for *_, found in sorted(ranked, key=order)]


def matching(query: str, candidates: Sequence[Found]) -> list[Found]:
    """Those that have every word, best first: in the name, then the folder, then the comments and the rule.

    Last come names that have a word's letters in order. If nothing matches, each word is taken to be mistyped.
    """
    words = query.casefold().split()
    if found := _ranked(words, candidates):
        return found
    known = set(WORD.findall(" ".join(found.name for found in candidates).casefold()))
    similar = (
        [other for other in known if abs(len(other) - len(word)) < 2 and not other.isdecimal()] for word in words
    )
    mended = [
        next(iter(difflib.get_close_matches(word, others, 1, 0.75)), word)
        for word, others in zip(words, similar, strict=True)
    ]
    return _ranked(mended, candidates) if mended != words else []
