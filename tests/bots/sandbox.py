"""What the sandbox promises, tried on this test's own files and its own listener."""

import os
import signal
import socket

from harness import descendants, eventually, is_running, read_or_empty, run
from submissions import SHELL, SubmissionTest, needs_sandbox, python_bot

TRIES = """
import socket
def attempt(action):
    try:
        action()
        return "done"
    except (OSError, MemoryError):
        return "refused"
def write(path, size=1):
    with open(path, "wb") as file:
        file.write(bytes(size))
def start_processes(count):
    for _ in range(count):
        if os.fork() == 0:
            time.sleep(60)
            os._exit(0)
outcomes = " ".join([{attempts}])
"""


@needs_sandbox
class Guarantees(SubmissionTest):
    def outcomes(self, actions, *flags, folder=None, **options):
        """What became of each action, in a submission that then plays a match."""
        setup = TRIES.format(attempts=", ".join(f"attempt(lambda: {a})" for a in actions))
        folder = self.hand_in({"ann/bot.py": python_bot(setup, "outcomes")}, folder)
        self.hand_in({"bob/run": SHELL}, folder)
        self.contest(folder, "--matches", 1, *flags, **options)
        self.assertEqual(self.rows[0]["reason"], "rules", self.stderr)
        return dict(zip(actions, self.rows[0]["comments"].split(" | ")[0].split()[1:], strict=True))

    def test_it_reaches_nothing_outside_its_folder(self):
        folder, home = self.temp_dir(), self.hand_in({"grades.csv": ""})
        with socket.create_server(("127.0.0.1", 0)) as listener:
            actions = [
                f"socket.create_connection({listener.getsockname()})",
                f"open('{home}/grades.csv')",
                f"open('{folder}/bob/run')",
                "open('../bob/run')",
                f"os.kill({os.getpid()}, 0)",
                "open(os.environ.get('GRADES', ''))",
                "write('note')",
                f"write('{home}/note')",
            ]
            environment = {**os.environ, "HOME": str(home), "GRADES": "/dev/null"}
            for flags, outcome in (([], "refused"), (["--no-sandbox"], "done")):
                found = self.outcomes(actions, *flags, folder=folder, env=environment)
                self.assertEqual(found, dict.fromkeys(actions, outcome))

    def test_it_has_a_small_scratch_space_and_limits(self):
        expected = {
            "write('/tmp/small', 1 << 20)": "done",
            "write('/tmp/large', 20 << 20)": "refused",
            "write('/note')": "refused",
            "write('/dev/note')": "refused",
            "bytearray(20 << 20)": "done",
            "bytearray(300 << 20)": "refused",
            "start_processes(4)": "done",
            "start_processes(70)": "refused",
        }
        self.assertEqual(self.outcomes(list(expected), "--memory", "256M"), expected)

    def test_its_processes_share_one_limit_on_memory(self):
        setup = "os.fork(); os.fork(); held = b'x' * (30 << 20); time.sleep(60)"
        self.contest(self.hand_in({"ann/bot.py": setup.join(["import os, time\n", "\n"])}),
                     "--bot=bob=easy", "--matches", 1, "--memory", "64M")
        self.assertIn("used more than its 64 MiB of memory", self.stderr)

    def test_nothing_is_left_running(self):
        stays = "#!/bin/sh\ntrap '' TERM HUP\nsetsid sleep 600 &\nsleep 600\n"
        flags = ["--game", "tictactoe", "--bots", self.hand_in({"ann/run": stays}), "--bot=b=easy"]

        def sleepers():
            names = [read_or_empty(f"/proc/{pid}/comm") for pid in descendants(arena.pid)]
            return names.count("sleep\n")

        for number in (signal.SIGINT, signal.SIGKILL):
            arena = self.start("noughts-arena", *flags, "--start-time", "10m")
            eventually(lambda: sleepers() == 2, "the bot's processes")
            processes = descendants(arena.pid)
            arena.stop(number)
            eventually(lambda: not any(map(is_running, processes)), "every process to end")

    def test_a_command_sees_only_the_folder_that_it_names(self):
        secret = self.hand_in({"secret": ""}) / "secret"
        comment = f"os.path.exists('{secret}'), os.path.exists(sys.path[0] + '/data')"
        mine = self.hand_in({"bot.py": python_bot(comment=comment), "data": ""})
        bot = f"--bot=ann=exec:python3 {mine}/bot.py"
        self.contest(self.hand_in({"bob/run": SHELL}), bot, "--matches", 1)
        self.assertIn("1: False True", self.rows[0]["comments"])


class Missing(SubmissionTest):
    def test_without_a_sandbox_no_bot_is_started(self):
        mark = self.temp_dir() / "ran"
        folder = self.hand_in({f"{name}/run": f"#!/bin/sh\n: >{mark}\n" for name in ("a", "b")})
        refuses = self.hand_in({"bwrap": "#!/bin/sh\necho 'bwrap: not permitted' >&2; exit 1\n"})
        (refuses / "bwrap").chmod(0o700)
        for path, cause in ((f"{refuses}:/usr/bin:/bin", "not permitted"), (folder, "be run")):
            for flags in ([], ["--workers", 1]):
                done = run("noughts-arena", "--game", "eight", "--bots", folder, *flags,
                           env={**os.environ, "PATH": str(path)})
                self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
                self.assertRegex(done.stderr, f"(?s)is not available.*{cause}.*--no-sandbox")
        self.assertFalse(mark.exists())
