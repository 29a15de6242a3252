"""One interface to local folders, s3:// (or s3a://, as Spark users write it) and hdfs://."""

import re
from pathlib import Path
from urllib.parse import quote, unquote

import pyarrow as pa
from pyarrow import fs

from ner_features.errors import StorageFailed, UserError


def resolve(location: str | Path) -> tuple[fs.FileSystem, str]:
    """The filesystem that holds `location`, and the absolute path inside it. A URI may be typed or %-encoded."""
    if "://" not in str(location):
        return fs.LocalFileSystem(), str(Path(location).resolve())
    address, mark, options = re.sub("^s3a://", "s3://", str(location)).partition("?")
    try:
        return fs.FileSystem.from_uri(quote(unquote(address), safe="/:@=[]") + mark + options)
    except pa.ArrowInvalid as error:
        raise UserError(f"{location}: {error}") from error
    except OSError as error:
        raise StorageFailed(f"{location}: {error}") from error
