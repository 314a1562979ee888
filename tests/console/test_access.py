import httpx
import pytest
from playwright.sync_api import expect

from facespan import synthetic
from tests.live import KEY, Server


@pytest.mark.parametrize("path", ["/", "/console/main.js"])
def test_static_files_need_no_key_and_carry_the_policy(sqlite_server, path):
    response = httpx.get(sqlite_server.url + path)
    assert response.status_code == 200
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]


@pytest.mark.parametrize("path", ["", "missing.js", "%2e%2e/settings.py", "%00"])
def test_only_the_consoles_own_files_are_served(sqlite_server, path):
    assert httpx.get(f"{sqlite_server.url}/console/{path}").status_code == 404


def test_the_link_signs_in_and_its_key_leaves_the_address(tab):
    tab.open()
    assert tab.page.url == f"{tab.url}/"
    tab.page.reload()
    expect(tab.heading("Galleries")).to_be_visible()
    tab.press("Sign out")
    tab.page.reload()
    expect(tab.heading("Sign in")).to_be_visible()


def test_a_typed_key_leads_to_the_page_that_was_asked_for(tab):
    tab.expects_refusals = True
    tab.page.goto(f"{tab.url}/#/compare")
    tab.field("Key").fill("a wrong key")
    tab.press("Sign in")
    expect(tab.alert).to_contain_text("wrong")
    tab.field("Key").fill(f" {KEY} ")
    tab.press("Sign in")
    expect(tab.heading("Compare")).to_be_visible()


def test_a_limited_key_is_told_what_it_lacks_until_it_is_revoked(tab, sqlite_client, calibrated):
    tab.expects_refusals = True
    door = sqlite_client.create_key("door", ["match"], [calibrated.name])
    tab.open(key=door.key)
    expect(tab.page.locator("a.card h2")).to_have_text([calibrated.name])
    tab.page.locator("a.card").click()
    tab.link("Subjects").click()
    expect(tab.alert).to_contain_text("scope enroll")
    sqlite_client.revoke_key(door.id)
    tab.link("Identify").click()
    expect(tab.heading("Sign in")).to_be_visible()
    expect(tab.alert).to_contain_text("revoked")


def test_missing_models_and_a_server_that_is_gone_are_explained(tab, tmp_path):
    tab.expects_refusals = True
    server = Server(tmp_path, models=tmp_path / "nothing")
    tab.url = server.url
    with server:
        tab.open("galleries", "default")
        tab.field("Name").fill("Ada")
        tab.choose([synthetic.photo(0)])
        tab.press("Enroll")
        expect(tab.alert).to_contain_text("facespan models download")
    tab.press("Enroll")
    expect(tab.alert).to_contain_text("The server did not answer")
    expect(tab.page.locator(".tile")).to_have_count(1)
    tab.link("Galleries").click()
    expect(tab.page.get_by_role("button", name="Try again")).to_be_visible()
    with server:
        tab.press("Try again")
        expect(tab.heading("Galleries")).to_be_visible()
