"""Turns what the user asked for, by options or through the library, into recipes."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from tca.errors import TcaError, excerpt, located, printable
from tca.files.opener import checked, open_document
from tca.files.user_resolver import UserResolver
from tca.formats.document import Document
from tca.formats.patterns.common import check_states
from tca.sim.array_start import with_blocks_aligned
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import pattern_in
from tca.sim.geometry.grid import Grid, sides_of
from tca.sim.names import match, slug
from tca.sim.notations.grids import regridded
from tca.sim.parameters import Integer, Settings
from tca.sim.recipe import FIT_ALL, Recipe
from tca.sim.rule import Rule
from tca.sim.world import Size


@dataclass(frozen=True)
class OpenOptions:
    rule: str | Rule | None = None
    preset: str | None = None
    settings: Settings = field(default_factory=dict)
    seed: int | None = None
    size: Size | int | None = None
    """A lone number is a width."""
    pane: int | None = None
    resolver: UserResolver = field(default_factory=UserResolver)
    prefix: str = "--"
    """Comes before the name of an option in an error: `--` for the commands, and nothing for the library."""

    @property
    def sets_quantity(self) -> bool:
        return "quantity" in map(slug, self.settings)

    def size_or(self, default: Size) -> Size:
        return Size(self.size, default.height) if isinstance(self.size, int) else self.size or default

    def seed_or_random(self) -> int:
        return int.from_bytes(os.urandom(4)) if self.seed is None else self.seed

    def base_recipe(self, seed: int) -> Recipe | None:
        """The recipe of the preset or of the rule. If both are given, the rule replaces that of the preset."""
        by_rule = None if self.rule is None else self.resolver.recipe(self.rule, seed)
        if self.preset is None:
            return by_rule
        from tca.settings.profile import Profile
        from tca.sim import catalog

        with located("--preset"):
            name = match(self.preset, [*catalog.presets(), *Profile.load()["rules"]], "preset")
            recipe = (
                catalog.presets()[name].recipe(seed) if name in catalog.presets() else self.resolver.recipe(name, seed)
            )
        return recipe.with_rule(by_rule.rule) if by_rule else recipe

    def with_settings(self, recipe: Recipe) -> Recipe:
        if not self.settings:
            return recipe
        from tca.render import look

        with located("--set") if self.prefix else nullcontext():
            return look.with_settings(recipe, self.settings)

    def new_recipe(self, seed: int, size: Size) -> Recipe | None:
        recipe = self.base_recipe(seed)
        return recipe and self.generated(recipe, size)

    def generated(self, recipe: Recipe, usual_size: Size) -> Recipe:
        """For a recipe that makes its own first cells."""
        return self._on_chosen_grid(self.with_settings(recipe.sized(self.size_or(usual_size))))

    def _on_chosen_grid(self, recipe: Recipe) -> Recipe:
        """A size or an edge that was asked for changes a file's grid, and must agree with a grid that was typed."""
        rule = recipe.rule
        has_edge = "edge" in map(slug, self.settings)
        if not isinstance(rule, CellRule) or (self.size is None and not has_edge):
            return recipe
        edge = recipe.values["edge"] if has_edge or not rule.grid else rule.grid.edge
        sides = rule.grid.size if rule.grid and self.size is None else sides_of(recipe.size, rule.ndim)
        if rule.grid:
            if self.rule is not None:  # The size says how long the start is along an endless side of a typed grid.
                sides = tuple(side if own else 0 for own, side in zip(rule.grid.size, sides, strict=True))
            grid = None if edge == "endless" else regridded(rule.grid, edge, sides)
            if grid != rule.grid and self.rule is not None:
                raise TcaError(f"{excerpt(rule.name)} names its grid, so it takes no other size or edge")
            return replace(recipe, rule=rule.on(grid))
        if self.size is None or rule.sides(recipe.size) == sides:
            return recipe
        if edge == "endless":
            raise TcaError(f"with no edges this rule cannot begin at that size; set bounds={min(sides)} instead")
        return replace(recipe, rule=rule.on(regridded(Grid("T", sides), edge, sides)))

    def with_cells(self, recipe: Recipe, place: Callable[[Recipe, Size | int | None], Recipe]) -> Recipe:
        """`place` gives a recipe the cells of an array or a picture. They go on an endless plane if the rule allows."""
        if isinstance(recipe.rule, CellRule) and not recipe.rule.needs_edges:
            recipe = recipe.with_values({"edge": "endless"})
        # The settings may change which cells are allowed, so they come first.
        return place(self.with_settings(replace(recipe, origin=None)), self.size)

    def with_size_and_settings(self, recipe: Recipe) -> Recipe:
        """For a recipe whose first cells are already chosen."""
        if self.size is not None:
            resized = self.with_settings(recipe.resized(self.size_or(recipe.size)))
            return with_blocks_aligned(self._on_chosen_grid(resized))
        recipe = self._on_chosen_grid(self.with_settings(recipe))
        room = recipe.origin and recipe.origin.room_under(recipe.values)
        return replace(recipe, size=room) if room else recipe

    def open_file(self, path: str | Path, seed: int, fits: bool = False) -> Document:
        """A file, as these options change it. With `fits`, the view shows every cell unless a setting changes it."""
        beside_file = replace(self, resolver=self.resolver.for_file(Path(path)))
        override = beside_file.base_recipe(seed)  # This loads any rule of the user's that the file may need.
        return self.applied_to(open_document(path, self.resolver), path, seed, override, fits)

    def applied_to(
        self, document: Document, path: str | Path, seed: int, override: Recipe | None, fits: bool
    ) -> Document:
        """`override` is the `base_recipe`."""
        if (
            override
            and override.rule.provenance.code_digest
            and any(recipe.rule is override.rule for recipe in document.recipes)
        ):
            override = None  # The file already uses this rule of the user's, which was named only to load it.
        document = self.chosen_from(document, path)

        def changed(recipe: Recipe) -> Recipe:
            if document.place and (override or self.size):
                recipe = replace(self.with_cells(override or recipe, document.place), name=recipe.name)
            elif override:
                recipe = self._overridden(recipe, override)
            if fits and recipe.origin and recipe.rule.ndim == 2:
                recipe = recipe.with_look(detail=FIT_ALL)
            # A saved history can be replayed only with its own seed.
            has_own_seed = self.seed is None or recipe.origin in document.pasts
            return self.with_size_and_settings(recipe if has_own_seed else replace(recipe, seed=seed))

        with located(printable(str(path))):
            return replace(document, recipes=tuple(map(changed, document.recipes)))

    def chosen_from(self, document: Document, path: str | Path) -> Document:
        """Just the pane or the entry that was asked for, if one was."""
        if self.pane is None:
            return document
        with located(f"{self.prefix}pane"):
            index = Integer(1, 1, len(document.entries or document.recipes)).parse(self.pane) - 1
        if not document.entries:
            return replace(document, recipes=(document.recipes[index],))
        with located(printable(str(path))):
            return checked(document.entries[index].open())

    def _overridden(self, recipe: Recipe, override: Recipe) -> Recipe:
        if not recipe.origin and recipe.rule.provenance.is_typed_formula and recipe.rule.carries_on(override.rule):
            # The start is part of the formula that is being replaced.
            recipe = replace(recipe, origin=replace(recipe, seed=override.seed).create().saved())
        changed = recipe.with_rule(override.rule).with_cells_from(recipe.rule)
        is_preset = self.preset or slug(override.name) not in ("", override.rule.name)
        if is_preset and not runs_patterns(recipe.rule):  # A preset also replaces the parameters and the look.
            return replace(changed, values=override.values, look=override.look)
        if cells := pattern_in(changed):
            check_states(cells.highest_state, changed.rule)
        return changed
