"""Runs an invention off-screen. If it is worth showing, what was measured sets its scale, pace and contrast."""

import math
import zlib

import numpy as np

from tca.errors import TcaError
from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.style import Style
from tca.scenes.audition import LONGEST, independence, opened
from tca.scenes.inventions.draft import Draft
from tca.scenes.measures import ALIKE, correlation, grain_of
from tca.sim.arrays import Array, random_from
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.recipe import Recipe
from tca.sim.world import Size, World

OPENING_OPERATIONS, OPERATIONS_A_SECOND = 2.5e9, 2.5e8
"""The most that a scene may take: about a twentieth of a second to open, and half a percent of a core to play."""
MOVING_SECONDS, GRAIN_PIXELS, MIDDLE_BRIGHTNESS = 0.7, (2, 4), 0.27
"""The aims: the time and the shift that move a picture apart from itself, and the brightness of its median."""
ROWS, ROWS_A_SECOND = 96, 9


class DullError(TcaError):
    """Its text is the verdict: flat, plain, frozen, noise or blown up."""


def _cells(world: World, rows: int = ROWS) -> Array:
    box = world.extent
    box = box & Region.box(box.x, 1 - rows, box.width, rows) if isinstance(world, Spacetime) else box
    return np.array(world.window(box, world.recipe.rule.quantities.index(Camera.of(world.recipe).quantity)))


def _brightness(world: World, rows: int = ROWS) -> Array:
    cells = _cells(world, rows).astype(np.float32)
    return np.where(cells, 1 - 0.6 * cells / world.states, 0) if isinstance(world, Discrete) else cells


def _steps_to_move(world: World, most: int) -> float:
    """Until it has moved apart from itself. It is advanced by up to `most`, and a slower one is estimated."""
    first, steps = _brightness(world, 1), 0
    while True:
        world.step(more := max(1, min(steps // 2, most - steps)))
        steps += more
        change = 1 - correlation(first, _brightness(world, 1))
        if change > 1 - ALIKE or steps >= most:
            return steps * math.sqrt((1 - ALIKE) / max(change, 1e-9))


def _check_texture(world: World) -> None:
    levels = _brightness(world)
    low, middle, high = np.percentile(levels, (0.5, 50, 99.5))
    is_faint = high - low <= 1e-3 * max(abs(middle), 0.1)
    has_only_bands = min(levels.std(axis=1).mean(), levels.std(axis=0).mean()) < 0.5 * levels.std()
    if is_faint or has_only_bands or (np.abs(levels - middle) > 0.15 * (high - low)).mean() < 0.1:
        raise DullError("flat")
    power = np.abs(np.fft.rfft2(levels - levels.mean())) ** 2
    if np.sort(power, axis=None)[-4:].sum() > 0.6 * power.sum():
        raise DullError("plain")
    if isinstance(world, Discrete):
        return _check_digits(_cells(world), levels, world)
    if (grain := grain_of(levels)) < 0.95 or (world.recipe.rule.ndim == 2 and grain_of(levels, 0) < 0.95):
        raise DullError("noise")
    if (
        world.recipe.rule.ndim == 2
        and correlation(*(np.diff(levels)[:, part] for part in (np.s_[1:], np.s_[:-1]))) < -0.1
    ):
        raise DullError("noise")  # Its slopes turn straight back.
    if grain > (6.5 if world.recipe.rule.ndim == 2 else 14) * (Style.of(world.recipe).bands - 1):
        raise DullError("plain")
    return None


def _check_digits(cells: Array, levels: Array, world: World) -> None:
    bits = 8 * len(zlib.compress(cells.astype(np.uint8).tobytes())) / cells.size
    if world.recipe.rule.ndim == 1:
        is_noise, least_bits = independence(cells) > 0.8 or bits > 1.1, 0.35
    elif world.recipe.values["start"] == "mirrored":
        is_noise, least_bits = correlation(levels[:, 1:], levels[:, :-1]) < -0.1, 0.1
    else:
        is_noise, least_bits = _clumping(levels) < 1.5 or (bits > 1.3 and grain_of(levels) < 1.3), 0.15
    if is_noise or bits < least_bits:
        raise DullError("noise" if is_noise else "plain")


def _clumping(levels: Array) -> float:
    """How much blocks of 4x4 cells differ from each other. For independent cells it is 1."""
    height, width = (side // 4 for side in levels.shape)
    return float(
        4 * levels[: 4 * height, : 4 * width].reshape(height, 4, width, 4).mean(axis=(1, 3)).std() / levels.std()
    )


def _check_motion(world: World, pace: float) -> None:
    """Whatever blinks with a short period is back where it was after a multiple of 12 steps."""
    before = _brightness(world)
    world.step(12 * math.ceil((3 if isinstance(world, Spacetime) else 1) * pace / 12))
    after = _brightness(world)
    if (np.abs(after - before) > 0.08 * np.ptp(before)).mean() < 0.05:
        raise DullError("frozen")
    first, second = (np.fft.rfft(each[-1] - each[-1].mean()) for each in (before, after))
    best, own, other = (
        np.fft.irfft(a * b.conj()).max() for a, b in ((first, second), (first, first), (second, second))
    )
    if isinstance(world, Spacetime) and best**2 > 0.96 * own * other:
        raise DullError("plain")  # It only slides.


def _contrast(world: World) -> float:
    low, middle, high = np.percentile(_cells(world), (0.5, 50, 99.5))
    share = min(max((middle - low) / (high - low), 0.01), 0.99)
    return round(min(max(math.log(MIDDLE_BRIGHTNESS) / math.log(share), 0.55), 4), 1)


def _operations(recipe: Recipe) -> int:
    return math.prod(recipe.size[: recipe.rule.ndim]) * recipe.rule.cost.operations_per_cell + 100_000


def _opened_in_time(recipe: Recipe) -> World:
    steps = int(min(Playback.of(recipe).head_start, OPENING_OPERATIONS / _operations(recipe)))
    world = recipe.with_look(head_start=steps).create()
    world.step(steps)
    return world


def _measured(recipe: Recipe, screen: Size) -> World:
    world = _opened_in_time(recipe)
    recipe = world.recipe
    fastest = OPERATIONS_A_SECOND / _operations(recipe)
    is_discrete = isinstance(world, Discrete)
    if is_discrete or recipe.rule.ndim == 2:
        _check_texture(world)
    grain = grain_of(_brightness(world, 1 if not is_discrete else ROWS))
    steps = _steps_to_move(world.copy(), 12 if is_discrete else int(fastest))
    if is_discrete:
        detail = 0.5 if grain < 0.5 and screen.height > 60 else 1
        pace = ROWS_A_SECOND * detail if recipe.rule.ndim == 1 else min(max(4 * steps, 6), 15)
        world.retune(recipe.with_look(detail=detail, pace=round(pace)))
        return world
    detail = round(
        min(max(grain / random_from(recipe.seed, 5).uniform(*GRAIN_PIXELS) / (screen.height / 72) ** 0.5, 0.6), 4), 1
    )
    if recipe.rule.ndim == 1:
        stride = max(1, round(min(detail, recipe.size.width / screen.width)))
        each = max(1, round(min(steps / grain / 1.2, fastest / ROWS_A_SECOND / stride)))
        look = {"pace": ROWS_A_SECOND * stride * each, "head_start": world.generation + ROWS * stride * each}
        world = _opened_in_time(recipe.with_values({"steps_per_row": each}).with_look(**look))
        _check_texture(world)
    else:
        world.retune(recipe.with_look(pace=round(max(min(steps / MOVING_SECONDS, fastest), 5))))
    world.retune(world.recipe.with_look(detail=detail, contrast=_contrast(world), range="auto"))
    return world


def _has_no_order(cells: Array) -> bool:
    """Of what a walker has left. Static packs no smaller than its cells do in a shuffled order."""
    shuffled = random_from(0).permutation(cells[cells.any(axis=1)][:, cells.any(axis=0)].ravel())
    return len(zlib.compress(cells.astype(np.uint8).tobytes())) > 0.85 * len(
        zlib.compress(shuffled.astype(np.uint8).tobytes())
    )


def _reach(world: World) -> float:
    """The rows that it has spread over. A walker's thin trail counts only by its area."""
    cells = _cells(world)
    return min(
        cells.any(axis=1).sum(), math.inf if isinstance(world, Discrete) else 1.5 * np.count_nonzero(cells) ** 0.5
    )


def _spreading(recipe: Recipe, screen: Size, seconds: float) -> World:
    """At a pace that fills most of the screen by the time it ends."""
    trial = recipe.create()
    side = 0.9 * min(screen.height * Camera.of(recipe).detail, recipe.size.height)
    while not trial.generation or 0 < _reach(trial) < side:
        if trial.generation > (600 if isinstance(trial, Discrete) else 1_000_000):
            raise DullError("frozen")
        trial.step(max(8, trial.generation // 2))
    if np.count_nonzero(_cells(trial)) < 0.1 * side**2:
        raise DullError("flat")
    if not isinstance(trial, Discrete) and _has_no_order(_cells(trial)):
        raise DullError("noise")
    pace, head_start = max(3, round(trial.generation / seconds / 0.7)), min(trial.generation // 5, 100_000)
    return opened(recipe.with_look(pace=min(pace, 50_000), head_start=head_start))


def staged(draft: Draft, screen: Size, seconds: float) -> World | str:
    """The world, past its opening, or what is wrong with it."""
    seconds = min(max(seconds, 10), LONGEST)
    try:
        world = _spreading(draft.recipe, screen, seconds) if draft.grows else _measured(draft.recipe, screen)
        trial, pace = world.copy(), Playback.of(world.recipe).pace
        for share in (1,) if draft.grows else (0.1, 0.4, 0.7, 1):
            trial.step(max(0, world.generation + int(share * seconds * pace) - trial.generation))
            if isinstance(trial, Discrete) or not draft.grows:
                _check_texture(trial)
            _check_motion(trial, pace)
    except DullError as verdict:
        return str(verdict)
    except TcaError:
        return "blown up"
    return world
