"""HashLife, on Golly's own patterns"""

from benchmarks.golly import race
from benchmarks.measure import row
from tests.oracle import GOLLY

PATTERNS = (
    ("HashLife/metapixel-galaxy.mc.gz", 20),
    ("HashLife/metapixel-p216-gun.mc.gz", 18),
    ("HashLife/hexadecimal.mc.gz", 13),
    ("HashLife/catacryst.mc", 22),
    ("HashLife/unlimited-novelty.mc", 17),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 20),
    ("HashLife/gotts-dots.mc", 30),
)


def main():
    for name, power in PATTERNS:
        ours, peer = race(GOLLY / "Patterns" / name, "HashLife", 2**power, leap=True, repeats=1)
        row(f"{name.rpartition('/')[2]} to 2^{power}", ours[0], peer[0], "bgolly", " s")
        row("  memory", ours[1], peer[1], "bgolly", " MB")
