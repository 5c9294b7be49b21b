"""The searches of the library. They use one core unless asked, since workers import the caller's script again."""

import os
from collections.abc import Iterable
from typing import Any

from tca.api.arguments import checked_integer, checked_options
from tca.api.functions import pattern
from tca.api.pattern import Pattern, cells_under
from tca.api.results import SOUPS, Census, Collision, HuntedRule
from tca.errors import TcaError, located
from tca.objects.collide import collisions
from tca.objects.soups.census import first_tally, tallies
from tca.objects.soups.hunt import RULES, hunted_rule, ranked, trials
from tca.objects.soups.run import LARGEST_SIDE, Soups, soup_rule
from tca.objects.soups.symmetries import SYMMETRIES
from tca.objects.workers import workers_for
from tca.sim.discrete import pattern as plain
from tca.sim.discrete.discrete_rule import named_grid
from tca.sim.discrete.engines.tiles.soup_runner import MAX_SOUP_SIDE
from tca.sim.discrete.rule import CellRule
from tca.sim.parameters import Choice, Integer, Real
from tca.sim.resolver import Resolver
from tca.sim.rule import Rule

SYMMETRY = Choice("C1", tuple(SYMMETRIES))
SIDE, DENSITY = Integer(16, 1, LARGEST_SIDE), Real(0.5, 0, 1)
JOBS, HUNTED = Integer(1, 1, 4096), Integer(RULES, 1, 10**6)


def endless_rule(rule: str | os.PathLike[str] | Rule) -> Rule:
    options = checked_options(rule, None, 0, {})
    found = options.resolver.recipe(options.rule or "").rule
    if grid := named_grid(found):
        raise TcaError(f"soups are run on the endless plane, so leave out the grid {grid}")
    return found


def given_soups(patterns: Iterable[Pattern], rule: CellRule) -> Soups:
    given = {}
    for number, each in enumerate(patterns):
        with located(f"soup {number}"):
            given[number] = cells_under(rule, each.at_first_turn if isinstance(each, Pattern) else each)
            if max(given[number].bounds.size) > MAX_SOUP_SIDE:
                raise TcaError(f"a soup's sides are at most {MAX_SOUP_SIDE} cells")
    if not given:
        raise TcaError("there are no soups")
    return Soups(given=given)


def _random_soups(
    rule: CellRule, seed: int | None, symmetry: str, size: int | None = None, density: float = 0.5
) -> Soups:
    seed = checked_options(None, None, seed, {}).seed_or_random()
    with located("symmetry"):
        symmetry = SYMMETRY.parse(symmetry)
    with located("density"):
        density = DENSITY.parse(density)
    return Soups(seed, symmetry, None if size is None else checked_integer("size", SIDE, size), density).checked(rule)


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
        if chosen != Soups(chosen.seed):
            raise TcaError("symmetry, size and density are for random soups")
        chosen = given_soups(soups, cell_rule)
    count = len(chosen.given) or checked_integer("soups", SOUPS, soups)
    total = first_tally(cell_rule, chosen, count)
    with workers_for(checked_integer("jobs", JOBS, jobs)) as workers:
        rest = range(total.soups, count if total.mostly_settles or chosen.given else 0)
        for tally in tallies(cell_rule, chosen, rest, workers):
            total.add(tally)
    return Census.of(total, cell_rule, chosen)


def hunt(
    rule: str | os.PathLike[str] | Rule = "B3/S23",
    *,
    rules: int = RULES,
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
    start = hunted_rule(endless_rule(rule))
    soups = _random_soups(start, seed, symmetry)
    with workers_for(checked_integer("jobs", JOBS, jobs)) as workers:
        found = ranked(list(trials(start, soups, checked_integer("rules", HUNTED, rules), workers)))
    results = []
    for trial in found:
        own = Resolver().cell_rule(trial.rule)
        ships, finds = ([Pattern(each.cells, own) for each in kind] for kind in (trial.ships, trial.finds))
        results.append(HuntedRule(trial.rule, trial.behaviour, ships, finds))
    return results


def collision_starts(named: Iterable[tuple[str, Pattern]]) -> tuple[list[plain.Pattern], CellRule]:
    """Of two patterns, under the first one's rule. Each has a name for errors."""
    pairs = list(named)
    rule = collisions.colliding_rule(pairs[0][1].rule)
    cycles = []
    for name, each in pairs:
        with located(name):
            cycles.append(collisions.periodic(cells_under(rule, each.at_first_turn), rule))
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
    with workers_for(checked_integer("jobs", JOBS, jobs)) as workers:
        found = [each for _, batch in collisions.reactions(starts, rule, workers) for each in batch]
    return [
        Collision(Pattern(cells, rule), at, left) for cells, at, left in sorted(found, key=collisions.simplest_first)
    ]
