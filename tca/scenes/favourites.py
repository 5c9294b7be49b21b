"""The user's favourites, and their offspring."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tca.errors import TcaError
from tca.evolution.variation import cross, mutate
from tca.files.opener import open_document
from tca.files.user_resolver import UserResolver
from tca.scenes.inventions.names import new_name
from tca.settings.atomic import typed_path
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.recipe import Recipe


class Favourites:
    def __init__(self, resolver: UserResolver, problems: list[str]) -> None:
        self._resolver = resolver
        self._problems = problems
        self._opened: dict[str, Sequence[Recipe]] = {}

    def among(self, paths: Collection[str]) -> list[tuple[str, Recipe]]:
        """Each with its path. Those that cannot be opened are reported once."""
        self._opened |= {path: self._open(path) for path in dict.fromkeys(paths) if path not in self._opened}
        return [(path, recipe) for path in dict.fromkeys(paths) for recipe in self._opened[path]]

    def _open(self, path: str) -> Sequence[Recipe]:
        try:
            recipes = open_document(typed_path(path).absolute(), self._resolver).recipes
            for recipe in recipes:
                recipe.create()
                if recipe.rule.fault:
                    raise TcaError(f"{path}: {recipe.rule.fault}")
        except TcaError as error:
            self._problems.append(f"a favourite was left out: {error}")
            return ()
        return recipes


def barely_changed(favourite: Recipe, rng: Random) -> Recipe:
    """The least change to a discrete rule is a large one."""
    return favourite if runs_patterns(favourite.rule) else mutate(favourite, rng, 0.02)


def child_of(favourite: Recipe, others: Sequence[Recipe], rng: Random) -> Recipe:
    """By a favourite of the same kind, which may be itself. It begins from a new start."""
    mother = favourite.without_resumed_cells
    father = one_of([each for each in others if type(each.rule) is type(mother.rule)], rng)
    child = mother if father is favourite else cross(mother, father, rng)
    child = mutate(child, rng, 0.1, changes_equations=True)
    parents = mother.title if father is favourite else f"{mother.title} and {father.title}"
    return replace(child, seed=new_seed(rng), name=new_name(rng), caption=f"A child of {parents}.")
