"""Copying and pasting patterns, rules and `tca …` lines as text. The slow parts of both run in the background.

A `tca …` line is a shell command that starts the same world. A *creature* is a pattern of Lenia, and an *apgcode* is
Catagolue's name for an object, such as `xq4_153`.
"""

from functools import partial

from tca import formats
from tca.errors import TcaError, errors_located_at
from tca.experiment.edits import Stamp
from tca.experiment.pane import Pane
from tca.files.export import pattern_and_rule_of
from tca.files.opener import with_checked_looks
from tca.files.sharing import COMMAND_START, command_for, recipe_of_command
from tca.formats import lenia
from tca.formats.document import Document
from tca.formats.patterns import rle
from tca.formats.patterns.golly import golly_warning
from tca.screens.browser.dialog import show_or_list_entries
from tca.screens.cell_editor.editor import CellEditor
from tca.screens.cell_editor.tools import MAX_CLIPBOARD_POPULATION
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import LoadedDocument, show_document, try_creating_worlds
from tca.sim.arrays import new_seed
from tca.sim.continuous.formulas.tokens import is_formula
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.discrete.discrete_rule import is_plane, named_grid, on_grid, runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import adapt_cells_to, pattern_in
from tca.sim.discrete.world import grid_of
from tca.sim.protocols import Roaming
from tca.sim.recipe import Recipe
from tca.sim.resolver import RULE_HEADING, Resolver
from tca.sim.world import Size


def paste(lab: Context, text: str) -> str | None:
    """Start reading text that no dialog wanted, and use it when that is done. Return a message if it cannot be."""
    if lab.dialog not in (None, CellEditor):
        return "To paste a pattern, close this first, with esc"
    if COMMAND_START.match(text) or RULE_HEADING.match(text) or is_formula(text):
        read_rule = partial(_read_rule, lab, text, lab.board.world_size, new_seed(lab.experiment.rng))
        lab.in_background(read_rule, then=partial(_use_rule, lab, is_rule_file=bool(RULE_HEADING.match(text))))
    else:
        lab.in_background(partial(_read_pattern, lab, text), then=partial(_use_pattern, lab))
    return None


def _read_rule(lab: Context, text: str, size: Size, seed: int) -> Recipe:
    """Read a `tca …` line, a formula or the text of a .rule file."""
    with errors_located_at("the pasted text"):
        if COMMAND_START.match(text):
            recipe = recipe_of_command(text, lab.resolver, size)
        else:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            # The base class's method never takes the text for the path or the name of one of the user's files.
            recipe = Resolver.recipe(lab.resolver, text, seed).sized(size)
        recipe.create()  # So that any error comes now, before the pane is replaced.
    return recipe


def _use_rule(lab: Context, pasted: Recipe, is_rule_file: bool) -> None:
    """Let a rule table take over the pattern that is running. Anything else starts a world of its own."""

    def with_pasted_rule(recipe: Recipe) -> Recipe:
        return recipe.with_rule(on_grid(pasted.rule, named_grid(recipe.rule)))

    if is_rule_file and pasted.rule.can_change_to(lab.experiment.focused.recipe.rule) and is_plane(pasted.rule):
        lab.experiment.revise("the pasted rule", with_pasted_rule)
    else:
        lab.close()
        show_document(lab, Document("", (pasted,)))


def _read_pattern(lab: Context, text: str) -> LoadedDocument:
    with errors_located_at("the pasted text"):
        document = formats.read(text.encode(errors="replace"), lab.resolver).with_default_name("Pasted")
        return try_creating_worlds(with_checked_looks(document))


def _use_pattern(lab: Context, loaded: LoadedDocument) -> None:
    """Add a pattern or a creature to the running world if it suits the rule there. Otherwise open it by itself."""
    document = loaded.document
    pasted = document.recipes[0]
    running = lab.experiment.focused.recipe
    if document.format == "apgcode" and document.place_cells and is_plane(running.rule):
        pasted = document.place_cells(running, None)  # An apgcode names no rule, and its states depend on the rule.
    cells = pattern_in(pasted) if is_plane(pasted.rule) else None
    creature = pasted.origin

    if cells and cells.population and not loaded.fit_error and _can_join(lab, pasted, running):
        if lab.dialog is not CellEditor:
            lab.open(CellEditor)
        lab.editor_state.pick_up(adapt_cells_to(running.rule, cells, pasted.rule))
    elif isinstance(creature, Creature) and creature.suits(running.rule) and not document.entries:
        lab.experiment.edit("stamp", Stamp(creature.texts, creature.radius))
    else:
        show_or_list_entries(lab, loaded, "Pasted")


def _can_join(lab: Context, pasted: Recipe, running: Recipe) -> bool:
    """Return whether pasted cells may go into the running world: always in the editor, and otherwise under its rule."""
    rule = running.rule
    if not isinstance(rule, CellRule):
        return False
    if lab.dialog is CellEditor:
        return is_plane(rule)
    spellings_of_rule = (rule, rule.with_grid(None), rule.with_grid(grid_of(rule, running)))
    return is_plane(rule) and pasted.rule in spellings_of_rule


def copy(lab: Context) -> None:
    """Copy the focused pane to the terminal's clipboard, as a `tca …` line, a formula, a creature or RLE."""

    def send(text_and_message: tuple[str, str]) -> str:
        text, message = text_and_message
        # A file's comments may have had bytes that are not UTF-8, which Textual could not encode.
        lab.app.copy_to_clipboard(text.encode(errors="replace").decode())
        return message

    lab.in_background(partial(_pane_as_text, lab, lab.experiment.focused), then=send)


def _pane_as_text(lab: Context, pane: Pane) -> tuple[str, str]:
    """Return the text to copy, and a message that says what kind of text it is."""
    recipe = pane.recipe
    is_drawn_on = pane.run.history.last_drawing and (runs_patterns(recipe.rule) or recipe.rule.makes(Roaming))
    if not is_drawn_on and (command := command_for(recipe)):
        return command, "Copied a tca line that starts this world. Paste it into a shell or a lab"
    world = lab.runner.snapshot(pane).world
    if recipe.rule.provenance.is_typed_formula:
        return recipe.rule.equations(recipe.values), "Copied its formula"
    if isinstance(world, Roaming):
        return lenia.write(world), "Copied as a creature"
    pattern, rule = pattern_and_rule_of(world)
    if pattern.cells.population > MAX_CLIPBOARD_POPULATION:
        raise TcaError(f"{pattern.cells.population:,} cells are too many for a clipboard; save them as a file")
    if warning := golly_warning(pattern, rule, ".rle"):
        lab.app.notify(f"{warning}.", markup=False)
    return rle.write_text(pattern, rule), "Copied as RLE"
