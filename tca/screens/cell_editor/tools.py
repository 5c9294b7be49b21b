"""The tools of the cell editor: what each of its keys does to the cells.

Text that a tool returns is shown in the footer. A tool that must read the world does so through `Jobs`, and
finishes in a callback.

Floating cells, also called a stamp, have been pasted or lifted, and move with the cursor until they are put down. The
hole is the box that they were lifted from. The chosen cells are the floating ones, or else those in the selection.
"""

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
from tca.screens.cell_editor.jobs import Jobs
from tca.screens.cell_editor.phases import phases_of, rule_for_stamp
from tca.screens.context import Context
from tca.screens.dialogs.help.about import AboutPage
from tca.screens.state.cell_editor import Place
from tca.settings.atomic import typed_path
from tca.settings.folders import parts_folder
from tca.sim.discrete.discrete_rule import is_plane
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.placement import is_on_grid
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern, adapt_cells_to
from tca.sim.discrete.world import grid_of
from tca.sim.geometry.region import Region
from tca.sim.names import counted
from tca.sim.notations import as_cell_rule
from tca.sim.recipe import Recipe

NO_CELLS = Pattern.empty(2)
MAX_RANDOM_FILL_CELLS = 4096**2
"""A random fill is made as one array, so its area is limited."""
MAX_CLIPBOARD_POPULATION = 200_000
"""The most live cells that are copied to the clipboard, since terminals refuse a larger text."""
MAX_CLIPBOARD_SIDE = 2**31 - 1
"""The widest or tallest pattern that is copied to the clipboard as RLE."""
MAX_RLE_POPULATION = 10**7
"""A selection with more live cells than this is saved as a macrocell file, in which repeated parts are shared."""


class Tools:
    """The commands that change the focused pane's cells, the selection or the floating cells."""

    def __init__(self, lab: Context, jobs: Jobs) -> None:
        self._lab = lab
        self._state = lab.editor_state
        self._jobs = jobs

    @property
    def _recipe(self) -> Recipe:
        return self._lab.experiment.focused.recipe

    @property
    def _rule(self) -> CellRule:
        return as_cell_rule(self._recipe.rule)

    @property
    def _generation(self) -> int:
        return self._lab.experiment.focused.run.history.generation

    def _apply_edits(self, undo_label: str, *edits: Edit, merge: bool = False) -> None:
        experiment = self._lab.experiment
        experiment.paused = True
        experiment.edit(undo_label, *edits, indices=[experiment.focus], merge=merge)

    # Drawing

    def toggle_cell(self, on_drawn: Callable[[int], object] = lambda state: None) -> None:
        """Draw the cell at the cursor, or clear it if it has the drawn state already. `on_drawn` gets its new state."""
        x, y = self._state.cursor
        drawn_state = self._state.drawn_state

        def read_state(world: Any) -> int:
            return int(states_in(world, Region.box(x, y, 1, 1))[0, 0])

        def draw(old_state: int) -> None:
            new_state = 0 if old_state == drawn_state else drawn_state
            self._apply_edits("drawing", Draw(x, y, new_state))
            on_drawn(new_state)

        self._lab.experiment.paused = True
        self._jobs.read_world(read_state, draw)

    def continue_stroke(self, start: Place, cell_state: int) -> None:
        """Draw a line from a place to the cursor, as a part of one drag of the mouse, which is one step of undo."""
        # A pattern holds only live cells. So to erase, the line is made in state 1 and then put with `erases`.
        line = Pattern.line(start, self._state.cursor, cell_state or 1)
        edits: list[Edit]
        if is_plane(self._recipe.rule):
            edits = [Put(line, erases=cell_state == 0)]
        else:
            edits = [Draw(x, y, cell_state) for x, y in line.places.tolist()]
        self._lab.experiment.undo_stack.continue_gesture()
        self._apply_edits("drawing", *edits, merge=True)

    def zoom_to_fit(self) -> None:
        def fit(bounds: Region) -> None:
            self._state.fit(bounds, self._lab.board.focused.picture_size)

        self._jobs.read_world(lambda world: world.bounds, fit)

    # The selection

    def toggle_selection(self) -> None:
        self._state.corner = None if self._state.corner else self._state.cursor

    def select_all(self) -> None:
        def select(bounds: Region) -> str | None:
            if not bounds.volume:
                return "There are no cells to select"
            (left, right), (top, bottom) = bounds.spans
            self._state.corner = (left, top)
            self._state.cursor = (right - 1, bottom - 1)
            return None

        self._jobs.read_world(lambda world: world.bounds, select)

    def _apply_and_unselect(self, undo_label: str, *edits: Edit) -> None:
        self._apply_edits(undo_label, *edits)
        self._state.let_go()

    def clear(self) -> None:
        self._apply_and_unselect("clearing", _erasure_of(self._state.box))

    def crop(self) -> None:
        box = self._state.box
        self._apply_and_unselect("the crop", Crop(*box.origin, *box.size))

    def fill_at_random(self) -> None:
        box = self._state.box
        if box.volume > MAX_RANDOM_FILL_CELLS:
            raise TcaError(f"A random fill has at most {MAX_RANDOM_FILL_CELLS:,} cells")
        is_alive = self._lab.experiment.rng.random(box.shape, np.float32) < self._recipe.values["density"]
        live_state = np.uint8(self._state.drawn_state or 1)
        soup = Pattern.of(np.where(is_alive, live_state, 0), box.origin)
        self._apply_and_unselect("the random fill", _erasure_of(box), Put(soup))

    def draw_line(self) -> None:
        state = self._state
        line = Pattern.line(state.corner or state.cursor, state.cursor, state.drawn_state or 1)
        self._apply_and_unselect("the line", Put(line, erases=state.drawn_state == 0))

    def draw_box(self) -> None:
        state = self._state
        outline = Pattern.outline(state.box, state.drawn_state or 1)
        self._apply_and_unselect("the rectangle", Put(outline, erases=state.drawn_state == 0))

    # Floating cells

    def lift(self, then: Callable[[], object] = lambda: None) -> object:
        """Make the selected cells float, unless some are floating already, and then call `then`."""

        def lift_and_continue(cells: Pattern) -> object:
            if not self._state.floating:
                self._state.lift(cells)
            return then()

        return self._with_chosen_cells(lift_and_continue)

    def paste(self) -> None:
        state = self._state
        state.pick_up(adapt_cells_to(self._rule, state.copied or NO_CELLS, state.copied_under or self._rule))

    def rotate(self) -> object:
        return self.lift(then=self._state.rotate)

    def flip(self) -> object:
        return self.lift(then=self._state.flip)

    def next_phase(self) -> object:
        return self.lift(then=self._step_floating_forward)

    def previous_phase(self) -> object:
        return self.lift(then=self._step_floating_back)

    def _step_floating_forward(self) -> None:
        """Step the floating cells alone, usually by one generation.

        A rule that takes turns between tables is stepped through them all, so that the cells suit the world's turn.
        """
        state = self._state
        cells = state.floating or NO_CELLS
        rule = self._rule
        generation = self._generation
        x, y = state.cursor

        def step() -> Pattern:
            world = rule_for_stamp(cells, rule).endless_world(cells, generation)
            world.step(rule.steps_in_cycle)
            return world.pattern

        def show(stepped: Pattern) -> str | None:
            return self._float_phase(stepped, state.phase + 1, earlier=[*state.earlier_phases, cells.moved((-x, -y))])

        self._jobs.run(step, show)

    def _step_floating_back(self) -> None:
        """Undo the last step of the floating cells, or if there was none, go back round their cycle."""
        state = self._state
        cells = state.floating or NO_CELLS
        rule = self._rule
        generation = self._generation
        cursor = state.cursor

        def step_back() -> Pattern:
            if state.earlier_phases:
                return state.earlier_phases[-1].moved(cursor)
            phases = phases_of(cells, rule, generation, first_phase=-1)
            if not phases:
                raise TcaError("These cells do not repeat, so they have no earlier phase")
            return phases[0]

        def show(stepped: Pattern) -> str | None:
            return self._float_phase(stepped, state.phase - 1, earlier=state.earlier_phases[:-1])

        self._jobs.run(step_back, show)

    def _float_phase(self, cells: Pattern, phase: int, earlier: list[Pattern]) -> str | None:
        if not cells.population:
            return "These cells die in the next generation"
        self._state.floating = cells
        self._state.phase = phase
        self._state.earlier_phases = earlier
        return None

    def put_down(self) -> None:
        """Add the floating cells to the pattern, and clear the place that they were lifted from."""
        state = self._state
        cells = state.floating or NO_CELLS
        rule = self._rule
        check_states(cells.highest_state, rule)
        if not is_on_grid(cells, grid_of(rule, self._recipe)):
            raise TcaError("Some of these cells are off the grid; move them onto it")
        if state.hole:
            self._apply_and_unselect("the move", _erasure_of(state.hole), Put(cells))
        else:
            self._apply_and_unselect("the stamp", Put(cells))

    # Copying, identifying and saving

    def _with_chosen_cells(self, use: Callable[[Pattern], object]) -> object:
        """Call `use` with the floating cells at once, or else with the selected cells once they have been read."""
        if self._state.floating:
            return use(self._state.floating)
        box = self._state.box

        def use_unless_empty(cells: Pattern) -> object:
            return use(cells) if cells.population else "The selection is empty"

        self._lab.experiment.paused = True
        self._jobs.read_world(lambda world: world.pattern & box, use_unless_empty)
        return None

    def _recipe_of_only(self, cells: Pattern, generation: int = 0) -> Recipe:
        """Make a recipe for some cells by themselves, under the pane's rule, on the endless plane."""
        recipe = Recipe.of(self._rule.with_grid(None), edge="endless")
        return replace(recipe, origin=SavedPattern(cells, generation), name="Selection")

    def copy(self) -> object:
        return self._with_chosen_cells(partial(self._copy_cells, is_cut=False))

    def cut(self) -> object:
        return self._with_chosen_cells(partial(self._copy_cells, is_cut=True))

    def _copy_cells(self, cells: Pattern, is_cut: bool) -> str:
        self._state.copied = cells
        self._state.copied_under = self._rule
        if is_cut:
            self.clear()
        else:
            self._state.let_go()
        message = f"{counted(cells.population, 'cell')} {'cut' if is_cut else 'copied'}"
        if cells.population <= MAX_CLIPBOARD_POPULATION and max(cells.bounds.size) <= MAX_CLIPBOARD_SIDE:
            text = rle.write_text(SavedPattern(cells.moved_to((0, 0))), self._rule.with_grid(None))
            self._lab.app.copy_to_clipboard(text)
            message += ", and on the clipboard as RLE"
        return f"{message}. v pastes"

    def identify(self) -> object:
        """Open the About page on the floating or selected cells, or else on the whole pane."""

        def open_about(cells: Pattern) -> None:
            self._lab.open(partial(AboutPage, selection=self._recipe_of_only(cells, self._generation)))

        if self._state.floating or self._state.corner:
            return self._with_chosen_cells(open_about)
        self._lab.open(AboutPage)
        return None

    def save(self, as_part: bool = False) -> object:
        """Save the floating or selected cells to a new file. A part goes in the folder that the drawer lists."""
        folder = parts_folder() if as_part else typed_path(self._lab.profile["snapshot"]["folder"])

        def write(recipe: Recipe, suffix: str) -> str:
            path = save_numbered(Export([Simulation(History.of(recipe))]), folder, suffix, make_folder=as_part)
            return f"Kept among your parts, as {path.name}" if as_part else f"Saved {path}"

        def start_saving(cells: Pattern) -> None:
            recipe = self._recipe_of_only(cells.moved_to((0, 0)))
            suffix = ".rle" if cells.population <= MAX_RLE_POPULATION else ".mc"
            self._lab.in_background(partial(write, recipe, suffix), is_save=True)

        return self._with_chosen_cells(start_saving)


def _erasure_of(region: Region) -> Edit:
    return Put(Pattern.rectangle(region), erases=True)
