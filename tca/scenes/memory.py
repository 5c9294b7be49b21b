"""What the screensaver remembers from one launch to the next."""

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
from tca.scenes.novelty import Candidate
from tca.settings.atomic import writing
from tca.settings.folders import scene_memory_path, shown_scenes, shown_scenes_folder
from tca.sim.names import slug
from tca.sim.recipe import Recipe

VERSION, MOST_RECENT, MOST_KEPT, TRAITS = 1, 100, 50, 7


def _candidate(data: dict[str, Any]) -> Candidate:
    texts = {name: str(data[name]) for name in ("name", "origin", "family", "monitor", "command", "caption")}
    traits = [float(data["traits"][place]) for place in range(TRAITS)]
    texts["name"] = printable(texts["name"])
    return Candidate(**texts, traits=traits, opens_quickly=bool(data["opens_quickly"]), waited=int(data["waited"]))  # type: ignore[arg-type]


@dataclass
class Memory:
    recent: list[Candidate] = field(default_factory=list)
    spares: dict[str, list[Candidate]] = field(default_factory=dict)
    """Those that are waiting to be shown, by the settings that they were made under."""

    newest_favourite: str | None = None
    """The path of the last one that was added, as of the last launch. None if nothing is remembered at all."""
    _latest: Candidate | None = None

    @classmethod
    def load(cls) -> Self:
        """It can all be made again, so a file that cannot be read counts as none."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            if (data := json.loads(scene_memory_path().read_bytes()))["version"] == VERSION:
                spares = {key: list(map(_candidate, each)) for key, each in data["spares"].items()}
                return cls(list(map(_candidate, data["recent"])), spares, str(data["newest_favourite"]))
        return cls(newest_favourite="")

    def note(self, shown: Candidate) -> None:
        self.recent = [*self.recent, replace(shown, command="", caption="", world=None)][-MOST_RECENT:]
        self._latest = shown

    def store(self, is_latest_shown: bool = True) -> None:
        """A scene that has been picked, but is not yet on show, is stored as a spare."""
        recent, spares = self.recent, dict(list(self.spares.items())[-3:])
        if not is_latest_shown and self._latest and self._latest.waited:
            key = next(reversed(spares))
            recent, spares[key] = recent[:-1], [*spares[key], self._latest]
        spares = {key: [replace(each, world=None) for each in waiting] for key, waiting in spares.items()}
        text = json.dumps(
            {"version": VERSION, "recent": recent, "spares": spares, "newest_favourite": self.newest_favourite or ""},
            default=vars,
        )
        with suppress(OSError, TcaError):
            scene_memory_path().parent.mkdir(parents=True, exist_ok=True)
            with writing(scene_memory_path(), overwrite=True) as file:
                file.write(text.encode())


def keep_for_the_browser(recipes: Sequence[Recipe]) -> None:
    """Without its cells, so that it opens at its start. The oldest are deleted."""
    words = "".join(char for char in slug(recipes[0].title)[:40] if char.isalnum() or char == "-")
    path = shown_scenes_folder() / f"{time.time_ns() // 1000}-{words}{'-and-more' if recipes[1:] else ''}.tca"
    with suppress(OSError, TcaError):
        export = Export([Simulation(History.of(recipe)) for recipe in recipes], with_cells=False, is_private=True)
        save(export, path, make_folder=True)
        for old in shown_scenes()[MOST_KEPT:]:
            old.unlink()
