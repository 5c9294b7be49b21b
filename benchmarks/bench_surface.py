"""A smooth, lit 200x100 sheet in a 200x50 terminal"""

from benchmarks.bench_lab import frames, lab, settled
from benchmarks.measure import best, row
from tca.render.look import settings_of
from tca.render.views import draw
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tests.pseudo_terminal import TCA


def main():
    world = resolve("wave-2d").create()
    sheet, flat = (
        best(lambda view=view: draw(world, Size(200, 96), settings_of(world.recipe) | {"view": view}), 50)
        for view in ("sheet", "flat")
    )
    row("Drawing one frame, antialiased", 1000 * sheet, 1000 * flat, "the flat view", " ms")
    with lab(TCA, "--rule", "wave-2d", "--set", "view=sheet", "--set", "spin=10") as terminal:
        row("Frames/s in the lab", frames(settled(terminal))[0])
