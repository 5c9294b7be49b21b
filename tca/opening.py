"""Opens files and rules by name.

The catalog, the profile and the renderer are imported only when they are needed, so that previews start at once.
"""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from tca import formats
from tca.formats.document import Document
from tca.sim.cells.rule import CellRule
from tca.sim.errors import MissingUserRuleError, RuleError, TcaError, UnknownRuleError, excerpt, located, printable
from tca.sim.names import find, slug
from tca.sim.notations import parse_rule
from tca.sim.parameters import parse_all
from tca.sim.recipe import Recipe

LIBRARY = Path(__file__).with_name("library")


def library() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LIBRARY.glob("*.rle"))}


def rule_named(text: str, beside: Path | None = None) -> CellRule:
    """The rule that a file names: a notation's, or one from a .rule file. Neither is code."""
    try:
        return parse_rule(text)
    except RuleError as fault:
        from tca.rulebook import look_up

        return look_up(text, fault, beside)


def open_document(path: str | Path) -> Document:
    """A name from the library does in place of a path."""
    if not os.path.lexists(path):
        path = library().get(slug(str(path)), path)
    document = _loaded(Path(path))
    with located(printable(str(path))):
        return checked(document)


def _loaded(path: Path, sought: frozenset[str] = frozenset()) -> Document:
    """`sought` tells of the user's rules that have been looked for already."""
    try:
        return formats.load(path, partial(rule_named, beside=path.parent))
    except MissingUserRuleError as error:
        from tca.places import is_private, rules_folder
        from tca.user_rules import load_folder, load_if_unchanged

        # Only in tca's own folders is the path known to be of a file that the user named.
        named = Path(error.path) if error.path and is_private(path) else None
        if str(error) in sought and named:
            raise TcaError(f"{error}; {printable(str(named))} has changed or gone, so name it with --rule") from None
        if str(error) in sought:
            raise TcaError(f"{error}; add --rule with its .py file, or put that in {rules_folder()}") from None
        if not (named and load_if_unchanged(named, error.digest)):
            load_folder()
        return _loaded(path, sought | {str(error)})


def checked(document: Document) -> Document:
    """`formats` knows nothing of palettes and views, so a file's look is checked here."""
    return replace(document, recipes=tuple(map(_checked, document.recipes)))


def _checked(recipe: Recipe) -> Recipe:
    if recipe.look == {**recipe.rule.look, "detail": 0}:  # A pattern file, which has no look of its own.
        return recipe
    from tca.render.look import look_parameters

    parameters = look_parameters(recipe.rule)
    usable = {
        name: value for name, value in recipe.look.items() if name in parameters and parameters[name].may_keep(value)
    }
    return replace(recipe, look=parse_all(parameters, usable))


def recipe_named(text: str, seed: int = 0) -> Recipe:
    """What a typed name, rule string or path stands for."""
    from tca.profile import Profile
    from tca.sim import catalog

    if text.casefold().endswith(".py"):
        from tca.user_rules import load_rules

        return Recipe.of(load_rules(Path(text))[0], seed)
    if text.casefold().endswith(".rule"):
        from tca.rulebook import LOADED, load_rule

        LOADED[Path(text).stem] = load_rule(Path(text))
        return Recipe.of(LOADED[Path(text).stem], seed)
    profile = Profile.load()
    try:
        return catalog.recipe_for(profile.spelling_of(text), seed)
    except UnknownRuleError:
        from tca.user_rules import load_folder

        with suppress(UnknownRuleError):
            return Recipe.of(rule_named(text, Path()), seed)
        faults = [*filter(None, [profile.fault]), *load_folder()]
        if faults and not find(text, catalog.USER_RULES):
            raise TcaError(f"no rule is called {excerpt(text)}, unless it is in {faults[0]}") from None
        return catalog.recipe_for(text, seed)
