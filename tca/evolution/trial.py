"""The trial: runs a world off-screen, measures it now and then, and stops at the first fault.

Every use runs this same trial. They differ only in their tables of checks, which are in `thresholds.py`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from tca.errors import TcaError
from tca.evolution.faults import Fault
from tca.evolution.measures import Measures, Observer
from tca.sim.world import World

Measure: TypeAlias = Callable[[Measures], float]
Symptom: TypeAlias = Callable[[Measures], bool]


def above(measure: Measure, threshold: float) -> Symptom:
    """Make the symptom that a measure is above a threshold."""
    return lambda measures: measure(measures) > threshold


def below(measure: Measure, threshold: float) -> Symptom:
    """Make the symptom that a measure is below a threshold."""
    return lambda measures: measure(measures) < threshold


class Check:
    """One row of a table of thresholds: a world has this fault if it shows all of these symptoms."""

    def __init__(self, fault: Fault, *symptoms: Symptom) -> None:
        self.fault = fault
        self._symptoms = symptoms

    def finds_fault(self, measures: Measures) -> bool:
        return all(symptom(measures) for symptom in self._symptoms)


class Inspection(NamedTuple):
    """The checks that are made, in order, at one moment of a trial."""

    progress: float
    """The share of the trial's steps that come before it, from 0 to 1."""
    checks: Sequence[Check]


class TrialResult(NamedTuple):
    """How a trial ended."""

    fault: Fault | None
    """The first fault that was found, or None if the world passed."""
    measures: Measures
    """The measures of the last inspection. Do not ask for any if the world blew up, as it may be unreadable."""


def run_trial(world: World, steps: float, inspections: Sequence[Inspection], observer: Observer) -> TrialResult:
    """Advance a world by about so many steps, inspecting it on the way.

    The world is used up, so pass a copy of one that is to be shown. Worlds are deterministic, so the original will
    do just what the copy did.
    """
    first_generation = world.generation
    measures = Measures(world, observer)
    try:
        for progress, checks in inspections:
            due_generation = first_generation + int(progress * steps)
            # The last inspection's measures of motion may have taken the world past this one.
            world.step(max(0, due_generation - world.generation))
            measures = Measures(world, observer)
            for check in checks:
                if check.finds_fault(measures):
                    return TrialResult(check.fault, measures)
    except TcaError:
        return TrialResult(Fault.BLOWN_UP, measures)
    return TrialResult(None, measures)


def inspect_now(world: World, checks: Sequence[Check], observer: Observer) -> TrialResult:
    """Run a trial of one inspection, on the world as it stands. Only the measures of motion advance it."""
    return run_trial(world, 0, [Inspection(0, checks)], observer)
