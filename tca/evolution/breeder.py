"""Capow's evolution: panes are scored by their entropy, and the worst give way to the best.

Capow is Rudy Rucker's program for continuous automata. The settings keep its words: to *zap* is to give a pane a random
rule, and the *stripe* test finds a pane that is stuck, which is to say uniform or only repeating.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from tca.evolution.analysis import entropy, is_stuck
from tca.evolution.variation import cross, mutate, randomize
from tca.sim.arrays import Random, one_of
from tca.sim.parameters import Choice, Flag, Integer, Parameters, Real, defaults
from tca.sim.recipe import Recipe
from tca.sim.world import World


class BreedingMethod(Choice):
    """The choice of what replaces a losing pane. It is stored in Capow's words, and shown in plainer ones."""

    def show(self, value: str) -> str:
        return {"zap": "random", "clone": "copies", "breed": "children"}[value]


BREEDING: Parameters = {
    "strength": Real(0.1, 0, 0.9, label="size of a mutation", help="How much a mutation changes"),
    "breeding": Flag(False, help="Every so often, replace the panes that score worst"),
    "cycle": Integer(600, 50, 10_000, log=True, label="steps between", help="Steps between breedings"),
    "method": BreedingMethod(
        "zap",
        ("zap", "clone", "breed"),
        label="the worst become",
        help="The worst become random, copies of the best, or their children",
    ),
    "goal": Real(0.5, 0, 1, label="entropy wanted", help="The entropy that scores best"),
    "bonus": Real(200, 0, 10_000, label="best score", help="The score for meeting the goal exactly"),
    "stripe_penalty": Real(
        -100, -10_000, 0, label="score if stuck", help="Added each time a pane dies out or merely repeats"
    ),
    "stripe_zap": Flag(False, label="new rule if stuck", help="Such a pane gets a random rule at once, and no penalty"),
    "stripe_reseed": Flag(True, label="restart if stuck", help="Such a pane starts again"),
    "mutate": Flag(False, label="mutate every time", help="Every pane mutates at each breeding"),
}


class Reading(NamedTuple):
    """What the breeder knows of one pane at one moment."""

    generation: int
    entropy: float
    is_stuck: bool

    @classmethod
    def of(cls, world: World, tests_stripes: bool = True) -> Self:
        """Read a world. The stripe test steps a copy of it, so leave that out when only the score is shown."""
        can_step = not world.recipe.rule.fault
        return cls(world.generation, entropy(world), tests_stripes and can_step and is_stuck(world))


class Breeder:
    """Scores the panes from readings of them, and says which are to be replaced. Panes are known by their indices."""

    def __init__(self) -> None:
        self.settings = defaults(BREEDING)
        self.readings: dict[int, Reading] = {}
        """The latest reading of each pane."""
        self.steps_since_breeding = 0.0
        """The steps that the average pane has taken since the last breeding."""
        self._penalties: dict[int, float] = {}

    def score(self, index: int) -> float:
        """Score a pane by how near its entropy is to the goal, with its penalties for being stuck."""
        reading = self.readings.get(index)
        nearness = 1 - abs(reading.entropy - self.settings["goal"]) if reading else 0
        return float(self.settings["bonus"] * nearness + self._penalties.get(index, 0))

    def observe(self, recipes: Sequence[Recipe], readings: Sequence[Reading], rng: Random) -> dict[int, Recipe]:
        """Take in a reading of every pane, and return new recipes for the panes that are to start afresh."""
        previous_readings = self.readings
        self.readings = dict(enumerate(readings))
        if not self.settings["breeding"]:
            return {}
        for index, reading in self.readings.items():
            self.steps_since_breeding += _steps_between(previous_readings.get(index), reading) / len(readings)
        replacements = self._deal_with_stuck_panes(recipes, rng)
        if self.steps_since_breeding >= self.settings["cycle"] and len(recipes) > 1:
            replacements |= self._breed(recipes, rng)
            self.steps_since_breeding = 0
            self._penalties = {}
        for index in replacements:
            self.readings[index] = self.readings[index]._replace(generation=0)
        return replacements

    def _deal_with_stuck_panes(self, recipes: Sequence[Recipe], rng: Random) -> dict[int, Recipe]:
        replacements = {}
        for index, reading in self.readings.items():
            if not reading.is_stuck:
                continue
            if self.settings["stripe_zap"]:
                replacements[index] = randomize(recipes[index], rng)
                continue
            self._penalties[index] = self._penalties.get(index, 0) + self.settings["stripe_penalty"]
            if self.settings["stripe_reseed"]:
                replacements[index] = recipes[index].reseeded(rng)
        return replacements

    def _breed(self, recipes: Sequence[Recipe], rng: Random) -> dict[int, Recipe]:
        """Replace the panes below the best three quarters by the chosen method, and the very worst at random."""
        shuffled = rng.permutation(len(recipes)).tolist()  # So that ties fall at random.
        best_first = sorted(shuffled, key=self.score, reverse=True)
        quarter = max(1, len(recipes) // 4)
        parents = [recipes[index] for index in best_first[:quarter]]
        # Of four panes Capow replaces only the worst, which leaves the method with nothing to do. So two go here.
        survivor_count = max(1, min(3 * quarter, len(recipes) - 2))
        *losers, worst = best_first[survivor_count:]
        replacements = {index: self._replace_loser(recipes[index], parents, rng) for index in losers}
        replacements[worst] = randomize(recipes[worst], rng)
        if not self.settings["mutate"]:
            return replacements
        return {
            index: mutate(replacements.get(index, recipe), rng, self.settings["strength"])
            for index, recipe in enumerate(recipes)
        }

    def _replace_loser(self, loser: Recipe, parents: Sequence[Recipe], rng: Random) -> Recipe:
        method = self.settings["method"]
        if method == "clone":
            return one_of(parents, rng).reseeded(rng)
        if method == "breed":
            return cross(one_of(parents, rng), one_of(parents, rng), rng)
        return randomize(loser, rng)


def _steps_between(earlier: Reading | None, later: Reading) -> int:
    """Count a pane's steps between two readings. If it has been restarted meanwhile, they count from its start."""
    if earlier and earlier.generation <= later.generation:
        return later.generation - earlier.generation
    return later.generation
