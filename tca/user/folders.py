"""Where tca keeps its own files."""

from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path, user_state_path


def profile_path() -> Path:
    return user_config_path("tca") / "profile.toml"


def last_scene_path() -> Path:
    return user_state_path("tca") / "last-scene.tca"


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
        folder.resolve() for folder in (user_state_path("tca"), kept_folder(), favourites_folder())
    }


def compiled_rules_folder() -> Path:
    return user_cache_path("tca") / "rules"


def golly_folders() -> list[Path]:
    """The user's Golly rules, then those of an installed Golly."""
    own = [Path.home() / ".golly", Path.home() / "Library/Application Support/Golly"]
    installed = [Path(prefix, "share/golly") for prefix in ("/usr", "/usr/local", "/opt/homebrew")]
    candidates = [*own, *installed, *Path("/Applications").glob("[Gg]olly*")]
    return [folder / "Rules" for folder in candidates if (folder / "Rules").is_dir()]
