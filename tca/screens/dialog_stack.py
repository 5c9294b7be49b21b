"""The dialogs that are open. Only the last is shown, and closing it returns to the one before.

A *dialog* is a function or a class that takes the lab, and a *panel* is the widget that calling it makes.
"""

from textual.widget import Widget

from tca.screens.context import Context, Dialog
from tca.screens.dialogs.tabs import tab_group_of
from tca.screens.panels.panel import Panel


class DialogStack:
    """Mounts and removes the panels of dialogs, and hides each one while another is in front of it.

    A panel that is a bar along an edge of the screen hides nothing, and is not hidden.
    """

    def __init__(self, lab: Context, parent: Widget) -> None:
        self._lab = lab
        self._parent = parent
        self._dialog_of_panel: dict[Panel, Dialog] = {}
        """The stack itself: each open panel and the dialog that made it, in the order in which they were opened."""

    @property
    def panels(self) -> list[Panel]:
        """The open panels, from the back to the front."""
        return list(self._dialog_of_panel)

    @property
    def top(self) -> Panel | None:
        """The panel in front, which gets the keys."""
        return next(reversed(self._dialog_of_panel), None)

    @property
    def dialog(self) -> Dialog | None:
        """The dialog that made the panel in front."""
        return next(reversed(self._dialog_of_panel.values()), None)

    @property
    def beside_board(self) -> Panel | None:
        """The panel that is shown beside the board, which is the last that is not a bar."""
        for panel in reversed(self._dialog_of_panel):
            if not panel.is_bar:
                return panel
        return None

    def open(self, dialog: Dialog) -> None:
        """Open a dialog in front. First close it or any other of its tabs that is open, and any transient panel."""
        tabs = tab_group_of(dialog)
        for old_panel, old_dialog in list(self._dialog_of_panel.items()):
            if old_dialog == dialog or old_dialog in tabs.values() or old_panel.is_transient:
                self.close(old_panel)
        panel = dialog(self._lab)
        panel.tabs = tabs
        if self.beside_board and not panel.is_bar:
            self.beside_board.display = False
        self._dialog_of_panel[panel] = dialog
        self._parent.mount(panel)

    def close(self, panel: Panel) -> None:
        """Close a panel, and all that were opened after it."""
        while panel in self._dialog_of_panel:
            front, _ = self._dialog_of_panel.popitem()
            front.dismiss()
            front.display = False  # Textual removes it only a moment later.
            front.remove()
        if self.beside_board:
            self.beside_board.display = True
