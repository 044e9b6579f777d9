"""A real nginx on loopback before a real server, with TLS and a path prefix."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from tests.browsing import upload
from tests.calling import BASKETS
from tests.processes import COMMAND, ROOT, TOKEN, printed_link, running, wait_for

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    proxy_http_version 1.1;  # as a current nginx does by default
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate tls.pem;
        ssl_certificate_key tls.pem;
        {documented}
        location /bare/ {{ proxy_pass {upstream}/; }}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def nginx(folder, port, upstream):
    """It has the manual's own lines, and beside them a location with a bare proxy_pass."""
    program = os.environ.get("NGINX") or shutil.which("nginx")
    assert program, "No nginx was found. scripts/test finds or installs one."
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = ["-keyout", "tls.pem", "-out", "tls.pem"]
    subprocess.run([*request.split(), *files], cwd=folder, check=True, capture_output=True)
    manual = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/server.md").read_text(), re.DOTALL)
    documented = manual[1].replace("http://127.0.0.1:8050", upstream)
    text = CONFIGURATION.format(port=port, upstream=upstream, documented=documented)
    (folder / "nginx.conf").write_text(text)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(lambda: (folder / "nginx.pid").exists() or process.poll())
            assert process.poll() is None
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nginx")


@pytest.fixture(scope="module")
def site(folder):
    port = free_port()
    command = [COMMAND, "serve", "--port", "0", "--url", f"https://localhost:{port}/atlas"]
    with running(command, folder) as (_, upstream), nginx(folder, port, upstream):
        yield f"https://localhost:{port}"


@pytest.mark.parametrize("prefix", ["atlas", "bare"])
def test_whoever_reaches_the_proxy_is_not_let_in(site, folder, prefix):
    tls = ssl.create_default_context(cafile=folder / "tls.pem")
    fetch = build_opener(ProxyHandler({}), HTTPSHandler(context=tls)).open
    assert fetch(f"{site}/{prefix}/healthz").status == 200
    body, kind = json.dumps({"address": "library"}).encode(), {"Content-Type": "application/json"}
    for request in (f"{site}/{prefix}/library", Request(f"{site}/{prefix}/drawing", body, kind)):
        with pytest.raises(HTTPError, match="401"):
            fetch(request)


def test_signing_in_uploading_and_a_long_address(site, folder, browser):
    assert printed_link(folder) == f"{site}/atlas/?token={TOKEN}"
    (file := folder / "breakfast.csv").write_bytes(BASKETS * 4_000)  # over nginx's usual 1 MB
    with browser.new_context(base_url=f"{site}/atlas/", ignore_https_errors=True) as context:
        page, outside = context.new_page(), []
        page.set_default_timeout(120_000)
        page.on("request", lambda sent: "/atlas/" in sent.url or outside.append(sent.url))
        page.goto("library")
        page.get_by_label("Token").fill(TOKEN)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Library")
        (cookie,) = context.cookies()
        assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/atlas", True, True)

        upload(page, file)
        long_address = page.url.replace("/clusters?", "/rules?") + "&bar_left=jam" * 1_000
        page.goto(long_address)
        expect(page.locator(".ag-row").first).to_be_visible()
        assert outside == []
