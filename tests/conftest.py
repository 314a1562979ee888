import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("FACESPAN_SHARED", Path(__file__).parents[2] / "shared"))


def require(present, what):
    """Skip a test that lacks something, except in CI, where nothing may be missing."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def data():
    require((SHARED / "data").is_dir(), "the face data in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def models():
    require((SHARED / "models").is_dir(), "the model files in ../shared/models")
    return SHARED / "models"
