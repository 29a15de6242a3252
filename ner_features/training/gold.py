"""Reading an annotated file, whichever its format."""

import re
from pathlib import Path

from ner_features.corpus.decoding import UNDECODABLE, open_text
from ner_features.errors import UserError
from ner_features.training.annotations import AnnotatedText
from ner_features.training.column_files import is_conllu, read_conllu, read_iob
from ner_features.training.span_files import read_spans

_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_gold(path: str | Path) -> list[AnnotatedText]:
    """IOB2, CoNLL, CoNLL-U or span JSON, told apart by their content."""
    try:
        with open_text(path) as file:
            content = file.read()
    except UnicodeError as error:
        raise UserError(f"{path}: {UNDECODABLE}") from error
    lines = content.split("\n")
    reader = read_spans if _JSON.match(content) else read_conllu if is_conllu(lines) else read_iob
    if not (documents := reader(lines, str(path))):
        raise UserError(f"{path}: there is no annotated text in it.")
    return documents
