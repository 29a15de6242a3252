import json
import random
import tarfile

import pytest

from ner_features.errors import UserError
from ner_features.resources import shipped
from ner_features.training.annotations import AnnotatedText, Span
from ner_features.training.recipe import load_recipe
from ner_features.training.standoff import read_standoff, without_text
from ner_features.training.texts import RawArticle, read_texts

WORDS = ["Αθήνα", "και", "🎉", "«Νέα", "Σμύρνη»", "3,5", "ήρθε."]


@pytest.mark.parametrize("seed", range(30))
def test_labels_find_their_words_in_a_copy_with_other_spaces_and_another_opening(tmp_path, seed):
    chance = random.Random(seed)
    words = chance.choices(WORDS, k=12)
    first, end = sorted(chance.sample(range(13), 2))
    text, name = " ".join(words), " ".join(words[first:end])
    start = len(" ".join([*words[:first], ""]))
    record = without_text(AnnotatedText(text, [Span(start, start + len(name), "GPE")], url="u"), f"Τίτλος\n{text}")
    assert not any(word in json.dumps(record, ensure_ascii=False) for word in WORDS)
    (tmp_path / "labels").write_text(json.dumps(record))
    copy = "Άλλος τίτλος " + "".join(word + chance.choice([" ", "  ", "\r\n", "\u00a0"]) for word in words)
    (found,), missing = read_standoff(tmp_path / "labels", {"u": ["κάτι άλλο", copy]})
    assert [found.text[start:end].split() for start, end, _ in found.spans] == [words[first:end]]
    assert missing == []
    assert read_standoff(tmp_path / "labels", {"u": [text.replace(words[0], "x", 1)]}) == ([], ["u"])


@pytest.mark.parametrize(
    "change", [{"spans": [[0, 9, "GPE"]]}, {"spans": [[-2, 5, "GPE"]]}, {"length": "5"}, {"url": []}]
)
def test_a_bad_record_is_named(tmp_path, change):
    record = without_text(AnnotatedText("Αθήνα", [], url="u"), "Αθήνα")
    (tmp_path / "labels").write_text("\n" + json.dumps(record | change))
    with pytest.raises(UserError, match="labels, line 2"):
        read_standoff(tmp_path / "labels", {"u": ["Αθήνα"]})


@pytest.mark.parametrize(
    ("number", "member", "content", "expected"),
    [
        (
            0,
            None,
            'subtopic,website,title,date,author,text,url\nworld,a.gr,Τίτλος,24 Απρ. 20,Α,"Ναι, όχι",https://a.gr/1\n'.encode(),
            RawArticle("https://a.gr/1", "Τίτλος", "Ναι, όχι"),
        ),
        (
            1,
            "repo-1/frontend/static/data/2026-04-15/world.json",
            json.dumps(
                {
                    "date": "2026-04-15",
                    "themes": {"el": ["α"], "en": ["a"]},
                    "items": [
                        {
                            "id": "1",
                            "title": "Τίτλος",
                            "url": "https://a.gr/1",
                            "content": "Ναι",
                            "summary": {"el": "β"},
                        }
                    ],
                }
            ).encode(),
            RawArticle("https://a.gr/1", "Τίτλος", "Ναι"),
        ),
        (
            2,
            "repo-1/data/train/00-09-10/art1.raw",
            "Ο ’ρης, απ’ όλα".encode("cp1253"),
            RawArticle("data/train/00-09-10/art1.raw", "", "Ο Άρης, απ’ όλα"),
        ),
    ],
)
def test_the_bundled_recipe_reads_files_laid_out_as_its_public_ones(
    tmp_path, monkeypatch, number, member, content, expected
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (published := tmp_path / "out.csv").write_bytes(content)
    if member:
        with tarfile.open(published := tmp_path / "commit.tar.gz", "w:gz") as archive:
            archive.add(tmp_path / "out.csv", member)
    source = load_recipe(shipped("models/el/recipe.yaml")).texts[number]
    download = source.downloads[0].model_copy(update={"url": published.as_uri(), "sha256": None})
    assert read_texts(source.model_copy(update={"downloads": [download]}), [], "el") == [expected]
