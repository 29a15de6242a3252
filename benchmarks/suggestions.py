"""Whether the sentences that `suggest` chooses teach more than random ones with as many words.

python benchmarks/suggestions.py START ARTICLES [--sentences N] [--draws N]

A model is trained on START. Two thirds of the labelled ARTICLES are the archive, whose labels are hidden until their
sentences are chosen; the others are the test. The models are small and have no word vectors, so that this is quick.
"""

import argparse
import random
from dataclasses import replace
from itertools import accumulate, pairwise

from ner_features.tagger import Tagger
from ner_features.text.passages import cut
from ner_features.training.annotations import Span, as_articles
from ner_features.training.evaluation import find_mentions, score_mentions
from ner_features.training.gold import read_gold
from ner_features.training.ingredients import Ingredients
from ner_features.training.recipe import TaggerRecipe
from ner_features.training.suggesting import Suggester
from ner_features.training.trainer import Training

RECIPE = TaggerRecipe(
    entity_network={"embedding": 64, "hidden": 64, "epochs": 12}, gate_network={"epochs": 3}, forest={"folds": 2}
)


def trained(documents):
    ingredients = Ingredients(documents, [], None, {}, {}, [], {})
    return Tagger(Training(RECIPE, ingredients, lambda name: lambda share: None).run())


def labelled_sentences(article):
    """What a person who labels each sentence would give."""
    passages = cut([article.text], "el")
    for first, end in pairwise(passages.sentences):
        start, stop = int(passages.starts[first]), int(passages.ends[end - 1])
        spans = [Span(a - start, b - start, kind) for a, b, kind in article.spans if start <= a and b <= stop]
        yield replace(article, text=article.text[start:stop], spans=spans)


def words(documents):
    return [len(each.text.split()) for each in documents]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start")
    parser.add_argument("articles")
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    start, articles = read_gold(options.start), read_gold(options.articles)
    types = frozenset(span.type for each in articles for span in each.spans)
    articles = [replace(each, types=types) for each in articles]
    test, archive = articles[::3], [each for number, each in enumerate(articles) if number % 3]
    answers = {sentence.text: sentence for each in archive for sentence in labelled_sentences(each)}

    def report(name, added):
        tagger = trained([*start, *added])
        f1 = score_mentions(test, find_mentions(tagger, test))["f1"]
        print(f"| {name} | {len(added):,} | {sum(words(added)):,} | {100 * f1:.1f} |", flush=True)
        return tagger

    print("| added | sentences | words | F1 |\n|---|--:|--:|--:|")
    suggester = Suggester(report("nothing", []), options.sentences)
    suggester.read(as_articles(archive))
    chosen = [answers[each.text] for each in suggester.choose() if each.text in answers]
    report("suggested", chosen)
    for seed in range(options.draws):
        drawn = random.Random(seed).sample(list(answers.values()), len(answers))
        enough = next(count for count, total in enumerate(accumulate(words(drawn)), 1) if total >= sum(words(chosen)))
        report(f"random, draw {seed + 1}", drawn[: max(enough, len(chosen))])


if __name__ == "__main__":
    main()
