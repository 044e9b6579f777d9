"""Keep what is derived from an immutable object for as long as that object lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Cache `function(owner, *arguments)` on the owner."""

    @wraps(function)
    def recall(owner: Any, *arguments: Any) -> Any:
        memo = vars(owner).setdefault("_memo", {})
        key = (function.__qualname__, *arguments)
        if key not in memo:
            memo[key] = function(owner, *arguments)
        return memo[key]

    return cast(Function, recall)
