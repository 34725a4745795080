"""A WebSocket client of /play that can also send what no browser would."""

import socket
import struct

from harness import PATIENCE, Message, Player

TEXT, BINARY, CLOSE, PING, PONG, MORE = 1, 2, 8, 9, 10, 0
KEY, ACCEPT = "dGhlIHNhbXBsZSBub25jZQ==", "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="  # From RFC 6455.


def frame(payload, kind=TEXT, is_last=True):
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else struct.pack("!BH", 0x80 | 126, size)
    masked = bytes(byte ^ 0x55 for byte in payload)
    return bytes([0x80 * is_last | kind]) + length + b"\x55" * 4 + masked


class WebSocketPlayer(Player):
    """Its .status is the handshake's, and .head the whole of that answer's head."""

    def __init__(self, address, headers=None, source=None):
        self.socket = socket.create_connection(address, PATIENCE, source and (source, 0))
        fields = {
            "Host": "%s:%d" % address,
            "Upgrade": "websocket",
            "Connection": "keep-alive, Upgrade",
            "Sec-WebSocket-Key": KEY,
            "Sec-WebSocket-Version": "13",
            **(headers or {}),
        }
        lines = ["GET /play HTTP/1.1", *(f"{key}: {value}" for key, value in fields.items())]
        self.socket.sendall("\r\n".join([*lines, "", ""]).encode())
        self._lines = self.socket.makefile("rb")
        self.head = b"".join(iter(self._lines.readline, b"\r\n")).decode()
        self.status = int(self.head.split()[1])

    def send(self, *lines):
        self.socket.sendall(b"".join(frame(line.encode()) for line in lines))

    def read_frame(self):
        kind, size = self._lines.read(2)
        if size == 126:
            (size,) = struct.unpack("!H", self._lines.read(2))
        return kind & 0x0F, self._lines.read(size)

    def read(self):
        while (received := self.read_frame())[0] == TEXT:
            assert b"\n" not in received[1], received
            if not received[1].startswith(b"#"):
                return Message(received[1].decode())
        assert received[0] == CLOSE, received
        (self.close_code,) = struct.unpack("!H", received[1][:2])
        return None
