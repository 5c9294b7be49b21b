"""Small moving pictures of spaceships and oscillators, in text."""

import math

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.objects.cycles.cycle import Cycle
from tca.screens.theme import ACCENT, BACKGROUND, INK, MUTED
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region, pooled
from tca.terminal.encoders.mosaics import DOTS

COLUMNS, ROWS = 8, 4


class Thumbnail:
    """In half blocks if the object fits, and otherwise in braille, which has four times the dots."""

    def __init__(self, cycle: Cycle) -> None:
        self._cycle = cycle
        self._boxes = [self._box_at(step) for step in range(cycle.length)]

    def _box_at(self, step: int) -> Region:
        """The camera keeps pace with a spaceship."""
        cycle = self._cycle
        return cycle.at(step).moved(tuple(-(way * step // cycle.length) for way in cycle.shift)).bounds

    def rows(self, tick: int, is_chosen: bool) -> list[Text]:
        step = tick % len(self._boxes)
        whole = self._boxes[0]
        for box in self._boxes:
            whole |= box
        fits = max(whole.size) <= COLUMNS
        scale = math.ceil(max(whole.size) / (2 * COLUMNS))
        side = COLUMNS if fits else 2 * COLUMNS * scale
        view = Region(tuple(at - (side - length) // 2 for at, length in zip(*whole, strict=True)), (side, side))
        cells = self._cycle.at(step).moved_to(self._boxes[step].origin).within(view)
        ink = ACCENT if is_chosen else INK
        return _half_blocks(cells, ink) if fits else _braille(pooled(cells, (scale, scale)) > 0, ink)


def _half_blocks(cells: Array, ink: str) -> list[Text]:
    def character(top: int, bottom: int) -> tuple[str, Style]:
        upper, lower = ((BACKGROUND, ink, MUTED)[min(state, 2)] for state in (top, bottom))
        if top and bottom and upper != lower:
            return "▀", Style(color=upper, bgcolor=lower)
        return " ▄▀█"[2 * bool(top) + bool(bottom)], Style(color=upper if top else lower, bgcolor=BACKGROUND)

    return [
        Text.assemble(*map(character, *pair)) for pair in zip(cells[::2].tolist(), cells[1::2].tolist(), strict=True)
    ]


def _braille(cells: Array, ink: str) -> list[Text]:
    codes = np.einsum("ydxa,da->yx", cells.reshape(ROWS, 4, COLUMNS, 2), DOTS)
    style = Style(color=ink, bgcolor=BACKGROUND)
    return [Text.assemble(("".join(chr(0x2800 + code) if code else " " for code in row), style)) for row in codes]
