"""Copying and pasting patterns, rules and `tca …` lines as text."""

from tca import formats
from tca.errors import TcaError, located
from tca.experiment.edits import Stamp
from tca.files.export import pattern_and_rule_of
from tca.files.opener import checked
from tca.files.sharing import COMMAND, command_for, recipe_of_command
from tca.formats import lenia
from tca.formats.document import Document
from tca.formats.patterns import rle
from tca.formats.patterns.golly import beyond_golly
from tca.screens.browser.dialog import show_or_list
from tca.screens.cell_editor.editor import CellEditor
from tca.screens.cell_editor.tools import MOST_COPIED
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import Loaded, show, tried
from tca.sim.arrays import new_seed
from tca.sim.continuous.formulas.tokens import is_formula
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.discrete.discrete_rule import is_plane, named_grid, on_grid, runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import cells_for, pattern_in
from tca.sim.discrete.world import grid_of
from tca.sim.protocols import Roaming
from tca.sim.recipe import Recipe
from tca.sim.resolver import RULE_HEADING, Resolver


def _paste_rule(lab: Context, text: str) -> None:
    size, seed = lab.board.world_size, new_seed(lab.experiment.rng)

    def load() -> Recipe:
        with located("the pasted text"):
            if COMMAND.match(text):
                recipe = recipe_of_command(text, lab.resolver, size)
            else:
                recipe = Resolver.recipe(lab.resolver, text.replace("\r\n", "\n").replace("\r", "\n"), seed).sized(size)
            recipe.create()
        return recipe

    def use(pasted: Recipe) -> None:
        """A table takes over the pattern that is running. Anything else is a world of its own."""
        if (
            RULE_HEADING.match(text)
            and pasted.rule.carries_on(lab.experiment.focused.recipe.rule)
            and is_plane(pasted.rule)
        ):
            lab.experiment.revise(
                "the pasted rule", lambda old: old.with_rule(on_grid(pasted.rule, named_grid(old.rule)))
            )
        else:
            lab.close()
            show(lab, Document("", (pasted,)))

    lab.in_background(load, use)


def paste(lab: Context, text: str) -> str | None:
    if lab.dialog not in (None, CellEditor):
        return "To paste a pattern, close this first, with esc"
    if COMMAND.match(text) or RULE_HEADING.match(text) or is_formula(text):
        _paste_rule(lab, text)
        return None

    def load() -> Loaded:
        with located("the pasted text"):
            return tried(checked(formats.read(text.encode(errors="replace"), lab.resolver).named("Pasted")))

    def use(loaded: Loaded) -> None:
        """A pattern or a creature that suits the running rule joins the cells there. Any other opens by itself."""
        pasted = loaded.document.recipes[0]
        running = lab.experiment.focused.recipe
        rule = running.rule
        if loaded.document.format == "apgcode" and loaded.document.place and is_plane(rule):
            pasted = loaded.document.place(running, None)  # Its states depend on the rule.
        cells = pattern_in(pasted) if is_plane(pasted.rule) else None
        joins = isinstance(rule, CellRule) and is_plane(rule)
        if isinstance(rule, CellRule) and lab.dialog is not CellEditor:
            joins &= pasted.rule in (rule, rule.on(None), rule.on(grid_of(rule, running)))
        if cells and cells.population and joins and not loaded.misfit:
            if lab.dialog is not CellEditor:
                lab.open(CellEditor)
            lab.editor_state.pick_up(cells_for(rule, cells, pasted.rule))
        elif isinstance(creature := pasted.origin, Creature) and creature.suits(rule) and not loaded.document.entries:
            lab.experiment.edit("stamp", Stamp(creature.texts, creature.radius))
        else:
            show_or_list(lab, loaded, "Pasted")

    lab.in_background(load, use)
    return None


def copy(lab: Context) -> None:
    pane = lab.experiment.focused

    def as_text() -> tuple[str, str]:
        is_drawn_on = pane.run.history.last_drawing and (
            runs_patterns(pane.recipe.rule) or pane.recipe.rule.makes(Roaming)
        )
        if not is_drawn_on and (command := command_for(pane.recipe)):
            return command, "Copied a tca line that starts this world. Paste it into a shell or a lab"
        world = lab.runner.snapshot(pane).world
        if pane.recipe.rule.provenance.is_typed_formula:
            return pane.recipe.rule.equations(pane.recipe.values), "Copied its formula"
        if isinstance(world, Roaming):
            return lenia.write(world), "Copied as a creature"
        pattern, rule = pattern_and_rule_of(world)
        if pattern.cells.population > MOST_COPIED:
            raise TcaError(f"{pattern.cells.population:,} cells are too many for a clipboard; save them as a file")
        if note := beyond_golly(pattern, rule, ".rle"):
            lab.app.notify(f"{note}.", markup=False)
        return rle.text_of(pattern, rule), "Copied as RLE"

    def send(copied: tuple[str, str]) -> str:
        text, message = copied
        lab.app.copy_to_clipboard(text.encode(errors="replace").decode())
        return message

    lab.in_background(as_text, send)
