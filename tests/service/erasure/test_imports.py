import orjson
import pytest

from facespan import errors
from facespan.client import Client
from testkit.live import new_gallery
from tests.rules.conftest import faces


@pytest.fixture
def gallery(client, models):
    gallery = new_gallery(client)
    gallery.enroll("Ada", faces("P1"), metadata={"badge": 1})
    gallery.enroll("Bob", faces("P2"))
    return gallery


def export(gallery):
    return b"".join(gallery.export())


def samples(gallery):
    return {
        each.subject: [sample.id for sample in gallery.subject(each.subject).sample_details]
        for each in gallery.subjects()
    }


def test_the_erased_stay_out_under_any_name_and_in_any_gallery(gallery, client):
    backup = export(gallery)
    gallery.enroll("A. L.", faces("P1", 1))
    gallery.merge("Ada", "A. L.")
    gallery.rename("A. L.", "Lovelace")
    receipt = gallery.erase_subject("Lovelace")

    summary = gallery.import_(backup, "skip")
    assert (summary.imported, summary.kept_erased, summary.left_out) == (0, 1, ["Ada"])
    assert client.audit(gallery.name).events[0].action == "leave_out"
    assert new_gallery(client).import_(backup.replace(b'"Ada"', b'"Eve"')).left_out == ["Eve"]
    gallery.erase()
    found = gallery.check_erasure(receipt)
    assert (found.subjects, found.in_force, found.copies) == (1, True, 0)
    assert gallery.import_(backup).imported == 1
    with pytest.raises(errors.NotFound):
        client.gallery("default").check_erasure(receipt)


def test_erasing_a_copy_leaves_the_original_gallery_restorable(gallery, client):
    drill = new_gallery(client)
    drill.import_(export(gallery))
    drill.erase_sample("Bob", samples(drill)["Bob"][0])
    drill.erase_subject("Ada")
    backup, before = export(gallery), samples(gallery)
    gallery.erase()
    assert gallery.import_(backup).imported == 2
    assert samples(gallery) == before
    assert drill.import_(backup, "skip").left_out == ["Ada"]
    gallery.erase_subject("Ada")
    assert gallery.import_(backup, "skip").left_out == ["Ada"]


def test_whoever_enrolls_anew_is_not_erased(gallery):
    old = export(gallery)
    gallery.erase_subject("Ada")
    gallery.enroll("Ada", faces("P1"))
    before, new = samples(gallery), export(gallery)
    assert gallery.import_(old, "replace").left_out == ["Ada"]
    assert gallery.import_(new, "replace").replaced == 2
    gallery.erase()
    gallery.import_(new)
    assert samples(gallery) == before


def test_a_sample_goes_with_its_last_owner_and_no_one_else_does(gallery):
    gallery.enroll("Ada", faces("P1", 1))
    backup, (first, second, *rest) = export(gallery), samples(gallery)["Ada"]
    gallery.erase_sample("Ada", first)
    gallery.move_sample("Ada", second, "Bob", force=True)
    gallery.erase_subject("Bob")
    summary = gallery.import_(backup, "replace")
    assert (summary.kept_erased, summary.samples_kept_erased) == (1, 2)
    assert samples(gallery) == {"Ada": rest}


def test_erasing_a_duplicate_leaves_the_original_restorable(gallery):
    backup = export(gallery)
    gallery.rename("Ada", "Lovelace")
    gallery.import_(backup, "skip")
    both = export(gallery)
    gallery.erase_subject("Ada")
    before = samples(gallery)
    gallery.erase()
    assert gallery.import_(both).left_out == ["Ada"]
    assert samples(gallery) == before


def test_people_whose_samples_a_program_numbered_alike_are_told_apart(client, gallery):
    def line(name):
        details = {"sample_details": [{"id": f"{1:012x}", "source": 0}], "subject": name}
        fields = {"vectors": [[1.0] * 128], "enrolled_at": "2020-01-01T00:00:00Z"}
        return orjson.dumps(details | fields)

    gallery.import_(line("Cy"))
    gallery.erase_subject("Cy")
    assert gallery.import_(line("Cy")).kept_erased == 1
    gallery.import_(line("Dan"))
    assert gallery.subject("Dan").samples == 1


def test_only_an_admin_brings_someone_back(gallery, client):
    backup, before = export(gallery), samples(gallery)
    receipt = gallery.erase_subject("Ada")
    key = client.create_key("desk", ["enroll"]).key
    with Client(str(client.http.base_url), key) as desk, pytest.raises(errors.Forbidden):
        desk.gallery(gallery.name).import_(backup, "skip", bring_back=["Ada"])
    assert gallery.import_(backup, "skip", bring_back=["Ada"]).brought_back == 1
    assert samples(gallery) == before
    assert not gallery.check_erasure(receipt).in_force
    assert new_gallery(client).import_(backup).imported == 2


def test_the_command_line_says_who_was_left_out(facespan, sqlite_client, models):
    gallery = new_gallery(sqlite_client)
    gallery.enroll("Ada", faces("P1"))
    here = "-g", gallery.name
    facespan("export", "backup", *here)
    receipt = facespan("subject", "erase", "Ada", "--yes", *here).stdout.split()[-1]
    facespan("subject", "receipt", receipt, *here)
    assert "Not imported: Ada." in facespan("import", "backup", *here).stderr
    assert "1 of 1" in facespan("import", "backup", "--bring-back", "Ada", *here).stderr
    facespan("subject", "receipt", receipt, *here, code=1)
