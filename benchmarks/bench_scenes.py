"""200 seeded scenes at the end of their interval, judged by measures that the audition does not use"""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.measure import row
from tca.files.user_resolver import UserResolver
from tca.render.colour import unpack
from tca.render.look import settings_of
from tca.render.views import draw
from tca.scenes.audition import opened
from tca.scenes.kinds import kinds
from tca.scenes.picker import ScenePicker
from tca.scenes.picks import pick
from tca.settings.preferences import RANDOMIZE
from tca.sim.arrays import one_of, random_from
from tca.sim.parameters import defaults
from tca.sim.world import Size

SCREEN, SCENES, SETTINGS = Size(120, 80), 200, defaults(RANDOMIZE)


def ending(world):
    """The scene's last picture, and what is wrong with it, from its colours alone."""
    look = settings_of(world.recipe)
    world.step(int(look["pace"] * SETTINGS["interval"]))
    frames = []
    for _ in range(8):
        frames.append(unpack(draw(world, SCREEN, look).pixels).astype(float))
        world.step(max(1, int(look["pace"] / 4)))
    last, rows = frames[-1], frames[-1][: SCREEN.height * 2 // 3]
    power = (np.abs(np.fft.fft2(rows - rows.mean(axis=(0, 1)), axes=(0, 1))) ** 2).sum(axis=2)
    smoothed = power[: len(power) // 4 * 4].reshape(-1, 4, SCREEN.width // 4, 4).mean(axis=(1, 3)) + 1e-9
    verdicts = {
        "flat": max(frame[: len(rows)].std(axis=1).max(axis=1).mean() for frame in frames) < 6,
        "frozen": np.mean([(np.abs(frame - last).max(axis=2) > 12).mean() for frame in frames[:-1]]) < 0.01,
        "blown up": power[:, SCREEN.width * 7 // 16 : SCREEN.width * 9 // 16].sum() > 0.4 * power.sum(),
        "noise": np.exp(np.log(smoothed).mean()) > 0.93 * smoothed.mean(),
    }
    return last, next((name for name, holds in verdicts.items() if holds), "")


def contact_sheet(worlds, endings, path):
    sheet = Image.new("RGB", (16 * 124, 13 * 94))
    for place, (world, (pixels, verdict)) in enumerate(zip(worlds, endings, strict=True)):
        x, y = place % 16 * 124, place // 16 * 94
        sheet.paste(Image.fromarray(pixels.astype(np.uint8)), (x, y + 12))
        ImageDraw.Draw(sheet).text((x, y), f"{verdict} {world.recipe.title}"[:24], "red" if verdict else "white")
    sheet.save(path)


def main():
    picker, rng, counts = ScenePicker(SETTINGS, random_from(1), UserResolver()), random_from(1), []
    auditioned = [picker.scene(SCREEN)[0] for _ in range(SCENES)]
    unauditioned = [opened(pick(one_of(kinds(), rng), SETTINGS, SCREEN, rng)) for _ in range(SCENES)]
    folder = Path(tempfile.gettempdir())
    for name, worlds in (("auditioned", auditioned), ("unauditioned", unauditioned)):
        endings = [ending(world) for world in worlds]
        contact_sheet(worlds, endings, folder / f"tca-{name}.png")
        counts.append(Counter(verdict for _, verdict in endings if verdict))
        print(f"{name}: {dict(counts[-1])}; see {folder / f'tca-{name}.png'}")
    row("Flat, frozen, blown up or noise", *(100 * count.total() / SCENES for count in counts), "unauditioned", "%")
    ((rule, count),) = Counter(world.recipe.rule.name for world in auditioned).most_common(1)
    row(f"The share of the commonest rule, {rule}", 100 * count / SCENES, unit="%")
