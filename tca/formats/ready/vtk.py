"""Parses VTK's XML files, and decodes the arrays in them. An array's values are stored in one of three ways:

    <DataArray type="Float32" format="ascii">0 0.5 1</DataArray>
    <DataArray type="Float32" format="binary">DAAAAAAAAAAAAAA/AACAPw==</DataArray>
    <DataArray type="Float32" format="appended" offset="0"/> ... <AppendedData encoding="raw">_the bytes

The last two hold a header of unsigned words, and then the data:

    uncompressed:   the number of bytes | the bytes
    compressed:     the number of blocks, their unpacked size, that of the last, the packed size of each | the blocks

Tags and the names of attributes are put in lower case, so that they can be looked up however the file spells them.
"""

import binascii
import re
import zlib
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt
from tca.sim.arrays import Array
from tca.sim.parameters import Integer, Real

MAX_MAGNITUDE = 1e18
"""The largest number that a file may hold. Its square still fits in a 32-bit float."""
NUMBER = Real(0, -MAX_MAGNITUDE, MAX_MAGNITUDE)
COUNT = Integer(0, 0, 2**62)
NUMPY_TYPES = {"float32": "f4", "float64": "f8", "uint32": "u4", "uint64": "u8"}
APPENDED_DATA_TAG = re.compile(rb"<AppendedData(?P<attributes>[^>]*)>\s*_", re.IGNORECASE)
MAX_ELEMENTS = 100_000
MAX_QUOTED_TAG_LENGTH = 40
WORDS_BEFORE_BLOCK_SIZES = 3


def quote_tag(element: Element) -> str:
    """Name an element for an error message."""
    return f"<{element.tag[:MAX_QUOTED_TAG_LENGTH]}>"


def required_child(element: Element, tag: str) -> Element:
    child = element.find(tag)
    if child is None:
        raise TcaError(f"{quote_tag(element)} has no <{tag}>")
    return child


def number_attribute(element: Element, name: str, default: float | None = None) -> float:
    """Read an attribute as a number. Without a default, it is an error for the attribute to be missing."""
    with errors_located_at(f"{name} of {quote_tag(element)}"):
        return float(NUMBER.parse(element.get(name, "" if default is None else default)))


class VtkFile:
    """A parsed VTK file. Its arrays are decoded only when they are asked for."""

    def __init__(self, data: bytes) -> None:
        self._appended_data = b""
        self._is_appended_data_raw = False
        # Appended data need not be XML, so it is cut off before the rest is parsed.
        if appended_tag := APPENDED_DATA_TAG.search(data):
            self._appended_data = data[appended_tag.end() :]
            self._is_appended_data_raw = b"raw" in appended_tag["attributes"].lower()
            data = data[: appended_tag.start()] + b"</VTKFile>"
        self.root = _parse_xml(data.decode("utf-8-sig", "replace"))
        self.arrays = self.root.findall("*/piece/pointdata/dataarray")

    def read_values(self, array: Element, count: int) -> Array:
        """Decode one of `arrays`, which must have exactly `count` values. Little more than that is ever unpacked."""
        dtype = self._dtype_of(array.get("type", ""))
        try:
            if array.get("format", "").lower() == "ascii":
                values = np.array((array.text or "").split(maxsplit=count), float)
            else:
                values = np.frombuffer(self._unpack(self._stored_bytes(array), count * dtype.itemsize), dtype)
        except (ValueError, IndexError, zlib.error):
            raise TcaError("its cells are damaged, or cut short") from None
        if len(values) != count:
            raise TcaError(f"an array does not have the {count:,} numbers that the size calls for")
        return values

    def _dtype_of(self, type_name: str) -> np.dtype[np.generic]:
        if type_name.lower() not in NUMPY_TYPES:
            raise TcaError(f"its numbers are of the type {excerpt(type_name)}, and not Float32 or Float64")
        byte_order = ">" if self.root.get("byte_order") == "BigEndian" else "<"
        return np.dtype(byte_order + NUMPY_TYPES[type_name.lower()])

    def _stored_bytes(self, array: Element) -> bytes:
        """Return the header and the data of an array that is binary or appended."""
        if array.get("format", "").lower() != "appended":
            return _decode_base64((array.text or "").encode())
        start = COUNT.parse(array.get("offset"))
        all_starts = [COUNT.parse(other.get("offset", 0)) for other in self.arrays]
        end = min((other_start for other_start in all_starts if other_start > start), default=None)
        stored = self._appended_data[start:end]
        if self._is_appended_data_raw:
            return stored
        return _decode_base64(stored.partition(b"<")[0])

    def _unpack(self, stored: bytes, expected_bytes: int) -> bytes:
        """Remove an array's header, and decompress its data if the file is compressed."""
        word = self._dtype_of(self.root.get("header_type", "UInt32"))
        first_word = int(np.frombuffer(stored, word, count=1)[0])
        compressor = self.root.get("compressor")
        if not compressor:
            return stored[word.itemsize : word.itemsize + first_word]
        if "zlib" not in compressor.lower():
            raise TcaError(f"its cells are packed by {excerpt(compressor)}, and tca reads only zlib")
        offset = (WORDS_BEFORE_BLOCK_SIZES + first_word) * word.itemsize
        block_sizes = np.frombuffer(stored[:offset], word)[WORDS_BEFORE_BLOCK_SIZES:].tolist()
        max_bytes = expected_bytes + 2 * word.itemsize  # A little extra shows that there is too much.
        unpacked = bytearray()
        for block_size in block_sizes:
            block = stored[offset : offset + block_size]
            unpacked += zlib.decompressobj().decompress(block, max_bytes - len(unpacked))
            if len(unpacked) > expected_bytes:
                raise TcaError("its cells unpack to more than its size calls for")
            offset += block_size
        return bytes(unpacked)


def _parse_xml(text: str) -> Element:
    """Parse XML with expat itself, so as to limit its elements and to refuse its entities."""
    builder = TreeBuilder()
    element_count = 0

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal element_count
        element_count += 1
        if element_count > MAX_ELEMENTS:
            raise TcaError(f"the XML is past the limit of {MAX_ELEMENTS:,} elements")
        builder.start(tag.lower(), {name.lower(): value.strip() for name, value in attributes.items()})

    def refuse_doctype(*details: object) -> None:
        raise TcaError("the XML has a DOCTYPE, which Ready never writes; its entities are not expanded")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = start_element
    parser.EndElementHandler = lambda tag: builder.end(tag.lower())
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.buffer_text = True
    stripped = text.lstrip()
    try:
        parser.Parse(stripped, True)
    except expat.ExpatError as error:
        lines_stripped = text.count("\n", 0, len(text) - len(stripped))
        cause = expat.ErrorString(error.code)
        raise TcaError(f"line {error.lineno + lines_stripped}: the XML is damaged: {cause}") from None
    return builder.close()


def _decode_base64(text: bytes) -> bytes:
    """Decode base64 that may have padding in the middle, since a header and its data may be encoded separately."""
    without_spaces = b"".join(text.split())
    return b"".join(binascii.a2b_base64(part) for part in re.findall(rb"[^=]+=*", without_spaces))
