"""What the screensaver remembers from one launch to the next.

A *spare* is a scene that has passed its trial, and has not been shown yet. Its world is not stored, only the command
that makes it again.
"""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from tca.errors import TcaError, printable
from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.files.export import Export, save
from tca.scenes.novelty import Candidate, Traits
from tca.settings.atomic import write_atomically
from tca.settings.folders import scene_memory_path, shown_scenes, shown_scenes_folder
from tca.sim.names import slug
from tca.sim.recipe import Recipe

FILE_VERSION = 1
MAX_RECENT_SCENES = 100
"""How many of the latest scenes a new one is compared with."""
MAX_SPARE_LISTS = 3
"""Spares are stored for this many of the latest combinations of settings."""
MAX_BROWSER_SCENES = 50
"""How many of the latest scenes the lab's file browser offers."""
MAX_TITLE_CHARACTERS = 40
"""How much of a scene's title goes into the name of its file."""
DAMAGED_FILE_ERRORS = (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
"""What reading JSON of the wrong shape may raise."""


def _candidate_from_json(data: dict[str, Any]) -> Candidate:
    return Candidate(
        name=printable(str(data["name"])),
        origin=str(data["origin"]),
        family=str(data["family"]),
        monitor=str(data["monitor"]),
        traits=[float(data["traits"][index]) for index in range(len(Traits._fields))],
        command=str(data["command"]),
        caption=str(data["caption"]),
        opens_quickly=bool(data["opens_quickly"]),
        waited=int(data["waited"]),
    )


@dataclass
class Memory:
    """The scenes that were shown lately, and the spare ones that are waiting."""

    recent: list[Candidate] = field(default_factory=list)
    """The scenes that have been picked, with the latest last."""
    spares: dict[str, list[Candidate]] = field(default_factory=dict)
    """The candidates that are waiting, by the settings that they were made under. The present settings are last."""
    newest_favourite: str | None = None
    """The path of the favourite that was newest at the last launch. It is None in a memory that was not loaded."""
    _latest: Candidate | None = None
    """The last of `recent`, with its command and its caption."""

    @classmethod
    def load(cls) -> Self:
        """Read the memory's file. It can all be made again, so a file that cannot be read counts as empty."""
        with suppress(*DAMAGED_FILE_ERRORS):
            data = json.loads(scene_memory_path().read_bytes())
            if data["version"] == FILE_VERSION:
                recent = list(map(_candidate_from_json, data["recent"]))
                spares = {key: list(map(_candidate_from_json, waiting)) for key, waiting in data["spares"].items()}
                return cls(recent, spares, str(data["newest_favourite"]))
        return cls(newest_favourite="")

    def add_recent(self, picked: Candidate) -> None:
        """Record that a scene has been picked, holding on to only what is needed to compare others with it."""
        summary = replace(picked, command="", caption="", world=None)
        self.recent = [*self.recent, summary][-MAX_RECENT_SCENES:]
        self._latest = picked

    def store(self, is_latest_shown: bool = True) -> None:
        """Write the memory's file, if that can be done. A spare that is picked but not yet on show stays a spare."""
        recent = self.recent
        spares = dict(list(self.spares.items())[-MAX_SPARE_LISTS:])
        # Only a scene that was taken from the spares has waited.
        if not is_latest_shown and self._latest and self._latest.waited:
            present_settings = next(reversed(spares))
            spares[present_settings] = [*spares[present_settings], self._latest]
            recent = recent[:-1]
        data = {
            "version": FILE_VERSION,
            "recent": recent,
            "spares": {key: [replace(spare, world=None) for spare in waiting] for key, waiting in spares.items()},
            "newest_favourite": self.newest_favourite or "",
        }
        text = json.dumps(data, default=vars)
        with suppress(OSError, TcaError):
            scene_memory_path().parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(scene_memory_path(), overwrite=True) as file:
                file.write(text.encode())


def remember_for_the_browser(recipes: Sequence[Recipe]) -> None:
    """Save a scene where the lab's file browser lists it, and delete the oldest ones there.

    It is saved without its cells, so that it opens at its start.
    """
    title = slug(recipes[0].title)[:MAX_TITLE_CHARACTERS]
    title = "".join(character for character in title if character.isalnum() or character == "-")
    if len(recipes) > 1:
        title += "-and-more"
    microseconds = time.time_ns() // 1000
    with suppress(OSError, TcaError):
        export = Export([Simulation(History.of(recipe)) for recipe in recipes], with_cells=False, is_private=True)
        save(export, shown_scenes_folder() / f"{microseconds}-{title}.tca", make_folder=True)
        for old_path in shown_scenes()[MAX_BROWSER_SCENES:]:
            old_path.unlink()
