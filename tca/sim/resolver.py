"""Where readers of files get the rules that those files name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from tca.errors import TcaError, excerpt
from tca.sim.discrete.rule import CellRule
from tca.sim.notations import parse_rule
from tca.sim.rule import Rule

LARGEST_RULE = 32 * 2**20
"""Bytes in a .rule file."""


@dataclass(frozen=True)
class Resolver:
    """This one knows only the notations. `UserResolver` adds .rule files, and the user's own rules."""

    carried: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    """By name, what gives the text of each .rule file that came inside the file that is being read."""

    def carrying(self, rules: Mapping[str, Callable[[], str]]) -> Self:
        return replace(self, carried={**self.carried, **rules})

    def cell_rule(self, text: str) -> CellRule:
        return parse_rule(text)

    def python_rule(self, name: str, path: str, digest: str) -> Rule:
        """`path` and `digest` tell of its file as it was when the experiment was saved. Either may be empty."""
        raise TcaError(f"it needs your rule {excerpt(name)}, which is not loaded")
