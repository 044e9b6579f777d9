"""Flask's test client opens no socket: the names here are only header values."""

import pytest

from ruleatlas.components import create_app
from ruleatlas.service import upload
from ruleatlas.service.access import Access


@pytest.fixture
def client(store):
    return create_app(store).server.test_client()


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1", "[::1]:8050"])
def test_this_computer_gets_in(client, host):
    response = client.get("/", headers={"Host": host})
    assert response.status_code == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_other_sites_and_computers_do_not(client, store):
    assert client.get("/", headers={"Host": "shop.example"}).status_code == 403
    assert client.get("/", environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403
    assert (
        client.put("/upload", data="a,b", headers={"Origin": "http://shop.example"}).status_code
        == 403
    )
    assert store.datasets.uploaded() == []
    assert client.get("/healthz", headers={"Host": "shop.example"}).status_code == 200


def test_a_token_is_traded_for_a_cookie(store):
    client = create_app(store, Access("secret")).server.test_client()
    for path in ("/", "/_dash-layout", "/?token=é"):
        assert client.get(path).status_code == 401
    assert client.put("/upload", data="a,b").status_code == 401
    assert client.get("/?token=secret").status_code == 302
    assert client.get("/_dash-layout").status_code == 200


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
