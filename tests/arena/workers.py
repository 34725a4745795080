"""noughts-arena --workers, through launchers that behave as srun and ssh do, and worse."""

import os
import shlex
import shutil
import signal
import subprocess
import sys

from arena_runs import ENDLESS, FIXED_EFFORT, ArenaTest
from harness import descendants, eventually, fetch, is_running, program, run

# It joins its arguments for a shell, starts elsewhere, and prints a banner with no line end.
LIKE_SSH = """cd /; printf 'Welcome\\nLast login: today'; echo 'Warning: a key' >&2; sh -c "$*" """
ON_A_TERMINAL = f"{sys.executable} -c 'import pty, sys; pty.spawn(sys.argv[1:])'"


class LauncherTest(ArenaTest):
    def launcher(self, body, name="launch"):
        path = self.temp_dir() / name
        path.write_text(body + "\n")
        return ["--launcher", f"sh {shlex.quote(str(path))}"]

    def faulty_once(self, fault):
        """Passes the first worker's output through a filter."""
        once = self.temp_dir() / "once"
        return self.launcher(f'if mkdir {once} 2>&-; then "$@" | {fault}; else exec "$@"; fi')

    def failure(self, *arguments):
        done = run("noughts-arena", *arguments)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stderr.splitlines()[-1]


class SameResults(LauncherTest):
    def test_with_any_number_of_workers_and_jobs(self):
        expected = self.outputs()
        for flags in (["--workers", 1], ["--workers", 3, "--jobs", 4], ["--launcher", "env"]):
            self.assertEqual(self.outputs(*flags), expected, flags)
            self.assertNotIn("worker", self.stderr)

    def test_a_bot_hears_the_same_start_lines(self):
        def starts(*flags):
            path = self.temp_dir() / "heard"
            bot = self.bot().replace("exec:", f"--bot=a=exec:tee -a {path} | ")
            self.outputs(*flags, run_flags=["--game=eight", "--format=round-robin", "--seed=1", bot,
                                            "--bot=b=easy", "--bot=c=easy"])
            return [line for line in path.read_text().splitlines() if line.startswith("start ")]

        expected = starts()
        self.assertIn(" tournament=arena round=", expected[0])
        self.assertEqual(starts("--workers", 1), expected)

    def test_through_a_terminal(self):
        self.assertEqual(self.outputs("--launcher", ON_A_TERMINAL), self.outputs())
        self.assertNotIn("worker", self.stderr)

    def test_from_paths_with_spaces_through_any_launcher(self):
        directory = self.temp_dir() / "Ann's bots; term 2"
        directory.mkdir()
        arena = shutil.copy(program("noughts-arena"), directory)
        self.write_bot(directory / "my bot.py")
        command = [arena, "--game", "tictactoe", "--matches", "2", "--seed", "1", "--bot=b=easy"]
        command += [f"--bot=a=exec:{sys.executable} -S 'my bot.py'", "--json"]

        def play(*flags):
            done = subprocess.run([*command, *flags], cwd=directory, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stderr)
            return done

        expected = play().stdout
        through_ssh = play(*self.launcher(LIKE_SSH, "ssh"))
        self.assertEqual(through_ssh.stdout, expected)
        self.assertIn(": Warning: a key\n", through_ssh.stderr)
        self.assertNotIn("started again", through_ssh.stderr)
        self.assertEqual(play(*self.launcher(LIKE_SSH)).stdout, expected)
        self.assertEqual(play("--launcher", "env").stdout, expected)

    def test_a_worker_that_stays_in_a_queue_holds_up_nothing(self):
        left = self.temp_dir() / "left"
        queued = self.launcher(f"trap 'touch {left}; exit' TERM; touch {left}.not; sleep 600")
        after_it = self.launcher(f'until [ -e {left}.not ]; do sleep 0.05; done; exec "$@"')
        self.assertEqual(self.outputs(*queued, *after_it), self.outputs())
        self.assertTrue(left.exists(), "the launcher had no chance to leave its queue")


class AsInALocalRun(LauncherTest):
    def test_logs_and_forfeits_reach_the_coordinator(self):
        bot = self.bot('print("ply \\xe9", fields["ply"], file=sys.stderr)', comment="depth 100%")
        crasher = self.bot("sys.exit('out of ideas') if int(fields['ply']) > 1 else None")
        run_flags = ["--game", "tictactoe", "--matches", 2, "--seed", 1]
        run_flags += ["--bot", f"a={bot}", "--bot", f"b={crasher}"]
        local, remote = self.temp_dir(), self.temp_dir()
        expected = self.outputs("--log-dir", local, run_flags=run_flags)
        self.assertEqual(
            self.outputs("--log-dir", remote, "--workers", 1, run_flags=run_flags), expected
        )
        self.assertIn("  stderr: out of ideas\n", self.stderr)
        self.assertEqual((remote / "b.log").read_text(), (local / "b.log").read_text())
        self.assertIn("--- match 1\nply \xe9 0\n", (remote / "a.log").read_text())

    def test_boards_are_live_and_start_over_when_a_worker_is_lost(self):
        waits = self.bot("time.sleep(600) if int(fields['ply']) > 1 else None")
        flags = ["--game", "tictactoe", "--bot", f"a={waits}", "--bot=b=easy", "--turn-time=10m"]
        arena = self.start("noughts-arena", *flags, "--workers", 1, "--http", "127.0.0.1:0")
        url = arena.expect(r"serving HTTP on (http://\S+)/")[1] + "/matches/1"
        eventually(lambda: len(fetch(url).json.get("moves", [])) == 2, "a live board")
        os.kill(self.workers(arena)[0], signal.SIGKILL)
        arena.expect("worker 1 was killed by signal 9; it is started again, and 1 match will be")
        eventually(lambda: len(fetch(url).json["moves"]) == 2, "the replay")

    def test_a_bot_that_cannot_start_is_named(self):
        flags = ["--game", "tictactoe", "--bot=a=exec:./missing", "--bot=b=easy", "--workers", 2]
        self.assertRegex(self.failure(*flags), 'no worker is left: .* bot a: cannot start "./miss')


class Losses(LauncherTest):
    def test_the_matches_of_a_lost_worker_are_played_again(self):
        expected = self.outputs()
        for fault, message in (
            ("{ sed -u 40q; kill 0; }", "was killed by signal 15"),
            ("{ sed -u 40q; sleep 600; }", "has said nothing for 1s"),
            ("sed -u '40s/.*/\\x1b[2Jrubbish/'", r'sent "\x1b[2Jrubbish", which makes no sense'),
            ("sed -u '/^ended/s/first/second/'", "which makes no sense"),
            ("{ sed -u 40q; cat /dev/zero; }", "sent a line of more than 256 KiB"),
        ):
            flags = ["--jobs", 3, *self.faulty_once(fault)]
            flags += ["--worker-timeout", "1s"] if "sleep" in fault else []
            self.assertEqual(self.outputs(*flags), expected, fault)
            self.assertIn(message + "; it is started again, and ", self.stderr)

    def test_a_bot_that_dies_just_before_its_worker_does_not_lose(self):
        once = self.temp_dir() / "once"
        kills = f"os.path.exists('{once}') or (os.mkdir('{once}'), kill_worker(), os._exit(1))"
        run_flags = ["--game", "tictactoe", "--matches", 2, "--bot=b=easy"]
        run_flags += ["--bot", "a=" + self.bot(kills)]
        _, rows = self.outputs("--workers", 1, run_flags=run_flags)
        self.assertEqual([row["reason"] for row in rows], ["rules"] * 2)

    def test_a_match_that_keeps_killing_workers_ends_the_run(self):
        killer = self.bot("fields['match'] == '5' and kill_worker()")
        flags = ["--game", "tictactoe", "--bot", f"a={killer}", "--bot=b=easy", "--workers", 2]
        self.assertRegex(
            self.failure(*flags, "--jobs", 2),
            r"match 5, a against b, has had its worker fail \d times"
        )

    def test_losing_every_worker_leaves_a_run_that_resumes(self):
        once, state = self.temp_dir() / "once", self.temp_dir()
        launcher = self.launcher(f'mkdir {once} || exit 255; "$@" | {{ sed -u 200q; kill 0; }}')
        message = self.failure(*FIXED_EFFORT, *launcher, "--state-dir", state)
        self.assertRegex(message, "no worker is left: worker 1 exited with status 255 before")
        self.assertIn("run the same command to resume", message)
        self.assertEqual(self.outputs("--workers", 2, "--state-dir", state), self.outputs())

    def test_what_is_wrong_with_a_launcher_is_named(self):
        for body, message in (
            (""" "$@" | sed -u 's|worker [^ ]*|worker 0.9/1|'""", 'is version "0.9/1" of noughts'),
            ('"$1" --frobnicate', "is an older version"),
            ('"$@" </dev/null', "which ssh -n does not"),
            (""" "$@" | sed -u 's/^/0: /'""", "as srun --label does"),
            (""" "$@" | sed -u p""", "was started more than once"),
            ("echo Account locked", 'last printed "Account locked"'),
            ("yes", "printed more than 64 KiB"),
        ):
            self.assertIn(message, self.failure(*FIXED_EFFORT, *self.launcher(body)))


class Ending(LauncherTest):
    def test_nothing_is_left_running(self):
        bots = ["--bot", "a=" + self.bot(), "--bot=b=easy"]
        stubborn = self.launcher('(trap "" TERM; sleep 600) & "$@"; sleep 600')
        for number, launcher in ((signal.SIGINT, []), (signal.SIGKILL, stubborn)):
            arena = self.start(
                "noughts-arena", "--game", "tictactoe", *bots, *ENDLESS, "--workers", 2, *launcher
            )
            eventually(lambda: len(self.workers(arena, with_bots=True)) == 2, "the bots")
            processes = descendants(arena.pid)
            if launcher:
                os.kill(self.workers(arena)[0], signal.SIGSTOP)
            arena.stop(number)
            eventually(lambda: not any(map(is_running, processes)), "every process to end")
