import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tca
from tca.errors import TcaError
from tca.settings.atomic import write_atomically
from tca.settings.profile import Profile
from tests.screens.driving import asynchronous, lab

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
        with write_atomically(tmp_path / "file", overwrite=True) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    (tmp_path / "file").write_text("old")
    with pytest.raises(TcaError, match="file: No space"):
        fill_the_disk()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


FAULTS = Path(__file__).parent.parent / "faults"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("text", ["a\r\nb\r", "\nfirst\n", 'ends\nin "quotes"', '"""\n\\', "tab\t\n\x1b\x7f", "one"])
def test_any_text_reads_back_the_same(profile_file, text, line_end):
    profile_file.write_bytes(EDITED.replace("\n", line_end).encode())
    for value in (text, {"rule": text, "k": 1}, text):
        Profile.load().update("rules", {"mine": value})
        assert (Profile.load().fault, Profile.load().spelling_of("mine").strip()) == ("", text.strip())


def test_what_cannot_be_written_leaves_the_profile_as_it_was(profile_file):
    profile_file.write_text(EDITED)
    with pytest.raises(TcaError, match="left as it was"):
        Profile.load().update("rules", {"mine": "caf\udce9"})
    assert profile_file.read_text() == EDITED


@asynchronous
async def test_a_formula_from_windows_is_kept_in_a_profile_from_windows(profile_file):
    profile_file.write_bytes((FAULTS / "crlf-profile.toml").read_bytes())
    async with lab("--rule", (FAULTS / "crlf.rule").read_bytes().decode().rstrip("\n")) as t:
        await t.press("K h o t enter")
        await t.until("Kept as hot")
    assert (str(tca.create("my-old").rule), tca.create("hot").settings["k"]) == ("B37/S23", 0.1)


@pytest.mark.parametrize(
    "changes",
    [
        {"my-spots": "B36/S23"},
        {"my-spots": {"rule": "hodge", "pace": 3}},
        {"my-spots": {"rule": "u' = k\nk = 1", "feed": 0.05, "K": 2}},
        {"other": "B36/S23"},
        {"other": {"rule": "hodge", "pace": 3}},
        {"short": {"rule": "u' = k\nk = 1", "pace": 3}},
    ],
    ids=str,
)
def test_keeping_a_rule_keeps_every_comment_in_its_place(profile_file, changes):
    text = (FAULTS / "comments-profile.toml").read_text()
    text = (
        text.replace("[rules.", '[rules]\nshort = "B3/S2" # brief\n\n# About spots\n[rules.')
        if "short" in changes
        else text
    )
    profile_file.write_text(text)
    Profile.load().update("rules", changes)
    new = profile_file.read_text()
    assert [comment for comment in re.findall("#.*", text) if comment not in new] == []
    assert "room 12\n[saver]" in new
    for name, value in changes.items():
        assert Profile.load().named_rule(name) == (value if isinstance(value, dict) else {"rule": value})


def test_a_new_value_does_not_come_between_a_comment_and_its_heading(profile_file):
    profile_file.write_text("[lab]\nfps = 9\n\n# Slow\n[saver]\nfps = 10\n")
    Profile.load().update("lab", {"panes": 4})
    assert "\n\n# Slow\n[saver]" in profile_file.read_text()


@pytest.mark.parametrize("name", ["a", "new"])
@pytest.mark.parametrize("value", ["B36/S23", {"rule": "u' = k\nk = 1", "pace": 3}], ids=["text", "table"])
@pytest.mark.parametrize(
    "rules",
    [
        '[rules]\na.rule = "hodge"\na.bump = true # tuned',
        'rules.a.rule = "hodge" # base\nrules.a.pace = 2 # slow\nrules.a.bump = true # tuned',
        'rules = { a = { rule = "hodge" } } # all',
        '[rules]\na = { rule = "hodge", pace = 2 } # tuned',
        '[rules.b]\nrule = "wave"\n[lab]\nfps = 9\n[rules.a]\nrule = "hodge"\nbump = true # tuned',
    ],
    ids=["dotted", "dotted from the top", "inline", "inline rule", "out of order"],
)
def test_a_rule_is_kept_however_the_rules_are_laid_out(profile_file, rules, value, name):
    profile_file.write_text(text := f"{rules}\n\n# Slow\n[saver]\nfps = 10\n")
    Profile.load().update("rules", {name: value})
    assert [comment for comment in re.findall("#.*", text) if comment not in profile_file.read_text()] == []
    assert Profile.load().named_rule(name) == (value if isinstance(value, dict) else {"rule": value})
    assert Profile.load()["saver"]["fps"] == 10
