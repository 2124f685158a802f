"""Writes an episode so that a killed process leaves it readable, and mends one that was cut short."""

import contextlib
import fcntl
import os
import struct
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from mcap.exceptions import McapError
from mcap.records import Channel, McapRecord, Message, Metadata, Schema
from mcap.stream_reader import StreamReader
from mcap.writer import MCAP0_MAGIC, Writer
from zstandard import ZstdError

from askfirst_core.episodes.spool import Spool
from askfirst_core.storage import replacing

VERSION = "1"
FACTS = "askfirst"  # The name of the metadata records. Later ones add to earlier ones.
_PROFILE = "ros2"
DAMAGE = (McapError, ZstdError, struct.error, ValueError, OverflowError, MemoryError)


class EpisodeWriter:
    """A failing disk raises nothing here: `spool` tells of it, and keeps the bytes."""

    def __init__(self, path: Path, **facts: object) -> None:
        self.path, self.spool = path, Spool(path)
        self._writer, self._channels = Writer(cast(BinaryIO, self.spool)), dict[str, int]()
        self._schemas: dict[str, int] = {}
        self._writer.start(_PROFILE)
        self.note(version=VERSION, started_at=time.time(), **facts)

    @property
    def size(self) -> int:
        return self.spool.tell()

    def note(self, **facts: object) -> None:
        self._writer.add_metadata(FACTS, {key: str(value) for key, value in facts.items()})
        self.flush()

    def write(self, topic: str, kind: str, definition: str, cdr: bytes) -> None:
        if kind not in self._schemas:
            self._schemas[kind] = self._writer.register_schema(kind, "ros2msg", definition.encode())
        if topic not in self._channels:
            qos = {"offered_qos_profiles": ""}  # rosbag2 wants the key.
            self._channels[topic] = self._writer.register_channel(topic, "cdr", self._schemas[kind], qos)
        self._writer.add_message(self._channels[topic], now_ns := time.time_ns(), cdr, now_ns)

    def flush(self) -> None:
        self._writer.flush()

    def close(self) -> None:
        self._writer.finish()
        self.spool.close()


def is_whole(file: BinaryIO) -> bool:
    if file.seek(0, os.SEEK_END) < 2 * len(MCAP0_MAGIC):
        return False
    file.seek(-len(MCAP0_MAGIC), os.SEEK_END)
    return file.read() == MCAP0_MAGIC


def copy_whole(source: BinaryIO, target: BinaryIO) -> None:
    """All that can be read of a file, with the index and the footer that other tools want."""
    writer, schemas, channels = Writer(target), dict[int, int](), dict[int, int]()
    writer.start(_PROFILE)
    for record in _readable(source):
        if isinstance(record, Schema) and record.id not in schemas:
            schemas[record.id] = writer.register_schema(record.name, record.encoding, record.data)
        elif isinstance(record, Channel) and record.id not in channels:
            channels[record.id] = writer.register_channel(
                record.topic, record.message_encoding, schemas.get(record.schema_id, 0), record.metadata
            )
        elif isinstance(record, Message):
            writer.add_message(channels[record.channel_id], record.log_time, record.data, record.publish_time)
        elif isinstance(record, Metadata):
            writer.add_metadata(record.name, record.metadata)
    writer.finish()


def mend(path: Path) -> bool:
    """Whether the file is whole now. One that is still being written is left alone."""
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        if not is_whole(file):
            with replacing(path) as draft:
                copy_whole(file, draft)
    return True


def _readable(file: BinaryIO) -> Iterator[McapRecord]:
    file.seek(0)
    with contextlib.suppress(*DAMAGE):
        yield from StreamReader(file, validate_crcs=True).records
