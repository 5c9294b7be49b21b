"""`python -m tools.contact_sheets SEED FOLDER` draws 60 consecutive scenes of the screensaver, for grading by eye.

Each is on its default settings, in a 120x36 terminal, halfway through its interval. The sheets carry only numbers.
"""

import sys
import time
from pathlib import Path

from PIL import Image, ImageDraw

from tca.experiment.playback import Playback
from tca.render.views import draw
from tca.scenes.picker import ScenePicker
from tca.sim.arrays import random_from
from tca.sim.parameters import defaults
from tca.sim.world import Size
from tca.user.export import pillow_image
from tca.user.preferences import RANDOMIZE
from tca.user.registry import UserRegistry

SCREEN, COLUMNS, ROWS, ZOOM = Size(120, 72), 4, 5, 3


def main(seed, folder):
    settings = defaults(RANDOMIZE)
    picker, seconds = ScenePicker(settings, random_from(int(seed)), UserRegistry()), settings["interval"] / 2
    width, height = SCREEN.width * ZOOM, SCREEN.height * ZOOM
    for page in range(3):
        sheet = Image.new("RGB", (COLUMNS * (width + 8), ROWS * (height + 20)), "#333")
        for place in range(COLUMNS * ROWS):
            number, started = page * COLUMNS * ROWS + place + 1, time.process_time()
            (world,) = picker.scene(SCREEN)
            world.step(int(Playback.of(world.recipe).pace * seconds))
            picture = pillow_image(draw(world, SCREEN, clock=seconds)).resize((width, height), Image.Resampling.NEAREST)
            x, y = place % COLUMNS * (width + 8) + 4, place // COLUMNS * (height + 20)
            sheet.paste(picture, (x, y + 16))
            ImageDraw.Draw(sheet).text((x, y + 2), str(number))
            print(number, picker.kind, world.recipe.title, f"{time.process_time() - started:.2f} s", sep=", ")
        sheet.save(Path(folder, f"sheet-{page + 1}.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
