"""Names as people type them: any letter case, with spaces, hyphens and underscores alike."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tca.errors import TcaError, excerpt

SPELLINGS = {"brians": "Brian's", "langtons": "Langton's", "highlife": "HighLife", "wireworld": "WireWorld"}
SPELLINGS |= {"conways": "Conway's", "bens": "Ben's", "pascals": "Pascal's", "jvn29": "JvN29", "tlife": "tlife"}
SPELLINGS |= {"fitzhugh": "FitzHugh", "de": "de", "ulams": "Ulam's"}
SPELLINGS |= {name: name.upper() for name in ("bbm", "cca", "gh", "hpp", "wg")}


@lru_cache(maxsize=2048)  # A name is looked for among hundreds.
def slug(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().replace("'", "")).casefold()


def titled(name: str) -> str:
    """`wave-2d` as a heading: Wave 2D."""
    return " ".join(SPELLINGS.get(word, word.title()) for word in slug(name).split("-"))


def find(typed: str, names: Iterable[str]) -> str | None:
    """A formula may have both `k` and `K`, so an exact match comes first."""
    wanted = slug(typed)
    found = [name for name in names if slug(name) == wanted]
    return typed if typed in found else next(iter(found), None)


def match(typed: str, names: Iterable[str], kind: str) -> str:
    """The one of `names` that was meant, or an error that offers the nearest."""
    names = list(names)
    if found := find(typed, names):
        return found
    raise TcaError("; ".join(filter(None, [f"no {kind} is called {excerpt(typed)}", suggestion(typed, names)])))


def suggestion(typed: str, names: Iterable[str]) -> str:
    """Nothing, if there are many names and none is near."""
    from difflib import get_close_matches

    wanted = slug(typed[:100])
    slugs = [slug(name) for name in names]
    if len(slugs) <= 8:
        return f"choose from {', '.join(slugs)}" if slugs else "there are none"
    near = get_close_matches(wanted, slugs, cutoff=0.7) + [name for name in slugs if len(wanted) > 2 and wanted in name]
    if not (nearest := list(dict.fromkeys(near))):
        return ""
    return f"the nearest are {', '.join(nearest[:4])}" if nearest[1:] else f"did you mean {nearest[0]}?"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
