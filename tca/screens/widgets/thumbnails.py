"""Small moving pictures of spaceships and oscillators, in text."""

import math
from functools import reduce
from operator import or_

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.objects.cycles.cycle import Cycle
from tca.screens.theme import ACCENT, BACKGROUND, INK, MUTED
from tca.screens.widgets.braille import DOTS_ACROSS, DOTS_DOWN, braille_character
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region, pooled
from tca.terminal.encoders.mosaics import BRAILLE_DOT_BITS

# The size of a thumbnail in characters. A character is twice as tall as it is wide, so this is a square.
COLUMNS = 8
ROWS = 4
SIDE_IN_HALF_BLOCKS = COLUMNS
SIDE_IN_DOTS = DOTS_ACROSS * COLUMNS


class Thumbnail:
    """An animation of one object: in half blocks if it fits, or else in braille, which has four times the dots."""

    def __init__(self, cycle: Cycle) -> None:
        self._cycle = cycle
        self._bounds_by_phase = [self._bounds_seen_by_camera(phase) for phase in range(cycle.length)]

    def _bounds_seen_by_camera(self, phase: int) -> Region:
        """Return where the object is in this phase, as seen by a camera that keeps pace with a spaceship."""
        cycle = self._cycle
        camera_offset = [distance * phase // cycle.length for distance in cycle.shift]
        return cycle.at(phase).moved(tuple(-offset for offset in camera_offset)).bounds

    def rows(self, tick: int, is_chosen: bool) -> list[Text]:
        """Draw one frame of the animation. `tick` counts the frames, and may go on rising for ever."""
        phase = tick % len(self._bounds_by_phase)
        pattern = self._cycle.at(phase).moved_to(self._bounds_by_phase[phase].origin)
        bounds_of_all_phases = reduce(or_, self._bounds_by_phase)
        longest_side = max(bounds_of_all_phases.size)
        ink = ACCENT if is_chosen else INK
        if longest_side <= SIDE_IN_HALF_BLOCKS:
            cells = pattern.within(_square_round(bounds_of_all_phases, SIDE_IN_HALF_BLOCKS))
            return _draw_half_blocks(cells, ink)
        cells_per_dot = math.ceil(longest_side / SIDE_IN_DOTS)
        cells = pattern.within(_square_round(bounds_of_all_phases, SIDE_IN_DOTS * cells_per_dot))
        return _draw_braille(pooled(cells, (cells_per_dot, cells_per_dot)) > 0, ink)


def _square_round(region: Region, side: int) -> Region:
    """Return the square of this side that has the region in its middle."""
    origin = tuple(start - (side - length) // 2 for start, length in zip(region.origin, region.size, strict=True))
    return Region(origin, (side, side))


def _draw_half_blocks(cells: Array, ink: str) -> list[Text]:
    rows = []
    for upper_row, lower_row in zip(cells[::2].tolist(), cells[1::2].tolist(), strict=True):
        characters = [_half_block(upper, lower, ink) for upper, lower in zip(upper_row, lower_row, strict=True)]
        rows.append(Text.assemble(*characters))
    return rows


def _half_block(upper_state: int, lower_state: int, ink: str) -> tuple[str, Style]:
    """Return the character and the style for two cells, one above the other. States beyond 1 are muted."""
    upper_colour = ink if upper_state == 1 else MUTED
    lower_colour = ink if lower_state == 1 else MUTED
    if upper_state and lower_state:
        if upper_colour != lower_colour:
            return "▀", Style(color=upper_colour, bgcolor=lower_colour)
        return "█", Style(color=upper_colour, bgcolor=BACKGROUND)
    if upper_state:
        return "▀", Style(color=upper_colour, bgcolor=BACKGROUND)
    if lower_state:
        return "▄", Style(color=lower_colour, bgcolor=BACKGROUND)
    return " ", Style(color=BACKGROUND, bgcolor=BACKGROUND)


def _draw_braille(dots: Array, ink: str) -> list[Text]:
    # For each character at (y, x), add up the bits of its dots, which are counted down by d and across by a.
    dot_bits = np.einsum("ydxa,da->yx", dots.reshape(ROWS, DOTS_DOWN, COLUMNS, DOTS_ACROSS), BRAILLE_DOT_BITS)
    style = Style(color=ink, bgcolor=BACKGROUND)
    return [Text.assemble(("".join(map(braille_character, row)), style)) for row in dot_bits]
