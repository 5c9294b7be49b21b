"""Finds places for many reactions on one plane, so that nothing that one makes ever meets anything of another's.

A reaction is reduced to a few boxes: one that stands still and holds all that happens until it settles, and one for
each spaceship that leaves. Reactions that stay within one square of the sheet fill it in rows. Each of the others
then takes the nearest square from which none of its boxes meets any that is there already.
"""

import math
from collections.abc import Sequence

import numpy as np

from tca.objects.collide.collisions import Reaction
from tca.objects.settling.ash import HIGH, LOW, VELOCITY, Ash
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.objects.soups.run import THOROUGH, recogniser_for
from tca.sim.arrays import Array, random_from
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld

START = 3
"""A box is four rows of x and y: `LOW` and `HIGH` as at generation 0, `VELOCITY`, and the generation of its start."""
UNSETTLED_GENERATIONS = 1000
"""A reaction that never settles gets room for so long."""
SQUARES_TRIED = 100
"""At a time. If none will do, the sheet grows by a tenth."""


def squares_for(reactions: Sequence[Reaction], rule: CellRule, pitch: int, columns: int) -> list[tuple[int, int]]:
    """The column and the row of each reaction, whose middle goes at `pitch` times those."""
    boxes = [_boxes_of(reaction, rule) for reaction in reactions]
    stays_put = [len(own) == 1 and np.abs(own[0, [LOW, HIGH]]).max() < pitch / 2 for own in boxes]
    squares: dict[int, tuple[int, int]] = {}
    for index in np.flatnonzero(stays_put).tolist():
        squares[index] = (len(squares) % columns, len(squares) // columns)
    # Each also claims its whole square, which holds its label.
    for own in boxes:
        own[0, LOW] = own[0, LOW].clip(max=1 - pitch / 2)
        own[0, HIGH] = own[0, HIGH].clip(min=pitch / 2 - 1)
    taken = np.concatenate([np.zeros((0, 4, 2)), *(_moved(boxes[at], pitch * np.array(squares[at])) for at in squares)])

    rng = random_from(0)
    room = np.array([columns, 1 + len(reactions) / columns])
    for index, own in enumerate(boxes):
        while index not in squares:
            tried = sorted((rng.random((SQUARES_TRIED, 2)) * room).astype(int).tolist(), key=lambda at: max(at / room))
            for column, row in tried:
                if not _any_meet(placed := _moved(own, pitch * np.array([column, row])), taken):
                    squares[index] = column, row
                    taken = np.concatenate([taken, placed])
                    break
            else:
                room = 1.1 * room
    return [squares[index] for index in range(len(reactions))]


def _moved(boxes: Array, by: Array) -> Array:
    moved = boxes.copy()
    moved[:, [LOW, HIGH]] += by
    return moved


def _any_meet(boxes: Array, others: Array) -> bool:
    """Along each axis, two boxes overlap for one stretch of time. They meet if those stretches overlap."""
    own, others = boxes[:, None], others[None]
    speed = own[:, :, VELOCITY] - others[:, :, VELOCITY]
    enters, leaves = others[:, :, LOW] - own[:, :, HIGH], others[:, :, HIGH] - own[:, :, LOW]
    with np.errstate(divide="ignore", invalid="ignore"):
        times = np.array([enters / speed, leaves / speed])
    always = np.where((enters <= 0) & (leaves >= 0), math.inf, -math.inf)
    first, last = np.where(speed, times.min(axis=0), -always), np.where(speed, times.max(axis=0), always)
    first = np.maximum(first, np.maximum(own[:, :, START], others[:, :, START]))
    return bool((first.max(axis=2) <= last.min(axis=2)).any())


def _boxes_of(reaction: Reaction, rule: CellRule) -> Array:
    """The standing box comes first. Places count from the middle of the reaction's first cells."""
    world = rule.endless_world(reaction.cells)
    end = reaction.settled_at or UNSETTLED_GENERATIONS
    used = world.bounds
    while world.generation < end and world.population <= THOROUGH.cells:
        steps = rule.cycle * max(4, world.generation // 16)
        used |= world.bounds.grown(steps * rule.reach)  # Nothing can get further than this in that time.
        world.step(steps)
    lows, highs, ships = [np.array(used.origin)], [np.add(used.origin, used.size)], []
    if reaction.settled_at and world.population and (ash := _ash_of(world, rule)):
        for cluster, anchor in zip(ash.clusters, ash.anchors, strict=True):
            low, high, velocity = np.frombuffer(cluster.course).reshape(3, 2)
            corner = anchor - velocity * world.generation
            lows.append(anchor + low)
            highs.append(anchor + high)
            if cluster.is_moving:
                ships.append([corner + low, corner + high, velocity, (world.generation,) * 2])
    boxes = np.array([[np.min(lows, axis=0), np.max(highs, axis=0), (0, 0), (0, 0)], *ships], float)
    margin = rule.reach + rule.stride  # The sheet rounds each place to a stride.
    boxes[:, LOW] -= margin
    boxes[:, HIGH] += margin
    return _moved(boxes, -np.array(reaction.cells.bounds.middle))


def _ash_of(world: PatternWorld, rule: CellRule) -> Ash | None:
    """The clusters of a world that has settled, with their anchors at their places in the world."""
    window = beat_of(rule)
    while window < THOROUGH.generations:
        envelope = soup_runner_for(rule, world.pattern).envelope(window)
        if ash := recogniser_for(rule).ash(envelope):
            shift = world.bounds.origin - envelope.places[envelope.states > 0].min(axis=0)
            return ash._replace(anchors=ash.anchors + shift)
        window *= 4
    return None
