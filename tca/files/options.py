"""Turns what the user asked for, by options or through the Python library, into recipes.

A *recipe* is all that is needed to make a world and show it: a rule, its values, a look, a seed and a size. Its
`origin` is its first cells, if those are given and not made from the seed. A *preset* is a named recipe.

A world's first cells come from one of three places, and `OpenOptions` has a way in for each:

    made by the rule, from a seed      `new_recipe`
    an array or a picture              `with_cells`
    a file                             `open_file`
"""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from tca.errors import TcaError, errors_located_at, excerpt, printable
from tca.files.opener import open_document, with_checked_looks
from tca.files.user_resolver import UserResolver
from tca.formats.document import Document
from tca.formats.patterns.common import check_states
from tca.sim.array_start import with_blocks_aligned
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import pattern_in
from tca.sim.geometry.grid import TORUS, Grid, sides_of
from tca.sim.names import match, slug
from tca.sim.notations.grids import change_grid
from tca.sim.parameters import Integer, Settings
from tca.sim.recipe import FIT_ALL, Recipe
from tca.sim.rule import Rule
from tca.sim.world import Size

RANDOM_SEED_BYTES = 4
"""A seed that tca chooses has this many bytes, so that it is short enough to type."""


@dataclass(frozen=True)
class OpenOptions:
    """The options --rule, --preset, --set, --seed, --size and --pane. Each that was not given is None or empty."""

    rule: str | Rule | None = None
    preset: str | None = None
    settings: Settings = field(default_factory=dict)
    seed: int | None = None
    size: Size | int | None = None
    """The size of the world in cells. A lone number is a width."""
    pane: int | None = None
    """The pane or the entry to take from a file that has several, counting from 1."""
    resolver: UserResolver = field(default_factory=UserResolver)
    prefix: str = "--"
    """The text before an option's name in an error message: `--` for the commands, and nothing for the library."""

    @property
    def sets_quantity(self) -> bool:
        """True if the user has said which quantity to show."""
        return self._sets("quantity")

    def _sets(self, setting: str) -> bool:
        return setting in map(slug, self.settings)

    def size_or(self, default: Size) -> Size:
        """Return the size that was asked for, with anything that it leaves out taken from `default`."""
        if isinstance(self.size, int):
            return Size(self.size, default.height)
        return self.size or default

    def seed_or_random(self) -> int:
        if self.seed is None:
            return int.from_bytes(os.urandom(RANDOM_SEED_BYTES))
        return self.seed

    def base_recipe(self, seed: int) -> Recipe | None:
        """Make the recipe of the preset or of the rule, or return None if neither was given.

        If both were given, the rule replaces that of the preset. The size and the settings are not yet applied.
        """
        rule_recipe = None if self.rule is None else self.resolver.recipe(self.rule, seed)
        if self.preset is None:
            return rule_recipe
        preset_recipe = self._preset_recipe(self.preset, seed)
        return preset_recipe.with_rule(rule_recipe.rule) if rule_recipe else preset_recipe

    def _preset_recipe(self, typed_name: str, seed: int) -> Recipe:
        """Make the recipe of a built-in preset, or of a rule that the user has kept."""
        from tca.settings.profile import Profile
        from tca.sim import catalog

        with errors_located_at("--preset"):
            presets = catalog.presets()
            name = match(typed_name, [*presets, *Profile.load()["rules"]], "preset")
            if name in presets:
                return presets[name].recipe(seed)
            return self.resolver.recipe(name, seed)

    def with_settings(self, recipe: Recipe) -> Recipe:
        """Apply the values of --set to a recipe."""
        if not self.settings:
            return recipe
        from tca.render import look

        with errors_located_at("--set") if self.prefix else nullcontext():
            return look.with_settings(recipe, self.settings)

    def new_recipe(self, seed: int, size: Size) -> Recipe | None:
        """Make a new world's recipe, of this size unless another was asked for. Return None if no rule was named."""
        recipe = self.base_recipe(seed)
        return self.apply_to_generated(recipe, size) if recipe else None

    def apply_to_generated(self, recipe: Recipe, usual_size: Size) -> Recipe:
        """Apply the size and the settings to a recipe that makes its own first cells."""
        recipe = recipe.sized(self.size_or(usual_size))
        return self._on_chosen_grid(self.with_settings(recipe))

    def _on_chosen_grid(self, recipe: Recipe) -> Recipe:
        """Put a discrete rule on the grid that the size and the edge call for, if either was asked for."""
        rule = recipe.rule
        if not isinstance(rule, CellRule) or (self.size is None and not self._sets("edge")):
            return recipe
        if rule.grid:
            return replace(recipe, rule=rule.with_grid(self._changed_grid(recipe, rule.grid)))

        edge = recipe.values["edge"]
        sides = sides_of(recipe.size, rule.ndim)
        if self.size is None or rule.sides(recipe.size) == sides:
            return recipe
        # By itself the rule would take other sides than those that were asked for, so it is given a grid.
        if edge == "endless":
            raise TcaError(f"with no edges this rule cannot begin at that size; set bounds={min(sides)} instead")
        return replace(recipe, rule=rule.with_grid(change_grid(Grid(TORUS, sides), edge, sides)))

    def _changed_grid(self, recipe: Recipe, grid: Grid) -> Grid | None:
        """Apply the size and the edge to the grid that a rule already has. An endless plane has no grid.

        They may change a grid that came from a file, but must agree with one that was typed after --rule.
        """
        is_typed = self.rule is not None
        edge = recipe.values["edge"] if self._sets("edge") else grid.edge
        sides = grid.size if self.size is None else sides_of(recipe.size, recipe.rule.ndim)
        if is_typed:
            # A grid's side of 0 is endless, and stays so. Along it, the size says only how far the first cells extend.
            sides = tuple(side if grid_side else 0 for grid_side, side in zip(grid.size, sides, strict=True))
        new_grid = None if edge == "endless" else change_grid(grid, edge, sides)
        if is_typed and new_grid != grid:
            raise TcaError(f"{excerpt(recipe.rule.name)} names its grid, so it takes no other size or edge")
        return new_grid

    def with_cells(self, recipe: Recipe, place: Callable[[Recipe, Size | int | None], Recipe]) -> Recipe:
        """Give a recipe the cells of an array or a picture, by calling `place` with it and the size.

        The cells go on an endless plane, if the rule allows that.
        """
        if isinstance(recipe.rule, CellRule) and not recipe.rule.needs_edges:
            recipe = recipe.with_values({"edge": "endless"})
        # The settings may change which cells are allowed, so they come first.
        recipe = self.with_settings(replace(recipe, origin=None))
        return place(recipe, self.size)

    def with_size_and_settings(self, recipe: Recipe) -> Recipe:
        """Apply the size and the settings to a recipe whose first cells are already chosen."""
        if self.size is not None:
            resized = self.with_settings(recipe.resized(self.size_or(recipe.size)))
            return with_blocks_aligned(self._on_chosen_grid(resized))
        recipe = self._on_chosen_grid(self.with_settings(recipe))
        size_needed = recipe.origin.room_under(recipe.values) if recipe.origin else None
        return replace(recipe, size=size_needed) if size_needed else recipe

    def open_file(self, path: str | Path, seed: int, fits: bool = False) -> Document:
        """Read a file, and apply these options. With `fits`, the view shows every cell unless a setting changes it."""
        options_for_file = replace(self, resolver=self.resolver.for_file(Path(path)))
        override = options_for_file.base_recipe(seed)  # This loads any rule of the user's that the file may need.
        document = open_document(path, self.resolver)
        return self.apply_to_document(document, path, seed, override, fits)

    def apply_to_document(
        self, document: Document, path: str | Path, seed: int, override: Recipe | None, fits: bool
    ) -> Document:
        """Apply these options to a document that was read from `path`.

        `override` is the result of `base_recipe`: the rule or the preset, if any, that is to replace the file's own.
        """
        # Only a rule that the user wrote in Python has a `code_digest`.
        if override and override.rule.provenance.code_digest:
            file_uses_it_already = any(recipe.rule is override.rule for recipe in document.recipes)
            if file_uses_it_already:  # --rule named this .py file only so that the document's own rule could be found.
                override = None
        document = self.choose_pane(document, path)

        def apply_to_recipe(recipe: Recipe) -> Recipe:
            if document.place_cells and (override or self.size):
                recipe = replace(self.with_cells(override or recipe, document.place_cells), name=recipe.name)
            elif override:
                recipe = self._with_override(recipe, override)
            if fits and recipe.origin and recipe.rule.ndim == 2:
                recipe = recipe.with_look(detail=FIT_ALL)
            # A saved history can be replayed only with its own seed.
            has_saved_history = recipe.origin in document.saved_histories
            if self.seed is not None and not has_saved_history:
                recipe = replace(recipe, seed=seed)
            return self.with_size_and_settings(recipe)

        with errors_located_at(printable(str(path))):
            return replace(document, recipes=tuple(map(apply_to_recipe, document.recipes)))

    def choose_pane(self, document: Document, path: str | Path) -> Document:
        """Return just the pane or the entry that --pane asks for, or the whole document if it was not given."""
        if self.pane is None:
            return document
        count = len(document.entries or document.recipes)
        with errors_located_at(f"{self.prefix}pane"):
            index = Integer(1, 1, count).parse(self.pane) - 1
        if not document.entries:
            return replace(document, recipes=(document.recipes[index],))
        with errors_located_at(printable(str(path))):
            return with_checked_looks(document.entries[index].open())

    def _with_override(self, recipe: Recipe, override: Recipe) -> Recipe:
        """Put a file's cells under the rule or the preset that the user named in place of the file's own."""
        start_is_in_formula = not recipe.origin and recipe.rule.provenance.is_typed_formula
        if start_is_in_formula and recipe.rule.can_change_to(override.rule):
            # The formula's `start` lines make the first cells, and would be lost with it. So make those cells now.
            first_cells = replace(recipe, seed=override.seed).create().saved()
            recipe = replace(recipe, origin=first_cells)
        changed = recipe.with_rule(override.rule).with_cells_from(recipe.rule)
        # --rule may name a preset too. The recipe then has a name that is not simply its rule's.
        is_preset = self.preset or slug(override.name) not in ("", override.rule.name)
        if is_preset and not runs_patterns(recipe.rule):  # A preset also replaces the parameters and the look.
            return replace(changed, values=override.values, look=override.look)
        if cells := pattern_in(changed):
            check_states(cells.highest_state, changed.rule)
        return changed
