"""Matches names as people type them: in any letter case, with spaces, hyphens and underscores alike."""

# Some imports are inside functions, so that commands which do not need them start sooner.

import re
from collections.abc import Iterable
from functools import lru_cache

from tca.errors import TcaError, excerpt

SPECIAL_TITLES = {
    "bbm": "BBM",
    "bens": "Ben's",
    "brians": "Brian's",
    "cca": "CCA",
    "conways": "Conway's",
    "de": "de",
    "fitzhugh": "FitzHugh",
    "gh": "GH",
    "highlife": "HighLife",
    "hpp": "HPP",
    "jvn29": "JvN29",
    "langtons": "Langton's",
    "pascals": "Pascal's",
    "tlife": "tlife",
    "ulams": "Ulam's",
    "wg": "WG",
    "wireworld": "WireWorld",
}
"""The words that a title does not simply capitalize."""

MAX_NAMES_LISTED = 8
"""An error lists all the valid names if there are no more than this."""
MAX_NAMES_SUGGESTED = 4
MIN_SIMILARITY = 0.7
"""How like a typed name another must be to be suggested, on difflib's scale of 0 to 1."""
MAX_CHARACTERS_COMPARED = 100
"""The time that difflib takes grows quickly with length."""


@lru_cache(maxsize=2048)  # A name is looked for among hundreds.
def slug(name: str) -> str:
    """Return the form in which names are compared: "Brian's Brain" becomes "brians-brain"."""
    return re.sub(r"[\s_-]+", "-", name.strip().replace("'", "")).casefold()


def titled(name: str) -> str:
    """Return a name as a heading: "wave-2d" becomes "Wave 2D"."""
    return " ".join(SPECIAL_TITLES.get(word, word.title()) for word in slug(name).split("-"))


def find(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that was meant, or None. An exact match wins, since a formula may have both `k` and `K`."""
    wanted = slug(typed)
    matches = [name for name in names if slug(name) == wanted]
    if typed in matches:
        return typed
    return matches[0] if matches else None


def match(typed: str, names: Iterable[str], kind: str) -> str:
    """Return the name that was meant, or raise an error that suggests the nearest. `kind` is what they name."""
    names = list(names)
    if name := find(typed, names):
        return name
    message = f"no {kind} is called {excerpt(typed)}"
    if hint := suggestion(typed, names):
        message += f"; {hint}"
    raise TcaError(message)


def suggestion(typed: str, names: Iterable[str]) -> str:
    """Say which names may have been meant. The result is "" if there are many names and none is near."""
    from difflib import get_close_matches

    slugs = [slug(name) for name in names]
    if not slugs:
        return "there are none"
    if len(slugs) <= MAX_NAMES_LISTED:
        return f"choose from {', '.join(slugs)}"

    wanted = slug(typed[:MAX_CHARACTERS_COMPARED])
    nearest = get_close_matches(wanted, slugs, cutoff=MIN_SIMILARITY)
    if len(wanted) > 2:  # One or two letters are part of too many names.
        nearest += [name for name in slugs if wanted in name]
    nearest = list(dict.fromkeys(nearest))
    if not nearest:
        return ""
    if len(nearest) == 1:
        return f"did you mean {nearest[0]}?"
    return f"the nearest are {', '.join(nearest[:MAX_NAMES_SUGGESTED])}"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 cell" and "2,000 cells"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
