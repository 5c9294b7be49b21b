"""Writes coloured triangles as VRML 2.0 and as PLY."""

from typing import BinaryIO

import numpy as np

from tca.sim.arrays import Array


def write_vrml(file: BinaryIO, points: Array, rgb: Array, triangles: Array) -> None:
    def field(opening: str, rows: Array, form: str, closing: str) -> None:
        file.write(f"    {opening} [\n".encode())
        np.savetxt(file, rows, f"      {form},")
        file.write(f"    ]{closing}\n".encode())

    file.write(b"#VRML V2.0 utf8\nViewpoint { position 0 1.6 2.2 orientation 1 0 0 -0.63 }\nShape {\n")
    file.write(b"  appearance Appearance { material Material {} }\n")
    file.write(b"  geometry IndexedFaceSet {\n    solid FALSE\n    creaseAngle 1.2\n")
    field("coord Coordinate { point", points, "%.5f %.5f %.5f", " }")
    field("color Color { color", rgb / 255, "%.3f %.3f %.3f", " }")
    field("coordIndex", triangles, "%d %d %d -1", "")
    file.write(b"  }\n}\n")


def write_ply(file: BinaryIO, points: Array, rgb: Array, triangles: Array) -> None:
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(points)}",
        *(f"property float {axis}" for axis in "xyz"),
        *(f"property uchar {channel}" for channel in ("red", "green", "blue")),
        f"element face {len(triangles)}",
        "property list uchar int vertex_indices",
        "end_header\n",
    ]
    vertices = np.empty(len(points), [("place", "<f4", 3), ("colour", "u1", 3)])
    faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    vertices["place"] = points
    vertices["colour"] = rgb
    faces["count"] = 3
    faces["corners"] = triangles
    file.write("\n".join(header).encode() + vertices.tobytes() + faces.tobytes())
