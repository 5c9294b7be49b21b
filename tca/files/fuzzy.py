"""The forgiving search of every list."""

import difflib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")
WORD = re.compile(r"[^\W_]+")
NOT_FOUND = 9


class Texts(NamedTuple):
    """Where a word is looked for, best first. All are in lower case."""

    name: str
    note: str
    about: str


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name


def _rank(word: str, scattered: re.Pattern[str], texts: Texts) -> int:
    if (at := texts.name.find(word)) >= 0:
        return 0 if at == 0 else 1
    if word in texts.note:
        return 2
    if word in texts.about:
        return 3
    return 4 if scattered.search(_stem(texts.name)) else NOT_FOUND


def _ranked(words: Sequence[str], candidates: Sequence[tuple[Texts, T]]) -> list[T]:
    ranked = [(0, texts, each) for texts, each in candidates]
    for word in words:
        letters = list(map(re.escape, word))
        scattered = re.compile(letters[0] + "".join(f"[^{letter}]{{0,12}}{letter}" for letter in letters[1:]))
        ranks = ((total, _rank(word, scattered, texts), texts, each) for total, texts, each in ranked)
        ranked = [(total + rank, texts, each) for total, rank, texts, each in ranks if rank != NOT_FOUND]
    phrase = " ".join(words)

    def order(match: tuple[int, Texts, T]) -> tuple[int, int]:
        """Of the names that begin with the query, the shortest is the likeliest."""
        total, texts, _ = match
        return (0, len(_stem(texts.name))) if texts.name.startswith(phrase) else (total, 0)

    return [each for *_, each in sorted(ranked, key=order)]


def matching(query: str, candidates: Sequence[T], texts_of: Callable[[T], Texts]) -> list[T]:
    """Those that have every word, best first.

    Last come names that have a word's letters in order. If nothing matches, each word is taken to be mistyped.
    """
    if not (words := query.casefold().split()):
        return list(candidates)
    pairs = [(texts_of(each), each) for each in candidates]
    if found := _ranked(words, pairs):
        return found
    known = set(WORD.findall(" ".join(texts.name for texts, _ in pairs)))
    similar = (
        [other for other in known if abs(len(other) - len(word)) < 2 and not other.isdecimal()] for word in words
    )
    mended = [
        next(iter(difflib.get_close_matches(word, others, 1, 0.75)), word)
        for word, others in zip(words, similar, strict=True)
    ]
    return _ranked(mended, pairs) if mended != words else []
