"""Which model, gazetteer and topic model a run uses: those asked for, else those that the data set remembers."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ner_features import bundle
from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import FORMAT_VERSION, Manifest, Setup
from ner_features.dataset.model_store import Files, stored_model
from ner_features.errors import UserError
from ner_features.pipelines.runner import Runner

if TYPE_CHECKING:
    from ner_features.tagger import Tagger
    from ner_features.topics import TopicModel

DEFAULT_MODEL = "el"
NONE = "none"


@dataclass(frozen=True)
class Choice:
    """What the user asked for. None leaves a thing as it is; "none" takes a file or topic model away."""

    model: str | None = None
    gazetteer: str | None = None
    topics: str | None = None
    any_language: bool | None = None
    retag: bool = False
    allow_mixed: bool = False
    repair: bool = False
    entities: str | None = None  # a file of rulings


class OtherSetup(UserError):
    exit_code = 5


class Models:
    """A setup and its files. Remembered files are fetched only if there turns out to be work."""

    def __init__(self, setup: Setup, loaded: dict[str, Files], fetch: Callable[[str], Files]) -> None:
        self.setup = setup
        self.loaded = loaded
        self.fetch = fetch
        self._shared: Any = None

    def files(self) -> dict[str, Files]:
        """By names such as "model-<id>"."""
        ids = {"model": self.setup.model_id, "gazetteer": self.setup.gazetteer_id, "topics": self.setup.topics_id}
        names = [f"{kind}-{one}" for kind, one in ids.items() if one is not None]
        self.loaded = {name: self.files_of(name) for name in names}
        return self.loaded

    def files_of(self, name: str) -> Files:
        return self.loaded.get(name) or self.fetch(name)

    def shared_by(self, runner: Runner) -> Any:
        """`files`, sent to the workers once."""
        self._shared = self._shared or runner.share(self.files())
        return self._shared


def unpack_tagger(setup: Setup, files: dict[str, Files]) -> "Tagger":
    return _unpacked_tagger(files[f"model-{setup.model_id}"] | files.get(f"gazetteer-{setup.gazetteer_id}", {}))


def unpack_topics(setup: Setup, files: dict[str, Files]) -> "TopicModel | None":
    return _unpacked_topics(files[f"topics-{setup.topics_id}"]) if setup.topics_id else None


def _unpacked_tagger(files: Files) -> "Tagger":
    from ner_features.tagger import Tagger

    return Tagger.unpack(files)


def _unpacked_topics(files: Files) -> "TopicModel":
    from ner_features.topics import TopicModel

    return TopicModel.unpack(files)


def remembered(folder: Folder, manifest: Manifest | None, choice: Choice) -> Models | None:
    """The data set's own models. Those of an earlier format are converted when they are read, and so get new ids."""
    if manifest is None:
        return None
    stored = Models(manifest.setup, {}, partial(stored_model, folder))
    if manifest.format_version == FORMAT_VERSION:
        return stored
    # A repair may be giving a damaged one again.
    ids, loaded = {}, {}
    if not (choice.repair and choice.model):
        files = stored.fetch(f"model-{stored.setup.model_id}")
        ids["model_id"] = _unpacked_tagger(files).model_id
        loaded[f"model-{ids['model_id']}"] = files
    if stored.setup.topics_id and not (choice.repair and choice.topics):
        files = stored.fetch(f"topics-{stored.setup.topics_id}")
        ids["topics_id"] = _unpacked_topics(files).model_id
        loaded[f"topics-{ids['topics_id']}"] = files
    return Models(stored.setup.model_copy(update=ids), loaded, stored.fetch)


def choose(choice: Choice, before: Models | None, tag_page_text: bool) -> Models:
    """`before` are the data set's own."""
    fields = before.setup.model_dump() if before else {}
    loaded: dict[str, Files] = {}
    gazetteer = None if choice.gazetteer == NONE else choice.gazetteer

    if not (choice.model or gazetteer or before):
        fields["model_id"], fields["language"], files = default_model()
        loaded[f"model-{fields['model_id']}"] = files
    elif choice.model or gazetteer:
        tagger = _load_tagger(choice.model, gazetteer, before)
        files = tagger.pack()
        of_gazetteer = {name: files.pop(name) for name in list(files) if name.startswith("gazetteer")}
        fields.update(model_id=tagger.model_id, language=tagger.language)
        loaded[f"model-{tagger.model_id}"] = files
        if gazetteer:
            fields["gazetteer_id"] = tagger.gazetteer_id
            loaded[f"gazetteer-{tagger.gazetteer_id}"] = of_gazetteer
    if choice.gazetteer == NONE:
        fields["gazetteer_id"] = None

    if choice.topics or not before:
        files = _load_topics(choice.topics) if choice.topics else default_topics(fields["language"])
        fields["topics_id"] = bundle.model_id(bundle.TOPICS, files) if files else None
        loaded[f"topics-{fields['topics_id']}"] = files

    if choice.any_language is not None:
        fields["any_language"] = choice.any_language
    fields["tag_page_text"] = tag_page_text
    return Models(Setup(**fields), loaded, before.files_of if before else loaded.__getitem__)


def default_model() -> tuple[str, str, Files]:
    """The id, language and files of a new data set's model. Only the workers need to unpack it."""
    stored = bundle.find_model(DEFAULT_MODEL)
    stored.check()
    return stored.model_id, stored.language, dict(stored.files)


def default_topics(language: str) -> Files:
    """The topic model of a new data set: the bundled one of its tagger's language, if there is one."""
    folder = bundle.bundled_models(bundle.TOPICS).get(language)
    return bundle.read_folder(bundle.TOPICS, folder) if folder else {}


def _load_topics(location: str) -> Files:
    if location == NONE:
        return {}
    from ner_features.topics import TopicModel

    return TopicModel.load(location).pack()


def is_mixed(choice: Choice, chosen: Models, before: Models | None, manifest: Manifest | None, place: str) -> bool:
    """Whether the data set will hold articles tagged in different ways. That is refused unless it was asked for."""
    if manifest is None or before is None or not manifest.parts or choice.retag or choice.repair:
        return False
    if chosen.setup == before.setup:
        return manifest.mixed and manifest.format_version == FORMAT_VERSION  # an upgrade tags all again
    if choice.allow_mixed:
        return True
    words = {
        "model_id": "model",
        "gazetteer_id": "gazetteer",
        "topics_id": "topic model",
        "any_language": "--any-language",
        "tag_page_text": "tag_page_text",
    }
    differences = [
        f"{word} {_spelt(getattr(before.setup, name))} (this run: {_spelt(getattr(chosen.setup, name))})"
        for name, word in words.items()
        if getattr(before.setup, name) != getattr(chosen.setup, name)
    ]
    raise OtherSetup(
        f"{place}: its articles were tagged with {' and '.join(differences)}. Add --retag to tag them all again, "
        "or --allow-mixed to leave them as they are; or leave the option out to go on as before."
    )


def _spelt(value: str | bool | None) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value or NONE


def _load_tagger(model: str | None, gazetteer: str | None, before: Models | None) -> "Tagger":
    """A gazetteer is checked against its model, so a remembered model is loaded too, through a temporary folder."""
    from ner_features.tagger import load

    if model or not before:
        return load(model or DEFAULT_MODEL, gazetteer)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in before.files_of(f"model-{before.setup.model_id}").items():
            Path(folder, Path(name).name).write_bytes(content)
        return load(folder, gazetteer)
