"""The user's favourites, and the variations of them that are shown."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from tca.errors import TcaError
from tca.evolution.variation import cross, mutate
from tca.files.opener import open_document
from tca.files.user_resolver import UserResolver
from tca.scenes.inventions.names import invent_name
from tca.settings.atomic import typed_path
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.recipe import Recipe

NUDGE_STRENGTH = 0.02
"""The mutation that makes a favourite play out differently each time, yet still look like itself."""
CHILD_MUTATION_STRENGTH = 0.1
"""The mutation that makes a child visibly unlike its parents."""


class Favourite(NamedTuple):
    """One pane of a file that the user has marked as a favourite."""

    path: str
    """The file, as the profile spells it."""
    recipe: Recipe


class FavouriteFiles:
    """Opens the files of favourites, each only once. Those that cannot be opened are added to `problems`."""

    def __init__(self, resolver: UserResolver, problems: list[str]) -> None:
        self._resolver = resolver
        self._problems = problems
        self._recipes_by_path: dict[str, Sequence[Recipe]] = {}

    def load(self, paths: Collection[str]) -> list[Favourite]:
        """List the favourites in these files, in order."""
        favourites = []
        for path in dict.fromkeys(paths):
            if path not in self._recipes_by_path:
                self._recipes_by_path[path] = self._open(path)
            favourites += [Favourite(path, recipe) for recipe in self._recipes_by_path[path]]
        return favourites

    def _open(self, path: str) -> Sequence[Recipe]:
        try:
            recipes = open_document(typed_path(path).absolute(), self._resolver).recipes
            for recipe in recipes:
                recipe.create()  # Any error should come now, and not when it is picked.
                if recipe.rule.fault:
                    raise TcaError(f"{path}: {recipe.rule.fault}")
        except TcaError as error:
            self._problems.append(f"a favourite was left out: {error}")
            return ()
        return recipes


def nudge_parameters(favourite: Recipe, rng: Random) -> Recipe:
    """Mutate a favourite very slightly. A pattern's rule is left alone, as the least change to one is a large one."""
    if runs_patterns(favourite.rule):
        return favourite
    return mutate(favourite, rng, NUDGE_STRENGTH)


def breed_child(favourite: Recipe, mates: Sequence[Recipe], rng: Random) -> Recipe:
    """Make a mutated child of a favourite, with a name and a start of its own.

    The other parent is one of `mates` that has the same kind of rule. That may be the favourite itself.
    """
    mother = favourite.without_resumed_cells
    father = one_of([mate for mate in mates if type(mate.rule) is type(mother.rule)], rng)
    if father is favourite:
        child = mother
        parents = mother.title
    else:
        child = cross(mother, father, rng)
        parents = f"{mother.title} and {father.title}"
    child = mutate(child, rng, CHILD_MUTATION_STRENGTH, changes_equations=True)
    return replace(child, seed=new_seed(rng), name=invent_name(rng), caption=f"A child of {parents}.")
