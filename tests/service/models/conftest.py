import pytest

from testkit.added_model import two_models as two_models
from testkit.live import Server
from tests.models.hub import hub as hub


@pytest.fixture(scope="session")
def two_model_server(tmp_path_factory, two_models):
    with Server(tmp_path_factory.mktemp("server"), models=two_models) as server:
        yield server
