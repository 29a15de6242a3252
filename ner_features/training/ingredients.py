"""Reading all that a recipe names, and the account of it that goes into the model's card."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ner_features.errors import UserError
from ner_features.training.annotations import AnnotatedText, renamed
from ner_features.training.gold import read_gold
from ner_features.training.name_lists import WORD_LIST_CREDIT, read_name_list, word_lists
from ner_features.training.recipe import Credited, RecipeFile, TaggerRecipe, Texts
from ner_features.training.sources import checksum, locate
from ner_features.training.standoff import is_standoff, read_standoff
from ner_features.training.texts import RawArticle, read_texts
from ner_features.training.vectors import Vectors, read_vectors

ADDRESSES_SHOWN = 3  # in a warning


@dataclass(frozen=True)
class Ingredients:
    """The content of a recipe's files."""

    entities: Sequence[AnnotatedText]
    treebank: Sequence[AnnotatedText]
    vectors: Vectors | None
    lists: dict[str, list[str]]  # of words, by name
    names: dict[str, list[str]]  # by class
    unlabelled: Sequence[RawArticle]
    held_out: dict[str, list[AnnotatedText]]  # only to be scored, and to be kept out of the unlabelled text


class RecipeReader:
    """Finds a recipe's files in `folders`. `warn` is told of labels whose text was not found."""

    def __init__(self, recipe: TaggerRecipe, folders: Sequence[Path], warn: Callable[[str], None]) -> None:
        self.recipe, self._folders, self._warn = recipe, folders, warn
        self._texts: dict[str, list[RawArticle]] = {}
        self._missing: dict[str, list[str]] = {}

    def ingredients(self) -> Ingredients:
        recipe, treebank, names = self.recipe, [], defaultdict(list)
        held_out = {name: self.annotated(file) for name, file in (("dev", recipe.dev), ("test", recipe.test)) if file}
        for source in recipe.treebank:
            treebank += (documents := self.annotated(source))
            if not documents[0].grammar:
                raise UserError(f"{source.path}: a treebank must be in CoNLL-U.")
        for source in recipe.name_lists:
            for name, kind in read_name_list(locate(source, self._folders)):
                names[kind].append(name)
        return Ingredients(
            entities=[document for source in recipe.entities for document in self.annotated(source)],
            treebank=treebank,
            vectors=read_vectors(locate(recipe.vectors, self._folders)) if recipe.vectors else None,
            lists=word_lists(recipe.word_lists, recipe.language),
            names=dict(names),
            unlabelled=[article for source in recipe.unlabelled for article in self._articles(source)],
            held_out=held_out,
        )

    def annotated(self, source: RecipeFile) -> list[AnnotatedText]:
        path = locate(source, self._folders)
        documents = self._matched(source, path) if is_standoff(path) else read_gold(path)
        documents = [renamed(document, source.rename) for document in documents]
        if source.types is None:
            return documents
        if others := {span.type for document in documents for span in document.spans} - set(source.types):
            raise UserError(f"{source.path}: labels {', '.join(sorted(others))} too. Add that to its `types`.")
        return [replace(document, types=frozenset(source.types)) for document in documents]

    def credits(self) -> list[dict[str, Any]]:
        """A row for each source of data. Call it after `ingredients`."""
        recipe = self.recipe
        uses: dict[str, Sequence[Credited]] = {
            "entities": recipe.entities,
            "treebank": recipe.treebank,
            "vectors": [recipe.vectors] if recipe.vectors else [],
            "name lists": recipe.name_lists,
            "labelled text": recipe.texts,
            "unlabelled text": recipe.unlabelled,
        }
        rows = [{"use": use} | self.account(source) for use, sources in uses.items() for source in sources]
        lists = {"use": "word lists", "path": recipe.word_lists, "credit": WORD_LIST_CREDIT, "licence": "as credited"}
        return [*rows, lists] if recipe.word_lists else rows

    def account(self, source: Credited) -> dict[str, Any]:
        """Of a file that is not public only the name is given, as its folder may be private."""
        is_public = getattr(source, "url", None) or getattr(source, "downloads", None)
        row = source.model_dump(include={"credit", "licence", "model_labelled", "types"})
        row["path"] = source.path if is_public else Path(source.path).name
        if isinstance(source, RecipeFile):
            row |= {"sha256": checksum(locate(source, self._folders)), "unmatched": self._missing.get(source.path, [])}
        return row

    def _matched(self, source: RecipeFile, path: Path) -> list[AnnotatedText]:
        documents, missing = read_standoff(path, self._by_address)
        if not documents:
            raise UserError(f"{source.path}: none of its passages is in the recipe's `texts`.")
        if missing:
            self._missing[source.path] = missing
            self._warn(
                f"{source.path}: {len(missing):,} of {len(missing) + len(documents):,} passages are not in the recipe's"
                f" `texts`, and are left out: {', '.join(missing[:ADDRESSES_SHOWN])}. The manifest lists them all."
            )
        return documents

    @cached_property
    def _by_address(self) -> dict[str, list[str]]:
        copies = defaultdict(list)
        for source in self.recipe.texts:
            for article in self._articles(source):
                copies[article.url].append(article.whole)
        return copies

    def _articles(self, source: Texts) -> list[RawArticle]:
        if source.path not in self._texts:
            self._texts[source.path] = read_texts(source, self._folders, self.recipe.language)
        return self._texts[source.path]
