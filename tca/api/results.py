"""The results that the searches of the library return."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from tca.api.arguments import checked_integer
from tca.api.pattern import Pattern
from tca.files.sheets import census_sheet
from tca.formats.patterns import rle
from tca.objects.identify.identity import commonest_first
from tca.objects.soups.census import longest_lived
from tca.objects.soups.run import Soups
from tca.objects.soups.tally import Tally
from tca.sim.discrete import pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.parameters import Integer

SOUPS = Integer(10_000, 1, 10**15)
"""The number of soups in a census."""


@dataclass(frozen=True)
class Collision:
    """One way in which two patterns meet.

    Attributes:
        pattern: The two, just before they meet.
        settled_at: The generation from which it is nothing but separate objects. None if it was not seen to settle.
        census: Those objects, counted by apgcode.
    """

    pattern: Pattern
    settled_at: int | None
    census: dict[str, int]

    @property
    def rle(self) -> str:
        """The two patterns just before they meet, as the text of an RLE file."""
        return self.pattern.rle


@dataclass(frozen=True)
class HuntedRule:
    """One rule that a hunt tried, and what its soups showed.

    Attributes:
        rule: Its spelling.
        behaviour: dies, settles, chaotic or explodes.
        ships: Its spaceships.
        finds: Its spaceships, and its oscillators of period 5 or more, that do not work in the starting rule.
    """

    rule: str
    behaviour: str
    ships: list[Pattern]
    finds: list[Pattern]


@dataclass(frozen=True)
class Census:
    """The result of a census: the objects that some soups left.

    Attributes:
        rule: Its spelling.
        seed: The seed with which the same census can be run again.
        symmetry: The symmetry of the soups.
        soups: How many were run.
        behaviour: dies, settles, chaotic or explodes.
        objects: Counted by apgcode, the commonest first.
        first_soups: By apgcode, the number of the first soup that made it.
        unsettled_soups: The numbers of those that did not settle. Their objects are not counted.
        engines: The numbers of the soups that made each kind of gun or puffer.
        longest_lived: By number, the generations at which the five slowest soups settled.
    """

    rule: str
    seed: int
    symmetry: str
    soups: int
    behaviour: str
    objects: dict[str, int]
    first_soups: dict[str, int] = field(repr=False)
    unsettled_soups: list[int]
    engines: dict[str, list[int]]
    longest_lived: dict[int, int]
    _source: tuple[Tally, CellRule, Soups] = field(repr=False, compare=False)
    """The tally, rule and soups of the census, from which any soup or object can be made again on demand."""

    @classmethod
    def of(cls, tally: Tally, rule: CellRule, soups: Soups) -> Self:
        objects = commonest_first(tally.counts)
        return cls(
            rule=rule.name,
            seed=soups.seed,
            symmetry=soups.symmetry,
            soups=tally.soups,
            behaviour=tally.behaviour,
            objects=objects,
            first_soups={code: tally.first_soups[code] for code in objects},
            unsettled_soups=tally.unsettled_soups,
            engines=tally.guns_and_puffers,
            longest_lived=longest_lived(tally, rule, soups),
            _source=(tally, rule, soups),
        )

    def soup(self, number: int) -> Pattern:
        """Return one of the soups that were run.

        Args:
            number: From 0.
        """
        _, rule, soups = self._source
        last_number = len(soups.given) - 1 if soups.given else SOUPS.high
        number = checked_integer("number", Integer(0, 0, last_number), number)
        return Pattern(pattern.Pattern.of(soups.cells(rule, number)), rule)

    @property
    def rle(self) -> str:
        """One of each object, with labels, as the text of an RLE file."""
        tally, rule, _ = self._source
        all_counts = [(tally.specimens[apgcode], count) for apgcode, count in self.objects.items()]
        counts = [(specimen, count) for specimen, count in all_counts if specimen.has_cells]
        sheet = census_sheet(counts, rule)
        about = (
            f"One of each object that {self.soups:,} soups left, from seed {self.seed} with symmetry {self.symmetry}."
        )
        listed = (f"{specimen.apgcode}: {specimen.title} ({count:,})" for specimen, count in counts)
        return rle.write_text(replace(sheet, name="Census", comments=(about, *listed, *sheet.comments)), rule)

    def facts(self) -> dict[str, Any]:
        """Return the census as plain data, which is what `tca census --json` prints."""
        _, rule, soups = self._source
        rle_by_soup = {number: soup_rle(rule, soups, number) for number in set(self.first_soups.values())}
        facts = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        facts["unsettled"] = len(self.unsettled_soups)
        facts["longest_lived"] = [
            {"soup": number, "settled_at": settled_at} for number, settled_at in self.longest_lived.items()
        ]
        facts["samples"] = {apgcode: rle_by_soup[number] for apgcode, number in self.first_soups.items()}
        return facts


def soup_rle(rule: CellRule, soups: Soups, number: int) -> str:
    """Return one soup as the text of an RLE file."""
    name = f"Soup {number}" if soups.given else f"Soup {number} of seed {soups.seed}"
    return rle.write_text(SavedPattern(pattern.Pattern.of(soups.cells(rule, number)), name=name), rule)
