"""Finds the patterns in folders and zips, without reading their cells."""

import os
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

from tca import formats
from tca.errors import TcaError, located, printable
from tca.files.opener import checked
from tca.files.options import OpenOptions
from tca.files.user_resolver import UserResolver
from tca.formats import GZIP
from tca.formats.document import Document
from tca.formats.zips import DAMAGE, MOST_MEMBERS, PATTERNS, is_deflated, pattern_names
from tca.settings.atomic import is_folder
from tca.sim.known_rules import known_as
from tca.sim.resolver import RULE_ENDINGS

WORLDS = (*PATTERNS, ".tca", ".ca", ".cas", ".vti")
"""The endings by which files are found in a folder. Each may be followed by .gz."""
RULES = (".py", *RULE_ENDINGS)
MOST_FOUND, MOST_LOOKED_AT = 50_000, 500_000
"""Patterns, and entries of folders, at which a search of subfolders stops."""
HEAD_BYTES = 8192
COMMENT = re.compile(r"^[ \t]*(?:[#!]|x[ \t]*=).*|(?<=<description>)[^<]*|<rule .*", re.MULTILINE)
RULE = re.compile(r"(?:rule[ \t]*=|^#R(?:ULE)?)[ \t]*([^\s:]+)", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    """Something that can be opened: a file, or one of the patterns in a file."""

    name: str
    path: str
    note: str = field(default="", compare=False)
    """Where it is, or where it came from."""
    entry: int = 0
    """Its number within the file, from 1."""
    words: str = field(default="", compare=False)
    """Its comments and its rule, in lower case, once they have been read."""
    opener: Callable[[], Document] | None = field(default=None, compare=False)
    """Reads an entry."""
    unpacked_bytes: int = field(default=0, compare=False)
    """Of an entry of a zip."""
    is_folder: bool = False

    def ends_in(self, endings: tuple[str, ...]) -> bool:
        return not (self.entry or self.is_folder) and self.path.casefold().removesuffix(".gz").endswith(endings)

    @property
    def label(self) -> str:
        return printable(f"{self.note}/{self.name}" if self.note else self.name)

    def open(self, open_options: OpenOptions, fits: bool = False) -> Document:
        seed = open_options.seed_or_random()
        if not self.opener:
            return open_options.open_file(self.path, seed, fits)
        with located(printable(self.path)):
            document = checked(self.opener())
        return replace(open_options, pane=None).applied_to(
            document, self.path, seed, open_options.base_recipe(seed), fits
        )


def _in_order(name: str) -> list[str]:
    """So that p2 comes before p10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def contents(folder: str, note: str = "", hidden: bool = False) -> tuple[list[Found], list[Found]]:
    """Its files, and its folders. One that cannot be read has none."""
    files, folders = list[Found](), list[Found]()
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda entry: _in_order(entry.name)):
            with suppress(OSError):
                if (hidden or not entry.name.startswith(".")) and (entry.is_file() or entry.is_dir()):
                    (folders if entry.is_dir() else files).append(
                        Found(entry.name, entry.path, note, is_folder=entry.is_dir())
                    )
    return files, folders


def _words(head: bytes) -> str:
    if head.startswith(GZIP):
        head = zlib.decompressobj(31).decompress(head, HEAD_BYTES)
    text = head.decode("utf-8-sig", "replace").replace("\r", "\n")
    names = [known_as(rule.upper()) for rule in RULE.findall(text)]
    return " ".join([*COMMENT.findall(text), *names]).casefold()


def with_words(found: Found) -> Found:
    with suppress(OSError, zlib.error):
        if found.ends_in((*PATTERNS, ".vti")):
            with Path(found.path).open("rb") as file:
                return replace(found, words=_words(file.read(HEAD_BYTES)))
    return found


@lru_cache(maxsize=1)
def _whole_zip(path: str, changed_at: int) -> Document:
    """The last one is kept, since its entries are mostly opened one after another."""
    return formats.load(path, UserResolver().for_file(Path(path)))


def _member(path: str, number: int) -> Document:
    try:
        document = _whole_zip(path, Path(path).stat().st_mtime_ns)
    except TcaError as error:
        raise TcaError(str(error).removeprefix(f"{printable(path)}: ")) from None
    if number > max(1, len(document.entries)):
        raise TcaError("the zip has changed")
    return document.entries[number - 1].open() if document.entries else document


def members(zipped: Found) -> Iterator[Found]:
    """A zip that cannot be read is given itself, so that opening it says why."""
    try:
        archive = zipfile.ZipFile(zipped.path)
    except DAMAGE:
        yield zipped
        return
    with archive:
        if not is_deflated(archive):
            yield zipped
            return
        for number, name in enumerate(pattern_names(archive)[:MOST_MEMBERS], 1):
            words = ""
            opener = partial(_member, zipped.path, number)
            with suppress(*DAMAGE), archive.open(name) as member:
                words = _words(member.read(HEAD_BYTES))
            size = archive.getinfo(name).file_size
            yield Found(name.rpartition("/")[2], zipped.path, zipped.label, number, words, opener, size)


def _is_lenias(found: Found) -> bool:
    """Most .json files are no catalogues of creatures."""
    with suppress(OSError):
        if found.ends_in((".json",)):
            with Path(found.path).open("rb") as file:
                return b'"params"' in (head := file.read(HEAD_BYTES)) and b'"cells"' in head
    return False


def below(files: Sequence[Found], folders: Sequence[Found]) -> Iterator[Found]:
    """The patterns in the zips among `files`, and in `folders` at any depth. Links further down are not followed."""
    waiting = deque(folders)
    looked_at = 0
    for zipped in (file for file in files if file.ends_in((".zip",))):
        yield from (member for member in members(zipped) if member.entry)
    while waiting and looked_at < MOST_LOOKED_AT:
        folder = waiting.popleft()
        inside, deeper = contents(folder.path, folder.label)
        looked_at += 1 + len(inside) + len(deeper)
        for file in inside:
            yield from (
                [file] if file.ends_in(WORLDS) or _is_lenias(file) else members(file) if file.ends_in((".zip",)) else ()
            )
        waiting.extendleft(reversed([each for each in deeper if not Path(each.path).is_symlink()]))


def named(paths: Iterable[str]) -> tuple[list[Found], list[Found]]:
    """The files, and the folders, among the paths that a user gave."""
    found = [Found(Path(path).name or path, path, is_folder=is_folder(path)) for path in paths]
    return [each for each in found if not each.is_folder], [each for each in found if each.is_folder]


def everything_in(paths: Sequence[str]) -> list[Found]:
    """The files that are named, and the patterns in the folders."""
    files, folders = named(paths)
    for found in below((), [replace(folder, name="") for folder in folders] if len(paths) == 1 else folders):
        files.append(found)
        if len(files) > MOST_FOUND:
            raise TcaError(f"there are more than the limit of {MOST_FOUND:,} patterns in {printable(paths[0])}")
    if not files:
        raise TcaError(f"there are no patterns in {printable(', '.join(paths))}")
    return files
