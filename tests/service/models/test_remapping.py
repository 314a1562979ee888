"""A model's card changes, and with it the mapper that a gallery's bases were made with."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy as sa

from facespan import errors
from facespan.schemas.galleries import GallerySettings
from facespan.service import galleries
from facespan.service.context import open_service
from facespan.service.models import remapping
from facespan.settings import Settings
from facespan.store import tables
from facespan.store.encryption.columns import Sealed
from testkit import datasets
from testkit.added_model import copy_of_models
from testkit.embeddings import SECOND_MODEL, SECOND_MODEL_FILE
from testkit.live import Server, new_gallery
from testkit.vectors import angles, person
from tests.service.enrollment.in_process import add, opened

# As release 0.2 fitted it, on the people of `testkit.added_model`.
CARD_OF_FORMAT_1 = Path(__file__).parents[2] / "fixtures/cards/format-1.json"


@pytest.fixture
def old_models(tmp_path, models):
    folder = copy_of_models(tmp_path / "old-models")
    shutil.copyfile(SECOND_MODEL_FILE, folder / f"{SECOND_MODEL}.onnx")
    shutil.copyfile(CARD_OF_FORMAT_1, folder / f"{SECOND_MODEL}.card.json")
    return folder


def test_a_card_of_format_1_works_and_its_gallery_follows_a_new_card(
    tmp_path, old_models, two_models, data
):
    ada, bob, stranger = list(datasets.lfw_sets().values())[:3]

    def filled(gallery):
        gallery.enroll("ada", ada[:3])
        gallery.enroll("bob", bob[:3])
        gallery.visits.post("door", stranger[:1])
        return gallery

    def answers(gallery):
        assert gallery.identify(ada[3:6]).subject == "ada"
        assert gallery.identify(stranger[3:6]).subject is None
        [visit] = gallery.visits.search(stranger[1:4]).matches
        verified = gallery.verify("ada", ada[3:6])
        return [*angles(gallery, ada[3:6]).values(), visit.angle, verified.threshold]

    with Server(tmp_path, models=old_models) as server:
        gallery = filled(new_gallery(server.client, model=SECOND_MODEL))
        before = answers(gallery)
    with Server(tmp_path, models=two_models) as server:
        after = answers(server.client.gallery(gallery.name))
        fresh = answers(filled(new_gallery(server.client, model=SECOND_MODEL)))
    assert after == pytest.approx(fresh, abs=1e-5)
    assert after != pytest.approx(before, abs=1e-2)


def test_a_replica_with_the_earlier_card_refuses_the_gallery(
    tmp_path, postgres, old_models, two_models
):
    url, ada = postgres.new_database(), person(0, dimension=192)
    with Server(tmp_path / "old", models=old_models, database_url=url) as old:
        gallery = new_gallery(old.client, model=SECOND_MODEL)
        gallery.enroll("ada", ada)
        with Server(tmp_path / "new", models=two_models, database_url=url) as new:
            assert new.client.gallery(gallery.name).identify(ada).subject == "ada"
            with pytest.raises(errors.SpaceChanged, match="restart this one"):
                gallery.enroll("bob", person(1, dimension=192))


def test_a_server_that_is_stopped_midway_goes_on_from_there(tmp_path, database_url, monkeypatch):
    def stored(service):
        with service.database.read() as connection:
            query = sa.select(*tables.subjects.c["basis", "nuisances"])
            return connection.execute(query.order_by(tables.subjects.c.id)).all()

    def subspace_of(samples, rule, real=remapping.subspace_of):
        computed.append(samples)
        if len(computed) == 4:
            raise KeyboardInterrupt
        return real(samples, rule)

    computed = []
    monkeypatch.setattr(remapping, "SAMPLES_PER_PAGE", 4)
    monkeypatch.setattr(remapping, "subspace_of", subspace_of)
    with open_service(Settings(data=tmp_path, database_url=database_url)) as service:
        galleries.put(opened(service), GallerySettings())
        for number in range(5):
            add(service, f"person {number}", person(number, dimension=128))
        expected = stored(service)
        with service.database.write() as connection:
            connection.execute(sa.update(tables.galleries).values(mapped_by=""))
            stale = {"basis": Sealed(np.ones(128, "<f4").tobytes()), "nuisances": None}
            connection.execute(sa.update(tables.subjects).values(stale))

        with pytest.raises(KeyboardInterrupt):
            remapping.remap_galleries(service)
        with pytest.raises(errors.SpaceChanged):
            add(service, "newcomer", person(9, dimension=128))
        remapping.remap_galleries(service)
        assert stored(service) == expected
        assert len(computed) == 6
        assert add(service, "newcomer", person(9, dimension=128)).samples == 4
