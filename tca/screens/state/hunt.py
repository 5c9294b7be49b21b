"""A hunt for spaceships, which carries on while its dialog is closed."""

from tca.files import finds
from tca.objects.soups.hunt import USUAL_RULE_COUNT, RuleTrial, run_trials
from tca.objects.soups.run import Soups
from tca.objects.workers import workers_for
from tca.sim.discrete.rule import CellRule


class Hunt:
    """A search of the rules near `start`. A background thread calls `run`, while the interface reads the progress."""

    def __init__(self, start: CellRule, soups: Soups) -> None:
        self.start = start
        self._soups = soups
        self.is_running = True
        self.trials: list[RuleTrial] = []
        """The result for each rule that has been tried. The objects that each found are saved already."""

    @property
    def share_done(self) -> float:
        """The share of the rules that have been tried, from 0 to 1."""
        return len(self.trials) / USUAL_RULE_COUNT

    def run(self) -> None:
        """Try one rule after another, and save the finds, until all are done or `stop` is called."""
        try:
            with workers_for() as workers:
                for trial in run_trials(self.start, self._soups, USUAL_RULE_COUNT, workers):
                    if not self.is_running:
                        return
                    finds.save_finds(trial)
                    self.trials.append(trial)
        finally:
            self.stop()

    def stop(self) -> None:
        self.is_running = False
