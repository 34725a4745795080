"""/play: its frames, and who may use it."""

import signal
import socket
import subprocess

from harness import ProgramTest, run
from websocket_player import ACCEPT, BINARY, CLOSE, MORE, PING, PONG, WebSocketPlayer, frame

FAR = {"X-Forwarded-For": "127.0.0.1, 192.0.2.7"}


def certificate_flags(folder):
    key, cert, form = (folder / name for name in ("key", "cert", "template"))
    form.write_text("cn = games.example\nexpiration_days = 30\n")
    for arguments in (
        ["--generate-privkey", "--key-type=ecdsa", "--outfile", key],
        ["--generate-self-signed", "--load-privkey", key, "--template", form, "--outfile", cert],
    ):
        subprocess.run(["certtool", *arguments], check=True, capture_output=True)
    return "--tls-cert", cert, "--tls-key", key


class WebSocket(ProgramTest):
    def dial(self, daemon, headers=None):
        player = WebSocketPlayer(("127.0.0.1", daemon.http_port), headers)
        self.addCleanup(player.close)
        return player

    def greet(self, daemon, hello="ann", headers=None):
        """The player, with the answer to its hello as .answer."""
        player = self.dial(daemon, headers)
        self.assertEqual(player.status, 101, player.head)
        player.send(f"hello {hello}")
        player.answer = player.expect("welcome", "error")
        return player

    def test_it_plays_a_socket_player_and_resumes_after_a_drop(self):
        daemon = self.daemon()
        ann, bob = self.greet(daemon), self.join(daemon, "bob")
        self.assertIn(f"Sec-WebSocket-Accept: {ACCEPT}\r\n", ann.head)
        ann.send("play vs=bob seat=first")
        bob.send("play vs=ann")
        match = ann.expect("turn")["match"]
        self.assertEqual(daemon.get("/status")["connections"], 2)
        ann.close()
        bob.expect("away")
        ann = self.greet(daemon, f"ann resume={ann.answer['resume']}")
        for player, move in zip([ann, bob] * 3, "14253"):
            self.assertEqual(player.expect("turn")["match"], match)
            player.send(move)
        self.assertEqual(ann.expect("over")["result"], "win")
        ann.send("quit")
        ann.expect("bye")
        self.assertEqual((ann.read(), ann.close_code), (None, 1000))

    def test_fragments_pings_and_bursts(self):
        ann = self.greet(self.daemon(), "ann comments=off")
        parts = frame(b"pi", is_last=False), frame(b"hi", PING), frame(b"ng\r\n", MORE)
        for byte in b"".join(parts):
            ann.socket.sendall(bytes([byte]))
        self.assertEqual(ann.read_frame(), (PONG, b"hi"))
        self.assertEqual(ann.read().word, "pong")
        ann.send(*["stats"] * 2000, "ping")
        self.assertEqual([ann.read().word for _ in range(2001)], ["stats"] * 2000 + ["pong"])

    def test_bad_messages_close_it_with_their_codes(self):
        daemon = self.daemon()
        for sent, code in [
            (frame(b"ping", BINARY), 1003),
            (frame(b"\xff"), 1007),
            (frame(b"x" * 5000), 1009),
            (b"\x81\x04ping", 1002),
            (frame(b"ping", 0x40 | 1), 1002),
            (frame(b"\x03\xe9", CLOSE), 1001),
        ]:
            ann = self.greet(daemon)
            ann.socket.sendall(sent)
            self.assertEqual((ann.read(), ann.close_code), (None, code))
        ann = self.greet(daemon)
        ann.send("x" * 1025)
        self.assertEqual(ann.expect("error")["code"], "line-too-long")

    def test_it_is_never_taken_for_a_lab_client(self):
        ann = self.dial(self.daemon())
        ann.send("ann")
        self.assertEqual(ann.read().word, "error")

    def test_only_our_own_page_under_our_own_names_may_play(self):
        daemon = self.daemon()
        port = daemon.http_port
        for headers, status in [
            ({"Origin": daemon.url}, 101),
            ({"Host": f"localhost:{port}", "Origin": f"http://LOCALHOST:{port}"}, 101),
            ({"Host": socket.gethostname()}, 101),
            ({"Host": f"[::1]:{port}", "Origin": f"http://[::1]:{port}"}, 101),
            ({"Origin": "http://other.example"}, 403),
            ({"Origin": "null"}, 403),
            ({"Origin": f"http://127.0.0.1:{port + 1}"}, 403),
            ({"Host": "other.example", "Origin": "http://other.example"}, 421),
            ({"Sec-WebSocket-Version": "8"}, 400),
            ({"Sec-WebSocket-Key": "short"}, 400),
        ]:
            self.assertEqual(self.dial(daemon, headers).status, status, headers)
        self.assertEqual(daemon.fetch("/status", headers={"Host": "other.example"}).status, 200)

    def test_once_a_name_is_given_every_route_checks_the_host(self):
        daemon = self.daemon("--http-host", "games.example", "--http-host", "b.example")
        for host, status in ("Games.Example:443", 200), ("b.example", 200), ("c.example", 421):
            self.assertEqual(daemon.fetch("/healthz", headers={"Host": host}).status, status)
        headers = {"Host": "games.example", "Origin": "https://games.example"}
        self.assertEqual(self.dial(daemon, headers).status, 101)

    def test_a_game_port_on_loopback_keeps_other_machines_to_watching(self):
        for flags, near, far in [
            ((), 101, 403),
            (("--listen", ":0"), 101, 101),
            (("--web-play", "yes"), 101, 101),
            (("--web-play", "no"), 403, 403),
        ]:
            daemon = self.daemon(*flags)
            self.assertEqual([self.dial(daemon, each).status for each in ({}, FAR)], [near, far])
            refusal = daemon.fetch("/status", headers=FAR).json["play_refusal"]
            self.assertEqual(refusal is None, far == 101)
        unreadable = {"X-Forwarded-For": "unknown"}
        self.assertEqual(self.dial(self.daemon(), unreadable).status, 403)

    def test_where_tls_is_required_other_machines_need_https(self):
        daemon = self.daemon("--web-play=yes", "--require-tls", *certificate_flags(self.temp_dir()))
        secure = {**FAR, "X-Forwarded-Proto": "https"}
        for headers, status in ({}, 101), (FAR, 403), (secure, 101):
            self.assertEqual(self.dial(daemon, headers).status, status)

    def test_a_reload_changes_who_may_play(self):
        config = self.temp_dir() / "noughtsd.conf"
        config.write_text("[server]\n")
        daemon = self.daemon("--config", config)
        ann = self.greet(daemon)
        config.write_text("[server]\nWeb-Play = No\nhttp-host = Games.Example.\n")
        daemon.signal(signal.SIGHUP)
        daemon.expect("web-play, http-host")
        self.assertEqual(self.dial(daemon).status, 403)
        for host, status in ("games.example", 200), ("other.example", 421):
            self.assertEqual(daemon.fetch("/status", headers={"Host": host}).status, status)
        ann.send("ping")
        ann.expect("pong")

    def test_bad_settings_say_what_to_write(self):
        for flag, advice in [
            ("--http-host=https://games.example/", "without http://"),
            ("--http-host=games.example:443", "a port"),
            ("--http-host=", "games.example.org"),
            ("--web-play=maybe", "auto, yes or no"),
        ]:
            self.assertIn(advice, run("noughtsd", "--check-config", flag).stderr)

    def test_the_status_lists_every_level_of_the_house(self):
        levels = self.daemon().get("/status")["levels"]
        choice = f"{', '.join(levels[:-1])} or {levels[-1]}"
        self.assertIn(f"choose {choice}", run("noughtsd", "--house=?").stderr)

    def test_limits_and_bans_apply_to_the_address_behind_a_proxy(self):
        daemon = self.daemon("--web-play=yes", "--max-per-address=1")
        other = {"X-Forwarded-For": "192.0.2.8"}
        ann = self.greet(daemon, "ann", FAR)
        self.assertEqual(self.dial(daemon, FAR).expect("error")["code"], "server-full")
        self.assertEqual(self.greet(daemon, "bob", other).answer.word, "welcome")
        run("noughtsctl", "--state-dir", daemon.state_dir, "ban", "192.0.2.7", check=True)
        self.assertEqual(ann.expect("error")["code"], "banned")
        self.assertEqual(self.dial(daemon, FAR).expect("error")["code"], "banned")
