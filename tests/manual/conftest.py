import shutil

import pytest

from testkit.datasets import grid_clips, lfw_sets


@pytest.fixture
def folder(tmp_path, data):
    """The photos that the manual's commands speak of. `visitor` is Ada, and Cy has a clip."""
    ada, bo = list(lfw_sets().values())[:2]
    files = {"photos/Ada": ada[:4], "photos/Bo": bo[:4], "photos/Cy": grid_clips()[:1]}
    for name, own in (files | {"visitor": ada[4:]}).items():
        (tmp_path / name).mkdir(parents=True)
        for number, file in enumerate(own, 1):
            shutil.copy(file, tmp_path / name / f"{number}{file.suffix}")
    return tmp_path
