"""What the page's own scripts send (`ask` in navigation.js)."""

from typing import TypeVar

from flask import abort, request

Value = TypeVar("Value")


def request_field(name: str, kind: type[Value]) -> Value:
    question = request.get_json()
    value = question.get(name) if isinstance(question, dict) else None
    return value if isinstance(value, kind) else abort(400)
