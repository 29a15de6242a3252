from lxml import html

from ner_features.reports.comparison import write_comparison
from ner_features.topics.examples import Examples
from ner_features.topics.experiment import Experiment, run

MARKUP = '</script><a href="x">R&D</a>'


def compared(tmp_path):
    examples = Examples(["red apple", "blue sea", "green grass"] * 2, [MARKUP, "2", "1"] * 2)
    experiment = Experiment(grid={"classifier": {MARKUP: "svm", "bayes": "naive_bayes"}})
    write_comparison(tmp_path / "report.html", MARKUP, examples, examples, list(run(experiment, examples, examples)))
    return tmp_path / "report.html"


def test_names_and_labels_stay_text(tmp_path):
    page = html.fromstring(compared(tmp_path).read_bytes())
    assert page.findtext(".//h1") == MARKUP
    assert [MARKUP, "100.0%"] in [row.xpath("td/text()")[:2] for row in page.iter("tr")]
    assert not page.xpath("//a")
