"""The gallery of finds: a folder of ordinary RLE files, one for each object in each rule."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tca.errors import located, printable
from tca.formats.patterns import rle
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.hunt import Trial
from tca.settings.atomic import writing
from tca.settings.folders import finds_folder
from tca.sim.discrete.saved import SavedPattern
from tca.sim.resolver import Resolver

FACTS = (r"(?m)^#N (.+)", r"rule *= *(.+)", r"(?m)^#C (x\w+)")


class Find(NamedTuple):
    path: Path
    title: str
    rule: str
    apgcode: str

    @classmethod
    def of(cls, specimen: Specimen, rule: str) -> "Find":
        """Its file is named after what it holds, so a find is kept only once."""
        digest = hashlib.sha256(f"{rule} {specimen.apgcode}".encode()).hexdigest()[:12]
        path = finds_folder() / f"{'-'.join(re.findall('[a-z0-9]+', specimen.title))}-{digest}.rle"
        return cls(path, specimen.title, rule, specimen.apgcode)


def pattern_of(specimen: Specimen) -> SavedPattern:
    return SavedPattern(specimen.cells, name=specimen.title, comments=(specimen.apgcode,))


def keep(trial: Trial) -> None:
    for specimen in trial.finds:
        path = Find.of(specimen, trial.rule).path
        with located(printable(str(path.parent))):
            path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            with writing(path, overwrite=True) as file:  # Another hunt may be writing the same.
                file.write(rle.text_of(pattern_of(specimen), Resolver().cell_rule(trial.rule)).encode())


def finds() -> list[Find]:
    """Spaceships first, and then the longest periods. Only the start of each file is read."""
    found = []
    for path in finds_folder().glob("*.rle"):
        with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(4096)
            title, rule, code = (match[1] if (match := re.search(each, start)) else "" for each in FACTS)
            found.append(Find(path, title or path.stem, rule, code or path.stem))
    return sorted(found, key=_rank)


def _rank(find: Find) -> tuple[bool, int, Path]:
    period = re.match(r"x.([0-9]{1,9})", find.apgcode)
    return not find.apgcode.startswith("xq"), -int(period[1]) if period else 0, find.path
