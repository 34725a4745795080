"""Runs the manual's commands as they are printed, but on the test's own ports and folders."""

import contextlib
import os
import re
import signal
import textwrap

from harness import BIN_DIR, SOURCE_DIR, Process, ProgramTest


def blocks(page, language="sh"):
    """The examples of a Markdown page in one language; those in none are output."""
    text = (SOURCE_DIR / page).read_text()
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(block) for kind, block in found if kind == language]


def block(page, words, language="sh"):
    """The one example that has these words in it."""
    (found,) = [each for each in blocks(page, language) if words in each]
    return found


def man_examples(page):
    text = (SOURCE_DIR / "man" / page).read_text()
    section = re.search(r"^\.Sh EXAMPLES\n(.*?)^\.Sh", text, re.DOTALL | re.MULTILINE)[1]
    found = re.findall(r"(?ms)^\.Dl ([^\n]*)|^\.Bd [^\n]*\n(.*?)^\.Ed", section)
    examples = [(line + lines).replace("\\(aq", "'").replace("\\e", "\\") for line, lines in found]
    return [re.sub(r"(?m)^\$ ", "", example) for example in examples]


def end_group(pid):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


class GuideTest(ProgramTest):
    def setUp(self):
        self.folder, self.state_dir = self.temp_dir(), self.temp_dir()

    def shell(self, commands):
        environment = {**os.environ, "PATH": f"{BIN_DIR}:{os.environ['PATH']}", "no_proxy": "*"}
        environment.update(STATE_DIRECTORY=str(self.state_dir), XDG_STATE_HOME=str(self.folder))
        commands = 'sudo() { "$@"; }\n' + commands
        process = Process(
            ["sh", "-ec", commands], cwd=self.folder, env=environment, start_new_session=True
        )
        self.addCleanup(process.close)
        self.addCleanup(end_group, process.pid)
        return process

    def finish(self, commands):
        process = self.shell(commands)
        self.assertEqual(process.wait(), 0, process.output)
        return process.output

    def finish_on(self, daemon, commands):
        """Runs commands that are written for a server on the default ports."""
        commands = commands.replace("noughts-bot --", "noughts-bot 127.0.0.1:7333 --")
        commands = commands.replace("127.0.0.1:7333", daemon.address)
        return self.finish(commands.replace("127.0.0.1:7380", daemon.http_address))
