"""An installed tree at work. tools/check-installs runs this, with NOUGHTS_BIN_DIR in that tree."""

import json
import re
from urllib.parse import urljoin

from harness import BIN_DIR, ProgramTest, fetch, run

PREFIX = BIN_DIR.parent
ROOT = PREFIX.parent
PROGRAMS = "noughts noughts-arena noughts-bot noughts-check noughts-soak noughtsctl noughtsd"


class Installed(ProgramTest):
    def test_every_program_runs_and_has_its_page_and_completion(self):
        self.assertEqual(sorted(path.name for path in BIN_DIR.iterdir()), PROGRAMS.split())
        for name in PROGRAMS.split():
            self.assertRegex(run(name, "--version").stdout, rf"^{name} \d")
            self.assertTrue(list(PREFIX.glob(f"share/man/man?/{name}.[1-8]*")), name)
            self.assertTrue((PREFIX / "share/bash-completion/completions" / name).exists(), name)

    def test_the_service_listens_on_loopback_alone(self):
        units = {path.name: path.read_text() for path in ROOT.glob("**/systemd/system/*")}
        command = re.search(r"^ExecStart=(\S+) --config (\S+)$", units["noughtsd.service"], re.M)
        # A package's paths start from the root that it was unpacked into.
        program, config = (ROOT / path.removeprefix(str(ROOT))[1:] for path in command.groups())
        self.assertEqual(program, BIN_DIR / "noughtsd")
        text = run("noughtsd", "--config", config, "--check-config").stdout
        text += units["noughtsd.socket"] + units["noughtsd-http.socket"]
        hosts = re.findall(r"^(?:listen|http|lab|ListenStream) ?= ?([^:\n]*)", text, re.M)
        self.assertEqual(hosts, ["127.0.0.1"] * 4)

    def test_it_hosts_a_bot_and_a_person(self):
        daemon = self.daemon()
        bot = run("noughts-bot", daemon.address, "--matches", 3, "--json")
        self.assertEqual(json.loads(bot.stdout)["played"], 3)
        cells = "".join(f"{cell}\n" for cell in range(1, 10))
        run("noughts", "play", daemon.address, "--name", "ann", "--vs", "house", stdin=cells)
        self.assertEqual(daemon.get("/players/ann")["played"], 1)
        self.assertEqual(run("noughtsctl", "--state-dir", daemon.state_dir, "verify").returncode, 0)

    def test_it_serves_the_page_and_what_that_loads(self):
        daemon = self.daemon()
        page = daemon.fetch("/", headers={"Accept": "text/html"})
        self.assertIn("text/html", page.headers["Content-Type"])
        parts = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([\w./-]+)"', page.text)
        self.assertTrue(parts)
        for part in parts:
            self.assertEqual(fetch(urljoin(daemon.url + "/", part)).status, 200, part)
