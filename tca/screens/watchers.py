"""What the lab checks every so often: the scores of its panes, and the files of the user's rules."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.timer import Timer

from tca.experiment.breeding import Reading
from tca.experiment.pane import Pane
from tca.screens.context import Context
from tca.sim.rule import Rule

SECONDS = 0.4


class Watchers:
    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._timer: Timer | None = None
        self._is_reading = self._shows_scores = False
        self._stamps: dict[Path, tuple[int, int]] = {}

    def _wants_scores(self) -> bool:
        experiment = self._lab.experiment
        return self._shows_scores or (experiment.breeder.settings["breeding"] and not experiment.paused)

    def _sources(self) -> dict[Path, Rule]:
        return {
            pane.recipe.rule.source: pane.recipe.rule for pane in self._lab.experiment.panes if pane.recipe.rule.source
        }

    def follow(self, shows_scores: bool) -> None:
        """Tick only while there is something to watch, so that a paused lab is idle."""
        self._shows_scores = shows_scores
        needed = self._wants_scores() or bool(self._sources())
        if needed and not self._timer:
            self._timer = self._lab.board.set_interval(SECONDS, self._tick)
        elif self._timer and not needed:
            self._timer.stop()
            self._timer = None

    def _tick(self) -> None:
        if self._wants_scores() and not self._is_reading:
            self._read_scores()
        for path, rule in self._sources().items():
            with suppress(OSError):  # An editor may be between removing the file and writing it.
                stamp = path.stat().st_mtime_ns, path.stat().st_size
                if stamp != self._stamps.get(path, rule.stamp):
                    self._stamps[path] = stamp
                    self._reload(path)

    def _read_scores(self) -> None:
        lab, experiment, panes = self._lab, self._lab.experiment, self._lab.experiment.panes
        breeds = experiment.breeder.settings["breeding"] and not (experiment.paused or experiment.zoomed)
        futures = lab.runner.read([(pane, partial(Reading.of, tests_stripes=breeds)) for pane in panes])

        def collect() -> list[Reading] | None:
            return None if any([future.exception() for future in futures]) else [future.result() for future in futures]  # noqa: C419

        def take(readings: list[Reading] | None) -> None:
            self._is_reading = False
            if readings and panes == experiment.panes and breeds:
                experiment.observe(readings)
            elif readings:
                experiment.breeder.readings = dict(enumerate(readings))

        self._is_reading = True
        lab.in_background(collect, take)

    def _reload(self, path: Path) -> None:
        from tca.user.python_rules import reloaded

        experiment = self._lab.experiment

        def swap(rules: list[Rule]) -> str:
            self._lab.app.clear_notifications()
            using: dict[int, Pane] = {
                i: pane for i, pane in enumerate(experiment.panes) if pane.recipe.rule.source == path
            }
            experiment.put("the reload", {i: pane.revised(reloaded(pane.recipe, rules)) for i, pane in using.items()})
            return f"Reloaded {path.name}"

        self._lab.in_background(lambda: self._lab.registry.load(path), swap)
