import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from plyfile import PlyData
from textual.events import MouseMove

from tca import formats
from tca.render.colour import BACKDROP, unpack
from tca.render.look import look_parameters, settings_of, with_settings
from tca.render.three_d import raster
from tca.render.three_d.mesh import Mesh, cubes
from tca.render.three_d.raster import Eye, Raster
from tca.render.views import draw
from tca.sim.parameters import Flag, Real
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tests.outside import needs
from tests.screens.driving import asynchronous, lab

STRAIGHT = Eye(np.eye(3), np.zeros(3), 10, (99, 100))


def square(depth, half, colour):
    corners = np.array([[-half, -half, depth], [half, -half, depth], [half, half, depth], [-half, half, depth]])
    return Mesh.of(corners, colour, np.array([[0, 1, 2], [0, 2, 3]]))


@pytest.mark.parametrize("order", [1, -1])
def test_perspective_and_the_depth_buffer(order):
    canvas = Raster(Size(30, 30), STRAIGHT)
    for mesh in [square(2, 1, 0xFF0000), square(4, 4, 0x0000FF), square(-1, 9, 0x00FF00)][::order]:
        canvas.draw(mesh)
    expected = np.full((30, 30), BACKDROP)
    expected[5:25, 5:25], expected[10:20, 10:20] = 0x0000FF, 0xFF0000
    assert np.array_equal(canvas.pixels, expected)


def test_cubes_keep_only_their_outer_faces_and_enclose_their_volume():
    mesh = cubes(np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0]]), np.zeros(3, np.uint32))
    assert len(mesh.shapes) == 2 * 14
    assert np.linalg.det(mesh.points[mesh.shapes]).sum() / 6 == pytest.approx(3)


def picture(name, size=(80, 44), **look):
    recipe = with_settings(resolve(name, 1), look)
    return draw(recipe.create(), Size(*size)).pixels


def test_a_peak_stands_up_and_its_lit_side_is_brighter():
    def skyline(**look):
        pixels = picture("wave-2d", view="sheet", start="one", turn=0, tilt=3, material="white-rubber", **look)
        return (pixels != BACKDROP).argmax(axis=0), unpack(pixels)[..., 0].astype(int)

    top, red = skyline(relief=0.6)
    assert 38 <= top[15:65].argmin() + 15 <= 41
    assert top[40] < skyline(relief=0.1)[0][40] - 5
    assert red[top[40] + 12, 37] > red[top[40] + 12, 43] + 30


def test_an_anaglyph_gives_each_eye_its_own_picture():
    red, green, blue = unpack(picture("wave-2d", view="torus", anaglyph=True)).T
    assert np.array_equal(green, blue)
    assert not np.array_equal(red, green)


class Guarded(np.ndarray):
    """Refuses the negative indices that numpy would wrap round, and compiled code would too."""

    def __setitem__(self, index, value):
        assert np.min(index) >= 0
        super().__setitem__(index, value)


@settings(max_examples=120)
@given(st.sampled_from(["wave-2d", "life", "3D4,5/5", "4D9/9"]), st.integers(1, 14), st.integers(1, 6), st.data())
def test_no_camera_crashes_it_or_writes_out_of_bounds(name, width, rows, data):
    def values(p):
        if isinstance(p, Real):
            return st.sampled_from([p.low, p.high, p.default, p.limit(0)]) | st.floats(p.low, p.high).map(p.limit)
        return st.booleans() if isinstance(p, Flag) else st.sampled_from(p.options)

    recipe = replace(resolve(name), size=Size(data.draw(st.integers(1, 7)), data.draw(st.integers(1, 4))))
    parameters = look_parameters(recipe.rule)
    look = settings_of(recipe) | data.draw(
        st.fixed_dictionaries(
            {k: values(p) for k, p in parameters.items() if not k.startswith(("reset", "pan", "slice"))}
        )
    )
    look["view"] = data.draw(st.sampled_from(parameters["view"].options))
    compiled = draw(recipe.create(), Size(width, 2 * rows), look).pixels
    assert compiled.shape == (2 * rows, width)
    with pytest.MonkeyPatch.context() as patch:  # Plain Python checks every index.
        for kernel in ("_fill_triangles", "_draw_strokes"):
            plain = getattr(raster, kernel).interpreted

            def guarded(screen, shapes, canvas, *thickness, plain=plain):
                plain(screen, shapes, canvas._replace(pixels=canvas.pixels.view(Guarded)), *thickness)

            patch.setattr(raster, kernel, guarded)
        draw(recipe.create(), Size(width, 2 * rows), look)


def test_slices_and_projections_show_the_right_cells():
    (recipe,) = formats.read(b"x=3,y=1,z=3,w=2,rule=4D1/2\no/bo/2bo%W/o!").recipes

    def row(**look):
        return unpack(draw(recipe.create(), Size(3, 1), settings_of(recipe) | {"palette": "mono", **look}).pixels)[
            0, :, 0
        ]

    assert [(row(view="slice", slice_z=z, slice_w=-1) > 99).tolist() for z in (-1, 0, 1)] == np.eye(
        3, dtype=bool
    ).tolist()
    assert (row(view="slice") > 99).tolist() == [True, False, False]
    assert row(view="projection")[0] > row(view="projection")[1] > row(view="projection")[2] > 0


CONE = [
    "run",
    "--rule",
    "wave-2d",
    "--size",
    "41x21",
    "--set",
    "start=one",
    "--set",
    "range=full",
    "--set",
    "palette=mono",
]


def is_the_cone(points, colours, faces):
    assert (points.shape, colours.shape, faces.shape) == ((41 * 21, 3), (41 * 21, 3), (2 * 40 * 20, 3))
    assert points[:, 1].argmax() == colours[:, 0].argmax() == 10 * 41 + 20
    sides = points[faces[:, 1:]] - points[faces[:, :1]]
    return np.cross(sides[:, 0], sides[:, 1])[:, 1].sum() / 2 == pytest.approx(4 * 21 / 41, rel=1e-3)


def test_plyfile_reads_the_surface(tca):
    tca(*CONE, "-o", "a.ply")
    ply = PlyData.read("a.ply")
    points, colours = (
        np.array([ply["vertex"][name] for name in names]).T for names in ("xyz", ("red", "green", "blue"))
    )
    assert is_the_cone(points, colours, np.array(list(ply["face"]["vertex_indices"])))


@needs("tovrmlx3d")
def test_view3dscene_reads_the_surface(tca):
    tca(*CONE, "-o", "a.wrl")
    result = subprocess.run(["tovrmlx3d", "a.wrl", "--encoding", "xml"], capture_output=True, check=True)
    assert not result.stderr
    faces = ElementTree.fromstring(result.stdout).find(".//IndexedFaceSet")

    def numbers(text, width):
        return np.array(text.replace(",", " ").split(), float).reshape(-1, width)

    points, colours = numbers(faces.find("Coordinate").get("point"), 3), numbers(faces.find("Color").get("color"), 3)
    assert is_the_cone(points, colours, numbers(faces.get("coordIndex"), 4)[:, :3].astype(int))


def test_a_film_shows_every_step_under_a_still_camera(tca):
    assert tca("run", "glider", "--steps", 8, "-o", "a.gif", "--set", "palette=capow", "--json").json["generation"] == 8
    with Image.open("a.gif") as film:
        frames = [np.array(frame.convert("L")) > 128 for frame in ImageSequence.Iterator(film)]
    assert len(frames) == 9
    cell = int((frames[0].sum() / 5) ** 0.5)
    assert np.array_equal(frames[8], np.roll(frames[0], (2 * cell, 2 * cell), (0, 1)))
    assert tca("run", "--rule", "hodge", "--resolution", "4000x2000", "--frames", 900, "-o", "b.gif").refused("limit")
    assert not Path("b.gif").exists()


@pytest.mark.parametrize(
    "arguments", ["--rule wave --set view=graph", "--rule hodge --set view=torus", "--rule 3D4,5/5 --set view=voxels"]
)
def test_any_view_at_any_resolution(tca, arguments):
    tca("run", *arguments.split(), "--resolution", "333x77", "-o", "a.png")
    with Image.open("a.png") as image:
        assert (image.size, len(image.getcolors(10**6)) > 20) == ((333, 77), True)


@asynchronous
async def test_the_camera_moves_by_key_and_drag_even_while_paused():
    async def changes(keys):
        before = t.lab.board.focused.frame.codes
        await t.press(keys)
        await t.until(lambda: not np.array_equal(before, t.lab.board.focused.frame.codes))

    async with lab("--rule", "wave-2d", paused=True) as t:
        for keys in ("3", "left", "down", "shift+up", "+", ">", "0"):
            await changes(keys)
        assert (t.recipe.look["view"], t.recipe.look["turn"]) == ("sheet", -18)
        await t.pilot.mouse_down(t.lab.board.tiles[0], (10, 10))
        t.lab.on_tile_pointed(
            t.lab.board.tiles[0].Pointed(t.lab.board.tiles[0], MouseMove(None, 30, 10, 20, 0, 1, *[False] * 3), 30, 20)
        )
        assert t.recipe.look["turn"] != -18
        await t.press("v")
        await t.choose("spin", 40)
        await t.pilot.pause(0.8)
        await changes("")
        assert t.world.generation == 0
        await t.press("S")
        await t.choose("frames", 3)
        for label, suffix in (("Film", "gif"), ("Surface as .ply", "ply")):
            await t.choose(label)
            await t.until(f"Saved tca-wave-2d-1.{suffix}")


@asynchronous
async def test_keys_move_the_slice_along_each_further_axis():
    async with lab("--rule", "5D20/20", paused=True) as t:
        await t.press("pageup pageup A A pagedown")
        assert [t.recipe.look.get(f"slice_{axis}", 0) for axis in "zwu"] == [2, 0, -1]
        assert t.recipe.look["view"] == "slice"
