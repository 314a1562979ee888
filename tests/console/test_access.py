import asyncio
import mimetypes
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi import Request
from playwright.sync_api import expect

from facespan import synthetic
from facespan.api.routes.console import read_console_file
from testkit.live import KEY, Server


@pytest.mark.parametrize("path", ["/", "/console/main.js"])
def test_static_files_need_no_key_and_carry_the_policy(sqlite_server, path):
    response = httpx.get(sqlite_server.url + path)
    assert response.status_code == 200
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]


def test_scripts_keep_their_type_where_the_system_calls_them_text(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    request = Request({"type": "http", "method": "GET", "headers": []})
    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this thread's event loop.
        response = thread.submit(asyncio.run, read_console_file(request, "main.js")).result()
    assert response.headers["content-type"] == "text/javascript; charset=utf-8"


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


@pytest.mark.parametrize(
    ("scopes", "tabs", "sections"),
    [
        (
            ["match", "visits"],
            ["Identify", "Visits", "Search"],
            ["Galleries", "Compare", "Mappers"],
        ),
        (["add", "export"], ["Enroll", "Evaluate"], ["Galleries"]),
        (["enroll"], ["Enroll", "People"], ["Galleries"]),
    ],
)
def test_a_key_is_offered_only_what_it_may_do(
    tab, sqlite_client, calibrated, scopes, tabs, sections
):
    tab.open(key=sqlite_client.create_key("desk", scopes, [calibrated.name]).key)
    expect(tab.tabs).to_have_text(tabs)
    expect(tab.page.locator("#sections a")).to_have_text(sections)
    tab.go("galleries", calibrated.name, "settings")
    expect(tab.link(tabs[0])).to_have_attribute("aria-current", "page")
    tab.link("Galleries").click()
    expect(tab.page.locator("a.card h2")).to_have_text([calibrated.name])
    expect(tab.button("New gallery")).to_have_count(0)


def test_a_guard_gets_names_without_links_until_the_key_is_revoked(tab, sqlite_client, calibrated):
    door = sqlite_client.create_key("door", ["match"], [calibrated.name])
    tab.open(key=door.key)
    tab.choose(synthetic.photos(1, 4, seed=1))
    tab.press("Identify")
    expect(tab.named).to_have_text("person 1")
    expect(tab.page.locator("main a")).to_have_count(0)
    tab.expects_refusals = True
    sqlite_client.revoke_key(door.id)
    tab.press("Identify")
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
