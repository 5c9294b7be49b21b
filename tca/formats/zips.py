"""Zip files. One is either an experiment, or holds patterns and their .rule files. Scripts in it are never run."""

import io
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from tca.errors import TcaError, located, printable
from tca.formats.document import LARGEST_TEXT, Document, Entry
from tca.formats.experiment.archive import MANIFEST
from tca.sim.resolver import LARGEST_RULE, RULE_ENDINGS, Resolver

PATTERNS = (".rle", ".mc", ".cells", ".lif", ".life", ".l", ".mcl", ".rle3")
MOST_MEMBERS = 100_000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def read(data: bytes, resolver: Resolver, read_member: Callable[[bytes, Resolver], Document]) -> Document:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGE as error:
        raise TcaError(f"the file is damaged: {printable(str(error))[:120]}") from None
    if not is_deflated(archive):
        raise TcaError("the zip is packed with bzip2 or LZMA; unpack it, or pack it again in the usual way")
    if MANIFEST in archive.namelist():
        from tca.formats.experiment import reader

        return reader.read(data, resolver)
    if len(archive.namelist()) > MOST_MEMBERS:
        raise TcaError(f"the zip has more than the limit of {MOST_MEMBERS:,} files")
    paths = {name: PurePosixPath(name.removesuffix(".gz")) for name in archive.namelist()}
    paths = {name: path for name, path in paths.items() if not path.name.startswith(".")}

    def rule_text(name: str) -> str:
        return io.TextIOWrapper(io.BytesIO(_unpacked(archive, name, LARGEST_RULE)), "utf-8-sig", "replace").read()

    rule_names = [name for name, path in paths.items() if path.suffix.lower() in RULE_ENDINGS]

    def opened(name: str) -> Document:
        # Of two rules with one name, that nearer to the pattern comes later, and so is kept.
        by_nearness = sorted(
            rule_names, key=lambda rule: (_shared_folders(rule, name), -rule.count("/"), rule.lower().endswith(".rule"))
        )
        rules = {paths[rule].stem: partial(rule_text, rule) for rule in by_nearness}
        with located(printable(name)):
            member = _unpacked(archive, name, LARGEST_TEXT)
            return read_member(member, resolver.carrying(rules)).named(paths[name].stem)

    if not (names := pattern_names(archive)):
        raise TcaError(f"the zip holds no pattern ({', '.join(PATTERNS)}), and tca never runs scripts")
    entries = tuple(Entry(paths[name].name, name.rpartition("/")[0], partial(opened, name)) for name in names)
    return Document.listing(entries)


def is_deflated(archive: zipfile.ZipFile) -> bool:
    """Python unpacks other methods with no bound, so a tiny file could fill the memory."""
    return all(info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in archive.infolist())


def pattern_names(archive: zipfile.ZipFile) -> list[str]:
    """In the order of a document's entries."""
    paths = {name: PurePosixPath(name.removesuffix(".gz")) for name in archive.namelist()}
    names = (name for name, path in paths.items() if path.suffix.lower() in PATTERNS and not path.name.startswith("."))
    return sorted(names, key=lambda name: (name.count("/"), name))


def _shared_folders(first: str, second: str) -> int:
    return len(set(PurePosixPath(first).parents) & set(PurePosixPath(second).parents))


def _unpacked(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).file_size > limit:
        raise TcaError(f"it unpacks to more than the limit of {limit >> 20} MB")
    try:
        with archive.open(name) as member:
            return member.read(limit)
    except DAMAGE as error:
        raise TcaError(f"the zip is damaged: {printable(str(error))[:120]}") from None
