"""Files and programs that belong to others, and so stay outside the project."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CAPOW_FILES = Path(os.environ.get("TCA_CAPOW_FILES", ROOT.parent / "shared" / "capow-files")).resolve()

needs_capow_files = pytest.mark.skipif(
    not CAPOW_FILES.is_dir(), reason="needs Rudy Rucker's saved files; set TCA_CAPOW_FILES to their folder"
)


def capow_file(name):
    return CAPOW_FILES / f"2D {name} (pattern).CA"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


LIBRARIES = Path(os.environ.get("TCA_LIBRARIES", ROOT.parent / "shared" / "libraries")).resolve()
needs_libraries = pytest.mark.skipif(
    not LIBRARIES.is_dir(),
    reason="needs the collections of Golly 5, MCell, Lenia and Ready; set TCA_LIBRARIES to their folder",
)
