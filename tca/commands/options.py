"""Turns the options that several commands share into recipes."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from tca.formats.document import Document
from tca.formats.patterns import check_states
from tca.opening import open_document, recipe_named
from tca.sim.arrays import SEEDS
from tca.sim.cells.pattern import Pattern
from tca.sim.cells.rule import CellRule
from tca.sim.errors import TcaError, excerpt, located
from tca.sim.names import match
from tca.sim.parameters import Integer, Parameter, Sides
from tca.sim.recipe import Recipe
from tca.sim.world import Size


def checked(options: Namespace, name: str, parameter: Parameter) -> Any:
    """An option's value, or the parameter's default if it was not given."""
    with located(f"--{name}"):
        typed = getattr(options, name)
        return parameter.default if typed is None else parameter.parse(typed)


def seed_of(options: Namespace) -> int:
    return int(checked(options, "seed", Integer(int.from_bytes(os.urandom(4)), 0, SEEDS**2)))


def size_of(options: Namespace, default: Size) -> Size:
    """A lone number is a width."""
    with located("--size"):
        text = options.size or ""
        return Size.of(Sides("").parse(f"{text}x{default.height}" if text.isdecimal() else text)) or default


def need_terminal(what: str) -> None:
    if not (os.isatty(0) and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise TcaError(f"{what} needs a terminal; without one, use `tca preview FILE` or `tca run`")


def named(options: Namespace, seed: int) -> Recipe | None:
    """What `--preset` or `--rule` asks for."""
    by_rule = None if options.rule is None else recipe_named(options.rule, seed)
    if options.preset is None:
        return by_rule
    from tca.sim import catalog

    with located("--preset"):
        recipe = catalog.presets()[match(options.preset, catalog.presets(), "preset")].recipe(seed)
    return recipe.with_rule(by_rule.rule) if by_rule else recipe


def adjusted(recipe: Recipe, options: Namespace) -> Recipe:
    """`recipe` with `--set` applied."""
    if not options.set:
        return recipe
    from tca.settings import with_settings

    with located("--set"):
        for setting in options.set:
            if "=" not in setting:
                raise TcaError(f"{excerpt(setting)} is not of the form NAME=VALUE")
        return with_settings(recipe, dict(setting.split("=", 1) for setting in options.set))


def generated(options: Namespace, seed: int, size: Size) -> Recipe | None:
    recipe = named(options, seed)
    return recipe and adjusted(replace(recipe, size=size_of(options, size)), options)


def from_file(path: str, options: Namespace, seed: int, fits: bool = False) -> Document:
    """A file, as the options change it. With `fits`, its cells are shown whole unless the options say otherwise."""
    override = named(options, seed)
    document = open_document(path)
    recipes = document.recipes
    if override and override.rule.source and any(recipe.rule is override.rule for recipe in recipes):
        override = None  # It was named only so that the file could be opened.
    if options.pane is not None:
        recipes = (recipes[checked(options, "pane", Integer(1, 1, len(recipes))) - 1],)

    def changed(recipe: Recipe) -> Recipe:
        if (
            override and options.preset and not recipe.rule.runs_patterns
        ):  # A preset brings its values and its look to the file's cells.
            recipe = replace(recipe.with_rule(override.rule), values=override.values, look=override.look)
        elif override:
            recipe = recipe.with_rule(override.rule)
            if isinstance(recipe.origin, Pattern) and isinstance(recipe.rule, CellRule):
                with located(path):
                    check_states(recipe.origin.tree.highest_state(), recipe.rule)
        if fits and recipe.origin and recipe.rule.ndim == 2:
            recipe = recipe.with_look(detail=0)
        if options.size is not None:
            recipe = recipe.resized(size_of(options, recipe.size))
        has_own_seed = options.seed is None or recipe.origin in document.pasts  # A history depends on its seed.
        return adjusted(recipe if has_own_seed else replace(recipe, seed=seed), options)

    with located(path):
        return replace(document, recipes=tuple(map(changed, recipes)))
