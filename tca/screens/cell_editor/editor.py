"""The editor of discrete cells: a cursor, a selection, or floating cells, and a list of what can be done with it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.experiment.pane import Pane
from tca.render.camera import Camera, is_hexagonal
from tca.render.facts import figure
from tca.render.viewport import Viewport
from tca.render.views.edit_view import EditView
from tca.screens import camera
from tca.screens.cell_editor.drawer import Drawer
from tca.screens.cell_editor.tools import Tools
from tca.screens.context import Context
from tca.screens.editor_state import Place, middle_of
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.rows import DIRECTIONS
from tca.screens.widgets.text import styled
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern, pattern_in
from tca.sim.discrete.world import grid_of
from tca.sim.notations import life
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.region import Region

STRIDE = 8
SELECTION_KEYS = ("c", "x", "m", "r", "f", "n", "l", "b", "C", "%")
IGNORED_KEYS = (*SELECTION_KEYS, "s", "a", "v", "o", "0", "d", "X", "enter", "tab")
"""Where these are not offered they do nothing, since in the rest of the lab some would replace the cells."""
TIME_KEYS = ("space", ".", ",", "home", "g", "T")


class Tool(NamedTuple):
    key: str
    label: str
    use: Callable[[], object] | None = None
    """None for a key of the lab's."""


class CellEditor(Panel):
    KEYS = (
        ("←↑↓→", "move"),
        ("shift", "by 8"),
        ("+ -", "zoom"),
        ("space", "run"),
        (", .", "step"),
        ("u", "undo"),
        ("esc", "back"),
    )
    WIDTH, HAS_HINT = 21, False

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Edit")
        self._bench, self._tools, self._page = lab.bench, Tools(lab), Static()
        self._stroke: int | None = None
        """The state that a drag of the mouse draws."""
        lab.experiment.paused = lab.experiment.zoomed = True

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def _recipe(self) -> Recipe:
        return self.lab.experiment.focused.recipe

    @property
    def _states(self) -> int:
        return self._recipe.states

    @property
    def cursor(self) -> EditView | None:
        return self._bench.view if self._recipe.rule.makes(Discrete) else None

    @property
    def _port(self) -> Viewport:
        tile = self.lab.board.focused
        return self._bench.view.finer(tile.encoder.cell.width).port(tile.pixels)

    def _offered(self) -> list[Tool]:
        bench, tools = self._bench, self._tools
        turning = [
            Tool("r", "rotate", partial(tools.lifted, bench.rotate)),
            Tool("f", "flip", partial(tools.lifted, bench.flip)),
            Tool("n", "next phase" if bench.floating else "advance alone", partial(tools.lifted, tools.advance)),
        ]
        using = [Tool("i", "identify", partial(tools.identify, CellEditor))]
        using += [Tool("S", "save as RLE", tools.save), Tool("*", "keep as part", partial(tools.save, True))]
        if bench.floating:
            return [
                Tool("enter", "put down", tools.put_down),
                *turning,
                *using,
                Tool("escape", "cancel", bench.let_go),
            ]
        if bench.corner:
            return [
                Tool("c", "copy", tools.copy),
                Tool("x", "cut", partial(tools.copy, cuts=True)),
                Tool("delete", "clear", tools.clear),
                Tool("m", "move", tools.lifted),
                *turning,
                Tool("%", "fill at random", tools.fill),
                Tool("C", "crop to it", tools.crop),
                Tool("l", "draw a line", tools.line),
                Tool("b", "draw a box", tools.rectangle),
                *using,
                Tool("escape", "unselect", bench.let_go),
            ]
        offered = [Tool("enter", "toggle cell", tools.toggle)]
        if self._states > 2:
            offered.append(Tool("tab", f"state {bench.state}", partial(self._choose_state, bench.state + 1)))
        if self._recipe.rule.is_plane:
            offered += [Tool("s", "select, line", tools.select), Tool("a", "select all", tools.select_all)]
            offered += [Tool("o", "parts, files", partial(self.lab.open, partial(Drawer, back=CellEditor)))]
            offered += [Tool("v", "paste", partial(bench.pick_up, bench.copied))] if bench.copied else []
            offered += [Tool("0", "see it all", tools.fit)]
        return [
            *offered,
            Tool("i", "identify", partial(tools.identify, CellEditor)),
            Tool("space", "run" if self.lab.experiment.paused else "pause"),
            Tool(".", "step"),
            Tool(",", "step back"),
        ]

    def _choose_state(self, state: int) -> None:
        self._bench.state = state % self._states

    def follow(self) -> None:
        bench, start = self._bench, self.lab.experiment.focused.run.history.start
        if not (bench.start and bench.start.shares_start_with(start)):
            self._begin_on(start)
        if not self._recipe.rule.is_plane:
            bench.zoom = max(0, bench.zoom)
            bench.let_go()
        bench.is_hexagonal = is_hexagonal(self._recipe.rule) and Camera.of(self._recipe).hexagons
        bench.state = min(bench.state, self._states - 1)
        box = bench.floating.bounds if bench.floating else bench.selection
        place = ", ".join(map(figure, bench.cursor[: min(2, self._recipe.rule.ndim)]))
        lines = [styled((f"at {place}", PLAIN)), styled((" × ".join(map(figure, box.size)) if box else "", DIM))]
        for tool in self._offered():
            name = {"escape": "esc", "delete": "del"}.get(tool.key, tool.key)
            lines.append(styled((f"{name:>{3 if bench.corner else 5}} ", KEY), (tool.label, DIM)))
        self._page.update(Text("\n", no_wrap=True, overflow="ellipsis").join(lines))

    def _begin_on(self, start: Recipe) -> None:
        """The cursor goes to the middle of what was on view."""
        bench, tile = self._bench, self.lab.board.focused
        cells = pattern_in(start)
        middle = middle_of(cells.bounds) if cells else (0, 0)
        is_current = tile.frame and tile.frame.request.pane.run.history.start is start
        aim = Camera.of(self._recipe)
        is_centred = cells and not (aim.pan_x or aim.pan_y or aim.follow)
        if tile.frame and is_current and not is_centred:  # Otherwise the place would depend on the size of a pixel.
            middle = tile.frame.port.cell_at(*(side // 2 for side in tile.frame.port.size))
        is_small = cells and max(cells.bounds.size) <= 10
        bench.start, bench.corner, bench.hole, bench.zoom = (
            start,
            None,
            None,
            2 if is_small or self.lab.app.size.width >= 140 else 1,
        )
        self._move_to(middle)
        bench.middle = bench.cursor if start.rule.runs_patterns else (bench.cursor[0], -(2**20))

    def _move_to(self, place: Place) -> None:
        recipe, bench = self._recipe, self._bench
        spans = [(0, recipe.size.width)]
        if isinstance(recipe.rule, CellRule):
            spans = Region.centred(grid_of(recipe.rule, recipe).size).spans
        x, y = (
            min(max(at, low), high - 1) if high > low else at
            for at, (low, high) in zip(place, [*spans, (0, 1)], strict=False)
        )
        bench.move_to((x, y))
        port = self._port
        bench.middle = middle_of(Region(port[:2], tuple(max(1, int(side * port.across)) for side in port.size)))

    def take_key(self, event: events.Key) -> bool:
        bench, key = self._bench, event.character if event.is_printable and event.key != "space" else event.key
        if not self.cursor or key in ("ctrl+c", "ctrl+q"):
            return False
        if self._tools.waiting is not None:
            self._tools.waiting.append(partial(self.lab.press, event))
            return True
        use = self._use_of("delete" if key == "backspace" else key or "")
        if use:
            self.lab.perform(use)
        elif key in TIME_KEYS and bench.hole:  # Lifted cells belong to this generation.
            return not self.lab.perform(self._tools.put_down)
        return use is not None

    def _use_of(self, key: str) -> Callable[[], object] | None:
        bench, direction = self._bench, key.removeprefix("shift+")
        if direction in DIRECTIONS:
            cells = (1 if direction == key else STRIDE) << max(0, -bench.zoom)
            x, y = (at + way * cells for at, way in zip(bench.cursor, DIRECTIONS[direction], strict=True))
            return partial(self._move_to, (x, y))
        if key in ("+", "=", "-", "_"):
            return partial(bench.magnify, 1 if key in "+=" else -1)
        if key in tuple("123456789"):
            return partial(self._choose_state, min(int(key), self._states - 1))
        for tool in self._offered():
            if tool.key == key:
                return tool.use
        if key in SELECTION_KEYS and self._recipe.rule.is_plane and not bench.floating:
            return lambda: "First select some cells, with s"
        if key in ("u", "U") and bench.floating:
            return bench.let_go
        if key == "escape":
            return self._leave
        return (lambda: None) if key in IGNORED_KEYS else None

    def _leave(self) -> None:
        self.lab.open(None)
        camera.fit(self.lab)

    def dismiss(self) -> None:
        self._bench.let_go()

    def on_click(self, event: events.Click) -> None:
        offered, place = self._offered(), event.screen_y - self._page.region.y - 2
        if 0 <= place < len(offered):
            key = offered[place].key
            self.lab.press(events.Key(key, key if len(key) == 1 else None))

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """The left button draws, or carries floating cells and puts them down. The right one selects."""
        bench, tools = self._bench, self._tools
        if tools.waiting is not None:
            tools.waiting.append(partial(self.lab.perform, partial(self.take_pointer, event, x, y)))
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            bench.magnify(1 if isinstance(event, events.MouseScrollUp) else -1)
        elif isinstance(event, events.MouseUp):
            self._stroke = None
            if bench.floating and event.button == 1:
                tools.put_down()
        elif isinstance(event, events.MouseDown | events.MouseMove) and self.cursor:
            before, is_down = bench.cursor, isinstance(event, events.MouseDown)
            self._move_to(self._port.cell_at(*self.lab.board.focused.encoder.pixel_at(x, y)))
            self._stroke = None if is_down else self._stroke  # The last button may have been let go elsewhere.
            if is_down and not bench.floating:
                bench.corner = bench.cursor if event.button != 1 and self._recipe.rule.is_plane else None
                if event.button == 1 and bench.zoom >= 0:
                    tools.toggle(then=partial(setattr, self, "_stroke"))
            elif self._stroke is not None and bench.cursor != before:
                tools.stroke(before, self._stroke)
        return True


def new_pattern(lab: Context) -> None:
    """An empty, endless plane. It is under Life, if the present rule cannot run on one."""
    rule = lab.experiment.focused.recipe.rule
    rule = rule.on(None) if isinstance(rule, CellRule) and not (rule.needs_edges or rule.fault) else life()
    nothing = SavedPattern(Pattern.empty(rule.ndim))
    recipe = replace(Recipe.of(rule, edge="endless"), origin=nothing, name="New pattern").with_look(detail=0)
    lab.experiment.put("the new pattern", {lab.experiment.focus: Pane.start(recipe)}, intent="open", mode="free")
    lab.open(CellEditor)
