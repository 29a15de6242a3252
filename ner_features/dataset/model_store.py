"""The data set's own copies of its model, gazetteer and topic model, each a zip file."""

import io
import zipfile
from typing import TYPE_CHECKING

from ner_features.dataset.folder import Folder
from ner_features.dataset.tables import MODELS_FOLDER
from ner_features.errors import Damaged

if TYPE_CHECKING:  # a reader has no need of its slow imports
    from ner_features.dataset.commit import Commit

Files = dict[str, bytes]


def store_models(commit: "Commit", models: dict[str, Files]) -> None:
    """Keep these models in the data set, and no others."""
    wanted = {file_of(name): files for name, files in models.items()}
    commit.removed += [file for file in commit.files_of(MODELS_FOLDER) if file not in wanted]
    for file, files in wanted.items():
        if file not in commit.files:
            content = io.BytesIO()
            with zipfile.ZipFile(content, "w") as archive:
                for member, data in files.items():
                    archive.writestr(member, data)
            commit.put(file, content.getvalue())


def stored_model(folder: Folder, name: str) -> Files:
    """By a name such as "model-<id>"."""
    try:
        with zipfile.ZipFile(io.BytesIO(folder.read_bytes(file_of(name)))) as archive:
            return {member: archive.read(member) for member in archive.namelist()}
    except FileNotFoundError as error:
        raise Damaged(folder.location, file_of(name), "is missing") from error
    except zipfile.BadZipFile as error:
        raise Damaged(folder.location, file_of(name), "is damaged") from error


def file_of(name: str) -> str:
    return f"{MODELS_FOLDER}/{name}.zip"
