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


def _rank(word: str, texts: Texts) -> int:
    if (at := texts.name.find(word)) >= 0:
        return 0 if at == 0 else 1
    return 2 if word in texts.note else 3 if word in texts.about else NOT_FOUND


def _ranked(words: Sequence[str], candidates: Sequence[tuple[Texts, T]]) -> list[T]:
    ranked = [(0, texts, each) for texts, each in candidates]
    for word in words:
        ranks = ((total, _rank(word, texts), texts, each) for total, texts, each in ranked)
        ranked = [(total + rank, texts, each) for total, rank, texts, each in ranks if rank != NOT_FOUND]
    phrase = " ".join(words)

    def order(match: tuple[int, Texts, T]) -> tuple[int, int]:
        """Of the names that begin with the query, the shortest is the likeliest."""
        total, texts, _ = match
        return (0, len(_stem(texts.name))) if texts.name.startswith(phrase) else (total, 0)

    return [each for *_, each in sorted(ranked, key=order)]


def _mended(word: str, known: set[str]) -> str:
    """The likeliest word that was meant. Swapped letters are the commonest slip."""
    others = sorted(other for other in known if abs(len(other) - len(word)) < 2 and not other.isdecimal())
    swapped = [other for other in others if sorted(other) == sorted(word)]
    return next(
        iter(difflib.get_close_matches(word, swapped, 1) or difflib.get_close_matches(word, others, 1, 0.75)), word
    )


def matching(query: str, candidates: Sequence[T], texts_of: Callable[[T], Texts]) -> list[T]:
    """Those that have every word, best first. If none has, each word is taken to be mistyped.

    Last come the names that have each word's letters in order.
    """
    if not (words := query.casefold().split()):
        return list(candidates)
    pairs = [(texts_of(each), each) for each in candidates]
    if not (found := _ranked(words, pairs)):
        known = set(WORD.findall(" ".join(texts.name for texts, _ in pairs)))
        found = _ranked([_mended(word, known) for word in words], pairs)
    taken = set(map(id, found))
    rest = [pair for pair in pairs if id(pair[1]) not in taken]
    for word in words:
        first, *others = map(re.escape, word)
        scattered = re.compile(first + "".join(f"[^{letter}]{{0,12}}{letter}" for letter in others))
        rest = [pair for pair in rest if scattered.search(_stem(pair[0].name)) or _rank(word, pair[0]) != NOT_FOUND]
    return found + [each for _, each in rest]
