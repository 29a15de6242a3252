"""Files with a token a line: IOB2, CoNLL and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ner_features.errors import UserError
from ner_features.training.annotations import AnnotatedText, Grammar, Span, Token

_TAG = re.compile(r"O|[BIELSU]-\S.*")
_ENTITY_NOTE = re.compile(r"(?:^|\|)(?:NER|NE|name|Entity)=(O|[BIELSU]-[^|]+)", re.IGNORECASE)
_WORD_ID = re.compile(r"\d+(?:([-.])(\d+))?")
NEW_ARTICLE = "-DOCSTART-"


class Line(NamedTuple):
    """One token of a file."""

    word: str
    tag: str
    grammar: Grammar | None = None


def is_conllu(lines: Sequence[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "").split("\t")
    return len(first) == 10 and bool(_WORD_ID.fullmatch(first[0])) and not _TAG.fullmatch(first[-1].strip())


def read_iob(lines: Sequence[str], path: str) -> list[AnnotatedText]:
    """The token is the first column, or the second after a running number; the tag is the last that holds tags."""
    rows = {number: _columns(line) for number, line in enumerate(lines, 1) if line.strip()}
    rows = {number: row for number, row in rows.items() if not row[0].startswith("#") or _TAG.fullmatch(row[-1])}
    words = [row for row in rows.values() if row[0] != NEW_ARTICLE]
    tagged = Counter(back for row in words[:1000] for back in range(1, len(row)) if _TAG.fullmatch(row[-back]))
    back = min((back for back, count in tagged.items() if 2 * count > min(len(words), 1000)), default=1)
    numbered = all(len(row) > back + 1 and row[0].isdigit() for row in words[:1000])

    def entries() -> Iterator[Line | str]:
        for number, line in enumerate(lines, 1):
            row = rows.get(number)
            if row is None or row[0] == NEW_ARTICLE:
                if row or not line.strip():
                    yield NEW_ARTICLE if row else ""
            elif len(row) <= back + numbered or not _TAG.fullmatch(row[-back]) or not row[numbered]:
                raise UserError(
                    f"{path}, line {number}: expected a token and a tag such as O, B-PERSON or I-PERSON,"
                    f" found {line.strip()[:80]!r}."
                )
            else:
                yield Line(row[numbered], row[-back])

    return _documents(entries())


def read_conllu(lines: Sequence[str], path: str) -> list[AnnotatedText]:
    """Tokens as they are written: στο, not σ and το. It gets the first word's POS and lemma, and all the features."""

    def entries() -> Iterator[Line | str]:
        form, last, words = "", 0, []
        for number, line in enumerate(lines, 1):
            if not line.strip() or line.startswith("#"):
                if not line.strip() or line.startswith("# newdoc"):
                    yield NEW_ARTICLE if line.strip() else ""
                continue
            row = line.rstrip().split("\t")
            if len(row) != 10 or not (identifier := _WORD_ID.fullmatch(row[0])) or not row[1].strip():
                raise UserError(
                    f"{path}, line {number}: expected CoNLL-U's 10 tab-separated columns, found {line[:80]!r}."
                )
            if identifier[1] == "-":
                form, last = row[1], int(identifier[2])
            elif not identifier[1]:
                words.append(row)
                if int(row[0]) >= last:
                    entity = _ENTITY_NOTE.search(words[0][9])
                    grammar = Grammar(words[0][3], "|".join(word[5] for word in words), words[0][2])
                    yield Line(form or row[1], entity[1] if entity else "O", grammar)
                    form, last, words = "", 0, []

    return _documents(entries())


def _columns(line: str) -> list[str]:
    return [cell.strip() for cell in line.rstrip().split("\t")] if "\t" in line.strip() else line.split()


def _documents(entries: Iterator[Line | str]) -> list[AnnotatedText]:
    """Strings mark the end of a sentence or an article. With no article marked, each sentence stands alone."""
    articles: list[list[list[Line]]] = [[[]]]
    for entry in entries:
        if isinstance(entry, Line):
            articles[-1][-1].append(entry)
        elif entry == NEW_ARTICLE:
            articles.append([[]])
        else:
            articles[-1].append([])
    if len(articles) == 1:
        articles = [[sentence] for sentence in articles[0]]
    return [_document([sentence for sentence in article if sentence]) for article in articles if any(article)]


def _document(sentences: list[list[Line]]) -> AnnotatedText:
    """An I that continues nothing begins an entity, as in IOB1 and in seqeval's default mode."""
    spans: list[Span] = []
    tokens, offset = [], 0
    for number, sentence in enumerate(sentences):
        open_type = None
        for word, tag, _ in sentence:
            place, _, kind = tag.partition("-")
            end = offset + len(word)
            if place in "IEL" and kind == open_type:
                spans[-1] = spans[-1]._replace(end=end)
            elif kind:
                spans.append(Span(offset, end, kind))
            open_type = kind if place in "BI" else None
            tokens.append(Token(offset, end, number))
            offset = end + 1
    lines = [line for sentence in sentences for line in sentence]
    return AnnotatedText(
        " ".join(line.word for line in lines), spans, tokens, [line.grammar for line in lines if line.grammar]
    )
