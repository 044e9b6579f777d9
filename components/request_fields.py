"""What the page's own scripts send (`ask` in navigation.js)."""

import json
from typing import TypeVar

from flask import abort, request

Value = TypeVar("Value")


def request_field(name: str, kind: type[Value]) -> Value:
    """One field of the request's JSON. A request with no usable value there is refused."""
    question = request.get_json()
    value = question.get(name) if isinstance(question, dict) else None
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:  # JSON can spell half of a character, which cannot be stored
        abort(400)
    return value if isinstance(value, kind) else abort(400)
