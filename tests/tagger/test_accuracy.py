"""The bundled model's F1 on the project's own labelled news must not drop."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ner_features.tagger import Tagger
from ner_features.text.spans import Role
from ner_features.training.annotations import AnnotatedText, Span
from ner_features.training.evaluation import find_mentions, score_mentions

# As last measured, of all the mentions and of those at least 0.8 sure. Raise them as the model improves.
F1 = np.array([0.9226, 0.8699])
SLACK = 0.003  # about two names
MARKED = re.compile(r"\[([^|\]]+)\|([A-Z_]+)\]")


def annotated(line):
    text, spans = "", []
    *pieces, rest = MARKED.split(line.replace("¶", "\n"))
    for before, name, kind in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        text += before
        spans.append(Span(len(text), len(text) + len(name), kind))
        text += name
    return AnnotatedText(text + rest, spans)


LINES = Path(__file__).with_name("labelled_news.txt").read_text("utf-8").splitlines()
NEWS = [annotated(line) for line in LINES if not line.startswith("#")]


def f1_on_names(tagger):
    names = [name for name, role in tagger.model.types.items() if role in (Role.NAME, Role.PERSON)]
    scores = score_mentions(NEWS, find_mentions(tagger, NEWS), types=names)
    return np.array([each["f1"] for each in scores["thresholds"] if each["threshold"] in (0, 0.8)])


def test_f1_has_not_dropped(tagger):
    assert (f1_on_names(tagger) > F1 - SLACK).all()


def test_the_recorded_f1_keeps_up_with_the_model(tagger):
    assert (f1_on_names(tagger) < F1 + SLACK).all()


def without_the_linear_crf(model):
    linear = model.sequence.linear
    return replace(
        model, sequence=model.sequence._replace(linear=linear._replace(weights=np.zeros_like(linear.weights)))
    )


def with_a_narrow_gate(model):
    return replace(model, gate=model.gate._replace(margin=model.gate.margin + 6))


@pytest.mark.parametrize("damaged", [without_the_linear_crf, with_a_narrow_gate])
def test_the_sample_is_hard_enough_to_show_damage(tagger, damaged):
    assert (f1_on_names(Tagger(damaged(tagger.model))) <= F1 - SLACK).any()
