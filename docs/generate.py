"""Makes the gallery, the key reference and the README's pictures from the code. Run it with `make docs`."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image

from tca.render.colour import unpack
from tca.render.look import settings_of
from tca.render.views import draw
from tca.screens.keymap import format_keys
from tca.screens.keys.modes import MODES
from tca.sim import catalog
from tca.sim.continuous.formulas.functions import GROUPS
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tests.desktop import desktop_with
from tests.pseudo_terminal import TCA

DOCS = Path(__file__).parent
NOTICE = "<!-- Made by `make docs`. Edit the code, not this page. -->"


def keys_page():
    lines = [NOTICE, "# Keys", "", "`?` or `f1` explains the keys that work where you are, and `ctrl+p` searches them."]
    lines += ["To [change one](lab.md#changing-the-keys), use the names in brackets."]
    for keymap in MODES.values():
        lines += ["", f"## {keymap.title} (`{keymap.mode}`)"]
        for group, actions in groupby(keymap.actions, lambda action: action.group):
            lines += [*(["", f"### {group}"] if group else []), ""]
            for label, (first, *others) in groupby(actions, lambda action: action.label):
                keys = [action.keys.split()[0] for action in (first, *others)] if others else first.keys.split()
                shown = "".join(f"`{key}` " for key in format_keys(keys).split()) if keys else ""
                lines.append(f"- {shown}{label} ({', '.join(f'`{action.id}`' for action in (first, *others))})")
    return "\n".join(lines) + "\n"


def functions_page():
    lines = [
        NOTICE,
        "# Functions",
        "",
        "These can be used in [formulas](formulas.md). Arguments in `[ ]` are optional.",
    ]
    for group, functions in GROUPS.items():
        lines += ["", f"## {group}", "", "| Function | Gives |", "|---|---|"]
        lines += [f"| `{each.example}` | {each.help.replace('*', '×')} |" for each in functions]
    return "\n".join(lines) + "\n"


def entries():
    """Presets, then the rules that no preset shares a name with."""
    presets = catalog.presets()
    return {"Presets": presets, "Rules": {name: rule for name, rule in catalog.rules().items() if name not in presets}}


def gallery_page():
    lines = [NOTICE, "# Gallery", "", "Open one with `tca --rule NAME`. `tca rules NAME` describes it."]
    for heading, named in entries().items():
        cells = [f"![](images/{name}.png)<br>`{name}`" for name in named]
        lines += ["", f"## {heading}", "", "| | | | |", "|---|---|---|---|"]
        lines += [f"| {' | '.join(cells[first : first + 4])} |" for first in range(0, len(cells), 4)]
    return "\n".join(lines) + "\n"


def gallery_pictures():
    for name in (name for named in entries().values() for name in named):
        recipe = resolve(name, seed=3)
        world, look = recipe.create(), settings_of(recipe)
        world.step(int(look["head_start"] + 4 * look["pace"]))
        image = Image.fromarray(np.ascontiguousarray(unpack(draw(world, Size(112, 64), look).pixels)))
        image.quantize(96).resize((224, 128), Image.Resampling.NEAREST).save(
            DOCS / "images" / f"{name}.png", optimize=True
        )


@contextmanager
def lab(columns, rows, *arguments):
    """The real program in xterm, with an empty profile, once its panes are running."""
    with tempfile.TemporaryDirectory() as home:
        env = [f"XDG_{name}_HOME={home}" for name in ("CONFIG", "STATE", "DATA")]
        command = ["env", "-C", home, *env, f"HOME={home}", "COLORTERM=truecolor", *TCA, "--seed", "4", *arguments]
        with desktop_with("xterm", command, columns, rows) as desktop:
            time.sleep(10)
            yield desktop


def film():
    frames = []
    script = [
        ("", 14),
        ("Down Right Return 3", 0),
        *[("Right", 1)] * 10,
        ("Escape Down Return e", 18),
        ("Escape", 0),
        ("o g o s p e r", 14),
    ]
    with lab(112, 32, "--panes", "9", "--graphics", "auto", "--fps", "10") as desktop:
        for keys, count in script:
            if keys:
                desktop.xdotool("key", *keys.split())
                time.sleep(0.2 if count == 1 else 0.8)
            for _ in range(count):
                frames.append(desktop.photograph())
                time.sleep(0.1)
    frames[0].save(DOCS / "images" / "lab.webp", save_all=True, append_images=frames[1:], duration=130, quality=55)


def comparison():
    """One paused lab, in half blocks and in sixel."""
    with lab(56, 18, "--rule", "gray-scott-coral", "--graphics", "auto", "--set", "detail=0") as desktop:
        halves = []
        for key in ("space", "P"):
            desktop.xdotool("key", key)
            time.sleep(5)
            halves.insert(0, desktop.photograph())
    both = Image.new("RGB", (2 * halves[0].width + 8, halves[0].height))
    for place, half in enumerate(halves):
        both.paste(half, (place * (half.width + 8), 0))
    both.quantize(256, dither=Image.Dither.NONE).save(DOCS / "images" / "sharp.png", optimize=True)


if __name__ == "__main__":
    os.chdir(DOCS.parent)
    (DOCS / "keys.md").write_text(keys_page())
    (DOCS / "functions.md").write_text(functions_page())
    (DOCS / "gallery.md").write_text(gallery_page())
    if "--text" not in sys.argv:
        gallery_pictures()
        film()
        comparison()
