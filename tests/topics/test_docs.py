import re
from pathlib import Path

import yaml

from ner_features.topics.experiment import Experiment
from ner_features.topics.settings import Recipe

PAGE = (Path(__file__).parents[2] / "docs" / "topic-recipes.md").read_text(encoding="utf-8")
DEFAULTS, GRID = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL))


def test_the_documented_defaults_are_the_defaults():
    assert Recipe().model_dump(mode="json") == DEFAULTS


def test_the_documented_grid_is_valid():
    assert len(Experiment.model_validate(GRID).variants()) == 4
