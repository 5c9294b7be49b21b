"""Finds places for many reactions on one plane, so that nothing that one makes ever meets anything of another's.

A *reaction* is one collision and all that comes of it. The plane is the *sheet* that `tca collide -o` writes, and is
divided into squares of side `pitch`.

A reaction is reduced to a few boxes: one that stands still and holds all that happens until it settles, and one for
each spaceship that leaves. Reactions that stay within one square of the sheet fill it in rows. Each of the others
then takes the nearest square from which none of its boxes meets any that is there already.

A box is an array of four rows, each of an x and a y:

    LOW       its least corner, as at generation 0
    HIGH      its greatest corner, as at generation 0
    VELOCITY  the cells that it moves in a generation
    START     the generation from which it exists, as both the x and the y
"""

import math
from collections.abc import Sequence

import numpy as np

from tca.objects.collide.collisions import Reaction
from tca.objects.settling.ash import HIGH, LOW, VELOCITY, Ash
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.objects.soups.run import THOROUGH_LIMITS, recogniser_for
from tca.sim.arrays import Array, random_from
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region

START = 3
"""The row of a box that has the generation from which it exists."""
NO_BOXES = np.zeros((0, 4, 2))
UNSETTLED_GENERATIONS = 1000
"""The generations for which a reaction that never settles is given room."""
SQUARES_PER_TRY = 100
"""The number of random squares that are tried for a reaction, before the sheet is made larger."""
SHEET_GROWTH = 1.1
MIN_CYCLES_PER_LOOK = 4
"""The fewest cycles of the rule between two looks at how far a reaction has spread."""
LOOKS_PER_AGE = 16
"""A reaction's age divided by the cycles until the next look, so that a long one is looked at ever less often."""
WINDOW_GROWTH = 4
"""The factor by which the window is lengthened, when it was too short for every object to repeat."""


def choose_squares(reactions: Sequence[Reaction], rule: CellRule, pitch: int, columns: int) -> list[tuple[int, int]]:
    """Choose a column and a row of the sheet for each reaction. Its middle goes at `pitch` cells times those."""
    boxes_by_reaction = [_boxes_of(reaction, rule) for reaction in reactions]
    squares: dict[int, tuple[int, int]] = {}
    for index, boxes in enumerate(boxes_by_reaction):
        stays_in_square = len(boxes) == 1 and np.abs(boxes[0, [LOW, HIGH]]).max() < pitch / 2
        if stays_in_square:
            row, column = divmod(len(squares), columns)
            squares[index] = (column, row)
        # Each reaction also claims its whole square, which holds its label.
        boxes[0, LOW] = boxes[0, LOW].clip(max=1 - pitch / 2)
        boxes[0, HIGH] = boxes[0, HIGH].clip(min=pitch / 2 - 1)
    placed_boxes = [_moved(boxes_by_reaction[index], pitch * np.array(square)) for index, square in squares.items()]
    taken = np.concatenate([NO_BOXES, *placed_boxes])

    rng = random_from(0)
    sheet_size = np.array([columns, 1 + len(reactions) / columns])
    for index, boxes in enumerate(boxes_by_reaction):
        while index not in squares:
            candidates = (rng.random((SQUARES_PER_TRY, 2)) * sheet_size).astype(int).tolist()
            candidates.sort(key=lambda square: max(square / sheet_size))  # The nearest to the top left come first.
            for column, row in candidates:
                placed = _moved(boxes, pitch * np.array([column, row]))
                if not _any_meet(placed, taken):
                    squares[index] = (column, row)
                    taken = np.concatenate([taken, placed])
                    break
            else:
                sheet_size = SHEET_GROWTH * sheet_size
    return [squares[index] for index in range(len(reactions))]


def _moved(boxes: Array, offset: Array) -> Array:
    moved = boxes.copy()
    moved[:, [LOW, HIGH]] += offset
    return moved


def _any_meet(boxes: Array, others: Array) -> bool:
    """Test whether any of some boxes ever overlaps any of the others.

    Along each axis, two boxes overlap for one stretch of time. They meet if the stretches of both axes overlap.
    """
    # Every array below is indexed [box, other box, axis].
    boxes = boxes[:, None]
    others = others[None]
    relative_speed = boxes[:, :, VELOCITY] - others[:, :, VELOCITY]
    distance_to_enter = others[:, :, LOW] - boxes[:, :, HIGH]
    distance_to_leave = others[:, :, HIGH] - boxes[:, :, LOW]
    with np.errstate(divide="ignore", invalid="ignore"):
        crossing_times = np.array([distance_to_enter / relative_speed, distance_to_leave / relative_speed])
    # Boxes that keep pace along an axis overlap on it either for ever or never.
    end_at_same_pace = np.where((distance_to_enter <= 0) & (distance_to_leave >= 0), math.inf, -math.inf)
    overlap_start = np.where(relative_speed, crossing_times.min(axis=0), -end_at_same_pace)
    overlap_end = np.where(relative_speed, crossing_times.max(axis=0), end_at_same_pace)
    both_exist_from = np.maximum(boxes[:, :, START], others[:, :, START])
    overlap_start = np.maximum(overlap_start, both_exist_from)
    return bool((overlap_start.max(axis=2) <= overlap_end.min(axis=2)).any())


def _boxes_of(reaction: Reaction, rule: CellRule) -> Array:
    """Run a reaction, and return its standing box and then its ships' boxes, placed from the middle of its start."""
    world = rule.endless_world(reaction.cells)
    used = _run_and_bound(world, rule, reaction.settled_at or UNSETTLED_GENERATIONS)
    lows = [np.array(used.origin)]
    highs = [np.add(used.origin, used.size)]
    ship_boxes = []
    if reaction.settled_at and world.population and (ash := _ash_of(world, rule)):
        for cluster, anchor in zip(ash.clusters, ash.anchors, strict=True):
            low, high, velocity = np.frombuffer(cluster.course).reshape(3, 2)
            lows.append(anchor + low)
            highs.append(anchor + high)
            if cluster.is_moving:
                anchor_at_zero = anchor - velocity * world.generation
                start = (world.generation, world.generation)
                ship_boxes.append([anchor_at_zero + low, anchor_at_zero + high, velocity, start])
    standing_box = [np.min(lows, axis=0), np.max(highs, axis=0), (0, 0), (0, 0)]
    boxes = np.array([standing_box, *ship_boxes], float)
    margin = rule.reach + rule.stride  # The sheet rounds each place to a stride.
    boxes[:, LOW] -= margin
    boxes[:, HIGH] += margin
    return _moved(boxes, -np.array(reaction.cells.bounds.middle))


def _run_and_bound(world: PatternWorld, rule: CellRule, generation: int) -> Region:
    """Step a world at least to `generation`, unless it explodes, and return a region that held it all the while."""
    used = world.bounds
    while world.generation < generation and world.population <= THOROUGH_LIMITS.cells:
        steps = rule.steps_in_cycle * max(MIN_CYCLES_PER_LOOK, world.generation // LOOKS_PER_AGE)
        used |= world.bounds.grown(steps * rule.reach)  # Nothing can get further than this in that time.
        world.step(steps)
    return used


def _ash_of(world: PatternWorld, rule: CellRule) -> Ash | None:
    """Find the clusters of a world that has settled, with their anchors at their places in the world."""
    window = beat_of(rule)
    while window < THOROUGH_LIMITS.generations:
        envelope = soup_runner_for(rule, world.pattern).watch_window(window)
        if ash := recogniser_for(rule).find_ash(envelope):
            shift = world.bounds.origin - envelope.places[envelope.states > 0].min(axis=0)
            return ash._replace(anchors=ash.anchors + shift)
        window *= WINDOW_GROWTH
    return None
