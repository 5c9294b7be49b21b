"""The manual's examples run, and its generated pages are up to date."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from tca.settings.profile import SECTIONS, Profile
from tca.sim.notations import parse_rule
from tests.outside import ROOT
from tests.pseudo_terminal import TCA, Terminal

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


@pytest.mark.long
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_work(tca, page, monkeypatch):
    for source in blocks(page, "python"):
        Path("ripples.py").write_text(source)
    for line in "".join(blocks(page, "sh")).splitlines():
        _, *arguments = shlex.split(line, comments=True)
        if arguments[0] in ("run", "info", "preview", "rules", "identify", "collide", "census", "hunt") or {
            "--setup",
            "--list",
        } & {*arguments}:
            outcome = tca(*arguments)
            assert (outcome.status, outcome.err) == (0, ""), line
            continue
        with Terminal([*TCA, *arguments], emulate=False) as terminal:
            terminal.until(lambda: terminal.output.count(b"8;2;") > 200)
            terminal.press("\x03")
            assert terminal.wait() == 0, line


def test_the_profiles_shown_hold_every_setting_at_its_default(profile_file):
    defaults = Profile.load().sections
    profile_file.write_text("".join(block for page in PAGES for block in blocks(page, "toml")))
    profile = Profile.load()
    assert (profile.fault, profile.sections | {"rules": {}}) == ("", defaults)
    assert all(f"\n{name} = " in profile_file.read_text() for section in SECTIONS.values() for name in section)


def test_the_lenia_of_ones_own_runs(tca):
    Path("mine.py").write_text(blocks(ROOT / "docs/python-rules.md", "py")[0])
    assert 0 < tca("run", "--rule", "mine.py", "--steps", 5, "--seed", 1, "--json").json["mean"] < 1


def test_the_formula_shown_grows_spots(tca):
    (formula,) = re.findall(r"(?ms)^```\n(# .*?)^```", (ROOT / "docs/formulas.md").read_text())
    assert tca("run", "--rule", formula, "--steps", 2000, "--seed", 1, "--json").json["min"] < 0.5


def test_the_notations_shown_are_rules():
    table = (ROOT / "docs/rules.md").read_text().partition("## Discrete rules")[2].partition("### Grids")[0]
    examples = re.findall(r"(?m)^\| [^|]+ \| `([^`]+)` \|", table)
    assert len({type(parse_rule(example.replace("\\", ""))) for example in examples}) == 17


def test_generated_pages_links_and_pictures_are_in_order():
    generate = runpy.run_path(ROOT / "docs/generate.py")
    assert (ROOT / "docs/keys.md").read_text() == generate["keys_page"](), "run make pages"
    assert (ROOT / "docs/functions.md").read_text() == generate["functions_page"](), "run make pages"
    assert (ROOT / "docs/gallery.md").read_text() == generate["gallery_page"](), "run make pages"
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), (page.name, link)
    assert sum(path.stat().st_size for path in (ROOT / "docs/images").iterdir()) < 5_000_000
