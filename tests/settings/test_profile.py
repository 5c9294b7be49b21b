import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tca.errors import TcaError
from tca.settings.atomic import writing
from tca.settings.profile import Profile

EDITED = """# My settings
version = 1

[lab]
fps = 12  # the train's wifi
# panes = 1
"""


@pytest.mark.parametrize(
    "data",
    [
        EDITED.encode(),
        EDITED.replace("\n", "\r\n").encode("utf-8-sig"),
        EDITED.replace("lab]\nfps", "Lab]\nFPS").encode(),
    ],
    ids=["plain", "windows", "capitals"],
)
def test_saving_keeps_comments_and_other_values(profile_file, data):
    profile_file.write_bytes(data)
    profile = Profile.load()
    assert (profile.fault, profile["lab"]["fps"]) == ("", 12)
    profile.update("lab", {"fps": 20})
    profile.update("snapshot", {"scale": 2})
    text = profile_file.read_text()
    assert all(part in text for part in ("# My settings", "= 20  # the train's wifi", "# panes = 1"))
    assert (Profile.load()["lab"]["fps"], Profile.load()["snapshot"]["scale"]) == (20, 2)


def test_a_new_profile_is_versioned():
    Profile.load().update("lab", {"panes": 4})
    assert tomllib.loads(Profile.load().path.read_text()) == {"version": 1, "lab": {"panes": 4}}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("fps = 12", "fps = = 12", "line 5"),
        ("fps = 12", "fps = 900", "line 5: fps: '900' is outside 1 to 60"),
        ("fps = 12", "fsp = 12", "line 5: no parameter is called 'fsp'"),
        ("# panes = 1", "panes = 'many'", "line 6"),
        ("[lab]", "[lob]", "line 4: no section"),
        ("version = 1", "version = 7", "line 2: this tca reads version 1"),
        ("wifi", "caf\udce9", "line 5: this is not UTF-8"),
    ],
)
def test_a_broken_profile_is_reported_and_left_alone(profile_file, old, new, words):
    broken = EDITED.replace(old, new).encode(errors="surrogateescape")
    profile_file.write_bytes(broken)
    profile = Profile.load()
    assert str(profile_file) in profile.fault
    assert words in profile.fault
    assert profile["lab"]["fps"] == 30
    with pytest.raises(TcaError):
        profile.update("lab", {"panes": 4})
    assert profile_file.read_bytes() == broken


def test_copies_that_save_at_once_lose_nothing():
    def save(section, name):
        profile = Profile.load()
        for value in range(1, 21):
            profile.update(section, {name: value})

    with ThreadPoolExecutor() as pool:
        list(pool.map(save, ["lab", "snapshot"], ["fps", "scale"]))
    assert (Profile.load()["lab"]["fps"], Profile.load()["snapshot"]["scale"]) == (20, 20)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    def fill_the_disk():
        with writing(tmp_path / "file", overwrite=True) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    (tmp_path / "file").write_text("old")
    with pytest.raises(TcaError, match="file: No space"):
        fill_the_disk()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}
