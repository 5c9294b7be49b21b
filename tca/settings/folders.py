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
    return user_state_path("tca") / "last-scene.tca"


def greeted_path() -> Path:
    return user_state_path("tca") / "greeted"


def scene_memory_path() -> Path:
    return user_state_path("tca") / "scenes.json"


def shown_scenes_folder() -> Path:
    return user_state_path("tca") / "scenes"


def shown_scenes() -> list[Path]:
    """The latest first. Each name is the time in microseconds, and then the scene's name."""
    return sorted(shown_scenes_folder().glob(f"{'[0-9]' * 16}-*.tca"), reverse=True)


def favourites_folder() -> Path:
    return user_data_path("tca") / "favourites"


def parts_folder() -> Path:
    return user_data_path("tca") / "parts"


def finds_folder() -> Path:
    return user_data_path("tca") / "finds"


def rules_folder() -> Path:
    return user_config_path("tca") / "rules"


def resume_path() -> Path:
    return user_state_path("tca") / "resume.tca"


def log_path() -> Path:
    return user_state_path("tca") / "errors.log"


def kept_folder() -> Path:
    return user_state_path("tca") / "experiments"


def is_private(path: Path) -> bool:
    """Whether a file is in a folder that only tca writes to."""
    return path.resolve().parent in {
        folder.resolve()
        for folder in (user_state_path("tca"), kept_folder(), favourites_folder(), shown_scenes_folder())
    }


def compiled_rules_folder() -> Path:
    return user_cache_path("tca") / "rules"


def own_rule_folders() -> list[Path]:
    """Where the user keeps .rule files: for tca, and then for Golly."""
    return [rules_folder(), *_rules_in([Path.home() / ".golly", Path.home() / "Library/Application Support/Golly"])]


def golly_folders() -> list[Path]:
    """The rules that come with an installed Golly."""
    shared = [Path(prefix, "share/golly") for prefix in ("/usr", "/usr/local", "/opt/homebrew")]
    return _rules_in([*shared, *Path("/Applications").glob("[Gg]olly*")])


def _rules_in(folders: list[Path]) -> list[Path]:
    return [folder / "Rules" for folder in folders if (folder / "Rules").is_dir()]


def find_rule_file(name: str, folders: Sequence[Path]) -> Path | None:
    """In any letter case. Only the folders' own entries are compared, so no name can lead out of them."""
    for folder in folders if "/" not in name else ():
        if os.path.isfile(exact := folder / f"{name}.rule"):  # noqa: PTH113
            return exact
        if found := next((path for path in rule_files_in(folder) if path.stem.casefold() == name.casefold()), None):
            return found
    return None


def rule_files_in(folder: Path) -> list[Path]:
    try:
        return _rule_files_in(folder.absolute(), folder.stat().st_mtime_ns)
    except OSError:
        return []


@lru_cache(maxsize=16)  # Each of a folder's thousands of patterns may ask.
def _rule_files_in(folder: Path, changed_at: int) -> list[Path]:
    return sorted(
        Path(entry) for entry in os.scandir(folder) if entry.name.casefold().endswith(RULE_ENDINGS) and entry.is_file()
    )
