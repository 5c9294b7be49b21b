"""Reads zip files. A zip with an experiment's manifest is a .tca file, and any other is a collection of patterns:

Loops/Langtons-Loops.rle      an entry, in the group "Loops"
Loops/Langtons-Loops.rule     a rule that the zip's patterns may name
Loops/big.mc.gz               an entry too, since members may be gzipped
build.lua                     ignored: scripts are never run
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

import io
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import TypeAlias

from tca.errors import TcaError, errors_located_at, printable
from tca.formats.document import MAX_TEXT_BYTES, Document, Entry, cause_of
from tca.formats.experiment.archive import MANIFEST
from tca.formats.patterns import PATTERN_EXTENSIONS
from tca.sim.resolver import MAX_RULE_FILE_BYTES, RULE_ENDINGS, Resolver

MAX_MEMBERS = 100_000
DAMAGED_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
"""The errors that `zipfile` raises on a damaged archive."""

PatternReader: TypeAlias = Callable[[bytes, Resolver], Document]


def read(data: bytes, resolver: Resolver, read_pattern: PatternReader) -> Document:
    """Read a zip. `read_pattern` reads the contents of one member, in whichever text format that is."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGED_ZIP_ERRORS as error:
        raise TcaError(f"the file is damaged: {cause_of(error)}") from None
    if not is_deflated(archive):
        raise TcaError("the zip is packed with bzip2 or LZMA; unpack it, or pack it again in the usual way")
    if MANIFEST in archive.namelist():
        from tca.formats.experiment import reader

        return reader.read(data, resolver)
    return _read_collection(archive, resolver, read_pattern)


def is_deflated(archive: zipfile.ZipFile) -> bool:
    """Tell whether every member is stored or deflated.

    Python unpacks the other methods with no bound, so a tiny file could fill the memory.
    """
    return all(info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in archive.infolist())


def pattern_names(archive: zipfile.ZipFile) -> list[str]:
    """List the members that are patterns, in the order of a document's entries: the shallowest first."""
    return sorted(_members_ending_in(PATTERN_EXTENSIONS, archive), key=lambda member: (member.count("/"), member))


def _read_collection(archive: zipfile.ZipFile, resolver: Resolver, read_pattern: PatternReader) -> Document:
    if len(archive.namelist()) > MAX_MEMBERS:
        raise TcaError(f"the zip has more than the limit of {MAX_MEMBERS:,} files")
    pattern_members = pattern_names(archive)
    if not pattern_members:
        raise TcaError(f"the zip holds no pattern ({', '.join(PATTERN_EXTENSIONS)}), and tca never runs scripts")
    rule_members = _members_ending_in(RULE_ENDINGS, archive)

    def open_pattern(member: str) -> Document:
        # Of two rules with one name, the better match is put in the dict later, and so is kept.
        worst_first = sorted(rule_members, key=partial(_rule_preference, member))
        rules = {_path_of(rule).stem: partial(_read_rule_text, archive, rule) for rule in worst_first}
        with errors_located_at(printable(member)):
            data = _unpack(archive, member, MAX_TEXT_BYTES)
            return read_pattern(data, resolver.carrying(rules)).with_default_name(_path_of(member).stem)

    entries = tuple(
        Entry(name=_path_of(member).name, group=member.rpartition("/")[0], open=partial(open_pattern, member))
        for member in pattern_members
    )
    return Document.from_entries(entries)


def _path_of(member: str) -> PurePosixPath:
    return PurePosixPath(member.removesuffix(".gz"))


def _members_ending_in(extensions: tuple[str, ...], archive: zipfile.ZipFile) -> list[str]:
    """List the members that have one of these extensions, leaving out hidden files."""
    paths = {member: _path_of(member) for member in archive.namelist()}
    return [
        member for member, path in paths.items() if path.suffix.lower() in extensions and not path.name.startswith(".")
    ]


def _rule_preference(pattern_member: str, rule_member: str) -> tuple[int, int, bool]:
    """Score a rule file for a pattern: a nearer one wins, then a shallower one, then .rule over the older formats."""
    shared_folders = set(PurePosixPath(rule_member).parents) & set(PurePosixPath(pattern_member).parents)
    return len(shared_folders), -rule_member.count("/"), rule_member.lower().endswith(".rule")


def _read_rule_text(archive: zipfile.ZipFile, member: str) -> str:
    data = _unpack(archive, member, MAX_RULE_FILE_BYTES)
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read()


def _unpack(archive: zipfile.ZipFile, member: str, max_bytes: int) -> bytes:
    if archive.getinfo(member).file_size > max_bytes:
        raise TcaError(f"it unpacks to more than the limit of {max_bytes >> 20} MB")
    try:
        with archive.open(member) as file:
            return file.read(max_bytes)
    except DAMAGED_ZIP_ERRORS as error:
        raise TcaError(f"the zip is damaged: {cause_of(error)}") from None
