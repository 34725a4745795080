"""Deadlines, grace and resuming, in real time. The transcripts hold the finer rules."""

import signal
import time

from harness import ProgramTest, eventually, process_stat


def freeze(daemon):
    daemon.signal(signal.SIGSTOP)
    eventually(lambda: process_stat(daemon.pid)[0] == "T", "the daemon to stop")


class Deadlines(ProgramTest):
    def test_a_turn_runs_out(self):
        ann, bob = self.pair(self.daemon("--turn-time", "200ms"))
        self.assertLessEqual(int(ann.expect("turn")["time"]), 200)
        over = bob.expect("over")
        self.assertEqual((over["result"], over["reason"]), ("win", "timeout"))

    def test_a_clock_runs_out_before_the_turn_does(self):
        ann, _ = self.pair(self.daemon(), terms="clock=200ms+0")
        over = ann.expect("over")
        self.assertEqual((over["result"], over["reason"]), ("loss", "timeout"))

    def test_each_move_earns_the_increment(self):
        ann = self.join(self.daemon("--turn-time", "2h"), "ann")
        ann.send("play clock=10m+20m", "5")
        minutes = [round(int(ann.expect("turn")["time"]) / 60000) for _ in range(2)]
        self.assertEqual(minutes, [10, 30])

    def test_a_late_move_is_refused_and_stays_out_of_the_next_match(self):
        ann = self.join(self.daemon(), "ann")
        ann.send("play clock=100ms+0")
        late = f"move 5 match={ann.expect('over')['match']} ply=0"
        ann.send(late)
        self.assertIn(ann.expect("error")["code"], ("no-match", "stale-move"))
        ann.send("play", late, "move 1")
        self.assertEqual(ann.expect("error")["code"], "stale-move")
        self.assertEqual(ann.expect("moved")["move"], "1")

    def test_a_stopped_daemon_charges_nobody(self):
        daemon = self.daemon()
        ann, bob = self.pair(daemon, terms="clock=2s+1m")
        cat, _ = self.pair(daemon, "cat", "dan", terms="clock=2s+1m")
        cat.expect("turn")
        freeze(daemon)
        ann.send("5")
        time.sleep(2.1)  # Past both deadlines.
        daemon.signal(signal.SIGCONT)
        self.assertEqual(bob.expect("moved", "over").get("move"), "5")
        cat.send("1")
        self.assertEqual(cat.expect("moved", "over").get("move"), "1")


class Resuming(ProgramTest):
    def ann_drops(self, daemon, terms=""):
        ann, bob = self.pair(daemon, terms=terms)
        ann.send("5")
        bob.expect("turn")
        bob.send("1")
        ann.expect("turn")
        ann.expect("turn")
        ann.close()
        self.assertEqual(bob.expect("away")["name"], "ann")
        return "resume=" + ann.welcome["resume"], bob

    def test_a_dropped_player_takes_up_the_match(self):
        daemon = self.daemon("--grace", "10m")
        resume, bob = self.ann_drops(daemon)
        ann = self.join(daemon, "ann", resume)
        self.assertEqual(int(ann.expect("start")["match"]), bob.match)
        self.assertEqual([ann.expect("moved")["move"] for _ in range(2)], ["5", "1"])
        self.assertEqual(ann.expect("turn")["position"], "O...X....")
        bob.expect("back")
        ann.send("9")
        self.assertEqual(bob.expect("moved")["move"], "9")

    def test_grace_runs_out_and_the_result_is_replayed(self):
        daemon = self.daemon("--grace", "100ms")
        resume, bob = self.ann_drops(daemon)
        over = bob.expect("over")
        self.assertEqual((over["result"], over["reason"]), ("win", "abandoned"))
        self.assertEqual(self.join(daemon, "ann", resume).expect("over")["result"], "loss")

    def test_the_clock_runs_during_grace(self):
        _, bob = self.ann_drops(self.daemon("--grace", "10m"), "clock=2s+0")
        self.assertEqual(bob.expect("over")["reason"], "timeout")

    def test_the_old_connection_is_told_it_was_replaced(self):
        daemon = self.daemon()
        old, _ = self.pair(daemon)
        new = self.join(daemon, "ann", "resume=" + old.welcome["resume"])
        self.assertEqual(old.expect("error")["code"], "replaced")
        self.assertEqual(int(new.expect("turn")["match"]), old.match)
