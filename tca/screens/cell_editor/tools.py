"""What the keys do in the editor of cells."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.experiment.edits import Crop, Draw, Edit, Put
from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.files.export import Export, save_numbered
from tca.formats.patterns import rle
from tca.formats.patterns.common import check_states
from tca.render.views.edit_view import states_in
from tca.screens.cell_editor.forecast import phases_of, rule_for
from tca.screens.context import Context
from tca.screens.dialogs.help.about import About
from tca.screens.state.cell_editor import Place
from tca.settings.atomic import typed_path
from tca.settings.folders import parts_folder
from tca.sim.discrete.discrete_rule import is_plane
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.placement import is_on_grid
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern, cells_for
from tca.sim.discrete.world import grid_of
from tca.sim.geometry.region import Region
from tca.sim.names import counted
from tca.sim.notations import as_cell_rule
from tca.sim.recipe import Recipe

NOTHING = Pattern.empty(2)
MOST_FILLED = 4096**2
MOST_COPIED = 200_000
"""Live cells. Terminals refuse a larger clipboard."""


class Tools:
    """Those that need the cells read them on another thread. Until that is done, `waiting` holds later input."""

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._editor = lab.editor_state
        self.waiting: list[Callable[[], object]] | None = None
        self._jobs = 0

    @property
    def _recipe(self) -> Recipe:
        return self._lab.experiment.focused.recipe

    @property
    def _rule(self) -> CellRule:
        return as_cell_rule(self._recipe.rule)

    def later(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        def carry_on() -> None:
            self._jobs -= 1
            if not self._jobs:
                inputs = self.waiting or []
                self.waiting = None
                for each in inputs:
                    each()

        self.waiting, self._jobs = self.waiting or [], self._jobs + 1
        # Keys that were typed meanwhile follow the result, even if there is an error instead.
        self._lab.in_background(work, then, always=lambda: self._lab.app.call_later(carry_on))

    def read(self, reader: Callable[[Any], Any], then: Callable[[Any], object]) -> None:
        """`reader` is given the world of the focused pane."""
        lab = self._lab
        pane = self._lab.experiment.focused

        def when_ready(simulation: Simulation) -> Any:
            simulation.catch_up()
            return reader(simulation.world)

        self.later(lab.runner.read([(pane, when_ready)])[0].result, then)

    def _change(self, label: str, *edits: Edit, merge: bool = False) -> None:
        experiment = self._lab.experiment
        experiment.paused = True
        experiment.edit(label, *edits, indices=[experiment.focus], merge=merge)

    def toggle(self, then: Callable[[int], object] = lambda state: None) -> None:
        """`then` is told the state that the cell gets."""
        (x, y), wanted = self._editor.cursor, self._editor.drawn_state

        def draw(present: int) -> None:
            state = 0 if present == wanted else wanted
            self._change("drawing", Draw(x, y, state))
            then(state)

        self._lab.experiment.paused = True
        self.read(lambda world: int(states_in(world, Region.box(x, y, 1, 1))[0, 0]), draw)

    def stroke(self, start: Place, state: int) -> None:
        """From a place to the cursor, as a part of one drag of the mouse."""
        line = Pattern.line(start, self._editor.cursor, state or 1)
        edits: list[Edit] = [Put(line, erases=not state)]
        if not is_plane(self._recipe.rule):
            edits = [Draw(x, y, state) for x, y in line.places.tolist()]
        self._lab.experiment.undo_stack.continue_gesture()
        self._change("drawing", *edits, merge=True)

    def select(self) -> None:
        self._editor.corner = None if self._editor.corner else self._editor.cursor

    def select_all(self) -> None:
        def select(bounds: Region) -> str | None:
            if not bounds.volume:
                return "There are no cells to select"
            (left, right), (top, bottom) = bounds.spans
            self._editor.corner = (left, top)
            self._editor.cursor = (right - 1, bottom - 1)
            return None

        self.read(lambda world: world.bounds, select)

    def fit(self) -> None:
        self.read(
            lambda world: world.bounds, lambda bounds: self._editor.fit(bounds, self._lab.board.focused.picture_size)
        )

    def _with_cells(self, then: Callable[[Pattern], object]) -> object:
        """The floating cells, or those of the selection."""
        if self._editor.floating:
            return then(self._editor.floating)
        region = self._editor.box
        self._lab.experiment.paused = True
        self.read(
            lambda world: world.pattern & region,
            lambda cells: then(cells) if cells.population else "The selection is empty",
        )
        return None

    def lifted(self, change: Callable[[], object] = lambda: None) -> object:
        def lift(cells: Pattern) -> object:
            if not self._editor.floating:
                self._editor.lift(cells)
            return change()

        return self._with_cells(lift)

    def _alone(self, cells: Pattern, generation: int = 0) -> Recipe:
        rule = self._rule.on(None)
        return replace(Recipe.of(rule, edge="endless"), origin=SavedPattern(cells, generation), name="Selection")

    def rotate(self) -> object:
        return self.lifted(self._editor.rotate)

    def flip(self) -> object:
        return self.lifted(self._editor.flip)

    def paste(self) -> None:
        editor = self._editor
        editor.pick_up(cells_for(self._rule, editor.copied or NOTHING, editor.copied_under or self._rule))

    def advance(self, by: int) -> object:
        return self.lifted(partial(self._advance_floating, by))

    def _advance_floating(self, by: int) -> None:
        """`by` is 1 or -1. A phase is a whole cycle of the rule, so that the cells still suit this generation."""
        editor = self._editor
        cells, rule = editor.floating or NOTHING, self._rule
        generation = self._lab.experiment.focused.run.history.generation
        x, y = editor.cursor

        def step() -> Pattern:
            if by > 0:
                world = rule_for(cells, rule).endless_world(cells, generation)
                world.step(rule.cycle)
                return world.pattern
            if editor.earlier:
                return editor.earlier[-1].moved((x, y))
            if not (phases := phases_of(cells, rule, generation, -1)):
                raise TcaError("These cells do not repeat, so they have no earlier phase")
            return phases[0]

        def show(stepped: Pattern) -> str | None:
            if not stepped.population:
                return "These cells die in the next generation"
            editor.earlier = [*editor.earlier, cells.moved((-x, -y))] if by > 0 else editor.earlier[:-1]
            editor.floating = stepped
            editor.phase += by
            return None

        self.later(step, show)

    def put_down(self) -> None:
        editor = self._editor
        recipe = self._recipe
        cells, rule = editor.floating or NOTHING, self._rule
        check_states(cells.highest_state, rule)
        if not is_on_grid(cells, grid_of(rule, recipe)):
            raise TcaError("Some of these cells are off the grid; move them onto it")
        hole = [Put(Pattern.rectangle(editor.hole), erases=True)] if editor.hole else []
        self._change("the move" if hole else "the stamp", *hole, Put(cells))
        editor.let_go()

    def _on_selection(self, label: str, edits: Callable[[Region], list[Edit]]) -> None:
        self._change(label, *edits(self._editor.box))
        self._editor.let_go()

    def clear(self) -> None:
        self._on_selection("clearing", lambda region: [Put(Pattern.rectangle(region), erases=True)])

    def crop(self) -> None:
        self._on_selection("the crop", lambda region: [Crop(*region.origin, *region.size)])

    def fill(self) -> None:
        def soup(region: Region) -> list[Edit]:
            if region.volume > MOST_FILLED:
                raise TcaError(f"A random fill has at most {MOST_FILLED:,} cells")
            is_alive = self._lab.experiment.rng.random(region.shape, np.float32) < self._recipe.values["density"]
            cells = Pattern.of(np.where(is_alive, np.uint8(self._editor.drawn_state or 1), 0), region.origin)
            return [Put(Pattern.rectangle(region), erases=True), Put(cells)]

        self._on_selection("the random fill", soup)

    def line(self) -> None:
        editor = self._editor
        cells = Pattern.line(editor.corner or editor.cursor, editor.cursor, editor.drawn_state or 1)
        self._on_selection("the line", lambda region: [Put(cells, erases=not editor.drawn_state)])

    def rectangle(self) -> None:
        state = self._editor.drawn_state
        self._on_selection("the rectangle", lambda region: [Put(Pattern.outline(region, state or 1), not state)])

    def copy(self, cuts: bool = False) -> object:
        def keep(cells: Pattern) -> str:
            self._editor.copied, self._editor.copied_under = cells, self._rule
            self.clear() if cuts else self._editor.let_go()
            if is_small := cells.population <= MOST_COPIED and max(cells.bounds.size) < 2**31:
                rule = self._rule.on(None)
                self._lab.app.copy_to_clipboard(rle.text_of(SavedPattern(cells.moved_to((0, 0))), rule))
            where = ", and on the clipboard as RLE" if is_small else ""
            return f"{counted(cells.population, 'cell')} {'cut' if cuts else 'copied'}{where}. v pastes"

        return self._with_cells(keep)

    def identify(self) -> object:
        def show(cells: Pattern) -> None:
            recipe = self._alone(cells, self._lab.experiment.focused.run.history.generation)
            self._lab.open(partial(About, selection=recipe))

        if self._editor.floating or self._editor.corner:
            return self._with_cells(show)
        self._lab.open(About)
        return None

    def save(self, to_drawer: bool = False) -> object:
        folder = parts_folder() if to_drawer else typed_path(self._lab.profile["snapshot"]["folder"])

        def write(cells: Pattern) -> None:
            recipe = self._alone(cells.moved_to((0, 0)))
            suffix = ".rle" if cells.population <= 10**7 else ".mc"

            def work() -> str:
                path = save_numbered(Export([Simulation(History.of(recipe))]), folder, suffix, make_folder=to_drawer)
                return f"Kept among your parts, as {path.name}" if to_drawer else f"Saved {path}"

            self._lab.in_background(work, is_save=True)

        return self._with_cells(write)
