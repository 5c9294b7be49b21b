"""The gallery of finds: the objects that hunts have saved, as an ordinary RLE file for each object in each rule.

A *hunt* walks through the rules near one rule, in search of new spaceships and oscillators. A `RuleTrial` is what it
learnt of one rule, and a `Specimen` is one object.
"""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tca.errors import errors_located_at, printable
from tca.formats.patterns import rle
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.hunt import RuleTrial
from tca.settings.atomic import write_atomically
from tca.settings.folders import finds_folder
from tca.sim.discrete.saved import SavedPattern
from tca.sim.resolver import Resolver

HEADER_CHARACTERS = 4096
"""Listing the finds reads only this much of each file, which is enough for the three lines below."""
TITLE_LINE = r"(?m)^#N (.+)"
RULE_LINE = r"(?m)^[^#\n]*rule *= *(.+)"
APGCODE_LINE = r"(?m)^#C (x\w+)"
DIGEST_DIGITS = 12
"""A file's name has this many hexadecimal digits of a hash, to tell apart finds that have the same title."""


class Find(NamedTuple):
    """An object that a hunt found, and the file that holds it."""

    path: Path
    title: str
    rule: str
    apgcode: str

    @classmethod
    def of(cls, specimen: Specimen, rule: str) -> "Find":
        """Describe an object as a find. The path depends only on the object and the rule, so none is saved twice."""
        digest = hashlib.sha256(f"{rule} {specimen.apgcode}".encode()).hexdigest()[:DIGEST_DIGITS]
        stem = "-".join(re.findall("[a-z0-9]+", specimen.title))
        return cls(finds_folder() / f"{stem}-{digest}.rle", specimen.title, rule, specimen.apgcode)


def pattern_of(specimen: Specimen) -> SavedPattern:
    """Return an object's cells as they are saved, with its title as the name and its apgcode as a comment."""
    return SavedPattern(specimen.cells, name=specimen.title, comments=(specimen.apgcode,))


def save_finds(trial: RuleTrial) -> None:
    """Save what a hunt found in one rule, apart from the objects that are in the gallery already."""
    for specimen in trial.finds:
        path = Find.of(specimen, trial.rule).path
        with errors_located_at(printable(str(path.parent))):
            path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            with write_atomically(path, overwrite=True) as file:  # Another hunt may be writing the same find.
                text = rle.write_text(pattern_of(specimen), Resolver().cell_rule(trial.rule))
                file.write(text.encode())


def list_finds() -> list[Find]:
    """List the gallery, with spaceships first, and the longest periods first within that."""
    gallery = []
    for path in finds_folder().glob("*.rle"):
        with suppress(OSError):
            gallery.append(_read_find(path))
    return sorted(gallery, key=_gallery_order)


def _read_find(path: Path) -> Find:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.read(HEADER_CHARACTERS)

    def search(pattern: str, default: str) -> str:
        match = re.search(pattern, header)
        return match[1] if match else default

    return Find(path, search(TITLE_LINE, path.stem), search(RULE_LINE, ""), search(APGCODE_LINE, path.stem))


def _gallery_order(find: Find) -> tuple[bool, int, Path]:
    # An apgcode begins with "xq" and the period for a spaceship, or "xp" and the period for an oscillator.
    is_spaceship = find.apgcode.startswith("xq")
    match = re.match(r"x[pq]([0-9]{1,9})", find.apgcode)
    period = int(match[1]) if match else 0
    return not is_spaceship, -period, find.path
