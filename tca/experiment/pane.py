"""A pane: a run, and the look in which it is shown."""

from dataclasses import dataclass, replace
from typing import Self

from tca.experiment.edits import Edit, Retune
from tca.experiment.history import History
from tca.experiment.playback import Playback, StepTimer
from tca.experiment.run import HistoryChange, Run
from tca.experiment.simulation import Simulation
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe


def _timer_for(history: History, recipe: Recipe) -> StepTimer:
    """Make a timer that hurries through the recipe's head start, but only if the history is an untouched start."""
    is_untouched = not (history.start.origin or history.events or history.generation or history.checkpoints)
    return StepTimer(Playback.of(recipe).head_start if is_untouched else 0)


@dataclass(frozen=True)
class Pane:
    """One of the lab's worlds, with its look. A pane is immutable: each change gives a new one, and none blocks."""

    run: Run
    look: Settings
    """The look is apart from the run, so that it can change without a copy of the world."""

    @classmethod
    def start(cls, recipe: Recipe) -> Self:
        """Make a pane at the start of a recipe."""
        return cls.following(History.of(recipe))

    @classmethod
    def following(cls, history: History) -> Self:
        """Make a pane that stands where a history does. Its world is made when a thread first needs it."""
        return cls(Run(history, _timer_for(history, history.recipe)), history.recipe.look)

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        """Make a pane that takes over a simulation, which nothing else may then use."""
        return cls(Run(simulation.history, StepTimer(), simulation), simulation.world.recipe.look)

    @property
    def recipe(self) -> Recipe:
        """The recipe that the pane is running under now.

        It can change as the pane runs: a timed reset moves the seed on, and the history may hold a change of rule.
        """
        return replace(self.run.history.recipe, look=self.look)

    def changed(self, change: HistoryChange, timer: StepTimer | None = None) -> Self:
        """Return a pane whose history has been through `change`. It shares this one's timer, unless given another."""
        return replace(self, run=self.run.changed_by(change, timer))

    def edited(self, edit: Edit) -> Self:
        """Return a pane in which this edit has just been made."""
        return self.changed(lambda history: history.with_edit(edit))

    def revised(self, recipe: Recipe) -> Self:
        """Return this pane under another recipe. It carries on from the same cells if it can, or else restarts."""
        if not recipe.starts_like(self.recipe):
            return self.restarted(recipe)
        pane = replace(self, look=recipe.look)
        return pane if recipe.runs_like(self.recipe) else pane.edited(Retune.to(recipe))

    def restarted(self, recipe: Recipe) -> Self:
        """Return a pane at the start of `recipe`. The edits to the cells stay, unless another start was chosen."""
        if not recipe.shares_start_with(self.recipe):
            return self.start(recipe)
        timer = _timer_for(self.run.history.restarted(recipe), recipe)
        return replace(self, look=recipe.look).changed(lambda history: history.restarted(recipe), timer)
