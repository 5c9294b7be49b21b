"""From a family to a world that is ready to show, with a name and a caption."""

from dataclasses import replace

from tca.experiment.playback import Playback
from tca.scenes.audition import flashes
from tca.scenes.inventions.families import Family
from tca.scenes.inventions.names import new_name
from tca.scenes.inventions.staging import staged
from tca.scenes.picks import PALETTES, fitting, on_monitor, recoloured, viewed
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.continuous.formulas.definitions import EQUATIONS
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size, World


def _size(family: Family, pane: Size) -> Size:
    if family.ndim == 1:
        return Size(min(max(pane.width, 120), 400) * (1 if family.is_digital else 2), world_size(pane).height)
    if family.is_digital:
        return Size(*(min(max(side + side % 2, least), 400) for side, least in zip(pane, (120, 72), strict=True)))
    return fitting(Size(*(side * 4 // 3 for side in pane)))


def _rule_in_lines(recipe: Recipe) -> list[str]:
    rule = recipe.rule
    if isinstance(rule, FormulaRule):
        return list(map(rule.formula.spelled, rule.formula.of_kind(*EQUATIONS, "part")))
    drawn = (f"{name} = {recipe.values[name]}" for name, each in rule.own_parameters.items() if not each.steady)
    return [", ".join(drawn) or rule.name]


def invented(family: Family, monitor: str, settings: Settings, pane: Size, window: Size, rng: Random) -> World | str:
    """One try. It gives the world, past its opening, or what was wrong with it."""
    draft = one_of(family.inventors, rng)(rng)
    recipe = replace(draft.recipe, seed=new_seed(rng)).sized(_size(family, pane))
    is_capows = family.name.startswith("capow")
    recipe = recipe.with_values({"bump": True}) if is_capows and settings["bump"] else recipe
    world = staged(draft._replace(recipe=recipe), window, settings["interval"])
    if isinstance(world, str):
        return world
    recipe = viewed(world.recipe, settings, rng, 0 if family.is_digital else 0.35 if is_capows else 0.08)
    recipe = recoloured(recipe, settings, rng, (*PALETTES, *["capow"] * is_capows))
    caption = "\n".join([recipe.caption, *_rule_in_lines(recipe)])
    recipe = replace(
        on_monitor(recipe, monitor, settings, rng), name=new_name(rng), caption=caption, notes=(recipe.caption,)
    )
    pace = Playback.of(recipe).pace
    for slower in (pace, round(pace / 2)) if pace >= 6 else (pace,):
        world.retune(recipe.with_look(pace=slower))
        if not flashes(world.copy(), window):
            return world
    return "flashing"
