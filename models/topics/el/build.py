"""Builds the bundled Greek topic model from the labels in `data/` and the public articles.

python models/topics/el/build.py -o MODEL [--data FOLDER] [--dev FILE]
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack, vstack
from sklearn.linear_model import Ridge
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from ner_features import bundle
from ner_features.config import load_settings
from ner_features.resources import read_yaml
from ner_features.topics.blending import fit_blend
from ner_features.topics.linear import Linear
from ner_features.topics.model import TITLE_BREAK, TopicModel
from ner_features.topics.preparation import prepare
from ner_features.topics.rules import installed_topic_rules
from ner_features.topics.settings import Preparation, Recipe
from ner_features.topics.vocabulary import Vocabulary
from ner_features.training.recipe import load_recipe
from ner_features.training.texts import read_texts

HERE = Path(__file__).parent
RECIPE = load_settings(HERE / "recipe.yaml", Recipe)
RULES = installed_topic_rules("el")
KEYWORDS, HEADLINES = (read_yaml(HERE / "data" / f"{name}.yaml") for name in ("keywords", "headlines"))
LABELS = sorted(KEYWORDS)

RECENT_CORPUS, RECENT_WEIGHT = "greek-news-2026/articles.jsonl", 3  # users' articles are most like these
HEADLINE_WEIGHT = 2
AT_LENGTH = RECIPE.preparation.model_copy(update={"max_characters": 5000})  # training reads beyond the opening
DEV_CHARACTERS = 1000  # of the text, after the title
COMPONENTS, COMPONENT_SCALE = 300, 0.6  # of latent semantic analysis
KEYWORD_SCALE = 0.5  # the length of a keyword's vector; an article's is 1
BIAS_SCALE = 0.3
COPY_WORDS, COPY_SHARE = 8, 0.25  # an opening with this share of its runs of words in dev articles is a copy


@dataclass(frozen=True)
class Material:
    """A row for each labelled article, then for each keyword and headline."""

    vectors: csr_array  # an article's lies between those of its opening and of the whole
    openings: csr_array  # of the articles, as the model will see them
    classes: np.ndarray
    weights: np.ndarray
    components: np.ndarray  # (terms, components): words that occur in the same articles lie close


def read_articles(folders: list[Path]) -> pd.DataFrame:
    """The tagger's three news corpora. `label` and `split` are missing where there is no label."""
    sources = load_recipe(HERE.parents[1] / "el" / "recipe.yaml").texts
    articles = pd.concat(pd.DataFrame(read_texts(each, folders, "el")).assign(corpus=each.path) for each in sources)
    articles["whole"] = (articles.title + TITLE_BREAK + articles.text).str.lstrip()
    labels = pd.read_csv(HERE / "data" / "labels.csv.gz")
    print(f"Found {labels.url.isin(articles.url).sum():,} of the {len(labels):,} labelled articles.")
    return articles.drop_duplicates("url").merge(labels, on="url", how="left").sort_values("url")


def without_dev(articles: pd.DataFrame) -> pd.DataFrame:
    """Also without the copies of a dev article that have other addresses."""

    def runs(text: str) -> set[tuple[str, ...]]:
        words = text.split()
        return {tuple(words[first : first + COPY_WORDS]) for first in range(len(words))}

    def is_copy(text: str) -> bool:
        own = runs(text[:DEV_CHARACTERS])
        return len(own & in_dev) >= COPY_SHARE * len(own)

    is_dev = articles.split == "dev"
    in_dev = set().union(*articles.whole[is_dev].map(runs))
    copies = ~is_dev & articles.whole.map(is_copy)
    print(f"Left out {is_dev.sum():,} dev articles and {copies.sum():,} copies.")
    return articles[~is_dev & ~copies]


def learn_terms(texts: list[str], keywords: list[str]) -> tuple[Vocabulary, np.ndarray]:
    """The vocabulary and the components. They need no labels."""
    # Repeated, a keyword has its terms kept however rare they are.
    words = prepare(texts + keywords * RECIPE.features.min_documents, AT_LENGTH, RULES)
    vocabulary = Vocabulary.learn(words, np.zeros(len(words)), RECIPE.features)
    vectors = vocabulary.vectors(words)[: len(texts)]
    _, _, components = randomized_svd(vectors, COMPONENTS, n_iter=2, random_state=RECIPE.seed)
    return vocabulary, COMPONENT_SCALE * components.T


def gather(texts: list[str], labelled: pd.DataFrame) -> tuple[Vocabulary, Material]:
    """`texts` are all the articles, labelled or not."""
    keywords = [(word, label) for label, words in KEYWORDS.items() for word in words.split()]
    headlines = [(line, label) for label, lines in HEADLINES.items() for line in lines.splitlines()]
    vocabulary, components = learn_terms(texts, [word for word, _ in keywords])

    def vectors(examples: list[tuple[str, str]], settings: Preparation = RECIPE.preparation) -> csr_array:
        return vocabulary.vectors(prepare([text for text, _ in examples], settings, RULES))

    articles = list(zip(labelled.whole, labelled.label, strict=True))
    classes = np.array([LABELS.index(label) for _, label in articles + keywords + headlines])
    weights = np.ones(len(classes))
    weights[np.flatnonzero(labelled.corpus == RECENT_CORPUS)] = RECENT_WEIGHT
    weights[-len(headlines) :] = HEADLINE_WEIGHT
    openings = vectors(articles)
    mixed = normalize(openings + vectors(articles, AT_LENGTH))
    rows = vstack([mixed, KEYWORD_SCALE * vectors(keywords), vectors(headlines)], format="csr")
    return vocabulary, Material(rows, openings, classes, weights, components)


def fit(material: Material, rows: np.ndarray) -> Linear:
    """Ridge regression on terms and components. The components are linear in the terms, so fold into their weights."""
    vectors = material.vectors[rows]
    is_article = rows < material.openings.shape[0]  # only these say how common a topic is
    dense = np.column_stack([vectors @ material.components, BIAS_SCALE * is_article])
    ridge = Ridge(fit_intercept=False, solver="sparse_cg", tol=0.001).fit(
        hstack([vectors, csr_array(dense)], format="csr"),
        np.eye(len(LABELS))[material.classes[rows]],
        material.weights[rows],
    )
    of_terms, of_components, (bias,) = np.split(ridge.coef_.T, [vectors.shape[1], -1])
    return Linear((of_terms + material.components @ of_components).astype(np.float32), BIAS_SCALE * bias)


def cross_validate(material: Material, tested: np.ndarray) -> np.ndarray:
    """The scores of the `tested` rows, each by a model that was fitted without it."""
    scores = np.empty((len(tested), len(LABELS)))
    folds = StratifiedKFold(RECIPE.folds, shuffle=True, random_state=RECIPE.seed)
    for _, fold in folds.split(tested, material.classes[tested]):
        others = np.setdiff1d(np.arange(len(material.classes)), tested[fold])
        scores[fold] = fit(material, others).scores(material.openings[tested[fold]])
    return scores


def in_bytes(scorer: Linear) -> tuple[Linear, float]:
    """With a byte for each weight, and the factor that gives back the scores."""
    step = float(np.abs(scorer.weights).max() / 127)
    weights = np.ascontiguousarray(np.rint(scorer.weights / step), np.int8)
    return Linear(weights, (scorer.bias / step).astype(np.float32)), step


def build(articles: pd.DataFrame) -> TopicModel:
    labelled = articles.dropna(subset="label")
    vocabulary, material = gather(articles.whole.tolist(), labelled)

    # The `hard` articles were chosen for being so, and would make the model seem worse and less sure than it is.
    tested = np.flatnonzero(labelled.split == "train")
    scores, truth = cross_validate(material, tested), material.classes[tested]
    (sharpness,), _ = fit_blend(scores[None], truth)
    right = pd.Series(scores.argmax(axis=1) == truth, labelled.corpus.iloc[tested])
    for name, part in [("all", right), *right.groupby("corpus")]:
        print(f"Cross-validated accuracy, {name}: {part.mean():.1%} of {len(part):,}.")

    scorer, step = in_bytes(fit(material, np.arange(len(material.classes))))
    summary = {"texts": len(labelled), "held_out": len(tested), "accuracy": float(right.mean())}
    recipe = RECIPE.model_copy(update={"features": vocabulary.settings})
    return TopicModel(recipe, RULES, LABELS, vocabulary, scorer, float(sharpness * step), summary)


def write_dev(articles: pd.DataFrame, path: Path) -> None:
    dev = articles[articles.split == "dev"]
    records = dev.assign(text=dev.text.str[:DEV_CHARACTERS])[["url", "title", "text", "label"]].to_dict("records")
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", required=True, help="the folder to save the model in")
    parser.add_argument("--data", type=Path, help="a folder with the corpora; otherwise they are downloaded")
    parser.add_argument("--dev", type=Path, help="also write the dev articles to this file, for `topics evaluate`")
    arguments = parser.parse_args()
    bundle.check_destination(bundle.TOPICS, arguments.output)
    articles = read_articles([arguments.data] if arguments.data else [])
    with threadpool_limits(1):
        build(without_dev(articles)).save(arguments.output)
    if arguments.dev:
        write_dev(articles, arguments.dev)


if __name__ == "__main__":
    main()
