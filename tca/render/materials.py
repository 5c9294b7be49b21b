"""The colour and the shine of each material. One with no colour takes those of the cells."""

from typing import NamedTuple


class Light(NamedTuple):
    shade: float = 1
    """0 is unlit."""
    gloss: float = 0.25
    sharpness: float = 24
    flat: bool = False


_PAINTS = {
    "black": 0x30333A,
    "cyan": 0x20B8C0,
    "green": 0x38B040,
    "red": 0xD03028,
    "white": 0xE4E4E4,
    "yellow": 0xE0C828,
}
MATERIALS: dict[str, tuple[int | None, Light]] = {
    "multicolour": (None, Light()),
    "bright-multicolour": (None, Light(0.55, 0.2)),
    "unlit-multicolour": (None, Light(0, 0)),
    "emerald": (0x14A050, Light(1, 0.6, 60)),
    "jade": (0x7CD0A0, Light(1, 0.3, 12)),
    "obsidian": (0x38324A, Light(1, 0.6, 36)),
    "pearl": (0xF4D8D4, Light(0.8, 0.3, 10)),
    "ruby": (0xC01830, Light(1, 0.7, 60)),
    "turquoise": (0x50C0B8, Light(1, 0.3, 12)),
    "brass": (0xC89828, Light(1, 0.7, 26)),
    "bronze": (0xB06C30, Light(1, 0.4, 24)),
    "chrome": (0x8890A0, Light(1, 0.9, 60)),
    "copper": (0xC05828, Light(1, 0.4, 12)),
    "gold": (0xE0B038, Light(1, 0.6, 44)),
    "silver": (0xB0B4BC, Light(1, 0.5, 44)),
    **{f"{name}-plastic": (colour, Light(1, 0.55, 30)) for name, colour in _PAINTS.items()},
    **{f"{name}-rubber": (colour, Light(1, 0.08, 6)) for name, colour in _PAINTS.items()},
}
