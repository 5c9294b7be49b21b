"""One try at an invention: from a family to a world that is ready to show, with a name and a caption.

An *invention* is a scene whose rule is drawn at random. Its *opening* is the steps that it takes before it is shown.
Capow is Rudy Rucker's program, whose rules two of the families vary. A *landscape* is a plane that is shown in 3D.
"""

from dataclasses import replace

from tca.evolution.faults import Fault
from tca.experiment.playback import Playback
from tca.scenes.inventions.families import Family
from tca.scenes.inventions.names import invent_name
from tca.scenes.inventions.staging import stage
from tca.scenes.kinds import USUAL_SCREEN
from tca.scenes.looks import PALETTES, choose_colours, choose_view, fitting_world_size, put_on_monitor
from tca.scenes.screen import TrialScreen
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.continuous.formulas.definitions import EQUATION_KINDS
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size, World

MAX_INVENTION_TRIES = 40
"""The tries that a family gets before it loses its turn, which bounds the search to a second or two."""
MAX_SIDE_PIXELS = 400
"""A world is sized for a pane no larger than this, to bound the cost of a step."""
CAPOW_LANDSCAPE_SHARE = 0.35
"""How often one of Capow's planes is a landscape, as they often were in Capow itself."""
FIELD_LANDSCAPE_SHARE = 0.08
"""How often any other continuous plane is a landscape. Discrete cells never are."""
MIN_HALVED_PACE = 3
"""A scene that flashes is tried at half its pace, if that leaves at least so many steps a second."""


def invent_scene(
    family: Family, monitor: str, settings: Settings, pane: Size, trial_screen: Size, rng: Random
) -> World | Fault:
    """Draw one rule from a family and try it. Return its world, past its opening, or what was wrong with it."""
    inventor = one_of(family.inventors, rng)
    draft = inventor(rng)
    recipe = replace(draft.recipe, seed=new_seed(rng)).sized(_choose_world_size(family, pane))
    if _is_from_capow(family) and settings["bump"]:  # A bump disturbs the start.
        recipe = recipe.with_values({"bump": True})
    world = stage(draft._replace(recipe=recipe), trial_screen, settings["interval"])
    if isinstance(world, Fault):
        return world
    world.retune(_dress(world.recipe, family, monitor, settings, rng))
    return _slow_down_if_flashing(world, TrialScreen(trial_screen))


def _is_from_capow(family: Family) -> bool:
    return family.name.startswith("capow")


def _choose_world_size(family: Family, pane: Size) -> Size:
    """Size a world for a pane. A field gets more cells than there are pixels, as it is usually shown shrunk."""

    def bounded(side: int, usual_side: int) -> int:
        return min(max(side, usual_side), MAX_SIDE_PIXELS)

    if family.ndim == 1:
        cells_per_pixel = 1 if family.is_digital else 2
        return Size(cells_per_pixel * bounded(pane.width, USUAL_SCREEN.width), world_size(pane).height)
    if family.is_digital:
        # The sides are even, for the sake of Margolus's blocks and of mirrored starts.
        even_width = pane.width + pane.width % 2
        even_height = pane.height + pane.height % 2
        return Size(bounded(even_width, USUAL_SCREEN.width), bounded(even_height, USUAL_SCREEN.height))
    return fitting_world_size(Size(pane.width * 4 // 3, pane.height * 4 // 3))


def _dress(recipe: Recipe, family: Family, monitor: str, settings: Settings, rng: Random) -> Recipe:
    """Give an invention that has passed its view, colours, monitor, name and caption."""
    if _is_from_capow(family):
        recipe = choose_view(recipe, settings, rng, CAPOW_LANDSCAPE_SHARE)
        recipe = choose_colours(recipe, settings, rng, (*PALETTES, "capow"))
    else:
        recipe = choose_view(recipe, settings, rng, 0 if family.is_digital else FIELD_LANDSCAPE_SHARE)
        recipe = choose_colours(recipe, settings, rng)
    recipe = put_on_monitor(recipe, monitor, settings, rng)
    caption = "\n".join([recipe.caption, *_describe_rule(recipe)])
    return replace(recipe, name=invent_name(rng), caption=caption, notes=(recipe.caption,))


def _describe_rule(recipe: Recipe) -> list[str]:
    """Spell a rule out for the title card: as its equations, or else as its parameters, or else as its name."""
    rule = recipe.rule
    if isinstance(rule, FormulaRule):  # A "part" is a named expression that the equations use, such as `r = u^2 + v^2`.
        return list(map(rule.formula.text_of, rule.formula.definitions_of_kind(*EQUATION_KINDS, "part")))
    # A steady parameter is one that randomizing and mutation leave alone.
    varied = [name for name, parameter in rule.own_parameters.items() if not parameter.steady]
    return [", ".join(f"{name} = {recipe.values[name]}" for name in varied) or rule.name]


def _slow_down_if_flashing(world: World, screen: TrialScreen) -> World | Fault:
    """Check for flashes, which depend on the colours and the monitor, and so could not be judged in the trial."""
    if not screen.flashes(world):
        return world
    half_pace = Playback.of(world.recipe).pace / 2
    if half_pace < MIN_HALVED_PACE:
        return Fault.FLASHING
    world.retune(world.recipe.with_look(pace=round(half_pace)))
    return Fault.FLASHING if screen.flashes(world) else world
