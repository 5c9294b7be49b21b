"""A two-dimensional world, seen from above."""

from tca.render.picture import Picture
from tca.render.shading import Shader, centred
from tca.render.viewport import viewport
from tca.sim.parameters import Settings
from tca.sim.world import Size, World


def flat(world: World, look: Settings, size: Size) -> Picture:
    port, shader = viewport(world, look, size), Shader(world, look)
    values = world.window(port.box.clipped(world.extent), shader.quantity)
    pixels = shader.colours(shader.resized(values, port.scale, port.scale, size))
    return Picture(centred(pixels, size, shader.backdrop), shader.ground)
