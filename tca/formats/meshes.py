"""Writes a surface of coloured triangles, as VRML 2.0 or as PLY.

Both writers take three arrays, each with three columns: `points` has the x, y and z of each vertex, `rgb` has each
vertex's colour from 0 to 255, and `triangles` has the indices of each triangle's vertices.
"""

from typing import BinaryIO

import numpy as np

from tca.sim.arrays import Array

PLY_VERTEX = np.dtype([("position", "<f4", 3), ("colour", "u1", 3)])
PLY_FACE = np.dtype([("vertex_count", "u1"), ("vertices", "<i4", 3)])
PLY_HEADER = """\
ply
format binary_little_endian 1.0
element vertex {vertex_count}
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face {face_count}
property list uchar int vertex_indices
end_header
"""
VRML_OPENING = b"""\
#VRML V2.0 utf8
Viewpoint { position 0 1.6 2.2 orientation 1 0 0 -0.63 }
Shape {
  appearance Appearance { material Material {} }
  geometry IndexedFaceSet {
    solid FALSE
    creaseAngle 1.2
"""


def write_vrml(file: BinaryIO, points: Array, rgb: Array, triangles: Array) -> None:
    def write_list(opening: str, rows: Array, row_format: str, closing: str) -> None:
        file.write(f"    {opening} [\n".encode())
        np.savetxt(file, rows, f"      {row_format},")
        file.write(f"    ]{closing}\n".encode())

    file.write(VRML_OPENING)
    write_list("coord Coordinate { point", points, "%.5f %.5f %.5f", " }")
    write_list("color Color { color", rgb / 255, "%.3f %.3f %.3f", " }")
    write_list("coordIndex", triangles, "%d %d %d -1", "")  # -1 ends a face.
    file.write(b"  }\n}\n")


def write_ply(file: BinaryIO, points: Array, rgb: Array, triangles: Array) -> None:
    header = PLY_HEADER.format(vertex_count=len(points), face_count=len(triangles))
    vertices = np.empty(len(points), PLY_VERTEX)
    vertices["position"] = points
    vertices["colour"] = rgb
    faces = np.empty(len(triangles), PLY_FACE)
    faces["vertex_count"] = 3
    faces["vertices"] = triangles
    file.write(header.encode() + vertices.tobytes() + faces.tobytes())
