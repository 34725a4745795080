"""The log: for a terminal, for the journal, and under a flood."""

import re
import socket
import subprocess
import sys

from harness import PATIENCE, Process, ProgramTest, program

# Run in a mount namespace of its own, where an empty /run holds a stand-in for the journal.
UNDER_A_JOURNAL = """
import os, socket, subprocess, sys
subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/run"], check=True)
os.makedirs("/run/systemd/journal")
journal = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
journal.bind("/run/systemd/journal/socket")
streams = socket.create_server("/run/systemd/journal/stdout", family=socket.AF_UNIX)
stream = socket.socket(socket.AF_UNIX)
stream.connect("/run/systemd/journal/stdout")
subprocess.run(sys.argv[1:], stderr=stream)
print(journal.recv(4096, socket.MSG_DONTWAIT).decode())
"""


class Log(ProgramTest):
    def play_a_lab_series(self, port):
        ann = self.connect(port)
        ann.send("ann", "5")
        self.assertEqual(ann.read().line, "player1")
        ann.read()
        ann.close()

    def test_lines_are_timed_for_a_terminal(self):
        daemon = self.daemon()
        self.assertEqual(daemon.stop(), 0)
        self.assertRegex(daemon.output, r"\n\d{4}-\d\d-\d\d \d\d:\d\d:\d\d stopping: ")

    def test_lines_have_fields_for_the_journal(self):
        apart = ["unshare", "--map-root-user", "--mount"]
        if subprocess.run([*apart, "mount", "-t", "tmpfs", "tmpfs", "/run"]).returncode != 0:
            self.skipTest("this user may not make a mount namespace")
        taken = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        daemon = [program("noughtsd"), "--listen", f"127.0.0.1:{taken.getsockname()[1]}"]
        wrapper = Process([*apart, sys.executable, "-c", UNDER_A_JOURNAL, *daemon])
        self.addCleanup(wrapper.close)
        self.assertEqual(wrapper.wait(), 0, wrapper.output)
        fields = dict(line.split("=", 1) for line in wrapper.output.splitlines() if line)
        self.assertIn("cannot listen on", fields.pop("MESSAGE"))
        self.assertEqual(
            fields, {"PRIORITY": "3", "SYSLOG_IDENTIFIER": "noughtsd", "NOUGHTS_EVENT": "failed"}
        )

    def test_a_trace_shows_every_message_and_no_secret(self):
        daemon = self.daemon("--trace")
        ann = self.join(daemon, "ann", "token=sesame")
        ann.send(*["ping"] * 500, "\x1b[2J")
        ann.expect("error")
        ann.close()
        self.assertEqual(daemon.stop(), 0)
        self.assertEqual(daemon.output.count("pong"), 500)
        for hidden in "sesame", ann.welcome["resume"], "\x1b":
            self.assertNotIn(hidden, daemon.output)

    def test_a_flood_is_counted_instead_of_logged(self):
        daemon = self.daemon()
        for _ in range(90):  # More than the log takes of one name, but not yet a slowed loop.
            self.play_a_lab_series(daemon.port)
        self.assertEqual(daemon.stop(), 0)
        self.assertRegex(daemon.output, r"warning: too many \S+ lines: \d+ left out")
        self.assertIn("stopping", daemon.output)

    def test_a_reader_who_stalls_holds_up_neither_play_nor_the_exit(self):
        flags = "--listen=127.0.0.1:0", "--http=off", "--trace", "--state-dir", self.temp_dir()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        daemon = self.enterContext(subprocess.Popen([program("noughtsd"), *flags], **pipes))
        self.addCleanup(daemon.kill)
        found = (re.search(rb"players on \S+:(\d+)", line) for line in daemon.stdout)
        ann = self.connect(int(next(filter(None, found))[1]))
        ann.send("hello ann", *["ping"] * 10000, "play")  # Far more than a pipe holds.
        self.assertEqual(ann.play_out()["reason"], "rules")
        ann.close()
        daemon.terminate()
        self.assertEqual(daemon.wait(PATIENCE), 0)
