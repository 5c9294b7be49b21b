"""A pane's history: its start, and every edit at its generation. From these, any moment can be made again."""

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

MOST_CHECKPOINTS = 8
CHECKPOINT_BYTES = 64 * 2**20


class Event(NamedTuple):
    generation: int
    edit: Edit


def _own_changes(later: Recipe, old: Recipe) -> Settings:
    """The values that were chosen between two recipes, without those that only followed from them."""
    changes = {name: value for name, value in later.values.items() if value != old.values.get(name)}
    for name in reversed(list(changes)):
        fewer = {other: value for other, value in changes.items() if other != name}
        with suppress(TcaError):
            if later.rule.settle(old.values, fewer, old.seed) == later.values:
                changes = fewer
    return changes


def _redone(later: Recipe, old: Recipe, new: Recipe) -> Recipe:
    """`new`, with the changes that led from `old` to `later`."""
    keeps_rule = on_grid(later.rule, None) == on_grid(old.rule, None)
    keeps_grid = named_grid(later.rule) == named_grid(old.rule)
    named = new if keeps_rule and later.name == old.name else later
    rule = on_grid(new.rule if keeps_rule else later.rule, named_grid(new.rule if keeps_grid else later.rule))
    values = rule.settle({**later.values, **new.values}, _own_changes(later, old), new.seed)
    return replace(named, rule=rule, values={name: values[name] for name in rule.parameters})


def _following(new: Recipe, old: Recipe, events: Sequence[Event]) -> Iterator[Event]:
    """Some events that came after `old`, now that they come after `new`.

    A retune holds every value, so it would undo the new ones. It keeps only what it changed itself.
    """
    for generation, edit in events:
        if isinstance(edit, Retune):
            later = redone = edit.applied_to(old)
            with suppress(TcaError):  # If the two changes do not go together, the later one holds.
                redone = _redone(later, old, new)
            old, new = later, redone
            edit = replace(edit, rule=redone.rule, values=redone.values, name=redone.name)
        yield Event(generation, edit)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A world that was reached earlier, so that a replay need not begin at the start."""

    generation: int
    events_done: int
    restore: Callable[[], World]
    nbytes: int
    """0 for the cells that a file came with. Those are never dropped."""


@dataclass(frozen=True, eq=False)
class History:
    start: Recipe
    generation: int
    """Where the pane stands. The events up to here have happened, and later ones will as it runs on."""
    recipe: Recipe
    """The start, with the rule and the values that hold at `generation`."""
    events: tuple[Event, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    left_at: int | None = None
    """The furthest generation that it has gone back from, since its last edit."""

    @classmethod
    def of(cls, start: Recipe, events: Sequence[Event] = ()) -> Self:
        """Standing at its start."""
        return cls(start, start.first_generation, start, tuple(events)).at(start.first_generation)

    @property
    def events_done(self) -> int:
        return bisect_right(self.events, self.generation, key=lambda event: event.generation)

    @property
    def events_ahead(self) -> int:
        return len(self.events) - self.events_done

    @property
    def end(self) -> int:
        """The furthest generation that is known."""
        last_edit = self.events[-1].generation if self.events else self.generation
        return max(self.generation, last_edit, self.generation if self.left_at is None else self.left_at)

    @property
    def last_drawing(self) -> Edit | None:
        return next((edit for _, edit in reversed(self.events) if isinstance(edit, HandEdit)), None)

    def at(self, generation: int) -> Self:
        if generation < self.start.first_generation:
            raise TcaError(f"this pattern begins at generation {self.start.first_generation:,}")
        retunes = (edit for when, edit in reversed(self.events) if when <= generation and isinstance(edit, Retune))
        latest = next(retunes, None)
        recipe = latest.applied_to(self.start) if latest else self.start
        return replace(self, generation=generation, recipe=recipe, left_at=self.end)

    def reaching(self, saved: Recipe) -> Self:
        """Standing at the cells that are the origin of `saved`, which then need not be worked out again."""
        history = self.at(saved.first_generation)

        def restore() -> World:
            world = saved.create()
            world.recipe = history.recipe
            return world

        return replace(history, checkpoints=(Checkpoint(history.generation, history.events_done, restore, 0),))

    def then(self, edit: Edit) -> Self:
        """With an edit made now. The events that lie ahead stay, and will happen to the changed cells."""
        done, ahead = self.events[: self.events_done], self.events[self.events_done :]
        if isinstance(edit, Retune):
            ahead = tuple(_following(edit.applied_to(self.start), self.recipe, ahead))
        return replace(
            self,
            recipe=edit.applied_to(self.start) if isinstance(edit, Retune) else self.recipe,
            events=(*done, Event(self.generation, edit), *ahead),
            checkpoints=tuple(kept for kept in self.checkpoints if kept.generation <= self.generation),
            left_at=None,
        )

    def without_events_ahead(self) -> Self:
        checkpoints = tuple(kept for kept in self.checkpoints if kept.generation <= self.generation)
        return replace(self, events=self.events[: self.events_done], checkpoints=checkpoints, left_at=None)

    def without_event(self, index: int) -> Self:
        checkpoints = tuple(kept for kept in self.checkpoints if kept.events_done <= index)
        events = (*self.events[:index], *self.events[index + 1 :])
        return replace(self, events=events, checkpoints=checkpoints).at(self.generation)

    def restarted(self, recipe: Recipe) -> "History":
        """From the start of `recipe` and under its rule throughout, with the same edits to the cells.

        A change of grid can move cells or cut them. If one came after a drawing, or did cut, every change of grid
        stays where it was made, so that each drawing lands on the grid that it was made on.
        """
        recipe = recipe.with_cells_from(self.start.rule)
        start = latest = on_grid_of(recipe, self.start)
        events = []
        has_drawing = False
        keeps_grids = False
        for generation, edit in self.events:
            has_drawing |= isinstance(edit, HandEdit)
            if not isinstance(edit, Retune):
                events.append(Event(generation, edit))
            elif not (moved := on_grid_of(recipe, edit.applied_to(self.start))).runs_like(latest):
                events.append(Event(generation, replace(Retune.to(moved), may_cut=edit.may_cut)))
                latest = moved
                keeps_grids = keeps_grids or has_drawing or edit.may_cut
        if not keeps_grids:
            start = recipe
            events = [event for event in events if not isinstance(event.edit, Retune)]
        return History.of(start, [event for event in events if event.generation >= start.first_generation])

    def with_checkpoint(self, checkpoint: Checkpoint) -> Self:
        """When there are too many, those far from the present are thinned out first."""
        kept = sorted((*self.checkpoints, checkpoint), key=lambda each: each.generation)

        def need(index: int) -> float:
            before = kept[index - 1].generation if index else self.start.first_generation
            return (kept[index].generation - before) / (abs(self.generation - kept[index].generation) + 1)

        while len(kept) > MOST_CHECKPOINTS or sum(each.nbytes for each in kept) > CHECKPOINT_BYTES:
            del kept[min((index for index, each in enumerate(kept) if each.nbytes), key=need)]
        return replace(self, checkpoints=tuple(kept))

    def keeping(self, checkpoints: Container[Checkpoint]) -> Self:
        return replace(self, checkpoints=tuple(c for c in self.checkpoints if c in checkpoints or not c.nbytes))
