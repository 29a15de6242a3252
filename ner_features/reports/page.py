"""One self-contained HTML page from a template that extends `base.html`."""

from collections.abc import Mapping
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ner_features.errors import UserError

Figure = dict[str, Any]  # as Plotly takes it


def render(template: str, **context: Any) -> str:
    """Fill `templates/<template>`. Every value is escaped."""
    return _environment().get_template(template).render(**context)


def check_destination(path: Path, numbers_format: str | None = None) -> None:
    """Before the work. The page and the numbers beside it must not replace a file of the user's."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise UserError(f"{path}: give the report a file name that ends in .html.")
    numbers = path.with_suffix(".json")
    if not numbers_format or not numbers.exists():
        return
    if not (numbers.is_file() and numbers_format.encode() in numbers.read_bytes()[:100]):
        raise UserError(f"{numbers}: already exists and is not a {numbers_format}. Give -o another name.")


def write_page(path: str | Path, template: str, **context: Any) -> None:
    """Render a template into a file, making its folder if need be."""
    page = render(template, **context)
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(page, encoding="utf-8")
    except OSError as error:
        raise UserError(f"{path}: cannot write the report: {error.strerror}.") from error


def embed_json(value: Any) -> Markup:
    """JSON that cannot end the <script> element that holds it. NumPy values and dates are taken; NaN is null."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    text = orjson.dumps(value, default=lambda array: array.tolist(), option=options).decode()
    return Markup(text.replace("<", "\\u003c"))


def chart_text(text: object) -> str:
    """Users' text as a chart label. plotly.js reads tags such as <a> in labels, and %{…} in templates."""
    return escape(str(text), quote=False).replace("%{", "&#37;{")


def confusion_figure(labels: list[Any], matrix: Any, shares: Any) -> Mapping[str, Any]:
    """A confusion matrix coloured by its rows' `shares`, with the counts in its cells."""
    names = [chart_text(label) for label in labels]
    heat_map = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": shares,
        "text": matrix,
        "texttemplate": "%{text}" if len(labels) <= 20 else "",
        "hovertemplate": "%{y} taken for %{x}: %{text} (%{z:.1%})<extra></extra>",
        "colorscale": [[0, "#f1f5fb"], [1, "#1d4ed8"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    axis = {"type": "category", "showgrid": False}
    return {
        "data": [heat_map],
        "layout": {
            "xaxis": {**axis, "title": {"text": "Predicted"}},
            "yaxis": {**axis, "title": {"text": "True"}, "autorange": "reversed"},
        },
    }


def _plotly_js() -> Markup:
    return Markup((files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("ner_features.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["plotly_js"] = _plotly_js
    environment.filters["json"] = embed_json
    environment.filters["percent"] = lambda share, digits=1: "–" if share is None else f"{100 * share:.{digits}f}%"
    environment.filters["number"] = lambda value, digits=0: "–" if value is None else f"{value:,.{digits}f}"
    return environment
