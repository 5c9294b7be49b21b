"""The materials that a 3D view can be made of: the colour and the shine of each."""

from typing import NamedTuple


class Light(NamedTuple):
    """How a surface answers to the lamp."""

    shade: float = 1
    """How much darker the sides that face away from the lamp are. At 0 the surface is unlit."""
    gloss: float = 0.25
    """The brightness of highlights, from 0 to 1."""
    sharpness: float = 24
    """The higher this is, the smaller the highlights are."""
    flat: bool = False
    """True to light each triangle as one flat face, without smoothing across its edges."""


class Material(NamedTuple):
    """One choice of the `material` setting."""

    colour: int | None
    """The colour of the whole surface, or None to use those of the cells."""
    light: Light


UNLIT = Light(shade=0, gloss=0)
_PAINTS = {
    "black": 0x30333A,
    "cyan": 0x20B8C0,
    "green": 0x38B040,
    "red": 0xD03028,
    "white": 0xE4E4E4,
    "yellow": 0xE0C828,
}
MATERIALS: dict[str, Material] = {
    "multicolour": Material(None, Light()),
    "bright-multicolour": Material(None, Light(shade=0.55, gloss=0.2)),
    "unlit-multicolour": Material(None, UNLIT),
    "emerald": Material(0x14A050, Light(shade=1, gloss=0.6, sharpness=60)),
    "jade": Material(0x7CD0A0, Light(shade=1, gloss=0.3, sharpness=12)),
    "obsidian": Material(0x38324A, Light(shade=1, gloss=0.6, sharpness=36)),
    "pearl": Material(0xF4D8D4, Light(shade=0.8, gloss=0.3, sharpness=10)),
    "ruby": Material(0xC01830, Light(shade=1, gloss=0.7, sharpness=60)),
    "turquoise": Material(0x50C0B8, Light(shade=1, gloss=0.3, sharpness=12)),
    "brass": Material(0xC89828, Light(shade=1, gloss=0.7, sharpness=26)),
    "bronze": Material(0xB06C30, Light(shade=1, gloss=0.4, sharpness=24)),
    "chrome": Material(0x8890A0, Light(shade=1, gloss=0.9, sharpness=60)),
    "copper": Material(0xC05828, Light(shade=1, gloss=0.4, sharpness=12)),
    "gold": Material(0xE0B038, Light(shade=1, gloss=0.6, sharpness=44)),
    "silver": Material(0xB0B4BC, Light(shade=1, gloss=0.5, sharpness=44)),
    **{
        f"{name}-plastic": Material(colour, Light(shade=1, gloss=0.55, sharpness=30))
        for name, colour in _PAINTS.items()
    },
    **{f"{name}-rubber": Material(colour, Light(shade=1, gloss=0.08, sharpness=6)) for name, colour in _PAINTS.items()},
}
