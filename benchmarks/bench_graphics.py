"""Sixel and kitty images, in a 160x48 terminal whose characters are 10x20 pixels"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.bench_reading import TYPICAL
from benchmarks.measure import best, cpu_seconds, row, wait_for
from tests.pseudo_terminal import KITTY, SIXEL, TCA, Terminal
from tests.terminal.decoding import SIXEL_IMAGE

SECONDS = 5
PREVIEW = [Path(sys.executable).with_name("tca"), "preview"]
MARKERS = {"sixel": b"\x1bP0;1q", "kitty": b"\x1b_Ga=T", "blocks": b"\x1b[20;1H"}


def run(*command):
    return subprocess.run(
        list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, check=True, start_new_session=True
    ).stdout


def seconds(*command):
    return best(lambda: run(*command), 9)


def previews(name, file, size, folder):
    """The peers are given a PNG of the very picture that tca sends."""
    preview, six, png = [*PREVIEW, file, "--size", size], folder / "picture.six", folder / "picture.png"
    six.write_bytes(SIXEL_IMAGE.search(run(*preview, "--graphics", "sixel"))[0])
    run("sixel2png", "-i", six, "-o", png)
    blocks, fit = seconds(*preview, "--graphics", "blocks"), ["--size", size, "--font-ratio", "1/2"]
    peers = {
        "sixel": min(seconds("img2sixel", png), seconds("chafa", "-f", "sixels", *fit, png)),
        "kitty": seconds("chafa", "-f", "kitty", *fit, png),
    }
    for graphics, peer in peers.items():
        ours = seconds(*preview, "--graphics", graphics)
        row(
            f"Preview of {name} at {size}, {graphics}", ours, blocks + peer, f"blocks + {peer:.3f} s of the peer,", " s"
        )


def pane(graphics, *arguments):
    """Frames a second, the share of a core, and MB a second."""
    attributes = KITTY if graphics == "kitty" else SIXEL
    command = [*TCA, "--seed", 1, "--fps", 20, "--graphics", graphics, *arguments]
    with Terminal(command, 160, 48, emulate=False, answers=True, attributes=attributes) as terminal:
        wait_for(terminal, MARKERS[graphics])
        terminal.run_for(3)
        terminal.output.clear()
        cpu = cpu_seconds(terminal)
        terminal.run_for(SECONDS)
        return (
            terminal.output.count(MARKERS[graphics]) / SECONDS,
            100 * (cpu_seconds(terminal) - cpu) / SECONDS,
            len(terminal.output) / SECONDS / 1e6,
        )


def main():
    with tempfile.TemporaryDirectory() as folder:
        field = Path(folder, "hodge.tca")
        run(*TCA, "run", "--rule", "hodge", "--seed", 1, "--steps", 600, "--size", "480x288", "-o", field)
        for name, file in (("a gun", TYPICAL), ("a field", field)):
            for size in ("80x24", "160x48"):
                previews(name, file, size, Path(folder))
    scenes = {
        "Life": ["--rule", "life", "--set", "pace=20"],
        "2D wave": ["--rule", "wave-2d"],
        "2D wave in 3D": ["--rule", "wave-2d", "--set", "view=sheet"],
    }
    for name, arguments in scenes.items():
        _, peer, _ = pane("blocks", *arguments)
        for graphics in ("sixel", "kitty"):
            rate, share, megabytes = pane(graphics, *arguments)
            row(
                f"{name}, {graphics}: {rate:.1f} frames/s, {megabytes:.1f} MB/s; share of a core",
                share,
                peer,
                "blocks",
                "%",
            )
