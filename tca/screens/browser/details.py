"""What the browser says about the highlighted file: its rule, what its pattern is, and its comments."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

from rich.text import Text
from textual.widgets import Static

from tca.errors import TcaError
from tca.formats.document import Document
from tca.objects.identify.descriptions import summarise_identity
from tca.objects.identify.run import identify
from tca.screens.browser.previews import Preview
from tca.screens.context import Context
from tca.screens.theme import DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.text import styled
from tca.sim.discrete.saved import SavedPattern
from tca.sim.names import counted
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

IDENTIFY_DELAY_SECONDS = 0.3
"""The wait before a pattern is identified, so that a file that the user only scrolls past costs nothing."""
MAX_IDENTIFY_SECONDS = 4
STILL_IDENTIFYING = "looking…"

# A file can hold text of any length, and there is room for only a few lines.
MAX_COMMENT_LINES = 30
MAX_COMMENT_LINE_CHARACTERS = 500
MAX_RULE_NAME_CHARACTERS = 40
MAX_AUTHOR_CHARACTERS = 60

WRAPPED_LINE_CHARACTERS = 58
"""A line of comments that is longer than this is taken to have been wrapped, and so to run on into the next."""


class Details(Static):
    """The text under the browser's list, which describes the highlighted file."""

    DEFAULT_CSS = "Details { height: 35%; min-height: 4; margin-top: 1; }"

    def __init__(self, lab: Context) -> None:
        super().__init__()
        self._lab = lab
        self._preview: Preview | None = None
        self._identity_text = ""
        """What the previewed pattern was found to be, such as a spaceship or an oscillator."""

    def show_message(self, text: str, is_error: bool = False) -> None:
        """Show a message in place of a description. This also cancels any identification that is under way."""
        self._preview = None
        self.update(styled((text, WRONG if is_error else DIM)), layout=False)

    def describe(self, preview: Preview) -> None:
        """Describe a file at once, and identify its pattern in the background."""
        if not preview.loaded:
            self.show_message(preview.remark, preview.is_error)
            return
        if preview is self._preview:
            return
        self._preview = preview
        self._identity_text = ""
        rule = preview.pane.recipe.rule
        if rule.makes(Discrete) and not rule.fault and not preview.loaded.document.entries:
            self._identity_text = STILL_IDENTIFYING
            self._lab.board.set_timer(IDENTIFY_DELAY_SECONDS, partial(self._start_identifying, preview))
        self._draw(preview)

    def _start_identifying(self, preview: Preview) -> None:
        if self._preview is preview:
            self._lab.in_background(partial(self._identify, preview), partial(self._show_identity, preview))

    def _identify(self, preview: Preview) -> str:
        """Say what the pattern is, or return "" if that is unknown. This runs on another thread."""

        def cancel_if_no_longer_shown(generation: int, share: float) -> None:
            if self._preview is not preview:
                raise CancelledError

        recipe = preview.pane.recipe
        with suppress(CancelledError, TcaError):
            world = recipe.create()
            first_generation = world.generation
            identity = identify(world, MAX_IDENTIFY_SECONDS, cancel_if_no_longer_shown)
            if identity.kind != "unknown":
                return summarise_identity(identity, recipe.rule, first_generation)
        return ""

    def _show_identity(self, preview: Preview, identity_text: str) -> None:
        if self._preview is preview:
            self._identity_text = identity_text
            self._draw(preview)

    def _draw(self, preview: Preview) -> None:
        assert preview.loaded
        recipe = preview.pane.recipe
        document = preview.loaded.document
        headline = self._identity_text
        if document.entries:
            headline = f"Enter lists its {counted(len(document.entries), 'pattern')}"
        paragraphs = _paragraphs_of(recipe.comments)
        if not paragraphs and not isinstance(recipe.origin, SavedPattern):
            paragraphs = [recipe.rule.description]
        lines = [
            (headline, DIM if self._identity_text == STILL_IDENTIFYING else KEY),
            (" · ".join(_facts_about(recipe, document)), PLAIN),
            (recipe.rule.fault, WRONG),
            *((paragraph, DIM) for paragraph in paragraphs),
        ]
        self.update(Text("\n").join(styled((text, style)) for text, style in lines if text), layout=False)


def _facts_about(recipe: Recipe, document: Document) -> list[str]:
    """List a file's rule, size, number of panes and author, as far as it has them."""
    pattern = recipe.origin if isinstance(recipe.origin, SavedPattern) else None
    facts = [recipe.rule.short_name[:MAX_RULE_NAME_CHARACTERS]]
    if pattern:
        facts.append("×".join(f"{side:,}" for side in pattern.cells.bounds.size))
    if recipe.notes:
        facts.append("×".join(str(side) for side in recipe.size[: recipe.rule.ndim]))
    if len(document.recipes) > 1:
        facts.append(counted(len(document.recipes), "pane"))
    if pattern and pattern.author:
        facts.append(pattern.author[:MAX_AUTHOR_CHARACTERS])
    return facts


def _paragraphs_of(comments: Sequence[str]) -> list[str]:
    """Join the lines that a file's author wrapped, so that they can be wrapped again to fit the dialog."""
    text = ""
    for comment in comments[:MAX_COMMENT_LINES]:
        line = " ".join(comment[:MAX_COMMENT_LINE_CHARACTERS].split())
        runs_on = len(line) > WRAPPED_LINE_CHARACTERS
        text += line + (" " if runs_on else "\n")
    return text.splitlines()
