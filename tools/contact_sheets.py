"""`python -m tools.contact_sheets SEED FOLDER` draws 60 consecutive scenes of the screensaver, for grading by eye.

Each is on its default settings, in a 120x36 terminal, halfway through its interval. The sheets carry only numbers.
"""

import sys
import time
from pathlib import Path

from PIL import Image, ImageDraw

from screensaver.scenes import CYCLING_SHARE, PlayingScene
from tca.experiment.playback import Playback
from tca.files.export import pillow_image
from tca.files.user_resolver import UserResolver
from tca.scenes.picker import ScenePicker
from tca.settings.preferences import RANDOMIZE
from tca.sim.arrays import random_from
from tca.sim.parameters import defaults
from tca.sim.world import Size

SCREEN, COLUMNS, ROWS, ZOOM, FPS = Size(120, 72), 4, 5, 3, 15


def main(seed, folder):
    settings, rng = defaults(RANDOMIZE), random_from(int(seed), 1)
    picker, seconds = ScenePicker(settings, random_from(int(seed)), UserResolver()), settings["interval"] / 2
    width, height = SCREEN.width * ZOOM, SCREEN.height * ZOOM
    for page in range(3):
        sheet = Image.new("RGB", (COLUMNS * (width + 8), ROWS * (height + 20)), "#333")
        for place in range(COLUMNS * ROWS):
            number, started = page * COLUMNS * ROWS + place + 1, time.process_time()
            playing = PlayingScene(picker.scene(SCREEN), 0, cycles=rng.random() < CYCLING_SHARE)
            (world,) = playing.scene
            pace, first = Playback.of(world.recipe).pace, world.generation
            for frame in range(int(seconds * FPS) + 1):  # Every frame, since an afterglow builds up.
                world.step(first + int(pace * frame / FPS) - world.generation)
                pixels = playing.drawn(SCREEN, frame / FPS)
            picture = pillow_image(pixels).resize((width, height), Image.Resampling.NEAREST)
            x, y = place % COLUMNS * (width + 8) + 4, place // COLUMNS * (height + 20)
            sheet.paste(picture, (x, y + 16))
            ImageDraw.Draw(sheet).text((x, y + 2), str(number))
            print(number, picker.kind, world.recipe.title, f"{time.process_time() - started:.2f} s", sep=", ")
        sheet.save(Path(folder, f"sheet-{page + 1}.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
