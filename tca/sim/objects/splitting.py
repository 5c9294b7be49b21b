"""Splits a periodic pattern into objects. Parts are one object if they touch, or change each other's future."""

import numpy as np

from tca.sim.discrete.rule import CellRule
from tca.sim.objects.grouping import groups_of
from tca.sim.objects.shapes import Cycle, Shape


def split(cycle: Cycle, rule: CellRule) -> list[Cycle]:
    length = len(cycle.phases)
    phases = [cycle.at(step) for step in range(length + 1)]
    listed = [phase.places for phase in phases]
    places, steps = np.concatenate(listed), np.repeat(np.arange(length + 1), list(map(len, listed)))
    states = np.concatenate([phase.cells[phase.cells > 0] for phase in phases])
    # With time as one more axis, a cell touches its neighbours and the cells that it came from.
    labels = groups_of(np.column_stack([places, steps]), states, (*(rule.reach,) * rule.ndim, 1)).labels
    starts = np.searchsorted(steps, np.arange(length + 2))
    cells = [slice(*starts[step : step + 2]) for step in range(length + 1)]
    first, last = labels[cells[0]], labels[cells[-1]]  # These are the same cells, one turn apart.
    while (differs := np.flatnonzero(first != last)).size:
        labels[labels == last[differs[0]]] = first[differs[0]]

    def alone(label: int) -> Cycle | None:
        """If the part runs differently without the rest, this joins it to those that make the difference."""
        own = [labels[each] == label for each in cells]
        part = [Shape.listed(places[each][mine], states[each][mine]) for each, mine in zip(cells, own, strict=True)]
        for step in range(length):
            following, wanted = part[step].following(rule, cycle.generation + step), part[step + 1]
            if following.offset_from(wanted) != (0,) * rule.ndim:
                box = following.region | wanted.region
                wrong = np.argwhere(following.within(box) != wanted.within(box))[0, ::-1] + box.origin
                is_near = np.abs(places[cells[step]] - wrong).max(axis=1) <= rule.reach
                labels[np.isin(labels, labels[cells[step]][is_near])] = label
                return None
        return Cycle(part[:-1], cycle.shift, cycle.generation)

    parts: dict[int, Cycle | None] = {}
    while len(present := set(labels[cells[0]].tolist())) > 1:
        if not (untried := [label for label in present if not parts.get(label)]):
            return [part for label in sorted(present) if (part := parts[label])]
        parts[untried[0]] = alone(untried[0])
    return [cycle]
