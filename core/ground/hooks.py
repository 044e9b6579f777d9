"""Functions of higher layers that lower ones call, so that no import points upwards.

`rules.match` has to read data, and `.plot()` to draw. Importing `ruleatlas.core`, which precedes
any use of these, fills them in.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Hook:
    """Stands for the function that `implement` decorates."""

    _function: Callable[..., Any]

    def implement(self, function: Function) -> Function:
        self._function = function
        return function

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)


match, as_text, as_html, plot = Hook(), Hook(), Hook(), Hook()

# The type that a step takes → what makes one of any other argument.
CONVERTERS: dict[type, Callable[[Any], Any]] = {}


class Shown:
    """A result that `print` and notebooks show as a few lines, from core/summaries/outlines.py."""

    def __str__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


class Plotted(Shown):
    """A result with a figure, from core/figures/plots.py."""

    def plot(self) -> Any:
        """The dashboard's figure of this result, as a plotly figure."""
        return plot(self)
