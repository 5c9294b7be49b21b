"""The actions that move the focus among the panes, and the camera within one. `camera_3d` has the sums for 3D."""

from fractions import Fraction

from tca.render.camera import MAX_ZOOM, Camera
from tca.render.picture_grid import grid_shape
from tca.render.viewport import fitted_camera
from tca.screens.board.tile import HALF_BLOCKS_PER_ROW
from tca.screens.camera_3d import changes_for_movement, resting_camera
from tca.screens.context import Context
from tca.sim.geometry.region import AXES
from tca.sim.recipe import Recipe

PANS_PER_PICTURE = 6
"""The number of key presses that pan by the shorter side of the picture."""


def cycle_focus(lab: Context, by: int) -> None:
    """Move the focus on by some panes, wrapping round after the last."""
    lab.experiment.focus = (lab.experiment.focus + by) % len(lab.experiment.panes)


def press_arrow(lab: Context, right: int, down: int) -> None:
    """Do what an arrow key does: move the focus if several panes are shown, and otherwise turn in 3D or pan."""
    experiment = lab.experiment
    if len(experiment.visible) == 1:
        if not steer_3d(lab, "orient", right, down):
            pan(lab, right, down)
        return
    columns, rows = grid_shape(len(experiment.panes))
    row, column = divmod(experiment.focus, columns)
    row = (row + down) % rows
    column = (column + right) % columns
    experiment.focus = min(row * columns + column, len(experiment.panes) - 1)  # The last row may not be full.


def steer_3d(lab: Context, mode: str, right: float, down: float) -> bool:
    """Move the camera and return True if the focused pane is in 3D. Otherwise do nothing, and return False.

    The movement is measured in key presses. `mode` says what is moved, as in `changes_for_movement`. An empty one
    means the mode that the user has chosen for dragging.
    """
    recipe = lab.experiment.focused.recipe
    camera = Camera.of(recipe)
    if camera.is_3d:
        lab.experiment.move_camera(**changes_for_movement(recipe, mode or camera.drag, right, down))
    return camera.is_3d


def toggle_3d(lab: Context) -> None:
    """Change between the flat view and the 3D one."""

    def with_other_view(recipe: Recipe) -> Recipe:
        if recipe.rule.ndim == 1:
            return recipe
        flat_view, view_in_3d = ("flat", "sheet") if recipe.rule.ndim == 2 else ("projection", "voxels")
        return recipe.with_look(view=flat_view if Camera.of(recipe).is_3d else view_in_3d)

    lab.experiment.revise("the flip", with_other_view, intent="watch")


def move_slice(lab: Context, by: int, next_axis: bool = False) -> str:
    """Move the slice along an axis that is out of sight, or with `next_axis`, along the next such axis."""
    experiment = lab.experiment
    recipe = experiment.focused.recipe
    camera = Camera.of(recipe)
    visible_axis_count = 3 if camera.view == "voxels" else 2
    hidden_axes = range(visible_axis_count, recipe.rule.ndim)
    if not hidden_axes:
        return "There is no further axis to slice along"
    if next_axis:
        experiment.slice_axis += 1
    experiment.slice_axis %= len(hidden_axes)
    axis = hidden_axes[experiment.slice_axis]
    place = camera.slices[axis] + by
    experiment.move_camera(**{f"slice_{AXES[axis]}": place}, view="voxels" if camera.is_3d else "slice")
    return f"Slice at {AXES[axis]} = {place}"


def _present_zoom_and_pan(lab: Context) -> tuple[int, int, int]:
    """Return the zoom, and the pan in x and y, from which the next movement of the camera starts.

    A frame that is up to date says where the camera really ended, so that keys pressed against a limit
    do not add up. If keys have come since the last frame, the recipe is the more recent.
    """
    pane = lab.experiment.focused
    frame = lab.board.focused.frame
    if frame and frame.request.pane == pane:
        return frame.viewport.zoom, frame.viewport.pan_x, frame.viewport.pan_y
    camera = Camera.of(pane.recipe)
    return camera.zoom, camera.pan_x, camera.pan_y


def _whole_cells(half_blocks: int, cells_per_half_block: Fraction) -> int:
    """Convert a movement to cells. Any movement at all is by at least one cell."""
    cells = round(half_blocks * cells_per_half_block)
    if cells == 0 and half_blocks != 0:
        return 1 if half_blocks > 0 else -1
    return cells


def pan_by_half_blocks(lab: Context, right: int, down: int) -> None:
    """Move the camera of a flat view by a distance in half blocks, which are a column wide and half a row high."""
    frame = lab.board.focused.frame
    if not frame:
        return
    pixels_per_column, pixels_per_row = frame.encoder.pixels_per_character
    _, pan_x, pan_y = _present_zoom_and_pan(lab)
    pan_x += _whole_cells(right, pixels_per_column * frame.viewport.across)
    pan_y += _whole_cells(down, pixels_per_row * frame.viewport.down / HALF_BLOCKS_PER_ROW)
    lab.experiment.move_camera(pan_x=pan_x, pan_y=pan_y)


def pan(lab: Context, x: int, y: int) -> None:
    """Pan right and down by some presses of a key."""
    if steer_3d(lab, "pan", x, y):
        return
    half_blocks_per_press = max(1, min(lab.board.focused.picture_size) // PANS_PER_PICTURE)
    pan_by_half_blocks(lab, x * half_blocks_per_press, y * half_blocks_per_press)


def magnify(lab: Context, by: int) -> None:
    """Zoom in by some steps, or out if `by` is negative."""
    if steer_3d(lab, "zoom", 0, -by):
        return
    zoom, pan_x, pan_y = _present_zoom_and_pan(lab)
    lab.experiment.move_camera(zoom=max(-MAX_ZOOM, min(zoom + by, MAX_ZOOM)), pan_x=pan_x, pan_y=pan_y)


def fit(lab: Context) -> None:
    """Frame the whole pattern, or in 3D, put the camera back where it began."""
    pane = lab.experiment.focused
    size = lab.board.focused.pixels
    medium = lab.board.focused.encoder.medium
    camera = Camera.of(pane.recipe)
    if camera.is_3d:
        lab.experiment.move_camera(**resting_camera(pane.recipe.rule))
    elif min(size) > 0:
        (future,) = lab.runner.read([(pane, lambda simulation: fitted_camera(simulation.world, camera, size, medium))])
        lab.in_background(future.result, then=lambda changes: lab.experiment.move_camera(**changes))
