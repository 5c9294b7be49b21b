"""One frame of a world, and its caption, as the previews print them."""

from dataclasses import replace
from unicodedata import combining, east_asian_width

from tca.errors import printable
from tca.render.camera import Camera
from tca.render.facts import facts_of, rule_title, shortened
from tca.render.labels import with_words, words_for
from tca.render.picture import Past, Picture
from tca.render.viewport import viewport
from tca.render.views import draw
from tca.sim.parameters import Settings
from tca.sim.world import Size, World
from tca.terminal.display import dots_if_sharper
from tca.terminal.encoder import Encoder


def _look(world: World) -> Settings:
    return {**world.recipe.look, "follow": world.is_endless}


def sharpest_text(encoder: Encoder, world: World, room: Size) -> Encoder:
    return dots_if_sharper(encoder, world, Camera.of(replace(world.recipe, look=_look(world))), room)


def picture_of(world: World, room: Size, encoder: Encoder, past: Past | None = None, clock: float = 0) -> Picture:
    return draw(world, encoder.pixels(*room), _look(world), past, clock, encoder.medium)


def printed_frame(world: World, room: Size, encoder: Encoder) -> str:
    """With its labels."""
    camera = Camera.of(replace(world.recipe, look=_look(world)))
    port = viewport(world, camera, encoder.pixels(*room), encoder.medium)
    words = words_for(world, port, encoder.cell) if camera.view == "flat" else []
    picture = picture_of(world, room, encoder)
    if encoder.medium.is_image:
        return encoder.printed(encoder.codes(with_words(picture, words, encoder.cell)))
    codes = encoder.codes(picture)
    lettered = encoder.lettered_rows(codes, words)
    return "\n".join(lettered.get(y, row) for y, row in enumerate(encoder.printed(codes).split("\n")))


def caption(world: World, width: int) -> str:
    recipe = world.recipe
    rule = world.recipe.rule
    parts = [
        rule_title(world) if rule.title == recipe.title else recipe.title,
        *([shortened(rule_title(world), 31)] if rule.title != recipe.title else []),
        *facts_of(world),
        *(["cannot be run"] if rule.fault else []),
    ]
    # The name is shortened first, since whoever asked for the file knows it already.
    rest = "".join(f" · {part if len(part) < 32 else part[:30] + '…'}" for part in parts[1:])
    return fitted(fitted(printable(parts[0]), max(12, width - len(rest))) + rest, width)


def columns_in(text: str) -> int:
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def fitted(text: str, width: int) -> str:
    if columns_in(text) <= width:
        return text
    text = text[:width]
    while text and columns_in(text) >= width:
        text = text[:-1]
    return f"{text}…"
