"""Lab programs as students write them: one recv() is one message, and nothing is stripped."""

import json
import random
import socket
import threading
import time
from collections import Counter

from harness import PATIENCE

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
DEFAULTS = {
    "greeting": [],
    "name": "{name}",
    "reply": ["{host}"],
    "again": ["Play Again"],
    "quit": ["Fun Times"],
    "again_reply": [],
    "after_move": [],
    "after_last_move": [],
    "terminator": "",
    "gap_ms": 200,
    "first": "client",
}


def digits(form="{}", base=1):
    return [form.format(cell + base) for cell in range(9)]


def pairs(form="{},{}", base=0):
    return [form.format(cell // 3 + base, cell % 3 + base) for cell in range(9)]


def save(dialect, directory):
    path = directory / f"dialect{len(list(directory.iterdir()))}.json"
    path.write_text(json.dumps(dialect))
    return path


class Peer:
    """What both sides share. Subclasses plant faults by overriding the small methods."""

    side = None

    def __init__(self, dialect=None, name="ann", matches=3, seed=0, splits_moves=False):
        self.dialect = {**DEFAULTS, "cells": digits(), **(dialect or {})}
        self.dialect.setdefault("host_cells", self.dialect["cells"])
        self.name = name
        self.matches = matches
        self.splits_moves = splits_moves
        self.rng = random.Random(seed)
        self.totals = Counter(played=0, wins=0, losses=0, ties=0)
        self.is_x = self.dialect["first"] == self.side
        self.board = [None] * 9
        self.spoke_last = False
        self.socket = None
        self.error = None

    def spell(self, text):
        is_name_taken = self.dialect["name"].replace("{name}", self.name).lower() == "player1"
        host = "player2" if is_name_taken else "player1"
        filled = text.replace("{name}", self.name).replace("{host}", host)
        return (filled + self.dialect["terminator"]).encode()

    def pause(self):
        """A person's time between two clicks."""
        time.sleep(self.dialect["gap_ms"] / 1000)

    def send(self, text, split=False):
        if self.spoke_last:
            self.pause()
        message = self.spell(text)
        for piece in [bytes([byte]) for byte in message] if split else [message]:
            self.socket.sendall(piece)
        self.spoke_last = True

    def recv(self):
        self.spoke_last = False
        terminator = self.dialect["terminator"].encode()
        message = b""
        # A program that has a terminator reads up to it.
        while not (message and message.endswith(terminator)):
            piece = self.socket.recv(1 if terminator else 1024)
            if not piece:
                raise EOFError("the other side closed")
            message += piece
        return message

    def recv_one_of(self, texts):
        return [self.spell(text) for text in texts].index(self.recv())

    def exchange(self, field, speaker):
        for text in self.dialect[field]:
            if speaker == self.side:
                self.send(text)
            else:
                self.recv_one_of([text])

    def free_cells(self):
        return [cell for cell in range(9) if self.board[cell] is None]

    def has_line(self, side):
        return any(all(self.board[cell] == side for cell in line) for line in LINES)

    def result(self):
        if self.has_line(self.side):
            return "wins"
        if self.has_line("host" if self.side == "client" else "client"):
            return "losses"
        return None if self.free_cells() else "ties"

    def choose(self):
        return self.rng.choice(self.free_cells())

    def clear_board(self):
        self.board = [None] * 9

    def opens(self):
        return self.dialect["first"]

    def move(self, mover):
        cells = self.dialect["cells" if mover == "client" else "host_cells"]
        if mover == self.side:
            cell = self.choose()
            self.send(cells[cell], self.splits_moves)
        else:
            cell = self.recv_one_of(cells)
            if self.board[cell]:
                raise ValueError(f"cell {cell} is taken")
        self.board[cell] = mover

    def play_match(self):
        mover = self.opens()
        while True:
            self.move(mover)
            result = self.result()
            if mover == "client" and result:
                self.exchange("after_last_move", "host")
            elif mover == "client":
                self.exchange("after_move", "client")
            if result:
                return result
            mover = "host" if mover == "client" else "client"

    def wants_more(self):
        return self.totals["played"] < self.matches

    def agree_on_rematch(self):
        if self.is_x:
            more = self.wants_more()
            self.send(self.dialect["again" if more else "quit"][0])
            return more
        if self.side == "client" and not self.wants_more():
            return False
        return self.recv_one_of([self.dialect["again"][0], self.dialect["quit"][0]]) == 0

    def meet(self):
        self.exchange("greeting", "host")
        if self.side == "client":
            self.send(self.dialect["name"])
        else:
            self.recv_name()
        self.exchange("reply", "host")

    def recv_name(self):
        before, has_name, after = self.dialect["name"].partition("{name}")
        message = self.recv().decode()
        if has_name:
            self.name = message[len(before):len(message) - len(self.spell(after))]
        if message.encode() != self.spell(self.dialect["name"]):
            raise ValueError(f"{message!r} is no name message")

    def part(self):
        pass

    def converse(self, connection):
        with connection:
            self.socket = connection
            connection.settimeout(PATIENCE)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.spoke_last = False
            self.board = [None] * 9
            self.meet()
            while True:
                self.totals.update(["played", self.play_match()])
                if not self.agree_on_rematch():
                    break
                self.clear_board()
                self.exchange("again_reply", "client" if self.opens() == "host" else "host")
            self.part()
        return self.totals

    def start(self, *arguments):
        """Runs in the background; a crash is kept as .error."""

        def guarded():
            try:
                self.run(*arguments)
            except (OSError, EOFError, ValueError, IndexError) as error:
                self.error = error

        self.thread = threading.Thread(target=guarded, daemon=True)
        self.thread.start()
        return self

    def finish(self):
        self.thread.join(3 * PATIENCE)
        assert not self.thread.is_alive(), "the peer is stuck"
        if self.error:
            raise self.error
        return self.totals


class Client(Peer):
    side = "client"

    def run(self, port):
        return self.converse(socket.create_connection(("127.0.0.1", port), PATIENCE))


class PatientClient(Client):
    """After quitting, it waits for the host to close."""

    def part(self):
        if extra := self.socket.recv(1024):
            raise ValueError(f"{extra!r} after quitting")


class Host(Peer):
    """It accepts one connection, once."""

    side = "host"

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(PATIENCE)
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"

    def run(self):
        with self.listener:
            connection, _ = self.listener.accept()
        return self.converse(connection)


# One of each kind of format. `auto` serves these.
GUESSABLE = {
    "digits from 1": {"cells": digits()},
    "digits from 0": {"cells": digits(base=0), "again": ["y"], "quit": ["n"]},
    "commas from 0": {"cells": pairs(), "again": ["Play again"], "quit": ["Fun times!"]},
    "commas from 1": {"cells": pairs(base=1), "again": ["rematch:yes"], "quit": ["rematch:no"]},
    "column first": {"cells": pairs("{1}{0}")},
    "dashes": {"cells": pairs("{}-{}", 1), "again": ["True"], "quit": ["False"]},
    "tuples": {"cells": pairs("({}, {})"), "again": ["RESTART"], "quit": ["EXIT"]},
    "buttons": {"cells": digits("btn{}")},
    "marks": {"cells": pairs("{}{}x"), "host_cells": pairs("{}{}o")},
    "signed": {"cells": digits("{{name}} took {}", 0)},
    "json": {"cells": pairs('{{"x": {}, "y": {}}}'), "quit": ['{"play_again": false}']},
}
STATED = {
    "words": {"cells": "nw n ne w c e sw s se".split(), "quit": ["enough"]},
    "letters": {"cells": [column + row for row in "123" for column in "ABC"]},
    "greeting": {"greeting": ["Welcome", "Who is there?"], "reply": ["{host}", "Begin"]},
    "no reply": {"cells": pairs("{} {}"), "reply": []},
    "wrapped names": {"name": "<{name}>", "reply": ["<{host}>"]},
    "named cells": {"cells": digits("{}@{{name}}"), "host_cells": digits("{}@{{host}}")},
    "chatter": {"after_move": ["Over to you"], "after_last_move": ["Done"], "again_reply": ["OK"]},
    "terminator": {"cells": pairs(), "terminator": ";"},
    "host first": {"first": "host", "greeting": ["{host}"], "reply": []},
}
STATED = {kind: {"cells": digits(), **dialect} for kind, dialect in STATED.items()}
KINDS = {**GUESSABLE, **STATED}
