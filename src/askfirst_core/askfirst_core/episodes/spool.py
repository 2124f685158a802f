"""A new file whose bytes wait in memory while the disk is full."""

import fcntl
from io import FileIO
from pathlib import Path


class Spool:
    """The file stays locked until it is closed and complete."""

    def __init__(self, path: Path) -> None:
        self._path, self._size, self._closed = path, 0, False
        self._file: FileIO | None = None
        self.waiting = bytearray()
        self.problem = ""  # Why bytes are waiting.

    def tell(self) -> int:
        return self._size

    def write(self, data: bytes) -> None:
        self.waiting += data
        self._size += len(data)

    def flush(self) -> None:
        try:
            if not self._file:
                self._file = FileIO(self._path, "x")
                fcntl.flock(self._file, fcntl.LOCK_EX)
            while self.waiting:
                del self.waiting[: self._file.write(self.waiting)]
        except OSError as error:
            self.problem = error.strerror or str(error)
            return
        self.problem = ""
        if self._closed:
            self._file.close()

    def close(self) -> None:
        self._closed = True
        self.flush()
