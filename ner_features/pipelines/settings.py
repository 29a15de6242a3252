"""What users can set about a nightly run. conf/tag.yaml shows each with its default."""

from pydantic import Field, PositiveFloat

from ner_features.config import Settings
from ner_features.corpus import InputSettings
from ner_features.dataset.manifest import Manifest


class TagSettings(Settings):
    input: InputSettings = InputSettings()
    unique_ids: bool = False
    tag_page_text: bool = False
    max_reject_share: float = Field(0.1, ge=0, le=1)
    part_megabytes: PositiveFloat = 64
    round_megabytes: PositiveFloat = 8192
    watch_seconds: PositiveFloat = 5

    @property
    def part_bytes(self) -> int:
        return max(1, int(self.part_megabytes * 2**20))

    def for_language(self, language: str) -> InputSettings:
        """The input settings, in the model's language unless the user named one."""
        if "language" in self.input.model_fields_set:
            return self.input
        return self.input.model_copy(update={"language": language})


def settings_of(manifest: Manifest | None) -> TagSettings:
    """Those that a data set remembers."""
    return TagSettings.model_validate(manifest.settings if manifest else {})
