"""VTK's XML files, and the arrays in them."""

import binascii
import re
import zlib
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.sim.arrays import Array
from tca.sim.parameters import Integer, Real

NUMBER = Real(0, -1e18, 1e18)
COUNT = Integer(0, 0, 2**62)
TYPES = {"float32": "f4", "float64": "f8", "uint32": "u4", "uint64": "u8"}
APPENDED = re.compile(rb"(?i)<AppendedData([^>]*)>\s*_")
MOST_ELEMENTS = 100_000


def child(element: Element, name: str) -> Element:
    if (found := element.find(name)) is None:
        raise TcaError(f"<{element.tag[:40]}> has no <{name}>")
    return found


def number(element: Element, name: str, default: float | None = None) -> float:
    with located(f"{name} of <{element.tag[:40]}>"):
        return float(NUMBER.parse(element.get(name, "" if default is None else default)))


def _tree(text: str) -> Element:
    """Its tags and the names of their attributes are in lower case."""
    builder, parser, count = TreeBuilder(), expat.ParserCreate("utf-8"), iter(range(MOST_ELEMENTS))

    def start(tag: str, attributes: dict[str, str]) -> None:
        if next(count, None) is None:
            raise TcaError(f"the XML is past the limit of {MOST_ELEMENTS:,} elements")
        builder.start(tag.lower(), {name.lower(): value.strip() for name, value in attributes.items()})

    def refuse(*details: object) -> None:
        raise TcaError("the XML has a DOCTYPE, which Ready never writes; its entities are not expanded")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: builder.end(tag.lower())
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = refuse
    parser.buffer_text = True
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(text.lstrip()))
        raise TcaError(f"line {line}: the XML is damaged: {expat.ErrorString(error.code)}") from None
    return builder.close()


def _from_base64(text: bytes) -> bytes:
    """A header and its data may each have been encoded by itself."""
    return b"".join(map(binascii.a2b_base64, re.findall(rb"[^=]+=*", b"".join(text.split()))))


class VtkFile:
    def __init__(self, data: bytes) -> None:
        appended = APPENDED.search(data)  # What follows it need not be XML.
        self._appended = data[appended.end() :] if appended else b""
        self._is_raw = bool(appended and b"raw" in appended[1].lower())
        head = data[: appended.start()] + b"</VTKFile>" if appended else data
        self.root = _tree(head.decode("utf-8-sig", "replace"))
        self.arrays = self.root.findall("*/piece/pointdata/dataarray")

    def _type(self, name: str) -> np.dtype[np.generic]:
        if name.lower() not in TYPES:
            raise TcaError(f"its numbers are of the type {excerpt(name)}, and not Float32 or Float64")
        return np.dtype((">" if self.root.get("byte_order") == "BigEndian" else "<") + TYPES[name.lower()])

    def values(self, array: Element, count: int) -> Array:
        """It must have just so many. No more than that is ever unpacked."""
        kind, form = self._type(array.get("type", "")), array.get("format", "").lower()
        try:
            if form == "ascii":
                values = np.array((array.text or "").split(maxsplit=count), float)
            else:
                values = np.frombuffer(self._unpacked(self._packed(array), count * kind.itemsize), kind)
        except (ValueError, IndexError, zlib.error):
            raise TcaError("its cells are damaged, or cut short") from None
        if len(values) != count:
            raise TcaError(f"an array does not have the {count:,} numbers that the size calls for")
        return values

    def _packed(self, array: Element) -> bytes:
        if array.get("format", "").lower() != "appended":
            return _from_base64((array.text or "").encode())
        start = COUNT.parse(array.get("offset"))
        later = (offset for each in self.arrays if (offset := COUNT.parse(each.get("offset", 0))) > start)
        part = self._appended[start : min(later, default=None)]
        return part if self._is_raw else _from_base64(part.partition(b"<")[0])

    def _unpacked(self, data: bytes, size: int) -> bytes:
        word = self._type(self.root.get("header_type", "UInt32"))
        first = int(np.frombuffer(data, word, 1)[0])
        if not (compressor := self.root.get("compressor")):
            return data[word.itemsize : word.itemsize + first]
        if "zlib" not in compressor.lower():
            raise TcaError(f"its cells are packed by {excerpt(compressor)}, and tca reads only zlib")
        at, unpacked = (3 + first) * word.itemsize, bytearray()
        for length in np.frombuffer(data[:at], word)[3:].tolist():
            unpacked += zlib.decompressobj().decompress(
                data[at : at + length], size + word.itemsize * 2 - len(unpacked)
            )
            at += length
            if len(unpacked) > size:
                raise TcaError("its cells unpack to more than its size calls for")
        return bytes(unpacked)
