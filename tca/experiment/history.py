"""A pane's history: its start, and every edit at its generation. From these, any moment can be made again.

    start         event        checkpoint      generation       event    rewound_from
      |-------------x--------------o---------------|- - - - - - - x - - - - - - |
                  done                      the pane stands here          ahead

A pane that has gone back in time still has the events that lie ahead, and they happen again as it runs on.

A *retune* is the edit that changes a running world's rule or values. A *drawing* is an edit made to the cells by hand.
"""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from tca.errors import TcaError
from tca.experiment.edits import Edit, HandEdit, Retune
from tca.sim.discrete.discrete_rule import named_grid, on_grid, on_grid_of
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.world import World

MAX_CHECKPOINTS = 8
"""The most checkpoints that one history holds."""
MAX_CHECKPOINT_BYTES = 64 * 2**20
"""The most memory that one history's checkpoints may take together."""


class Event(NamedTuple):
    """An edit, and the generation at which it is made."""

    generation: int
    edit: Edit


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A world that was reached earlier, so that a replay need not begin at the start."""

    generation: int
    events_done: int
    """How many of the history's events the world has been through."""
    restore: Callable[[], World]
    """Makes a world that stands at the checkpoint."""
    nbytes: int
    """The memory that dropping it would free. That is 0 for a file's own cells, which are never dropped."""


@dataclass(frozen=True, eq=False)
class History:
    """A start, the edits that were made to it, and the generation at which a pane stands. It is immutable."""

    start: Recipe
    generation: int
    """Where the pane stands. The events up to here have happened, and later ones will as it runs on."""
    recipe: Recipe
    """The start, with the rule and the values that hold at `generation`."""
    events: tuple[Event, ...] = ()
    """The edits, in order of generation."""
    checkpoints: tuple[Checkpoint, ...] = ()
    rewound_from: int | None = None
    """The furthest generation that the pane has gone back from, since its last edit."""

    @classmethod
    def of(cls, start: Recipe, events: Sequence[Event] = ()) -> Self:
        """Make a history that stands at its start."""
        return cls(start, start.first_generation, start, tuple(events)).at(start.first_generation)

    @property
    def events_done(self) -> int:
        """The number of events that have happened, counting those at the present generation."""
        return bisect_right(self.events, self.generation, key=lambda event: event.generation)

    @property
    def events_ahead(self) -> int:
        """The number of events that are still to happen."""
        return len(self.events) - self.events_done

    @property
    def end(self) -> int:
        """The furthest generation that the pane has reached, or that has an event."""
        end = self.generation
        if self.events:
            end = max(end, self.events[-1].generation)
        if self.rewound_from is not None:
            end = max(end, self.rewound_from)
        return end

    @property
    def last_drawing(self) -> Edit | None:
        """The latest edit that was made to the cells by hand, if there is one."""
        return next((edit for _, edit in reversed(self.events) if isinstance(edit, HandEdit)), None)

    def at(self, generation: int) -> Self:
        """Return this history, standing at another generation."""
        if generation < self.start.first_generation:
            raise TcaError(f"this pattern begins at generation {self.start.first_generation:,}")
        return replace(self, generation=generation, recipe=self._recipe_at(generation), rewound_from=self.end)

    def _recipe_at(self, generation: int) -> Recipe:
        for event in reversed(self.events):
            if event.generation <= generation and isinstance(event.edit, Retune):
                return event.edit.applied_to(self.start)
        return self.start

    def at_saved_cells(self, saved: Recipe) -> Self:
        """Return this history, standing at the cells of `saved`, so that they need not be worked out again."""
        history = self.at(saved.first_generation)

        def restore() -> World:
            world = saved.create()
            world.recipe = history.recipe
            return world

        return replace(history, checkpoints=(Checkpoint(history.generation, history.events_done, restore, nbytes=0),))

    def with_edit(self, edit: Edit) -> Self:
        """Return this history with an edit made now. The events ahead stay, and will happen to the changed cells."""
        done = self.events[: self.events_done]
        ahead = self.events[self.events_done :]
        recipe = self.recipe
        if isinstance(edit, Retune):
            recipe = edit.applied_to(self.start)
            ahead = tuple(_rebase_events(ahead, old_base=self.recipe, new_base=recipe))
        events = (*done, Event(self.generation, edit), *ahead)
        return replace(self, recipe=recipe, events=events, checkpoints=self._checkpoints_so_far(), rewound_from=None)

    def without_events_ahead(self) -> Self:
        events = self.events[: self.events_done]
        return replace(self, events=events, checkpoints=self._checkpoints_so_far(), rewound_from=None)

    def _checkpoints_so_far(self) -> tuple[Checkpoint, ...]:
        return tuple(checkpoint for checkpoint in self.checkpoints if checkpoint.generation <= self.generation)

    def without_event(self, index: int) -> Self:
        """Return this history without one event, and without the checkpoints that had been through it."""
        checkpoints = tuple(checkpoint for checkpoint in self.checkpoints if checkpoint.events_done <= index)
        events = (*self.events[:index], *self.events[index + 1 :])
        return replace(self, events=events, checkpoints=checkpoints).at(self.generation)

    def restarted(self, recipe: Recipe) -> "History":
        """Return a history that begins from `recipe` and has its rule throughout, with the same edits to the cells.

        A change of grid can move cells or cut them. If one came after a drawing, or did cut, every change of grid
        stays where it was made, so that each drawing lands on the grid that it was made on.
        """
        recipe = recipe.with_cells_from(self.start.rule)
        start = on_grid_of(recipe, self.start)
        events = self._with_only_changes_of_grid(recipe)
        if not _do_grids_matter(events):
            start = recipe
            events = [event for event in events if not isinstance(event.edit, Retune)]
        return History.of(start, [event for event in events if event.generation >= start.first_generation])

    def _with_only_changes_of_grid(self, recipe: Recipe) -> list[Event]:
        """List the events, with each retune cut down to moving `recipe` to another grid, or dropped if it does not."""
        events = []
        present = on_grid_of(recipe, self.start)
        for generation, edit in self.events:
            if not isinstance(edit, Retune):
                events.append(Event(generation, edit))
                continue
            moved = on_grid_of(recipe, edit.applied_to(self.start))
            if not moved.runs_like(present):
                events.append(Event(generation, replace(Retune.to(moved), may_cut=edit.may_cut)))
                present = moved
        return events

    def with_checkpoint(self, new: Checkpoint) -> Self:
        """Return this history with another checkpoint. If that makes too many, the least useful are dropped."""
        checkpoints = sorted((*self.checkpoints, new), key=lambda checkpoint: checkpoint.generation)

        def usefulness(index: int) -> float:
            """Weigh the steps that a checkpoint saves against its distance, so that far ones are thinned out first."""
            generation = checkpoints[index].generation
            previous_generation = checkpoints[index - 1].generation if index else self.start.first_generation
            return (generation - previous_generation) / (abs(self.generation - generation) + 1)

        def are_too_many() -> bool:
            total_bytes = sum(checkpoint.nbytes for checkpoint in checkpoints)
            return len(checkpoints) > MAX_CHECKPOINTS or total_bytes > MAX_CHECKPOINT_BYTES

        while are_too_many():
            droppable = [index for index, checkpoint in enumerate(checkpoints) if checkpoint.nbytes]
            del checkpoints[min(droppable, key=usefulness)]
        return replace(self, checkpoints=tuple(checkpoints))

    def with_only_checkpoints(self, wanted: Container[Checkpoint]) -> Self:
        """Return this history without any other checkpoints, except those that take no memory."""
        remaining = (checkpoint for checkpoint in self.checkpoints if checkpoint in wanted or not checkpoint.nbytes)
        return replace(self, checkpoints=tuple(remaining))


def _do_grids_matter(events: Sequence[Event]) -> bool:
    """Say whether any change of grid among these events cuts cells, or comes after a drawing."""
    has_drawing = False
    for _, edit in events:
        if isinstance(edit, HandEdit):
            has_drawing = True
        elif isinstance(edit, Retune) and (has_drawing or edit.may_cut):
            return True
    return False


def _rebase_events(events: Sequence[Event], old_base: Recipe, new_base: Recipe) -> Iterator[Event]:
    """Rewrite some events that came after `old_base`, now that they come after `new_base`.

    A retune holds every value, so as it stands it would undo the new ones. It is rewritten to make only the changes
    that it made before. Say that the user changed `a` at generation 100, then went back to 50 and changed `b`. The
    retune at 100 still holds the old `b`, so it is rewritten to hold the new one.
    """
    for generation, edit in events:
        if isinstance(edit, Retune):
            old_result = edit.applied_to(old_base)
            try:
                new_result = _repeat_changes(old_base, old_result, onto=new_base)
            except TcaError:  # The two changes do not go together, so the later one holds.
                new_result = old_result
            edit = replace(edit, rule=new_result.rule, values=new_result.values, name=new_result.name)
            old_base = old_result
            new_base = new_result
        yield Event(generation, edit)


def _repeat_changes(before: Recipe, after: Recipe, onto: Recipe) -> Recipe:
    """Make to a third recipe the changes of rule, grid, name and values that led from `before` to `after`."""
    changed_rule = on_grid(after.rule, None) != on_grid(before.rule, None)
    changed_grid = named_grid(after.rule) != named_grid(before.rule)
    changed_name = changed_rule or after.name != before.name
    grid = named_grid(after.rule if changed_grid else onto.rule)
    rule = on_grid(after.rule if changed_rule else onto.rule, grid)
    values = rule.apply_changes({**after.values, **onto.values}, _chosen_values(before, after), onto.seed)
    return replace(after if changed_name else onto, rule=rule, values={name: values[name] for name in rule.parameters})


def _chosen_values(before: Recipe, after: Recipe) -> Settings:
    """Return the values that were changed between two recipes, without those that only followed from the others.

    Each change is left out in turn, and stays out if the rule arrives at the same values without it.
    """
    changes = {name: value for name, value in after.values.items() if value != before.values.get(name)}
    for name in reversed(list(changes)):
        other_changes = {other: value for other, value in changes.items() if other != name}
        with suppress(TcaError):
            if after.rule.apply_changes(before.values, other_changes, before.seed) == after.values:
                changes = other_changes
    return changes
