"""A search, as its steps."""

from ner_features.analysis.connection import Row
from ner_features.analysis.selection import Selection
from ner_features.retrieval.articles import WORDING, read_articles
from ner_features.retrieval.hits import best_hits, kept_positions
from ner_features.retrieval.index import Progress, open_index
from ner_features.retrieval.query import parse
from ner_features.retrieval.snippets import snippet_of
from ner_features.retrieval.terms import analyser_of

DESCRIPTION = ["article_id", "published", "source", "title", "url"]
COLUMNS = [*DESCRIPTION, "snippet"]


def search(
    selection: Selection, typed: str, most: int, progress: Progress, companion: Row | None = None, once: bool = False
) -> list[Row]:
    """Rows of COLUMNS, best first; each `snippet` is a `Snippet`. `companion` is a row from `find`."""
    analyser = analyser_of(selection.language)
    wanted = parse(typed, analyser)
    index = open_index(selection.dataset, progress)
    kept = kept_positions(selection, index, companion)
    places = [hit.place for hit in best_hits(selection, index, wanted.query(), most, kept, once)]
    rows = {
        place: {column: article[column] for column in DESCRIPTION}
        | {"snippet": snippet_of(article, wanted.required, analyser)}
        for place, article in read_articles(selection.dataset.folder, places, list({*DESCRIPTION, *WORDING}))
    }
    return [rows[place] for place in places]
