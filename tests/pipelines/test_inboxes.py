"""Each folder of inboxes/ has the files of some nights, and the articles that must then stand (model-labelled)."""

import json
import shutil
from pathlib import Path

import pytest

from tests.pipelines.archive import Archive, stamp

CASES = sorted((Path(__file__).parent / "inboxes").iterdir())


def fits(article, expected, names):
    columns = {name: value for name, value in expected.items() if name not in ("names", "least_chars")}
    return (
        all((article[name] and str(article[name])) == (value and str(value)) for name, value in columns.items())
        and len(article["text"]) >= expected.get("least_chars", 0)
        and set(expected.get("names", ())) <= names
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_data_set_holds_exactly_the_expected_articles(case, tmp_path):
    archive = Archive(tmp_path)
    for night in sorted(case.glob("night*")):
        shutil.copytree(night, archive.inbox, dirs_exist_ok=True, copy_function=lambda *pair: stamp(shutil.copy(*pair)))
        archive.run()

    articles, mentions = archive.rows("articles"), archive.rows("mentions")
    for expected in json.loads((case / "expected.json").read_bytes())["articles"]:
        fitting = [
            article
            for article in articles
            if fits(article, expected, {one["name"] for one in mentions if one["article_id"] == article["article_id"]})
        ]
        assert fitting, (expected, articles)
        articles.remove(fitting[0])
    assert articles == []
