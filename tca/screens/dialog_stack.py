"""The dialogs that are open. Only the last is shown, and closing it returns to the one before."""

from textual.widget import Widget

from tca.screens.context import Context, Dialog
from tca.screens.panels.panel import Panel


class DialogStack:
    def __init__(self, lab: Context, parent: Widget) -> None:
        self._lab = lab
        self._parent = parent
        self._open: dict[Panel, Dialog] = {}

    @property
    def panels(self) -> list[Panel]:
        return list(self._open)

    @property
    def top(self) -> Panel | None:
        return next(reversed(self._open), None)

    @property
    def dialog(self) -> Dialog | None:
        return next(reversed(self._open.values()), None)

    def open(self, dialog: Dialog) -> None:
        """If it is open already, it and all that it led to are closed first."""
        for panel, opened in list(self._open.items()):
            if opened is dialog or panel.is_transient:
                self.close(panel)
        panel = dialog(self._lab)
        if self.top:
            self.top.display = False
        self._open[panel] = dialog
        self._parent.mount(panel)

    def close(self, panel: Panel) -> None:
        """With all that it led to."""
        while panel in self._open:
            closed, _ = self._open.popitem()
            closed.dismiss()
            closed.display = False
            closed.remove()
        if self.top:
            self.top.display = True
