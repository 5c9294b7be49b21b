"""One frame of a world, and its caption, as the previews print them.

A `room` is the columns and rows of text that a frame may fill. An `Encoder` turns a picture into that text.
"""

from dataclasses import replace
from unicodedata import combining, east_asian_width

from tca.errors import printable
from tca.render.camera import Camera
from tca.render.facts import facts_of, rule_title, shorten_title
from tca.render.labels import draw_labels, lay_out_labels
from tca.render.picture import Past, Picture
from tca.render.viewport import viewport
from tca.render.views import draw
from tca.sim.parameters import Settings
from tca.sim.world import Size, World
from tca.terminal.display import braille_if_sharper
from tca.terminal.encoder import Encoder

MAX_FACT_CHARACTERS = 31
"""The length to which a caption cuts each fact after the name."""
MIN_NAME_COLUMNS = 12


def _look(world: World) -> Settings:
    """Return the world's settings of colour and view, with a camera that follows the pattern if it is endless."""
    return {**world.recipe.look, "follow": world.is_endless}


def _camera(world: World) -> Camera:
    return Camera.of(replace(world.recipe, look=_look(world)))


def sharpest_text(encoder: Encoder, world: World, room: Size) -> Encoder:
    """Return an encoder of braille if that would show this world more sharply, or else the encoder that is given."""
    return braille_if_sharper(encoder, world, _camera(world), room)


def picture_of(world: World, room: Size, encoder: Encoder, past: Past | None = None, clock: float = 0) -> Picture:
    return draw(world, encoder.pixels(*room), _look(world), past, clock, encoder.medium)


def printed_frame(world: World, room: Size, encoder: Encoder) -> str:
    """Return the text that shows a world in the terminal, with any labels that its pattern has."""
    camera = _camera(world)
    port = viewport(world, camera, encoder.pixels(*room), encoder.medium)
    words = lay_out_labels(world, port, encoder.pixels_per_character) if camera.view == "flat" else []
    picture = picture_of(world, room, encoder)
    if encoder.medium.is_image:
        return encoder.printed(encoder.codes(draw_labels(picture, words, encoder.pixels_per_character)))
    codes = encoder.codes(picture)
    lettered = encoder.lettered_rows(codes, words)
    return "\n".join(lettered.get(y, row) for y, row in enumerate(encoder.printed(codes).split("\n")))


def caption(world: World, width: int) -> str:
    """Return the line under a frame: the world's name, its rule and a few facts, in at most `width` columns."""
    rule = world.recipe.rule
    if rule.title == world.recipe.title:
        name = rule_title(world)
        facts = list(facts_of(world))
    else:
        name = world.recipe.title
        facts = [shorten_title(rule_title(world), MAX_FACT_CHARACTERS), *facts_of(world)]
    if rule.fault:
        facts.append("cannot be run")
    after_name = ""
    for fact in facts:
        shown = fact if len(fact) <= MAX_FACT_CHARACTERS else fact[: MAX_FACT_CHARACTERS - 1] + "…"
        after_name += f" · {shown}"
    # The name is shortened first, since whoever asked for the file knows it already.
    name = cut_to_width(printable(name), max(MIN_NAME_COLUMNS, width - len(after_name)))
    return cut_to_width(name + after_name, width)


def columns_in(text: str) -> int:
    """Count the columns of a terminal that some text takes up."""
    columns = 0
    for character in text:
        if not combining(character):
            is_wide = east_asian_width(character) in ("W", "F")
            columns += 2 if is_wide else 1
    return columns


def cut_to_width(text: str, width: int) -> str:
    """Shorten text to at most `width` columns, ending it with an ellipsis if anything is lost."""
    if columns_in(text) <= width:
        return text
    text = text[:width]
    while text and columns_in(text) >= width:
        text = text[:-1]
    return f"{text}…"
