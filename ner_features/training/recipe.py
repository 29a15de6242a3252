"""A recipe: the data and settings that a model is trained from."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ner_features.config import Settings, load_settings
from ner_features.errors import UserError
from ner_features.model.lanes import LANES
from ner_features.resources import shipped

Width = Annotated[int, Field(gt=0, le=1024, multiple_of=LANES)]


Checksum = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Credited(Settings):
    """Data of a recipe, with what the model's card says of it. A bare path will do."""

    path: str
    credit: str = ""
    licence: str = ""
    model_labelled: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value


class RecipeFile(Credited):
    """A file. Where `path` is not found, it is the file at `url`, or the one in that archive, with this checksum."""

    url: str | None = None
    sha256: Checksum | None = None
    rename: dict[str, str | None] = Field(default_factory=dict)
    types: list[str] | None = Field(default=None, min_length=1)  # those that it labels, after renaming, if not all

    @model_validator(mode="after")
    def _checked(self) -> "RecipeFile":
        if self.url and not self.sha256:
            raise ValueError("a url needs its sha256")
        return self


class Download(Settings):
    """A public file of articles, or an archive of them, at an address that always has the same content."""

    url: str
    sha256: Checksum | None = None
    members: str = "*"  # of an archive
    encoding: str | None = None  # if given, each member is the plain text of one article
    replace: dict[str, str] = Field(default_factory=dict)  # regular expressions, for such a text


class Texts(Credited):
    """Articles in any format that `tag` reads. Where `path` is not found, they are those of the downloads."""

    downloads: list[Download] = Field(default_factory=list)


class Shape(Settings):
    """One network's size and training."""

    embedding: Width = 96
    hidden: Width = 128
    strides: tuple[Annotated[int, Field(gt=0, le=8)], ...] = (1,)
    subject: bool = False  # whether a token also sees the mean of its sentence
    sparsity: float = Field(default=0.0005, ge=0)  # the cost of a unit's activity; idle units cost no time
    epochs: int = Field(default=30, gt=0)
    learning_rate: float = Field(default=0.003, gt=0)
    dropout: float = Field(default=0.3, ge=0, lt=0.9)
    levels: int = Field(default=15, gt=0, le=127)  # of a stored embedding, either side of 0; fewer make a smaller model


class ForestShape(Settings):
    """The forest's size, and the folds that its rows are made in."""

    trees: int = Field(default=24, gt=0)
    depth: int = Field(default=10, gt=0)
    smallest_leaf: int = Field(default=30, gt=0)
    folds: int = Field(default=3, ge=2)


class TaggerRecipe(Settings):
    """docs/training.md explains the keys."""

    language: str = Field(default="el", pattern="^[a-z]{2,3}$")
    extends: str | None = None
    seed: int = Field(default=0, ge=0)
    entities: list[RecipeFile] = Field(default_factory=list)
    treebank: list[RecipeFile] = Field(default_factory=list)
    vectors: RecipeFile | None = None
    word_lists: str | None = None
    name_lists: list[RecipeFile] = Field(default_factory=list)
    texts: list[Texts] = Field(default_factory=list)
    unlabelled: list[Texts] = Field(default_factory=list)
    dev: RecipeFile | None = None
    test: RecipeFile | None = None
    licence: str = ""
    entity_network: Shape = Shape(subject=True)
    grammar_network: Shape = Shape(embedding=64, hidden=64, epochs=60)
    gate_network: Shape = Shape(embedding=32, hidden=32, strides=(), epochs=12, dropout=0.2, levels=9)
    forest: ForestShape = ForestShape()

    @field_validator("entity_network", "grammar_network", "gate_network", mode="before")
    @classmethod
    def _over_its_defaults(cls, value: Any, info: ValidationInfo) -> Any:
        defaults = cls.model_fields[str(info.field_name)].default.model_dump()
        return defaults | value if isinstance(value, dict) else value


def load_recipe(path: str | Path) -> TaggerRecipe:
    """With `extends`, a bundled language or a file, this recipe's lists of files are added to that one's."""
    recipe = load_settings(path, TaggerRecipe)
    if recipe.extends is None:
        return recipe
    base = load_settings(_base_path(Path(path), recipe.extends), TaggerRecipe)
    if base.extends is not None:
        raise UserError(f"{path}: extends {recipe.extends}, which itself extends another recipe.")
    own = {name: getattr(recipe, name) for name in recipe.model_fields_set}
    added = {name: getattr(base, name) + files for name, files in own.items() if isinstance(files, list)}
    return base.model_copy(update=own | added)


def recipe_folders(path: Path) -> list[Path]:
    """Where a recipe's own files are: beside it, and beside the one that it extends."""
    extends = load_settings(path, TaggerRecipe).extends
    return [path.parent, *([_base_path(path, extends).parent] if extends else [])]


def _base_path(path: Path, extends: str) -> Path:
    bundled = shipped("models") / extends / "recipe.yaml"
    return bundled if bundled.is_file() else path.parent / extends
