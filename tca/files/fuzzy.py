"""The forgiving search that every list in the lab uses.

The results come in two parts. First are the candidates that contain every word of the query, best first. If there are
none, the query's spelling is corrected and it is tried again. After those come the loose matches, whose names have each
word's letters in order, as "glider gun" has those of "gldr".
"""

import difflib
import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from operator import itemgetter
from typing import NamedTuple, TypeVar

T = TypeVar("T")
WORD = re.compile(r"[^\W_]+")
MIN_SIMILARITY = 0.75
"""A word is corrected to another only if difflib rates them at least this alike, from 0 to 1."""
MAX_LETTERS_SKIPPED = 12
"""In a loose match, at most this many characters lie between one letter of a word and the next."""


class Texts(NamedTuple):
    """The texts of one candidate that a search looks in, most important first. All are in lower case.

    For a pattern file they are its name, a few words on where it is, and its comments.
    """

    name: str
    note: str
    about: str


class _Rank(IntEnum):
    """The place where a word was found. Lower is better, and the ranks of a query's words are added up."""

    START_OF_NAME = 0
    IN_NAME = 1
    IN_NOTE = 2
    IN_ABOUT = 3


def matching(query: str, candidates: Sequence[T], texts_of: Callable[[T], Texts]) -> list[T]:
    """Return the candidates that match the query, best first. An empty query matches them all."""
    words = query.casefold().split()
    if not words:
        return list(candidates)
    described = [(texts_of(candidate), candidate) for candidate in candidates]
    matches = _exact_matches(words, described)
    if not matches:
        vocabulary = set(WORD.findall(" ".join(texts.name for texts, _ in described)))
        matches = _exact_matches([_correct_spelling(word, vocabulary) for word in words], described)
    matched_ids = set(map(id, matches))
    unmatched = [(texts, candidate) for texts, candidate in described if id(candidate) not in matched_ids]
    return matches + _loose_matches(words, unmatched)


def _without_extension(name: str) -> str:
    return name.rpartition(".")[0] or name


def _rank_of(word: str, texts: Texts) -> _Rank | None:
    if word in texts.name:
        return _Rank.START_OF_NAME if texts.name.startswith(word) else _Rank.IN_NAME
    if word in texts.note:
        return _Rank.IN_NOTE
    if word in texts.about:
        return _Rank.IN_ABOUT
    return None


def _total_rank(words: Sequence[str], texts: Texts) -> int | None:
    """Add up the ranks of the words, or return None if any is missing."""
    total = 0
    for word in words:
        rank = _rank_of(word, texts)
        if rank is None:
            return None
        total += rank
    return total


def _exact_matches(words: Sequence[str], candidates: Sequence[tuple[Texts, T]]) -> list[T]:
    """Return the candidates that contain every word, best first."""
    phrase = " ".join(words)
    matches = []
    for texts, candidate in candidates:
        total_rank = _total_rank(words, texts)
        if total_rank is None:
            continue
        # Of the names that begin with the query, the shortest is the likeliest.
        order = (0, len(_without_extension(texts.name))) if texts.name.startswith(phrase) else (total_rank, 0)
        matches.append((order, candidate))
    return [candidate for _, candidate in sorted(matches, key=itemgetter(0))]


def _loose_matches(words: Sequence[str], candidates: Sequence[tuple[Texts, T]]) -> list[T]:
    """Return the candidates in which each word is either found whole, or scattered in order through the name."""
    # For "gun" the expression is g[^u]{0,12}u[^n]{0,12}n. Each word narrows down the candidates that the last one left.
    for word in words:
        first, *others = map(re.escape, word)
        gaps_and_letters = (f"[^{letter}]{{0,{MAX_LETTERS_SKIPPED}}}{letter}" for letter in others)
        scattered = re.compile(first + "".join(gaps_and_letters))
        candidates = [
            (texts, candidate)
            for texts, candidate in candidates
            if scattered.search(_without_extension(texts.name)) or _rank_of(word, texts) is not None
        ]
    return [candidate for _, candidate in candidates]


def _correct_spelling(word: str, vocabulary: set[str]) -> str:
    """Return the word of the vocabulary that was most likely meant, or the word itself if none is near."""
    of_like_length = sorted(known for known in vocabulary if abs(len(known) - len(word)) <= 1 and not known.isdecimal())
    # Swapped letters are the commonest slip, so anagrams come first, and need be less alike.
    anagrams = [known for known in of_like_length if sorted(known) == sorted(word)]
    guesses = difflib.get_close_matches(word, anagrams, n=1)
    if not guesses:
        guesses = difflib.get_close_matches(word, of_like_length, n=1, cutoff=MIN_SIMILARITY)
    return guesses[0] if guesses else word
