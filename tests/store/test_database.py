import pytest

from facespan.errors import FacespanError
from facespan.settings import Settings
from facespan.store.connecting import connect


def refusal(**settings):
    with pytest.raises(FacespanError) as refused:
        connect(Settings(**settings))
    return refused.value.detail


@pytest.mark.parametrize("url", ["mysql://a@b/c", "postgresql://a:secret@b:x/c", "sqlite:///"])
def test_a_wrong_url_is_told_the_right_form(url):
    assert "postgresql://USER@HOST/NAME" in refusal(database_url=url)


def test_postgres_says_why_it_will_not_open(postgres):
    detail = refusal(database_url=f"postgresql://facespan:secret@127.0.0.1:{postgres.port}/absent")
    assert '"absent" does not exist' in detail
    assert "secret" not in detail


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    file = tmp_path / "facespan.db"
    file.write_text("a letter" * 200)
    assert "not a database" in refusal(data=tmp_path)
    assert file.read_text() == "a letter" * 200
    assert "Cannot use" in refusal(data=file)


@pytest.mark.parametrize("password", ["sec@ret", "sec/ret", "sec%ret", "123/secret"])
def test_a_password_that_needs_escaping_is_not_repeated(password):
    detail = refusal(database_url=f"postgresql://facespan:{password}@127.0.0.1/name")
    assert "%40" in detail
    assert "ret" not in detail
