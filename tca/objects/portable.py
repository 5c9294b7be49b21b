"""A rule as text, which is how it is sent to a worker."""

from functools import lru_cache
from typing import NamedTuple

from tca.sim.discrete.rule import CellRule
from tca.sim.notations import parse_rule, rule_file


class PortableRule(NamedTuple):
    name: str
    file_text: str = ""

    @classmethod
    def of(cls, rule: CellRule) -> "PortableRule":
        return cls(rule.name, getattr(rule, "file_text", ""))

    @property
    def rule(self) -> CellRule:
        return _from_file(*self) if self.file_text else parse_rule(self.name)


@lru_cache(maxsize=1)
def _from_file(name: str, text: str) -> CellRule:
    return rule_file.rule_of(name, text, rule_file.branches_of(rule_file.sections_of(text)))
