"""The zip: its manifest, its limits, and the arrays in it."""

import io
import math
import zipfile

import numpy as np

from tca.formats.document import LARGEST_EXPERIMENT
from tca.sim.arrays import Array
from tca.sim.errors import TcaError

VERSION = 2
MANIFEST = "experiment.json"
LARGEST_MEMBER = 1024 * 2**20


def check_size(archive: zipfile.ZipFile) -> None:
    sizes = [member.file_size for member in archive.infolist()]
    if max(sizes, default=0) > LARGEST_MEMBER or sum(sizes) > LARGEST_EXPERIMENT:
        limits = f"{LARGEST_MEMBER >> 20} MB for one array, or {LARGEST_EXPERIMENT >> 20} MB in all"
        raise TcaError(f"the experiment unpacks to more than the limit of {limits}")


def write_arrays(archive: zipfile.ZipFile, folder: str, arrays: dict[str, Array]) -> None:
    for name, array in arrays.items():
        with archive.open(f"{folder}/{name}.npy", "w", force_zip64=True) as member:
            np.save(member, array, allow_pickle=False)


def read_arrays(archive: zipfile.ZipFile, folder: str) -> dict[str, Array]:
    members = [name for name in archive.namelist() if name.rpartition("/")[0] == folder]
    return {name.rpartition("/")[2].removesuffix(".npy"): array_from(archive.read(name)) for name in members}


def array_from(data: bytes) -> Array:
    """Unlike np.load, this cannot be talked into allocating more than the file holds."""
    file = io.BytesIO(data)
    np.lib.format.read_magic(file)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.kind not in "fiu":
        raise ValueError("an array holds something other than numbers")
    return np.frombuffer(data, dtype, math.prod(shape), file.tell()).reshape(shape, order="F" if is_fortran else "C")
