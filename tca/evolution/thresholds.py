"""What counts as dull, for each use of the trial.

| Use                          | Table                   | How strict                                                 |
|------------------------------|-------------------------|------------------------------------------------------------|
| Mutants of a formula         | `MUTANT_CHECKS`         | Lenient: the user judges them, so any pattern will do      |
| Classic scenes               | `classic_inspections`   | They were tuned, so this looks for an unlucky seed or size |
| The watch on a playing scene | `watch_checks`          | Lenient: only a scene that has died is cut short           |
| Inventions                   | `invention_inspections` | Strict: most random rules are dull, and another is cheap   |

A table is a list of checks, which are made in order until one finds a fault. Cheap checks come first, and those of
motion come last, because they advance the world. `measures.py` says what each measure means.

Some words that the limits use:

- A *classic* is a screensaver scene that was tuned in advance, and an *invention* is one whose rule is random.
- A *mutant* is a variation of a recipe, which is called its *master*.
- A *field* has cells that are floats. In one dimension it is a *line*, and a discrete world is a *row*.
- A *texture* covers the screen. A *sparse* scene is a few things in empty space, such as a *creature* of Lenia.
- A *soup* starts from random cells everywhere, and a *figure* grows from a small patch.
- A *walker* is a turmite, such as Langton's ant. Its world is a field, and so is not `Discrete`.
- *Bands of colour* are the `bands` of a style. More of them show finer detail. Other bands are stripes in the cells.
"""

from typing import NamedTuple

from tca.evolution.faults import Fault
from tca.evolution.measures import Measures
from tca.evolution.trial import Check, Inspection, above, below
from tca.sim.discrete.discrete_rule import is_plane
from tca.sim.protocols import Discrete, Roaming, Spacetime
from tca.sim.world import World

# Any continuous field: mutants, classic scenes and the watch.

MIN_FIELD_RANGE = 4e-3
"""A field whose range is a smaller share of its size has only the last ripples of a pattern."""
MIN_FIELD_VARIATION_ACROSS = 0.45
"""A field with less of its spread within rows is horizontal bands, as when a whole row swings as one."""
MAX_ZIGZAG_SHARE = 0.03
"""Fronts that meet make a few zigzags. A field with a larger share of them is numerically unstable."""
MAX_SATURATED_SHARE = 0.05
"""An unstable field with a larger share of its cells at the limit has blown up, and is not merely noisy."""
MIN_FIELD_LIKENESS = 0.5
"""Where neighbours are less correlated, they differ by more than the whole pattern's standard deviation."""

_IS_UNSTABLE = above(Measures.zigzag_share, MAX_ZIGZAG_SHARE)
_FIELD_IS_ALIVE = [
    Check(Fault.FLAT, below(Measures.relative_range, MIN_FIELD_RANGE)),
    Check(Fault.FLAT, below(Measures.variation_across, MIN_FIELD_VARIATION_ACROSS)),
    Check(Fault.BLOWN_UP, _IS_UNSTABLE, above(Measures.saturated_share, MAX_SATURATED_SHARE)),
]
_FIELD_IS_SMOOTH = [
    Check(Fault.NOISE, _IS_UNSTABLE),
    Check(Fault.NOISE, below(Measures.likeness_across, MIN_FIELD_LIKENESS)),
]

# Mutants.

MUTANT_CHECKS = [*_FIELD_IS_ALIVE, *_FIELD_IS_SMOOTH]
"""The checks on a mutant of a formula, and on its master."""
MIN_MUTANT_STRENGTH = 0.05
"""A mutant whose standard deviation is a smaller share of its master's has faded away."""
MIN_MUTANT_DIFFERENCE = 0.1
"""A mutant whose cells are nearer to its master's, in the master's standard deviations, would look the same."""

# Classic scenes, and the watch on a playing scene.

MAX_COMMONEST_STATE_SHARE = 0.985
"""A discrete texture with more of its cells in one state is a few specks."""
MIN_DISORDER = 0.3
"""A discrete texture that compresses better than this is stripes or tiles, which only repeat."""
MAX_INDEPENDENCE = 0.93
"""Discrete cells that are more nearly independent look like static."""
MIN_BACKGROUND_SHARE = 0.9
"""With so many cells in one state, independent cells look like stars on a background, and not like static."""
MIN_GREY_CONTRAST = 0.07
"""A picture whose greys, from 0 to 1, have a smaller standard deviation looks blank."""
MIN_CHANGED_GREY_SHARE = 0.03
"""A texture of which less changes in a second looks still."""
MIN_SPARSE_FILLED_SHARE = 0.005
"""A sparse picture with less in it, about 50 pixels of a usual screen, looks empty."""
MIN_SPARSE_CHANGED_SHARE = 0.004
"""A sparse picture of which less changes in a second has only a few blinkers left."""
MIN_CREATURE_MASS_RATIO = 0.7
"""A creature that has less of its first mass is dissolving."""
MAX_CREATURE_MASS_RATIO = 1.4
"""A creature that has more of its first mass is spreading into a texture."""
MIN_TEXTURE_FILLED_SHARE = 0.2
"""A texture should cover the screen, so this much of its picture must stand out."""
MIN_ENDLESS_GLOWING_SHARE = 0.14
"""A glowing pattern on the endless plane has empty space round it, so it may fill less than a texture."""
MIN_BOUNDED_SPARSE_FILLED_SHARE = 0.0625
"""A creature or a crystal must fill this much of the picture, or it looks lost."""
MIN_ENDLESS_FILLED_SHARE = 0.025
"""A pattern of fine lines on the endless plane needs to fill least of all."""
GLOWING_MIDDLE_ALLOWANCE = 0.5
"""The middle of a glowing picture need be only this share as full as the whole."""

_STATES_ARE_ALIVE = [
    Check(Fault.FLAT, above(Measures.commonest_state_share, MAX_COMMONEST_STATE_SHARE)),
    Check(Fault.FROZEN, Measures.has_stripes),
    Check(Fault.FROZEN, below(Measures.disorder, MIN_DISORDER)),
]
_STATES_HAVE_ORDER = [
    Check(
        Fault.NOISE,
        below(Measures.commonest_state_share, MIN_BACKGROUND_SHARE),
        above(Measures.independence, MAX_INDEPENDENCE),
    ),
]
_TEXTURE_LOOKS_ALIVE = [
    Check(Fault.FLAT, below(Measures.grey_contrast, MIN_GREY_CONTRAST)),
    Check(Fault.FROZEN, below(Measures.changed_grey_share, MIN_CHANGED_GREY_SHARE)),
]
_CREATURE_KEEPS_ITS_MASS = [
    Check(Fault.FLAT, below(Measures.mass_ratio, MIN_CREATURE_MASS_RATIO)),
    Check(Fault.BLOWN_UP, above(Measures.mass_ratio, MAX_CREATURE_MASS_RATIO)),
]
_SPARSE_IS_VISIBLE = Check(Fault.FLAT, below(Measures.filled_share, MIN_SPARSE_FILLED_SHARE))
_SPARSE_MOVES = Check(Fault.FROZEN, below(Measures.changed_pixel_share, MIN_SPARSE_CHANGED_SHARE))
_DOES_NOT_FLASH = Check(Fault.FLASHING, Measures.flashes)


class Presentation(NamedTuple):
    """The parts of a scene's look that decide which checks suit it."""

    colouring: str
    """The `colouring` of its style, such as `plain` or `glow`."""
    is_followed: bool
    """Whether the camera follows the pattern."""


def classic_inspections(world: World, presentation: Presentation) -> list[Inspection]:
    """List the inspections for a scene that brings its own look: a classic, a favourite or a stop of the tour.

    Such a scene may start small, so it has to fill the picture only in its second half. Flashing is costly to
    look for, so that is done only twice.
    """
    is_alive = _liveliness_checks(world, presentation, rejects_noise=True)
    fills_picture = _fill_checks(world, presentation)
    return [
        Inspection(0, [*is_alive, _DOES_NOT_FLASH]),
        Inspection(0.15, is_alive),
        Inspection(0.5, [*fills_picture, *is_alive, _DOES_NOT_FLASH]),
        Inspection(1, [*fills_picture, *is_alive]),
    ]


def watch_checks(world: World, presentation: Presentation) -> list[Check]:
    """List the checks on a scene that is playing. Noise still moves, so it is no reason to end a scene early."""
    return _liveliness_checks(world, presentation, rejects_noise=False)


def _is_sparse(world: World, presentation: Presentation) -> bool:
    """Say whether a scene is a few things in empty space, or is finely tuned, so that it is not judged as a texture."""
    rule = world.recipe.rule
    is_tinted = presentation.colouring in ("glow", "distance")
    needs_tuning = rule.ndim == 2 and not rule.lively
    return world.is_endless or is_tinted or rule.ndim > 2 or needs_tuning


def _liveliness_checks(world: World, presentation: Presentation, rejects_noise: bool) -> list[Check]:
    if _is_sparse(world, presentation):
        if isinstance(world, Roaming) and presentation.is_followed:
            return [_SPARSE_IS_VISIBLE, *_CREATURE_KEEPS_ITS_MASS, _SPARSE_MOVES]
        return [_SPARSE_IS_VISIBLE, _SPARSE_MOVES]
    is_discrete = isinstance(world, Discrete)
    checks = list(_STATES_ARE_ALIVE if is_discrete else _FIELD_IS_ALIVE)
    if rejects_noise:
        checks += _STATES_HAVE_ORDER if is_discrete else _FIELD_IS_SMOOTH
    return checks + _TEXTURE_LOOKS_ALIVE


def _fill_checks(world: World, presentation: Presentation) -> list[Check]:
    if presentation.colouring == "glow":
        min_share = MIN_ENDLESS_GLOWING_SHARE if world.is_endless else MIN_TEXTURE_FILLED_SHARE
        return [
            Check(Fault.FLAT, below(Measures.glowing_share, min_share)),
            Check(Fault.FLAT, below(Measures.glowing_share_of_middle, GLOWING_MIDDLE_ALLOWANCE * min_share)),
        ]
    fills_middle = Check(Fault.FLAT, below(Measures.filled_share_of_middle, MIN_TEXTURE_FILLED_SHARE))
    if is_plane(world.recipe.rule) and not world.is_endless:
        return [Check(Fault.FLAT, below(Measures.filled_share, MIN_TEXTURE_FILLED_SHARE)), fills_middle]
    if not _is_sparse(world, presentation) or world.recipe.values.get("kaleidoscope"):
        return [fills_middle]
    min_share = MIN_ENDLESS_FILLED_SHARE if world.is_endless else MIN_BOUNDED_SPARSE_FILLED_SHARE
    return [Check(Fault.FLAT, below(Measures.filled_share, min_share))]


# Inventions. These are judged by their cells, since their look is only chosen from what the trial measures.

MIN_INVENTION_RANGE = 1e-3
"""An invention's range is stretched to fill the palette, but one that is a smaller share of its size is dying."""
MIN_INVENTION_VARIATION = 0.5
"""An invention with less of its spread within rows, or within columns, is only bands."""
MIN_PATTERNED_SHARE = 0.1
"""An invention with fewer of its cells away from the median is a few spots on a blank screen."""
MAX_STRONGEST_WAVES_SHARE = 0.6
"""An invention with more of its power in a few plane waves is regular stripes or checks."""
MIN_INVENTION_LIKENESS = 0.58
"""Where neighbours in a field are less correlated, its features are under a cell wide."""
MIN_SLOPE_LIKENESS = -0.1
"""Where slopes are more opposed than this, a fine chequerboard lies over the pattern."""
MAX_PLANE_GRAIN_CELLS = 6.5
"""A plane with wider features, for each band of colour after the first, is a few soft blobs."""
MAX_LINE_GRAIN_CELLS = 14
"""The widest features for each band of colour in a line, which may be coarser as it has more cells to a pixel."""
MAX_ROW_INDEPENDENCE = 0.8
"""The history of a discrete row looks like static if its cells are more nearly independent."""
MAX_ROW_BITS = 1.1
"""The history of a discrete row has no background for shapes to stand out from, above so many bits a cell."""
MIN_ROW_BITS = 0.35
"""The history of a discrete row is mostly regular stripes, below so many bits a cell."""
MIN_MIRRORED_LIKENESS = -0.1
"""Even noise is handsome when it is mirrored, so only a chequerboard, whose neighbours are opposed, is refused."""
MIN_MIRRORED_BITS = 0.1
"""A mirrored figure is a solid or regular shape, below so many bits a cell."""
MIN_SOUP_CLUMPING = 1.5
"""A soup whose patches are fainter than this is still much like its random start, which has 1."""
MAX_FINE_SOUP_BITS = 1.3
"""A soup with fine features looks like static, above so many bits a cell."""
MAX_FINE_GRAIN_CELLS = 1.3
"""Features count as fine below this width. A soup with wider ones may hold more bits, as spirals of many states do."""
MIN_SOUP_BITS = 0.15
"""A soup has become a few large patches or a regular grid, below so many bits a cell."""
MIN_CHANGED_CELL_SHARE = 0.05
"""An invention of which less changes in a second looks still."""
MAX_SLIDING_LIKENESS = 0.96
"""A row that is more like a shifted copy of itself only slides, and draws slanting stripes."""
MIN_GROWN_DENSITY = 0.1
"""A figure that fills less of the square that it has spread over is a few sparks flying apart."""
MAX_TRAIL_DISORDER = 0.98
"""A walker's trail that compresses worse than this is hardly more orderly than its cells would be if shuffled."""

_INVENTION_HAS_A_PATTERN = [
    Check(Fault.FLAT, below(Measures.relative_range, MIN_INVENTION_RANGE)),
    Check(Fault.FLAT, below(Measures.variation_across, MIN_INVENTION_VARIATION)),
    Check(Fault.FLAT, below(Measures.variation_down, MIN_INVENTION_VARIATION)),
    Check(Fault.FLAT, below(Measures.patterned_share, MIN_PATTERNED_SHARE)),
    Check(Fault.PLAIN, above(Measures.strongest_waves_share, MAX_STRONGEST_WAVES_SHARE)),
]
_INVENTED_LINE = [
    Check(Fault.NOISE, below(Measures.likeness_across, MIN_INVENTION_LIKENESS)),
]
_INVENTED_PLANE = [
    Check(Fault.NOISE, below(Measures.likeness_across, MIN_INVENTION_LIKENESS)),
    Check(Fault.NOISE, below(Measures.likeness_down, MIN_INVENTION_LIKENESS)),
    Check(Fault.NOISE, below(Measures.slope_likeness, MIN_SLOPE_LIKENESS)),
]
_INVENTED_DISCRETE_ROW = [
    Check(Fault.NOISE, above(Measures.independence, MAX_ROW_INDEPENDENCE)),
    Check(Fault.NOISE, above(Measures.bits_per_cell, MAX_ROW_BITS)),
    Check(Fault.PLAIN, below(Measures.bits_per_cell, MIN_ROW_BITS)),
]
_INVENTED_MIRRORED_FIGURE = [
    Check(Fault.NOISE, below(Measures.likeness_across, MIN_MIRRORED_LIKENESS)),
    Check(Fault.PLAIN, below(Measures.bits_per_cell, MIN_MIRRORED_BITS)),
]
_INVENTED_SOUP = [
    Check(Fault.NOISE, below(Measures.clumping, MIN_SOUP_CLUMPING)),
    Check(Fault.NOISE, above(Measures.bits_per_cell, MAX_FINE_SOUP_BITS), below(Measures.grain, MAX_FINE_GRAIN_CELLS)),
    Check(Fault.PLAIN, below(Measures.bits_per_cell, MIN_SOUP_BITS)),
]


def invention_inspections(world: World, colour_bands: int, grows: bool) -> list[Inspection]:
    """List the inspections for an invention. One that `grows` from a speck is judged only when it is fully grown."""
    checks = []
    is_walker = grows and not isinstance(world, Discrete)
    if not is_walker:  # A walker's trail is judged by `grown_checks`.
        checks += texture_checks(world, colour_bands)
    checks.append(Check(Fault.FROZEN, below(Measures.changed_cell_share, MIN_CHANGED_CELL_SHARE)))
    if isinstance(world, Spacetime):
        checks.append(Check(Fault.PLAIN, above(Measures.sliding_likeness, MAX_SLIDING_LIKENESS)))
    moments = (1,) if grows else (0.1, 0.4, 0.7, 1)
    return [Inspection(progress, checks) for progress in moments]


def texture_checks(world: World, colour_bands: int) -> list[Check]:
    """List the checks that an invention's cells, as they stand, are neither blank, nor plain, nor noise."""
    is_line = world.recipe.rule.ndim == 1
    if not isinstance(world, Discrete):
        max_grain = (MAX_LINE_GRAIN_CELLS if is_line else MAX_PLANE_GRAIN_CELLS) * (colour_bands - 1)
        is_smooth = _INVENTED_LINE if is_line else _INVENTED_PLANE
        return [*_INVENTION_HAS_A_PATTERN, *is_smooth, Check(Fault.PLAIN, above(Measures.grain, max_grain))]
    if is_line:
        return _INVENTION_HAS_A_PATTERN + _INVENTED_DISCRETE_ROW
    if world.recipe.values["start"] == "mirrored":
        return _INVENTION_HAS_A_PATTERN + _INVENTED_MIRRORED_FIGURE
    return _INVENTION_HAS_A_PATTERN + _INVENTED_SOUP


def grown_checks(world: World, side_cells: float) -> list[Check]:
    """List the checks on an invention that has had time to spread from a speck over a square with this side."""
    checks = [Check(Fault.FLAT, below(Measures.population, MIN_GROWN_DENSITY * side_cells**2))]
    if not isinstance(world, Discrete):
        checks.append(Check(Fault.NOISE, above(Measures.disorder, MAX_TRAIL_DISORDER)))
    return checks
