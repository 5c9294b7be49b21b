"""The dialogs that are open. Only the last is shown, and closing it returns to the one before."""

from textual.widget import Widget

from tca.screens.context import Context, Dialog
from tca.screens.dialogs.tabs import tabs_with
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
    def beside_board(self) -> Panel | None:
        """The last that is not a bar."""
        return next((panel for panel in reversed(self._open) if not panel.is_bar), None)

    @property
    def dialog(self) -> Dialog | None:
        return next(reversed(self._open.values()), None)

    def open(self, dialog: Dialog) -> None:
        """If it or another of its tabs is open already, that and all that it led to are closed first."""
        tabs = tabs_with(dialog)
        for panel, opened in list(self._open.items()):
            if opened in (dialog, *tabs.values()) or panel.is_transient:
                self.close(panel)
        panel = dialog(self._lab)
        panel.tabs = tabs
        if self.beside_board and not panel.is_bar:
            self.beside_board.display = False
        self._open[panel] = dialog
        self._parent.mount(panel)

    def close(self, panel: Panel) -> None:
        """With all that it led to."""
        while panel in self._open:
            closed, _ = self._open.popitem()
            closed.dismiss()
            closed.display = False
            closed.remove()
        if self.beside_board:
            self.beside_board.display = True
