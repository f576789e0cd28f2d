"""The folders in which the rig works."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hil.errors import RigError


@contextmanager
def work_folder(keep_in: Path | None = None) -> Iterator[Path]:
    """A temporary folder. `keep_in` is made before the work starts, and gets a copy of the files however it ends."""
    if keep_in:
        with _explained(keep_in):
            keep_in.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="pitwatch-rig-") as name:
        try:
            yield Path(name)
        finally:
            if keep_in:
                with _explained(keep_in):
                    for path in filter(Path.is_file, Path(name).iterdir()):
                        shutil.copy(path, keep_in)


@contextmanager
def _explained(keep_in: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RigError(f"cannot keep files in {keep_in}: {error.strerror}") from error
