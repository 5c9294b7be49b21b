"""Erases images that are out of place, in terminals such as kitty, where an image stays until it is erased."""

from collections.abc import Mapping, Sequence

from tca.screens.board.frame import Frame
from tca.screens.board.tile import Tile


class StayingImages:
    """The record of the images on screen that writing text over them would not remove."""

    def __init__(self) -> None:
        self._on_screen: dict[Tile, Frame] = {}

    def erase_if_misplaced(self, visible_tiles: Sequence[Tile], new_frames: Mapping[Tile, Frame]) -> str:
        """Record some new frames, and return what must be sent before them, which is usually nothing.

        If any image is out of place, the text erases every image. The tiles are told, so that they are drawn again.
        """
        erase_text = ""
        for tile, old_frame in self._on_screen.items():
            if tile not in visible_tiles or not _is_in_place(tile, old_frame, new_frames.get(tile, tile.frame)):
                erase_text = old_frame.encoder.erase
                break
        if erase_text:
            for tile in self._on_screen:
                tile.lose_image()
            self._on_screen.clear()
        for tile, frame in new_frames.items():
            if frame.encoder.erase:
                self._on_screen[tile] = frame
        return erase_text


def _is_in_place(tile: Tile, old_frame: Frame, new_frame: Frame | None) -> bool:
    """Return whether the tile's next frame is the same kind of image as its old one, with just the same outline."""
    return (
        new_frame is not None
        and tile.picture_box == old_frame.request.box
        and new_frame.encoder.name == old_frame.encoder.name
        and new_frame.request.covered == old_frame.request.covered
        and new_frame.labels == old_frame.labels
    )
