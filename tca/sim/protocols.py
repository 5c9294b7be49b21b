"""What only some worlds can do. Ask a world with `isinstance`, or a rule with `makes`."""

from abc import abstractmethod

from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import World


class Discrete(World):
    """Each cell has one of a few states, and state 0 is empty."""

    states: int
    reach: int
    """How far a cell sees."""

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        return 0, self.states - 1


class Spacetime(World):
    """One row of cells, and its latest generations. In a window y is time: 0 is now, and -1 a step ago."""

    memory: int
    """How many generations it keeps."""
    reach = 1
    """How far a pattern can move in a step."""


class Driven(World):
    """It can have generators."""

    clocks: Array
    """One for each generator."""


class Smoothable(World):
    @abstractmethod
    def smooth(self) -> None:
        """Blur the cells, and bring them to rest."""


class Reversible(World):
    @abstractmethod
    def reverse(self) -> None:
        """Swap the present and the past. That turns the world round only if its rule is `reversible`."""


class Roaming(World):
    """Things roam over a torus, and a camera can follow them. A window may reach past its edges, and wraps."""

    @property
    @abstractmethod
    def middle(self) -> tuple[int, int]:
        """The x and y of the centre of mass."""

    @abstractmethod
    def stamp(self, texts: tuple[str, ...], radius: float) -> None:
        """Add a creature where there is most room, scaled from the radius that it was made for to this world's."""


class Layered(World):
    """Its channels are alike, so each is drawn in a colour of its own."""

    @abstractmethod
    def layers(self, box: Region) -> Array:
        """Indexed [channel, y, x], from 0 to 1."""
