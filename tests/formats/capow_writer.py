"""Builds Capow files from the layout of its records, for the kinds of which no real file is to hand."""

import struct

import numpy as np


def listed(items):
    return struct.pack("<i", len(items)) + b"".join(items)


def record(type_code, cells=None, *, version=8, path="", user=(), table=(), radius=1, states=256, **fields):
    f = {"edge": 2, "width": 6, "view": 649, "dt": 0.04, "limit": 12.0, "columns": 0, "rows": 0, "alpha": 0.25} | fields
    data = struct.pack("<3i", version, cells is not None, type_code)
    if type_code == 16:
        data += listed([bytes([byte]) for byte in path.encode("latin-1")])
        data += listed([struct.pack("<f", value) for value in (0.5, *user)])
    data += struct.pack("<2i", radius, states)
    if type_code < 12:
        data += listed([bytes([entry]) for entry in table])
    data += struct.pack("<3i4f4i", 0, 0, f["edge"], 0.3, 0.5, 200, -100, f["width"], 0, 0, f["view"])
    data += listed([bytes([index % 255, 9, 200, 0]) for index in range(512)])
    if type_code >= 12:
        data += struct.pack("<2fi8f", 0.5, f["dt"], 16, 1, f["limit"], 500, 0.125, 2, 30, 3, 1.5)
        data += struct.pack("<if2i5f5i", 0, 0, 1, 0, 7.5, f["alpha"], 4, 0.2, 0.5, 0, f["columns"], f["rows"], 0, 0)
    return data + b"".join(listed(level) for level in cells or ())


def line_cells(intensities, velocity=0.0, factors=(1, 1, 1)):
    return [struct.pack("<Ii3fi3f", 0, 2, value, 0, velocity, 3, *factors) for value in intensities]


def plane_cells(values):
    return [struct.pack("<i2f", 2, value, 0) for value in np.ravel(values)]


def capow(*records, focus=None):
    trailer = b"" if focus is None else struct.pack("<72xi", focus)
    return b"CA" + struct.pack("<i", len(records)) + b"".join(records) + trailer


def szdd(data):
    """Compresses by searching the ring, as the format describes it."""
    ring, at, done = bytearray(b" " * 4096), 4080, 0
    out = bytearray(b"SZDD\x88\xf0\x27\x33A\0" + struct.pack("<I", len(data)))
    while done < len(data):
        control = len(out)
        out.append(0)
        for bit in range(8):
            if done == len(data):
                break
            found = ((ring.find(data[done : done + n]), n) for n in range(min(18, len(data) - done), 2, -1))
            source, count = next(
                ((s, n) for s, n in found if s >= 0 and (s - at) % 4096 < 4060 and (at - s) % 4096 > 18), (0, 1)
            )
            out[control] |= (count == 1) << bit
            out += data[done : done + 1] if count == 1 else bytes([source & 255, source >> 8 << 4 | count - 3])
            for byte in data[done : done + count]:
                ring[at], at = byte, (at + 1) % 4096
            done += count
    return bytes(out)
