"""A pane: a run, and the look in which it is shown."""

from dataclasses import dataclass, replace
from typing import Self

from tca.experiment.edits import Edit, Retune
from tca.experiment.history import History
from tca.experiment.playback import Playback, StepTimer
from tca.experiment.run import Change, Run
from tca.experiment.simulation import Simulation
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe


def _timer_for(history: History, recipe: Recipe) -> StepTimer:
    """Only an untouched start is hurried through."""
    is_untouched = not (history.start.origin or history.events or history.generation or history.checkpoints)
    return StepTimer(Playback.of(recipe).head_start if is_untouched else 0)


@dataclass(frozen=True)
class Pane:
    run: Run
    look: Settings

    @classmethod
    def start(cls, recipe: Recipe) -> Self:
        return cls.following(History.of(recipe))

    @classmethod
    def following(cls, history: History) -> Self:
        return cls(Run(history, _timer_for(history, history.recipe)), history.recipe.look)

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        return cls(Run(simulation.history, StepTimer(), simulation), simulation.world.recipe.look)

    @property
    def recipe(self) -> Recipe:
        """It can change as the pane runs: a reset moves the seed on, and the history may hold a change of rule."""
        return replace(self.run.history.recipe, look=self.look)

    def changed(self, change: Change, timer: StepTimer | None = None) -> Self:
        return replace(self, run=self.run.then(change, timer))

    def edited(self, edit: Edit) -> Self:
        return self.changed(lambda history: history.then(edit))

    def revised(self, recipe: Recipe) -> Self:
        """This pane under another recipe, with its cells kept if they can be."""
        if not recipe.starts_like(self.recipe):
            return self.restarted(recipe)
        pane = replace(self, look=recipe.look)
        return pane if recipe.runs_like(self.recipe) else pane.edited(Retune.to(recipe))

    def restarted(self, recipe: Recipe) -> Self:
        """At the start of `recipe`. What was done to the cells by hand is kept, unless another start was chosen."""
        if not recipe.shares_start_with(self.recipe):
            return self.start(recipe)
        timer = _timer_for(self.run.history.restarted(recipe), recipe)
        return replace(self, look=recipe.look).changed(lambda history: history.restarted(recipe), timer)
