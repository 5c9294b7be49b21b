"""What the lab does by itself: timed scenes, and the screensaver when it is left alone."""

import signal
import subprocess
import sys
from functools import partial
from time import monotonic

from textual.timer import Timer

from tca.experiment.experiment import Intent
from tca.experiment.pane import Pane
from tca.experiment.simulation import Simulation
from tca.scenes.picker import Scene, ScenePicker
from tca.screens.context import Context
from tca.terminal.flash import FlashGuard


class Timers:
    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._picker = ScenePicker(lab.profile["randomize"], lab.experiment.rng.spawn(1)[0], lab.resolver)
        self._is_picking = False
        self._touched_at = self._changed_at = monotonic()
        self._timer: Timer | None = None

    def touched(self) -> None:
        self._touched_at = monotonic()

    def follow(self) -> None:
        """Bring the timer and the flash guard into line with the profile."""
        lab = self._lab
        scheduler = self._lab.board.scheduler
        timed = lab.profile["randomize"]["timed"]
        scheduler.guard = (scheduler.guard or FlashGuard()) if timed and lab.profile["saver"]["flash_guard"] else None
        if self._timer:
            self._timer.stop()
        self._changed_at = monotonic()
        self._timer = lab.board.set_interval(0.25, self._tick) if timed or lab.profile["lab"]["idle"] else None

    def _tick(self) -> None:
        lab = self._lab
        now = monotonic()
        settings = lab.profile["randomize"]
        if 0 < lab.profile["lab"]["idle"] < now - self._touched_at:
            self.start_saver()
        elif (
            settings["timed"]
            and now - self._changed_at > settings["interval"]
            and not (lab.experiment.paused or lab.browser_state.is_open)
        ):
            self.new_scene(intent="open")

    def new_scene(self, parameters_only: bool | None = None, intent: Intent = "change") -> str | None:
        lab = self._lab
        picker = self._picker
        if self._is_picking:
            return None
        self._is_picking = True
        screen = lab.board.screen_cells
        recipes = [p.recipe for p in lab.experiment.panes]
        keep_rules = picker.settings["parameters_only"] if parameters_only is None else parameters_only
        lab.in_background(
            lambda: picker.variations(recipes, screen) if keep_rules else picker.scene(screen),
            partial(self._show, intent),
            always=self._end_picking,
        )
        return "Auditioning…"

    def _end_picking(self) -> None:
        self._is_picking, self._changed_at = False, monotonic()

    def _show(self, intent: Intent, scene: Scene) -> str:
        panes = {index: Pane.of(Simulation.of(world)) for index, world in enumerate(scene)}
        self._lab.experiment.put("new scene", panes, intent=intent, count=len(scene), mode="free")
        while self._picker.problems:
            self._lab.show_error(self._picker.problems.pop())
        return ""

    def start_saver(self) -> None:
        """The panes pause until it ends."""
        lab = self._lab
        lab.runner.play([])
        with lab.app.suspend():
            ignored = signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # So that Ctrl-Z is just a key to it.
            colors = lab.profile["lab"]["colors"]
            subprocess.run([sys.executable, "-P", "-m", "screensaver", "--colors", colors], check=False)
            signal.signal(signal.SIGTSTP, ignored)
        self._touched_at = self._changed_at = monotonic()
        lab.follow()
