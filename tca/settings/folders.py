"""Where tca keeps its own files, and where it looks for .rule files."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path, user_state_path

from tca.sim.resolver import RULE_ENDINGS


def profile_path() -> Path:
    return user_config_path("tca") / "profile.toml"


def last_scene_path() -> Path:
    """Return the file of the scene that the screensaver showed last."""
    return user_state_path("tca") / "last-scene.tca"


def greeted_path() -> Path:
    """Return the empty file whose presence says that the lab has been opened before."""
    return user_state_path("tca") / "greeted"


def scene_memory_path() -> Path:
    """Return the file in which the screensaver notes what it has shown, so that it does not repeat itself."""
    return user_state_path("tca") / "scenes.json"


def shown_scenes_folder() -> Path:
    return user_state_path("tca") / "scenes"


def shown_scenes() -> list[Path]:
    """List the files of the scenes that were shown lately, the latest first."""
    time_in_microseconds = "[0-9]" * 16
    return sorted(shown_scenes_folder().glob(f"{time_in_microseconds}-*.tca"), reverse=True)


def favourites_folder() -> Path:
    return user_data_path("tca") / "favourites"


def parts_folder() -> Path:
    """Return the folder of the patterns that the user has saved from the cell editor, to stamp again."""
    return user_data_path("tca") / "parts"


def finds_folder() -> Path:
    """Return the folder of the objects that hunts through nearby rules have saved, each as an RLE file."""
    return user_data_path("tca") / "finds"


def rules_folder() -> Path:
    return user_config_path("tca") / "rules"


def resume_path() -> Path:
    """Return the file of the experiment that `tca --resume` opens."""
    return user_state_path("tca") / "resume.tca"


def log_path() -> Path:
    return user_state_path("tca") / "errors.log"


def autosave_folder() -> Path:
    """Return the folder of the experiments that the lab saves by itself."""
    return user_state_path("tca") / "experiments"


def is_private(path: Path) -> bool:
    """Tell whether a file is in a folder that only tca writes to."""
    private_folders = (user_state_path("tca"), autosave_folder(), favourites_folder(), shown_scenes_folder())
    return path.resolve().parent in {folder.resolve() for folder in private_folders}


def compiled_rules_folder() -> Path:
    return user_cache_path("tca") / "rules"


def own_rule_folders() -> list[Path]:
    """List the folders in which the user keeps .rule files: tca's, and then Golly's."""
    gollys = [Path.home() / ".golly", Path.home() / "Library/Application Support/Golly"]
    return [rules_folder(), *_rules_subfolders(gollys)]


def golly_folders() -> list[Path]:
    """List the folders of the .rule files that come with an installed Golly."""
    shared = [Path(prefix, "share/golly") for prefix in ("/usr", "/usr/local", "/opt/homebrew")]
    return _rules_subfolders([*shared, *Path("/Applications").glob("[Gg]olly*")])


def _rules_subfolders(folders: list[Path]) -> list[Path]:
    return [folder / "Rules" for folder in folders if (folder / "Rules").is_dir()]


def find_rule_file(name: str, folders: Sequence[Path]) -> Path | None:
    """Find the first rule file with this name, in any letter case. No name can lead out of the folders."""
    if "/" in name:
        return None
    for folder in folders:
        exact = folder / f"{name}.rule"
        if os.path.isfile(exact):  # noqa: PTH113
            return exact
        for path in rule_files_in(folder):
            if path.stem.casefold() == name.casefold():
                return path
    return None


def rule_files_in(folder: Path) -> list[Path]:
    try:
        return _rule_files_in(folder.absolute(), folder.stat().st_mtime_ns)
    except OSError:
        return []


@lru_cache(maxsize=16)  # Each of a folder's thousands of patterns may ask.
def _rule_files_in(folder: Path, changed_at: int) -> list[Path]:
    """List a folder's rule files. `changed_at` is only part of the cache's key, so that a change is noticed."""
    return sorted(
        Path(entry) for entry in os.scandir(folder) if entry.name.casefold().endswith(RULE_ENDINGS) and entry.is_file()
    )
