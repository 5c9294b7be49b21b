"""Finds the guns and puffers in a soup that does not settle.

Once the soup grows steadily, it is watched for a *window* of generations, and split into *clusters* that stayed too far
apart to affect each other. A gun or a puffer is among the clusters that do not repeat.
"""

import math
from itertools import islice

import numpy as np

from tca.errors import TcaError
from tca.objects.cycles.periods import find_steady_growth
from tca.objects.identify.run import identify
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.objects.soups.run import Limits, recogniser_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

FIRST_TEST_GENERATION = 1024
"""The generation of the first test for steady growth. Each later test comes at twice the generation of the last."""
MIN_WINDOW = 96
"""The fewest generations for which clusters are watched, to see which of them repeat."""
MAX_CLUSTERS_TRIED = 4
SECONDS_PER_CLUSTER = 10
UNNAMED_TITLE = "steadily growing pattern"


def find_guns_and_puffers(soup: Pattern, rule: CellRule, limits: Limits) -> list[str]:
    """Run a soup until it grows steadily, and return a title for each kind of gun or puffer that it has made."""
    limits = limits.for_start(rule, soup.bounds.volume)
    world = rule.endless_world(soup)
    populations = [soup.population]
    next_test = FIRST_TEST_GENERATION
    try:
        while True:
            populations += world.step_with_populations(next_test - world.generation).tolist()
            is_past_limits = world.generation >= limits.generations or populations[-1] > limits.cells
            if is_past_limits or world.generation == next_test:
                growth_period, gain = find_steady_growth(np.array(populations)) or (0, 0)
                if gain > 0:
                    # A window begins where the rule's own cycle does.
                    world.step(-world.generation % rule.steps_in_cycle)
                    return _titles_of_growing_parts(world.pattern, rule, growth_period) or [UNNAMED_TITLE]
                if is_past_limits:
                    return []
                next_test *= 2
    except TcaError:  # It has run out of room.
        return []


def _titles_of_growing_parts(cells: Pattern, rule: CellRule, growth_period: int) -> list[str]:
    """Identify each cluster that does not repeat, alone, since a symmetric soup has several puffers that move apart."""
    recogniser = recogniser_for(rule)
    beat = beat_of(rule)
    window = math.ceil(max(growth_period, MIN_WINDOW) / beat) * beat
    envelope = soup_runner_for(rule, cells).watch_window(window)
    groups = recogniser.find_groups(envelope)
    not_repeating = (
        index for index in range(len(groups.anchors)) if not recogniser.recognise_cluster(envelope, groups, index)
    )
    titles = set()
    for index in islice(not_repeating, MAX_CLUSTERS_TRIED):
        is_in_cluster = (groups.labels == index) & (envelope.states > 0)
        cluster = Pattern.from_places(envelope.places[is_in_cluster], envelope.states[is_in_cluster])
        identity = identify(rule.endless_world(cluster), SECONDS_PER_CLUSTER)
        if identity.kind == "gun":
            titles.add(f"p{identity.period} gun")
        elif identity.kind == "puffer":
            titles.add(f"{identity.speed} p{identity.period} puffer")
    return sorted(titles)
