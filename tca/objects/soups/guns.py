"""Finds the guns and puffers in a soup that does not settle."""

from itertools import islice

import numpy as np

from tca.errors import TcaError
from tca.objects.cycles.periods import steady_growth
from tca.objects.identify.run import identify
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.objects.soups.run import Limits, recogniser_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

FIRST_TEST, LEAST_WINDOW = 1024, 96
"""Generations."""
MOST_TRIED, SECONDS = 4, 10
UNNAMED = "steadily growing pattern"


def engines_in(soup: Pattern, rule: CellRule, limits: Limits) -> list[str]:
    """A title for each kind."""
    limits = limits.for_start(rule, soup.bounds.volume)
    world = rule.endless_world(soup)
    populations = [soup.population]
    next_test = FIRST_TEST
    try:
        while True:
            populations += world.populations(next_test - world.generation).tolist()
            is_last = world.generation >= limits.generations or populations[-1] > limits.cells
            if is_last or world.generation == next_test:
                lag, gain = steady_growth(np.array(populations)) or (0, 0)
                if gain > 0:
                    world.step(-world.generation % rule.cycle)
                    return _titles(world.pattern, rule, lag) or [UNNAMED]
                if is_last:
                    return []
                next_test *= 2
    except TcaError:  # It has run out of room.
        return []


def _titles(cells: Pattern, rule: CellRule, lag: int) -> list[str]:
    """A symmetric soup has engines that move apart, so each cluster that does not repeat is identified alone."""
    recogniser = recogniser_for(rule)
    window = max(lag, LEAST_WINDOW)
    envelope = soup_runner_for(rule, cells).envelope(window + -window % beat_of(rule))
    groups = recogniser.groups(envelope)
    restless = (index for index in range(len(groups.anchors)) if not recogniser.cluster(envelope, groups, index))
    titles = []
    for index in islice(restless, MOST_TRIED):
        own = (groups.labels == index) & (envelope.states > 0)
        found = identify(rule.endless_world(Pattern.listed(envelope.places[own], envelope.states[own])), SECONDS)
        if found.kind in ("gun", "puffer"):
            titles.append(f"{found.speed or ''} p{found.period} {found.kind}".strip())
    return sorted(set(titles))
