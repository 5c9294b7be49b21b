"""What the lab does by itself: timed scenes, and the screensaver when it is left alone."""

import signal
import subprocess
import sys
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from textual.timer import Timer

from tca.experiment.experiment import Intent
from tca.experiment.pane import Pane
from tca.render.flash import FlashGuard
from tca.scenes.director import Director, Scene
from tca.sim.world import Size

if TYPE_CHECKING:
    from tca.screens.lab import Lab


class Autopilot:
    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self._director = Director(lab.profile["randomize"], lab.experiment.rng.spawn(1)[0])
        self._is_casting = False
        self._touched_at = self._changed_at = monotonic()
        self._timer: Timer | None = None

    def touched(self) -> None:
        self._touched_at = monotonic()

    def follow(self) -> None:
        """Bring the timer and the flash guard into line with the profile."""
        lab, projector = self._lab, self._lab.board.projector
        timed = lab.profile["randomize"]["timed"]
        projector.guard = (projector.guard or FlashGuard()) if timed and lab.profile["saver"]["flash_guard"] else None
        if self._timer:
            self._timer.stop()
        self._changed_at = monotonic()
        self._timer = lab.set_interval(0.25, self._tick) if timed or lab.profile["lab"]["idle"] else None

    def _tick(self) -> None:
        lab, now = self._lab, monotonic()
        settings = lab.profile["randomize"]
        if 0 < lab.profile["lab"]["idle"] < now - self._touched_at:
            self.start_saver()
        elif settings["timed"] and not lab.experiment.paused and now - self._changed_at > settings["interval"]:
            self.new_scene(intent="open")

    def new_scene(self, parameters_only: bool | None = None, intent: Intent = "change") -> str | None:
        lab, director = self._lab, self._director
        if self._is_casting:
            return None
        self._is_casting = True
        screen, recipes = Size(lab.app.size.width, 2 * lab.app.size.height), [p.recipe for p in lab.experiment.panes]
        keep_rules = director.settings["parameters_only"] if parameters_only is None else parameters_only
        lab.in_background(
            lambda: director.variations(recipes, screen) if keep_rules else director.scene(screen),
            partial(self._stage, intent),
            always=self._end_casting,
        )
        return "Auditioning…"

    def _end_casting(self) -> None:
        self._is_casting, self._changed_at = False, monotonic()

    def _stage(self, intent: Intent, scene: Scene) -> str:
        self._lab.experiment.put(
            "new scene", dict(enumerate(map(Pane.of, scene))), intent=intent, count=len(scene), is_linked=False
        )
        while self._director.complaints:
            self._lab.complain(self._director.complaints.pop())
        return ""

    def start_saver(self) -> None:
        """The panes wait, and are as they were when it ends."""
        lab = self._lab
        lab.board.runner.play([])
        with lab.app.suspend():
            ignored = signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # So that Ctrl-Z is just a key to it.
            colors = lab.profile["lab"]["colors"]
            subprocess.run([sys.executable, "-P", "-m", "screensaver", "--colors", colors], check=False)
            signal.signal(signal.SIGTSTP, ignored)
        self._touched_at = self._changed_at = monotonic()
        lab.follow()
