"""TLS on the game port, between our own programs and against Python's."""

import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path

from harness import PATIENCE, Player, Process, ProgramTest, program, run

NAMES = "dns_name = localhost\nip_address = 127.0.0.1\n"
PAST = 'activation_date = "2020-01-01 00:00:00"\nexpiration_date = "2021-01-01 00:00:00"\n'
OWN_NETWORK = ["unshare", "--map-root-user", "--net", "sh", "-c"]
ADD_ADDRESS = 'PATH=$PATH:/usr/sbin; ip link set lo up && ip a add 192.0.2.1 dev lo && exec "$@"'


class TlsPlayer(Player):
    def __init__(self, port, ca_file, version=ssl.TLSVersion.MAXIMUM_SUPPORTED):
        context = ssl.create_default_context(cafile=ca_file)
        context.maximum_version = version
        plain = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket = context.wrap_socket(plain, server_hostname="localhost")
        self._lines = self.socket.makefile("rb")


class Tls(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.files = Path(tempfile.mkdtemp(prefix="noughts-tls-"))
        cls.addClassCleanup(shutil.rmtree, cls.files)
        cls.make("ca", "ca\ncert_signing_key\n", signer=None)
        cls.make("good", NAMES + "ip_address = 192.0.2.1\n")
        cls.make("renewed", NAMES)
        cls.make("own", NAMES, signer=None)
        cls.make("expired", NAMES + PAST)
        cls.make("elsewhere", "dns_name = games.example.org\nip_address = 192.0.2.9\n")
        cls.ca = cls.files / "ca.pem"

    @classmethod
    def make(cls, name, fields, signer="ca"):
        def certtool(*words):
            subprocess.run(["certtool", *words], cwd=cls.files, check=True, capture_output=True)

        (cls.files / "template").write_text(f"cn = {name}\nsigning_key\n{fields}")
        certtool("--generate-privkey", "--key-type=ecdsa", f"--outfile={name}.key")
        signing = ["-c", f"--load-ca-certificate={signer}.pem", f"--load-ca-privkey={signer}.key"]
        own = [f"--load-privkey={name}.key", "--template=template", f"--outfile={name}.pem"]
        certtool(*(signing if signer else ["-s"]), *own)

    def flags(self, name, key=None):
        cert, key = self.files / f"{name}.pem", self.files / f"{key or name}.key"
        return "--tls-cert", cert, "--tls-key", key

    def join_by_tls(self, daemon, name, **options):
        player = TlsPlayer(daemon.port, self.ca, **options)
        self.addCleanup(player.close)
        player.send(f"hello {name}")
        player.expect("welcome")
        return player

    def shown_name(self, daemon):
        return self.join_by_tls(daemon, "eve").socket.getpeercert()["subject"][0][0][1]

    def bot(self, address, *flags):
        return run("noughts-bot", address, "--strategy=easy", "--name=bot", "--json", *flags)

    def test_one_port_serves_both_and_they_play_each_other(self):
        daemon = self.daemon(*self.flags("good"))
        self.assertRegex(daemon.output, r"offering players TLS.*good\.pem")
        for version in ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3:
            ann, bob = self.join_by_tls(daemon, "ann", version=version), self.join(daemon, "bob")
            ann.send("play vs=bob seat=first")
            bob.send("play vs=ann")
            for player, move in zip([ann, bob] * 3, "14253"):
                player.expect("turn")
                player.send(move)
            self.assertEqual(ann.expect("over")["result"], "win")
            ann.send("quit")
            ann.expect("bye")
            self.assertIsNone(ann.read())

    def test_a_long_burst_passes_whole_in_both_directions(self):
        ann = self.join_by_tls(self.daemon(*self.flags("good")), "ann")
        ann.send(*["stats" + " " * 100] * 400, "quit")
        words = [message.word for message in iter(ann.read, None)]
        self.assertEqual(words, ["stats"] * 401 + ["bye"], "quit gives the statistics too")

    def test_our_clients_play_by_name_and_by_address(self):
        daemon = self.daemon(*self.flags("good"))
        done = self.bot(f"tls://localhost:{daemon.port}", "--ca-file", self.ca, "--matches=3")
        self.assertEqual(json.loads(done.stdout)["played"], 3, done.stderr)
        flags = "--plain", "--name=ann", "--ca-file", self.ca
        person = self.start("noughts", "play", f"TLS://{daemon.address}", *flags)
        person.expect("player1")

    def test_a_certificate_that_vouches_for_itself_works_as_the_ca_file(self):
        daemon = self.daemon(*self.flags("own"))
        done = self.bot(f"tls://{daemon.address}", "--ca-file", self.files / "own.pem")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_client_says_why_it_does_not_trust_a_server_and_sends_nothing(self):
        for name, ca_flags, cause in [
            ("good", [], "not signed by anyone whom this machine trusts.*--ca-file"),
            ("own", ["--ca-file", self.ca], "not signed by a certificate in .*ca.pem"),
            ("expired", ["--ca-file", self.ca], "has expired.*2021-01-01"),
            ("elsewhere", ["--ca-file", self.ca], "for games.example.org, 192.0.2.9, not for 127"),
        ]:
            with self.subTest(name):
                daemon = self.daemon(*self.flags(name), "--trace")
                done = self.bot(f"tls://{daemon.address}", *ca_flags)
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, cause)
                daemon.expect("its TLS handshake failed: the client refused this server's cert")
                self.assertNotIn("hello", daemon.output)

    def test_a_client_that_reconnects_says_at_once_that_it_no_longer_trusts_the_server(self):
        daemon = self.daemon(*self.flags("good"))
        flags = "--plain", "--name=ann", "--ca-file", self.ca
        person = self.start("noughts", "play", f"tls://{daemon.address}", *flags)
        person.expect("player1")
        daemon.stop()
        self.daemon(*self.flags("own"), "--listen", daemon.address, state_dir=daemon.state_dir)
        person.expect("certificate cannot be trusted")

    def test_a_client_is_told_of_a_server_with_no_certificate_or_no_room(self):
        daemon = self.daemon()
        self.assertIn("does not speak TLS", self.bot(f"tls://{daemon.address}").stderr)
        daemon.expect("asked for TLS, since there is no certificate")
        full = self.daemon(*self.flags("good"), "--max-connections=1")
        self.join(full, "ann")
        self.assertRegex(self.bot(f"tls://{full.address}").stderr, "refused.*connections")

    def test_a_ca_file_is_checked_and_needs_a_tls_address(self):
        daemon = self.daemon()
        for path, cause in (self.ca, "tls://HOST"), (self.files / "ca.key", "holds no certificate"):
            done = self.bot(daemon.address, "--ca-file", path)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

    def test_bad_files_stop_a_start(self):
        for flags, cause in [
            (self.flags("good", key="own"), "does not belong to the certificate"),
            (self.flags("good")[:2], "tls-key is not set"),
            (self.flags("absent"), "absent.pem"),
            (("--tls-cert", self.ca, "--tls-key", self.ca), "cannot use the key in"),
            (("--require-tls",), "needs a certificate"),
        ]:
            done = run("noughtsd", "--check-config", *flags)
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)

    def test_a_reload_takes_a_renewed_credential_and_refuses_a_bad_one(self):
        credentials = self.temp_dir()

        def install(cert, key):
            shutil.copy(self.files / cert, credentials / "tls-cert")
            shutil.copy(self.files / key, credentials / "tls-key")

        def reload(cert, key, awaited):
            install(cert, key)
            start = len(daemon.output)
            daemon.signal(signal.SIGHUP)
            daemon.expect(awaited, start)

        install("good.pem", "good.key")
        daemon = self.daemon(env={**os.environ, "CREDENTIALS_DIRECTORY": credentials})
        earlier = self.join_by_tls(daemon, "ann")
        reload("renewed.pem", "good.key", "keeping the old.*does not belong")
        reload("expired.pem", "expired.key", "keeping the old.*expired on 2021")
        reload("template", "good.key", "keeping the old.*holds no certificate")
        self.assertEqual(self.shown_name(daemon), "good")
        reload("renewed.pem", "renewed.key", "reloaded")
        self.assertEqual(self.shown_name(daemon), "renewed")
        earlier.send("stats")
        earlier.expect("stats")

    def test_unfinished_handshakes_hold_up_nobody_and_are_no_lab_clients(self):
        daemon = self.daemon(*self.flags("good"))
        stalled = [self.connect(daemon.port) for _ in range(50)]
        for each in stalled:
            each.socket.sendall(b"\x16\x03\x01\x02\x00\x01")
        ann = self.join_by_tls(daemon, "ann")
        ann.send("play")
        self.assertEqual(ann.play_out()["reason"], "rules")
        stalled[0].close()
        daemon.expect("its TLS handshake failed")
        self.assertEqual(len(daemon.get("/matches")["matches"]), 1)

    def test_requiring_tls_refuses_other_machines_but_spares_loopback(self):
        if subprocess.run([*OWN_NETWORK, ADD_ADDRESS], capture_output=True).returncode != 0:
            self.skipTest("this needs ip and the right to make a network namespace")
        flags = "--listen=:0", "--http=off", "--require-tls", "--state-dir", self.temp_dir()
        command = program("noughtsd"), *flags, *self.flags("good")
        daemon = Process([*OWN_NETWORK, ADD_ADDRESS, "sh", *command])
        self.addCleanup(daemon.close)
        port = daemon.expect(r"players on :(\d+)\s")[1]

        def play(address, *more):
            beside = "nsenter", "-t", daemon.pid, "--user", "--net", "--preserve-credentials"
            bot = program("noughts-bot"), f"{address}:{port}", "--strategy=easy", "--name=bot"
            process = Process([*beside, *bot, *more])
            self.addCleanup(process.close)
            return process.wait(), process.output

        self.assertEqual(play("127.0.0.1")[0], 0)
        self.assertEqual(play("tls://192.0.2.1", "--ca-file", self.ca)[0], 0)
        status, output = play("192.0.2.1")
        self.assertEqual(status, 1)
        self.assertIn("only encrypted connections", output)
