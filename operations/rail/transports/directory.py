"""A folder that a file-transfer agent, such as Connect:Direct or CFT, serves.

Both sides write under a temporary name and then rename, so neither reads half a file.
"""

import os
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from operations.rail.models import File
from operations.rail.transports.base import NeverLeft, TransportError
from slc.kernel import mounts

_UNFINISHED = (".part", ".tmp")


class Directory:
    def send(self, file: File) -> None:
        try:
            folder = self.folder("outbound")
            partial = folder / f".{file.name}.part"
            with partial.open("wb") as stream:
                stream.write(file.content)
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise NeverLeft(str(error)) from error
        try:
            partial.rename(folder / file.name)
        except OSError as error:
            # On a network share a rename can take effect and still report an error.
            raise TransportError(str(error)) from error

    def holds(self, file: File) -> bool:
        """Tell whether the file is seen to wait. If the share fails, the send that follows records it."""
        try:
            return (_reach("outbound") / file.name).exists()
        except OSError:
            return False

    def uncollected(self) -> set[str]:
        """Return the names that wait for the agent. Raises OSError unless this process sees the folder."""
        return set(os.listdir(_reach("outbound")))

    def recall(self, file: File) -> bool:
        """Remove a file that waits for the agent, and tell whether it did. Raises OSError."""
        if waits := file.name in self.uncollected():
            (_reach("outbound") / file.name).unlink()
        return waits

    def arrivals(self) -> list[Path]:
        """Return the finished inbound files, oldest first. Raises OSError."""
        finished = []
        for path in self.folder("inbound").iterdir():
            if path.name.startswith(".") or path.name.lower().endswith(_UNFINISHED):
                continue
            # A worker may have taken it since the listing.
            with suppress(FileNotFoundError):
                if path.is_file():
                    finished.append((path.stat().st_mtime_ns, path))
        return [path for _written, path in sorted(finished)]

    def folder(self, name: str) -> Path:
        # Its parent is not made: a missing one is a share that is not mounted.
        folder = _reach(name)
        folder.mkdir(exist_ok=True)
        return folder


def _reach(name: str) -> Path:
    if not settings.SLC_EXCHANGE_DIR:
        raise FileNotFoundError("SLC_EXCHANGE_DIR is not set.")
    folder = Path(settings.SLC_EXCHANGE_DIR, name)
    mounts.require_answer(folder)
    return folder
