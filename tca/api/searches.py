"""The searches of the library. They use one core unless asked, since workers import the caller's script again."""

import os
from collections.abc import Iterable
from typing import Any

from tca.api.arguments import checked_integer, checked_options
from tca.api.functions import pattern
from tca.api.pattern import Pattern, cells_under
from tca.api.results import SOUPS, Census, Collision, HuntedRule
from tca.api.search_runs import CensusSearch, CollisionSearch, HuntSearch
from tca.errors import TcaError, errors_located_at
from tca.objects.collide import collisions
from tca.objects.soups.hunt import USUAL_RULE_COUNT, RuleTrial, checked_start_rule
from tca.objects.soups.run import MAX_RANDOM_SIDE, Soups, soup_rule
from tca.objects.soups.symmetries import SYMMETRIES
from tca.sim.discrete import pattern as plain
from tca.sim.discrete.discrete_rule import named_grid
from tca.sim.discrete.engines.tiles.soup_runner import MAX_SOUP_SIDE
from tca.sim.discrete.rule import CellRule
from tca.sim.parameters import Choice, Integer, Real
from tca.sim.resolver import Resolver
from tca.sim.rule import Rule

# The ranges of the searches' arguments, which the commands' options share.
SYMMETRY = Choice("C1", tuple(SYMMETRIES))
SIDE = Integer(16, 1, MAX_RANDOM_SIDE)
DENSITY = Real(0.5, 0, 1)
JOBS = Integer(1, 1, 4096)
RULES_TO_HUNT = Integer(USUAL_RULE_COUNT, 1, 10**6)


def endless_rule(rule: str | os.PathLike[str] | Rule) -> Rule:
    """Resolve a rule's name, text or file, and refuse a rule that names a bounded grid."""
    options = checked_options(rule, size=None, seed=0, settings={})
    resolved = options.resolver.recipe(options.rule or "").rule
    if grid := named_grid(resolved):
        raise TcaError(f"soups are run on the endless plane, so leave out the grid {grid}")
    return resolved


def given_soups(patterns: Iterable[Pattern], rule: CellRule) -> Soups:
    """Check a user's own patterns, and number them as the soups of a census."""
    given = {}
    for number, soup in enumerate(patterns):
        with errors_located_at(f"soup {number}"):
            # Anything that is not a pattern is left for `cells_under` to refuse.
            given[number] = cells_under(rule, soup.at_first_turn if isinstance(soup, Pattern) else soup)
            if max(given[number].bounds.size) > MAX_SOUP_SIDE:
                raise TcaError(f"a soup's sides are at most {MAX_SOUP_SIDE} cells")
    if not given:
        raise TcaError("there are no soups")
    return Soups(given=given)


def _random_soups(
    rule: CellRule, seed: int | None, symmetry: str, size: int | None = None, density: float = 0.5
) -> Soups:
    """Check the arguments that describe random soups."""
    seed = checked_options(rule=None, size=None, seed=seed, settings={}).seed_or_random()
    with errors_located_at("symmetry"):
        symmetry = SYMMETRY.parse(symmetry)
    with errors_located_at("density"):
        density = DENSITY.parse(density)
    side = None if size is None else checked_integer("size", SIDE, size)
    return Soups(seed, symmetry, side, density).checked(rule)


def census(
    rule: str | os.PathLike[str] | Rule = "B3/S23",
    *,
    soups: int | Iterable[Pattern] = SOUPS.default,
    seed: int | None = None,
    symmetry: str = "C1",
    size: int | None = None,
    density: float = 0.5,
    jobs: int = 1,
) -> Census:
    """Run soups until they settle, and count the objects that they leave. It stops early if few settle.

    Args:
        rule: Anything that `create` takes.
        soups: How many random ones, or some patterns of your own.
        seed: The same seed gives the same census.
        symmetry: One of Catagolue's, such as `D8_1`.
        size: The side of the random square. Usually 16.
        density: The share of its cells that are alive.
        jobs: The cores to use. With more than 1, a script must call this under `if __name__ == "__main__":`.

    >>> next(iter(tca.census("life", soups=100, seed=1).objects))
    'xs4_33'
    """
    cell_rule = soup_rule(endless_rule(rule))
    chosen = _random_soups(cell_rule, seed, symmetry, size, density)
    if isinstance(soups, Iterable) and not isinstance(soups, str):
        if chosen.has_random_options:
            raise TcaError("symmetry, size and density are for random soups")
        search = CensusSearch(cell_rule, given_soups(soups, cell_rule))
    else:
        search = CensusSearch(cell_rule, chosen, checked_integer("soups", SOUPS, soups))
    search.finish(checked_integer("jobs", JOBS, jobs))
    return search.census()


def hunt(
    rule: str | os.PathLike[str] | Rule = "B3/S23",
    *,
    rules: int = USUAL_RULE_COUNT,
    seed: int | None = None,
    symmetry: str = "C1",
    jobs: int = 1,
) -> list[HuntedRule]:
    """Search the rules near one rule for new spaceships. The best come first. Nothing is saved.

    Args:
        rule: Where to begin.
        rules: How many to try.
        seed: The same seed gives the same hunt.
        symmetry: That of the soups, as for `census`.
        jobs: The cores to use, as for `census`.

    >>> len(tca.hunt("life", rules=2, seed=1))
    2
    """
    start = checked_start_rule(endless_rule(rule))
    soups = _random_soups(start, seed, symmetry)
    jobs = checked_integer("jobs", JOBS, jobs)
    search = HuntSearch(start, soups, checked_integer("rules", RULES_TO_HUNT, rules))
    search.finish(jobs)
    return [_hunted_rule_of(trial) for trial in search.best_first()]


def _hunted_rule_of(trial: RuleTrial) -> HuntedRule:
    rule = Resolver().cell_rule(trial.rule)
    ships = [Pattern(specimen.cells, rule) for specimen in trial.ships]
    finds = [Pattern(specimen.cells, rule) for specimen in trial.finds]
    return HuntedRule(trial.rule, trial.behaviour, ships, finds)


def collision_starts(named_patterns: Iterable[tuple[str, Pattern]]) -> tuple[list[plain.Pattern], CellRule]:
    """List the ways in which two patterns can meet, and return those with the rule, which is the first pattern's.

    Each pattern comes after the name by which errors refer to it.
    """
    pairs = list(named_patterns)
    _, first = pairs[0]
    rule = collisions.colliding_rule(first.rule)
    cycles = []
    for name, given in pairs:
        with errors_located_at(name):
            cycles.append(collisions.checked_cycle(cells_under(rule, given.at_first_turn), rule))
    return collisions.starts_of(*cycles), rule


def collide(first: Any, second: Any, *, jobs: int = 1) -> list[Collision]:
    """Try every distinct way in which a spaceship can meet another object. The simplest outcomes come first.

    Args:
        first: A pattern, or anything that `pattern` takes. Its rule is used.
        second: Another. Both must repeat, and one must move.
        jobs: The cores to use, as for `census`.

    >>> len(tca.collide("glider", "glider"))
    71
    """
    starts, rule = collision_starts([("the first pattern", pattern(first)), ("the second pattern", pattern(second))])
    search = CollisionSearch(starts, rule)
    search.finish(checked_integer("jobs", JOBS, jobs))
    return [
        Collision(Pattern(reaction.cells, rule), reaction.settled_at, reaction.census)
        for reaction in search.simplest_first()
    ]
