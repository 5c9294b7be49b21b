"""The editor of discrete cells: a cursor, a selection, or floating cells, and a list of what can be done with it."""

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
from tca.render.facts import figure
from tca.render.viewport import Viewport
from tca.render.views.edit_view import EditView
from tca.screens import camera
from tca.screens.cell_editor.drawer import Drawer
from tca.screens.cell_editor.forecast import Forecast
from tca.screens.cell_editor.states import state_picker, swatch
from tca.screens.cell_editor.tools import Tools
from tca.screens.context import Context
from tca.screens.keymap import Action, Command, Keymap, arrows, spelled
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

STRIDE = 8


class CellEditor(Panel):
    WIDTH = 21
    HAS_HINT = False

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Edit")
        self.state = lab.editor_state
        self.tools = Tools(lab)
        self.forecast = Forecast(lab, self.tools.later)
        self._page = Static()
        self._stroke: int | None = None
        """The state that a drag of the mouse draws."""
        lab.experiment.paused = lab.experiment.zoomed = True

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def _recipe(self) -> Recipe:
        return self.lab.experiment.focused.recipe

    @property
    def states(self) -> int:
        return self._recipe.states

    @property
    def cursor(self) -> EditView | None:
        return self.state.view if self._recipe.rule.makes(Discrete) else None

    @property
    def _port(self) -> Viewport:
        tile = self.lab.board.focused
        return self.state.view.finer(tile.encoder.cell.width).port(tile.pixels)

    @property
    def keymap(self) -> Keymap[Any]:
        return CELLS

    @property
    def status(self) -> str:
        return self.forecast.text

    @property
    def is_plane(self) -> bool:
        return is_plane(self._recipe.rule)

    def _offered(self) -> list[Command]:
        """The list beside the pane: what suits the cursor, the selection or the floating cells."""
        commands = [each for each in self.lab.commands if each.keys and each.is_available]
        return [each for each in commands if each.action.help and each.action in CELLS.actions]

    def choose_state(self, number: int) -> None:
        self.state.drawn_state = number % self.states

    def follow(self) -> None:
        state = self.state
        start = self.lab.experiment.focused.run.history.start
        if not (state.start and state.start.shares_start_with(start)):
            self._begin_on(start)
        if not self.is_plane:
            state.zoom = max(0, state.zoom)
            state.let_go()
        state.is_hexagonal = is_hexagonal(self._recipe.rule) and Camera.of(self._recipe).hexagons
        state.drawn_state = min(state.drawn_state, self.states - 1)
        box = state.floating.bounds if state.floating else state.selection
        place = ", ".join(map(figure, state.cursor[: min(2, self._recipe.rule.ndim)]))
        lines = [styled((f"at {place}", PLAIN)), styled((" × ".join(map(figure, box.size)) if box else "", DIM))]
        for action, keys, *_ in self._offered() if self.display else ():
            label = styled((action.label[0].lower() + action.label[1:], DIM))
            if action.id == "next-state":
                title = styled((f" {state_title(self._recipe.rule, state.drawn_state)}", DIM))
                label = Text.assemble(swatch(self._recipe, state.drawn_state), title)
            lines.append(styled((f"{spelled(keys[:1]):>{3 if state.corner else 5}} ", KEY)) + label)
        self.forecast.follow()
        self._page.update(Text("\n", no_wrap=True, overflow="ellipsis").join(lines))

    def _begin_on(self, start: Recipe) -> None:
        """The cursor goes to the middle of what was on view."""
        state = self.state
        tile = self.lab.board.focused
        cells = pattern_in(start)
        middle = middle_of(cells.bounds) if cells else (0, 0)
        is_current = tile.frame and tile.frame.request.pane.run.history.start is start
        aim = Camera.of(self._recipe)
        is_centred = cells and not (aim.pan_x or aim.pan_y or aim.follow)
        if tile.frame and is_current and not is_centred:  # Otherwise the place would depend on the size of a pixel.
            middle = tile.frame.port.cell_at(*(side // 2 for side in tile.frame.port.size))
        is_small = cells and max(cells.bounds.size) <= 10
        state.start = start
        state.corner = None
        state.hole = None
        state.zoom = 2 if is_small or self.lab.app.size.width >= 140 else 1
        self._move_to(middle)
        state.middle = state.cursor if runs_patterns(start.rule) else (state.cursor[0], -(2**20))

    def _move_to(self, place: Place) -> None:
        recipe = self._recipe
        state = self.state
        spans = [(0, recipe.size.width)]
        if isinstance(recipe.rule, CellRule):
            spans = Region.centred(grid_of(recipe.rule, recipe).size).spans
        x, y = (
            min(max(at, low), high - 1) if high > low else at
            for at, (low, high) in zip(place, [*spans, (0, 1)], strict=False)
        )
        state.move_to((x, y))
        port = self._port
        state.middle = middle_of(Region(port[:2], tuple(max(1, int(side * port.across)) for side in port.size)))

    def move(self, right: int, down: int) -> None:
        """In cells, or in half blocks where each of those shows several cells."""
        x, y = self.state.cursor
        shift = max(0, -self.state.zoom)
        self._move_to((x + (right << shift), y + (down << shift)))

    def types(self, key: str) -> bool:
        return key in tuple("123456789")

    def take_typing(self, key: str) -> None:
        self.choose_state(min(int(key), self.states - 1))

    def holds_back(self, event: events.Key) -> bool:
        if self.tools.waiting is not None:
            self.tools.waiting.append(partial(self.lab.press, event))
        return self.tools.waiting is not None

    def take_paste(self, text: str) -> bool:
        self.finish_edit()
        return False

    def finish_edit(self) -> None:
        if self.state.hole:  # Lifted cells belong to this generation.
            self.tools.put_down()

    def leave(self) -> None:
        self.lab.close(self)
        camera.fit(self.lab)

    def dismiss(self) -> None:
        if self.state.floating:  # So that v brings them back.
            self.state.copied, self.state.copied_under = self.state.floating, self._recipe.rule
        self.state.let_go()

    def on_click(self, event: events.Click) -> None:
        offered = self._offered()
        place = event.screen_y - self._page.region.y - 2
        if 0 <= place < len(offered):
            key = offered[place].keys[0]
            self.lab.press(events.Key(key, key if len(key) == 1 else None))

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """The left button draws, or carries floating cells and puts them down. The right one selects."""
        state = self.state
        tools = self.tools
        if tools.waiting is not None:
            tools.waiting.append(partial(self.lab.perform, partial(self.take_pointer, event, x, y)))
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            state.magnify(1 if isinstance(event, events.MouseScrollUp) else -1)
        elif isinstance(event, events.MouseUp):
            self._stroke = None
            if state.floating and event.button == 1:
                tools.put_down()
        elif isinstance(event, events.MouseDown | events.MouseMove) and self.cursor:
            before = state.cursor
            is_down = isinstance(event, events.MouseDown)
            self._move_to(self._port.cell_at(*self.lab.board.focused.encoder.pixel_at(x, y)))
            self._stroke = None if is_down else self._stroke  # The last button may have been let go elsewhere.
            if is_down and not state.floating:
                state.corner = state.cursor if event.button != 1 and self.is_plane else None
                if event.button == 1 and state.zoom >= 0:
                    tools.toggle(then=partial(setattr, self, "_stroke"))
            elif self._stroke is not None and state.cursor != before:
                tools.stroke(before, self._stroke)
        return True


def _is_idle(editor: CellEditor) -> bool:
    return bool(editor.cursor) and not _has_cells(editor)


def _is_idle_on_a_plane(editor: CellEditor) -> bool:
    return editor.is_plane and not _has_cells(editor)


def _has_cells(editor: CellEditor) -> object:
    return editor.state.floating or editor.state.corner


def _tool(
    id: str, keys: str, label: str, run: Callable[[Tools], object], help: str, when: Callable[[CellEditor], object]
) -> Action[CellEditor]:
    otherwise = "That needs a selection, which s begins" if when in (_has_selection, _has_cells) else ""
    return Action(id, keys, label, lambda editor: run(editor.tools), help, when, otherwise)


def _has_selection(editor: CellEditor) -> object:
    return editor.state.corner


def _is_floating(editor: CellEditor) -> object:
    return editor.state.floating


# fmt: off
CELLS = Keymap[CellEditor]("cells", "The cell editor", [
    *arrows("move", "Move", CellEditor.move),
    *arrows("stride", "Move by 8", lambda editor, x, y: editor.move(STRIDE * x, STRIDE * y), "shift+"),
    Action("magnify", "+ =", "Zoom", lambda editor: editor.state.magnify(1)),
    Action("shrink", "- _", "Zoom", lambda editor: editor.state.magnify(-1)),
    _tool("toggle", "enter", "Toggle cell", Tools.toggle, "Draws it, or clears it.", _is_idle),
    Action("next-state", "tab", "Next state", lambda editor: editor.choose_state(editor.state.drawn_state + 1),
           "The one that is drawn. A digit chooses it too.", lambda editor: editor.states > 2 and _is_idle(editor)),
    Action("states", "#", "All states", lambda editor: editor.lab.open(state_picker),
           "With their names and colours.", lambda editor: editor.states > 2 and _is_idle(editor)),
    _tool("select", "s", "Select, line", Tools.select, "From here to the cursor.", _is_idle_on_a_plane),
    _tool("select-all", "a", "Select all", Tools.select_all, "The box round the live cells.", _is_idle_on_a_plane),
    Action("parts", "o", "Parts, files", lambda editor: editor.lab.open(Drawer), "To stamp.", _is_idle_on_a_plane),
    _tool("paste", "v", "Paste", Tools.paste, "What was last copied here.",
          lambda editor: editor.state.copied and _is_idle_on_a_plane(editor)),
    _tool("fit", "0", "See it all", Tools.fit, "Zooms to the whole pattern.", _is_idle_on_a_plane),
    _tool("put-down", "enter", "Put down", Tools.put_down, "The floating cells join the pattern.", _is_floating),
    _tool("copy", "c", "Copy", Tools.copy, "To the clipboard too, as RLE.", _has_selection),
    _tool("cut", "x", "Cut", lambda tools: tools.copy(cuts=True), "Copies it, and clears it.", _has_selection),
    _tool("clear", "delete backspace", "Clear", Tools.clear, "Empties the selection.", _has_selection),
    _tool("lift", "m", "Move", Tools.lifted, "The cells float with the cursor.", _has_selection),
    _tool("rotate", "r", "Rotate", Tools.rotate, "A quarter turn clockwise.", _has_cells),
    _tool("flip", "f", "Flip", Tools.flip, "Left to right.", _has_cells),
    _tool("advance", "n", "Next phase", lambda tools: tools.advance(1), "Steps these cells alone.", _has_cells),
    _tool("retreat", "N", "Phase before", lambda tools: tools.advance(-1), "Steps them back.", _is_floating),
    Action("clean", "j", "Clean hit", lambda editor: editor.forecast.jump(),
           "Jumps to a placing that leaves at most one new object.", _is_floating),
    _tool("fill", "%", "Fill at random", Tools.fill, "At the world's density.", _has_selection),
    _tool("crop", "C", "Crop to it", Tools.crop, "Clears all outside the selection.", _has_selection),
    _tool("line", "l", "Draw a line", Tools.line, "From corner to corner.", _has_selection),
    _tool("box", "b", "Draw a box", Tools.rectangle, "Round the selection.", _has_selection),
    _tool("identify", "i", "Identify", Tools.identify, "The chosen cells, or else the pattern.", lambda e: e.cursor),
    _tool("save", "S", "Save as RLE", Tools.save, "The chosen cells alone.", _has_cells),
    _tool("keep", "*", "Keep as part", lambda tools: tools.save(to_drawer=True), "For stamping later.", _has_cells),
    Action("cancel", "escape u U", "Cancel", lambda e: e.state.let_go(), "Drops the floating cells.", _is_floating),
    Action("unselect", "escape", "Unselect", lambda e: e.state.let_go(), "Ends the selection.", _has_selection),
    Action("leave", "escape", "Back to the lab", CellEditor.leave, when=lambda editor: not _has_cells(editor)),
], {
    "move-*": "move", "magnify shrink": "zoom", "pause": "run", "step-back step": "step", "undo": "undo",
    "keys": "keys", "leave": "back",
}, ("Time", "undo", "redo", "copy-text", "save-file", "edit-cells", "edit-rule", "parameters", "world", "speed",
    "graphics", "bars"))
# fmt: on


def new_pattern(lab: Context) -> None:
    """An empty, endless plane. It is under Life, if the present rule cannot run on one."""
    rule = lab.experiment.focused.recipe.rule
    rule = rule.on(None) if isinstance(rule, CellRule) and not (rule.needs_edges or rule.fault) else life()
    nothing = SavedPattern(Pattern.empty(rule.ndim))
    recipe = replace(Recipe.of(rule, edge="endless"), origin=nothing, name="New pattern").with_look(detail=FIT_ALL)
    lab.experiment.put("the new pattern", {lab.experiment.focus: Pane.start(recipe)}, intent="open", mode="free")
    lab.open(CellEditor)
