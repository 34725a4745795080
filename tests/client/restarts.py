"""noughts, noughts watch and noughts-bot at hosts that restart, and lose the last moments."""

import json
import shlex
import signal
import socket
import sys

from harness import PATIENCE, ProgramTest, eventually

START = "start match=7 game=tictactoe seat=first first=ann second=bob\n"

# Each logs what it reads, and takes the first move on offer.
EXEC_BOT = """
import sys
for line in sys.stdin:
    print(line, end="", file=sys.stderr, flush=True)
    if line.startswith("turn"):
        print(line.split("legal=")[1][0], flush=True)
"""
# With an argument, every process but the first takes the last move instead.
CODINGAME_BOT = """
import os, sys
is_fickle = len(sys.argv) > 1 and os.path.exists(sys.argv[1])
if len(sys.argv) > 1:
    open(sys.argv[1], "w").close()
while True:
    last, legal = input(), [input() for _ in range(int(input()))]
    print("after", last, "of", len(legal), file=sys.stderr, flush=True)
    print(sorted(legal)[-1 if is_fickle else 0], flush=True)
"""


def moved(*moves, first=0):
    return "".join(f"moved match=7 ply={first + i} move={move}\n" for i, move in enumerate(moves))


def turn(ply):
    return f"turn match=7 ply={ply} time=600000\n"


class LostMoves(ProgramTest):
    """A scripted host. For a bot, it loses some of the moves 1 5 2 3 and ann's answer, 4."""

    def converse(self, listener, steps):
        with listener.accept()[0] as host, host.makefile("r") as lines:
            host.settimeout(PATIENCE)
            for due, answer in steps:
                self.assertRegex(lines.readline(), "^" + due)
                host.sendall(answer.encode())

    def bot_log(self, kind, source, steps, *arguments):
        directory = self.temp_dir()
        (directory / "bot.py").write_text(source)
        command = shlex.join([sys.executable, str(directory / "bot.py"), *arguments])
        welcome = ("hello", "welcome version=1 name=ann resume=key\n")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            bot = self.start(
                "noughts-bot", "127.0.0.1:%d" % listener.getsockname()[1], "--name", "ann",
                "--strategy", f"{kind}:{command}", "--turn-time", "1m", "--log-dir", directory)
            self.converse(listener, [
                welcome, ("play", START + turn(0)), ("move 1 ", moved(1, 5) + turn(2)),
                ("move 2 ", moved(2, 3, first=2) + turn(4)), ("move 4 ", "")])
            *steps, (last, answer) = steps
            over = "over match=7 result=win winner=first reason=resigned\n"
            self.converse(listener, [welcome, *steps, (last, answer + over), ("quit", "bye\n")])
        self.assertEqual(bot.wait(), 0, bot.output)
        self.assertIn("ann played 1: won 1", bot.output)
        self.assertIn("the host lost the end of match 7", bot.output)
        return (directory / "ann.log").read_text()

    SAME = [("ping", START + moved(1, 5) + turn(2) + "pong\n"),
            ("move 2 ", moved(2, 3, first=2) + turn(4)), ("move 4 ", moved(4, first=4))]

    def other_way(self, answer):
        return [("ping", START + moved(1, 5, 2, 4) + turn(4) + "pong\n"),
                (f"move {answer} ", moved(answer, first=4))]

    def test_a_persons_move_is_sent_again_unless_the_board_went_back(self):
        welcome = ("hello", "welcome version=1 name=ann resume=key\n")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            ann = self.start("noughts", "play", "127.0.0.1:%d" % listener.getsockname()[1],
                             "--name", "ann")
            for line in ("1", "2", "9", "quit"):
                ann.type(line)
            self.converse(listener, [welcome, ("play", START + turn(0)), ("move 1 ", "")])
            again = [welcome, ("ping", START + turn(0) + "pong\n")]
            self.converse(listener, [*again, ("move 1 ", moved(1, 5) + turn(2)), ("move 2 ", "")])
            self.converse(listener, [*again, ("move 9 ", moved(9, 5) + turn(2)), ("quit", "bye\n")])
        self.assertEqual(ann.wait(), 0, ann.output)
        self.assertIn("the match goes on from move 1", ann.output)

    def words(self, log):
        known = ("start", "moved", "turn", "over")
        return " ".join(word for word in log.split() if word in known)

    def test_a_bot_notices_nothing_if_the_same_moves_are_made(self):
        self.assertEqual(self.words(self.bot_log("exec", EXEC_BOT, self.SAME)),
                         "start turn moved moved turn moved moved turn moved over")
        self.assertEqual(self.bot_log("codingame", CODINGAME_BOT, self.SAME).count("after"), 3)

    def test_an_exec_bot_is_told_the_match_afresh_if_it_goes_another_way(self):
        log = self.bot_log("exec", EXEC_BOT, self.other_way(3))
        self.assertEqual(self.words(log.partition("reason=aborted")[2]),
                         "start moved moved moved moved turn moved over")
        self.assertIn("position=XX.OO....", log)

    def test_a_codingame_bot_is_led_back_to_the_position(self):
        log = self.bot_log("codingame", CODINGAME_BOT, self.other_way(3))
        self.assertIn("after -1 -1 of 9\nafter 1 1 of 7\nafter 1 0 of 5\n", log)

    def test_a_codingame_bot_that_chooses_differently_is_given_no_choice(self):
        marker = str(self.temp_dir() / "marker")
        log = self.bot_log("codingame", CODINGAME_BOT, self.other_way(9), marker)
        self.assertIn("after -1 -1 of 1\nafter 1 1 of 1\nafter 1 0 of 5\n", log)


class RealDaemon(ProgramTest):
    def restart(self, daemon, number=signal.SIGTERM, keeps_state=True):
        daemon.stop(number)
        return self.daemon("--listen", daemon.address, "--house", "random",
                           state_dir=daemon.state_dir if keeps_state else None)

    def test_two_bots_count_every_match_once(self):
        daemon = self.daemon()
        bots = {name: self.start("noughts-bot", daemon.address, "--name", name, "--vs", other,
                                 "--strategy", "random", "--matches", 400, "--json")
                for name, other in [("ann", "bob"), ("bob", "ann")]}
        for played, number in enumerate([signal.SIGKILL, signal.SIGTERM] * 2):
            eventually(lambda: daemon.get("/status")["played"] > 50 * played, "some matches")
            daemon = self.restart(daemon, number)
        for name, bot in bots.items():
            self.assertEqual(bot.wait(), 0, bot.output)
            report, record = json.loads(bot.expect(r"^\{.*")[0]), daemon.get(f"/players/{name}")
            self.assertEqual(report["played"], 400)
            for key in ("played", "wins", "losses", "ties"):
                self.assertEqual(report[key], record[key], key)

    def test_a_person_waits_plays_and_has_a_rematch_through_restarts(self):
        daemon = self.daemon()
        ann = self.start("noughts", "join", daemon.address, "--name", "ann", "--vs", "bob",
                         "--seat", "first", "--clock", "9m+0")
        ann.expect("Waiting for bob")
        daemon = self.restart(daemon)
        ann.expect(r"(?s)The host is restarting.*Connected again")
        self.start("noughts-bot", daemon.address, "--name", "bob", "--vs", "ann", "--matches", 9,
                   "--clock", "9m+0")
        ann.type("5")
        ann.expect(r"(?s)Move 2: .*Clocks: ann [89]:\d\d, bob [89]:\d\d")
        watcher = self.start("noughts", "watch", daemon.address)
        watcher.expect("Move 2: ")

        seen = len(ann.output)
        daemon = self.restart(daemon)
        watcher.expect("Connected again")
        ann.expect("Connected again", seen)
        ann.type("resign")
        watcher.expect("ann resigned")
        self.assertEqual(watcher.output.count("Move 1: "), 1)

        seen = ann.expect("Play again").end()
        self.restart(daemon, signal.SIGKILL, keeps_state=False)
        ann.expect("Connected again", seen)
        for line in ("y", "5", "resign", "n"):
            ann.type(line)
        self.assertEqual(ann.wait(), 0, ann.output)
        self.assertRegex(ann.output, r"Played: +2\n")
