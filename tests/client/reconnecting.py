"""noughts-bot over connections that break, at daemons that restart."""

import json
import random
import re
import select
import signal
import socket
import threading

from harness import PATIENCE, ProgramTest, eventually, run


class Relay:
    """Passes bytes to a port, and cuts each connection after the next of the given numbers."""

    def __init__(self, port, allowances):
        self.port = port
        self.allowances = iter(allowances)
        self.heard = b""
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = "127.0.0.1:%d" % self.listener.getsockname()[1]
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        try:
            while True:
                with self.listener.accept()[0] as near:
                    with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as far:
                        self._pass(near, far, next(self.allowances, 2**40))
        except OSError:
            pass

    def _pass(self, near, far, allowance):
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while allowance > 0:
            source = select.select([near, far], [], [])[0][0]
            if not (data := source.recv(min(allowance, 4096))):
                return
            allowance -= len(data)
            if source is near and allowance == 0:
                # The daemon takes the end of input for the end of a line, as printf | nc needs.
                data = data[:data.rfind(b"\n") + 1]
            (far if source is near else near).sendall(data)
            self.heard += data

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class Reconnecting(ProgramTest):
    def relay(self, daemon, allowances=()):
        relay = Relay(daemon.port, allowances)
        self.addCleanup(relay.close)
        return relay

    def assert_counts_agree(self, bot, daemon, name, matches):
        self.assertEqual(bot.wait(), 0, bot.output)
        report, record = json.loads(bot.expect(r"^\{.*")[0]), daemon.get(f"/players/{name}")
        self.assertEqual(report["played"], matches)
        for key in ("played", "wins", "losses", "ties"):
            self.assertEqual(report[key], record[key], key)

    def test_cuts_at_any_byte_lose_no_match(self):
        daemon = self.daemon("--house", "random", "--grace", "5m")
        chance = random.Random(1)
        relay = self.relay(daemon, [chance.randrange(200, 1500) for _ in range(15)])
        bot = self.start("noughts-bot", relay.address, "--name", "ann", "--matches", 40, "--json")
        self.assert_counts_agree(bot, daemon, "ann", 40)
        self.assertIn("reconnected", bot.output)
        reasons = {match["reason"] for match in daemon.get("/matches")["matches"]}
        self.assertEqual(reasons, {"rules"})

    def test_two_bots_find_each_other_again(self):
        daemon = self.daemon("--grace", "5m")
        chance = random.Random(2)
        bots = {}
        for name, opponent in [("ann", "bob"), ("bob", "ann")]:
            relay = self.relay(daemon, [chance.randrange(200, 1500) for _ in range(10)])
            bots[name] = self.start("noughts-bot", relay.address, "--name", name, "--vs", opponent,
                                    "--strategy", "random", "--matches", 30, "--json")
        for name, bot in bots.items():
            self.assert_counts_agree(bot, daemon, name, 30)

    def test_it_plays_on_at_a_host_that_restarts_with_no_state(self):
        for number in (signal.SIGTERM, signal.SIGKILL):
            with self.subTest(number.name):
                daemon = self.daemon()
                bot = self.start("noughts-bot", daemon.address, "--name", "bob", "--vs", "anyone",
                                 "--json")
                ann = self.join(daemon, "ann")
                ann.send("play vs=bob")
                ann.expect("turn")
                daemon.stop(number)
                bot.expect("reconnecting")
                daemon = self.daemon("--listen", daemon.address)
                ann = self.join(daemon, "ann")
                ann.send("play vs=bob")
                ann.play_out()
                self.assert_counts_agree(bot, daemon, "bob", 1)

    def test_it_stays_away_once_replaced(self):
        daemon = self.daemon()
        relay = self.relay(daemon)
        bot = self.start("noughts-bot", relay.address, "--name", "bob", "--vs", "anyone")
        key = eventually(lambda: re.search(rb"resume=(\w+) ", relay.heard), "the welcome")[1]
        self.join(daemon, "bob", "resume=" + key.decode())
        self.assertEqual(bot.wait(), 1)
        self.assertIn("taken over your match", bot.output)
        self.assertEqual(relay.heard.count(b"hello"), 1)

    def test_a_registered_name_needs_its_token_file(self):
        daemon = self.daemon()
        path = self.temp_dir() / "token"
        path.write_text(run("noughtsctl", "--state-dir", daemon.state_dir,
                            "player", "add", "ann").stdout)
        refused = run("noughts-bot", daemon.address, "--name", "ann")
        self.assertEqual(refused.returncode, 1)
        self.assertIn("--token-file", refused.stderr)
        done = run("noughts-bot", daemon.address, "--token-file", path, "--trace")
        self.assertIn("ann played 1", done.stdout)
        self.assertNotIn(path.read_text().strip().split(",")[1], done.stderr)

    def test_it_asks_again_while_the_host_is_unavailable(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            bot = self.start("noughts-bot", "127.0.0.1:%d" % listener.getsockname()[1])
            with listener.accept()[0] as host, host.makefile("rb") as lines:
                host.settimeout(PATIENCE)
                for due, answer in [
                    (b"hello", b"welcome version=1\n"),
                    (b"play", b"error code=unavailable text=the disk is full\n"),
                    (b"play", b"error code=unknown-game text=no games here\n"),
                    (b"quit", b"bye\n"),
                ]:
                    self.assertEqual(lines.readline().split()[0], due)
                    host.sendall(answer)
        self.assertEqual(bot.wait(), 1)
        self.assertRegex(bot.output, r"(?s)the disk is full.*no games here")

    def test_a_closed_port_fails_at_once(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            address = "127.0.0.1:%d" % closed.getsockname()[1]
            done = run("noughts-bot", address, "--json")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn(address, done.stderr)
