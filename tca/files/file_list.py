"""What the browser lists: a folder, some files that were named, or the entries of one file."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Self, TypeAlias

from tca.files.autosave import kept_experiments
from tca.files.discovery import MOST_FOUND, RULES, WORLDS, Found, below, contents, named, with_words
from tca.files.fuzzy import Texts, matching
from tca.files.library import library
from tca.formats.document import Document
from tca.settings.atomic import is_folder, typed_path
from tca.settings.folders import shown_scenes
from tca.settings.profile import Profile
from tca.sim.names import titled

Sections: TypeAlias = list[tuple[str, Sequence[Found]]]
LISTED = (*WORLDS, *RULES, ".zip", ".json", ".npy")
SNAPSHOT = re.compile(r"tca-.*\.png")
"""Files of the folder that are neither of these are offered only to a search."""


def _age(seconds: float) -> str:
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "just now"


def _texts(found: Found) -> Texts:
    return Texts(found.name.casefold(), found.note.casefold(), found.words)


def title_of(stem: str) -> str:
    """Without the marks that tca gives the names of its files."""
    name = re.sub(r"^tca-(.+)-\d+(?=-\+\d$|$)", r"\1", stem)
    return re.sub(r" \+(\d)$", r" and \1 more", titled(name))


def _shown_scene(path: Path) -> Found:
    microseconds, _, name = path.stem.partition("-")
    return Found(titled(name), str(path), _age(time.time() - int(microseconds) / 1e6), words="screensaver")


def own_sections(profile_path: Path) -> Sections:
    """What the user has kept or seen, and then what is built in."""
    favourites = map(typed_path, Profile.load(profile_path)["randomize"]["favourites"])
    kept = [
        Found(title_of(each.name), str(each.path), f"kept {_age(time.time() - each.saved_at)}")
        for each in kept_experiments()
    ]
    kept += [Found(title_of(path.stem), str(path.absolute()), "favourite") for path in favourites]
    built_in = [with_words(Found(titled(name), str(path), "built in")) for name, path in library().items()]
    scenes = list(map(_shown_scene, shown_scenes()))
    return [("Yours", kept), ("From the screensaver", scenes), ("Built in", built_in)]


@dataclass
class FileList:
    title: str
    files: Sequence[Found]
    folders: Sequence[Found] = ()
    folder: Path | None = None
    extra: Sections = field(default_factory=list)
    """These follow the files."""
    deeper: list[Found] = field(default_factory=list)
    """The patterns in zips and subfolders. `explore` adds them."""
    is_one_file: bool = False
    is_explored: bool = False
    is_abandoned: bool = False
    _typed: dict[tuple[Path, bool], "FileList"] = field(default_factory=dict)
    """The last folder that was typed, by its path and by whether hidden files are wanted."""

    @classmethod
    def of_folder(cls, folder: Path, extra: Sections | None = None, hidden: bool = False) -> Self:
        folder = folder.resolve()
        title = Path("~") / folder.relative_to(Path.home()) if folder.is_relative_to(Path.home()) else folder
        return cls(str(title), *contents(str(folder), hidden=hidden), folder, extra or [])

    @classmethod
    def of_paths(cls, paths: Sequence[str]) -> Self:
        if len(paths) == 1:
            return cls.of_folder(Path(paths[0]))
        return cls(f"{len(paths):,} paths", *named(paths))

    @classmethod
    def of_entries(cls, document: Document, title: str) -> Self:
        entries = (
            Found(entry.name, title, entry.group, number, opener=entry.open)
            for number, entry in enumerate(document.entries, 1)
        )
        groups: Sections = [
            (group or "Patterns", list(found)) for group, found in groupby(entries, lambda each: each.note)
        ]
        return cls(title, (), extra=groups, is_one_file=True, is_explored=True)

    def again(self) -> Self:
        """For another visit."""
        return self if self.is_explored else replace(self, deeper=[], is_abandoned=False)

    def explore(self) -> None:
        """The slow part, for another thread: the comments of the files, and all that lies deeper."""
        self.files = [file if self.is_abandoned else with_words(file) for file in self.files]
        for found in islice(below(self.files, self.folders), MOST_FOUND):
            if self.is_abandoned:
                return
            self.deeper.append(with_words(found))
        self.is_explored = True

    def searched(self, text: str) -> tuple["FileList", str]:
        """Where to look, and for what. A folder's path at the start looks there, and a dot shows hidden files."""
        head, slash, name = text.rpartition("/")
        folder = (self.folder or Path()) / typed_path(head + slash)
        hidden = name.startswith(".") and name != ".."
        if not ((slash or (hidden and self.folder)) and is_folder(folder)):
            return self, text
        if (folder, hidden) not in self._typed:
            self._typed = {(folder, hidden): FileList.of_folder(folder, hidden=hidden)}
        return self._typed[folder, hidden], name

    def sections(self, query: str) -> Sections:
        """Under their headings. A query gives one section, with no heading."""
        up = [Found("..", str(self.folder.parent) if self.folder else ".", is_folder=True)]
        folders = [*up, *self.folders]
        if query.strip():
            extra = chain.from_iterable(found for _, found in self.extra)
            return [("", matching(query, [*self.files, *extra, *folders, *self.deeper], _texts))]
        files = [
            file for file in self.files if not self.folder or file.ends_in(LISTED) or SNAPSHOT.fullmatch(file.name)
        ]
        sections = [("Files", files), *self.extra, ("Folders", folders), ("In folders and zips", self.deeper[:])]
        return [(heading, found) for heading, found in sections if found]
