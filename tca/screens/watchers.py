"""What the lab keeps an eye on: the scores of its panes, and the files of the user's rules."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.timer import Timer

from tca.experiment.breeding import Reading
from tca.experiment.pane import Pane
from tca.sim.rule import Rule

if TYPE_CHECKING:
    from tca.screens.lab import Lab

SECONDS = 0.4


class Watchers:
    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self._timer: Timer | None = None
        self._is_reading = False
        self._stamps: dict[Path, tuple[int, int]] = {}

    def _wants_scores(self) -> bool:
        experiment, panel = self._lab.experiment, self._lab.panel
        return bool(panel and panel.shows_scores) or (experiment.breeder.settings["breeding"] and not experiment.paused)

    def _sources(self) -> dict[Path, Rule]:
        return {
            pane.recipe.rule.source: pane.recipe.rule for pane in self._lab.experiment.panes if pane.recipe.rule.source
        }

    def follow(self) -> None:
        """Tick only while there is something to watch, so that a paused lab is idle."""
        needed = self._wants_scores() or bool(self._sources())
        if needed and not self._timer:
            self._timer = self._lab.set_interval(SECONDS, self._tick)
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
        futures = lab.board.runner.read([(pane, partial(Reading.of, tests_stripes=breeds)) for pane in panes])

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
        from tca.user_rules import load_rules, reloaded

        experiment = self._lab.experiment

        def swap(rules: list[Rule]) -> str:
            self._lab.app.clear_notifications()
            using: dict[int, Pane] = {
                i: pane for i, pane in enumerate(experiment.panes) if pane.recipe.rule.source == path
            }
            experiment.put("the reload", {i: pane.revised(reloaded(pane.recipe, rules)) for i, pane in using.items()})
            return f"Reloaded {path.name}"

        self._lab.in_background(lambda: list[Rule](load_rules(path)), swap)
