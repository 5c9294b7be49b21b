"""File formats. The content decides which module reads a file, and only that one is imported."""

import importlib
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from tca.errors import TcaError, excerpt, located, printable
from tca.formats.document import LARGEST_EXPERIMENT, LARGEST_FILE, LARGEST_TEXT, Document
from tca.sim.resolver import Resolver

GZIP = b"\x1f\x8b"
ZIP = rb"PK\x03\x04|PK\x05\x06"
BINARY = {
    "capow.reader": rb"SZDD|CA.\0\0\0",
    "images": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|RIFF....WEBP|II\*\0|MM\0\*",
    "arrays": rb"\x93NUMPY",
    "ready.reader": rb"(?i)(\xef\xbb\xbf)?\s*(?=<).{0,4000}?<VTKFile",
}
APGCODE = r"(x[spq][0-9]+|yl[0-9]+|ov|zz)_"
TEXT = {
    "apgcode": APGCODE,
    "life": r"#life\s+1\.0",
    "mcell": r"#mcell",
    "macrocell": r"\[m2\]",
    "plaintext": r"!|[.o*]*[.*][.o* \t]*$|(?-i:O[O \t]*)$|(?=.*\.)\.*([a-z])(\1|\.)*[ \t]*$",
    "rle": r"#|x\s*=|3d\s+version|[\dbo$./a-x]*[\d$!][\dbo$./a-x! \t]*$",
}
"""How each format begins, after any blank lines."""
IS_A_RULE = "this is a rule, with no pattern; to run it, name the file after --rule"
JSON = r'\[\s*[{"\]]|[{"]'
FIRST_CELLS = re.compile(r"^[ \t]*([^#\s].*)", re.MULTILINE)
OLDER_CELLS = re.compile(r"([.*]+|[-+]?\d+[ \t]+[-+]?\d+)[ \t]*")
"""After comments and no heading, a picture or a pair of numbers begins a file of Xlife's."""
EMBEDDED_RULE = re.compile(r"^[ \t]*(#C|!|) ?@RULE[ \t]+(\S.*)", re.IGNORECASE | re.MULTILINE)
"""It runs to the end of the file, perhaps as comments."""
MOST_MENTIONS = 20
RULE_BODY = re.compile(r"^[ \t]*@(TABLE|TREE)", re.IGNORECASE | re.MULTILINE)


def _reader(name: str) -> Callable[..., Document]:
    return importlib.import_module(f"{__name__}.{name}").read  # type: ignore[no-any-return]


def _unzipped(data: bytes) -> bytes:
    """Data that is not gzipped comes back as it is."""
    if not data.startswith(GZIP):
        return data
    parts = b""
    while data.startswith(GZIP):
        stream = zlib.decompressobj(31)
        try:
            parts += stream.decompress(data, LARGEST_TEXT + 1 - len(parts))
        except zlib.error as error:
            raise TcaError(f"the gzip data is damaged ({error})") from None
        if len(parts) > LARGEST_TEXT:
            raise TcaError(f"it unpacks to more than the limit of {LARGEST_TEXT >> 20} MB")
        if not stream.eof:
            raise TcaError(f"the gzip data is cut off, after line {parts.count(10) + 1}")
        data = stream.unused_data
    return parts


def read(data: bytes, resolver: Resolver | None = None) -> Document:
    resolver = resolver or Resolver()
    data = _unzipped(data)
    if re.match(ZIP, data):
        return _reader("zips")(data, resolver, _pattern)
    for name, magic in BINARY.items():
        if re.match(magic, data, re.DOTALL):
            return _reader(name)(data, resolver)
    return _pattern(data, resolver)


def text_of(data: bytes) -> str:
    data = _unzipped(data)
    if len(data) > LARGEST_TEXT:
        raise TcaError(f"the file is past the limit of {LARGEST_TEXT >> 20} MB for a pattern")
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape").read()
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # As in a pattern copied from a web page.
    return text.partition("\x1a")[0]  # DOS marked the end of a file so.


def _pattern(data: bytes, resolver: Resolver) -> Document:
    text, rules = _without_rule(text_of(data))
    resolver = resolver.carrying(rules)
    if not (start := text.lstrip()[:4096]):
        raise TcaError(IS_A_RULE if rules else "the file is empty")
    if re.match(JSON, start):
        return _reader("lenia")(text)
    for name, opening in TEXT.items():
        if re.match(opening, start, re.IGNORECASE | re.MULTILINE):
            if name == "rle" and start[0] == "#" and (first := FIRST_CELLS.search(text)):
                name = "life" if OLDER_CELLS.fullmatch(first[1]) else name
            return _reader(f"patterns.{name}")(text, resolver)
    line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
    raise TcaError(f"line {line}: {_what_it_is(start)}")


def _without_rule(text: str) -> tuple[str, dict[str, Callable[[], str]]]:
    """The pattern, and any .rule file that follows it."""
    for found in islice(EMBEDDED_RULE.finditer(text), MOST_MENTIONS if "@" in text else 0):
        mark, name = found.groups()
        if not mark:
            rule = text[found.start() :]
            break
        block = re.compile(rf"(?:\s*{mark}.*)*+\s*").fullmatch(text, found.start())
        rule = re.sub(rf"(?m)^\s*{mark} ?", "", block[0]) if block else ""
        if RULE_BODY.search(rule):  # Otherwise it is a comment that only mentions a rule.
            break
    else:
        return text, {}
    # A file's name may hold spaces, which a header drops. In Golly's files, what follows a space is a remark.
    return text[: found.start()], dict.fromkeys((name.split()[0], "".join(name.split()), name.strip()), lambda: rule)


def _what_it_is(start: str) -> str:
    if start.startswith("<"):
        if re.search(r"(?i)<(!doctype\s+html|html|head|body)\b", start) or not start.startswith("<?xml"):
            return "this is a web page, not a pattern; save the raw file that it links to"
        return "this is XML, and no format that tca opens is"
    if re.search(r"(?im)^\s*(@rule\(|@table|@tree|n_states *:|num_states *=|from tca\.rules )", start):
        return IS_A_RULE
    if start.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        return "this text is UTF-16; save it as UTF-8"
    first = excerpt(start.partition("\n")[0], 30)
    remark = " (Capow's versions 1 to 7 are not read)" if "version" in start.lower() else ""
    return f"no format that tca opens begins {first}{remark}"


def _contents(file: BinaryIO) -> bytes:
    data = io.BytesIO()
    data.write(magic := file.read(4))
    limit = LARGEST_EXPERIMENT if re.match(b"|".join((ZIP, BINARY["images"])), magic) else LARGEST_FILE
    length = os.fstat(file.fileno()).st_size  # 0 for a pipe.
    while max(length, data.tell()) <= limit:
        if not data.write(file.read(2**20)):
            return data.getvalue()
    raise TcaError(f"the file is past the limit of {limit >> 20} MB")


@contextmanager
def opened(path: str | Path) -> Iterator[bytes]:
    """The contents of the file at `path`, or of standard input for `-`. An error in the block names it."""
    is_stdin = str(path) == "-"
    with located("standard input" if is_stdin else printable(str(path))):
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(path).open("rb") as file:
            data = _contents(file)
        yield data


def load(path: str | Path, resolver: Resolver | None = None) -> Document:
    with opened(path) as data:
        return read(data, resolver).named("" if str(path) == "-" else Path(Path(path).name.removesuffix(".gz")).stem)
