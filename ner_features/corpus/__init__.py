"""Reads articles from whatever a newsroom, a crawler or a library hands over."""

from ner_features.corpus.batches import Batch
from ner_features.corpus.inputs import InputFile, Piece, list_inputs, plan
from ner_features.corpus.layouts import ColumnLayout
from ner_features.corpus.reading import read
from ner_features.corpus.settings import InputSettings

__all__ = ["Batch", "ColumnLayout", "InputFile", "InputSettings", "Piece", "list_inputs", "plan", "read"]
