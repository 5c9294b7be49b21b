"""A graph of the focused pane's history, and the ways to move it through time."""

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
from tca.experiment.series import Graph, measure_of
from tca.render.facts import figure
from tca.screens.context import Context
from tca.screens.dialogs.time.jump import GENERATION, Jump
from tca.screens.keymap import KEEPING_THE_WORLD, Action, Keymap
from tca.screens.panels.form import TYPING
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM, KEY, PLAIN, RULE
from tca.screens.widgets import plots
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.text import progress_bar, styled

LONGEST_PLAIN_STEP = 8
"""As a power of two."""


class TimelinePanel(Panel):
    DEFAULT_CSS = "TimelinePanel > TextBox { margin-bottom: 1; }"
    WIDTH = 46
    NOTCHES = WIDTH - 2 - plots.LABEL

    def __init__(self, lab: Context, is_for_one_jump: bool = False, leap: int = 0) -> None:
        """With a `leap`, it advances that many generations at once."""
        super().__init__(lab, "Timeline")
        self._is_for_one_jump = is_for_one_jump
        self._entry = TextBox("type a generation to go to")
        self._fault = ""
        self._jump = Jump(lab, leap, True, self._end_jump) if leap else None
        self._page = Static()
        self._bar = Static()
        self._graph = Graph(self._history)
        self._is_working = False

    @property
    def _history(self) -> History:
        return self.lab.experiment.focused.run.history

    def body(self) -> ComposeResult:
        yield from (self._entry, self._page, self._bar)

    def on_mount(self) -> None:
        self.set_interval(0.2, self._work)
        self._work()

    def _work(self) -> None:
        history = self._history
        if not self._graph.is_of(history):
            self._graph = Graph(history)
        graph = self._graph
        if not (
            self._is_working
            or self._jump
            or history.recipe.rule.fault
            or (graph.points[-1:] and graph.points[-1][0] >= history.end)
        ):
            self._is_working = True
            self.lab.in_background(
                lambda: graph.extend(history.end, 0.19), lambda _: setattr(self, "_is_working", False)
            )
        self.follow()

    def _notch_of(self, generation: int) -> int:
        first = self._history.start.first_generation
        span = self._history.end - self._history.start.first_generation
        return (2 * (generation - first) * (self.NOTCHES - 1) + span) // (2 * span) if span else 0

    def go(self, notch: int) -> None:
        first = self._history.start.first_generation
        span = self._history.end - self._history.start.first_generation
        self.lab.experiment.go(lambda _: first + span * min(max(notch, 0), self.NOTCHES - 1) // (self.NOTCHES - 1))

    def follow(self) -> None:
        history = self._history
        points = self._graph.points
        first = history.start.first_generation
        name = measure_of(history.recipe.rule)
        height = self.lab.app.size.height
        lines = [styled((f" The {name} is drawn here as it runs.", DIM))]
        if len(points) > 1:
            shares = [
                (generation - first) / max(history.end - first, points[-1][0] - first) for generation, _ in points
            ]
            values = np.interp(
                np.linspace(0, 1, 4 * self.NOTCHES), shares, [float(min(value, 1e300)) for _, value in points]
            )
            lines = plots.curves(
                [(values, PLAIN)],
                self.WIDTH - 2,
                min(16, max(3, height - 15)),
                (figure(first), name, figure(history.end)),
            )
        self._page.update(Text("\n").join(lines))
        edits = {self._notch_of(event.generation) for event in history.events}
        now = self._notch_of(history.generation)
        notches = [
            (
                "●" if at == now else "+" if at in edits else "━" if at < now else "─",
                KEY if at <= now or at in edits else RULE,
            )
            for at in range(self.NOTCHES)
        ]
        self._bar.update(styled((" " * plots.LABEL, DIM), *notches))
        is_partial = points and points[-1][0] < history.end and self.lab.experiment.paused
        if self._jump:
            bar = progress_bar(self._jump.share, 36, self.lab.app.console)
            self.hint(styled((f"Going to generation {figure(self._jump.target)}", DIM)) + "\n" + bar)
        elif self._fault or self._entry.text:
            self.hint(self._fault or f"Type {GENERATION.describe()}.", wrong=bool(self._fault))
        else:
            remark = "The graph is still being worked out." if is_partial else "A + marks an edit." if edits else ""
            self.hint(f"Generation {figure(history.generation)}. {remark}")

    @property
    def keymap(self) -> Keymap[Any]:
        if self._entry.text:
            return replace(TYPING, footer={"accept": "go", "cancel": "cancel"})
        return replace(TIMELINE, passes=(), footer={"back": "cancel"}, typing="") if self._jump else TIMELINE

    def types(self, key: str) -> bool:
        return self._entry.types(key) if self._entry.text else key.isdecimal() or (key == "-" and self._is_for_one_jump)

    def take_typing(self, key: str) -> None:
        self._fault = ""
        self._entry.take(key)

    def take_paste(self, text: str) -> bool:
        self._entry.insert(" ".join(text.split()))
        return True

    def accept_typing(self) -> None:
        try:
            number = GENERATION.parse(self._entry.text)
        except TcaError as error:
            self._fault = str(error)
            return
        self.cancel_typing()
        self.dismiss()
        self._jump = Jump(self.lab, number, False, self._end_jump)

    def cancel_typing(self) -> None:
        self._entry.set("")
        self._fault = ""

    def _end_jump(self, is_done: bool) -> None:
        self._jump = None
        if is_done and self._is_for_one_jump:
            self.lab.close(self)

    def dismiss(self) -> None:
        if self._jump:
            self._jump.is_cancelled = True

    def move(self, notches: int) -> None:
        history = self._history
        stride = max(1, (history.end - history.start.first_generation) // (self.NOTCHES - 1))
        self.lab.experiment.go(lambda _: min(history.end, history.generation + notches * stride))

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        if event.button and event.screen_y <= self._bar.region.y:
            self.lab.perform(lambda: self.go(event.screen_x - self._bar.region.x - plots.LABEL))

    on_mouse_move = on_mouse_down


TIMELINE = Keymap[TimelinePanel](
    "timeline",
    "The timeline",
    [
        Action("earlier", "left", "Move", lambda panel: panel.move(-1)),
        Action("later", "right", "Move", lambda panel: panel.move(1)),
        Action("start", "home", "To the start", lambda panel: panel.go(0)),
        Action("latest", "end", "To the latest", lambda panel: panel.go(panel.NOTCHES)),
        Action("drop-edits", "delete", "Drop later edits", lambda panel: panel.lab.experiment.drop_edits_ahead()),
    ],
    {
        "earlier later": "move",
        "step-back step": "step",
        "back": "close",
        "drop-edits": "drop later edits",
        "start": "start",
        "latest": "latest",
    },
    KEEPING_THE_WORLD,
    typing="a generation",
)


def go_to(lab: Context) -> Panel:
    return TimelinePanel(lab, is_for_one_jump=True)


def single_step(lab: Context) -> None:
    """A long one could take any time, so it is made as a jump, which can be cancelled."""
    power = Playback.of(lab.experiment.focused.recipe).step_power
    if power <= LONGEST_PLAIN_STEP:
        lab.experiment.step()
    else:
        lab.experiment.paused = True
        lab.open(partial(TimelinePanel, is_for_one_jump=True, leap=2**power))
