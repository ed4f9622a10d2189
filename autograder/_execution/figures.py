"""Drawing a notebook's figures once, where IPython has them drawn twice to crop them."""

from typing import Any

from IPython.core import pylabtools

_print_figure = pylabtools.print_figure


def draw_once() -> None:
    """It must be called before matplotlib shows its first figure."""
    pylabtools.print_figure = _print_cropped  # type: ignore[assignment]


def _print_cropped(figure: Any, fmt: str = "png", bbox_inches: Any = "tight", **more: Any) -> Any:
    """Plain axes can be measured undrawn. A layout engine or a projection moves them to draw."""
    from matplotlib import rcParams

    is_plain = figure.axes and all(axes.name == "rectilinear" for axes in figure.axes)
    is_usual = (fmt, bbox_inches) == ("png", "tight") and more.keys() <= {"base64"}
    if is_usual and is_plain and not figure.get_layout_engine():
        bbox_inches = figure.get_tightbbox().padded(rcParams["savefig.pad_inches"])
    return _print_figure(figure, fmt, bbox_inches, **more)
