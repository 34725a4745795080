"""Stopping and reloading."""

import signal

from harness import ProgramTest


class Stopping(ProgramTest):
    def test_live_matches_and_results_are_kept(self):
        for number in signal.SIGTERM, signal.SIGINT:
            daemon = self.daemon()
            cat = self.join(daemon, "cat")
            cat.send("play")
            cat.play_out()
            ann, bob = self.pair(daemon)
            ann.send("5")
            bob.expect("turn")
            daemon.signal(number)
            for player in ann, bob:
                self.assertEqual(player.expect("over", "bye").line, "bye restart=yes")
            for player in ann, bob, cat:
                player.close()
            self.assertEqual(daemon.wait(), 0)

            again = self.daemon("--listen", daemon.address, state_dir=daemon.state_dir)
            self.assertEqual(again.get("/status")["played"], 1)
            kept = again.get(f"/matches/{ann.match}")
            self.assertEqual((kept["state"], kept["moves"]), ("live", ["5"]))

    def test_more_signals_do_not_cut_the_stop_short(self):
        daemon = self.daemon()
        ann, _ = self.pair(daemon)
        daemon.signal(signal.SIGTERM)
        daemon.expect("stopping")
        daemon.signal(signal.SIGHUP)
        self.assertEqual(daemon.stop(), 0)
        self.assertEqual(ann.expect("over", "bye").line, "bye restart=yes")
        self.assertNotIn("reloaded", daemon.output)


class Reloading(ProgramTest):
    def start_with(self, text, *flags):
        self.config = self.temp_dir() / "noughtsd.conf"
        self.config.write_text("[server]\n" + text)
        self.running = self.daemon("--config", self.config, *flags)

    def reload(self, text):
        self.config.write_text("[server]\n" + text)
        start = len(self.running.output)
        self.running.signal(signal.SIGHUP)
        self.running.expect("(reloaded|keeping the old).*\n", start)
        return self.running.output[start:]

    def minutes_to_move(self):
        cat = self.join(self.running, "cat")
        cat.send("play")
        return round(int(cat.expect("turn")["time"]) / 60000)

    def test_new_settings_apply_and_matches_go_on(self):
        self.start_with("turn-time = 20m")
        ann, bob = self.pair(self.running)
        self.assertEqual(self.minutes_to_move(), 20)
        self.assertIn("changed: turn-time\n", self.reload("turn-time = 30m"))
        self.assertEqual(self.minutes_to_move(), 30)
        ann.send("5")
        self.assertEqual(bob.expect("moved")["move"], "5")

    def test_a_removed_line_goes_back_to_its_default(self):
        self.start_with("turn-time = 20m")
        self.reload("")
        self.assertEqual(self.minutes_to_move(), 10)

    def test_flags_still_win(self):
        self.start_with("", "--turn-time", "20m")
        self.reload("turn-time = 30m")
        self.assertEqual(self.minutes_to_move(), 20)

    def test_a_bad_file_changes_nothing(self):
        self.start_with("turn-time = 20m")
        logged = self.reload("turn-time = 30m\nhouse = hard")
        self.assertIn(f"error: keeping the old settings: {self.config}:3: house:", logged)
        self.assertEqual(self.minutes_to_move(), 20)

    def test_changes_that_need_a_restart_are_named_until_undone(self):
        self.start_with("")
        for _ in range(2):
            logged = self.reload("seed = 1\nlab = 127.0.0.1:0=lines\ngrace = 1s")
            self.assertIn("need a restart: lab, seed\n", logged)
        self.assertNotIn("restart", self.reload(""))

    def test_a_reload_can_admit_registered_names_only(self):
        self.start_with("")
        self.reload("registered-only = yes")
        ann = self.connect(self.running.port)
        ann.send("hello ann")
        self.assertEqual(ann.read().word, "error")
