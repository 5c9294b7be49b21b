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
        ours, peer, _ = race(GOLLY / "Patterns" / name, 2**power, 1, ["HashLife"])
        row(f"{name.rpartition('/')[2]} to 2^{power}", ours.seconds, peer.seconds, "bgolly", " s")
        row("  memory", ours.megabytes, peer.megabytes, "bgolly", " MB")
