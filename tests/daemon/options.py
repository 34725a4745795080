"""noughtsd's flags and config file, and what it says when it cannot start."""

import json
import os
import socket

from harness import ProgramTest, run

CONFIG = "[server]\nhouse = easy\nlab = :1=pair0\nlab = :2=pair1\nregistered-only = yes\n"


class Options(ProgramTest):
    def write(self, content, name="noughtsd.conf"):
        path = self.temp_dir() / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def in_force(self, *flags, **options):
        result = run("noughtsd", "--check-config", *flags, **options)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def refused(self, status, *flags):
        result = run("noughtsd", *flags)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        return result.stderr

    def test_the_help_gives_the_defaults(self):
        self.assertRegex(run("noughtsd", "--help").stdout, r"--turn-time.*\(default: 10m\)")

    def test_defaults(self):
        self.assertEqual(
            self.in_force(env={"XDG_STATE_HOME": "/srv/state"}).splitlines(),
            [
                "listen = 127.0.0.1:7333",
                "http = 127.0.0.1:7380",
                "state-dir = /srv/state/noughts",
                "seed = random",
                "house = best",
                "dialect = auto",
                "host-name = player1",
                "turn-time = 10m",
                "grace = 30s",
                "max-connections = auto",
                "max-per-address = 512",
                "registered-only = no",
                "require-tls = no",
                "web-play = auto",
                "trace = no",
            ],
        )

    def test_the_state_directory_of_systemd_comes_first(self):
        env = {"XDG_STATE_HOME": "/srv/state", "STATE_DIRECTORY": "/srv/one:/srv/two"}
        self.assertIn("state-dir = /srv/one\n", self.in_force(env=env))

    def test_a_path_need_not_be_ascii_in_the_c_locale(self):
        env = {**os.environ, "LC_ALL": "C"}
        printed = self.in_force("--state-dir", "/srv/zoë", env=env)
        self.assertIn("state-dir = /srv/zoë\n", printed)

    def test_flags_win_over_the_file(self):
        printed = self.in_force("--house=random", "--lab=:3=lines", "--config", self.write(CONFIG))
        self.assertIn("house = random\n", printed)
        self.assertIn("registered-only = yes\n", printed)
        self.assertEqual([x for x in printed.splitlines() if "lab =" in x], ["lab = :3=lines"])

    def test_encodings_and_line_ends_do_not_matter(self):
        clean = self.in_force("--config", self.write(CONFIG))
        self.assertIn("house = easy\n", clean)
        for encoding in "utf-8-sig", "utf-16", "utf-16-be":
            with self.subTest(encoding):
                saved = CONFIG.replace("\n", "\r\n").encode(encoding)
                self.assertEqual(self.in_force("--config", self.write(saved)), clean)

    def test_a_bad_file_stops_the_start(self):
        typo = self.write("[server]\r\n\r\nhuose = easy\r\n")
        self.assertIn(f"{typo}:3: unknown key", self.refused(1, "--config", typo))
        large = self.write("#" * 65537)
        self.assertIn("the limit is 64 KiB", self.refused(1, "--config", large))
        self.assertIn("No such file", self.refused(1, "--config", typo.with_name("absent")))

    def test_a_bad_flag_is_a_usage_error(self):
        self.assertIn('--grace: "30" is not a duration', self.refused(2, "--grace", "30"))
        self.assertIn("--state-dir: the value is empty", self.refused(2, "--state-dir", ""))

    def test_every_listed_dialect_loads(self):
        listed = run("noughtsd", "--list-dialects").stdout
        for name in "auto", "lines", "digits0", "comma1":
            self.assertIn(name, listed)
            self.assertIn(f"dialect = {name}\n", self.in_force("--dialect", name))

    def test_a_host_that_speaks_first_needs_a_lab_port(self):
        greeter = self.write(json.dumps({"cells": list("abcdefghi"), "greeting": ["Hi"]}), "g.json")
        self.assertIn("use --lab", self.refused(2, "--dialect", greeter))
        config = greeter.with_name("noughtsd.conf")
        config.write_text("[server]\nlab = 127.0.0.1:0=g.json\n")
        found = self.daemon("--config", config).expect(r"lab clients on 127.0.0.1:(\d+) \((.*)\)")
        self.assertEqual(found[2], str(greeter))
        self.assertEqual(self.connect(int(found[1])).socket.recv(100), b"Hi")

    def test_a_busy_port_is_named_with_its_cure(self):
        taken = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        state = self.temp_dir() / "state"
        free = "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--state-dir", state
        for flag, suffix in ("--listen", ""), ("--http", ""), ("--lab", "=lines"):
            complaint = self.refused(1, *free, flag, address + suffix)
            self.assertRegex(complaint, f"cannot listen on {address}: .* another port with {flag}")
        self.assertFalse(state.exists())

    def test_http_can_be_off(self):
        flags = "--listen", "127.0.0.1:0", "--http", "off", "--state-dir", self.temp_dir()
        daemon = self.start("noughtsd", *flags)
        daemon.expect("to play: noughts play 127.0.0.1:")
        self.assertEqual(daemon.stop(), 0)
        self.assertNotIn("HTTP", daemon.output)

    def test_a_seed_repeats_the_house(self):
        def matches(seed):
            daemon = self.daemon("--house", "random", "--seed", seed)
            ann = self.join(daemon, "ann")
            played = []
            for command in ["play"] + ["again"] * 5:
                ann.send(command)
                played.append(ann.play_out()["match"])
            return [daemon.get(f"/matches/{match}")["moves"] for match in played]

        first = matches(1)
        self.assertEqual(matches(1), first)
        self.assertNotEqual(matches(2), first)
