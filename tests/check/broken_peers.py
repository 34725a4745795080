"""Students' mistakes, each to be mixed into a sound client or host."""

import pickle
import socket
import time

from lab_peers import LINES, digits


class Steady:
    """No mistake: it lets the checker lead it to every ending."""

    def choose(self):
        return self.free_cells()[0]


class Mute(Steady):
    def meet(self):
        while self.recv():
            pass


class WrongName(Steady):
    def spell(self, text):
        own = "{name}" if self.side == "client" else "{host}"
        return b"Mr. Bean" if text == own else super().spell(text)


class Hasty(Steady):
    """It speaks without waiting for the other's name."""

    def meet(self):
        self.send("ann")
        if self.side == "client":
            self.checker.expect('received "ann"')
        self.socket.sendall(b"5")
        self.recv()


class WrongOpener(Steady):
    def opens(self):
        return "host"


class WrongOpenerAtOnce(WrongOpener):
    def pause(self):
        pass


class TakesTurnsToOpen(Steady):
    def opens(self):
        return "host" if self.totals["played"] % 2 else "client"


class PlaysTakenCell(Steady):
    def choose(self):
        return self.board.index(self.side) if self.side in self.board else super().choose()


class MovesTwice(Steady):
    def move(self, mover):
        if mover == self.side and self.side in self.board:
            self.socket.sendall(b"98")
            self.recv()
        super().move(mover)


class Garbles(Steady):
    def send(self, text, split=False):
        super().send("\x1b[2J" if text.isdigit() and self.side in self.board else text)


class Floods(Steady):
    def send(self, text, split=False):
        super().send("z" * 100_000 if text.isdigit() else text)


class Crashes(Steady):
    def choose(self):
        if self.side in self.board:
            raise IndexError("list index out of range")
        return super().choose()


def blind_to(ending):
    class Blind(Steady):
        def result(self):
            result = super().result()
            return None if result == ending else result

        def choose(self):
            while not self.free_cells():
                self.recv()
            return super().choose()

    return type(f"BlindTo{ending.title()}", (Blind,), {})


def misses(missed):
    class Misses(Steady):
        def has_line(self, side):
            lines = (line for line in LINES if line not in missed)
            return any(all(self.board[cell] == side for cell in line) for line in lines)

    return Misses


class SeesLinesOfTwo(Steady):
    def has_line(self, side):
        return any(sum(self.board[cell] == side for cell in line) > 1 for line in LINES)


class KeepsItsBoard(Steady):
    def clear_board(self):
        pass


class PlaysOnce(Steady):
    def agree_on_rematch(self):
        return False


class OwnWordForAgain(Steady):
    def spell(self, text):
        return super().spell("yes" if text == "Play Again" else text)


class OwnWordForQuit(Steady):
    def spell(self, text):
        return super().spell("no" if text == "Fun Times" else text)


class NeverQuits(Steady):
    def agree_on_rematch(self):
        return bool(self.recv())


class AddsLineEnds(Steady):
    def send(self, text, split=False):
        super().send(text + "\n")


class NeverPauses(Steady):
    def agree_on_rematch(self):
        if not self.wants_more():
            return super().agree_on_rematch()
        self.held = b"Play Again"
        return True

    def send(self, text, split=False):
        self.spoke_last = False
        super().send(vars(self).pop("held", b"").decode() + text)


class Shouts(Steady):
    def send(self, text, split=False):
        super().send(text.replace("{host}", "Player1").replace("Play Again", "PLAY AGAIN"))


class IgnoresHangUp(Steady):
    def recv(self):
        try:
            return super().recv()
        except EOFError:
            self.kept_open = self.socket.dup()
            raise


class Lingers(Steady):
    def part(self):
        while self.recv():
            pass


def speaks(title, **fields):
    """A sound program, in a dialect that the checker is not told of."""

    def __init__(self, dialect=None, **options):
        super(kind, self).__init__({**(dialect or {}), **fields}, **options)

    kind = type(title, (Steady,), {"__init__": __init__})
    return kind


WaitsForGreeting = speaks("WaitsForGreeting", greeting=["Welcome"])
WaitsForGameOver = speaks("WaitsForGameOver", after_last_move=["Game Over"])
Echo = speaks("Echo", again_reply=["Play Again"])
WrapsNames = speaks("WrapsNames", name="username,{name}", reply=["username,{host}"])
NoReply = speaks("NoReply", reply=[])
WantsY = speaks("WantsY", again=["y"], quit=["n"])
CountsFromZero = speaks("CountsFromZero", cells=digits(base=0))
WantsPlayer2 = speaks("WantsPlayer2", reply=["player2"])


def gives_up(fault):
    class GivesUp(fault):
        def recv(self):
            self.socket.settimeout(3)
            return super().recv()

    return type(f"{fault.__name__}AndGivesUp", (GivesUp,), {})


class WaitsForY(Steady):
    def agree_on_rematch(self):
        while self.recv() != b"y":
            pass
        return True


class NoReplyAndSlow(NoReply):
    """Its user clicks only after the host's name has arrived."""

    def meet(self):
        super().meet()
        self.checker.expect('sent +"player1"')


class MarksBothAlike(Steady):
    def result(self):
        return "wins" if any(all(self.board[cell] for cell in line) for line in LINES) else None


class NewlineAfterName(Steady):
    def spell(self, text):
        return super().spell(text) + (b"\n" if text in ("{name}", "{host}") else b"")


class NewlineAfterNameAndCloses(NewlineAfterName):
    def play_match(self):
        self.send("5")
        raise EOFError


class Pickles(Steady):
    def spell(self, text):
        return pickle.dumps(super().spell(text).decode())


class CrashesOnFullBoard(Steady):
    def result(self):
        if not self.free_cells():
            raise IndexError("cannot choose from an empty sequence")
        return super().result()


def crashes_on(ending):
    class CrashesOn(Steady):
        def result(self):
            if super().result() == ending:
                raise IndexError("list index out of range")
            return super().result()

    return type(f"CrashesOn{ending.title()}", (CrashesOn,), {})


class CrashesOnRematch(Steady):
    def clear_board(self):
        raise IndexError("list assignment index out of range")


class EchoesEarly(Steady):
    """It sends its own Play Again first, and is slow to read the client's."""

    def agree_on_rematch(self):
        self.send("Play Again")
        self.socket.recv(1, socket.MSG_PEEK)
        time.sleep(0.05)
        return super().agree_on_rematch()

    def exchange(self, field, speaker):
        if field != "again_reply":
            super().exchange(field, speaker)


class DeclinesInWords(Steady):
    def agree_on_rematch(self):
        if not self.wants_more():
            self.send("Fun Times")
        return super().agree_on_rematch()
