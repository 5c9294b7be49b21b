"""Changes the scene at intervals, and starts the screensaver when the lab is left alone.

A *scene* is a random choice of a world for each pane, such as the screensaver shows. The *flash guard* holds back
frames that would make the screen flash.
"""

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

TICK_SECONDS = 0.25
"""The clocks are checked this often, but only while the profile asks for timed scenes or for the screensaver."""


class Timers:
    """Shows new scenes and starts the screensaver, either when their time comes or when a key asks."""

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._picker = ScenePicker(lab.profile["randomize"], lab.experiment.rng.spawn(1)[0], lab.resolver)
        self._is_picking = False
        self._last_input_at = monotonic()
        self._scene_began_at = monotonic()
        self._timer: Timer | None = None

    def note_input(self) -> None:
        """Record that the user has pressed a key or moved the mouse, which puts off the screensaver."""
        self._last_input_at = monotonic()

    def apply_profile(self) -> None:
        """Start or stop the timer and the flash guard, as the profile says."""
        profile = self._lab.profile
        board = self._lab.board
        has_timed_scenes = profile["randomize"]["timed"]
        if not (has_timed_scenes and profile["saver"]["flash_guard"]):
            board.scheduler.guard = None
        elif not board.scheduler.guard:
            board.scheduler.guard = FlashGuard()

        if self._timer:
            self._timer.stop()
            self._timer = None
        self._scene_began_at = monotonic()
        if has_timed_scenes or profile["lab"]["idle"]:
            self._timer = board.set_interval(TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        lab = self._lab
        now = monotonic()
        idle_limit_seconds = lab.profile["lab"]["idle"]  # 0 means never.
        if 0 < idle_limit_seconds < now - self._last_input_at:
            self.start_saver()
            return
        settings = lab.profile["randomize"]
        is_scene_due = settings["timed"] and now - self._scene_began_at > settings["interval"]
        if is_scene_due and not lab.experiment.paused and not lab.browser_state.is_open:
            self.new_scene(intent="open")  # The user has changed nothing, so there is nothing to autosave.

    def new_scene(self, parameters_only: bool | None = None, intent: Intent = "change") -> str | None:
        """Pick a scene in the background, and show it when it is ready. Return a message for the meantime.

        With `parameters_only`, every pane keeps its rule. If that is None, the profile decides.
        """
        if self._is_picking:
            return None
        self._is_picking = True
        lab = self._lab
        picker = self._picker
        if parameters_only is None:
            parameters_only = picker.settings["parameters_only"]
        if parameters_only:
            recipes = [pane.recipe for pane in lab.experiment.panes]
            pick = partial(picker.pick_variations, recipes, lab.board.screen_cells)
        else:
            pick = partial(picker.pick_scene, lab.board.screen_cells)
        lab.in_background(pick, then=partial(self._show_scene, intent), always=self._end_picking)
        return "Auditioning…"

    def _end_picking(self) -> None:
        self._is_picking = False
        self._scene_began_at = monotonic()

    def _show_scene(self, intent: Intent, scene: Scene) -> str:
        panes = {index: Pane.of(Simulation.of(world)) for index, world in enumerate(scene)}
        self._lab.experiment.replace_panes("new scene", panes, intent=intent, count=len(scene), mode="free")
        while self._picker.problems:
            self._lab.show_error(self._picker.problems.pop())
        return ""  # This clears the message.

    def start_saver(self) -> None:
        """Hand the terminal to the screensaver, which is another process. The panes pause until it ends."""
        lab = self._lab
        lab.runner.play([])
        with lab.app.suspend():
            old_handler = signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # So that Ctrl-Z is just a key to the saver.
            colours = lab.profile["lab"]["colors"]
            subprocess.run([sys.executable, "-P", "-m", "screensaver", "--colors", colours], check=False)
            signal.signal(signal.SIGTSTP, old_handler)
        self._last_input_at = monotonic()
        self._scene_began_at = monotonic()
        lab.update_screen()
