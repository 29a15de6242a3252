"""What a model is learned from, read into arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ner_features.errors import UserError
from ner_features.text.grammar import tag_of
from ner_features.text.language import installed_language
from ner_features.text.passages import tokenise
from ner_features.text.spans import with_roles
from ner_features.text.tokens import WordCache
from ner_features.training.annotations import AnnotatedText, as_typed, into_stories, sentence_hashes
from ner_features.training.batches import TrainingSentences
from ner_features.training.corpus import Corpus, read_corpus, tokenised
from ner_features.training.lexicon import learn_lemmas, learn_word_features
from ner_features.training.name_lists import fixed_entries
from ner_features.training.recipe import TaggerRecipe
from ner_features.training.vectors import Vectors

RECUT_EVERY = 4
IN_STORIES = 0.6  # the share of lone sentences that may join a stand-in article


@dataclass(frozen=True)
class Ingredients:
    """The content of a recipe's files."""

    entities: Sequence[AnnotatedText]
    treebank: Sequence[AnnotatedText]
    vectors: Vectors | None
    lists: dict[str, list[str]]


class Material:
    """The ingredients as tokens of one `WordCache`, with all that can be learned from them without fitting anything."""

    def __init__(self, recipe: TaggerRecipe, ingredients: Ingredients) -> None:
        language = installed_language(recipe.language)
        # Some of the text is cut our way, so that the model knows the tokens that it will meet.
        documents = [
            as_typed(each) if number % RECUT_EVERY == 0 else each for number, each in enumerate(ingredients.entities)
        ]
        documents = into_stories(tokenised(documents, language), IN_STORIES, recipe.seed)
        self.types = with_roles(sorted({span.type for document in documents for span in document.spans}))
        if not self.types or len(documents) < recipe.forest.folds:
            raise UserError(
                f"training needs labelled entities, in at least {recipe.forest.folds} articles or sentences."
            )
        treebank = [replace(document, spans=()) for document in ingredients.treebank]

        self.features = learn_word_features([*documents, *treebank], ingredients.vectors, ingredients.lists, language)
        self.lemmas = learn_lemmas(treebank, self.features.lexicon)
        self.aliases, self.listed_names = fixed_entries(ingredients.lists, recipe.language, self.types)
        self.sentence_hashes = np.unique(sentence_hashes([*documents, *ingredients.entities]))

        self._vectors = ingredients.vectors.values if ingredients.vectors else np.zeros((0, 1), np.float32)
        self._words = WordCache(self.features.lexicon, self.features.numbers)
        self.corpus = read_corpus(documents, self._words, self.features.lexicon, self.types)
        self.treebank = read_corpus(treebank, self._words, self.features.lexicon, self.types)
        self.treebank_tags = np.array([tag_of(pos, feats) for each in treebank for pos, feats, _ in each.grammar], int)
        self.listed_words = {
            name: self._words.read(tokenise([" ".join(words)], language)).words
            for name, words in ingredients.lists.items()
        }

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
