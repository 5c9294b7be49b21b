"""The About page: what a pane's pattern is, what its rule and colours mean, and its file's comments."""

from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any

from rich.console import Group
from rich.style import Style
from rich.table import Table
from rich.text import Text

from tca.errors import TcaError
from tca.objects.identify.descriptions import describe_identity
from tca.objects.identify.run import identify
from tca.screens.context import Context
from tca.screens.dialogs.help.explanation import explain_pane
from tca.screens.keymap import ACTIONS_THAT_LEAVE_WORLD, Keymap
from tca.screens.panels.page import PAGE, Page
from tca.screens.status import description_of
from tca.screens.theme import DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.text import styled
from tca.sim.discrete.saved import SavedPattern
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

# A file can hold text of any length, and laying out much more than this would be slow.
MAX_COMMENT_LINES = 2000
MAX_LINE_CHARACTERS = 2000

MAX_IDENTIFY_SECONDS = 120
REDRAW_SECONDS = 0.25
"""How often the page shows how far the identification has got."""

NARROW_COLUMNS = 48
"""The width of the page when there are no comments to show, which leaves the panes in sight."""
MARGIN_COLUMNS = 4
"""The part of the page's width that is left for its padding and its scroll bar."""


class AboutPage(Page):
    """The page that describes the focused pane, and identifies its pattern in the background."""

    def __init__(self, lab: Context, selection: Recipe | None = None) -> None:
        """Describe the `selection` of cells if one is given, and otherwise the focused pane."""
        self._pane = lab.experiment.focused
        self._selection = selection
        self._recipe = selection or self._pane.recipe
        super().__init__(lab, self._recipe.title, [])
        self._comments = self._recipe.comments[:MAX_COMMENT_LINES]
        if not self._comments:
            self.WIDTH = NARROW_COLUMNS
            self.styles.width = NARROW_COLUMNS
        self._identity: dict[str, str | list[str]] = {}
        """What the pattern was found to be, as a line or several for each label."""
        self._is_identifying = self._recipe.rule.makes(Discrete) and not self._recipe.rule.fault
        self._generation_reached: int | None = None

    @property
    def keymap(self) -> Keymap[Any]:
        return replace(PAGE, passes=() if self._selection else ACTIONS_THAT_LEAVE_WORLD)

    def on_mount(self) -> None:
        self._draw()
        if self._is_identifying:
            timer = self.set_interval(REDRAW_SECONDS, self._draw)
            self.lab.in_background(self._identify, lambda _: self._draw(), always=timer.stop)

    def dismiss(self) -> None:
        self._is_identifying = False

    def _identify(self) -> None:
        """Find out what the pattern is. This runs on another thread, and stops early if the page is closed."""
        try:
            world = self._selection.create() if self._selection else self.lab.runner.snapshot(self._pane).world
            first_generation = world.generation
            identity = identify(world, MAX_IDENTIFY_SECONDS, self._note_progress)
            self._identity = describe_identity(identity, self._recipe.rule, first_generation)
        except CancelledError:
            pass
        except TcaError as error:
            self._identity = {"kind": f"unknown: {error}"}
        finally:
            self._is_identifying = False

    def _note_progress(self, generation: int, share: float) -> None:
        self._generation_reached = generation
        if not self._is_identifying:
            raise CancelledError

    def _draw(self) -> None:
        recipe = self._recipe
        lines = []
        if recipe.rule.fault:
            lines.append(styled((recipe.rule.fault, WRONG)))
        if not self._selection:
            frame = self.lab.board.focused.frame
            lines += explain_pane(recipe, frame.span if frame else None, self.WIDTH - MARGIN_COLUMNS)
        lines.append(Text())
        lines += [styled((comment[:MAX_LINE_CHARACTERS].expandtabs(), PLAIN)) for comment in self._comments]
        self._text.update(Group(self._table(), Text("\n").join(lines)))

    def _table(self) -> Table:
        """Lay out the pattern's identity, and then the facts about the pane, as labels beside values."""
        identity = self._identity_so_far()
        table = Table.grid(padding=(0, 1))
        table.add_column(min_width=8 if identity else 5)  # The labels of an identity are longer.
        table.add_column(overflow="fold")
        entries = dict(identity)
        if identity:
            entries[" "] = " "  # A blank row.
        entries |= self._facts()
        for label, value in entries.items():
            is_headline = label in ("kind", "name") and self._identity
            _add_rows(table, label, value, KEY if is_headline else PLAIN)
        return table

    def _identity_so_far(self) -> dict[str, str | list[str]]:
        if not self._is_identifying:
            return self._identity
        if self._generation_reached is None:
            return {"kind": "looking…"}
        return {"kind": f"looking, at {self._generation_reached:,}…"}

    def _facts(self) -> dict[str, str]:
        recipe = self._recipe
        frame = self.lab.board.focused.frame
        return {
            "rule": recipe.rule.short_name,
            "": recipe.rule.description if self._comments else description_of(recipe),  # A row with no label.
            "by": recipe.origin.author if isinstance(recipe.origin, SavedPattern) else "",
            "now": " · ".join(frame.facts) if frame and not self._selection else "",
            "seed": "" if recipe.origin else str(recipe.seed),
        }


def _add_rows(table: Table, label: str, value: str | list[str], style: Style) -> None:
    """Add a labelled value to a table, unless it is empty. Text is wrapped, but each line of a list is cut to fit."""
    is_list = isinstance(value, list)
    lines = [value] if isinstance(value, str) else value
    for index, line in enumerate(lines):
        if not line:
            continue
        text = styled((line[:MAX_LINE_CHARACTERS], style))
        text.no_wrap = is_list
        text.overflow = "ellipsis" if is_list else "fold"
        table.add_row(styled((label if index == 0 else "", DIM)), text)
