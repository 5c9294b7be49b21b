"""The abilities that only some worlds have. Ask a world with `isinstance`, or a rule with `makes`."""

from abc import abstractmethod

from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import World


class Discrete(World):
    """A world whose cells each have one of a few states. State 0 is empty."""

    states: int
    reach: int
    """The distance, in cells, of the furthest neighbour that a cell sees."""

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        return 0, self.states - 1


class Spacetime(World):
    """A world of one row that remembers its latest generations. In `window`, y is time: 0 is now, -1 a step ago."""

    memory: int
    """The number of generations that the world remembers."""
    reach = 1
    """The distance, in cells, that a pattern can move in one step."""


class Driven(World):
    """A world that can have generators, which are cells that are driven by a sine."""

    clocks: Array
    """The time on each generator's clock."""


class Smoothable(World):
    """A world whose cells can be blurred."""

    @abstractmethod
    def smooth(self) -> None:
        """Blur the cells, and bring them to rest."""


class Reversible(World):
    """A world that keeps its previous generation beside the present one."""

    @abstractmethod
    def reverse(self) -> None:
        """Swap the present and the past. The world then runs backwards only if its rule is `reversible`."""


class Roaming(World):
    """A torus over which creatures roam, followed by the camera. The box given to `window` may wrap past an edge."""

    @property
    @abstractmethod
    def middle(self) -> tuple[int, int]:
        """The x and y of the centre of mass."""

    @abstractmethod
    def stamp(self, texts: tuple[str, ...], radius: float) -> None:
        """Add a creature where there is most room.

        Args:
            texts: The cells of each channel, in the run-length code of Lenia's files.
            radius: The radius that the creature was made for. It is scaled from that to this world's.
        """


class Layered(World):
    """A world whose channels (the numbers in each cell) are all of one kind, so that each gets a colour of its own."""

    @abstractmethod
    def layers(self, box: Region) -> Array:
        """Return the values in a box, from 0 to 1, indexed [channel, y, x]."""
