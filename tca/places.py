"""Where tca keeps its own files."""

from pathlib import Path

from platformdirs import user_config_path, user_data_path, user_state_path


def profile_path() -> Path:
    return user_config_path("tca") / "profile.toml"


def last_scene_path() -> Path:
    return user_state_path("tca") / "last-scene.tca"


def favourites_folder() -> Path:
    return user_data_path("tca") / "favourites"


def rules_folder() -> Path:
    return user_config_path("tca") / "rules"


def resume_path() -> Path:
    return user_state_path("tca") / "resume.tca"
