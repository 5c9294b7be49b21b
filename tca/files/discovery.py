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
from tca.errors import TcaError, errors_located_at, printable
from tca.files.opener import with_checked_looks
from tca.files.options import OpenOptions
from tca.files.user_resolver import UserResolver
from tca.formats import GZIP_SIGNATURE
from tca.formats.document import Document
from tca.formats.patterns import PATTERN_EXTENSIONS
from tca.formats.zips import DAMAGED_ZIP_ERRORS, MAX_MEMBERS, is_deflated, pattern_names
from tca.settings.atomic import is_folder
from tca.sim.known_rules import known_as
from tca.sim.resolver import RULE_ENDINGS

WORLD_FILE_ENDINGS = (*PATTERN_EXTENSIONS, ".tca", ".ca", ".cas", ".vti")
"""The endings of files that hold a world. Each may be followed by .gz."""
RULE_FILE_ENDINGS = (".py", *RULE_ENDINGS)
"""The endings of files that hold a rule."""
MAX_PATTERNS_FOUND = 50_000
"""A search of subfolders stops at this many patterns."""
MAX_ENTRIES_SCANNED = 500_000
"""A search of subfolders stops after this many files and folders, so that it ends even if it begins at the root."""
HEAD_BYTES = 8192
"""Only this much of each file is read, which is enough for its comments and its rule."""
GZIP_WBITS = 16 + zlib.MAX_WBITS
"""The option that tells zlib to expect a gzip header."""
SORTED_DIGITS = 20
"""Numbers in names are padded to this many digits, so that they sort by value."""
COMMENT_LINE = re.compile(r"^[ \t]*(?:[#!]|x[ \t]*=).*|(?<=<description>)[^<]*|<rule .*", re.MULTILINE)
"""Matches a comment or a header in a pattern file, or the description or the rule in a .vti file."""
RULE_NAME = re.compile(r"(?:rule[ \t]*=|^#R(?:ULE)?)[ \t]*([^\s:]+)", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Openable:
    """Something that can be opened: a file, a folder, or one of the patterns in a file that holds many."""

    name: str
    path: str
    note: str = field(default="", compare=False)
    """A few words on where this is or where it came from, such as its subfolder or "built in"."""
    entry: int = 0
    """The number of the pattern within its file, counting from 1. A whole file has 0."""
    search_text: str = field(default="", compare=False)
    """The pattern's comments and the name of its rule, in lower case, once they have been read."""
    read_entry: Callable[[], Document] | None = field(default=None, compare=False)
    """A function that reads the pattern, if it is one of many in a file."""
    unpacked_bytes: int = field(default=0, compare=False)
    """The size of the pattern's file, if that is in a zip."""
    is_folder: bool = False

    def ends_in(self, endings: tuple[str, ...]) -> bool:
        """Return whether this is a whole file with one of these endings, perhaps followed by .gz."""
        if self.entry or self.is_folder:
            return False
        return self.path.casefold().removesuffix(".gz").endswith(endings)

    @property
    def label(self) -> str:
        return printable(f"{self.note}/{self.name}" if self.note else self.name)

    def open(self, open_options: OpenOptions, fits: bool = False) -> Document:
        """Read the file or the entry, and apply the options. With `fits`, the view shows every cell."""
        seed = open_options.seed_or_random()
        if not self.read_entry:
            return open_options.open_file(self.path, seed, fits)
        with errors_located_at(printable(self.path)):
            document = with_checked_looks(self.read_entry())
        override = open_options.base_recipe(seed)
        # The entry is already chosen, so --pane must not choose again.
        return replace(open_options, pane=None).apply_to_document(document, self.path, seed, override, fits)


def _natural_order(name: str) -> list[str]:
    """Return a key for sorting names that puts p2 before p10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [part.zfill(SORTED_DIGITS) if part.isdecimal() else part for part in parts]


def list_folder(folder: str, note: str = "", hidden: bool = False) -> tuple[list[Openable], list[Openable]]:
    """List a folder's files and its subfolders. A folder that cannot be read has none of either."""
    files: list[Openable] = []
    folders: list[Openable] = []
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda entry: _natural_order(entry.name)):
            if entry.name.startswith(".") and not hidden:
                continue
            with suppress(OSError):
                if entry.is_file():
                    files.append(Openable(entry.name, entry.path, note))
                elif entry.is_dir():
                    folders.append(Openable(entry.name, entry.path, note, is_folder=True))
    return files, folders


def _search_text_in(head: bytes) -> str:
    """Extract the comments from the first bytes of a file, and add the common name of its rule."""
    if head.startswith(GZIP_SIGNATURE):
        head = zlib.decompressobj(GZIP_WBITS).decompress(head, HEAD_BYTES)
    text = head.decode("utf-8-sig", "replace").replace("\r", "\n")
    rule_names = [known_as(rule.upper()) for rule in RULE_NAME.findall(text)]
    return " ".join([*COMMENT_LINE.findall(text), *rule_names]).casefold()


def with_search_text(file: Openable) -> Openable:
    """Return a copy that has its `search_text`, if this is a pattern file that can be read."""
    if file.ends_in((*PATTERN_EXTENSIONS, ".vti")):
        with suppress(OSError, zlib.error), Path(file.path).open("rb") as stream:
            return replace(file, search_text=_search_text_in(stream.read(HEAD_BYTES)))
    return file


@lru_cache(maxsize=1)
def _load_zip(path: str, modified_ns: int) -> Document:
    """Load a whole zip. The last is cached, since its entries are mostly opened one after another.

    `modified_ns` is only part of the cache's key, so that a zip that has changed is loaded again.
    """
    return formats.load(path, UserResolver().for_file(Path(path)))


def _read_zip_entry(path: str, number: int) -> Document:
    try:
        document = _load_zip(path, Path(path).stat().st_mtime_ns)
    except TcaError as error:
        # The caller puts the path before the message, and it should be there only once.
        raise TcaError(str(error).removeprefix(f"{printable(path)}: ")) from None
    if number > max(1, len(document.entries)):
        raise TcaError("the zip has changed")
    if not document.entries:  # A zip of only one pattern is read as that pattern.
        return document
    return document.entries[number - 1].open()


def _patterns_in_zip(zip_file: Openable) -> Iterator[Openable]:
    """Yield each pattern in a zip. If the zip cannot be read, yield the zip itself, so that opening it says why."""
    try:
        archive = zipfile.ZipFile(zip_file.path)
    except DAMAGED_ZIP_ERRORS:
        yield zip_file
        return
    with archive:
        if not is_deflated(archive):
            yield zip_file
            return
        # `formats.zips` lists a zip's entries in this same order, so `_read_zip_entry` can find each by its number.
        for number, name in enumerate(pattern_names(archive)[:MAX_MEMBERS], 1):
            search_text = ""
            with suppress(*DAMAGED_ZIP_ERRORS), archive.open(name) as member:
                search_text = _search_text_in(member.read(HEAD_BYTES))
            yield Openable(
                name=name.rpartition("/")[2],
                path=zip_file.path,
                note=zip_file.label,
                entry=number,
                search_text=search_text,
                read_entry=partial(_read_zip_entry, zip_file.path, number),
                unpacked_bytes=archive.getinfo(name).file_size,
            )


def _is_lenia_catalogue(file: Openable) -> bool:
    """Return whether this is a .json file of Lenia's creatures, which most .json files are not."""
    if file.ends_in((".json",)):
        with suppress(OSError), Path(file.path).open("rb") as stream:
            head = stream.read(HEAD_BYTES)
            return b'"params"' in head and b'"cells"' in head
    return False


def walk_patterns(files: Sequence[Openable], folders: Sequence[Openable]) -> Iterator[Openable]:
    """Yield the patterns in the zips among `files`, and then those in `folders` at any depth.

    Links to folders are followed only if they are among `folders` themselves.
    """
    for file in files:
        if file.ends_in((".zip",)):
            # A zip that cannot be read is left out here, since the caller already has it among `files`.
            yield from (pattern for pattern in _patterns_in_zip(file) if pattern.entry)

    unvisited = deque(folders)
    entries_scanned = 0
    while unvisited and entries_scanned < MAX_ENTRIES_SCANNED:
        folder = unvisited.popleft()
        inner_files, subfolders = list_folder(folder.path, folder.label)
        entries_scanned += 1 + len(inner_files) + len(subfolders)
        for file in inner_files:
            if file.ends_in(WORLD_FILE_ENDINGS) or _is_lenia_catalogue(file):
                yield file
            elif file.ends_in((".zip",)):
                yield from _patterns_in_zip(file)
        real_subfolders = [subfolder for subfolder in subfolders if not Path(subfolder.path).is_symlink()]
        unvisited.extendleft(reversed(real_subfolders))  # Depth first, in order of name.


def split_files_and_folders(paths: Iterable[str]) -> tuple[list[Openable], list[Openable]]:
    """Sort the paths that a user gave into files and folders."""
    items = [Openable(Path(path).name or path, path, is_folder=is_folder(path)) for path in paths]
    files = [item for item in items if not item.is_folder]
    folders = [item for item in items if item.is_folder]
    return files, folders


def find_patterns_in(paths: Sequence[str]) -> list[Openable]:
    """List the files among `paths`, and then every pattern in the folders among them. There must be at least one."""
    files, folders = split_files_and_folders(paths)
    if len(paths) == 1:  # A lone folder's name would only be repeated in every label.
        folders = [replace(folder, name="") for folder in folders]
    for pattern in walk_patterns((), folders):
        files.append(pattern)
        if len(files) > MAX_PATTERNS_FOUND:
            raise TcaError(f"there are more than the limit of {MAX_PATTERNS_FOUND:,} patterns in {printable(paths[0])}")
    if not files:
        raise TcaError(f"there are no patterns in {printable(', '.join(paths))}")
    return files
