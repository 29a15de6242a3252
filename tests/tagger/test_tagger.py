import json
import pickle
import subprocess
import sys
import unicodedata
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ner_features
from ner_features.errors import UserError
from ner_features.schemas import GIVEN_TOKENS
from ner_features.tagger.token_table import token_table

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]
STORY = (
    "Ο Νίκος Παπαδάκης έφτασε χθες στη Θεσσαλονίκη με τη Μαρία Ιωάννου. "
    "Η Ευρωπαϊκή Ένωση και το ΝΑΤΟ ζητούν 3,5 εκατ. ευρώ από τον Παπαδάκη μέχρι τις 3 Μαΐου 2021."
)


# The tagger alone cannot tell a page's teasers and credits from its story.
PAGE_TEXT = ("other stories' headlines at the end", "a credit at the end")

KNOWN_MISSES = {"capitals and final sigma": "the model takes «Ο Βόλος» for the football team"}


@pytest.mark.parametrize(
    "case", [case for case in CASES if case["about"] not in PAGE_TEXT], ids=lambda case: case["about"]
)
def test_case(tagger, case, request):
    if case["about"] in KNOWN_MISSES:
        request.applymarker(pytest.mark.xfail(reason=KNOWN_MISSES[case["about"]], strict=True))
    mentions = tagger.tag(case["text"], case.get("published")).to_pylist()
    remaining = iter(mentions)
    found = [next((each for each in remaining if wanted.items() <= each.items()), None) for wanted in case["mentions"]]
    assert all(found), mentions
    keys = {mention["entity_key"] for mention in found}
    assert len(keys) == {"same": 1, "different": len(found), None: len(keys)}[case.get("keys")]
    for stretch in case.get("no_names_in", ()):
        start = case["text"].index(stretch)
        inside = [each for each in mentions if each["start_char"] < start + len(stretch) and start < each["end_char"]]
        assert {each["type"] for each in inside} <= {"DATE"}, inside


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.translate(str.maketrans("ΟΝΜΗΕΑΤοΙ", "ONMHEAToI")),
        lambda text: text.replace("μ", "\u00b5").replace(" ", "\u00a0"),
        lambda text: text.replace("σσ", "σ\u00adσ").replace("δά", "\u00adδά"),
        lambda text: (
            text.replace("Ο ", "\u1f49 ").replace("ί", "\u1f77").replace(" τη ", " τ\u1f74 ").replace("έφ", "\u1f14φ")
        ),
        lambda text: (
            text.replace("τον", "τ\u1f78ν")
            .replace("και", "κα\u1f76")
            .replace("στη", "στ\u1fc7")
            .replace("τις", "τ\u1f76ς")
        ),
    ],
)
def test_the_way_a_text_is_typed_changes_only_offsets(tagger, retype):
    clean, typed = (
        tagger.tag(text, "2021-04-01").drop_columns(["start_char", "end_char", "surface"])
        for text in (STORY, retype(STORY))
    )
    assert retype(STORY) != STORY
    assert len(clean) >= 8
    assert typed.to_pylist() == clean.to_pylist()


pieces = st.sampled_from(
    [*STORY.split(), " ", " ", " ", ". ", "\n", "🇬🇷", "\u0301", "\u00ad", "«", "»", "-", "ΐ", "\x00"]
)
texts = st.lists(pieces | st.text(st.characters(exclude_categories=["Cs"]), max_size=3), max_size=25).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.fixed_dictionaries({"title": st.none() | texts, "text": st.none() | texts}), max_size=4))
def test_offsets_give_the_surface_and_neighbours_change_nothing(tagger, articles):
    table = pa.Table.from_pylist(articles, pa.schema({"title": pa.string(), "text": pa.string()}))
    together = tagger.tag_articles(table).mentions.to_pylist()
    for mention in together:
        assert (
            articles[mention["row"]][mention["field"]][mention["start_char"] : mention["end_char"]]
            == mention["surface"]
        )
        assert 0 < mention["confidence"] <= 1
        assert mention["entity_key"]
    alone = (tagger.tag_articles(table.slice(row, 1)).mentions.to_pylist() for row in range(len(table)))
    assert [mention | {"row": row} for row, mentions in enumerate(alone) for mention in mentions] == together


def test_small_batches_and_emptied_caches_change_nothing(tagger, monkeypatch):
    texts = [case["text"] for case in CASES]
    expected = tagger.tag(texts)
    monkeypatch.setattr("ner_features.tagger.articles.BATCH_BYTES", 1000)
    monkeypatch.setattr("ner_features.tagger.tagger.MOST_WORDS", 20)
    monkeypatch.setattr("ner_features.model.lemmas.MOST_LEMMAS", 30)
    monkeypatch.setattr("ner_features.naming.namer.MOST_NAMES", 12)
    monkeypatch.setattr("ner_features.naming.date_values.MOST_DATES", 2)
    assert tagger.tag(texts).equals(expected)
    assert max(map(len, (tagger._words, tagger.labeller._lemmas.texts, tagger._finisher.namer))) < 100


def test_other_languages_are_flagged_and_tagged_only_on_request(tagger):
    english = "The prime minister met Angela Merkel in Berlin on Monday."
    articles = pa.table(
        {
            "text": [
                english,
                "Οι Apple, Google, Microsoft, Amazon και Deutsche Bank ανακοίνωσαν κέρδη.",
                "Москва не верит слезам.",
                "",
            ]
        }
    )
    tagged = tagger.tag_articles(articles)
    assert tagged.in_language.tolist() == [False, True, False, True]
    assert tagged.word_count.tolist() == [10, 10, 4, 0]
    assert set(tagged.mentions["row"].to_pylist()) == {1}
    assert "Angela Merkel" in tagger.tag(english, any_language=True)["surface"].to_pylist()


def test_given_tokens_and_their_grammar_are_kept(tagger):
    spans = [(0, 1, 0, "DET", "Case=Nom", "ο"), (2, 13, 0, "ADJ", None, "δικό του"), (14, 20, 1, None, None, None)]
    articles = pa.table(
        {"text": ["Η Νέα Ορεστιά γελάει", "Ναι."], "given_tokens": pa.array([spans, None], GIVEN_TOKENS)}
    )
    tokens = token_table(tagger, articles)
    assert tokens["word"].to_pylist() == ["Η", "Νέα Ορεστιά", "γελάει", "Ναι", "."]
    assert tokens["sentence"].to_pylist() == [0, 0, 1, 0, 0]
    assert tokens["pos"].to_pylist()[:3] == ["DET", "ADJ", "VERB"]
    assert tokens["lemma"].to_pylist()[1] == "δικό του"
    with pytest.raises(UserError, match="inside the text"):
        tagger.tag_articles(articles.set_column(0, "text", [["κοντό", "Ναι."]]))


def test_grammar_of_running_text(tagger):
    tokens = token_table(tagger, pa.table({"text": ["Οι υπουργοί μίλησαν στους δημοσιογράφους."]}))
    assert tokens["pos"].to_pylist() == ["DET", "NOUN", "VERB", "ADP", "NOUN", "PUNCT"]
    assert tokens["morphology"].to_pylist()[3:5] == ["Case=Acc|Gender=Masc|Number=Plur"] * 2
    assert tokens["lemma"].to_pylist() == ["ο", "υπουργός", "μιλώ", "σε", "δημοσιογράφος", "."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1],), "must be strings"),
        ((["\ud800"],), "valid Unicode"),
        ((["α"], []), "1 texts but 0"),
        (("α", "3/4/2020"), "2020-03-18"),
    ],
)
def test_bad_arguments(tagger, arguments, message):
    with pytest.raises(UserError, match=message):
        tagger.tag(*arguments)


def test_a_tagger_can_be_sent_to_another_process(tagger):
    assert pickle.loads(pickle.dumps(tagger)).tag(STORY).equals(tagger.tag(STORY))


def test_no_jvm_is_started():
    script = "import ner_features as n, sys; assert n.load().tag('Ζει στην Αθήνα.') and 'pyspark' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_articles(tagger):
    nothing = pa.table({"text": pa.array([], pa.string())})
    assert [len(part) for part in (*tagger.tag_articles(nothing), *tagger.count_words(nothing))] == [0] * 8


def test_an_unknown_model_names_the_bundled_ones():
    with pytest.raises(UserError, match="bundled language: el"):
        ner_features.load("fr")
