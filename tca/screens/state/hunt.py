"""A hunt that one thread runs while another watches."""

from tca.files import finds
from tca.objects.soups.hunt import RULES, Trial, trials
from tca.objects.soups.run import Soups
from tca.objects.workers import workers_for
from tca.sim.discrete.rule import CellRule


class Hunt:
    def __init__(self, start: CellRule, soups: Soups) -> None:
        self.start = start
        self._soups = soups
        self.is_running = True
        self.trials: list[Trial] = []
        """Their finds are in the gallery already."""

    @property
    def share(self) -> float:
        return len(self.trials) / RULES

    def run(self) -> None:
        try:
            with workers_for() as workers:
                for trial in trials(self.start, self._soups, RULES, workers):
                    if not self.is_running:
                        return
                    finds.keep(trial)
                    self.trials.append(trial)
        finally:
            self.stop()

    def stop(self) -> None:
        self.is_running = False
