"""What the lab checks by itself: the scores of its panes, the verdicts on mutants, and the user's rule files."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.timer import Timer

from tca.experiment.breeder import Reading
from tca.experiment.pane import Pane
from tca.objects.soups.tally import Verdict, verdict_of
from tca.screens.context import Context
from tca.sim.discrete.rule import CellRule
from tca.sim.rule import Rule

SECONDS = 0.4


class Watchers:
    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._timer: Timer | None = None
        self._is_reading = self._is_judging = self._shows_scores = False
        self._stamps: dict[Path, tuple[int, int]] = {}

    def _wants_scores(self) -> bool:
        experiment = self._lab.experiment
        return self._shows_scores or (experiment.breeder.settings["breeding"] and not experiment.paused)

    def _sources(self) -> dict[Path, Rule]:
        return {
            pane.recipe.rule.provenance.path: pane.recipe.rule
            for pane in self._lab.experiment.panes
            if pane.recipe.rule.provenance.path
        }

    def follow(self, shows_scores: bool) -> None:
        """Tick only while there is something to watch, so that a paused lab is idle."""
        self._shows_scores = shows_scores
        self._judge_family()
        needed = self._wants_scores() or bool(self._sources())
        if needed and not self._timer:
            self._timer = self._lab.board.set_interval(SECONDS, self._tick)
        elif self._timer and not needed:
            self._timer.stop()
            self._timer = None

    def _judge_family(self) -> None:
        """One rule at a time. Each verdict brings the lab here again."""
        experiment, board = self._lab.experiment, self._lab.board
        rules = [pane.recipe.rule for pane in experiment.panes if experiment.mode == "family"]
        board.verdicts = {rule: verdict for rule, verdict in board.verdicts.items() if rule in rules}
        waiting = [
            rule for rule in rules if isinstance(rule, CellRule) and rule.has_objects and rule not in board.verdicts
        ]
        if waiting and not self._is_judging:

            def take(verdict: Verdict) -> None:
                board.verdicts[waiting[0]] = verdict.behaviour
                self._is_judging = False

            self._is_judging = True
            self._lab.in_background(partial(verdict_of, waiting[0]), take)

    def _tick(self) -> None:
        if self._wants_scores() and not self._is_reading:
            self._read_scores()
        for path, rule in self._sources().items():
            with suppress(OSError):  # An editor may be between removing the file and writing it.
                stamp = path.stat().st_mtime_ns, path.stat().st_size
                if stamp != self._stamps.get(path, rule.provenance.file_stamp):
                    self._stamps[path] = stamp
                    self._reload(path)

    def _read_scores(self) -> None:
        lab = self._lab
        experiment = self._lab.experiment
        panes = self._lab.experiment.panes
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
        from tca.files.python_rules import with_reloaded_rule

        experiment = self._lab.experiment

        def swap(rules: list[Rule]) -> str:
            self._lab.app.clear_notifications()
            using: dict[int, Pane] = {
                i: pane for i, pane in enumerate(experiment.panes) if pane.recipe.rule.provenance.path == path
            }
            experiment.put("the reload", {i: pane.revised(with_reloaded_rule(pane.recipe, rules)) for i, pane in using.items()})
            return f"Reloaded {path.name}"

        def load() -> list[Rule]:
            resolver = self._lab.resolver
            return resolver.load(path) if path.suffix.casefold() == ".py" else [resolver.recipe(str(path)).rule]

        self._lab.in_background(load, swap)
