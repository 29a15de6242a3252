"""What a model is learned from, read into arrays."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ner_features.errors import UserError
from ner_features.text.grammar import tag_of
from ner_features.text.language import installed_language
from ner_features.text.spans import EntityTypes, with_roles
from ner_features.text.tokens import Tokens, WordCache
from ner_features.training.annotations import AnnotatedText, as_typed, sentence_hashes
from ner_features.training.batches import TrainingSentences
from ner_features.training.corpus import Corpus, read_corpus, tokenised
from ner_features.training.ingredients import Ingredients
from ner_features.training.lexicon import learn_lemmas, learn_word_features
from ner_features.training.name_lists import fixed_entries
from ner_features.training.recipe import TaggerRecipe
from ner_features.training.self_training import capitalised_words, unseen_articles
from ner_features.training.swapping import ListedWords

RECUT_EVERY = 4
_HYPHEN_IN_WORD = re.compile(r"\w-([^\W\d])")


class Material:
    """The ingredients as tokens of one `WordCache`, with all that can be learned from them without fitting anything."""

    def __init__(self, recipe: TaggerRecipe, ingredients: Ingredients) -> None:
        language = installed_language(recipe.language)
        documents = tokenised(_some_recut(ingredients.entities), language)
        self.types = _types_of(documents)
        if not self.types or len(documents) < recipe.forest.folds:
            raise UserError(
                f"training needs labelled entities, in at least {recipe.forest.folds} articles or sentences."
            )
        treebank = [replace(document, spans=()) for document in ingredients.treebank]
        held_out = tokenised([each for some in ingredients.held_out.values() for each in some], language)
        unlabelled = unseen_articles(ingredients.unlabelled, documents, held_out)

        counts = Counter(
            each.text[start:end] for each in (*documents, *treebank) for start, end, _ in each.tokens or ()
        )
        self.features = learn_word_features(counts + capitalised_words(unlabelled, language), ingredients, language)
        lexicon = self.features.lexicon
        self.lemmas = learn_lemmas(treebank, lexicon)
        self.aliases, self.listed_names = fixed_entries(ingredients.lists, recipe.language, self.types)
        self.sentence_hashes = np.unique(sentence_hashes([*documents, *ingredients.entities]))
        self.held_out_hashes = sentence_hashes(held_out)

        self._vectors = ingredients.vectors.values if ingredients.vectors else np.zeros((0, 1), np.float32)
        self._words = WordCache(lexicon, self.features.numbers)
        self.corpus = read_corpus(documents, self._words, lexicon, self.types)
        self.treebank = read_corpus(treebank, self._words, lexicon, self.types)
        self.treebank_tags = np.array([tag_of(pos, feats) for each in treebank for pos, feats, _ in each.grammar], int)
        self.unlabelled = self._words.read(lexicon.tokenise(unlabelled))
        self.listed_words = self._listed_words(ingredients)

    def sentences(self, corpus: Corpus, targets: np.ndarray, swapped: Sequence[np.ndarray] = ()) -> TrainingSentences:
        """For a network to learn each token's `targets` from. `swapped` are further versions of the corpus's words."""
        return TrainingSentences(
            features=self._words.columns.features,
            hashed=len(self.features.tables.known),
            vectors=self._vectors,
            words=np.vstack([corpus.written.words, corpus.capitals.words, *swapped]),
            contexts=np.stack([corpus.written.contexts, corpus.capitals.contexts]),
            offsets=corpus.passages.sentences,
            targets=targets,
        )

    def _listed_words(self, ingredients: Ingredients) -> ListedWords:
        def read(texts: list[str]) -> Tokens:
            return self._words.read(self.features.lexicon.tokenise(texts))

        names = {}
        for kind, type_name in enumerate(self.types):
            tokens = read(ingredients.names.get(type_name, []))
            starts, lengths = tokens.passages.field_tokens[:-1], np.diff(tokens.passages.field_tokens)
            for length in set(lengths.tolist()):
                names[kind, length] = tokens.words[starts[lengths == length, None] + np.arange(length)]
        first_names, surnames = (read(ingredients.lists.get(part, [])).words for part in ("first_names", "surnames"))
        return ListedWords(first_names, surnames, names)


def _some_recut(documents: Sequence[AnnotatedText]) -> list[AnnotatedText]:
    """Some of the text loses its given tokens, so that the model knows those that it will meet."""
    return [
        as_typed(each) if number % RECUT_EVERY == 0 and not _may_hide_names(each) else each
        for number, each in enumerate(documents)
    ]


def _may_hide_names(document: AnnotatedText) -> bool:
    """A corpus that takes Ελλάδας-Ρωσίας for one token has no label for it. Cut in two, it would teach a wrong one."""
    return any(
        match[1].isupper() and not any(start <= match.start() < end for start, end, _ in document.spans)
        for match in _HYPHEN_IN_WORD.finditer(document.text)
    )


def _types_of(documents: Sequence[AnnotatedText]) -> EntityTypes:
    found = {span.type for document in documents for span in document.spans}
    if unknown := {name for document in documents for name in document.types or ()} - found:
        raise UserError(f"types: no file has a {', '.join(sorted(unknown))} (found: {', '.join(sorted(found))}).")
    return with_roles(sorted(found))
