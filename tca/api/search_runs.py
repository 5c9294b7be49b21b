"""Searches that are under way: a census, a hunt, or the collisions of two patterns.

The library and the commands both use these, so that each decision about a search is made in one place. The library
calls `Search.finish`. A command takes the batches one by one, to show its progress and to survive Ctrl-C.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, TypeVar

from tca.api.results import SOUPS, Census
from tca.objects.collide.collisions import Reaction, ReactionBatch, reactions, simplest_first
from tca.objects.soups.census import first_tally, tallies
from tca.objects.soups.hunt import RuleTrial, rank_trials, run_trials
from tca.objects.soups.run import Soups
from tca.objects.soups.tally import Tally
from tca.objects.workers import Workers, workers_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

Batch = TypeVar("Batch")


class Search(ABC, Generic[Batch]):
    """A search whose results arrive in batches. It can be reported on after any of them."""

    @abstractmethod
    def batches(self, workers: Workers) -> Iterator[Batch]:
        """Run the search, and yield its results in order. The caller passes each batch to `add`."""

    @abstractmethod
    def add(self, batch: Batch) -> None:
        """Add the next batch to the results so far."""

    @property
    @abstractmethod
    def share_done(self) -> float:
        """The share of the search whose results have been added, from 0 to 1."""

    def finish(self, jobs: int) -> None:
        """Run the whole search, on `jobs` cores of this machine."""
        with workers_for(jobs) as workers:
            for batch in self.batches(workers):
                self.add(batch)


class CensusSearch(Search[Tally]):
    """A census. Making one runs its first few soups, which decide whether the rest are worth running."""

    def __init__(self, rule: CellRule, soups: Soups, count: int | None = None) -> None:
        """Run the first soups. Without a `count`, the census has all the given soups, or the usual number."""
        self._rule = rule
        self._soups = soups
        if soups.given:
            self._count = min(count or len(soups.given), len(soups.given))
        else:
            self._count = count or int(SOUPS.default)
        self.total = first_tally(rule, soups, self._count)
        self._remaining = range(self.total.soups, self._count)
        self.stops_early = bool(self._remaining) and not self.total.mostly_settles and not soups.given
        """True if too few random soups settle for the rest to be run. A user's own soups are always all run."""

    def batches(self, workers: Workers) -> Iterator[Tally]:
        if not self.stops_early:
            yield from tallies(self._rule, self._soups, self._remaining, workers)

    def add(self, batch: Tally) -> None:
        self.total.add(batch)

    @property
    def share_done(self) -> float:
        return self.total.soups / self._count

    def census(self) -> Census:
        """Sum up the soups so far. This runs the slowest of them again, to find exactly when they settled."""
        return Census.of(self.total, self._rule, self._soups)


class HuntSearch(Search[RuleTrial]):
    """A hunt through the rules near one rule. Each batch is the result of running a few soups under one rule."""

    def __init__(self, start: CellRule, soups: Soups, rule_count: int) -> None:
        self._start = start
        self._soups = soups
        self._rule_count = rule_count
        self.trials: list[RuleTrial] = []
        self.rules_with_new_ships = 0

    def batches(self, workers: Workers) -> Iterator[RuleTrial]:
        return run_trials(self._start, self._soups, self._rule_count, workers)

    def add(self, batch: RuleTrial) -> None:
        self.trials.append(batch)
        if batch.new_ships:
            self.rules_with_new_ships += 1

    @property
    def share_done(self) -> float:
        return len(self.trials) / self._rule_count

    def best_first(self) -> list[RuleTrial]:
        return rank_trials(self.trials)


class CollisionSearch(Search[ReactionBatch]):
    """A search that runs each way in which two patterns can meet."""

    def __init__(self, starts: list[Pattern], rule: CellRule) -> None:
        self._starts = starts
        self._rule = rule
        self._share_done = 0.0
        self.reactions: list[Reaction] = []

    def batches(self, workers: Workers) -> Iterator[ReactionBatch]:
        return reactions(self._starts, self._rule, workers)

    def add(self, batch: ReactionBatch) -> None:
        self.reactions += batch.reactions
        self._share_done = batch.share_done

    @property
    def share_done(self) -> float:
        return self._share_done

    def simplest_first(self) -> list[Reaction]:
        return sorted(self.reactions, key=simplest_first)
