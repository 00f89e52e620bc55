"""Where the pages are kept: the configured Django storage, and the folder that is the default one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import msgspec
from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage, storages

from operations.rail.archive.errors import ArchiveFailed
from slc.kernel import mounts

PAGES_PER_FOLDER = 10_000


class WriteOnceFolder(FileSystemStorage):
    """A file appears whole or not at all, is on disk when `save` returns, and is never replaced."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def exists(self, name: str) -> bool:
        # Only a file that is missing from a folder that is there means no: a share may not be mounted.
        os.stat(self.location)
        try:
            os.stat(self.path(name))
        except FileNotFoundError:
            return False
        return True

    def delete(self, name: str) -> None:
        raise PermissionError("Nothing is deleted from the archive.")

    def _save(self, name: str, content: Any) -> str:
        path = Path(self.path(name))
        if not path.parent.is_dir():
            path.parent.mkdir(exist_ok=True)
            _sync(path.parent.parent)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", suffix=".part") as partial:
            shutil.copyfileobj(content, partial)
            partial.flush()
            os.fchmod(partial.fileno(), 0o440)
            os.fsync(partial.fileno())
            # Unlike a rename, a link fails if the name is taken.
            os.link(partial.name, path)
        _sync(path.parent)
        return name


def is_configured() -> bool:
    return bool(settings.SLC_ARCHIVE_STORAGE or settings.SLC_ARCHIVE_DIR)


def current() -> Storage:
    if settings.SLC_ARCHIVE_STORAGE:
        return _open(settings.SLC_ARCHIVE_STORAGE, msgspec.json.encode(settings.SLC_ARCHIVE_OPTIONS))
    return _open(f"{__name__}.WriteOnceFolder", msgspec.json.encode({"location": settings.SLC_ARCHIVE_DIR}))


def name_of(number: int) -> str:
    return f"{number // PAGES_PER_FOLDER:06}/{number:010}.zip"


def require_answer() -> None:
    """Raise `ArchiveFailed` if the archive is a folder that hangs. Other storages time out alone."""
    with _reaching():
        if isinstance(archive := current(), FileSystemStorage):
            mounts.require_answer(archive.location)


def has(number: int) -> bool:
    require_answer()
    with _reaching():
        return current().exists(name_of(number))


def last_from(number: int) -> int:
    """Return the last page of the run that follows this one, in a few dozen look-ups and no listing."""
    stride = 1
    while has(number + stride):
        number, stride = number + stride, stride * 2
    while stride := stride // 2:
        if has(number + stride):
            number += stride
    return number


def put(number: int, content: IO[bytes]) -> None:
    with _reaching():
        if current().save(name_of(number), File(content)) != name_of(number):
            raise FileExistsError(f"Another installation has written page {number}.")


def get(number: int) -> IO[bytes]:
    with _reaching():
        return current().open(name_of(number))


@lru_cache(maxsize=1)
def _open(backend: str, options: bytes) -> Storage:
    return storages.create_storage({"BACKEND": backend, "OPTIONS": msgspec.json.decode(options)})


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Each storage has exceptions of its own.
        raise ArchiveFailed(f"{type(error).__name__}: {error}") from error


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
