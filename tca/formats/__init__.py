"""The file formats. Each has a module here, whose `read` gives a `Document`. Some have a `write` too.

How a format is recognised
--------------------------
Only a file's content counts, never its name. `read` goes through these steps:

1. If the data is gzipped, it is unpacked.
2. A zip goes to `zips.py`, which tells an experiment from a collection of patterns.
3. The first bytes are matched against `BINARY_FORMATS`.
4. Anything else is decoded as text, and a .rule file that follows the cells is split off.
5. JSON goes to `lenia.py`. The start of any other text is matched against `TEXT_FORMATS`. RLE comes last there,
   and takes any text that begins with `#`, unless the cells under those comments turn out to be Xlife's.

In both tables the first match wins. Only the module that matches is imported, which keeps start-up quick.

How to add a format
-------------------
To read a text format of patterns:

1. Write `patterns/NAME.py` with `read(text, resolver) -> Document`. `patterns/life.py` is a short one to copy. A
   reader reports bad input by raising `TcaError`, with the line if there is one.
2. Add a line to `TEXT_FORMATS`, above "rle".
3. Add its extension to `PATTERN_EXTENSIONS` in `patterns/__init__.py`, so that folders and zips list it.

To save in it as well:

4. Give the module `write(pattern, rule)`, which yields the text, as `patterns/plaintext.py` does.
5. Add its extension to `_PATTERN_FORMATS` in `tca/files/export.py`. That also gives it a gzipped form.
6. To offer it in the lab, add it to `PATTERN_FORMAT_HELP` in `tca/screens/dialogs/file/save.py`.

A binary format has `read(data, resolver)`, a line in `BINARY_FORMATS`, and its extension in `WORLD_FILE_ENDINGS` of
`tca/files/discovery.py`. A writer for it goes into `WRITERS` in `tca/files/export.py`.

The manual lists the formats in docs/files.md, and so does the docstring of the library's `World.save`.
"""

import importlib
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from tca.errors import TcaError, errors_located_at, excerpt, printable
from tca.formats.document import MAX_EXPERIMENT_BYTES, MAX_FILE_BYTES, MAX_TEXT_BYTES, Document
from tca.formats.embedded_rule import split_off_rule
from tca.sim.resolver import Resolver

GZIP_SIGNATURE = b"\x1f\x8b"
"""The first bytes of gzipped data."""
ZIP_SIGNATURE = rb"PK\x03\x04 | PK\x05\x06"
"""A verbose regular expression for the first bytes of a zip. The second choice is a zip with no members."""
BINARY_FORMATS = {
    "capow.reader": rb"""
        SZDD            # compressed by COMPRESS.EXE
        | CA.\0\0\0     # CA, then the number of automata
    """,
    "images": rb"""
        \x89PNG
        | \xff\xd8\xff      # JPEG
        | GIF8[79]a
        | BM....\0\0\0\0    # BMP
        | RIFF....WEBP
        | II\*\0 | MM\0\*   # TIFF, in either byte order
    """,
    "arrays": rb"\x93NUMPY",
    "ready.reader": rb"""(?i)
        (?:\xef\xbb\xbf)? \s*           # perhaps a byte order mark
        (?=<) .{0,4000}? <VTKFile       # XML, with this element near its top
    """,
}
"""The module that reads each binary format, and a verbose regular expression for the format's first bytes."""

APGCODE_PREFIX = r"(x[spq][0-9]+|yl[0-9]+|ov|zz)_"
"""A regular expression for the prefix of an apgcode, such as xq4_."""
TEXT_FORMATS = {
    "apgcode": APGCODE_PREFIX,
    "life": r"\#life \s+ 1\.0",
    "mcell": r"\#mcell",
    "macrocell": r"\[m2\]",
    "plaintext": r"""
        !                                   # a comment
        | [.o*]* [.*] [.o* \t]* $           # a row of cells with a dot or a star, which sets it apart from RLE
        | (?-i: O [O \t]* ) $               # a row of capital Os
        | (?=.*\.) \.* (?P<live>[a-z]) (?: (?P=live) | \. )* [ \t]* $   # dots, and any one letter for the living
    """,
    "rle": r"""
        \#                                  # a comment
        | x \s* =                           # the header
        | 3d \s+ version                    # the header of Golly's 3D script
        | [\dbo$./a-x]* [\d$!] [\dbo$./a-x! \t]* $      # bare runs, with at least one count, $ or !
    """,
}
"""The module in `patterns/` that reads each text format, and a verbose regular expression for how the format begins.

Case is ignored, and so is any leading white space. `$` is the end of a line.
"""
OPENING_CHARACTERS = 4096
"""How much of a text is looked at to recognise its format."""
JSON_OPENING = r'\[\s*[{"\]]|[{"]'
FIRST_LINE_OF_CELLS = re.compile(r"^[ \t]*(?P<cells>[^#\s].*)", re.MULTILINE)
XLIFE_CELLS = re.compile(
    r"""
    (?: [.*]+                       # a row of a picture
      | [-+]?\d+ [ \t]+ [-+]?\d+    # the x and y of a cell
    ) [ \t]*
    """,
    re.VERBOSE,
)
WEB_PAGE_TAG = r"(?i)<(!doctype\s+html|html|head|body)\b"
RULE_FILE_LINE = r"""(?imx) ^\s* (?:
    @table | @tree                          # a section of a .rule file
    | n_states\ *: | num_states\ *=         # Golly's older .table and .tree files
    | @rule\( | from\ tca\.rules[ ]         # a rule in Python
)"""
UTF_16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")
"""UTF-16's byte order marks, as they look after being decoded as UTF-8."""
DOS_END_OF_FILE = "\x1a"
GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS
"""Tells zlib to expect a gzip header."""
READ_CHUNK_BYTES = 2**20
RULE_WITHOUT_PATTERN = "this is a rule, with no pattern; to run it, name the file after --rule"


def load(path: str | Path, resolver: Resolver | None = None) -> Document:
    """Read the file at `path`, or standard input for `-`. A pattern that has no name takes the file's."""
    name = "" if str(path) == "-" else Path(Path(path).name.removesuffix(".gz")).stem
    with open_contents(path) as data:
        return read(data, resolver).with_default_name(name)


def read(data: bytes, resolver: Resolver | None = None) -> Document:
    """Recognise the format of a file's contents, and read them. The resolver finds the rules that the file names."""
    resolver = resolver or Resolver()
    data = _gunzip(data)
    if re.match(ZIP_SIGNATURE, data, re.VERBOSE):
        return _import_reader("zips")(data, resolver, _read_text_format)
    for module, signature in BINARY_FORMATS.items():
        if re.match(signature, data, re.VERBOSE | re.DOTALL):
            return _import_reader(module)(data, resolver)
    return _read_text_format(data, resolver)


@contextmanager
def open_contents(path: str | Path) -> Iterator[bytes]:
    """Yield the contents of the file at `path`, or of standard input for `-`.

    Any error in the `with` block is prefixed with the name of the file.
    """
    is_stdin = str(path) == "-"
    with errors_located_at("standard input" if is_stdin else printable(str(path))):
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(path).open("rb") as file:
            data = _read_within_limit(file)
        yield data


def decode_text(data: bytes) -> str:
    """Decode a pattern file, which may be gzipped, into text whose lines end in a plain newline."""
    data = _gunzip(data)
    if len(data) > MAX_TEXT_BYTES:
        raise TcaError(f"the file is past the limit of {MAX_TEXT_BYTES >> 20} MB for a pattern")
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape").read()
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # A pattern that was copied from a web page may have these.
    return text.partition(DOS_END_OF_FILE)[0]


def _import_reader(module: str) -> Callable[..., Document]:
    return importlib.import_module(f"{__name__}.{module}").read  # type: ignore[no-any-return]


def _read_within_limit(file: BinaryIO) -> bytes:
    """Read a whole file. One that begins as a zip or a PNG may hold an experiment, and so has the higher limit."""
    contents = io.BytesIO()
    first_bytes = file.read(4)
    contents.write(first_bytes)
    may_hold_experiment = any(
        re.match(signature, first_bytes, re.VERBOSE) for signature in (ZIP_SIGNATURE, BINARY_FORMATS["images"])
    )
    max_bytes = MAX_EXPERIMENT_BYTES if may_hold_experiment else MAX_FILE_BYTES
    stated_bytes = os.fstat(file.fileno()).st_size  # This is 0 for a pipe, so what has been read is counted too.
    while max(stated_bytes, contents.tell()) <= max_bytes:
        chunk = file.read(READ_CHUNK_BYTES)
        if not chunk:
            return contents.getvalue()
        contents.write(chunk)
    raise TcaError(f"the file is past the limit of {max_bytes >> 20} MB")


def _gunzip(data: bytes) -> bytes:
    """Unpack gzipped data, which may be several streams end to end. Other data is returned as it is."""
    if not data.startswith(GZIP_SIGNATURE):
        return data
    unpacked = b""
    while data.startswith(GZIP_SIGNATURE):
        stream = zlib.decompressobj(GZIP_WINDOW_BITS)
        try:
            unpacked += stream.decompress(data, MAX_TEXT_BYTES + 1 - len(unpacked))
        except zlib.error as error:
            raise TcaError(f"the gzip data is damaged ({error})") from None
        if len(unpacked) > MAX_TEXT_BYTES:
            raise TcaError(f"it unpacks to more than the limit of {MAX_TEXT_BYTES >> 20} MB")
        if not stream.eof:
            last_line = unpacked.count(b"\n") + 1
            raise TcaError(f"the gzip data is cut off, after line {last_line}")
        data = stream.unused_data
    return unpacked


def _read_text_format(data: bytes, resolver: Resolver) -> Document:
    text, embedded_rules = split_off_rule(decode_text(data))
    resolver = resolver.carrying(embedded_rules)
    opening = text.lstrip()[:OPENING_CHARACTERS]
    if not opening:
        raise TcaError(RULE_WITHOUT_PATTERN if embedded_rules else "the file is empty")
    if re.match(JSON_OPENING, opening):
        return _import_reader("lenia")(text)
    for module, signature in TEXT_FORMATS.items():
        if re.match(signature, opening, re.VERBOSE | re.IGNORECASE | re.MULTILINE):
            if module == "rle" and opening.startswith("#") and _has_xlife_cells(text):
                module = "life"
            return _import_reader(f"patterns.{module}")(text, resolver)
    leading_space = len(text) - len(text.lstrip())
    line_number = text.count("\n", 0, leading_space) + 1
    raise TcaError(f"line {line_number}: {_explain_unknown_text(opening)}")


def _has_xlife_cells(text: str) -> bool:
    """Tell Xlife from RLE by the first line of cells. Both may begin with comments and no heading."""
    first_line = FIRST_LINE_OF_CELLS.search(text)
    return bool(first_line and XLIFE_CELLS.fullmatch(first_line["cells"]))


def _explain_unknown_text(opening: str) -> str:
    """Guess what the user has opened by mistake, for the error message."""
    if opening.startswith("<"):
        if re.search(WEB_PAGE_TAG, opening) or not opening.startswith("<?xml"):
            return "this is a web page, not a pattern; save the raw file that it links to"
        return "this is XML, and no format that tca opens is"
    if re.search(RULE_FILE_LINE, opening):
        return RULE_WITHOUT_PATTERN
    if opening.startswith(UTF_16_MARKS):
        return "this text is UTF-16; save it as UTF-8"
    first_line = excerpt(opening.partition("\n")[0], 30)
    remark = " (Capow's versions 1 to 7 are not read)" if "version" in opening.lower() else ""
    return f"no format that tca opens begins {first_line}{remark}"
