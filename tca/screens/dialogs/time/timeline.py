"""The Timeline dialog: a graph of the focused pane's history, and the ways to move the pane through time."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.errors import TcaError
from tca.experiment.history import History
from tca.experiment.playback import Playback
from tca.experiment.series import Graph, statistic_name
from tca.render.facts import format_count
from tca.screens.context import Context
from tca.screens.dialogs.time.jump import GENERATION, Jump
from tca.screens.keymap import ACTIONS_THAT_LEAVE_WORLD, Action, Keymap
from tca.screens.panels.form import TYPING
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM, KEY, LINE, PLAIN
from tca.screens.widgets import plots
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.text import progress_bar, styled

MAX_PLAIN_STEP_POWER = 8
"""A single step of more than 2 to this power generations is made as a jump, which can be cancelled."""

REFRESH_SECONDS = 0.2
GRAPH_WORK_SECONDS = 0.19
"""How long the graph is worked on at a time: a little under `REFRESH_SECONDS`, so that it is done by the next."""

DIALOG_COLUMNS = 46
PLOT_COLUMNS = DIALOG_COLUMNS - 2
"""The width of the plot with its labels. The dialog has a column of padding on each side."""
NOTCHES = PLOT_COLUMNS - plots.AXIS_COLUMNS
"""The number of characters in the slider under the plot, each of which stands for a span of generations."""
LAST_NOTCH = NOTCHES - 1
SAMPLES_PER_NOTCH = 4
MIN_PLOT_ROWS = 3
MAX_PLOT_ROWS = 16
ROWS_AROUND_PLOT = 15
"""The rows of the screen that the rest of the dialog and the lab's bars need."""
MAX_PLOTTED_VALUE = 1e300
"""A population can be too large for a float, so it is cut to this."""
PROGRESS_BAR_COLUMNS = 36


class TimelinePanel(Panel):
    """The dialog with a box to type a generation in, a graph of the past, and a slider to move along it."""

    DEFAULT_CSS = "TimelinePanel > TextBox { margin-bottom: 1; }"
    WIDTH = DIALOG_COLUMNS

    def __init__(self, lab: Context, closes_after_jump: bool = False, jump_by: int = 0) -> None:
        """Open the timeline, and start at once to advance the pane by `jump_by` generations if that is given."""
        super().__init__(lab, "Timeline")
        self._closes_after_jump = closes_after_jump
        self._generation_box = TextBox("type a generation to go to")
        self._typing_error = ""
        self._jump = Jump(lab, jump_by, is_relative=True, on_end=self._end_jump) if jump_by else None
        self._plot = Static()
        self._slider = Static()
        self._graph = Graph(self._history)
        self._is_extending_graph = False

    def body(self) -> ComposeResult:
        yield self._generation_box
        yield self._plot
        yield self._slider

    def on_mount(self) -> None:
        self.set_interval(REFRESH_SECONDS, self._update_graph)
        self._update_graph()

    def dismiss(self) -> None:
        self._cancel_jump()

    @property
    def _history(self) -> History:
        return self.lab.experiment.focused.run.history

    @property
    def _first_generation(self) -> int:
        return self._history.start.first_generation

    @property
    def _generations_spanned(self) -> int:
        return self._history.end - self._first_generation

    def _update_graph(self) -> None:
        """Work out some more of the graph in the background, and draw what there is so far."""
        history = self._history
        if not self._graph.is_of(history):
            self._graph = Graph(history)
        is_complete = self._last_graphed_generation is not None and self._last_graphed_generation >= history.end
        is_busy = self._is_extending_graph or self._jump
        if not (is_complete or is_busy or history.recipe.rule.fault):
            self._is_extending_graph = True
            extend = partial(self._graph.extend, history.end, GRAPH_WORK_SECONDS)
            self.lab.in_background(extend, lambda _: self._finish_extending_graph())
        self.update_contents()

    def _finish_extending_graph(self) -> None:
        self._is_extending_graph = False

    @property
    def _last_graphed_generation(self) -> int | None:
        points = self._graph.points
        if not points:
            return None
        generation, _ = points[-1]
        return generation

    # Drawing

    def update_contents(self) -> None:
        self._plot.update(Text("\n").join(self._plot_lines()))
        self._slider.update(self._slider_line())
        self._show_hint()

    def _plot_lines(self) -> list[Text]:
        history = self._history
        measure = statistic_name(history.recipe.rule)
        points = list(self._graph.points)  # A copy, since another thread adds to them.
        if len(points) < 2:
            return [styled((f" The {measure} is drawn here as it runs.", DIM))]
        first = self._first_generation
        last_graphed, _ = points[-1]
        span = max(history.end, last_graphed) - first
        shares_of_span = [(generation - first) / span for generation, _ in points]
        values = [float(min(value, MAX_PLOTTED_VALUE)) for _, value in points]
        evenly_spaced = np.interp(np.linspace(0, 1, SAMPLES_PER_NOTCH * NOTCHES), shares_of_span, values)
        height = min(MAX_PLOT_ROWS, max(MIN_PLOT_ROWS, self.lab.app.size.height - ROWS_AROUND_PLOT))
        axis_labels = (format_count(first), measure, format_count(history.end))
        return plots.curves([(evenly_spaced, PLAIN)], PLOT_COLUMNS, height, axis_labels)

    def _slider_line(self) -> Text:
        edited_notches = {self._notch_of(event.generation) for event in self._history.events}
        present_notch = self._notch_of(self._history.generation)
        characters = []
        for notch in range(NOTCHES):
            if notch == present_notch:
                characters.append(("●", KEY))
            elif notch in edited_notches:
                characters.append(("+", KEY))
            elif notch < present_notch:
                characters.append(("━", KEY))
            else:
                characters.append(("─", LINE))
        return styled((" " * plots.AXIS_COLUMNS, DIM), *characters)

    def _notch_of(self, generation: int) -> int:
        """Find the notch nearest to a generation. This uses whole numbers, since generations can be huge."""
        span = self._generations_spanned
        if not span:
            return 0
        notch, remainder = divmod((generation - self._first_generation) * LAST_NOTCH, span)
        return notch + 1 if 2 * remainder >= span else notch

    def _show_hint(self) -> None:
        if self._jump:
            bar = progress_bar(self._jump.share_done, PROGRESS_BAR_COLUMNS, self.lab.app.console)
            self.show_hint(
                styled((f"Going to generation {format_count(self._jump.target_generation)}", DIM)) + "\n" + bar
            )
        elif self._typing_error:
            self.show_hint(self._typing_error, wrong=True)
        elif self._generation_box.text:
            self.show_hint(f"Type {GENERATION.describe()}.")
        else:
            self.show_hint(f"Generation {format_count(self._history.generation)}. {self._remark()}")

    def _remark(self) -> str:
        last_graphed = self._last_graphed_generation
        if last_graphed is not None and last_graphed < self._history.end and self.lab.experiment.paused:
            return "The graph is still being worked out."
        return "A + marks an edit." if self._history.events else ""

    # Typing a generation

    @property
    def keymap(self) -> Keymap[Any]:
        if self._generation_box.text:
            return replace(TYPING, footer={"accept": "go", "cancel": "cancel"})
        if self._jump:
            return replace(TIMELINE_KEYMAP, passes=(), footer={"back": "cancel"}, typing="")
        return TIMELINE_KEYMAP

    def is_typing_key(self, key: str) -> bool:
        if self._generation_box.text:
            return self._generation_box.is_typing_key(key)
        # Only Go to generation takes a minus sign. A timeline that stays open leaves that key to the lab, to zoom out.
        return key.isdecimal() or (key == "-" and self._closes_after_jump)

    def take_typing(self, key: str) -> None:
        self._typing_error = ""
        self._generation_box.take_key(key)

    def take_paste(self, text: str) -> bool:
        self._generation_box.insert(" ".join(text.split()))
        return True

    def accept_typing(self) -> None:
        try:
            generation = GENERATION.parse(self._generation_box.text)
        except TcaError as error:
            self._typing_error = str(error)
            return
        self.cancel_typing()
        self._cancel_jump()
        self._jump = Jump(self.lab, generation, is_relative=False, on_end=self._end_jump)

    def cancel_typing(self) -> None:
        self._generation_box.set("")
        self._typing_error = ""

    def _cancel_jump(self) -> None:
        if self._jump:
            self._jump.is_cancelled = True

    def _end_jump(self, has_arrived: bool) -> None:
        self._jump = None
        if has_arrived and self._closes_after_jump:
            self.lab.close(self)

    # Moving along the slider

    def go_to_notch(self, notch: int) -> None:
        notch = min(max(notch, 0), LAST_NOTCH)
        generation = self._first_generation + self._generations_spanned * notch // LAST_NOTCH
        self.lab.experiment.go_to_generation(lambda _: generation)

    def move(self, notches: int) -> None:
        history = self._history
        generations_per_notch = max(1, self._generations_spanned // LAST_NOTCH)
        self.lab.experiment.go_to_generation(
            lambda _: min(history.end, history.generation + notches * generations_per_notch)
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._drag_slider(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._drag_slider(event)

    def _drag_slider(self, event: events.MouseEvent) -> None:
        """Move to the notch in the mouse's column, if a button is down on the slider or above it."""
        slider = self._slider.region
        if event.button and event.screen_y <= slider.y:
            self.lab.perform(partial(self.go_to_notch, event.screen_x - slider.x - plots.AXIS_COLUMNS))


TIMELINE_KEYMAP = Keymap[TimelinePanel](
    "timeline",
    "The timeline",
    [
        Action("earlier", "left", "Move", lambda panel: panel.move(-1)),
        Action("later", "right", "Move", lambda panel: panel.move(1)),
        Action("start", "home", "To the start", lambda panel: panel.go_to_notch(0)),
        Action("latest", "end", "To the latest", lambda panel: panel.go_to_notch(LAST_NOTCH)),
        Action("drop-edits", "delete", "Drop later edits", lambda panel: panel.lab.experiment.drop_edits_ahead()),
    ],
    footer={
        "earlier later": "move",
        "step-back step": "step",
        "back": "close",
        "drop-edits": "drop later edits",
        "start": "start",
        "latest": "latest",
    },
    passes=ACTIONS_THAT_LEAVE_WORLD,
    typing="a generation",
)


def go_to_dialog(lab: Context) -> Panel:
    """Build the Go to generation dialog, which is a timeline that closes once it has jumped."""
    return TimelinePanel(lab, closes_after_jump=True)


def single_step(lab: Context) -> None:
    """Pause and take one step. A step of many generations could take any time, so it is made as a jump."""
    step_power = Playback.of(lab.experiment.focused.recipe).step_power
    if step_power <= MAX_PLAIN_STEP_POWER:
        lab.experiment.step()
    else:
        lab.experiment.paused = True
        lab.open(partial(TimelinePanel, closes_after_jump=True, jump_by=2**step_power))
