"""Lets a dialog change the experiment for a preview, and then put it back as it was."""

from tca.experiment.experiment import Experiment
from tca.experiment.state import restore_state, state_of


class RestorePoint:
    """An experiment as it was when this was made: its place in the undo stack, and state such as the focus."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._undo_depth = experiment.undo_stack.depth
        self._state = state_of(experiment)

    def restore(self) -> None:
        """Take back every change that has been made since."""
        self._experiment.undo_stack.retract(self._undo_depth)
        restore_state(self._experiment, self._state)
