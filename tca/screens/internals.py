"""Everything that leans on how Textual works inside. pyproject.toml bounds its version for this file."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.segment import Segment
from textual.strip import Strip

from tca.render.depth import Depth
from tca.render.halfblocks import encode
from tca.sim.arrays import Array


class PixelStrip(Strip):
    """A row of half blocks that is already encoded.

    The compositor only ever cuts a widget's strips and renders them, so this does just that, and skips
    the caches that make a `Strip` slow to build. Anything else that asks, such as the mouse, sees blanks.
    """

    __slots__ = ("_codes", "_depth", "_text")

    def __init__(self, codes: Array, depth: Depth, text: str | None = None) -> None:
        self._codes, self._depth, self._text = codes, depth, text
        self._cell_length = codes.shape[1]

    def __getattr__(self, name: str) -> object:
        return getattr(Strip([Segment(" " * self.cell_length)], self.cell_length), name)

    def crop(self, start: int, end: int | None = None) -> Strip:
        if start <= 0 and (end is None or end >= self.cell_length):
            return self
        return PixelStrip(self._codes[:, max(0, start) : end], self._depth)

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        ends = [cut for cut in cuts if cut <= self.cell_length]
        if ends == [self._cell_length]:
            return [self]
        return [self.crop(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def render(self, console: Console) -> str:
        if self._text is None:
            (self._text,) = encode(self._codes, self._depth)
        return self._text
