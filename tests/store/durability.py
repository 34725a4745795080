"""A result that was announced is on disk, whatever then happens to the daemon or the disk."""

import shutil
import signal

from harness import eventually
from state import Crowd, StateTest, database, limit_file_size, play, stored_matches

CRASHES = 25


class Crashes(StateTest):
    def test_every_announced_result_outlives_kill_9_and_no_id_returns(self):
        state_dir = self.temp_dir()
        started, announced = [], []
        for crash in range(CRASHES):
            daemon = self.daemon(state_dir=state_dir)
            crowd = Crowd(daemon)
            crowd.wait_for(1 + 11 * crash)
            daemon.stop(signal.SIGKILL)
            crowd.join()
            self.assertGreater(min(crowd.started), max(started, default=0))
            started += crowd.started
            announced += [over for over in crowd.announced if "recorded" not in over]

        daemon = self.daemon(state_dir=state_dir)
        stored = stored_matches(daemon)
        winners = {match["id"]: match["winner"] or "none" for match in stored}
        self.assertEqual(len(set(started)), len(started))
        self.assertEqual(len(winners), len(stored))
        self.assertGreater(len(announced), CRASHES)
        for over in announced:
            self.assertEqual(winners.get(over["match"]), over["winner"], over.line)
        self.assertEqual(daemon.get("/status")["played"], len(stored))
        self.assertEqual(self.ctl_json(state_dir, "verify")["matches"], len(stored))

    def test_the_id_of_a_match_that_never_ended_does_not_return(self):
        daemon = self.daemon()
        lost = self.pair(daemon)[0].match
        daemon.stop(signal.SIGKILL)
        daemon = self.daemon(state_dir=daemon.state_dir)
        self.assertGreater(self.pair(daemon)[0].match, lost)
        self.assertEqual(daemon.fetch(f"/matches/{lost}").status, 404)


class Outages(StateTest):
    def setUp(self):
        self.host = self.daemon()
        self.ann = self.join(self.host, "ann")
        self.assertNotIn("recorded", play(self.ann))

    def check_outage(self):
        over = play(self.ann)
        self.assertEqual(over.get("recorded"), "no")
        eventually(lambda: self.host.fetch("/healthz").status == 503, "a 503")
        self.ann.send("play")
        self.assertEqual(self.ann.expect("error", "start").get("code"), "unavailable")
        self.assertFalse(self.ctl_json(self.host.state_dir, "status")["healthy"])
        return over

    def check_recovery(self, *late):
        eventually(lambda: self.host.fetch("/healthz").status == 200, "recovery")
        self.assertNotIn("recorded", play(self.ann))
        self.host.stop(signal.SIGKILL)
        daemon = self.daemon(state_dir=self.host.state_dir)
        for over in late:
            match = daemon.get(f"/matches/{over['match']}")
            self.assertEqual(match["winner"] or "none", over["winner"])
        self.assertEqual(daemon.get("/players/ann")["played"], 2 + len(late))
        self.ctl(daemon.state_dir, "verify")

    def test_a_full_disk(self):
        # Room for part of a commit, which is then torn.
        log_size = (self.host.state_dir / "noughts.db-wal").stat().st_size
        limit_file_size(self.host, log_size + 5000)
        over = self.check_outage()
        self.host.expect("cannot save results: .*File too large")
        refusal = self.ctl(self.host.state_dir, "player", "add", "bob", status=1)
        self.assertIn("cannot write to its database", refusal.stderr)
        limit_file_size(self.host, None)
        self.check_recovery(over)

    def test_a_locked_database(self):
        with database(self.host.state_dir) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            over = self.check_outage()
            self.host.expect("cannot save results: database is locked")
        self.check_recovery(over)

    def test_a_live_match_goes_on_through_an_outage(self):
        bob, cy = self.pair(self.host, "bob", "cy")
        limit_file_size(self.host, 0)
        over = self.check_outage()
        bob.send("5")
        cy.expect("turn")
        cy.send("1", "resign")
        self.assertEqual(bob.expect("over").get("recorded"), "no")
        limit_file_size(self.host, None)
        eventually(lambda: self.host.fetch("/healthz").status == 200, "recovery")
        self.assertEqual(self.host.get("/players/bob")["wins"], 1)
        self.check_recovery(over)

    def test_a_registration_that_cannot_be_saved_leaves_the_name_open(self):
        limit_file_size(self.host, 0)
        refusal = self.ctl(self.host.state_dir, "player", "add", "bob", status=1)
        self.assertIn("no name was changed", refusal.stderr)
        self.assertEqual(refusal.stdout, "")
        self.assertEqual(self.greeting(self.host, "bob"), "welcome")
        limit_file_size(self.host, None)
        self.check_recovery()

    def test_a_stop_during_an_outage_still_saves_if_it_can(self):
        limit_file_size(self.host, 0)
        over = self.check_outage()
        self.host.signal(signal.SIGTERM)
        self.ann.expect("bye", "error")
        limit_file_size(self.host, None)
        self.assertEqual(self.host.wait(), 0, self.host.output)
        daemon = self.daemon(state_dir=self.host.state_dir)
        self.assertEqual(daemon.get(f"/matches/{over['match']}")["state"], "finished")

    def test_a_deleted_database_is_not_taken_for_a_safe_place(self):
        shutil.rmtree(self.host.state_dir)
        self.assertEqual(play(self.ann).get("recorded"), "no")
        self.host.expect("the database has been deleted")
        self.host.stop(signal.SIGKILL)

    def test_a_deleted_log_takes_no_announced_result_with_it(self):
        (self.host.state_dir / "noughts.db-wal").unlink()
        over = play(self.ann)
        self.assertEqual(over.get("recorded"), "no")
        self.host.expect("noughts.db-wal has been deleted")
        self.host.stop(signal.SIGKILL)
        daemon = self.daemon(state_dir=self.host.state_dir)
        self.assertEqual(daemon.get("/players/ann")["played"], 1)
        self.assertGreater(self.pair(daemon)[0].match, int(over["match"]))
