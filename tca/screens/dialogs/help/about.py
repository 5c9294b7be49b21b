"""What a pane's pattern is, its rule, and its file's comments."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from rich.console import Group
from rich.table import Table
from rich.text import Text

from tca.errors import TcaError
from tca.objects.identify.descriptions import described
from tca.objects.identify.run import identify
from tca.screens.context import Context
from tca.screens.dialogs.help.explanation import explanation
from tca.screens.keymap import KEEPING_THE_WORLD, Keymap
from tca.screens.panels.page import PAGE, Page
from tca.screens.status import description_of
from tca.screens.theme import DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.text import styled
from tca.sim.discrete.saved import SavedPattern
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

MOST_COMMENTS, LONGEST_LINE = 2000, 2000
SECONDS = 120
NARROW = 48
"""Without comments, it leaves the panes in sight."""


class CancelledError(Exception):
    pass


class About(Page):
    def __init__(self, lab: Context, selection: Recipe | None = None) -> None:
        """It is about the `selection` if there is one, and otherwise the focused pane."""
        self._pane = lab.experiment.focused
        self._selection = selection
        recipe = self._recipe = selection or self._pane.recipe
        super().__init__(lab, recipe.title, [])
        self._comments = recipe.comments[:MOST_COMMENTS]
        self.WIDTH = self.styles.width = self.WIDTH if self._comments else NARROW
        self._found: dict[str, str | list[str]] = {}
        self._is_looking = recipe.rule.makes(Discrete) and not recipe.rule.fault
        self._generation: int | None = None

    def on_mount(self) -> None:
        self._draw()
        if self._is_looking:
            timer = self.set_interval(0.25, self._draw)
            self.lab.in_background(self._look, lambda _: self._draw(), always=timer.stop)

    def _look(self) -> None:
        def progress(generation: int, share: float) -> None:
            self._generation = generation
            if not self._is_looking:
                raise CancelledError

        try:
            with suppress(CancelledError):
                world = self._selection.create() if self._selection else self.lab.runner.snapshot(self._pane).world
                start = world.generation
                identity = identify(world, SECONDS, progress)
                self._found = described(identity, self._recipe.rule, start)
        except TcaError as error:
            self._found = {"kind": f"unknown: {error}"}
        finally:
            self._is_looking = False

    def _draw(self) -> None:
        recipe = self._recipe
        frame = self.lab.board.focused.frame
        found = self._found
        if self._is_looking:
            found = {"kind": "looking…" if self._generation is None else f"looking, at {self._generation:,}…"}
        facts = {
            "rule": recipe.rule.short_name,
            "": recipe.rule.description if self._comments else description_of(recipe),
            "by": recipe.origin.author if isinstance(recipe.origin, SavedPattern) else "",
            "now": " · ".join(frame.facts) if frame and not self._selection else "",
            "seed": "" if recipe.origin else str(recipe.seed),
        }
        table = Table.grid(padding=(0, 1))
        table.add_column(min_width=8 if found else 5)
        table.add_column(overflow="fold")
        for name, value in {**found, **({" ": " "} if found else {}), **facts}.items():
            for number, text in enumerate([value] if isinstance(value, str) else value):
                line = styled((text[:LONGEST_LINE], KEY if name in ("kind", "name") and self._found else PLAIN))
                line.no_wrap = isinstance(value, list)
                line.overflow = "ellipsis" if isinstance(value, list) else "fold"
                if text:
                    table.add_row(styled(("" if number else name, DIM)), line)
        lines = [styled((recipe.rule.fault, WRONG))] if recipe.rule.fault else []
        lines += [] if self._selection else explanation(recipe, frame.span if frame else None, self.WIDTH - 4)
        lines += [Text(), *(styled((line[:LONGEST_LINE].expandtabs(), PLAIN)) for line in self._comments)]
        self._text.update(Group(table, Text("\n").join(lines)))

    @property
    def keymap(self) -> Keymap[Any]:
        return replace(PAGE, passes=() if self._selection else KEEPING_THE_WORLD)

    def dismiss(self) -> None:
        self._is_looking = False
