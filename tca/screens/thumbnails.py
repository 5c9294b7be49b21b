"""Borrows the lab's panes to show things that may be chosen, and gives them back as they were."""

from collections.abc import Sequence
from dataclasses import replace

from tca.experiment.experiment import Experiment
from tca.experiment.pane import Pane
from tca.experiment.state import restore_state, state_of
from tca.sim.notations import LIFE, parse_rule
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe


def blank_pane(name: str) -> Pane:
    return Pane.start(replace(Recipe.of(parse_rule(LIFE), start="zero", edge="endless"), name=name or " "))


class Thumbnails:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._before: tuple[int, Settings] | None = None

    def show(self, panes: Sequence[Pane], count: int, focus: int) -> None:
        experiment = self._experiment
        self.take_back()
        self._before = experiment.undo_stack.depth, state_of(experiment)
        padded = [*panes, *[blank_pane("")] * (count - len(panes))]
        experiment.put("opening", dict(enumerate(padded)), intent="open", count=count, mode="free")
        experiment.focus = focus
        experiment.zoomed = experiment.change_all = experiment.paused = False
        experiment.breeder.settings["breeding"] = False

    def take_back(self) -> None:
        if self._before:
            depth, state = self._before
            self._experiment.undo_stack.retract(depth)
            restore_state(self._experiment, state)
        self._before = None
