"""Makes a frame: draws a world, encodes the picture, and works out what to send. This runs on a simulation thread."""

from dataclasses import replace

from tca.evolution.analysis import has_died
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.render.facts import facts_of, format_count, rule_title
from tca.render.labels import LabelLine, lay_out_labels
from tca.render.picture import Past
from tca.render.style import Style
from tca.render.viewport import Viewport, viewport
from tca.render.views import draw
from tca.render.views.edit_view import EditView, draw_edit_view, states_in
from tca.screens.board.frame import Frame, FrameRequest
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import state_title
from tca.sim.geometry.region import Region
from tca.sim.names import counted
from tca.sim.protocols import Discrete
from tca.sim.world import Size
from tca.terminal.display import braille_if_sharper, shades_if_text_monitor
from tca.terminal.encoder import Encoder, cursor_to

WHITE = 0xFFFFFF
BLACK = 0x000000
CROSS_HAIR_DOTS = ((2, WHITE), (3, WHITE), (4, BLACK))
"""Each arm of the cross-hairs is these square dots: how many line widths each is beyond the cell, and its colour."""


def paint_frame(request: FrameRequest, previous: Frame | None, past: Past | None, simulation: Simulation) -> Frame:
    """Make the frame that was requested, or return `previous` itself if nothing has changed.

    `previous` is the frame that the terminal has, if it has the whole of one. `past` is from the last frame that was
    made of the same world.
    """
    world = simulation.world
    if (
        previous
        and previous.request == request
        and previous.generation == world.generation
        and previous.is_behind == simulation.is_behind
    ):
        return previous

    # The pane keeps the current look (colours and camera), so that a change of it needs no new world.
    recipe = replace(world.recipe, look=request.pane.look)
    camera = Camera.of(recipe)
    cursor = request.cursor
    size_in_characters = Size(*request.box.size)
    encoder = request.encoder
    if request.may_use_dots:
        encoder = braille_if_sharper(encoder, world, camera, size_in_characters)
    if not cursor:
        encoder = shades_if_text_monitor(encoder, Style.of(recipe).monitor)
    size_in_pixels = encoder.pixels(*size_in_characters)

    state_at_cursor = None
    if isinstance(cursor, EditView) and isinstance(world, Discrete):
        state_at_cursor = int(states_in(world, Region(cursor.cursor, (1, 1)))[0, 0])
        edit_view = cursor.for_finer_pixels(encoder.pixels_per_character.width)
        picture = draw_edit_view(world, Style.of(recipe), edit_view, size_in_pixels)
        port = edit_view.port(size_in_pixels)
    else:
        picture = draw(world, size_in_pixels, request.pane.look, past, request.clock_seconds, encoder.medium)
        port = viewport(world, camera, size_in_pixels, encoder.medium)
    if cursor and not isinstance(cursor, EditView):
        _draw_cross_hairs(picture.pixels, encoder.pixel_at(*cursor), port, encoder.line_width)

    labels = lay_out_labels(world, port, encoder.pixels_per_character) if cursor or camera.view == "flat" else []
    codes = encoder.codes(picture)
    facts = _status_facts(simulation, port)
    if state_at_cursor is not None and recipe.states > 2:
        facts.insert(0, f"on {state_title(recipe.rule, state_at_cursor)}")
    return Frame(
        request=request,
        encoder=encoder,
        generation=world.generation,
        viewport=port,
        codes=codes,
        changes=_changes_to_send(request, encoder, codes, labels, previous),
        rule_title=rule_title(world),
        facts=facts,
        is_behind=simulation.is_behind,
        past=picture.past,
        has_died=has_died(world),
        labels=labels,
        state_at_cursor=state_at_cursor,
    )


def _draw_cross_hairs(pixels: Array, target: tuple[int, int], port: Viewport, line_width: int) -> None:
    """Mark the cell at the `target` pixel with cross-hairs, which leave the cell itself in sight and have dark tips."""

    def centre_in_cell(pixel: int, picture_side: int, cell_side: int) -> int:
        cell_start = min(pixel, picture_side - 1) // cell_side * cell_side
        return cell_start + (cell_side - line_width) // 2

    x = centre_in_cell(target[0], port.size.width, port.cell.width)
    y = centre_in_cell(target[1], port.size.height, port.cell.height)
    for line_widths, colour in CROSS_HAIR_DOTS:
        distance = port.cell.width // 2 + line_widths * line_width
        for left, top in ((x - distance, y), (x + distance, y), (x, y - distance), (x, y + distance)):
            pixels[max(0, top) : max(0, top + line_width), max(0, left) : max(0, left + line_width)] = colour


def _changes_to_send(
    request: FrameRequest, encoder: Encoder, codes: Array, labels: list[LabelLine], previous: Frame | None
) -> list[str]:
    """Encode only what differs from the previous frame if that is possible, and otherwise the whole of this one."""
    origin = request.box.origin
    left_alone = (*request.covered, *(label.box.moved(origin) for label in labels))  # The picture goes round these.
    if (
        previous
        and encoder.can_update(previous.encoder)
        and previous.request.box == request.box
        and previous.request.covered == request.covered
        and previous.labels == labels
    ):
        return encoder.update(codes, previous.codes, origin, left_alone)

    parts = []

    def write_at_label(label: LabelLine, text: str) -> None:
        box = label.box.moved(origin)
        if not any((box & covered).volume for covered in request.covered):
            parts.append(cursor_to(*box.origin) + text)

    if previous:  # The old labels are wiped first, since an image may not hide text.
        for label in previous.labels:
            write_at_label(label, " " * label.width)
    parts.extend(encoder.update(codes, None, origin, left_alone))
    for label in labels:
        write_at_label(label, encoder.lettering(label.text))
    return parts


def _status_facts(simulation: Simulation, port: Viewport) -> list[str]:
    facts = facts_of(simulation.world, with_size=False)
    if simulation.world.is_endless and port.is_shrunk:
        cells_per_pixel = port.across
        scale = format_count(int(cells_per_pixel)) if cells_per_pixel >= 10 else f"{float(cells_per_pixel):.2g}"
        facts.append(f"1:{scale}")
    if simulation.is_behind:
        facts.append(f"replaying to {format_count(simulation.history.generation)}")
    elif edits_ahead := simulation.history.events_ahead:
        facts.append(f"{counted(edits_ahead, 'edit')} ahead")
    return facts
