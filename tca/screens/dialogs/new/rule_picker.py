"""The dialog for choosing a rule by eye: a list, beside a page of its rules running in the panes."""

from dataclasses import replace
from functools import partial

from rich.text import Text
from textual import events

from tca.errors import TcaError
from tca.experiment.experiment import PANE_COUNTS
from tca.experiment.pane import Pane
from tca.render.camera import Camera
from tca.screens.context import Context
from tca.screens.dialogs.new.rule_list import RuleItem, rule_groups
from tca.screens.panels.picker import Picker, grouped_or_matching
from tca.screens.thumbnails import BorrowedPanes, blank_pane
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.recipe import FIT_ALL, Recipe
from tca.sim.world import Size

MIN_WIDE_SCREEN_COLUMNS = 120
"""On a narrower screen, the list is narrower too, and there are fewer thumbnails."""
THUMBNAILS_ON_WIDE_SCREEN = 9
THUMBNAILS_ON_NARROW_SCREEN = 4
NARROW_LIST_COLUMNS = 30
PADDING_COLUMNS = 2

THUMBNAIL_SEED = 1
THUMBNAIL_WORLD_SIZE = Size(112, 80)
THUMBNAIL_CELLS_PER_PIXEL = 3


class RulePicker(Picker):
    """The list of all rules, which borrows the lab's panes to run the highlighted rule and those listed near it."""

    DEFAULT_CSS = "RulePicker > #hint { height: 4; }"
    shows_all = True
    shows_faults = True

    def __init__(self, lab: Context) -> None:
        if lab.app.size.width >= MIN_WIDE_SCREEN_COLUMNS:
            self._page_size = THUMBNAILS_ON_WIDE_SCREEN
        else:
            self._page_size = THUMBNAILS_ON_NARROW_SCREEN
            self.WIDTH = NARROW_LIST_COLUMNS
        self._thumbnails = BorrowedPanes(lab.experiment)
        self._shown_page: list[RuleItem] = []
        """The rules that are running in the panes."""
        rows_matching = partial(grouped_or_matching, rule_groups(lab), width=self.WIDTH - PADDING_COLUMNS)
        super().__init__(lab, "Choose a rule", rows_matching)

    def on_mount(self) -> None:
        self.call_later(self._preview)

    def dismiss(self) -> None:
        self._thumbnails.take_back()
        self._shown_page = []

    def _preview(self) -> None:
        """Show the page that the highlighted rule is on, with the focus on that rule's pane."""
        if not self.display:
            return
        highlighted = self._rows.chosen
        if isinstance(highlighted, RuleItem):
            self.hides_status = not highlighted.name_to_preview
            self._show_page(self._highlighted_page(), highlighted)
        else:  # Nothing matches the search.
            self.hides_status = False
            self.dismiss()
        self.lab.update_screen()

    def _highlighted_page(self) -> list[RuleItem]:
        """Return the page that the highlighted rule is on. Each heading starts a new page."""
        rows = self._rows.rows
        place = self._rows.place
        heading_places = [index for index, row in enumerate(rows) if isinstance(row, Text)]
        group_start = max((index + 1 for index in heading_places if index < place), default=0)
        group_end = min((index for index in heading_places if index > place), default=len(rows))
        page_start = place - (place - group_start) % self._page_size
        page_end = min(page_start + self._page_size, group_end)
        return [row for row in rows[page_start:page_end] if isinstance(row, RuleItem)]

    def _show_page(self, page: list[RuleItem], highlighted: RuleItem) -> None:
        focus = page.index(highlighted)
        if page == self._shown_page:
            self.lab.experiment.focus = focus
            return
        self._shown_page = page
        pane_count = next(count for count in PANE_COUNTS if count >= len(page))
        self._thumbnails.show([self._thumbnail_pane(item) for item in page], pane_count, focus)

    def _thumbnail_pane(self, item: RuleItem) -> Pane:
        if not item.name_to_preview:
            return blank_pane(item.label)
        try:
            recipe = self.lab.resolver.recipe(item.name_to_preview, THUMBNAIL_SEED)
            return Pane.start(_scaled_for_thumbnail(replace(recipe, name=item.label)))
        except TcaError:
            return blank_pane(item.label)

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """Highlight the thumbnail that was clicked, or start its rule if it was highlighted already."""
        highlighted = self._rows.chosen
        page = self._shown_page
        if isinstance(event, events.MouseDown) and isinstance(highlighted, RuleItem) and highlighted in page:
            # The lab has already focused the pane that was clicked, which may be a blank one after the last rule.
            clicked_index = min(self.lab.experiment.focus, len(page) - 1)
            distance = clicked_index - page.index(highlighted)
            if distance:
                self._rows.move(distance)
            else:
                self.choose()
        return True


def _scaled_for_thumbnail(recipe: Recipe) -> Recipe:
    """Make a continuous 2D world suit a small pane: zoom out, or shrink the world if it is always shown whole."""
    if recipe.rule.ndim != 2 or runs_patterns(recipe.rule):
        return recipe
    if Camera.of(recipe).detail == FIT_ALL:
        return recipe.sized(THUMBNAIL_WORLD_SIZE)
    return recipe.with_look(detail=THUMBNAIL_CELLS_PER_PIXEL)
