"""The ways in which a world can be not worth watching."""

from enum import Enum


class Fault(Enum):
    """What a trial found wrong with a world."""

    FLAT = "flat"
    """The world is empty, or nearly the same everywhere."""
    PLAIN = "plain"
    """The world has a pattern, but too simple a one, such as a few waves or a shape that only slides."""
    FROZEN = "frozen"
    """The world stands still, or repeats itself with a short period."""
    NOISE = "noise"
    """Neighbouring cells have little to do with each other."""
    BLOWN_UP = "blown up"
    """The values have run away, or the world could not be stepped."""
    FLASHING = "flashing"
    """The picture flashes faster than the flash guard allows."""
