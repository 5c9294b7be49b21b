"""Borrows the lab's panes to show things that may be chosen, and gives them back as they were."""

from collections.abc import Sequence
from dataclasses import replace

from tca.experiment.experiment import Experiment
from tca.experiment.pane import Pane
from tca.screens.restore_point import RestorePoint
from tca.sim.notations import LIFE, parse_rule
from tca.sim.recipe import Recipe


def blank_pane(name: str) -> Pane:
    """Make a pane with no cells and this title, to stand in for something that cannot be shown."""
    empty_plane = Recipe.of(parse_rule(LIFE), start="zero", edge="endless")
    return Pane.start(replace(empty_plane, name=name or " "))  # With no name at all, its title would be the rule's.


class BorrowedPanes:
    """Shows other panes on the board for a while, in place of the user's own. The browser and the tour use it."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._before: RestorePoint | None = None

    def show(self, panes: Sequence[Pane], count: int, focus: int) -> None:
        """Run these panes on a board of `count`, with blanks after them, in place of any that were shown before."""
        experiment = self._experiment
        self.take_back()
        self._before = RestorePoint(experiment)
        blanks = [blank_pane("")] * (count - len(panes))
        experiment.replace_panes("opening", dict(enumerate([*panes, *blanks])), intent="open", count=count, mode="free")
        experiment.focus = focus
        experiment.zoomed = False
        experiment.change_all = False
        experiment.paused = False
        experiment.breeder.settings["breeding"] = False

    def take_back(self) -> None:
        """Put the user's own panes back."""
        if self._before:
            self._before.restore()
        self._before = None
