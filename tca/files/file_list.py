"""What the browser lists: a folder, some files that were named, or the entries of one file."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from pathlib import Path
from typing import Self, TypeAlias

from tca.files.autosave import list_autosaves
from tca.files.discovery import (
    MAX_PATTERNS_FOUND,
    RULE_FILE_ENDINGS,
    WORLD_FILE_ENDINGS,
    Openable,
    list_folder,
    split_files_and_folders,
    walk_patterns,
    with_search_text,
)
from tca.files.fuzzy import Texts, matching
from tca.files.library import library_paths
from tca.formats.document import Document
from tca.settings.atomic import is_folder, typed_path
from tca.settings.folders import shown_scenes
from tca.settings.profile import Profile
from tca.sim.names import titled

Sections: TypeAlias = list[tuple[str, Sequence[Openable]]]
"""Headings, each with the things that are listed under it."""
LISTED_ENDINGS = (*WORLD_FILE_ENDINGS, *RULE_FILE_ENDINGS, ".zip", ".json", ".npy")
"""A folder's files are listed if they have one of these endings, or are snapshots. A search finds the others too."""
SNAPSHOT_NAME = re.compile(r"tca-.*\.png")
"""Matches the name of a picture that tca saved, which has its experiment inside it."""
SECONDS_PER_UNIT = {"d": 86_400, "h": 3600, "min": 60}


def _time_since(timestamp: float) -> str:
    seconds = time.time() - timestamp
    for unit, unit_seconds in SECONDS_PER_UNIT.items():
        if seconds >= unit_seconds:
            return f"{int(seconds // unit_seconds)} {unit} ago"
    return "just now"


def _searchable_texts(item: Openable) -> Texts:
    return Texts(item.name.casefold(), item.note.casefold(), item.search_text)


def title_of(stem: str) -> str:
    """Turn the stem of a file's name into a title, without the marks that tca puts in the names of its own files.

    The "tca-" and the number of a saved file are dropped, as in tca-life-2. The "+3" that counts an experiment's other
    panes, as in life-+3, becomes "and 3 more".
    """
    name = re.sub(r"^tca-(.+)-\d+(?=-\+\d$|$)", r"\1", stem)
    return re.sub(r" \+(\d)$", r" and \1 more", titled(name))


def _screensaver_scene(path: Path) -> Openable:
    """Describe a scene that the screensaver showed. Its file's name begins with when, in microseconds."""
    microseconds, _, name = path.stem.partition("-")
    return Openable(titled(name), str(path), _time_since(int(microseconds) / 1e6), search_text="screensaver")


def stored_sections(profile_path: Path) -> Sections:
    """List what tca itself stores: autosaves and favourites, the screensaver's last scenes, and built-in patterns."""
    autosaves = [
        Openable(title_of(autosave.name), str(autosave.path), f"kept {_time_since(autosave.saved_at)}")
        for autosave in list_autosaves()
    ]
    favourite_paths = map(typed_path, Profile.load(profile_path)["randomize"]["favourites"])
    favourites = [Openable(title_of(path.stem), str(path.absolute()), "favourite") for path in favourite_paths]
    scenes = [_screensaver_scene(path) for path in shown_scenes()]
    built_in = [
        with_search_text(Openable(titled(name), str(path), "built in")) for name, path in library_paths().items()
    ]
    return [("Yours", autosaves + favourites), ("From the screensaver", scenes), ("Built in", built_in)]


@dataclass
class FileList:
    """One listing of the browser. It can be shown at once, while `explore` fills in the slow parts."""

    title: str
    files: Sequence[Openable]
    folders: Sequence[Openable] = ()
    folder: Path | None = None
    """The folder that is listed, if the listing is of one."""
    extra_sections: Sections = field(default_factory=list)
    """Further sections, which are shown after the files."""
    nested_patterns: list[Openable] = field(default_factory=list)
    """The patterns in zips and subfolders, as far as `explore` has got."""
    is_one_file: bool = False
    """True if the listing is of the entries of one file."""
    is_explored: bool = False
    """True once `explore` has finished."""
    is_abandoned: bool = False
    """Setting this flag makes `explore` stop early."""
    _typed_folder_cache: dict[tuple[Path, bool], "FileList"] = field(default_factory=dict)
    """The listing of the last folder that was typed, by its path and by whether hidden files are wanted."""

    @classmethod
    def of_folder(cls, folder: Path, extra: Sections | None = None, hidden: bool = False) -> Self:
        """List a folder, and then any `extra` sections. With `hidden`, names that begin with a dot are included."""
        folder = folder.resolve()
        title = Path("~") / folder.relative_to(Path.home()) if folder.is_relative_to(Path.home()) else folder
        files, subfolders = list_folder(str(folder), hidden=hidden)
        return cls(str(title), files, subfolders, folder, extra or [])

    @classmethod
    def of_paths(cls, paths: Sequence[str]) -> Self:
        """List several files and folders that the user named. A lone path must be a folder."""
        if len(paths) == 1:
            return cls.of_folder(Path(paths[0]))
        files, folders = split_files_and_folders(paths)
        return cls(f"{len(paths):,} paths", files, folders)

    @classmethod
    def of_entries(cls, document: Document, title: str) -> Self:
        """List the patterns of a file that holds many, under the headings that the file gives them."""
        patterns = [
            Openable(entry.name, title, entry.group, number, read_entry=entry.open)
            for number, entry in enumerate(document.entries, 1)
        ]
        sections: Sections = []
        for heading, group in groupby(patterns, key=lambda pattern: pattern.note):
            sections.append((heading or "Patterns", list(group)))
        return cls(title, (), extra_sections=sections, is_one_file=True, is_explored=True)

    def for_another_visit(self) -> Self:
        """Return this listing to show again, or if `explore` did not finish, a copy that can be explored anew."""
        if self.is_explored:
            return self
        return replace(self, nested_patterns=[], is_abandoned=False)

    def explore(self) -> None:
        """Read the files' comments, and search the zips and subfolders. This is slow, so call it on another thread."""
        self.files = [file if self.is_abandoned else with_search_text(file) for file in self.files]
        for pattern in islice(walk_patterns(self.files, self.folders), MAX_PATTERNS_FOUND):
            if self.is_abandoned:
                return
            self.nested_patterns.append(with_search_text(pattern))
        self.is_explored = True

    def listing_and_query_for(self, text: str) -> tuple["FileList", str]:
        """Split what the user typed into the listing to search, and the query to search it for.

        Text that begins with a folder's path searches that folder. A name that begins with a dot shows hidden files.
        """
        parent, slash, name = text.rpartition("/")
        folder = (self.folder or Path()) / typed_path(parent + slash)
        wants_hidden = name.startswith(".") and name != ".."
        needs_another_listing = slash or (wants_hidden and self.folder)
        if not needs_another_listing or not is_folder(folder):
            return self, text
        key = (folder, wants_hidden)
        if key not in self._typed_folder_cache:
            self._typed_folder_cache = {key: FileList.of_folder(folder, hidden=wants_hidden)}
        return self._typed_folder_cache[key], name

    def sections(self, query: str) -> Sections:
        """Return everything under its heading, or if there is a query, one section of matches with no heading."""
        parent = Openable("..", str(self.folder.parent) if self.folder else ".", is_folder=True)
        folders = [parent, *self.folders]
        if query.strip():
            extras = [item for _, items in self.extra_sections for item in items]
            candidates = [*self.files, *extras, *folders, *self.nested_patterns]
            return [("", matching(query, candidates, _searchable_texts))]

        files = list(self.files)
        if self.folder:
            files = [file for file in files if file.ends_in(LISTED_ENDINGS) or SNAPSHOT_NAME.fullmatch(file.name)]
        nested = self.nested_patterns.copy()  # Another thread may still be adding to it.
        sections = [("Files", files), *self.extra_sections, ("Folders", folders), ("In folders and zips", nested)]
        return [(heading, items) for heading, items in sections if items]
