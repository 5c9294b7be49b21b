"""Tells the user what has gone wrong on the simulation threads.

A change to a pane is tried only when a thread next needs its world, so its failure cannot be raised to the action that
asked for it. The thread leaves it on the pane's run instead: a *refusal* if the change could not be made and the world
goes on without it, or a *fault* if the world has stopped.
"""

from functools import partial

from tca.experiment.simulation import Refusal
from tca.screens.context import Context
from tca.screens.dialogs.edit.cut_question import ask_to_cut
from tca.screens.panels.panel import Panel
from tca.settings.log import explain_error
from tca.sim.discrete.placement import DoesNotFitError

NOTIFICATION_SECONDS = 8
"""An error or a warning stays on the screen for this long."""


class FaultReporter:
    """Reports each refusal and each fault once. The methods take the panel in front, which may report it instead."""

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._last_reported: object = ""

    def report_focused_pane(self, panel: Panel | None) -> None:
        """Show the focused pane's fault or its caveat in full, since the status bar has room only for the start.

        A caveat is a warning that tca runs the cells otherwise than their file asks.
        """
        lab = self._lab
        pane = lab.experiment.focused
        if panel and panel.shows_faults:
            self._last_reported = pane.run.fault
            return
        fault = pane.recipe.rule.fault or pane.run.fault
        caveat = pane.recipe.caveat
        if fault:
            if fault != self._last_reported:
                lab.show_error(fault if isinstance(fault, str) else explain_error(fault))
        elif caveat and caveat != self._last_reported:
            lab.app.notify(f"{caveat}.", timeout=NOTIFICATION_SECONDS, markup=False)
        self._last_reported = fault or caveat

    def report_refusals(self, panel: Panel | None) -> None:
        """Take back any new change that a pane has refused, and say why. A reason that panes share is given once."""
        experiment = self._lab.experiment
        panes = experiment.panes
        refusals_by_message: dict[str, tuple[int, Refusal]] = {}
        for index, pane in enumerate(panes):
            if refusal := pane.run.refusal:
                refusals_by_message[str(refusal.error)] = (index, refusal)
                pane.run.refusal = None

        for index, refusal in refusals_by_message.values():
            # A change to several panes is one step of undo, so one refusal takes it back from them all. If the panes
            # are no longer those that this began with, an earlier turn of the loop has done that.
            if refusal.is_new and experiment.panes == panes:
                experiment.undo_stack.take_back(panes[index].run)
            last_index = len(experiment.panes) - 1  # Taking it back may have left fewer panes.
            self._explain_refusal(refusal, min(index, last_index), panel)

    def _explain_refusal(self, refusal: Refusal, pane_index: int, panel: Panel | None) -> None:
        """Show the error, or if the pattern is only too large for a new grid, ask whether to cut it."""
        lab = self._lab
        experiment = lab.experiment
        error = refusal.error
        ask = None
        if isinstance(error, DoesNotFitError) and not refusal.wanted.runs_like(experiment.panes[pane_index].recipe):
            cut_to_fit = partial(experiment.cut, pane_index, refusal.wanted)
            ask = partial(ask_to_cut, lab, error, cut_to_fit)
        if panel and panel.take_refusal(error, ask):
            return
        if ask:
            ask()
        else:
            lab.show_error(str(error))
