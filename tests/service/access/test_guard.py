"""Flask's test client opens no socket: the names here are only header values."""

import io
import webbrowser

import pytest

from ruleatlas.components import create_app
from ruleatlas.core import SettingError
from ruleatlas.service.access import upload
from ruleatlas.service.access.token import Access, open_in_browser
from tests.processes import wait_for


@pytest.fixture(autouse=True)
def no_job_processes(empty_store, monkeypatch):
    monkeypatch.setattr(empty_store.pool, "revive", lambda: None)


@pytest.fixture
def client(empty_store):
    return create_app(empty_store).server.test_client()


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1", "[::1]:8050"])
def test_this_computer_too_needs_the_token(empty_store, monkeypatch, host):
    monkeypatch.delenv("RULEATLAS_TOKEN")
    client, root = create_app(empty_store).server.test_client(), f"http://{host}"
    for path in ("/", "/library", "/_dash-layout"):
        response = client.get(path, base_url=root)
        assert (response.status_code, "Sign in" in response.text) == (401, True)
    assert client.post("/drawing", base_url=root, json={"address": "library"}).status_code == 401
    token = (empty_store.folder.path / "token").read_text()
    assert token not in response.text
    client.get(f"/?token={token}", base_url=root)
    response = client.get("/", base_url=root)
    assert response.status_code == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    assert response.headers["Referrer-Policy"] == "same-origin"


def test_other_sites_do_not_get_in(client, empty_store):
    assert client.get("/", headers={"Host": "shop.example"}).status_code == 403
    assert (
        client.put("/upload", data="a,b", headers={"Origin": "http://shop.example"}).status_code
        == 403
    )
    assert empty_store.datasets.uploaded() == []
    assert client.get("/healthz", headers={"Host": "shop.example"}).status_code == 200


def test_signing_in_leads_to_the_view_that_was_asked_for(empty_store):
    server, view = create_app(empty_store, Access("secret")).server, "rules?when=a+b&when=c"
    link = Access("secret").link("localhost", 80, view)
    assert server.test_client().get(link).location == f"./{view}"

    client = server.test_client()
    assert "not this server's token" in client.post(view, data={"token": "wrong"}).text
    assert client.get(view).status_code == 401
    assert client.post(view, data={"token": "secret "}).location == f"./{view}"
    assert client.get(view).status_code == 200


@pytest.mark.parametrize(
    ("method", "site", "destination", "status"),
    [
        ("GET", "cross-site", "document", 200),
        ("GET", "cross-site", "script", 403),
        ("GET", "same-site", "iframe", 403),
        ("POST", "cross-site", "document", 403),
        ("GET", "same-origin", "empty", 200),
    ],
)
def test_other_sites_may_only_link(client, method, site, destination, status):
    headers = {"Sec-Fetch-Site": site, "Sec-Fetch-Dest": destination}
    assert client.open("/", method=method, headers=headers).status_code == status


def test_a_token_is_traded_for_a_cookie(empty_store):
    client = create_app(empty_store, Access("secret")).server.test_client()
    for path in ("/", "/_dash-layout", "/?token=é", "/?token="):
        assert client.get(path).status_code == 401
    assert client.put("/upload", data="a,b").status_code == 401
    cookie = client.get("/?token=secret").headers["Set-Cookie"]
    assert ("HttpOnly" in cookie, "Secure" in cookie, "secret" in cookie) == (True, False, False)
    assert client.get("/_dash-layout").status_code == 200
    for origin in ("null", "http://localhost:1", "http://shop.example"):
        assert client.put("/upload", data="a,b", headers={"Origin": origin}).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("atlas.example", 302),
        ("192.0.2.1:80", 302),
        ("[::1]", 302),
        ("shop.example", 403),
        ("[", 403),
    ],
)
def test_with_a_token_the_host_must_still_be_the_servers(empty_store, host, status):
    server = create_app(empty_store, Access("secret", "https://atlas.example/rules/")).server
    client = server.test_client(use_cookies=False)
    for path in ("/rules/", "/"):
        response = client.get(f"{path}?token=secret", environ_overrides={"HTTP_HOST": host})
        assert response.status_code == status
        assert status == 403 or "Secure" in response.headers["Set-Cookie"]


def test_the_token_is_made_once_and_kept_private(tmp_path, monkeypatch):
    monkeypatch.delenv("RULEATLAS_TOKEN")
    (tmp_path / "token").touch()  # as a power cut may leave it
    access = Access.by_token(tmp_path)
    assert access == Access.by_token(tmp_path)
    assert (tmp_path / "token").stat().st_mode & 0o077 == 0
    assert access.greeting("::1", 80).endswith(f"http://[::1]:80/?token={access.token}")
    with pytest.raises(SettingError, match="must look like"):
        Access.by_token(tmp_path, "atlas.example")
    monkeypatch.setenv("RULEATLAS_TOKEN", "short")
    with pytest.raises(SettingError, match="16 characters"):
        Access.by_token(tmp_path)


def test_the_browser_gets_a_private_file_and_not_the_token(tmp_path, monkeypatch):
    opened, file = [], tmp_path / "open.html"
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setenv("DISPLAY", ":0")
    open_in_browser("http://localhost/rules?k=2&token=secret", tmp_path)
    assert wait_for(lambda: opened) == [file.as_uri()]
    assert "url=http://localhost/rules?k=2&amp;token=secret" in file.read_text()
    assert file.stat().st_mode & 0o077 == 0


def test_a_refused_upload_is_read_to_its_end(client):
    """Otherwise the browser reports a broken connection, and not the reason."""
    body = io.BytesIO(b"a,b\n" * 100)
    answer = client.put(f"/upload?dataset={'0' * 20}", input_stream=body, content_length=400)
    assert "not here" in answer.json["error"]
    assert body.tell() == 400


def test_size_limits(client, monkeypatch):
    large = b"a,b\n" * 2**21
    assert client.put("/upload?name=large.csv", data=large).json["dataset"]
    assert (
        client.post(
            "/_dash-update-component", data=large, content_type="application/json"
        ).status_code
        == 413
    )
    assert "empty" in client.put("/upload", data=b"").json["error"]
    monkeypatch.setattr(upload, "MAX_UPLOAD_BYTES", 100)
    assert "larger than" in client.put("/upload", data=large).json["error"]
