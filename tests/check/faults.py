"""Each planted fault fails one check, and its hint gives the causes that fit and no other."""

import re
import socket

import broken_peers as broken
from checker_test import ATTENTIVE, BRIEFLY, BRISK, DIGITS, CheckerTest, mix
from lab_peers import KINDS, Client, Host, save

BOTH = (Host, Client)
SILENT = "sent nothing for 4s"
CLOSED = "closed the connection"
GAVE_UP = "sent nothing for .*s and then closed"

# How a hint shows that it offers each cause.
CAUSES = {
    "greeting": r"greeting",
    "no-name": r"does not send its name",
    "odd-name": r"isalnum",
    "wrapped": r"wrapped",
    "name-as-move": r"name for a move",
    "fixed-name": r"--host-name",
    "newline": r"name ended with a newline",
    "pickle": r"pickle",
    "who-starts": r"moves? first",
    "taken": r"cell is taken",
    "twice": r"moved twice",
    "spelling": r"spelled as expected|spells|cannot read the host's move",
    "win-test": r"its test for a win",
    "missed-end": r"did not notice|missed that",
    "game-over": r"Game Over",
    "echo": r"echo",
    "old-board": r"last match's marks|clear the board that",
    "word": r'"y"|exactly the (expected )?words',
    "left": r'left too early|send "Fun Times" before',
    "crash": r"crashed",
    "plays-on": r"start no other match",
}

# The fault, the sides that can have it, the check that fails, its text, and the causes.
FAULTS = [
    (broken.Mute, (Host,), "name-exchange", SILENT, "no-name"),
    (broken.WaitsForGreeting, (Client,), "name-exchange", SILENT, "greeting"),
    (broken.gives_up(broken.WaitsForGreeting), (Client,), "name-exchange", GAVE_UP, "greeting"),
    (broken.WaitsForGreeting, (Host,), "name-exchange", '"Welcome"', "greeting"),
    (broken.WrongName, (Client,), "name-exchange", '"Mr. Bean"', "odd-name"),
    (broken.WrapsNames, (Client,), "name-exchange", '"username,ann"', "wrapped"),
    (broken.Pickles, (Client,), "name-exchange", r"\\x80", "pickle"),
    (broken.Hasty, (Host,), "name-exchange", "before it had", "greeting"),
    (broken.Hasty, (Client,), "name-exchange", "before it had", "name-as-move"),
    (broken.NoReplyAndSlow, (Client,), "legal-moves", CLOSED, "name-as-move crash"),
    (broken.WantsPlayer2, (Client,), "first-move", CLOSED, "name-as-move fixed-name who-starts"),
    (broken.WrongOpener, (Host,), "first-move", '"1"', "who-starts"),
    (broken.WrongOpenerAtOnce, (Host,), "first-move", '"player11"|"1"', "who-starts"),
    (broken.WrongOpener, (Client,), "first-move", SILENT, "who-starts fixed-name"),
    (broken.TakesTurnsToOpen, (Host,), "first-move", '"1"', "who-starts"),
    (broken.TakesTurnsToOpen, (Client,), "first-move", SILENT, "who-starts echo"),
    (broken.PlaysTakenCell, BOTH, "legal-moves", "taken", "taken"),
    (broken.MovesTwice, BOTH, "legal-moves", '"98"', "twice spelling"),
    (broken.Garbles, BOTH, "legal-moves", r'"\\x1b\[2J"', "spelling"),
    (broken.Floods, BOTH, "legal-moves", 'zzz"...', "spelling"),
    (broken.CountsFromZero, (Host,), "legal-moves", "first move was due", "spelling crash"),
    (broken.Crashes, (Host,), "legal-moves", CLOSED, "crash win-test"),
    (broken.Crashes, (Client,), "legal-moves", CLOSED, "crash name-as-move spelling"),
    (broken.SeesLinesOfTwo, (Client,), "legal-moves", "Play Again", "win-test fixed-name"),
    (broken.MarksBothAlike, (Client,), "legal-moves", "Play Again", "fixed-name win-test"),
    (broken.blind_to("losses"), BOTH, "stops-at-loss", "it had lost", "missed-end"),
    (broken.blind_to("wins"), (Host,), "stops-at-win", "it had won", "missed-end crash"),
    (broken.blind_to("wins"), (Client,), "stops-at-win", SILENT, "missed-end"),
    (broken.blind_to("ties"), (Host,), "stops-at-tie", SILENT + ".*was full", "missed-end"),
    (broken.blind_to("ties"), (Client,), "stops-at-tie", SILENT, "missed-end game-over"),
    (broken.CrashesOnFullBoard, BOTH, "stops-at-tie", CLOSED + ".*was full", "crash left"),
    (broken.crashes_on("wins"), BOTH, "stops-at-win", CLOSED, "crash left"),
    (broken.WaitsForGameOver, (Client,), "stops-at-(win|tie)", SILENT, "game-over"),
    (
        broken.gives_up(broken.WaitsForGameOver),
        (Client,),
        "stops-at-(win|tie)",
        GAVE_UP,
        "game-over missed-end crash left",
    ),
    (broken.KeepsItsBoard, (Host,), "rematch", CLOSED, "old-board word"),
    (broken.KeepsItsBoard, (Client,), "rematch", "first rematch", "old-board"),
    (broken.PlaysOnce, (Host,), "rematch", CLOSED, "left crash"),
    (broken.PlaysOnce, (Client,), "quit", CLOSED, "left crash"),
    (broken.CrashesOnRematch, (Client,), "rematch", CLOSED, "crash"),
    (broken.CrashesOnRematch, (Host,), "rematch", CLOSED, "crash word"),
    (broken.WantsY, (Host,), "rematch", CLOSED, "crash word"),
    (broken.WaitsForY, (Host,), "rematch", SILENT, "word"),
    (broken.WantsY, (Client,), "rematch", '"y', "word"),
    (broken.Echo, (Client,), "rematch", SILENT, "echo"),
    (broken.gives_up(broken.Echo), (Client,), "rematch", GAVE_UP, "echo who-starts crash"),
    (broken.Echo, (Host,), "rematch", '"Play Again"', "echo"),
    (broken.EchoesEarly, (Host,), "rematch", '"Play Again"', "echo"),
    (broken.OwnWordForQuit, (Client,), "quit", '"no"', "word"),
    (broken.NeverQuits, (Host,), "quit", "played on", "plays-on"),
]


def causes_in(hint):
    return {cause for cause, pattern in CAUSES.items() if re.search(pattern, hint)}


class Faults(CheckerTest):
    def assert_diagnosis(self, findings, check, text, causes):
        failed = findings.named("fail")
        self.assertEqual((findings.status, len(failed)), (1, 1), findings.output)
        finding = findings[failed[0]]
        self.assertRegex(failed[0], f"^{check}$", finding)
        self.assertRegex(finding["text"], text)
        self.assertIn("; expected ", finding["text"])
        self.assertEqual(causes_in(finding["hint"]), set(causes.split()), finding["hint"])
        self.assertNotIn("\x1b", findings.output)

    def is_diagnosed(self, fault, side, check, text, causes):
        is_out_of_turn = check in ("name-exchange", "first-move", "stops-at-loss")
        flags = BRIEFLY if SILENT in text else ATTENTIVE if is_out_of_turn else ()
        findings = self.check(mix(fault, side)(matches=6), *DIGITS, *flags)
        self.assert_diagnosis(findings, check, text, causes)

    def a_newline_after_the_name_alone_needs_no_timeout(self, fault):
        findings = self.check(mix(fault, Client)())
        self.assert_diagnosis(findings, "line-ends", r'sent "\d"', "newline")

    def a_crash_fails_where_the_host_plays_x(self):
        dialect = KINDS["host first"]
        client = mix(broken.crashes_on("wins"), Client)(dialect, matches=1000)
        findings = self.check(client, "--dialect", save(dialect, self.temp_dir()), *ATTENTIVE)
        self.assert_diagnosis(findings, "stops-at-win", CLOSED, "crash left")
        self.assertEqual((findings.complete, findings["rematch"]["status"]), (False, "pass"))

    def a_skip_does_not_deny_what_happened(self):
        findings = self.check(mix(broken.WantsY, Host)(), *DIGITS)
        self.assertRegex(findings["stops-at-loss"]["text"], "^it had lost, but")
        self.assertEqual(findings["stops-at-win"]["text"], "it won no match")

    def learning_that_fails_is_not_complete(self):
        client = mix(broken.WantsPlayer2, Client)()
        findings = self.check(client, "--save-dialect", self.temp_dir() / "mine.json")
        self.assertEqual((findings.status, findings.complete), (1, False))

    def the_cause_is_shown_long_before_the_timeout(self, fault, cause):
        checker = self.start("noughts-check", "client", "--listen", "127.0.0.1:0", *DIGITS, *BRISK)
        port = int(checker.expect(r"listening on \S+:(\d+)\s")[1])
        client = mix(fault, Client)(matches=6).start(port)
        checker.expect(rf"Still waiting .*\n +hint: .*{CAUSES[cause]}")
        client.socket.shutdown(socket.SHUT_RDWR)
        self.assertEqual(checker.wait(), 1)

    def test_each_fault_gets_its_own_diagnosis(self):
        soon = self.the_cause_is_shown_long_before_the_timeout
        newline = self.a_newline_after_the_name_alone_needs_no_timeout
        self.side_by_side(
            [
                *(
                    (self.is_diagnosed, fault, side, *verdict)
                    for fault, sides, *verdict in FAULTS
                    for side in sides
                ),
                (newline, broken.NewlineAfterName),
                (newline, broken.NewlineAfterNameAndCloses),
                (self.a_crash_fails_where_the_host_plays_x,),
                (self.a_skip_does_not_deny_what_happened,),
                (self.learning_that_fails_is_not_complete,),
                (soon, broken.WaitsForGreeting, "greeting"),
                (soon, broken.WaitsForGameOver, "game-over"),
                (soon, broken.Echo, "echo"),
            ]
        )
