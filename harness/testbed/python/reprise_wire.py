"""Frames to and from Reprise: little-endian integers, and text and lists after their length."""

from __future__ import annotations

import os
import socket
import struct
from collections.abc import Collection


class Request:
    """A frame from Reprise, read field by field."""

    def __init__(self, body: bytes) -> None:
        self._body = body
        self._position = 0

    def _take(self, length: int) -> bytes:
        self._position += length
        return self._body[self._position - length : self._position]

    def integer(self) -> int:
        return int.from_bytes(self._take(4), "little", signed=True)

    def wide(self) -> int:
        return int.from_bytes(self._take(8), "little", signed=True)

    def text(self) -> str:
        return self._take(self.integer()).decode()


def integer(value: int) -> bytes:
    return struct.pack("<i", value)


def wide(value: int) -> bytes:
    return struct.pack("<q", value)


def text(value: str) -> bytes:
    encoded = value.encode(errors="replace")
    return integer(len(encoded)) + encoded


def integers(values: Collection[int]) -> bytes:
    return struct.pack(f"<i{len(values)}i", len(values), *values)


class Channel:
    """The socket to Reprise. Forked processes share it, and take turns."""

    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(os.environ["REPRISE_SOCKET"])
        self._reader = self._socket.makefile("rb")

    def receive(self) -> Request | None:
        length = self._reader.read(4)
        return Request(self._reader.read(int.from_bytes(length, "little"))) if length else None

    def send(self, *fields: bytes) -> None:
        body = b"".join(fields)
        self._socket.sendall(integer(len(body)) + body)
