"""The zip of an experiment: its version, its limits, and the arrays in it. `__init__.py` shows the layout."""

import json
import zipfile
from pathlib import Path

import numpy as np

from tca.errors import TcaError
from tca.formats.arrays import parse_npy
from tca.formats.document import MAX_EXPERIMENT_BYTES
from tca.sim.arrays import Array

VERSION = 3
"""The version of the format that this release writes."""
MANIFEST = "experiment.json"
MAX_MEMBER_BYTES = 1024 * 2**20
EDITS_WITHOUT_USER_CELLS = {"ding", "retune", "reverse", "smooth", "synchronize"}
"""The edits that bring in no cells of the user's own. A ding is a disturbance at one place."""


def check_unpacked_size(archive: zipfile.ZipFile) -> None:
    sizes = [member.file_size for member in archive.infolist()]
    if max(sizes, default=0) > MAX_MEMBER_BYTES or sum(sizes) > MAX_EXPERIMENT_BYTES:
        limits = f"{MAX_MEMBER_BYTES >> 20} MB for one array, or {MAX_EXPERIMENT_BYTES >> 20} MB in all"
        raise TcaError(f"the experiment unpacks to more than the limit of {limits}")


def has_user_cells(path: Path) -> bool:
    """Tell whether any pane of a saved experiment has cells that were drawn, pasted or read from a file.

    Only the manifest is read. If that fails, the answer is True, since the file may hold such cells.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            panes = json.loads(archive.read(MANIFEST))["panes"]
        edits = {event["edit"] for pane in panes for event in pane.get("history", {}).get("events", ())}
        all_grew_from_seeds = all(pane.get("resumed") for pane in panes)
    except (OSError, zipfile.BadZipFile, ValueError, LookupError, TypeError, AttributeError):
        return True
    return bool(edits - EDITS_WITHOUT_USER_CELLS) or not all_grew_from_seeds


def write_arrays(archive: zipfile.ZipFile, folder: str, arrays: dict[str, Array]) -> None:
    for name, array in arrays.items():
        with archive.open(f"{folder}/{name}.npy", "w", force_zip64=True) as member:
            np.save(member, array, allow_pickle=False)


def read_arrays(archive: zipfile.ZipFile, folder: str) -> dict[str, Array]:
    """Read the arrays that are directly in a folder of the zip, by name."""
    arrays = {}
    for member in archive.namelist():
        member_folder, _, file_name = member.rpartition("/")
        if member_folder == folder:
            arrays[file_name.removesuffix(".npy")] = parse_npy(archive.read(member))
    return arrays
