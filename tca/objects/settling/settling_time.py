"""Finds the generation at which a pattern settled, without running it again.

While it runs a pattern, a `TileSoupRunner` can note a fingerprint of each generation: the sum of a pseudo-random weight
for each live cell. Once the pattern has settled, the objects that are left can be run backwards by arithmetic alone,
which gives the fingerprints that they would have had if they had always been there. The pattern settled just after
the last generation at which the two fingerprints differ.

A *cluster* is one object, or a few that lie close together. `Cycle.record` gives the layout of its phases.
"""

from tca.objects.cycles.cycle import RECORD_LENGTH, RECORD_PHASE_STARTS, RECORD_SHIFT
from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.fingerprints import cell_fingerprint
from tca.sim.jit.kernels import kernel

NUMBERS_PER_CELL = 3
"""A cycle's record gives each live cell as its x, its y and its state."""


@kernel
def find_settling_generation(fingerprints: Array, found_at: int, records: Array, anchors: Array) -> int:
    """Return the first generation from which the pattern was nothing but its final clusters.

    `fingerprints` has the one that was noted for each generation. `records` has the `record` of each cluster's cycle,
    one after another, and `anchors` has each cluster's place at generation `found_at`.
    """
    for generation in range(found_at - 1, -1, -1):
        expected = 0
        record_start = 0
        for cluster in range(len(anchors)):
            period = records[record_start + RECORD_LENGTH]
            periods_on, phase = divmod(generation - found_at, period)
            x = anchors[cluster, 0] + periods_on * records[record_start + RECORD_SHIFT]
            y = anchors[cluster, 1] + periods_on * records[record_start + RECORD_SHIFT + 1]
            phase_start = record_start + records[record_start + RECORD_PHASE_STARTS + phase]
            phase_end = record_start + records[record_start + RECORD_PHASE_STARTS + phase + 1]
            for cell in range(phase_start, phase_end, NUMBERS_PER_CELL):
                expected += cell_fingerprint(x + records[cell], y + records[cell + 1], records[cell + 2])
            # A record ends where its last phase does.
            record_start += records[record_start + RECORD_PHASE_STARTS + period]
        if expected != fingerprints[generation]:
            return generation + 1
    return 0
