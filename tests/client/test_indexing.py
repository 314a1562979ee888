import os
import shutil
from pathlib import Path

import pytest

from facespan.client.indexing import ledger, run
from facespan.errors import Conflict, Invalid
from testkit.files import opened, people, saved, scene
from testkit.live import new_gallery


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FACESPAN_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def photos(data, models):
    """Two people's photos, cut down so that they show no one else."""
    return [
        [saved(opened(photo).crop((55, 40, 195, 210)), "JPEG") for photo in own[:3]]
        for own in people(data, 2)
    ]


@pytest.fixture
def folder(tmp_path, photos):
    (tmp_path / "photos" / "2019").mkdir(parents=True)
    (tmp_path / "photos" / "2019" / "a.jpg").write_bytes(photos[0][0])
    (tmp_path / "photos" / "b.jpg").write_bytes(photos[1][0])
    return tmp_path / "photos"


@pytest.fixture
def archive(sqlite_client):
    return new_gallery(sqlite_client)


def files_of(archive, base):
    listed = (each.metadata for each in archive.subjects())
    paths = (path for each in listed for path in [each["file"], *each.get("copies", [])])
    return sorted(str(Path(path).relative_to(base)) for path in paths)


def counts(summary):
    names = ("read", "moved", "dropped", "added", "kept_erased", "unreachable")
    return {name: number for name in names if (number := getattr(summary, name))}


def test_only_new_and_changed_files_are_read_and_those_that_are_gone_are_dropped(
    archive, folder, photos
):
    (folder / "wall.png").write_bytes(saved(scene((64, 64))))
    (folder / "notes.txt").write_text("Not a photo.")
    first = archive.index(folder)
    assert counts(first) == {"read": 4, "added": 2}
    assert [Path(each.file).name for each in first.skipped] == ["notes.txt"]
    again = archive.index(folder)
    assert (counts(again), again.no_face, again.unreadable) == ({}, 1, 1)
    assert counts(archive.index(folder, retry=True)) == {"read": 1}

    before = (folder / "b.jpg").stat()
    (folder / "b.jpg").write_bytes(photos[0][1])
    os.utime(folder / "b.jpg", ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / os.fsdecode(b"caf\xe9.jpg")).write_bytes(photos[1][1])
    shutil.rmtree(folder / "2019")
    assert counts(archive.index(folder)) == {"read": 2, "added": 2, "dropped": 1}
    assert files_of(archive, folder) == ["b.jpg", "caf\ufffd.jpg"]
    assert archive.search(photos[0][2]).matches[0].metadata["file"] == str(folder / "b.jpg")

    (folder / "back.jpg").write_bytes(photos[0][0])
    assert counts(archive.index(folder)) == {"read": 1, "added": 1}


def test_a_moved_folder_is_not_even_opened_and_a_copy_is_not_searched(
    archive, folder, tmp_path, monkeypatch
):
    archive.index(folder)
    moved = folder.rename(tmp_path / "moved")
    with monkeypatch.context() as patch:
        patch.delattr(run, "_digest")
        assert counts(archive.index(moved)) == {"moved": 2}
    assert files_of(archive, tmp_path) == ["moved/2019/a.jpg", "moved/b.jpg"]

    (moved / "b.jpg").rename(moved / "2019" / "c.jpg")
    shutil.copy(moved / "2019" / "a.jpg", moved / "copy.jpg")
    assert counts(archive.index(moved)) == {"moved": 2}
    assert files_of(archive, moved) == ["2019/a.jpg", "2019/c.jpg", "copy.jpg"]
    (moved / "2019" / "a.jpg").unlink()
    assert counts(archive.index(moved)) == {"dropped": 1}
    assert files_of(archive, moved) == ["2019/c.jpg", "copy.jpg"]


def test_a_second_folder_and_a_disk_that_is_away_drop_nothing(archive, folder, photos, tmp_path):
    archive.index(folder)
    (second := tmp_path / "photos 2").mkdir()
    (second / "c.jpg").write_bytes(photos[0][1])
    disk = folder.rename(tmp_path / "disk")
    assert counts(archive.index(second)) == {"read": 1, "added": 1}
    with pytest.raises(Invalid, match="no folder"):
        archive.index(folder)
    folder.mkdir()  # As an unmounted disk leaves it.
    summary = archive.index(folder)
    assert counts(summary) == {"unreachable": 2}
    assert [(each.file, each.status) for each in summary.skipped] == [(str(folder), "unmounted")]

    disk.replace(folder)
    (folder / "2019").rename(disk)
    (folder / "2019").symlink_to(tmp_path / "nowhere")
    (folder / "b.jpg").unlink()
    assert counts(archive.index(folder)) == {"unreachable": 1, "dropped": 1}
    shutil.rmtree(folder)
    assert counts(archive.index(folder, drop_missing=True)) == {"dropped": 1}
    assert files_of(archive, tmp_path) == ["photos 2/c.jpg"]


def test_a_folder_that_cannot_be_read_keeps_its_files(archive, folder, monkeypatch):
    def listdir(path, real=os.listdir):
        if path.name == "2019":  # Permissions would not stop a test that runs as root.
            raise PermissionError(13, "Permission denied")
        return real(path)

    archive.index(folder)
    monkeypatch.setattr(os, "listdir", listdir)
    summary = archive.index(folder)
    assert counts(summary) == {"unreachable": 1}
    assert [each.reason for each in summary.skipped] == ["Permission denied."]


def test_an_erased_appearance_does_not_come_back(archive, folder, photos, data_folder):
    both = scene((500, 250), (photos[0][1], 0, 0, 250), (photos[1][1], 250, 0, 250))
    both.save(folder / "both.png")
    archive.index(folder)
    assert archive.erase_subjects([m.subject for m in archive.search(photos[0][2]).matches]) == 2
    assert counts(archive.index(folder)) == {}

    (folder / "both.png").write_bytes(saved(both, "JPEG"))  # As a photo editor would.
    assert counts(archive.index(folder)) == {"read": 1, "added": 1, "kept_erased": 1}
    shutil.rmtree(data_folder)
    (folder / "2019").rename(folder / "2020")
    assert "added" not in counts(archive.index(folder))
    assert files_of(archive, folder) == ["b.jpg", "both.png"]
    assert archive.search(photos[0][2]).matches == []


def test_the_server_decides_what_is_indexed(archive, folder, photos, data_folder, tmp_path):
    archive.index(folder)
    backup = b"".join(archive.export())
    shutil.rmtree(data_folder)
    assert counts(archive.index(folder)) == {}

    (folder / "c.jpg").write_bytes(photos[0][1])
    (folder / "b.jpg").rename(folder / "d.jpg")
    archive.index(folder)
    archive.erase()
    archive.import_(backup)
    assert counts(archive.index(folder)).items() >= {"read": 1, "added": 1}.items()
    assert files_of(archive, folder) == ["2019/a.jpg", "c.jpg", "d.jpg"]
    archive.erase()
    assert counts(archive.index(folder)) == {"read": 3, "added": 3}


def test_an_interrupted_run_is_finished_by_the_next(archive, folder):
    def interrupt(done, total):
        assert (done, total) == (1, 2)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        archive.index(folder, on_progress=interrupt)
    assert counts(archive.index(folder)) == {"read": 1, "added": 1}
    assert files_of(archive, folder) == ["2019/a.jpg", "b.jpg"]


def test_a_gallery_of_people_and_a_second_run_at_once_are_refused(archive, folder, photos):
    with ledger.open_ledger("127.0.0.1", archive.name), pytest.raises(Conflict, match="Another"):
        archive.index(folder)
    archive.create(archive=False).visits.post("door", photos[1])
    with pytest.raises(Conflict, match="has visits"):
        archive.index(folder)
    archive.enroll("Ada", photos[0])
    with pytest.raises(Conflict, match="has enrolled people"):
        archive.index(folder)
    assert not archive.info().archive
