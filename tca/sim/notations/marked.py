"""Golly's suffixes History, Super and Investigator, which add marking states to any two-state rule.

    LifeHistory             seven states, which record where cells have been, and let the user mark some
    B36/S23Super            those, and more colours of live cell, trails and labels
    B3/S23Investigator      fixed cells that force, forbid or count toward births

This module parses and describes these rules. `marked_trees.py` says what their states do.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from tca.errors import RuleError
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import Branches
from tca.sim.notations import LIFE, marked_trees
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.marked_trees import HISTORY_STATE_COUNT


class MarkedFamily(NamedTuple):
    """What one suffix adds to a rule."""

    build_tree: Callable[[LifeRule], Branches]
    description: str
    colours: str
    """The colour of each state from 1, in hexadecimal. These keep to Golly's hues, which authors have in mind."""
    state_names: tuple[str, ...]
    """The name of each state from 0, for as many as have names."""


HISTORY_COLOURS = "8cf59a 16245e f2f2ff d0403a ffe060 70758a"
HISTORY_STATE_NAMES = ("dead", "alive", "was alive", "marked alive", "marked dead", "start", "wall")
SUPER_STATE_NAMES = (
    *HISTORY_STATE_NAMES,
    *("marked 2 alive", "marked 2 dead", "trail 1 alive", "trail 1", "trail 2 alive", "trail 2"),
    *(name for number in range(1, 7) for name in (f"colour {number} alive", f"label {number}")),
    "colour 7 alive",
)
FAMILY_OF_SUFFIX = {
    "History": MarkedFamily(
        marked_trees.build_history,
        "A two-state rule, with a record of where it has been.",
        HISTORY_COLOURS,
        HISTORY_STATE_NAMES,
    ),
    "Super": MarkedFamily(
        marked_trees.build_super,
        "A two-state rule, with coloured cells, trails and labels.",
        f"{HISTORY_COLOURS} ff7ab8 6a2a7a 4cc2ff 123f66 55e0d0 14553c ffffff ff7050 f89080 d87898 ffa830 e8d4b0 "
        "60f0f0 b8b8c0 c8f890 f8b8c4 40f090 181820 ff4090",
        SUPER_STATE_NAMES,
    ),
    "Investigator": MarkedFamily(
        marked_trees.build_investigator,
        "A two-state rule, with fixed cells that force, forbid or count toward births.",
        "40e878 40b8f0 f04848 f4f4f8 585860 e050f0 502890 f4e040 988420 90c830 187838 f89020 905018 4050f0 c0c0c8 "
        "848490 f87890 a828a4 18987f 10504a",
        ("dead", "alive"),
    ),
}


@dataclass(frozen=True, kw_only=True)
class MarkedRule(LifeRule):
    """A two-state rule with one of Golly's suffixes. Its `entries` are those of the two-state rule."""

    suffix: str

    @property
    def _family(self) -> MarkedFamily:
        return FAMILY_OF_SUFFIX[self.suffix]

    @property
    def spelling(self) -> str:
        base = super().spelling
        return f"{'Life' if base == LIFE else base}{self.suffix}"

    @property
    def description(self) -> str:  # type: ignore[override]
        return self._family.description

    @property
    def colours(self) -> Mapping[int, int]:  # type: ignore[override]
        return {state: int(colour, 16) for state, colour in enumerate(self._family.colours.split(), 1)}

    @property
    def state_names(self) -> Mapping[int, str]:  # type: ignore[override]
        return dict(enumerate(self._family.state_names))

    @property
    def has_marks(self) -> bool:  # type: ignore[override]
        return self.suffix != "Investigator"

    @property
    def is_multistate(self) -> bool:
        return True

    @property
    def steps_in_cycle(self) -> int:
        return 1

    @property
    def unmarked(self) -> CellRule | None:
        if not self.has_marks:
            return None
        return LifeRule(entries=self.entries, shape=self.shape, style=self.style, grid=self.grid)

    @property
    def with_walls_only(self) -> CellRule:
        """The rule with its walls but none of its other marks, so that every other cell becomes 0 or 1."""
        return TreeRule(
            label=self.spelling,
            states=HISTORY_STATE_COUNT,
            build=partial(marked_trees.build_walls_only, self),
            grid=self.grid,
            is_hexagonal=self.is_hexagonal,
        )

    @cached_property
    def transition(self) -> Branches:
        return self._family.build_tree(self)


def parse(text: str, parse_base: Callable[[str], CellRule]) -> MarkedRule:
    """Parse text that ends in one of the suffixes. `parse_base` parses the rule that comes before it."""
    suffix = next(suffix for suffix in FAMILY_OF_SUFFIX if text.lower().endswith(suffix.lower()))
    base_text = text[: -len(suffix)].rstrip(" _-")
    # Life is a known rule, but LifeH and LifeV are not.
    base = parse_base(re.sub(r"(?i)^life(?=[hv]$)", LIFE, base_text))
    if type(base) is not LifeRule or base.is_generations or base.style == "wolfram":
        cause = f"{suffix} goes after births and survivals of two states, as in B36/S23{suffix}"
        raise RuleError(len(base_text), cause)
    if base.steps_in_cycle > 1:
        raise RuleError(len(base_text), f"with birth on 0, {suffix} needs survival when every neighbour is alive")
    states = len(FAMILY_OF_SUFFIX[suffix].colours.split()) + 1
    return MarkedRule(entries=base.entries, shape=base.shape, style=base.style, suffix=suffix, states=states)
