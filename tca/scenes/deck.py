"""Random choices that take turns, so that none is missed for long."""

from collections.abc import Container, Mapping

from tca.sim.arrays import Random, one_of


class Deck:
    """A shuffled deck of names, with a card for each turn that a name has in a round."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._cards: list[str] = []

    def draw(self, turns: Mapping[str, int], avoid: Container[str] = ()) -> str:
        """Take a card from the deck.

        Args:
            turns: How many cards each name has in a round. This may change between draws, as settings do.
            avoid: Names that are not to come up now, unless there are no others. Their cards wait for a later draw.
        """
        wanted = [name for name in turns if name not in avoid] or list(turns)
        self._cards = [name for name in self._cards if name in turns]
        if not any(name in wanted for name in self._cards):
            for name, count in turns.items():
                self._cards += [name] * count
        drawn = one_of([name for name in self._cards if name in wanted], self._rng)
        self._cards.remove(drawn)
        return drawn
