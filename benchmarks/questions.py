"""How well `ask` answers: python benchmarks/questions.py DATA [--keep FOLDER] [--write]

DATA has greek-questions/, greek-news-2026/, greek-news/ and xquad-greek/. The weights are fitted on greek-questions and
on questions.jsonl, which is model-written and asks about greek-news, so those two are scored by cross-validation. XQuAD
is never fitted on. --write stores the weights in the package.
"""

import argparse
import json
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from ner_features.analysis.selection import Filters, ask
from ner_features.answering.answers import choose, gather, grounds, ranked, wording
from ner_features.answering.evidence import Candidate
from ner_features.answering.questions import classify
from ner_features.resources import LANGUAGES
from ner_features.retrieval.index import Progress, open_index
from ner_features.retrieval.terms import analyser_of, is_small

FOLDS, PENALTY = 10, 0.05
EXTRA_WORDS = 3
HEADER = "# The weights of answering/answers.py. `benchmarks/questions.py --write` fits them.\n"


class Case(NamedTuple):
    question: str
    accepted: list[str]  # none if the articles have no answer
    group: str  # questions on one article stay in one fold
    candidates: list[Candidate]


@cache
def content(text: str) -> list[str]:
    return [term for term in analyser_of("el").terms(text) if not is_small(term)]


def is_right(answer: str, accepted: list[str]) -> bool:
    """The answer has an accepted one's words, in any case form, and at most a few more, such as a first name."""
    words = content(answer)
    return any(
        words[start : start + len(wanted)] == wanted and len(words) - len(wanted) <= EXTRA_WORDS
        for wanted in filter(None, map(content, accepted))
        for start in range(len(words))
    )


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def tagged(corpus: Path, dataset: Path) -> Path:
    if not dataset.exists():
        from ner_features.pipelines.in_process import InProcess
        from ner_features.pipelines.tag import tag

        tag([corpus], dataset, InProcess())
    return dataset


def cases_of(dataset: Path, questions: list[dict]) -> list[Case]:
    def gather_all(selection):
        index = open_index(selection.dataset, Progress())
        return [gather(selection, index, classify(one["question"], "el")) for one in questions]

    return [
        Case(one["question"], one["answers"], one.get("url") or one["question"], candidates)
        for one, candidates in zip(questions, ask(dataset, Filters(), gather_all), strict=True)
    ]


def xquad(source: Path, folder: Path) -> list[Case]:
    """Each paragraph is an article. A question is kept if the tagger found its answer as a name, date or amount."""
    paragraphs = [paragraph for page in json.loads(source.read_bytes())["data"] for paragraph in page["paragraphs"]]
    corpus = folder / "xquad.jsonl"
    corpus.write_text(
        "".join(json.dumps({"id": at, "text": one["context"]}) + "\n" for at, one in enumerate(paragraphs))
    )
    dataset = tagged(corpus, folder / "xquad")
    mentions = ask(dataset, Filters(), lambda selection: selection.rows("SELECT article_id, surface FROM mentions"))
    found = {(mention["article_id"], *content(mention["surface"])) for mention in mentions}
    questions = [
        {"question": one["question"], "answers": [one["answers"][0]["text"]]}
        for at, paragraph in enumerate(paragraphs)
        for one in paragraph["qas"]
        if (str(at), *content(one["answers"][0]["text"])) in found
    ]
    return cases_of(dataset, questions)


def fit(cases: list[Case]) -> dict[str, dict[str, float]]:
    cases = [case for case in cases if case.candidates]
    ranking = fit_ranking(cases)
    rows = [grounds(ranked(case.candidates, ranking)[0]) for case in cases]
    model = LogisticRegression(C=1 / (2 * PENALTY), fit_intercept=False)
    model.fit([list(row.values()) for row in rows], [bool(case.accepted) for case in cases])
    return {"ranking": ranking, "belief": dict(zip(rows[0], model.coef_[0].round(2).tolist(), strict=True))}


def fit_ranking(cases: list[Case]) -> dict[str, float]:
    """The weights under which each question's right mentions together are likeliest."""
    rows, labels, sizes = [], [], []
    for case in cases:
        own = [is_right(wording(candidate.mention), case.accepted) for candidate in case.candidates]
        if any(own):
            rows += [candidate.features for candidate in case.candidates]
            labels += own
            sizes.append(len(own))
    features, right, starts = (
        np.array([list(row.values()) for row in rows]),
        np.array(labels),
        np.cumsum([0, *sizes[:-1]]),
    )

    def loss(weights):
        odds = np.exp(features @ weights)
        of_all, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        errors = odds / np.repeat(of_all, sizes) - odds * right / np.repeat(of_right, sizes)
        return np.log(of_all / of_right).sum() + PENALTY * weights @ weights, errors @ features + 2 * PENALTY * weights

    weights = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(rows[0], weights.round(2).tolist(), strict=True))


def answers_of(case: Case, weights: dict) -> list[str]:
    return [row["answer"] for row in choose(case.candidates, **weights)]


def cross_validated(cases: list[Case]) -> list[list[str]]:
    groups = np.random.default_rng(0).permutation(sorted({case.group for case in cases})).tolist()
    folds = [groups.index(case.group) % FOLDS for case in cases]
    weights = [fit([case for case, own in zip(cases, folds, strict=True) if own != fold]) for fold in range(FOLDS)]
    return [answers_of(case, weights[fold]) for case, fold in zip(cases, folds, strict=True)]


def report(label: str, cases: list[Case], answers: list[list[str]]) -> None:
    answerable = [(case, own) for case, own in zip(cases, answers, strict=True) if case.accepted]
    refused = [not own for case, own in zip(cases, answers, strict=True) if not case.accepted]
    first, three = (
        np.mean([any(is_right(answer, case.accepted) for answer in own[:most]) for case, own in answerable])
        for most in (1, 3)
    )
    missed = np.mean([not own for _, own in answerable])
    none = f"{sum(refused)} of {len(refused)}" if refused else "–"
    print(f"| {label} | {len(answerable)} | {first:.1%} | {three:.1%} | {missed:.1%} | {none} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="make the data sets here, or use those it has")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        dev, own = (
            cases_of(tagged(options.data / corpus / "articles.jsonl", folder / corpus), read_lines(questions))
            for corpus, questions in {
                "greek-news-2026": options.data / "greek-questions" / "dev.jsonl",
                "greek-news": Path(__file__).with_suffix(".jsonl"),
            }.items()
        )
        unseen = xquad(options.data / "xquad-greek" / "xquad.el.json", folder)

    print("| questions | answerable | first is right | one of three | no answer given | unanswerable that get none |")
    print("|---|--:|--:|--:|--:|--:|")
    answers, of_own, weights = cross_validated(dev + own), fit(own), fit(dev + own)
    report("greek-questions, cross-validated", dev, answers[: len(dev)])
    report("greek-questions, fitted on questions.jsonl alone", dev, [answers_of(case, of_own) for case in dev])
    report("questions.jsonl, cross-validated", own, answers[len(dev) :])
    report("XQuAD, not fitted on", unseen, [answers_of(case, weights) for case in unseen])
    if options.write:
        (LANGUAGES / "el" / "answers.yaml").write_text(HEADER + yaml.safe_dump(weights, sort_keys=False))


if __name__ == "__main__":
    main()
