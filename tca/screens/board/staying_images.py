"""Removes images that text does not cover, as kitty's are, once they are out of place."""

from collections.abc import Mapping, Sequence

from tca.screens.board.frame import Frame
from tca.screens.board.tile import Tile


class StayingImages:
    def __init__(self) -> None:
        self._shown: dict[Tile, Frame] = {}

    def erase_for(self, visible: Sequence[Tile], frames: Mapping[Tile, Frame]) -> str:
        """What to send before these new frames. It erases every image, so the other tiles are then drawn again."""

        def is_in_place(tile: Tile, old: Frame) -> bool:
            new = frames.get(tile, tile.frame)
            if tile not in visible or not new or tile.picture_box != old.request.box:
                return False
            return (new.encoder.name, new.request.covered, new.words) == (
                old.encoder.name,
                old.request.covered,
                old.words,
            )

        erase = next((old.encoder.erase for tile, old in self._shown.items() if not is_in_place(tile, old)), "")
        if erase:
            for tile in self._shown:
                tile.lose_image()
            self._shown.clear()
        self._shown |= {tile: frame for tile, frame in frames.items() if frame.encoder.erase}
        return erase
