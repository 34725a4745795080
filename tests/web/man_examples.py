"""The examples of noughts-http(7), run as they are printed."""

import os
import re
import shutil
import signal

from harness import SOURCE_DIR, Process
from fixtures import SpectatorTest

MANUAL = (SOURCE_DIR / "man/noughts-http.7").read_text()


def examples():
    """Each command with the output that is shown for it."""
    for block in re.findall(r"^\.Bd -literal.*\n(\$ (?s:.*?))^\.Ed", MANUAL, re.MULTILINE):
        text = block.replace("\\e", "\\").replace("\\&", "")
        yield re.fullmatch(r"\$ ((?:.*[|\\]\n)*.*)\n((?s:.*))", text).groups()


class Manual(SpectatorTest):
    def test_each_example_prints_what_the_page_shows(self):
        if not shutil.which("curl") or not shutil.which("jq"):
            self.skipTest("install curl and jq")
        self.finish()
        self.begin("5", "bob", "ann")
        self.assertEqual(len(list(examples())), MANUAL.count("\n$ "))
        for command, shown in examples():
            with self.subTest(command):
                command = command.replace("localhost:7380", self.server.http_address)
                environment = os.environ | {"no_proxy": "*"}
                shell = Process(["sh", "-c", command], env=environment, start_new_session=True)
                self.addCleanup(shell.close)
                if "/events" in command:  # A feed never ends.
                    try:
                        shell.expect(re.escape(shown))
                    finally:
                        os.killpg(shell.pid, signal.SIGTERM)
                else:
                    self.assertEqual((shell.wait(), shell.output), (0, shown))

    def test_it_names_every_route_and_metric(self):
        for path in self.server.get("/openapi.json")["paths"]:
            self.assertIn(".It Pa " + path.split("{")[0], MANUAL)
        for name in re.findall(r"# TYPE (\w+)", self.server.fetch("/metrics").text):
            self.assertIn(name, MANUAL)
