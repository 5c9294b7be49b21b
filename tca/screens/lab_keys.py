"""The lab's own keymap."""

from collections.abc import Callable
from dataclasses import replace

from tca.experiment.edits import Reverse, Smooth
from tca.experiment.playback import Playback
from tca.render.camera import Camera, can_follow
from tca.render.look import restyled
from tca.render.palettes import another_palette
from tca.render.style import Style
from tca.screens import camera, clipboard
from tca.screens.browser import dialog
from tca.screens.cell_editor.editor import CellEditor, new_pattern
from tca.screens.context import Dialog
from tca.screens.controls import Controls
from tca.screens.dialogs import (
    cursor,
    evolve,
    family,
    fourier,
    generators,
    go_to,
    loader,
    look,
    randomize,
    rule,
    save,
    world,
)
from tca.screens.dialogs.about import About
from tca.screens.dialogs.help import Help, Palette
from tca.screens.dialogs.hunt import HuntList
from tca.screens.dialogs.keep import Keep
from tca.screens.dialogs.timeline import TimelinePanel
from tca.screens.formula_editor.editor import FormulaEditor, new_formula
from tca.screens.keymap import ALWAYS, Action, Keymap, arrows, grouped
from tca.screens.rule_editor import editor
from tca.screens.rule_editor.elementary import Elementary, number_of
from tca.sim.genetics import another
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe


def _opens(dialog: Dialog) -> Callable[[Controls], object]:
    return lambda lab: lab.close() if lab.dialog is dialog else lab.open(dialog)


def _edit_rule(lab: Controls) -> object:
    recipe = lab.experiment.focused.recipe
    if recipe.rule.equations(recipe.values):
        return _opens(FormulaEditor)(lab)
    if recipe.rule.digest:
        return f"This rule is Python. Save {recipe.rule.source or 'its file'}, and the pane follows"
    if recipe.rule.channels:
        return _opens(rule.parameters)(lab)
    return _opens(editor.RuleEditor if number_of(recipe) is None else Elementary)(lab)


def _edit_cells(lab: Controls) -> object:
    return _opens(CellEditor if lab.experiment.focused.recipe.rule.makes(Discrete) else cursor.FieldCursor)(lab)


def _toggles(flag: str) -> Callable[[Controls], object]:
    return lambda lab: setattr(lab.experiment, flag, not getattr(lab.experiment, flag))


def _revises(label: str, change: Callable[[Controls, Recipe], Recipe]) -> Callable[[Controls], object]:
    return lambda lab: lab.experiment.revise(label, lambda recipe: change(lab, recipe))


def _paces(clicks: int, name: str = "pace") -> Callable[[Controls], object]:
    def change(recipe: Recipe) -> Recipe:
        parameter = Playback.parameters(recipe.rule).get(name)
        return (
            recipe.with_look(**{name: parameter.nudge(getattr(Playback.of(recipe), name), clicks)})
            if parameter
            else recipe
        )

    return lambda lab: lab.experiment.revise("pace", change, merge=True, intent="watch")


def _recoloured(lab: Controls, recipe: Recipe) -> Recipe:
    return restyled(recipe, {"palette": another_palette(Style.of(recipe).palette, lab.experiment.rng)})


def _reverse(lab: Controls) -> str:
    experiment = lab.experiment
    if experiment.focused.recipe.rule.inverse:
        experiment.revise("reverse", lambda recipe: replace(recipe, rule=recipe.rule.inverse or recipe.rule))
    elif able := [index for index in experiment.scope if experiment.panes[index].recipe.rule.reversible]:
        experiment.edit("reverse", Reverse(), indices=able)
    else:
        return "This rule forgets its past, so it cannot run backwards"
    return "Reversed"


def _follow(lab: Controls) -> str:
    follows = not Camera.of(lab.experiment.focused.recipe).follow
    if not can_follow(lab.experiment.focused.recipe.rule):
        return "Only patterns and creatures can be followed"
    lab.experiment.aim(follow=follows, zoom=0, pan_x=0, pan_y=0)
    if not follows:
        camera.fit(lab)
    return "Following" if follows else "No longer following"


def _undo(lab: Controls) -> str:
    label = lab.experiment.undo()
    return f"Undid {label}" if label else "Nothing to undo"


def _redo(lab: Controls) -> str:
    label = lab.experiment.redo()
    return f"Redid {label}" if label else "Nothing to redo"


def _tiles(count: int, label: str) -> Action[Controls]:
    return Action(f"{count}-panes", str(count), label, lambda lab: family.tile(lab, count), "Hidden panes pause.")


# fmt: off
GROUPS: dict[str, list[Action[Controls]]] = {
    ALWAYS: [
        Action("back", "escape", "Close, or zoom out", lambda lab: lab.back()),
        Action("keys", "? f1", "Keys", _opens(Help), "Every key that works here."),
        Action("commands", "ctrl+p :", "Search the commands", _opens(Palette)),
        Action("suspend", "ctrl+z", "Suspend", lambda lab: lab.app.action_suspend_process(), "The shell's fg returns."),
        Action("quit", "q ctrl+c ctrl+q", "Quit", lambda lab: lab.leave(), "Leaves the lab."),
    ],
    "New worlds": [
        Action("rules", "r", "Choose a rule", _opens(rule.rule_list), "Search the rules and presets."),
        Action("random-rule", "x", "Random rule",
               _revises("random rule", lambda lab, recipe: another(recipe, lab.experiment.rng)),
               "Another rule, with random parameters."),
        Action("random-parameters", "X", "Randomize parameters",
               _revises("random parameters", lambda lab, recipe: recipe.randomized(lab.experiment.rng)),
               "The same rule, with random parameters and a new start."),
        Action("reseed", "s", "Reseed", lambda lab: lab.experiment.reseed(), "Starts again, with new randomness."),
        Action("mutants", "m", "Breed mutants", family.breed, "This pane is the master, and the rest its mutants."),
        Action("new-scene", "n", "New scene", lambda lab: lab.timers.new_scene(), "Automata picked at random."),
        Action("new-parameters", "", "New parameters", lambda lab: lab.timers.new_scene(True),
               "Every pane keeps its rule and view."),
        Action("new-pattern", "N ctrl+n", "New pattern", new_pattern, "An empty, endless plane to draw on."),
        Action("new-formula", "E", "New formula", _opens(new_formula), "Begin from a wave, heat or a reaction."),
        Action("open", "o ctrl+o", "Open", _opens(dialog.browser), "Browse files, and the built-in patterns."),
        Action("next-file", "j", "Next file", lambda lab: loader.open_next(lab, 1),
               "Of the folder, or of the list that you chose from."),
        Action("previous-file", "J", "Previous file", lambda lab: loader.open_next(lab, -1), "The same, backwards."),
        _tiles(1, "One pane"),
        _tiles(4, "Four panes"),
        _tiles(9, "Nine panes"),
    ],
    "Panes": [
        *arrows("focus", "Move focus, or pan", lambda lab, x, y: camera.steer(lab, x, y)),
        Action("next-pane", "tab", "Next pane", lambda lab: camera.cycle_focus(lab, 1), "Moves the focus."),
        Action("previous-pane", "shift+tab", "Previous pane", lambda lab: camera.cycle_focus(lab, -1), "Moves back."),
        Action("zoom", "enter", "Zoom in or out", _toggles("zoomed"), "The focused pane fills the screen."),
        Action("change-all", "a", "Change all, or the focus", _toggles("change_all"), "Chooses where changes go."),
    ],
    "Changes": [
        Action("undo", "u", "Undo", _undo, "Takes back the last change, cells and all."),
        Action("redo", "U ctrl+r ctrl+y", "Redo", _redo, "Brings back what was undone."),
        Action("ding", "d", "Ding", lambda lab: lab.experiment.ding(), "Disturbs a random place."),
        Action("smooth", "h", "Smooth", lambda lab: lab.experiment.edit("smooth", Smooth()),
               "Blurs the cells, and brings them to rest."),
        Action("random-colours", "C", "Randomize colours", _revises("random colours", _recoloured), "Another palette."),
        Action("favourite", "*", "Add to favourites", randomize.add_favourite, "The pane comes back in scenes."),
        Action("copy-text", "y", "Copy as text", clipboard.copy, "A tca line, a pattern or a creature."),
    ],
    "Dialogs": [
        Action("edit-rule", "e", "Edit the rule", _edit_rule, "Type its equations, or toggle a discrete rule's parts."),
        Action("edit-cells", "k", "Edit cells", _edit_cells, "Draw, select and stamp, or touch a field."),
        Action("parameters", "p", "Parameters", _opens(rule.parameters), "The constants of the rule."),
        Action("world", "w", "World", _opens(world.world), "Start, edges and smoothing."),
        Action("colours", "c", "Colours", _opens(look.colours), "Palette, bands and range."),
        Action("view", "v", "View", _opens(look.view), "How the world is drawn."),
        Action("speed", "t", "Speed", _opens(look.speed), "Steps and frames per second."),
        Action("linked-panes", "l", "Linked panes", _opens(family.linked_panes), "A master and its mutants."),
        Action("breed", "b", "Clone and breed", _opens(evolve.evolve), "Copies, mutants and evolution."),
        Action("sweep", "I", "Information grid", _opens(evolve.information_grid), "Ramps parameters across the panes."),
        Action("generators", "G", "Generators", _opens(generators.generators), "Cells driven by a sine."),
        Action("fourier", "F", "Fourier", _opens(fourier.Fourier), "One cell through time, as a sum of waves."),
        Action("about", "i", "Identify this pane", _opens(About), "What its pattern is, its rule, and its comments."),
        Action("hunt", "M", "Hunt, and its finds", _opens(HuntList), "Searches nearby rules for new spaceships."),
        Action("randomize", "z", "Randomize", _opens(randomize.randomize), "Timed scenes and the screensaver."),
        Action("keep", "K", "Keep under a name", _opens(Keep), "Its rule and settings. The name works as a rule."),
        Action("save-file", "S ctrl+s", "Save", _opens(save.snapshot), "An experiment, a picture or a pattern."),
    ],
    "Time": [
        Action("pause", "space", "Pause or resume", _toggles("paused"), "Stops every pane."),
        Action("step", ".", "Single step", go_to.single_step, "Pauses, and takes one step."),
        Action("step-back", ",", "Step back", lambda lab: lab.experiment.step_back(), "Pauses, and goes back a step."),
        Action("restart", "home", "Restart", lambda lab: lab.experiment.restart(), "From the start, with your edits."),
        Action("timeline", "T", "Timeline and graph", _opens(TimelinePanel), "Moves through the pane's past."),
        Action("go-to", "g", "Go to generation", _opens(go_to.GoTo), "Near or very far."),
        Action("slower", "[", "Slower", _paces(-1), "Fewer steps a second."),
        Action("faster", "]", "Faster", _paces(1), "More steps a second."),
        Action("halve-step", "{", "Halve the step", _paces(-1, "step_power"), "For patterns."),
        Action("double-step", "}", "Double the step", _paces(1, "step_power"), "Patterns can leap by powers of two."),
        Action("reverse", "R", "Reverse", _reverse, "Swaps past and present, so that waves run backwards."),
    ],
    "View": [
        Action("magnify", "+ =", "Magnify", lambda lab: camera.magnify(lab, 1), "Doubles the size of a cell."),
        Action("shrink", "- _", "Shrink", lambda lab: camera.magnify(lab, -1), "Halves the size of a cell."),
        Action("fit", "0", "Fit", camera.fit, "Frames the whole pattern, or resets the 3D camera."),
        Action("follow", "f", "Follow", _follow, "Keeps a pattern in view as it moves and grows."),
        *arrows("pan", "Pan", lambda lab, x, y: camera.pan(lab, x, y), "shift+"),
        Action("flip", "3", "Flip to 3D and back", camera.flip, "In 3D the arrows turn it, and + and - zoom."),
        Action("raise", ">", "Raise the relief", lambda lab: camera.steer_3d(lab, "height", 0, -1), "In 3D."),
        Action("lower", "<", "Lower the relief", lambda lab: camera.steer_3d(lab, "height", 0, 1), "In 3D."),
        Action("next-slice", "pageup", "Next slice", lambda lab: camera.move_slice(lab, 1), "Past two dimensions."),
        Action("previous-slice", "pagedown", "Previous slice", lambda lab: camera.move_slice(lab, -1),
               "Past two dimensions."),
        Action("slice-axis", "A", "Slice another axis", lambda lab: camera.move_slice(lab, 0, True),
               "Past three dimensions."),
        Action("graphics", "P", "Sharp, or half blocks", lambda lab: lab.graphics.toggle(),
               "The sharpest pictures that the terminal has."),
        Action("bars", "H", "Hide or show the bars", lambda lab: lab.toggle_bars(), "The status bar and the footer."),
        Action("screensaver", "Z", "Screensaver", lambda lab: lab.timers.start_saver(), "Starts it now."),
    ],
}
LAB = Keymap("lab", "The lab", grouped(GROUPS), {
    "keys": "keys", "zoom": "zoom", "rules": "rule", "random-rule": "random", "new-pattern": "new",
    "edit-cells": "draw", "pause": "pause", "quit": "quit", "undo": "undo", "graphics": "sharp", "colours": "colours",
    "open": "open", "next-file": "next file", "edit-rule": "edit", "mutants": "mutants", "about": "identify",
    "reseed": "reseed", "ding": "ding", "parameters": "parameters", "world": "world", "view": "view", "speed": "speed",
    "change-all": "all",
})
LINKED = replace(LAB, footer={
    "keys": "keys", "zoom": "zoom in, out", "mutants": "breed from this", "undo": "undo", "hunt": "hunt",
    "reseed": "reseed", "linked-panes": "rates, unlink",
})
# fmt: on
