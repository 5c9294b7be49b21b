"""Choices that take turns."""

from collections.abc import Mapping

from tca.sim.arrays import Random, one_of


class Deck:
    """Each name comes up as often as it should within a round, in a shuffled order."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._left: list[str] = []

    def draw(self, turns: Mapping[str, int]) -> str:
        self._left = [name for name in self._left if name in turns]
        self._left = self._left or [name for name, count in turns.items() for _ in range(count)]
        self._left.remove(name := one_of(self._left, self._rng))
        return name
