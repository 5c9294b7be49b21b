"""240 default scenes. Their endings are judged by measures that the auditions do not use"""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.measure import row
from tca.files.user_resolver import UserResolver
from tca.render.colour import unpack
from tca.render.look import settings_of
from tca.render.views import draw
from tca.scenes.picker import ScenePicker
from tca.settings.preferences import RANDOMIZE
from tca.sim.arrays import random_from
from tca.sim.parameters import defaults
from tca.sim.world import Size

SCREEN, SCENES, SETTINGS = Size(120, 80), 240, defaults(RANDOMIZE)
SEED = int(os.environ.get("TCA_SEED", 2027))
STRIPS = (3, 10)
"""Across and down a sheet."""


def played(world):
    """Four pictures from its start to its end, and then eight more without its monitor."""
    look, past, first = settings_of(world.recipe), None, world.generation
    strip, last = [], []
    for seconds in np.linspace(0, SETTINGS["interval"], 4):
        for lead in (0.4, 0.2, 0):  # So that a glow builds up.
            world.step(max(0, first + int(look["pace"] * (seconds - lead)) - world.generation))
            pixels, _, past = draw(world, SCREEN, look, past, seconds)
        strip.append(unpack(pixels))
    for _ in range(8):
        pixels, _, past = draw(world, SCREEN, look | {"monitor": "modern"}, past)
        last.append(unpack(pixels).astype(float))
        world.step(max(1, int(look["pace"] / 4)))
    return np.hstack(strip), last


def verdict(frames):
    last, rows = frames[-1], frames[-1][: SCREEN.height * 2 // 3]
    power = (np.abs(np.fft.fft2(rows - rows.mean(axis=(0, 1)), axes=(0, 1))) ** 2).sum(axis=2)
    smoothed = power[: len(power) // 4 * 4].reshape(-1, 4, SCREEN.width // 4, 4).mean(axis=(1, 3)) + 1e-9
    verdicts = {
        "flat": max(frame[: len(rows)].std(axis=1).max(axis=1).mean() for frame in frames) < 6,
        "frozen": np.mean([(np.abs(frame - last).max(axis=2) > 12).mean() for frame in frames[:-1]]) < 0.01,
        "blown up": power[:, SCREEN.width * 7 // 16 : SCREEN.width * 9 // 16].sum() > 0.4 * power.sum(),
        "noise": np.exp(np.log(smoothed).mean()) > 0.93 * smoothed.mean(),
    }
    return next((name for name, holds in verdicts.items() if holds), "")


def is_mirrored(frame):
    """Left to right, about a line near the middle."""
    grey = frame.sum(axis=2) - frame.sum(axis=2).mean()
    return max((grey * np.roll(grey[:, ::-1], shift, 1)).sum() for shift in range(-2, 3)) > 0.85 * (grey**2).sum()


def save_sheets(scenes, strips, verdicts):
    across, down = STRIPS
    for first in range(0, SCENES, across * down):
        sheet = Image.new("RGB", (across * 486, down * 94))
        for place in range(across * down):
            scene, fault = scenes[first + place], verdicts[first + place]
            x, y = place % across * 486, place // across * 94
            sheet.paste(Image.fromarray(strips[first + place]), (x, y + 12))
            label = f"{first + place} {scene.name}: {scene.family}, {scene.monitor} {fault}"
            ImageDraw.Draw(sheet).text((x, y), label, "red" if fault else "white")
        sheet.save(Path(tempfile.gettempdir(), f"tca-scenes-{first:03}.png"))


def main():
    picker, started = ScenePicker(SETTINGS, random_from(SEED), UserResolver()), time.process_time()
    scenes = [picker.pick_candidates(SCREEN)[0] for _ in range(SCENES)]
    row("Searching, for each scene", (time.process_time() - started) / SCENES, unit=" s")
    recipes = [scene.world.recipe for scene in scenes]
    row(
        "Unlike in rule or parameters", len({(r.rule.name, *map(r.values.get, r.rule.own_parameters)) for r in recipes})
    )
    strips, endings = zip(*(played(scene.world) for scene in scenes), strict=True)
    verdicts = list(map(verdict, endings))
    ((family, most),) = Counter(scene.family for scene in scenes).most_common(1)
    counts = {
        "Invented": sum(scene.origin == "invented" for scene in scenes),
        "Retro": sum(scene.monitor != "modern" for scene in scenes),
        "Mirrored": sum(is_mirrored(frames[0]) for frames in endings),
        f"Of the commonest family, {family}": most,
        "Flat, frozen, blown up or noise at the end": sum(map(bool, verdicts)),
    }
    for name, count in counts.items():
        row(name, 100 * count / SCENES, unit="%")
    print(
        *(f"{scene.name} ({scene.family}): {fault}" for scene, fault in zip(scenes, verdicts, strict=True) if fault),
        sep="\n",
    )
    save_sheets(scenes, strips, verdicts)
    print(f"Strips of four frames are in {tempfile.gettempdir()}/tca-scenes-*.png")
