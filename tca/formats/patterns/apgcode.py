"""An apgcode, such as xq4_153. It names no rule, so one with two states is taken to be Life's."""

from tca.errors import TcaError
from tca.formats.document import Document
from tca.formats.patterns.common import Resolver, document, rule_for
from tca.sim.discrete.building import from_array
from tca.sim.discrete.pattern import Pattern
from tca.sim.objects import apgcodes
from tca.sim.objects.names import NAMES


def read(text: str, resolve: Resolver) -> Document:
    code = text.strip().lower()
    cells = apgcodes.decode(code)
    if not cells.any():
        raise TcaError("the apgcode has no cells")
    pattern = Pattern(from_array(cells, (0, 0)), name=NAMES.get(code, code[:200]))
    return document("apgcode", pattern, rule_for("", "", resolve, has_states=cells.max() > 1))
