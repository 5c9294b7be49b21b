"""Where readers of files get the rules that those files name."""

from tca.errors import TcaError, excerpt
from tca.sim.discrete.rule import CellRule
from tca.sim.notations import parse_rule
from tca.sim.rule import Rule


class Registry:
    """This one knows only the notations. `UserRegistry` adds the user's own files."""

    def cell_rule(self, text: str) -> CellRule:
        return parse_rule(text)

    def python_rule(self, name: str, path: str, digest: str) -> Rule:
        """`path` and `digest` tell of its file as it was when the experiment was saved. Either may be empty."""
        raise TcaError(f"it needs your rule {excerpt(name)}, which is not loaded")
