"""What the lab checks by itself: the scores of its panes, the verdicts on mutants, and the user's rule files.

A *family* is a set of panes in which the first rule is the master, and the rest are its random *mutants*. A *verdict*
says how a rule's random soups behave, such as "chaotic". The *scores* are what breeding chooses among the panes by.
"""

from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.timer import Timer

from tca.evolution.breeder import Reading
from tca.experiment.simulation import Simulation
from tca.objects.soups.tally import Verdict, verdict_of
from tca.screens.context import Context
from tca.sim.discrete.rule import CellRule
from tca.sim.rule import Rule

TICK_SECONDS = 0.4
"""The scores and the rule files are checked this often."""


class Watchers:
    """Scores the panes for breeding, judges the rules of a family, and reloads a rule when its file is saved."""

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._timer: Timer | None = None
        self._dialog_shows_scores = False
        self._is_scoring = False
        self._is_judging = False
        self._seen_stamps: dict[Path, tuple[int, int]] = {}
        """The time and the size of each rule file when it was last reloaded, so that a bad one is tried only once."""

    def update(self, dialog_shows_scores: bool) -> None:
        """Catch up with a change. The timer runs only while there is something to watch, so a paused lab is idle."""
        self._dialog_shows_scores = dialog_shows_scores
        self._judge_next_mutant()
        needs_timer = self._needs_scores() or bool(self._rules_by_file())
        if needs_timer and not self._timer:
            self._timer = self._lab.board.set_interval(TICK_SECONDS, self._tick)
        elif self._timer and not needs_timer:
            self._timer.stop()
            self._timer = None

    def _tick(self) -> None:
        if self._needs_scores() and not self._is_scoring:
            self._score_panes()
        self._reload_changed_files()

    def _judge_next_mutant(self) -> None:
        """Start judging a mutant that has no verdict. Each verdict leads to `update`, and so to the next."""
        experiment = self._lab.experiment
        board = self._lab.board
        rules = [pane.recipe.rule for pane in experiment.panes] if experiment.mode == "family" else []
        board.verdicts = {rule: verdict for rule, verdict in board.verdicts.items() if rule in rules}
        unjudged = [
            rule for rule in rules if isinstance(rule, CellRule) and rule.has_objects and rule not in board.verdicts
        ]
        if self._is_judging or not unjudged:
            return
        next_rule = unjudged[0]

        def record(verdict: Verdict) -> None:
            board.verdicts[next_rule] = verdict.behaviour
            self._is_judging = False

        self._is_judging = True
        self._lab.in_background(partial(verdict_of, next_rule), then=record)

    def _needs_scores(self) -> bool:
        experiment = self._lab.experiment
        return self._dialog_shows_scores or (experiment.breeder.settings["breeding"] and not experiment.paused)

    def _score_panes(self) -> None:
        """Measure every pane in the background. If breeding is on, the breeder then acts on the readings."""
        lab = self._lab
        experiment = lab.experiment
        panes = experiment.panes
        is_breeding = experiment.breeder.settings["breeding"] and not (experiment.paused or experiment.zoomed)

        def take_reading(simulation: Simulation) -> Reading:
            return Reading.of(simulation.world, tests_stripes=is_breeding)

        futures = lab.runner.read([(pane, take_reading) for pane in panes])

        def wait_for_readings() -> list[Reading] | None:
            errors = [future.exception() for future in futures]  # This waits for them all, even after a failure.
            return None if any(errors) else [future.result() for future in futures]

        def use_readings(readings: list[Reading] | None) -> None:
            self._is_scoring = False
            if not readings:
                return
            if is_breeding and panes == experiment.panes:
                experiment.observe(readings)
            else:
                experiment.breeder.readings = dict(enumerate(readings))

        self._is_scoring = True
        lab.in_background(wait_for_readings, then=use_readings)

    def _rules_by_file(self) -> dict[Path, Rule]:
        """Return the panes' rules that were loaded from the user's files, by the paths of those files."""
        rules = [pane.recipe.rule for pane in self._lab.experiment.panes]
        return {rule.provenance.path: rule for rule in rules if rule.provenance.path}

    def _reload_changed_files(self) -> None:
        for path, rule in self._rules_by_file().items():
            with suppress(OSError):  # An editor may be between removing the file and writing it.
                status = path.stat()
                stamp = (status.st_mtime_ns, status.st_size)
                if stamp != self._seen_stamps.get(path, rule.provenance.file_stamp):
                    self._seen_stamps[path] = stamp
                    self._reload(path)

    def _reload(self, path: Path) -> None:
        from tca.files.python_rules import with_reloaded_rule

        lab = self._lab

        def load_rules() -> list[Rule]:
            if path.suffix.casefold() == ".py":
                return lab.resolver.load(path)
            return [lab.resolver.recipe(str(path)).rule]

        def replace_rules(rules: list[Rule]) -> str:
            lab.app.clear_notifications()  # Any error in the previous version no longer applies.
            changed_panes = {
                index: pane.revised(with_reloaded_rule(pane.recipe, rules))
                for index, pane in enumerate(lab.experiment.panes)
                if pane.recipe.rule.provenance.path == path
            }
            lab.experiment.replace_panes("the reload", changed_panes)
            return f"Reloaded {path.name}"

        lab.in_background(load_rules, then=replace_rules)
