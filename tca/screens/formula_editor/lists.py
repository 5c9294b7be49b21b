"""The lists that go with the formula editor: all that a formula can say, and formulas to begin from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tca.screens.context import Context
from tca.screens.panels.panel import Panel
from tca.screens.panels.picker import Picker, grouped_or_matching, matching_items
from tca.screens.widgets.rows import Item
from tca.sim.arrays import new_seed
from tca.sim.continuous.formulas.functions import GROUPS
from tca.sim.continuous.formulas.rule import typed_rule
from tca.sim.continuous.formulas.starters import STARTERS
from tca.sim.recipe import Recipe

HELP_FOR_NAMES = {
    "u.n": "The neighbour to the north. Also s, e, w, ne and so on, and e2 for two cells east.",
    "u.past": "The cell one step ago.",
    "x": "From 0 at the left up to 1 at the right.",
    "y": "From 0 at the top up to 1 at the bottom.",
    "column": "The cell's place from the left, in cells. Also row, width and height.",
    "time": "The steps so far, times dt.",
    "a if test else b": "Chooses. A test is like u > 0.5, and can use and, or and not.",
}
HELP_FOR_STATEMENTS = {
    "u' = 0": "A rate of change: u becomes u + dt times this.",
    "u'' = 0": "An acceleration, as in a wave.",
    "next u = u": "The cell's next value.",
    "rate = 0.5": "A name for a number is a parameter.",
    "made = u^2": "A name for a part of the formula.",
    "start u = random()": "The first cells.",
    "limit u = 0, 1": "Keeps a variable between two values.",
    "1D": "One row of cells, in place of a plane.",
}
STARTER_STEPS_PER_SECOND = {"Wave": 60, "Heat": 60, "Life": 15}
"""The paces of the starters that are not shown at the usual pace of a formula."""


def function_picker(lab: Context, insert: Callable[[str], object], add_line: Callable[[str], object]) -> Panel:
    """Build the list of functions, names and statements. A statement goes to `add_line`, and the rest to `insert`."""
    groups = {}
    for title, functions in GROUPS.items():
        groups[title] = [
            Item(function.example, function.help, partial(insert, f"{function.name}()"), note="")
            for function in functions
        ]
    groups["Names"] = [Item(text, help, partial(insert, text), note="") for text, help in HELP_FOR_NAMES.items()]
    groups["Statements"] = [
        Item(text, help, partial(add_line, text), note="") for text, help in HELP_FOR_STATEMENTS.items()
    ]
    return Picker(lab, "Functions", partial(grouped_or_matching, groups))


def starter_picker(lab: Context, then: Callable[[], object] = lambda: None) -> Panel:
    """Build the list of formulas to begin from. `then` is called once one has been chosen."""
    items = [
        Item(name, typed_rule(text).description, partial(_begin_from_starter, lab, name), note="", previews=True)
        for name, text in STARTERS.items()
    ]
    return Picker(lab, "Begin a formula from", partial(matching_items, items), then=then)


def _begin_from_starter(lab: Context, name: str) -> None:
    recipe = Recipe.of(typed_rule(STARTERS[name]), new_seed(lab.experiment.rng)).sized(lab.board.world_size)
    if name in STARTER_STEPS_PER_SECOND:
        recipe = recipe.with_look(pace=STARTER_STEPS_PER_SECOND[name])
    recipe = replace(recipe, name=f"My {name.lower()}")
    lab.experiment.revise("the new formula", lambda old: recipe, intent="open")
