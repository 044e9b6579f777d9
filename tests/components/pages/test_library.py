"""A team's server: behind a proxy with TLS, under a path prefix, with a token."""

import http.client
import ssl
import subprocess
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browsing import cell, expect_title, field, open_page, upload
from tests.calling import BASKETS
from tests.processes import COMMAND, printed_link, running

MARKUP = "<img src=x onerror=alert(1)>"


class Proxy(BaseHTTPRequestHandler):
    """It strips the prefix and rewrites Host, so it tells the server as little as a proxy can."""

    def handle(self):
        with suppress(ssl.SSLError):  # Chromium drops its first try at an unknown certificate
            super().handle()

    def forward(self):
        if not self.path.startswith("/atlas/"):
            return self.send_error(404)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.upstream)) as connection:
            connection.request(self.command, self.path.removeprefix("/atlas"), body, headers)
            answer = connection.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name not in ("Connection", "Transfer-Encoding"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read())

    do_GET = do_POST = do_PUT = forward


@pytest.fixture
def token_link(tmp_path):
    key = tmp_path / "tls.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    subprocess.run([*request.split(), "-keyout", key, "-out", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.socket = tls.wrap_socket(proxy.socket, True, do_handshake_on_connect=False)
        url = f"https://localhost:{proxy.server_port}/atlas"
        command = [COMMAND, "serve", "--port", "0", "--workers", "2", "--url", url]
        with running(command, tmp_path) as (_, address):
            proxy.upstream = int(address.rpartition(":")[2])
            threading.Thread(target=proxy.serve_forever).start()
            yield printed_link(tmp_path)
            proxy.shutdown()


@pytest.fixture
def visitor(browser, token_link):
    """Gives a page in a new browser profile, and a list of what goes wrong there."""
    base, contexts = token_link.partition("?")[0], []

    def new():
        contexts.append(browser.new_context(base_url=base, ignore_https_errors=True))
        page, problems = contexts[-1].new_page(), []
        page.set_default_timeout(120_000)
        page.on(
            "console", lambda message: message.type == "error" and problems.append(message.text)
        )
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on("request", lambda sent: sent.url.startswith(base) or problems.append(sent.url))
        return page, problems

    yield new
    for context in contexts:
        context.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_save_share_revoke_and_delete(token_link, visitor, tmp_path):
    (analyst, problems), (reader, readers_problems) = visitor(), visitor()
    file = tmp_path / f"=1+1 {MARKUP}.csv"
    file.write_bytes(BASKETS.replace(b"lemon", MARKUP.encode()))
    analyst.goto(token_link)
    upload(analyst, file)
    open_page(analyst, "Rules")
    expect(cell(analyst, "antecedent")).to_be_visible()

    analyst.get_by_role("link", name="Save or share").click()
    analyst.get_by_label("Name").fill(f"../{MARKUP}")
    analyst.get_by_label("Name").press("Enter")
    analyst.get_by_label("Who is it for").fill(MARKUP)
    press(analyst, "Make a link")
    link = analyst.get_by_label(f"For {MARKUP}").input_value()

    reader.goto(link)
    expect(reader.get_by_role("link", name=f"../{MARKUP}")).to_be_visible()
    expect(reader.locator(".rule-table")).to_contain_text(MARKUP)
    expect(field(reader, "min_confidence")).to_be_disabled()
    expect(reader.get_by_role("navigation")).not_to_contain_text("Library")
    open_page(reader, "Themes")
    expect(reader.locator("#page")).to_contain_text(MARKUP)
    assert readers_problems == []
    assert reader.request.get("library").status == 401

    press(analyst, "Revoke")
    expect(analyst.get_by_label(f"For {MARKUP}")).to_have_count(0)
    reader.evaluate("dash_clientside.atlas.refresh()")
    expect(reader.locator("body")).to_contain_text("This link was withdrawn")

    analyst.get_by_label("Name").fill("March")
    press(analyst, "Rename")
    analyst.get_by_role("link", name="March").click()
    expect(
        analyst.get_by_text("“March”, with its rules and clusters as they were saved")
    ).to_be_visible()
    open_page(analyst, "Library")
    expect_title(analyst, "Library")
    analyst.get_by_role("link", name="Edit", exact=True).first.click()
    analyst.get_by_text("Delete…").click()
    press(analyst, "Delete for good")
    expect(analyst.locator("#page")).to_contain_text("None yet")
    expect(analyst.locator("body")).not_to_contain_text(file.name)
    assert problems == []
