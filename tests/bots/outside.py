"""exec: and codingame: bots under noughts-bot: the examples, and programs that misbehave."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys

from harness import SOURCE_DIR, ProgramTest, eventually, is_running, run

EXAMPLES = SOURCE_DIR / "bots/examples"
FIRST = f"sh {shlex.quote(str(EXAMPLES / 'first.sh'))}"
ON_TURN = "while read -r word fields; do case $word in turn) {};; esac; done"
ANSWER = 'legal=${fields#*legal=}; echo "${legal%%[, ]*}"'


class OutsideTest(ProgramTest):
    def setUp(self):
        self.host = self.daemon("--house", "random")
        self.dir = self.temp_dir()

    def script(self, text, kind="exec"):
        (self.dir / "bot.sh").write_text(text + "\n")
        return f"{kind}:sh bot.sh"

    def compile(self, source):
        compiler = shlex.split(os.environ.get("CC", "cc"))
        subprocess.run([*compiler, "-Wall", "-Werror", "-o", self.dir / "bot", source], check=True)
        return "./bot"

    def attempt(self, strategy, *flags):
        return run("noughts-bot", self.host.address, "--name", "ann", "--json",
                   "--strategy", strategy, *flags, cwd=self.dir)

    def play(self, strategy, *flags, matches=1, forfeits=0):
        """Returns what noughts-bot said on standard error."""
        done = self.attempt(strategy, "--matches", matches, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.report = json.loads(done.stdout)
        self.assertEqual((self.report["played"], self.report["forfeits"]), (matches, forfeits),
                         done.stderr)
        return done.stderr

    def last_match(self):
        return self.host.get("/matches")["matches"][0]


class Exec(OutsideTest):
    def test_the_examples_play_every_game(self):
        python = shlex.join([sys.executable, str(EXAMPLES / "random_bot.py")])
        for command in [FIRST, python, self.compile(EXAMPLES / "centre.c")]:
            for game in ["tictactoe", "eight", "connect4", "ultimate"]:
                with self.subTest(command=command, game=game):
                    self.play(f"exec:{command}", "--game", game, matches=2)

    def test_it_reads_the_lines_that_the_host_sent(self):
        trace = self.play(f"exec:tee heard | {FIRST}", "--trace", "--seat", "second", matches=2)
        sent = re.findall(r"^< ((?:start|turn|moved|over) .*)\\n$", trace, re.MULTILINE)
        self.assertEqual((self.dir / "heard").read_text().splitlines(), sent)

    def test_answers_may_take_any_of_the_protocols_forms(self):
        answer = r"""set -- $fields; legal=${4#legal=}
            printf '# hmm\n\n MOVE %s %s %s\r\n' "${legal%%,*}" "$1" "$2" | tr a-i A-I"""
        self.play(self.script(ON_TURN.format(answer)), "--game", "ultimate")

    def test_a_bot_may_leave_after_each_match(self):
        self.play(self.script(ON_TURN.format(ANSWER + ";; over) exit")), matches=20)

    def test_it_plays_at_the_lab_level(self):
        self.play(f"exec:{FIRST}", "--dialect", "lines", matches=3)

    def test_the_service_managers_socket_is_not_passed_on(self):
        os.environ["NOTIFY_SOCKET"] = str(self.dir / "notify")
        self.addCleanup(os.environ.pop, "NOTIFY_SOCKET")
        self.play(self.script(f'[ -z "$NOTIFY_SOCKET" ] && {FIRST}'))


class Forfeits(OutsideTest):
    def test_each_fault_costs_one_match_and_is_explained(self):
        for fault, said in [
            ("exit 3", "(crashed): the bot exited with status 3"),
            ("exit 0", "(crashed): the bot exited with status 0"),
            ("kill -USR1 $$", "(crashed): the bot was killed by signal 10 (SIGUSR1"),
            ("sleep 600 & exit 4", "exited with status 4"),
            ("exec sleep 600 >&-", "(crashed): the bot closed its standard output"),
            ("echo 0", '(illegal-move): the bot answered "0", but that is not a move'),
            ("echo 5; read -r _; read -r _; read -r _; echo 5", 'answered "5", but'),
            (r"printf '5\n5\n'", "(that line came before this turn"),
            ("echo move 5 ply=4", "not the current match and ply"),
            (r"printf '5\0\033[2J\n'", r'answered "5\x00\x1b[2J"'),
            ("yes '#'", "(illegal-move): the bot flooded"),
            ("cat /dev/zero", "(illegal-move): the bot flooded"),
        ]:
            with self.subTest(fault):
                (self.dir / "been").unlink(missing_ok=True)
                turn = ON_TURN.format(rf"printf 'last\033words\n' >&2; {fault}")
                bot = self.script(f"[ -e been ] && exec {FIRST}; touch been; {turn}")
                stderr = self.play(bot, matches=2, forfeits=1)
                self.assertIn(said, stderr)
                self.assertIn("  | last\\x1bwords\n", stderr)

    def test_a_hang_forfeits_at_the_turn_time(self):
        stderr = self.play(self.script("printf 5; sleep 600"), "--turn-time", "10ms", forfeits=1)
        self.assertIn('(timeout): the bot printed "5" but no line end within 10 ms', stderr)

    def test_a_late_move_is_an_overrun_or_past_the_margin_a_forfeit(self):
        bot = self.script(ON_TURN.format(f"sleep 0.02; {ANSWER}"))
        report = json.loads(self.attempt(bot, "--turn-time", "10ms").stdout)
        self.assertGreater(report["overruns"] + report["forfeits"], 0)

    def test_a_hang_on_the_hosts_clock_starts_afresh(self):
        bot = self.script(f"[ -e been ] && exec {FIRST}; touch been; echo stuck >&2; sleep 600")
        stderr = self.play(bot, "--clock", "2s+1s", matches=2, forfeits=1)
        self.assertRegex(stderr, r"\(timeout\).*\n  \| stuck")

    def test_a_bot_that_never_reads_cannot_block_us(self):
        bot = self.script("while sleep 0.005; do echo e5; done")
        opponent = self.start("noughts-bot", self.host.address, "--name", "bob", "--vs", "ann",
                              "--strategy", "exec:false", "--game", "ultimate", "--matches", 170)
        stderr = self.play(bot, "--vs", "bob", "--seat", "first", "--game", "ultimate",
                           matches=170, forfeits=1)
        self.assertIn("has stopped reading its input", stderr)
        self.assertEqual(opponent.wait(), 0)

    def test_a_bot_that_only_crashes_loses_every_match(self):
        self.play("exec:false", matches=5, forfeits=5)
        self.assertEqual(self.host.get("/players/ann")["losses"], 5)

    def test_a_forfeit_at_the_lab_level_connects_again(self):
        bot = self.script(ON_TURN.format("echo 5"))
        self.play(bot, "--dialect", "lines", matches=2, forfeits=2)

    def test_a_command_that_cannot_start_is_no_result(self):
        (self.dir / "plain").write_text("#!/bin/sh\n")
        (self.dir / "crlf").write_bytes(b"#!/bin/sh\r\n")
        (self.dir / "crlf").chmod(0o755)
        (self.dir / "typo.py").write_text("def (:\n")
        for command, cause in [
            ("./crlf --fast", "ends in CRLF"),
            (f"{sys.executable} typo.py", "SyntaxError"),
            ("./missing", "No such file"),
            ("no-such-bot", "not found"),
            ("./plain", "chmod +x"),
            ("plain", "put ./ before"),
            ("cd . && ./missing", "status 127"),
            ("sh missing.sh", "missing.sh"),
            ("sh 'unclosed", "status 2"),
            (f"{sys.executable} missing.py", "missing.py"),
        ]:
            with self.subTest(command):
                done = self.attempt(f"exec:{command}")
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertIn("cannot start", done.stderr)
                self.assertIn(cause, done.stderr)
        self.assertEqual(self.host.get("/matches")["matches"], [])


class StandardError(OutsideTest):
    def test_a_flood_is_drained_and_capped(self):
        bot = self.script(ON_TURN.format(f"yes chatter | head -c 900000 >&2; {ANSWER}"))
        self.assertEqual(self.play(bot, "--log-dir", "logs/new", matches=2).count("chatter"), 0)
        log = (self.dir / "logs/new/ann.log").read_text()
        self.assertEqual(log.count("is left out"), 2)
        self.assertAlmostEqual(len(log), 2 * 2**20, delta=300)

    def test_a_forfeit_shows_only_the_tail(self):
        stderr = self.play(self.script("seq 100000 >&2; exit 1"), "--log-dir", ".", forfeits=1)
        self.assertEqual(re.findall(r"\| (\d+)", stderr), [str(n) for n in range(99991, 100001)])
        self.assertIn("--- exited with status 1\n", (self.dir / "ann.log").read_text())

    def test_a_log_that_cannot_be_written_is_an_error(self):
        (self.dir / "file").touch()
        done = self.attempt(f"exec:{FIRST}", "--log-dir", "file/logs")
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write file/logs/ann.log", done.stderr)


class CodinGame(OutsideTest):
    def test_rows_and_columns_are_the_boards(self):
        bot = "codingame:" + self.compile(SOURCE_DIR / "tests/bots/codingame_bot.c")
        cells = {
            "tictactoe": lambda move: "%d %d" % divmod(int(move) - 1, 3),
            "ultimate": lambda move: f"{int(move[1]) - 1} {ord(move[0]) - ord('a')}",
        }
        for game, seat in [(game, seat) for game in cells for seat in ("first", "second")]:
            with self.subTest(game=game, seat=seat):
                self.play(bot, "--game", game, "--seat", seat, "--turn-time", "30s",
                          "--log-dir", game + seat, matches=2)
                log = (self.dir / (game + seat) / "ann.log").read_text().split("--- match")[-1]
                seen = re.findall(r"(?:heard|played) (\S+ \S+)", log)
                moves = ["-1 -1"] * (seat == "first")
                moves += map(cells[game], self.last_match()["moves"])
                self.assertEqual(seen, moves[:len(moves) // 2 * 2])

    def test_later_turns_have_100_ms(self):
        bot = self.script("sleep 0.3; echo 1 1; sleep 600", "codingame")
        self.assertIn("made no move within 100 ms", self.play(bot, forfeits=1))
        self.assertEqual(self.last_match()["moves"][0], "5")

    def test_a_cell_off_the_board_is_illegal(self):
        for answer in ["0 3", "1", "-1 0", "1 1x", "4294967297 1"]:
            with self.subTest(answer):
                stderr = self.play(self.script(f"echo {answer}; cat", "codingame"), forfeits=1)
                self.assertIn(f'answered "{answer}", but that is not a row and a column', stderr)


class Descendants(OutsideTest):
    """A child, an orphan in a session of its own, and the bot: all deaf to polite signals."""

    FAMILY = """trap '' INT TERM HUP
        sleep 600 & echo $! >>pids
        (setsid sh -c 'echo $$ >>pids; exec sleep 600' &)
        echo $$ >>pids
        until [ "$(wc -l <pids)" -eq 3 ]; do sleep 0.01; done
    """

    def family(self):
        path = self.dir / "pids"
        pids = path.read_text().split() if path.exists() else []
        return pids if len(pids) == 3 else None

    def test_none_outlives_a_run_or_a_crash(self):
        for ending, forfeits in [(f"{FIRST}; sleep 600", 0), ("exit 1", 1)]:
            with self.subTest(ending):
                (self.dir / "pids").unlink(missing_ok=True)
                self.play(self.script(self.FAMILY + ending), forfeits=forfeits)
                self.assertEqual([*filter(is_running, self.family())], [])

    def test_none_outlives_a_signal(self):
        for number in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL]:
            with self.subTest(number.name):
                (self.dir / "pids").unlink(missing_ok=True)
                bot = self.start("noughts-bot", self.host.address, "--trace", "--strategy",
                                 self.script(self.FAMILY + "exec sleep 600"),
                                 cwd=self.dir, start_new_session=True)
                pids = eventually(self.family, "the bot's children")
                bot.expect("^< turn")
                self.assertTrue(all(map(is_running, pids)))
                os.killpg(bot.pid, number)
                self.assertNotEqual(bot.wait(), 0)
                eventually(lambda: not any(map(is_running, pids)), "the bot's children to go")

    def test_under_nohup_the_match_goes_on(self):
        strategy = self.script(f"until [ -e go ]; do sleep 0.01; done; exec {FIRST}")
        bot = self.start("noughts-bot", self.host.address, "--trace", "--matches", 1, "--json",
                         "--strategy", strategy, cwd=self.dir,
                         preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        bot.expect("^< turn")
        bot.signal(signal.SIGHUP)
        (self.dir / "go").touch()
        self.assertEqual(bot.wait(), 0)
        bot.expect(r'"played": ?1\b')
        bot.expect(r'"forfeits": ?0\b')
