"""The panel of the cell editor: its cursor, its mouse, its keymap, and the list of tools beside the pane.

`self.state` is the editor's `EditorState`, whereas `drawn_state`, `cell_state` and `state_count` are about the states
of cells. Floating cells have been pasted or lifted, and move with the cursor until they are put down. The hole is the
box that they were lifted from, if any. The chosen cells are the floating ones, or else those in the selection.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.experiment.pane import Pane
from tca.render.camera import Camera
from tca.render.facts import format_count
from tca.render.viewport import Viewport
from tca.render.views.edit_view import EditView
from tca.screens import camera
from tca.screens.cell_editor.drawer import Drawer
from tca.screens.cell_editor.forecast import Forecast
from tca.screens.cell_editor.jobs import Jobs
from tca.screens.cell_editor.states import state_picker, state_swatch
from tca.screens.cell_editor.tools import Tools
from tca.screens.context import Context
from tca.screens.keymap import Action, Command, Keymap, arrow_actions, format_keys
from tca.screens.panels.panel import Panel
from tca.screens.state.cell_editor import Place, middle_of
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.text import styled
from tca.sim.discrete.discrete_rule import is_hexagonal, is_plane, runs_patterns, state_title
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern, pattern_in
from tca.sim.discrete.world import grid_of
from tca.sim.geometry.region import Region
from tca.sim.notations import life
from tca.sim.protocols import Discrete
from tca.sim.recipe import FIT_ALL, Recipe

STRIDE_CELLS = 8
"""How far shift and an arrow move the cursor."""
LEFT_BUTTON = 1
STATE_KEYS = frozenset("123456789")
"""The keys that choose the state to draw."""
LINES_ABOVE_TOOLS = 2
"""The panel shows the cursor's place and the selection's size, and then the list of tools."""

# At a zoom of z, a cell is 2**z half blocks wide. The editor opens close if the pattern is small or the screen wide.
USUAL_ZOOM = 1
CLOSE_ZOOM = 2
MAX_SMALL_PATTERN_SIDE = 10
MIN_WIDE_SCREEN_COLUMNS = 140

FAR_ABOVE = -(2**20)
"""The row that the view of a 1D world is asked to centre on, to show as much of its past as will fit.

The view never leaves the cursor, which is on row 0. So it stops with that row near the bottom, and the past above it.
"""


class CellEditor(Panel):
    """The dialog that puts a cursor on a discrete world, and lists the tools that can be used just now."""

    WIDTH = 21
    HAS_HINT = False

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Edit")
        self.state = lab.editor_state
        self._jobs = Jobs(lab)
        self.tools = Tools(lab, self._jobs)
        self.forecast = Forecast(lab, self._jobs)
        self._page = Static()
        self._stroke_state: int | None = None
        """The state that the present drag of the mouse is drawing, or None if no drag is drawing."""
        lab.experiment.paused = True
        lab.experiment.zoomed = True  # The focused pane fills the board. This is unrelated to the editor's `zoom`.

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def _recipe(self) -> Recipe:
        return self.lab.experiment.focused.recipe

    @property
    def state_count(self) -> int:
        return self._recipe.states

    @property
    def is_plane(self) -> bool:
        """Whether the cells are a 2D pattern, with or without edges. Only those can be selected or floated."""
        return is_plane(self._recipe.rule)

    @property
    def cursor(self) -> EditView | None:
        return self.state.view if self._recipe.rule.makes(Discrete) else None

    @property
    def keymap(self) -> Keymap[Any]:
        return CELL_EDITOR_KEYMAP

    @property
    def status(self) -> str:
        return self.forecast.text

    @property
    def _viewport(self) -> Viewport:
        tile = self.lab.board.focused
        return self.state.view.for_finer_pixels(tile.encoder.pixels_per_character.width).port(tile.pixels)

    def finish_edit(self) -> None:
        if self.state.hole:  # Lifted cells belong to this generation, so they go back before the world moves on.
            self.tools.put_down()

    def leave(self) -> None:
        self.lab.close(self)
        camera.fit(self.lab)

    def dismiss(self) -> None:
        if self.state.floating:  # They count as copied, so that pasting brings them back.
            self.state.copied = self.state.floating
            self.state.copied_under = self._recipe.rule
        self.state.let_go()

    # Keeping in step with the pane

    def update_contents(self) -> None:
        self._suit_state_to_pane()
        lines = self._position_lines()
        if self.display:
            lines += [self._tool_line(command) for command in self._listed_commands()]
        self.forecast.follow()
        self._page.update(Text("\n", no_wrap=True, overflow="ellipsis").join(lines))

    def _suit_state_to_pane(self) -> None:
        """Bring the editor's state into line with the pane, whose rule or whole world may have been changed."""
        state = self.state
        start = self.lab.experiment.focused.run.history.start
        if not (state.start and state.start.shares_start_with(start)):
            self._begin_editing(start)
        if not self.is_plane:
            state.zoom = max(0, state.zoom)
            state.let_go()
        state.is_hexagonal = is_hexagonal(self._recipe.rule) and Camera.of(self._recipe).hexagons
        state.drawn_state = min(state.drawn_state, self.state_count - 1)

    def _begin_editing(self, start: Recipe) -> None:
        """Set up the cursor and the zoom for a world that the editor was not on before, which began from `start`."""
        state = self.state
        cells = pattern_in(start)
        is_small_pattern = cells and max(cells.bounds.size) <= MAX_SMALL_PATTERN_SIDE
        is_wide_screen = self.lab.app.size.width >= MIN_WIDE_SCREEN_COLUMNS
        state.start = start
        state.corner = None
        state.hole = None
        state.zoom = CLOSE_ZOOM if is_small_pattern or is_wide_screen else USUAL_ZOOM
        self._move_cursor_to(self._middle_of_last_view(start, cells))
        x, y = state.cursor
        state.middle = (x, y if runs_patterns(start.rule) else FAR_ABOVE)

    def _middle_of_last_view(self, start: Recipe, cells: Pattern | None) -> Place:
        """Find the cell that was in the middle of the pane before the editor opened."""
        pane_camera = Camera.of(self._recipe)
        camera_has_moved = pane_camera.pan_x or pane_camera.pan_y or pane_camera.follow
        frame = self.lab.board.focused.frame
        frame_shows_this_world = frame and frame.request.pane.run.history.start is start
        # The pattern's own middle is better where it will do, since the frame's depends on the size of a pixel.
        if frame and frame_shows_this_world and (camera_has_moved or not cells):
            width, height = frame.viewport.size
            return frame.viewport.cell_at(width // 2, height // 2)
        return middle_of(cells.bounds) if cells else (0, 0)

    def _position_lines(self) -> list[Text]:
        state = self.state
        axes = min(2, self._recipe.rule.ndim)
        place = ", ".join(map(format_count, state.cursor[:axes]))
        box = state.floating.bounds if state.floating else state.selection
        size = " × ".join(map(format_count, box.size)) if box else ""
        return [styled((f"at {place}", PLAIN)), styled((size, DIM))]

    def _listed_commands(self) -> list[Command]:
        """Return the tools to list beside the pane: those that suit the cursor, the selection or the floating cells."""
        return [
            command
            for command in self.lab.commands
            if command.keys
            and command.is_available
            and command.action.help
            and command.action in CELL_EDITOR_KEYMAP.actions
        ]

    def _tool_line(self, command: Command) -> Text:
        action = command.action
        if action.id == "next-state":  # This line shows the state that is being drawn, in place of its label.
            drawn_state = self.state.drawn_state
            title = styled((f" {state_title(self._recipe.rule, drawn_state)}", DIM))
            label = Text.assemble(state_swatch(self._recipe, drawn_state), title)
        else:
            label = styled((action.label[0].lower() + action.label[1:], DIM))
        key_columns = len("esc") if self.state.corner else len("enter")  # The longest name of a key in the list.
        key = format_keys(command.keys[:1]).rjust(key_columns)
        return styled((f"{key} ", KEY)) + label

    # Moving the cursor

    def move(self, right: int, down: int) -> None:
        """Move the cursor by cells, or by half blocks when the view is so far out that each shows several cells."""
        x, y = self.state.cursor
        cells_per_step = 1 << max(0, -self.state.zoom)
        self._move_cursor_to((x + right * cells_per_step, y + down * cells_per_step))

    def stride(self, right: int, down: int) -> None:
        self.move(STRIDE_CELLS * right, STRIDE_CELLS * down)

    def _move_cursor_to(self, place: Place) -> None:
        """Move the cursor to the nearest cell of the world, and let the view scroll with it."""
        self.state.move_to(self._clamped_to_world(place))
        # The viewport is centred on `middle`, unless it must shift to keep the cursor in sight. Storing where it has
        # shifted to stops it from sliding back when the cursor turns round.
        viewport = self._viewport
        cells_in_view = tuple(max(1, int(pixels * viewport.across)) for pixels in viewport.size)
        self.state.middle = middle_of(Region((viewport.x, viewport.y), cells_in_view))

    def _clamped_to_world(self, place: Place) -> Place:
        recipe = self._recipe
        if isinstance(recipe.rule, CellRule):
            spans = Region.centred(grid_of(recipe.rule, recipe).size).spans
        else:
            spans = [(0, recipe.size.width)]
        x, y = place
        if len(spans) == 1:  # A 1D world has only row 0.
            return _clamped(x, spans[0]), 0
        return _clamped(x, spans[0]), _clamped(y, spans[1])

    # Keys

    def is_typing_key(self, key: str) -> bool:
        return key in STATE_KEYS

    def take_typing(self, key: str) -> None:
        self.state.drawn_state = min(int(key), self.state_count - 1)

    def choose_next_state(self) -> None:
        self.state.drawn_state = (self.state.drawn_state + 1) % self.state_count

    def holds_back(self, event: events.Key) -> bool:
        if not self._jobs.is_busy:
            return False
        self._jobs.defer(partial(self.lab.press, event))
        return True

    def take_paste(self, text: str) -> bool:
        """Leave the text to the lab, which floats a pasted pattern, after putting down any cells that were lifted."""
        self.finish_edit()
        return False

    # The mouse

    def on_click(self, event: events.Click) -> None:
        """Press the key of the tool that was clicked in the list."""
        commands = self._listed_commands()
        index = event.screen_y - self._page.region.y - LINES_ABOVE_TOOLS
        if 0 <= index < len(commands):
            key = commands[index].keys[0]
            character = key if len(key) == 1 else None
            self.lab.press(events.Key(key, character))

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """Handle the mouse on the pane.

        The left button draws, or carries floating cells and puts them down. The right one selects. The wheel zooms.
        """
        if self._jobs.is_busy:
            try_again = partial(self.take_pointer, event, x, y)
            self._jobs.defer(partial(self.lab.perform, try_again))
        elif isinstance(event, events.MouseScrollUp):
            self.state.magnify(1)
        elif isinstance(event, events.MouseScrollDown):
            self.state.magnify(-1)
        elif isinstance(event, events.MouseUp):
            self._release_button(event.button)
        elif isinstance(event, events.MouseDown) and self.cursor:
            self._press_button(event.button, self._cell_under(x, y))
        elif isinstance(event, events.MouseMove) and self.cursor:
            self._drag_to(self._cell_under(x, y))
        return True

    def _cell_under(self, x: int, y: int) -> Place:
        pixel = self.lab.board.focused.encoder.pixel_at(x, y)
        return self._viewport.cell_at(*pixel)

    def _press_button(self, button: int, cell: Place) -> None:
        state = self.state
        self._move_cursor_to(cell)
        self._stroke_state = None  # The last button may have been let go outside the pane, unseen.
        if state.floating:
            return
        if button != LEFT_BUTTON:
            state.corner = state.cursor if self.is_plane else None
            return
        state.corner = None
        can_point_at_one_cell = state.zoom >= 0
        if can_point_at_one_cell:
            self.tools.toggle_cell(on_drawn=self._begin_stroke)

    def _begin_stroke(self, cell_state: int) -> None:
        self._stroke_state = cell_state

    def _drag_to(self, cell: Place) -> None:
        previous_cell = self.state.cursor
        self._move_cursor_to(cell)
        if self._stroke_state is not None and self.state.cursor != previous_cell:
            self.tools.continue_stroke(previous_cell, self._stroke_state)

    def _release_button(self, button: int) -> None:
        self._stroke_state = None
        if self.state.floating and button == LEFT_BUTTON:
            self.tools.put_down()


def _clamped(coordinate: int, span: tuple[int, int]) -> int:
    """Bring a coordinate within the span of a grid along one axis. An endless axis has an empty span, and no limit."""
    start, end = span
    if end <= start:
        return coordinate
    return min(max(coordinate, start), end - 1)


def start_new_pattern(lab: Context) -> None:
    """Open the editor on an empty, endless plane, under the pane's rule if that can run there, or else under Life."""
    present_rule = lab.experiment.focused.recipe.rule
    rule: CellRule
    if isinstance(present_rule, CellRule) and not present_rule.needs_edges and not present_rule.fault:
        rule = present_rule.with_grid(None)
    else:
        rule = life()
    no_cells = SavedPattern(Pattern.empty(rule.ndim))
    recipe = replace(Recipe.of(rule, edge="endless"), origin=no_cells, name="New pattern").with_look(detail=FIT_ALL)
    lab.experiment.replace_panes(
        "the new pattern", {lab.experiment.focus: Pane.start(recipe)}, intent="open", mode="free"
    )
    lab.open(CellEditor)


# The conditions under which the actions below are available.


def _is_discrete(editor: CellEditor) -> bool:
    """Say whether the pane still has discrete cells, which an undo can change while the editor is open."""
    return editor.cursor is not None


def _has_selection(editor: CellEditor) -> bool:
    return editor.state.corner is not None


def _is_floating(editor: CellEditor) -> bool:
    return bool(editor.state.floating)


def _has_chosen_cells(editor: CellEditor) -> bool:
    return _is_floating(editor) or _has_selection(editor)


def _has_no_chosen_cells(editor: CellEditor) -> bool:
    return not _has_chosen_cells(editor)


def _can_draw(editor: CellEditor) -> bool:
    return _is_discrete(editor) and _has_no_chosen_cells(editor)


def _can_choose_state(editor: CellEditor) -> bool:
    return editor.state_count > 2 and _can_draw(editor)


def _is_idle_on_plane(editor: CellEditor) -> bool:
    return editor.is_plane and _has_no_chosen_cells(editor)


def _can_paste(editor: CellEditor) -> bool:
    return bool(editor.state.copied) and _is_idle_on_plane(editor)


def _tool(
    id: str, keys: str, label: str, run: Callable[[Tools], object], help: str, when: Callable[[CellEditor], bool]
) -> Action[CellEditor]:
    """Make the action for a method of `Tools`."""
    needs_selection = when in (_has_selection, _has_chosen_cells)
    otherwise = "That needs a selection, which s begins" if needs_selection else ""
    return Action(id, keys, label, lambda editor: run(editor.tools), help, when, otherwise)


def _let_go(editor: CellEditor) -> None:
    editor.state.let_go()


# The available actions that have help are listed beside the pane, in this order.
# fmt: off
_ACTIONS: list[Action[CellEditor]] = [
    *arrow_actions("move", "Move", CellEditor.move),
    *arrow_actions("stride", f"Move by {STRIDE_CELLS}", CellEditor.stride, "shift+"),
    Action("magnify", "+ =", "Zoom", lambda editor: editor.state.magnify(1)),
    Action("shrink", "- _", "Zoom", lambda editor: editor.state.magnify(-1)),

    # With only the cursor
    _tool("toggle", "enter", "Toggle cell", Tools.toggle_cell, "Draws it, or clears it.", _can_draw),
    Action("next-state", "tab", "Next state", CellEditor.choose_next_state,
           "The one that is drawn. A digit chooses it too.", _can_choose_state),
    Action("states", "#", "All states", lambda editor: editor.lab.open(state_picker),
           "With their names and colours.", _can_choose_state),
    _tool("select", "s", "Select, line", Tools.toggle_selection, "From here to the cursor.", _is_idle_on_plane),
    _tool("select-all", "a", "Select all", Tools.select_all, "The box round the live cells.", _is_idle_on_plane),
    Action("parts", "o", "Parts, files", lambda editor: editor.lab.open(Drawer), "To stamp.", _is_idle_on_plane),
    _tool("paste", "v", "Paste", Tools.paste, "What was last copied here.", _can_paste),
    _tool("fit", "0", "See it all", Tools.zoom_to_fit, "Zooms to the whole pattern.", _is_idle_on_plane),

    # With a selection, or with floating cells
    _tool("put-down", "enter", "Put down", Tools.put_down, "The floating cells join the pattern.", _is_floating),
    _tool("copy", "c", "Copy", Tools.copy, "To the clipboard too, as RLE.", _has_selection),
    _tool("cut", "x", "Cut", Tools.cut, "Copies it, and clears it.", _has_selection),
    _tool("clear", "delete backspace", "Clear", Tools.clear, "Empties the selection.", _has_selection),
    _tool("lift", "m", "Move", Tools.lift, "The cells float with the cursor.", _has_selection),
    _tool("rotate", "r", "Rotate", Tools.rotate, "A quarter turn clockwise.", _has_chosen_cells),
    _tool("flip", "f", "Flip", Tools.flip, "Left to right.", _has_chosen_cells),
    _tool("advance", "n", "Next phase", Tools.next_phase, "Steps these cells alone.", _has_chosen_cells),
    _tool("retreat", "N", "Phase before", Tools.previous_phase, "Steps them back.", _is_floating),
    Action("clean", "j", "Clean hit", lambda editor: editor.forecast.jump_to_clean_hit(),
           "Jumps to a placing that leaves at most one new object.", _is_floating),
    _tool("fill", "%", "Fill at random", Tools.fill_at_random, "At the world's density.", _has_selection),
    _tool("crop", "C", "Crop to it", Tools.crop, "Clears all outside the selection.", _has_selection),
    _tool("line", "l", "Draw a line", Tools.draw_line, "From corner to corner.", _has_selection),
    _tool("box", "b", "Draw a box", Tools.draw_box, "Round the selection.", _has_selection),
    _tool("identify", "i", "Identify", Tools.identify, "The chosen cells, or else the pattern.", _is_discrete),
    _tool("save", "S", "Save as RLE", Tools.save, "The chosen cells alone.", _has_chosen_cells),
    _tool("keep", "*", "Keep as part", partial(Tools.save, as_part=True), "For stamping later.", _has_chosen_cells),

    # Escape lets go of the chosen cells, or else leaves
    Action("cancel", "escape u U", "Cancel", _let_go, "Drops the floating cells.", _is_floating),
    Action("unselect", "escape", "Unselect", _let_go, "Ends the selection.", _has_selection),
    Action("leave", "escape", "Back to the lab", CellEditor.leave, when=_has_no_chosen_cells),
]
# fmt: on

CELL_EDITOR_KEYMAP = Keymap[CellEditor](
    "cells",
    "The cell editor",
    _ACTIONS,
    footer={
        "move-*": "move",
        "magnify shrink": "zoom",
        "pause": "run",
        "step-back step": "step",
        "undo": "undo",
        "keys": "keys",
        "leave": "back",
    },
    passes=(
        "Time",
        "undo",
        "redo",
        "copy-text",
        "save-file",
        "edit-cells",
        "edit-rule",
        "parameters",
        "world",
        "speed",
        "graphics",
        "bars",
    ),
)
