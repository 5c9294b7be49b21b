"""Puts a recipe that has its own look through the trial, to see whether it is worth showing.

The *trial* runs a world off-screen, and checks now and then that it is not dull. A *look* is the settings of colour,
view and speed. The tuned scenes of `kinds.py`, the user's favourites and the pattern files of `tour.py` come here.
Inventions, whose rules are random, have no look yet and go to `inventions/staging.py`. The thresholds for both are in
`tca/evolution/thresholds.py`.
"""

from tca.errors import TcaError
from tca.evolution.faults import Fault
from tca.evolution.measures import Observer
from tca.evolution.thresholds import Presentation, classic_inspections, watch_checks
from tca.evolution.trial import inspect_now, run_trial
from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.style import Style
from tca.scenes.screen import TrialScreen
from tca.sim.recipe import Recipe
from tca.sim.world import Size, World

MAX_TRIAL_SECONDS = 45
"""The most playing time that a trial covers. A scene that dies later than this is ended early instead."""
MAX_CELL_UPDATES = 4e8
"""The most that one audition may cost, in cells times steps."""


def run_past_opening(recipe: Recipe) -> World:
    """Create a recipe's world, and take the steps that are hurried through at its start. Saved cells have none."""
    world = recipe.create()
    is_under_way = recipe.is_resumed or recipe.first_generation
    world.step(0 if is_under_way else int(Playback.of(recipe).head_start))
    return world


def audition(recipe: Recipe, screen_size: Size, seconds: float) -> World | Fault:
    """Try a recipe for a scene of so many seconds. Return its world, ready to show, or what is wrong with it."""
    try:
        world = run_past_opening(recipe)
    except TcaError:
        return Fault.BLOWN_UP
    observer = _observer_of(recipe, screen_size)
    cell_count = recipe.size.width * (recipe.size.height if recipe.rule.ndim > 1 else 1)
    steps = min(observer.pace * min(seconds, MAX_TRIAL_SECONDS), MAX_CELL_UPDATES / cell_count)
    inspections = classic_inspections(world, _presentation_of(recipe))
    return run_trial(world.copy(), steps, inspections, observer).fault or world


def has_become_dull(world: World, screen_size: Size) -> bool:
    """Say whether a world that is on show has gone flat, frozen or blown up. The world is left as it is."""
    checks = watch_checks(world, _presentation_of(world.recipe))
    return inspect_now(world.copy(), checks, _observer_of(world.recipe, screen_size)).fault is not None


def _observer_of(recipe: Recipe, screen_size: Size) -> Observer:
    screen = TrialScreen(screen_size)
    return Observer(screen.cells_in_view, Playback.of(recipe).pace, screen)


def _presentation_of(recipe: Recipe) -> Presentation:
    return Presentation(Style.of(recipe).colouring, Camera.of(recipe).follow)
