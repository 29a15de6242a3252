"""The report's heat maps."""

import numpy as np

from ner_features.reports.page import Figure, chart_text

LONGEST_LABEL = 24


def heat_map(rows: list[str], columns: list[str], shares: np.ndarray, articles: np.ndarray, cell: str) -> Figure:
    """The axes are numbered, as two entities may have one name."""
    cells = {
        "type": "heatmap",
        "z": np.where(articles > 0, shares.round(4), np.nan),
        "text": np.where(articles > 0, articles.astype(str), "").tolist(),
        "texttemplate": cell,
        "customdata": [[chart_text(f"{row} · {column}") for column in columns] for row in rows],
        "hovertemplate": "%{customdata}<br>%{text} articles (%{z:.1%})<extra></extra>",
        "textfont": {"color": "#172033"},
        "hoverongaps": False,
        "colorscale": [[0, "#eef3fe"], [1, "#6d9bf5"]],
        "zmin": 0,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    layout = {"xaxis": _axis(columns) | {"side": "top"}, "yaxis": _axis(rows) | {"autorange": "reversed"}}
    return {"data": [cells], "layout": layout}


def _axis(labels: list[str]) -> Figure:
    short = [label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…" for label in labels]
    ticks = {"tickvals": list(range(len(labels))), "ticktext": [*map(chart_text, short)], "ticks": ""}
    return ticks | {"showgrid": False, "zeroline": False, "fixedrange": True}
