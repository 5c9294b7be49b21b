"""Copying and pasting patterns as text."""

from tca import formats
from tca.errors import TcaError, located
from tca.experiment.edits import Stamp
from tca.files.export import pattern_of
from tca.files.opener import checked
from tca.formats import lenia
from tca.formats.patterns import rle
from tca.formats.patterns.golly import beyond_golly
from tca.screens.browser.dialog import show_or_list
from tca.screens.cell_editor.editor import CellEditor
from tca.screens.cell_editor.tools import MOST_COPIED
from tca.screens.context import Context
from tca.screens.dialogs.loader import Loaded, tried
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import pattern_in
from tca.sim.discrete.world import grid_of
from tca.sim.protocols import Roaming


def paste(lab: Context, text: str) -> str | None:
    if lab.dialog not in (None, CellEditor):
        return "To paste a pattern, close this first, with esc"

    def load() -> Loaded:
        with located("the pasted text"):
            return tried(checked(formats.read(text.encode(errors="replace"), lab.resolver).named("Pasted")))

    def use(loaded: Loaded) -> None:
        """A pattern or a creature that suits the running rule joins the cells there. Any other opens by itself."""
        pasted = loaded.document.recipes[0]
        running = lab.experiment.focused.recipe
        rule = running.rule
        if loaded.document.format == "apgcode" and loaded.document.place and rule.is_plane:
            pasted = loaded.document.place(running, None)  # Its states depend on the rule.
        cells = pattern_in(pasted) if pasted.rule.is_plane else None
        joins = isinstance(rule, CellRule) and rule.is_plane
        if isinstance(rule, CellRule) and lab.dialog is not CellEditor:
            joins &= pasted.rule in (rule, rule.on(None), rule.on(grid_of(rule, running)))
        if cells and cells.population and joins and not loaded.misfit:
            if lab.dialog is not CellEditor:
                lab.open(CellEditor)
            lab.editor_state.pick_up(cells)
        elif isinstance(creature := pasted.origin, Creature) and creature.suits(rule) and not loaded.document.entries:
            lab.experiment.edit("stamp", Stamp(creature.texts, creature.radius))
        else:
            show_or_list(lab, loaded, "Pasted")

    lab.in_background(load, use)
    return None


def copy(lab: Context) -> None:
    pane = lab.experiment.focused

    def as_text() -> tuple[str, str]:
        world = lab.runner.snapshot(pane).world
        if isinstance(world, Roaming):
            return lenia.write(world), "Copied as a creature"
        pattern, rule = pattern_of(world)
        if pattern.cells.population > MOST_COPIED:
            raise TcaError(f"{pattern.cells.population:,} cells are too many for a clipboard; save them as a file")
        if note := beyond_golly(pattern, rule, ".rle"):
            lab.app.notify(f"{note}.", markup=False)
        return "\n".join(rle.write(pattern, rule)) + "\n", "Copied as RLE"

    def send(copied: tuple[str, str]) -> str:
        text, message = copied
        lab.app.copy_to_clipboard(text.encode(errors="replace").decode())
        return message

    lab.in_background(as_text, send)
