"""Capow's evolution: panes are scored by their entropy, and the worst give way to the best."""

from collections.abc import Sequence
from typing import NamedTuple

from tca.evolution.analysis import entropy, is_stuck
from tca.evolution.variation import cross, mutate, randomize
from tca.experiment.simulation import Simulation
from tca.sim.arrays import Random, one_of
from tca.sim.parameters import Choice, Flag, Integer, Parameters, Real, Settings, defaults
from tca.sim.recipe import Recipe


class Method(Choice):
    """Its options are Capow's words."""

    def show(self, value: str) -> str:
        return {"zap": "random", "clone": "copies", "breed": "children"}[value]


BREEDING: Parameters = {
    "strength": Real(0.1, 0, 0.9, help="How much a mutation changes"),
    "breeding": Flag(False, help="Every so often, replace the panes that score worst"),
    "cycle": Integer(600, 50, 10_000, log=True, help="Steps between breedings"),
    "method": Method(
        "zap", ("zap", "clone", "breed"), help="The worst become random, copies of the best, or their children"
    ),
    "goal": Real(0.5, 0, 1, help="The entropy that scores best"),
    "bonus": Real(200, 0, 10_000, help="The score for meeting the goal exactly"),
    "stripe_penalty": Real(-100, -10_000, 0, help="Added each time a pane dies out or merely repeats"),
    "stripe_zap": Flag(False, help="Such a pane gets a random rule at once, and no penalty"),
    "stripe_reseed": Flag(True, help="Such a pane starts again"),
    "mutate": Flag(False, help="Every pane mutates at each breeding"),
}


class Reading(NamedTuple):
    generation: int
    entropy: float
    is_stuck: bool

    @classmethod
    def of(cls, simulation: Simulation, tests_stripes: bool = True) -> "Reading":
        world = simulation.world
        return cls(world.generation, entropy(world), tests_stripes and not world.recipe.rule.fault and is_stuck(world))


class Breeder:
    def __init__(self) -> None:
        self.settings = defaults(BREEDING)
        self.readings: dict[int, Reading] = {}
        self._penalties: dict[int, float] = {}
        self.steps = 0.0
        """Into the cycle, for the average pane."""

    def score(self, index: int) -> float:
        nearness = 1 - abs(self.readings[index].entropy - self.settings["goal"]) if index in self.readings else 0
        return float(self.settings["bonus"] * nearness + self._penalties.get(index, 0))

    def observe(self, recipes: Sequence[Recipe], readings: Sequence[Reading], rng: Random) -> dict[int, Recipe]:
        """Take a reading of every pane, and return the recipes that are to start afresh."""
        settings = self.settings
        before = self.readings
        self.readings = dict(enumerate(readings))
        if not settings["breeding"]:
            return {}
        changed = {}
        for index, reading in enumerate(readings):
            earlier = before[index].generation if index in before else 0
            self.steps += (reading.generation - (earlier if earlier <= reading.generation else 0)) / len(readings)
            if reading.is_stuck and settings["stripe_zap"]:
                changed[index] = randomize(recipes[index], rng)
            elif reading.is_stuck:
                self._penalties[index] = self._penalties.get(index, 0) + settings["stripe_penalty"]
                changed |= {index: recipes[index].reseeded(rng)} if settings["stripe_reseed"] else {}
        if self.steps >= settings["cycle"] and len(recipes) > 1:
            changed |= _next_generation(recipes, [self.score(index) for index in range(len(recipes))], settings, rng)
            self.steps = 0
            self._penalties = {}
        self.readings |= {index: self.readings[index]._replace(generation=0) for index in changed}
        return changed


def _next_generation(
    recipes: Sequence[Recipe], scores: Sequence[float], settings: Settings, rng: Random
) -> dict[int, Recipe]:
    ranked = sorted(rng.permutation(len(recipes)).tolist(), key=lambda index: -scores[index])
    quarter = max(1, len(recipes) // 4)
    best = [recipes[index] for index in ranked[:quarter]]
    methods = {
        "zap": lambda old: randomize(old, rng),
        "clone": lambda old: one_of(best, rng).reseeded(rng),
        "breed": lambda old: cross(one_of(best, rng), one_of(best, rng), rng),
    }
    # Of four panes Capow replaces only the last, which leaves the method with nothing to do.
    losers = ranked[max(1, min(3 * quarter, len(ranked) - 2)) : -1]
    changed = {index: methods[settings["method"]](recipes[index]) for index in losers}  # type: ignore[no-untyped-call]
    changed[ranked[-1]] = randomize(recipes[ranked[-1]], rng)
    if settings["mutate"]:
        return {i: mutate(changed.get(i, recipe), rng, settings["strength"]) for i, recipe in enumerate(recipes)}
    return changed
