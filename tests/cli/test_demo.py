import psutil

from testkit.shell import Shell, write_person

PIXELS = ["--space", "pixels", "--crop", "aligned"]


def row_of(output, text):
    return next(line.split() for line in output.splitlines() if text in line)


def test_it_needs_nothing_and_leaves_nothing(tmp_path):
    real_database = tmp_path / "real.db"
    facespan = Shell(tmp_path, models="no-models", database_url=f"sqlite:///{real_database}")
    output = facespan("demo").stdout
    assert "synthetic" in output
    assert "Named 20 of 20" in output
    assert "unknown" in row_of(output, "stranger (not enrolled)")
    assert "yaw=" in output
    assert list(tmp_path.rglob("*")) == [facespan.temporary]


def test_it_does_the_same_on_a_folder_of_photos(tmp_path, data, models):
    (tmp_path / "photos").mkdir()
    for person in sorted((data / "lfw" / "sets").iterdir())[:3]:
        (tmp_path / "photos" / person.name).symlink_to(person)
    output = Shell(tmp_path, models=models)("demo", "photos").stdout
    assert "synthetic" not in output
    assert "Named 2 of 2" in output
    assert "unknown" in row_of(output, "(not enrolled)")


def test_killing_it_stops_its_server_and_removes_its_files(tmp_path):
    facespan = Shell(tmp_path)
    with facespan.start("demo") as demo:
        assert any("Enroll" in line for line in demo.stdout)
        [server] = psutil.Process(demo.pid).children()
        demo.terminate()
        assert not demo.communicate()[1]
    assert not server.is_running()
    assert not list(facespan.temporary.iterdir())


def test_saved_faces_have_a_stranger_and_no_probe_is_enrolled(faces):
    enrolled, probed = ({each.name for each in (faces / x).iterdir()} for x in ("enroll", "probe"))
    assert probed - enrolled == {"stranger"}
    assert (faces / "enroll" / "face-01" / "01.png").is_file()
    contents = [file.read_bytes() for file in faces.glob("*/*/*.png")]
    assert len(set(contents)) == len(contents)


def test_evaluate_starts_a_temporary_server_if_none_runs(tmp_path):
    for person in range(3):
        write_person(tmp_path / "photos" / str(person), person)
    facespan = Shell(tmp_path)
    assert facespan.json("evaluate", "photos", *PIXELS)["subjects"] == 3
    assert not list(facespan.temporary.iterdir())
    assert not (tmp_path / "data").exists()
