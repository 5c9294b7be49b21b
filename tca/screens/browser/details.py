"""What the browser says about the chosen file: its rule, what its pattern is, and its comments."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rich.text import Text
from textual.widgets import Static

from tca.errors import TcaError
from tca.objects.identify.descriptions import summary
from tca.objects.identify.run import identify
from tca.screens.browser.previews import Preview
from tca.screens.context import Context
from tca.screens.dialogs.help.about import CancelledError
from tca.screens.theme import DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.text import styled
from tca.sim.discrete.saved import SavedPattern
from tca.sim.names import counted
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

PAUSE, SECONDS = 0.3, 4
"""Seconds before a pattern is identified, so that a passing file costs nothing, and the most that are spent on it."""
MOST_LINES, FULL_LINE = 30, 58
"""Of comments. A line with more characters than this is taken to run on into the next."""


def _paragraphs(comments: Sequence[str]) -> list[str]:
    lines = (" ".join(line[:500].split()) for line in comments[:MOST_LINES])
    return "".join(line + (" " if len(line) > FULL_LINE else "\n") for line in lines).splitlines()


class Details(Static):
    DEFAULT_CSS = "Details { height: 35%; min-height: 4; margin-top: 1; }"

    def __init__(self, lab: Context) -> None:
        super().__init__()
        self._lab = lab
        self._verdict = ""
        self._preview: Preview | None = None

    def say(self, text: str, is_wrong: bool = False) -> None:
        self._preview = None
        self.update(styled((text, WRONG if is_wrong else DIM)), layout=False)

    def describe(self, preview: Preview) -> None:
        if not preview.loaded:
            self.say(preview.remark, preview.is_wrong)
        elif preview is not self._preview:
            recipe = preview.pane.recipe
            self._preview = preview
            self._verdict = ""
            if recipe.rule.makes(Discrete) and not recipe.rule.fault and not preview.loaded.document.entries:
                self._verdict = "looking…"
                self._lab.board.set_timer(PAUSE, partial(self._look, preview, recipe))
            self._draw(preview)

    def _look(self, preview: Preview, recipe: Recipe) -> None:
        def progress(generation: int, share: float) -> None:
            if self._preview is not preview:
                raise CancelledError

        def look() -> str:
            with suppress(CancelledError, TcaError):
                world = recipe.create()
                start = world.generation
                if (identity := identify(world, SECONDS, progress)).kind != "unknown":
                    return summary(identity, recipe.rule, start)
            return ""

        def take(verdict: str) -> None:
            if self._preview is preview:
                self._verdict = verdict
                self._draw(preview)

        if self._preview is preview:
            self._lab.in_background(look, take)

    def _draw(self, preview: Preview) -> None:
        assert preview.loaded
        recipe, document = preview.pane.recipe, preview.loaded.document
        pattern = recipe.origin if isinstance(recipe.origin, SavedPattern) else None
        facts = [
            recipe.rule.short_name[:40],
            *(["×".join(f"{side:,}" for side in pattern.cells.bounds.size)] if pattern else []),
            *(["×".join(map(str, recipe.size[: recipe.rule.ndim]))] if recipe.notes else []),
        ]
        facts += [counted(len(document.recipes), "pane")] if document.recipes[1:] else []
        facts += [pattern.author[:60]] if pattern and pattern.author else []
        many = f"Enter lists its {counted(len(document.entries), 'pattern')}" if document.entries else ""
        comments = _paragraphs(recipe.comments) or ([] if pattern else [recipe.rule.description])
        lines = [
            (many or self._verdict, DIM if self._verdict == "looking…" else KEY),
            (" · ".join(facts), PLAIN),
            (recipe.rule.fault, WRONG),
            *((paragraph, DIM) for paragraph in comments),
        ]
        self.update(Text("\n").join(styled(line) for line in lines if line[0]), layout=False)
