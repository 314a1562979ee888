"""Finding a subject without knowing how their name is stored."""

import pytest

from facespan.errors import NotFound
from testkit.vectors import person


@pytest.mark.parametrize("sort", ["created", "-name"])
def test_words_are_found_in_names_and_metadata_page_by_page(client, vectors, sort):
    staff = {"Ada": {"badge": 4711, "team": "Küche"}, "Bo": {"team": "kuche"}, "Cy Kuche": {}}
    for number, (name, metadata) in enumerate([*staff.items(), ("Di", {"kuche": "no"})]):
        vectors.enroll(name, person(number), metadata=metadata)

    def find(search, after=0):
        query = {"search": search, "search_metadata": True, "limit": 2, "sort": sort}
        path = f"/v1/galleries/{vectors.name}/subjects"
        page = client.http.get(path, params=query | {"after": after}).json()
        names = [each["subject"] for each in page["subjects"]]
        return names + (find(search, page["next"])[0] if page["next"] else []), page["total"]

    assert find("KUCHE") == (sorted(staff, reverse=sort == "-name"), 3)
    assert [each.subject for each in vectors.subjects("4711 ada", search_metadata=True)] == ["Ada"]
    assert find("4711 bo") == ([], 0)


def test_a_term_with_punctuation_is_not_found_as_its_letters(vectors):
    staff = {"Ada": {"team": "R&D"}, "Peter Doe": {}, "Bo": {"wing": "R", "team": "Design"}}
    for number, (name, metadata) in enumerate(staff.items()):
        vectors.enroll(name, person(number), metadata=metadata)
    assert [each.subject for each in vectors.subjects("r&d", search_metadata=True)] == ["Ada"]


def test_a_name_in_other_capitals_is_pointed_out(vectors):
    vectors.enroll("Hans Blix", person(0))
    with pytest.raises(NotFound) as missing:
        vectors.subject("hans blix")
    assert missing.value.extra["similar_names"] == ["Hans Blix"]
    vectors.enroll("hans blix", person(1))
    assert vectors.subject("Hans Blix").similar_names == ["hans blix"]
