"""The zip: its manifest, its limits, and the arrays in it."""

import json
import zipfile
from pathlib import Path

import numpy as np

from tca.errors import TcaError
from tca.formats.arrays import array_from
from tca.formats.document import LARGEST_EXPERIMENT
from tca.sim.arrays import Array

VERSION = 3
MANIFEST = "experiment.json"
LARGEST_MEMBER = 1024 * 2**20
SEEDED_EDITS = {"ding", "retune", "reverse", "smooth", "synchronize"}
"""The edits that add no cells of the user's own."""


def check_size(archive: zipfile.ZipFile) -> None:
    sizes = [member.file_size for member in archive.infolist()]
    if max(sizes, default=0) > LARGEST_MEMBER or sum(sizes) > LARGEST_EXPERIMENT:
        limits = f"{LARGEST_MEMBER >> 20} MB for one array, or {LARGEST_EXPERIMENT >> 20} MB in all"
        raise TcaError(f"the experiment unpacks to more than the limit of {limits}")


def has_own_cells(path: Path) -> bool:
    """Whether any pane has cells that were drawn, pasted or read from a file. A file that cannot be read may have."""
    try:
        with zipfile.ZipFile(path) as archive:
            panes = json.loads(archive.read(MANIFEST))["panes"]
        edits = {event["edit"] for pane in panes for event in pane.get("history", {}).get("events", ())}
        return not edits <= SEEDED_EDITS or not all(pane.get("resumed") for pane in panes)
    except (OSError, zipfile.BadZipFile, ValueError, LookupError, TypeError, AttributeError):
        return True


def write_arrays(archive: zipfile.ZipFile, folder: str, arrays: dict[str, Array]) -> None:
    for name, array in arrays.items():
        with archive.open(f"{folder}/{name}.npy", "w", force_zip64=True) as member:
            np.save(member, array, allow_pickle=False)


def read_arrays(archive: zipfile.ZipFile, folder: str) -> dict[str, Array]:
    members = [name for name in archive.namelist() if name.rpartition("/")[0] == folder]
    return {name.rpartition("/")[2].removesuffix(".npy"): array_from(archive.read(name)) for name in members}
