import pytest

from facespan import errors, synthetic
from testkit.shell import Shell, read_until, write_person


def test_a_gallery_is_created_changed_and_erased(facespan, sqlite_client, tmp_path):
    name = tmp_path.name
    create = ["gallery", "create", name]
    settings = ["--space", "pixels", "--no-mirror", "--rank", 5, "--retention-days", 30]
    made = facespan.json(*create, *settings)
    assert (made["mirror"], made["rank"], made["retention_days"]) == (False, 5, 30)
    rates = {"false_match_rate": 0.01, "effective_false_match_rate": 0.01, "keep_faces": True}
    assert facespan.json(*create, "--false-match-rate", 0.01, "--keep-faces") == made | rates
    assert facespan.json(*create, "--retention-days", 0)["retention_days"] is None
    facespan(*create, "--space", "embedding", code=5)
    assert name in facespan("gallery", "list").stdout
    assert "--yes" in facespan("gallery", "erase", name, code=2).stderr
    facespan("gallery", "erase", name, "--yes")
    with pytest.raises(errors.NotFound):
        sqlite_client.gallery(name).info()


def test_a_subject_is_changed_and_erased(facespan, gallery):
    first, _ = (each.samples[0] for each in gallery.enroll("Ada", synthetic.photos(1, 2)).inputs)
    there = ["-g", gallery.name]
    facespan("subject", "rename", "Ada", "Bo", *there)
    facespan("subject", "metadata", "Bo", '{"team": "analysis"}', *there)
    facespan("subject", "erase", "Bo", "--sample", first, "--yes", *there)
    shown = facespan.json("subject", "show", "Bo", *there)
    assert (shown["samples"], shown["metadata"]) == (1, {"team": "analysis"})
    for answer, left in (b"n\n", 1), (b"y\n", 0):
        with facespan.on_terminal("subject", "erase", "Bo", *there) as (process, terminal):
            read_until(terminal, b"[y/N]")
            terminal.write(answer)
            process.wait()
        assert gallery.info().subjects == left


def test_subjects_are_searched_suspended_and_merged(facespan, gallery, tmp_path):
    gallery.create(keep_faces=True)
    for seed, name in enumerate(["Zoë Li", "zoe li"]):
        gallery.enroll(name, synthetic.photos(1, 2, seed=seed))
    there = ["-g", gallery.name]
    facespan("subject", "suspend", "zoe li", *there)
    found = facespan.json("subject", "list", "LI zoe", *there)
    assert [(each["subject"], each["suspended"]) for each in found] == [
        ("Zoë Li", False),
        ("zoe li", True),
    ]
    assert "4 samples" in facespan("subject", "merge", "zoe li", "Zoë Li", "--yes", *there).stdout
    facespan("subject", "resume", "Zoë Li", *there)
    sample = gallery.subject("Zoë Li").portrait
    assert sample in facespan("subject", "show", "Zoë Li", *there).stdout
    facespan("subject", "move", "Zoë Li", sample, "Bo", *there)
    facespan("subject", "face", "Bo", sample, "face.png", *there)
    assert (tmp_path / "face.png").read_bytes() == gallery.face("Bo", sample)
    assert not gallery.subject("Zoë Li").suspended


def test_a_key_does_what_its_scope_allows_until_it_is_revoked(
    facespan, sqlite_server, gallery, tmp_path
):
    there = ["-g", gallery.name]
    secret = facespan("keys", "create", "cli-desk", "--scope", "enroll", *there).stdout.strip()
    desk = Shell(tmp_path, url=sqlite_server.url, key=secret)
    desk("enroll", "-s", "Ada", write_person(tmp_path / "a", 1), *there, "--space", "pixels")
    desk("identify", "a", *there, code=4)
    assert "cli-desk" in facespan("keys", "audit", *there).stdout
    [row] = [row for row in facespan("keys", "list").stdout.splitlines() if "cli-desk" in row]
    facespan("keys", "revoke", row.split()[0])
    desk("subject", "list", *there, code=4)


def test_an_export_is_private_and_restores_the_same_angles(
    facespan, sqlite_client, gallery, tmp_path
):
    for person in range(3):
        gallery.enroll(str(person), synthetic.photos(person, 3))
    assert facespan.json("export", "backup", "-g", gallery.name) == {"exported": 3}
    backup = tmp_path / "backup"
    assert backup.stat().st_mode & 0o077 == 0
    facespan("export", "backup", "-g", "missing", code=5)
    assert facespan("export", "-", "-g", gallery.name).stdout == backup.read_text()

    copy = sqlite_client.gallery(f"{gallery.name}-copy")
    (tmp_path / "cut").write_text("".join(backup.read_text().splitlines(keepends=True)[:3]))
    assert "kept: 2 subjects" in facespan("import", "cut", "-g", copy.name, code=2).stderr
    assert "--on-conflict skip" in facespan("import", "backup", "-g", copy.name, code=5).stderr
    with backup.open() as piped:
        facespan("import", "-", "-g", copy.name, "--on-conflict", "skip", stdin=piped)
    probe = synthetic.photos(1, 2, seed=1)
    assert copy.identify(probe) == gallery.identify(probe)


def test_names_stay_text(facespan, gallery, tmp_path):
    names = ["[bold red]x", ":smile:", "李明", "=1+1", "a\u202eb"]
    for person, name in enumerate(names):
        write_person(tmp_path / "photos" / name, person, count=1)
    (tmp_path / "photos" / "李明" / "\x1b]0;title\x07\x9b2J.png").write_text("no image")
    there = ["-g", gallery.name]
    shown = facespan("enroll", "photos", *there).stdout + facespan("subject", "list", *there).stdout
    assert all(name in shown for name in names[:-1])
    assert r"\x1b]0;title\x07\x9b2J.png" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")
    assert facespan("enroll", "photos", *there, "--json").stdout.isascii()
    facespan.env["PYTHONIOENCODING"] = "ascii"
    assert r"\u674e\u660e" in facespan("subject", "list", *there).stdout
