"""Makes the gallery, the key reference and the README's film from the code. Run it with `make docs`."""

import os
import select
import sys
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tca.render.colour import unpack
from tca.render.look import settings_of
from tca.render.views import draw
from tca.screens.actions import ACTIONS
from tca.sim import catalog
from tca.sim.world import Size
from tests.pseudo_terminal import TCA, Terminal

DOCS = Path(__file__).parent
NOTICE = "<!-- Made by `make docs`. Edit the code, not this page. -->"
COLUMNS, ROWS, CELL = 112, 32, (8, 16)


def keys_page():
    lines = [NOTICE, "# Keys", "", "`?` shows these in the lab, and `ctrl+p` searches them."]
    lines += ["The keys inside dialogs are in [the lab](lab.md#dialogs)."]
    for group, actions in groupby(ACTIONS, lambda action: action.group):
        lines += ["", f"## {group}", "", "| Key | Does | |", "|---|---|---|"]
        for action in actions:
            if action.keys and (action.shown != "" or action.listed):
                keys = (
                    [action.shown]
                    if action.shown and not action.listed and "←" in action.shown
                    else action.keys.split()
                )
                remark = action.help if action.help != action.label else ""
                lines.append(f"| {' '.join(f'`{key}`' for key in keys)} | {action.label} | {remark} |")
    return "\n".join(lines) + "\n"


def entries():
    """Presets, then the rules that no preset shares a name with."""
    presets = catalog.presets()
    return {"Presets": presets, "Rules": {name: rule for name, rule in catalog.rules().items() if name not in presets}}


def gallery_page():
    lines = [NOTICE, "# Gallery", "", "Open one with `tca --rule NAME`. `tca rules NAME` lists its parameters."]
    for heading, named in entries().items():
        lines += ["", f"## {heading}", "", "| | Name | |", "|---|---|---|"]
        lines += [f"| ![](images/{name}.png) | `{name}` | {entry.description} |" for name, entry in named.items()]
    return "\n".join(lines) + "\n"


def gallery_pictures():
    for name in (name for named in entries().values() for name in named):
        recipe = catalog.recipe_for(name, seed=3)
        world, look = recipe.create(), settings_of(recipe)
        world.step(int(look["head_start"] + 4 * look["pace"]))
        image = Image.fromarray(np.ascontiguousarray(unpack(draw(world, Size(112, 64), look).pixels)))
        image.quantize(96).resize((224, 128), Image.Resampling.NEAREST).save(
            DOCS / "images" / f"{name}.png", optimize=True
        )


def rendered(terminal, font):
    """Draws what the terminal emulator holds."""

    def colour(name, default):
        return f"#{name}" if len(name) == 6 and name != "yellow" else default

    width, height = CELL
    image = Image.new("RGB", (COLUMNS * width, ROWS * height))
    pen = ImageDraw.Draw(image)
    for y, x in np.ndindex(ROWS, COLUMNS):
        cell, left, top = terminal.screen.buffer[y][x], x * width, y * height
        ink, paper = (colour(cell.fg, "#ddd"), colour(cell.bg, "#0b0d14"))[:: -1 if cell.reverse else 1]
        pen.rectangle((left, top, left + width, top + height), paper)
        if cell.data in "▀▄":
            half = top + height // 2 * (cell.data == "▄")
            pen.rectangle((left, half, left + width - 1, half + height // 2 - 1), ink)
        else:
            pen.text((left, top), cell.data, ink, font)
    return image


def film():
    """The real program, at a frame rate slow enough to be photographed between frames."""
    font, frames = ImageFont.truetype("DejaVuSansMono.ttf", 13), []
    script = [("", 16), ("\x1b[B\x1b[C\r", 8), ("3", 14)]
    with tempfile.TemporaryDirectory() as home:
        env = {f"XDG_{name}_HOME": home for name in ("CONFIG", "STATE")}
        with Terminal(
            [*TCA, "--seed", 4, "--fps", 2, "--panes", 9, "--set", "pace=4"], COLUMNS, ROWS, env=env
        ) as terminal:
            terminal.until("step 6")
            terminal.run_for(3)
            for keys, count in script:
                terminal.press(keys)
                for _ in range(count):
                    terminal.press("\x1b[C" * (keys == "3"))
                    terminal.run_for(0.25)
                    while select.select([terminal.master], [], [], 0.15)[0]:
                        terminal.read()
                    frames.append(rendered(terminal, font).quantize(255, dither=Image.Dither.NONE))
    frames[0].save(DOCS / "images" / "lab.gif", save_all=True, append_images=frames[1:], duration=130, loop=0)


if __name__ == "__main__":
    os.chdir(DOCS.parent)
    (DOCS / "keys.md").write_text(keys_page())
    (DOCS / "gallery.md").write_text(gallery_page())
    if "--text" not in sys.argv:
        gallery_pictures()
        film()
