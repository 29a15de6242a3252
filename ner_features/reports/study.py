"""The report of `study`, drawn from the same numbers that are written beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from ner_features.errors import UserError
from ner_features.reports.page import Figure, chart_text, confusion_figure, write_page

StudyResult = dict[str, Any]
FORMAT, FORMAT_VERSION = "ner-features study", 1
NAMES = {
    "forest": "Forest",
    "forest_one_hot": "Forest, one-hot",
    "forest_all_features": "Forest, no feature dropped",
    "svm": "SVM",
    "svm_one_hot": "SVM, one-hot",
    "network": "Network",
    "network_one_hot": "Network, one-hot",
    "production": "Production model",
    "production_as_tagged": "Production model, as it tags",
}
CODINGS = {"": "integer codes", "_one_hot": "one-hot"}
BLUE, GREEN, GREY = "#2563eb", "#10a37f", "#94a3b8"


def write_study(path: Path, study: StudyResult) -> None:
    scored = {name: study[name] for name in NAMES if name in study}
    write_page(
        path,
        "study.html",
        study=study,
        scored=scored,
        names=NAMES,
        codings=CODINGS,
        charts=_charts(study),
        confusions=[confusion_figure(r["labels"], r["confusion"], r["confusion_normalised"]) for r in scored.values()],
    )
    numbers = {"format": FORMAT, "format_version": FORMAT_VERSION} | study
    try:
        path.with_suffix(".json").write_bytes(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY))
    except OSError as error:
        raise UserError(f"{error.filename}: cannot write the numbers: {error.strerror}.") from error


def _charts(study: StudyResult) -> dict[str, Figure]:
    forest, data, relief = study["forest"], study["data"], study["relief"]
    across, up = np.transpose(forest["proximity_map"])
    colours = {NAMES[name]: GREEN for name in NAMES if name.startswith("production")}
    charts = {
        "accuracy": _bars({NAMES[name]: value for name, value in study["accuracy"].items()}, ".1%", colours),
        "relief": _bars(relief["weights"], ".3f", dict.fromkeys(relief["dropped"], GREY)),
        "importance": _bars(forest["importance"], ".1%"),
        "out_of_bag": _curves({"error": forest["out_of_bag_errors"]}, "Trees", "Out-of-bag error", ".1%"),
        "trees": _search(study, "forest", "trees", "Trees"),
        "units": _search(study, "network", "units", "Hidden units"),
        "forest_outliers": _outliers(data, forest["outliers"], "Outlier measure"),
        "map": _by_class(data, across, up, {"visible": False}, {"visible": False}),
        "proximities": _heat_map(data["classes"], data["classes"], forest["class_proximities"], ".3f", "", ""),
    }
    for coding in CODINGS:
        network, search = study[f"network{coding}"], study[f"svm{coding}"]["search"]
        charts[f"errors{coding}"] = _curves(network["errors"], "Epoch", "Mean squared error", ".3f")
        charts[f"network_outliers{coding}"] = _outliers(data, network["outliers"], "Squared error")
        gammas, costs = ([f"{value:g}" for value in search[name]] for name in ("gamma", "C"))
        charts[f"grid{coding}"] = _heat_map(gammas, costs, search["accuracy"], ".1%", "gamma", "C")
    if production := study["production_forest"]:
        errors = {"error": production["out_of_bag_errors"]}
        charts["production_importance"] = _bars(production["importance"], ".2%")
        charts["production_out_of_bag"] = _curves(errors, "Trees", "Out-of-bag error", ".1%")
    return charts


def _axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **more}


def _bars(values: Mapping[str, float], form: str, colours: Mapping[str, str] | None = None) -> Figure:
    names = sorted(values, key=lambda name: -values[name])
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [chart_text(name) for name in names],
        "x": [values[name] for name in names],
        "marker": {"color": [(colours or {}).get(name, BLUE) for name in names]},
        "text": [f"{values[name]:{form}}" * (values[name] >= 0) for name in names],
        "hovertemplate": f"%{{y}}: %{{x:{form}}}<extra></extra>",
    }
    rows = {"type": "category", "autorange": "reversed", "dtick": 1, "ticklabelstandoff": 6}
    return {"data": [bars], "layout": {"xaxis": {"tickformat": form}, "yaxis": rows}}


def _curves(curves: Mapping[str, Sequence[float]], step: str, measure: str, form: str) -> Figure:
    return {
        "data": [{"name": name, "x0": 1, "y": values, "mode": "lines"} for name, values in curves.items()],
        "layout": {"xaxis": _axis(step), "yaxis": _axis(measure, tickformat=form), "hovermode": "x"},
    }


def _search(study: StudyResult, learner: str, setting: str, title: str) -> Figure:
    lines = []
    for coding, name in CODINGS.items():
        search, chosen = study[learner + coding]["search"], study[learner + coding]["chosen"][setting]
        marker = {"size": [14 if value == chosen else 5 for value in search[setting]], "opacity": 1}
        lines.append(
            {"name": name, "x": search[setting], "y": search["accuracy"], "mode": "lines+markers", "marker": marker}
        )
    return {"data": lines, "layout": {"xaxis": _axis(title), "yaxis": _axis("Validation accuracy", tickformat=".1%")}}


def _outliers(data: StudyResult, outliers: StudyResult, measure: str) -> Figure:
    places = np.argsort(np.argsort([data["classes"].index(label) for label in data["train_labels"]], kind="stable"))
    return _by_class(data, places + 1, np.array(outliers["measure"]), _axis("Training row"), _axis(measure))


def _by_class(data: StudyResult, x: np.ndarray, y: np.ndarray, xaxis: Figure, yaxis: Figure) -> Figure:
    """A dot for each training row."""
    labels, words = np.array(data["train_labels"]), np.array([chart_text(word) for word in data["train_words"]])
    dots = [
        {"name": chart_text(name), "x": x[labels == name], "y": y[labels == name], "text": words[labels == name]}
        | {"mode": "markers", "marker": {"size": 5, "opacity": 0.7}, "hoverinfo": "text+name"}
        for name in data["classes"]
    ]
    return {"data": dots, "layout": {"xaxis": xaxis, "yaxis": yaxis, "showlegend": len(dots) <= 8}}


def _heat_map(columns: list[str], rows: list[str], values: Any, form: str, across: str, down: str) -> Figure:
    cells = {
        "type": "heatmap",
        "x": [chart_text(name) for name in columns],
        "y": [chart_text(name) for name in rows],
        "z": values,
        "texttemplate": f"%{{z:{form}}}" if len(columns) <= 10 else "",
        "hovertemplate": f"%{{y}}, %{{x}}: %{{z:{form}}}<extra></extra>",
        "colorscale": [[0, "#f1f5fb"], [0.8, "#93b4f5"], [1, "#1d4ed8"]],
        "showscale": False,
    }
    axis = {"type": "category", "showgrid": False}
    layout = {"xaxis": _axis(across, **axis), "yaxis": _axis(down, **axis, autorange="reversed")}
    return {"data": [cells | {"xgap": 2, "ygap": 2}], "layout": layout}
