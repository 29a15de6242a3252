"""The report of `topics compare`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import yaml

from ner_features.metrics.ranking import Roc
from ner_features.reports.page import Figure, chart_text, confusion_figure, write_page
from ner_features.topics.examples import Examples
from ner_features.topics.experiment import VariantResult

FORMAT = "ner-features topic comparison"
MOST_CURVES = 10
# Where curves are averaged: densest near 0, where good classifiers differ.
RATES = np.linspace(0, 1, 201) ** 2


def write_comparison(path: Path, title: str, data: Examples, test: Examples, results: list[VariantResult]) -> None:
    ranked = sorted(results, key=lambda result: -result.evaluation.confusion.accuracy)
    about = {"title": title, "train_texts": len(data.texts), "test_texts": len(test.texts)}
    write_page(
        path,
        "comparison.html",
        **about,
        data_name=Path(data.origin).name,
        classes=sorted({*data.labels}),
        ranked=ranked,
        table=summary_table(ranked),
        accuracy=_accuracy_figure(ranked),
        time=_time_figure(ranked),
        roc=_roc_figure({result.name: _overall(result) for result in ranked[:MOST_CURVES] if result.evaluation.curves}),
        top_r=_top_r_figure(ranked[:MOST_CURVES]),
        figures=[_own_figures(result) for result in ranked],
        recipes=[_as_yaml(result) for result in ranked],
    )
    numbers = {"format": FORMAT, **about, "results": [result.to_dict() for result in results]}
    path.with_suffix(".json").write_bytes(orjson.dumps(numbers, option=orjson.OPT_NON_STR_KEYS))


def summary_table(results: list[VariantResult]) -> tuple[list[str], list[list[str]]]:
    header = ["Variant", "Accuracy", "Macro F1", "AUC", "Terms", "Train (s)", "Classify (s)"]
    return header, [
        [
            result.name,
            f"{result.evaluation.confusion.accuracy:.1%}",
            f"{result.evaluation.confusion.macro('f1'):.3f}",
            "–" if result.evaluation.auc is None else f"{result.evaluation.auc:.3f}",
            f"{result.terms:,}",
            f"{result.train_seconds:.2f}",
            f"{result.test_seconds:.2f}",
        ]
        for result in results
    ]


def _as_yaml(result: VariantResult) -> str:
    return yaml.safe_dump(result.recipe.model_dump(mode="json"), sort_keys=False, default_flow_style=None)


def _bars(ranked: list[VariantResult], values: list[float], **style: Any) -> Figure:
    return {"type": "bar", "orientation": "h", "y": [chart_text(r.name) for r in ranked], "x": values, **style}


def _bar_layout(**x_axis: Any) -> Figure:
    y_axis = {"type": "category", "autorange": "reversed", "ticklabelstandoff": 6, "dtick": 1}
    return {"xaxis": x_axis, "yaxis": y_axis, "barmode": "stack", "bargap": 0.25, "legend": {"traceorder": "normal"}}


def _accuracy_figure(ranked: list[VariantResult]) -> Figure:
    accuracies = [result.evaluation.confusion.accuracy for result in ranked]
    bars = _bars(ranked, accuracies, texttemplate="%{x:.1%}", hovertemplate="%{y}: %{x:.1%}<extra></extra>")
    return {"data": [bars], "layout": _bar_layout(range=[0, 1], tickformat=".0%")}


def _time_figure(ranked: list[VariantResult]) -> Figure:
    parts = {"Train": [r.train_seconds for r in ranked], "Classify": [r.test_seconds for r in ranked]}
    bars = [_bars(ranked, seconds, name=name, hovertemplate="%{y}: %{x:.2f} s") for name, seconds in parts.items()]
    return {"data": bars, "layout": _bar_layout(ticksuffix=" s")}


def _overall(result: VariantResult) -> Roc:
    """The first class's curve if there are two, else the mean of all the classes' curves."""
    curves = list(result.evaluation.curves.values())
    if len(result.evaluation.confusion.labels) == 2:
        return curves[0]
    rates = np.mean([np.interp(RATES, c.false_positive_rate, c.true_positive_rate) for c in curves], axis=0)
    return Roc(np.append(0, RATES), np.append(0, rates))


def _roc_figure(curves: Mapping[str, Roc]) -> Figure:
    lines: list[Figure] = []
    for name, curve in curves.items():
        corners = np.unique(np.linspace(0, len(curve.true_positive_rate) - 1, 400).round().astype(int))
        points = {"x": curve.false_positive_rate[corners].round(4), "y": curve.true_positive_rate[corners].round(4)}
        lines.append({"mode": "lines", "name": chart_text(name), **points})
    chance = {"color": "#94a3b8", "dash": "dot", "width": 1}
    lines.append({"mode": "lines", "x": [0, 1], "y": [0, 1], "line": chance, "showlegend": False, "hoverinfo": "skip"})
    layout = {
        "xaxis": {"title": {"text": "False-positive rate"}, "range": [-0.01, 1]},
        "yaxis": {"title": {"text": "True-positive rate"}, "range": [0, 1.01]},
    }
    return {"data": lines, "layout": layout}


def _top_r_figure(ranked: list[VariantResult]) -> Figure:
    lines = [
        {"mode": "lines+markers", "name": chart_text(result.name), "x": [*errors], "y": [*errors.values()]}
        for result in ranked
        if (errors := result.evaluation.top_r_errors)
    ]
    layout = {"xaxis": {"title": {"text": "R"}, "dtick": 1}, "yaxis": {"tickformat": ".1~%", "rangemode": "tozero"}}
    return {"data": lines, "layout": layout}


def _own_figures(result: VariantResult) -> Figure:
    confusion, curves = result.evaluation.confusion, result.evaluation.curves
    counts = confusion.per_class()
    largest = sorted(curves, key=lambda label: -counts[label].support)[:MOST_CURVES]
    return {
        "confusion": confusion_figure(confusion.labels, confusion.matrix, confusion.normalised.round(3)),
        "roc": _roc_figure({label: curves[label] for label in largest}),
    }
