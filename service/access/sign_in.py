"""Trading the token for a cookie."""

import hashlib
import hmac
from datetime import timedelta
from urllib.parse import quote, urlencode

from flask import Response, make_response, redirect, request

from .token import Access

_LASTS = timedelta(days=30)
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Sign in · Rule Atlas</title>
<link rel="icon" href="data:,">
<style>
body {{ max-width: 30rem; margin: 14vh auto; padding: 0 1.25rem; font: 1rem/1.5 system-ui; }}
h1 {{ font-size: 1.6rem; }}
form {{ display: flex; gap: 0.5rem; margin: 1.5rem 0; }}
input, button {{ padding: 0.5rem 1rem; border: 1px solid #888; border-radius: 8px; font: inherit; }}
input {{ flex: 1; min-width: 0; }}
button {{ border: 0; background: #3b5bdb; color: #fff; font-weight: 600; cursor: pointer; }}
[role=alert] {{ color: light-dark(#c92a2a, #ff8787); }}
</style>
<h1>Sign in to Rule Atlas</h1>
<p>Open the link that the server printed when it started, or paste its token here.</p>
<p role="alert">{fault}</p>
<form method="post">
<input name="token" type="password" aria-label="Token" placeholder="Token" required autofocus>
<button>Sign in</button>
</form>
<p>The token is the end of that link, after <code>token=</code>. Unless it was set with
<code>RULEATLAS_TOKEN</code>, it is also in the file <code>token</code> in the data folder, by
default <code>~/.ruleatlas</code>. In Docker, <code>docker compose logs</code> shows the link.</p>
<p>If somebody else runs this server, ask them for the link.</p>
</html>
"""


def cookie_for(token: str) -> tuple[str, str]:
    """A name and a value. Browsers share cookies between ports, so each token has its own name."""
    proof = hashlib.sha256(token.encode()).hexdigest()
    return f"ruleatlas-{proof[:8]}", proof[8:]


def sign_in(access: Access) -> Response | None:
    """The answer to a request that brings the token or lacks the cookie, and else None."""
    name, value = cookie_for(access.token)
    is_form = request.mimetype == "application/x-www-form-urlencoded" and request.method == "POST"
    given = (request.form if is_form else request.args).get("token", "")
    if _are_equal(given.strip(), access.token):
        response = make_response(redirect(_address_without_token(), 303 if is_form else 302))
        # With no path, the cookie is for the folder that the browser sees, whatever the prefix.
        is_tls = request.is_secure or access.url.startswith("https:")
        response.set_cookie(
            name, value, _LASTS, path=None, secure=is_tls, httponly=True, samesite="Lax"
        )
        return response
    if _are_equal(request.cookies.get(name, ""), value):
        return None
    return Response(_PAGE.format(fault="That is not this server's token." if given else ""), 401)


def _are_equal(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _address_without_token() -> str:
    query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    return f"./{quote(request.path.rpartition('/')[2])}?{query}".removesuffix("?")
